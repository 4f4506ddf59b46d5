//! Sorts whole files of states into classes, on all threads.
//!
//! ```
//! use orbitry_engine::Control;
//! use orbitry_plugins::collections::{Collections, Origin, Output};
//! use orbitry_plugins::{CanonOptions, Error, Registry, Result, Shape};
//!
//! struct Lines(Vec<usize>);
//!
//! impl Output for Lines {
//!     fn refused(&mut self, origin: Origin<'_>, error: &Error) -> Result<()> {
//!         Err(Error::input(error).at(origin.file_name, Some(origin.entry.line)))
//!     }
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("necklaces.txt");
//! std::fs::write(&file, "aabb\nabab\nabba\n")?;
//! let control = Control::default();
//! let necklace = Registry::builtin().open("necklace:4", &Shape::default())?;
//! let canon = necklace.canon(&CanonOptions::default(), &control)?;
//! let mut firsts = Lines(Vec::new());
//! Collections::new(&*canon, None, &mut firsts, &control)
//!     .unique(&[file], |firsts, origin, _| Ok(firsts.0.push(origin.entry.line)))?;
//! assert_eq!(firsts.0, [1, 2]);
//! # Ok::<(), Error>(())
//! ```

mod classes;
mod stream;

use std::path::{Path, PathBuf};

use orbitry_engine::Control;

use self::classes::{ClassTable, make_room, pack, unpack};
use self::stream::{Stream, Take};
use crate::formats::{Entry, Field};
use crate::{Canon, Error, Result};

/// While classes are kept, finding the forms has one of this many parts of the memory.
const FORMS_SHARE: usize = 8;

/// A record, and where it is from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Origin<'a> {
    /// The record.
    pub entry: Entry<'a>,
    /// The position of its file.
    pub file: usize,
    /// What errors call that file.
    pub file_name: &'a str,
    /// Whether there are several files.
    pub several: bool,
}

/// Where results go. It is told of the records in their order, and any error of its ends the job.
pub trait Output: Send {
    /// A record has no result. The rest are still worked on.
    fn refused(&mut self, origin: Origin<'_>, error: &Error) -> Result<()>;

    /// The records to come lie under this line of names.
    fn header(&mut self, _header: &str) -> Result<()> {
        Ok(())
    }

    /// A batch of records has ended.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A class, as a packed canonical form.
#[derive(Clone, Copy, Debug)]
pub struct Class<'a>(&'a [u8]);

impl Class<'_> {
    /// The canonical form.
    pub fn form(self) -> String {
        unpack(self.0)
    }
}

/// A record of some class. Members sort by class, and then as they were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Member {
    /// The number of the class. They count from 0, as they were first met.
    pub class: u32,
    /// The position of its file.
    pub file: u32,
    /// Its line.
    pub line: usize,
}

/// How much has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The records.
    pub read: u64,
    /// Those that were refused.
    pub bad: u64,
    /// The classes among the others, for a job that sorts them.
    pub classes: usize,
}

/// The jobs on collections. Each fails if a file cannot be read, at a limit, or if its output does.
pub struct Collections<'a, O> {
    canon: &'a dyn Canon,
    stream: Stream<'a, O>,
    classes: ClassTable,
}

impl<'a, O: Output> Collections<'a, O> {
    /// Jobs on the states in the records, or in their `field`.
    pub fn new(
        canon: &'a dyn Canon,
        field: Option<Field>,
        output: &'a mut O,
        control: &'a Control,
    ) -> Self {
        let stream = Stream { spelling: canon.spelling(), field, control, output, read: 0, bad: 0 };
        Self { canon, stream, classes: ClassTable::default() }
    }

    /// How much the jobs so far have read.
    pub fn tally(&self) -> Tally {
        Tally { read: self.stream.read, bad: self.stream.bad, classes: self.classes.len() }
    }

    /// Has `work` append a result for each record, on any thread and within the limits that it is
    /// given, and passes each result to `take`.
    pub fn map(
        &mut self,
        files: &[PathBuf],
        work: impl Fn(Origin<'_>, &mut Vec<u8>, &Control) -> Result<()> + Sync,
        mut take: impl FnMut(&mut O, Origin<'_>, &[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let control = for_one_thread(self.stream.control, 1);
        self.stream.run(files, &|origin, out| work(origin, out, &control), &mut take)
    }

    /// Passes `first` the first record of each class.
    pub fn unique(
        &mut self,
        files: &[PathBuf],
        mut first: impl FnMut(&mut O, Origin<'_>, Class<'_>) -> Result<()> + Send,
    ) -> Result<()> {
        let memory = self.memory();
        let Self { canon, stream, classes } = self;
        keys(*canon, stream, files, &mut |output, origin, key| {
            let (_, is_new) = classes.insert(key, memory)?;
            if is_new { first(output, origin, Class(key)) } else { Ok(()) }
        })
    }

    /// Every record, sorted by class.
    pub fn members(&mut self, files: &[PathBuf]) -> Result<Vec<Member>> {
        let memory = self.memory();
        let Self { canon, stream, classes } = self;
        let mut members = Vec::<Member>::new();
        keys(*canon, stream, files, &mut |_, origin, key| {
            let room = memory.saturating_sub(members.capacity() * size_of::<Member>() / 8 * 9);
            let (class, _) = classes.insert(key, room)?;
            make_room(&mut members, 1);
            members.push(Member { class, file: origin.file as u32, line: origin.entry.line });
            Ok(())
        })?;
        members.sort_unstable();
        Ok(members)
    }

    /// Passes `pair` each record of `files` with the line of each record of its class in `other`.
    pub fn against(
        &mut self,
        files: &[PathBuf],
        other: &Path,
        mut pair: impl FnMut(&mut O, Origin<'_>, usize) -> Result<()> + Send,
    ) -> Result<()> {
        let others = self.members(&[other.to_owned()])?;
        let memory = self.memory().saturating_sub(others.capacity() * size_of::<Member>());
        let Self { canon, stream, classes } = self;
        keys(*canon, stream, files, &mut |output, origin, key| {
            let (class, _) = classes.insert(key, memory)?;
            let onwards = &others[others.partition_point(|own| own.class < class)..];
            let mut alike = onwards.iter().take_while(|own| own.class == class);
            alike.try_for_each(|member| pair(output, origin, member.line))
        })
    }

    /// The memory for the classes.
    fn memory(&self) -> usize {
        self.stream.control.memory() / FORMS_SHARE * (FORMS_SHARE - 1)
    }
}

/// Passes `take` each record with its packed form.
fn keys<O: Output>(
    canon: &dyn Canon,
    stream: &mut Stream<'_, O>,
    files: &[PathBuf],
    take: &mut Take<'_, O>,
) -> Result<()> {
    let control = for_one_thread(stream.control, FORMS_SHARE);
    let key = |origin: Origin<'_>, out: &mut Vec<u8>| {
        let start = out.len();
        canon.form(&origin.entry.state()?, out, &control).map(|()| pack(out, start))
    };
    stream.run(files, &key, take)
}

/// A thread's share of one of so many `parts` of the memory.
fn for_one_thread(control: &Control, parts: usize) -> Control {
    control.clone().with_memory(control.memory() / parts / rayon::current_num_threads())
}
