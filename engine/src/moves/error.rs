//! What can be wrong with moves.

use super::Moves;

/// What is wrong with a set of moves, or with a sequence written in them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// A metric's name is not known.
    #[error("unknown metric `{0}`: expected turn, step or directed")]
    UnknownMetric(String),
    /// A name is empty, too long, or holds a space, a control character or the `^` of a power.
    #[error("{0:?} cannot name a move: a name has 1 to {max} bytes, and no space, control character or `^`", max = Moves::MAX_NAME)]
    BadName(String),
    /// Two generators have one name.
    #[error("the move `{0}` is defined twice")]
    Duplicate(String),
    /// There are more than [`Moves::MAX_MOVES`] generators, or moves after powers.
    #[error("more than {} moves, counting the powers that the metric allows", Moves::MAX_MOVES)]
    TooMany,
    /// A sequence names no declared move.
    #[error("unknown move `{found}`: the moves are {known}")]
    Unknown {
        /// The word that was read.
        found: String,
        /// The first few declared names.
        known: String,
    },
    /// A sequence breaks the notation.
    #[error("expected {expected} at character {at} of the sequence")]
    Syntax {
        /// What would have been right.
        expected: &'static str,
        /// Where, counting from 1.
        at: usize,
    },
    /// A sequence ends within a comment.
    #[error("expected `*/` to close the comment")]
    OpenComment,
    /// A group is followed by the like of `x6`, and `x` is a move.
    #[error(
        "`{name}{times}` after a bracket may be a repeat or a move: write `(...){times}` or `{name}^{times}`"
    )]
    RepeatOrMove {
        /// The move.
        name: String,
        /// The number after it.
        times: i64,
    },
    /// A sequence inverts a one-way generator.
    #[error("the move `{0}` has no inverse")]
    NoInverse(String),
    /// A power is 2^63 or more, or is still 2^31 or more once the move's order is taken out.
    #[error("a power in the sequence is too large")]
    HugePower,
    /// A sequence expands to more than [`Moves::MAX_LENGTH`] moves.
    #[error("the sequence expands to more than {} moves", Moves::MAX_LENGTH)]
    TooLong,
    /// Brackets are nested more than [`Moves::MAX_NESTING`] deep.
    #[error("brackets are nested more than {} deep", Moves::MAX_NESTING)]
    TooDeep,
}
