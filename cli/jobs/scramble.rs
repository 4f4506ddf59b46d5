//! `orbitry scramble`

use clap::Args;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::plugins::Result;
use crate::status::Status;

/// Print reachable states, each as likely as any other
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry scramble megaminx
  orbitry scramble cube:2 -n 10 --seed 1 | orbitry solve cube:2 --states - --optimal")]
pub(crate) struct Scramble {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// How many states
    #[arg(short = 'n', value_name = "COUNT", default_value_t = 1)]
    count: usize,
    /// Give the same states on every run
    #[arg(long)]
    seed: Option<u64>,
}

impl Scramble {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let control = &context.control();
        let mut rng = self.seed.map_or_else(rand::make_rng, Xoshiro256PlusPlus::seed_from_u64);
        puzzle.scramble(self.count, &mut rng, control, &mut |state| {
            control.check()?;
            context.console.state(&*puzzle, state)
        })?;
        Ok(Status::Done)
    }
}
