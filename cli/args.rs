//! The arguments that every command shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use itertools::Itertools;

use crate::context::Context;
use crate::engine::Metric;
use crate::engine::puzzle::Puzzle;
use crate::plugins::{Error, Instance, Result, Shape, Source, Under, parse_bytes};

#[derive(Args)]
#[command(next_help_heading = "Output and limits")]
pub(crate) struct Common {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Show progress even when standard error is not a terminal
    #[arg(long, global = true)]
    pub(crate) progress: bool,
    /// Threads to use [default: all]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Memory cap, such as 512M or 4G [default: three quarters of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    pub(crate) memory: Option<usize>,
    /// Time limit for the whole run
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(crate) time: Option<Duration>,
    /// Where pruning tables are kept [default: orbitry in the user's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) cache_dir: Option<PathBuf>,
}

const RESHAPING: &str = "Reshaping the puzzle";

#[derive(Args)]
pub(crate) struct PuzzleArgs {
    /// A plugin such as torus:4 (see `list`), a definition file, or - for TOML on standard input
    puzzle: String,
    /// Search only these moves, such as U,R2; the others stay usable in input
    #[arg(long, value_name = "LIST", help_heading = RESHAPING)]
    moves: Option<String>,
    /// What one move is: turn (any power), step (a generator or its inverse) or directed
    #[arg(long, help_heading = RESHAPING)]
    metric: Option<Metric>,
    /// Another solved state; a repeated label means identical pieces (solve and bfs take several)
    #[arg(long, value_name = "STATE", allow_hyphen_values = true, help_heading = RESHAPING)]
    goal: Vec<String>,
    /// The same, from a file
    #[arg(long, value_name = "FILE", help_heading = RESHAPING)]
    goal_file: Vec<PathBuf>,
    /// Keep only these piece sets, such as corners
    #[arg(long, value_name = "SETS", value_delimiter = ',', help_heading = RESHAPING)]
    only: Vec<String>,
    /// Make these pieces identical: names such as UF, or SET:n (repeatable)
    #[arg(long, value_name = "PIECES", help_heading = RESHAPING)]
    same: Vec<String>,
    /// Free the twist of these pieces or sets
    #[arg(long, value_name = "PIECES", value_delimiter = ',', help_heading = RESHAPING)]
    ignore_twist: Vec<String>,
    /// Let only these pieces matter: the others of each set are alike, with any twist
    #[arg(long, value_name = "PIECES", value_delimiter = ',', help_heading = RESHAPING)]
    pieces: Vec<String>,
    /// Take every state that these moves can solve for the goal
    #[arg(long, value_name = "LIST", help_heading = RESHAPING)]
    until: Option<String>,
}

impl PuzzleArgs {
    /// Opens the puzzle.
    pub(crate) fn open(&self, context: &Context<'_>) -> Result<Box<dyn Instance>> {
        if self.goal.len() + self.goal_file.len() > 1 {
            return Err(Error::input("only `solve` and `bfs` take several goals"));
        }
        self.open_with_goals(false, context)
    }

    /// The same for a job that takes several goals, and perhaps `any_rotation` of them.
    pub(crate) fn open_with_goals(
        &self,
        any_rotation: bool,
        context: &Context<'_>,
    ) -> Result<Box<dyn Instance>> {
        read_once(self.files())?;
        context.registry.open(&self.puzzle, &self.shape()?.with_any_rotation(any_rotation))
    }

    /// What to call the opened puzzle in a picture: its name, and how it was reshaped.
    pub(crate) fn title(&self, opened: &dyn Instance) -> String {
        let file = Path::new(&self.puzzle).file_name().and_then(|name| name.to_str());
        let typed = file.filter(|&name| name != "-").unwrap_or("The puzzle");
        let name = opened.puzzle().and_then(Puzzle::name).unwrap_or(typed);
        let only = (!self.only.is_empty()).then(|| format!("only {}", self.only.join(",")));
        let moves = self.moves.as_ref().map(|moves| format!("moves {moves}"));
        let until = self.until.as_ref().map(|until| format!("until {until}"));
        let relabelled = self.same.len() + self.ignore_twist.len() + self.pieces.len();
        let goals = self.goal.len() + self.goal_file.len() + relabelled;
        let goal = (goals > 0).then(|| "another goal".to_owned());
        [Some(name.to_owned()), only, moves, goal, until].into_iter().flatten().join(", ")
    }

    /// The files that opening the puzzle may read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.goal_file.iter().map(PathBuf::as_path).chain([Path::new(&self.puzzle)])
    }

    fn shape(&self) -> Result<Shape> {
        let mut shape = Shape::default();
        shape.moves.clone_from(&self.moves);
        shape.metric = self.metric;
        let typed = self.goal.iter().map(|text| Ok(Source::new("--goal", text.as_str())));
        shape.goals =
            typed.chain(self.goal_file.iter().map(Source::open)).collect::<Result<_>>()?;
        shape.only.clone_from(&self.only);
        shape.same =
            self.same.iter().map(|list| list.split(',').map(Into::into).collect()).collect();
        shape.ignore_twist.clone_from(&self.ignore_twist);
        shape.pieces.clone_from(&self.pieces);
        shape.until.clone_from(&self.until);
        Ok(shape)
    }
}

/// How a command prints its states.
#[derive(Args)]
pub(crate) struct Spelling {
    /// Print states as the face letter of each sticker
    #[arg(long)]
    pub(crate) stickers: bool,
}

impl Spelling {
    pub(crate) fn of(&self, state: &str, puzzle: &dyn Instance) -> Result<String> {
        match self.stickers {
            true => puzzle.stickers(state).map_err(|error| error.of("stickers")),
            false => Ok(state.to_owned()),
        }
    }
}

/// The group that `canon` and `equiv` work under.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Group {
    /// The group of the searched moves
    Moves,
    /// The puzzle's rotations, mirrors and recolourings
    Symmetries,
}

impl From<Group> for Under {
    fn from(group: Group) -> Self {
        match group {
            Group::Moves => Self::Moves,
            Group::Symmetries => Self::Symmetries,
        }
    }
}

/// Refuses to take two of a command's `files` from standard input.
pub(crate) fn read_once<'a>(files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match files.into_iter().filter(|&file| file == Path::new("-")).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::input("standard input can be read only once")),
    }
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}
