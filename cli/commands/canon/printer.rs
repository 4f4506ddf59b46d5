//! Prints what the library makes of the records of collections.

use std::io::Write;

use serde_json::{Value, json};

use crate::console::Console;
use crate::plugins::collections::{Origin, Output};
use crate::plugins::{Error, Result};
use crate::status::explain;

/// Gathers the lines of a batch of records, to print them at once.
pub(super) struct Printer<'a> {
    console: &'a Console,
    pub(super) lines: Vec<u8>,
    /// Whether a bad record prints `!`, so that the output stays aligned with the input.
    aligned: bool,
    /// The last header that was printed, if headers are.
    header: Option<String>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(console: &'a Console, aligned: bool, headed: bool) -> Self {
        let header = (headed && !console.is_json()).then(String::new);
        Self { console, lines: Vec::new(), aligned, header }
    }

    /// Adds a line about a record: its `text`, or in JSON that under `key`.
    pub(super) fn record(&mut self, origin: Origin<'_>, key: &str, text: &[&str]) -> Result<()> {
        if self.console.is_json() {
            let mut object = keys(origin);
            object[key] = json!(text.concat());
            return Ok(writeln!(self.lines, "{object}")?);
        }
        text.iter().chain(&["\n"]).for_each(|part| self.lines.extend_from_slice(part.as_bytes()));
        Ok(())
    }

    /// Adds a line that pairs a record with a line of another file.
    pub(super) fn pair(&mut self, origin: Origin<'_>, other_line: usize) -> Result<()> {
        if self.console.is_json() {
            let mut object = keys(origin);
            object["other_line"] = json!(other_line);
            return Ok(writeln!(self.lines, "{object}")?);
        }
        let file = origin.several.then_some(origin.file_name);
        Ok(writeln!(self.lines, "{} {other_line}", place(file, origin.entry.line))?)
    }
}

impl Output for Printer<'_> {
    fn refused(&mut self, origin: Origin<'_>, error: &Error) -> Result<()> {
        let cause = explain(error);
        self.console.meet(error.into());
        self.console
            .complain(format_args!("{}: line {}: {cause}", origin.file_name, origin.entry.line));
        match self.console.is_json() {
            true => self.record(origin, "error", &[&cause]),
            false if self.aligned => self.record(origin, "error", &["!"]),
            false => Ok(()),
        }
    }

    fn header(&mut self, header: &str) -> Result<()> {
        let Some(last) = self.header.as_mut().filter(|last| *last != header) else { return Ok(()) };
        header.clone_into(last);
        self.console.line(header)
    }

    fn flush(&mut self) -> Result<()> {
        let printed = self.console.lines(&self.lines);
        self.lines.clear();
        printed
    }
}

/// The keys that every object about a record has.
pub(super) fn keys(origin: Origin<'_>) -> Value {
    let mut object = json!({ "line": origin.entry.line });
    let file = origin.several.then_some(origin.file_name);
    for (key, value) in [("file", file), ("name", origin.entry.name())] {
        value.iter().for_each(|value| object[key] = json!(value));
    }
    object
}

pub(super) fn place(file: Option<&str>, line: usize) -> String {
    file.map_or(line.to_string(), |file| format!("{file}:{line}"))
}
