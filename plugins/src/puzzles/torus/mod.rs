//! A board whose rows and columns shift cyclically.
//!
//! The plugin is the permutation puzzle, on any tiles. The contest problem has only two colours,
//! so the modules below give it boards of one bit a cell.

mod board;
mod construction;
mod contest;
mod heuristic;
mod solve;
mod word;

use orbitry_engine::Metric;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::Puzzle;

use crate::{About, Arguments, Contest, Instance, Plugin, Result, Shape};

pub(crate) struct Torus;

impl Plugin for Torus {
    fn about(&self) -> About {
        About::new("torus", "N or RxC", "R1.. shift a row right, S1.. a column down (Loopover)")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (rows, columns) = arguments.sides(1..=255)?;
        shape.permutation(tiles(rows, columns)?)
    }

    fn contest(&self) -> Option<&dyn Contest> {
        Some(&contest::BlackFirst)
    }
}

/// The torus with distinct tiles, its slots in reading order.
fn tiles(rows: usize, columns: usize) -> Result<Puzzle> {
    let slots = rows * columns;
    let mut torus = Puzzle::builder().slots(slots).grid(rows, columns).metric(Metric::Turn);
    for row in 0..rows {
        let line = row * columns..(row + 1) * columns;
        torus = torus.generator(format!("R{}", row + 1), Cycles::new([line])?);
    }
    for column in 0..columns {
        let line = (column..slots).step_by(columns);
        torus = torus.generator(format!("S{}", column + 1), Cycles::new([line])?);
    }
    Ok(torus.build()?)
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::*;

    #[test]
    fn squares_rectangles_and_rings_obey_the_laws() {
        for (rows, columns) in [(1, 1), (1, 5), (2, 2), (3, 4), (9, 9)] {
            laws::packed(&tiles(rows, columns).unwrap()).unwrap();
        }
    }

    #[test]
    fn rows_shift_right_and_columns_down() {
        let torus = Torus.open(Arguments::new("3x4"), &Shape::default()).unwrap();
        let after =
            torus.apply(None, &torus.moves().parse("R1 S2").unwrap(), &Default::default()).unwrap();
        let tiles: Vec<&str> = after.split([' ', '/']).filter(|tile| !tile.is_empty()).collect();
        assert_eq!(tiles.join(" "), "4 10 2 3 5 1 7 8 9 6 11 12");
    }
}
