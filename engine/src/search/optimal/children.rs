//! The children of a batch of nodes, as the tree hands them to an expander and to its tables.
//!
//! A child is only a position until it has passed the tables that need no key. Pruning never moves
//! a key: it shortens the list of positions that are still alive.

use super::ends::{Ends, Slack};
use crate::index::{Place, Values};

/// Makes children and bounds their distance. It is called once a batch.
pub(super) trait Expander: Sync {
    /// Writes the keys of the living children of `parents`, and drops those that are illegal or
    /// provably more than `depth` moves from the goal.
    fn expand(&self, parents: &[u64], depth: usize, children: &mut Children);

    /// What the slack that it notes says of a solution's ends, if it notes any.
    fn ends(&self) -> Option<&Ends> {
        None
    }

    /// Replaces each of `keys` by a form that it shares only with states as far from the goal.
    fn fold(&self, _keys: &mut [u64]) {}
}

#[derive(Default)]
pub(super) struct Children {
    /// The words in a key.
    pub(super) words: usize,
    pub(super) positions: Positions,
    pub(super) keys: Vec<u64>,
    /// The positions in `keys` of the children that are still wanted.
    pub(super) alive: Vec<u32>,
    /// What each parent's lookups had to spare, and by position, each child's, unless none is noted.
    pub(super) parents_slack: Vec<Slack>,
    pub(super) slack: Vec<Slack>,
    /// The entries of tables that have been read.
    pub(super) lookups: u64,
    /// Scratch space for a table's lookups.
    pub(super) addresses: Vec<u64>,
    pub(super) parents_values: Vec<Values>,
    pub(super) values: Vec<Values>,
    pub(super) places: Vec<Place>,
}

/// How children are numbered: by move and then by parent, with room for a power of two of parents.
#[derive(Clone, Copy, Default)]
pub(super) struct Positions {
    parent_bits: u32,
}

/// Where a child comes from.
pub(super) struct Origin {
    /// The position of the move among the searched ones.
    pub(super) m: usize,
    /// The position of the parent in its batch.
    pub(super) parent: usize,
}

/// A child whose state has been made, and whose key has not.
pub(super) struct Unpacked<State> {
    pub(super) position: u32,
    pub(super) state: State,
}

impl Positions {
    pub(super) fn new(parents: usize) -> Self {
        Self { parent_bits: parents.next_power_of_two().ilog2() }
    }

    /// The number of positions for so many moves.
    pub(super) fn count(self, moves: usize) -> usize {
        moves << self.parent_bits
    }

    #[inline(always)]
    pub(super) fn of(self, Origin { m, parent }: Origin) -> u32 {
        (m << self.parent_bits | parent) as u32
    }

    #[inline(always)]
    pub(super) fn origin(self, child: u32) -> Origin {
        let parent = child % (1 << self.parent_bits);
        Origin { m: (child >> self.parent_bits) as usize, parent: parent as usize }
    }
}

/// Keeps those of `alive` that pass, given with their ranks, without a branch to mispredict.
#[inline(always)]
pub(super) fn retain(alive: &mut Vec<u32>, mut passes: impl FnMut(usize, u32) -> bool) {
    let all = &mut alive[..];
    let mut kept = 0;
    for at in 0..all.len() {
        let child = all[at];
        all[kept.min(at)] = child;
        kept += usize::from(passes(at, child));
    }
    alive.truncate(kept);
}
