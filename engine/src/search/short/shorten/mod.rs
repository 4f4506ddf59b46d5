//! Shortens a sequence without changing what it does to the slots and twists.
//!
//! It is first `respell`ed in the searched moves, and `passes` take its short cuts. Then it is a
//! known solution like any other: of the state that it solves when every piece is told apart.

mod ball;
mod cancel;
mod effect;
mod passes;
mod respell;

use std::borrow::Cow;

use self::passes::{Shortened, Shortener};
pub(super) use self::respell::spell;
use super::method::{Method, Outcome, Task};
use super::permutations;
use crate::puzzle::{Piece, Puzzle, State};
use crate::search::{SearchError, SolveOptions};
use crate::{Action, Control, Move};

/// The passes as a method of the portfolio: it works on the known solution, with ever larger balls.
pub(super) struct Shortening {
    shortener: Shortener,
    /// Whether only one effect solves each state, so that its shortest sequence is optimal.
    exact: bool,
    /// What the rounds so far have made of the known solution.
    word: Vec<Move>,
}

impl Shortening {
    pub(super) fn new(puzzle: &Puzzle, control: &Control) -> Self {
        let mut shortener = Shortener::new(puzzle);
        shortener.prepare(0, control);
        Self { shortener, exact: tells_all_apart(puzzle), word: Vec::new() }
    }
}

impl Method<State> for Shortening {
    fn attempt(
        &mut self,
        task: &Task<State>,
        round: u32,
        _: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Some(known) = task.known.as_ref().filter(|_| self.shortener.prepare(round, control))
        else {
            return Ok(Outcome::Exhausted);
        };
        let given = if round == 0 { known } else { &self.word };
        let Shortened { word, shortest } = self.shortener.shorten(given, control);
        self.word.clone_from(&word);
        Ok(match shortest {
            true if self.exact => Outcome::Shortest(word),
            false if control.check().is_ok() => Outcome::Found(word),
            _ => Outcome::Final(word),
        })
    }
}

fn tells_all_apart(puzzle: &Puzzle) -> bool {
    puzzle.goal_colours().into_iter().eq(0..puzzle.points())
}

/// A short sequence of searched moves that does to the slots and twists what `word` does.
///
/// The word may hold any power of any generator. It is improved for the effort of `options`, by
/// every method that [`Short`](super::Short) has, or until it is known to be shortest.
/// With no effort, the result is the same on every run.
///
/// ```
/// use orbitry_engine::search::{SolveOptions, shorten};
/// use orbitry_engine::{Action, Control, group::Perm, puzzle::Puzzle};
///
/// let row = Puzzle::builder()
///     .slots(3)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let moves = row.moves();
/// let control = &Control::default();
/// let short = shorten(&row, &moves.parse("A B A B")?, &SolveOptions::default(), control)?;
/// assert_eq!(moves.write(&short), "B A");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The puzzle has rules, the options have wildcards or need an optimal search, the searched moves
/// cannot make the effect, or a limit came before they had.
pub fn shorten(
    puzzle: &Puzzle,
    word: &[Move],
    options: &SolveOptions,
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    options.check_for_improving()?;
    if puzzle.has_rules() {
        return Err(SearchError::Unsupported(
            "cannot shorten under rules: a sequence with the same effect may be illegal",
        ));
    } else if options.wildcards > 0 {
        return Err(SearchError::Unsupported("a shortened sequence takes no wildcards"));
    }
    let spelt = spell(puzzle, word, control)?;
    let first = Shortening::new(puzzle, control).shortener.shorten(&spelt, control);
    let mut best = first.word;
    if !first.shortest && !options.effort.is_zero() && control.check().is_ok() {
        best = solve_afresh(puzzle, &best, options, control)?;
    }
    let same = respell::effect(puzzle, &best) == respell::effect(puzzle, word);
    if same { Ok(best) } else { Err(SearchError::Inconsistent) }
}

/// The portfolio's best for the state that only the effect of `word` solves.
fn solve_afresh(
    puzzle: &Puzzle,
    word: &[Move],
    options: &SolveOptions,
    control: &Control,
) -> Result<Vec<Move>, SearchError> {
    // A puzzle that is left as it is shares its tables with `solve`.
    let mut distinct = Cow::Borrowed(puzzle);
    if !tells_all_apart(puzzle) {
        let numbered: Vec<Piece> = (0..puzzle.size()).map(Piece::new).collect();
        let numbered = puzzle.clone().with_goal(&numbered);
        distinct = Cow::Owned(numbered.map_err(|_| SearchError::Inconsistent)?);
    }
    let undone = puzzle.moves().undo(word).ok_or(SearchError::Inconsistent)?;
    let start =
        distinct.replay(&distinct.goal(), &undone).map_err(|_| SearchError::Inconsistent)?;
    Ok(permutations::portfolio(&distinct, options).solve(&start, Some(word), control)?.moves)
}
