//! The optimal search with its tables fixed, as one phase of a longer solution.
//!
//! A phase solves very many states, so its tables are planned once, for random ones, and are then
//! shared by all threads. Each thread has a [`Stream`] of the solutions of many states at once.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::automaton::Automaton;
use super::domain::{PuzzleExpander, phase_planner};
use super::tables::PruningTable;
use super::tree::{Tree, Wanted};
use super::walk::Walked;
use super::worker::Worker;
use crate::action::key_of;
use crate::packed::hash;
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::{Action, Cache, Control, Move, Stop};

/// The levels of a tree that every thread expands, before each keeps its share of the nodes.
const SHARED_LEVELS: usize = 2;

/// Lists the solutions of any length of any reachable states, on any number of threads at once.
pub(crate) struct Phase {
    pub(crate) puzzle: Puzzle,
    tables: Vec<Box<dyn PruningTable<State>>>,
    automaton: Automaton,
    goal: Vec<u64>,
    /// No table prunes with more moves left than this.
    deepest: usize,
}

/// A search for the solutions of one length of some states, which can rest and go on.
#[derive(Default)]
pub(crate) struct Stream {
    worker: Worker,
    length: usize,
}

/// One of so many parts of a search, which together hold each solution once.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(crate) part: usize,
    pub(crate) parts: usize,
}

impl Share {
    pub(crate) const WHOLE: Self = Self { part: 0, parts: 1 };
}

impl Stream {
    /// The children that have been made since the search began.
    pub(crate) fn work(&self) -> u64 {
        self.worker.tally.children
    }
}

impl Phase {
    /// Loads or builds the best table for random states that fits the memory limit and takes at most
    /// so many `nanos`. No solution will end with a power of one of the `fixing` moves, which must fix the goal.
    pub(crate) fn new(
        puzzle: Puzzle,
        fixing: &[Move],
        nanos: f64,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let tables =
            phase_planner(&puzzle, cache, control)?.for_random_states(&puzzle, nanos, control)?;
        let goal = key_of(&puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?;
        let mut automaton = Automaton::of_puzzle(&puzzle, fixing, false);
        // Those moves are free only at the end, so a solution may start with one.
        automaton.first.fill(0);
        let deepest =
            tables.iter().map(|table| table.horizon().min(u8::MAX.into()) as usize + 1).max();
        Ok(Self { puzzle, tables, automaton, goal, deepest: deepest.unwrap_or(0) })
    }

    fn expander(&self) -> PuzzleExpander<'_> {
        PuzzleExpander {
            puzzle: &self.puzzle,
            tables: self.tables.iter().map(Box::as_ref).collect(),
        }
    }

    /// A lower bound for each of `keys`. None is looked for beyond one more than `most`.
    pub(crate) fn bounds(&self, keys: &[u64], most: usize, stream: &mut Stream) -> Vec<usize> {
        let mut bounds = vec![0; keys.len() / self.goal.len()];
        let children = &mut stream.worker.children;
        children.words = self.goal.len();
        keys.clone_into(&mut children.keys);
        children.alive.clear();
        children.alive.extend(0..bounds.len() as u32);
        for depth in (0..=most.min(self.deepest)).rev() {
            if children.alive.is_empty() {
                break;
            }
            children.alive.iter().for_each(|&key| bounds[key as usize] = depth + 1);
            self.tables.iter().for_each(|table| table.prune_starts(children, depth));
        }
        children.alive.iter().for_each(|&key| bounds[key as usize] = 0);
        bounds
    }

    /// Sets `stream` to list a `share` of the solutions of this `length` of each of `keys`.
    pub(crate) fn begin<'k>(
        &self,
        stream: &mut Stream,
        keys: impl ExactSizeIterator<Item = &'k [u64]>,
        length: usize,
        Share { part, parts }: Share,
    ) {
        let expander = self.expander();
        let tree = Tree::new(&expander, &self.automaton, &self.goal, length, Wanted::Direct);
        let roots = keys.len();
        let mut nodes = Vec::new();
        keys.enumerate().for_each(|(root, key)| tree.push_start(key, root, &mut nodes));
        let Stream { worker, .. } = stream;
        let level = if parts > 1 { SHARED_LEVELS.min(length) } else { 0 };
        if parts > 1 {
            worker.begin(&tree, 0, &[], roots);
            nodes = (0..level).fold(nodes, |nodes, level| worker.expand_all(&tree, level, nodes));
            let is_ours = |node: &&[u64]| hash(tree.node(node).key) as usize % parts == part;
            nodes = nodes.chunks(tree.stride()).filter(is_ours).flatten().copied().collect_vec();
        }
        worker.begin(&tree, level, &nodes, roots);
        stream.length = length;
    }

    /// Goes on for so many `batches`. `visit` gets each solution: the position of its key, and those of
    /// its moves among the searched ones. Returns `false` once there are no more.
    pub(crate) fn advance(
        &self,
        stream: &mut Stream,
        batches: usize,
        visit: &mut dyn FnMut(usize, &[usize]),
    ) -> bool {
        let expander = self.expander();
        let tree = Tree::new(&expander, &self.automaton, &self.goal, stream.length, Wanted::Direct);
        (0..batches).all(|_| stream.worker.step(&tree, visit))
    }

    /// A solution of this length, if `key` has none that is shorter. It is looked for on all threads.
    pub(crate) fn first(
        &self,
        key: &[u64],
        length: usize,
        control: &Control,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let expander = self.expander();
        let tree = Tree::new(&expander, &self.automaton, &self.goal, length, Wanted::One);
        let mut first = None;
        tree.walk(key, 1, &Walked::default(), control, &mut |word| {
            first = Some(word.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(first)
    }
}

/// The mean number of moves that may follow a move.
pub(crate) fn branching(puzzle: &Puzzle) -> f64 {
    Automaton::of_puzzle(puzzle, &[], false).branching()
}
