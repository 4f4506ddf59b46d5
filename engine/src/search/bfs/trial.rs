//! What a plugin's moves, symmetry and ranking cost, found by trying them on a few states.
//!
//! The engine cannot see into them. The canonical form of a sliding puzzle costs about one move, and
//! halves the states. That of a large matrix takes an inverse, and may cost a hundred.

use std::hint::black_box;
use std::time::Instant;

use super::cost::Reducer;
use super::graph::KeyGraph;
use super::planner::as_float;
use crate::Stop;
use crate::index::KeyIndex;

/// The most moves in the walk from the goal, and the states at its end that are tried.
const WALK: usize = 32;
const STATES: usize = 8;
/// The quickest of so many runs counts, since the first finds nothing in cache.
const RUNS: usize = 3;

/// The keys of some states that a search would meet.
pub(super) struct Trial {
    keys: Vec<u64>,
    words: usize,
}

impl Trial {
    /// For a search of the `plain` graph that has so many `layers`.
    pub(super) fn new(plain: &dyn KeyGraph, goal: &[u64], layers: usize) -> Result<Self, Stop> {
        let words = plain.words();
        let mut met = plain.walk(&goal[..words], layers.min(WALK))?;
        Ok(Self { keys: met.split_off(met.len().saturating_sub(STATES * words)), words })
    }

    /// What it takes to search `graph`, and to rank its keys if there is an `index`.
    pub(super) fn of(
        &self,
        graph: &dyn KeyGraph,
        index: Option<&dyn KeyIndex>,
    ) -> Result<Reducer, Stop> {
        let Self { ref keys, words } = *self;
        let count = (keys.len() / words) as f64;
        let mut children = Vec::new();
        let mut states = 0.0;
        let expanding = nanoseconds(|| {
            children.clear();
            states = as_float(&graph.weigh(keys)?);
            graph.expand(keys, &mut children)
        })?;
        let ranking = nanoseconds(|| {
            keys.chunks(words).for_each(|key| _ = black_box(index.map(|index| index.rank(key))));
            Ok(())
        })?;
        Ok(Reducer::Tried {
            orbit: states / count,
            child: expanding / count / graph.degree().max(1) as f64,
            rank: ranking / count,
        })
    }
}

fn nanoseconds(mut work: impl FnMut() -> Result<(), Stop>) -> Result<f64, Stop> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let began = Instant::now();
        work().map(|()| least.min(began.elapsed().as_nanos() as f64))
    })
}
