//! The searches.

mod abelian;
mod beam;
mod bfs;
mod bidirectional;
mod goals;
mod graph;
mod guided;
mod optimal;
mod options;
mod short;
mod walk;

pub use abelian::Abelian;
pub use beam::{BeamOptions, batch_beam, beam};
pub use bfs::{
    BfsOptions, Classes, Cluster, DistanceOptions, Distances, Growth, Method, Plan, Reduction, bfs,
    bfs_from, bfs_with, distances, distances_with, estimate, estimate_from, estimate_with,
};
pub use bidirectional::bidirectional;
pub use goals::{Goals, rotated_goals};
pub use graph::{GraphOptions, Node, StateGraph, state_graph};
pub use guided::Guided;
pub use optimal::{Emit, Listing, Optimal, build_tables, typical_length};
pub use options::{Solution, SolveOptions};
pub use short::{
    AlgorithmOptions, Algorithms, AnyGoal, Short, Witnesses, Words, algorithms, phase_fingerprints,
    shorten,
};
pub use walk::{random_moves, walk};

pub use crate::error::SearchError;
use crate::{Action, Move};

/// Passes `word` on once it has been seen to take `start` to the goal.
fn replayed<A: Action>(
    action: &A,
    start: &A::State,
    word: Vec<Move>,
) -> Result<Vec<Move>, SearchError> {
    let solved = action.replay(start, &word).is_ok_and(|end| end == action.goal());
    if solved { Ok(word) } else { Err(SearchError::Inconsistent) }
}
