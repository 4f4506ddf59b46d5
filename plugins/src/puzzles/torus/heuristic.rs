//! How far a board looks from the goal: a sum over its columns, each looked up in a table.
//!
//! Only a column move brings cells to another row, and only a row move changes what a column
//! holds. A count of wrong cells therefore sees no progress in a row move. Here a column is also
//! scored as it would be after its best shift, so a row move gains by bringing many columns
//! nearer to *some* rotation of their goals at once.

use orbitry_engine::{Action, Heuristic};

use super::word::WordTorus;

// The weights were tuned on random half-black 10 × 10 boards.
/// The cost of a wrong cell in a column that stays where it is.
const WRONG: u32 = 8;
/// The cost of shifting a column.
const SHIFT: u32 = 16;
/// The cost of a cell that is still wrong after the best shift.
const WRONG_AFTER_SHIFT: u32 = 4;

/// The score of every pattern of every column.
pub(super) struct ColumnScores {
    side: usize,
    /// `2^side` scores for each column in turn.
    scores: Vec<u8>,
}

impl ColumnScores {
    pub(super) fn new(torus: &WordTorus) -> Self {
        let side = torus.side();
        let goals = (0..side).map(|column| field(torus.goal(), side, column) as u32);
        let scores =
            goals.flat_map(|goal| (0..1 << side).map(move |cells| score(side, cells, goal)));
        Self { side, scores: scores.collect() }
    }

    #[inline(always)]
    fn sum(&self, board: u128, side: usize) -> u32 {
        let scores = &self.scores[..side << side];
        (0..side).map(|column| u32::from(scores[column << side | field(board, side, column)])).sum()
    }
}

impl Heuristic<u128> for ColumnScores {
    #[inline]
    fn estimate(&self, &board: &u128) -> u32 {
        // A constant side unrolls the sum into fixed shifts, on the boards that take longest.
        match self.side {
            9 => self.sum(board, 9),
            10 => self.sum(board, 10),
            11 => self.sum(board, 11),
            side => self.sum(board, side),
        }
    }
}

/// The cells of one column.
fn field(board: u128, side: usize, column: usize) -> usize {
    (board >> (column * side)) as usize & ((1 << side) - 1)
}

/// The score of a column that holds `cells` and should hold `goal`: 0 only if they are equal.
fn score(side: usize, cells: u32, goal: u32) -> u8 {
    let shifted = |bits: u32, by: usize| (bits << by | bits >> (side - by)) & ((1 << side) - 1);
    let wrong = |by| (shifted(cells, by) ^ goal).count_ones();
    let borders = |bits| (bits ^ shifted(bits, 1)).count_ones();
    let shifts = (1..side).map(|by| SHIFT + WRONG_AFTER_SHIFT * wrong(by));
    let repair = shifts.fold(WRONG * wrong(0), u32::min);
    // Among equals, prefer fewer wrong cells, and colours and faults that lie in few runs.
    let disorder = wrong(0) + borders(cells).abs_diff(borders(goal)) + borders(cells ^ goal);
    (repair + disorder) as u8
}

#[cfg(test)]
mod tests {
    use super::super::board::random;
    use super::*;

    #[test]
    fn only_the_goal_scores_zero() {
        for side in 2..=11 {
            let (torus, board) = random(side, side * side / 2, 0);
            let (torus, _) = WordTorus::holding(&torus, &board).unwrap();
            let scores = ColumnScores::new(&torus);
            for board in orbitry_engine::laws::samples(&torus) {
                assert_eq!(scores.estimate(&board) == 0, board == torus.goal());
            }
        }
    }

    #[test]
    fn a_rotation_of_the_goal_beats_a_column_with_fewer_wrong_cells() {
        let goal = 0b00000_11111;
        assert!(score(10, 0b11111_00000, goal) < score(10, 0b01010_10101, goal));
    }
}
