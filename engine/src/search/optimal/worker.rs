//! One thread's walk of a part of the tree: depth first, but in batches.
//!
//! Each level has a stack of nodes, and a batch from the deepest full one is expanded at once. The
//! table lookups for its children are then independent, so they can be prefetched, and their waits
//! for memory overlap. The stacks are all its state, so a walk can rest between any two batches.

use super::children::{Children, Origin, Positions};
use super::ends::{End, Ends, Slack};
use super::tree::{Node, Step, Tally, Tree, Wanted};
use crate::puzzle::Puzzle;

#[derive(Default)]
pub(super) struct Worker {
    /// The keys of the batch in hand.
    parents: Vec<u64>,
    pub(super) children: Children,
    stacks: Vec<Vec<u64>>,
    /// No level above `top` has a node, and no level below `level` has a full batch.
    top: usize,
    level: usize,
    word: Vec<usize>,
    /// The nodes that have been kept below each root.
    pub(super) sizes: Vec<u64>,
    pub(super) tally: Tally,
}

impl Worker {
    /// The most nodes that are expanded together, and the most words in their children's keys.
    pub(super) const BATCH: usize = Puzzle::BATCH;
    pub(super) const BATCH_WORDS: usize = 1 << 16;

    /// The words in the nodes of a full batch.
    fn full(tree: &Tree<'_>) -> usize {
        (Self::BATCH_WORDS / tree.moves.max(1) / tree.goal.len()).clamp(1, Self::BATCH)
            * tree.stride()
    }

    /// Starts a walk below `nodes`, which are at `level`, and lie below so many `roots`.
    pub(super) fn begin(&mut self, tree: &Tree<'_>, level: usize, nodes: &[u64], roots: usize) {
        self.stacks.resize(self.stacks.len().max(tree.length + 1), Vec::new());
        self.stacks.iter_mut().for_each(Vec::clear);
        self.stacks[level].extend_from_slice(nodes);
        self.top = level;
        self.level = level;
        self.sizes.clear();
        self.sizes.resize(roots, 0);
        self.tally = Tally::default();
    }

    /// Passes `found` the root and the moves of each solution that has been reached, and expands one
    /// more batch. Returns `false` if the walk is over.
    pub(super) fn step(&mut self, tree: &Tree<'_>, found: &mut dyn FnMut(usize, &[usize])) -> bool {
        let length = tree.length;
        self.take_solutions(tree, found);
        self.top += self.stacks[self.top..length].iter().take_while(|own| own.is_empty()).count();
        if self.top == length {
            return false;
        }
        let full = Self::full(tree);
        let mut levels = self.top..length.min(self.level + 2);
        self.level = levels.rfind(|&level| self.stacks[level].len() >= full).unwrap_or(self.top);
        let mut stacks = std::mem::take(&mut self.stacks);
        let (above, below) = stacks.split_at_mut(self.level + 1);
        self.expand(tree, self.level, &mut above[self.level], &mut below[0]);
        self.stacks = stacks;
        true
    }

    /// The surviving children of all `nodes`, which are at `level`.
    pub(super) fn expand_all(
        &mut self,
        tree: &Tree<'_>,
        level: usize,
        mut nodes: Vec<u64>,
    ) -> Vec<u64> {
        let mut children = Vec::new();
        while !nodes.is_empty() {
            self.expand(tree, level, &mut nodes, &mut children);
        }
        children
    }

    /// Empties the nodes of the full length, and passes on the solutions among them.
    fn take_solutions(&mut self, tree: &Tree<'_>, found: &mut dyn FnMut(usize, &[usize])) {
        let leaves = &mut self.stacks[tree.length];
        self.tally.open |= !leaves.is_empty();
        let nodes = leaves.chunks_exact(tree.stride()).map(|leaf| tree.node(leaf));
        for Node { root, path, .. } in nodes.filter(|leaf| leaf.key == tree.goal) {
            tree.read_word(path, &mut self.word);
            if !tree.automaton.ends_freely(&self.word) {
                found(root, &self.word);
            }
        }
        leaves.clear();
    }

    /// Takes a batch off `nodes`, which are at `level`, and puts their surviving children on `out`.
    fn expand(&mut self, tree: &Tree<'_>, level: usize, nodes: &mut Vec<u64>, out: &mut Vec<u64>) {
        let rest = nodes.len().saturating_sub(Self::full(tree));
        let batch = &nodes[rest..];
        self.list_allowed(tree, batch);
        let allowed = self.children.alive.len();
        tree.expander.expand(&self.parents, tree.length - level - 1, &mut self.children);
        self.tally.add(Tally {
            children: allowed as u64,
            lookups: std::mem::take(&mut self.children.lookups),
            open: self.children.alive.len() < allowed,
        });
        self.push_survivors(tree, level, batch, out);
        nodes.truncate(rest);
    }

    /// Takes the keys of `batch` as the parents, and the moves that are not barred as the children.
    fn list_allowed(&mut self, tree: &Tree<'_>, batch: &[u64]) {
        let Self { parents, children, tally, .. } = self;
        let nodes = batch.chunks_exact(tree.stride());
        let positions = Positions::new(nodes.len());
        parents.clear();
        children.words = tree.goal.len();
        children.positions = positions;
        children.slack.clear();
        children.parents_slack.clear();
        children.alive.clear();
        for (parent, node) in nodes.enumerate() {
            let Node { key, not_first, slack, .. } = tree.node(node);
            parents.extend(key.iter().copied());
            children.parents_slack.push(slack);
            tally.open |= slack.0 != 0;
            for (word, &barred) in not_first.iter().enumerate() {
                let tight = tree.ends.map_or(0, |ends| ends.barred(slack, End::First)[word]);
                let mut allowed = tree.automaton.all[word] & !barred & !tight;
                children.alive.extend((0..allowed.count_ones()).map(|_| {
                    let m = word * 64 + allowed.trailing_zeros() as usize;
                    allowed &= allowed - 1;
                    positions.of(Origin { m, parent })
                }));
            }
        }
    }

    /// Appends a node for each living child of `batch`.
    fn push_survivors(&mut self, tree: &Tree<'_>, level: usize, batch: &[u64], out: &mut Vec<u64>) {
        let Children { words, positions, ref keys, ref alive, ref slack, .. } = self.children;
        let stride = tree.stride();
        let is_leaf = level + 1 == tree.length;
        let start = out.len();
        out.resize(start + alive.len() * stride, 0);
        let mut end = start;
        for &child in alive {
            let Origin { m, parent } = positions.origin(child);
            let key = &keys[child as usize * words..][..words];
            if tree.wanted == Wanted::Direct && !is_leaf && key == tree.goal {
                continue;
            }
            let parent = &batch[parent * stride..][..stride];
            let node = &mut out[end..][..stride];
            let Node { root, path, .. } = tree.node(parent);
            node.copy_from_slice(parent);
            node.iter_mut().zip(key).for_each(|(own, &word)| *own = word);
            let earlier = (0..level).rev().map(|at| tree.step(path, at));
            let run = earlier.take_while(|step| step.m == m && !step.is_inverted);
            tree.automaton.advance(&mut node[words..][..tree.automaton.words], m, run);

            let mut slack = slack.get(child as usize).copied().unwrap_or_default();
            let ends = tree.ends.filter(|_| !is_leaf && slack.0 != 0);
            let Some(is_inverted) =
                ends.map_or(Some(false), |ends| turn(tree, ends, key, node, &mut slack))
            else {
                self.tally.open = true;
                continue;
            };
            tree.tag(node, slack, root);
            tree.put_step(node, level, Step { m, is_inverted });
            self.sizes[root] += 1;
            end += stride;
        }
        out.truncate(end);
    }
}

/// Replaces a node that has this `key` by its inverse, if that has fewer moves allowed, and says
/// whether it did. `None` if one end allows no move at all.
#[inline(always)]
fn turn(
    tree: &Tree<'_>,
    ends: &Ends,
    key: &[u64],
    node: &mut [u64],
    slack: &mut Slack,
) -> Option<bool> {
    let Some(inverter) = tree.inverter else { return Some(false) };
    let Node { not_first, not_last, .. } = tree.node(node);
    let barred = |bars: &[u64], end| {
        let words = bars.iter().zip(ends.barred(*slack, end));
        words.map(|(bars, tight)| (bars | tight).count_ones() as usize).sum::<usize>()
    };
    let (first, last) = (barred(not_first, End::First), barred(not_last, End::Last));
    if first.max(last) == tree.moves {
        return None;
    } else if last > first {
        let (inverse, bars) = node.split_at_mut(key.len());
        let (not_first, not_last) =
            bars[..2 * tree.automaton.words].split_at_mut(tree.automaton.words);
        inverter.invert(key, inverse);
        not_first.swap_with_slice(not_last);
        *slack = ends.inverted(*slack);
    }
    Some(last > first)
}
