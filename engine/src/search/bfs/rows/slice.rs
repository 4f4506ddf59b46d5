//! Some pages of the source plane, in memory, where rows can gather from them at random.

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;

use super::pages::Pages;
use super::plane::Plane;
use crate::packed::Buffer;
use crate::search::SearchError;
use crate::search::bfs::team::Team;
use crate::{Control, parallel};

/// About what a rank sends at a time. Larger parcels would leave the cache between their copies.
pub(super) const PARCEL_BYTES: usize = 1 << 19;
const ABSENT: usize = usize::MAX;

pub(super) struct Slice<'a> {
    pub(super) chunks: &'a [u32],
    /// The chunk at which each page of the plane starts.
    starts: Vec<usize>,
}

impl<'a> Slice<'a> {
    /// A plane that is all in this process's memory.
    pub(super) fn whole(chunks: &'a [u32], layout: &Pages, side: usize) -> Self {
        Self {
            chunks,
            starts: (0..layout.count(side)).map(|page| page * layout.chunks()).collect(),
        }
    }

    /// The chunk at which a row starts, if the slice has it.
    #[inline]
    pub(super) fn find(&self, layout: &Pages, row: usize) -> Option<usize> {
        let (page, within) = layout.locate(row);
        Some(self.starts[page]).filter(|&start| start != ABSENT).map(|start| start + within)
    }
}

/// Where the pages of a slice come from.
pub(super) struct Supply<'a> {
    pub(super) plane: &'a Plane,
    pub(super) side: usize,
    pub(super) layout: &'a Pages,
    pub(super) team: &'a Team,
}

impl Supply<'_> {
    /// Brings `pages` into `buffer`. Each rank reads its own, and sends them to all the others.
    pub(super) fn load<'b>(
        &self,
        pages: &[usize],
        buffer: &'b mut Buffer,
        failure: &(dyn Fn(std::io::Error) -> SearchError + Sync),
        control: &Control,
    ) -> Result<Slice<'b>, SearchError> {
        let Self { plane, side, layout, team } = *self;
        let page_chunks = layout.chunks();
        // The pages of one rank lie together, so that they are sent and received as they lie.
        let pages = pages.iter().copied().sorted_by_key(|&page| layout.owner(page)).collect_vec();
        let first_of = |rank| pages.partition_point(|&page| layout.owner(page) < rank);
        let shares = (0..team.ranks()).map(|rank| first_of(rank)..first_of(rank + 1)).collect_vec();

        let own = shares[team.rank()].clone();
        let places = cast_slice_mut(buffer)[own.start * page_chunks..].chunks_mut(page_chunks);
        parallel::try_map(places.zip(&pages[own]), |(chunks, &page)| {
            control.check()?;
            plane.read(layout.position(page), chunks).map_err(failure)
        })?;
        let words = |pages: &std::ops::Range<usize>| {
            pages.start * page_chunks / 2..pages.end * page_chunks / 2
        };
        team.share(buffer, &shares.iter().map(words).collect_vec(), PARCEL_BYTES / 8)?;

        let mut starts = vec![ABSENT; layout.count(side)];
        pages.iter().enumerate().for_each(|(at, &page)| starts[page] = at * page_chunks);
        Ok(Slice { chunks: cast_slice(buffer), starts })
    }
}
