//! `orbitry convert`

use clap::Args;
use serde_json::json;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::{Error, Result, formats};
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
        let opened = self.puzzle.open(context)?;
        opened.check_unrestricted()?;
        let toml = opened.puzzle().map(formats::to_toml).ok_or_else(|| {
            Error::input("this puzzle has no TOML form: its plugin has states and moves of its own")
        })?;
        context.console.print(toml.trim_end(), &json!({ "toml": toml }))?;
        Ok(Status::Done)
    }
}
