//! Breadth-first search over any numbering of keys.
//!
//! Each key of a layer is unranked and expanded, and each child ranked. That is slower than an index
//! of cosets, but needs no group: it serves rules, plugins' own ranks, and counts of classes.
//! Where the ranks fall into `fibres`, a step ranks nothing.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::census::Census;
use super::cost::Work;
use super::distances::DepthPlanes;
use super::fibres::Fibres;
use super::folder::Folder;
use super::graph::{KeyGraph, Keys};
use super::manifest::Entry;
use super::marks::{CELL, Marks, Store};
use super::sweep::Sweep;
use crate::index::KeyIndex;
use crate::packed::hash;
use crate::search::SearchError;
use crate::{Control, Stop};

/// How many children ahead the marks are fetched.
const LOOKAHEAD: usize = 16;
/// The children that are made at a time.
const BURST: usize = 4096;

pub(super) struct RankSweep<'a> {
    ranked: RankedGraph<'a>,
    fibres: Option<Fibres>,
    goal: &'a [u64],
    store: Store,
    depth: usize,
}

#[derive(Clone, Copy)]
struct RankedGraph<'a> {
    graph: &'a dyn KeyGraph,
    index: &'a dyn KeyIndex,
}

impl<'a> RankSweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        index: &'a dyn KeyIndex,
        work: &Work,
        goal: &'a [u64],
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut store = Store::new(index.size(), control)?;
        store.marks().put(index.rank(goal), 0);
        let fibres = matches!(work, Work::Fibres(..)).then(|| Fibres::new(graph, index, control));
        let fibres = fibres.transpose()?;
        Ok(Self { ranked: RankedGraph { graph, index }, fibres, goal, store, depth: 0 })
    }

    /// Adds the last layer to `depths`, which has a place for each rank.
    pub(super) fn record(&mut self, depths: &mut DepthPlanes) -> Result<(), Stop> {
        let depth = self.depth;
        let marks = self.store.marks();
        depths.add(|chunks, add| {
            for part in
                marks.busy_parts(chunks.start as u64 * CELL..chunks.end as u64 * CELL, depth)
            {
                marks.for_each_cell(part, depth, |first, bits| {
                    add((first / CELL) as usize, &[bits]);
                });
            }
        })
    }
}

impl RankedGraph<'_> {
    fn keys(self, ranks: &[u64]) -> Vec<u64> {
        let mut keys = vec![0; ranks.len() * self.graph.words()];
        let each = keys.chunks_mut(self.graph.words()).zip(ranks);
        each.for_each(|(key, &rank)| self.index.unrank(rank, key));
        keys
    }

    /// Puts the new children of `parents` at `depth`, and counts them.
    fn visit(self, parents: &[u64], marks: &Marks<'_>, depth: usize) -> Result<Census, Stop> {
        let words = self.graph.words();
        let mut children = Vec::new();
        let mut new = Vec::new();
        self.graph.expand(&self.keys(parents), &mut children)?;
        let ranks = children.chunks_exact(words).map(|key| self.index.rank(key)).collect_vec();
        for (at, (key, &rank)) in children.chunks_exact(words).zip(&ranks).enumerate() {
            if let Some(&ahead) = ranks.get(at + LOOKAHEAD) {
                marks.prefetch(ahead);
            }
            if !marks.is_seen(rank) && marks.put(rank, depth) {
                new.extend_from_slice(key);
            }
        }
        Census::of(self.graph, &new)
    }
}

impl Sweep for RankSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let Self { ranked, depth, .. } = *self;
        let marks = &self.store.marks();
        // The layer before the last goes only now, since the last stays if no other follows it.
        marks.retire(depth + 1);
        let tasks = marks.busy_tasks(depth);
        let done = AtomicUsize::new(0);
        let burst = (BURST / ranked.graph.degree().max(1)).max(8);
        let task = |range: &Range<u64>| {
            if let Some(fibres) = &self.fibres {
                control.check()?;
                control.progress(stage, done.fetch_add(1, Relaxed) as u64, tasks.len() as u64);
                let new = fibres.visit(range.clone(), marks, depth);
                return Ok(Census { keys: new, states: new.into() });
            }
            let mut parents = Vec::new();
            let mut census = Census::default();
            marks.list(range.clone(), depth, &mut parents);
            for parents in parents.chunks(burst) {
                control.check()?;
                control.progress(stage, done.load(Relaxed) as u64, tasks.len() as u64);
                census += ranked.visit(parents, marks, depth + 1)?;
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
        let members = |rank| self.ranked.graph.members(&self.ranked.keys(&[rank]));
        Ok(Box::new(self.store.layer(self.depth).flat_map(members)))
    }

    fn sample(&self) -> Result<u64, Stop> {
        let RankedGraph { graph, index } = self.ranked;
        let sample = graph.sample(self.goal)?;
        let ranks = sample.chunks(graph.words()).map(|key| index.rank(key));
        Ok(hash(&ranks.chain([index.size()]).collect_vec()))
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        Ok((self.depth, self.store.save(folder, self.depth)?))
    }

    fn load(&mut self, folder: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        self.depth = depth;
        self.store.load(folder, depth, &files[0])
    }
}
