//! What the portfolio asks of a method, and of the puzzle that it is run on.

use crate::search::SearchError;
use crate::{Action, Control, Move, Stop};

/// What a method is asked to solve.
pub(super) struct Task<S> {
    /// A state that can reach the goal, as far as is known.
    pub(super) start: S,
    /// How many slots may be left wrong.
    pub(super) wildcards: usize,
    /// A solution that the caller knew, in searched moves.
    pub(super) known: Option<Vec<Move>>,
}

/// How a round of a method ended.
pub(super) enum Outcome {
    /// A solution, which the next round may better.
    Found(Vec<Move>),
    /// A solution that no later round would better.
    Final(Vec<Move>),
    /// A solution than which none is shorter.
    Shortest(Vec<Move>),
    /// Nothing, though the next round may find something.
    NotYet,
    /// Nothing, and no later round would find anything.
    Exhausted,
}

/// A way to find solutions, which does better with more work.
pub(super) trait Method<S>: Send {
    /// Looks for a solution, shorter than `to_beat` if there is one to beat.
    ///
    /// The rounds of a task count from zero. Each later one goes on from the last, or does a few times
    /// its work. A construction's first gives the same on every run.
    fn attempt(
        &mut self,
        task: &Task<S>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError>;

    /// The length that it expects to reach on a random state, if it can tell.
    fn forecast(&self) -> Option<usize> {
        None
    }
}

/// A puzzle and its goal, as the portfolio sees them.
pub(super) trait Problem<S>: Send {
    /// The task of solving `start`, unless it is plain that nothing does.
    fn task(&mut self, start: &S, control: &Control) -> Result<Task<S>, SearchError>;

    /// Replays `word` from `start`, and cuts it off at a state that counts as solved, if it comes
    /// to one.
    fn verify(&self, start: &S, word: Vec<Move>) -> Option<Vec<Move>>;

    /// `word` in searched moves, if it can be rewritten.
    fn spell(&self, word: &[Move], control: &Control) -> Option<Vec<Move>>;

    /// A length that nearly every state needs, since there are too few shorter sequences.
    fn counting_bound(&mut self, _control: &Control) -> Result<usize, Stop> {
        Ok(0)
    }
}

/// [`Problem::verify`], for the states of `action` that are `solved`.
pub(super) fn verify<A: Action>(
    action: &A,
    solved: impl Fn(&A::State) -> bool,
    start: &A::State,
    mut word: Vec<Move>,
) -> Option<Vec<Move>> {
    /// Only among the last moves is a state likely to count as solved.
    const TAIL: usize = 256;
    let head = word.len().saturating_sub(TAIL);
    let mut state = action.replay(start, &word[..head]).ok()?;
    for at in head..word.len() {
        if solved(&state) {
            word.truncate(at);
            break;
        }
        state = action.apply(&state, word[at])?;
    }
    solved(&state).then_some(word)
}
