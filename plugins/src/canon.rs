//! Canonical forms and equivalence, for states that are given as text.

use num_bigint::BigUint;
use orbitry_engine::{Control, Move};

use crate::Result;
use crate::sudoku::BoxShape;

/// Which member of an orbit stands for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// The lexicographically least.
    #[default]
    Least,
    /// One that is quick to find, and the same for as long as [`Form::FAST_VERSION`] is.
    Fast,
    /// Whichever is quicker here. It serves only to compare states within one run.
    Any,
}

impl Form {
    /// The version of [`Form::Fast`].
    pub const FAST_VERSION: u32 = 1;
}

/// The group whose orbits are the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Under {
    /// That of the searched moves.
    #[default]
    Moves,
    /// The puzzle's symmetries.
    Symmetries,
}

/// What is asked of a [`Canon`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CanonOptions {
    /// The form.
    pub form: Form,
    /// The group.
    pub under: Under,
}

/// A canonical form, with the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// The form.
    pub canonical: String,
    /// Moves that were seen to turn the state into it, unless the group is not that of the moves.
    pub moves: Option<Vec<Move>>,
    /// The order of the state's stabiliser.
    pub stabiliser: BigUint,
}

/// How the states of a collection are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As the labels of so many slots.
    Labels(usize),
    /// As Sudoku boards, in any of the usual layouts.
    Boards(BoxShape),
}

/// Sorts the states of one puzzle into classes. Threads share it, each with states of its own.
pub trait Canon: Sync {
    /// How its states are written.
    fn spelling(&self) -> Spelling;

    /// Appends the canonical form of `state` to `out`, in UTF-8 and on one line.
    ///
    /// # Errors
    /// The state cannot be read, or a limit was reached. Nothing is appended then.
    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()>;

    /// The same form with its witness.
    ///
    /// # Errors
    /// As for [`form`](Self::form).
    fn witness(&self, state: &str, control: &Control) -> Result<Witness>;

    /// `None` if the states lie in different classes. Otherwise moves that were seen to turn `from`
    /// into `to`, unless the group is not that of the moves.
    ///
    /// # Errors
    /// As for [`form`](Self::form).
    fn transporter(
        &self,
        from: &str,
        to: &str,
        control: &Control,
    ) -> Result<Option<Option<Vec<Move>>>>;
}
