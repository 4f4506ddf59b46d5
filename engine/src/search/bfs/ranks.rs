//! Breadth-first search over any numbering of keys, at three bits a state.
//!
//! Each key of a layer is unranked and expanded, and each child ranked. That is slower than rows of
//! cosets, but needs no group: it serves identical pieces, partial moves and plugins' own ranks.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::census::Census;
use super::folder::Folder;
use super::graph::KeyGraph;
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
    depth: usize,
}

/// The bytes that a search over so many ranks takes.
pub(super) fn bytes(size: u64) -> f64 {
    size.div_ceil(64) as f64 * size_of::<Marks>() as f64
}

impl<'a> RankSweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        index: &'a dyn KeyIndex,
        goal: &'a [u64],
        control: &Control,
    ) -> Result<Self, Stop> {
        let (cells, mut marks) = (index.size().div_ceil(64) as usize, Vec::<Marks>::new());
        if bytes(index.size()) > control.memory() as f64 || marks.try_reserve_exact(cells).is_err()
        {
            return Err(Stop::Memory);
        }
        marks.par_extend((0..cells).into_par_iter().map(|_| Marks::default()));
        let sweep = Self { graph, index, goal, marks, depth: 0 };
        sweep.mark(index.rank(goal), 0);
        Ok(sweep)
    }

    /// Puts `rank` in a layer if it is new, and says whether it was.
    fn mark(&self, rank: u64, layer: usize) -> bool {
        let (marks, bit) = (&self.marks[(rank / 64) as usize], 1 << (rank % 64));
        let new =
            marks.seen.load(Relaxed) & bit == 0 && marks.seen.fetch_or(bit, Relaxed) & bit == 0;
        if new {
            marks.layers[layer].fetch_or(bit, Relaxed);
        }
        new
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

    fn visit(&self, parents: &[u64], census: &mut Census) {
        let (words, mut children, mut new) = (self.graph.words(), Vec::new(), Vec::new());
        self.graph.expand(parents, &mut children);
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
        *census += Census::of(self.graph, &new);
    }
}

impl Sweep for RankSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let stale = (self.depth + 1) % 2;
        self.marks
            .par_iter_mut()
            .with_min_len(1 << 14)
            .for_each(|marks| *marks.layers[stale].get_mut() = 0);
        let (cells, done) = (self.marks.len(), AtomicUsize::new(0));
        let burst = (4096 / self.graph.degree().max(1)).max(8) * self.graph.words();
        let task = |first: usize| {
            let (mut parents, mut census) = (Vec::new(), Census::default());
            (first..cells.min(first + TASK)).for_each(|cell| self.keys(cell, &mut parents));
            for parents in parents.chunks(burst) {
                control.check()?;
                control.progress(stage, done.load(Relaxed) as u64, cells as u64);
                self.visit(parents, &mut census);
            }
            done.fetch_add(TASK, Relaxed);
            Ok(census)
        };
        let tasks = (0..cells).into_par_iter().step_by(TASK).map(task);
        let census = tasks.try_reduce(Census::default, |mut all, more| {
            all += more;
            Ok::<_, Stop>(all)
        })?;
        self.depth += usize::from(census.keys > 0);
        Ok(census)
    }

    fn farthest(&self, limit: usize) -> Result<Vec<Vec<u64>>, SearchError> {
        let of_cell = |cell| {
            let mut keys = Vec::new();
            self.keys(cell, &mut keys);
            keys.chunks(self.graph.words())
                .flat_map(|key| self.graph.members(key, limit))
                .collect::<Vec<_>>()
        };
        Ok((0..self.marks.len()).flat_map(of_cell).take(limit).collect())
    }

    fn layout(&self) -> u64 {
        let sample = self.graph.sample(self.goal);
        let ranks = sample.chunks(self.graph.words()).map(|key| self.index.rank(key));
        hash(&ranks.chain([self.index.size()]).collect::<Vec<_>>())
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        let mut file = folder.create(format!("{}.marks", self.depth))?;
        file.out().write_all(MAGIC)?;
        for cells in self.marks.chunks(1 << 12) {
            let words = cells.iter().flat_map(|marks| [&marks.seen, &marks.layers[self.depth % 2]]);
            let bytes: Vec<[u8; 8]> = words.map(|word| word.load(Relaxed).to_le_bytes()).collect();
            file.out().write_all(bytes.as_flattened())?;
        }
        Ok((self.depth, vec![file.finish(0)?]))
    }

    fn load(&mut self, folder: &Folder, depth: usize, _: &[Entry]) -> io::Result<()> {
        let (mut file, mut bytes) = (folder.read(&format!("{depth}.marks"))?, [[0; 8]; 2]);
        file.read_exact(&mut [0; MAGIC.len()])?;
        for Marks { seen, layers } in &mut self.marks {
            file.read_exact(bytes.as_flattened_mut())?;
            [*seen, layers[depth % 2]] = bytes.map(|word| u64::from_le_bytes(word).into());
        }
        self.depth = depth;
        Ok(())
    }
}
