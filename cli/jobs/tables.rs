//! `orbitry tables`

use std::io;

use clap::Args;
use indicatif::HumanBytes;
use itertools::Itertools;
use serde_json::json;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::CacheEntry;
use crate::engine::search::phase_fingerprints;
use crate::plugins::{Error, Result};
use crate::status::Status;
use crate::text::printable;

/// Build the best pruning tables for --memory ahead of time, or list or clear the cache
#[derive(Args)]
#[command(
    mut_arg("puzzle", |puzzle| puzzle.required(false).required_unless_present_any(["list", "clear"])),
    after_help = "\
Examples:
  orbitry tables cube:3 --memory 1G
  orbitry tables --list
  orbitry tables megaminx --clear"
)]
pub(crate) struct Tables {
    #[command(flatten)]
    puzzle: Option<PuzzleArgs>,
    /// List the puzzle's tables, or with no puzzle, all
    #[arg(long)]
    list: bool,
    /// Remove the puzzle's tables, or with no puzzle, all
    #[arg(long, conflicts_with = "list")]
    clear: bool,
}

impl Tables {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let cache = context.cache.as_ref().ok_or_else(|| Error::input("give a --cache-dir"))?;
        let puzzle = self.puzzle.as_ref().map(|puzzle| puzzle.open(context)).transpose()?;
        let mut fingerprints = vec![None];
        if let Some(puzzle) = &puzzle {
            let none = || Error::input("this puzzle has no pruning tables");
            fingerprints = vec![Some(puzzle.fingerprint().ok_or_else(none)?)];
            if !self.list && !self.clear {
                puzzle.build_tables(cache, &context.control)?;
            } else if let Some(puzzle) = puzzle.puzzle() {
                let phases = phase_fingerprints(puzzle, cache, &context.control)?;
                fingerprints.extend(phases.into_iter().map(Some));
            }
        }
        let fingerprints = fingerprints.into_iter().unique();
        if self.clear {
            let removed = fingerprints.map(|own| cache.clear(own)).sum::<io::Result<usize>>()?;
            context
                .console
                .print(format_args!("removed {removed}"), &json!({ "removed": removed }))?;
            return Ok(Status::Done);
        }
        let entries: Vec<_> =
            fingerprints.map(|own| cache.entries(own)).flatten_ok().try_collect()?;
        if entries.is_empty() && !self.list {
            context
                .console
                .note("No table is kept: this puzzle's are quicker to build than to read.");
        }
        for CacheEntry { path, bytes, title, .. } in entries {
            let file = path.display().to_string();
            context.console.print(
                format_args!("{file}\n  {}, {}", HumanBytes(bytes), printable(&title)),
                &json!({ "file": file, "bytes": bytes, "title": title }),
            )?;
        }
        Ok(Status::Done)
    }
}
