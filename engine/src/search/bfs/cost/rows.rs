//! The part of the cost model that is about rows of cosets, in memory, on disk and in a cluster.

use super::{CostModel, INDEX_SHARE};
use crate::index::RowSizes;
use crate::search::bfs::forecast::Band;
use crate::search::bfs::rows;

/// Gathering along an edge of rows: each block, each 32 bits of one, and each further factor.
const EDGE: f64 = 25.0;
const BLOCK: f64 = 1.2;
const BLOCK_CHUNK: f64 = 0.45;
const BLOCK_FACTOR: f64 = 0.6;
/// What a chunk adds when its shuffle is not in cache, and a block when its maps or its row are not.
const DISTANT_PICK: f64 = 1.0;
const DISTANT_BLOCK: f64 = 0.8;
const CACHED_BYTES: f64 = 4e5;
const NEAR_BYTES: f64 = 8e6;
/// Passing over an edge that brings nothing, and keeping the count of a row.
const IDLE_EDGE: f64 = 1.5;
const IDLE_ROW: f64 = 4.0;
/// Numbering the row of an edge, and each point of each permutation on the way to the least.
const NUMBER_ROW: f64 = 50.0;
const LEAST_POINT: f64 = 1.2;
/// Each point of the image under each symmetry, though most drop out after a few.
const IMAGE_POINT: f64 = 0.5;
/// Finding a block's place, beside its points, and making an entry of the other tables.
const PLACE: f64 = 120.0;
const TABLE_ENTRY: f64 = 2.0;
/// Reading or writing a byte of a plane on disk, and sending one to another rank.
const PAGED_BYTE: f64 = 0.6;
const SENT_BYTE: f64 = 0.5;
/// With more slices than this, rows would spend nearly all their time on the disk.
const MAX_SLICES: f64 = 32.0;
/// The most of a search's time that goes into looking for a better cut.
const MAX_CUT_SHARE: f64 = 0.25;

/// The share of a search that is worth spending on more cuts, if the puzzle has `unused` times as many
/// symmetries as the cut in hand keeps. One that keeps them all may be so many times as quick.
pub(in super::super) fn cut_share(unused: f64) -> f64 {
    (INDEX_SHARE * unused.sqrt()).min(MAX_CUT_SHARE)
}

impl CostModel {
    pub(super) fn rows_least_bytes(&self, sizes: &RowSizes) -> f64 {
        let slice = self.plane(sizes) * self.ranks as f64 / MAX_SLICES;
        let planes = self.planes_in_memory(sizes);
        let planes = if self.disk.is_some() { planes.min(slice) } else { planes };
        // The tables are twice as large while they grow, before the planes are made.
        let tables = self.row_tables(sizes);
        tables + (planes + self.row_buffers(sizes)).max(tables)
    }

    /// The bytes of the checkpoint that follows a band.
    pub(super) fn saved_bytes(&self, sizes: &RowSizes, band: &Band) -> f64 {
        self.plane(sizes) * touched(sizes, band)
    }

    fn edges(&self, sizes: &RowSizes) -> f64 {
        sizes.stored.max(1.0) * self.sizes.moves as f64
    }

    /// The bytes of one rank's share of a plane.
    pub(super) fn plane(&self, sizes: &RowSizes) -> f64 {
        sizes.stored / sizes.sides * row_bytes(sizes) / self.ranks as f64
    }

    pub(super) fn planes_in_memory(&self, sizes: &RowSizes) -> f64 {
        let slice = if self.ranks > 1 { rows::SLICE_SHARE } else { 0.0 };
        2.0 * self.plane(sizes) * (1.0 + slice)
    }

    fn row_tables(&self, sizes: &RowSizes) -> f64 {
        let row = self.sizes.points * 4 + rows::ROW_BYTES + 2;
        sizes.stored * row as f64 + self.edges(sizes) * 12.0 + map_bytes(sizes) + pick_bytes(sizes)
    }

    /// The bytes that pages take on their way, and that the last page of each plane wastes.
    fn row_buffers(&self, sizes: &RowSizes) -> f64 {
        let page =
            rows::page_rows(sizes.stored / sizes.sides, row_bytes(sizes)) as f64 * row_bytes(sizes);
        rows::working_bytes(page, self.threads, self.ranks) + 2.0 * page
    }

    /// How many slices a step has.
    fn slices(&self, sizes: &RowSizes) -> f64 {
        let room = self.memory as f64 - self.row_tables(sizes) - self.row_buffers(sizes);
        let whole = self.plane(sizes) * self.ranks as f64;
        match self.ranks {
            _ if self.is_paged(sizes) => (whole / room).clamp(1.0, MAX_SLICES).ceil(),
            1 => 1.0,
            ranks => ranks as f64 / (2.0 * rows::SLICE_SHARE),
        }
    }

    /// Whether the planes are on disk.
    fn is_paged(&self, sizes: &RowSizes) -> bool {
        let bytes = self.row_tables(sizes) + self.row_buffers(sizes) + self.planes_in_memory(sizes);
        self.disk.is_some() && bytes > self.memory as f64
    }

    pub(super) fn rows_set_up(&self, sizes: &RowSizes) -> f64 {
        let RowSizes { blocks, lanes, symmetries, levels, transversals, maps, .. } = *sizes;
        let points = self.sizes.points as f64;
        let least = (2.0 + levels) * points * LEAST_POINT;
        // The symmetries that keep a row all tie, and a stored row has more of them than a random one.
        let ties = (sizes.stored * symmetries / sizes.rows).powi(2).clamp(1.0, symmetries);
        let naming = symmetries * points * IMAGE_POINT + ties * least;
        let edges = self.edges(sizes) * (NUMBER_ROW + naming / self.threads as f64);
        let places = (blocks + lanes) * (symmetries + transversals + levels);
        let entries = maps * blocks + symmetries * lanes * lanes;
        edges + places * (PLACE + least) + entries * TABLE_ENTRY
    }

    pub(super) fn rows_step(&self, sizes: &RowSizes, band: &Band, states: f64) -> f64 {
        let distant = |bytes: f64, limit: f64, time: f64| time * (1.0 - limit / bytes).max(0.0);
        let reuse = (sizes.lanes / sizes.blocks).min(1.0);
        let chunk = BLOCK_CHUNK + distant(pick_bytes(sizes), CACHED_BYTES, DISTANT_PICK) * reuse;
        let block = BLOCK
            + chunk * chunks(sizes)
            + BLOCK_FACTOR * (sizes.factors - 1.0)
            + distant(map_bytes(sizes), NEAR_BYTES, DISTANT_BLOCK)
            + distant(3.0 * row_bytes(sizes), CACHED_BYTES, DISTANT_BLOCK);
        // An edge is followed if its source has a state of this layer, and its target is not full.
        let rows = sizes.rows / sizes.sides;
        let busy = (band.states.min(states - band.before) / rows).min(1.0);
        let slices = self.slices(sizes);
        let edge = slices * IDLE_EDGE + busy * (EDGE + sizes.blocks * block);
        let gathering = (self.edges(sizes) * edge + sizes.stored * IDLE_ROW) / sizes.sides;

        let whole = self.plane(sizes) * self.ranks as f64 * touched(sizes, band);
        let paged = if self.is_paged(sizes) { (1.0 + 2.0 * slices) * PAGED_BYTE } else { 0.0 };
        let sent = ((self.ranks - 1) * self.threads) as f64 * SENT_BYTE;
        gathering + whole * (paged + sent)
    }
}

/// The share of the pages that have any state, once a band is reached.
fn touched(sizes: &RowSizes, band: &Band) -> f64 {
    ((band.before + band.states) * 8.0 / sizes.rows).min(1.0)
}

/// The 32-bit chunks in a block.
fn chunks(sizes: &RowSizes) -> f64 {
    (sizes.lanes / 32.0).ceil()
}

fn row_bytes(sizes: &RowSizes) -> f64 {
    sizes.blocks * chunks(sizes) * 4.0
}

fn map_bytes(sizes: &RowSizes) -> f64 {
    sizes.maps * sizes.blocks * 4.0
}

fn pick_bytes(sizes: &RowSizes) -> f64 {
    sizes.symmetries * sizes.lanes * chunks(sizes) * 64.0
}
