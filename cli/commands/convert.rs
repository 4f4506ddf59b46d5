//! `orbitry convert`

use clap::Args;
use serde_json::json;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print a puzzle as a TOML definition
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry convert skewb.tws > skewb.toml
  orbitry convert torus:3 --moves R1,R2,S1 --metric step")]
pub(crate) struct Convert {
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Convert {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let toml = self.puzzle.open(context)?.to_toml()?;
        context.console.print(toml.trim_end(), &json!({ "toml": toml }))?;
        Ok(Status::Done)
    }
}
