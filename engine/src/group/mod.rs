//! Permutations and the groups that they generate.
//!
//! A [`Group`] first finds its `pieces`. Orbits of pieces that it permutes and twists with all the
//! freedom that parity and total twist leave are `giants`; each is then summed up by those two
//! numbers. What remains is a small `quotient`, which gets a stabiliser `chain`. Questions about
//! colourings are answered by counting on the giants, and by `backtrack` in that chain. Their
//! canonical `images` are found in the same two parts. They are counted by `burnside`, and listed
//! by `orderly` generation or by canonical `augmentation`.

mod augmentation;
mod backtrack;
mod burnside;
pub(crate) mod chain;
mod colouring;
mod commute;
mod conjugacy;
mod crossings;
mod cycles;
mod factorial;
mod giants;
pub(crate) mod graph;
mod images;
mod mix;
mod obstacle;
mod orderly;
mod palette;
mod perm;
pub(crate) mod pieces;
mod quotient;
pub(crate) mod random;
mod swaps;
mod tower;
mod wreath;

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand::Rng;

pub use self::augmentation::enumerate_fast;
pub use self::burnside::count;
use self::chain::Chain;
pub use self::colouring::Stabiliser;
pub(crate) use self::commute::commute;
pub use self::conjugacy::{ConjugacyClass, count_by_classes};
use self::crossings::Crossings;
pub use self::cycles::Cycles;
pub use self::factorial::factorial;
pub use self::images::Images;
pub(crate) use self::mix::mix;
pub(crate) use self::obstacle::{Feature, Obstacle};
pub use self::orderly::enumerate;
pub use self::palette::{Count, CountError, Palette};
pub use self::perm::{Gather, Perm, PermError};
use self::quotient::Quotient;
pub use self::swaps::{Recolouring, Swaps};
use self::wreath::Wreath;
use crate::{Control, Stop};

/// On fewer points a chain takes no longer than a look for [`Crossings`].
const WORTH_CROSSING: usize = 128;

/// A permutation group whose order is known exactly: chance affects only how fast it is found.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Group;
///
/// let generators = vec!["(1 2 3 4 5 6 7 8 9 10 11)".parse()?, "(3 7 11 8)(4 10 5 6)".parse()?];
/// let mathieu = Group::new(11, generators, &Control::default())?;
/// assert_eq!(mathieu.order(), 7920u32.into());
/// assert!(!mathieu.contains(&"(1 2 3)".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    generators: Vec<Cycles>,
    quotient: Quotient,
    /// Of the group's image in the quotient.
    chain: Chain,
}

impl Group {
    /// The group that `generators` generate, on at least `degree` points.
    ///
    /// # Errors
    /// A limit was reached. That takes thousands of points that lie in no giant.
    pub fn new(degree: usize, generators: Vec<Cycles>, control: &Control) -> Result<Self, Stop> {
        let degree = generators.iter().map(Cycles::degree).fold(degree, usize::max);
        control.check()?;
        let orbits = pieces::orbits(degree, &generators);
        let giants = giants::find(degree, &generators, &orbits, control)?;
        Self::over(Quotient::new(degree, orbits, &giants), generators, control)
    }

    /// The preimage of the image of `generators` in `quotient`.
    fn over(quotient: Quotient, generators: Vec<Cycles>, control: &Control) -> Result<Self, Stop> {
        let project = |generator| control.check().map(|()| quotient.project(generator));
        let images: Vec<Cycles> = generators.iter().map(project).try_collect()?;
        let chain = match &quotient.factors[..] {
            _ if commute(&images, control)? => Chain::abelian(quotient.points(), &images, control)?,
            [only] if !only.giant && quotient.points() >= WORTH_CROSSING => {
                transitive_chain(quotient.points(), &images, control)?
            }
            _ => Chain::new(quotient.points(), &images, control)?,
        };
        Ok(Self { generators, quotient, chain })
    }

    /// The number of points.
    pub fn degree(&self) -> usize {
        self.quotient.degree()
    }

    /// The generators, as they were given.
    pub fn generators(&self) -> &[Cycles] {
        &self.generators
    }

    /// The number of elements.
    pub fn order(&self) -> BigUint {
        self.quotient.giants().map(|factor| factor.kernel_order()).product::<BigUint>()
            * self.chain.order()
    }

    /// Whether `perm` is an element.
    pub fn contains(&self, perm: &Perm) -> bool {
        let image = || self.quotient.project(&perm.cycles()).to_perm(self.quotient.points());
        self.quotient.keeps_pieces(perm) && self.chain.contains(image())
    }

    /// Whether `point` lies in the first copy of a giant.
    pub(crate) fn is_giant(&self, point: usize) -> bool {
        self.quotient.giants().any(|factor| factor.orbit.copies[0].contains(&(point as u32)))
    }

    /// An element, each as likely as any other.
    pub fn random(&self, rng: &mut (impl Rng + ?Sized)) -> Perm {
        let image = self.chain.random(rng);
        self.quotient.lift(&image, |factor, sums| Wreath::random(&factor.orbit, sums, rng))
    }

    /// The orbits on points, each in order, fixed points included.
    pub fn orbits(&self) -> Vec<Vec<usize>> {
        let mut classes = UnionFind::new(self.degree());
        for (point, image) in self.generators.iter().flat_map(Cycles::arrows) {
            classes.union(point, image);
        }
        partition(classes)
    }

    /// The finest partition of the points that the group keeps and that has `a` and `b` in one
    /// block. A transitive group is primitive when this is a single block for every pair.
    pub fn blocks(&self, a: usize, b: usize) -> Vec<Vec<usize>> {
        let generators = self.generators.iter().map(|g| g.to_perm(0)).collect_vec();
        let mut classes = UnionFind::new(self.degree());
        let mut joined = vec![(a, b)];
        while let Some((a, b)) = joined.pop() {
            if classes.try_union(a, b) == Ok(true) {
                joined.extend(generators.iter().map(|g| (g.image(a), g.image(b))));
            }
        }
        partition(classes)
    }
}

/// The chain of a transitive group. Most of the work is in proving its order, so that is done on
/// fewer points where the group acts faithfully on them.
fn transitive_chain(
    degree: usize,
    generators: &[Cycles],
    control: &Control,
) -> Result<Chain, Stop> {
    Chain::fits(degree, control)?;
    let Some(crossings) = Crossings::find(degree, generators, control)? else {
        return Chain::new(degree, generators, control);
    };
    let on_lines = Group::new(crossings.lines, crossings.generators.clone(), control)?;
    let lift = crossings.lifter();
    let rng = &mut random::seeded();
    let points = (0..degree).collect_vec();
    Chain::of_order(degree, &on_lines.order(), &points, || lift(&on_lines.random(rng)), control)
}

fn partition(classes: UnionFind<usize>) -> Vec<Vec<usize>> {
    let roots = classes.into_labeling();
    (0..roots.len()).into_group_map_by(|&point| roots[point]).into_values().sorted().collect()
}
