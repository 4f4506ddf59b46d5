//! `orbitry describe`

use clap::Args;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::Result;
use crate::plugins::reports::Description;
use crate::status::Status;

/// Say what a sequence does: its cycles, its order and its inverse
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry describe cube:3 \"[R U R', D]\"
  orbitry describe torus:4 'R1 S1' --json")]
pub(crate) struct Describe {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The moves, as for `apply`
    #[arg(allow_hyphen_values = true)]
    sequence: String,
}

impl Describe {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let word = puzzle.moves().parse(&self.sequence)?;
        let description = puzzle.describe(&word, &context.control())?;
        let Description { order, moved, cycles, inverse, .. } = &description;
        let inverse = inverse.join(" ");
        let text =
            format!("cycles   {cycles}\nmoved    {moved}\norder    {order}\ninverse  {inverse}");
        context.console.print(text, &description)?;
        Ok(Status::Done)
    }
}
