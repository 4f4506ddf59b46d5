//! Matrices, whose moves renumber their rows and columns. With a colouring as the state, an orbit is
//! an isomorphism class.

use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::Puzzle;

use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct Matrix;

impl Plugin for Matrix {
    fn about(&self) -> About {
        About::new("matrix", "N or RxC", "r1.. swap a row with the next, and c1.. a column")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (rows, columns) = arguments.sides(1..=255)?;
        let slot = |row, column| row * columns + column;
        let mut matrix = Puzzle::builder().slots(rows * columns).grid(rows, columns);
        for row in 1..rows {
            let swaps = (0..columns).map(|column| [slot(row - 1, column), slot(row, column)]);
            matrix = matrix.generator(format!("r{row}"), Cycles::new(swaps)?);
        }
        for column in 1..columns {
            let swaps = (0..rows).map(|row| [slot(row, column - 1), slot(row, column)]);
            matrix = matrix.generator(format!("c{column}"), Cycles::new(swaps)?);
        }
        shape.permutation(matrix.build()?)
    }
}
