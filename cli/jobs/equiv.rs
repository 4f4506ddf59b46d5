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
        let (canon, moves) = (puzzle.canon(&options, &context.control)?, puzzle.moves());
        let (text, object, status) = match canon.transporter(&self.a, &self.b, &context.control)? {
            Some(Some(word)) => {
                let names: Vec<String> = word.iter().map(|&m| moves.name(m)).collect();
                (names.join(" "), json!({ "equivalent": true, "moves": names }), Status::Done)
            }
            Some(None) => (
                "equivalent".to_owned(),
                json!({ "equivalent": true, "moves": null }),
                Status::Done,
            ),
            None => (
                "not equivalent".to_owned(),
                json!({ "equivalent": false, "moves": null }),
                Status::No,
            ),
        };
        context.console.print(text, &object).map(|()| status)
    }
}
