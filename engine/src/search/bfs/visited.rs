//! The keys of the old layers of a directed search, as a hash set.
//!
//! With one-way moves a child may lie in any earlier layer. Sieving each layer against all of those
//! would cost the square of the depth, so all but the last few go into this set.

use hashbrown::HashTable;
use rayon::prelude::*;

use super::layer::{Layer, bucket_of};
use crate::packed::hash;

/// The last layers, which are sieved in cache. That is quicker than a look-up for each new key.
pub(super) const RECENT_LAYERS: usize = 6;
/// Shards are filled side by side, and each grows by itself.
const SHARD_BITS: u32 = 8;
/// The most bytes of a table for each key: five for a place, in a table that has just doubled.
const TABLE_BYTES: usize = 12;

#[derive(Default)]
pub(super) struct Visited {
    /// None until there is a key.
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    keys: Vec<u64>,
    /// The position of each key.
    table: HashTable<u32>,
}

impl Shard {
    fn insert(&mut self, key: &[u64]) {
        let Self { keys, table } = self;
        let words = key.len();
        if keys.capacity() - keys.len() < words {
            keys.reserve_exact(words + keys.len() / 4);
        }
        let position = u32::try_from(keys.len() / words).expect("no machine holds 2^40 keys");
        keys.extend_from_slice(key);
        table.insert_unique(hash(key), position, |&at| hash(&keys[at as usize * words..][..words]));
    }

    fn contains(&self, key: &[u64]) -> bool {
        let same = |&at: &u32| self.keys[at as usize * key.len()..][..key.len()] == *key;
        self.table.find(hash(key), same).is_some()
    }
}

impl Visited {
    /// The most bytes that a set of so many keys takes.
    pub(super) fn most_bytes(keys: usize, words: usize) -> usize {
        keys.saturating_mul(words * 10 + TABLE_BYTES)
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |shard: &Shard| shard.keys.capacity() * 8 + shard.table.allocation_size();
        self.shards.iter().map(bytes).sum()
    }

    pub(super) fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.table.len()).sum()
    }

    /// Adds keys that are all new.
    pub(super) fn insert(&mut self, layer: &Layer) {
        self.shards.resize_with(1 << SHARD_BITS, Shard::default);
        // Buckets and shards go by the same bits of the hash, so they fall into matching groups.
        let bits = layer.bits().min(SHARD_BITS);
        let shards = self.shards.par_chunks_mut(1 << (SHARD_BITS - bits));
        let buckets = layer.buckets().par_chunks(1 << (layer.bits() - bits));
        shards.zip(buckets).for_each(|(shards, buckets)| {
            for key in buckets.iter().flat_map(|keys| keys.chunks_exact(layer.words())) {
                shards[bucket_of(key, SHARD_BITS) % shards.len()].insert(key);
            }
        });
    }

    /// Removes from `keys` those that are in the set.
    pub(super) fn strike(&self, keys: &mut Vec<u64>, words: usize) {
        if self.shards.is_empty() {
            return;
        }
        let mut kept = 0;
        for start in (0..keys.len()).step_by(words) {
            let key = &keys[start..start + words];
            if !self.shards[bucket_of(key, SHARD_BITS)].contains(key) {
                keys.copy_within(start..start + words, kept);
                kept += words;
            }
        }
        keys.truncate(kept);
    }
}
