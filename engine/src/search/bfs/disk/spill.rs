//! The children of a layer that do not fit in memory, as runs on disk.
//!
//! A run is the children of some parents, tray after tray. The trays are split over a few files, so
//! that threads write side by side, and so that each file can go as soon as it has been sieved. They
//! are read back a group at a time, and the checksum of each run's part of a group stays in memory.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::parallel;
use crate::search::bfs::folder::Folder;
use crate::search::bfs::scatter::Dealt;
use crate::search::bfs::summed::damaged;

pub(super) const MAX_FILES: usize = 16;
const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Spill {
    /// The files that are still to be read.
    parts: VecDeque<Part>,
    trays_a_part: usize,
    trays_a_group: usize,
    /// The next group to be read, within the first file.
    next_group: usize,
}

struct Part {
    name: String,
    path: PathBuf,
    /// The length of the file in bytes.
    end: u64,
    runs: Vec<Run>,
}

/// What one file has of one run.
struct Run {
    /// The byte at which its next group starts.
    start: u64,
    /// The words of each tray, and the checksum of each group.
    lengths: Vec<u32>,
    checksums: Vec<u64>,
}

impl Spill {
    /// The groups of so many trays must be shared evenly among the `files`.
    pub(super) fn new(folder: &Folder, files: usize, trays: usize, trays_a_group: usize) -> Self {
        let part = |number| {
            let name = format!("{number}.spill");
            Part { path: folder.path(&name), name, end: 0, runs: Vec::new() }
        };
        let parts = (0..files).map(part).collect();
        Self { parts, trays_a_part: trays / files, trays_a_group, next_group: 0 }
    }

    pub(super) fn write(&mut self, dealt: &Dealt<'_>) -> io::Result<()> {
        let shares = self.parts.iter_mut().zip(dealt.chunks(self.trays_a_part));
        parallel::try_map(shares, |(part, trays)| part.append(trays, self.trays_a_group)).map(drop)
    }

    /// Reads the next group of trays into `buffer`.
    pub(super) fn read<'b>(&mut self, buffer: &'b mut Vec<u64>) -> io::Result<Dealt<'b>> {
        let dealt = self.parts[0].read(self.next_group, self.trays_a_group, buffer)?;
        self.next_group += 1;
        if self.next_group * self.trays_a_group == self.trays_a_part {
            fs::remove_file(&self.parts[0].path)?;
            self.parts.pop_front();
            self.next_group = 0;
        }
        Ok(dealt)
    }
}

impl Part {
    fn append(&mut self, trays: &[Vec<&[u64]>], trays_a_group: usize) -> io::Result<()> {
        let file = match self.runs.is_empty() {
            true => File::create(&self.path)?,
            false => File::options().append(true).open(&self.path)?,
        };
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        let start = self.end;
        let mut checksums = Vec::with_capacity(trays.len() / trays_a_group);
        for group in trays.chunks(trays_a_group) {
            let mut hash = Xxh3Default::new();
            for bytes in group.iter().flatten().map(|keys| cast_slice(keys)) {
                file.write_all(bytes)?;
                hash.update(bytes);
                self.end += bytes.len() as u64;
            }
            checksums.push(hash.digest());
        }
        let words = |pages: &Vec<&[u64]>| pages.iter().map(|keys| keys.len() as u32).sum();
        self.runs.push(Run { start, lengths: trays.iter().map(words).collect(), checksums });
        file.flush()
    }

    fn read<'b>(
        &mut self,
        group: usize,
        trays_a_group: usize,
        buffer: &'b mut Vec<u64>,
    ) -> io::Result<Dealt<'b>> {
        let trays = group * trays_a_group..(group + 1) * trays_a_group;
        let words =
            |run: &Run| run.lengths[trays.clone()].iter().map(|&own| own as usize).sum::<usize>();
        let total = self.runs.iter().map(words).sum::<usize>();
        buffer.reserve_exact(total.saturating_sub(buffer.len()));
        buffer.resize(total.max(buffer.len()), 0);

        let mut rest = &mut buffer[..];
        let spaces = self.runs.iter().filter_map(|run| rest.split_off_mut(..words(run)));
        let spaces = spaces.collect_vec();
        self.runs.par_iter_mut().zip(spaces).try_for_each(|(run, space)| {
            let bytes = cast_slice_mut(space);
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(run.start))?;
            file.read_exact(bytes)?;
            run.start += bytes.len() as u64;
            let is_sound = xxh3_64(bytes) == run.checksums[group];
            is_sound.then_some(()).ok_or_else(|| damaged(&self.name, "its checksum is wrong"))
        })?;

        let mut dealt = vec![Vec::new(); trays_a_group];
        let mut rest = &buffer[..];
        for run in &self.runs {
            for (tray, &length) in dealt.iter_mut().zip(&run.lengths[trays.clone()]) {
                tray.extend(rest.split_off(..length as usize));
            }
        }
        Ok(dealt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::bfs::team::Team;

    #[test]
    fn runs_come_back_by_tray_and_a_flipped_bit_anywhere_is_noticed() {
        let path = tempfile::tempdir().unwrap();
        let (folder, _) = Folder::open(path.path(), 0, &Team::default()).unwrap();
        let runs: [Dealt<'_>; 2] = [
            vec![vec![&[1, 2], &[3]], vec![], vec![&[4]], vec![&[5]]],
            vec![vec![&[6]], vec![&[7]], vec![], vec![&[8, 9]]],
        ];
        let read_back = |damage: &dyn Fn(&mut [u8])| {
            let mut spill = Spill::new(&folder, 1, 4, 2);
            runs.iter().for_each(|run| spill.write(run).unwrap());
            let mut bytes = fs::read(folder.path("0.spill")).unwrap();
            damage(&mut bytes);
            fs::write(folder.path("0.spill"), bytes).unwrap();
            let joined = |dealt: Dealt<'_>| dealt.iter().map(|tray| tray.concat()).collect_vec();
            let groups = (0..2).map(|_| spill.read(&mut Vec::new()).map(joined));
            groups.flatten_ok().collect::<io::Result<Vec<_>>>()
        };
        assert_eq!(read_back(&|_| ()).unwrap(), [&[1, 2, 3, 6][..], &[7], &[4], &[5, 8, 9]]);
        for at in 0..9 * 8 {
            let error = read_back(&|bytes| bytes[at] ^= 1).unwrap_err();
            assert!(error.to_string().starts_with("0.spill is damaged"));
        }
    }
}
