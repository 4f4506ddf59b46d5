//! What each of the command's outputs makes of the stream of records.

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::classes::{Classes, pack};
use super::stream::{Origin, Stream};
use super::{Canon, FormName};
use crate::engine::{Control, Moves};
use crate::plugins::{self, Form, Result, Witness};
use crate::status::Status;

/// One run of the command.
pub(super) struct Job<'a> {
    pub(super) args: &'a Canon,
    pub(super) canon: &'a dyn plugins::Canon,
    pub(super) moves: &'a Moves,
    pub(super) json: bool,
    /// The limits for one record, and the memory for the classes.
    pub(super) control: Control,
    pub(super) memory: usize,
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

    pub(super) fn forms(&self, stream: &mut Stream<'_>) -> Result<()> {
        let work = |origin: Origin<'_>, out: &mut _| self.answer(origin, out);
        stream.run(&self.args.files, &work, &mut |_, answer, out| Ok(out.write_all(answer)?))
    }

    pub(super) fn unique(&self, stream: &mut Stream<'_>, classes: &mut Classes) -> Result<()> {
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

    pub(super) fn groups(&self, stream: &mut Stream<'_>, classes: &mut Classes) -> Result<()> {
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

    pub(super) fn against(
        &self,
        other: &Path,
        stream: &mut Stream<'_>,
        classes: &mut Classes,
    ) -> Result<()> {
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
