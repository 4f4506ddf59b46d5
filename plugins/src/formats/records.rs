//! Files of states to solve: one a line, twsearch or ksolve scrambles, or KPuzzle patterns.

use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle};
use orbitry_engine::{Action, Control, Metric};

use super::blocks::{self, Blocks, Keyword, Line, Statement};
use super::layout::Layout;
use super::{OnLine, expected, is_excel_hint, is_filler, kpuzzle, state_text};
use crate::play::play;
use crate::{Error, Instance, Result, Source};

/// How a line of text stands for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// As a sequence, made on the goal.
    Scramble,
    /// As its labels.
    State,
}

impl Notation {
    /// The state of `puzzle` that `text` stands for.
    ///
    /// # Errors
    /// The text is malformed, a move or the state is illegal, or a limit was reached.
    pub fn state(self, puzzle: &dyn Instance, text: &str, control: &Control) -> Result<String> {
        match self {
            Self::Scramble => puzzle.apply(None, &puzzle.moves().parse(text)?, control),
            Self::State => puzzle.apply(Some(state_text(text)?), &[], control),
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
    /// The state as text, or what is wrong with this record.
    pub state: Result<String>,
    /// The settings since the last record that will not be applied.
    pub warnings: Vec<String>,
}

impl Record {
    fn new(line: usize, state: Result<String>) -> Self {
        Self { line, name: None, state, warnings: Vec::new() }
    }
}

/// Reads the states of `puzzle` in a file, as they are asked for. The file holds twsearch or ksolve
/// scrambles, KPuzzle patterns, or else one record a line in `notation`.
pub fn read_records<'a>(
    source: &'a Source,
    puzzle: &'a dyn Instance,
    notation: Notation,
    control: &'a Control,
) -> Box<dyn Iterator<Item = Record> + 'a> {
    if holds_blocks(source) {
        let mut scrambles = Scrambles::new(source, puzzle, control);
        Box::new(blocks::statements(source).filter_map(move |next| scrambles.read(next)))
    } else if kpuzzle::holds_patterns(source) {
        let Some(definition) = puzzle.definition() else {
            return Box::new([Record::new(1, Err(no_sets()))].into_iter());
        };
        let patterns = kpuzzle::patterns(source, Layout::of(definition), goal(definition));
        Box::new(patterns.map(move |(line, pieces)| {
            Record::new(line, pieces.and_then(|pieces| written(puzzle, &pieces)))
        }))
    } else {
        Box::new(source.lines().filter_map(move |(line, text)| {
            let state = notation.state(puzzle, text, control);
            // Any character may be a label or a move, so only what is no state is taken for a comment.
            let skipped = state.is_err() && (text.starts_with('#') || is_filler(text));
            (!skipped && !is_excel_hint(line, text)).then(|| Record::new(line, state))
        }))
    }
}

/// Reads a text that holds one state of `puzzle`: its labels, a block or a pattern.
pub(crate) fn read_state(source: &Source, puzzle: &Puzzle) -> Result<Vec<Piece>> {
    let states = if holds_blocks(source) {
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

fn holds_blocks(source: &Source) -> bool {
    blocks::lines(source).any(Line::is_end)
        && blocks::lines(source).any(|line| line.keyword().is_some_and(Keyword::opens_block))
}

fn goal(puzzle: &Puzzle) -> Vec<Piece> {
    puzzle.pieces(&puzzle.goal())
}

fn sequence(body: &[Line<'_>]) -> String {
    body.iter().map(|line| line.text).join(" ")
}

fn scrambled(puzzle: &Puzzle, text: &str) -> Result<Vec<Piece>> {
    let word = puzzle.moves().parse(text)?;
    Ok(puzzle.pieces(&play(puzzle, puzzle.goal(), &word, &Control::default())?))
}

fn no_sets() -> Error {
    Error::input("this puzzle has no piece sets: give its states one a line")
}

/// The text of a state that was given set by set.
fn written(puzzle: &dyn Instance, pieces: &[Piece]) -> Result<String> {
    let (definition, searched) = puzzle.definition().zip(puzzle.puzzle()).ok_or_else(no_sets)?;
    let state = definition.state(pieces)?;
    let free = |pieces: &[Piece]| pieces.iter().filter(|piece| piece.period() == Some(1)).count();
    let (given, wanted, layout) =
        (definition.pieces(&state), goal(searched), Layout::of(definition));
    for set in Layout::of(searched).sets() {
        let name = set.pieces.name();
        if free(&given[layout.find(name)?.slots.clone()]) > free(&wanted[set.slots.clone()]) {
            return Err(Error::input(format!(
                "the state leaves open a twist of {name} that the goal fixes: use --ignore-twist"
            )));
        }
    }
    Notation::State.state(puzzle, &definition.write_state(&state), &Control::default())
}

/// Reads a scramble file, in which a setting holds for the records after it.
struct Scrambles<'a> {
    source: &'a Source,
    puzzle: &'a dyn Instance,
    control: &'a Control,
    layout: Option<Layout>,
    /// The metric that the file asks for, and where.
    metric: Option<(usize, Metric)>,
    warnings: Vec<String>,
}

impl<'a> Scrambles<'a> {
    fn new(source: &'a Source, puzzle: &'a dyn Instance, control: &'a Control) -> Self {
        let layout = puzzle.definition().map(Layout::of);
        Self { source, puzzle, control, layout, metric: None, warnings: Vec::new() }
    }

    fn read(&mut self, Statement { head, body }: Statement<'_>) -> Option<Record> {
        let (word, rest) = head.split();
        match head.keyword() {
            Some(Keyword::Metric) => self.metric = word.parse().ok().map(|m| (head.number, m)),
            Some(Keyword::Slack) if rest.text == "0" => {}
            Some(Keyword::Slack | Keyword::MaxDepth | Keyword::Restriction) if body.is_ok() => {
                let warning = format!("`{word}` is not applied");
                self.warnings.push(self.source.error(head.number, warning).to_string());
            }
            keyword => {
                let named = keyword.is_some_and(Keyword::opens_block) && !rest.text.is_empty();
                return Some(Record {
                    line: head.number,
                    name: named.then(|| rest.text.split_whitespace().join(" ")),
                    state: body.and_then(|body| self.state(head, &body)),
                    warnings: std::mem::take(&mut self.warnings),
                });
            }
        }
        None
    }

    fn state(&self, head: Line<'_>, body: &[Line<'_>]) -> Result<String> {
        if let Some((line, metric)) = self.metric.filter(|m| m.1 != self.puzzle.moves().metric()) {
            let cause = format!("line {line} asks for another metric: give --metric {metric}");
            return Err(Error::input(cause));
        }
        match head.keyword() {
            Some(Keyword::Scramble(first)) => {
                let (layout, definition) =
                    self.layout.as_ref().zip(self.puzzle.definition()).ok_or_else(no_sets)?;
                let blocks = Blocks { source: self.source, layout };
                written(self.puzzle, &blocks.state(body, first, goal(definition))?)
            }
            Some(Keyword::ScrambleAlg) => {
                Notation::Scramble.state(self.puzzle, &sequence(body), self.control)
            }
            Some(Keyword::RandomScramble) => {
                Err(Error::input("`RandomScramble` gives no state: `orbitry scramble` makes some"))
            }
            _ => Err(expected("`Scramble`, `ScrambleState` or `ScrambleAlg`", head.split().0)),
        }
    }
}
