//! One action made of several that differ only in their goals.
//!
//! A puzzle has keys only for the states that look like its own goal in all that no move changes. So
//! goals that differ there, as the rotations of a cube with fixed centres do, each need their own
//! *part*, and a key ends with a word that says which.

use itertools::Itertools;

use crate::action::key_of;
use crate::{Action, Move, Moves, Packed};

pub(super) struct Union<'a, A> {
    parts: Vec<&'a A>,
    /// The most words in a key of a part.
    width: usize,
}

impl<'a, A: Packed> Union<'a, A> {
    /// Takes those of `actions` whose goals have no key in an earlier one. There must be some.
    pub(super) fn new(actions: &'a [A]) -> Self {
        let mut parts: Vec<&A> = Vec::new();
        for action in actions {
            if parts.iter().all(|part| key_of(*part, &action.goal()).is_none()) {
                parts.push(action);
            }
        }
        Self { width: parts.iter().map(|part| part.key_words()).max().unwrap_or(1), parts }
    }

    fn part_of(&self, key: &[u64]) -> usize {
        key.get(self.width).map_or(0, |&part| part as usize)
    }
}

impl<A: Packed> Action for Union<'_, A> {
    type State = A::State;

    fn moves(&self) -> &Moves {
        self.parts[0].moves()
    }

    fn goal(&self) -> A::State {
        self.parts[0].goal()
    }

    fn apply(&self, state: &A::State, m: Move) -> Option<A::State> {
        self.parts[0].apply(state, m)
    }
}

impl<A: Packed> Packed for Union<'_, A> {
    fn key_words(&self) -> usize {
        self.width + usize::from(self.parts.len() > 1)
    }

    fn pack(&self, state: &A::State, key: &mut [u64]) -> bool {
        let mut parts = self.parts.iter().zip(0..);
        let found = parts.find_map(|(part, number)| Some((key_of(*part, state)?, number)));
        let Some((own, number)) = found else { return false };
        key[..own.len()].copy_from_slice(&own);
        key[self.width..].fill(number);
        true
    }

    fn unpack(&self, key: &[u64]) -> A::State {
        let part = self.parts[self.part_of(key)];
        part.unpack(&key[..part.key_words()])
    }

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        if let [only] = self.parts[..] {
            return only.expand(keys, moves, out);
        }
        let mut parents = vec![Vec::new(); self.parts.len()];
        for key in keys.chunks_exact(self.key_words()) {
            let number = self.part_of(key);
            parents[number].extend_from_slice(&key[..self.parts[number].key_words()]);
        }
        let mut children = Vec::new();
        for (number, (part, parents)) in self.parts.iter().zip(parents).enumerate() {
            children.clear();
            part.expand(&parents, moves, &mut children);
            for child in children.chunks_exact(part.key_words()) {
                out.extend(child.iter().copied().pad_using(self.width, |_| 0));
                out.push(number as u64);
            }
        }
    }
}
