//! The frontier search with its layers on disk, where they are also its checkpoints.
//!
//! A step reads the last layer, and deals as many children as fit into buckets. If that is not all
//! of them, each load is spilled as a run. Then a few buckets at a time are read back from all the
//! runs, sieved against the same buckets of the old layers, and appended to the new one. Every file
//! is written once from start to end, and read in long stretches.
//!
//! With one-way moves every layer is old. The earliest stay in memory as far as they fit, so that a
//! deep search does not read them all again for each step.

mod codec;
mod spill;

use std::io::{self, Write};

use itertools::Itertools;

use self::codec::Reader;
use self::spill::Spill;
use super::census::Census;
use super::folder::Folder;
use super::graph::{KeyGraph, Keys};
use super::layer::{Layer, owned};
use super::manifest::Entry;
use super::scatter::{Dealt, Pass};
use super::sieve::{scratch_bytes, sieve};
use super::step::bucket_bits;
use super::summed::Writer;
use super::sweep::Sweep;
use super::team::Team;
use super::visited::{RECENT_LAYERS, Visited};
use crate::packed::{Buffer, hash};
use crate::search::SearchError;
use crate::{Control, Stop, parallel};

/// With more buckets than this, a thread's open pages alone would fill a large arena.
const MAX_BITS: u32 = 18;
/// The most words in the arena, since fresh memory is no quicker than the disk's cache, and in the
/// buckets that are sieved together.
pub(super) const ARENA_WORDS: usize = 1 << 27;
const GROUP_WORDS: usize = 1 << 22;
/// A group of buckets is held several times over: read, sent, received, sieved and coded. So it may
/// take only one part in so many of the memory.
const GROUP_SHARE: usize = 24;
/// The same for the layers that stay in memory.
const VISITED_SHARE: usize = 4;

pub(super) struct DiskSweep<'a> {
    graph: &'a dyn KeyGraph,
    goal: &'a [u64],
    folder: &'a Folder,
    team: &'a Team,
    /// The layers that the next step needs. There are none until the goal's is written.
    layers: Vec<Entry>,
    /// The keys of the first `held` of them.
    visited: Visited,
    held: usize,
    depth: usize,
}

impl<'a> DiskSweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        goal: &'a [u64],
        folder: &'a Folder,
        team: &'a Team,
    ) -> Self {
        Self {
            graph,
            goal,
            folder,
            team,
            layers: Vec::new(),
            visited: Visited::default(),
            held: 0,
            depth: 0,
        }
    }

    fn create(&self, depth: usize, bits: u32) -> io::Result<Writer> {
        let mut writer = self.folder.create(depth, "layer")?;
        codec::write_header(&mut writer, self.graph.words(), bits).map(|()| writer)
    }

    fn open(&self, layer: &Entry) -> io::Result<Reader> {
        Reader::open(self.folder.read(layer), self.graph.words())
    }

    /// At least the first `count` keys of a layer, or all that it has.
    fn first_keys(&self, layer: &Entry, count: usize) -> io::Result<Vec<u64>> {
        let mut reader = self.open(layer)?;
        let mut keys = Vec::new();
        reader.fill(&mut keys, count.min(layer.keys as usize) * self.graph.words())?;
        reader.finish().map(|()| keys)
    }

    fn begin(&mut self) -> io::Result<()> {
        if self.layers.is_empty() {
            let keys = owned(self.goal, self.graph.words(), self.team);
            let count = keys.len() / self.graph.words();
            let mut writer = self.create(0, 0)?;
            writer.write_all(&codec::encode(keys, self.graph.words()))?;
            self.layers.push(writer.finish(count as u64)?);
        }
        Ok(())
    }

    /// Takes old layers into memory, as far as they fit.
    fn hold_old_layers(&mut self, control: &Control) -> Result<(), SearchError> {
        let words = self.graph.words();
        while self.layers.len() - self.held > RECENT_LAYERS {
            let layer = &self.layers[self.held];
            let keys = self.visited.len().saturating_add(layer.keys as usize);
            if Visited::most_bytes(keys, words) > control.memory() / VISITED_SHARE {
                break;
            }
            control.check()?;
            let keys = self.first_keys(layer, usize::MAX);
            let keys = keys.map_err(|error| self.folder.failure(&error))?;
            self.visited.insert(&Layer::new(words, vec![keys.into()]));
            self.held += 1;
        }
        Ok(())
    }

    /// Picks sizes that every rank agrees on, and that fit in `room` bytes.
    fn sizes(&self, old: &[Reader], room: usize) -> Result<Sizes, SearchError> {
        let Self { graph, team, .. } = *self;
        let words = graph.words();
        let parents = self.layers.last().map_or(0, |layer| layer.keys as usize);
        let stored = self.layers[self.held..].iter().map(|layer| layer.keys as usize).sum();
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
        let bucket_words = ((load * words) >> bits) + 16 * team.max(old.len())?;
        let group = GROUP_WORDS.min(room / 8 / GROUP_SHARE) / bucket_words;
        let files = spill::MAX_FILES.min(1 << bits);
        let group = (1 << group.max(1).ilog2()).min((1 << bits) / files);
        let pass = |parents| Pass::new(graph, parents, bits, 0..1 << bits, team.ranks(), 1.0);
        let fits = |&parents: &usize| {
            pass(parents).bytes() + parents * words * 16 <= (ARENA_WORDS * 8).min(room / 2)
        };
        let mut fewer =
            std::iter::successors(Some(parents), |&own| (own > 1).then(|| own - own.div_ceil(8)));
        let at_once = fewer.find(fits).ok_or(Stop::Memory)?;
        Ok(Sizes { parents, at_once, pass: pass(at_once), files, group })
    }

    fn step(&mut self, last: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let folder = self.folder;
        let failed = |error| folder.failure(&error);
        self.begin().map_err(failed)?;
        self.hold_old_layers(control)?;
        let old = self.layers[self.held..].iter().map(|layer| self.open(layer));
        let old: Vec<Reader> = old.try_collect().map_err(failed)?;
        let sizes = self.sizes(&old, control.memory().saturating_sub(self.visited.bytes()))?;
        let writer = (!last).then(|| self.create(self.depth + 1, sizes.pass.bits));
        let mut merge = Merge {
            sweep: self,
            sizes: &sizes,
            old,
            writer: writer.transpose().map_err(failed)?,
            census: Census::default(),
            done: 0,
            stage,
            control,
        };
        self.expand_into(&mut merge)?;

        let (census, layer) = merge.finish().map_err(failed)?;
        let census = self.team.sum(census)?;
        if let Some(layer) = layer.filter(|_| census.keys > 0) {
            self.depth += 1;
            self.layers.push(layer);
            if self.graph.is_undirected() {
                self.layers.drain(..self.layers.len() - 2);
            }
        }
        Ok(census)
    }

    /// Gives `merge` the children of the last layer, by way of the disk if they do not fit at once.
    fn expand_into(&self, merge: &mut Merge<'_, '_>) -> Result<(), SearchError> {
        let Merge { sizes, stage, control, .. } = *merge;
        let Sizes { parents, at_once, ref pass, files, group } = *sizes;
        let failed = |error| self.folder.failure(&error);
        let words = self.graph.words();
        let ranks = self.team.ranks();
        let mut reader = self.open(&self.layers[self.layers.len() - 1]).map_err(failed)?;
        let mut spill = (at_once < parents)
            .then(|| Spill::new(self.folder, files, pass.buckets.len() * ranks, group * ranks));
        let mut arena = Buffer::zeroed(pass.arena_words)?;
        let mut keys = Vec::new();
        for first in (0..parents.max(1)).step_by(at_once.max(1)) {
            reader.fill(&mut keys, at_once * words).map_err(failed)?;
            let later = keys.split_off(keys.len().min(at_once * words));
            let load = Layer::new(words, vec![std::mem::replace(&mut keys, later).into()]);
            let progress = |share: f64| {
                let done = first as f64 + share * at_once as f64;
                control.progress(stage, done as u64, 2 * parents as u64);
            };
            let dealt = pass.run(self.graph, &load, &mut arena, control, &progress)?;
            let dealt = dealt.ok_or(SearchError::Inconsistent)?;
            match &mut spill {
                Some(spill) => spill.write(&dealt).map_err(failed)?,
                None => dealt.chunks(group * ranks).try_for_each(|trays| merge.take(trays))?,
            }
        }
        drop(arena);
        reader.finish().map_err(failed)?;
        if let Some(mut spill) = spill {
            for _ in 0..pass.buckets.len() / group {
                merge.take(&spill.read(&mut keys).map_err(failed)?)?;
            }
        }
        Ok(())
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
    sizes: &'s Sizes,
    old: Vec<Reader>,
    writer: Option<Writer>,
    census: Census,
    /// The buckets that have been sieved.
    done: usize,
    stage: &'s str,
    control: &'s Control,
}

impl Merge<'_, '_> {
    /// Sieves the next group of buckets.
    fn take(&mut self, trays: &[Vec<&[u64]>]) -> Result<(), SearchError> {
        let DiskSweep { graph, team, folder, ref visited, .. } = *self.sweep;
        let Sizes { ref pass, group, .. } = *self.sizes;
        let failed = |error| folder.failure(&error);
        let buckets = pass.buckets.len();
        self.control.check()?;
        self.control.progress(self.stage, (buckets + self.done) as u64, 2 * buckets as u64);
        self.done += group;

        let old = parallel::try_map(&mut self.old, |layer| layer.buckets(group, pass.bits));
        let old = old.map_err(failed)?;
        let keep = self.writer.is_some();
        let one = |(at, children): (usize, Vec<&[u64]>)| {
            let old = old.iter().map(|layer| &layer[at][..]).collect_vec();
            let (census, new) = sieve(graph, &old, visited, &children)?;
            Ok((census, if keep { codec::encode(new, graph.words()) } else { Vec::new() }))
        };
        let sieved: Vec<_> = team.deliver(trays, |ours: Dealt<'_>| {
            parallel::try_map(ours.into_iter().enumerate(), one)
        })?;
        for (census, bytes) in sieved {
            self.census += census;
            if let Some(writer) = &mut self.writer {
                writer.write_all(&bytes).map_err(failed)?;
            }
        }
        Ok(())
    }

    /// This rank's part of the new layer, and its file unless it was only counted.
    fn finish(self) -> io::Result<(Census, Option<Entry>)> {
        self.old.into_iter().try_for_each(Reader::finish)?;
        let layer = self.writer.map(|writer| writer.finish(self.census.keys)).transpose()?;
        Ok((self.census, layer))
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

    fn farthest(&self, wanted: usize) -> Result<Keys<'_>, SearchError> {
        let keys = match self.layers.last() {
            Some(layer) => self.first_keys(layer, wanted),
            // Nothing was written, so the search ends where it began. One rank speaks for all.
            None if self.team.rank() == 0 => Ok(self.goal.to_vec()),
            None => Ok(Vec::new()),
        };
        let keys = keys.map_err(|error| self.folder.failure(&error))?;
        let words = self.graph.words();
        let starts = (0..keys.len()).step_by(words);
        Ok(Box::new(starts.flat_map(move |start| self.graph.members(&keys[start..][..words]))))
    }

    fn sample(&self) -> Result<u64, Stop> {
        self.graph.sample(self.goal).map(|keys| hash(&keys))
    }

    fn files(&self) -> Vec<&str> {
        self.layers.iter().map(|entry| &entry.name[..]).collect()
    }

    fn save(&mut self, _: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        self.begin().map(|()| (self.depth, self.layers.clone()))
    }

    fn load(&mut self, _: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        self.depth = depth;
        self.layers = files.to_vec();
        Ok(())
    }
}
