//! What a family of puzzles must say to be opened by name.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::{Contest, Error, Instance, Result, Shape};

/// A family of puzzles, named on the command line as `name` or `name:arguments`.
pub trait Plugin: Send + Sync {
    /// The name, and what `list` says about it.
    fn about(&self) -> About;

    /// Makes the puzzle that `arguments` picks, and hands it to [`Shape::permutation`] or
    /// [`Shape::model`].
    ///
    /// # Errors
    /// The arguments or the shape do not fit this plugin.
    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>>;

    /// The contest problem that goes by this plugin's name.
    fn contest(&self) -> Option<&dyn Contest> {
        None
    }
}

/// A plugin's line in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct About {
    /// The name, such as `torus`.
    pub name: &'static str,
    /// The forms of what follows the colon, such as `N or RxC`. Empty if nothing does.
    pub arguments: &'static str,
    /// The puzzle and its moves, in a line.
    pub summary: &'static str,
}

impl About {
    /// A line of the catalogue.
    pub const fn new(name: &'static str, arguments: &'static str, summary: &'static str) -> Self {
        Self { name, arguments, summary }
    }
}

/// What follows the colon in a plugin's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments<'a>(&'a str);

impl<'a> Arguments<'a> {
    /// Arguments as they were typed.
    pub fn new(text: &'a str) -> Self {
        Self(text.trim())
    }

    /// The text, empty if there was none.
    pub fn text(self) -> &'a str {
        self.0
    }

    /// Reads `N`.
    ///
    /// # Errors
    /// The text is not a number in `range`.
    pub fn number(self, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self.0.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            let found = if self.0.is_empty() { "nothing".into() } else { format!("`{}`", self.0) };
            let (least, most) = range.into_inner();
            Error::input(format!("expected a number from {least} to {most}, found {found}"))
        })
    }

    /// Reads `RxC`, or `N` for a square.
    ///
    /// # Errors
    /// A side is not a number in `range`.
    pub fn sides(self, range: RangeInclusive<usize>) -> Result<(usize, usize)> {
        let (rows, columns) = self.0.split_once(['x', 'X', '×']).unwrap_or((self.0, self.0));
        Ok((Self::new(rows).number(range.clone())?, Self::new(columns).number(range)?))
    }
}
