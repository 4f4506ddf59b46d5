//! The children of a batch of nodes, as the tree hands them to an expander and to its tables.
//!
//! A child is only a position until it has passed the tables that need no key. Pruning never moves
//! a key: it shortens the list of positions that are still alive.

use crate::index::Values;

/// Makes children and bounds their distance. It is called once a batch.
pub(super) trait Expander: Sync {
    /// Writes the keys of the living children of `parents`, and drops those that are illegal or
    /// provably more than `depth` moves from the goal.
    fn expand(&self, parents: &[u64], depth: usize, children: &mut Children);
}

#[derive(Default)]
pub(super) struct Children {
    /// The words in a key.
    pub(super) words: usize,
    pub(super) positions: Positions,
    pub(super) keys: Vec<u64>,
    /// The positions in `keys` of the children that are still wanted.
    pub(super) alive: Vec<u32>,
    /// Scratch space for a table's lookups.
    pub(super) addresses: Vec<u64>,
    pub(super) values: Vec<Values>,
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
    let mut kept = 0;
    for at in 0..alive.len() {
        alive[kept] = alive[at];
        kept += usize::from(passes(at, alive[kept]));
    }
    alive.truncate(kept);
}
