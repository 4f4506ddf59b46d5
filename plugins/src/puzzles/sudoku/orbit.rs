//! The order of Sudoku's group, and a uniformly random element.

use rand::prelude::*;

use super::board::{BoxShape, MAX_SIDE};
use super::group::{Transform, identity};

/// Where each row, or each column, comes from.
type Lines = [u8; MAX_SIDE];

pub(super) fn factorial(n: usize) -> u64 {
    (1..=n as u64).product()
}

/// An order of `blocks` blocks of `size` lines that keeps each together, drawn uniformly.
fn random_arrangement(blocks: usize, size: usize, rng: &mut dyn Rng) -> Lines {
    let (mut order, mut lines): (Lines, Lines) = (identity(), identity());
    order[..blocks].shuffle(rng);
    for (block, &source) in lines.chunks_mut(size).zip(&order[..blocks]) {
        block.iter_mut().zip(source * size as u8..).for_each(|(line, from)| *line = from);
        block.shuffle(rng);
    }
    lines
}

impl BoxShape {
    pub(super) fn order(self) -> u64 {
        let wreath = |blocks, size| factorial(blocks) * factorial(size).pow(blocks as u32);
        let lines = wreath(self.width(), self.height()) * wreath(self.height(), self.width());
        (1 + u64::from(self.is_square())) * lines * factorial(self.side())
    }

    pub(super) fn random_element(self, rng: &mut dyn Rng) -> Transform {
        let mut digits: [u8; MAX_SIDE + 1] = identity();
        digits[1..=self.side()].shuffle(rng);
        Transform {
            transposes: self.is_square() && rng.random(),
            rows: random_arrangement(self.width(), self.height(), rng),
            columns: random_arrangement(self.height(), self.width(), rng),
            digits,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::sudoku::least::Least;
    use crate::puzzles::sudoku::model::Boards;
    use crate::puzzles::tests::check_orbit;

    /// Russell and Jarvis, "Mathematics of Sudoku II", give 3,359,232 without the relabellings.
    #[test]
    fn the_whole_group_fixes_the_empty_board() {
        assert_eq!(BoxShape::NINE.order(), 3_359_232 * factorial(9));
        for shape in [BoxShape::FOUR, BoxShape::SIX, BoxShape::NINE] {
            assert_eq!(Least::new(shape, &shape.empty()).stabiliser_order(), shape.order());
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for goal in ["1234/3412/2143/4321", "1234/3412/2341/4123", "12../..../...1/...."] {
            check_orbit(&Boards::new(BoxShape::FOUR).unwrap(), goal);
        }
        check_orbit(&Boards::new(BoxShape::SIX).unwrap(), &format!("1..1{}", ".".repeat(32)));
    }
}
