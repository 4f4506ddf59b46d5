//! Breadth-first search over rows of cosets, by one loop in memory, on disk and in a cluster.
//!
//! A `plane` has a bit for each state within some distance. A step makes a target plane from a source
//! plane, and then the two change places. Where the graph has two sides, each has one of the planes,
//! which makes one bit a state. Otherwise both planes cover all the states.
//!
//! A row gathers from its neighbours, so only the source is read at random, and no write is shared.
//! A step holds a `slice` of the source at a time, and for each makes a `pass` over the target's
//! `pages`. Alone and in memory, the one slice is the source itself. On disk the target streams past
//! each slice. In a cluster each rank has its share of the pages, and all get each slice in turn.

mod pages;
mod pass;
mod plane;
mod slice;

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bitvec::prelude::*;
use bytemuck::{cast_slice, cast_slice_mut};
use itertools::{Itertools, Position};

use self::pages::Pages;
pub(super) use self::pages::page_rows;
use self::pass::{Base, Pass, Spot};
use self::plane::{Page, Plane};
use self::slice::{PARCEL_BYTES, Slice, Supply};
use super::antipodes;
use super::census::Census;
use super::distances::DepthPlanes;
use super::folder::Folder;
use super::graph::Keys;
use super::manifest::Entry;
use super::sweep::Sweep;
use super::team::Team;
use crate::index::CosetRows;
use crate::packed::{Buffer, hash};
use crate::puzzle::{Legend, Puzzle};
use crate::search::SearchError;
use crate::{Control, Stop};

const MAGIC: &[u8] = b"ORBITRYR\x02\0\0\0\0\0\0\0";
/// The rows, and the bits of a row, whose states stand for the layout.
const SAMPLES: usize = 64;
/// At least so many states of each layer are noted, so that a checkpoint can give its antipodes.
const NOTED: usize = 1000;
/// The counts of a row and the flags that a step makes of them, in bytes.
pub(super) const ROW_BYTES: usize = 12;
/// A rank that holds its planes in memory takes this share of them again for slices.
pub(super) const SLICE_SHARE: f64 = 0.25;

pub(super) struct RowSweep<'a> {
    puzzle: &'a Puzzle,
    index: CosetRows,
    layout: Pages,
    team: &'a Team,
    folder: Option<&'a Folder>,
    /// The states within `depth`, on its side.
    source: Plane,
    /// Those within one less. On disk it is replaced by a new file in each step.
    target: Plane,
    /// Room for a slice, unless the source is all in this process's memory.
    buffer: Option<(Buffer, usize)>,
    /// By side, the states that each of this rank's rows has.
    filled: Vec<Vec<u32>>,
    /// Whether each row of the source, on any rank, has states in the last layer.
    fresh: Vec<bool>,
    /// The first of this rank's states in the last layer, how many it has, and how many are wanted.
    newest: Vec<Spot>,
    gained: u64,
    noted: usize,
    depth: usize,
}

/// The bytes that are needed beside the index, the planes and a slice, with pages of this size.
pub(super) fn working_bytes(page_bytes: f64, threads: usize, ranks: usize) -> f64 {
    let parcels = if ranks > 1 { 2 * ranks * PARCEL_BYTES } else { 0 };
    page_bytes * (threads + 1) as f64 + parcels as f64
}

impl<'a> RowSweep<'a> {
    /// Keeps the planes in memory if they fit there, and else in the `folder`.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        index: CosetRows,
        antipodes: usize,
        folder: Option<&'a Folder>,
        team: &'a Team,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let layout = Pages::new(&index, team);
        let other = 1 % index.sides();
        let rows = (0..index.sides()).map(|side| index.len(side)).collect_vec();
        let working =
            working_bytes(layout.bytes() as f64, rayon::current_num_threads(), team.ranks());
        let beside = index.bytes() + rows.iter().sum::<usize>() * ROW_BYTES + working as usize;
        let room = team.min(control.memory().saturating_sub(beside))? / layout.bytes();
        let held = team.max(layout.own(0) + layout.own(other))?;

        let (source, target, slice_pages) = match folder {
            _ if held + usize::from(team.ranks() > 1) <= room => {
                let slice_pages = ((held as f64 * SLICE_SHARE).ceil() as usize).min(room - held);
                let slice_pages = Some(slice_pages).filter(|_| team.ranks() > 1);
                (Plane::in_memory(&layout, 0)?, Plane::in_memory(&layout, other)?, slice_pages)
            }
            Some(folder) if room > 0 => {
                let file =
                    |side| Plane::on_disk(&layout, side, 0, folder).map_err(|e| folder.failure(&e));
                // Slices of one size take the least memory for their number.
                let pages = layout.count(0).max(layout.count(other));
                (file(0)?, file(other)?, Some(pages.div_ceil(pages.div_ceil(room))))
            }
            _ => return Err(Stop::Memory.into()),
        };
        let buffer =
            slice_pages.map(|pages| plane::buffer(pages, layout.chunks()).map(|own| (own, pages)));
        let mut sweep = Self {
            puzzle,
            team,
            folder,
            source,
            target,
            buffer: buffer.transpose()?,
            filled: rows.iter().map(|&rows| vec![0; rows]).collect(),
            fresh: (0..rows[0]).map(|row| row == 0).collect(),
            newest: Vec::new(),
            gained: 0,
            noted: antipodes.min(antipodes::most(control.memory())).max(NOTED),
            depth: 0,
            layout,
            index,
        };
        sweep.mark_goal().map_err(|error| failure(folder, &error))?;
        Ok(sweep)
    }

    fn mark_goal(&mut self) -> io::Result<()> {
        if self.team.rank() == 0 {
            let scratch = &mut vec![0; self.layout.chunks()];
            let mut mark = |page: Page<'_>| page.edit(None, scratch, |chunks| chunks[0] = 1);
            self.source.change(false, |mut pages| mark(pages.swap_remove(0)))??;
            self.filled[0][0] = 1;
            self.newest.push([0, 0]);
            self.gained = 1;
        }
        Ok(())
    }

    /// Adds the last layer to `depths`, which has the rows of one side and then of the other. The planes
    /// must be in this process's memory.
    pub(super) fn record(&self, depths: &mut DepthPlanes) -> Result<(), Stop> {
        let width = self.index.row_chunks();
        let start = self.side(self.depth) * self.index.len(0) * width;
        let plane = self.source.chunks().unwrap_or_default();
        depths.add(|chunks, add| {
            let [from, to] = [chunks.start, chunks.end].map(|chunk| chunk.saturating_sub(start));
            let rows = from / width..to.div_ceil(width).min(self.fresh.len());
            for row in rows.filter(|&row| self.fresh[row]) {
                let part = from.max(row * width)..to.min((row + 1) * width);
                add(start + part.start, &plane[part]);
            }
        })
    }

    pub(super) fn into_index(self) -> CosetRows {
        self.index
    }

    /// The side of the states at a depth.
    fn side(&self, depth: usize) -> usize {
        depth % self.index.sides()
    }

    /// Brings the target up to the next depth, and the counts of its rows with it.
    fn step(&mut self, stage: &str, control: &Control) -> Result<(), SearchError> {
        let [from, side] = [self.depth, self.depth + 1].map(|depth| self.side(depth));
        let Self { index, layout, team, folder, source, fresh, .. } = self;
        let failure = &|error| failure(*folder, &error);
        // A file is never changed once it is finished, so the old target may still be the checkpoint.
        let old_target = match folder.filter(|_| source.chunks().is_none()) {
            Some(folder) => {
                let new = Plane::on_disk(layout, side, self.depth + 1, folder).map_err(failure)?;
                Some(std::mem::replace(&mut self.target, new))
            }
            None => None,
        };
        let differs = match old_target {
            Some(_) => &self.filled[side].iter().map(|&states| states > 0).collect_vec(),
            None => &*fresh,
        };
        let base = if from == side { Some(&*source) } else { old_target.as_ref() };
        let mut base = base.map(|plane| Base { plane, differs });

        let is_fresh = |&page: &usize| fresh[layout.rows(from, page)].contains(&true);
        let pages = (0..layout.count(from)).filter(is_fresh).collect_vec();
        let slices = pages.chunks(self.buffer.as_ref().map_or(usize::MAX, |&(_, pages)| pages));
        let total = (slices.len() * layout.own(side)) as u64;
        let done = AtomicU64::new(0);
        let advanced = &|| control.progress(stage, done.fetch_add(1, Relaxed), total);
        let supply = Supply { plane: source, side: from, layout, team };
        self.newest.clear();
        for (position, pages) in slices.with_position() {
            let slice = &match &mut self.buffer {
                Some((buffer, _)) => supply.load(pages, buffer, failure, control)?,
                None => Slice::whole(source.chunks().unwrap_or_default(), layout, from),
            };
            let noted = self.noted - self.newest.len();
            let pass = Pass { index, layout, side, slice, fresh, base: base.take(), noted };
            let filled = &mut self.filled[side];
            let is_last = matches!(position, Position::Last | Position::Only);
            let run = |pages: Vec<Page<'_>>| pass.run(pages, filled, advanced, failure, control);
            self.newest.extend(self.target.change(is_last, run).map_err(failure)??);
        }
        Ok(())
    }

    /// Whether each row is `fresh` on any rank.
    fn on_any_rank(&self, fresh: Vec<bool>) -> Result<Vec<bool>, SearchError> {
        if self.team.ranks() == 1 {
            return Ok(fresh);
        }
        let mut bits: BitVec<u64> = fresh.into_iter().collect();
        for words in self.team.gather(bits.as_raw_slice())? {
            bits.as_raw_mut_slice().iter_mut().zip(words).for_each(|(own, word)| *own |= word);
        }
        Ok(bits.into_iter().collect())
    }

    /// The plain states that a bit stands for, with repeats.
    fn keys(&self, side: usize, [row, bit]: Spot, legend: &Legend) -> Vec<Vec<u64>> {
        let states = self.index.states(side, row as usize, bit as usize);
        states.map(|state| self.puzzle.key_after(&state, legend)).collect()
    }
}

fn failure(folder: Option<&Folder>, error: &io::Error) -> SearchError {
    folder.map_or(SearchError::Inconsistent, |folder| folder.failure(error))
}

impl Sweep for RowSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let side = self.side(self.depth + 1);
        let before = self.filled[side].clone();
        self.step(stage, control)?;
        let gains =
            self.filled[side].iter().zip(before).map(|(now, before)| u64::from(now - before));
        let states =
            gains.clone().enumerate().map(|(row, gain)| gain * self.index.weight(side, row));
        let own = Census { keys: gains.clone().sum(), states: states.sum::<u64>().into() };
        self.fresh = self.on_any_rank(gains.map(|gain| gain > 0).collect())?;
        self.gained = own.keys;
        self.depth += 1;
        std::mem::swap(&mut self.source, &mut self.target);
        self.team.sum(own)
    }

    /// The number of states is known, so the search ends without a step that finds nothing.
    fn farthest(&self, _: usize) -> Result<Keys<'_>, SearchError> {
        let legend = Legend::new(self.puzzle, self.puzzle.core());
        let keys = move |&spot| self.keys(self.side(self.depth), spot, &legend);
        Ok(Box::new(self.newest.iter().flat_map(keys).unique()))
    }

    fn knows_farthest(&self, wanted: usize) -> bool {
        self.newest.len() as u64 >= self.gained.min(wanted.min(self.noted) as u64)
    }

    fn sample(&self) -> Result<u64, Stop> {
        let legend = Legend::new(self.puzzle, self.puzzle.core());
        let spread = |count: usize| (0..count).step_by(count.div_ceil(SAMPLES));
        let rows = spread(self.index.len(0)).map(|row| [row as u32, 0]);
        let bits = spread(self.index.row_states()).map(|state| [0, self.index.bit(state) as u32]);
        let keys = rows.chain(bits).flat_map(|spot| self.keys(0, spot, &legend).swap_remove(0));
        // The planes are saved as they lie in memory, so the byte order is part of the layout.
        let sizes =
            [self.index.len(0), self.layout.chunks(), self.index.row_states(), 1usize.to_le()];
        Ok(hash(&keys.chain(sizes.map(|size| size as u64)).collect_vec()))
    }

    fn files(&self) -> Vec<&str> {
        let planes = [&self.source, &self.target].into_iter().take(self.index.sides());
        planes.filter_map(Plane::file).collect()
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        let mut file = folder.create(self.depth, "marks")?;
        file.write_all(MAGIC)?;
        self.filled.iter().try_for_each(|filled| file.write_all(cast_slice(filled)))?;
        file.write_all(cast_slice(&self.fresh))?;
        file.write_all(cast_slice(&self.newest))?;
        let mut files = vec![file.finish(self.gained)?, self.source.save(folder, self.depth)?];
        if self.index.sides() == 2 {
            files.push(self.target.save(folder, self.depth.saturating_sub(1))?);
        }
        Ok((self.depth, files))
    }

    fn load(&mut self, folder: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        let (marks, source, target) = match files {
            [marks, source] => (marks, source, source),
            [marks, source, target] => (marks, source, target),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        let mut file = folder.read(marks);
        let mut fresh = vec![0; self.index.len(self.side(depth))];
        file.read_exact(&mut [0; MAGIC.len()])?;
        self.filled.iter_mut().try_for_each(|filled| file.read_exact(cast_slice_mut(filled)))?;
        file.read_exact(&mut fresh)?;
        self.newest = vec![[0; 2]; (file.left() as usize / size_of::<Spot>()).min(self.noted)];
        file.read_exact(cast_slice_mut(&mut self.newest))?;
        file.finish()?;
        self.fresh = fresh.into_iter().map(|fresh| fresh > 0).collect();
        self.gained = marks.keys;
        self.depth = depth;
        if self.side(depth) == 1 {
            std::mem::swap(&mut self.source, &mut self.target);
        }
        self.source.load(folder, source)?;
        self.target.load(folder, target)
    }
}
