//! Breadth-first search over any numbering of keys, at three bits a state.
//!
//! Each key of a layer is unranked and expanded, and each child ranked. That is slower than rows of
//! cosets, but needs no group: it serves identical pieces, partial moves and plugins' own ranks.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::census::Census;
use super::folder::Folder;
use super::graph::{KeyGraph, Keys};
use super::manifest::Entry;
use super::sweep::Sweep;
use crate::index::KeyIndex;
use crate::packed::{hash, prefetch};
use crate::search::SearchError;
use crate::{Control, Stop};

const MAGIC: &[u8] = b"ORBITRYN\x01\0\0\0\0\0\0\0";
/// The cells that a thread takes at a time.
const TASK: usize = 256;
/// How many children ahead the marks are fetched.
const LOOKAHEAD: usize = 16;
/// The children that are made at a time.
const BURST: usize = 4096;

/// The marks of 64 ranks, together so that a child costs one cache miss.
#[derive(Default)]
struct Marks {
    seen: AtomicU64,
    /// The layers at even and at odd distances: the last one, and the one being found.
    layers: [AtomicU64; 2],
}

pub(super) struct RankSweep<'a> {
    graph: &'a dyn KeyGraph,
    index: &'a dyn KeyIndex,
    goal: &'a [u64],
    marks: Vec<Marks>,
    /// For each of the two layers, whether each task's cells have any of it. A thin layer then costs
    /// little more than its states.
    busy: [Vec<AtomicBool>; 2],
    depth: usize,
}

/// The bytes that a search over so many ranks takes.
pub(super) fn bytes(size: u64) -> f64 {
    size.div_ceil(64) as f64 * size_of::<Marks>() as f64
}

/// The bytes of marks that a step reads and clears, for a layer of so many keys.
pub(super) fn scanned_bytes(size: u64, keys: f64) -> f64 {
    let task = (TASK * size_of::<Marks>()) as f64;
    2.0 * (bytes(size).min(keys * task) + bytes(size) / task)
}

impl<'a> RankSweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        index: &'a dyn KeyIndex,
        goal: &'a [u64],
        control: &Control,
    ) -> Result<Self, Stop> {
        let cells = index.size().div_ceil(64) as usize;
        let mut marks = Vec::<Marks>::new();
        if bytes(index.size()) > control.memory() as f64 || marks.try_reserve_exact(cells).is_err()
        {
            return Err(Stop::Memory);
        }
        while marks.len() < cells {
            control.check()?;
            let more = (cells - marks.len()).min(1 << 22);
            marks.par_extend(
                (0..more).into_par_iter().with_min_len(1 << 14).map(|_| Marks::default()),
            );
        }
        let idle = || (0..cells.div_ceil(TASK)).map(|_| AtomicBool::new(false)).collect();
        let sweep = Self { graph, index, goal, marks, busy: [idle(), idle()], depth: 0 };
        sweep.mark(index.rank(goal), 0);
        Ok(sweep)
    }

    /// Puts `rank` in a layer if it is new, and says whether it was.
    fn mark(&self, rank: u64, layer: usize) -> bool {
        let cell = (rank / 64) as usize;
        let marks = &self.marks[cell];
        let bit = 1 << (rank % 64);
        let new =
            marks.seen.load(Relaxed) & bit == 0 && marks.seen.fetch_or(bit, Relaxed) & bit == 0;
        if new {
            marks.layers[layer].fetch_or(bit, Relaxed);
            let busy = &self.busy[layer][cell / TASK];
            if !busy.load(Relaxed) {
                busy.store(true, Relaxed);
            }
        }
        new
    }

    /// The cells of each task that has some of a layer.
    fn tasks(&self, layer: usize) -> Vec<Range<usize>> {
        let busy = self.busy[layer].iter().positions(|busy| busy.load(Relaxed));
        busy.map(|task| task * TASK..self.marks.len().min((task + 1) * TASK)).collect()
    }

    fn clear(&mut self, layer: usize) {
        self.tasks(layer).into_par_iter().with_min_len(64).for_each(|cells| {
            self.marks[cells].iter().for_each(|marks| marks.layers[layer].store(0, Relaxed));
        });
        self.busy[layer].fill_with(AtomicBool::default);
    }

    /// The keys of the last layer in a cell.
    fn keys(&self, cell: usize, out: &mut Vec<u64>) {
        let mut bits = self.marks[cell].layers[self.depth % 2].load(Relaxed);
        while bits != 0 {
            let start = out.len();
            out.resize(start + self.graph.words(), 0);
            self.index
                .unrank(cell as u64 * 64 + u64::from(bits.trailing_zeros()), &mut out[start..]);
            bits &= bits - 1;
        }
    }

    /// Marks the children of `parents`, and counts those that are new.
    fn visit(&self, parents: &[u64]) -> Result<Census, Stop> {
        let words = self.graph.words();
        let mut children = Vec::new();
        let mut new = Vec::new();
        self.graph.expand(parents, &mut children)?;
        let ranks: Vec<u64> =
            children.chunks_exact(words).map(|key| self.index.rank(key)).collect();
        for (at, (key, &rank)) in children.chunks_exact(words).zip(&ranks).enumerate() {
            if let Some(ahead) = ranks.get(at + LOOKAHEAD) {
                prefetch(&self.marks[(ahead / 64) as usize]);
            }
            if self.mark(rank, (self.depth + 1) % 2) {
                new.extend_from_slice(key);
            }
        }
        Census::of(self.graph, &new)
    }
}

impl Sweep for RankSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        self.clear((self.depth + 1) % 2);
        let tasks = self.tasks(self.depth % 2);
        let done = AtomicUsize::new(0);
        let burst = (BURST / self.graph.degree().max(1)).max(8) * self.graph.words();
        let task = |cells: &Range<usize>| {
            let mut parents = Vec::new();
            let mut census = Census::default();
            cells.clone().for_each(|cell| self.keys(cell, &mut parents));
            for parents in parents.chunks(burst) {
                control.check()?;
                control.progress(stage, done.load(Relaxed) as u64, tasks.len() as u64);
                census += self.visit(parents)?;
            }
            done.fetch_add(1, Relaxed);
            Ok(census)
        };
        let census = tasks.par_iter().map(task).try_reduce(Census::default, |mut all, more| {
            all += more;
            Ok::<_, Stop>(all)
        })?;
        self.depth += usize::from(census.keys > 0);
        Ok(census)
    }

    fn farthest(&self, _: usize) -> Result<Keys<'_>, SearchError> {
        let of_cell = |cell| {
            let mut keys = Vec::new();
            self.keys(cell, &mut keys);
            keys.chunks(self.graph.words()).map(Vec::from).collect_vec()
        };
        let keys = (0..self.marks.len()).flat_map(of_cell);
        Ok(Box::new(keys.flat_map(|key| self.graph.members(&key))))
    }

    fn sample(&self) -> Result<u64, Stop> {
        let sample = self.graph.sample(self.goal)?;
        let ranks = sample.chunks(self.graph.words()).map(|key| self.index.rank(key));
        Ok(hash(&ranks.chain([self.index.size()]).collect_vec()))
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        let mut file = folder.create(self.depth, "marks")?;
        file.write_all(MAGIC)?;
        for cells in self.marks.chunks(1 << 12) {
            let words = cells.iter().flat_map(|marks| [&marks.seen, &marks.layers[self.depth % 2]]);
            let bytes: Vec<[u8; 8]> = words.map(|word| word.load(Relaxed).to_le_bytes()).collect();
            file.write_all(bytes.as_flattened())?;
        }
        Ok((self.depth, vec![file.finish(0)?]))
    }

    fn load(&mut self, folder: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        let mut file = folder.read(&files[0]);
        file.read_exact(&mut [0; MAGIC.len()])?;
        for (cells, busy) in self.marks.chunks_mut(TASK).zip(&mut self.busy[depth % 2]) {
            let saved = &mut [[[0; 8]; 2]; TASK][..cells.len()];
            file.read_exact(saved.as_flattened_mut().as_flattened_mut())?;
            for (Marks { seen, layers }, words) in cells.iter_mut().zip(saved) {
                [*seen, layers[depth % 2]] = words.map(|word| u64::from_le_bytes(word).into());
            }
            *busy.get_mut() = true;
        }
        self.depth = depth;
        file.finish()
    }
}
