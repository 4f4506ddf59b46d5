//! Prints the solutions of one state, or of each record of a file as it is read.

use serde_json::{Map, Value, json};

use crate::console::{Console, merge};
use crate::engine::Control;
use crate::engine::search::SolveOptions;
use crate::pictures::Page;
use crate::plugins::formats::{Record, Records, Terms};
use crate::plugins::picture::{Stage, printable};
use crate::plugins::{BatchSolver, Error, Instance, Result, Solver, Start};
use crate::status::explain;

/// A puzzle, and the places that its answers go to.
pub(super) struct Answers<'a> {
    pub(super) puzzle: &'a dyn Instance,
    pub(super) console: &'a Console,
    pub(super) control: &'a Control,
    pub(super) page: Option<&'a mut Page>,
}

/// How the output tells which record a solution answers. A lone state has none of these.
#[derive(Default)]
struct Origin {
    /// What its JSON starts with.
    keys: Map<String, Value>,
    /// What follows its text, and what the title of its scene starts with.
    comment: String,
    heading: String,
}

impl Origin {
    /// Without a `listing`, the text has a line for each record and needs no comment.
    fn new(line: usize, name: Option<String>, listing: bool) -> Self {
        let mut keys = Map::from_iter([("line".to_owned(), json!(line))]);
        keys.extend(name.iter().map(|name| ("name".to_owned(), json!(name))));
        let named = name.as_deref().map_or(String::new(), |name| format!(": {}", printable(name)));
        let comment = if listing { format!("  # line {line}{named}") } else { String::new() };
        Self { keys, comment, heading: name.unwrap_or_else(|| format!("Line {line}")) + ": " }
    }
}

impl Answers<'_> {
    pub(super) fn single(&mut self, options: &SolveOptions, start: &Start) -> Result<()> {
        let mut solver = self.puzzle.solver(options, self.control)?;
        let answered = self.answer(&mut solver, start, &Origin::default());
        if let Err(error @ Error::Unfinished { at_least, .. }) = &answered
            && self.console.is_json()
        {
            self.console.meet(error.into());
            self.console.line(json!({ "error": error.to_string(), "lower_bound": at_least }))?;
        }
        answered
    }

    /// A file that breaks off keeps the answers that it has had.
    pub(super) fn batch(&mut self, options: &SolveOptions, records: Records<'_>) -> Result<()> {
        let mut batch = BatchSolver::new(self.puzzle, &records, options);
        let file = records.name().to_owned();
        let mut records = records.peekable();
        if records.peek().is_none() {
            self.console.warn(format_args!("{file} holds no records"));
        }
        for record in records {
            match record {
                Ok(record) => self.record(&mut batch, record, &file)?,
                Err(error @ Error::Input { .. }) => {
                    _ = self.console.meet(self.console.fail(&error));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn record(&mut self, batch: &mut BatchSolver, record: Record, file: &str) -> Result<()> {
        self.control.check()?;
        let Record { line, name, start, terms, .. } = record;
        let origin = Origin::new(line, name, batch.is_listing(&terms));
        let answered = match start {
            Ok(start) => match batch.solver(&terms, self.control) {
                Ok(solver) => self.answer(solver, &start, &origin),
                // Without terms of its own, the record is not at fault: no other would fare better.
                Err(error) if terms == Terms::default() => return Err(error),
                Err(error) => Err(error),
            },
            Err(error) => Err(error),
        };
        match answered {
            Err(error @ Error::Write(_)) => Err(error),
            Err(error) => self.fail(file, &error, origin),
            Ok(()) => Ok(()),
        }
    }

    /// Prints each solution of a state as it is found, and gives it a scene.
    fn answer(&mut self, solver: &mut Solver, start: &Start, origin: &Origin) -> Result<()> {
        let Origin { keys, comment, heading } = origin;
        solver.list(start, self.control, |answer| {
            let mut object = Value::Object(keys.clone());
            if self.console.is_json() {
                merge(&mut object, &answer);
            }
            let printed = self.console.print(format_args!("{answer}{comment}"), &object);
            if let Some(page) = &mut self.page {
                let unit = if answer.length == 1 { "move" } else { "moves" };
                let proof = if answer.optimal { ", the fewest" } else { "" };
                page.scene(&format!("{heading}{} {unit}{proof}", answer.length));
                page.record(|stage| self.puzzle.perform(&start.state, &answer.word, stage));
            }
            printed
        })
    }

    /// Stands in for the answer to a record, so that output stays aligned with input.
    fn fail(&mut self, file: &str, error: &Error, origin: Origin) -> Result<()> {
        let mut object = Value::Object(origin.keys);
        // A record of several lines knows which of them is at fault.
        let (line, cause) = match error {
            Error::Input { place, cause, .. } => (place.line, cause.clone()),
            _ => (None, explain(error)),
        };
        let line = line.map_or_else(|| object["line"].clone(), Value::from);
        self.console.complain(format_args!("{file}: line {line}: {cause}"));
        self.console.meet(error.into());
        object["error"] = json!(cause);
        if let Error::Unfinished { at_least, .. } = error {
            object["lower_bound"] = json!(at_least);
        }
        self.console.print(format_args!("!{}", origin.comment), &object)
    }
}
