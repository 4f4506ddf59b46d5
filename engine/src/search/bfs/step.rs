//! One step of a frontier in memory: as many passes of `scatter` and `sieve` as its children need.

use itertools::Itertools;

use super::census::Census;
use super::graph::KeyGraph;
use super::layer::{Bucket, Layer};
use super::scatter::Pass;
use super::sieve::{scratch_bytes, sieve};
use super::team::Team;
use super::visited::Visited;
use crate::packed::Buffer;
use crate::search::SearchError;
use crate::{Control, Stop, parallel};

/// The words that a bucket should have to sieve, so that its table stays in L2.
const BUCKET_WORDS: usize = 1 << 14;
/// With more buckets than this, dealing misses the cache more than sieving would.
const MAX_BITS: u32 = 12;
/// The most words that a rank sends in one exchange.
const PARCEL_WORDS: usize = 1 << 19;
/// The arena that a frugal search keeps to, if that takes only so many passes.
const FRUGAL_WORDS: usize = 1 << 27;
const FRUGAL_PASSES: usize = 3;
/// The room in a pass, as a multiple of its even share. It doubles after a pass that overflows.
const FIRST_SLACK: f64 = 1.03;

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

/// Buckets are small enough for the cache, and for sieving them to take little of the `free` bytes.
pub(super) fn bucket_bits(load: usize, words: usize, free: usize, ranks: usize) -> u32 {
    let scratch = scratch_bytes(load, words);
    let buckets = (load / BUCKET_WORDS * words.min(4)).max(scratch / (free / 8 + 1));
    buckets.min(1 << (MAX_BITS - ranks.ilog2().min(4))).next_power_of_two().ilog2()
}

/// The most bytes in the arena of a frugal rank, whose children take so many `words` in all.
pub(super) fn frugal_bytes(words: usize, ranks: usize) -> usize {
    (FRUGAL_WORDS / ranks).max(words / FRUGAL_PASSES / 8 * 9).saturating_mul(8)
}

/// One step, from the last of the `old` layers to the next.
pub(super) struct Step<'a> {
    pub(super) graph: &'a dyn KeyGraph,
    pub(super) old: &'a [Layer],
    pub(super) visited: &'a Visited,
    pub(super) bits: u32,
    pub(super) keep: Keep,
    pub(super) stage: &'a str,
    pub(super) frugal: bool,
    pub(super) team: &'a Team,
    pub(super) control: &'a Control,
}

impl Step<'_> {
    /// This rank's part of the next layer, found within `room` bytes.
    pub(super) fn run(&self, room: usize) -> Result<(Census, Vec<Bucket>), SearchError> {
        let parents = &self.old[self.old.len() - 1];
        let total = 1 << self.bits;
        let mut census = Census::default();
        let mut buckets = Vec::new();
        let mut slack = FIRST_SLACK;
        let mut arena = Buffer::zeroed(0)?;
        while buckets.len() < total {
            let held = if self.keep == Keep::Count { 0 } else { census.keys as usize };
            let held = held * self.graph.words() * 8;
            // Buckets are alike, so those done show early whether the whole layer will fit.
            if held / buckets.len().max(1) * total > room {
                return Err(Stop::Memory.into());
            }
            let pass = self.plan(parents, buckets.len(), room.saturating_sub(held), slack)?;
            if !(pass.arena_words..=pass.arena_words / 32 * 33).contains(&arena.len()) {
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
                    let sieve = |(at, runs): (usize, Vec<_>)| self.sieve(first + at, &runs);
                    Ok(parallel::try_map(ours.into_iter().enumerate(), sieve)?)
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
        let ranks = self.team.ranks();
        let limit = if self.frugal { limit.min(frugal_bytes(children, ranks)) } else { limit };
        let left = (1usize << self.bits) - first;
        let mut widths = (1..=left).map(|passes| left.div_ceil(passes));
        let pass = |width| {
            Pass::new(self.graph, parents.len(), self.bits, first..first + width, ranks, slack)
        };
        let widest = widths.find(|&width| pass(width).bytes() <= limit);
        Ok(pass(self.team.min(widest.ok_or(Stop::Memory)?)?))
    }

    fn sieve(&self, bucket: usize, children: &[&[u64]]) -> Result<(Census, Bucket), Stop> {
        self.control.check()?;
        let old = self.old.iter().map(|layer| &*layer.buckets()[bucket]).collect_vec();
        let (census, new) = sieve(self.graph, &old, self.visited, children)?;
        // A copy of the exact size leaves the scratch space whole for the next bucket.
        Ok((census, if self.keep == Keep::Count { Box::default() } else { new[..].into() }))
    }
}
