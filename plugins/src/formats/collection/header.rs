//! Tells the line that names the columns from a first record.

use super::boards;
use crate::puzzles::sudoku::board::BoxShape;

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.len() > 1
}

/// Whether these are the names above boards. A line with most of a board is a spoilt record.
pub(super) fn names_boards(names: &[&str], shape: BoxShape) -> bool {
    let is_name = |name: &&str| is_word(name) && boards::count_cells(name) * 2 < name.len();
    let is_board = |name: &&str| boards::count_cells(name) * 4 > shape.cell_count() * 3;
    names.iter().any(is_name) && !names.iter().any(is_board)
}

/// Whether these may be the names above states of labels, which are in the column `chosen`.
pub(super) fn may_name(names: &[&str], chosen: usize) -> bool {
    are_words(names) && names.get(chosen).is_some_and(|name| is_one_word(name))
}

/// Whether none is a number. Data frames leave the name of their first column empty.
pub(super) fn are_words(names: &[&str]) -> bool {
    !names.iter().any(|name| name.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn is_mostly_letters(line: &str) -> bool {
    line.matches(char::is_alphabetic).count() * 3 > line.len()
}

pub(super) fn is_one_word(text: &str) -> bool {
    is_word(text) && text.chars().all(|c| c.is_alphabetic() || c == '_')
}
