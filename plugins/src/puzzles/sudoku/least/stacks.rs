//! Comparisons within each stack of a row, made for all stacks at once by byte shuffles.

use fearless_simd::{prelude::*, u8x16};

use super::lines::{Lanes, STACK_ORDERS};
use crate::puzzles::sudoku::board::BoxShape;

/// For each lane: its place in its stack, and the next lane and the last, going round. A stack of
/// two acts as three with one doubled, and a lane of padding as a stack of one.
const OF_TWO: [Lanes; 3] = [
    [0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    [1, 0, 3, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [1, 0, 3, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
];
const OF_THREE: [Lanes; 3] = [
    [0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0],
    [1, 2, 0, 4, 5, 3, 7, 8, 6, 9, 10, 11, 12, 13, 14, 15],
    [2, 0, 1, 5, 3, 4, 8, 6, 7, 9, 10, 11, 12, 13, 14, 15],
];

pub(super) struct Stacks<S: Simd> {
    /// For each lane, the first lane of its stack, and its own place there.
    pub(super) first: u8x16<S>,
    pub(super) place: u8x16<S>,
    after: u8x16<S>,
    before: u8x16<S>,
    /// All ones where a lane is not the first of its stack, and where it is the last.
    is_later: u8x16<S>,
    is_last: u8x16<S>,
    orders: &'static [Lanes; 6],
}

impl<S: Simd> Stacks<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, shape: BoxShape) -> Self {
        let ([place, after, before], orders) = match shape.width() {
            2 => (&OF_TWO, &const { orders(2) }),
            _ => (&OF_THREE, &const { orders(3) }),
        };
        let place = u8x16::load_array_ref(simd, place);
        let zero = u8x16::splat(simd, 0);
        let ones = u8x16::splat(simd, u8::MAX);
        Self {
            first: u8x16::load_array_ref(simd, &orders[0]) - place,
            place,
            after: u8x16::load_array_ref(simd, after),
            before: u8x16::load_array_ref(simd, before),
            is_later: place.simd_eq(0).select(zero, ones),
            is_last: place.simd_eq(shape.width() as u8 - 1).select(ones, zero),
            orders,
        }
    }

    /// The columns with the stacks in one of the [`STACK_ORDERS`].
    #[inline(always)]
    pub(super) fn columns(&self, order: usize) -> u8x16<S> {
        u8x16::load_array_ref(self.place.simd, &self.orders[order])
    }

    /// Sorts each stack. A lane is clamped between the other two to give the middle value, and
    /// between one of them and no bound to give the least or the greatest.
    #[inline(always)]
    pub(super) fn sort(&self, row: u8x16<S>) -> u8x16<S> {
        let (a, b) = (row.swizzle_dyn(self.after), row.swizzle_dyn(self.before));
        let (low, high) = (a.min(b), a.max(b));
        let floor = (low & self.is_later).max(high & self.is_last);
        let ceiling = (low | self.is_later).min(high | self.is_last);
        row.max(floor).min(ceiling)
    }

    /// For each lane, how many of the other two in its stack are less.
    #[inline(always)]
    pub(super) fn ranks(&self, row: u8x16<S>) -> u8x16<S> {
        row.saturating_sub(row.swizzle_dyn(self.after)).min(1)
            + row.saturating_sub(row.swizzle_dyn(self.before)).min(1)
    }

    /// The lanes that equal the next of their stack, a bit each.
    #[inline(always)]
    pub(super) fn ties(&self, row: u8x16<S>) -> u32 {
        ((row ^ row.swizzle_dyn(self.after)) | self.is_last).simd_eq(0).to_bitmask() as u32
    }
}

const fn orders(width: usize) -> [Lanes; 6] {
    let mut orders = [[0; 16]; 6];
    let mut i = 0;
    while i < 6 * 16 {
        let order = i / 16;
        let lane = i % 16;
        let stack = lane / width;
        let source = if stack < 3 { STACK_ORDERS[order][stack] as usize } else { stack };
        orders[order][lane] = (source * width + lane % width) as u8;
        i += 1;
    }
    orders
}
