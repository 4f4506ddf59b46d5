//! `orbitry tables`

use clap::Args;
use indicatif::HumanBytes;
use serde_json::json;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::CacheEntry;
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
        let none = || Error::input("this puzzle has no pruning tables");
        let fingerprint = puzzle.as_ref().map(|p| p.fingerprint().ok_or_else(none)).transpose()?;
        if self.clear {
            let removed = cache.clear(fingerprint)?;
            context
                .console
                .print(format_args!("removed {removed}"), &json!({ "removed": removed }))?;
            return Ok(Status::Done);
        }
        if let Some(puzzle) = puzzle.filter(|_| !self.list) {
            puzzle.build_tables(cache, &context.control)?;
        }
        let entries = cache.entries(fingerprint)?;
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
