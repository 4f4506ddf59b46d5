//! Sudoku boards under the operations that keep the rules.

mod bands;
pub(crate) mod board;
mod canon;
mod contest;
mod grids;
mod group;
mod least;
mod model;
mod operation;
mod orbit;
mod picture;
mod symmetry;
mod templates;
#[cfg(test)]
mod tests;

pub use board::{Board, BoxShape};
pub use group::Transform;

use crate::{About, Arguments, Contest, Error, Instance, Plugin, Result, Shape};

pub(crate) struct Sudoku;

impl Plugin for Sudoku {
    fn about(&self) -> About {
        let summary = "D1_2, R1_3, r4_6, C1_3, c4_6 swap digits, bands, rows, ...; F transposes";
        About::new("sudoku", "[2x2, 2x3 or 2x4]", summary)
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let sides = if arguments.text().is_empty() { Ok((3, 3)) } else { arguments.sides(2..=4) };
        let boxes = match sides {
            Ok((2, 2)) => BoxShape::FOUR,
            Ok((2, 3)) => BoxShape::SIX,
            Ok((2, 4)) => BoxShape::EIGHT,
            Ok((3, 3)) => BoxShape::NINE,
            _ => return Err(Error::input("expected the shape of a box: 2x2, 2x3, 2x4 or 3x3")),
        };
        shape.model(model::Boards::new(boxes)?)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(&contest::Disguises)
    }
}
