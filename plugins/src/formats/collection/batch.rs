//! The records of a stretch of a collection, as ranges of its text, so that few are copied.

use std::borrow::Cow;
use std::ops::Range;

use super::frame::{holds_row, is_rule};
use super::{boards, sheet};
use crate::{Error, Result};

/// Some records of a [`Collection`](super::Collection), in order.
pub struct Batch {
    pub(super) text: String,
    pub(super) records: Vec<Span>,
}

/// Where a record lies in the text, and its state within that.
pub(super) struct Span {
    pub(super) line: usize,
    pub(super) text: Range<usize>,
    pub(super) state: Range<usize>,
    /// Whether the text starts with a title.
    pub(super) titled: bool,
    pub(super) reading: Reading,
}

/// How the state is got from what was written.
#[derive(Debug)]
pub(super) enum Reading {
    AsWritten,
    /// As rows, between the rules of a frame.
    Drawn,
    /// As a spreadsheet's rows, with this separator.
    Sheet(char),
    /// As this text, which CSV had quoted.
    Csv(Box<str>),
    /// As this text, which was a JSON string or list.
    Json(Box<str>),
    /// As a KPuzzle pattern, which only a puzzle with piece sets can read.
    Pattern,
    /// There is none, for this reason.
    Fault(Box<str>),
}

impl Reading {
    pub(super) fn fault(cause: impl Into<Box<str>>) -> Self {
        Self::Fault(cause.into())
    }
}

/// The state of a record that has yet to be placed in its file.
pub(super) struct Found {
    /// Where it is in the record.
    pub(super) range: Range<usize>,
    pub(super) reading: Reading,
}

impl Found {
    pub(super) fn at(range: Range<usize>) -> Self {
        Self { range, reading: Reading::AsWritten }
    }

    pub(super) fn fault(cause: impl Into<Box<str>>) -> Self {
        Self { range: 0..0, reading: Reading::fault(cause) }
    }

    /// The text of the state, given that of the record.
    pub(super) fn text<'a>(&'a self, record: &'a str) -> &'a str {
        match &self.reading {
            Reading::Csv(text) | Reading::Json(text) => text,
            _ => &record[self.range.clone()],
        }
    }

    /// Places the record on `line`, and at `text` in its batch.
    pub(super) fn span(self, line: usize, text: Range<usize>) -> Span {
        let state = text.start + self.range.start..text.start + self.range.end;
        Span { line, text, state, titled: false, reading: self.reading }
    }
}

/// One record of a [`Batch`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The line on which it starts, below any title.
    pub line: usize,
    /// What precedes the state, with any title. This and the next two make up the record.
    pub before: &'a str,
    /// Its state as it was written.
    pub written: &'a str,
    /// What follows the state.
    pub after: &'a str,
    titled: bool,
    reading: &'a Reading,
}

impl Batch {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The record at a position.
    ///
    /// # Panics
    /// If there are not so many.
    #[inline]
    pub fn get(&self, at: usize) -> Entry<'_> {
        let Span { line, text, state, titled, reading } = &self.records[at];
        Entry {
            line: *line,
            before: &self.text[text.start..state.start],
            written: &self.text[state.clone()],
            after: &self.text[state.end..text.end],
            titled: *titled,
            reading,
        }
    }
}

impl<'a> Entry<'a> {
    /// The state, without its quotes or the rules that were drawn round it.
    ///
    /// # Errors
    /// The record has no state.
    #[inline]
    pub fn state(&self) -> Result<Cow<'a, str>> {
        Ok(match self.reading {
            Reading::AsWritten => self.written.into(),
            Reading::Drawn => self.written.lines().filter(|line| holds_row(line)).collect(),
            Reading::Sheet(separator) => sheet::cells(self.written, *separator).into(),
            Reading::Csv(text) | Reading::Json(text) => (&**text).into(),
            Reading::Pattern => return Err(Error::input("expected a state, found a JSON object")),
            Reading::Fault(cause) => return Err(Error::input(cause)),
        })
    }

    pub(in crate::formats) fn is_pattern(&self) -> bool {
        matches!(self.reading, Reading::Pattern)
    }

    /// The title on the line above a drawn board.
    pub fn name(&self) -> Option<&'a str> {
        let (title, _) = self.before.split_once('\n').filter(|_| self.titled)?;
        Some(title.trim().trim_end_matches([',', ';'])).filter(|title| !is_rule(title))
    }

    /// The record with another state, in the same layout.
    pub fn with_state(&self, state: &str) -> String {
        let Self { before, written, after, .. } = self;
        let state = match self.reading {
            Reading::Drawn => redrawn(written, state),
            Reading::Sheet(separator) => sheet::rows(state, *separator),
            Reading::Csv(_) => state.replace('"', "\"\""),
            Reading::Json(_) => serde_json::Value::from(state).to_string(),
            _ => state.to_owned(),
        };
        format!("{before}{state}{after}")
    }
}

/// A drawing with other cells.
fn redrawn(drawing: &str, cells: &str) -> String {
    let mut cells = cells.chars();
    let mut redraw = |line: &str| {
        let is_cell = |c: char| u8::try_from(c).is_ok_and(boards::is_cell);
        let mut cell = |c: char| if is_cell(c) { cells.next().unwrap_or(c) } else { c };
        if holds_row(line) { line.chars().map(&mut cell).collect() } else { line.to_owned() }
    };
    drawing.split_inclusive('\n').map(&mut redraw).collect()
}
