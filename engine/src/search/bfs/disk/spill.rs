//! The children of a layer that do not fit in memory, as runs on disk.
//!
//! A run is the children of some parents, tray after tray. The trays are split over a few files, so
//! that threads write side by side, and so that each file can go as soon as it has been sieved.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use crate::search::bfs::folder::Folder;
use crate::search::bfs::scatter::Dealt;

pub(super) const MAX_FILES: usize = 16;

pub(super) struct Spill {
    parts: Vec<Part>,
    trays_a_part: usize,
}

struct Part {
    path: PathBuf,
    /// The length of the file in words.
    end: u64,
    /// For each run, the word at which its next tray starts, and the words of each tray.
    runs: Vec<(u64, Vec<u32>)>,
}

impl Spill {
    pub(super) fn new(folder: &Folder, files: usize, trays: usize) -> Self {
        let part =
            |at| Part { path: folder.path(&format!("{at}.spill")), end: 0, runs: Vec::new() };
        Self { parts: (0..files).map(part).collect(), trays_a_part: trays / files }
    }

    pub(super) fn write(&mut self, dealt: &Dealt<'_>) -> io::Result<()> {
        self.parts.par_iter_mut().zip(dealt.par_chunks(self.trays_a_part)).try_for_each(
            |(part, trays)| {
                let first = part.runs.is_empty();
                let file = File::options()
                    .create(true)
                    .write(true)
                    .truncate(first)
                    .append(!first)
                    .open(&part.path)?;
                let mut file = BufWriter::with_capacity(1 << 18, file);
                trays.iter().flatten().try_for_each(|keys| file.write_all(cast_slice(keys)))?;
                let lengths = trays
                    .iter()
                    .map(|runs| runs.iter().map(|keys| keys.len() as u32).sum())
                    .collect_vec();
                let words = lengths.iter().map(|&words| u64::from(words)).sum::<u64>();
                part.runs.push((part.end, lengths));
                part.end += words;
                file.flush()
            },
        )
    }

    /// Reads the next `trays`, which lie in one file, into `buffer`.
    pub(super) fn read<'b>(
        &mut self,
        trays: Range<usize>,
        buffer: &'b mut Vec<u64>,
    ) -> io::Result<Dealt<'b>> {
        let Part { path, runs, .. } = &mut self.parts[trays.start / self.trays_a_part];
        let first = trays.start % self.trays_a_part;
        let within = first..first + trays.len();
        let words = |lengths: &[u32]| {
            lengths[within.clone()].iter().map(|&words| words as usize).sum::<usize>()
        };
        let total = runs.iter().map(|run| words(&run.1)).sum::<usize>();
        buffer.reserve_exact(total.saturating_sub(buffer.len()));
        buffer.resize(total.max(buffer.len()), 0);
        let mut rest = &mut buffer[..];
        let spaces =
            runs.iter().filter_map(|run| rest.split_off_mut(..words(&run.1))).collect_vec();
        runs.par_iter_mut().zip(spaces).try_for_each(|((start, _), space)| {
            let mut file = File::open(&path)?;
            file.seek(SeekFrom::Start(8 * std::mem::replace(start, *start + space.len() as u64)))?;
            file.read_exact(cast_slice_mut(space))
        })?;
        if within.end == self.trays_a_part && !runs.is_empty() {
            fs::remove_file(path)?;
        }
        let (mut dealt, mut rest) = (vec![Vec::new(); trays.len()], &buffer[..]);
        for (_, lengths) in runs {
            for (tray, &length) in dealt.iter_mut().zip(&lengths[within.clone()]) {
                tray.extend(rest.split_off(..length as usize));
            }
        }
        Ok(dealt)
    }
}
