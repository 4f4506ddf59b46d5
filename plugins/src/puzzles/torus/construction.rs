//! A solution for any board without search, within a proved number of moves.

use itertools::{Itertools, iproduct};
use orbitry_engine::{Action, Move};

use super::board::{BitTorus, Board, Line};

/// Solves a board of side N in at most `N + 3(⌊(N + 1)² / 4⌋ - 1) + ⌊N / 2⌋` moves: 102 for
/// N = 10, fewer for smaller N, and 7,797 for N = 100.
///
/// # Proof
///
/// A *fault* is a cell whose colour is not the goal's. Black and white faults are equally many, so
/// they make m pairs. The goal has q black rows, then at most one *mixed* row, then white rows.
/// The other rows are *plain*: all the faults of one have the same colour, and shifting it leaves
/// their number alone. A board with q = N is solved, so let q < N, and let C < (q + 1)N cells be
/// black.
///
/// **Each column is turned to its best offset**, in at most N moves. Over the N offsets of its
/// column, a black cell is a fault in at most N - q. The best offsets are no worse than the mean,
/// so m ≤ C(N - q) / N < (q + 1)(N - q) ≤ ⌊(N + 1)² / 4⌋.
///
/// **Then each step mends one pair**, and makes no other fault. Its tool is the *exchange* of a
/// cell P with a cell Q in another row and column: shift P's column until P is in Q's row, shift
/// that row until Q is in P's column, and shift the column back. Q ends in P's place and P in Q's
/// row, and nothing else changes outside that row.
///
/// 1. If a black and a white fault share no line, one is in a plain row. Exchange with that one as
///    Q: 3 moves.
/// 2. If they share a column, one is again in a plain row. Shift that row by one, and go on as in
///    case 1: 4 moves.
/// 3. If they share a row, it is the mixed one. Call Q the fault with the colour of some plain row,
///    and Q' the other. Exchange Q with the cell P of that plain row in the column of Q', and shift
///    the mixed row back: 4 moves. This cycles P to Q', Q' to Q and Q to P. It mends the pair if P
///    has its row's colour, which holds by the next paragraph.
///
/// Cases 2 and 3 are used only when every black fault shares a line with every white one, and then
/// all faults lie in one line. For if no pair shares a row, all share a column. Otherwise take a
/// pair in the mixed row. A fault outside that row shares a column with every fault of the other
/// colour. Outside faults of both colours would thus be in different columns, and could share no
/// row either; and those of one colour would leave a single fault of the other, so m = 1 and there
/// are none. A line holds at most ⌊N / 2⌋ pairs, so at most that many steps take a fourth move. ∎
pub(super) fn construct(torus: &BitTorus, board: &Board) -> Vec<Move> {
    let mut work = Work { torus, goal: torus.goal(), board: board.clone(), word: Vec::new() };
    (0..torus.side()).for_each(|column| work.turn_to_best_offset(column));
    while let Some((black, white)) = work.next_pair() {
        work.mend(black, white);
    }
    work.word
}

#[derive(Clone, Copy)]
struct Cell {
    row: usize,
    column: usize,
}

/// A board on its way to the goal, and the moves so far.
struct Work<'a> {
    torus: &'a BitTorus,
    goal: Board,
    board: Board,
    word: Vec<Move>,
}

impl Work<'_> {
    fn turn_to_best_offset(&mut self, column: usize) {
        let side = self.torus.side();
        let [cells, goal] = [&self.board, &self.goal].map(|board| &board[column * side..][..side]);
        let faults = |by: &usize| cells.iter_ones().filter(|row| !goal[(row + by) % side]).count();
        let best = (0..side).min_by_key(faults).unwrap_or(0);
        self.shift(Line::Column(column), 0, best);
    }

    /// A black and a white fault, sharing no line if that can be.
    fn next_pair(&self) -> Option<(Cell, Cell)> {
        let side = self.torus.side();
        let cell = |bit| Cell { row: bit % side, column: bit / side };
        let black = !self.goal.clone() & &self.board;
        let white = !self.board.clone() & &self.goal;
        let pairs = || iproduct!(black.iter_ones().map(cell), white.iter_ones().map(cell));
        pairs().find_or_first(|(a, b)| a.row != b.row && a.column != b.column)
    }

    fn mend(&mut self, black: Cell, white: Cell) {
        let side = self.torus.side();
        if black.row == white.row {
            let row = (black.row + 1) % side;
            let (q, other) = if self.goal[row] { (black, white) } else { (white, black) };
            self.exchange(Cell { row, column: other.column }, q);
            self.shift(Line::Row(q.row), other.column, q.column);
        } else {
            // A black fault is in a plain row unless the goal of that row starts black.
            let (p, q) = if self.goal[black.row] { (black, white) } else { (white, black) };
            let column = if p.column == q.column { (q.column + 1) % side } else { q.column };
            self.shift(Line::Row(q.row), q.column, column);
            self.exchange(p, Cell { column, ..q });
        }
    }

    fn exchange(&mut self, p: Cell, q: Cell) {
        self.shift(Line::Column(p.column), p.row, q.row);
        self.shift(Line::Row(q.row), q.column, p.column);
        self.shift(Line::Column(p.column), q.row, p.row);
    }

    /// Shifts `line` so that its cell `from` goes to `to`. Shifts of one line in a row are merged.
    fn shift(&mut self, line: Line, from: usize, to: usize) {
        let m = self.torus.shift(line, to as i32 - from as i32);
        self.torus.play(&mut self.board, m);
        let before = self.word.pop_if(|last| last.generator == m.generator);
        let power = (m.power + before.map_or(0, |last| last.power)) % self.torus.side() as i32;
        if power != 0 {
            self.word.push(Move { power, ..m });
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::board::random;
    use super::*;

    fn bound(side: usize) -> usize {
        side + 3 * ((side + 1).pow(2) / 4 - 1) + side / 2
    }

    fn assert_solved_within_bound((torus, board): (BitTorus, Board)) {
        let word = construct(&torus, &board);
        assert_eq!(torus.replay(&board, &word), Ok(torus.goal()));
        assert!(word.len() <= bound(torus.side()), "{} moves for {board}", word.len());
    }

    fn drawn(side: usize, black: impl Fn(usize, usize) -> bool) -> (BitTorus, Board) {
        let cells = iproduct!(0..side, 0..side).map(|(row, column)| black(row, column));
        BitTorus::holding(side, &cells.collect_vec()).unwrap()
    }

    #[test]
    fn the_bound_meets_both_readings_of_the_contest_limit() {
        assert!((2..=10).all(|side| bound(side) <= 104));
        assert!((2..=100).all(|side| bound(side) <= 10_000));
    }

    #[test]
    fn every_board_up_to_three_by_three_is_solved() {
        for side in [2, 3] {
            for bits in 0..1 << (side * side) {
                assert_solved_within_bound(drawn(side, |r, c| bits >> (r * side + c) & 1 == 1));
            }
        }
    }

    #[test]
    fn the_largest_board_is_solved() {
        assert_solved_within_bound(random(100, 5050, 0));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            ..ProptestConfig::default()
        })]

        #[test]
        fn random_boards_are_solved(side in 2..=12usize, share in 0..=100usize, seed: u64) {
            assert_solved_within_bound(random(side, side * side * share / 100, seed));
        }

        /// No offset helps a column that is all one colour, or whose colours alternate.
        #[test]
        fn boards_that_defeat_the_offsets_are_solved(columns in prop::array::uniform10(0..4usize)) {
            assert_solved_within_bound(drawn(10, |row, column| columns[column] >> (row % 2) & 1 == 1));
        }

        /// These need the steps that take a fourth move.
        #[test]
        fn faults_in_one_line_are_mended(full in 0..10usize, line in 0..10usize, bits: [bool; 10]) {
            assert_solved_within_bound(drawn(10, |r, c| if r == full { bits[c] } else { r < full }));
            assert_solved_within_bound(drawn(10, |r, c| if c == line { bits[r] } else { r < full }));
        }
    }
}
