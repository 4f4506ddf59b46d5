//! The two-colour torus of any side, one bit a cell.
//!
//! A set bit is a black cell. Bits run down the columns, so that a column is one field of a word:
//!
//! ```text
//! 0 3 6
//! 1 4 7
//! 2 5 8
//! ```

use bitvec::prelude::*;
use itertools::iproduct;
use orbitry_engine::{Action, Generator, Metric, Move, MoveError, Moves, Packed};

use crate::picture::{Cell, Panel, Tint};

/// The cells of a board, column by column.
pub(super) type Board = BitVec<u64>;

/// A row, which shifts right, or a column, which shifts down. Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Row(usize),
    Column(usize),
}

/// The square boards that have a given side and number of black cells.
pub(super) struct BitTorus {
    side: usize,
    goal: Board,
    moves: Moves,
}

impl BitTorus {
    /// The torus that holds a board, and the board, from `side * side` cells in reading order.
    pub(super) fn holding(side: usize, black: &[bool]) -> Result<(Self, Board), MoveError> {
        let places = || iproduct!(0..side, 0..side).map(|(column, row)| row * side + column);
        let count = black.iter().filter(|&&cell| cell).count();
        let names = iproduct!(['R', 'S'], 1..=side).map(|(kind, line)| format!("{kind}{line}"));
        let moves =
            Moves::new(names.map(|name| Generator::cyclic(name, side as u64)), Metric::Turn)?;
        let goal = places().map(|place| place < count).collect();
        Ok((Self { side, goal, moves }, places().map(|place| black[place]).collect()))
    }

    pub(super) fn side(&self) -> usize {
        self.side
    }

    /// The move that shifts `line` by `cells`.
    pub(super) fn shift(&self, line: Line, cells: i32) -> Move {
        match line {
            Line::Row(row) => Move::new(row, cells),
            Line::Column(column) => Move::new(self.side + column, cells),
        }
    }

    /// The line that `m` shifts.
    pub(super) fn line(&self, m: Move) -> Line {
        let generator = m.generator as usize;
        generator.checked_sub(self.side).map_or(Line::Row(generator), Line::Column)
    }

    /// Makes a move in place.
    pub(super) fn play(&self, board: &mut Board, m: Move) {
        let side = self.side;
        let cells = m.power.rem_euclid(self.side as i32) as usize;
        match self.line(m) {
            Line::Column(column) => board[column * side..][..side].rotate_right(cells),
            Line::Row(row) => {
                let before: Board = board[row..].iter().by_vals().step_by(side).collect();
                for (column, black) in before.into_iter().enumerate() {
                    board.set((column + cells) % side * side + row, black);
                }
            }
        }
    }

    pub(super) fn draw(&self, board: &Board) -> Panel {
        let bits =
            iproduct!(0..self.side, 0..self.side).map(|(row, column)| column * self.side + row);
        let tints = bits.map(|bit| if board[bit] { Tint::Black } else { Tint::White });
        Panel::new(self.side, tints.map(|tint| Cell::new("", tint))).with_numbers()
    }

    /// Where `m` takes each cell of its line, with cells numbered in reading order.
    pub(super) fn carried(&self, m: Move) -> Vec<(usize, usize)> {
        let side = self.side;
        let cells = m.power.rem_euclid(self.side as i32) as usize;
        let cell = |along: usize| match self.line(m) {
            Line::Row(row) => row * side + along % side,
            Line::Column(column) => along % side * side + column,
        };
        (0..side).map(|along| (cell(along), cell(along + cells))).collect()
    }
}

impl Action for BitTorus {
    type State = Board;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Board {
        self.goal.clone()
    }

    fn apply(&self, board: &Board, m: Move) -> Option<Board> {
        let mut board = board.clone();
        self.play(&mut board, m);
        Some(board)
    }
}

impl Packed for BitTorus {
    fn key_words(&self) -> usize {
        self.goal.len().div_ceil(64)
    }

    fn pack(&self, board: &Board, key: &mut [u64]) -> bool {
        key.view_bits_mut()[..board.len()].copy_from_bitslice(board);
        true
    }

    fn unpack(&self, key: &[u64]) -> Board {
        key.view_bits()[..self.goal.len()].to_bitvec()
    }
}

/// A seeded board with `count` black cells.
#[cfg(test)]
pub(super) fn random(side: usize, count: usize, seed: u64) -> (BitTorus, Board) {
    use rand::prelude::*;
    let mut cells: Vec<bool> = (0..side * side).map(|cell| cell < count).collect();
    cells.shuffle(&mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed));
    BitTorus::holding(side, &cells).unwrap()
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::*;

    #[test]
    fn boards_of_one_word_and_of_several_obey_the_laws() {
        for side in [2, 3, 8, 13] {
            laws::packed(&random(side, side * side / 2 + 1, 0).0).unwrap();
        }
    }

    #[test]
    fn rows_shift_right_and_columns_down() {
        let only = |black| BitTorus::holding(3, &[0, 1, 2, 3, 4, 5, 6, 7, 8].map(|at| at == black));
        let (torus, corner) = only(0).unwrap();
        for (sequence, black) in [("R1", 1), ("S1", 3), ("R1' S3'", 8), ("R2 S2", 0)] {
            let word = torus.moves().parse(sequence).unwrap();
            assert_eq!(torus.replay(&corner, &word), Ok(only(black).unwrap().1), "{sequence}");
        }
    }
}
