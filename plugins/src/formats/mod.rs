//! Definition files.

mod toml;

use orbitry_engine::puzzle::Puzzle;

use crate::{Result, Source};

/// Reads the puzzle that `source` defines.
///
/// # Errors
/// The definition is malformed, or past a limit.
pub fn read(source: &Source) -> Result<Puzzle> {
    toml::read(source)
}
