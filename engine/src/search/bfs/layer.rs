//! The keys at one distance, split by hash into buckets that fit the cache.

use hashbrown::HashTable;
use rayon::prelude::*;

use super::team::Team;
use crate::packed::hash;
use crate::parallel;

/// The bucket of a key among `2^bits`. More bits split each bucket in place, and none of them are
/// the bits that a hash table uses within a bucket.
#[inline(always)]
pub(super) fn bucket_of(key: &[u64], bits: u32) -> usize {
    ((hash(key) << 7 >> 1) >> (63 - bits)) as usize
}

/// The rank that holds a key. The bits that decide it place the key in no bucket or table.
#[inline(always)]
pub(super) fn owner_of(key: &[u64], ranks: usize) -> usize {
    (hash(key) >> 24 & 0xffff) as usize * ranks / (1 << 16)
}

/// Those of `keys` that this rank holds.
pub(super) fn owned(keys: &[u64], words: usize, team: &Team) -> Vec<u64> {
    let is_ours = |key: &&[u64]| owner_of(key, team.ranks()) == team.rank();
    keys.chunks_exact(words).filter(is_ours).flatten().copied().collect()
}

/// Splits a bucket into the `2^extra` that it becomes among `2^bits`.
pub(super) fn split(keys: &[u64], words: usize, bits: u32, extra: u32) -> Vec<Vec<u64>> {
    let mut parts = vec![Vec::new(); 1 << extra];
    for key in keys.chunks_exact(words) {
        parts[bucket_of(key, bits) % (1 << extra)].extend_from_slice(key);
    }
    parts
}

/// Keys laid end to end.
pub(super) type Bucket = Box<[u64]>;

/// Distinct keys of `words` words each.
pub(crate) struct Layer {
    words: usize,
    buckets: Vec<Bucket>,
    len: usize,
}

impl Layer {
    /// From a power of two of buckets.
    pub(super) fn new(words: usize, buckets: Vec<Bucket>) -> Self {
        Self { words, len: buckets.iter().map(|keys| keys.len() / words).sum(), buckets }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn words(&self) -> usize {
        self.words
    }

    pub(super) fn bytes(&self) -> usize {
        self.len * self.words * 8 + self.buckets.len() * 32
    }

    pub(super) fn bits(&self) -> u32 {
        self.buckets.len().ilog2()
    }

    pub(super) fn buckets(&self) -> &[Bucket] {
        &self.buckets
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &[u64]> {
        self.buckets.iter().flat_map(|keys| keys.chunks_exact(self.words))
    }

    /// The keys, in runs that are short enough to share out among threads.
    pub(crate) fn runs(&self) -> impl ParallelIterator<Item = &[u64]> {
        self.buckets.par_iter().flat_map(|keys| keys.par_chunks(self.words << 9))
    }

    pub(crate) fn contains(&self, key: &[u64]) -> bool {
        let bucket = &self.buckets[bucket_of(key, self.bits())];
        bucket.chunks_exact(self.words).any(|own| own[0] == key[0] && own == key)
    }

    /// Splits the buckets until there are at least `2^bits`.
    pub(super) fn refine(&mut self, bits: u32) {
        let Some(extra @ 1..) = bits.checked_sub(self.bits()) else { return };
        let parts = |keys: Bucket| {
            split(&keys, self.words, bits, extra).into_iter().map(Vec::into_boxed_slice)
        };
        self.buckets =
            parallel::map(std::mem::take(&mut self.buckets), parts).into_iter().flatten().collect();
    }

    /// The least key that both layers hold.
    pub(crate) fn meet(&mut self, other: &mut Self) -> Option<Vec<u64>> {
        self.refine(other.bits());
        other.refine(self.bits());
        let common = |(ours, theirs): (&[u64], &[u64])| {
            let (few, many) =
                if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
            let mut table = HashTable::with_capacity(few.len() / self.words);
            for key in few.chunks_exact(self.words) {
                table.insert_unique(hash(key), key, |key| hash(key));
            }
            let held = |key: &&[u64]| table.find(hash(key), |own| own == key).is_some();
            many.chunks_exact(self.words).filter(held).min().map(Vec::from)
        };
        let pairs = self.buckets.par_iter().zip(&other.buckets).map(|(a, b)| (&**a, &**b));
        pairs.filter(|(a, b)| !a.is_empty() && !b.is_empty()).filter_map(common).min()
    }
}
