//! Works on the records of collections on all threads, and hands the results on in input order.

use std::path::PathBuf;

use orbitry_engine::{Control, Stop};
use rayon::prelude::*;

use super::{Origin, Output};
use crate::formats::{Batch, Collection, Field};
use crate::{Error, Result, Spelling};

const BATCH_BYTES: usize = 1 << 19;
/// The runs of records that a batch has for each thread, so that slow ones even out.
const SHARES: usize = 64;

/// Appends a record's result to some bytes.
pub(super) type Work<'a> = dyn Fn(Origin<'_>, &mut Vec<u8>) -> Result<()> + Sync + 'a;
/// Takes a record with its result.
pub(super) type Take<'a, O> = dyn FnMut(&mut O, Origin<'_>, &[u8]) -> Result<()> + Send + 'a;

pub(super) struct Stream<'a, O> {
    pub(super) spelling: Spelling,
    pub(super) field: Option<Field>,
    pub(super) control: &'a Control,
    pub(super) output: &'a mut O,
    /// The records so far, and those of them that had no result.
    pub(super) read: u64,
    pub(super) bad: u64,
}

/// The results of a run of records: where each ends in the bytes, or its error.
#[derive(Default)]
struct Results {
    bytes: Vec<u8>,
    ends: Vec<Result<usize, Box<Error>>>,
}

impl<O: Output> Stream<'_, O> {
    pub(super) fn run(
        &mut self,
        files: &[PathBuf],
        work: &Work<'_>,
        take: &mut Take<'_, O>,
    ) -> Result<()> {
        (0..files.len()).try_for_each(|file| self.run_file(files, file, work, take))
    }

    /// Each batch is read while the one before is worked on.
    fn run_file(
        &mut self,
        files: &[PathBuf],
        file: usize,
        work: &Work<'_>,
        take: &mut Take<'_, O>,
    ) -> Result<()> {
        let mut collection = Collection::open(&files[file], self.spelling, self.field.clone())?;
        let name = collection.name().to_owned();
        let size = files[file].metadata().map_or(0, |about| about.len());
        let several = files.len() > 1;
        let mut done = 0;
        let mut next = collection.batch(BATCH_BYTES)?;
        while let Some(batch) = next {
            self.control.check()?;
            if let Some(header) = collection.header() {
                self.output.header(header)?;
            }
            let origin = |at| Origin { entry: batch.get(at), file, file_name: &name, several };
            let answer = || self.hand_on(&origin, compute(&batch, &origin, work), take);
            let (answered, read) = rayon::join(answer, || collection.batch(BATCH_BYTES));
            next = answered.and(read)?;
            done += BATCH_BYTES as u64;
            if done < size {
                self.control.progress(&name, done, size);
            }
        }
        Ok(())
    }

    fn hand_on<'b>(
        &mut self,
        origin: &impl Fn(usize) -> Origin<'b>,
        results: Vec<Results>,
        take: &mut Take<'_, O>,
    ) -> Result<()> {
        let mut origins = (0..).map(origin);
        let handed = results.into_iter().try_for_each(|Results { bytes, ends }| {
            let mut start = 0;
            ends.into_iter().zip(&mut origins).try_for_each(|(end, origin)| {
                match end {
                    Ok(end) => {
                        take(self.output, origin, &bytes[start..end])?;
                        start = end;
                    }
                    Err(error) => self.refuse(origin, *error)?,
                }
                self.read += 1;
                Ok(())
            })
        });
        self.output.flush().and(handed)
    }

    /// Tells of a record without a result, unless no later record can have one either.
    fn refuse(&mut self, origin: Origin<'_>, error: Error) -> Result<()> {
        if error.is_limit() && matches!(self.control.check(), Err(Stop::Time | Stop::Cancelled)) {
            return Err(error);
        }
        self.bad += 1;
        self.output.refused(origin, &error)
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
