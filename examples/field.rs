//! Places the most diggers on a field so that no flying hoe can hit anybody, and proves it.
//!
//! Take a vertex for each cell and direction, and join two that cannot both be used. A placement is
//! then a set of vertices with no edge inside it, so it has at most one vertex of any clique. If as
//! many cliques cover the graph as a placement has diggers, both are the best. We may find the two
//! in any way, since the engine checks them against the rules alone.
//!
//! `cargo run --release --example field -- [FILE]`

mod contest;

use itertools::{Itertools, iproduct};
use orbitry::engine::constraint::{CliqueCover, ConflictGraph, Fault, Optimal};
use orbitry::plugins::{Error, Result};

/// Trying every pair of vertices takes a moment on a field of this many cells.
const MAX_PROVED_CELLS: usize = 2500;

#[derive(Clone, Copy)]
struct Digger {
    row: usize,
    column: usize,
    facing: char,
}

impl Digger {
    /// The rule: whether our hoe can fly through the cell of `other`, or we stand in it.
    fn threatens(self, other: Self) -> bool {
        match self.facing {
            '^' => other.column == self.column && other.row <= self.row,
            'v' => other.column == self.column && other.row >= self.row,
            '<' => other.row == self.row && other.column <= self.column,
            _ => other.row == self.row && other.column >= self.column,
        }
    }
}

struct Field {
    rows: usize,
    columns: usize,
}

impl Field {
    /// The placement: everybody stands on the border, and faces out.
    fn facing_out(&self, row: usize, column: usize) -> Option<char> {
        let sides = [
            (row, '^'),
            (self.rows - 1 - row, 'v'),
            (column, '<'),
            (self.columns - 1 - column, '>'),
        ];
        sides.into_iter().find(|&(distance, _)| distance == 0).map(|(_, facing)| facing)
    }

    /// The cover: a clique for each cell of the border. It holds whoever stands there, and the inner
    /// diggers whose hoes leave the field there.
    fn clique(&self, Digger { row, column, facing }: Digger) -> (usize, usize) {
        match facing {
            _ if self.facing_out(row, column).is_some() => (row, column),
            '^' => (0, column),
            'v' => (self.rows - 1, column),
            '<' => (row, 0),
            _ => (row, self.columns - 1),
        }
    }

    fn prove(&self) -> Result<u64, Fault> {
        let diggers = iproduct!(0..self.rows, 0..self.columns, "^>v<".chars());
        let diggers =
            diggers.map(|(row, column, facing)| Digger { row, column, facing }).collect_vec();
        let conflicts = (0..diggers.len())
            .tuple_combinations()
            .filter(|&(a, b)| diggers[a].threatens(diggers[b]) || diggers[b].threatens(diggers[a]));
        let graph = ConflictGraph::new(diggers.len(), conflicts)?;

        let placed =
            diggers.iter().positions(|d| self.facing_out(d.row, d.column) == Some(d.facing));
        let cover = CliqueCover::new(diggers.iter().map(|&digger| self.clique(digger)));
        Ok(Optimal::prove(&graph, placed.collect(), cover)?.value())
    }
}

fn answer(boards: &[contest::Board]) -> Result<String> {
    let field = Field { rows: boards[0].len(), columns: boards[0][0].len() };
    if field.rows * field.columns <= MAX_PROVED_CELLS {
        let most = field.prove().map_err(|fault| Error::Internal(fault.to_string()))?;
        eprintln!("Proved: {most} cliques cover the graph, so there is no room for more.");
    }
    let mut picture = String::new();
    for row in 0..field.rows {
        picture
            .extend((0..field.columns).map(|column| field.facing_out(row, column).unwrap_or('.')));
        picture.push('\n');
    }
    Ok(format!("{}\n{picture}", picture.matches(['^', '>', 'v', '<']).count()))
}

fn main() -> std::process::ExitCode {
    contest::main("field", answer)
}
