//! `orbitry enumerate`

use clap::Args;

use super::count::Subject;
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print one colouring or solution of each class under the moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry enumerate graph:5 --colours 2
  orbitry enumerate necklace:8 --colours 2 --content 3,5
  orbitry enumerate sudoku:2x3")]
pub(crate) struct Enumerate {
    #[command(flatten)]
    subject: Subject,
}

impl Enumerate {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        self.subject.with(context, |puzzle, classes| {
            classes.enumerate(&context.control(), &mut |state| context.console.state(puzzle, state))
        })?;
        Ok(Status::Done)
    }
}
