//! The first two rows of a full grid's least image, from a table.
//!
//! Every first row reads 123456789, so a search would keep all 18 · 1,296 ways of making it. But
//! the second row depends only on a *link*: the permutation that takes each column to the one where
//! the first row has the second row's digit. Arranging the columns conjugates the link. The 12,096
//! links that leave no column in its stack fall into 15 classes, and the least member of a class is
//! the least second row.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x16};
use hashbrown::HashMap;
use itertools::iproduct;

use super::lines::{COLUMNS, Lanes, Lines, STACK_ORDERS};
use crate::puzzles::sudoku::board::{MAX_SIDE, members};
use crate::puzzles::sudoku::group::identity;

static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

#[derive(Default)]
struct Table {
    /// The 1,296 orders of the columns.
    arrangements: Vec<Lanes>,
    /// For each link, its class, and one of the arrangements that make it least.
    links: HashMap<u32, (u16, u16)>,
    /// For each class, the arrangements that fix its least member. The classes are in that order.
    centralisers: Vec<Vec<Lanes>>,
}

/// Four bits for each of eight entries, which imply the ninth.
fn key(link: &Lanes) -> u32 {
    let bytes = u128::from_le_bytes(*link) as u64;
    (bytes | bytes >> 28) as u32
}

impl Table {
    fn new() -> Self {
        let orders = STACK_ORDERS;
        let arrangements = iproduct!(orders, orders, orders, orders).map(|(stacks, a, b, c)| {
            let mut columns: Lanes = identity();
            for (stack, i) in iproduct!(0..3, 0..3) {
                columns[3 * stack + i] = 3 * stacks[stack] + [a, b, c][stack][i];
            }
            columns
        });
        let mut table = Self { arrangements: arrangements.collect(), ..Self::default() };
        table.visit(identity(), 0, (1 << MAX_SIDE) - 1);
        table
    }

    /// Meets in ascending order the links that begin as `link` does, up to `column`.
    fn visit(&mut self, mut link: Lanes, column: usize, free: u32) {
        if free == 0 && !self.links.contains_key(&key(&link)) {
            self.add_class(&link);
        }
        for target in members(free).filter(|target| target / 3 != column / 3) {
            link[column] = target as u8;
            self.visit(link, column + 1, free ^ 1 << target);
        }
    }

    fn add_class(&mut self, least: &Lanes) {
        let class = self.centralisers.len() as u16;
        let mut centraliser = Vec::new();
        for (index, columns) in (0..).zip(&self.arrangements) {
            let mut link = *least;
            for position in 0..MAX_SIDE {
                link[usize::from(columns[position])] = columns[usize::from(least[position])];
            }
            self.links.insert(key(&link), (class, index));
            centraliser.extend((link == *least).then_some(columns));
        }
        self.centralisers.push(centraliser);
    }
}

/// The ordered pairs of lines of a band that make the least two rows.
pub(super) struct LeastPairs {
    /// Each pair, with an arrangement that does it.
    pairs: [(usize, usize, &'static Lanes); 36],
    count: usize,
    /// The other such arrangements of a pair are its own, followed by one of these.
    pub(super) centraliser: &'static [Lanes],
}

impl LeastPairs {
    /// `None` if a box holds a digit twice. Every line must hold each of the nine digits.
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, lines: &Lines<S>) -> Option<Self> {
        let table = &*TABLE;
        let mut places = [[0; 16]; 2 * COLUMNS];
        for line in members(lines.all) {
            for (column, &digit) in (0..).zip(&lines.cells[line].as_array()[..MAX_SIDE]) {
                places[line][usize::from(digit) % 16] = column;
            }
        }
        let mut pairs = [(0, 0, &[0; 16]); 36];
        let mut count = 0;
        let mut least = u16::MAX;
        for top in [0, 3, 6, COLUMNS, COLUMNS + 3, COLUMNS + 6] {
            for [first, second, _] in STACK_ORDERS {
                let (first, second) = (top + usize::from(first), top + usize::from(second));
                let link = u8x16::load_array(simd, places[first]).swizzle_dyn(lines.cells[second]);
                let &(class, arrangement) = table.links.get(&key(link.as_array()))?;
                count = select_unpredictable(class < least, 0, count);
                least = least.min(class);
                pairs[count] = (first, second, &table.arrangements[usize::from(arrangement)]);
                count += usize::from(class == least);
            }
        }
        Some(Self { pairs, count, centraliser: &table.centralisers[usize::from(least)] })
    }

    pub(super) fn pairs(&self) -> &[(usize, usize, &'static Lanes)] {
        &self.pairs[..self.count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stacks of a second row can take their digits in 56 ways, each in 6 · 6 · 6 orders.
    #[test]
    fn the_classes_share_out_all_second_rows() {
        let sizes = TABLE.centralisers.iter().map(|fixing| TABLE.arrangements.len() / fixing.len());
        assert_eq!((sizes.len(), sizes.sum(), TABLE.links.len()), (15, 12_096, 12_096));
    }
}
