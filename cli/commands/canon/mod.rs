//! `orbitry canon`

mod printer;

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use self::printer::{Printer, keys, place};
use crate::args::{Group, PuzzleArgs, read_once};
use crate::console::{Console, merge};
use crate::context::Context;
use crate::engine::{Control, Moves};
use crate::plugins::collections::{Collections, Member, Origin, Tally};
use crate::plugins::formats::Field;
use crate::plugins::{self, CanonOptions, Error, Form, Result, reports};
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
    /// Which member of each class is printed; each version of the fast form is fixed [default: least]
    #[arg(long)]
    form: Option<FormName>,
    /// The group to compare under
    #[arg(long, value_name = "GROUP", default_value = "moves")]
    under: Group,
    /// Let the labels be exchanged too; a form then numbers them from 1
    #[arg(long)]
    swap_colours: bool,
    /// Print the forms of graph:N as graph6, which is read in any case
    #[arg(long)]
    graph6: bool,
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
pub(super) enum FormName {
    /// The lexicographically least
    Least,
    /// One that is quick to find
    Fast,
}

impl Canon {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let collections = self.files.iter().chain(&self.against).map(PathBuf::as_path);
        read_once(self.puzzle.files().chain(collections))?;
        let puzzle = self.puzzle.open(context)?;
        let options = CanonOptions::default().with_form(self.form()).with_under(self.under.into());
        let options = options.with_swap_colours(self.swap_colours).with_graph6(self.graph6);
        let canon = puzzle.canon(&options, &context.control())?;
        let Context { console, .. } = context;
        let control = context.control();
        let mut printer = Printer::new(console, !self.sorts(), self.unique || self.keep);
        let mut collections = Collections::new(&*canon, self.field.clone(), &mut printer, &control);
        let outcome = if self.sorts() {
            self.sort(&mut collections, console)
        } else {
            let forms = Forms {
                args: self,
                canon: &*canon,
                moves: puzzle.moves(),
                json: console.is_json(),
            };
            collections.map(
                &self.files,
                |origin, out, control| forms.answer(origin, out, control),
                |printer, _, line| Ok(printer.lines.write_all(line)?),
            )
        };
        if outcome.as_ref().err().is_none_or(Error::is_limit) {
            console.note(self.summary(collections.tally()));
        }
        outcome.map(|()| console.meet(Status::Done))
    }

    /// Whether the job compares the records, and does not answer each by itself.
    fn sorts(&self) -> bool {
        self.unique || self.groups || self.against.is_some()
    }

    fn form(&self) -> Form {
        match self.form {
            None if self.sorts() && !self.keep => Form::Any,
            None | Some(FormName::Least) => Form::Least,
            Some(FormName::Fast) => Form::Fast,
        }
    }

    fn sort(
        &self,
        collections: &mut Collections<'_, Printer<'_>>,
        console: &Console,
    ) -> Result<()> {
        if let Some(other) = &self.against {
            let mut matched = false;
            collections.against(&self.files, other, |printer, origin, other_line| {
                matched = true;
                printer.pair(origin, other_line)
            })?;
            console.meet(if matched { Status::Done } else { Status::No });
            Ok(())
        } else if self.groups {
            let members = collections.members(&self.files)?;
            let mut classes =
                members.chunk_by(|a, b| a.class == b.class).filter(|own| own.len() > 1);
            classes.try_for_each(|class| self.print_group(class, console))
        } else {
            collections.unique(&self.files, |printer, origin, class| {
                let entry = origin.entry;
                match self.keep {
                    true => printer.record(origin, "record", &[&entry.with_state(&class.form())]),
                    false => printer.record(
                        origin,
                        "record",
                        &[entry.before, entry.written, entry.after],
                    ),
                }
            })
        }
    }

    fn print_group(&self, class: &[Member], console: &Console) -> Result<()> {
        let several = self.files.len() > 1;
        let name = |member: &Member| {
            several.then(|| self.files[member.file as usize].display().to_string())
        };
        let mut object = json!({ "lines": class.iter().map(|member| member.line).collect_vec() });
        if several {
            object["files"] = class.iter().map(name).collect();
        }
        let places = class.iter().map(|member| place(name(member).as_deref(), member.line));
        console.print(places.format(" "), &object)
    }

    fn summary(&self, Tally { read, bad, classes, .. }: Tally) -> String {
        let distinct = if self.sorts() { format!("{classes} distinct, ") } else { String::new() };
        let version =
            (self.form() == Form::Fast).then(|| format!("; fast form {}", Form::FAST_VERSION));
        format!("{read} read, {distinct}{bad} bad{}", version.unwrap_or_default())
    }
}

/// Answers each record by itself.
struct Forms<'a> {
    args: &'a Canon,
    canon: &'a dyn plugins::Canon,
    moves: &'a Moves,
    json: bool,
}

impl Forms<'_> {
    /// Appends the line that answers one record.
    fn answer(&self, origin: Origin<'_>, out: &mut Vec<u8>, control: &Control) -> Result<()> {
        let state = origin.entry.state()?;
        if !(self.json || self.args.witness || self.args.keep) {
            return self.canon.form(&state, out, control).map(|()| out.push(b'\n'));
        }
        let mut object = keys(origin);
        let text = if self.args.witness {
            let witness = reports::Witness::new(self.moves, self.canon.witness(&state, control)?);
            merge(&mut object, &witness);
            let moves = witness.moves.unwrap_or_default().join(" ");
            format!("{}\t{moves}\t{}", witness.canonical, witness.stabiliser)
        } else {
            let mut canonical = Vec::new();
            self.canon.form(&state, &mut canonical, control)?;
            let canonical = String::from_utf8_lossy(&canonical);
            object["canonical"] = json!(canonical);
            let record = self.args.keep.then(|| origin.entry.with_state(&canonical));
            record.inspect(|record| object["record"] = json!(record)).unwrap_or_default()
        };
        if self.args.form == Some(FormName::Fast) {
            object["form_version"] = json!(Form::FAST_VERSION);
        }
        Ok(if self.json { writeln!(out, "{object}") } else { writeln!(out, "{text}") }?)
    }
}
