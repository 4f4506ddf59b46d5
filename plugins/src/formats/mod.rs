//! Definition files.

mod toml;

use orbitry_engine::puzzle::{Piece, Puzzle};

use crate::{Result, Source};

/// What a definition file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What was read but will not be applied.
    pub warnings: Vec<String>,
}

/// Reads the puzzle that `source` defines.
///
/// # Errors
/// The definition is malformed, or past a limit.
pub fn read(source: &Source) -> Result<Definition> {
    Ok(Definition { puzzle: toml::read(source)?, warnings: Vec::new() })
}

/// Reads a text that holds one state of `puzzle`.
pub(crate) fn read_state(source: &Source, puzzle: &Puzzle) -> Result<Vec<Piece>> {
    Ok(Piece::read_all(source.text(), puzzle.size()))
}
