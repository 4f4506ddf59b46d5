//! What a breadth-first search answers.

use num_bigint::BigUint;

use super::Plan;
use crate::{Move, Stop};

/// The layers that a breadth-first search finished.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The number of plain states at each distance from the goal, whatever symmetry was used.
    pub layers: Vec<BigUint>,
    /// The number of classes at each distance, if they were asked for.
    pub classes: Option<Vec<u64>>,
    /// The number that the search had to tell apart at each distance, after symmetry.
    pub stored: Vec<u64>,
    /// Shortest sequences that take the goal to different states of the last layer.
    pub antipodes: Vec<Vec<Move>>,
    /// How the search was run.
    pub plan: Plan,
    /// What ended it before it had seen every state and traced the antipodes.
    pub stop: Option<Stop>,
    /// Whether it saw every state.
    pub complete: bool,
    /// Whether the graph is known to look the same from every state, as that of a group does.
    pub vertex_transitive: bool,
}

impl Growth {
    /// The states in all the layers.
    pub fn total(&self) -> BigUint {
        self.layers.iter().sum()
    }

    /// The greatest distance from the goal, God's number, if the search was complete. Unless the graph
    /// is [vertex-transitive](Self::vertex_transitive), two other states may be farther apart.
    pub fn diameter(&self) -> Option<usize> {
        self.layers.len().checked_sub(1).filter(|_| self.complete)
    }
}
