//! `orbitry symmetries`

use clap::Args;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print generators of the symmetry group: what each does to the slots and to the moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry symmetries lrx:6
  orbitry symmetries cube:3 --moves U,R --json")]
pub(crate) struct Symmetries {
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Symmetries {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let control = context.control();
        let symmetries = self.puzzle.open(context)?.symmetries(&control)?;
        let generators = symmetries.generators();
        if generators.is_empty() && symmetries.order().is_none() {
            control.warn("no symmetries are known beside the moves: the plugin gives none");
        }
        for generator in generators {
            context.console.print(&generator, &generator)?;
        }
        Ok(Status::Done)
    }
}
