//! The rotations and reflections of a board, which turn its pieces too.

use itertools::{Itertools, iproduct};
use orbitry_engine::Symmetry;

use super::Board;

/// A transposition or none, and then reflections that reverse the order of the rows or the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Isometry {
    pub(crate) transposes: bool,
    pub(crate) reverses_rows: bool,
    pub(crate) reverses_columns: bool,
}

impl Isometry {
    /// The same map seen in the transposed board, if `transposed`.
    fn conjugate(mut self, transposed: bool) -> Self {
        if transposed {
            std::mem::swap(&mut self.reverses_rows, &mut self.reverses_columns);
        }
        self
    }

    fn carry<B: Board>(self, board: B, piece: B::Piece) -> B::Piece {
        let ((rows, columns), (cell, kind)) = (board.sides(), board.cell_and_kind(piece));
        let (mut row, mut column) = (cell / columns, cell % columns);
        if self.transposes {
            (row, column) = (column, row);
        }
        if self.reverses_rows {
            row = rows - 1 - row;
        }
        if self.reverses_columns {
            column = columns - 1 - column;
        }
        board.piece(row * columns + column, B::turned(kind, self))
    }
}

/// The eight isometries of a square board, or the four of any other.
pub(crate) struct Isometries<B>(pub(crate) B);

impl<B: Board> Symmetry<Vec<B::Piece>> for Isometries<B> {
    type Element = Isometry;

    /// The whole group, since it is so small.
    fn generators(&self) -> Vec<Isometry> {
        let (either, (rows, columns)) = ([false, true], self.0.sides());
        iproduct!(either, either, either)
            .filter(|&(transposes, ..)| !transposes || rows == columns)
            .map(|(transposes, reverses_rows, reverses_columns)| Isometry {
                transposes,
                reverses_rows,
                reverses_columns,
            })
            .collect()
    }

    fn act(&self, placement: &Vec<B::Piece>, element: &Isometry) -> Vec<B::Piece> {
        placement.iter().map(|&piece| element.carry(self.0, piece)).sorted().collect()
    }

    fn then(&self, first: &Isometry, second: &Isometry) -> Isometry {
        let first = first.conjugate(second.transposes);
        Isometry {
            transposes: first.transposes != second.transposes,
            reverses_rows: first.reverses_rows != second.reverses_rows,
            reverses_columns: first.reverses_columns != second.reverses_columns,
        }
    }

    fn inverse(&self, element: &Isometry) -> Isometry {
        element.conjugate(element.transposes)
    }

    fn canonical(&self, placement: &Vec<B::Piece>) -> (Vec<B::Piece>, Isometry) {
        let images = self.generators().into_iter().map(|g| (self.act(placement, &g), g));
        images.min_by(|a, b| a.0.cmp(&b.0)).unwrap_or_default()
    }
}
