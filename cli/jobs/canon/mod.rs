//! `orbitry canon`

mod classes;
mod job;
mod stream;

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use self::classes::Classes;
use self::job::Job;
use self::stream::{Stream, Tally};
use crate::args::{Group, PuzzleArgs, read_once};
use crate::context::Context;
use crate::plugins::formats::Field;
use crate::plugins::{CanonOptions, Form, Result};
use crate::status::Status;

/// Give each state its canonical form, or find the duplicates in a collection
#[derive(Args)]
#[command(group = ArgGroup::new("job"), after_help = "\
Examples:
  orbitry canon sudoku puzzles.txt
  orbitry canon sudoku rated.csv --unique
  orbitry canon sudoku mine.txt --against known.txt
  echo '1 0 0 / 0 1 1' | orbitry canon matrix:2x3 --witness")]
pub(crate) struct Canon {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Collections of states, which may be any colourings
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Which member of each class is printed [default: least]
    #[arg(long)]
    form: Option<FormName>,
    /// The group to compare under
    #[arg(long, value_name = "GROUP", default_value = "moves")]
    under: Group,
    /// Add the moves that reach the form, and the order of the stabiliser
    #[arg(long, group = "job", conflicts_with = "keep")]
    witness: bool,
    /// Print the first record of each class, as it was written
    #[arg(long, group = "job")]
    unique: bool,
    /// Print the lines of each class that has several
    #[arg(long, group = "job", conflicts_with = "keep")]
    groups: bool,
    /// Print each line with each equivalent line of this collection
    #[arg(long, value_name = "FILE", group = "job", conflicts_with = "keep")]
    against: Option<PathBuf>,
    /// Print each record with its state replaced by the form
    #[arg(long)]
    keep: bool,
    /// The field that holds the state: its position from 1, or its name in the header
    #[arg(long, value_name = "N|NAME")]
    field: Option<Field>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FormName {
    /// The lexicographically least
    Least,
    /// One that is quick to find, and fixed for each version of the form
    Fast,
}

impl Canon {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let collections = self.files.iter().chain(&self.against).map(PathBuf::as_path);
        read_once(self.puzzle.files().chain(collections))?;
        let (puzzle, mut options) = (self.puzzle.open(context)?, CanonOptions::default());
        let sorting = self.unique || self.groups || self.against.is_some();
        options.under = self.under.into();
        options.form = match self.form {
            None if sorting && !self.keep => Form::Any,
            None | Some(FormName::Least) => Form::Least,
            Some(FormName::Fast) => Form::Fast,
        };
        let (canon, json) = (puzzle.canon(&options, &context.control)?, context.console.is_json());
        let memory = context.control.memory();
        let share = if sorting { memory / 8 } else { memory };
        let control = context.control.clone().with_memory(share / rayon::current_num_threads());
        let job = Job {
            args: self,
            canon: &*canon,
            moves: puzzle.moves(),
            json,
            control,
            memory: memory - share,
        };
        let (spelling, field, headed) =
            (canon.spelling(), self.field.clone(), !json && (self.unique || self.keep));
        let stream = &mut Stream {
            context,
            spelling,
            field,
            aligned: !sorting,
            headed,
            tally: Tally::default(),
        };
        let classes = &mut Classes::default();
        let outcome = match &self.against {
            Some(other) => job.against(other, stream, classes),
            None if self.groups => job.groups(stream, classes),
            None if self.unique => job.unique(stream, classes),
            None => job.forms(stream),
        };
        let Tally { read, bad, status, .. } = stream.tally;
        if outcome.is_ok() || matches!(&outcome, Err(error) if Status::from(error) == Status::Limit)
        {
            let distinct =
                if sorting { format!("{} distinct, ", classes.len()) } else { String::new() };
            let version =
                (options.form == Form::Fast).then(|| format!("; fast form {}", Form::FAST_VERSION));
            context.console.note(format_args!(
                "{read} read, {distinct}{bad} bad{}",
                version.unwrap_or_default()
            ));
        }
        outcome.map(|()| status)
    }
}
