//! The puzzles that come with Orbitry, a file or a folder each. `docs/puzzles.md` lists their slots
//! and moves.

mod burnt_pancake;
mod field;
mod globe;
mod graph;
mod hanoi;
mod lrx;
mod matrix;
mod necklace;
mod pancake;
mod queens;
mod rings;
mod sliding;
pub mod sudoku;
#[cfg(test)]
pub(crate) mod tests;
mod topspin;
mod torus;
mod twisty;

use std::ops::RangeInclusive;

use crate::{Arguments, Error, Registry, Result};

impl Registry {
    /// The plugins of this crate.
    pub fn builtin() -> Self {
        Self::default()
            .with(torus::Torus)
            .with(sudoku::Sudoku)
            .with(field::FieldPlugin)
            .with(queens::Queens)
            .with(twisty::Cube)
            .with(twisty::Pyraminx)
            .with(twisty::Skewb)
            .with(twisty::Megaminx)
            .with(pancake::Pancake)
            .with(burnt_pancake::BurntPancake)
            .with(lrx::Lrx)
            .with(topspin::TopSpin)
            .with(rings::HungarianRings)
            .with(globe::Globe)
            .with(sliding::Sliding)
            .with(hanoi::Hanoi)
            .with(matrix::Matrix)
            .with(graph::Graph)
            .with(necklace::Necklace)
    }
}

/// Splits `A,B`. The second is empty if there is no comma.
fn pair(arguments: Arguments<'_>) -> (Arguments<'_>, Arguments<'_>) {
    let (first, second) = arguments.text().split_once(',').unwrap_or((arguments.text(), ""));
    (Arguments::new(first), Arguments::new(second))
}

/// Reads one number of several, saying which in an error.
fn number(name: &str, argument: Arguments<'_>, range: RangeInclusive<usize>) -> Result<usize> {
    argument.number(range).map_err(|error| Error::input(format!("for {name}, {error}")))
}
