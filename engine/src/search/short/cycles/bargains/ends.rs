//! Carries the 3-cycles of a moment to the end of the word, for an orbit and its companion together.

use itertools::chain;

use crate::search::short::alphabet::Orbit;
use crate::search::short::commutators::{Triple, least_first};

/// The 3-cycle of a word on its own orbit, and that on the companion if it moves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cycled {
    pub(super) own: Triple,
    pub(super) side: Option<Triple>,
}

/// For the orbit and for its companion, where the piece at each point ends up.
pub(super) struct Ends([Vec<u32>; 2]);

impl Ends {
    pub(super) fn new(orbit: &Orbit, companion: Option<&Orbit>) -> Self {
        Self([orbit.points(), companion.map_or(0, Orbit::points)].map(|end| (0..end).collect()))
    }

    #[inline]
    pub(super) fn own(&self, triple: Triple) -> Triple {
        triple.map(|point| self.0[0][point as usize])
    }

    /// Each triple comes with its least point first.
    #[inline]
    pub(super) fn of(&self, Cycled { own, side }: Cycled) -> Cycled {
        let side = side.map(|side| least_first(side.map(|point| self.0[1][point as usize])));
        Cycled { own: least_first(self.own(own)), side }
    }

    /// Goes back to the moment before a letter with these images, if it has any.
    pub(super) fn pass_letter(&mut self, images: [&[u32]; 2]) {
        for (ends, images) in self.0.iter_mut().zip(images).filter(|own| !own.1.is_empty()) {
            *ends = images.iter().map(|&image| ends[image as usize]).collect();
        }
    }

    /// The same for a commutator.
    pub(super) fn pass(&mut self, Cycled { own, side }: Cycled) {
        for (ends, triple) in self.0.iter_mut().zip(chain([own], side)) {
            let [a, b, c] = triple.map(|point| point as usize);
            ends.swap(a, b);
            ends.swap(b, c);
        }
    }
}
