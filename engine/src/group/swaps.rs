//! Canonical images of colourings whose colours may be exchanged too.
//!
//! A colouring is a set of pairs of a point and a colour. The group and the exchanges both permute those
//! pairs, so this is a question about plain [`Images`] on so many times more points.

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::{Cycles, Group, Images, Perm};
use crate::{Control, Stop};

/// Picks one member of each orbit on colourings, under a group on their points and exchanges of colours.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Swaps;
///
/// let control = &Control::default();
/// let necklace = Swaps::new(4, &["(1 2 3 4)".parse()?], &[3], control)?;
/// assert_eq!(necklace.least(&[2, 0, 1, 2], control)?.apply(&[2, 0, 1, 2]), [0, 0, 1, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// Its methods panic unless each point has one of its colours.
#[derive(Clone, Debug)]
pub struct Swaps {
    colours: usize,
    images: Images,
}

/// An element of the group, with an exchange of colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recolouring {
    /// Where each point goes.
    pub points: Perm,
    /// What each colour becomes.
    pub colours: Perm,
}

impl Recolouring {
    /// The image of a colouring.
    pub fn apply(&self, colouring: &[u16]) -> Vec<u16> {
        let renamed = colouring.iter().map(|&colour| self.colours.image(colour.into()) as u16);
        self.points.permute(&renamed.collect_vec())
    }
}

impl Swaps {
    /// For the group that `generators` generate on `degree` points. The colours count from 0, in `runs` of
    /// these lengths, and those of one run may be exchanged.
    ///
    /// # Errors
    /// A limit was reached. That takes some thousands of pairs of a point and a colour.
    pub fn new(
        degree: usize,
        generators: &[Cycles],
        runs: &[usize],
        control: &Control,
    ) -> Result<Self, Stop> {
        let colours: usize = runs.iter().sum();
        if degree.saturating_mul(colours) > Perm::MAX_DEGREE {
            return Err(Stop::Memory);
        }
        let pair = |point: usize, colour: usize| point * colours + colour;
        let moved = generators.iter().map(|generator| {
            let arrows = iproduct!(generator.arrows(), 0..colours);
            Cycles::from_arrows(arrows.map(|((from, to), own)| (pair(from, own), pair(to, own))))
        });
        let mut generators = moved.collect_vec();
        let mut first = 0;
        for &run in runs {
            for length in [2, run].into_iter().filter(|length| (2..=run).contains(length)).dedup() {
                let cycle = |point| (pair(point, first)..pair(point, first + length)).collect();
                generators.push(Cycles::trusted((0..degree).map(cycle)));
            }
            first += run;
        }
        Ok(Self {
            colours,
            images: Group::new(degree * colours, generators, control)?.images(control)?,
        })
    }

    /// What takes a colouring to its lexicographically least image.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn least(&self, colouring: &[u16], control: &Control) -> Result<Recolouring, Stop> {
        Ok(self.factors(&self.images.least(&self.absent(colouring), control)?))
    }

    /// The same for an image that is quick to find, as that of [`Images::fast`] is.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn fast(&self, colouring: &[u16], control: &Control) -> Result<Recolouring, Stop> {
        Ok(self.factors(&self.images.fast(&self.absent(colouring), control)?))
    }

    /// The number of recolourings that leave a colouring as it is.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn stabiliser_order(&self, colouring: &[u16], control: &Control) -> Result<BigUint, Stop> {
        self.images.stabiliser_order(&self.absent(colouring), control)
    }

    /// Whether each pair is absent, so that a lesser colour on an earlier point makes a lesser list.
    fn absent(&self, colouring: &[u16]) -> Vec<bool> {
        assert!(colouring.iter().all(|&own| usize::from(own) < self.colours), "an unknown colour");
        iproduct!(colouring, 0..self.colours)
            .map(|(&own, colour)| usize::from(own) != colour)
            .collect()
    }

    fn factors(&self, element: &Perm) -> Recolouring {
        let colours = self.colours as u32;
        let firsts = element.images().iter().step_by(self.colours);
        Recolouring {
            points: Perm::trusted(firsts.map(|image| image / colours)),
            colours: Perm::trusted(
                element.images().iter().take(self.colours).map(|image| image % colours),
            ),
        }
    }
}
