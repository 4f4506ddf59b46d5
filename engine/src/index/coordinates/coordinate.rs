//! A small abstraction with its states numbered, and a move table for each move.
//!
//! A state's number, its *value*, is found without a search. Each class in each slot has a random
//! weight, a state has the sum of its weights, and a perfect hash takes the sum to the value. Being
//! linear, the sum can be taken for several coordinates at once, and for any image of the state
//! under a symmetry.

use itertools::Itertools;

use super::abstraction::{Abstraction, Explored};
use super::perfect_hash::PerfectHash;
use crate::Move;
use crate::packed::hash;
use crate::puzzle::{Core, Puzzle};

pub(super) struct Coordinate {
    pub(super) abstraction: Abstraction,
    /// The slots that it tells anything of, and the class in each, value after value.
    pub(super) slots: Vec<usize>,
    states: Vec<u8>,
    size: usize,
    /// The image of each value, by move. The goal has the value 0.
    move_tables: Vec<Vec<u16>>,
    /// The preimage under each move, by value: a node's children share a cache line.
    preimages: Vec<u16>,
    /// Picks the weights.
    seed: u64,
    values: PerfectHash,
}

impl Coordinate {
    pub(super) const MAX_SIZE: usize = u16::MAX as usize;

    /// Numbers the states that `moves` reach, unless they are too many.
    pub(super) fn new(puzzle: &Puzzle, moves: &[Move], abstraction: Abstraction) -> Option<Self> {
        let Explored { slots, states, found: size, edges, .. } =
            abstraction.explore(puzzle, moves, Self::MAX_SIZE);
        if !(2..=Self::MAX_SIZE).contains(&size) {
            return None;
        }
        let (seed, values) = (0..).find_map(|seed| {
            let sum = |state: &[u8]| {
                let weights = slots.iter().zip(state).map(|(&s, &class)| weight(seed, s, class));
                weights.fold(0, u32::wrapping_add)
            };
            Some((seed, PerfectHash::new(&states.chunks(slots.len()).map(sum).collect_vec())?))
        })?;
        let mut preimages = vec![0; size * moves.len()];
        for (m, images) in edges.iter().enumerate() {
            for (from, &to) in images.iter().enumerate() {
                preimages[to as usize * moves.len() + m] = from as u16;
            }
        }
        let narrowed = |images: &Vec<u32>| images.iter().map(|&value| value as u16).collect();
        let move_tables = edges.iter().map(narrowed).collect();
        Some(Self { abstraction, slots, states, size, move_tables, preimages, seed, values })
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// The class in each of its slots.
    pub(super) fn classes(&self, value: u16) -> &[u8] {
        &self.states[usize::from(value) * self.slots.len()..][..self.slots.len()]
    }

    /// Whether a state with this value may have `code` in `slot`.
    pub(super) fn allows(&self, core: &Core, value: u16, slot: usize, code: u32) -> bool {
        let class = self.slots.binary_search(&slot).map_or(0, |at| self.classes(value)[at]);
        class == self.abstraction.class(core, slot, code)
    }

    /// The image of each value under the move at this position.
    pub(super) fn move_table(&self, m: usize) -> &[u16] {
        &self.move_tables[m]
    }

    /// By value and move, the value that the move takes to it.
    pub(super) fn preimages(&self) -> &[u16] {
        &self.preimages
    }

    /// The value that the move at this position takes to `value`.
    #[inline(always)]
    pub(super) fn before(&self, value: u16, m: usize) -> u16 {
        self.preimages[usize::from(value) * self.move_tables.len() + m]
    }

    /// What a code in a slot adds to a state's sum.
    pub(super) fn weight(&self, puzzle: &Puzzle, slot: usize, code: u32) -> u32 {
        weight(self.seed, slot, self.abstraction.class(puzzle.core(), slot, code))
    }

    /// The value of a reachable state with this sum.
    #[inline(always)]
    pub(super) fn value(&self, sum: u32) -> u16 {
        self.values.get(sum)
    }

    /// The value of `onto` that a symmetry makes of each value, given what it does to the moves.
    /// `None` unless the two correspond one to one.
    pub(super) fn conjugates(&self, onto: &Self, moves: &[u16]) -> Option<Vec<u16>> {
        if self.size != onto.size {
            return None;
        }
        // Values are numbered as the search found them, so each has its image before its turn.
        let mut images = Vec::with_capacity(self.size);
        images.push(0);
        for value in 0..self.size {
            for (own, &conjugate) in self.move_tables.iter().zip(moves) {
                let image = onto.move_tables[usize::from(conjugate)][usize::from(images[value])];
                match images.get(usize::from(own[value])) {
                    None => images.push(image),
                    Some(&known) if known != image => return None,
                    Some(_) => {}
                }
            }
        }
        Some(images)
    }
}

/// Class 0 weighs nothing, so neither does a part that is merged into one class.
fn weight(seed: u64, slot: usize, class: u8) -> u32 {
    if class == 0 { 0 } else { (hash(&[seed, slot as u64, class.into()]) >> 32) as u32 }
}
