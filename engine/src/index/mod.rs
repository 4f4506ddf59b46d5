//! Numberings of states, so that a search can keep bits where it would keep keys.
//!
//! Where many pieces are distinct, the states fall into `rows` that a move permutes whole. With
//! identical pieces they are numbered by a product of `coordinates`, as in pattern databases, or by
//! the two `halves` of a word. All three are reduced by symmetry. Under rules, or to count classes,
//! keys are numbered orbit by orbit, as [`Arrangements`] of their pieces with their twists.

mod arrangements;
mod coordinates;
mod halves;
mod multiset;
mod rows;

pub use arrangements::Arrangements;
pub(crate) use coordinates::{
    Abstraction, Candidate, Perfect, Place, Product, StateSpace, Survey, Values,
};
pub(crate) use halves::{Halves, Splitter};
pub(crate) use multiset::MultisetIndex;
pub(crate) use rows::{CosetRows, Cut, Locator, Pull, Recolourings, RowSizes};

use crate::puzzle::Core;

/// A numbering of keys.
pub(crate) trait KeyIndex: Send + Sync {
    fn size(&self) -> u64;

    fn rank(&self, key: &[u64]) -> u64;

    /// Writes into a zeroed `key`.
    fn unrank(&self, rank: u64, key: &mut [u64]);

    /// The rank of any key, unless it has none of its own.
    fn find(&self, key: &[u64]) -> Option<u64>;

    /// As [`Ranking::fibre`](crate::Ranking::fibre).
    fn fibre(&self) -> u64 {
        1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// To a state's child under a move.
    Forwards,
    /// To the state whose child it is.
    Backwards,
}

/// A numbering of the states of a puzzle with no rules, reduced by a group of symmetries.
///
/// Part of a state is brought to the least of its class, which has a *row* of consecutive ranks. The
/// rest of the state picks a rank there. States are handled as words, a batch from one row at a time.
pub(crate) trait CosetIndex: Sync {
    /// The first rank of each row, and then the number of ranks.
    fn starts(&self) -> &[u64];

    /// The states that each rank of a row stands for. The symmetries that fix the row are as many as
    /// this goes into their order.
    fn weight(&self, row: usize) -> u64;

    fn goal(&self) -> u64;

    fn moves(&self) -> usize;

    /// Replaces `states` by those that have some increasing `ranks` of a row.
    fn unrank(&self, row: usize, ranks: &[u64], states: &mut Vec<u64>);

    /// Appends the ranks of the neighbours of some `states` of a row, under one move.
    fn neighbours(
        &self,
        row: usize,
        states: &[u64],
        m: usize,
        direction: Direction,
        ranks: &mut Vec<u64>,
    );

    /// Appends the ranks of their images under one of the symmetries that fix the row. The
    /// first of those is the identity.
    fn twins(&self, row: usize, states: &[u64], symmetry: usize, ranks: &mut Vec<u64>);

    /// The code in each slot of the core.
    fn codes(&self, core: &Core, state: u64) -> Vec<u32>;

    fn size(&self) -> u64 {
        self.starts().last().copied().unwrap_or(0)
    }

    fn row_of(&self, rank: u64) -> usize {
        self.starts().partition_point(|&start| start <= rank) - 1
    }
}

/// The sizes that decide what a [`CosetIndex`] costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// Its ranks, of which so many belong to states.
    pub(crate) size: f64,
    pub(crate) stored: f64,
    /// The tables that are read to rank a neighbour.
    pub(crate) lookups: f64,
    /// The other places that a stored state has in its row, on average.
    pub(crate) twins: f64,
    /// The ranks among which the neighbours of a row's states lie, under one move.
    pub(crate) spread: f64,
    /// The words in its tables.
    pub(crate) entries: f64,
}
