//! Legality rules, which make a permutation puzzle's moves partial.
//!
//! This is their plain meaning, on whole states. `referee` judges keys, and must agree.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use itertools::{Either, Itertools};
use petgraph::unionfind::UnionFind;

use super::slots::Slots;
use super::state::State;
use super::{Effect, Puzzle};
use crate::Move;

/// What it takes for a move to carry a label that a [bandage](super::Builder::bandage) binds.
///
/// The two differ only for identical pieces, and for a power that leaves in place some of what its
/// generator shifts, as the square of `(1 2 3 4)(5 6)` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bandaging {
    /// Every piece with the label is glued, and a power carries all that its generator does.
    #[default]
    Rigid,
    /// A label is carried if any piece with it is, and a power carries only what it changes or
    /// [grips](super::Motion::gripping). So a power may be illegal though each of its steps is
    /// legal. This is ksolve's `Block`.
    Loose,
}

/// The rules as they were given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    /// A slot, and a label that it never holds.
    pub(crate) forbidden: Vec<(usize, String)>,
    /// The pieces of each bandage, as the position of a set and a label.
    pub(crate) bandages: Vec<Vec<(usize, String)>>,
    pub(crate) bandaging: Bandaging,
}

/// The rules by slot and by label, so that judging a move costs no more for their number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rulebook {
    /// The labels that a slot never holds.
    pub(crate) banned: BTreeMap<usize, HashSet<String>>,
    /// For each set, what binds each of its labels. It is empty if there are no bandages.
    ties: Vec<HashMap<String, Tie>>,
}

/// A label's place among the bandages, when those that share a label are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Tie {
    /// Both numbers are below the number of bound labels.
    pub(crate) bandage: u32,
    pub(crate) label: u32,
}

impl Rulebook {
    /// Labels that `goal` lacks bind nothing.
    pub(crate) fn new(rules: &Rules, slots: &Slots, goal: &State) -> Self {
        let mut book = Self::default();
        for (slot, label) in &rules.forbidden {
            book.banned.entry(*slot).or_default().insert(label.clone());
        }
        if rules.bandages.is_empty() {
            return book;
        }
        let present: HashSet<_> =
            (0..slots.len()).map(|slot| (slots.set_of(slot), goal.label(slot))).collect();
        let mut numbers = HashMap::new();
        let mut joined = UnionFind::<u32>::new_empty();
        for bandage in &rules.bandages {
            let pieces = bandage.iter().map(|(set, label)| (*set, label.as_str()));
            let pieces = pieces.filter(|piece| present.contains(piece));
            let bound = pieces.map(|own| *numbers.entry(own).or_insert_with(|| joined.new_set()));
            for pair in bound.collect_vec().windows(2) {
                joined.union(pair[0], pair[1]);
            }
        }
        book.ties.resize(slots.sets().len(), HashMap::new());
        for ((set, name), label) in numbers {
            book.ties[set].insert(name.to_owned(), Tie { bandage: joined.find(label), label });
        }
        book
    }

    /// A slot that holds a forbidden piece.
    pub(crate) fn offence(&self, state: &State) -> Option<usize> {
        let mut banned = self.banned.iter();
        banned.find(|(slot, labels)| labels.contains(state.label(**slot))).map(|ban| *ban.0)
    }

    pub(crate) fn tie(&self, set: usize, label: &str) -> Option<Tie> {
        self.ties.get(set)?.get(label).copied()
    }
}

impl Effect {
    /// The slots whose pieces a power carries, in order.
    pub(super) fn carried(&self, power: i32, bandaging: Bandaging) -> Cow<'_, [u32]> {
        if bandaging == Bandaging::Rigid || power.unsigned_abs() == 1 {
            return Cow::Borrowed(&self.grip);
        }
        let mut spared: HashSet<u32> = self.transform.arrows().iter().map(|a| a.from).collect();
        for arrow in self.transform.power(power) {
            spared.remove(&arrow.from);
        }
        self.grip.iter().copied().filter(|slot| !spared.contains(slot)).collect()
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
        bandages.map(|bandage| bandage.iter().map(|(set, label)| (*set, label.as_str())))
    }

    /// How the bandages hold.
    pub fn bandaging(&self) -> Bandaging {
        self.rules.bandaging
    }

    /// Each piece that some rule names, once: the position of its set, and its label.
    pub fn ruled(&self) -> impl Iterator<Item = (usize, &str)> {
        let forbidden = self.forbidden().map(|(slot, label)| (self.slots.set_of(slot), label));
        forbidden.chain(self.bandages().flatten()).unique()
    }

    /// The slots whose pieces `m` carries, in order.
    pub(super) fn grip(&self, m: Move) -> Cow<'_, [u32]> {
        self.effects[m.generator as usize].carried(m.power, self.rules.bandaging)
    }

    /// Whether two powers of one generator are sure to tear the same bandages.
    pub(crate) fn tear_alike(&self, a: Move, b: Move) -> bool {
        let order = |m| self.moves.order(m);
        self.rules.bandaging == Bandaging::Rigid
            || (order(a).is_some() && order(a) == order(b))
            || self.grip(a) == self.grip(b)
    }

    /// Each slot of `state` that holds a bound piece.
    pub(super) fn ties(&self, state: &State) -> impl Iterator<Item = (usize, Tie)> {
        let tie = |slot| Some((slot, self.book.tie(self.slots.set_of(slot), state.label(slot))?));
        (0..self.size()).filter_map(tie)
    }

    /// Whether `m` would carry a part of a bandage, and leave the rest.
    pub(super) fn tears(&self, state: &State, m: Move) -> bool {
        if self.rules.bandages.is_empty() {
            return false;
        }
        let grip = self.grip(m);
        let (carried, mut left): (HashSet<_>, HashSet<_>) =
            self.ties(state).partition_map(|(slot, tie)| {
                match grip.binary_search(&(slot as u32)) {
                    Ok(_) => Either::Left(tie),
                    Err(_) => Either::Right(tie),
                }
            });
        if self.rules.bandaging == Bandaging::Loose {
            left.retain(|tie| !carried.contains(tie));
        }
        let moving: HashSet<u32> = carried.iter().map(|tie| tie.bandage).collect();
        left.iter().any(|tie| moving.contains(&tie.bandage))
    }
}
