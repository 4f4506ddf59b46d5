//! Finds the state among the fields of a line.

use std::ops::Range;

use itertools::Itertools;

use crate::Spelling;

/// Which field of each record is its state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// The field at this position, from 1.
    Position(usize),
    /// The column with this name in the header, in any letter case.
    Named(String),
}

/// The fields of a line. With a `separator` they are those of CSV, and come without their quotes and
/// padding. Without one, they lie between white space, commas, semicolons, colons and `#`.
pub(super) fn split(line: &str, separator: Option<u8>) -> impl Iterator<Item = Range<usize>> {
    let parts = move |byte: u8| separator.map_or(b" \t,;:#".contains(&byte), |own| own == byte);
    let (bytes, mut start) = (line.as_bytes(), 0);
    let next = move || {
        let mut quoted = false;
        let ends = |&byte: &u8| {
            quoted ^= byte == b'"' && separator.is_some();
            !quoted && parts(byte)
        };
        let end = bytes.get(start..)?.iter().position(ends).map_or(line.len(), |at| start + at);
        let field = &line[std::mem::replace(&mut start, end + 1)..end];
        let padding = [' ', '\t', '"', '\''];
        let first = end - field.trim_start_matches(padding).len();
        Some(first..first + field.trim_matches(padding).len())
    };
    std::iter::from_fn(next).filter(move |field| separator.is_some() || !field.is_empty())
}

/// The separator of a line that may be a CSV header.
pub(super) fn separator(line: &str) -> Option<u8> {
    let counts =
        [b',', b';', b'\t'].map(|own| (line.bytes().filter(|&byte| byte == own).count(), own));
    counts.into_iter().max().filter(|&(count, _)| count > 0).map(|(_, separator)| separator)
}

const BLANKS: &[u8] = b".0_*Xx";

#[inline]
pub(super) fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b'.') | (byte == b'_') | (byte == b'*') | (byte | 0x20 == b'x')
}

#[inline]
pub(super) fn is_board(text: &str, cells: usize) -> bool {
    text.len() == cells && text.bytes().fold(true, |all, byte| all & is_cell(byte))
}

/// The first board on a line that has a blank, or else the first. Some lists put the solution first.
pub(super) fn board(line: &str, cells: usize) -> Option<Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphabetic() | is_cell(*byte);
    let runs = line.as_bytes().chunk_by(move |a, b| in_word(a) == in_word(b));
    let runs =
        runs.scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start));
    let boards = runs.filter(|run| line.get(run.clone()).is_some_and(|text| is_board(text, cells)));
    let has_blank =
        |run: &Range<usize>| line[run.clone()].bytes().any(|byte| BLANKS.contains(&byte));
    boards.find_or_first(has_blank)
}

/// Whether the first line of a file names its columns, and holds no state.
pub(super) fn is_header(line: &str, spelling: Spelling, field: Option<&Field>) -> bool {
    let names = split(line, separator(line)).map(|name| &line[name]).collect_vec();
    let is_word = |name: &&str| name.starts_with(char::is_alphabetic) && name.len() > 1;
    match (spelling, field) {
        (_, Some(Field::Named(_))) => true,
        (Spelling::Boards(shape), _) => {
            let plain =
                |name: &&str| name.bytes().filter(|&byte| is_cell(byte)).count() * 2 < name.len();
            let titled =
                separator(line).is_none() && line.bytes().any(|byte| byte.is_ascii_digit());
            board(line, shape.side().pow(2)).is_none()
                && names.iter().any(|n| is_word(n) && plain(n))
                && !titled
        }
        // Labels may be words too, so only a line that is too short for a state is a header.
        (Spelling::Labels(slots), Some(_)) => names.iter().all(is_word) && names.len() < slots,
        (Spelling::Labels(_), None) => false,
    }
}
