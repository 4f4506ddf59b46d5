//! Legality rules, which make a permutation puzzle's moves partial.

use itertools::Itertools;

use super::Puzzle;
use super::slots::Slots;
use super::state::State;

/// Pieces glued together: a move must carry all of them or none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bandage(
    /// Each piece, as the position of its set and its label.
    pub(crate) Vec<(usize, String)>,
);

impl Bandage {
    pub(crate) fn binds(&self, set: usize, label: &str) -> bool {
        self.0.iter().any(|(own_set, own_label)| *own_set == set && own_label == label)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    /// A slot, and a label that it never holds.
    pub(crate) forbidden: Vec<(usize, String)>,
    pub(crate) bandages: Vec<Bandage>,
}

impl Rules {
    pub(crate) fn is_empty(&self) -> bool {
        self.forbidden.is_empty() && self.bandages.is_empty()
    }

    /// A slot that holds a forbidden piece.
    pub(crate) fn offence(&self, state: &State) -> Option<usize> {
        self.forbidden.iter().find(|(slot, label)| state.label(*slot) == label).map(|rule| rule.0)
    }

    /// Whether a move that carries the sorted slots `grip` would tear a bandage.
    pub(crate) fn tears(&self, slots: &Slots, state: &State, grip: &[u32]) -> bool {
        self.bandages.iter().any(|bandage| {
            let bound =
                (0..slots.len()).filter(|&s| bandage.binds(slots.set_of(s), state.label(s)));
            !bound.map(|slot| grip.binary_search(&(slot as u32)).is_ok()).all_equal()
        })
    }
}

impl Puzzle {
    /// Each slot and label that was given to [`Builder::forbid`](super::Builder::forbid).
    pub fn forbidden(&self) -> impl Iterator<Item = (usize, &str)> {
        self.rules.forbidden.iter().map(|(slot, label)| (*slot, label.as_str()))
    }

    /// The pieces of each [bandage](super::Builder::bandage): the position of a set, and a label.
    pub fn bandages(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, &str)>> {
        let bandages = self.rules.bandages.iter();
        bandages.map(|bandage| bandage.0.iter().map(|(set, label)| (*set, label.as_str())))
    }
}
