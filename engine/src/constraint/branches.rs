//! The tree of conflict-free sets of a given size, by branch and bound.
//!
//! Each step takes a vertex or gives it up. A branch can gain at most one vertex from each clique
//! that still has one free, and is dropped when that cannot reach the size. The clique with the
//! fewest free vertices goes first, so that dead ends show early.

use rand::prelude::*;

use super::{CliqueCover, ConflictGraph};
use crate::control::MAX_COUNT_NANOS;
use crate::group::random;
use crate::{Control, Stop};

/// The words of bit sets that are read between two looks at the clock.
const BATCH: usize = 1 << 18;
/// An estimate ends after so many descents, or sooner if they have read so many words.
const DESCENTS: usize = 256;
const DESCENT_WORDS: usize = 1 << 26;

/// Some vertices, and those that may yet join them.
#[derive(Clone)]
pub(super) struct Branch {
    chosen: Vec<usize>,
    free: Vec<u64>,
}

pub(super) struct Tree<'a> {
    neighbours: VertexSets,
    cliques: VertexSets,
    pub(super) root: Branch,
    control: &'a Control,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        graph: &ConflictGraph,
        cover: &CliqueCover,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let vertices = graph.graph().node_count();
        let bound = cover.cliques().len();
        let words = vertices.div_ceil(64).max(1);
        let sets = vertices + (bound + 1) * (rayon::current_num_threads() + 1);
        if sets.saturating_mul(words * size_of::<u64>()) > control.memory() {
            return Err(Stop::Memory);
        }
        let mut neighbours = VertexSets::new(vertices, words);
        for (a, b) in graph.conflicts() {
            neighbours.insert(a, b);
            neighbours.insert(b, a);
        }
        let mut cliques = VertexSets::new(bound, words);
        let mut all = VertexSets::new(1, words);
        for (clique, members) in cover.cliques().iter().enumerate() {
            for &vertex in members {
                cliques.insert(clique, vertex);
                all.insert(0, vertex);
            }
        }
        let root = Branch { chosen: Vec::new(), free: all.bits };
        Ok(Self { neighbours, cliques, root, control })
    }

    /// Visits each set of `size` vertices in `branch`, in increasing order.
    pub(super) fn for_each_set<E: From<Stop>>(
        &self,
        branch: &Branch,
        size: usize,
        mut visit: impl FnMut(&[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut set = Vec::new();
        self.walk(branch, size - branch.chosen.len(), size, |chosen, _| {
            chosen.clone_into(&mut set);
            set.sort_unstable();
            visit(&set)
        })
    }

    /// At least `wanted` branches, if there are so many, that share out the sets of `size` vertices.
    pub(super) fn split(&self, size: usize, wanted: usize) -> Result<Vec<Branch>, Stop> {
        let mut branches = vec![self.root.clone()];
        for _ in 0..size {
            if branches.len() >= wanted {
                break;
            }
            let children = branches.iter().map(|branch| self.children(branch, size));
            branches = children.collect::<Result<Vec<_>, _>>()?.concat();
        }
        Ok(branches)
    }

    /// Whether every set of `size` vertices can be visited in reasonable time, if a visit takes
    /// `visit` nanoseconds and a word of a bit set takes one.
    ///
    /// This is Knuth's estimate: a random descent supposes that the branches which it passes by are
    /// like the one that it takes.
    pub(super) fn is_feasible(&self, size: usize, visit: f64) -> Result<bool, Stop> {
        let mut rng = random::seeded();
        let step = 2 * self.cliques.bits.len();
        let mut cost = 0.0;
        let mut descents = 0;
        let mut words = 0;
        while descents < DESCENTS && words < DESCENT_WORDS {
            let mut branch = self.root.clone();
            let mut width = 1.0;
            while branch.chosen.len() < size {
                cost += 2.0 * width * step as f64;
                if cost > MAX_COUNT_NANOS * DESCENTS as f64 {
                    return Ok(false);
                }
                let children = self.children(&branch, size)?;
                words += step * (children.len() + 1);
                width *= children.len() as f64;
                let Some(child) = children.choose(&mut rng) else { break };
                branch = child.clone();
            }
            cost += width * visit;
            descents += 1;
        }
        Ok(cost <= MAX_COUNT_NANOS * descents as f64)
    }

    fn children(&self, branch: &Branch, size: usize) -> Result<Vec<Branch>, Stop> {
        let mut children = Vec::new();
        self.walk(branch, 1, size, |chosen, free| {
            children.push(Branch { chosen: chosen.to_vec(), free: free.to_vec() });
            Ok::<(), Stop>(())
        })?;
        Ok(children)
    }

    /// Visits the branches with `more` vertices than `branch` that might grow to `size`.
    fn walk<E: From<Stop>>(
        &self,
        branch: &Branch,
        more: usize,
        size: usize,
        mut visit: impl FnMut(&[usize], &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        // Set d of `free` holds the vertices that may join once d more have been chosen.
        let mut free = VertexSets::new(more + 1, branch.free.len());
        free.bits[..branch.free.len()].copy_from_slice(&branch.free);
        let mut chosen = branch.chosen.clone();
        let mut work = BATCH;
        loop {
            work += self.cliques.bits.len() + 1;
            if work > BATCH {
                self.control.check()?;
                work = 0;
            }
            let depth = chosen.len() - branch.chosen.len();
            let (open, next) = self.cliques.tightest(free.get(depth));
            if chosen.len() + open >= size {
                if depth == more {
                    visit(&chosen, free.get(depth))?;
                } else if let Some(vertex) = next {
                    free.branch(depth, vertex, self.neighbours.get(vertex));
                    chosen.push(vertex);
                    continue;
                }
            }
            if depth == 0 {
                return Ok(());
            }
            chosen.pop();
        }
    }
}

/// Bit sets of one length, end to end.
struct VertexSets {
    bits: Vec<u64>,
    words: usize,
}

impl VertexSets {
    fn new(sets: usize, words: usize) -> Self {
        Self { bits: vec![0; sets * words], words }
    }

    fn get(&self, set: usize) -> &[u64] {
        &self.bits[set * self.words..][..self.words]
    }

    fn insert(&mut self, set: usize, vertex: usize) {
        self.bits[set * self.words + vertex / 64] |= 1 << (vertex % 64);
    }

    /// Takes `vertex` out of `set`, and makes the next set what remains, less `neighbours`.
    fn branch(&mut self, set: usize, vertex: usize, neighbours: &[u64]) {
        let (without, with) = self.bits[set * self.words..].split_at_mut(self.words);
        without[vertex / 64] &= !(1 << (vertex % 64));
        for (with, without, neighbours) in itertools::izip!(with, without, neighbours) {
            *with = *without & !neighbours;
        }
    }

    /// How many sets meet `free`, and a free vertex of the one that meets it least.
    fn tightest(&self, free: &[u64]) -> (usize, Option<usize>) {
        let mut open = 0;
        let mut fewest = u32::MAX;
        let mut tightest = &[][..];
        for set in self.bits.chunks_exact(self.words) {
            let shared = set.iter().zip(free).map(|(a, b)| (a & b).count_ones()).sum();
            open += usize::from(shared > 0);
            if (1..fewest).contains(&shared) {
                (fewest, tightest) = (shared, set);
            }
        }
        let mut shared = tightest.iter().zip(free).map(|(a, b)| a & b).enumerate();
        let first = shared.find(|&(_, bits)| bits != 0);
        (open, first.map(|(word, bits)| 64 * word + bits.trailing_zeros() as usize))
    }
}
