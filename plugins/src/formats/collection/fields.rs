//! The fields of a record: those of CSV, or the words of a line.

use std::ops::Range;
use std::str::FromStr;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::batch::{Found, Reading};
use crate::{Error, Result};

/// Which field of each record is its state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The field at this position, from 1.
    Position(usize),
    /// The column with this name in the header, or the JSON key, in any letter case.
    Named(String),
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().parse() {
            Ok(0) => Err(Error::input("fields count from 1")),
            Ok(position) => Ok(Self::Position(position)),
            Err(_) => Ok(Self::Named(text.trim().to_owned())),
        }
    }
}

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The separators of a line that lie outside quotes.
fn separators(line: &str) -> impl Iterator<Item = char> + Clone {
    line.split('"').step_by(2).flat_map(str::chars).filter(|c| SEPARATORS.contains(c))
}

/// The separator of a header, which is its commonest.
pub(super) fn separator_of_names(line: &str) -> Option<char> {
    let count = |&separator: &char| separators(line).filter(|&own| own == separator).count();
    SEPARATORS.into_iter().filter(|own| count(own) > 0).max_by_key(count)
}

/// The separator of a record that has no header: a tab, or else the first. A state holds many
/// separators itself, so the commonest would be wrong.
pub(super) fn separator_of_record(line: &str) -> Option<char> {
    separators(line).find(|&own| own == '\t').or_else(|| separators(line).next())
}

/// The fields of a line that is not CSV. They lie between white space, colons and `#`.
pub(super) fn words(line: &str) -> impl Iterator<Item = Found> {
    let words = line.split([' ', '\t', ':', '#']).filter(|word| !word.is_empty());
    words.map(move |word| Found::at(range_in(line, word.trim_matches('"'))))
}

/// Where `part` lies in the text that it was cut from.
pub(super) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// A record of CSV.
pub(super) struct Row {
    /// Its bytes, with its line ending.
    pub(super) length: usize,
    /// Each without its padding and its quotes.
    pub(super) fields: Vec<Found>,
    /// Whether a quote may have joined what were meant as two records, or failed to join a field.
    pub(super) has_stray_quote: bool,
}

/// Reads CSV, and says where each field was, so that a record can be printed as it was written.
pub(super) struct Csv {
    readers: [Reader; SEPARATORS.len()],
    unquoted: Vec<u8>,
}

impl Csv {
    pub(super) fn new() -> Self {
        let reader = |separator| ReaderBuilder::new().delimiter(separator as u8).build();
        Self { readers: SEPARATORS.map(reader), unquoted: Vec::new() }
    }

    /// The record that `lines` start with, or `None` if they end within its quotes.
    pub(super) fn row(&mut self, lines: &str, separator: char) -> Option<Row> {
        let reader = &mut self.readers[SEPARATORS.iter().position(|&own| own == separator)?];
        reader.reset();
        if self.unquoted.len() < lines.len() {
            self.unquoted.resize(lines.len(), 0);
        }
        let mut row = Row { length: 0, fields: Vec::new(), has_stray_quote: false };
        loop {
            let rest = lines.get(row.length..).filter(|rest| !rest.is_empty())?;
            let (outcome, read, written) = reader.read_field(rest.as_bytes(), &mut self.unquoted);
            let ReadFieldResult::Field { record_end } = outcome else { return None };
            row.push(lines, &rest[..read - 1], &self.unquoted[..written]);
            row.length += read;
            if record_end {
                return Some(row);
            }
        }
    }
}

impl Row {
    fn push(&mut self, lines: &str, written: &str, unquoted: &[u8]) {
        let field = written.trim();
        let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let is_sound =
            inner.is_some_and(|inner| inner.split("\"\"").all(|part| !part.contains('"')));
        let is_open = field.starts_with('"') && !is_sound;
        self.has_stray_quote |= is_open && (field.contains('\n') || !written.starts_with('"'));
        self.fields.push(match inner {
            Some(inner) if inner.contains('"') => Found {
                range: range_in(lines, inner),
                reading: Reading::Csv(String::from_utf8_lossy(unquoted).into()),
            },
            _ => Found::at(range_in(lines, inner.map_or(field, str::trim))),
        });
    }
}
