//! The two-colour torus in one `u128`, for the searches. The bits lie as in a [`Board`].
//!
//! A shift of a line moves some of its cells up the word by one distance, and the rest, which wrap
//! round, down by another. So any move is three masks and two shifts.

use bitvec::prelude::*;
use itertools::iproduct;
use orbitry_engine::{Action, Move, Moves, Packed};

use super::board::{BitTorus, Board, Line};

/// A [`BitTorus`] whose boards fit in a word.
pub(super) struct WordTorus {
    side: usize,
    goal: u128,
    moves: Moves,
    /// For each generator in turn, its powers from `-side` to `side - 1`.
    shifts: Vec<Shift>,
}

struct Shift {
    /// The cells that go up the word, and how far.
    forward: (u128, u32),
    /// The cells that wrap round, and how far down the word.
    wrapped: (u128, u32),
}

impl WordTorus {
    /// The same torus and board in words, if the side is at most 11.
    pub(super) fn holding(torus: &BitTorus, board: &Board) -> Option<(Self, u128)> {
        let side = torus.side();
        if board.len() > u128::BITS as usize {
            return None;
        }
        let shifts = iproduct!(0..2 * side, 0..2 * side).map(|(generator, power)| {
            let (first, stride) = match torus.line(Move::new(generator, 1)) {
                Line::Row(row) => (row, side),
                Line::Column(column) => (column * side, 1),
            };
            let mask = |from, to| (from..to).map(|cell| 1u128 << (first + cell * stride)).sum();
            let cells = power % side;
            let rest = side - power % side;
            Shift {
                forward: (mask(0, rest), (cells * stride) as u32),
                wrapped: (mask(rest, side), (rest * stride) as u32),
            }
        });
        let goal = torus.goal().load_le();
        let moves = torus.moves().clone();
        Some((Self { side, goal, moves, shifts: shifts.collect() }, board.load_le()))
    }

    pub(super) fn side(&self) -> usize {
        self.side
    }
}

impl Action for WordTorus {
    type State = u128;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> u128 {
        self.goal
    }

    #[inline]
    fn apply(&self, board: &u128, m: Move) -> Option<u128> {
        // Searched powers are in the table as they stand, which spares them a division.
        let side = self.side as i32;
        let power = if (-side..side).contains(&m.power) { m.power } else { m.power % side };
        let Shift { forward: (forward, up), wrapped: (wrapped, down) } =
            *self.shifts.get(2 * self.side * m.generator as usize + (side + power) as usize)?;
        Some(board & !(forward | wrapped) | (board & forward) << up | (board & wrapped) >> down)
    }
}

impl Packed for WordTorus {
    fn key_words(&self) -> usize {
        (self.side * self.side).div_ceil(64)
    }

    fn pack(&self, board: &u128, key: &mut [u64]) -> bool {
        key.view_bits_mut::<Lsb0>().store_le(*board);
        true
    }

    fn unpack(&self, key: &[u64]) -> u128 {
        key.view_bits::<Lsb0>().load_le()
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::super::board::random;
    use super::*;

    #[test]
    fn words_obey_the_laws_and_move_as_bit_vectors_do() {
        for side in 2..=11 {
            let (torus, board) = random(side, side * side / 2, 1);
            let (words, word) = WordTorus::holding(&torus, &board).unwrap();
            laws::packed(&words).unwrap();
            for (generator, power) in iproduct!(0..2 * side, -25..25) {
                let m = Move::new(generator, power);
                assert_eq!(words.apply(&word, m), torus.apply(&board, m).map(|b| b.load_le()));
            }
        }
    }

    #[test]
    fn twelve_by_twelve_does_not_fit() {
        let (torus, board) = random(12, 70, 0);
        assert!(WordTorus::holding(&torus, &board).is_none());
    }
}
