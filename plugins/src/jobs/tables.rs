//! A puzzle's tables in the cache.

use itertools::Itertools;
use orbitry_engine::{Cache, Control, Fingerprint, search};

use crate::reports::Table;
use crate::{Error, Instance, Result};

pub(crate) fn build(opened: &dyn Instance, cache: &Cache, control: &Control) -> Result<Vec<Table>> {
    let fingerprint = opened.fingerprint().ok_or_else(no_tables)?;
    opened.fill_cache(cache, control)?;
    Ok(cache.entries(Some(fingerprint))?.into_iter().map_into().collect())
}

pub(crate) fn list(opened: &dyn Instance, cache: &Cache, control: &Control) -> Result<Vec<Table>> {
    let fingerprints = fingerprints(opened, cache, control)?.into_iter();
    let entries = fingerprints.map(|own| cache.entries(Some(own))).flatten_ok();
    Ok(entries.map_ok(Table::from).try_collect()?)
}

pub(crate) fn clear(opened: &dyn Instance, cache: &Cache, control: &Control) -> Result<usize> {
    let fingerprints = fingerprints(opened, cache, control)?.into_iter();
    fingerprints.map(|own| Ok(cache.clear(Some(own))?)).sum()
}

fn no_tables() -> Error {
    Error::input("this puzzle has no pruning tables")
}

/// All that a puzzle's tables are kept under: its phases are puzzles of their own.
fn fingerprints(
    opened: &dyn Instance,
    cache: &Cache,
    control: &Control,
) -> Result<Vec<Fingerprint>> {
    let mut all = vec![opened.fingerprint().ok_or_else(no_tables)?];
    if let Some(puzzle) = opened.puzzle() {
        all.extend(search::phase_fingerprints(puzzle, cache, control)?);
    }
    Ok(all.into_iter().unique().collect())
}
