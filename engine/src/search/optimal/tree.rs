//! One iteration of IDA*: every sequence of an exact length that the bounds allow, on all threads.
//!
//! The top of the tree is expanded breadth first, and cut into tasks. A [`Worker`] walks each task.
//! Tasks run in waves, and a wave's solutions are passed on in the order of its tasks, so the
//! threads have no part in that order.

use std::ops::{ControlFlow, Range};
use std::slice::Chunks;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::automaton::Automaton;
use super::children::Expander;
use super::worker::Worker;
use crate::packed::Layout;
use crate::{Control, Stop};

/// The top is expanded until a level has this many nodes, or their children this many words.
const ROOTS: usize = 1 << 11;
const ROOT_WORDS: usize = Worker::BATCH_WORDS * Worker::BATCH;
const TASKS: usize = 1 << 9;
/// The tasks of a wave, for each thread.
const WAVE: usize = 32;

/// The sequences of one length.
///
/// A node is a run of words: a key, the moves that the automaton bars, and the moves so far.
pub(super) struct Tree<'a> {
    pub(super) expander: &'a dyn Expander,
    pub(super) automaton: &'a Automaton,
    /// The number of searched moves.
    pub(super) moves: usize,
    pub(super) goal: &'a [u64],
    pub(super) length: usize,
    /// How a node holds the moves so far.
    pub(super) path: Layout,
}

/// What a walk met.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) children: u64,
    /// Whether any sequence was cut short, so that a longer tree would be larger.
    pub(super) open: bool,
}

/// What one task met, with its solutions as positions of moves.
#[derive(Default)]
pub(super) struct Harvest {
    pub(super) tally: Tally,
    pub(super) solutions: Vec<Vec<usize>>,
}

/// The level of the tree at which it is shared out, as tasks of a few nodes.
struct Roots {
    level: usize,
    nodes: Vec<u64>,
    task_words: usize,
}

impl Roots {
    fn tasks(&self) -> Chunks<'_, u64> {
        self.nodes.chunks(self.task_words)
    }
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        expander: &'a dyn Expander,
        automaton: &'a Automaton,
        goal: &'a [u64],
        length: usize,
    ) -> Self {
        let moves = automaton.moves();
        let path = Layout::new(vec![moves as u32; length]);
        Self { expander, automaton, moves, goal, length, path }
    }

    /// The words in a node.
    pub(super) fn stride(&self) -> usize {
        self.goal.len() + self.automaton.words + self.path.words()
    }

    /// Passes `found` up to `wanted` solutions from `start`, as positions of moves.
    pub(super) fn walk(
        &self,
        start: &[u64],
        mut wanted: usize,
        control: &Control,
        found: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<Tally, Stop> {
        let mut total = Tally::default();
        let roots = self.roots(start, &mut total, control)?;
        let wave = WAVE * rayon::current_num_threads();
        for first in (0..roots.tasks().len()).step_by(wave) {
            // Solutions that were found before a limit came are still passed on.
            let outcomes = self.run_wave(&roots, first..first + wave, wanted, control);
            for Harvest { tally, solutions } in outcomes.iter().flatten() {
                total.children += tally.children;
                total.open |= tally.open;
                for solution in solutions.iter().sorted() {
                    wanted -= 1;
                    if found(solution).is_break() || wanted == 0 {
                        return Ok(total);
                    }
                }
            }
            if let Some(stop) = outcomes.into_iter().find_map(Result::err) {
                return Err(stop);
            }
        }
        Ok(total)
    }

    /// Expands the top of the tree until it is wide enough to share.
    fn roots(&self, start: &[u64], tally: &mut Tally, control: &Control) -> Result<Roots, Stop> {
        let stride = self.stride();
        let enough = ROOTS.min(ROOT_WORDS / self.moves.max(1) / stride);
        let mut worker = Worker::new(self);
        let mut nodes = [start, &self.automaton.first, &vec![0; self.path.words()]].concat();
        let mut level = 0;
        while level < self.length && (1..enough).contains(&(nodes.len() / stride)) {
            control.check()?;
            let mut parents = std::mem::take(&mut nodes);
            while !parents.is_empty() {
                worker.expand(level, &mut parents, &mut nodes, tally);
            }
            level += 1;
        }
        let task_words = (nodes.len() / stride).div_ceil(TASKS).max(1) * stride;
        Ok(Roots { level, nodes, task_words })
    }

    /// Runs some tasks on all threads, and returns their outcomes in order.
    fn run_wave(
        &self,
        roots: &Roots,
        wave: Range<usize>,
        wanted: usize,
        control: &Control,
    ) -> Vec<Result<Harvest, Stop>> {
        let stage = format!("length {}", self.length);
        // A task that finds all that is wanted makes those after it needless.
        let needed = AtomicUsize::new(usize::MAX);
        let run = |worker: &mut Worker<'_>, task: usize, nodes: &[u64]| {
            let go_on = || control.check().map(|()| task < needed.load(Relaxed));
            let harvest = worker.run(roots.level, nodes, wanted, go_on)?;
            if harvest.solutions.len() >= wanted {
                needed.fetch_min(task, Relaxed);
            }
            control.progress(&stage, task as u64, roots.tasks().len() as u64);
            Ok(harvest)
        };
        // A bridge hands the tasks out in order, which a split range would not.
        let tasks = roots.tasks().enumerate().skip(wave.start).take(wave.len()).par_bridge();
        let outcomes: Vec<_> = tasks
            .map_init(
                || Worker::new(self),
                |worker, (task, nodes)| (task, run(worker, task, nodes)),
            )
            .collect();
        outcomes.into_iter().sorted_by_key(|&(task, _)| task).map(|(_, outcome)| outcome).collect()
    }
}
