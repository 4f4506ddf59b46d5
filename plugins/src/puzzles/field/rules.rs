//! The field, its diggers, and the check that nobody can be hit.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use orbitry_engine::constraint::Fault;

use crate::{Error, Result};

/// The way that a digger faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Facing {
    Up,
    Right,
    Down,
    Left,
}

impl Facing {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    pub(super) const SYMBOLS: &str = "^>v<";

    fn symbol(self) -> u8 {
        Self::SYMBOLS.as_bytes()[self as usize]
    }

    pub(super) fn from_symbol(symbol: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|facing| facing.symbol() == symbol.to_ascii_lowercase())
    }
}

/// A cell and a direction. Diggers are ordered as their cells are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Digger {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) facing: Facing,
}

impl Display for Digger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = char::from(self.facing.symbol());
        write!(f, "`{symbol}` in row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// Diggers in reading order. Empty cells take no room, so the largest witness is under 1 MB.
pub(super) type Placement = Vec<Digger>;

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
    pub(super) fn cell(self, digger: Digger) -> usize {
        digger.row * self.columns + digger.column
    }

    pub(super) fn digger(self, cell: usize, facing: Facing) -> Digger {
        Digger { row: cell / self.columns, column: cell % self.columns, facing }
    }

    /// Counts `diggers`, which come in reading order, if nobody can be hit.
    ///
    /// A hoe hits the nearest digger in its line, so only neighbours in a line need comparing: one
    /// pass, remembering the last digger of the row and of each column.
    pub(super) fn check(self, diggers: impl IntoIterator<Item = Digger>) -> Result<u64, Fault> {
        let mut above = vec![None; self.columns];
        let mut previous = None;
        let mut count = 0;
        for digger in diggers {
            let inside = digger.row < self.rows && digger.column < self.columns;
            if !inside || previous.is_some_and(|other| self.cell(other) >= self.cell(digger)) {
                return Err(Fault::new(format!("{digger} is off the field or out of order")));
            }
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
                return Err(Fault::new(format!("the digger {thrower} hits the digger {victim}")));
            }
            count += 1;
        }
        Ok(count)
    }

    /// The rows as text, made one at a time.
    pub(super) fn draw(self, diggers: &[Digger]) -> impl Iterator<Item = String> {
        let mut diggers = diggers.iter().peekable();
        (0..self.rows).map(move |row| {
            let mut line = String::with_capacity(self.columns);
            while let Some(digger) = diggers.next_if(|digger| digger.row == row) {
                line += &".".repeat(digger.column - line.len());
                line.push(digger.facing.symbol().into());
            }
            let rest = ".".repeat(self.columns - line.len());
            line + &rest
        })
    }
}

/// Refuses text with anything but diggers and empty cells in it.
pub(super) fn check_symbols(text: &str) -> Result<()> {
    let is_cell = |symbol| symbol == b'.' || Facing::from_symbol(symbol).is_some();
    match text.chars().find(|&c| !u8::try_from(c).is_ok_and(is_cell)) {
        Some(stray) => Err(Error::input(format!("{stray:?} is not one of `^ > v < .`"))),
        None => Ok(()),
    }
}

/// The diggers drawn in one row.
pub(super) fn read_row(row: usize, symbols: Vec<u8>) -> impl Iterator<Item = Digger> {
    symbols.into_iter().enumerate().filter_map(move |(column, symbol)| {
        Some(Digger { row, column, facing: Facing::from_symbol(symbol)? })
    })
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.columns)
    }
}
