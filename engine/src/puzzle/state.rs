//! The states of a permutation puzzle, and their written form.
//!
//! A state carries its own labels, so it may be any colouring of the slots, whatever the goal.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::slots::Slots;
use super::{Puzzle, PuzzleError};
use crate::group::Perm;

/// What lies in one slot. Pieces with the same label are identical.
///
/// It is written `label`, or `label+1` when twisted, `label+?` when its twist is free, and
/// `label+1%2` when its twist counts modulo 2.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    label: String,
    twist: usize,
    period: Option<usize>,
}

impl Piece {
    /// An untwisted piece.
    pub fn new(label: impl ToString) -> Self {
        Self { label: label.to_string(), twist: 0, period: None }
    }

    /// The same piece with another twist.
    #[must_use]
    pub fn twisted(self, twist: usize) -> Self {
        Self { twist, ..self }
    }

    /// The same piece, looking the same after `period` twists, which must divide its set's.
    /// With a period of 1 its twist is free.
    #[must_use]
    pub fn modulo(self, period: usize) -> Self {
        Self { period: Some(period), ..self }
    }

    /// The piece's label.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// How far the piece is twisted.
    pub fn twist(&self) -> usize {
        self.twist
    }

    /// The period given to [`modulo`](Self::modulo), if not every twist counts.
    pub fn period(&self) -> Option<usize> {
        self.period
    }

    /// Reads labels separated by spaces, commas, semicolons or slashes, each perhaps in the double
    /// quotes of CSV. If that gives fewer than `at_least` and the characters are enough, each
    /// character is a label.
    ///
    /// The whole may be a list in square brackets, or a list of rows, as JSON or Python prints one.
    pub fn read_all(text: &str, at_least: usize) -> Vec<Self> {
        let words = if is_list(text, at_least) { items(text) } else { words(text).collect() };
        let characters = words.iter().flat_map(|word| word.chars());
        let short = words.len() < at_least && (words.len() == 1 || !is_list(text, at_least));
        let run_together = short && characters.clone().count() >= at_least;
        if run_together && words.iter().all(|&word| Self::read(word).label == word) {
            characters.map(Self::new).collect()
        } else {
            words.into_iter().map(Self::read).collect()
        }
    }

    fn read(word: &str) -> Self {
        let number = |text: &str| text.parse().ok();
        let twisted = word.rsplit_once('+').filter(|(label, _)| !label.is_empty());
        let piece = twisted.and_then(|(label, twist)| match twist.split_once('%') {
            None if twist == "?" => Some(Self::new(label).modulo(1)),
            None => Some(Self::new(label).twisted(number(twist)?)),
            Some((twist, period)) => {
                Some(Self::new(label).twisted(number(twist)?).modulo(number(period)?))
            }
        });
        piece.unwrap_or_else(|| Self::new(word))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;/".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).map(|word| unquoted(word, '"')).filter(|word| !word.is_empty())
}

fn unquoted(word: &str, quote: char) -> &str {
    word.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).unwrap_or(word)
}

/// Whether one pair of brackets encloses `text`. Brackets can be labels too, as in `[ ( ) ]`, or in
/// `[ a b ]` for four slots.
fn is_list(text: &str, slots: usize) -> bool {
    let inner = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let Some(inner) = inner else { return false };
    let depth = inner.chars().try_fold(0usize, |depth, c| match c {
        '[' => Some(depth + 1),
        ']' => depth.checked_sub(1),
        _ => Some(depth),
    });
    let stand_apart = inner.starts_with(' ') && inner.ends_with(' ') && !inner.contains(',');
    depth == Some(0)
        && inner.contains(char::is_alphanumeric)
        && !(stand_apart && words(text).count() == slots)
}

/// The labels of so many `slots`, with the first in quotes if brackets in them would pass for a list's.
pub(super) fn unlike_list(labels: String, slots: usize) -> String {
    if !is_list(&labels, slots) {
        return labels;
    }
    let (first, rest) = labels.split_at(labels.find(' ').unwrap_or(labels.len()));
    format!("\"{first}\"{rest}")
}

fn items(list: &str) -> Vec<&str> {
    list.split(['[', ']']).flat_map(words).map(|word| unquoted(word, '\'')).collect()
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, twist, period } = self;
        match (twist, period) {
            (0, None) => write!(f, "{label}"),
            (_, None) => write!(f, "{label}+{twist}"),
            (_, Some(1)) => write!(f, "{label}+?"),
            (_, Some(period)) => write!(f, "{label}+{twist}%{period}"),
        }
    }
}

/// What labels are sorted by first. Digits are compared as text, after their count, since turning
/// them into an integer takes quadratic time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Value<'a> {
    Negative(Reverse<(usize, &'a str)>),
    Natural((usize, &'a str)),
    Word,
}

impl<'a> Value<'a> {
    fn of(label: &'a str) -> Self {
        let digits = label.strip_prefix(['+', '-']).unwrap_or(label);
        let size = digits.trim_start_matches('0');
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Word
        } else if label.starts_with('-') && !size.is_empty() {
            Self::Negative(Reverse((size.len(), size)))
        } else {
            Self::Natural((size.len(), size))
        }
    }
}

/// A piece with its label replaced by the label's rank in its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub(crate) label: u32,
    pub(crate) period: u16,
    /// Less than the period.
    pub(crate) twist: u16,
}

impl Cell {
    pub(crate) fn turned(self, by: u16) -> Self {
        let twist = (u32::from(self.twist) + u32::from(by)) % u32::from(self.period);
        Self { twist: twist as u16, ..self }
    }
}

/// A piece in each slot of a [`Puzzle`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) cells: Vec<Cell>,
    /// The labels that occur: integers by value, then the others by their bytes.
    pub(crate) labels: Arc<[String]>,
}

impl State {
    pub(crate) fn new(slots: &Slots, pieces: &[Piece]) -> Result<Self, PuzzleError> {
        if pieces.len() != slots.len() {
            return Err(PuzzleError::WrongLength { expected: slots.len(), found: pieces.len() });
        }
        let labels = pieces.iter().map(Piece::label).unique();
        let labels = labels.sorted_by_cached_key(|&label| (Value::of(label), label));
        let labels: Arc<[String]> = labels.map_into().collect();
        let unreadable = |label: &&String| {
            label.contains(char::is_control)
                || !words(label).map(Piece::read).eq([Piece::new(label)])
        };
        if let Some(label) = labels.iter().find(unreadable) {
            return Err(PuzzleError::BadLabel(label.clone()));
        }
        let ranks: HashMap<&str, u32> = labels.iter().map(String::as_str).zip(0..).collect();
        let cell = |(slot, piece): (usize, &Piece)| {
            let twists = usize::from(slots.twists(slot));
            let period = piece.period.unwrap_or(twists);
            if piece.twist >= twists || !twists.is_multiple_of(period) {
                return Err(PuzzleError::BadTwist { piece: piece.to_string(), slot, twists });
            }
            let twist = (piece.twist % period) as u16;
            let period = period as u16;
            Ok(Cell { label: ranks[piece.label()], period, twist })
        };
        let cells = pieces.iter().enumerate().map(cell).try_collect()?;
        drop(ranks);
        Ok(Self { cells, labels })
    }

    pub(crate) fn label(&self, slot: usize) -> &str {
        &self.labels[self.cells[slot].label as usize]
    }

    pub(crate) fn pieces(&self, slots: &Slots) -> Vec<Piece> {
        let piece = |(slot, cell): (usize, &Cell)| Piece {
            label: self.label(slot).to_owned(),
            twist: cell.twist.into(),
            period: (cell.period < slots.twists(slot)).then_some(cell.period.into()),
        };
        self.cells.iter().take(slots.len()).enumerate().map(piece).collect()
    }

    /// The colour of each point: the piece in its slot, as it looks from that twist. A move
    /// carries each point's colour to the point's image.
    pub(crate) fn colours(&self, slots: &Slots) -> Vec<Cell> {
        let of_slot = |(slot, cell): (usize, &Cell)| {
            let cell = *cell;
            let twists = slots.twists(slot);
            (0..twists).map(move |twist| cell.turned(twists - twist))
        };
        self.cells.iter().enumerate().flat_map(of_slot).collect()
    }

    /// The state after an element of a group on the points.
    pub(crate) fn after(&self, element: &Perm, slots: &Slots) -> Self {
        let colours = element.permute(&self.colours(slots));
        let cells = (0..slots.len()).map(|slot| colours[slots.points_of(slot).start]).collect();
        Self { cells, labels: self.labels.clone() }
    }
}

impl Puzzle {
    /// The first piece of `state` that is like none of the goal's, however it is twisted.
    pub fn stranger(&self, state: &State) -> Option<Piece> {
        let known = self.pieces(&self.goal);
        let pieces = self.pieces(state);
        let known: HashSet<_> = known.iter().map(|own| (own.label(), own.period)).collect();
        pieces.into_iter().find(|piece| !known.contains(&(piece.label(), piece.period)))
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = self.cells.iter().enumerate();
        let pieces = pieces.map(|(slot, c)| Piece::new(self.label(slot)).twisted(c.twist.into()));
        write!(f, "[{}]", pieces.format(" "))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    #[test]
    fn a_state_may_stand_in_brackets() {
        let read = |text| Piece::read_all(text, 4).iter().join(" ");
        let lists =
            ["[2, 1, 3, 4]", "[ 2 1 3 4]", "[[2,1],\n[3,4]]", "['2', '1', '3', '4']", "[2134]"];
        for list in lists {
            assert_eq!(read(list), "2 1 3 4");
        }
        assert_eq!(read("[2, 1, 34]"), "2 1 34");
        for labels in ["[ ( ) ]", "[ a b ]", "[1] [2] [3] [4]"] {
            assert_eq!(read(labels), labels);
        }
        let quoted = unlike_list("[a b c d]".into(), 4);
        assert_eq!(Piece::read_all(&quoted, 4).iter().join(" "), "[a b c d]");
    }

    #[test]
    fn labels_sort_as_big_integers_do() {
        let words = (1..=4).flat_map(|length| {
            vec!["+-019a".chars(); length].into_iter().multi_cartesian_product()
        });
        let labels = words.map(String::from_iter).collect_vec();
        let naive = labels.iter().sorted_by_key(|&label| {
            let value = label.parse::<BigInt>().ok();
            (value.is_none(), value, label)
        });
        itertools::assert_equal(labels.iter().sorted_by_key(|&own| (Value::of(own), own)), naive);
    }
}
