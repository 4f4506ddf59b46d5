//! The records of a stretch of a collection, as ranges of its text, so that none is copied.

use std::borrow::Cow;
use std::ops::Range;

use super::fields;
use super::frame::{holds_row, is_rule};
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
    pub(super) fault: Option<Box<str>>,
}

/// One record of a [`Batch`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The line on which its state starts.
    pub line: usize,
    /// What precedes the state, with any title. This and the next two make up the record.
    pub before: &'a str,
    /// Its state as it was written.
    pub written: &'a str,
    /// What follows the state.
    pub after: &'a str,
    fault: Option<&'a str>,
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
        let (Span { line, text, state, fault }, all) = (&self.records[at], &self.text);
        let (before, after) = (&all[text.start..state.start], &all[state.end..text.end]);
        Entry { line: *line, before, written: &all[state.clone()], after, fault: fault.as_deref() }
    }
}

impl<'a> Entry<'a> {
    /// The state, without the rules that were drawn round it.
    ///
    /// # Errors
    /// The record has no state.
    #[inline]
    pub fn state(&self) -> Result<Cow<'a, str>> {
        self.fault.map_or(Ok(()), |cause| Err(Error::input(cause)))?;
        let drawn =
            || self.written.lines().filter(|line| holds_row(line)).collect::<String>().into();
        Ok(if self.written.contains('\n') { drawn() } else { self.written.into() })
    }

    /// The title on the line above a drawn board.
    pub fn name(&self) -> Option<&'a str> {
        self.before.split_once('\n').map(|(title, _)| title.trim()).filter(|title| !is_rule(title))
    }

    /// The record with another state. A drawn board keeps its layout.
    pub fn with_state(&self, state: &str) -> String {
        let Self { before, written, after, .. } = self;
        let rows = written.lines().filter(|line| holds_row(line));
        let cells = rows.flat_map(str::bytes).filter(|&byte| fields::is_cell(byte));
        if written.len() == state.len() || cells.count() != state.len() {
            return format!("{before}{state}{after}");
        }
        let mut cells = state.chars();
        let mut redraw = |line: &str| {
            let mut cell = |c: char| {
                if c.is_ascii() && fields::is_cell(c as u8) { cells.next().unwrap_or(c) } else { c }
            };
            if holds_row(line) { line.chars().map(&mut cell).collect() } else { line.to_owned() }
        };
        format!(
            "{before}{}{after}",
            written.split_inclusive('\n').map(&mut redraw).collect::<String>()
        )
    }
}
