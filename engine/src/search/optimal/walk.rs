//! A walk of a whole tree from one start, on all threads.
//!
//! The top of the tree is expanded breadth first, and its last level, the *roots*, is cut into tasks.
//! A [`Worker`] walks each task. Tasks run in waves, and a wave's solutions are passed on in the order
//! of its tasks, so the threads have no part in that order.
//!
//! Where any one solution will do, the roots that had the most nodes below them in the last iteration
//! go first, since they lie nearer to the goal. Of roots that are images of one another, as they are
//! below a symmetric start, only one is kept.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};
use std::slice::Chunks;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::tree::{Tally, Tree, Wanted};
use super::worker::Worker;
use crate::{Control, Stop};

/// The top is expanded until a level has as many nodes as the last walk had children, within these
/// bounds, or until their children have this many words.
const ROOTS: [usize; 2] = [1 << 11, 1 << 14];
const ROOT_WORDS: usize = Worker::BATCH_WORDS * Worker::BATCH;
const TASKS: usize = 1 << 9;
/// The tasks of a wave, for each thread.
const WAVE: usize = 32;
/// The batches between two looks at the clock.
const BATCHES_A_CHECK: u64 = 64;

/// What a walk met.
#[derive(Default)]
pub(super) struct Walked {
    pub(super) tally: Tally,
    /// The nodes below each root, in the order in which the roots were made.
    pub(super) sizes: Vec<u64>,
}

/// What one task met, with its solutions as positions of moves.
struct Harvest {
    walked: Walked,
    solutions: Vec<Vec<usize>>,
}

/// The level of the tree at which it is shared out.
struct Roots {
    level: usize,
    nodes: Vec<u64>,
    /// Their positions, in the order in which they are walked.
    order: Vec<usize>,
}

impl Roots {
    fn tasks(&self) -> Chunks<'_, usize> {
        self.order.chunks(self.order.len().div_ceil(TASKS).max(1))
    }
}

impl Tree<'_> {
    /// Passes `found` up to `wanted` solutions from `start`, as positions of moves. `last` is the
    /// walk before, or an empty one.
    pub(super) fn walk(
        &self,
        start: &[u64],
        mut wanted: usize,
        last: &Walked,
        control: &Control,
        found: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> Result<Walked, Stop> {
        let (mut roots, tally) = self.roots(start, last.tally.children as usize, control)?;
        if self.wanted == Wanted::One && last.sizes.len() == roots.order.len() {
            roots.order.sort_by_key(|&root| Reverse(last.sizes[root]));
        }
        let mut total = Walked { tally, sizes: vec![0; roots.order.len()] };
        let wave = WAVE * rayon::current_num_threads();
        for first in (0..roots.tasks().len()).step_by(wave) {
            // Solutions that were found before a limit came are still passed on.
            let outcomes = self.run_wave(&roots, first..first + wave, wanted, control);
            for (outcome, task) in outcomes.iter().zip(roots.tasks().skip(first)) {
                let Ok(Harvest { walked, solutions }) = outcome else { continue };
                total.tally.add(walked.tally);
                task.iter().zip(&walked.sizes).for_each(|(&root, &size)| total.sizes[root] = size);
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
    fn roots(&self, start: &[u64], wide: usize, control: &Control) -> Result<(Roots, Tally), Stop> {
        let stride = self.stride();
        let enough = wide.clamp(ROOTS[0], ROOTS[1]).min(ROOT_WORDS / self.moves.max(1) / stride);
        let mut worker = Worker::default();
        worker.sizes.push(0);
        let mut nodes = Vec::new();
        self.push_start(start, 0, &mut nodes);
        let mut classes = Some(HashSet::new())
            .filter(|_| self.wanted == Wanted::One && !self.automaton.has_free_moves());
        let mut level = 0;
        while level < self.length && (1..enough).contains(&(nodes.len() / stride)) {
            control.check()?;
            nodes = worker.expand_all(self, level, nodes);
            if let Some(distinct) =
                classes.as_mut().map(|seen| self.one_of_each_class(&nodes, seen))
            {
                // Bars are worth more than the few classes that an asymmetric start has twice.
                match level > 0 || distinct.len() * 3 <= nodes.len() * 2 {
                    true => nodes = distinct,
                    false => classes = None,
                }
            }
            level += 1;
        }
        let order = (0..nodes.len() / stride).collect();
        Ok((Roots { level, nodes, order }, worker.tally))
    }

    /// Those of `nodes` whose classes under symmetry have not been `seen`. Each stands for sequences
    /// that end in other ways, so it bars nothing.
    fn one_of_each_class(&self, nodes: &[u64], seen: &mut HashSet<Vec<u64>>) -> Vec<u64> {
        let nodes = nodes.chunks_exact(self.stride());
        let mut forms = nodes.clone().flat_map(|node| self.node(node).key).copied().collect_vec();
        self.expander.fold(&mut forms);
        let fresh =
            nodes.zip(forms.chunks(self.goal.len())).filter(|(_, form)| seen.insert(form.to_vec()));
        let mut distinct = fresh.flat_map(|(node, _)| node).copied().collect_vec();
        distinct.chunks_mut(self.stride()).for_each(|node| self.lift_bars(node));
        distinct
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
        let run = |worker: &mut Worker, task: usize, chosen: &[usize]| {
            let go_on = || control.check().map(|()| task < needed.load(Relaxed));
            let harvest = self.run_task(worker, roots, chosen, wanted, go_on)?;
            if harvest.solutions.len() >= wanted {
                needed.fetch_min(task, Relaxed);
            }
            control.progress(&stage, task as u64, roots.tasks().len() as u64);
            Ok(harvest)
        };
        // A bridge hands the tasks out in order, which a split range would not.
        let tasks = roots.tasks().enumerate().skip(wave.start).take(wave.len()).par_bridge();
        let outcomes: Vec<_> = tasks
            .map_init(Worker::default, |worker, (task, chosen)| (task, run(worker, task, chosen)))
            .collect();
        outcomes.into_iter().sorted_by_key(|&(task, _)| task).map(|(_, outcome)| outcome).collect()
    }

    /// Walks below the `chosen` roots, for as long as `go_on` says.
    fn run_task(
        &self,
        worker: &mut Worker,
        roots: &Roots,
        chosen: &[usize],
        wanted: usize,
        go_on: impl Fn() -> Result<bool, Stop>,
    ) -> Result<Harvest, Stop> {
        let stride = self.stride();
        let mut nodes = chosen
            .iter()
            .flat_map(|root| &roots.nodes[root * stride..][..stride])
            .copied()
            .collect_vec();
        for (root, node) in nodes.chunks_mut(stride).enumerate() {
            self.tag(node, self.node(node).slack, root);
        }
        worker.begin(self, roots.level, &nodes, chosen.len());
        let mut solutions = Vec::new();
        for batch in 0u64.. {
            let is_open = worker.step(self, &mut |_, word| solutions.push(word.to_vec()));
            if !is_open || solutions.len() >= wanted || (batch % BATCHES_A_CHECK == 0 && !go_on()?)
            {
                break;
            }
        }
        Ok(Harvest {
            walked: Walked { tally: worker.tally, sizes: worker.sizes.clone() },
            solutions,
        })
    }
}
