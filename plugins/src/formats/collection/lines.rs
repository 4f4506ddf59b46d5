//! The records of a collection that is not JSON.

use std::ops::Range;

use itertools::Itertools;
use orbitry_engine::puzzle::Piece;

use super::batch::{Found, Span};
use super::drawing::Drawing;
use super::fields::{self, Csv, Field, Row, range_in};
use super::frame::holds_row;
use super::sheet::Sheet;
use super::{boards, header};
use crate::formats::source::Stream;
use crate::formats::{is_excel_hint, is_filler};
use crate::puzzles::sudoku::board::BoxShape;
use crate::{Error, Result, Spelling};

/// What the lines so far have said of those to come.
pub(super) struct Lines {
    spelling: Spelling,
    field: Option<Field>,
    csv: Csv,
    header: Option<Header>,
    /// The position of the chosen field, from 0.
    position: Option<usize>,
    /// Whether it is too late for a header.
    begun: bool,
    /// The cells of a saved game's progress that have yet to be passed.
    progress: usize,
}

struct Header {
    text: String,
    separator: Option<char>,
    columns: usize,
}

/// A place in a batch's lines, and the records before it.
struct Cursor<'a> {
    text: &'a str,
    /// Whether the file ends with these lines.
    is_last: bool,
    start: usize,
    number: usize,
    /// The line at `start`, without its ending.
    line: &'a str,
    drawing: Option<Drawing>,
    records: &'a mut Vec<Span>,
}

/// What was made of the text at the cursor.
enum Step {
    /// One line was read.
    Line,
    /// So many bytes of whole lines were.
    Bytes(usize),
    /// It cannot be read without the lines that follow.
    Unfinished,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.start..]
    }

    /// The record of `length` bytes that starts here.
    fn span(&self, found: Found, length: usize) -> Span {
        found.span(self.number, self.start..self.start + length)
    }

    /// The line without its margins.
    fn trimmed(&self) -> Range<usize> {
        range_in(self.line, self.line.trim())
    }

    fn finish_drawing(&mut self) {
        self.records.extend(self.drawing.take().and_then(Drawing::finish));
    }

    fn push(&mut self, found: Found, length: usize) {
        self.finish_drawing();
        let length = self.rest()[..length].trim_end_matches(['\n', ' ']).len();
        let length = length.max(found.range.end);
        self.records.push(self.span(found, length));
    }

    fn push_line(&mut self, found: Found) -> Step {
        self.push(found, self.line.len());
        Step::Line
    }
}

impl Lines {
    pub(super) fn new(spelling: Spelling, field: Option<Field>) -> Self {
        let position = if let Some(Field::Position(at)) = field { at.checked_sub(1) } else { None };
        let begun = field.is_none() && !matches!(spelling, Spelling::Boards(_));
        Self { spelling, field, csv: Csv::new(), header: None, position, begun, progress: 0 }
    }

    pub(super) fn header(&self) -> Option<&str> {
        self.header.as_ref().map(|header| header.text.as_str())
    }

    /// Adds the records that are whole in what `stream` holds, and returns the bytes they fill.
    pub(super) fn read(&mut self, stream: &Stream, records: &mut Vec<Span>) -> Result<usize> {
        let mut at = Cursor {
            text: stream.whole_lines(),
            is_last: stream.has_ended(),
            start: 0,
            number: stream.line(),
            line: "",
            drawing: None,
            records,
        };
        while let Some((line, _)) = at.rest().split_once('\n') {
            at.line = line;
            match self.step(&mut at).map_err(|error| error.at(stream.name(), Some(at.number)))? {
                Step::Line => (at.start, at.number) = (at.start + line.len() + 1, at.number + 1),
                Step::Bytes(length) => {
                    at.number += at.rest()[..length].matches('\n').count();
                    at.start += length;
                }
                Step::Unfinished => break,
            }
        }
        if at.is_last {
            at.finish_drawing();
        }
        // A drawing may go on, so it is read again with the next batch.
        Ok(at.drawing.map_or(at.start, |drawing| drawing.span.text.start))
    }

    fn step(&mut self, at: &mut Cursor<'_>) -> Result<Step> {
        let line = at.line.trim();
        if let (Spelling::Boards(shape), None) = (self.spelling, &self.field) {
            if self.progress == 0 && boards::is_plain(line, shape) {
                self.begun = true;
                return Ok(at.push_line(Found::at(at.trimmed())));
            } else if let Some(step) = self.saved_game(at, shape).or_else(|| self.sheet(at, shape))
            {
                return Ok(step);
            }
        }
        if line.is_empty() && at.drawing.as_ref().is_some_and(|own| !own.is_between_bands()) {
            at.finish_drawing();
        }
        let is_header_again = self.header() == Some(line) && self.begun;
        if self.is_comment(line) || is_filler(line) || is_excel_hint(at.number, line) {
            return Ok(Step::Line);
        } else if is_header_again {
            at.finish_drawing();
            return Ok(Step::Line);
        } else if !self.begun
            && let Some(step) = self.first_line(at)?
        {
            return Ok(step);
        }
        Ok(self.record(at))
    }

    /// `#` may be a label or start a move, so it opens a comment only on a line that could not be
    /// a record. The reader of scrambles knows which those are.
    fn is_comment(&self, line: &str) -> bool {
        line.starts_with('#')
            && match self.spelling {
                _ if self.field.is_some() => !self.is_header_by_name(line),
                Spelling::Boards(_) => true,
                Spelling::Moves => false,
                Spelling::Labels(slots) => {
                    let labels = Piece::read_all(line, if line.contains(' ') { 0 } else { slots });
                    let letters = |own: &Piece| own.label().matches(char::is_alphabetic).count();
                    labels.len() != slots || labels.iter().any(|own| letters(own) > 1)
                }
            }
    }

    /// Whether a line such as `#,scramble` is the header that is awaited.
    fn is_header_by_name(&self, line: &str) -> bool {
        !self.begun
            && matches!(self.field, Some(Field::Named(_)))
            && line[1..].starts_with([',', ';'])
    }

    /// A saved game has its board twice: under `[Puzzle]`, and in progress under `[State]`.
    fn saved_game(&mut self, at: &mut Cursor<'_>, shape: BoxShape) -> Option<Step> {
        let line = at.line.trim();
        let is_state = line.eq_ignore_ascii_case("[State]");
        if is_state || line.eq_ignore_ascii_case("[Puzzle]") {
            at.finish_drawing();
            self.progress = if is_state && self.begun { shape.cell_count() } else { 0 };
        } else if self.progress == 0 {
            return None;
        } else if holds_row(line) {
            self.progress = self.progress.saturating_sub(boards::count_cells(line));
        }
        Some(Step::Line)
    }

    fn sheet(&mut self, at: &mut Cursor<'_>, shape: BoxShape) -> Option<Step> {
        let is_drawing = at.drawing.as_ref().is_some_and(Drawing::is_under_way);
        let sheet = Sheet::starting(at.rest(), shape.side()).filter(|_| !is_drawing)?;
        if sheet.length() == at.rest().len() && !at.is_last {
            return Some(Step::Unfinished);
        }
        let mut boards = sheet.boards(at.text, at.number);
        if let Some(first) = boards.first_mut() {
            if let Some(title) = at.drawing.take_if(|own| own.is_title()) {
                (first.text.start, first.titled) = (title.span.text.start, true);
            }
            at.finish_drawing();
            at.records.append(&mut boards);
            self.begun = true;
        }
        Some(Step::Bytes(sheet.length()))
    }

    /// Reads the line if it is a header, or cannot be told from one.
    fn first_line(&mut self, at: &mut Cursor<'_>) -> Result<Option<Step>> {
        let separator = fields::separator_of_names(at.line);
        let Some(row) = self.row(at.rest(), separator) else {
            return Ok((!at.is_last).then_some(Step::Unfinished));
        };
        let (text, below) = at.rest().split_at(row.length);
        let names = row.fields.iter().map(|name| name.text(text)).collect_vec();
        let mut is_last_chance = true;
        let is_header = match (self.spelling, &self.field, self.position) {
            (_, Some(Field::Named(name)), _) => {
                let absent = || Error::input(format!("the header has no column `{name}`"));
                let position = names.iter().position(|own| own.eq_ignore_ascii_case(name));
                self.position = Some(position.ok_or_else(absent)?);
                true
            }
            (Spelling::Boards(shape), ..) => {
                // Titles may stand above a header of boards, which is the last line of words.
                let is_record = boards::on_line(text, shape).is_some()
                    || (self.separator().is_some() && !header::are_words(&names));
                let is_title = separator.is_none() && text.contains(|c: char| c.is_ascii_digit());
                is_last_chance = is_record || !header::is_mostly_letters(text.trim());
                !is_record && !is_title && header::names_boards(&names, shape)
            }
            (Spelling::Labels(slots), _, Some(chosen)) if header::may_name(&names, chosen) => {
                // A name as long as a state could be its labels, if the next record is like that.
                if names[chosen].chars().count() == slots {
                    let next = self.row(below, separator);
                    if next.is_none() && !at.is_last {
                        return Ok(Some(Step::Unfinished));
                    }
                    let field = next.as_ref().and_then(|next| next.fields.get(chosen));
                    if field.is_none_or(|field| header::is_one_word(field.text(below))) {
                        self.begun = true;
                        let cause = "this may be a header or a record: give the column by its name";
                        return Ok(Some(at.push_line(Found::fault(cause))));
                    }
                }
                true
            }
            _ => false,
        };
        self.begun = is_last_chance;
        Ok(is_header.then(|| {
            let text = text.trim_end().to_owned();
            self.header = Some(Header { text, separator, columns: names.len() });
            at.drawing = None;
            Step::Bytes(row.length)
        }))
    }

    /// The fields of the record that `lines` start with, unless they end within it.
    fn row(&mut self, lines: &str, separator: Option<char>) -> Option<Row> {
        let (line, _) = lines.split_once('\n')?;
        let fields = match separator {
            Some(separator) => return self.csv.row(lines, separator),
            None if self.spelling == Spelling::Moves => vec![whole(line)],
            None => fields::words(line).collect(),
        };
        Some(Row { length: line.len() + 1, fields, has_stray_quote: false })
    }

    fn record(&mut self, at: &mut Cursor<'_>) -> Step {
        let is_only_column = self.header.as_ref().is_some_and(|header| header.columns == 1);
        match (self.spelling, self.position.filter(|&chosen| chosen > 0 || !is_only_column)) {
            (Spelling::Boards(shape), None) => self.board(at, shape),
            (_, None) => at.push_line(whole(at.line)),
            (_, Some(chosen)) => self.in_row(at, |_, fields| {
                let absent = || Found::fault(format!("the line has no field {}", chosen + 1));
                fields.into_iter().nth(chosen).unwrap_or_else(absent)
            }),
        }
    }

    fn board(&mut self, at: &mut Cursor<'_>, shape: BoxShape) -> Step {
        let line = at.line;
        let absent =
            || Found::fault(format!("no field is a board of {} cells", shape.cell_count()));
        let is_in_table = self.separator().is_some_and(|own| line.contains(own));
        let opens_quote =
            line.contains('"') && line.split([',', ';', '\t']).any(|field| field.starts_with('"'));
        let is_quoted_row = || line.matches('"').count() == 2 * shape.side();
        if opens_quote && !line.contains('[') && (is_in_table || !is_quoted_row()) {
            return self.in_row(at, |record, fields| {
                let found = boards::choose(record, fields, shape);
                found.or_else(|| boards::on_line(record, shape)).unwrap_or_else(absent)
            });
        }
        match boards::on_line(line, shape) {
            Some(found) => at.push_line(found),
            None if is_in_table => at.push_line(absent()),
            None => {
                let span = at.span(Found::at(at.trimmed()), at.trimmed().end);
                Drawing::read(&mut at.drawing, shape, line.trim(), span, at.records);
                Step::Line
            }
        }
    }

    fn separator(&self) -> Option<char> {
        self.header.as_ref()?.separator
    }

    /// Reads a record of fields, of which `choose` takes the state.
    fn in_row(
        &mut self,
        at: &mut Cursor<'_>,
        choose: impl FnOnce(&str, Vec<Found>) -> Found,
    ) -> Step {
        let quoted = at.line.starts_with('"').then_some(',');
        let separator =
            self.separator().or_else(|| fields::separator_of_record(at.line)).or(quoted);
        let row = match self.row(at.rest(), separator) {
            None if !at.is_last => return Step::Unfinished,
            Some(row) if !row.has_stray_quote => row,
            _ => {
                return at
                    .push_line(Found::fault("a quote does not close at the end of its field"));
            }
        };
        let columns = self.header.as_ref().filter(|header| header.separator.is_some());
        let columns = columns.filter(|_| self.position.is_some()).map(|header| header.columns);
        let filled = row.fields.iter().rposition(|field| !field.range.is_empty());
        let found = match columns.zip(filled) {
            Some((columns, last)) if last >= columns => {
                Found::fault(format!("the line has {} fields, and the header {columns}", last + 1))
            }
            _ => choose(&at.rest()[..row.length], row.fields),
        };
        at.push(found, row.length);
        Step::Bytes(row.length)
    }
}

/// A line that is one field, which a spreadsheet may have put in quotes.
fn whole(line: &str) -> Found {
    let field = line.trim();
    let inner = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let inner = inner.filter(|inner| !inner.contains('"') && !inner.starts_with(' '));
    Found::at(range_in(line, inner.unwrap_or(field)))
}
