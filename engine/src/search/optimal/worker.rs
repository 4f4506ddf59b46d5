//! One thread's walk of a part of the tree: depth first, but in batches.
//!
//! Each level has a stack of nodes, and a batch from the deepest full one is expanded at once. The
//! table lookups for its children are then independent, so they can be prefetched, and their waits
//! for memory overlap.

use itertools::Itertools;

use super::automaton::holds;
use super::children::{Children, Origin, Positions};
use super::tree::{Harvest, Tally, Tree};
use crate::Stop;
use crate::puzzle::Puzzle;

/// The batches between two looks at the clock.
const BATCHES_A_CHECK: u64 = 64;

pub(super) struct Worker<'a> {
    tree: &'a Tree<'a>,
    /// The nodes in a full batch.
    batch: usize,
    /// The keys of the batch in hand.
    parents: Vec<u64>,
    children: Children,
    stacks: Vec<Vec<u64>>,
}

impl<'a> Worker<'a> {
    /// The most nodes that are expanded together, and the most words in their children's keys.
    pub(super) const BATCH: usize = Puzzle::BATCH;
    pub(super) const BATCH_WORDS: usize = 1 << 16;

    pub(super) fn new(tree: &'a Tree<'a>) -> Self {
        let words = tree.goal.len();
        Self {
            tree,
            batch: (Self::BATCH_WORDS / tree.moves.max(1) / words).clamp(1, Self::BATCH),
            parents: Vec::new(),
            children: Children { words, ..Children::default() },
            stacks: Vec::new(),
        }
    }

    /// Searches below `roots`, which are at the level `top`, for as long as `go_on` says.
    pub(super) fn run(
        &mut self,
        mut top: usize,
        roots: &[u64],
        wanted: usize,
        go_on: impl Fn() -> Result<bool, Stop>,
    ) -> Result<Harvest, Stop> {
        let length = self.tree.length;
        let full = self.batch * self.tree.stride();
        let mut harvest = Harvest::default();
        let mut stacks = std::mem::take(&mut self.stacks);
        stacks.resize(length + 1, Vec::new());
        stacks.iter_mut().for_each(Vec::clear);
        stacks[top].extend_from_slice(roots);
        // No level above `top` has a node, and no level below `level` has a full batch.
        let mut level = top;
        for step in 0u64.. {
            self.take_solutions(&mut stacks[length], &mut harvest);
            top += stacks[top..length].iter().take_while(|stack| stack.is_empty()).count();
            let finished = top == length || harvest.solutions.len() >= wanted;
            if finished || (step % BATCHES_A_CHECK == 0 && !go_on()?) {
                break;
            }
            level = (top..length.min(level + 2)).rfind(|&l| stacks[l].len() >= full).unwrap_or(top);
            let (above, below) = stacks.split_at_mut(level + 1);
            self.expand(level, &mut above[level], &mut below[0], &mut harvest.tally);
        }
        self.stacks = stacks;
        Ok(harvest)
    }

    /// Empties the nodes of the full length, and keeps the solutions among them.
    fn take_solutions(&self, leaves: &mut Vec<u64>, harvest: &mut Harvest) {
        let Tree { automaton, goal, path, .. } = self.tree;
        harvest.tally.open |= !leaves.is_empty();
        let solved = leaves.chunks_exact(self.tree.stride()).filter(|node| node.starts_with(goal));
        let words = solved.map(|node| {
            path.unpack(&node[goal.len() + automaton.words..]).map(|m| m as usize).collect_vec()
        });
        harvest.solutions.extend(words.filter(|word| !automaton.ends_freely(word)));
        leaves.clear();
    }

    /// Takes a batch off `nodes`, which are at `level`, and puts their surviving children on `out`.
    pub(super) fn expand(
        &mut self,
        level: usize,
        nodes: &mut Vec<u64>,
        out: &mut Vec<u64>,
        tally: &mut Tally,
    ) {
        let rest = nodes.len().saturating_sub(self.batch * self.tree.stride());
        let batch = &nodes[rest..];
        self.list_allowed(batch);
        let allowed = self.children.alive.len();
        self.tree.expander.expand(&self.parents, self.tree.length - level - 1, &mut self.children);
        tally.children += allowed as u64;
        tally.open |= self.children.alive.len() < allowed;
        self.push_survivors(level, batch, out);
        nodes.truncate(rest);
    }

    /// Takes the keys of `batch` as the parents, and the moves that are not barred as the children.
    fn list_allowed(&mut self, batch: &[u64]) {
        let Self { tree, parents, children, .. } = self;
        let nodes = batch.chunks_exact(tree.stride());
        let positions = Positions::new(nodes.len());
        parents.clear();
        children.positions = positions;
        children.alive.resize(nodes.len() * tree.moves, 0);
        let alive = &mut children.alive[..];
        let mut allowed = 0;
        for (parent, node) in nodes.enumerate() {
            let (key, barred) = node.split_at(children.words);
            parents.extend_from_slice(key);
            for m in 0..tree.moves {
                alive[allowed] = positions.of(Origin { m, parent });
                allowed += usize::from(!holds(barred, m));
            }
        }
        children.alive.truncate(allowed);
    }

    /// Appends a node for each living child of `batch`.
    fn push_survivors(&self, level: usize, batch: &[u64], out: &mut Vec<u64>) {
        let Tree { automaton, path, .. } = self.tree;
        let Children { words, positions, ref keys, ref alive, .. } = self.children;
        let stride = self.tree.stride();
        for &child in alive {
            let Origin { m, parent } = positions.origin(child);
            let (barred, made) = batch[parent * stride..][words..stride].split_at(automaton.words);
            out.extend_from_slice(&keys[child as usize * words..][..words]);
            let earlier = (0..level).rev().map(|at| path.field(at).get(made) as usize);
            automaton.advance(barred, m, earlier, out);
            let start = out.len();
            out.extend_from_slice(made);
            path.field(level).put(&mut out[start..], m as u32);
        }
    }
}
