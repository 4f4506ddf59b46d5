//! `orbitry algs`

use std::num::NonZeroUsize;

use clap::Args;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::search::AlgorithmOptions;
use crate::plugins::Result;
use crate::plugins::reports::{Algorithm, Algorithms};
use crate::status::Status;

/// Sequences are padded to the longest, or to this many columns.
const WIDTH: usize = 48;

/// Find short sequences that move few pieces
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry algs cube:3 --max-moved 3
  orbitry algs torus:5 --max-moved 3 -n 5 --json")]
pub(crate) struct Algs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The most pieces that a sequence may shift or twist
    #[arg(long, value_name = "K")]
    max_moved: NonZeroUsize,
    /// List this many at most [default: the shortest of each kind]
    #[arg(short = 'n', value_name = "COUNT")]
    count: Option<NonZeroUsize>,
    /// List all that are found with at most this many moves
    #[arg(long, value_name = "D")]
    max_depth: Option<usize>,
}

impl Algs {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let options = AlgorithmOptions::new(self.max_moved.get())
            .with_count(self.count.map(usize::from))
            .with_max_depth(self.max_depth);
        let Algorithms { found, stop, .. } = puzzle.algorithms(&options, &context.control())?;
        let width = found.iter().map(|own| own.to_string().len()).max().unwrap_or(0).min(WIDTH);
        for algorithm @ Algorithm { length, cycles, .. } in &found {
            let text = format_args!("{algorithm:width$}  # {length}: {cycles}");
            context.console.print(text, algorithm)?;
        }
        if found.is_empty() && stop.is_none() {
            context.console.note("None was found. A larger --max-moved may help.");
        }
        stop.map_or(Ok(Status::Done), |stop| Err(stop.into()))
    }
}
