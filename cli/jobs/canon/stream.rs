//! Works on the records of collections on all threads, and hands the results on in input order.

use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::context::Context;
use crate::engine::Stop;
use crate::plugins::formats::{Batch, Collection, Entry, Field};
use crate::plugins::{Error, Result, Spelling};
use crate::status::Status;

const BATCH_BYTES: usize = 1 << 19;
/// The runs of records that a batch has for each thread, so that slow ones even out.
const SHARES: usize = 64;

/// Appends a record's result to some bytes.
pub(super) type Work<'a> = dyn Fn(Origin<'_>, &mut Vec<u8>) -> Result<()> + Sync + 'a;
/// Takes a record with its result, and appends what is to be printed.
pub(super) type Take<'a> = dyn FnMut(Origin<'_>, &[u8], &mut Vec<u8>) -> Result<()> + Send + 'a;

/// A record, and where it is from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) entry: Entry<'a>,
    /// The position of its file, and its name if there are several.
    pub(super) file: usize,
    pub(super) file_name: Option<&'a str>,
}

impl Origin<'_> {
    /// The keys that every object about the record has.
    pub(super) fn object(&self) -> Value {
        let mut object = json!({ "line": self.entry.line });
        for (key, value) in [("file", self.file_name), ("name", self.entry.name())] {
            value.iter().for_each(|value| object[key] = json!(value));
        }
        object
    }
}

pub(super) struct Stream<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) spelling: Spelling,
    pub(super) field: Option<Field>,
    /// Whether a bad record prints `!`, and whether headers are printed.
    pub(super) aligned: bool,
    pub(super) headed: bool,
    pub(super) tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) read: u64,
    pub(super) bad: u64,
    pub(super) status: Status,
    header: Option<String>,
}

/// The results of a run of records: where each ends in the bytes, or its error.
#[derive(Default)]
struct Results {
    bytes: Vec<u8>,
    ends: Vec<Result<usize, Box<Error>>>,
}

impl Stream<'_> {
    pub(super) fn run(
        &mut self,
        files: &[PathBuf],
        work: &Work<'_>,
        take: &mut Take<'_>,
    ) -> Result<()> {
        let mut paths = files.iter().enumerate();
        paths.try_for_each(|(file, path)| self.run_file(path, file, files.len() > 1, work, take))
    }

    fn run_file(
        &mut self,
        path: &Path,
        file: usize,
        several: bool,
        work: &Work<'_>,
        take: &mut Take<'_>,
    ) -> Result<()> {
        let mut collection = Collection::open(path, self.spelling, self.field.clone())?;
        let (name, size) =
            (collection.name().to_owned(), path.metadata().map_or(0, |about| about.len()));
        let (mut next, mut done) = (collection.batch(BATCH_BYTES)?, 0);
        while let Some(batch) = next {
            self.context.control.check()?;
            let header = collection
                .header()
                .filter(|&own| self.headed && self.tally.header.as_deref() != Some(own));
            if let Some(header) = header {
                self.context.console.line(header)?;
                self.tally.header = Some(header.to_owned());
            }
            let origin =
                |at| Origin { entry: batch.get(at), file, file_name: several.then_some(&*name) };
            let answer = || self.hand_on(&name, &origin, compute(&batch, &origin, work), take);
            let (answered, read) = rayon::join(answer, || collection.batch(BATCH_BYTES));
            next = answered.and(read)?;
            done += BATCH_BYTES as u64;
            if done < size {
                self.context.control.progress(&name, done, size);
            }
        }
        Ok(())
    }

    fn hand_on<'b>(
        &mut self,
        name: &str,
        origin: &impl Fn(usize) -> Origin<'b>,
        results: Vec<Results>,
        take: &mut Take<'_>,
    ) -> Result<()> {
        let (mut out, mut origins) = (Vec::with_capacity(BATCH_BYTES), (0..).map(origin));
        let handed = results.into_iter().try_for_each(|Results { bytes, ends }| {
            let mut start = 0;
            ends.into_iter().zip(&mut origins).try_for_each(|(end, origin)| {
                match end {
                    Ok(end) => {
                        take(origin, &bytes[std::mem::replace(&mut start, end)..end], &mut out)?;
                    }
                    Err(error) => self.refuse(name, origin, *error, &mut out)?,
                }
                self.tally.read += 1;
                Ok(())
            })
        });
        self.context.console.lines(&out).and(handed)
    }

    /// Stands in for a record's answer, unless no later record can have one either.
    fn refuse(
        &mut self,
        name: &str,
        origin: Origin<'_>,
        error: Error,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (status, console) = (Status::from(&error), self.context.console);
        if status == Status::Limit
            && matches!(self.context.control.check(), Err(Stop::Time | Stop::Cancelled))
        {
            return Err(error);
        }
        (self.tally.bad, self.tally.status) = (self.tally.bad + 1, self.tally.status.max(status));
        console.complain(format_args!("{name}: line {}: {error}", origin.entry.line));
        let mut object = origin.object();
        object["error"] = json!(error.to_string());
        match (console.is_json(), self.aligned) {
            (true, _) => writeln!(out, "{object}")?,
            (false, true) => writeln!(out, "!")?,
            (false, false) => {}
        }
        Ok(())
    }
}

fn compute<'b>(
    batch: &Batch,
    origin: &(impl Fn(usize) -> Origin<'b> + Sync),
    work: &Work<'_>,
) -> Vec<Results> {
    let share = batch.len().div_ceil(SHARES * rayon::current_num_threads()).max(1);
    let run = |first: usize| {
        let mut results = Results::default();
        for at in first..batch.len().min(first + share) {
            let start = results.bytes.len();
            let worked =
                work(origin(at), &mut results.bytes).inspect_err(|_| results.bytes.truncate(start));
            results.ends.push(worked.map(|()| results.bytes.len()).map_err(Box::new));
        }
        results
    };
    (0..batch.len()).into_par_iter().step_by(share).with_max_len(1).map(run).collect()
}
