//! Sudoku boards in a spreadsheet, with a cell for each cell and nothing in the blank ones.
//!
//! There an empty row may be a row of blanks, or may part two boards. Only the length of the whole
//! run of rows tells which: 18 rows are two boards, and so are 19 if the tenth is empty.

use std::ops::Range;

use itertools::Itertools;

use super::batch::{Reading, Span};
use super::fields::range_in;

/// A run of rows.
pub(super) struct Sheet<'a> {
    rows: Vec<&'a str>,
    separator: char,
    side: usize,
}

fn row_cells(row: &str, separator: char) -> impl Iterator<Item = &str> {
    row.split(separator).map(|cell| cell.trim_matches([' ', '"']))
}

impl<'a> Sheet<'a> {
    /// The rows that `lines` start with. Full grids are left to be read as drawings.
    pub(super) fn starting(lines: &'a str, side: usize) -> Option<Self> {
        let separator = lines.lines().next()?.chars().find(|c| ",;\t".contains(*c))?;
        let is_cell = |cell: &str| matches!(cell.as_bytes(), [] | [b'1'..=b'9']);
        let is_row = |row: &&str| {
            row_cells(row, separator).all(is_cell) && row_cells(row, separator).count() == side
        };
        let rows = lines.lines().take_while(is_row);
        let has_blank = rows.clone().take(side).any(|row| row_cells(row, separator).contains(""));
        has_blank.then(|| Self { rows: rows.collect(), separator, side })
    }

    /// Its bytes, with its line endings.
    pub(super) fn length(&self) -> usize {
        self.rows.iter().map(|row| row.len() + 1).sum()
    }

    /// The boards, given the batch's `text` and the `line` of the first row.
    pub(super) fn boards(&self, text: &str, line: usize) -> Vec<Span> {
        let span = |rows: Range<usize>, reading| {
            let [first, last] = [rows.start, rows.end - 1].map(|at| range_in(text, self.rows[at]));
            let text = first.start..last.end;
            Span { line: line + rows.start, state: text.clone(), text, titled: false, reading }
        };
        let has_clue = |rows: &Range<usize>| !self.rows[rows.clone()].iter().all(|r| is_empty(r));
        let all = 0..self.rows.len();
        let side = self.side;
        match self.stride() {
            Some(stride) => (all.step_by(stride).map(|first| first..first + side))
                .filter(has_clue)
                .map(|rows| span(rows, Reading::Sheet(self.separator)))
                .collect(),
            None if has_clue(&all) => {
                let cause = format!(
                    "cannot tell which of these {} rows make boards: write 0 in the blank cells",
                    all.end
                );
                vec![span(all, Reading::fault(cause))]
            }
            None => Vec::new(),
        }
    }

    /// The rows from one board to the next, if only one answer fits.
    fn stride(&self) -> Option<usize> {
        let count = self.rows.len();
        let side = self.side;
        let are_packed = count.is_multiple_of(side);
        let are_parted = count > side
            && [0, side].contains(&(count % (side + 1)))
            && self.rows.iter().skip(side).step_by(side + 1).all(|row| is_empty(row));
        (are_packed != are_parted).then_some(side + usize::from(are_parted))
    }
}

fn is_empty(row: &str) -> bool {
    !row.contains(|c: char| c.is_ascii_digit())
}

/// The cells of a board's rows, with `.` for a blank.
pub(super) fn cells(rows: &str, separator: char) -> String {
    let cells = rows.lines().flat_map(|row| row_cells(row, separator));
    cells.map(|cell| if cell.is_empty() { "." } else { cell }).collect()
}

/// The rows of a board's cells.
pub(super) fn rows(cells: &str, separator: char) -> String {
    let cells = cells.chars().collect_vec();
    let rows = cells.chunks(cells.len().isqrt().max(1));
    rows.map(|row| row.iter().join(&separator.to_string())).join("\n").replace('.', "")
}
