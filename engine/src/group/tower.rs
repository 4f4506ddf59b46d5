//! A stabiliser chain whose base follows a given order, with the orbits of each stabiliser.
//!
//! Its transversals are drawn at random. Its base and its orbits depend on the group and the order
//! alone, and nothing else may decide a canonical form.

use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand::Rng;

use super::Perm;
use super::chain::{self, Chain, Level};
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
        let mut listed = vec![false; degree];
        let is_new = |&point: &usize| !std::mem::replace(&mut listed[point], true);
        let preference = first.iter().copied().chain(0..degree).filter(is_new).collect_vec();
        let levels = Chain::of_order(degree, order, &preference, random, control)?.levels;
        let mut orbits = vec![(0..degree as u32).collect_vec()];
        let mut classes = UnionFind::new(degree);
        for level in levels.iter().rev() {
            level.generators.iter().for_each(|generator| generator.join(&mut classes));
            let mut least = vec![None; degree];
            let label = |point| *least[classes.find_mut(point)].get_or_insert(point as u32);
            orbits.push((0..degree).map(label).collect());
        }
        orbits.reverse();
        Ok(Self { degree, levels, orbits })
    }

    pub(super) fn order(&self, depth: usize) -> BigUint {
        chain::order(&self.levels[depth..])
    }

    /// A uniform element of the group at `depth`.
    pub(super) fn random(&self, depth: usize, rng: &mut impl Rng) -> Perm {
        chain::uniform(self.degree, &self.levels[depth..], rng)
    }

    /// The size of each orbit at `depth`, at its least point.
    pub(super) fn sizes(&self, depth: usize) -> Vec<usize> {
        let mut sizes = vec![0; self.degree];
        self.orbits[depth].iter().for_each(|&least| sizes[least as usize] += 1);
        sizes
    }
}
