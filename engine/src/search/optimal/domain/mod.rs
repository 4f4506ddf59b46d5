//! All that the optimal search does differently for a permutation `puzzle` and for a `model`.
//!
//! A domain makes children, says which tables may prune them, and tells what it knows without a
//! search. The tree, the planner and the tables are the same for both.

mod model;
mod puzzle;

pub(super) use self::model::ModelDomain;
pub(super) use self::puzzle::{PuzzleDomain, PuzzleExpander, phase_planner, puzzle_planner};
use super::automaton::Automaton;
use super::children::Expander;
use super::planner::Planner;
use super::tables::PruningTable;
use crate::search::SearchError;
use crate::{Cache, Control, Move, Packed, Stop};

pub(super) trait Domain<'a, A: Packed>: Send {
    /// Why `state` cannot reach the goal, where that is known without a search.
    fn obstacle(&self, state: &A::State, control: &Control) -> Result<Option<String>, Stop>;

    /// The length of every solution modulo 2, if that is known.
    fn parity(&mut self, _state: &A::State, _control: &Control) -> Result<Option<usize>, Stop> {
        Ok(None)
    }

    /// The sequences to try, given the `free` moves and whether `every` solution is wanted.
    fn automaton(&self, free: &[Move], every: bool) -> Automaton;

    /// A planner over the kinds of table that suit the action, with none built yet.
    fn planner(
        &self,
        cache: Option<&'a Cache>,
        control: &Control,
    ) -> Result<Planner<'a, A::State>, SearchError>;

    /// Makes children, and has `tables` prune them in order.
    fn expander<'t>(&'t self, tables: Vec<&'t dyn PruningTable<A::State>>) -> impl Expander;

    /// The time to make and judge a child.
    fn child_nanos(&self) -> f64;
}
