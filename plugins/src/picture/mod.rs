//! What a state looks like, as plain data. A plugin lays out cells, and the caller paints them.
//!
//! ```
//! use orbitry_plugins::picture::Tint;
//! use orbitry_plugins::{Registry, Shape};
//!
//! let tiles = Registry::builtin().open("sliding:2x3", &Shape::default())?;
//! let panels = tiles.draw("1 2 3 / 4 0 5")?;
//! assert_eq!((panels[0].columns, panels[0].cells[4].tint), (3, Tint::Blank));
//! # Ok::<(), orbitry_plugins::Error>(())
//! ```

mod net;
pub mod plot;
pub mod polygon;
mod svg;
mod text;
mod tint;

use std::borrow::Cow;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::{Action, Move};

pub(crate) use self::net::{Lettering, Paint};
pub use self::net::{Net, Sticker};
pub use self::polygon::Point;
pub use self::svg::svg;
pub use self::text::printable;
pub use self::tint::Tint;
use crate::{Error, Result};

/// The most cells in a picture.
const MAX_CELLS: usize = 128 * 128;

/// Cells in a rectangle, or in polygons. A picture is a list of panels, whose cells are numbered throughout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// What is written above it.
    pub title: Option<String>,
    /// The cells in a row, at least one. The last row may be short.
    pub columns: usize,
    /// The cells, by rows.
    pub cells: Vec<Cell>,
    /// The rows and columns of the boxes that it is ruled into.
    pub boxes: Option<(usize, usize)>,
    /// What is drawn over the cells.
    pub arrows: Vec<Arrow>,
    /// Whether its rows and columns are numbered, from 1.
    pub numbered: bool,
    /// The outline of each cell. If there are none, the cells are squares in rows.
    pub polygons: Vec<Vec<Point>>,
}

impl Panel {
    /// Cells in rows of `columns`.
    pub fn new(columns: usize, cells: impl IntoIterator<Item = Cell>) -> Self {
        let columns = columns.max(1);
        let cells = cells.into_iter().collect();
        let (title, boxes, arrows, numbered, polygons) = Default::default();
        Self { title, columns, cells, boxes, arrows, numbered, polygons }
    }

    /// Cells that each have an outline of their own.
    pub fn of_polygons(cells: impl IntoIterator<Item = (Vec<Point>, Cell)>) -> Self {
        let (polygons, cells): (_, Vec<_>) = cells.into_iter().unzip();
        Self { polygons, ..Self::new(cells.len(), cells) }
    }

    /// The outline of each cell, be it a polygon or a square.
    pub fn outlines(&self) -> Cow<'_, [Vec<Point>]> {
        let square = |at: usize| {
            let (x, y) = ((at % self.columns) as f64, (at / self.columns) as f64);
            vec![(x, y), (x + 1., y), (x + 1., y + 1.), (x, y + 1.)]
        };
        match self.polygons.is_empty() {
            true => (0..self.cells.len()).map(square).collect(),
            false => Cow::Borrowed(&self.polygons),
        }
    }

    /// The same with its rows and columns numbered.
    #[must_use]
    pub fn with_numbers(self) -> Self {
        Self { numbered: true, ..self }
    }

    /// The same with a title.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Cells that each hold a label and a text. A label's hue follows its rank, with integers by
    /// value, so that a sorted panel is a rainbow. The label `.` is a blank.
    pub(crate) fn labelled(columns: usize, cells: &[(&str, String)]) -> Self {
        let labels = cells.iter().map(|&(label, _)| label).filter(|&label| label != ".").unique();
        let labels = labels.sorted_by_key(|&label| (label.parse().unwrap_or(i64::MAX), label));
        let ranks: HashMap<&str, usize> = labels.zip(0..).collect();
        let cell = |(label, text): &(&str, String)| match ranks.get(label) {
            Some(&rank) => Cell::new(text, Tint::spread(rank, ranks.len())),
            None => Cell::default(),
        };
        Self::new(columns, cells.iter().map(cell))
    }

    /// A state as it is written: rows between slashes, of words, or of characters if no row has
    /// several words.
    pub(crate) fn of_text(state: &str) -> Self {
        let by_characters = state.contains('/') && !state.contains(' ');
        let rows = state.split('/').map(|row| match by_characters {
            true => row.split_inclusive(|_| true).collect_vec(),
            false => row.split_whitespace().collect_vec(),
        });
        let rows = rows.collect_vec();
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let labels = rows.into_iter().flat_map(|row| row.into_iter().pad_using(columns, |_| "."));
        Self::labelled(columns, &labels.map(|label| (label, label.to_owned())).collect_vec())
    }
}

/// One square or polygon of a panel. The default is blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// What is written in it.
    pub text: String,
    /// Its colour.
    pub tint: Tint,
}

impl Cell {
    /// A cell with this text and colour.
    pub fn new(text: impl ToString, tint: Tint) -> Self {
        Self { text: text.to_string(), tint }
    }
}

/// An arrow between two places, each a row and a column. The first cell's centre is `(0.0, 0.0)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrow {
    /// Its tail.
    pub from: (f64, f64),
    /// Its head, which may lie up to a cell outside the panel.
    pub to: (f64, f64),
    /// Its colour.
    pub tint: Tint,
}

impl Arrow {
    /// An arrow with these ends and this colour.
    pub fn new(from: (f64, f64), to: (f64, f64), tint: Tint) -> Self {
        Self { from, to, tint }
    }
}

/// Where an answer is shown, one frame after another.
pub trait Stage {
    /// Adds a frame to the current scene. `carried` pairs the cells that pieces have left since the
    /// last frame with those that they came to. If it is empty, pieces are followed by their texts.
    ///
    /// # Errors
    /// The stage is full, or a limit was reached.
    fn frame(&mut self, caption: &str, panels: &[Panel], carried: &[(usize, usize)]) -> Result<()>;

    /// Starts another scene, unrelated to the frames so far.
    fn scene(&mut self, title: &str);
}

/// Refuses a picture before its cells are made.
pub(crate) fn check_size(cells: usize) -> Result<()> {
    let cause = || format!("a picture has at most {MAX_CELLS} cells, and this needs {cells}");
    if cells <= MAX_CELLS { Ok(()) } else { Err(Error::input(cause())) }
}

/// Shows `state`, and then the state after each move of `word`.
pub(crate) fn perform<A: Action>(
    action: &A,
    mut state: A::State,
    word: &[Move],
    draw: impl Fn(&A::State) -> Result<Vec<Panel>>,
    carried: impl Fn(Move) -> Vec<(usize, usize)>,
    stage: &mut dyn Stage,
) -> Result<()> {
    stage.frame("start", &draw(&state)?, &[])?;
    word.iter().try_for_each(|&m| {
        let name = action.moves().name(m);
        state =
            action.apply(&state, m).ok_or_else(|| Error::input(format!("{name} is illegal")))?;
        stage.frame(&name, &draw(&state)?, &carried(m))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, Shape};

    type Frame = (Vec<Cell>, Vec<(usize, usize)>);

    impl Stage for Vec<Frame> {
        fn frame(&mut self, _: &str, panels: &[Panel], carried: &[(usize, usize)]) -> Result<()> {
            let cells = panels.iter().flat_map(|panel| panel.cells.clone());
            self.push((cells.collect(), carried.to_vec()));
            Ok(())
        }

        fn scene(&mut self, _: &str) {
            self.clear();
        }
    }

    /// Twists and digits change texts in place, so only colours are compared, and only under moves
    /// that keep them.
    #[track_caller]
    fn check_carrying(frames: &[Frame]) {
        assert!(frames.len() > 1);
        for ((before, _), (after, carried)) in frames.iter().tuple_windows() {
            let mut tints = before.iter().map(|cell| cell.tint).collect_vec();
            carried.iter().for_each(|&(from, to)| tints[to] = before[from].tint);
            assert_eq!(tints, after.iter().map(|cell| cell.tint).collect_vec());
        }
    }

    #[test]
    fn what_is_carried_is_what_the_next_frame_shows() {
        let grid = "123456/456123/231564/564231/312645/645312";
        for (name, state, sequence) in [
            ("torus:3x5", None, "R1^2 S2' R3^-2"),
            ("cube:4", None, "R 2U' F2 x"),
            ("pyraminx:tips", None, "U l' R B'"),
            ("skewb", None, "U L' R B"),
            ("megaminx", None, "U2 DR' F"),
            ("sudoku:2x3", Some(grid), "R1_3 r3_4 C1_2 c4_6"),
            ("sudoku:2x2", Some("12../3.../..4./...."), "F R1_2"),
        ] {
            let puzzle = Registry::builtin().open(name, &Shape::default()).unwrap();
            let state = puzzle.apply(state, &[], &Default::default()).unwrap();
            let mut frames = Vec::new();
            puzzle.perform(&state, &puzzle.moves().parse(sequence).unwrap(), &mut frames).unwrap();
            check_carrying(&frames);
        }
    }

    #[test]
    fn the_torus_contest_carries_its_cells() {
        let registry = Registry::builtin();
        let mut frames = Vec::new();
        let [input, answer] = ["3\nxox\noxo\noox", "S 3 1\nS 2 -1\nR 2 -2\nK"]
            .map(|text| crate::Source::new("text", text));
        registry.contest("torus").unwrap().perform(&input, &answer, &mut frames).unwrap();
        check_carrying(&frames);
        assert!(frames[3].0[..4].iter().all(|cell| cell.tint == Tint::Black));
    }

    #[test]
    fn written_states_are_laid_out_by_their_slashes() {
        for (state, columns, texts) in [
            ("Q../..Q", 3, "Q|||||Q"),
            ("10 2 / 3", 2, "10|2|3|"),
            ("12", 1, "12"),
            ("é./.é", 2, "é|||é"),
            ("", 1, ""),
        ] {
            let panel = Panel::of_text(state);
            assert_eq!(panel.columns, columns, "{state}");
            assert_eq!(panel.cells.iter().map(|cell| &cell.text).join("|"), texts);
        }
    }
}
