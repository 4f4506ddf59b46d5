//! Tells the rows of a drawn board from the lines round them.

use crate::formats::is_filler;

/// Whether a line is part of the frame of a drawn board.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains(['-', '=']) && line.trim().chars().all(|c| "-=+*|!.:' \t".contains(c))
}

/// Whether a line that lies between a board's first row and its last is a row too.
pub(super) fn holds_row(line: &str) -> bool {
    let line = line.trim();
    !(is_rule(line) || is_filler(line) || line.starts_with('#'))
}
