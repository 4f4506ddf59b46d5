//! A plugin's graph on classes under its symmetry and inversion.

use itertools::Itertools;
use num_bigint::BigUint;

use super::graph::{KeyGraph, Keys, orbit_keys};
use crate::action::key_of;
use crate::{Packed, Stop, Symmetry};

/// The symmetry must [invert](Symmetry::invert) the states.
pub(super) struct Inverted<'a, A, S> {
    pub(super) action: &'a A,
    pub(super) symmetry: &'a S,
}

impl<A: Packed, S: Symmetry<A::State>> Inverted<'_, A, S> {
    /// A state's inverse, and the state.
    fn sides(&self, state: A::State) -> impl Iterator<Item = A::State> {
        self.symmetry.invert(&state).into_iter().chain([state])
    }

    /// The canonical form of each side, once if they share an orbit.
    fn forms(&self, state: A::State) -> impl Iterator<Item = A::State> {
        self.sides(state).map(|side| self.symmetry.canonical(&side).0).dedup()
    }

    /// Appends the least key of the class of each child of `parent`.
    fn push_children(&self, parent: &A::State, out: &mut Vec<u64>) {
        let action = self.action;
        for child in action.moves().searched().iter().filter_map(|&m| action.apply(parent, m)) {
            let keys = self.forms(child).filter_map(|form| key_of(action, &form));
            out.extend(keys.min().unwrap_or_default());
        }
    }
}

impl<A: Packed, S: Symmetry<A::State>> KeyGraph for Inverted<'_, A, S> {
    fn words(&self) -> usize {
        self.action.key_words()
    }

    fn degree(&self) -> usize {
        2 * self.action.moves().searched().len()
    }

    fn is_undirected(&self) -> bool {
        self.action.moves().is_undirected()
    }

    /// A class has the neighbours of a state and those of its inverse.
    fn expand(&self, keys: &[u64], out: &mut Vec<u64>) -> Result<(), Stop> {
        for key in keys.chunks(self.words()) {
            for parent in self.sides(self.action.unpack(key)) {
                self.push_children(&parent, out);
            }
        }
        Ok(())
    }

    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop> {
        let mut states = BigUint::ZERO;
        for key in keys.chunks(self.words()) {
            for form in self.forms(self.action.unpack(key)) {
                states += self.symmetry.orbit_size(&form);
            }
        }
        Ok(states)
    }

    fn members(&self, key: &[u64]) -> Keys<'_> {
        orbit_keys(self.action, self.symmetry, self.sides(self.action.unpack(key)).collect())
    }
}
