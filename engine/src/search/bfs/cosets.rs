//! Breadth-first search over an index of cosets, which serves puzzles with identical pieces.
//!
//! While a layer is thin, its states mark their children. Once few states are left, each of those
//! looks for a parent in the last layer instead, and most find one within a few moves.
//!
//! A row that some symmetries fix holds several images of each of its states, and a child is marked
//! in only one of those places. So a step forwards ends by marking the others.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::census::Census;
use super::folder::Folder;
use super::graph::Keys;
use super::manifest::Entry;
use super::marks::{Marks, Store};
use super::sweep::Sweep;
use crate::index::{CosetIndex, Direction};
use crate::packed::hash;
use crate::puzzle::{Listed, Puzzle};
use crate::search::SearchError;
use crate::{Control, Packed, Stop};

/// The states that go through the moves together.
const BATCH: usize = 1024;
/// The ranks whose states stand for the layout.
const SAMPLES: u64 = 64;

/// A step goes backwards if the states not seen are no more than this many times the last layer.
/// With more `moves`, a state is likelier to have a parent there.
pub(super) fn turning_point(moves: usize) -> f64 {
    (moves as f64).sqrt() / 1.5
}

pub(super) struct CosetSweep<'a> {
    puzzle: &'a Puzzle,
    index: Box<dyn CosetIndex + 'a>,
    /// The group that the index is reduced by.
    symmetries: Vec<Listed>,
    store: Store,
    /// The ranks that have been seen, and those of them in the last layer.
    seen: u64,
    last: u64,
    depth: usize,
}

/// One step, from the layer at `depth`.
struct Step<'a> {
    index: &'a dyn CosetIndex,
    marks: Marks<'a>,
    depth: usize,
    /// The weight of a row that no symmetry fixes.
    order: u64,
}

/// What a thread keeps from one task to the next.
#[derive(Default)]
struct Scratch {
    ranks: Vec<u64>,
    states: Vec<u64>,
    neighbours: Vec<u64>,
    flags: Vec<bool>,
}

impl<'a> CosetSweep<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        index: Box<dyn CosetIndex + 'a>,
        symmetries: Vec<Listed>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut store = Store::new(index.size(), control)?;
        store.marks().put(index.goal(), 0);
        Ok(Self { puzzle, index, symmetries, store, seen: 1, last: 1, depth: 0 })
    }

    /// The plain states that a rank stands for, with repeats.
    fn keys(&self, rank: u64) -> Vec<Vec<u64>> {
        let row = self.index.row_of(rank);
        let mut states = Vec::new();
        self.index.unrank(row, &[rank], &mut states);
        let codes = self.index.codes(self.puzzle.core(), states[0]);
        let key = |symmetry: &Listed| {
            let mut key = vec![0; self.puzzle.key_words()];
            self.puzzle.layout().pack(symmetry.act(self.puzzle.core(), &codes), &mut key);
            key
        };
        self.symmetries.iter().map(key).collect()
    }
}

impl Step<'_> {
    /// Splits increasing ranks into batches that each lie in one row.
    fn batches<'r>(&self, mut ranks: &'r [u64]) -> impl Iterator<Item = (usize, &'r [u64])> {
        let starts = self.index.starts();
        let mut row = ranks.first().map_or(0, |&rank| self.index.row_of(rank));
        std::iter::from_fn(move || {
            let first = *ranks.first()?;
            while starts[row + 1] <= first {
                row += 1;
            }
            let length =
                ranks[..ranks.len().min(BATCH)].partition_point(|&rank| rank < starts[row + 1]);
            Some((row, ranks.split_off(..length)?))
        })
    }

    /// Marks those of `ranks` that are new, counts them, and empties the list.
    fn put_new(&self, ranks: &mut Vec<u64>, is_unseen: &mut Vec<bool>) -> u64 {
        self.marks.test_unseen(ranks, is_unseen);
        keep(ranks, is_unseen);
        let new = self.marks.put_all(ranks, self.depth + 1);
        ranks.clear();
        new
    }

    /// Marks the children of a task's states, and makes those old.
    fn forwards(&self, task: Range<u64>, scratch: &mut Scratch) -> u64 {
        let Scratch { ranks, states, neighbours, flags } = scratch;
        ranks.clear();
        self.marks.take(task, self.depth, ranks);
        let mut new = 0;
        for (row, ranks) in self.batches(ranks) {
            self.index.unrank(row, ranks, states);
            for m in 0..self.index.moves() {
                self.index.neighbours(row, states, m, Direction::Forwards, neighbours);
                if neighbours.len() >= BATCH {
                    new += self.put_new(neighbours, flags);
                }
            }
        }
        new + self.put_new(neighbours, flags)
    }

    /// Marks those of a task's states that have a parent in the last layer.
    fn backwards(&self, task: Range<u64>, scratch: &mut Scratch) -> u64 {
        let Scratch { ranks, states, neighbours, flags } = scratch;
        ranks.clear();
        self.marks.list_unseen(task, ranks);
        let mut new = 0;
        let mut orphans = Vec::new();
        let mut found = Vec::new();
        for (row, ranks) in self.batches(ranks) {
            self.index.unrank(row, ranks, states);
            ranks.clone_into(&mut orphans);
            for m in 0..self.index.moves() {
                self.index.neighbours(row, states, m, Direction::Backwards, neighbours);
                self.marks.test_elsewhere(neighbours, self.depth, flags);
                neighbours.clear();
                if flags.contains(&false) {
                    keep(states, flags);
                    keep(&mut orphans, flags);
                }
                if states.is_empty() {
                    break;
                }
            }
            let mut orphans = orphans.iter().peekable();
            found.clear();
            found.extend(ranks.iter().filter(|rank| orphans.next_if_eq(rank).is_none()));
            new += self.marks.put_all(&found, self.depth + 1);
        }
        new
    }

    /// Marks the other places of the new states in a symmetric row, and counts those.
    fn close(&self, row: usize, part: Range<u64>, scratch: &mut Scratch) -> u64 {
        let Scratch { ranks, states, neighbours, flags } = scratch;
        ranks.clear();
        self.marks.list(part, self.depth + 1, ranks);
        let mut new = 0;
        for ranks in ranks.chunks(BATCH) {
            self.index.unrank(row, ranks, states);
            for twin in 1..self.order / self.index.weight(row) {
                self.index.twins(row, states, twin as usize, neighbours);
                new += self.put_new(neighbours, flags);
            }
        }
        new
    }

    /// The parts of the symmetric rows that may have new states, each with its row.
    fn symmetric_parts(&self) -> Vec<(usize, Range<u64>)> {
        let starts = self.index.starts();
        let parts =
            self.marks.busy_tasks(self.depth + 1).into_iter().filter(|_| self.order > 1).flat_map(
                |task| {
                    let rows = self.index.row_of(task.start)..=self.index.row_of(task.end - 1);
                    let symmetric = rows.filter(|&row| self.index.weight(row) < self.order);
                    symmetric.map(move |row| {
                        (row, task.start.max(starts[row])..task.end.min(starts[row + 1]))
                    })
                },
            );
        parts.collect()
    }

    /// The plain states that so many `new` ranks stand for.
    fn weigh(&self, new: u64) -> u64 {
        let short = self.symmetric_parts().into_par_iter().map(|(row, part)| {
            self.marks.count(part, self.depth + 1) * (self.order - self.index.weight(row))
        });
        new * self.order - short.sum::<u64>()
    }
}

/// Keeps the `items` that are flagged. It has no branch, since none could be foreseen.
fn keep(items: &mut Vec<u64>, flags: &[bool]) {
    let all = &mut items[..flags.len()];
    let mut kept = 0;
    for (at, &flag) in flags.iter().enumerate() {
        all[kept.min(at)] = all[at];
        kept += usize::from(flag);
    }
    items.truncate(kept);
}

/// Adds up `work` over `tasks`, on all threads.
fn sum<T: Send>(
    tasks: Vec<T>,
    stage: &str,
    control: &Control,
    work: impl Fn(T, &mut Scratch) -> u64 + Sync,
) -> Result<u64, Stop> {
    let total = tasks.len() as u64;
    let done = AtomicUsize::new(0);
    let counts = tasks.into_par_iter().map_init(Scratch::default, |scratch, task| {
        control.check()?;
        control.progress(stage, done.fetch_add(1, Relaxed) as u64, total);
        Ok(work(task, scratch))
    });
    counts.sum()
}

impl Sweep for CosetSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let Self { depth, seen, last, .. } = *self;
        let index = &*self.index;
        let order = self.symmetries.len() as u64;
        let step = Step { index, marks: self.store.marks(), depth, order };
        let new = if (index.size() - seen) as f64 <= last as f64 * turning_point(index.moves()) {
            let tasks = step.marks.tasks().collect();
            let new = sum(tasks, stage, control, |task, scratch| step.backwards(task, scratch))?;
            step.marks.retire(depth);
            new
        } else {
            let tasks = step.marks.busy_tasks(depth);
            let new = sum(tasks, stage, control, |task, scratch| step.forwards(task, scratch))?;
            let close = |(row, part), scratch: &mut Scratch| step.close(row, part, scratch);
            new + sum(step.symmetric_parts(), stage, &control.without_progress(), close)?
        };
        let census = Census { keys: new, states: step.weigh(new).into() };
        self.seen += new;
        self.last = new;
        self.depth += 1;
        Ok(census)
    }

    /// The number of states is known, so the search ends without a step that finds nothing.
    fn farthest(&self, _: usize) -> Result<Keys<'_>, SearchError> {
        Ok(Box::new(self.store.layer(self.depth).flat_map(|rank| self.keys(rank)).unique()))
    }

    fn sample(&self) -> Result<u64, Stop> {
        let size = self.index.size();
        let ranks = (0..size).step_by(size.div_ceil(SAMPLES) as usize);
        let keys = ranks.flat_map(|rank| self.keys(rank).swap_remove(0));
        Ok(hash(&keys.chain([size]).collect_vec()))
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        Ok((self.depth, self.store.save(folder, self.depth)?))
    }

    fn load(&mut self, folder: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        self.store.load(folder, depth, &files[0])?;
        [self.seen, self.last] = self.store.tally(depth);
        self.depth = depth;
        Ok(())
    }
}
