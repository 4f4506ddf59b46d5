//! Sudoku's group: its elements, their products, and their action on boards.

use std::array::from_fn;

use orbitry_engine::Symmetry;

use super::board::{Board, BoxShape, MAX_SIDE, transposed};
use super::least::least_transform;
use super::operation::Operation;

/// An element of the group of a [`BoxShape`]: a transposition or none, then a rearrangement of the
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

/// The entries of `table` at `indices`.
fn gather<const N: usize>(table: [u8; N], indices: [u8; N]) -> [u8; N] {
    indices.map(|i| table[usize::from(i)])
}

pub(super) fn invert<const N: usize>(permutation: [u8; N]) -> [u8; N] {
    let mut inverse = [0; N];
    for (i, image) in (0..).zip(permutation) {
        inverse[usize::from(image)] = i;
    }
    inverse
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
        let witness = least_transform(*self, &board.grid);
        (self.act(board, &witness), witness)
    }
}
