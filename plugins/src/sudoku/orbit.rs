//! The order of Sudoku's group, the size of a board's orbit, and a uniformly random element.

use itertools::{Itertools, iproduct};
use rand::prelude::*;

use super::board::{Board, BoxShape, Grid, MAX_SIDE, transposed};
use super::group::{Transform, identity};

/// Where each row, or each column, comes from.
type Lines = [u8; MAX_SIDE];

fn factorial(n: usize) -> u64 {
    (1..=n as u64).product()
}

/// Every order of `blocks` blocks of `size` lines that keeps each block together.
fn arrangements(blocks: usize, size: usize) -> Vec<Lines> {
    let within = (0..blocks).map(|_| (0..size).permutations(size)).multi_cartesian_product();
    let arrangement = |(order, within): (Vec<usize>, Vec<Vec<usize>>)| {
        let mut lines: Lines = identity();
        for (block, line) in iproduct!(0..blocks, 0..size) {
            lines[block * size + line] = (order[block] * size + within[block][line]) as u8;
        }
        lines
    };
    iproduct!((0..blocks).permutations(blocks), within).map(arrangement).collect()
}

/// One of the [`arrangements`], each as likely as any other.
fn random_arrangement(blocks: usize, size: usize, rng: &mut dyn Rng) -> Lines {
    let (mut order, mut lines): (Lines, Lines) = (identity(), identity());
    order[..blocks].shuffle(rng);
    for (block, &source) in lines.chunks_mut(size).zip(&order[..blocks]) {
        block.iter_mut().zip(source * size as u8..).for_each(|(line, from)| *line = from);
        block.shuffle(rng);
    }
    lines
}

impl BoxShape {
    pub(super) fn order(self) -> u64 {
        let wreath = |blocks, size| factorial(blocks) * factorial(size).pow(blocks as u32);
        let lines = wreath(self.width(), self.height()) * wreath(self.height(), self.width());
        (1 + u64::from(self.is_square())) * lines * factorial(self.side())
    }

    /// The number of elements that fix `board`.
    ///
    /// Those that move only rows and digits form a subgroup, with a coset for each choice of
    /// transposition and columns that some order of the rows completes.
    pub(super) fn stabiliser_order(self, board: &Board) -> u64 {
        let (grid, flipped) = (&board.grid, &transposed(&board.grid));
        let rows = arrangements(self.width(), self.height());
        let columns = arrangements(self.height(), self.width());
        let sources = [grid, flipped].into_iter().take(1 + usize::from(self.is_square()));
        let cosets = iproduct!(sources, &columns).filter(|(source, columns)| {
            rows.iter().any(|rows| relabels(source, rows, columns, grid))
        });
        let subgroup = rows.iter().filter(|rows| relabels(grid, rows, &identity(), grid));
        let used = board.cells().filter(|&digit| digit != 0).unique().count();
        (cosets.count() * subgroup.count()) as u64 * factorial(self.side() - used)
    }

    pub(super) fn random_element(self, rng: &mut dyn Rng) -> Transform {
        let mut digits: [u8; MAX_SIDE + 1] = identity();
        digits[1..=self.side()].shuffle(rng);
        Transform {
            transposes: self.is_square() && rng.random(),
            rows: random_arrangement(self.width(), self.height(), rng),
            columns: random_arrangement(self.height(), self.width(), rng),
            digits,
        }
    }
}

/// Whether renaming digits turns the rearranged `source` into `target`. The two have equally many
/// different digits, so a consistent renaming is one to one.
fn relabels(source: &Grid, rows: &Lines, columns: &Lines, target: &Grid) -> bool {
    let mut names = [None; MAX_SIDE + 1];
    names[0] = Some(0);
    rows.iter().zip(target).all(|(&row, wanted)| {
        columns.iter().zip(wanted).all(|(&column, &wanted)| {
            let digit = source[usize::from(row)][usize::from(column)];
            (digit == 0) == (wanted == 0)
                && *names[usize::from(digit)].get_or_insert(wanted) == wanted
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::tests::check_orbit;
    use crate::sudoku::model::Boards;

    /// Russell and Jarvis, "Mathematics of Sudoku II", give 3,359,232 without the relabellings.
    #[test]
    fn the_whole_group_fixes_the_empty_board() {
        assert_eq!(BoxShape::NINE.order(), 3_359_232 * factorial(9));
        for shape in [BoxShape::FOUR, BoxShape::SIX, BoxShape::NINE] {
            assert_eq!(shape.stabiliser_order(&shape.empty()), shape.order());
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for goal in ["1234/3412/2143/4321", "1234/3412/2341/4123", "12../..../...1/...."] {
            check_orbit(&Boards::new(BoxShape::FOUR).unwrap(), goal);
        }
        check_orbit(&Boards::new(BoxShape::SIX).unwrap(), &format!("1..1{}", ".".repeat(32)));
    }
}
