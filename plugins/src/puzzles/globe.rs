//! A globe of tiles, as in the Masterball: each latitude turns, and any half turns upside down.

use itertools::iproduct;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Motion, Puzzle};

use crate::{About, Arguments, Error, Instance, Plugin, Result, Shape};

pub(crate) struct Globe;

impl Plugin for Globe {
    fn about(&self) -> About {
        About::new("globe", "RxC", "r1.. turn a row of a globe; f1.. flip the half from a column")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (rows, columns) = arguments.sides(1..=200)?;
        if columns % 2 == 1 {
            return Err(Error::input("a globe splits in half, so its columns must be even"));
        }
        let mut globe = Puzzle::builder().slots(rows * columns).grid(rows, columns);
        for row in 0..rows {
            let latitude = row * columns..(row + 1) * columns;
            globe = globe.generator(format!("r{}", row + 1), Cycles::new([latitude])?);
        }
        for first in 0..columns {
            // Half a turn reverses the reading order of the half.
            let half = iproduct!(0..rows, first..first + columns / 2);
            let half: Vec<_> = half.map(|(row, column)| row * columns + column % columns).collect();
            let swaps = half.iter().zip(half.iter().rev()).take(half.len() / 2);
            let middle = (half.len() % 2 == 1).then(|| half[half.len() / 2]);
            let flip = Motion::from(Cycles::new(swaps.map(|(&a, &b)| [a, b]))?).gripping(middle);
            globe = globe.generator(format!("f{}", first + 1), flip);
        }
        shape.permutation(globe.build()?)
    }
}
