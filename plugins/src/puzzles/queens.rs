//! As many queens as can stand on a chessboard with none attacked.
//!
//! A row is a clique, so N is a bound, and a staircase of knight's moves reaches it. The boards of side
//! 2 and 3 hold one queen fewer, and have covers that prove so.

use crate::placement::{Facing, Piece, Problem};
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct Queens;

impl Plugin for Queens {
    fn about(&self) -> About {
        About::new("queens", "N", "T turns a board of queens, and M mirrors it")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.placement(problem(arguments.number(1..=100)?))
    }
}

/// A solution has a queen in each row, so the boards of side 2 and 3 have none.
fn problem(side: usize) -> Problem {
    let clique = move |Piece { row, column, .. }| match side {
        2 => 0,
        // Any two cells of one colour share a line.
        3 => (row + column) % 2,
        _ => row,
    };
    let queens = Problem::new(side, side).ray(0, 1).ray(1, 1).symbol('Q');
    queens.counting(side).construction(staircase(side), clique)
}

/// The even columns and then the odd, counting from 1. Where the side is 2 or 3 modulo 6 the two
/// staircases share a diagonal, and their first steps are rearranged.
fn staircase(side: usize) -> Vec<Piece> {
    let stairs = |first| (first..=side).step_by(2);
    let columns: Vec<usize> = match (side, side % 6) {
        (2 | 3, _) => stairs(1).collect(),
        (_, 2) => stairs(2).chain([3, 1]).chain(stairs(7)).chain([5]).collect(),
        (_, 3) => stairs(4).chain([2]).chain(stairs(5)).chain([1, 3]).collect(),
        _ => stairs(2).chain(stairs(1)).collect(),
    };
    let queen =
        |(row, column): (usize, usize)| Piece { row, column: column - 1, facing: Facing::Up };
    columns.into_iter().enumerate().map(queen).collect()
}

#[cfg(test)]
mod tests {
    use orbitry_engine::Control;

    use super::*;
    use crate::Countable;
    use crate::placement::{Maximiser, Placements};
    use crate::puzzles::tests::check_orbit;

    fn board(side: usize) -> Placements {
        Placements::new(problem(side)).unwrap()
    }

    #[test]
    fn every_board_has_a_proved_optimum() {
        for side in 1..=33 {
            let best = board(side).maximise(&Control::default()).unwrap();
            assert_eq!([best.value, best.bound], [side - usize::from(side == 2 || side == 3); 2]);
        }
    }

    /// OEIS A000170 and A002562, which count placements of exactly N queens.
    #[test]
    fn solutions_have_their_published_counts() {
        let totals = [1u32, 0, 0, 2, 10, 4, 40, 92, 352, 724];
        let classes = [1u32, 0, 0, 1, 2, 1, 6, 12, 46, 92];
        for (side, wanted) in (1..).zip(totals.into_iter().zip(classes)) {
            let found = board(side).count(&Control::default()).unwrap();
            assert_eq!((found.total, found.classes), (wanted.0.into(), wanted.1.into()));
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (side, goal) in [(1, "Q"), (3, "Q../..q/..."), (4, ".Q../...Q/Q.../..Q.")] {
            check_orbit(&board(side), goal);
        }
    }
}
