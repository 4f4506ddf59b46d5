//! The bound that a permutation puzzle's definition supplies, as a pruning table.

use super::PruningTable;
use super::bound::prune_by_keys;
use super::profile::Profile;
use crate::KeyHeuristic;
use crate::puzzle::{Puzzle, State};
use crate::search::optimal::children::Children;

pub(super) struct Supplied {
    bound: Box<dyn KeyHeuristic>,
    profile: Profile,
}

impl Supplied {
    /// The puzzle's bound, if it has one that holds for its goal and its moves.
    pub(super) fn new(puzzle: &Puzzle) -> Option<Self> {
        let bound = Box::new(puzzle.key_bound()?);
        Some(Self { profile: Profile::new(puzzle, &*bound), bound })
    }
}

impl PruningTable<State> for Supplied {
    fn prune_keys(&self, children: &mut Children, depth: usize) {
        prune_by_keys(&*self.bound, children, depth);
    }

    fn horizon(&self) -> f64 {
        self.profile.horizon
    }

    fn passing(&self, depth: f64) -> f64 {
        self.profile.passing(depth)
    }

    fn bytes(&self) -> usize {
        0
    }
}
