//! `orbitry bfs`

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use serde_json::{Value, json};

use super::{Context, generators};
use crate::args::PuzzleArgs;
use crate::engine::search::{BfsOptions, Growth};
use crate::engine::{Control, Event, Moves, Stop};
use crate::plugins::Result;
use crate::status::Status;

/// Count the states at each distance from the goal
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry bfs pancake:10
  orbitry bfs torus:4 --metric step --depth 6
  orbitry bfs ring.toml --json")]
pub(crate) struct Bfs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Stop after this distance
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
}

impl Bfs {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let (puzzle, console) = (self.puzzle.open(context)?, context.console);
        let mut options = BfsOptions::default();
        options.depth = self.depth;
        let growth = if console.is_json() {
            puzzle.bfs(&options, &context.control)?
        } else {
            console.line(heading(puzzle.moves()))?;
            puzzle.bfs(&options, &printing_layers(context))?
        };
        console.print(summary(&growth), &report(&growth, puzzle.moves()))?;
        match growth.stop {
            None | Some(Stop::Depth) => Ok(Status::Done),
            Some(stop) => Err(stop.into()),
        }
    }
}

/// A control that prints each layer as it is finished, and gives up if it cannot.
fn printing_layers(context: &Context<'_>) -> Control {
    let (console, unread) = (context.console.clone(), Arc::new(AtomicBool::new(false)));
    context.control.clone().with_cancel(unread.clone()).with_observer(move |event| match event {
        Event::Layer { depth, states } => {
            let printed = console.line(format_args!("{depth:>5} {states:>16}"));
            unread.fetch_or(printed.is_err(), Ordering::Relaxed);
        }
        Event::Progress { stage, done, total } => console.show_progress(stage, done, total),
        _ => {}
    })
}

fn heading(moves: &Moves) -> String {
    let (metric, generators) = (moves.metric(), generators(moves).join(" "));
    format!("{metric} metric, generators {generators}\n{:>5} {:>16}", "depth", "states")
}

fn summary(growth: &Growth) -> String {
    let ending = match growth.diameter() {
        Some(diameter) => format!("complete, diameter {diameter}"),
        None => "not complete".to_owned(),
    };
    format!("total {:>16}\n{ending}", growth.total())
}

fn report(growth: &Growth, moves: &Moves) -> Value {
    json!({
        "metric": moves.metric().to_string(),
        "generators": generators(moves),
        "layers": growth.layers.iter().map(u128::to_string).collect::<Vec<_>>(),
        "total": growth.total().to_string(),
        "complete": growth.stop.is_none(),
        "diameter": growth.diameter(),
    })
}
