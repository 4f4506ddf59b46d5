//! Numberings of states, so that a search can keep bits where it would keep keys.
//!
//! A puzzle whose states are its group's elements is numbered perfectly through a stabiliser chain,
//! in rows of cosets that a move permutes whole. Any other is numbered orbit by orbit, as
//! [`Arrangements`] of its pieces with their twists. Pattern databases use `coordinates`.

mod arrangements;
mod coordinates;
mod cut;
mod multiset;
mod rows;
mod sifter;

pub use arrangements::Arrangements;
pub(crate) use coordinates::{Abstraction, Candidate, Place, Product, StateSpace, Survey, Values};
pub(crate) use cut::{Cut, Cutter, Shape};
pub(crate) use multiset::MultisetIndex;
pub(crate) use rows::CosetRows;

/// A numbering of keys.
pub(crate) trait KeyIndex: Sync {
    fn size(&self) -> u64;

    fn rank(&self, key: &[u64]) -> u64;

    /// Writes into a zeroed `key`.
    fn unrank(&self, rank: u64, key: &mut [u64]);
}
