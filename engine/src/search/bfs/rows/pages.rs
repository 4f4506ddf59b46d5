//! How the rows of a plane are grouped into pages, and those dealt to the ranks in turn.
//!
//! A page is what a thread works on, what is read or written at once, and what is sent. Its size
//! depends only on the index, so a checkpoint suits any memory and any number of threads.

use std::ops::Range;

use crate::index::CosetRows;
use crate::search::bfs::team::Team;

/// A plane has about so many pages, unless that makes them smaller or larger than these bytes.
const PAGES: f64 = 1024.0;
const LEAST_BYTES: f64 = 32_768.0;
const MOST_BYTES: f64 = 1_048_576.0;

#[derive(Clone)]
pub(super) struct Pages {
    /// A page has two to this power of rows.
    shift: u32,
    row_chunks: usize,
    /// The rows of each side.
    rows: Vec<usize>,
    rank: usize,
    ranks: usize,
}

/// The rows in a page, for a plane of so many `rows` of so many bytes. It is a power of two, and
/// at least 2, so that a page is whole words.
pub(in super::super) fn page_rows(rows: f64, row_bytes: f64) -> usize {
    let bytes = (rows * row_bytes / PAGES).clamp(LEAST_BYTES, MOST_BYTES);
    1 << ((bytes / row_bytes).min(2.0 * rows) as usize).max(2).ilog2()
}

impl Pages {
    pub(super) fn new(index: &CosetRows, team: &Team) -> Self {
        let row_chunks = index.row_chunks();
        Self {
            shift: page_rows(index.len(0) as f64, row_chunks as f64 * 4.0).ilog2(),
            row_chunks,
            rows: (0..index.sides()).map(|side| index.len(side)).collect(),
            rank: team.rank(),
            ranks: team.ranks(),
        }
    }

    /// The 32-bit chunks in a page.
    pub(super) fn chunks(&self) -> usize {
        self.row_chunks << self.shift
    }

    pub(super) fn bytes(&self) -> usize {
        self.chunks() * 4
    }

    /// The pages of a side, on all ranks.
    pub(super) fn count(&self, side: usize) -> usize {
        self.rows[side].div_ceil(self.page_rows())
    }

    pub(super) fn page_rows(&self) -> usize {
        1 << self.shift
    }

    pub(super) fn rows(&self, side: usize, page: usize) -> Range<usize> {
        page << self.shift..self.rows[side].min((page + 1) << self.shift)
    }

    /// The page of a row, and the chunk at which it starts there.
    #[inline]
    pub(super) fn locate(&self, row: usize) -> (usize, usize) {
        (row >> self.shift, (row & (self.page_rows() - 1)) * self.row_chunks)
    }

    /// How many of a side's pages this rank has.
    pub(super) fn own(&self, side: usize) -> usize {
        (self.count(side) + self.ranks - 1 - self.rank) / self.ranks
    }

    /// The page that is at a position among this rank's.
    pub(super) fn page_at(&self, position: usize) -> usize {
        position * self.ranks + self.rank
    }

    pub(super) fn owner(&self, page: usize) -> usize {
        page % self.ranks
    }

    /// The position of a page among its owner's.
    pub(super) fn position(&self, page: usize) -> usize {
        page / self.ranks
    }
}
