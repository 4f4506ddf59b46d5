//! The frontier search with its layers on disk, where they are also its checkpoints.
//!
//! A step reads the last layer, and deals as many children as fit into buckets. If that is not all
//! of them, each load is spilled as a run. Then a few buckets at a time are read back from all the
//! runs, sieved against the same buckets of the old layers, and appended to the new one. Every file
//! is written once from start to end, and read in long stretches.

mod codec;
mod spill;

use std::io::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use self::codec::Reader;
use self::spill::Spill;
use super::census::Census;
use super::folder::{Folder, Writer};
use super::graph::KeyGraph;
use super::layer::{Layer, owner_of};
use super::manifest::Entry;
use super::scatter::{Dealt, Pass};
use super::sieve::{scratch_bytes, sieve};
use super::step::bucket_bits;
use super::sweep::Sweep;
use super::team::Team;
use crate::packed::{Buffer, hash};
use crate::search::SearchError;
use crate::{Control, Stop};

/// With more buckets than this, a thread's open pages alone would fill a large arena.
const MAX_BITS: u32 = 18;
/// The most words in the arena, since fresh memory is no quicker than the disk's cache, and in the
/// buckets that are sieved together.
pub(super) const ARENA_WORDS: usize = 1 << 27;
const GROUP_WORDS: usize = 1 << 22;

pub(super) struct DiskSweep<'a> {
    graph: &'a dyn KeyGraph,
    goal: &'a [u64],
    folder: &'a Folder,
    team: &'a Team,
    /// The layers that the next step needs. There are none until the goal's is written.
    layers: Vec<Entry>,
    depth: usize,
}

impl<'a> DiskSweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        goal: &'a [u64],
        folder: &'a Folder,
        team: &'a Team,
    ) -> Self {
        Self { graph, goal, folder, team, layers: Vec::new(), depth: 0 }
    }

    fn create(&self, depth: usize, bits: u32) -> io::Result<Writer> {
        let mut writer = self.folder.create(format!("{depth}.layer"))?;
        codec::write_header(writer.out(), self.graph.words(), bits).map(|()| writer)
    }

    fn open(&self, layer: &Entry) -> io::Result<Reader> {
        Reader::open(self.folder.path(&layer.name), self.graph.words())
    }

    fn begin(&mut self) -> io::Result<()> {
        if self.layers.is_empty() {
            let (ours, mut writer) =
                (owner_of(self.goal, self.team.ranks()) == self.team.rank(), self.create(0, 0)?);
            let keys = if ours { self.goal.to_vec() } else { Vec::new() };
            writer.out().write_all(&codec::encode(keys, self.graph.words()))?;
            self.layers.push(writer.finish(ours.into())?);
        }
        Ok(())
    }

    /// Picks sizes that every rank agrees on, and that fit in `room` bytes.
    fn sizes(&self, old: &[Reader], room: usize) -> Result<Sizes, SearchError> {
        let (graph, team, words) = (self.graph, self.team, self.graph.words());
        let parents = self.layers.last().map_or(0, |layer| layer.keys as usize);
        let stored = self.layers.iter().map(|layer| layer.keys as usize).sum::<usize>();
        let load = team.max(parents.saturating_mul(graph.degree()).saturating_add(stored))?;
        let room = team.min(room)?;
        // Each thread needs room to sieve a bucket.
        let least = (scratch_bytes(load, words) / (room / 4 + 1)).next_power_of_two().ilog2();
        let bits = old.iter().map(|layer| layer.bits).fold(least, u32::max);
        let bits =
            team.max(bits.max(bucket_bits(load, words, room, team.ranks())) as usize)? as u32;
        if bits > MAX_BITS {
            return Err(Stop::Memory.into());
        }
        // A group of buckets is held several times over: read, sent, received, sieved and coded.
        let group = GROUP_WORDS.min(room / 8 / 24) / (((load * words) >> bits) + 16 * old.len());
        let files = spill::MAX_FILES.min(1 << bits);
        let group = (1 << group.max(1).ilog2()).min((1 << bits) / files);
        let pass = |parents| Pass::new(graph, parents, bits, 0..1 << bits, team.ranks(), 1.0);
        let fits = |&parents: &usize| {
            pass(parents).arena_words + parents * words * 2 <= ARENA_WORDS.min(room / 8 / 2)
        };
        let mut fewer =
            std::iter::successors(Some(parents), |&own| (own > 1).then(|| own - own.div_ceil(8)));
        let at_once = fewer.find(fits).ok_or(Stop::Memory)?;
        Ok(Sizes { parents, at_once, pass: pass(at_once), files, group })
    }

    fn step(&mut self, last: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let (graph, words, folder) = (self.graph, self.graph.words(), self.folder);
        let failed = |error| folder.failure(&error);
        self.begin().map_err(failed)?;
        let old: Vec<Reader> =
            self.layers.iter().map(|layer| self.open(layer)).try_collect().map_err(failed)?;
        let Sizes { parents, at_once, pass, files, group } = self.sizes(&old, control.memory())?;
        let (ranks, buckets) = (self.team.ranks(), pass.buckets.len());
        let mut reader = self.open(&self.layers[self.layers.len() - 1]).map_err(failed)?;
        let writer =
            (!last).then(|| self.create(self.depth + 1, pass.bits)).transpose().map_err(failed)?;
        let mut merge =
            Merge { sweep: self, old, bits: pass.bits, writer, census: Census::default() };
        let mut take = |first: usize, trays: &[Vec<&[u64]>]| {
            control.check()?;
            control.progress(stage, (buckets + first) as u64, 2 * buckets as u64);
            merge.take(first..first + group, trays)
        };

        let (mut arena, mut keys) = (Buffer::zeroed(pass.arena_words)?, Vec::new());
        let mut spill = Spill::new(folder, files, buckets * ranks);
        for first in (0..parents.max(1)).step_by(at_once.max(1)) {
            reader.fill(&mut keys, at_once * words).map_err(failed)?;
            let later = keys.split_off(keys.len().min(at_once * words));
            let load = Layer::new(words, vec![std::mem::replace(&mut keys, later).into()]);
            let progress = |share: f64| {
                control.progress(
                    stage,
                    (first as f64 + share * at_once as f64) as u64,
                    2 * parents as u64,
                );
            };
            let dealt = pass
                .run(graph, &load, &mut arena, control, &progress)?
                .ok_or(SearchError::Inconsistent)?;
            if at_once < parents {
                spill.write(&dealt).map_err(failed)?;
            } else {
                (0..)
                    .step_by(group)
                    .zip(dealt.chunks(group * ranks))
                    .try_for_each(|(first, trays)| take(first, trays))?;
            }
        }
        drop(arena);
        for first in (0..buckets).step_by(group).filter(|_| at_once < parents) {
            take(
                first,
                &spill.read(first * ranks..(first + group) * ranks, &mut keys).map_err(failed)?,
            )?;
        }

        let Merge { writer, census, .. } = merge;
        let layer = writer.map(|writer| writer.finish(census.keys)).transpose().map_err(failed)?;
        let census = self.team.sum(census)?;
        if let Some(layer) = layer.filter(|_| census.keys > 0) {
            self.depth += 1;
            self.layers.push(layer);
            self.layers.drain(..if graph.is_undirected() { self.layers.len() - 2 } else { 0 });
        }
        Ok(census)
    }
}

struct Sizes {
    /// This rank's parents, and how many of them are expanded at once.
    parents: usize,
    at_once: usize,
    pass: Pass,
    /// The files that runs are split over, and the buckets that are sieved together.
    files: usize,
    group: usize,
}

/// The second half of a step.
struct Merge<'s, 'a> {
    sweep: &'s DiskSweep<'a>,
    old: Vec<Reader>,
    bits: u32,
    writer: Option<Writer>,
    census: Census,
}

impl Merge<'_, '_> {
    fn take(&mut self, buckets: Range<usize>, trays: &[Vec<&[u64]>]) -> Result<(), SearchError> {
        let DiskSweep { graph, team, folder, .. } = *self.sweep;
        let (bits, keep, failed) =
            (self.bits, self.writer.is_some(), |error| folder.failure(&error));
        let old = self.old.par_iter_mut().map(|layer| layer.buckets(buckets.clone(), bits));
        let old = old.collect::<io::Result<Vec<_>>>().map_err(failed)?;
        let one = |(at, children): (usize, Vec<&[u64]>)| {
            let old = old.iter().map(|layer| &layer[at][..]).collect_vec();
            let (census, new) = sieve(graph, &old, &children);
            (census, if keep { codec::encode(new, graph.words()) } else { Vec::new() })
        };
        let sieved: Vec<_> = team.deliver(trays, |ours: Dealt<'_>| {
            Ok(ours.into_par_iter().enumerate().map(one).collect())
        })?;
        for (census, bytes) in sieved {
            self.census += census;
            self.writer
                .iter_mut()
                .try_for_each(|writer| writer.out().write_all(&bytes))
                .map_err(failed)?;
        }
        Ok(())
    }
}

impl Sweep for DiskSweep<'_> {
    fn advance(
        &mut self,
        last: bool,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError> {
        self.team.settle(self.step(last, stage, control))
    }

    fn farthest(&self, limit: usize) -> Result<Vec<Vec<u64>>, SearchError> {
        let (mut keys, words) = (Vec::new(), self.graph.words());
        let read = |layer| self.open(layer)?.fill(&mut keys, limit.saturating_mul(words));
        self.layers.last().map(read).transpose().map_err(|error| self.folder.failure(&error))?;
        Ok(keys.chunks(words).flat_map(|key| self.graph.members(key, limit)).take(limit).collect())
    }

    fn layout(&self) -> u64 {
        hash(&self.graph.sample(self.goal))
    }

    fn save(&mut self, _: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        self.begin().map(|()| (self.depth, self.layers.clone()))
    }

    fn load(&mut self, _: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        (self.depth, self.layers) = (depth, files.to_vec());
        Ok(())
    }
}
