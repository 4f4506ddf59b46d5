//! Canonical forms and equivalence, for states that are given as text.

mod graphs;
mod swapped;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use orbitry_engine::group::Images;
use orbitry_engine::{Action, Control, Move, setters};
use self_cell::self_cell;

use self::graphs::Graphs;
use self::swapped::Swapped;
use crate::formats::graph6::Graph6;
use crate::puzzles::sudoku::board::BoxShape;
use crate::{Error, Instance, Result};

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
    pub const FAST_VERSION: u32 = Images::FAST_VERSION;
}

/// The group whose orbits are the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Under {
    /// That of the searched moves.
    #[default]
    Moves,
    /// The puzzle's symmetries.
    ///
    /// On a state with the goal's pieces, a symmetry moves the pieces and renames them so that the
    /// goal stays put: a cube after `R` is then in the class of one after `U'`. Any other colouring is
    /// only carried from slot to slot, with its labels kept. That takes a puzzle without twists, and
    /// is refused where the symmetries do not say where every slot goes.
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
    /// Whether labels may be renamed too. A form then has the labels 1, 2, ..., as they first appear, and
    /// the moves of a witness reach it up to that renaming.
    pub swap_colours: bool,
    /// Whether the forms of `graph:N` are written as graph6. It is read in any case.
    pub graph6: bool,
}

impl CanonOptions {
    setters! {
        with_form(form: Form);
        with_under(under: Under);
        with_swap_colours(swap_colours: bool);
        with_graph6(graph6: bool);
    }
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

impl Witness {
    /// A witness with these fields, for a [`Canon`] of one's own.
    pub fn new(canonical: String, moves: Option<Vec<Move>>, stabiliser: BigUint) -> Self {
        Self { canonical, moves, stabiliser }
    }
}

/// The way from one state to another of its class.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transporter {
    /// Moves that were seen to turn the one into the other, unless the group is not that of the moves.
    pub moves: Option<Vec<Move>>,
}

impl Transporter {
    /// A transporter with these moves, for a [`Canon`] of one's own.
    pub fn new(moves: Option<Vec<Move>>) -> Self {
        Self { moves }
    }
}

/// How the states of a collection are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As the labels of so many slots.
    Labels(usize),
    /// As Sudoku boards, in any of the usual layouts.
    Boards(BoxShape),
    /// As the scrambles that make them.
    Moves,
}

/// Sorts the states of one puzzle into classes. Threads share it, each with states of its own.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::{CanonOptions, Registry, Shape};
///
/// let control = &Control::default();
/// let necklace = Registry::builtin().open("necklace:5", &Shape::default())?;
/// let canon = necklace.canon(&CanonOptions::default(), control)?;
/// assert_eq!(canon.witness("babaa", control)?.canonical, "a a b a b");
/// assert!(canon.transporter("babaa", "bbaaa", control)?.is_none());
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub trait Canon: Send + Sync {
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

    /// The way from `from` to `to`, or `None` if they lie in different classes.
    ///
    /// # Errors
    /// As for [`form`](Self::form).
    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>>;
}

type Lent<'a> = Box<dyn Canon + 'a>;

self_cell! {
    /// Canonical forms, with the handle that they borrow from.
    struct Owned {
        owner: Box<dyn Instance>,
        #[covariant]
        dependent: Lent,
    }
}

pub(crate) fn owned(
    puzzle: Box<dyn Instance>,
    options: &CanonOptions,
    control: &Control,
) -> Result<Box<dyn Canon>> {
    Ok(Box::new(Owned::try_new(puzzle, |puzzle| lend(&**puzzle, options, control))?))
}

fn lend<'a>(
    opened: &'a dyn Instance,
    options: &CanonOptions,
    control: &Control,
) -> Result<Lent<'a>> {
    let format = match options.graph6 {
        true => Some(Graph6::required(opened.puzzle())?),
        false => opened.puzzle().and_then(Graph6::of),
    };
    let labelled = match options.swap_colours {
        true => Box::new(Swapped::new(opened, options).map_err(|error| error.of("swap_colours"))?),
        false => opened.lend_canon(options, control)?,
    };
    Ok(match format {
        Some(format) => Box::new(Graphs { labelled, format, writes: options.graph6 }),
        None => labelled,
    })
}

impl Canon for Owned {
    fn spelling(&self) -> Spelling {
        self.borrow_dependent().spelling()
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        self.borrow_dependent().form(state, out, control)
    }

    fn witness(&self, state: &str, control: &Control) -> Result<Witness> {
        self.borrow_dependent().witness(state, control)
    }

    fn transporter(&self, from: &str, to: &str, control: &Control) -> Result<Option<Transporter>> {
        self.borrow_dependent().transporter(from, to, control)
    }
}

/// Passes `word` on once it has been seen to turn `from` into `to`.
pub(crate) fn replayed<A: Action>(
    action: &A,
    from: &A::State,
    word: Vec<Move>,
    to: &A::State,
) -> Result<Vec<Move>> {
    let arrives = action.replay(from, &word).is_ok_and(|end| end == *to);
    arrives.then_some(word).ok_or_else(|| Error::Internal("a witness failed its replay".into()))
}
