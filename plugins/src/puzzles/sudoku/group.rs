//! The elements of Sudoku's group.

use std::array::from_fn;

use super::board::MAX_SIDE;

/// An element of the group of a [`BoxShape`](super::BoxShape): a transposition or none, then a rearrangement of the
/// rows and the columns, and a relabelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    pub(super) transposes: bool,
    /// Where each row comes from.
    pub(super) rows: [u8; MAX_SIDE],
    /// Where each column comes from.
    pub(super) columns: [u8; MAX_SIDE],
    /// What each digit goes to. The blank, 0, is fixed.
    pub(super) digits: [u8; MAX_SIDE + 1],
}

impl Transform {
    pub(super) fn identity() -> Self {
        Self { transposes: false, rows: identity(), columns: identity(), digits: identity() }
    }
}

pub(super) fn identity<const N: usize>() -> [u8; N] {
    from_fn(|i| i as u8)
}

pub(super) fn invert<const N: usize>(permutation: [u8; N]) -> [u8; N] {
    let mut inverse = [0; N];
    for (i, image) in (0..).zip(permutation) {
        inverse[usize::from(image)] = i;
    }
    inverse
}
