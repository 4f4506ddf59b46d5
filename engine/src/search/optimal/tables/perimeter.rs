//! The perimeter: the states near the goal, as one Bloom filter for each distance.
//!
//! The search asks only whether a state may lie within so many moves, and a wrong yes costs only
//! time. So a state takes two bytes, whatever its size, and the last and largest layer is never
//! stored: the children of the one before are hashed as they are made.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{PruningTable, Recipe, Stored};
use crate::packed::{Buffer, hash, prefetch};
use crate::puzzle::Folding;
use crate::search::SearchError;
use crate::search::bfs::frontier::{Frontier, Keep};
use crate::search::bfs::graph::KeyGraph;
use crate::search::optimal::children::{Children, retain};
use crate::{Control, Stop, Table};

/// The bits that a key sets in its word. So many keys in a word then give one wrong yes in 200.
const BITS_A_KEY: u32 = 4;
pub(super) const KEYS_A_WORD: usize = 4;
/// The last filter may hold this many times more, to fit in memory.
pub(super) const CROWDING: usize = 2;
/// The keys whose words are prefetched together.
const GROUP: usize = 64;

pub(super) struct Perimeter {
    pub(super) filters: Table,
    pub(super) sizes: FilterSizes,
    /// Takes keys to those of the graph that was searched, if that was reduced by symmetry.
    pub(super) folding: Option<Arc<Folding>>,
}

/// All of a perimeter but the filters themselves.
#[derive(Clone)]
pub(crate) struct FilterSizes {
    /// Where each distance's filter starts, and where the last ends.
    starts: Vec<usize>,
    /// About how many keys lie at the last distance, or zero if it can go no deeper.
    pub(super) last: f64,
    /// About how many lie within it.
    pub(super) within: f64,
    /// The ratio of one layer to the one before.
    pub(super) growth: f64,
}

impl FilterSizes {
    pub(super) fn depth(&self) -> usize {
        self.starts.len() - 2
    }

    pub(super) fn bytes(&self) -> usize {
        self.starts[self.depth() + 1].saturating_mul(8)
    }

    pub(super) fn words(&self) -> Vec<u64> {
        let counts = [self.last, self.within, self.growth].map(f64::to_bits);
        counts.into_iter().chain(self.starts.iter().map(|&start| start as u64)).collect()
    }

    pub(super) fn read(words: &[u64]) -> Option<Self> {
        let (counts, starts) = words.split_first_chunk()?;
        let [last, within, growth] = counts.map(f64::from_bits);
        let sound = starts.len() >= 2 && starts.is_sorted_by(|a, b| a < b);
        let starts = starts.iter().map(|&start| start as usize).collect();
        sound.then_some(Self { starts, last, within, growth })
    }
}

impl Perimeter {
    /// Searches `graph` from `goal` to `depth`.
    pub(super) fn fill(
        graph: &dyn KeyGraph,
        goal: &[u64],
        depth: usize,
        folding: Option<Arc<Folding>>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let interior = Interior::search(graph, goal, depth, control)?;
        let sizes = interior.sizes(depth, control)?;
        let layers = interior.frontier.layers();
        let mut buffer = Buffer::zeroed(sizes.bytes() / 8)?;
        let words = buffer.atomic();
        let filters =
            sizes.starts.iter().tuple_windows().map(|(&a, &b)| &words[a..b]).collect_vec();
        for (distance, layer) in layers.iter().enumerate() {
            layer.runs().try_for_each(|keys| {
                filters[distance..].iter().for_each(|filter| add(filter, keys, graph.words()));
                control.check()
            })?;
        }
        if let Some(outermost) = filters.get(layers.len()) {
            interior.add_children(graph, outermost, control)?;
        }
        Ok(Self { filters: buffer.into(), sizes, folding })
    }

    fn prune(&self, children: &mut Children, depth: usize) {
        let Some(&[start, end]) = self.sizes.starts.get(depth..depth + 2) else { return };
        let filter = &self.filters[start..end];
        children.lookups += children.alive.len() as u64;
        let Children { words, ref keys, ref mut alive, addresses: ref mut hashes, .. } = *children;
        // The living keys are gathered and folded, and their hashes then take their places.
        hashes.clear();
        alive.iter().for_each(|&child| hashes.extend(&keys[child as usize * words..][..words]));
        if let Some(folding) = &self.folding {
            folding.fold(hashes);
        }
        (0..alive.len()).for_each(|at| hashes[at] = hash(&hashes[at * words..][..words]));
        let hashes = &hashes[..alive.len()];
        hashes.iter().for_each(|&hash| prefetch(&filter[word_of(hash, filter.len())]));
        retain(alive, |at, _| {
            bits_of(hashes[at]) & !filter[word_of(hashes[at], filter.len())] == 0
        });
    }
}

impl<State> PruningTable<State> for Perimeter {
    fn prune_keys(&self, children: &mut Children, depth: usize) {
        self.prune(children, depth);
    }

    fn folding(&self) -> Option<&Folding> {
        self.folding.as_deref()
    }

    fn horizon(&self) -> f64 {
        self.sizes.depth() as f64
    }

    fn bytes(&self) -> usize {
        self.sizes.bytes()
    }

    fn growth(&self) -> Option<f64> {
        Some(self.sizes.growth)
    }

    fn stored(&self) -> Option<Stored<'_>> {
        Some(Stored {
            recipe: Recipe::Perimeter(self.sizes.clone()),
            contents: format!("the states within {} moves", self.sizes.depth()),
            words: &self.filters,
        })
    }
}

/// The layers of a perimeter that are held as keys while it is filled: all but the last.
struct Interior {
    frontier: Frontier,
    growth: f64,
    /// Whether the search ran out of states.
    complete: bool,
}

impl Interior {
    fn search(
        graph: &dyn KeyGraph,
        goal: &[u64],
        depth: usize,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let mut frontier = Frontier::new(goal);
        let mut states = 1.0;
        let mut ratios = [graph.degree().max(1) as f64; 2];
        while frontier.depth() + 1 < depth && states > 0.0 {
            let census =
                frontier.advance(graph, Keep::All, &stage(frontier.depth() + 1), control)?;
            let before = std::mem::replace(&mut states, census.states.to_f64().unwrap_or(f64::MAX));
            ratios = [ratios[1], (states / before).max(1.0)];
        }
        // Some puzzles alternate between two ratios, and the first layer of any is atypical.
        let growth = if frontier.depth() < 3 { ratios[1] } else { ratios[0].max(ratios[1]) };
        Ok(Self { frontier, growth, complete: states == 0.0 })
    }

    /// Lays out the filters of a perimeter of this `depth` in the memory that is left.
    fn sizes(&self, depth: usize, control: &Control) -> Result<FilterSizes, Stop> {
        let mut sizes = self.frontier.layers().iter().map(|layer| layer.len()).collect_vec();
        if depth > 0 && !self.complete {
            sizes.push((sizes[sizes.len() - 1] as f64 * self.growth) as usize);
        }
        let room = control.memory().saturating_sub(self.frontier.bytes()) / 8;
        let mut starts = vec![0];
        let mut within = 0;
        for size in &sizes {
            within += size;
            let start = starts[starts.len() - 1];
            let words = within.div_ceil(KEYS_A_WORD);
            if start + words.div_ceil(CROWDING) > room {
                return Err(Stop::Memory);
            }
            starts.push((start + words).min(room));
        }
        let last = if self.complete { 0 } else { sizes[sizes.len() - 1] };
        Ok(FilterSizes { starts, last: last as f64, within: within as f64, growth: self.growth })
    }

    /// Adds the children of the last layer to `filter`.
    fn add_children(
        &self,
        graph: &dyn KeyGraph,
        filter: &[AtomicU64],
        control: &Control,
    ) -> Result<(), Stop> {
        let layers = self.frontier.layers();
        let parents = &layers[layers.len() - 1];
        let stage = stage(layers.len());
        let done = AtomicUsize::new(0);
        parents.runs().try_for_each_init(Vec::new, |children, keys| {
            for keys in keys.chunks(GROUP * graph.words()) {
                children.clear();
                graph.expand(keys, children)?;
                add(filter, children, graph.words());
            }
            let done = done.fetch_add(keys.len() / graph.words(), Relaxed);
            control.progress(&stage, done as u64, parents.len() as u64);
            control.check()
        })
    }
}

fn stage(depth: usize) -> String {
    format!("pruning table, depth {depth}")
}

fn add(filter: &[AtomicU64], keys: &[u64], words: usize) {
    for keys in keys.chunks(GROUP * words) {
        let mut hashes = [0; GROUP];
        hashes.iter_mut().zip(keys.chunks_exact(words)).for_each(|(own, key)| *own = hash(key));
        let hashes = &hashes[..keys.len() / words];
        hashes.iter().for_each(|&hash| prefetch(&filter[word_of(hash, filter.len())]));
        for &hash in hashes {
            filter[word_of(hash, filter.len())].fetch_or(bits_of(hash), Relaxed);
        }
    }
}

#[inline(always)]
fn word_of(hash: u64, words: usize) -> usize {
    ((u128::from(hash) * words as u128) >> 64) as usize
}

#[inline(always)]
fn bits_of(hash: u64) -> u64 {
    (0..BITS_A_KEY).fold(0, |bits, field| bits | 1 << ((hash >> (6 * field)) % 64))
}
