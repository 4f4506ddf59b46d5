//! `orbitry solve`

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};
use serde_json::{Value, json};

use super::Context;
use crate::args::PuzzleArgs;
use crate::engine::Moves;
use crate::engine::search::{Solution, SolveOptions};
use crate::limits::parse_seconds;
use crate::plugins::formats::{self, Notation, Record};
use crate::plugins::{self, Error, Instance, Result, Source};
use crate::status::Status;

/// Find sequences that reach the goal
#[derive(Args)]
#[command(group = ArgGroup::new("start").required(true), after_help = "\
Examples:
  orbitry solve torus:3 --scramble \"R1 S2' R3\"
  orbitry solve sliding:3x3 --state '8 6 7 / 2 5 4 / 3 0 1' --optimal
  orbitry solve pancake:12 --states stacks.txt --json")]
pub(crate) struct Solve {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Solve the state that these moves make of the goal
    #[arg(long, value_name = "SEQ", group = "start")]
    scramble: Option<String>,
    /// Solve this state
    #[arg(long, group = "start", allow_hyphen_values = true)]
    state: Option<String>,
    /// Solve each scramble of a file: one a line, or twsearch or ksolve scrambles
    #[arg(long, value_name = "FILE", group = "start")]
    scrambles: Option<PathBuf>,
    /// Solve each state of a file: one a line, twsearch or ksolve scrambles, or KPuzzle patterns
    #[arg(long, value_name = "FILE", group = "start")]
    states: Option<PathBuf>,
    /// Prove that no sequence is shorter
    #[arg(long)]
    optimal: bool,
    /// Time spent improving each answer; 0 gives the first, reproducibly [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "optimal")]
    effort: Option<Duration>,
    /// Stop improving at this many moves
    #[arg(long, value_name = "N", conflicts_with = "optimal")]
    target: Option<usize>,
}

impl Solve {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let batch =
            self.scrambles.as_ref().or(self.states.as_ref()).map(Source::open).transpose()?;
        let mut options = SolveOptions::default();
        options.optimal = self.optimal;
        options.effort = self.effort.unwrap_or(options.effort);
        options.target = self.target;
        let mut status = Status::Done;
        puzzle.with_solver(&options, &context.control, &mut |solve| {
            status = match &batch {
                Some(batch) => self.solve_batch(&*puzzle, batch, solve, context)?,
                None => self.solve_one(&*puzzle, solve, context)?,
            };
            Ok(())
        })?;
        Ok(status)
    }

    fn notation(&self) -> Notation {
        let scrambled = self.scramble.is_some() || self.scrambles.is_some();
        if scrambled { Notation::Scramble } else { Notation::State }
    }

    fn solve_one(
        &self,
        puzzle: &dyn Instance,
        solve: &mut plugins::Solve<'_>,
        context: &Context<'_>,
    ) -> Result<Status> {
        let option = if self.scramble.is_some() { "--scramble" } else { "--state" };
        let text = self.scramble.as_deref().or(self.state.as_deref()).unwrap_or_default();
        let start = self.notation().state(puzzle, text).map_err(|error| error.at(option, None))?;
        print(context, puzzle.moves(), &solve(&start, &context.control)?, json!({}))?;
        Ok(Status::Done)
    }

    fn solve_batch(
        &self,
        puzzle: &dyn Instance,
        batch: &Source,
        solve: &mut plugins::Solve<'_>,
        context: &Context<'_>,
    ) -> Result<Status> {
        let mut status = Status::Done;
        for record in formats::read_records(batch, puzzle, self.notation()) {
            let Record { line, name, state, warnings, .. } = record;
            for warning in warnings {
                context.console.note(format_args!("orbitry: warning: {warning}"));
            }
            let mut object = json!({ "line": line });
            if let Some(name) = name {
                object["name"] = json!(name);
            }
            match state.and_then(|state| solve(&state, &context.control)) {
                Ok(solution) => print(context, puzzle.moves(), &solution, object)?,
                Err(error) => status = status.max(print_failure(context, batch, &error, object)?),
            }
        }
        Ok(status)
    }
}

fn print(
    context: &Context<'_>,
    moves: &Moves,
    solution: &Solution,
    mut object: Value,
) -> Result<()> {
    let names: Vec<String> = solution.moves.iter().map(|&m| moves.name(m)).collect();
    object["moves"] = json!(names);
    object["length"] = json!(names.len());
    object["optimal"] = json!(solution.optimal);
    context.console.print(names.join(" "), &object)
}

/// Stands in for the answer to a record, so that output stays aligned with input.
fn print_failure(
    context: &Context<'_>,
    batch: &Source,
    error: &Error,
    mut object: Value,
) -> Result<Status> {
    // A record of several lines knows which of them is at fault.
    let (line, cause) = match error {
        Error::Input { place, cause, .. } => (place.line, cause.clone()),
        _ => (None, error.to_string()),
    };
    let line = line.map_or_else(|| object["line"].clone(), Value::from);
    context.console.note(format_args!("orbitry: {}: line {line}: {cause}", batch.name()));
    object["error"] = json!(cause);
    context.console.print("!", &object)?;
    Ok(error.into())
}
