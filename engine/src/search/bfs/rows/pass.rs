//! One pass over the target plane, in which each row gathers from the rows of one slice.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::pages::Pages;
use super::plane::{Page, Plane};
use super::slice::Slice;
use crate::Control;
use crate::index::{CosetRows, Pull};
use crate::search::SearchError;

/// A state, by its row and its bit there.
pub(super) type Spot = [u32; 2];

/// What the target's pages start from in a step's first pass, if not from themselves.
pub(super) struct Base<'a> {
    pub(super) plane: &'a Plane,
    /// By row, whether the target lacks something that the base has.
    pub(super) differs: &'a [bool],
}

pub(super) struct Pass<'a> {
    pub(super) index: &'a CosetRows,
    pub(super) layout: &'a Pages,
    /// That of the target.
    pub(super) side: usize,
    pub(super) slice: &'a Slice<'a>,
    /// Whether each row of the source has states in the last layer.
    pub(super) fresh: &'a [bool],
    pub(super) base: Option<Base<'a>>,
    /// How many of the new states are to be noted.
    pub(super) noted: usize,
}

/// What a thread keeps from one page to the next.
#[derive(Default)]
struct Scratch<'a> {
    pulls: Vec<Pull<'a>>,
    page: Vec<u32>,
    before: Vec<u32>,
}

impl<'a> Pass<'a> {
    /// Adds to `target` and to the counts of its rows. Returns the first of the new states.
    pub(super) fn run(
        &self,
        target: Vec<Page<'_>>,
        filled: &mut [u32],
        advanced: &(dyn Fn() + Sync),
        failure: &(dyn Fn(io::Error) -> SearchError + Sync),
        control: &Control,
    ) -> Result<Vec<Spot>, SearchError> {
        let layout = self.layout;
        let is_own = |&(page, _): &(usize, _)| page == layout.page_at(layout.position(page));
        let counts = filled.chunks_mut(layout.page_rows()).enumerate().filter(is_own);
        let tasks = counts.zip(target).collect_vec().into_par_iter();
        // The pages after one that has enough new states by itself need note none.
        let enough_at = AtomicUsize::new(usize::MAX);
        let work = |scratch: &mut Scratch<'a>, ((number, filled), page)| {
            control.check()?;
            advanced();
            let noted = if number < enough_at.load(Relaxed) { self.noted } else { 0 };
            let spots = self.page(number, page, filled, noted, scratch).map_err(failure)?;
            if spots.len() == self.noted {
                enough_at.fetch_min(number, Relaxed);
            }
            Ok(spots)
        };
        tasks.map_init(Scratch::default, work).try_reduce(Vec::new, |mut first, later| {
            first.extend(later.into_iter().take(self.noted - first.len()));
            Ok(first)
        })
    }

    fn page(
        &self,
        number: usize,
        page: Page<'_>,
        filled: &mut [u32],
        noted: usize,
        scratch: &mut Scratch<'a>,
    ) -> io::Result<Vec<Spot>> {
        let rows = self.layout.rows(self.side, number);
        self.list_pulls(rows.start, filled, &mut scratch.pulls);
        let base = self.base.as_ref().filter(|base| base.differs[rows.clone()].contains(&true));
        if scratch.pulls.is_empty() && base.is_none() {
            return Ok(Vec::new());
        }
        let Scratch { pulls, page: on_disk, before } = scratch;
        if matches!(page, Page::Disk(..)) {
            on_disk.resize(self.layout.chunks(), 0);
        }
        let base = base.map(|base| (base.plane, self.layout.position(number)));
        page.edit(base, on_disk, |chunks| {
            let mut count = |row: usize, states| filled[row] = states;
            if noted == 0 {
                self.index.gather(pulls, self.slice.chunks, chunks, &mut count);
                return Vec::new();
            }
            let width = self.index.row_chunks();
            let mut spots = Vec::new();
            let mut pulls = &pulls[..];
            // Row by row, while the old bits are wanted.
            while let Some(&Pull { to, .. }) = pulls.first().filter(|_| spots.len() < noted) {
                let own;
                (own, pulls) =
                    pulls.split_at(pulls.iter().take_while(|pull| pull.to == to).count());
                before.clear();
                before.extend_from_slice(&chunks[to * width..][..width]);
                self.index.gather(own, self.slice.chunks, chunks, &mut count);
                let bits = gained(before, &chunks[to * width..]).take(noted - spots.len());
                spots.extend(bits.map(|bit| [(rows.start + to) as u32, bit]));
            }
            self.index.gather(pulls, self.slice.chunks, chunks, &mut count);
            spots
        })
    }

    /// The edges that may bring something to the rows from `first` on, which have these counts.
    fn list_pulls(&self, first: usize, filled: &[u32], pulls: &mut Vec<Pull<'a>>) {
        pulls.clear();
        for to in filled.iter().positions(|&states| (states as usize) < self.index.row_states()) {
            let edges = self.index.edges(self.side, first + to).iter();
            pulls.extend(edges.filter(|edge| self.fresh[edge.row as usize]).filter_map(|edge| {
                Some(Pull { edge, from: self.slice.find(self.layout, edge.row as usize)?, to })
            }));
        }
    }
}

/// The bits that are set `now`, and were not `before`.
fn gained(before: &[u32], now: &[u32]) -> impl Iterator<Item = u32> {
    let chunks = before.iter().zip(now).map(|(before, now)| now & !before).zip(0..);
    chunks.filter(|&(new, _)| new != 0).flat_map(|(new, at)| {
        (0..32).filter(move |bit| new >> bit & 1 == 1).map(move |bit| at * 32 + bit)
    })
}
