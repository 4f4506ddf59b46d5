//! `orbitry scramble`

use std::time::Duration;

use clap::Args;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::args::{PuzzleArgs, Spelling, parse_seconds};
use crate::context::Context;
use crate::engine::search::SolveOptions;
use crate::plugins::{Result, ScrambleOptions, Scrambler, reports};
use crate::status::Status;

/// Print reachable states, each as likely as any other, or moves that make them
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry scramble megaminx
  orbitry scramble cube:2 -n 5 --as-moves --min-length 4
  orbitry scramble hanoi:5,3 --walk 30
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
    /// Print a short sequence that makes each state
    #[arg(long)]
    as_moves: bool,
    /// Leave out the states that fewer moves than this solve
    #[arg(long, value_name = "N", requires = "as_moves")]
    min_length: Option<usize>,
    /// The most time to spend shortening each sequence [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, requires = "as_moves")]
    effort: Option<Duration>,
    /// Stop shortening at this many moves [default: a fifth more than most states need]
    #[arg(long, value_name = "N", requires = "as_moves")]
    target: Option<usize>,
    /// Make this many random legal moves instead, on any puzzle
    #[arg(long, value_name = "L", conflicts_with = "as_moves")]
    walk: Option<usize>,
    #[command(flatten)]
    spelling: Spelling,
}

impl Scramble {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = &*self.puzzle.open(context)?;
        let Context { console, .. } = context;
        let control = &context.control();
        let rng = &mut self.seed.map_or_else(rand::make_rng, Xoshiro256PlusPlus::seed_from_u64);
        let print = |mut scramble: reports::Scramble| {
            control.check()?;
            scramble.state = self.spelling.of(&scramble.state, puzzle)?;
            let remark = self.spelling.stickers.then(|| format!("  # {}", scramble.state));
            console.print(format_args!("{scramble}{}", remark.unwrap_or_default()), &scramble)?;
            console.board(puzzle, &scramble.state)
        };
        if let Some(length) = self.walk {
            (0..self.count).try_for_each(|_| print(puzzle.walk(length, rng, control)?))?;
        } else if self.as_moves {
            let mut scrambler = Scrambler::new(puzzle, &self.options(context), control)?;
            scrambler.draw(self.count, rng, control, print)?;
        } else {
            puzzle.scramble(self.count, rng, control, &mut |state| {
                control.check()?;
                console.state(puzzle, &self.spelling.of(state, puzzle)?)
            })?;
        }
        Ok(Status::Done)
    }

    fn options(&self, context: &Context<'_>) -> ScrambleOptions {
        let solving = SolveOptions::default().with_cache(context.cache.clone());
        let effort = self.effort.unwrap_or(solving.effort);
        let solving = solving.with_effort(effort).with_target(self.target).with_batch(self.count);
        ScrambleOptions::default()
            .with_min_length(self.min_length.unwrap_or(0))
            .with_solving(solving)
    }
}
