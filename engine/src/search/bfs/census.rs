//! The size of a layer, as the search stores it and in plain states.

use std::ops::AddAssign;

use num_bigint::BigUint;

use super::graph::KeyGraph;
use crate::Stop;

#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    /// What the search tells apart.
    pub(crate) keys: u64,
    /// The plain states that they stand for.
    pub(crate) states: BigUint,
}

impl Census {
    /// The census of distinct `keys`.
    pub(super) fn of(graph: &dyn KeyGraph, keys: &[u64]) -> Result<Self, Stop> {
        Ok(Self { keys: (keys.len() / graph.words()) as u64, states: graph.weigh(keys)? })
    }
}

impl AddAssign for Census {
    fn add_assign(&mut self, other: Self) {
        self.keys += other.keys;
        self.states += other.states;
    }
}
