//! The choice of the slots that name a row.
//!
//! They should be many, so that few rows are symmetric; kept by many symmetries; and close together,
//! so that a move brings few pieces into them and a row's neighbours lie in few rows.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;

use super::ranker::MAX_REMAINDERS;
use super::{MAX_ROW_BITS, Word, width};
use crate::group::chain::Chain;
use crate::group::{Perm, random};
use crate::index::Extent;
use crate::puzzle::{Core, Listed, Puzzle};
use crate::{Action, Control};

/// How many random symmetries the slots are made to be kept by, by turns.
const KEPT: [usize; 5] = [6, 2, 0, 3, 1];
/// The random arrangements that tell how many rows are symmetric.
const SAMPLES: usize = 48;

/// Some slots, with the positions of the symmetries that keep them.
pub(crate) struct Split {
    pub(crate) slots: Vec<usize>,
    pub(crate) kept: Vec<usize>,
    pub(crate) extent: Extent,
}

pub(crate) struct Splitter<'a> {
    core: &'a Core,
    moves: Vec<Perm>,
    samples: Vec<Vec<u32>>,
    /// All the ways to arrange each orbit's pieces, and those of them that are states.
    arrangements: f64,
    states: f64,
    /// The most sets of pieces that can be left to place.
    remainders: f64,
}

impl<'a> Splitter<'a> {
    /// For a puzzle with no rules and so many `states`, unless they have twists or cannot fit a word.
    pub(crate) fn new(puzzle: &'a Puzzle, states: f64) -> Option<Self> {
        let core = puzzle.core();
        let bits: u32 = (0..core.len()).map(|slot| width(core, slot)).sum();
        if core.points() != core.len() || bits > u64::BITS {
            return None;
        }
        let goal = puzzle.goal_codes();
        let mut arrangements = 1.0;
        let mut remainders = 1.0;
        for part in &core.parts {
            let mut placed = 0.0;
            for count in goal[part.slots.clone()].iter().counts().into_values().sorted() {
                remainders *= (count + 1) as f64;
                for alike in 1..=count {
                    placed += 1.0;
                    arrangements *= placed / alike as f64;
                }
            }
        }
        let rng = &mut random::seeded();
        let sample = |_| {
            let mut codes = goal.clone();
            core.parts.iter().for_each(|part| codes[part.slots.clone()].shuffle(rng));
            codes
        };
        (remainders <= MAX_REMAINDERS as f64 / 2.0).then(|| Self {
            core,
            moves: puzzle.moves().searched().iter().map(|&m| core.perm(puzzle, m)).collect(),
            samples: (0..SAMPLES).map(sample).collect(),
            arrangements,
            states,
            remainders,
        })
    }

    /// A random split, if its other slots fit the rest of a word.
    pub(crate) fn draw(
        &self,
        symmetries: &[Listed],
        turn: usize,
        rng: &mut impl Rng,
    ) -> Option<Split> {
        let mut orbits = UnionFind::new(self.core.len());
        let followed = symmetries[1..].sample(rng, KEPT[turn % KEPT.len()]);
        followed.for_each(|symmetry| symmetry.points().join(&mut orbits));
        let orbits = (0..self.core.len()).into_group_map_by(|&slot| orbits.find(slot));
        let mut orbits = orbits.into_values().sorted().collect_vec();

        let most = MAX_ROW_BITS.min(self.arrangements.log2() as u32 * 2 / 3);
        let mut slots = Vec::new();
        loop {
            orbits.retain(|orbit| self.bits(&slots) + self.bits(orbit) <= most);
            orbits.shuffle(rng);
            let ties = |orbit: &Vec<usize>| {
                self.arrows(orbit, |slot| slots.contains(&slot)) * 64 / orbit.len()
            };
            let Some(nearest) = orbits.iter().position_max_by_key(|orbit| ties(orbit)) else {
                break;
            };
            slots.extend(orbits.swap_remove(nearest));
        }
        slots.sort_unstable();
        let kept = symmetries.iter().positions(|own| keeps(own, &slots)).collect_vec();
        let extent = self.extent(&slots, &kept.iter().map(|&at| &symmetries[at]).collect_vec())?;
        Some(Split { slots, kept, extent })
    }

    /// The extent of the index, unless `slots` are no split that all of `symmetries` keep.
    pub(crate) fn extent(&self, slots: &[usize], symmetries: &[&Listed]) -> Option<Extent> {
        let are_slots =
            slots.is_sorted_by(|a, b| a < b) && slots.iter().all(|&slot| slot < self.core.len());
        if !are_slots || !symmetries.iter().all(|own| keeps(own, slots)) || !is_group(symmetries) {
            return None;
        }
        let bytes = Word::new(self.core, slots)?.bytes.len() as f64;
        let fixing = |codes: &Vec<u32>| {
            let fixes = |symmetry: &Listed, slot: usize| {
                let (to, code) = symmetry.image(self.core, slot, codes[slot]);
                codes[to] == code
            };
            symmetries.iter().filter(|own| slots.iter().all(|&slot| fixes(own, slot))).count()
                as f64
        };
        let fixing = self.samples.iter().map(fixing).collect_vec();
        let order = symmetries.len() as f64;
        // Burnside's lemma, on the rows of the samples.
        let share = fixing.iter().sum::<f64>() / SAMPLES as f64 / order;
        let patterns = f64::from(self.bits(slots)).exp2();
        let leaving = self.arrows(slots, |slot| !slots.contains(&slot)) as f64;
        let crossing_bits = leaving / self.moves.len().max(1) as f64 * f64::from(self.bits(slots))
            / slots.len().max(1) as f64;
        let size = self.arrangements * share;
        Some(Extent {
            size,
            stored: self.states * share,
            lookups: 1.0 + bytes * if order > 1.0 { 3.0 } else { 2.0 },
            twins: fixing.iter().map(|own| own * (own - 1.0)).sum::<f64>()
                / fixing.iter().sum::<f64>(),
            spread: (self.arrangements / patterns * crossing_bits.exp2()).min(size),
            entries: 3.0 * patterns
                + ((2 * self.moves.len()) as f64 + order) * bytes * 256.0
                + self.remainders * 256.0,
        })
    }

    fn bits(&self, slots: &[usize]) -> u32 {
        slots.iter().map(|&slot| width(self.core, slot)).sum()
    }

    /// How often a move takes one of `slots` to a slot that is `wanted`.
    fn arrows(&self, slots: &[usize], wanted: impl Fn(usize) -> bool) -> usize {
        self.moves
            .iter()
            .cartesian_product(slots)
            .filter(|&(own, &slot)| wanted(own.image(slot)))
            .count()
    }
}

fn keeps(symmetry: &Listed, slots: &[usize]) -> bool {
    slots.iter().all(|&slot| slots.binary_search(&symmetry.points().image(slot)).is_ok())
}

/// Listed symmetries are closed on the states, but on the slots they may not be.
fn is_group(symmetries: &[&Listed]) -> bool {
    let degree = symmetries[0].points().degree();
    let all = symmetries.iter().map(|own| own.points().clone()).collect();
    let trivial = Chain { degree, levels: Vec::new() };
    let group = trivial.closure(all, |_| Vec::new(), symmetries.len() as f64, &Control::default());
    matches!(group, Ok(Some(_)))
}
