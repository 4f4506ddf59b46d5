//! How well a formula prunes, judged by its estimates along a random walk.

use rand::prelude::*;

use crate::action::key_of;
use crate::group::random;
use crate::puzzle::Puzzle;
use crate::search::optimal::planner::cost;
use crate::{Action, KeyHeuristic, Packed};

#[derive(Default)]
pub(super) struct Profile {
    /// In ascending order.
    estimates: Vec<u32>,
    /// The most moves left at which under one child of each node passes.
    pub(super) horizon: f64,
}

impl Profile {
    pub(super) fn new(puzzle: &Puzzle, bound: &dyn KeyHeuristic) -> Self {
        let keys = walk(puzzle, 2 * cost::FORMULA_SAMPLES);
        let mut estimates = vec![0; cost::FORMULA_SAMPLES];
        // The first half of the walk only leads away from the goal.
        bound.estimate_keys(&keys[keys.len() / 2..], &mut estimates);
        estimates.sort_unstable();
        let one_child = (estimates.len() - 1) / puzzle.moves().searched().len().max(1);
        Self { horizon: estimates[one_child].saturating_sub(1).into(), estimates }
    }

    /// The share that passes with `depth` moves left, of the states that pass with one more.
    pub(super) fn passing(&self, depth: f64) -> f64 {
        let within = |depth| self.estimates.partition_point(|&own| f64::from(own) <= depth) as f64;
        within(depth) / within(depth + 1.0).max(1.0)
    }
}

/// The keys of so many states of a random walk from the goal.
fn walk(puzzle: &Puzzle, states: usize) -> Vec<u64> {
    let rng = &mut random::seeded();
    let mut key = key_of(puzzle, &puzzle.goal()).expect("the goal has a key");
    let mut keys = Vec::new();
    for _ in 0..states {
        let m = puzzle.moves().searched().choose(rng);
        let mut child = Vec::new();
        puzzle.expand(&key, m.copied().as_slice(), &mut child);
        keys.extend_from_slice(&key);
        if !child.is_empty() {
            key = child;
        }
    }
    keys
}
