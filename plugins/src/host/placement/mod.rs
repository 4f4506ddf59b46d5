//! Placement problems: as many pieces as can stand on a board, with none attacked.
//!
//! A [`Problem`] is what the user states. Its `board` is the engine's rules, the `isometries` that keep
//! those are the moves of a `model`, and that model's `solutions` are maximised, counted and listed.

mod board;
mod isometries;
mod model;
mod picture;
mod solutions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use self::model::Placements;
pub use self::solutions::{Best, Maximiser};
use crate::{Error, Instance, Result, Shape};

/// The way that a piece faces. One that cannot turn faces up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Facing {
    /// `^`
    #[default]
    Up,
    /// `>`
    Right,
    /// `v`
    Down,
    /// `<`
    Left,
}

impl Facing {
    /// All four, clockwise.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    pub(crate) const SYMBOLS: [char; 4] = ['^', '>', 'v', '<'];

    /// Turns an offset, down and right, from a piece that faces up to one that faces this way.
    fn turn(self, (down, right): (i64, i64)) -> (i64, i64) {
        match self {
            Self::Up => (down, right),
            Self::Right => (right, -down),
            Self::Down => (-down, -right),
            Self::Left => (-right, down),
        }
    }
}

/// A piece on a cell. Rows and columns count from 0, and pieces are ordered as their cells are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Piece {
    /// Its row, from the top.
    pub row: usize,
    /// Its column, from the left.
    pub column: usize,
    /// The way that it faces.
    pub facing: Facing,
}

/// A board, and what a piece on it attacks. It is opened by [`Shape::placement`].
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::Shape;
/// use orbitry_plugins::placement::Problem;
///
/// let bishops = Shape::default().placement(Problem::new(8, 8).ray(1, 1))?;
/// let best = bishops.maximiser()?.maximise(&Control::default())?;
/// assert_eq!((best.value, best.optimal), (14, true));
/// assert_eq!(bishops.solutions()?.count(&Control::default())?.total, 256u32.into());
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Problem {
    rows: usize,
    columns: usize,
    steps: Vec<(i32, i32)>,
    rays: Vec<(i32, i32)>,
    wraps: bool,
    faces: bool,
    forbidden: Vec<Vec<(usize, usize)>>,
    symbol: char,
    counted: Option<usize>,
    construction: Option<Construction>,
}

/// A best placement, and the clique of each piece in a cover that proves it so.
#[derive(Clone)]
struct Construction {
    pieces: Vec<Piece>,
    clique: Arc<dyn Fn(Piece) -> usize + Send + Sync>,
}

impl Problem {
    /// The most rows, or columns.
    pub const MAX_SIDE: usize = 1000;
    /// The most cells of a board that wraps, or that has forbidden sets.
    pub const MAX_IRREGULAR_CELLS: usize = 1 << 14;

    /// A board on which nothing is attacked yet.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            steps: Vec::new(),
            rays: Vec::new(),
            wraps: false,
            faces: false,
            forbidden: Vec::new(),
            symbol: 'x',
            counted: None,
            construction: None,
        }
    }

    pub(crate) fn check_size(rows: usize, columns: usize, is_irregular: bool) -> Result<()> {
        let (side, cells) = (Self::MAX_SIDE, Self::MAX_IRREGULAR_CELLS);
        if ![rows, columns].iter().all(|own| (1..=side).contains(own)) {
            Err(Error::input(format!("a board has from 1 to {side} rows, and likewise columns")))
        } else if is_irregular && rows * columns > cells {
            Err(Error::input(format!("a board that wraps or forbids has at most {cells} cells")))
        } else {
            Ok(())
        }
    }

    /// A piece attacks the cell this far down and right, in all eight orientations unless it
    /// [faces](Self::facing) one way.
    pub fn step(mut self, down: i32, right: i32) -> Self {
        self.steps.push((down, right));
        self
    }

    /// The same for the cells at every multiple of this offset, whatever stands between.
    pub fn ray(mut self, down: i32, right: i32) -> Self {
        self.rays.push((down, right));
        self
    }

    /// Whether the board is a torus. No piece attacks its own cell.
    pub fn wrap(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    /// Whether each piece faces one of four ways. Its attacks are then as given when it faces up, and
    /// turn with it.
    pub fn facing(self, faces: bool) -> Self {
        Self { faces, ..self }
    }

    /// These cells, each a row and a column, may not all be filled.
    pub fn forbid(mut self, cells: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.forbidden.push(cells.into_iter().collect());
        self
    }

    /// The letter that stands for a piece that faces no way, in place of `x`.
    pub fn symbol(self, symbol: char) -> Self {
        Self { symbol, ..self }
    }

    /// The placements that are counted and listed have so many pieces, in place of the most possible.
    pub fn counting(self, pieces: usize) -> Self {
        Self { counted: Some(pieces), ..self }
    }

    /// Spares the search, for a board of any size. `pieces` is a best placement, and becomes the goal.
    /// `clique` gives each possible piece a number, such that two with one number exclude each other, and
    /// there are only as many numbers as `pieces`. Both are checked whenever the optimum is asked for.
    pub fn construction(
        self,
        pieces: Vec<Piece>,
        clique: impl Fn(Piece) -> usize + Send + Sync + 'static,
    ) -> Self {
        Self { construction: Some(Construction { pieces, clique: Arc::new(clique) }), ..self }
    }
}

impl Shape {
    /// Opens a placement problem. Its states are placements, legal or not, and its moves are the
    /// isometries of the board that keep the rules.
    ///
    /// # Errors
    /// The board is past a limit, a cell is off it, or an option does not fit.
    pub fn placement(&self, problem: Problem) -> Result<Box<dyn Instance>> {
        Ok(Box::new(self.modelled(Placements::new(problem)?)?))
    }
}
