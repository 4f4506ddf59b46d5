//! The optimal search with its tables fixed, as one leg of a longer solution.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::pruner::Pruner;
use super::tables::Tables;
use super::tree::Tree;
use crate::action::push_key;
use crate::puzzle::{Puzzle, State};
use crate::{Action, Cache, Control, Move, Stop};

/// Lists the solutions of any length of any reachable state, on any number of threads at once.
pub(crate) struct Leg {
    pub(crate) puzzle: Puzzle,
    pruner: Pruner,
    automaton: Automaton,
    goal: Vec<u64>,
}

impl Leg {
    /// Loads or builds the best table for random states that fits the memory limit. No solution
    /// will end with a power of one of the `idle` moves, which must fix the goal.
    pub(crate) fn new(
        puzzle: Puzzle,
        idle: &[Move],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let pruner = Tables::new(&puzzle, cache.cloned()).for_random_states(control)?;
        let (mut automaton, mut goal) = (Automaton::of_puzzle(&puzzle, idle, true), Vec::new());
        automaton.first.fill(0);
        push_key(&puzzle, &puzzle.goal(), &mut goal);
        Ok(Self { puzzle, pruner, automaton, goal })
    }

    pub(crate) fn key(&self, state: &State) -> Vec<u64> {
        let mut key = Vec::new();
        push_key(&self.puzzle, state, &mut key);
        key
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
        tree.walk(key, usize::MAX, control, |word| {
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
