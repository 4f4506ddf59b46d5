//! Bit-packed keys, and the word operations that move them.

mod buffer;
mod layout;
mod prefetch;
mod shuffle;

pub(crate) use buffer::Buffer;
pub(crate) use layout::Field;
pub use layout::Layout;
pub(crate) use prefetch::prefetch;
pub(crate) use shuffle::{Batch, Shuffle, Transfer};

/// A well-mixed hash of a key. It places keys; it never stands in for one.
#[inline(always)]
pub(crate) fn hash(key: &[u64]) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed = key.iter().fold(0x243f_6a88_85a3_08d3, |h, w| fold(h ^ w, 0x9e37_79b9_7f4a_7c15));
    mixed.wrapping_mul(0xd6e8_feb8_6659_fd93)
}
