//! Short solutions for puzzles of any size.
//!
//! One `portfolio` serves solving, shortening and witnesses. It races some `method`s: the
//! `searches` that suit any action, and those that `permutations` or a `guided` action adds.

mod algebra;
mod algorithms;
mod alphabet;
mod commutators;
mod cycles;
mod guided;
mod loops;
mod method;
mod permutations;
mod phases;
mod portfolio;
mod searches;
mod several;
mod shorten;
mod witness;
mod words;

use std::time::Duration;

pub use self::algorithms::{AlgorithmOptions, Algorithms, algorithms};
pub use self::phases::phase_fingerprints;
use self::portfolio::Portfolio;
pub use self::several::AnyGoal;
pub use self::shorten::shorten;
pub use self::witness::Witnesses;
pub use self::words::Words;
use super::{Guided, SearchError, Solution, SolveOptions};
use crate::puzzle::{Puzzle, State};
use crate::{Control, Move};

const NO_WILDCARDS: SearchError =
    SearchError::Unsupported("wildcards need a permutation puzzle without rules");

/// Finds short solutions, for one state after another.
///
/// It gets some answer first, by a method that always ends if the puzzle has one, and then improves
/// it for the options' effort. Tables are made for the first state that needs them, outside the
/// effort but within a bound of their own.
///
/// ```
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
/// use orbitry_engine::search::{Short, SolveOptions};
/// use orbitry_engine::{Action, Control};
///
/// let ring = Puzzle::builder()
///     .slots(9)
///     .generator("L", Cycles::new([0..9])?)
///     .generator("X", Cycles::new([0..2])?)
///     .build()?;
/// let (start, control) = (ring.read_state("9 8 7 6 5 4 3 2 1")?, Control::default());
/// let solution = Short::new(&ring, &SolveOptions::default(), &control)?.solve(&start, &control)?;
/// assert_eq!(ring.replay(&start, &solution.moves), Ok(ring.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Short<'a, S = State>(Portfolio<'a, S>);

impl<'a> Short<'a> {
    /// A solver for a permutation puzzle.
    ///
    /// # Errors
    /// The options need an optimal search, or have wildcards for a puzzle with rules, or a limit has
    /// been reached already.
    pub fn new(
        puzzle: &'a Puzzle,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Self, SearchError> {
        options.check_for_improving()?;
        if options.wildcards > 0 && puzzle.has_rules() {
            return Err(NO_WILDCARDS);
        }
        control.check()?;
        Ok(Self(permutations::portfolio(puzzle, options)))
    }
}

impl<'a, S: Clone> Short<'a, S> {
    /// A solver for an action with states of its own.
    ///
    /// # Errors
    /// The options need an optimal search, or have wildcards.
    pub fn guided<A: Guided<State = S>>(
        action: &'a A,
        options: &SolveOptions,
    ) -> Result<Self, SearchError> {
        options.check_for_improving()?;
        if options.wildcards > 0 {
            return Err(NO_WILDCARDS);
        }
        Ok(Self(guided::portfolio(action, options)))
    }

    /// A sequence from `start` to the goal, or to within the options' wildcards of it.
    ///
    /// # Errors
    /// There is no such sequence, or a limit came before any. [`SearchError::Unsupported`] means
    /// that the goal itself is unreachable, and that it is too hard to tell if the wildcards help.
    pub fn solve(&mut self, start: &S, control: &Control) -> Result<Solution, SearchError> {
        self.0.solve(start, None, control)
    }

    /// The same with a `known` solution to beat, such as the scramble backwards. It may hold moves
    /// that are not searched. It is ignored if they cannot be rewritten, or if it solves nothing.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn improve(
        &mut self,
        start: &S,
        known: &[Move],
        control: &Control,
    ) -> Result<Solution, SearchError> {
        self.0.solve(start, Some(known), control)
    }

    /// Fails if it is plain that nothing solves `start`.
    fn admit(&mut self, start: &S, control: &Control) -> Result<(), SearchError> {
        self.0.problem.task(start, control).map(drop)
    }

    /// Gives the next states another effort. The tables are still those that the first deserved.
    fn set_effort(&mut self, effort: Duration) {
        self.0.options.effort = effort;
    }
}
