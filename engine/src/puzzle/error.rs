//! What can be wrong with a puzzle or one of its states.

use super::Puzzle;
use crate::MoveError;
use crate::group::Perm;
use crate::laws::Violation;

/// Why a definition is not a puzzle, or a text not one of its states. Slots print from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The moves are badly named, or too many.
    #[error(transparent)]
    Moves(#[from] MoveError),
    /// There are more than [`Puzzle::MAX_SLOTS`] slots.
    #[error("a puzzle has at most {} slots", Puzzle::MAX_SLOTS)]
    TooManySlots,
    /// There are more than [`Perm::MAX_DEGREE`] pairs of a slot and a twist.
    #[error("a puzzle has at most {} pairs of a slot and a twist", Perm::MAX_DEGREE)]
    TooManyPoints,
    /// The searched moves shift more than 2²⁶ pieces between them.
    #[error("the moves and their powers shift more than {} pieces in all", Puzzle::MAX_SHIFTED)]
    TooLarge,
    /// A piece set is malformed.
    #[error("the piece set `{name}` {fault}")]
    BadSet {
        /// Its name.
        name: String,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A move or a rule names a slot that does not exist.
    #[error("`{name}` names slot {}, but the last slot is {slots}", slot + 1)]
    NoSuchSlot {
        /// The move or the rule.
        name: String,
        /// The slot, from 0.
        slot: usize,
        /// The number of slots.
        slots: usize,
    },
    /// A move takes a piece out of its set.
    #[error("`{name}` takes the piece in slot {} out of its set", slot + 1)]
    LeavesSet {
        /// The move.
        name: String,
        /// The slot, from 0.
        slot: usize,
    },
    /// The grid does not have one cell for each slot.
    #[error("a grid of {rows} by {columns} does not hold {slots} slots")]
    BadGrid {
        /// The grid's rows.
        rows: usize,
        /// The grid's columns.
        columns: usize,
        /// The number of slots.
        slots: usize,
    },
    /// A state has the wrong number of labels.
    #[error("expected {expected} labels, one for each slot, found {found}")]
    WrongLength {
        /// The number of slots.
        expected: usize,
        /// The number of labels.
        found: usize,
    },
    /// A label would not read back as itself.
    #[error(
        "{0:?} cannot be a label: it is empty or quoted, holds a separator or a control character, or ends in a twist"
    )]
    BadLabel(String),
    /// A piece's twist or period does not fit its set.
    #[error("`{piece}` does not fit slot {}, whose twists are 0 to {}", slot + 1, twists - 1)]
    BadTwist {
        /// The piece as written.
        piece: String,
        /// The slot, from 0.
        slot: usize,
        /// The number of twists in its set.
        twists: usize,
    },
    /// An entry of a vector stands for no piece.
    #[error("expected an entry from 0 to {} at position {slot}, found {entry}", entries - 1)]
    BadEntry {
        /// The entry.
        entry: super::Entry,
        /// Its position, which prints from 0 as the entries do.
        slot: usize,
        /// The number of entries that its set has.
        entries: usize,
    },
    /// A piece set cannot be dropped, since a rule speaks of it.
    #[error(
        "the piece set `{0}` must be kept: a rule about its pieces decides which moves are legal"
    )]
    RuledSet(String),
    /// The goal itself breaks a rule.
    #[error("the goal is illegal: it has a forbidden piece in slot {}", .0 + 1)]
    IllegalGoal(usize),
    /// The puzzle's [bound](super::Builder::bound) overestimates.
    #[error("the bound breaks a law: {0}")]
    BadBound(Violation),
}
