//! Collections of states, streamed in batches, in the layouts that people keep them in.
//!
//! Sudoku boards come one a line among other fields, as CSV, or drawn on several lines, and a file
//! may mix these. The states of other puzzles come one a line, or in a field that the user names.

mod batch;
mod drawing;
mod fields;
mod frame;
mod lines;

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use orbitry_engine::puzzle::Piece;

use self::batch::Span;
pub use self::batch::{Batch, Entry};
use self::drawing::Drawing;
pub use self::fields::Field;
use self::lines::Lines;
use super::{is_excel_hint, is_filler};
use crate::{Error, Result, Spelling, source};

/// The most bytes of an unfinished drawing that wait for the next batch.
const MAX_CARRIED: usize = 1 << 16;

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
    lines: Lines,
    spelling: Spelling,
    field: Option<Field>,
    header: Option<String>,
    /// The separator of the header, and the position of the chosen field.
    separator: Option<u8>,
    position: Option<usize>,
    /// Whether it is too late for a header.
    begun: bool,
    /// A board that is not finished yet, and its lines from earlier batches.
    drawing: Option<Drawing>,
    carried: String,
    /// The number of the next line.
    number: usize,
}

impl Collection {
    /// A file, or standard input for the path `-`.
    ///
    /// # Errors
    /// The file cannot be opened.
    pub fn open(path: impl AsRef<Path>, spelling: Spelling, field: Option<Field>) -> Result<Self> {
        let (name, reader) = source::open(path.as_ref())?;
        Ok(Self::new(&name, reader, spelling, field))
    }

    /// The text of `reader`, which errors will call `name`.
    pub fn new(
        name: &str,
        reader: impl Read + Send + 'static,
        spelling: Spelling,
        field: Option<Field>,
    ) -> Self {
        let position = if let Some(Field::Position(at)) = field { at.checked_sub(1) } else { None };
        Self {
            lines: Lines::new(name.to_owned(), Box::new(reader)),
            spelling,
            field,
            header: None,
            separator: None,
            position,
            begun: false,
            drawing: None,
            carried: String::new(),
            number: 1,
        }
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.lines.name
    }

    /// The line that names the columns, once it has been read.
    pub fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    /// The records in about `bytes` more of the file, or `None` at its end.
    ///
    /// # Errors
    /// The file cannot be read, a line is too long, or the header lacks the field.
    pub fn batch(&mut self, bytes: usize) -> Result<Option<Batch>> {
        let block = self.lines.block(bytes, self.number)?;
        let (ended, mut start) = (block.is_none(), self.carried.len());
        let mut text = match (std::mem::take(&mut self.carried), block) {
            (carried, None) if carried.is_empty() => return Ok(None),
            (carried, Some(block)) if carried.is_empty() => block,
            (carried, block) => carried + &block.unwrap_or_default(),
        };
        let mut records = Vec::new();
        for whole in text[start..].split_inclusive('\n') {
            let end = start + whole.trim_end().len();
            self.read(&text, start, end - whole.trim().len()..end, &mut records)?;
            (start, self.number) = (start + whole.len(), self.number + 1);
        }
        match &mut self.drawing {
            Some(drawing) if !ended && text.len() - drawing.span.text.start < MAX_CARRIED => {
                self.carried = drawing.carry(&mut text);
            }
            drawing => records.extend(drawing.take().and_then(Drawing::finish)),
        }
        Ok(Some(Batch { text, records }))
    }

    /// Takes in the line that begins at `start`, and holds `range` between its margins.
    fn read(
        &mut self,
        text: &str,
        start: usize,
        range: Range<usize>,
        records: &mut Vec<Span>,
    ) -> Result<()> {
        let (line, number) = (&text[range.clone()], self.number);
        let is_comment = line.starts_with('#') && !self.is_labelled_by_hash(line);
        if line.is_empty() {
            let short = self.drawing.take_if(|own| !own.is_between_bands());
            records.extend(short.and_then(Drawing::finish));
            return Ok(());
        } else if is_comment || is_filler(line) || is_excel_hint(number, line) {
            return Ok(());
        } else if !self.begun {
            // Titles may stand above a header of boards, which is the last line of words.
            let of_words = line.chars().filter(|c| c.is_alphabetic()).count() * 3 > line.len();
            let named = matches!(self.field, Some(Field::Named(_)));
            self.begun = !of_words || named || matches!(self.spelling, Spelling::Labels(_));
            if fields::is_header(line, self.spelling, self.field.as_ref()) {
                self.drawing = None;
                return self.take_header(line);
            }
        }
        let span = |state: Range<usize>, fault: Option<String>| {
            let state = range.start + state.start..range.start + state.end;
            Span { line: number, text: start..range.end, state, fault: fault.map(Into::into) }
        };
        let record = match (self.position, self.spelling) {
            (Some(at), _) => {
                match fields::split(line, self.separator.or_else(|| self.own_separator(line)))
                    .nth(at)
                {
                    Some(field) => span(field, None),
                    None => span(0..0, Some(format!("the line has no field {}", at + 1))),
                }
            }
            (None, Spelling::Labels(_)) => span(0..line.len(), None),
            (None, Spelling::Boards(shape)) => {
                let cells = shape.side().pow(2);
                let plain = fields::is_board(line, cells).then_some(0..cells);
                match plain.or_else(|| fields::board(line, cells)) {
                    Some(board) => span(board, None),
                    None if self.separator.is_some_and(|own| line.as_bytes().contains(&own)) => {
                        span(0..0, Some(format!("no field is a board of {cells} cells")))
                    }
                    None => {
                        let whole = span(0..line.len(), None);
                        Drawing::read(&mut self.drawing, shape, line, whole, records);
                        return Ok(());
                    }
                }
            }
        };
        records.extend(self.drawing.take().and_then(Drawing::finish));
        records.push(record);
        Ok(())
    }

    /// `#` may be a label, so it opens a comment only on a line that could not be a state.
    fn is_labelled_by_hash(&self, line: &str) -> bool {
        let Spelling::Labels(slots) = self.spelling else { return false };
        let labels = Piece::read_all(line, if line.contains(' ') { 0 } else { slots });
        let is_word = |own: &Piece| own.label().chars().filter(|c| c.is_alphabetic()).count() > 1;
        labels.len() == slots && !labels.iter().any(is_word)
    }

    /// A state of labels holds spaces itself, so only a stronger separator can part fields.
    fn own_separator(&self, line: &str) -> Option<u8> {
        let tabbed = line.contains('\t').then_some(b'\t');
        let labelled = matches!(self.spelling, Spelling::Labels(_)) || line.contains([',', ';']);
        tabbed.or_else(|| fields::separator(line)).filter(|_| labelled)
    }

    fn take_header(&mut self, line: &str) -> Result<()> {
        (self.header, self.separator) = (Some(line.to_owned()), fields::separator(line));
        if let Some(Field::Named(name)) = &self.field {
            let mut names = fields::split(line, self.separator);
            self.position = names.position(|own| line[own].eq_ignore_ascii_case(name));
            if self.position.is_none() {
                let cause = format!("the header has no column `{name}`");
                return Err(Error::input(cause).at(self.name(), Some(self.number)));
            }
        }
        Ok(())
    }
}
