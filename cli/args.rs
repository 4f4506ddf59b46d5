//! The arguments that every command shares, and the list of commands.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};

use crate::engine::Metric;
use crate::jobs::{self, Context};
use crate::limits::{parse_bytes, parse_seconds};
use crate::plugins::{Error, Instance, Result, Shape, Source};

const EXAMPLES: &str = "\
Examples:
  orbitry bfs pancake:10
  orbitry solve sliding:3x3 --state '8 6 7 / 2 5 4 / 3 0 1' --optimal
  orbitry apply torus:3 \"R1 S2'\"
  orbitry contest torus board.txt

Exit status:
  0  done
  1  the answer is no
  2  bad input or usage
  3  a limit came before the answer
  4  could not write, or an internal fault";

/// Counts, solves and canonicalises puzzles by searching their group actions
#[derive(Parser)]
#[command(name = "orbitry", version, after_help = EXAMPLES, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    List(jobs::List),
    Info(jobs::Info),
    Bfs(jobs::Bfs),
    Solve(jobs::Solve),
    Shorten(jobs::Shorten),
    Apply(jobs::Apply),
    Scramble(jobs::Scramble),
    Convert(jobs::Convert),
    Tables(jobs::Tables),
    Contest(jobs::Contest),
    Check(jobs::Check),
}

#[derive(Args)]
#[command(next_help_heading = "Output and limits")]
pub(crate) struct Common {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Show progress even when standard error is not a terminal
    #[arg(long, global = true)]
    pub(crate) progress: bool,
    /// Threads to use [default: all]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Memory cap, such as 512M or 4G [default: three quarters of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    pub(crate) memory: Option<usize>,
    /// Time limit for the whole run
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(crate) time: Option<Duration>,
    /// Where pruning tables are kept [default: orbitry in the user's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) cache_dir: Option<PathBuf>,
}

const RESHAPING: &str = "Reshaping the puzzle";

#[derive(Args)]
pub(crate) struct PuzzleArgs {
    /// A plugin such as torus:4 (see `list`), a definition file, or - for TOML on standard input
    puzzle: String,
    /// Search only these moves, such as U,R2; the others stay usable in input
    #[arg(long, value_name = "LIST", help_heading = RESHAPING)]
    moves: Option<String>,
    /// What one move is: turn (any power), step (a generator or its inverse) or directed
    #[arg(long, help_heading = RESHAPING)]
    metric: Option<Metric>,
    /// Another solved state; a repeated label means identical pieces (solve takes several)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true, help_heading = RESHAPING)]
    goal: Vec<String>,
    /// The same, from a file
    #[arg(long, value_name = "FILE", help_heading = RESHAPING)]
    goal_file: Vec<PathBuf>,
    /// Keep only these piece sets, such as corners
    #[arg(long, value_name = "SETS", value_delimiter = ',', help_heading = RESHAPING)]
    only: Vec<String>,
    /// Make these pieces identical: names such as UF, or SET:n (repeatable)
    #[arg(long, value_name = "PIECES", help_heading = RESHAPING)]
    same: Vec<String>,
    /// Free the twist of these pieces or sets
    #[arg(long, value_name = "PIECES", value_delimiter = ',', help_heading = RESHAPING)]
    ignore_twist: Vec<String>,
}

impl PuzzleArgs {
    /// Opens the puzzle, and passes on its warnings.
    pub(crate) fn open(&self, context: &Context<'_>) -> Result<Box<dyn Instance>> {
        if self.goal.len() + self.goal_file.len() > 1 {
            return Err(Error::input("only `solve` takes several goals"));
        }
        self.open_with_goals(context)
    }

    /// The same for a job that takes several goals.
    pub(crate) fn open_with_goals(&self, context: &Context<'_>) -> Result<Box<dyn Instance>> {
        let puzzle = context.registry.open(&self.puzzle, &self.shape()?)?;
        for warning in puzzle.warnings() {
            context.console.note(format_args!("orbitry: warning: {warning}"));
        }
        Ok(puzzle)
    }

    /// Whether the definition comes from standard input.
    pub(crate) fn is_piped(&self) -> bool {
        self.puzzle == "-"
    }

    fn shape(&self) -> Result<Shape> {
        let mut shape = Shape::default();
        shape.moves.clone_from(&self.moves);
        shape.metric = self.metric;
        let typed = self.goal.iter().map(|text| Ok(Source::new("--goal", text.as_str())));
        shape.goals =
            typed.chain(self.goal_file.iter().map(Source::open)).collect::<Result<_>>()?;
        shape.only.clone_from(&self.only);
        shape.same =
            self.same.iter().map(|list| list.split(',').map(Into::into).collect()).collect();
        shape.ignore_twist.clone_from(&self.ignore_twist);
        Ok(shape)
    }
}
