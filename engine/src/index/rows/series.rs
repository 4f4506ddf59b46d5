//! Random chains of subgroups that some symmetries keep.
//!
//! A series starts as the stabilisers along a base that follows the symmetries' orbits. It is then
//! refined: between two neighbours `A < B` goes the group that `A` makes with an element of `B` and
//! all its conjugates. That is seldom less than `B` unless the element moves little or has a small
//! order, so such elements are what is drawn.
//!
//! The symmetries of the 4 × 4 torus are transitive, and keep no stabiliser of points. But about one
//! 3-cycle in thirty lies within a class of cells by parity of row and column, and its conjugates
//! make A₄⁴. A pair of swaps then leads up to the even part of S₄⁴, and others down into V₄⁴.

use itertools::Itertools;
use num_integer::Integer;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;

use super::recolourings::Conjugator;
use crate::group::Perm;
use crate::group::chain::{self, Chain};
use crate::{Control, Stop};

/// The chance that an element is drawn from one level higher in a chain, each time.
const CLIMB: f64 = 0.55;

/// Subgroups in increasing order, from the trivial one to the whole group.
pub(super) struct Series<'a> {
    pub(super) subgroups: Vec<Chain>,
    symmetries: Vec<&'a Conjugator>,
    /// No subgroup but the last is larger.
    most: f64,
}

impl<'a> Series<'a> {
    /// The stabilisers in `group`, of at `most` so many elements, along a random base.
    pub(super) fn new(
        group: &Chain,
        symmetries: Vec<&'a Conjugator>,
        most: f64,
        rng: &mut impl Rng,
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut orbits = UnionFind::new(group.degree);
        symmetries.iter().for_each(|symmetry| symmetry.renaming().join(&mut orbits));
        let turns = (0..group.degree).map(|_| rng.random::<u64>()).collect_vec();
        let base = (0..group.degree).sorted_by_key(|&point| turns[orbits.find(point)]);
        let whole = group.rebase(&base.collect_vec(), control)?;
        let stabilisers = (1..=whole.levels.len()).rev().map(|level| whole.stabiliser(level));
        let mut subgroups = stabilisers
            .take_while(|subgroup| subgroup.size() <= most)
            .filter(|subgroup| symmetries.iter().all(|symmetry| symmetry.keeps(subgroup)))
            .collect_vec();
        subgroups.push(whole);
        Ok(Self { subgroups, symmetries, most })
    }

    /// Tries once to put a subgroup between two neighbours.
    pub(super) fn refine(&mut self, rng: &mut impl Rng, control: &Control) -> Result<(), Stop> {
        let limit = |upper: &Chain| self.most.min(upper.size() / 2.0);
        let neighbours = self.subgroups.iter().tuple_windows();
        let gaps = neighbours.positions(|(lower, upper)| lower.size() * 2.0 <= limit(upper));
        let Some(gap) = gaps.choose(rng) else { return Ok(()) };
        let (lower, upper) = (&self.subgroups[gap], &self.subgroups[gap + 1]);
        let conjugates = |own: &Perm| self.symmetries.iter().map(|s| s.of(own)).collect();
        let between = lower.closure(vec![slight(upper, rng)], conjugates, limit(upper), control)?;
        // Only the whole group may have an element whose conjugates lie outside it.
        let is_between = |own: &Chain| own.size() > lower.size() && upper.includes(own);
        if let Some(between) = between.filter(is_between) {
            self.subgroups.insert(gap + 1, between);
        }
        Ok(())
    }
}

/// An element of a group that tends to move few points, or else to have a small order.
fn slight(group: &Chain, rng: &mut impl Rng) -> Perm {
    let mut level = group.levels.len() - 1;
    while level > 0 && rng.random_bool(CLIMB) {
        level -= 1;
    }
    if rng.random_ratio(1, 4) {
        level = 0;
    }
    let cycles = chain::uniform(group.degree, &group.levels[level..], rng).cycles();
    let order = cycles.iter().fold(1, |order, cycle| cycle.len().lcm(&order));
    let length = cycles.iter().choose(rng).map_or(1, <[usize]>::len);
    let new_order =
        (2..=length).filter(|&divisor| length.is_multiple_of(divisor)).choose(rng).unwrap_or(1);
    let power = order / new_order;
    let by = group.random(rng);
    let mut images = (0..group.degree as u32).collect_vec();
    for cycle in cycles.iter() {
        for (at, &point) in cycle.iter().enumerate() {
            images[by.image(point)] = by.image(cycle[(at + power) % cycle.len()]) as u32;
        }
    }
    Perm::trusted(images)
}
