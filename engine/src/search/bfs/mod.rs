//! Breadth-first search: how many states lie at each distance from the goal.

pub(super) mod frontier;
pub(super) mod graph;
mod layer;
mod scatter;
mod sieve;

use self::frontier::{Census, Frontier, Keep};
use self::graph::{KeyGraph, Quotient};
use super::SearchError;
use crate::{Control, Event, Packed, Stop, Symmetry};

/// What a breadth-first search is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BfsOptions {
    /// The last distance to count. Without one the search runs until no state is left.
    pub depth: Option<usize>,
}

/// The layers that a breadth-first search finished.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// The number of plain states at each distance from the goal, whatever symmetry was used.
    pub layers: Vec<u128>,
    /// The number that the search had to tell apart at each distance, after symmetry.
    pub stored: Vec<u64>,
    /// What ended the search before it had seen every state.
    pub stop: Option<Stop>,
}

impl Growth {
    /// The states in all the layers.
    pub fn total(&self) -> u128 {
        self.layers.iter().sum()
    }

    /// The greatest distance from the goal, God's number, if the search was complete.
    pub fn diameter(&self) -> Option<usize> {
        self.layers.len().checked_sub(1).filter(|_| self.stop.is_none())
    }

    fn push(&mut self, census: Census, control: &Control) {
        control.report(Event::Layer { depth: self.layers.len(), states: census.states });
        self.layers.push(census.states);
        self.stored.push(census.keys);
    }
}

/// Counts the states at each distance from the goal, storing one of each orbit of `symmetry`.
///
/// The symmetry must obey [`laws::quotient`](crate::laws::quotient); [`Trivial`](crate::Trivial)
/// always does. Time is linear in the edges. Memory is three layers of keys, or every layer if the
/// moves are not closed under inverse. A limit ends the search with the layers that it finished.
///
/// ```
/// use orbitry_engine::search::{BfsOptions, bfs};
/// use orbitry_engine::{Control, Trivial, group::Perm, puzzle::Puzzle};
///
/// let swaps = Puzzle::builder()
///     .slots(3)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let growth = bfs(&swaps, &Trivial, &BfsOptions::default(), &Control::default())?;
/// assert_eq!(growth.layers, [1, 2, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`SearchError::Inconsistent`] if the goal has no key.
pub fn bfs<A: Packed, S: Symmetry<A::State>>(
    action: &A,
    symmetry: &S,
    options: &BfsOptions,
    control: &Control,
) -> Result<Growth, SearchError> {
    let graph = Quotient::new(action, symmetry);
    let goal = graph.key(&action.goal()).ok_or(SearchError::Inconsistent)?;
    let mut growth = Growth::default();
    growth.push(Census { keys: 1, states: graph.weigh(&goal) }, control);
    let mut frontier = Frontier::new(goal, action.moves().is_undirected());
    growth.stop = loop {
        let keep = match options.depth {
            Some(last) if growth.layers.len() > last => break Some(Stop::Depth),
            Some(last) if growth.layers.len() == last => Keep::Count,
            _ => Keep::Needed,
        };
        match frontier.advance(&graph, keep, control.memory(), control) {
            Ok(Census { keys: 0, .. }) => break None,
            Ok(census) => growth.push(census, control),
            Err(stop) => break Some(stop),
        }
    };
    Ok(growth)
}
