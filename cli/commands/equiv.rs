//! `orbitry equiv`

use clap::Args;

use crate::args::{Group, PuzzleArgs};
use crate::context::Context;
use crate::plugins::reports::Equivalence;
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
    /// Let the labels be exchanged too
    #[arg(long)]
    swap_colours: bool,
}

impl Equiv {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let options = CanonOptions::default().with_form(Form::Any).with_under(self.under.into());
        let canon =
            puzzle.canon(&options.with_swap_colours(self.swap_colours), &context.control())?;
        let way = canon.transporter(&self.a, &self.b, &context.control())?;
        let report = Equivalence::new(puzzle.moves(), way);
        let (verdict, status) = match report.equivalent {
            true => ("equivalent", Status::Done),
            false => ("not equivalent", Status::No),
        };
        context.console.meet(status);
        let text = report.moves.as_ref().map_or(verdict.to_owned(), |names| names.join(" "));
        context.console.print(text, &report)?;
        Ok(status)
    }
}
