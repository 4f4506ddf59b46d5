//! Sudoku's group as a [`Symmetry`]: its products, its action on boards, and least boards.

use itertools::iproduct;
use num_bigint::BigUint;
use orbitry_engine::Symmetry;
use orbitry_engine::group::{Cycles, Gather, Perm};

use super::board::{Board, BoxShape, transposed};
use super::group::{Transform, invert};
use super::least::Least;
use super::operation::Operation;

/// The entries of `table` at `indices`.
fn gather<const N: usize>(table: [u8; N], indices: [u8; N]) -> [u8; N] {
    indices.map(|i| table[usize::from(i)])
}

impl BoxShape {
    /// What the generators do to the cells.
    pub(super) fn cell_generators(self) -> Vec<Cycles> {
        let side = self.side();
        let on_cells = |element: Transform| {
            let sources =
                iproduct!(&element.rows[..side], &element.columns[..side]).map(|(&r, &c)| {
                    let (row, column) = if element.transposes { (c, r) } else { (r, c) };
                    usize::from(row) * side + usize::from(column)
                });
            Perm::from(Gather::new(sources).expect("the lines are permuted")).cycles()
        };
        self.generators().into_iter().map(on_cells).filter(|own| own.degree() > 0).collect()
    }
}

impl Symmetry<Board> for BoxShape {
    type Element = Transform;

    fn generators(&self) -> Vec<Transform> {
        Operation::all(*self).into_iter().map(|operation| operation.transform(*self)).collect()
    }

    fn act(&self, board: &Board, element: &Transform) -> Board {
        let grid = if element.transposes { transposed(&board.grid) } else { board.grid };
        let mut image = *board;
        image.grid = element.rows.map(|row| {
            let cells = gather(grid[usize::from(row)], element.columns);
            cells.map(|digit| element.digits[usize::from(digit)])
        });
        image
    }

    fn then(&self, first: &Transform, second: &Transform) -> Transform {
        // Moving a transposition in front of `first` exchanges its rows and columns.
        let Transform { rows, columns, .. } = *first;
        let (rows, columns) = if second.transposes { (columns, rows) } else { (rows, columns) };
        Transform {
            transposes: first.transposes != second.transposes,
            rows: gather(rows, second.rows),
            columns: gather(columns, second.columns),
            digits: gather(second.digits, first.digits),
        }
    }

    fn inverse(&self, &Transform { transposes, rows, columns, digits }: &Transform) -> Transform {
        let (rows, columns) = if transposes { (columns, rows) } else { (rows, columns) };
        Transform {
            transposes,
            rows: invert(rows),
            columns: invert(columns),
            digits: invert(digits),
        }
    }

    fn canonical(&self, board: &Board) -> (Board, Transform) {
        let least = Least::new(*self, board);
        (least.image, least.witness())
    }

    fn orbit_size(&self, board: &Board) -> BigUint {
        (self.order() / Least::new(*self, board).stabiliser_order()).into()
    }
}
