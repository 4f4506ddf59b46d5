//! The optimal search with its tables fixed, as one phase of a longer solution.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::planner::Planner;
use super::pruner::Pruner;
use super::tree::Tree;
use crate::action::key_of;
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Action, Cache, Control, Move, Stop};

/// Lists the solutions of any length of any reachable state, on any number of threads at once.
pub(crate) struct Phase {
    pub(crate) puzzle: Puzzle,
    pruner: Pruner,
    automaton: Automaton,
    goal: Vec<u64>,
}

impl Phase {
    /// Loads or builds the best table for random states that fits the memory limit. No solution
    /// will end with a power of one of the `idle` moves, which must fix the goal.
    pub(crate) fn new(
        puzzle: Puzzle,
        idle: &[Move],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let pruner = Planner::new(&puzzle, cache, control)?.for_random_states(control)?;
        let goal = key_of(&puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?;
        let mut automaton = Automaton::of_puzzle(&puzzle, idle, true);
        // Idle moves are free only at the end, so a solution may start with one.
        automaton.first.fill(0);
        Ok(Self { puzzle, pruner, automaton, goal })
    }

    /// All solutions of this length, in an order that the tables have no part in.
    pub(crate) fn solutions(
        &self,
        key: &[u64],
        length: usize,
        control: &Control,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let (moves, breeder, mut words) =
            (self.puzzle.moves().searched(), (&self.puzzle, &self.pruner), Vec::new());
        let tree = Tree::new(&breeder, &self.automaton, moves.len(), &self.goal, length);
        tree.walk(key, usize::MAX, control, &mut |word| {
            words.push(word.iter().map(|&m| moves[m]).collect());
            ControlFlow::Continue(())
        })?;
        words.sort_unstable();
        Ok(words)
    }
}

/// The mean number of moves that may follow a move.
pub(crate) fn branching(puzzle: &Puzzle) -> f64 {
    Automaton::of_puzzle(puzzle, &[], false).branching()
}
