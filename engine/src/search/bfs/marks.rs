//! Two bits for each rank: not seen, in the last layer of either parity, or older.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::folder::Folder;
use super::manifest::Entry;
use crate::packed::{Buffer, prefetch};
use crate::{Control, Stop};

const MAGIC: &[u8] = b"ORBITRYN\x01\0\0\0\0\0\0\0";
/// The ranks that a thread takes at a time.
const TASK: u64 = 1 << 14;
/// The ranks in a cell. Its low half has a bit for each at an even depth, and its high half for
/// each at an odd one. An old rank has both.
pub(super) const CELL: u64 = 32;

/// The bytes that so many ranks take.
pub(super) fn bytes(size: f64) -> f64 {
    size / 4.0
}

/// The bytes that a step reads to find a layer of so many ranks.
pub(super) fn scanned_bytes(size: f64, layer: f64) -> f64 {
    bytes(size.min(layer * TASK as f64)) + size / TASK as f64
}

pub(super) struct Store {
    size: u64,
    cells: Buffer,
    /// For each parity, whether each task has any of its layer. A thin layer then costs little more
    /// than its states.
    busy: [Vec<AtomicBool>; 2],
}

/// The store, as threads share it.
pub(super) struct Marks<'a> {
    size: u64,
    cells: &'a [AtomicU64],
    busy: &'a [Vec<AtomicBool>; 2],
}

/// The ranks of a cell that are in the layer at `depth`, which must be one of the last two.
fn layer(cell: u64, depth: usize) -> u32 {
    let own = cell.rotate_right(32 * (depth as u32 % 2));
    (own & !(own >> 32)) as u32
}

fn seen(cell: u64) -> u32 {
    (cell | cell >> 32) as u32
}

/// The bits of a cell that put those `ranks` of it at `depth`.
fn at_depth(ranks: u32, depth: usize) -> u64 {
    u64::from(ranks) << (32 * (depth % 2))
}

/// Appends the ranks of some `bits` of a cell.
#[inline(always)]
pub(super) fn push_ranks(cell: usize, mut bits: u32, out: &mut Vec<u64>) {
    while bits != 0 {
        out.push(cell as u64 * CELL + u64::from(bits.trailing_zeros()));
        bits &= bits - 1;
    }
}

/// The cells that a range of ranks lies in.
fn cells(range: &Range<u64>) -> Range<usize> {
    (range.start / CELL) as usize..range.end.div_ceil(CELL) as usize
}

/// The bits of a cell that lie in a range of ranks.
#[inline(always)]
fn within(range: &Range<u64>, cell: usize) -> u32 {
    let before = |rank: u64| (1u64 << rank.saturating_sub(cell as u64 * CELL).min(CELL)) - 1;
    (before(range.end) & !before(range.start)) as u32
}

impl Store {
    pub(super) fn new(size: u64, control: &Control) -> Result<Self, Stop> {
        if bytes(size as f64) > control.memory() as f64 {
            return Err(Stop::Memory);
        }
        let idle = || (0..size.div_ceil(TASK)).map(|_| AtomicBool::new(false)).collect();
        let cells = Buffer::zeroed(size.div_ceil(2 * CELL) as usize * 2)?;
        Ok(Self { size, cells, busy: [idle(), idle()] })
    }

    pub(super) fn marks(&mut self) -> Marks<'_> {
        Marks { size: self.size, cells: self.cells.atomic(), busy: &self.busy }
    }

    /// The ranks at `depth`, in order.
    pub(super) fn layer(&self, depth: usize) -> impl Iterator<Item = u64> {
        let cells = self.cells.iter().zip(0..).map(move |(&cell, at)| (layer(cell, depth), at));
        cells.filter(|&(ranks, _)| ranks != 0).flat_map(|(ranks, at)| {
            (0..CELL).filter(move |bit| ranks >> bit & 1 == 1).map(move |bit| at * CELL + bit)
        })
    }

    /// How many ranks have been seen, and how many of them are at `depth`.
    pub(super) fn tally(&self, depth: usize) -> [u64; 2] {
        let count = |select: &dyn Fn(u64) -> u32| {
            self.cells.iter().map(|&cell| u64::from(select(cell).count_ones())).sum()
        };
        [count(&seen), count(&|cell| layer(cell, depth))]
    }

    /// Writes, for each 64 ranks, a word of those seen and a word of those at `depth`.
    pub(super) fn save(&self, folder: &Folder, depth: usize) -> io::Result<Vec<Entry>> {
        let mut file = folder.create(depth, "marks")?;
        file.write_all(MAGIC)?;
        for cells in self.cells.as_chunks::<2>().0.chunks(1 << 12) {
            let halves = |&[low, high]: &[u64; 2]| {
                [seen(low), seen(high), layer(low, depth), layer(high, depth)].map(u32::to_le_bytes)
            };
            file.write_all(cells.iter().flat_map(halves).collect_vec().as_flattened())?;
        }
        Ok(vec![file.finish(0)?])
    }

    pub(super) fn load(&mut self, folder: &Folder, depth: usize, entry: &Entry) -> io::Result<()> {
        let mut file = folder.read(entry);
        file.read_exact(&mut [0; MAGIC.len()])?;
        let mut saved = vec![[[0; 4]; 4]; 1 << 12];
        for cells in self.cells.as_chunks_mut::<2>().0.chunks_mut(saved.len()) {
            file.read_exact(saved[..cells.len()].as_flattened_mut().as_flattened_mut())?;
            for (pair, halves) in cells.iter_mut().zip(&saved) {
                let halves = halves.map(u32::from_le_bytes);
                let cell = |at: usize| {
                    at_depth(halves[at], depth) | at_depth(halves[at] & !halves[at + 2], depth + 1)
                };
                *pair = [cell(0), cell(1)];
            }
        }
        self.busy[depth % 2].fill_with(|| true.into());
        file.finish()
    }
}

impl Marks<'_> {
    /// All the ranks, a task at a time.
    pub(super) fn tasks(&self) -> impl Iterator<Item = Range<u64>> {
        (0..self.size).step_by(TASK as usize).map(|start| start..self.size.min(start + TASK))
    }

    /// The tasks that have some of the layer at `depth`.
    pub(super) fn busy_tasks(&self, depth: usize) -> Vec<Range<u64>> {
        self.busy_parts(0..self.size, depth).collect()
    }

    #[inline(always)]
    fn cell(&self, rank: u64) -> &AtomicU64 {
        &self.cells[(rank / CELL) as usize]
    }

    pub(super) fn prefetch(&self, rank: u64) {
        prefetch(self.cell(rank));
    }

    #[inline(always)]
    pub(super) fn is_seen(&self, rank: u64) -> bool {
        seen(self.cell(rank).load(Relaxed)) >> (rank % CELL) & 1 == 1
    }

    /// Replaces `flags` by whether each of `ranks` has not been seen.
    pub(super) fn test_unseen(&self, ranks: &[u64], flags: &mut Vec<bool>) {
        self.test(ranks, flags, |cell| !seen(cell));
    }

    /// Replaces `flags` by whether each of `ranks` is not at `depth`.
    pub(super) fn test_elsewhere(&self, ranks: &[u64], depth: usize, flags: &mut Vec<bool>) {
        self.test(ranks, flags, |cell| !layer(cell, depth));
    }

    /// No load here waits for another, so many can miss the cache at once.
    #[inline(always)]
    fn test(&self, ranks: &[u64], flags: &mut Vec<bool>, select: impl Fn(u64) -> u32) {
        let cells = self.cells;
        flags.resize(ranks.len(), false);
        for (flag, &rank) in flags.iter_mut().zip(ranks) {
            *flag = select(cells[(rank / CELL) as usize].load(Relaxed)) >> (rank % CELL) & 1 == 1;
        }
    }

    /// Puts each of `ranks`, and counts those for which that was news.
    pub(super) fn put_all(&self, ranks: &[u64], depth: usize) -> u64 {
        ranks.iter().map(|&rank| u64::from(self.put(rank, depth))).sum()
    }

    /// Puts at `depth` a rank that was not seen before this step. Says whether that was news.
    #[inline(always)]
    pub(super) fn put(&self, rank: u64, depth: usize) -> bool {
        self.set_busy(rank, depth);
        let bit = 1 << (rank % CELL + 32 * (depth as u64 % 2));
        self.cell(rank).fetch_or(bit, Relaxed) & bit == 0
    }

    /// Puts at `depth` those of the ranks from `first` on that `bits` has and that have not been seen,
    /// and counts them.
    #[inline(always)]
    pub(super) fn put_bits(&self, first: u64, bits: u32, depth: usize) -> u32 {
        let put = |rank: u64, bits: u32| {
            let new = if bits == 0 { 0 } else { bits & !seen(self.cell(rank).load(Relaxed)) };
            if new == 0 {
                return 0;
            }
            self.set_busy(rank, depth);
            (new & !seen(self.cell(rank).fetch_or(at_depth(new, depth), Relaxed))).count_ones()
        };
        let spread = u64::from(bits) << (first % CELL);
        put(first, spread as u32) + put(first + CELL, (spread >> CELL) as u32)
    }

    #[inline(always)]
    fn set_busy(&self, rank: u64, depth: usize) {
        let busy = &self.busy[depth % 2][(rank / TASK) as usize];
        if !busy.load(Relaxed) {
            busy.store(true, Relaxed);
        }
    }

    /// Passes `visit` the ranks of `range` that are at `depth`, as the bits of one cell at a time, with
    /// the rank of the lowest bit.
    #[inline(always)]
    pub(super) fn for_each_cell(
        &self,
        range: Range<u64>,
        depth: usize,
        mut visit: impl FnMut(u64, u32),
    ) {
        let visit = |cell: usize, bits: u32| {
            let first = range.start.max(cell as u64 * CELL);
            visit(first, (bits & within(&range, cell)) >> (first % CELL));
        };
        self.scan(cells(&range), |cell| layer(cell, depth), visit);
    }

    /// Those parts of `range` that lie in tasks with some of the layer at `depth`.
    pub(super) fn busy_parts(
        &self,
        range: Range<u64>,
        depth: usize,
    ) -> impl Iterator<Item = Range<u64>> {
        let end = range.end.min(self.size);
        let tasks = range.start / TASK..end.div_ceil(TASK);
        let busy = tasks.filter(move |&task| self.busy[depth % 2][task as usize].load(Relaxed));
        busy.map(move |task| range.start.max(task * TASK)..end.min((task + 1) * TASK))
    }

    /// Appends the ranks of `range` that are at `depth`.
    pub(super) fn list(&self, range: Range<u64>, depth: usize, out: &mut Vec<u64>) {
        let visit = |cell, bits| push_ranks(cell, bits & within(&range, cell), out);
        self.scan(cells(&range), |cell| layer(cell, depth), visit);
    }

    /// How many ranks of `range` are at `depth`.
    pub(super) fn count(&self, range: Range<u64>, depth: usize) -> u64 {
        let mut count = 0;
        let visit =
            |cell, bits: u32| count += u64::from((bits & within(&range, cell)).count_ones());
        self.scan(cells(&range), |cell| layer(cell, depth), visit);
        count
    }

    pub(super) fn list_unseen(&self, range: Range<u64>, out: &mut Vec<u64>) {
        let visit = |cell, bits| push_ranks(cell, bits & within(&range, cell), out);
        self.scan(cells(&range), |cell| !seen(cell), visit);
    }

    /// Appends the ranks of a task that are at `depth`, and makes them old.
    pub(super) fn take(&self, task: Range<u64>, depth: usize, out: &mut Vec<u64>) {
        self.retire_task(task, depth, |cell, bits| push_ranks(cell, bits, out));
    }

    /// Makes all the ranks at `depth` old, as they must be before any is put two deeper.
    pub(super) fn retire(&self, depth: usize) {
        let tasks = self.busy_tasks(depth).into_par_iter().with_min_len(16);
        tasks.for_each(|task| self.retire_task(task, depth, |_, _| ()));
    }

    #[inline(always)]
    fn retire_task(&self, task: Range<u64>, depth: usize, mut visit: impl FnMut(usize, u32)) {
        self.busy[depth % 2][(task.start / TASK) as usize].store(false, Relaxed);
        self.scan(
            cells(&task),
            |cell| layer(cell, depth),
            |cell, bits| {
                self.cells[cell].fetch_or(at_depth(bits, depth + 1), Relaxed);
                visit(cell, bits);
            },
        );
    }

    /// Visits each of some `cells` of which `select` picks any bits, with those. Which they are is
    /// found for 64 cells at a time with no branch, since in a thin layer none could be foreseen.
    #[inline(always)]
    fn scan(
        &self,
        cells: Range<usize>,
        select: impl Fn(u64) -> u32,
        mut visit: impl FnMut(usize, u32),
    ) {
        for (group, first) in self.cells[cells.clone()].chunks(64).zip(cells.step_by(64)) {
            let is_picked = |cell: &AtomicU64| u64::from(select(cell.load(Relaxed)) != 0);
            let mut picked =
                group.iter().rev().fold(0, |picked, cell| picked << 1 | is_picked(cell));
            while picked != 0 {
                let at = picked.trailing_zeros() as usize;
                visit(first + at, select(group[at].load(Relaxed)));
                picked &= picked - 1;
            }
        }
    }
}
