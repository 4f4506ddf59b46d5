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
    /// A state and its inverse.
    fn sides(&self, state: A::State) -> impl Iterator<Item = A::State> {
        self.symmetry.invert(&state).into_iter().chain([state])
    }

    /// The canonical form of each side, once if they share an orbit.
    fn forms(&self, state: A::State) -> impl Iterator<Item = A::State> {
        self.sides(state).map(|side| self.symmetry.canonical(&side).0).dedup()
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
        let action = self.action;
        for parent in keys.chunks(self.words()).flat_map(|key| self.sides(action.unpack(key))) {
            for child in action.moves().searched().iter().filter_map(|&m| action.apply(&parent, m))
            {
                let least = self.forms(child).filter_map(|form| key_of(action, &form)).min();
                out.extend(least.into_iter().flatten());
            }
        }
        Ok(())
    }

    fn weigh(&self, keys: &[u64]) -> Result<BigUint, Stop> {
        let forms = keys.chunks(self.words()).flat_map(|key| self.forms(self.action.unpack(key)));
        Ok(forms.map(|form| self.symmetry.orbit_size(&form)).sum())
    }

    fn members(&self, key: &[u64]) -> Keys<'_> {
        orbit_keys(self.action, self.symmetry, self.sides(self.action.unpack(key)).collect())
    }
}
