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
use super::manifest::Entry;
use super::sweep::Sweep;
use crate::index::{CosetRows, Cut};
use crate::packed::{Buffer, hash};
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Control, Stop};

const MAGIC: &[u8] = b"ORBITRYR\x01\0\0\0\0\0\0\0";
/// The chunks of a plane that a thread takes at a time.
const TASK_CHUNKS: usize = 1 << 13;
/// A plane larger than this is not all in cache.
const CACHED_BYTES: usize = 1 << 18;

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
    pub(super) fn new(puzzle: &'a Puzzle, cut: Cut, control: &Control) -> Result<Self, Stop> {
        let rows = CosetRows::new(cut, control)?;
        let words = (rows.len() * rows.row_chunks()).div_ceil(2) + CosetRows::WINDOW / 8;
        if words * 16 + rows.len() * 6 + rows.bytes() > control.memory() {
            return Err(Stop::Memory);
        }
        let (mut seen, spare) = (Buffer::zeroed(words)?, Buffer::zeroed(words)?);
        let (mut filled, mut fresh) = (vec![0; rows.len()], vec![false; rows.len()]);
        cast_slice_mut::<u64, u32>(&mut seen)[0] = 1;
        (filled[0], fresh[0]) = (1, true);
        Ok(Self { puzzle, rows, seen, spare, filled, fresh, depth: 0 })
    }
}

impl Sweep for RowSweep<'_> {
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let (rows, fresh) = (&self.rows, &self.fresh);
        let (width, seen) = (rows.row_chunks(), cast_slice::<u64, u32>(&self.seen));
        let (task, done) = (TASK_CHUNKS.div_ceil(width), AtomicUsize::new(0));
        let mut gaining = vec![false; rows.len()];
        let planes = cast_slice_mut(&mut self.spare).par_chunks_mut(task * width);
        let marks = self.filled.par_chunks_mut(task).zip(gaining.par_chunks_mut(task));
        let counts = planes.zip(marks).enumerate().map(|(index, (next, (filled, gaining)))| {
            control.check()?;
            control.progress(stage, done.fetch_add(task, Relaxed) as u64, rows.len() as u64);
            let (mut keys, mut states, end) = (0, 0, index * task + filled.len());
            for (row, next, filled, gaining) in
                itertools::izip!(index * task.., next.chunks_mut(width), filled, gaining)
            {
                let open = (*filled as usize) < rows.row_states();
                if open && row + 1 < end && size_of_val(seen) > CACHED_BYTES {
                    rows.prefetch(row + 1, seen, fresh);
                }
                match open.then(|| rows.gather(row, seen, fresh, next)).flatten() {
                    Some(gained) => {
                        (*filled, *gaining) = (*filled + gained, gained > 0);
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
            (self.fresh, self.depth) = (gaining, self.depth + 1);
        }
        Ok(Census { keys, states: states.into() })
    }

    /// The number of states is known, so the search ends without a step that finds nothing, and
    /// `spare` lacks just the last layer.
    fn farthest(&self, limit: usize) -> Result<Vec<Vec<u64>>, SearchError> {
        let [seen, before] = [&self.seen, &self.spare].map(|plane| cast_slice::<u64, u32>(plane));
        let width = self.rows.row_chunks();
        let chunks = seen.iter().zip(before).map(|(now, before)| now & !before).enumerate();
        let bits = chunks.filter(|&(_, new)| new != 0).flat_map(|(at, new)| {
            (0..32)
                .filter(move |bit| new >> bit & 1 == 1)
                .map(move |bit| (at / width, at % width * 32 + bit))
        });
        let elements = bits.flat_map(|(row, bit)| self.rows.elements(row, bit));
        Ok(elements.map(|element| self.puzzle.key_after(&element)).unique().take(limit).collect())
    }

    fn layout(&self) -> u64 {
        let (rows, bits) = (self.rows.len(), self.rows.row_chunks() * 32);
        let sample =
            (0..rows).step_by(rows.div_ceil(64)).flat_map(|row| self.rows.elements(row, 0).next());
        let keys = sample.flat_map(|element| self.puzzle.key_after(&element));
        // The planes are saved as they lie in memory, so the byte order is part of the layout.
        let sizes = [rows, bits, self.rows.row_states(), 1usize.to_le()].map(|n| n as u64);
        hash(&keys.chain(sizes).collect_vec())
    }

    fn save(&mut self, folder: &Folder) -> io::Result<(usize, Vec<Entry>)> {
        let mut file = folder.create(format!("{}.marks", self.depth))?;
        let fresh = self.fresh.iter().map(|&fresh| u8::from(fresh)).collect_vec();
        let parts =
            [cast_slice(&self.seen), cast_slice(&self.spare), cast_slice(&self.filled), &fresh];
        [MAGIC].iter().chain(&parts).try_for_each(|part| file.out().write_all(part))?;
        Ok((self.depth, vec![file.finish(0)?]))
    }

    fn load(&mut self, folder: &Folder, depth: usize, _: &[Entry]) -> io::Result<()> {
        let (mut file, mut fresh) =
            (folder.read(&format!("{depth}.marks"))?, vec![0; self.fresh.len()]);
        let (seen, spare) = (cast_slice_mut(&mut self.seen), cast_slice_mut(&mut self.spare));
        let parts =
            [&mut [0; MAGIC.len()], seen, spare, cast_slice_mut(&mut self.filled), &mut fresh];
        parts.into_iter().try_for_each(|part| file.read_exact(part))?;
        (self.depth, self.fresh) = (depth, fresh.iter().map(|&fresh| fresh > 0).collect());
        Ok(())
    }
}
