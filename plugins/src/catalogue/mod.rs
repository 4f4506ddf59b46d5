//! The classic puzzles, one family a file. `docs/puzzles.md` lists their slots and moves.

mod burnt_pancake;
mod globe;
mod hanoi;
mod queens;
mod relabelling;
mod ring;
mod sliding;
#[cfg(test)]
pub(crate) mod tests;
mod twisty;

use std::ops::RangeInclusive;

pub(crate) use self::burnt_pancake::BurntPancake;
pub(crate) use self::globe::Globe;
pub(crate) use self::hanoi::Hanoi;
pub(crate) use self::queens::Queens;
pub(crate) use self::relabelling::{Graph, Matrix};
pub(crate) use self::ring::{HungarianRings, Lrx, Necklace, TopSpin};
pub(crate) use self::sliding::Sliding;
pub(crate) use self::twisty::{Cube, Megaminx, Pyraminx, Skewb};
use crate::{Arguments, Error, Result};

/// Splits `A,B`. The second is empty if there is no comma.
fn pair(arguments: Arguments<'_>) -> (Arguments<'_>, Arguments<'_>) {
    let (first, second) = arguments.text().split_once(',').unwrap_or((arguments.text(), ""));
    (Arguments::new(first), Arguments::new(second))
}

/// Reads one number of several, saying which in an error.
fn number(name: &str, argument: Arguments<'_>, range: RangeInclusive<usize>) -> Result<usize> {
    argument.number(range).map_err(|error| Error::input(format!("for {name}, {error}")))
}
