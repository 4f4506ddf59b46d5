//! The sum of the pattern tables, for a board and for its mirror image.
//!
//! A table's index is a sum with one term for each cell, which depends only on the tile there. So
//! one pass over the cells finds the indexes of several lookups at once, as a vector. A batch of keys
//! is indexed first and looked up afterwards, so that its cache misses overlap.

use std::iter::once;

use itertools::{Itertools, iproduct};
use orbitry_engine::packed::Layout;
use orbitry_engine::{Heuristic, KeyHeuristic};

use super::mirror::transposal;
use super::pattern::Pattern;
use super::{Board, Tiles};

/// The tables that are indexed in one pass.
const LANES: usize = 4;
/// The board, and its mirror image.
const VIEWS: usize = 2;
/// The keys that are indexed before any is looked up.
const BATCH: usize = 64;

/// For each view, an index into each table of a pass.
type Indexes = [[u32; LANES]; VIEWS];

pub(super) struct Sums {
    layout: Layout,
    cells: usize,
    passes: Vec<Pass>,
    /// The most steps in one move.
    run: u32,
}

/// Some tables, and what each tile in each cell adds to their indexes.
struct Pass {
    patterns: Vec<Pattern>,
    terms: Vec<Indexes>,
}

impl Sums {
    pub(super) fn new(board: &Board, goal: &Tiles, patterns: Vec<Pattern>, run: u32) -> Self {
        let cells = board.cells();
        // A board without a mirror is its own.
        let (across, renamed) = transposal(board, goal)
            .unwrap_or_else(|| ((0..cells).collect(), (0..cells as u16).collect()));
        let pass = |patterns: Vec<Pattern>| {
            let term = |cell, tile| {
                std::array::from_fn(|lane| patterns.get(lane).map_or(0, |own| own.term(cell, tile)))
            };
            let terms = iproduct!(0..cells, 0..cells)
                .map(|(cell, tile)| [term(cell, tile as u16), term(across[cell], renamed[tile])]);
            Pass { terms: terms.collect(), patterns }
        };
        let passes = patterns.into_iter().chunks(LANES);
        let passes = passes.into_iter().map(|patterns| pass(patterns.collect())).collect();
        Self { layout: board.keys.layout.clone(), cells, passes, run }
    }

    /// Estimates at most `N` boards, each given as its tiles.
    #[inline]
    fn estimate_all<const N: usize>(
        &self,
        boards: impl Iterator<Item: Iterator<Item = u32>> + Clone,
        estimates: &mut [u32],
    ) {
        let mut indexes = [Indexes::default(); N];
        let indexes = &mut indexes[..estimates.len()];
        let mut steps = [[0; VIEWS]; N];
        for pass in &self.passes {
            for (indexes, tiles) in indexes.iter_mut().zip(boards.clone()) {
                *indexes = pass.indexes(self.cells, tiles);
            }
            for (lane, pattern) in pass.patterns.iter().enumerate() {
                let entry = pattern.steps();
                for (steps, indexes) in steps.iter_mut().zip(&*indexes) {
                    (0..VIEWS).for_each(|view| steps[view] += entry(indexes[view][lane]));
                }
            }
        }
        for (estimate, [plain, mirrored]) in estimates.iter_mut().zip(steps) {
            *estimate = plain.max(mirrored).div_ceil(self.run);
        }
    }
}

impl Pass {
    #[inline]
    fn indexes(&self, cells: usize, tiles: impl Iterator<Item = u32>) -> Indexes {
        let mut sums = Indexes::default();
        for (cell, tile) in tiles.enumerate() {
            let terms = self.terms[cell * cells + tile as usize].as_flattened();
            sums.as_flattened_mut().iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        sums
    }
}

impl Heuristic<Tiles> for Sums {
    fn estimate(&self, tiles: &Tiles) -> u32 {
        let mut estimate = [0];
        self.estimate_all::<1>(once(tiles.iter().map(|&tile| tile.into())), &mut estimate);
        estimate[0]
    }

    fn keyed(&self) -> Option<&dyn KeyHeuristic> {
        Some(self)
    }
}

impl KeyHeuristic for Sums {
    fn estimate_keys(&self, keys: &[u64], estimates: &mut [u32]) {
        let words = self.layout.words();
        for (keys, estimates) in keys.chunks(BATCH * words).zip(estimates.chunks_mut(BATCH)) {
            let boards = keys.chunks_exact(words).map(|key| self.layout.unpack(key));
            self.estimate_all::<BATCH>(boards, estimates);
        }
    }
}
