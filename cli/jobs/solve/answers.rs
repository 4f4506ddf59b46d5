//! Prints the solutions of one state, or of each record of a file as it is read.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use crate::console::Console;
use crate::engine::Control;
use crate::engine::search::{Solution, SolveOptions};
use crate::pictures::Page;
use crate::plugins::formats::{Record, Records, Terms};
use crate::plugins::picture::Stage;
use crate::plugins::{self, Error, Instance, Result};
use crate::status::Status;

/// The places that answers go to, and the worst status among those that failed.
pub(super) struct Answers<'a> {
    pub(super) console: &'a Console,
    pub(super) control: &'a Control,
    pub(super) page: Option<&'a mut Page>,
    pub(super) status: Status,
}

/// A solver that is set up, with its puzzle.
struct Solver<'a, 'b> {
    puzzle: &'a dyn Instance,
    solve: &'a mut plugins::Solve<'b>,
}

/// A file's records, of which the next has been read.
struct Batch<'a> {
    records: Records<'a>,
    next: Option<Record>,
}

impl Answers<'_> {
    pub(super) fn single(
        &mut self,
        puzzle: &dyn Instance,
        options: &SolveOptions,
        state: &str,
    ) -> Result<()> {
        puzzle.with_solver(options, self.control, &mut |solve| {
            let answered = self.answer(&mut Solver { puzzle, solve }, state, &json!({}), "");
            if let Err(error @ Error::Unfinished { at_least, .. }) = &answered
                && self.console.is_json()
            {
                self.console
                    .line(json!({ "error": error.to_string(), "lower_bound": at_least }))?;
            }
            answered
        })
    }

    /// Answers a file, with one solver for each run of records that have the same terms.
    pub(super) fn batch(
        &mut self,
        puzzle: &dyn Instance,
        options: impl Fn(&Terms) -> SolveOptions,
        records: Records<'_>,
    ) -> Result<()> {
        let mut batch = Batch { records, next: None };
        self.advance(&mut batch)?;
        if batch.next.is_none() && self.status == Status::Done {
            self.console.warn(format_args!("{} holds no records", batch.records.name()));
        }
        while let Some(terms) = batch.next.as_ref().map(|record| record.terms.clone()) {
            let mut options = options(&terms);
            options.batch = batch.records.in_view().max(1);
            let outcome = terms.puzzle(puzzle).and_then(|opened| {
                let puzzle = opened.as_deref().unwrap_or(puzzle);
                puzzle.with_solver(&options, self.control, &mut |solve| {
                    self.run(&mut batch, &terms, &mut Solver { puzzle, solve })
                })
            });
            // Terms that cannot be met are the fault of their record alone.
            match (outcome, batch.next.take_if(|record| record.terms == terms)) {
                (Err(error @ Error::Input { .. }), Some(record)) if terms != Terms::default() => {
                    self.fail(batch.records.name(), &error, keys(&record))?;
                    self.advance(&mut batch)?;
                }
                (outcome, _) => outcome?,
            }
        }
        Ok(())
    }

    /// Reads the next record. A file that breaks off keeps the answers that it has had.
    fn advance(&mut self, batch: &mut Batch<'_>) -> Result<()> {
        batch.next = match batch.records.next().transpose() {
            Err(error @ Error::Input { .. }) => {
                self.status = self.status.max(self.console.fail(&error));
                None
            }
            next => next?,
        };
        Ok(())
    }

    /// Answers records for as long as they need no other solver.
    fn run(&mut self, batch: &mut Batch<'_>, terms: &Terms, solver: &mut Solver) -> Result<()> {
        while let Some(record) = batch.next.take_if(|own| own.terms == *terms || own.state.is_err())
        {
            self.control.check()?;
            let object = keys(&record);
            let heading = record.name.unwrap_or_else(|| format!("Line {}", record.line)) + ": ";
            match record.state.and_then(|state| self.answer(solver, &state, &object, &heading)) {
                Ok(()) => {}
                Err(error @ Error::Write(_)) => return Err(error),
                Err(error) => self.fail(batch.records.name(), &error, object)?,
            }
            self.advance(batch)?;
        }
        Ok(())
    }

    /// Prints each solution of a state as it is found, with the keys of `object`, and gives it a
    /// scene whose title starts with `heading`.
    fn answer(
        &mut self,
        solver: &mut Solver,
        state: &str,
        object: &Value,
        heading: &str,
    ) -> Result<()> {
        let Self { console, control, page, .. } = self;
        let Solver { puzzle, solve } = solver;
        let mut tell = |Solution { moves: word, length, optimal, .. }| {
            let (mut object, moves) = (object.clone(), puzzle.moves());
            object["moves"] = word.iter().map(|&m| moves.name(m)).collect();
            object["length"] = json!(length);
            object["optimal"] = json!(optimal);
            let printed = console.print(moves.write(&word), &object);
            if let Some(page) = page {
                let unit = if length == 1 { "move" } else { "moves" };
                let proof = if optimal { ", the fewest" } else { "" };
                page.scene(&format!("{heading}{length} {unit}{proof}"));
                page.record(|stage| puzzle.perform(state, &word, stage));
            }
            printed
        };
        let mut told = Ok(());
        solve(state, control, &mut |solution| {
            told = tell(solution);
            if told.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        told
    }

    /// Stands in for the answer to a record, so that output stays aligned with input.
    fn fail(&mut self, file: &str, error: &Error, mut object: Value) -> Result<()> {
        // A record of several lines knows which of them is at fault.
        let (line, cause) = match error {
            Error::Input { place, cause, .. } => (place.line, cause.clone()),
            _ => (None, error.to_string()),
        };
        let line = line.map_or_else(|| object["line"].clone(), Value::from);
        self.console.complain(format_args!("{file}: line {line}: {cause}"));
        self.status = self.status.max(error.into());
        object["error"] = json!(cause);
        if let Error::Unfinished { at_least, .. } = error {
            object["lower_bound"] = json!(at_least);
        }
        self.console.print("!", &object)
    }
}

/// The keys that every object about a record has.
fn keys(record: &Record) -> Value {
    let mut object = json!({ "line": record.line });
    record.name.iter().for_each(|name| object["name"] = json!(name));
    object
}
