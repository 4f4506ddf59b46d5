//! The scramble files of twsearch and ksolve, in which a setting holds for the records after it.

use std::collections::VecDeque;

use itertools::Itertools;
use orbitry_engine::{Control, Metric};

use super::open::{self, Open};
use super::{BLOCK, Record, Terms, definition, goal, sequence};
use crate::formats::blocks::{self, Blocks, Keyword, Line, Statement, number};
use crate::formats::layout::Layout;
use crate::formats::source::Stream;
use crate::formats::{MAX_SCRAMBLE, MAX_STATE, expected};
use crate::{Error, Instance, Result, Source, Start};

pub(super) fn holds_blocks(text: &str) -> bool {
    let mut lines = blocks::numbered(text);
    lines.any(|line| line.keyword().is_some_and(Keyword::opens_block)) && lines.any(Line::is_end)
}

/// Whether a stream holds blocks. Only one with a keyword in view is read beyond its first lines,
/// so that a list is answered as it is typed.
pub(super) fn opens(stream: &mut Stream) -> Result<bool> {
    loop {
        let text = stream.whole_lines();
        if holds_blocks(text) {
            return Ok(true);
        }
        let is_list = blocks::numbered(text).next().is_some()
            && blocks::numbered(text).all(|line| line.keyword().is_none());
        if is_list || stream.has_ended() || stream.held().len() > MAX_STATE {
            return Ok(false);
        }
        stream.fill(BLOCK.max(stream.held().len()))?;
    }
}

pub(super) struct ScrambleFile<'a> {
    stream: Stream,
    puzzle: &'a dyn Instance,
    control: &'a Control,
    ready: VecDeque<Record>,
    terms: Terms,
    /// The metric that the file asks for, and where.
    metric: Option<(usize, Metric)>,
    /// Why no later record can be solved as the file asks.
    refusal: Option<String>,
}

impl<'a> ScrambleFile<'a> {
    pub(super) fn new(stream: Stream, puzzle: &'a dyn Instance, control: &'a Control) -> Self {
        let (ready, terms) = Default::default();
        Self { stream, puzzle, control, ready, terms, metric: None, refusal: None }
    }

    pub(super) fn next_record(&mut self) -> Result<Option<Record>> {
        while self.ready.is_empty() {
            let Some(source) = self.next_block()? else { break };
            for statement in blocks::statements(&source) {
                let record = self.read(&source, statement);
                self.ready.extend(record);
            }
        }
        Ok(self.ready.pop_front())
    }

    /// The text up to the next `End`, or to the end of the file.
    fn next_block(&mut self) -> Result<Option<Source>> {
        loop {
            let text = self.stream.whole_lines();
            let end = blocks::numbered(text).find(|line| line.is_end());
            let length = match end {
                Some(end) => text.split_inclusive('\n').take(end.number).map(str::len).sum(),
                None if self.stream.has_ended() => text.len(),
                None => {
                    self.stream.fill_record(BLOCK, MAX_SCRAMBLE)?;
                    continue;
                }
            };
            return Ok((length > 0).then(|| self.stream.excerpt(length)));
        }
    }

    fn read(&mut self, source: &Source, Statement { head, body }: Statement<'_>) -> Option<Record> {
        if let Some(outcome) = self.set(head, body.as_deref().ok()) {
            let line = head.number;
            let word = head.split().0;
            if let Err(error) = outcome {
                self.refusal =
                    Some(format!("the `{word}` of line {line} cannot be obeyed: {error}"));
            }
            return None;
        }
        let state = body.and_then(|body| self.state(source, head, &body));
        let mut record = Record::opening(head.number, state);
        let name = head.split().1.text;
        let is_named = head.keyword().is_some_and(Keyword::opens_block) && !name.is_empty();
        record.name = is_named.then(|| name.split_whitespace().join(" "));
        record.terms = Terms { open: record.terms.open, ..self.terms.clone() };
        Some(record)
    }

    /// Takes in a statement, if it is a setting.
    fn set(&mut self, head: Line<'_>, body: Option<&[Line<'_>]>) -> Option<Result<()>> {
        let (word, rest) = head.split();
        Some(match head.keyword()? {
            Keyword::Metric => {
                self.metric = word.parse().ok().map(|metric| (head.number, metric));
                Ok(())
            }
            Keyword::Slack => number(rest.text).map(|n| self.terms.slack = (n > 0).then_some(n)),
            Keyword::MaxDepth => number(rest.text).map(|n| self.terms.max_depth = Some(n)),
            Keyword::Restriction if body.is_some_and(<[_]>::is_empty) => Ok(()),
            Keyword::Restriction => Err(Error::input("a search can only leave out whole moves")),
            _ => return None,
        })
    }

    fn state(&self, source: &Source, head: Line<'_>, body: &[Line<'_>]) -> Result<(Start, Open)> {
        if let Some(refusal) = &self.refusal {
            return Err(Error::input(refusal));
        }
        if let Some((line, metric)) = self.metric.filter(|m| m.1 != self.puzzle.moves().metric()) {
            let cause = format!("line {line} asks for the {metric} metric, which is not in force");
            return Err(Error::input(cause));
        }
        match head.keyword() {
            Some(Keyword::Scramble(first) | Keyword::Solved(first @ 0)) => {
                let definition = definition(self.puzzle)?;
                let blocks = Blocks { source, layout: &Layout::of(definition) };
                let (pieces, loose) = blocks.scramble(body, first, goal(definition))?;
                open::start(self.puzzle, pieces, &loose)
            }
            Some(Keyword::ScrambleAlg) => {
                let word = self.puzzle.moves().parse(&sequence(body))?;
                Ok((Start::scrambled(self.puzzle, word, self.control)?, Open::default()))
            }
            Some(Keyword::RandomScramble) => {
                Err(Error::input("`RandomScramble` gives no state: `orbitry scramble` makes some"))
            }
            _ => Err(expected("`Scramble`, `ScrambleState` or `ScrambleAlg`", head.split().0)),
        }
    }
}
