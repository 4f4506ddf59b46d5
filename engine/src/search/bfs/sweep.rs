//! What every kind of breadth-first search does: find one layer after another.

use std::ops::AddAssign;

use num_bigint::BigUint;

use crate::{Control, Stop};

/// The size of a layer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    /// What the search tells apart.
    pub(crate) keys: u64,
    /// The plain states that they stand for.
    pub(crate) states: BigUint,
}

impl AddAssign for Census {
    fn add_assign(&mut self, other: Self) {
        self.keys += other.keys;
        self.states += other.states;
    }
}

/// A search that starts at the goal.
pub(super) trait Sweep {
    /// Finds the next layer. If it is the `last`, it need only be counted. An empty layer leaves the
    /// one before it as the farthest.
    fn advance(&mut self, last: bool, stage: &str, control: &Control) -> Result<Census, Stop>;

    /// The keys of up to `limit` plain states of the farthest layer.
    fn farthest(&self, limit: usize) -> Vec<Vec<u64>>;
}
