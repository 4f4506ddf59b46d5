//! The keys of each layer in a hash table, for a few states of a space that no index can hold.

use hashbrown::HashTable;

use crate::Stop;
use crate::packed::hash;
use crate::search::bfs::layer::Layer;

/// The most bytes that a key's entry takes while the table grows.
const ENTRY_BYTES: usize = 18;

pub(in super::super) struct Keyed {
    words: usize,
    /// By layer, end to end.
    layers: Vec<Box<[u64]>>,
    /// The layer of each key, and its position there.
    entries: HashTable<[u32; 2]>,
}

impl Keyed {
    pub(super) fn new(words: usize) -> Self {
        Self { words, layers: Vec::new(), entries: HashTable::new() }
    }

    pub(super) fn layers(&self) -> usize {
        self.layers.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.len() * self.words * 8 + self.entries.allocation_size()
    }

    /// Adds the next layer, if the whole table then fits in `room` bytes.
    pub(super) fn add(&mut self, layer: &Layer, room: usize) -> Result<(), Stop> {
        let Self { words, layers, entries } = self;
        let count = u32::try_from(layer.len()).map_err(|_| Stop::Memory)?;
        let bytes = (entries.len() + layer.len()) * (*words * 8 + ENTRY_BYTES);
        if bytes + entries.allocation_size() > room {
            return Err(Stop::Memory);
        }
        let depth = layers.len() as u32;
        let mut keys = Vec::with_capacity(layer.len() * *words);
        layer.keys().for_each(|key| keys.extend_from_slice(key));
        layers.push(keys.into());
        let hash = |entry: &[u32; 2]| hash(key(layers, *words, *entry));
        entries.reserve(layer.len(), hash);
        for position in 0..count {
            entries.insert_unique(hash(&[depth, position]), [depth, position], hash);
        }
        Ok(())
    }

    pub(super) fn get(&self, wanted: &[u64]) -> Option<usize> {
        let is_it = |&entry: &[u32; 2]| key(&self.layers, self.words, entry) == wanted;
        self.entries.find(hash(wanted), is_it).map(|&[depth, _]| depth as usize)
    }

    pub(super) fn layer(&self, depth: usize) -> &[u64] {
        &self.layers[depth]
    }
}

fn key(layers: &[Box<[u64]>], words: usize, [depth, position]: [u32; 2]) -> &[u64] {
    &layers[depth as usize][position as usize * words..][..words]
}
