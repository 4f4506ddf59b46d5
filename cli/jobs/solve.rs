//! `orbitry solve`

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::args::{PuzzleArgs, parse_seconds};
use crate::context::Context;
use crate::engine::search::{Solution, SolveOptions};
use crate::engine::{Move, Moves};
use crate::plugins::formats::{self, Notation, Record};
use crate::plugins::{self, Error, Instance, Result, Source};
use crate::status::Status;

/// Find sequences that reach the goal
#[derive(Args)]
#[command(group = ArgGroup::new("start").required(true), after_help = "\
Examples:
  orbitry solve torus:3 --scramble \"R1 S2' R3\"
  orbitry solve sliding:3x3 --state '8 6 7 / 2 5 4 / 3 0 1' --optimal
  orbitry solve pancake:12 --states stacks.txt --json
  orbitry solve cube:3 --moves R,U --scramble \"R U R' U R U2 R'\" --optimal --slack 2 --free U")]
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
    /// Accept an end with up to this many slots wrong
    #[arg(long, value_name = "K", conflicts_with = "optimal")]
    wildcards: Option<usize>,
    #[command(flatten)]
    hunt: Hunt,
}

#[derive(Args)]
#[group(requires = "optimal")]
#[command(next_help_heading = "Hunting for sequences, with --optimal")]
struct Hunt {
    /// List every optimal solution, in one order of commuting moves
    #[arg(long)]
    all: bool,
    /// List every solution up to this many moves longer than the shortest
    #[arg(long, value_name = "K")]
    slack: Option<usize>,
    /// List this many solutions at most, shortest first
    #[arg(short = 'n', value_name = "COUNT")]
    count: Option<NonZeroUsize>,
    /// Leave out shorter solutions; with --max-depth, list all between the two
    #[arg(long, value_name = "D")]
    min_depth: Option<usize>,
    /// Look no deeper
    #[arg(long, value_name = "D")]
    max_depth: Option<usize>,
    /// Moves that cost nothing before and after a solution, such as U
    #[arg(long, value_name = "LIST")]
    free: Option<String>,
    /// Accept the goal however the puzzle is held
    #[arg(long)]
    any_rotation: bool,
}

impl Hunt {
    fn set(&self, options: &mut SolveOptions, moves: &Moves) -> Result<()> {
        let (listing, range) = (&mut options.listing, self.min_depth.zip(self.max_depth));
        if range.is_some_and(|(least, most)| least > most) {
            return Err(Error::input("--min-depth is above --max-depth"));
        }
        (listing.min_depth, listing.max_depth) = (self.min_depth.unwrap_or(0), self.max_depth);
        listing.slack = self.slack.or(self.all.then_some(0));
        let bounded = listing.slack.is_some() || range.is_some();
        listing.count = self.count.map(Into::into).or((!bounded).then_some(1));
        if let Some(free) = &self.free {
            options.free = moves.parse_list(free).map_err(|e| Error::from(e).at("--free", None))?;
        }
        if self.any_rotation {
            let named = moves.generators().iter().positions(|g| formats::is_rotation(g.name()));
            options.rotations = named.map(|generator| Move::new(generator, 1)).collect();
            if options.rotations.is_empty() {
                let cause = "the puzzle has no rotations: moves named x, y, z, or like Uv";
                return Err(Error::input(cause).at("--any-rotation", None));
            }
        }
        Ok(())
    }
}

impl Solve {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open_with_goals(context)?;
        let batch =
            self.scrambles.as_ref().or(self.states.as_ref()).map(Source::open).transpose()?;
        let mut options = SolveOptions::default();
        options.optimal = self.optimal;
        options.effort = self.effort.unwrap_or(options.effort);
        options.target = self.target;
        options.wildcards = self.wildcards.unwrap_or(0);
        options.cache.clone_from(&context.cache);
        self.hunt.set(&mut options, puzzle.moves())?;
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
        let answered = answer(context, puzzle.moves(), solve, &start, &json!({}));
        if let Err(error @ Error::Unfinished { at_least, .. }) = &answered
            && context.console.is_json()
        {
            context.console.line(json!({ "error": error.to_string(), "lower_bound": at_least }))?;
        }
        answered.map(|()| Status::Done)
    }

    fn solve_batch(
        &self,
        puzzle: &dyn Instance,
        batch: &Source,
        solve: &mut plugins::Solve<'_>,
        context: &Context<'_>,
    ) -> Result<Status> {
        let mut status = Status::Done;
        let mut records = formats::read_records(batch, puzzle, self.notation()).peekable();
        if records.peek().is_none() {
            context.console.warn(format_args!("{} holds no records", batch.name()));
        }
        for record in records {
            let Record { line, name, state, warnings, .. } = record;
            for warning in warnings {
                context.console.warn(warning);
            }
            let mut object = json!({ "line": line });
            if let Some(name) = name {
                object["name"] = json!(name);
            }
            match state.and_then(|state| answer(context, puzzle.moves(), solve, &state, &object)) {
                Ok(()) => {}
                Err(error @ Error::Write(_)) => return Err(error),
                Err(error) => status = status.max(print_failure(context, batch, &error, object)?),
            }
        }
        Ok(status)
    }
}

/// Prints each solution of a state as it is found, with the keys of `object`.
fn answer(
    context: &Context<'_>,
    moves: &Moves,
    solve: &mut plugins::Solve<'_>,
    state: &str,
    object: &Value,
) -> Result<()> {
    let mut printed = Ok(());
    solve(state, &context.control, &mut |solution: Solution| {
        let (mut object, names) = (object.clone(), solution.moves.iter().map(|&m| moves.name(m)));
        object["moves"] = names.collect();
        object["length"] = json!(solution.length);
        object["optimal"] = json!(solution.optimal);
        printed = context.console.print(moves.write(&solution.moves), &object);
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed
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
    context.console.complain(format_args!("{}: line {line}: {cause}", batch.name()));
    object["error"] = json!(cause);
    if let Error::Unfinished { at_least, .. } = error {
        object["lower_bound"] = json!(at_least);
    }
    context.console.print("!", &object)?;
    Ok(error.into())
}
