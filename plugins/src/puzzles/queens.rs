//! As many queens as can stand on a chessboard with none attacked.
//!
//! A row is a clique of the conflict graph, so N is a bound, and a staircase of knight's moves
//! reaches it. The boards of side 2 and 3 hold one queen fewer, and have covers that prove so.

use itertools::{Itertools, iproduct};
use orbitry_engine::constraint::{CliqueCover, ConflictGraph, Constraint, Fault, Optimal};

use crate::host::placement::{Board, Placements};
use crate::{About, Arguments, Error, Instance, Plugin, Result, Shape};

pub(crate) struct Queens;

impl Plugin for Queens {
    fn about(&self) -> About {
        About::new("queens", "N", "T turns a board of queens, and M mirrors it")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        // The conflict graph grows as the cube of the side: 1.6 million edges at 100.
        let board = Chessboard { side: arguments.number(1..=100)? };
        let best = Optimal::prove(&board, board.witness(), board.certificate());
        let best = best.map_err(|fault| Error::Internal(fault.to_string()))?;
        shape.model(Placements::new(board, best.solution().clone())?)
    }
}

/// A queen is the number of its cell, counting by rows, which is also its vertex in the graph.
#[derive(Clone, Copy)]
struct Chessboard {
    side: usize,
}

impl Chessboard {
    /// The even columns and then the odd, counting from 1. Where the side is 2 or 3 modulo 6 the
    /// two staircases share a diagonal, and their first steps are rearranged.
    fn witness(self) -> Vec<usize> {
        let stairs = |first| (first..=self.side).step_by(2);
        let columns: Vec<usize> = match (self.side, self.side % 6) {
            (2 | 3, _) => stairs(1).collect(),
            (_, 2) => stairs(2).chain([3, 1]).chain(stairs(7)).chain([5]).collect(),
            (_, 3) => stairs(4).chain([2]).chain(stairs(5)).chain([1, 3]).collect(),
            _ => stairs(2).chain(stairs(1)).collect(),
        };
        columns.iter().enumerate().map(|(row, column)| row * self.side + column - 1).collect()
    }

    fn certificate(self) -> CliqueCover {
        CliqueCover::new((0..self.side.pow(2)).map(|cell| match self.side {
            2 => 0,
            // Any two cells of one colour share a line.
            3 => cell % 2,
            side => cell / side,
        }))
    }

    /// Joins each cell to the later ones on its row, its column and its diagonals.
    fn conflict_graph(self) -> Result<ConflictGraph, Fault> {
        let side = self.side as isize;
        let rays = iproduct!(0..side, 0..side, [(0, 1), (1, -1), (1, 0), (1, 1)]);
        let conflicts = rays.flat_map(|(row, column, (down, right))| {
            let cell = move |row, column| (row * side + column) as usize;
            (1..)
                .map(move |steps| (row + steps * down, column + steps * right))
                .take_while(move |&(r, c)| r < side && (0..side).contains(&c))
                .map(move |(r, c)| (cell(row, column), cell(r, c)))
        });
        ConflictGraph::new(self.side.pow(2), conflicts)
    }
}

impl Constraint for Chessboard {
    type Solution = Vec<usize>;
    type Certificate = CliqueCover;

    fn check_solution(&self, queens: &Vec<usize>) -> Result<u64, Fault> {
        if let Some(cell) = queens.iter().find(|&&cell| cell >= self.side.pow(2)) {
            return Err(Fault::new(format!("cell {cell} is off the board")));
        }
        let places = queens.iter().map(|cell| (cell / self.side + 1, cell % self.side + 1));
        for (a, b) in places.tuple_combinations() {
            let down = a.0.abs_diff(b.0);
            let across = a.1.abs_diff(b.1);
            if down == 0 || across == 0 || down == across {
                return Err(Fault::new(format!("the queens at {a:?} and {b:?} share a line")));
            }
        }
        Ok(queens.len() as u64)
    }

    fn check_bound(&self, cover: &CliqueCover) -> Result<u64, Fault> {
        self.conflict_graph()?.check_bound(cover)
    }
}

impl Board for Chessboard {
    type Piece = usize;

    const SYMBOLS: &str = "Q";

    fn sides(self) -> (usize, usize) {
        (self.side, self.side)
    }

    fn piece(self, cell: usize, _kind: usize) -> usize {
        cell
    }

    fn cell_and_kind(self, queen: usize) -> (usize, usize) {
        (queen, 0)
    }

    /// A solution has a queen in each row, so the boards of side 2 and 3 have none.
    fn conflicts(self) -> Result<(ConflictGraph, CliqueCover), Fault> {
        let rows = (0..self.side.pow(2)).map(|cell| cell / self.side);
        Ok((self.conflict_graph()?, CliqueCover::new(rows)))
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::{Control, laws};

    use super::*;
    use crate::Countable;
    use crate::host::placement::Isometries;
    use crate::puzzles::tests::check_orbit;

    #[test]
    fn every_board_has_a_proved_optimum() {
        for side in 1..=33 {
            let board = Chessboard { side };
            let best = Optimal::prove(&board, board.witness(), board.certificate()).unwrap();
            assert_eq!(best.value() as usize, side - usize::from(side == 2 || side == 3));
        }
    }

    /// OEIS A000170 and A002562, which count placements of exactly N queens.
    #[test]
    fn solutions_have_their_published_counts() {
        let totals = [1u32, 0, 0, 2, 10, 4, 40, 92, 352, 724];
        let classes = [1u32, 0, 0, 1, 2, 1, 6, 12, 46, 92];
        for (side, wanted) in (1..).zip(totals.into_iter().zip(classes)) {
            let boards = Placements::new(Chessboard { side }, Vec::new()).unwrap();
            let found = boards.count(&Control::default()).unwrap();
            assert_eq!((found.total, found.classes), (wanted.0.into(), wanted.1.into()));
        }
    }

    #[test]
    fn the_check_agrees_with_the_graph_and_obeys_the_laws() {
        for board in (1..=6).map(|side| Chessboard { side }) {
            let graph = board.conflict_graph().unwrap();
            let mut placements = (0..board.side.pow(2)).combinations(2).collect_vec();
            placements.push(board.witness());
            for queens in &placements {
                assert_eq!(board.check_solution(queens).ok(), graph.check_solution(queens).ok());
            }
            laws::constraint(&board, &board.certificate(), &Isometries(board), &placements)
                .unwrap();
            laws::packed(&Placements::new(board, board.witness()).unwrap()).unwrap();
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (side, goal) in [(1, "Q"), (3, "Q../..q/..."), (4, ".Q../...Q/Q.../..Q.")] {
            check_orbit(&Placements::new(Chessboard { side }, Vec::new()).unwrap(), goal);
        }
    }
}
