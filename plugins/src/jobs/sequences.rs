//! What sequences do, in the names of a puzzle's own slots.

use std::fmt::{self, Display};

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::puzzle::{self, Puzzle};
use orbitry_engine::{Action, Move, Moves, Stop};
use serde::Serialize;

use crate::host::relabel::sets;
use crate::reports::{names, text};

/// What a sequence does. Identical pieces are told apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// How many times it must be made to do nothing.
    #[serde(serialize_with = "text")]
    pub order: BigUint,
    /// The number of pieces that it shifts or twists.
    pub moved: usize,
    /// Its cycles as in a TOML definition, those of each set after its name if there are several.
    pub cycles: String,
    /// The moves that undo it.
    pub inverse: Vec<String>,
}

impl Description {
    pub(crate) fn new(puzzle: &Puzzle, word: &[Move]) -> Self {
        let effect = puzzle.describe(word);
        let inverse = names(puzzle.moves(), &puzzle.moves().undo(word).unwrap_or_default());
        Self {
            moved: effect.moved(),
            cycles: cycles(puzzle, &effect),
            order: effect.order,
            inverse,
        }
    }
}

/// A short sequence that moves few pieces. It prints with its commutators and conjugates in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Algorithm {
    /// The moves, by name.
    pub moves: Vec<String>,
    /// How many there are.
    pub length: usize,
    /// The number of pieces that they shift or twist.
    pub moved: usize,
    /// As in a [`Description`].
    pub cycles: String,
    #[serde(skip)]
    bracketed: String,
}

impl Algorithm {
    pub(crate) fn new(puzzle: &Puzzle, word: &[Move]) -> Self {
        let Description { moved, cycles, .. } = Description::new(puzzle, word);
        let moves = puzzle.moves();
        let bracketed = moves.bracketed(word);
        Self { moves: names(moves, word), length: word.len(), moved, cycles, bracketed }
    }
}

impl Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.bracketed)
    }
}

/// The algorithms that a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Algorithms {
    /// The shortest come first.
    pub found: Vec<Algorithm>,
    /// The limit that cut the search short, if one did.
    pub stop: Option<Stop>,
}

/// A state, and moves that make it of the goal. It prints as those.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Scramble {
    /// The state.
    pub state: String,
    /// The moves, by name.
    pub moves: Vec<String>,
}

impl Scramble {
    pub(crate) fn new(moves: &Moves, state: String, word: &[Move]) -> Self {
        Self { state, moves: names(moves, word) }
    }
}

impl Display for Scramble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().format(" ").fmt(f)
    }
}

fn cycles(puzzle: &Puzzle, effect: &puzzle::Description) -> String {
    let of_sets = sets(puzzle).filter_map(|(set, slots)| {
        let word = |&(slot, twist): &(usize, usize)| {
            let place = slot - slots.start;
            let name = set.slot_names().get(place).cloned().unwrap_or((place + 1).to_string());
            if twist == 0 { name } else { format!("{name}+{twist}") }
        };
        let own = effect.cycles.iter().filter(|cycle| slots.contains(&cycle[0].0));
        let own = own.map(|cycle| format!("({})", cycle.iter().map(word).join(" "))).join("");
        let name = if puzzle.sets().len() > 1 { set.name() } else { "" };
        (!own.is_empty()).then(|| format!("{name} {own}").trim_start().to_owned())
    });
    of_sets.pad_using(1, |_| "()".to_owned()).join(", ")
}
