//! `orbitry equiv`

use clap::Args;
use serde_json::json;

use crate::args::{Group, PuzzleArgs};
use crate::context::Context;
use crate::plugins::{CanonOptions, Form, Result};
use crate::status::Status;

/// Find moves that turn one state into another
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry equiv necklace:6 aabbab abaabb
  orbitry equiv matrix:2x3 '1 0 0 / 0 1 1' '1 1 0 / 0 0 1'")]
pub(crate) struct Equiv {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The state to start from; it may be any colouring
    #[arg(allow_hyphen_values = true)]
    a: String,
    /// The state to reach
    #[arg(allow_hyphen_values = true)]
    b: String,
    /// The group to compare under
    #[arg(long, value_name = "GROUP", default_value = "moves")]
    under: Group,
}

impl Equiv {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let (puzzle, mut options) = (self.puzzle.open(context)?, CanonOptions::default());
        (options.form, options.under) = (Form::Any, self.under.into());
        let canon = puzzle.canon(&options, &context.control)?;
        let transporter = canon.transporter(&self.a, &self.b, &context.control)?;
        let equivalent = transporter.is_some();
        let names: Option<Vec<String>> = transporter
            .and_then(|transporter| transporter.moves)
            .map(|word| word.into_iter().map(|m| puzzle.moves().name(m)).collect());
        let (verdict, status) =
            if equivalent { ("equivalent", Status::Done) } else { ("not equivalent", Status::No) };
        let text = names.as_ref().map_or(verdict.to_owned(), |names| names.join(" "));
        context.console.meet(status);
        context.console.print(text, &json!({ "equivalent": equivalent, "moves": names }))?;
        Ok(status)
    }
}
