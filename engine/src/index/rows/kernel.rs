//! The inner loop: the bits of one row are permuted, and added to another.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::maps::{Pick, Place};
use super::{CosetRows, Edge};
use crate::packed::prefetch;

/// How far ahead of the kernel its source is fetched, in bytes.
const LOOKAHEAD: usize = 2048;

/// An edge that is to be followed.
#[derive(Clone, Copy)]
pub(crate) struct Pull<'a> {
    pub(crate) edge: &'a Edge,
    /// The chunk of the source at which the edge's row starts.
    pub(crate) from: usize,
    /// The position in the target of the row that gathers.
    pub(crate) to: usize,
}

impl CosetRows {
    /// The chunks that a source must have to spare. A shuffle reads past a short block, but never
    /// picks from there.
    pub(crate) const WINDOW: usize = 4;

    /// Adds to the rows of `target` the states whose parents along `pulls` are in `source`. The pulls
    /// into one row come together, and `count` is then told its position and how many states it has.
    pub(crate) fn gather(
        &self,
        pulls: &[Pull<'_>],
        source: &[u32],
        target: &mut [u32],
        count: &mut dyn FnMut(usize, u32),
    ) {
        self.gather_at(Level::new(), pulls, source, target, count);
    }

    pub(super) fn gather_at(
        &self,
        level: Level,
        pulls: &[Pull<'_>],
        source: &[u32],
        target: &mut [u32],
        count: &mut dyn FnMut(usize, u32),
    ) {
        let width = self.row_chunks();
        let ahead = LOOKAHEAD.div_ceil(width * 4);
        dispatch!(level, simd => {
            for (at, &Pull { edge, from, to }) in pulls.iter().enumerate() {
                let rows = Rows {
                    source: bytemuck::cast_slice(&source[from..]),
                    coming: &source[pulls.get(at + ahead).map_or(from, |later| later.from)..][..width],
                    target: &mut target[to * width..][..width],
                };
                match self.row.chunks() {
                    1 => self.pull_chunks::<_, 1>(simd, edge, rows),
                    2 => self.pull_chunks::<_, 2>(simd, edge, rows),
                    3 => self.pull_chunks::<_, 3>(simd, edge, rows),
                    _ => self.pull_chunks::<_, 4>(simd, edge, rows),
                }
                if pulls.get(at + 1).is_none_or(|next| next.to != to) {
                    count(to, target[to * width..][..width].iter().map(|own| own.count_ones()).sum());
                }
            }
        });
    }

    #[inline(always)]
    fn pull_chunks<S: Simd, const CHUNKS: usize>(&self, simd: S, edge: &Edge, rows: Rows<'_>) {
        match self.maps.tables.len() {
            1 => self.pull::<_, CHUNKS, 1>(simd, edge, rows),
            2 => self.pull::<_, CHUNKS, 2>(simd, edge, rows),
            _ => self.pull::<_, CHUNKS, 3>(simd, edge, rows),
        }
    }

    #[inline(always)]
    fn pull<S: Simd, const CHUNKS: usize, const FACTORS: usize>(
        &self,
        simd: S,
        edge: &Edge,
        Rows { source, coming, target }: Rows<'_>,
    ) {
        let blocks = self.row.blocks.len();
        let lanes = self.row.lanes.len();
        let maps: [&[Place]; FACTORS] = std::array::from_fn(|factor| {
            &self.maps.tables[factor][usize::from(edge.digits[factor]) * blocks..][..blocks]
        });
        let picks = self.maps.picks.as_chunks::<CHUNKS>().0;
        let picks = &picks[usize::from(edge.symmetry) * lanes..][..lanes];
        let products = &self.maps.products;
        let target = target.as_chunks_mut::<CHUNKS>().0.iter_mut();
        let zero = u8x32::splat(simd, 0);
        for ((block, coming), &first) in target.zip(coming.as_chunks::<CHUNKS>().0).zip(maps[0]) {
            prefetch(coming);
            let place = maps[1..].iter().fold(first, |place, map| products.follow(place, map));
            let at = usize::from(place.block) * CHUNKS * 4;
            let window = u8x32::block_splat(u8x16::from_slice(simd, &source[at..at + 16]));
            for (chunk, Pick { bytes, masks }) in
                block.iter_mut().zip(&picks[usize::from(place.lane)])
            {
                let picked = window.swizzle_dyn_within_blocks(u8x32::from_slice(simd, bytes));
                *chunk |=
                    !((picked & u8x32::from_slice(simd, masks)).simd_eq(zero).to_bitmask() as u32);
            }
        }
    }
}

struct Rows<'a> {
    /// From the start of the row that is read.
    source: &'a [u8],
    /// A row that will be read soon.
    coming: &'a [u32],
    target: &'a mut [u32],
}
