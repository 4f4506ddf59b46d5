//! A stabiliser chain whose base follows a given order, with the orbits of each stabiliser.
//!
//! Its transversals are drawn at random. Its base and its orbits depend on the group and the order
//! alone, and nothing else may decide a form.

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand::{Rng, RngExt};

use crate::group::Perm;
use crate::group::chain::{Chain, Level};
use crate::{Control, Stop};

/// The group at a *depth* is that of the levels from there on.
#[derive(Clone, Debug)]
pub(super) struct Tower {
    pub(super) degree: usize,
    pub(super) levels: Vec<Level>,
    /// For each depth, the least point of each point's orbit.
    pub(super) orbits: Vec<Vec<u32>>,
}

impl Tower {
    /// Of a group of this `order`, whose uniform elements `random` draws. The base is taken from
    /// `first`, and then from the other points.
    pub(super) fn new(
        degree: usize,
        order: &BigUint,
        first: &[usize],
        random: impl FnMut() -> Perm,
        control: &Control,
    ) -> Result<Self, Stop> {
        let preference = first.iter().copied().chain(0..degree).unique().collect_vec();
        let levels = Chain::of_order(degree, order, &preference, random, control)?.levels;
        let mut orbits = vec![(0..degree as u32).collect_vec()];
        let mut classes = UnionFind::new(degree);
        for level in levels.iter().rev() {
            for (generator, point) in level.generators.iter().cartesian_product(0..degree) {
                classes.union(point, generator.image(point));
            }
            let mut least = vec![None; degree];
            let label = |point| *least[classes.find_mut(point)].get_or_insert(point as u32);
            orbits.push((0..degree).map(label).collect());
        }
        orbits.reverse();
        Ok(Self { degree, levels, orbits })
    }

    pub(super) fn order(&self, depth: usize) -> BigUint {
        self.levels[depth..].iter().map(|level| level.orbit.len()).product()
    }

    /// A uniform element of the group at `depth`.
    pub(super) fn random(&self, depth: usize, rng: &mut impl Rng) -> Perm {
        let mut element = Perm::identity(self.degree);
        for level in &self.levels[depth..] {
            element.append(&level.homeward[rng.random_range(0..level.orbit.len())]);
        }
        element
    }

    /// The size of each orbit at `depth`, at its least point.
    pub(super) fn sizes(&self, depth: usize) -> Vec<usize> {
        let mut sizes = vec![0; self.degree];
        self.orbits[depth].iter().for_each(|&least| sizes[least as usize] += 1);
        sizes
    }

    /// Whether the whole group at `depth` fixes an image.
    pub(super) fn fixes(&self, depth: usize, image: Image<'_>) -> bool {
        let mut orbits = self.orbits[depth].iter().enumerate();
        orbits.all(|(point, &least)| image.at(point) == image.at(least as usize))
    }
}

/// A colouring after an element of the group.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub(super) colours: &'a [u32],
    /// The element, as the point that it brings to each point.
    pub(super) origins: &'a [u32],
}

impl Image<'_> {
    #[inline]
    pub(super) fn at(self, point: usize) -> u32 {
        self.colours[self.origins[point] as usize]
    }

    pub(super) fn to_vec(self) -> Vec<u32> {
        (0..self.origins.len()).map(|point| self.at(point)).collect()
    }
}
