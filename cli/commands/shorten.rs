//! `orbitry shorten`

use std::time::Duration;

use clap::Args;

use crate::args::{PuzzleArgs, parse_seconds, read_once};
use crate::context::Context;
use crate::engine::search::SolveOptions;
use crate::plugins::{Error, Result, Source};
use crate::status::Status;

/// Find a shorter sequence with the same effect
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry shorten cube:3 \"R L R' (U F)3 F' U'\"
  orbitry shorten cube:3 --metric step \"x R2 U x'\"
  orbitry shorten torus:20 - --effort 10 < long.txt")]
pub(crate) struct Shorten {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Moves separated by spaces, or - to read them from standard input
    #[arg(allow_hyphen_values = true)]
    sequence: String,
    /// Time spent improving it; 0 gives the first result, reproducibly
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "1")]
    effort: Duration,
}

impl Shorten {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        read_once(self.puzzle.files().chain([self.sequence.as_ref()]))?;
        let puzzle = self.puzzle.open(context)?;
        let moves = puzzle.moves();
        let word = if self.sequence != "-" {
            moves.parse(&self.sequence)?
        } else {
            let source = Source::open("-")?;
            moves.parse(source.text()).map_err(|e| Error::from(e).at(source.name(), None))?
        };
        let options =
            SolveOptions::default().with_effort(self.effort).with_cache(context.cache.clone());
        let short = puzzle.shorten(&word, &options, &context.control())?;
        context.console.print(short.moves.join(" "), &short)?;
        Ok(Status::Done)
    }
}
