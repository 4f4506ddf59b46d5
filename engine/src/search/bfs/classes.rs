//! A puzzle's graph on classes of states, under the symmetries that the engine found.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::graph::KeyGraph;
use crate::puzzle::{Folding, Puzzle, Symmetries};
use crate::{Action, Move, Packed};

/// Classes under a group that is small enough to list, and perhaps under inversion.
pub(crate) struct Folded<'a> {
    pub(crate) puzzle: &'a Puzzle,
    /// The searched moves, or their inverses to find distances to the goal.
    pub(crate) moves: Vec<Move>,
    pub(crate) folding: Arc<Folding>,
}

impl KeyGraph for Folded<'_> {
    fn words(&self) -> usize {
        self.puzzle.key_words()
    }

    fn degree(&self) -> usize {
        self.moves.len() << usize::from(self.folding.inverts())
    }

    fn is_undirected(&self) -> bool {
        self.puzzle.moves().is_undirected()
    }

    /// A class that holds inverses has the neighbours of a state and those of its inverse.
    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) {
        let (start, mut inverses) = (out.len(), Vec::new());
        self.folding.invert(keys, &mut inverses);
        for parents in [keys, &inverses] {
            self.puzzle.expand(parents, &self.moves, out);
        }
        self.folding.fold(&mut out[start..]);
    }

    fn weigh(&self, keys: &[u64]) -> BigUint {
        self.folding.weigh(keys).into()
    }

    fn members(&self, key: &[u64], limit: usize) -> Vec<Vec<u64>> {
        self.folding.class(key).into_iter().unique().take(limit).collect()
    }
}

/// Classes under the whole group, however large, by canonical labelling.
pub(super) struct Labelled<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) symmetries: &'a Symmetries<'a>,
    pub(super) invert: bool,
}

impl Labelled<'_> {
    /// The codes of a state, and those of its inverse if inversion is used.
    fn sides(&self, key: &[u64]) -> Vec<Vec<u32>> {
        let codes = self.puzzle.layout().unpack(key).collect_vec();
        let inverse = self.invert.then(|| {
            let (goal, mut inverse) = (self.puzzle.goal_codes(), codes.clone());
            let invert = self.puzzle.core().inversion(&goal);
            for (slot, code) in codes.iter().copied().enumerate().map(|fact| invert(&fact)) {
                inverse[slot] = code;
            }
            inverse
        });
        [codes].into_iter().chain(inverse).collect()
    }

    /// The canonical form and the orbit's size for each side, once if they share an orbit.
    fn forms(&self, key: &[u64]) -> impl Iterator<Item = (Vec<u32>, BigUint)> {
        self.sides(key).into_iter().map(|codes| self.symmetries.canonical_codes(&codes)).dedup()
    }

    fn key(&self, codes: Vec<u32>) -> Vec<u64> {
        let mut key = vec![0; self.words()];
        self.puzzle.layout().pack(codes, &mut key);
        key
    }
}

impl KeyGraph for Labelled<'_> {
    fn words(&self) -> usize {
        self.puzzle.key_words()
    }

    fn degree(&self) -> usize {
        self.puzzle.moves().searched().len() << usize::from(self.invert)
    }

    fn is_undirected(&self) -> bool {
        self.puzzle.moves().is_undirected()
    }

    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) {
        let sides = keys.chunks(self.words()).flat_map(|key| self.sides(key));
        let (parents, mut children) =
            (sides.flat_map(|codes| self.key(codes)).collect_vec(), Vec::new());
        self.puzzle.expand(&parents, self.puzzle.moves().searched(), &mut children);
        let forms = children.chunks(self.words()).filter_map(|child| self.forms(child).min());
        out.extend(forms.flat_map(|(codes, _)| self.key(codes)));
    }

    fn weigh(&self, keys: &[u64]) -> BigUint {
        keys.chunks(self.words()).flat_map(|key| self.forms(key)).map(|(_, size)| size).sum()
    }

    fn members(&self, key: &[u64], limit: usize) -> Vec<Vec<u64>> {
        let sides = self.sides(key).into_iter().map(|codes| self.puzzle.unpack(&self.key(codes)));
        super::graph::orbit_keys(self.puzzle, self.symmetries, sides, limit)
    }
}
