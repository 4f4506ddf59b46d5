//! The full placements with no conflict, in all and up to the board's isometries.

use orbitry_engine::constraint::{CliqueCover, ConflictGraph, census, representatives};
use orbitry_engine::group::Count;
use orbitry_engine::{Control, Stop};

use super::{Board, Isometries, Placements};
use crate::{Countable, Error, Model, Result};

/// The most vertices of a conflict graph, which then has up to 7 million edges.
const MAX_CHOICES: usize = 10_000;
/// The bytes of an edge of the graph, with room for a list that grows.
const EDGE_BYTES: usize = 24;

impl<B: Board> Placements<B> {
    fn conflicts(&self, control: &Control) -> Result<(ConflictGraph, CliqueCover)> {
        let choices = self.cells * B::SYMBOLS.len();
        if choices > MAX_CHOICES {
            return Err(Error::OutOfReach(format!(
                "a piece can be placed in {choices} ways, and the search takes {MAX_CHOICES}"
            )));
        }
        // Pieces conflict along lines, so each brings about a row and a column of edges.
        let (rows, columns) = self.board.sides();
        if choices * (rows + columns) * EDGE_BYTES > control.memory() {
            return Err(Stop::Memory.into());
        }
        self.board.conflicts().map_err(|fault| Error::Internal(fault.to_string()))
    }

    fn placement(&self, vertices: &[usize]) -> Vec<B::Piece> {
        let kinds = B::SYMBOLS.len();
        vertices.iter().map(|vertex| self.board.piece(vertex / kinds, vertex % kinds)).collect()
    }
}

impl<B: Board> Countable for Placements<B> {
    fn count(&self, control: &Control) -> Result<Count> {
        let ((graph, cover), group) = (self.conflicts(control)?, Isometries(self.board));
        let best = census(&graph, &cover, &group, |set| self.placement(set), control)?;
        let full = best.size == cover.cliques().len() as u64;
        let (total, classes) = if full { (best.total, best.classes) } else { (0, 0) };
        Ok(Count::new(total, classes))
    }

    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let ((graph, cover), group) = (self.conflicts(control)?, Isometries(self.board));
        let write = |pieces: &Vec<B::Piece>| emit(&self.write_state(pieces));
        representatives(&graph, &cover, &group, |set| self.placement(set), control, write)
    }
}
