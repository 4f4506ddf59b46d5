//! The optimal search with its tables fixed, as one phase of a longer solution.
//!
//! A phase solves very many states, so its tables are planned once, for random ones, and are then
//! shared by all threads.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::domain::{PuzzleExpander, puzzle_planner};
use super::tables::PruningTable;
use super::tree::Tree;
use crate::action::key_of;
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::{Action, Cache, Control, Move, Stop};

/// Lists the solutions of any length of any reachable state, on any number of threads at once.
pub(crate) struct Phase {
    pub(crate) puzzle: Puzzle,
    tables: Vec<Box<dyn PruningTable<State>>>,
    automaton: Automaton,
    goal: Vec<u64>,
}

impl Phase {
    /// Loads or builds the best table for random states that fits the memory limit. No solution
    /// will end with a power of one of the `fixing` moves, which must fix the goal.
    pub(crate) fn new(
        puzzle: Puzzle,
        fixing: &[Move],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let tables =
            puzzle_planner(&puzzle, cache, control)?.for_random_states(&puzzle, control)?;
        let goal = key_of(&puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?;
        let mut automaton = Automaton::of_puzzle(&puzzle, fixing, true);
        // Those moves are free only at the end, so a solution may start with one.
        automaton.first.fill(0);
        Ok(Self { puzzle, tables, automaton, goal })
    }

    /// All solutions of this length, in an order that the tables have no part in.
    pub(crate) fn solutions(
        &self,
        key: &[u64],
        length: usize,
        control: &Control,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let moves = self.puzzle.moves().searched();
        let tables = self.tables.iter().map(Box::as_ref).collect();
        let expander = PuzzleExpander { puzzle: &self.puzzle, tables };
        let tree = Tree::new(&expander, &self.automaton, &self.goal, length);
        let mut words = Vec::new();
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
