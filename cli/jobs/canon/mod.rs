//! `orbitry canon`

mod classes;
mod stream;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use self::classes::{Classes, pack};
use self::stream::{Origin, Stream, Tally};
use crate::args::{Group, PuzzleArgs};
use crate::context::Context;
use crate::engine::{Control, Moves};
use crate::plugins::formats::Field;
use crate::plugins::{self, CanonOptions, Error, Form, Result, Witness};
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
    #[arg(long, value_name = "N|NAME", value_parser = parse_field)]
    field: Option<Field>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum FormName {
    /// The lexicographically least
    Least,
    /// One that is quick to find, and fixed for each version of the form
    Fast,
}

fn parse_field(text: &str) -> Result<Field, String> {
    match text.trim().parse::<usize>().map(NonZeroUsize::new) {
        Ok(Some(position)) => Ok(Field::Position(position.get())),
        Ok(None) => Err("fields count from 1".to_owned()),
        Err(_) => Ok(Field::Named(text.trim().to_owned())),
    }
}

/// One run of the command.
struct Job<'a> {
    args: &'a Canon,
    canon: &'a dyn plugins::Canon,
    moves: &'a Moves,
    json: bool,
    /// The limits for one record, and the memory for the classes.
    control: Control,
    memory: usize,
}

impl Canon {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let piped = self.files.iter().chain(&self.against).filter(|path| *path == Path::new("-"));
        if piped.count() + usize::from(self.puzzle.is_piped()) > 1 {
            return Err(Error::input("standard input can be read only once"));
        }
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

impl Job<'_> {
    fn key(&self, origin: Origin<'_>, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        self.canon.form(&origin.entry.state()?, out, &self.control).map(|()| pack(out, start))
    }

    /// Appends the line that answers one record.
    fn answer(&self, origin: Origin<'_>, out: &mut Vec<u8>) -> Result<()> {
        let (state, Canon { witness, keep, form, .. }) = (origin.entry.state()?, self.args);
        if !(self.json || *witness || *keep) {
            return self.canon.form(&state, out, &self.control).map(|()| out.push(b'\n'));
        }
        let mut object = origin.object();
        let text = if *witness {
            let Witness { canonical, moves, stabiliser, .. } =
                self.canon.witness(&state, &self.control)?;
            let names = moves.map(|word| word.iter().map(|&m| self.moves.name(m)).collect_vec());
            (object["canonical"], object["moves"]) = (json!(canonical), json!(names));
            object["stabiliser"] = json!(stabiliser.to_string());
            format!("{canonical}\t{}\t{stabiliser}", names.unwrap_or_default().join(" "))
        } else {
            let mut canonical = Vec::new();
            self.canon.form(&state, &mut canonical, &self.control)?;
            let canonical = String::from_utf8_lossy(&canonical);
            object["canonical"] = json!(canonical);
            let record = keep.then(|| origin.entry.with_state(&canonical));
            record.inspect(|record| object["record"] = json!(record)).unwrap_or_default()
        };
        if *form == Some(FormName::Fast) {
            object["form_version"] = json!(Form::FAST_VERSION);
        }
        Ok(if self.json { writeln!(out, "{object}") } else { writeln!(out, "{text}") }?)
    }

    fn forms(&self, stream: &mut Stream<'_>) -> Result<()> {
        let work = |origin: Origin<'_>, out: &mut _| self.answer(origin, out);
        stream.run(&self.args.files, &work, &mut |_, answer, out| Ok(out.write_all(answer)?))
    }

    fn unique(&self, stream: &mut Stream<'_>, classes: &mut Classes) -> Result<()> {
        // To replace a state the form itself is needed, and is packed only afterwards.
        let work = |origin: Origin<'_>, out: &mut _| match self.args.keep {
            true => self.canon.form(&origin.entry.state()?, out, &self.control),
            false => self.key(origin, out),
        };
        stream.run(&self.args.files, &work, &mut |origin, result, out| {
            let (entry, mut key) = (origin.entry, Vec::new());
            let replaced = self.args.keep.then(|| {
                key.extend_from_slice(result);
                pack(&mut key, 0);
                entry.with_state(&String::from_utf8_lossy(result))
            });
            if !classes.insert(if self.args.keep { &key } else { result }, self.memory)?.1 {
                return Ok(());
            }
            let parts = replaced
                .as_ref()
                .map_or([entry.before, entry.written, entry.after], |own| [own, "", ""]);
            if self.json {
                let mut object = origin.object();
                object["record"] = json!(parts.concat());
                return Ok(writeln!(out, "{object}")?);
            }
            parts.iter().chain(&["\n"]).for_each(|part| out.extend_from_slice(part.as_bytes()));
            Ok(())
        })
    }

    /// The class, the file and the line of each record of `files`, sorted.
    fn members(
        &self,
        files: &[PathBuf],
        stream: &mut Stream<'_>,
        classes: &mut Classes,
    ) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        stream.run(files, &|origin, out| self.key(origin, out), &mut |origin, key, _| {
            let room = self.memory.saturating_sub(size_of_val(&members[..]));
            members.push((classes.insert(key, room)?.0, origin.file as u32, origin.entry.line));
            Ok(())
        })?;
        members.sort_unstable();
        Ok(members)
    }

    fn groups(&self, stream: &mut Stream<'_>, classes: &mut Classes) -> Result<()> {
        let (files, members) = (&self.args.files, self.members(&self.args.files, stream, classes)?);
        let name = |member: &Member| {
            (files.len() > 1).then(|| files[member.1 as usize].display().to_string())
        };
        for class in members.chunk_by(|a, b| a.0 == b.0).filter(|class| class.len() > 1) {
            let mut object = json!({ "lines": class.iter().map(|member| member.2).collect_vec() });
            if files.len() > 1 {
                object["files"] = class.iter().map(name).collect();
            }
            let places = class.iter().map(|member| place(name(member).as_deref(), member.2));
            stream.context.console.print(places.format(" "), &object)?;
        }
        Ok(())
    }

    fn against(&self, other: &Path, stream: &mut Stream<'_>, classes: &mut Classes) -> Result<()> {
        let (others, mut matched) = (self.members(&[other.to_owned()], stream, classes)?, false);
        stream.run(
            &self.args.files,
            &|origin, out| self.key(origin, out),
            &mut |origin, key, out| {
                let class =
                    classes.insert(key, self.memory.saturating_sub(size_of_val(&others[..])))?.0;
                let alike = others[others.partition_point(|own| own.0 < class)..].iter();
                for &(_, _, other_line) in alike.take_while(|own| own.0 == class) {
                    let mut object = origin.object();
                    (object["other_line"], matched) = (json!(other_line), true);
                    match self.json {
                        true => writeln!(out, "{object}")?,
                        false => writeln!(
                            out,
                            "{} {other_line}",
                            place(origin.file_name, origin.entry.line)
                        )?,
                    }
                }
                Ok(())
            },
        )?;
        stream.tally.status =
            stream.tally.status.max(if matched { Status::Done } else { Status::No });
        Ok(())
    }
}

type Member = (u32, u32, usize);

fn place(file: Option<&str>, line: usize) -> String {
    file.map_or(line.to_string(), |file| format!("{file}:{line}"))
}
