//! Collections of states, streamed in batches, in the layouts that people keep them in.
//!
//! A file is JSON, or else lines. There, Sudoku boards come one a line among other fields, as CSV,
//! or drawn on several lines, and a file may mix these. Scrambles and the states of other puzzles
//! come one a line, or in a field that the user names.

mod batch;
mod boards;
mod drawing;
mod fields;
mod frame;
mod header;
mod json;
mod lines;
mod sheet;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::Path;

pub use self::batch::{Batch, Entry};
pub use self::fields::Field;
use self::json::Json;
use self::lines::Lines;
use super::{MAX_SCRAMBLE, MAX_STATE};
use crate::formats::source::Stream;
use crate::{Result, Spelling};

/// A file of states that is read a batch at a time, in constant memory.
///
/// ```
/// use orbitry_plugins::formats::Collection;
/// use orbitry_plugins::{Spelling, sudoku::BoxShape};
///
/// let text = "id,puzzle\n7,12...4..2......1\n";
/// let mut boards = Collection::new("boards.csv", text.as_bytes(), Spelling::Boards(BoxShape::FOUR), None);
/// let batch = boards.batch(1 << 16)?.unwrap();
/// assert_eq!(boards.header(), Some("id,puzzle"));
/// assert_eq!((batch.get(0).line, &*batch.get(0).state()?), (2, "12...4..2......1"));
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub struct Collection {
    stream: Stream,
    spelling: Spelling,
    field: Option<Field>,
    /// Known once enough of the file has been seen.
    reader: Option<Reader>,
    /// Whether what the stream holds has been searched for records.
    is_searched: bool,
}

enum Reader {
    Lines(Box<Lines>),
    Json(Json),
}

impl Collection {
    /// A file, or standard input for the path `-`.
    ///
    /// # Errors
    /// The file cannot be opened.
    pub fn open(path: impl AsRef<Path>, spelling: Spelling, field: Option<Field>) -> Result<Self> {
        Ok(Self::of(Stream::open(path.as_ref())?, spelling, field))
    }

    /// The text of `reader`, which errors will call `name`.
    pub fn new(
        name: &str,
        reader: impl Read + Send + 'static,
        spelling: Spelling,
        field: Option<Field>,
    ) -> Self {
        Self::of(Stream::new(name, reader), spelling, field)
    }

    pub(super) fn of(stream: Stream, spelling: Spelling, field: Option<Field>) -> Self {
        Self { stream, spelling, field, reader: None, is_searched: false }
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        self.stream.name()
    }

    /// The line that names the columns, once it has been read.
    pub fn header(&self) -> Option<&str> {
        match &self.reader {
            Some(Reader::Lines(lines)) => lines.header(),
            _ => None,
        }
    }

    /// The records in about `bytes` more of the file, or `None` at its end.
    ///
    /// # Errors
    /// The file cannot be read, a record is too long, JSON is broken, or the header lacks the field.
    pub fn batch(&mut self, bytes: usize) -> Result<Option<Batch>> {
        let limit = if self.spelling == Spelling::Moves { MAX_SCRAMBLE } else { MAX_STATE };
        loop {
            if std::mem::replace(&mut self.is_searched, true) {
                if self.stream.has_ended() && self.stream.held().is_empty() {
                    return Ok(None);
                }
                self.stream.fill_record(bytes, limit)?;
            }
            if self.reader.is_none() {
                self.reader = self.choose_reader();
            }
            let mut records = Vec::new();
            let length = match &mut self.reader {
                Some(Reader::Lines(lines)) => lines.read(&self.stream, &mut records)?,
                Some(Reader::Json(json)) => json.read(&self.stream, &mut records)?,
                None => 0,
            };
            if length > 0 {
                return Ok(Some(Batch { text: self.stream.take(length), records }));
            }
        }
    }

    fn choose_reader(&self) -> Option<Reader> {
        let is_json = json::opens(self.stream.held(), self.spelling);
        Some(match is_json.or(self.stream.has_ended().then_some(false))? {
            true => Reader::Json(Json::new(self.spelling, self.field.clone())),
            false => Reader::Lines(Lines::new(self.spelling, self.field.clone()).into()),
        })
    }
}
