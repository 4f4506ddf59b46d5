//! `orbitry solve`

mod answers;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use self::answers::Answers;
use crate::args::{PuzzleArgs, parse_seconds, read_once};
use crate::context::Context;
use crate::engine::search::{Listing, SolveOptions};
use crate::engine::{Control, Event};
use crate::pictures::Page;
use crate::plugins::formats::{Field, Notation, Records};
use crate::plugins::{Error, Instance, Result, Start};
use crate::status::Status;

/// Find sequences that reach the goal
#[derive(Args)]
#[command(group = ArgGroup::new("start").required(true), after_help = "\
Examples:
  orbitry solve torus:3 --scramble \"R1 S2' R3\" --html torus.html
  orbitry solve sliding:3x3 --state '8 6 7 / 2 5 4 / 3 0 1' --optimal
  orbitry solve pancake:12 --states stacks.txt --json
  orbitry solve cube:3 --moves R,U --scramble \"R U R' U R U2 R'\" --optimal --slack 2 --free U")]
pub(crate) struct Solve {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Solve the state that these moves make of the goal
    #[arg(long, value_name = "SEQ", allow_hyphen_values = true, group = "start")]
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
    /// The field of each record to read: its position from 1, or its name in the header
    #[arg(long, value_name = "N|NAME", conflicts_with_all = ["scramble", "state"])]
    field: Option<Field>,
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
    /// Accept the goal however the puzzle is held
    #[arg(long)]
    any_rotation: bool,
    /// Also write a web page that steps through the solutions
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Tell the nodes and the table lookups of each length that is searched
    #[arg(long, requires = "optimal")]
    stats: bool,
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
}

impl Hunt {
    fn listing(&self) -> Listing {
        // A count is kept to however long its solutions are, and whatever slack a file asks for.
        let slack = self.slack.or(self.all.then_some(0)).or(self.count.map(|_| usize::MAX));
        let bounded = slack.is_some() || self.min_depth.and(self.max_depth).is_some();
        Listing::default()
            .with_count(self.count.map(usize::from).or((!bounded).then_some(1)))
            .with_slack(slack)
            .with_min_depth(self.min_depth.unwrap_or(0))
            .with_max_depth(self.max_depth)
    }

    fn set(&self, options: &mut SolveOptions, puzzle: &dyn Instance) -> Result<()> {
        if self.min_depth.zip(self.max_depth).is_some_and(|(least, most)| least > most) {
            return Err(Error::input("--min-depth is above --max-depth"));
        }
        options.listing = self.listing();
        if let Some(free) = &self.free {
            options.free =
                puzzle.moves().parse_list(free).map_err(|e| Error::from(e).at("--free", None))?;
        }
        Ok(())
    }
}

impl Solve {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let batch = self.scrambles.as_deref().or(self.states.as_deref());
        read_once(self.puzzle.files().chain(batch))?;
        let puzzle = self.puzzle.open_with_goals(self.any_rotation, context)?;
        let puzzle = &*puzzle;
        let options = self.options(puzzle, context)?;
        let control = if self.stats { telling_iterations(context) } else { context.control() };
        let mut page = self.page(puzzle, &control)?;
        let control = &Page::leaves(page.as_ref(), &control);
        let mut answers =
            Answers { puzzle, console: context.console, control, page: page.as_mut() };
        let solved = match batch {
            Some(path) => Records::open(path, puzzle, self.notation(), self.field.clone(), control)
                .and_then(|records| answers.batch(&options, records)),
            None => self.start(puzzle, control).and_then(|start| answers.single(&options, &start)),
        };
        // What was found before a limit or a closed pipe is shown.
        if !matches!(solved, Err(Error::Input { .. } | Error::No(_))) {
            page.map(Page::finish).transpose()?;
        }
        solved.map(|()| context.console.meet(Status::Done))
    }

    fn options(&self, puzzle: &dyn Instance, context: &Context<'_>) -> Result<SolveOptions> {
        let mut options = SolveOptions::default()
            .with_optimal(self.optimal)
            .with_target(self.target)
            .with_wildcards(self.wildcards.unwrap_or(0))
            .with_cache(context.cache.clone());
        options.effort = self.effort.unwrap_or(options.effort);
        self.hunt.set(&mut options, puzzle).map(|()| options)
    }

    fn notation(&self) -> Notation {
        let scrambled = self.scramble.is_some() || self.scrambles.is_some();
        if scrambled { Notation::Scramble } else { Notation::State }
    }

    /// The state that `--scramble` or `--state` gives.
    fn start(&self, puzzle: &dyn Instance, control: &Control) -> Result<Start> {
        let option = if self.scramble.is_some() { "--scramble" } else { "--state" };
        let text = self.scramble.as_deref().or(self.state.as_deref()).unwrap_or_default();
        self.notation().start(puzzle, text, control).map_err(|error| error.at(option, None))
    }

    /// The page for `--html`. A puzzle that is too large to draw is refused before it is searched.
    fn page(&self, puzzle: &dyn Instance, control: &Control) -> Result<Option<Page>> {
        let Some(path) = &self.html else { return Ok(None) };
        puzzle
            .draw(&puzzle.apply(None, &[], control)?)
            .map_err(|error| error.at("--html", None))?;
        Page::new(path, &self.puzzle.title(puzzle), control).map(Some)
    }
}

/// A control that notes the work of each iteration of an optimal search.
fn telling_iterations(context: &Context<'_>) -> Control {
    let console = context.console.clone();
    context.control().with_observer(move |event| match event {
        Event::Iteration { length, nodes, lookups } => {
            let each = lookups as f64 / nodes.max(1) as f64;
            console.note(format_args!("length {length}: {nodes} nodes, {each:.2} lookups a node"));
        }
        other => console.observe(other),
    })
}
