//! Breadth-first search over rows of cosets, at two bits a state.
//!
//! One plane holds the states within the current distance. Each row of the other is made from it,
//! by one thread, and then the planes change places. No write is shared, so none is atomic.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use super::census::Census;
use super::folder::Folder;
use super::graph::Keys;
use super::manifest::Entry;
use super::sweep::Sweep;
use crate::index::CosetRows;
use crate::packed::{Buffer, hash};
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Control, Stop};

const MAGIC: &[u8] = b"ORBITRYR\x01\0\0\0\0\0\0\0";
/// The chunks of a plane that a thread takes at a time.
const TASK_CHUNKS: usize = 1 << 13;
/// A plane larger than this is not all in cache.
const CACHED_BYTES: usize = 1 << 18;
/// The rows, and the bits of a row, whose states stand for the layout.
const SAMPLES: usize = 64;

pub(super) struct RowSweep<'a> {
    puzzle: &'a Puzzle,
    rows: CosetRows,
    seen: Buffer,
    /// Holds the plane before `seen`.
    spare: Buffer,
    /// The states of each row in `seen`.
    filled: Vec<u32>,
    /// Whether each row has states in the last layer.
    fresh: Vec<bool>,
    depth: usize,
}

impl<'a> RowSweep<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        rows: CosetRows,
        control: &Control,
    ) -> Result<Self, Stop> {
        let words = (rows.len() * rows.row_chunks()).div_ceil(2) + CosetRows::WINDOW / 8;
        if words * 16 + rows.len() * 6 + rows.bytes() > control.memory() {
            return Err(Stop::Memory);
        }
        let mut seen = Buffer::zeroed(words)?;
        let spare = Buffer::zeroed(words)?;
        let mut filled = vec![0; rows.len()];
        let mut fresh = vec![false; rows.len()];
        cast_slice_mut::<u64, u32>(&mut seen)[0] = 1;
        filled[0] = 1;
        fresh[0] = true;
        Ok(Self { puzzle, rows, seen, spare, filled, fresh, depth: 0 })
    }
}

impl Sweep for RowSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let Self { rows, fresh, .. } = self;
        let width = rows.row_chunks();
        let seen = cast_slice::<u64, u32>(&self.seen);
        let task = TASK_CHUNKS.div_ceil(width);
        let done = AtomicUsize::new(0);
        let mut gaining = vec![false; rows.len()];
        let planes = cast_slice_mut(&mut self.spare).par_chunks_mut(task * width);
        let marks = self.filled.par_chunks_mut(task).zip(gaining.par_chunks_mut(task));
        let counts = planes.zip(marks).enumerate().map(|(index, (next, (filled, gaining)))| {
            control.check()?;
            control.progress(stage, done.fetch_add(task, Relaxed) as u64, rows.len() as u64);
            let mut keys = 0;
            let mut states = 0;
            let end = index * task + filled.len();
            for (row, next, filled, gaining) in
                itertools::izip!(index * task.., next.chunks_mut(width), filled, gaining)
            {
                let open = (*filled as usize) < rows.row_states();
                if open && row + 1 < end && size_of_val(seen) > CACHED_BYTES {
                    rows.prefetch(row + 1, seen, fresh);
                }
                match open.then(|| rows.gather(row, seen, fresh, next)).flatten() {
                    Some(gained) => {
                        *filled += gained;
                        *gaining = gained > 0;
                        keys += u64::from(gained);
                        states += u64::from(gained) * u64::from(rows.weight(row));
                    }
                    None if fresh[row] => next.copy_from_slice(&seen[row * width..][..width]),
                    None => {}
                }
            }
            Ok((keys, states))
        });
        let (keys, states) =
            counts.try_reduce(|| (0, 0), |a, b| Ok::<_, Stop>((a.0 + b.0, a.1 + b.1)))?;
        if keys > 0 {
            std::mem::swap(&mut self.seen, &mut self.spare);
            self.fresh = gaining;
            self.depth += 1;
        }
        Ok(Census { keys, states: states.into() })
    }

    /// The number of states is known, so the search ends without a step that finds nothing, and
    /// `spare` lacks just the last layer.
    fn farthest(&self, _: usize) -> Result<Keys<'_>, SearchError> {
        let [seen, before] = [&self.seen, &self.spare].map(|plane| cast_slice::<u64, u32>(plane));
        let width = self.rows.row_chunks();
        let chunks = seen.iter().zip(before).map(|(now, before)| now & !before).enumerate();
        let bits = chunks.filter(|&(_, new)| new != 0).flat_map(move |(at, new)| {
            (0..32)
                .filter(move |bit| new >> bit & 1 == 1)
                .map(move |bit| (at / width, at % width * 32 + bit))
        });
        let elements = bits.flat_map(|(row, bit)| self.rows.elements(row, bit));
        Ok(Box::new(elements.map(|element| self.puzzle.key_after(&element)).unique()))
    }

    fn sample(&self) -> Result<u64, Stop> {
        let rows = self.rows.len();
        let bits = self.rows.row_chunks() * 32;
        let places = (0..rows).step_by(rows.div_ceil(SAMPLES)).map(|row| (row, 0));
        let places = places.chain(
            self.rows.bits().step_by(self.rows.row_states().div_ceil(SAMPLES)).map(|bit| (0, bit)),
        );
        let sample = places.flat_map(|(row, bit)| self.rows.elements(row, bit).next());
        let keys = sample.flat_map(|element| self.puzzle.key_after(&element));
        // The planes are saved as they lie in memory, so the byte order is part of the layout.
        let sizes = [rows, bits, self.rows.row_states(), 1usize.to_le()].map(|n| n as u64);
        Ok(hash(&keys.chain(sizes).collect_vec()))
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        let mut file = folder.create(self.depth, "marks")?;
        let fresh = self.fresh.iter().map(|&fresh| u8::from(fresh)).collect_vec();
        let parts =
            [cast_slice(&self.seen), cast_slice(&self.spare), cast_slice(&self.filled), &fresh];
        [MAGIC].iter().chain(&parts).try_for_each(|part| file.write_all(part))?;
        Ok((self.depth, vec![file.finish(0)?]))
    }

    fn load(&mut self, folder: &Folder, depth: usize, files: &[Entry]) -> io::Result<()> {
        let mut file = folder.read(&files[0]);
        let mut fresh = vec![0; self.fresh.len()];
        let seen = cast_slice_mut(&mut self.seen);
        let spare = cast_slice_mut(&mut self.spare);
        let parts =
            [&mut [0; MAGIC.len()], seen, spare, cast_slice_mut(&mut self.filled), &mut fresh];
        parts.into_iter().try_for_each(|part| file.read_exact(part))?;
        self.depth = depth;
        self.fresh = fresh.into_iter().map(|fresh| fresh > 0).collect();
        file.finish()
    }
}
