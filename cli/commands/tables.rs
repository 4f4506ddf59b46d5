//! `orbitry tables`

use clap::Args;
use indicatif::HumanBytes;
use itertools::Itertools;
use serde_json::json;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::picture::printable;
use crate::plugins::{Error, Result};
use crate::status::Status;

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
        let Context { console, .. } = context;
        let control = &context.control();
        if self.clear {
            let removed = match puzzle {
                Some(puzzle) => puzzle.clear_tables(cache, control)?,
                None => cache.clear(None)?,
            };
            console.print(format_args!("removed {removed}"), &json!({ "removed": removed }))?;
            return Ok(Status::Done);
        }
        let tables = match puzzle {
            Some(puzzle) if self.list => puzzle.tables(cache, control)?,
            Some(puzzle) => puzzle.build_tables(cache, control)?,
            None => cache.entries(None)?.into_iter().map_into().collect(),
        };
        if tables.is_empty() && !self.list {
            console.note("No table is kept: this puzzle's are quicker to build than to read.");
        }
        for table in tables {
            let size = HumanBytes(table.bytes);
            console.print(
                format_args!("{}\n  {size}, {}", table.file, printable(&table.title)),
                &table,
            )?;
        }
        Ok(Status::Done)
    }
}
