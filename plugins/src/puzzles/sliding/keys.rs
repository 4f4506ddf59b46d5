//! Boards as keys, and slides that are made without unpacking them.

use std::iter::repeat;

use orbitry_engine::Move;
use orbitry_engine::packed::Layout;

use super::{SLIDES, neighbour};

/// The tile in each cell, as a field of a key.
#[derive(Clone)]
pub(super) struct Keys {
    pub(super) layout: Layout,
    /// For each word of a key, the lowest bit of every field.
    ones: Vec<u64>,
    /// The place of a field's highest bit.
    top: u32,
    /// The cell that each bit of a key belongs to.
    cells: Vec<u16>,
    /// The cell that each of the [`SLIDES`] leads to from each cell, which at an edge is that cell.
    neighbours: Vec<[u16; SLIDES.len()]>,
}

impl Keys {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        let count = rows * columns;
        let layout = Layout::new(vec![count as u32; count]);
        let mut ones = vec![0; layout.words()];
        layout.pack(repeat(1), &mut ones);
        let bits = ones.iter().flat_map(|word| (0..u64::BITS).map(move |bit| word >> bit & 1));
        let cells = bits.scan(0u16, |begun, bit| {
            *begun += bit as u16;
            Some(begun.saturating_sub(1))
        });
        let around = |cell| {
            std::array::from_fn(|way| neighbour(rows, columns, cell, way).unwrap_or(cell) as u16)
        };
        Self {
            top: (count - 1).checked_ilog2().unwrap_or(0),
            cells: cells.collect(),
            neighbours: (0..count).map(around).collect(),
            layout,
            ones,
        }
    }

    /// The cell of the blank. Taking one from every field borrows first in the field that is zero.
    #[inline]
    fn blank(&self, key: &[u64]) -> usize {
        for (at, (word, ones)) in key.iter().zip(&self.ones).enumerate() {
            let borrows = word.wrapping_sub(*ones) & !word & ones << self.top;
            if borrows != 0 {
                return self.cells[at * 64 + borrows.trailing_zeros() as usize].into();
            }
        }
        // A board of one cell has no bits.
        0
    }

    /// Appends the key after `m`, if that is legal. Whether it is cannot be predicted, so no branch
    /// depends on that.
    #[inline]
    pub(super) fn slide(&self, key: &[u64], m: Move, out: &mut Vec<u64>) {
        let start = out.len();
        key.iter().for_each(|&word| out.push(word));
        let mut blank = self.blank(key);
        let mut legal = true;
        for _ in 0..m.power {
            let to = self.neighbours[blank][m.generator as usize].into();
            self.layout.swap(&mut out[start..], blank, to);
            legal &= to != blank;
            blank = to;
        }
        out.truncate(start + key.len() * usize::from(legal));
    }
}
