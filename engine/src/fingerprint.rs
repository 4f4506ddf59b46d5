//! What tells one puzzle's stored files from another's.

use bytemuck::cast_slice;
use xxhash_rust::xxh3::xxh3_128;

/// Stands for everything that a table's contents depend on, other than its recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub(crate) u128);

impl Fingerprint {
    /// The fingerprint of a complete description of a puzzle.
    pub fn of(description: impl IntoIterator<Item = u64>) -> Self {
        Self(xxh3_128(cast_slice(&description.into_iter().collect::<Vec<u64>>())))
    }

    /// The same for the member of a `family` that has these `parameters`.
    pub fn named(family: &str, parameters: impl IntoIterator<Item = u64>) -> Self {
        Self::of(family.bytes().map(u64::from).chain(parameters))
    }

    /// Its low half, and then its high one.
    pub(crate) fn words(self) -> [u64; 2] {
        [self.0 as u64, (self.0 >> u64::BITS) as u64]
    }
}
