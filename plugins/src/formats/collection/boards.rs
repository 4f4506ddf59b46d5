//! Finds the Sudoku board among the fields of a record.

use std::ops::Range;

use itertools::Itertools;

use super::batch::Found;
use crate::puzzles::sudoku::board::BoxShape;

/// Whether a byte is a digit or a blank. A dash is left out, since rules and names have dashes too.
#[inline]
pub(super) fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.') | (byte == b'_') | (byte == b'*') | (byte | 0x20 == b'x')
}

pub(super) fn count_cells(text: &str) -> usize {
    text.bytes().filter(|&byte| is_cell(byte)).count()
}

#[inline]
fn is_all_cells(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & is_cell(byte))
}

/// Whether a text is a board's cells and nothing else.
#[inline]
pub(super) fn is_plain(text: &str, shape: BoxShape) -> bool {
    text.len() == shape.cell_count() && is_all_cells(text)
}

fn is_board(text: &str, shape: BoxShape) -> bool {
    is_plain(text, shape) || (text.len() >= shape.cell_count() && shape.read(text).is_ok())
}

fn has_blank(text: &str) -> bool {
    text.contains(['.', '0', '_', '*', 'X', 'x', '-'])
}

/// The first of a record's `fields` that is a board with a blank, or else the first board. Some
/// lists put the solution first, so a solution never stands in for a puzzle that is spoilt.
pub(super) fn choose(
    record: &str,
    fields: impl IntoIterator<Item = Found>,
    shape: BoxShape,
) -> Option<Found> {
    let mut full = None;
    let mut spoilt = None;
    for field in fields {
        let text = field.text(record);
        if text.len() * 4 <= shape.cell_count() * 3 {
            continue;
        }
        match (is_board(text, shape), has_blank(text)) {
            (true, true) => return Some(field),
            (true, false) => full = full.or(Some(field)),
            (false, true) if count_cells(text) + 1 >= text.len() => spoilt = Some(text.len()),
            (false, _) => {}
        }
    }
    let fault = |length| format!("beside a full grid is a field of {length} that is not a board");
    full.map(|full| spoilt.map_or(full, |length| Found::fault(fault(length))))
}

/// Whether several of the `fields` are puzzles, as in a list that was meant as many records.
pub(super) fn are_several<'a>(fields: impl Iterator<Item = &'a str>, shape: BoxShape) -> bool {
    fields.filter(|text| has_blank(text) && is_board(text, shape)).nth(1).is_some()
}

/// The board among the words of a line, whatever parts them.
pub(super) fn on_line(line: &str, shape: BoxShape) -> Option<Found> {
    if line.len() < shape.cell_count() {
        return None;
    }
    let words = || runs(line, |byte| byte.is_ascii_alphabetic() | is_cell(byte));
    if line.contains('[') && are_several(words().map(|word| &line[word]), shape) {
        return Some(Found::fault("a list of boards on one line must be JSON, and the whole file"));
    }
    let is_dashed = |word: &Range<usize>| {
        let dashes = line[word.clone()].matches('-').count();
        (shape.side()..word.len()).contains(&dashes) && !line[word.clone()].contains('.')
    };
    let dashed = runs(line, |byte| byte.is_ascii_alphanumeric() | (byte == b'-')).filter(is_dashed);
    choose(line, words().chain(dashed).map(Found::at), shape)
}

/// The longest runs of bytes that are all `wanted`, which only ASCII may be.
fn runs(line: &str, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    line.bytes().enumerate().batching(move |bytes| {
        let (start, _) = bytes.find(|&(_, byte)| wanted(byte))?;
        Some(start..bytes.find(|&(_, byte)| !wanted(byte)).map_or(line.len(), |(end, _)| end))
    })
}
