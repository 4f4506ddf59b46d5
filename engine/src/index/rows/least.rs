//! The least permutation in a right coset of any subgroup, which serves as the coset's name.
//!
//! At each level of the subgroup's chain, the base point can be given the image of any point of its
//! orbit, and is given the least. Several cosets are reduced together, and one is dropped as soon as
//! it falls behind.

use itertools::{Itertools, izip};

use crate::group::Perm;
use crate::group::chain::Chain;
use crate::{Control, Stop};

/// A subgroup, on a base in increasing order. Which permutation is least then depends on no more
/// than the subgroup.
pub(super) struct Cosets {
    pub(super) chain: Chain,
    /// By level, the elements that take the base point to each point of its orbit.
    outward: Vec<Vec<Perm>>,
    /// By level, the points that those move. At a deep level they are few.
    moved: Vec<Vec<usize>>,
}

/// How the least permutation was reached.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The number under which the one that it came from was entered.
    pub(super) entry: u32,
    /// A digit for each level, the first the most significant. The one that was entered is the
    /// product of the levels' homeward elements at those digits, in order, and then the least.
    pub(super) digits: u32,
}

/// Permutations of one degree whose cosets are compared. It is kept for its allocations.
#[derive(Default)]
pub(super) struct Contest {
    running: Heat,
    ahead: Heat,
}

#[derive(Default)]
struct Heat {
    images: Vec<u32>,
    routes: Vec<Route>,
}

pub(super) struct Winner<'a> {
    pub(super) images: &'a [u32],
    pub(super) route: Route,
    /// How many of those that were entered lie in its coset.
    pub(super) ties: usize,
}

impl Heat {
    fn clear(&mut self) {
        self.images.clear();
        self.routes.clear();
    }

    fn iter(&self) -> impl Iterator<Item = (&[u32], Route)> {
        let degree = self.images.len() / self.routes.len();
        self.routes
            .iter()
            .enumerate()
            .map(move |(at, &own)| (&self.images[at * degree..][..degree], own))
    }
}

impl Contest {
    pub(super) fn clear(&mut self) {
        self.running.clear();
    }

    /// Enters a permutation under a number, and gives its images to be put right.
    #[inline]
    pub(super) fn enter(&mut self, entry: u32, images: impl Iterator<Item = u32>) -> &mut [u32] {
        let Heat { images: all, routes } = &mut self.running;
        let start = all.len();
        all.extend(images);
        routes.push(Route { entry, digits: 0 });
        &mut all[start..]
    }
}

impl Cosets {
    /// The cosets of a subgroup with fewer than 2^32 elements.
    pub(super) fn new(subgroup: &Chain, control: &Control) -> Result<Self, Stop> {
        let chain = subgroup.rebase(&(0..subgroup.degree).collect_vec(), control)?;
        let inverses = |homeward: &[Perm]| homeward.iter().map(Perm::inverse).collect();
        let moved = |homeward: &[Perm]| {
            let moves = |&point: &usize| homeward.iter().any(|own| own.image(point) != point);
            (0..chain.degree).filter(moves).collect()
        };
        Ok(Self {
            outward: chain.levels.iter().map(|level| inverses(&level.homeward)).collect(),
            moved: chain.levels.iter().map(|level| moved(&level.homeward)).collect(),
            chain,
        })
    }

    /// The least permutation in the cosets of those entered, of which there is at least one.
    pub(super) fn least<'a>(&self, contest: &'a mut Contest) -> Winner<'a> {
        let Contest { running, ahead } = contest;
        for (level, outward) in self.chain.levels.iter().zip(&self.outward) {
            let mut best = u32::MAX;
            for (images, Route { entry, digits }) in running.iter() {
                let offer = best_offer(&level.orbit, images);
                let (image, digit) = ((offer >> 32) as u32, offer as u32);
                if image < best {
                    best = image;
                    ahead.clear();
                }
                if image == best {
                    let step = outward[digit as usize].images();
                    ahead.images.extend(step.iter().map(|&point| images[point as usize]));
                    ahead
                        .routes
                        .push(Route { entry, digits: digits * outward.len() as u32 + digit });
                }
            }
            std::mem::swap(running, ahead);
        }
        let (images, route) = running.iter().min_by_key(|own| own.0).expect("one was entered");
        Winner { images, route, ties: running.iter().filter(|own| own.0 == images).count() }
    }

    /// The least permutation in one coset.
    pub(super) fn least_of<'a>(
        &self,
        images: impl Iterator<Item = u32>,
        contest: &'a mut Contest,
    ) -> Winner<'a> {
        contest.clear();
        contest.enter(0, images);
        self.least(contest)
    }

    /// Brings each of some permutations, end to end, to the least in its own coset, and appends a digit
    /// for each level to its route. They go level by level, so that none waits for its last step.
    pub(super) fn least_of_each(&self, images: &mut [u32], routes: &mut [Route]) {
        let degree = self.chain.degree.max(1);
        let mut before = Vec::new();
        for (level, outward, moved) in izip!(&self.chain.levels, &self.outward, &self.moved) {
            (*images).clone_into(&mut before);
            let pairs = before.chunks_exact(degree).zip(images.chunks_exact_mut(degree));
            for ((before, after), route) in pairs.zip(&mut *routes) {
                let digit = best_offer(&level.orbit, before) as u32;
                route.digits = route.digits * outward.len() as u32 + digit;
                let step = outward[digit as usize].images();
                moved.iter().for_each(|&point| after[point] = before[step[point] as usize]);
            }
        }
    }

    /// The subgroup's elements, in the order of their digits.
    pub(super) fn elements(&self) -> Vec<Perm> {
        self.chain.levels.iter().fold(vec![Perm::identity(self.chain.degree)], |first, level| {
            first.iter().cartesian_product(&level.homeward).map(|(a, b)| a.then(b)).collect()
        })
    }
}

/// The least image of a point of `orbit` in the high half, and that point's position in the low one.
#[inline(always)]
fn best_offer(orbit: &[usize], images: &[u32]) -> u64 {
    let offers =
        orbit.iter().zip(0..).map(|(&point, digit)| u64::from(images[point]) << 32 | digit);
    offers.fold(u64::MAX, u64::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::{Cycles, random};

    #[test]
    fn the_least_of_a_coset_is_that_of_its_listed_elements() {
        let control = &Control::default();
        let chain = |texts: &[&str]| {
            let generators = texts.iter().map(|text| text.parse::<Cycles>().unwrap());
            Chain::new(7, &generators.collect_vec(), control).unwrap()
        };
        let all = chain(&["(1 2)", "(1 2 3 4 5 6 7)"]);
        let cosets = Cosets::new(&chain(&["(2 5)(3 7)", "(2 3 6)(5 7 4)"]), control).unwrap();
        let elements = cosets.elements();
        let rng = &mut random::seeded();
        let mut contest = Contest::default();
        for _ in 0..50 {
            let x = all.random(rng);
            let Winner { images, route, .. } =
                cosets.least_of(x.images().iter().copied(), &mut contest);
            let least = elements.iter().map(|h| h.then(&x)).min_by_key(|own| own.images().to_vec());
            let least = least.unwrap();
            assert_eq!(images, least.images());
            assert_eq!(elements[route.digits as usize].then(&least), x);
        }
    }
}
