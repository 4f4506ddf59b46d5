//! The syntax that twsearch and ksolve use for definitions and scrambles alike.
//!
//! A statement is a line that opens with a keyword, and for most keywords a block up to `End`. In
//! a block each set's name is followed by a row of pieces, and perhaps by a row of twists.

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::puzzle::{Motion, Piece};

use super::layout::{Layout, Parts, Set};
use super::{OnLine, expected};
use crate::{Error, Result, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Name,
    Set,
    /// A goal, and the number of its first piece.
    Solved(usize),
    /// A move, and the number of its first piece.
    Move(usize),
    MoveAlias,
    MoveSequence,
    Illegal,
    Block,
    /// A block that changes no answer.
    Hint,
    /// A block that narrows which solutions count.
    Restriction,
    /// A state to solve, and the number of its first piece.
    Scramble(usize),
    ScrambleAlg,
    RandomScramble,
    Slack,
    MaxDepth,
    Metric,
}

impl Keyword {
    pub(super) fn of(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "name" => Self::Name,
            "set" => Self::Set,
            "solved" => Self::Solved(1),
            "startstate" => Self::Solved(0),
            "move" => Self::Move(1),
            "movetransformation" => Self::Move(0),
            "movealias" => Self::MoveAlias,
            "movesequence" => Self::MoveSequence,
            "illegal" => Self::Illegal,
            "block" => Self::Block,
            "ignore" | "multiplicators" | "parallelmoves" => Self::Hint,
            "forbiddenpairs" | "forbiddengroups" | "movelimits" => Self::Restriction,
            "scramble" => Self::Scramble(1),
            "scramblestate" => Self::Scramble(0),
            "scramblealg" => Self::ScrambleAlg,
            "randomscramble" => Self::RandomScramble,
            "slack" => Self::Slack,
            "maxdepth" => Self::MaxDepth,
            "qtm" | "htm" => Self::Metric,
            _ => return None,
        })
    }

    fn opens_named_block(self) -> bool {
        matches!(self, Self::Move(_) | Self::Scramble(_) | Self::ScrambleAlg | Self::RandomScramble)
    }

    pub(super) fn opens_block(self) -> bool {
        self.opens_named_block()
            || matches!(self, Self::Solved(_) | Self::Block | Self::Hint | Self::Restriction)
    }
}

/// A line without its comment.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl<'a> Line<'a> {
    fn new((number, text): (usize, &'a str)) -> Option<Self> {
        let text = text.split_once('#').map_or(text, |(before, _)| before).trim();
        (!text.is_empty()).then_some(Self { number, text })
    }

    /// The first word, and the rest of the line.
    pub(super) fn split(self) -> (&'a str, Self) {
        let (word, rest) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        (word, Self { text: rest.trim_start(), ..self })
    }

    pub(super) fn keyword(self) -> Option<Keyword> {
        Keyword::of(self.split().0)
    }

    pub(super) fn words(self) -> impl Iterator<Item = &'a str> {
        self.text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    }

    pub(super) fn is_end(self) -> bool {
        self.text.eq_ignore_ascii_case("end")
    }
}

/// The lines that hold more than a comment.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = Line<'_>> {
    source.lines().filter_map(Line::new)
}

/// The same for a bare text, counted from 1.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines()).filter_map(Line::new)
}

pub(super) struct Statement<'a> {
    pub(super) head: Line<'a>,
    /// The lines of the block, if there is one. It is an error for it to have no end.
    pub(super) body: Result<Vec<Line<'a>>>,
}

/// The statements of a file. They go on after a block that has no end.
pub(super) fn statements(source: &Source) -> impl Iterator<Item = Statement<'_>> {
    lines(source).peekable().batching(move |lines| {
        let head = lines.next()?;
        if !head.keyword().is_some_and(Keyword::opens_block) {
            return Some(Statement { head, body: Ok(Vec::new()) });
        }
        let opens = |line: Line<'_>| {
            !line.split().1.text.is_empty()
                && line.keyword().is_some_and(Keyword::opens_named_block)
        };
        let body = lines.peeking_take_while(|&line| !line.is_end() && !opens(line)).collect();
        let body = lines.next_if(|line| line.is_end()).map(|_| body).ok_or_else(|| {
            let cause = format!("expected `End` to close the block of line {}", head.number);
            lines
                .peek()
                .map_or_else(|| source.error_at_end(&cause), |l| source.error(l.number, &cause))
        });
        Some(Statement { head, body })
    })
}

pub(super) fn number(word: &str) -> Result<usize> {
    word.parse::<u32>().map(|number| number as usize).map_err(|_| expected("a number", word))
}

/// The lines that a block gives for one set.
pub(super) struct Section<'a> {
    pub(super) set: &'a Set,
    line: usize,
    pub(super) lines: Vec<Line<'a>>,
}

/// One word for each slot of a set. It may be wrapped over several lines.
struct Row<'a> {
    line: usize,
    words: Vec<&'a str>,
}

impl Row<'_> {
    fn read<T>(&self, source: &Source, word: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        self.words.iter().map(|own| word(own)).collect::<Result<_>>().on(source, self.line)
    }
}

/// Reads the blocks of one file for one puzzle.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'a> {
    pub(super) source: &'a Source,
    pub(super) layout: &'a Layout,
}

impl<'a> Blocks<'a> {
    pub(super) fn sections(self, body: &[Line<'a>]) -> Result<Vec<Section<'a>>> {
        let mut sections: Vec<Section<'a>> = Vec::new();
        for &line in body {
            let (word, rest) = line.split();
            let numeric = word.chars().all(|c| c.is_ascii_digit() || "?,+-".contains(c));
            if let Some(section) = sections.last_mut().filter(|_| numeric) {
                section.lines.push(line);
            } else {
                let set = self.layout.find(word).on(self.source, line.number)?;
                let lines = if rest.text.is_empty() { vec![] } else { vec![rest] };
                sections.push(Section { set, line: line.number, lines });
            }
        }
        Ok(sections)
    }

    /// Each set of a block, with its row of pieces, and its row of twists if it has one.
    fn rows(self, body: &[Line<'a>]) -> Result<Vec<(&'a Set, Row<'a>, Option<Row<'a>>)>> {
        let mut seen = HashSet::new();
        let rows = |Section { set, line, lines }: Section<'a>| {
            let name = set.pieces.name();
            if !seen.insert(set.position) {
                return Err(self.source.error(line, format!("{name} occurs twice in this block")));
            }
            let mut lines = lines.into_iter().peekable();
            let pieces = self.row(set, "pieces", line, &mut lines)?;
            let more = lines.peek().is_some();
            let twists = more.then(|| self.row(set, "twists", line, &mut lines)).transpose()?;
            match lines.next() {
                Some(extra) => Err(expected("the name of a piece set or `End`", extra.text))
                    .on(self.source, extra.number),
                None => Ok((set, pieces, twists)),
            }
        };
        self.sections(body)?.into_iter().map(rows).collect()
    }

    fn row(
        self,
        set: &Set,
        what: &str,
        heading: usize,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<Row<'a>> {
        let first = lines.next().unwrap_or(Line { number: heading, text: "" });
        let mut words = first.words().collect_vec();
        let on_first = words.len();
        while let Some(line) = (words.len() < set.slots.len()).then(|| lines.next()).flatten() {
            words.extend(line.words());
        }
        // A short row is far likelier than a wrapped one, so the first line takes the blame.
        let found = if words.len() == set.slots.len() { words.len() } else { on_first };
        set.fits(what, found).on(self.source, first.number)?;
        Ok(Row { line: first.number, words })
    }

    /// Reads a goal whose pieces count from `first`, over `pieces` for the sets left out.
    pub(super) fn state(
        self,
        body: &[Line<'a>],
        first: usize,
        pieces: Vec<Piece>,
    ) -> Result<Vec<Piece>> {
        let (pieces, open) = self.scramble(body, first, pieces)?;
        if !open.is_empty() {
            let cause = "a goal leaves no piece open: give one number to those that are alike";
            return Err(Error::input(cause));
        }
        Ok(pieces)
    }

    /// Reads a state in the same way, and the slots whose pieces are left open, in order. `?3` is
    /// such a piece, and a bare `?` is any of those in `pieces` that the row does not name.
    pub(super) fn scramble(
        self,
        body: &[Line<'a>],
        first: usize,
        mut pieces: Vec<Piece>,
    ) -> Result<(Vec<Piece>, Vec<usize>)> {
        let mut open = Vec::new();
        for (set, labels, twists) in self.rows(body)? {
            let own = &mut pieces[set.slots.clone()];
            let marks = set.slots.clone().zip(&labels.words);
            open.extend(marks.filter(|(_, word)| word.starts_with('?')).map(|(slot, _)| slot));
            let named = labels.read(self.source, |word| label(word, first))?;
            own.clone_from_slice(&completed(named, own));
            let Some(twists) = twists else { continue };
            let twist = |word: &str| match word.strip_prefix('?') {
                Some(rest) if rest.is_empty() || number(rest).is_ok() => Ok(None),
                _ => set.twist(number(word)?).map(Some),
            };
            for (piece, twist) in own.iter_mut().zip(twists.read(self.source, twist)?) {
                *piece = match twist {
                    Some(twist) => piece.clone().twisted(twist),
                    None => piece.clone().modulo(1),
                };
            }
        }
        open.sort_unstable();
        Ok((pieces, open))
    }

    /// Reads a move. One that counts from 1 lists its twists by the slots that pieces come from,
    /// and one that counts from 0 by those that they reach.
    pub(super) fn motion(self, body: &[Line<'a>], first: usize) -> Result<Motion> {
        let mut parts = Parts::default();
        for (set, pieces, twists) in self.rows(body)? {
            let sources = pieces.read(self.source, number)?;
            parts.cycles.extend(set.cycles(&sources, first).on(self.source, pieces.line)?);
            let Some(twists) = twists else { continue };
            // A full turn changes nothing, and is how ksolve says that a centre goes with its face.
            let full = set.pieces.twists();
            let twist = |word: &str| {
                number(word).and_then(|n| if n == full { Ok(n) } else { set.twist(n) })
            };
            let twists = twists.read(self.source, twist)?;
            for (own, slot) in set.slots.clone().enumerate() {
                match twists[if first == 1 { sources[own] - 1 } else { own }] {
                    twist if twist == full => parts.grips.push(slot),
                    twist => parts.twists.push((slot, twist)),
                }
            }
        }
        parts.motion()
    }
}

/// The piece that a word names, unless it is a bare `?`.
fn label(word: &str, first: usize) -> Result<Option<Piece>> {
    let digits = word.strip_prefix('?').unwrap_or(word);
    if digits.is_empty() {
        return Ok(None);
    }
    let label = (number(digits)? + 1).checked_sub(first).filter(|&label| label > 0);
    label
        .map(|label| Some(Piece::new(label)))
        .ok_or_else(|| expected("a piece counted from 1", word))
}

/// A row with each gap filled by one of the `goal`'s pieces that it lacks.
fn completed(row: Vec<Option<Piece>>, goal: &[Piece]) -> Vec<Piece> {
    let mut named = row.iter().flatten().counts_by(|piece| piece.label().to_owned());
    let mut spare = goal.iter().map(Piece::label).filter(|&label| {
        named.get_mut(label).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    });
    row.into_iter().filter_map(|piece| piece.or_else(|| spare.next().map(Piece::new))).collect()
}
