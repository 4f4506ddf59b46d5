//! Files of states to solve, streamed: a [`Collection`] of scrambles, states or KPuzzle patterns, or
//! the blocks of twsearch and ksolve.

mod listed;
mod open;
mod scramble;
mod scramble_file;

use std::io::Read;
use std::path::Path;

use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle};
use orbitry_engine::{Action, Control};

use self::listed::Listed;
use self::open::Open;
use self::scramble_file::ScrambleFile;
#[cfg(doc)]
use super::Collection;
use super::blocks::{self, Blocks, Keyword, Line, Statement};
use super::layout::Layout;
use super::{Field, OnLine, expected, kpuzzle, state_text};
use crate::formats::source::Stream;
use crate::host::play::play;
use crate::{Error, Instance, Result, Source, Start};

/// The bytes that are read ahead.
const BLOCK: usize = 1 << 15;

/// How a line of text stands for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// As a sequence, made on the goal. It may have a number and a time before it, and its length
    /// after it: `7. (9.50) R U (2f)`.
    Scramble,
    /// As its labels.
    State,
}

impl Notation {
    /// The state of `puzzle` that `text` stands for.
    ///
    /// # Errors
    /// The text is malformed, a move or the state is illegal, or a limit was reached.
    pub fn start(self, puzzle: &dyn Instance, text: &str, control: &Control) -> Result<Start> {
        match self {
            Self::Scramble => {
                Start::scrambled(puzzle, scramble::parse(puzzle.moves(), text)?, control)
            }
            Self::State => puzzle.apply(Some(state_text(text)?), &[], control).map(Start::from),
        }
    }
}

/// One state of a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it starts.
    pub line: usize,
    /// What the file calls it.
    pub name: Option<String>,
    /// The state, or what is wrong with this record.
    pub start: Result<Start>,
    /// What the file asks of its solutions.
    pub terms: Terms,
}

impl Record {
    fn new(line: usize, start: Result<Start>) -> Self {
        Self { line, name: None, start, terms: Terms::default() }
    }

    /// The record of a state that may leave pieces open.
    fn opening(line: usize, state: Result<(Start, Open)>) -> Self {
        match state {
            Ok((state, open)) => {
                Self { terms: Terms { open, ..Terms::default() }, ..Self::new(line, Ok(state)) }
            }
            Err(error) => Self::new(line, Err(error)),
        }
    }
}

/// What a file asks of a record's solutions. Records with equal terms can share a solver.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The most moves in one.
    pub max_depth: Option<usize>,
    /// That all are wanted, up to this many moves longer than the shortest.
    pub slack: Option<usize>,
    open: Open,
}

impl Terms {
    /// What is to be solved in place of `puzzle`, if the record leaves some of its pieces open.
    ///
    /// # Errors
    /// The puzzle's rules must tell those pieces apart.
    pub(crate) fn puzzle(&self, puzzle: &dyn Instance) -> Result<Option<Box<dyn Instance>>> {
        self.open.puzzle(puzzle)
    }
}

/// The records of a file, which is read once and in constant memory. An error in place of a record
/// is a fault that the rest of the file cannot be read past.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::formats::{Notation, Records};
/// use orbitry_plugins::{Registry, Shape};
///
/// let stack = Registry::builtin().open("pancake:4", &Shape::default())?;
/// let (list, control) = ("# two\n1. P2\n2. P4 P3\n".as_bytes(), Control::default());
/// let mut records = Records::new("list", list, &*stack, Notation::Scramble, None, &control)?;
/// let first = records.next().unwrap()?;
/// assert_eq!((first.line, &*first.start?.state), (2, "2 1 3 4"));
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub struct Records<'a> {
    name: String,
    in_view: usize,
    /// Gone after an error.
    reader: Option<Reader<'a>>,
}

enum Reader<'a> {
    Listed(Listed<'a>),
    Blocks(ScrambleFile<'a>),
}

impl<'a> Records<'a> {
    /// The states of `puzzle` in a file, or in standard input for the path `-`. Unless the file
    /// holds blocks or patterns, each record or its `field` is in `notation`.
    ///
    /// # Errors
    /// The start of the file cannot be read, or a field is asked of blocks.
    pub fn open(
        path: impl AsRef<Path>,
        puzzle: &'a dyn Instance,
        notation: Notation,
        field: Option<Field>,
        control: &'a Control,
    ) -> Result<Self> {
        Self::of(Stream::open(path.as_ref())?, puzzle, notation, field, control)
    }

    /// The same for the text of `reader`, which errors will call `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn new(
        name: &str,
        reader: impl Read + Send + 'static,
        puzzle: &'a dyn Instance,
        notation: Notation,
        field: Option<Field>,
        control: &'a Control,
    ) -> Result<Self> {
        Self::of(Stream::new(name, reader), puzzle, notation, field, control)
    }

    fn of(
        mut stream: Stream,
        puzzle: &'a dyn Instance,
        notation: Notation,
        field: Option<Field>,
        control: &'a Control,
    ) -> Result<Self> {
        let name = stream.name().to_owned();
        let has_blocks = scramble_file::opens(&mut stream)?;
        let lines = blocks::numbered(stream.whole_lines());
        let in_view = lines.filter(|line| !has_blocks || line.is_end()).count();
        let reader = match (has_blocks, field) {
            (true, None) => Reader::Blocks(ScrambleFile::new(stream, puzzle, control)),
            (true, Some(_)) => return Err(Error::input("blocks have no fields").at(&name, None)),
            (false, field) => {
                Reader::Listed(Listed::new(stream, puzzle, notation, field, control)?)
            }
        };
        Ok(Self { name, in_view, reader: Some(reader) })
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// About how many records the start of the file holds: all of them, or some hundreds.
    pub(crate) fn in_view(&self) -> usize {
        self.in_view
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = match self.reader.as_mut()? {
            Reader::Listed(listed) => listed.next_record(),
            Reader::Blocks(blocks) => blocks.next_record(),
        };
        record.inspect_err(|_| self.reader = None).transpose()
    }
}

/// Reads a text that holds one state of `puzzle`: its labels, a block or a pattern.
pub(crate) fn read_state(source: &Source, puzzle: &Puzzle) -> Result<Vec<Piece>> {
    let states = if scramble_file::holds_blocks(source.text()) {
        let blocks = Blocks { source, layout: &Layout::of(puzzle) };
        let state = |Statement { head, body }| {
            let pieces = body.and_then(|body| match head.keyword() {
                Some(Keyword::Solved(first) | Keyword::Scramble(first)) => {
                    blocks.state(&body, first, goal(puzzle))
                }
                Some(Keyword::ScrambleAlg) => scrambled(puzzle, &sequence(&body)),
                _ => Err(expected("a `Solved` or `Scramble` block", head.text)),
            });
            (head.number, pieces.on(source, head.number))
        };
        blocks::statements(source).take(2).map(state).collect_vec()
    } else if kpuzzle::holds_patterns(source) {
        kpuzzle::patterns(source, Layout::of(puzzle), goal(puzzle)).take(2).collect_vec()
    } else {
        let text = state_text(source.text()).map_err(|error| error.at(source.name(), None))?;
        return Ok(Piece::read_all(text, puzzle.size()));
    };
    let mut states = states.into_iter();
    let state = states.next().ok_or_else(|| source.error_at_end("expected a state"))?.1?;
    states.next().map_or(Ok(state), |(line, _)| Err(source.error(line, "expected only one state")))
}

fn goal(puzzle: &Puzzle) -> Vec<Piece> {
    puzzle.pieces(&puzzle.goal())
}

/// The lines stay apart, so that a comment ends with its own.
fn sequence(body: &[Line<'_>]) -> String {
    body.iter().map(|line| line.text).join("\n")
}

fn scrambled(puzzle: &Puzzle, text: &str) -> Result<Vec<Piece>> {
    let word = puzzle.moves().parse(text)?;
    Ok(puzzle.pieces(&play(puzzle, puzzle.goal(), &word, &Control::default())?))
}

/// The puzzle whose sets a block or a pattern names.
fn definition(puzzle: &dyn Instance) -> Result<&Puzzle> {
    let no_sets = || Error::input("this puzzle is not read set by set: give its states one a line");
    puzzle.definition().ok_or_else(no_sets)
}
