//! The hash by which points and vertices are told apart. The fast canonical form depends on it.

/// Stirs `value` into `hash`, alike on every run and machine. Such hashes serve only to tell
/// vertices apart, so a collision costs time and never makes a result wrong.
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let product = u128::from(hash ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    let product =
        u128::from((product >> 64) as u64 ^ product as u64 ^ value) * 0xbf58_476d_1ce4_e5b9;
    (product >> 64) as u64 ^ product as u64
}
