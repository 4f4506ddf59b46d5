//! Collections of states, streamed in batches, in the layouts that people keep them in.
//!
//! Sudoku boards come one a line among other fields, as CSV, or drawn on several lines, and a file
//! may mix these. The states of other puzzles come one a line, or in a field that the user names.

mod fields;
mod lines;

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use orbitry_engine::puzzle::Piece;

pub use self::fields::Field;
use self::lines::Lines;
use crate::{Error, Result, Spelling};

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
    /// The lines of a board that was not finished at the end of the last block, and the first's number.
    carried: String,
    number: usize,
}

/// Some records of a [`Collection`], in order.
pub struct Batch {
    text: String,
    records: Vec<Span>,
}

struct Span {
    line: usize,
    text: Range<usize>,
    state: Range<usize>,
    fault: Option<Box<str>>,
}

/// One record of a [`Batch`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The line on which its state starts.
    pub line: usize,
    /// The record as it was written, with its title, is these three run together.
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
            || self.written.lines().filter(|line| !is_rule(line)).collect::<String>().into();
        Ok(if self.written.contains('\n') { drawn() } else { self.written.into() })
    }

    /// The title on the line above a drawn board.
    pub fn name(&self) -> Option<&'a str> {
        self.before.split_once('\n').map(|(title, _)| title.trim()).filter(|title| !is_rule(title))
    }

    /// The record with another state. A drawn board keeps its layout.
    pub fn with_state(&self, state: &str) -> String {
        let Self { before, written, after, .. } = self;
        let rows = written.lines().filter(|line| !is_rule(line));
        let cells = rows.flat_map(str::bytes).filter(|&byte| fields::is_cell(byte));
        if written.len() == state.len() || cells.count() != state.len() {
            return format!("{before}{state}{after}");
        }
        let mut cells = state.chars();
        let mut redraw = |line: &str| {
            let mut cell = |c: char| {
                if c.is_ascii() && fields::is_cell(c as u8) { cells.next().unwrap_or(c) } else { c }
            };
            if is_rule(line) { line.to_owned() } else { line.chars().map(&mut cell).collect() }
        };
        format!(
            "{before}{}{after}",
            written.split_inclusive('\n').map(&mut redraw).collect::<String>()
        )
    }
}

/// Whether a line is part of the frame of a drawn board.
fn is_rule(line: &str) -> bool {
    line.contains(['-', '=']) && line.trim().chars().all(|c| "-=+*|.:' \t".contains(c))
}

/// A drawn board that is being read.
struct Drawing {
    span: Span,
    /// The number of the line on which its text starts.
    first: usize,
    rows: usize,
    titled: bool,
}

impl Collection {
    /// A file, or standard input for the path `-`.
    ///
    /// # Errors
    /// The file cannot be opened.
    pub fn open(path: impl AsRef<Path>, spelling: Spelling, field: Option<Field>) -> Result<Self> {
        Ok(Self::of(Lines::open(path.as_ref())?, spelling, field))
    }

    /// The text of `reader`, which errors will call `name`.
    pub fn new(
        name: &str,
        reader: impl Read + Send + 'static,
        spelling: Spelling,
        field: Option<Field>,
    ) -> Self {
        Self::of(Lines::new(name, Box::new(reader)), spelling, field)
    }

    fn of(lines: Lines, spelling: Spelling, field: Option<Field>) -> Self {
        let (header, separator, carried) = (None, None, String::new());
        let position = if let Some(Field::Position(at)) = field { at.checked_sub(1) } else { None };
        Self {
            lines,
            spelling,
            field,
            header,
            separator,
            position,
            begun: false,
            carried,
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
        let block = self.lines.block(bytes, self.number + self.carried.lines().count())?;
        let ended = block.is_none();
        let mut text = match (std::mem::take(&mut self.carried), block) {
            (carried, None) if carried.is_empty() => return Ok(None),
            (carried, Some(block)) if carried.is_empty() => block,
            (carried, block) => carried + &block.unwrap_or_default(),
        };
        let (mut records, mut drawing, mut start) = (Vec::new(), None, 0);
        for whole in text.split_inclusive('\n') {
            let end = start + whole.trim_end().len();
            self.read(&text, start, end - whole.trim().len()..end, &mut drawing, &mut records)?;
            (start, self.number) = (start + whole.len(), self.number + 1);
        }
        match drawing {
            Some(Drawing { span, first, .. })
                if !ended && text.len() - span.text.start < 1 << 16 =>
            {
                (self.carried, self.number) = (text.split_off(span.text.start), first);
            }
            drawing => self.close(drawing, &mut records),
        }
        Ok(Some(Batch { text, records }))
    }

    /// Takes in the line that begins at `start`, and holds `range` between its margins.
    fn read(
        &mut self,
        text: &str,
        start: usize,
        range: Range<usize>,
        drawing: &mut Option<Drawing>,
        records: &mut Vec<Span>,
    ) -> Result<()> {
        let (line, number) = (&text[range.clone()], self.number);
        if line.is_empty() {
            // Bands may be parted by blank lines, but a board that stops within one is short.
            let height =
                if let Spelling::Boards(shape) = self.spelling { shape.height() } else { 1 };
            self.close(drawing.take_if(|own| own.rows % height != 0), records);
            return Ok(());
        } else if line.starts_with('#') && !self.is_labelled_by_hash(line) {
            return Ok(());
        } else if line.starts_with("```") || line.bytes().all(|byte| b",;\t \"".contains(&byte)) {
            // A fence from a forum, or a spreadsheet's empty row.
            return Ok(());
        } else if !self.begun {
            // Titles may stand above a header of boards, which is the last line of words.
            let of_words = line.chars().filter(|c| c.is_alphabetic()).count() * 3 > line.len();
            let named = matches!(self.field, Some(Field::Named(_)));
            self.begun = !of_words || named || matches!(self.spelling, Spelling::Labels(_));
            if fields::is_header(line, self.spelling, self.field.as_ref()) {
                *drawing = None;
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
                let (side, cells) = (shape.side(), shape.side().pow(2));
                let plain = fields::is_board(line, cells).then_some(0..cells);
                match plain.or_else(|| fields::board(line, cells)) {
                    Some(board) => span(board, None),
                    None if self.separator.is_some_and(|own| line.as_bytes().contains(&own)) => {
                        span(0..0, Some(format!("no field is a board of {cells} cells")))
                    }
                    None => {
                        self.draw(line, span(0..line.len(), None), side, drawing, records);
                        return Ok(());
                    }
                }
            }
        };
        self.close(drawing.take(), records);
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

    /// Takes in a line that has no whole board among its fields.
    fn draw(
        &self,
        line: &str,
        mut span: Span,
        side: usize,
        drawing: &mut Option<Drawing>,
        records: &mut Vec<Span>,
    ) {
        let cells = line.bytes().filter(|&byte| fields::is_cell(byte)).count();
        let is_title = line.chars().filter(|c| c.is_alphabetic() && !"xX".contains(*c)).count()
            >= 2
            && cells < 2 * side;
        let is_row = !is_rule(line) && !is_title && cells < 2 * side;
        // A finished board takes one more rule, for the foot of its frame.
        let full = |own: &mut Drawing| {
            own.rows == side && (!is_rule(line) || own.span.text.end > own.span.state.end)
        };
        self.close(drawing.take_if(|own| full(own) || !(is_row || is_rule(line))), records);
        if !is_row && !is_title && !is_rule(line) {
            // A whole board with marks between its cells, or a spoilt one: its reader will say.
            span.state.end = span.state.start + line.find('#').unwrap_or(line.len());
            return records.push(span);
        }
        let (line_number, state, end) = (span.line, span.state.clone(), span.text.end);
        let Drawing { span, rows, .. } =
            drawing.get_or_insert(Drawing { span, first: line_number, rows: 0, titled: is_title });
        span.text.end = end;
        if is_row {
            if *rows == 0 {
                (span.line, span.state.start) = (line_number, state.start);
            }
            (span.state.end, *rows) = (state.end, *rows + 1);
            if cells != side && span.fault.is_none() {
                span.fault =
                    Some(format!("row {rows} of the board has {cells} cells, not {side}").into());
            }
        }
    }

    fn close(&self, drawing: Option<Drawing>, records: &mut Vec<Span>) {
        let (Some(Drawing { mut span, rows, titled, .. }), Spelling::Boards(shape)) =
            (drawing, self.spelling)
        else {
            return;
        };
        if rows == 0 && !titled {
            return;
        } else if rows < shape.side() && span.fault.is_none() {
            let cause = format!(
                "expected a board on one line or on {}, and found {rows} rows",
                shape.side()
            );
            span.fault = Some(cause.into());
        }
        records.push(span);
    }
}
