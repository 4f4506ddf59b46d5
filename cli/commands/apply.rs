//! `orbitry apply`

use clap::Args;

use crate::args::{PuzzleArgs, Spelling};
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print the state after a sequence of moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry apply torus:3 \"R1^2 S2'\"
  orbitry apply pancake:5 'P2 P5' --state '3 1 2 5 4'
  orbitry apply cube:3 \"R U\" --stickers")]
pub(crate) struct Apply {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[arg(
        allow_hyphen_values = true,
        help = "Moves separated by spaces: A, A', A2, (A B)3, [A, B] or [A: B]"
    )]
    sequence: String,
    /// The state to start from [default: the goal]
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
    #[command(flatten)]
    spelling: Spelling,
}

impl Apply {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let word = puzzle.moves().parse(&self.sequence)?;
        let state = puzzle.apply(self.state.as_deref(), &word, &context.control())?;
        context.console.state(&*puzzle, &self.spelling.of(&state, &*puzzle)?)?;
        Ok(Status::Done)
    }
}
