//! Draws random abstractions that are small enough to be coordinates, and that a subgroup keeps.
//!
//! A draw starts with the pieces of one part told apart, and merges codes until few states are left:
//! those that a move exchanges, as in the cosets of a subgroup of moves; those of one piece, to
//! ignore its twist; or any two. Each merge brings with it those that the symmetries and twists make
//! of it.

use std::ops::Range;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;

use super::subgroups::Subgroup;
use super::{Abstraction, Coordinate, StateSpace};
use crate::group::random;
use crate::puzzle::{Core, Listed};
use crate::{Move, Orbit};

/// The runs of merges for a subgroup, and the tries in a run for each code of its part.
const DRAWS: usize = 400;
const TRIES_A_CODE: usize = 4;
/// The abstractions that are kept for a subgroup, in all and of one size.
const KEPT: usize = 48;
const KEPT_OF_A_SIZE: usize = 3;
/// The most that parities and total twists are expected to divide an abstraction's states by.
const SHRINKAGE: f64 = 8.0;

/// Merges *colours*, which are the codes of all parts numbered in one run.
pub(super) struct Merger<'a> {
    core: &'a Core,
    goal: Vec<u32>,
    /// The first colour of each part, and the end.
    firsts: Vec<usize>,
    /// What a twist does to the colours, and then each generator of the subgroup.
    maps: Vec<Vec<usize>>,
    /// For each move and its square, the pairs of colours that it exchanges in the goal.
    exchanges: Vec<Vec<(usize, usize)>>,
}

impl<'a> Merger<'a> {
    pub(super) fn new(space: &StateSpace<'a>, subgroup: &Subgroup<'_>) -> Self {
        let core = space.puzzle.core();
        let goal = space.puzzle.goal_codes();
        let mut firsts = vec![0];
        for part in &core.parts {
            firsts.push(firsts[firsts.len() - 1] + part.codes() as usize);
        }
        let colour = |(slot, code): (usize, u32)| firsts[core.part_index(slot)] + code as usize;
        let turned = |slot, code, twist| colour((slot, core.part(slot).turned(code, twist)));

        let facts =
            core.parts.iter().flat_map(|p| (0..p.codes()).map(|code| (p.slots.start, code)));
        let images = |symmetry: &&Listed| {
            facts.clone().map(|(slot, code)| colour(symmetry.image(core, slot, code))).collect()
        };
        let mut maps = vec![facts.clone().map(|(slot, code)| turned(slot, code, 1)).collect_vec()];
        maps.extend(subgroup.generators.iter().map(images));

        let exchanged = |m| {
            let pairs = core.arrows(space.puzzle, m).into_iter().map(|arrow| {
                let (from, to) = (arrow.from as usize, arrow.to as usize);
                (turned(from, goal[from], arrow.twist.into()), colour((to, goal[to])))
            });
            pairs.collect()
        };
        let squares = space.moves.iter().map(|&m| Move { power: m.power.saturating_mul(2), ..m });
        let exchanges = space.moves.iter().copied().chain(squares).map(exchanged).collect();
        Self { core, goal, firsts, maps, exchanges }
    }

    /// Abstractions that are small enough to be coordinates, with a spread of sizes.
    pub(super) fn draw(&self) -> Vec<Abstraction> {
        let rng = &mut random::seeded();
        let parts = self.core.parts.iter().positions(|part| part.codes() <= Abstraction::MAX_CODES);
        let drawn = parts.cycle().take(DRAWS).flat_map(|part| self.coarsen(part, rng));
        let by_size = drawn.unique().into_group_map_by(|own| self.max_states(own) as u64);
        let by_size = by_size.into_iter().sorted_by_key(|&(size, _)| size);
        let spread = by_size.flat_map(|(_, alike)| alike.into_iter().take(KEPT_OF_A_SIZE));
        let mut kept = spread.collect_vec();
        kept.shuffle(rng);
        kept.truncate(KEPT);
        kept
    }

    /// For each part, the abstraction that shows it whole, with those that the subgroup takes it to.
    pub(super) fn whole_parts(&self) -> impl Iterator<Item = Abstraction> {
        (0..self.core.parts.len()).map(|part| self.abstraction(&self.showing(part)))
    }

    fn abstraction(&self, classes: &UnionFind<usize>) -> Abstraction {
        Abstraction::new(self.core, |part, code| classes.find(self.firsts[part] + code as usize))
    }

    /// Merges the colours of a part at random, and returns the small abstractions on the way.
    fn coarsen(&self, part: usize, rng: &mut impl Rng) -> Vec<Abstraction> {
        let colours = self.firsts[part]..self.firsts[part + 1];
        let mut classes = self.showing(part);
        let mut small = Vec::new();
        for _ in 0..TRIES_A_CODE * colours.len() {
            let pairs = self.random_pairs(&colours, rng);
            if pairs.iter().all(|&(a, b)| classes.equiv(a, b)) {
                continue;
            }
            self.merge(&mut classes, pairs);
            let abstraction = self.abstraction(&classes);
            let states = self.max_states(&abstraction);
            if states < 2.0 {
                break;
            } else if states <= Coordinate::MAX_SIZE as f64 * SHRINKAGE {
                small.push(abstraction);
            }
        }
        small
    }

    /// What to merge next. Each way but the last is taken one time in six.
    fn random_pairs(&self, colours: &Range<usize>, rng: &mut impl Rng) -> Vec<(usize, usize)> {
        let a = rng.random_range(colours.clone());
        let b = rng.random_range(colours.clone());
        match (rng.random_range(0..6), self.exchanges.choose(rng)) {
            (0, Some(exchanged)) => exchanged.clone(),
            (1, Some(exchanged)) => exchanged.choose(rng).into_iter().copied().collect(),
            (2, _) => vec![(a, self.maps[0][a])],
            _ => vec![(a, b)],
        }
    }

    /// Merges each of `pairs`, and all that the maps make of them.
    fn merge(&self, classes: &mut UnionFind<usize>, mut pairs: Vec<(usize, usize)>) {
        while let Some((a, b)) = pairs.pop() {
            if classes.union(a, b) {
                pairs.extend(self.maps.iter().map(|map| (map[a], map[b])));
            }
        }
    }

    fn max_states(&self, abstraction: &Abstraction) -> f64 {
        abstraction.max_states(self.core, &self.goal)
    }

    /// Tells apart the colours of a part and of those that the subgroup takes it to, and no others.
    fn showing(&self, part: usize) -> UnionFind<usize> {
        let part_of = |colour| self.firsts.partition_point(|&first| first <= colour) - 1;
        let shown = Orbit::new(part)
            .whole(|&part| self.maps.iter().map(move |map| part_of(map[self.firsts[part]])));
        let mut classes = UnionFind::new(self.maps[0].len());
        for colour in
            (0..classes.len()).filter(|&colour| shown.position(&part_of(colour)).is_none())
        {
            classes.union(colour, self.firsts[part_of(colour)]);
        }
        classes
    }
}
