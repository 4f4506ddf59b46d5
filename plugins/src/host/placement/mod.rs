//! What the constraint puzzles share: pieces placed on a rectangle, under its isometries.

mod isometry;
mod model;
mod solutions;

use std::fmt::Debug;
use std::hash::Hash;

use orbitry_engine::constraint::{CliqueCover, ConflictGraph, Fault};

pub(crate) use self::isometry::{Isometries, Isometry};
pub(crate) use self::model::Placements;

/// A rectangle whose cells, numbered by rows, are each empty or hold one kind of piece.
pub(crate) trait Board: Send + Copy + Sync + 'static {
    /// A kind of piece in a cell. Pieces are ordered as their cells are.
    type Piece: Copy + Ord + Hash + Debug + Send + Sync;

    /// The ASCII character that draws each kind. An empty cell is `.`.
    const SYMBOLS: &str;

    /// The rows and the columns.
    fn sides(self) -> (usize, usize);

    fn piece(self, cell: usize, kind: usize) -> Self::Piece;

    fn cell_and_kind(self, piece: Self::Piece) -> (usize, usize);

    /// The conflicts between pieces, numbered by cell and then by kind, and a cover such that a
    /// solution has one piece from each clique.
    fn conflicts(self) -> Result<(ConflictGraph, CliqueCover), Fault>;

    /// What an isometry makes of a kind, for pieces that point somewhere.
    fn turned(kind: usize, _isometry: Isometry) -> usize {
        kind
    }
}
