//! The rows and the columns of a board as vectors, and what can be told of them all at once.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

use crate::puzzles::sudoku::board::{BoxShape, Grid, MAX_SIDE};

/// The bytes of a vector. Those past the board's side are padding.
pub(super) type Lanes = [u8; 16];

/// A set of lines: a bit for each row from 0 on, and for each column from [`COLUMNS`] on.
pub(super) type LineSet = u32;

/// The number of the first column. The columns are the rows of the transposed board.
pub(super) const COLUMNS: usize = 16;

/// The orders of three stacks. The first two are those of two stacks.
pub(super) const STACK_ORDERS: [[u8; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];

/// `count` lines from `first` on.
pub(super) const fn span(first: usize, count: usize) -> LineSet {
    ((1 << count) - 1) << first
}

/// The lines that can be rows of an image.
pub(super) struct Lines<S: Simd> {
    pub(super) cells: [u8x16<S>; 2 * COLUMNS],
    pub(super) all: LineSet,
    /// For each row, its band, and the stack of the column with that number.
    pub(super) bands: &'static [LineSet; COLUMNS],
    /// Those that hold some digit twice.
    pub(super) conflicting: LineSet,
    /// For each line, the lines that must be placed before it, since they would do just as well:
    /// an equal line of its band, and a band with the same lines.
    pub(super) waits_for: [LineSet; 2 * COLUMNS],
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, shape: BoxShape, grid: &Grid) -> Self {
        let blank = u8x16::splat(simd, 0);
        let mut rows = [blank; COLUMNS];
        for (row, cells) in rows.iter_mut().zip(grid) {
            row.as_mut_array()[..MAX_SIDE].copy_from_slice(cells);
        }
        let columns = transposed(rows);
        let mut cells = [blank; 2 * COLUMNS];
        cells[..COLUMNS].copy_from_slice(&rows);
        cells[COLUMNS..].copy_from_slice(&columns);

        let side = shape.side();
        let all = span(0, side) | if shape.is_square() { span(COLUMNS, side) } else { 0 };
        let conflicting = all & (repeats(simd, &columns) | repeats(simd, &rows) << COLUMNS);
        let bands = if shape.height() == 2 { &const { bands(2) } } else { &const { bands(3) } };
        let mut lines = Self { cells, all, bands, conflicting, waits_for: [0; _] };
        for first in [0, COLUMNS] {
            lines.order_twins(shape, first);
        }
        lines
    }

    #[inline(always)]
    fn order_twins(&mut self, shape: BoxShape, first: usize) {
        let height = shape.height();
        let cells = &self.cells;
        let number = |line: usize| u128::from_ne_bytes(cells[line].to_array());
        let mut sums = [0; 3];
        for band in 0..shape.width() {
            let top = first + band * height;
            for line in top..top + height {
                sums[band] += number(line);
                for other in top..line {
                    self.waits_for[line] |= LineSet::from(number(other) == number(line)) << other;
                }
            }
            for other in (0..band).filter(|&other| sums[other] == sums[band]) {
                let other = first + other * height;
                if contents(height, |i| number(other + i)) == contents(height, |i| number(top + i))
                {
                    let waits = &mut self.waits_for[top..top + height];
                    waits.iter_mut().for_each(|lines| *lines |= span(other, height));
                }
            }
        }
    }

    /// Whether a board of 9 × 9 has no blank.
    #[inline(always)]
    pub(super) fn are_full(&self) -> bool {
        let mut least = self.cells[0];
        for &row in &self.cells[1..MAX_SIDE] {
            least = least.min(row);
        }
        least.simd_ne(0).to_bitmask() as LineSet == span(0, MAX_SIDE)
    }

    /// For each of the [`STACK_ORDERS`], the lines that then make the least first row, on a board
    /// of 9 × 9 without conflicts. Such a row shows nothing but how many clues each stack has.
    #[inline(always)]
    pub(super) fn sparsest(&self, simd: S) -> [LineSet; 6] {
        let mut clues = [u8x32::splat(simd, 0); 3];
        for i in 0..MAX_SIDE {
            clues[i / 3] += self.cells[COLUMNS + i].combine(self.cells[i]).min(1);
        }
        let real = mask8x32::from_bitmask(simd, self.all.into());
        let mut keys = [clues[0]; 6];
        let mut least = u8x32::splat(simd, u8::MAX);
        for (key, order) in keys.iter_mut().zip(STACK_ORDERS) {
            let [a, b, c] = order.map(usize::from);
            *key = clues[a] << 4 | clues[b] << 2 | clues[c];
            least = least.min(*key);
        }
        let least = real.select(least, u8x32::splat(simd, u8::MAX)).reduce_min();
        let mut lines = [self.all; 6];
        for (lines, key) in lines.iter_mut().zip(keys) {
            *lines &= key.simd_eq(least).to_bitmask() as LineSet;
        }
        lines
    }
}

const fn bands(height: usize) -> [LineSet; COLUMNS] {
    let mut bands = [0; COLUMNS];
    let mut row = 0;
    while row < MAX_SIDE {
        let top = row - row % height;
        bands[row] = span(top, height) | span(COLUMNS + top, height);
        row += 1;
    }
    bands
}

/// The lines of a band, whatever their order.
pub(super) fn contents<T: Ord + Default>(height: usize, line: impl Fn(usize) -> T) -> [T; 3] {
    let mut lines = std::array::from_fn(|i| if i < height { line(i) } else { T::default() });
    lines.sort_unstable();
    lines
}

/// A perfect shuffle rotates the eight bits of a cell's address by one, so four exchange its halves.
#[inline(always)]
fn transposed<S: Simd>(rows: [u8x16<S>; 16]) -> [u8x16<S>; 16] {
    shuffled(shuffled(shuffled(shuffled(rows))))
}

#[inline(always)]
fn shuffled<S: Simd>(rows: [u8x16<S>; 16]) -> [u8x16<S>; 16] {
    let mut out = rows;
    for i in 0..8 {
        (out[2 * i], out[2 * i + 1]) = rows[i].interleave(rows[i + 8]);
    }
    out
}

/// The lanes in which two of `lines` hold the same digit.
#[inline(always)]
fn repeats<S: Simd>(simd: S, lines: &[u8x16<S>; 16]) -> LineSet {
    // A set of digits takes two bytes.
    const BITS: [Lanes; 2] = [
        [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
    ];
    let mut twice = u8x16::splat(simd, 0);
    for bits in BITS {
        let mut seen = u8x16::splat(simd, 0);
        for &line in &lines[..MAX_SIDE] {
            let digits = u8x16::load_array(simd, bits).swizzle_dyn(line);
            twice |= seen & digits;
            seen |= digits;
        }
    }
    twice.simd_ne(0).to_bitmask() as LineSet
}
