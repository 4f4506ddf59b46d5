//! A puzzle's graph on classes of states, under the symmetries that the engine found.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::graph::{KeyGraph, Keys, orbit_keys};
use crate::puzzle::{Folding, Puzzle, Symmetries};
use crate::{Action, Control, Move, Packed, Stop};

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
    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) -> Result<(), Stop> {
        let start = out.len();
        let mut inverses = Vec::new();
        self.folding.invert(keys, &mut inverses);
        for parents in [keys, &inverses] {
            self.puzzle.expand(parents, &self.moves, out);
        }
        self.folding.fold(&mut out[start..]);
        Ok(())
    }

    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop> {
        Ok(self.folding.weigh(keys).into())
    }

    fn members(&self, key: &[u64]) -> Keys<'_> {
        Box::new(self.folding.class(key).into_iter().unique())
    }
}

/// Classes under the whole group, however large, by canonical labelling.
pub(super) struct Labelled<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) symmetries: &'a Symmetries<'a>,
    pub(super) invert: bool,
    pub(super) control: &'a Control,
}

impl Labelled<'_> {
    /// The codes of a state, and those of its inverse if inversion is used.
    fn sides(&self, key: &[u64]) -> Vec<Vec<u32>> {
        let codes = self.puzzle.layout().unpack(key).collect_vec();
        let inverse = self.invert.then(|| {
            let goal = self.puzzle.goal_codes();
            let mut inverse = codes.clone();
            let invert = self.puzzle.core().inversion(&goal);
            for (slot, code) in codes.iter().copied().enumerate().map(|fact| invert(&fact)) {
                inverse[slot] = code;
            }
            inverse
        });
        [codes].into_iter().chain(inverse).collect()
    }

    /// The canonical form and the orbit's size for each side, once if they share an orbit.
    fn forms(&self, key: &[u64]) -> Result<Vec<(Vec<u32>, BigUint)>, Stop> {
        self.control.check()?;
        let form = |codes: Vec<u32>| self.symmetries.canonical_codes(&codes, self.control);
        self.sides(key).into_iter().map(form).dedup().collect()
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

    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) -> Result<(), Stop> {
        let sides = keys.chunks(self.words()).flat_map(|key| self.sides(key));
        let parents = sides.flat_map(|codes| self.key(codes)).collect_vec();
        let mut children = Vec::new();
        self.puzzle.expand(&parents, self.puzzle.moves().searched(), &mut children);
        // With identical pieces many moves give one child, and labelling costs far more than this.
        for child in children.chunks(self.words()).unique() {
            let least = self.forms(child)?.into_iter().min();
            out.extend(least.into_iter().flat_map(|(codes, _)| self.key(codes)));
        }
        Ok(())
    }

    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop> {
        let forms = keys.chunks(self.words()).map(|key| self.forms(key)).flatten_ok();
        forms.map_ok(|(_, size)| size).sum()
    }

    fn members(&self, key: &[u64]) -> Keys<'_> {
        let sides = self.sides(key).into_iter().map(|codes| self.puzzle.unpack(&self.key(codes)));
        orbit_keys(self.puzzle, self.symmetries, sides.collect())
    }
}
