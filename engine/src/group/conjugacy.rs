//! The conjugacy classes of a group of some millions of elements, and Burnside's sum over them.
//!
//! The chain numbers the elements, so a class is an orbit on those numbers, at a bit for each.

use bitvec::bitvec;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::chain::Chain;
use super::{Count, CountError, Cycles, Perm, random};
use crate::control::MAX_COUNT_NANOS;
use crate::{Control, Stop};

/// The elements between two looks at the clock.
const BATCH: usize = 1 << 10;

/// The elements that are conjugate to one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConjugacyClass<'a> {
    /// That one.
    pub representative: Perm,
    /// How many they are.
    pub size: u64,
    group: &'a Chain,
}

impl ConjugacyClass<'_> {
    /// Generators of the elements that commute with the representative. They permute what it fixes.
    ///
    /// Two random elements that conjugate it alike differ by a random one of those.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn centraliser(&self, control: &Control) -> Result<Vec<Perm>, Stop> {
        let mut rng = random::seeded();
        let mut conjugators = HashMap::new();
        let draw = || loop {
            let by = self.group.random(&mut rng);
            let back = by.inverse();
            if let Some(other) = conjugators.insert(back.then(&self.representative).then(&by), by) {
                return other.then(&back);
            }
        };
        let base = self.group.levels.iter().map(|level| level.base()).collect_vec();
        let order = self.group.order() / self.size;
        let chain = Chain::of_order(self.group.degree, &order, &base, draw, control)?;
        Ok(chain.generators().cloned().collect())
    }
}

/// Counts the orbits on a `total` of things, by Burnside's lemma. The group is what `generators` generate
/// on `degree` points, and `fixed` is asked how many things one element of each conjugacy class fixes,
/// the identity apart.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::{CountError, count_by_classes};
///
/// // The ways to mark one corner of a square.
/// let square = ["(1 2 3 4)".parse()?, "(1 3)".parse()?];
/// let marks = count_by_classes(4, &square, 4u8.into(), &Control::default(), |class| {
///     let fixed = (0..4).filter(|&corner| class.representative.image(corner) == corner);
///     Ok::<_, CountError>(fixed.count().into())
/// })?;
/// assert_eq!(marks.classes, 1u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The group is too large to list, a limit was reached, or `fixed` failed.
pub fn count_by_classes<E: From<CountError> + Send>(
    degree: usize,
    generators: &[Cycles],
    total: BigUint,
    control: &Control,
    fixed: impl Fn(&ConjugacyClass<'_>) -> Result<BigUint, E> + Sync,
) -> Result<Count, E> {
    let degree = generators.iter().map(Cycles::degree).fold(degree, usize::max);
    let group = Chain::new(degree, generators, control).map_err(CountError::from)?;
    let classes = classes(&group, control)?;
    let others = classes.iter().filter(|class| !class.representative.is_identity());
    let shares = others.enumerate().par_bridge().map(|(done, class)| {
        control.progress("summing over classes", done as u64, classes.len() as u64);
        Ok::<_, E>(fixed(class)? * class.size)
    });
    let sum = shares.try_reduce(BigUint::default, |a, b| Ok(a + b))? + &total;
    Ok(Count { total, classes: sum / group.order() })
}

fn classes<'a>(group: &'a Chain, control: &Control) -> Result<Vec<ConjugacyClass<'a>>, CountError> {
    if group.size() * (group.degree * group.levels.len()) as f64 > MAX_COUNT_NANOS {
        let reason = "the group has too many elements to be sorted into conjugacy classes";
        return Err(CountError::OutOfReach(reason.to_owned()));
    } else if group.size() > control.memory() as f64 {
        return Err(Stop::Memory.into());
    }
    // The first level's generators generate the group, and are few.
    let generators = group.levels.first().map_or(&[][..], |level| &level.generators);
    let generators = generators.iter().map(|own| (own, own.inverse())).collect_vec();
    let mut seen = bitvec![0; group.size() as usize];
    let mut images = Vec::new();
    let mut classes = Vec::new();
    let mut done = 0;
    for first in 0..seen.len() {
        let mut open = Vec::from_iter((!seen.replace(first, true)).then_some(first));
        let before = done;
        while let Some(next) = open.pop() {
            let element = unrank(group, next);
            for (by, back) in &generators {
                let image = |point| by.image(element.image(back.image(point)));
                images.clear();
                images.extend(group.levels.iter().map(|level| image(level.base())));
                let conjugate = rank(group, &mut images);
                open.extend((!seen.replace(conjugate, true)).then_some(conjugate));
            }
            done += 1;
            if done % BATCH == 0 {
                control.check()?;
                control.progress("finding conjugacy classes", done as u64, seen.len() as u64);
            }
        }
        if done > before {
            let size = (done - before) as u64;
            classes.push(ConjugacyClass { representative: unrank(group, first), size, group });
        }
    }
    Ok(classes)
}

/// The number of the element that takes the base to `images`: the positions met in sifting it.
fn rank(group: &Chain, images: &mut [usize]) -> usize {
    let mut rank = 0;
    let mut unit = 1;
    for (depth, level) in group.levels.iter().enumerate() {
        let position = level.position(images[depth]).expect("the element is in the group");
        images[depth + 1..].iter_mut().for_each(|own| *own = level.homeward[position].image(*own));
        rank += unit * position;
        unit *= level.orbit.len();
    }
    rank
}

fn unrank(group: &Chain, mut rank: usize) -> Perm {
    let mut inverse = Perm::identity(group.degree);
    for level in &group.levels {
        inverse.append(&level.homeward[rank % level.orbit.len()]);
        rank /= level.orbit.len();
    }
    inverse.inverse()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(generators: &[&str]) -> Chain {
        let generators = generators.iter().map(|own| own.parse::<Cycles>().unwrap()).collect_vec();
        let degree = generators.iter().map(Cycles::degree).max().unwrap_or(0);
        Chain::new(degree, &generators, &Control::default()).unwrap()
    }

    /// The orders of the centralisers are those of the ATLAS of Finite Groups.
    #[test]
    fn the_classes_and_their_centralisers_are_the_published_ones() {
        let control = &Control::default();
        let mathieu = ["(1 2 3 4 5 6 7 8 9 10 11)", "(3 7 11 8)(4 10 5 6)"];
        for (generators, wanted) in [
            (&[][..], &[1u32][..]),
            (&["(1 2 3 4 5)", "(1 2 3)"], &[3, 4, 5, 5, 60]),
            (&mathieu, &[5, 6, 8, 8, 8, 11, 11, 18, 48, 7920]),
        ] {
            let group = chain(generators);
            let classes = classes(&group, control).unwrap();
            let orders = classes.iter().map(|class| {
                let own = &class.representative;
                let centraliser = class.centraliser(control).unwrap();
                assert!(centraliser.iter().all(|other| own.then(other) == other.then(own)));
                let centraliser = centraliser.iter().map(Perm::cycles).collect_vec();
                Chain::new(group.degree, &centraliser, control).unwrap().size() as u32
            });
            assert_eq!(orders.sorted().collect_vec(), wanted);
        }
    }
}
