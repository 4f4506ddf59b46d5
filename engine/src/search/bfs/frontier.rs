//! Breadth-first search over keys, for spaces too large or too sparse to index.
//!
//! Duplicates are found late. A step deals the children of a layer into buckets by hash, and then
//! sieves each bucket against the same bucket of the earlier layers, in cache. So memory is read
//! and written in streams, no lock is taken for a key, and a stored state costs only its key.
//! When the children do not fit at once, the layer is expanded again for each range of buckets.

use itertools::Itertools;
use rayon::prelude::*;

use super::census::Census;
use super::graph::KeyGraph;
use super::layer::{Bucket, Layer, owner_of};
use super::scatter::Pass;
use super::sieve::{scratch_bytes, sieve};
use super::sweep::Sweep;
use super::team::Team;
use crate::packed::Buffer;
use crate::search::SearchError;
use crate::{Control, Stop};

/// The words that a bucket should have to sieve, so that its table stays in L2.
const BUCKET_WORDS: usize = 1 << 14;
/// With more buckets than this, dealing misses the cache more than sieving would.
const MAX_BITS: u32 = 12;

/// The most words that a rank sends in one exchange.
const PARCEL_WORDS: usize = 1 << 19;

/// The arena that a frugal search keeps to, if that takes only so many passes.
const FRUGAL_WORDS: usize = 1 << 27;
const FRUGAL_PASSES: usize = 3;

/// What a step leaves in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Every layer, so that paths can be traced.
    All,
    /// The layers that the next step needs.
    Needed,
    /// Nothing new: the layer is only counted, and no step may follow.
    Count,
}

pub(crate) struct Frontier {
    /// The latest layers, or all of them.
    layers: Vec<Layer>,
    depth: usize,
    bytes: usize,
    /// If edges run both ways, a child is new or lies in one of the last two layers.
    undirected: bool,
    /// Whether children are so cheap that making them again beats touching fresh memory.
    frugal: bool,
    team: Team,
}

/// Buckets are small enough for the cache, and for sieving them to take little of the `free` bytes.
pub(super) fn bucket_bits(load: usize, words: usize, free: usize, ranks: usize) -> u32 {
    let scratch = load.saturating_mul(scratch_bytes(words) * rayon::current_num_threads());
    let buckets = (load / BUCKET_WORDS * words.min(4)).max(scratch / (free / 8 + 1));
    buckets.min(1 << (MAX_BITS - ranks.ilog2().min(4))).next_power_of_two().ilog2()
}

impl Frontier {
    pub(crate) fn new(start: Vec<u64>, undirected: bool) -> Self {
        Self::shared(&start, undirected, Team::default())
    }

    fn shared(start: &[u64], undirected: bool, team: Team) -> Self {
        let ours = owner_of(start, team.ranks()) == team.rank();
        let first = Layer::new(start.len(), vec![if ours { start.into() } else { Box::default() }]);
        Self {
            bytes: first.bytes(),
            layers: vec![first],
            depth: 0,
            undirected,
            frugal: false,
            team,
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn last(&mut self) -> &mut Layer {
        self.layers.last_mut().expect("there is always a layer")
    }

    /// Finds the next layer, holding at most `budget` bytes. If it is empty or a limit is reached,
    /// the frontier stays as it was.
    pub(crate) fn advance(
        &mut self,
        graph: &dyn KeyGraph,
        keep: Keep,
        budget: usize,
        stage: &str,
        control: &Control,
    ) -> Result<Census, Stop> {
        // Alone, a frontier fails only by a limit.
        self.step(graph, keep, budget, stage, control).map_err(|error| match error {
            SearchError::Stopped(stop) => stop,
            _ => Stop::Cancelled,
        })
    }

    fn step(
        &mut self,
        graph: &dyn KeyGraph,
        keep: Keep,
        budget: usize,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError> {
        let first_old = if self.undirected { self.layers.len().saturating_sub(2) } else { 0 };
        let children = self.last().len().saturating_mul(graph.degree());
        let load = children.saturating_add(self.layers[first_old..].iter().map(Layer::len).sum());
        let scratch =
            load.saturating_mul(scratch_bytes(graph.words()) * rayon::current_num_threads());
        let free = budget.checked_sub(self.bytes).ok_or(Stop::Memory)?;
        let wanted =
            self.team.max(bucket_bits(load, graph.words(), free, self.team.ranks()) as usize)?
                as u32;
        let bits = self.layers[first_old..].iter().map(Layer::bits).fold(wanted, u32::max);
        self.layers[first_old..].iter_mut().for_each(|layer| layer.refine(bits));

        let room = free.checked_sub(scratch >> bits).ok_or(Stop::Memory)?;
        let step = Step {
            graph,
            old: &self.layers[first_old..],
            bits,
            keep,
            stage,
            frugal: self.frugal,
            team: &self.team,
            control,
        };
        let (census, buckets) = step.run(room)?;
        let census = self.team.sum(census)?;

        if census.keys > 0 && keep != Keep::Count {
            self.depth += 1;
            self.layers.push(Layer::new(graph.words(), buckets));
            self.bytes += self.last().bytes();
            if keep == Keep::Needed && self.undirected && self.layers.len() > 2 {
                self.bytes = self.bytes.saturating_sub(self.layers.remove(0).bytes());
            }
        }
        Ok(census)
    }

    /// The keys on a shortest path from the start to `key`, which is at `depth`, last first. Every
    /// layer must have been kept. Without a `reverse` graph, parents are found by trying them all.
    pub(crate) fn trace(
        &self,
        graph: &dyn KeyGraph,
        reverse: Option<&dyn KeyGraph>,
        key: &[u64],
        depth: usize,
    ) -> Option<Vec<Vec<u64>>> {
        let neighbours = |graph: &dyn KeyGraph, key: &[u64]| {
            let mut keys = Vec::new();
            graph.expand(key, &mut keys);
            keys.chunks(graph.words()).map(Vec::from).collect_vec()
        };
        let mut path = vec![key.to_vec()];
        for layer in self.layers[..depth].iter().rev() {
            let child = path.last()?;
            let parent = match reverse {
                Some(reverse) => neighbours(reverse, child).into_iter().find(|k| layer.contains(k)),
                None => layer
                    .keys()
                    .filter(|k| neighbours(graph, k).contains(child))
                    .min()
                    .map(Vec::from),
            };
            path.push(parent?);
        }
        Some(path)
    }
}

/// A frontier as a breadth-first search from the goal.
pub(super) struct KeySweep<'a> {
    graph: &'a dyn KeyGraph,
    frontier: Frontier,
    /// The bytes of the memory limit that the graph takes.
    reserved: usize,
}

impl<'a> KeySweep<'a> {
    pub(super) fn new(
        graph: &'a dyn KeyGraph,
        goal: &[u64],
        team: &Team,
        undirected: bool,
        reserved: usize,
    ) -> Self {
        Self { graph, frontier: Frontier::shared(goal, undirected, team.clone()), reserved }
    }

    /// Makes children more than once rather than hold gigabytes of them.
    pub(super) fn frugal(mut self, frugal: bool) -> Self {
        self.frontier.frugal = frugal;
        self
    }
}

impl Sweep for KeySweep<'_> {
    fn advance(
        &mut self,
        last: bool,
        stage: &str,
        control: &Control,
    ) -> Result<Census, SearchError> {
        let keep = if last { Keep::Count } else { Keep::Needed };
        let budget = control.memory().saturating_sub(self.reserved);
        let stepped = self.frontier.step(self.graph, keep, budget, stage, control);
        self.frontier.team.settle(stepped)
    }

    fn farthest(&self, limit: usize) -> Result<Vec<Vec<u64>>, SearchError> {
        let keys = self.frontier.layers.last().into_iter().flat_map(Layer::keys);
        Ok(keys.flat_map(|key| self.graph.members(key, limit)).take(limit).collect())
    }
}

/// One step, from the last of the `old` layers to the next.
struct Step<'a> {
    graph: &'a dyn KeyGraph,
    old: &'a [Layer],
    bits: u32,
    keep: Keep,
    stage: &'a str,
    frugal: bool,
    team: &'a Team,
    control: &'a Control,
}

impl Step<'_> {
    fn run(&self, room: usize) -> Result<(Census, Vec<Bucket>), SearchError> {
        let (parents, total) = (&self.old[self.old.len() - 1], 1 << self.bits);
        let (mut census, mut buckets, mut slack) = (Census::default(), Vec::new(), 1.03);
        let mut arena = Buffer::zeroed(0)?;
        while buckets.len() < total {
            let held = if self.keep == Keep::Count { 0 } else { census.keys as usize };
            let held = held * self.graph.words() * 8;
            // Buckets are alike, so those done show early whether the whole layer will fit.
            if held / buckets.len().max(1) * total > room {
                return Err(Stop::Memory.into());
            }
            let pass = self.plan(parents, buckets.len(), room.saturating_sub(held), slack)?;
            if !(pass.arena_words..=pass.arena_words / 8 * 9).contains(&arena.len()) {
                drop(arena);
                arena = Buffer::zeroed(pass.arena_words)?;
            }
            let progress = |share: f64| {
                let done = pass.buckets.start as f64 + share * pass.buckets.len() as f64;
                self.control.progress(self.stage, (done * 1e3 / total as f64) as u64, 1000);
            };
            let dealt = pass.run(self.graph, parents, &mut arena, self.control, &progress)?;
            let overflowed = self.team.max(usize::from(dealt.is_none()))? > 0;
            let Some(dealt) = dealt.filter(|_| !overflowed) else {
                slack *= 2.0;
                continue;
            };
            // Ranks trade a few buckets at a time, so that the parcels stay small.
            let ranks = self.team.ranks();
            let parcels = if ranks == 1 {
                1
            } else {
                self.team.max(pass.arena_words / PARCEL_WORDS.min(room / 8 / 64 + 1) + 1)?
            };
            for trays in dealt.chunks(pass.buckets.len().div_ceil(parcels) * ranks) {
                let first = buckets.len();
                let sieved: Vec<_> = self.team.deliver(trays, |ours| {
                    let sieved = ours
                        .into_par_iter()
                        .enumerate()
                        .map(|(at, runs)| self.sieve(first + at, &runs));
                    Ok(sieved.collect::<Result<_, Stop>>()?)
                })?;
                for (count, keys) in sieved {
                    census += count;
                    buckets.push(keys);
                }
            }
        }
        Ok((census, buckets))
    }

    /// The widest pass from bucket `first` whose children, and those of them that are kept, fit.
    fn plan(
        &self,
        parents: &Layer,
        first: usize,
        room: usize,
        slack: f64,
    ) -> Result<Pass, SearchError> {
        let limit = if self.keep == Keep::Count { room / 17 * 16 } else { room / 2 };
        let children = parents.len().saturating_mul(self.graph.degree() * self.graph.words());
        let frugal = (FRUGAL_WORDS / self.team.ranks())
            .max(children / FRUGAL_PASSES / 8 * 9)
            .saturating_mul(8);
        let limit = if self.frugal { limit.min(frugal) } else { limit };
        let left = (1usize << self.bits) - first;
        let widths = (1..=left).map(|passes| left.div_ceil(passes));
        let ranks = self.team.ranks();
        let pass = |width| {
            Pass::new(self.graph, parents.len(), self.bits, first..first + width, ranks, slack)
        };
        let widest = widths.into_iter().find(|&width| pass(width).arena_words <= limit / 8);
        Ok(pass(self.team.min(widest.ok_or(Stop::Memory)?)?))
    }

    fn sieve(&self, bucket: usize, children: &[&[u64]]) -> Result<(Census, Bucket), Stop> {
        self.control.check()?;
        let old = self.old.iter().map(|layer| &*layer.buckets()[bucket]).collect_vec();
        let new = sieve(self.graph.words(), &old, children);
        let keys = (new.len() / self.graph.words()) as u64;
        let census = Census { keys, states: self.graph.weigh(&new) };
        // A copy of the exact size leaves the scratch space whole for the next bucket.
        Ok((census, if self.keep == Keep::Count { Box::default() } else { new[..].into() }))
    }
}
