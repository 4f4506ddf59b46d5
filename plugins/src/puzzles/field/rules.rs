//! The contest's fields, which may be far too large for a placement problem, and their one-pass check.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::placement::{Facing, Piece};
use crate::{Error, Result};

fn symbol(facing: Facing) -> char {
    Facing::SYMBOLS[facing as usize]
}

fn facing(of: char) -> Option<Facing> {
    Facing::ALL.into_iter().find(|&facing| symbol(facing) == of.to_ascii_lowercase())
}

fn describe(Piece { row, column, facing }: Piece) -> String {
    format!("the digger `{}` in row {}, column {}", symbol(facing), row + 1, column + 1)
}

/// The size of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Field {
    /// Reads one side, or the rows and the columns, with spaces, `x` or a comma between.
    pub(super) fn read(text: &str, sides: RangeInclusive<usize>) -> Result<Self> {
        let words = text.split(|c: char| c.is_whitespace() || "xX×,;".contains(c));
        let numbers = words.filter(|word| !word.is_empty()).take(3);
        let numbers = numbers.map(|word| word.parse().ok().filter(|side| sides.contains(side)));
        match numbers.collect::<Vec<_>>()[..] {
            [Some(side)] => Ok(Self { rows: side, columns: side }),
            [Some(rows), Some(columns)] => Ok(Self { rows, columns }),
            _ => Err(Error::input(format!(
                "expected the side, or the rows and the columns, each from {} to {}",
                sides.start(),
                sides.end()
            ))),
        }
    }

    pub(super) fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// The number of the cell that `digger` stands on, counting by rows.
    pub(super) fn cell(self, digger: Piece) -> usize {
        digger.row * self.columns + digger.column
    }

    /// Counts `diggers`, which come in reading order, if nobody can be hit.
    ///
    /// A hoe hits the nearest digger in its line, so only neighbours in a line need comparing: one
    /// pass, remembering the last digger of the row and of each column.
    pub(super) fn check(self, diggers: impl IntoIterator<Item = Piece>) -> Result<usize> {
        let mut above = vec![None; self.columns];
        let mut previous: Option<Piece> = None;
        let mut count = 0;
        for digger in diggers {
            let left = previous.replace(digger).filter(|other| other.row == digger.row);
            let up = above[digger.column].replace(digger);
            for (other, forth, back) in
                [(left, Facing::Right, Facing::Left), (up, Facing::Down, Facing::Up)]
            {
                let (thrower, victim) = match other {
                    Some(other) if other.facing == forth => (other, digger),
                    Some(other) if digger.facing == back => (digger, other),
                    _ => continue,
                };
                return Err(Error::input(format!(
                    "{} hits {}",
                    describe(thrower),
                    describe(victim)
                )));
            }
            count += 1;
        }
        Ok(count)
    }

    /// The rows as text, made one at a time.
    pub(super) fn draw(self, diggers: &[Piece]) -> impl Iterator<Item = String> {
        let mut diggers = diggers.iter().peekable();
        (0..self.rows).map(move |row| {
            let mut line = String::with_capacity(self.columns);
            while let Some(digger) = diggers.next_if(|digger| digger.row == row) {
                line += &".".repeat(digger.column - line.len());
                line.push(symbol(digger.facing));
            }
            let rest = ".".repeat(self.columns - line.len());
            line + &rest
        })
    }
}

/// Refuses text with anything but diggers and empty cells in it.
pub(super) fn check_symbols(text: &str) -> Result<()> {
    match text.chars().find(|&c| c != '.' && facing(c).is_none()) {
        Some(stray) => Err(Error::input(format!("{stray:?} is not one of `^ > v < .`"))),
        None => Ok(()),
    }
}

/// The diggers drawn in one row.
pub(super) fn read_row(row: usize, symbols: Vec<u8>) -> impl Iterator<Item = Piece> {
    symbols.into_iter().enumerate().filter_map(move |(column, symbol)| {
        Some(Piece { row, column, facing: facing(symbol.into())? })
    })
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.columns)
    }
}
