//! The records of a collection, as states of a puzzle.

use orbitry_engine::puzzle::Piece;
use orbitry_engine::{Control, MoveError};

use super::{BLOCK, Notation, Record, definition, goal, open, scramble};
use crate::formats::layout::Layout;
use crate::formats::source::Stream;
use crate::formats::{Batch, Collection, Entry, Field, kpuzzle};
use crate::{Error, Instance, Result, Source, Spelling, Start};

pub(super) struct Listed<'a> {
    collection: Collection,
    batch: Option<Batch>,
    /// The position in the batch of the next entry.
    next: usize,
    reader: EntryReader<'a>,
}

struct EntryReader<'a> {
    puzzle: &'a dyn Instance,
    notation: Notation,
    control: &'a Control,
    /// Whether a state can start with `#`.
    has_hash_label: bool,
    /// Whether the next entry may be a column's name, which only a puzzle can tell from a scramble.
    may_be_header: bool,
    /// A line that ended within a `/*` comment, with its number.
    interrupted: Option<(usize, String)>,
}

impl<'a> Listed<'a> {
    pub(super) fn new(
        stream: Stream,
        puzzle: &'a dyn Instance,
        notation: Notation,
        field: Option<Field>,
        control: &'a Control,
    ) -> Result<Self> {
        let goal = puzzle.apply(None, &[], control)?;
        let spelling = match notation {
            Notation::Scramble => Spelling::Moves,
            Notation::State => Spelling::Labels(Piece::read_all(&goal, 0).len()),
        };
        let reader = EntryReader {
            puzzle,
            notation,
            control,
            has_hash_label: goal.contains('#'),
            may_be_header: !matches!(field, Some(Field::Named(_))),
            interrupted: None,
        };
        Ok(Self {
            collection: Collection::of(stream, spelling, field),
            batch: None,
            next: 0,
            reader,
        })
    }

    pub(super) fn next_record(&mut self) -> Result<Option<Record>> {
        loop {
            if let Some(batch) = self.batch.as_ref().filter(|batch| self.next < batch.len()) {
                self.next += 1;
                if let Some(record) = self.reader.read(batch.get(self.next - 1)) {
                    return Ok(Some(record));
                }
                continue;
            }
            self.reader.control.check()?;
            (self.batch, self.next) = (self.collection.batch(BLOCK)?, 0);
            if self.batch.is_none() {
                let unclosed = |(line, _)| Record::new(line, Err(MoveError::OpenComment.into()));
                return Ok(self.reader.interrupted.take().map(unclosed));
            }
        }
    }
}

impl EntryReader<'_> {
    /// The record of an entry, unless that is a comment or a header.
    fn read(&mut self, entry: Entry<'_>) -> Option<Record> {
        if entry.is_pattern() {
            return Some(Record::opening(entry.line, self.pattern(entry)));
        }
        let is_whole_line = entry.before.trim().is_empty() && entry.after.trim().is_empty();
        match (entry.state(), self.notation) {
            (Err(error), _) => Some(Record::new(entry.line, Err(error))),
            (Ok(text), Notation::Scramble) => self.scramble(entry.line, &text, is_whole_line),
            (Ok(text), Notation::State) => {
                let state = Notation::State.start(self.puzzle, &text, self.control);
                let is_state = self.has_hash_label && state.is_ok();
                let is_comment = is_whole_line && text.starts_with('#') && !is_state;
                (!is_comment).then(|| Record::new(entry.line, state))
            }
        }
    }

    fn scramble(&mut self, line: usize, text: &str, is_whole_line: bool) -> Option<Record> {
        let (line, text) = match self.interrupted.take_if(|_| text.contains("*/")) {
            Some((line, start)) => (line, format!("{start}\n{text}")),
            None if self.interrupted.is_some() => return None,
            None => (line, text.to_owned()),
        };
        let word = scramble::parse(self.puzzle.moves(), &text);
        if is_whole_line && word == Err(MoveError::OpenComment) {
            self.interrupted = Some((line, text));
            return None;
        }
        let is_empty = word.as_ref().is_ok_and(Vec::is_empty);
        let is_comment = is_whole_line && is_empty && text.starts_with(['#', '/']);
        if is_comment
            || (std::mem::take(&mut self.may_be_header) && word.is_err() && is_name(&text))
        {
            return None;
        }
        let word = match word {
            _ if text.is_empty() && !is_whole_line => Err(Error::input("the field is empty")),
            word => word.map_err(Error::from),
        };
        Some(Record::new(
            line,
            word.and_then(|word| Start::scrambled(self.puzzle, word, self.control)),
        ))
    }

    fn pattern(&self, entry: Entry<'_>) -> Result<(Start, open::Open)> {
        let definition = definition(self.puzzle)?;
        let source = Source::new("the pattern", entry.written);
        let mut patterns = kpuzzle::patterns(&source, Layout::of(definition), goal(definition));
        let (_, pieces) = patterns.next().ok_or_else(|| Error::input("expected a pattern"))?;
        let pieces = pieces.map_err(|mut error| {
            if let Error::Input { place, .. } = &mut error {
                let above = entry.line + entry.before.matches('\n').count() - 1;
                (place.source, place.line) = (None, place.line.map(|line| above + line));
            }
            error
        })?;
        open::start(self.puzzle, pieces, &[])
    }
}

/// Whether what stands first in a column of scrambles is its name.
fn is_name(text: &str) -> bool {
    let names = ["scramble", "sequence", "moves", "alg", "algorithm", "setup", "path"];
    names.iter().any(|name| [*name, &format!("{name}s")].contains(&&*text.to_lowercase()))
}
