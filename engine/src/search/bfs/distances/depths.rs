//! The depth of each place of an index, in as few bits as the deepest needs.
//!
//! A place holds its depth plus one, or zero if it has none. While the search runs, each bit of that
//! number is in a plane of its own, so a layer is added a chunk of 32 places at a time, and a plane only
//! when the depth doubles. Afterwards the planes are transposed in squares, so that a lookup reads one
//! line of memory. With three bits for each of the chunks `a`, `b`, `c`, …:
//!
//! ```text
//! a0 b0 c0 d0 …        a0 a1 a2 d0 …
//! a1 b1 c1 d1 …   to   b0 b1 b2 e0 …
//! a2 b2 c2 d2 …        c0 c1 c2 f0 …
//! ```

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use crate::packed::{Buffer, prefetch};
use crate::search::bfs::marks::push_ranks;
use crate::{Stop, parallel};

/// The chunks of 32 places that a thread takes at a time.
const TASK: usize = 1 << 12;
/// The chunks past the last that a plane has, so that its last square is whole.
const SPARE: usize = usize::BITS as usize;

/// The depths that a search has found so far.
pub(in super::super) struct DepthPlanes {
    chunks: usize,
    /// The lowest bit first.
    planes: Vec<Buffer>,
    /// The bytes that they may take.
    room: usize,
    layers: usize,
}

/// The depths of a search that has ended.
pub(in super::super) struct Depths(DepthPlanes);

/// Takes the bits of some places, with the position of their first chunk.
type Add<'a> = dyn FnMut(usize, &[u32]) + 'a;

impl DepthPlanes {
    pub(super) fn new(places: u64, room: usize) -> Self {
        Self { chunks: places.div_ceil(64) as usize * 2, planes: Vec::new(), room, layers: 0 }
    }

    /// Adds the next layer. For each range of chunks, `places` passes on those that are in it. Any
    /// that have a depth already keep it.
    pub(in super::super) fn add(
        &mut self,
        places: impl Fn(Range<usize>, &mut Add<'_>) + Sync,
    ) -> Result<(), Stop> {
        let number = self.layers + 1;
        if number.is_power_of_two() {
            if (self.planes.len() + 1) * self.chunks * 4 > self.room {
                return Err(Stop::Memory);
            }
            self.planes.push(Buffer::zeroed((self.chunks + SPARE) / 2)?);
        }
        let mut tasks = (0..self.chunks.div_ceil(TASK)).map(|_| Vec::new()).collect_vec();
        for plane in &mut self.planes {
            let parts = cast_slice_mut::<_, u32>(plane)[..self.chunks].chunks_mut(TASK);
            tasks.iter_mut().zip(parts).for_each(|(task, part)| task.push(part));
        }
        tasks.into_par_iter().enumerate().for_each_init(Vec::new, |new, (task, mut planes)| {
            let start = task * TASK;
            places(start..start + planes[0].len(), &mut |first, bits| {
                bits.clone_into(new);
                for plane in &planes {
                    new.iter_mut().zip(&plane[first - start..]).for_each(|(new, old)| *new &= !old);
                }
                for (_, plane) in (0..).zip(&mut planes).filter(|(bit, _)| number >> bit & 1 == 1) {
                    plane[first - start..].iter_mut().zip(&*new).for_each(|(own, new)| *own |= new);
                }
            });
        });
        self.layers = number;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Depths {
        let side = self.planes.len();
        for (low, high) in (0..side).tuple_combinations() {
            let (lower, higher) = self.planes.split_at_mut(high);
            let [lower, higher] = [&mut lower[low], &mut higher[0]]
                .map(|plane| cast_slice_mut::<_, u32>(plane).chunks_exact_mut(side));
            lower.zip(higher).for_each(|(a, b)| std::mem::swap(&mut a[high], &mut b[low]));
        }
        Depths(self)
    }
}

impl Depths {
    pub(super) fn layers(&self) -> usize {
        self.0.layers
    }

    /// The bits of a chunk's numbers, the lowest first.
    #[inline]
    fn bits(&self, chunk: usize) -> &[u32] {
        let planes = &self.0.planes;
        let row = chunk % planes.len();
        &cast_slice(&planes[row])[chunk - row..][..planes.len()]
    }

    /// The depth of each of `places`. They are all fetched first, so that many can miss the cache at once.
    pub(super) fn get(&self, places: &[Option<u64>]) -> Vec<Option<usize>> {
        let bits = |place: u64| (self.bits((place / 32) as usize), place % 32);
        let found = places.iter().map(|place| place.map(bits)).collect_vec();
        found.iter().flatten().for_each(|(bits, _)| prefetch(&bits[0]));
        let depth = |(bits, lane): (&[u32], u64)| {
            let number = bits.iter().rfold(0, |number, own| number << 1 | own >> lane & 1);
            (number as usize).checked_sub(1)
        };
        found.into_iter().map(|own| depth(own?)).collect()
    }

    /// What `visit` makes of the places at `depth`, which it is given in increasing runs on all threads.
    pub(super) fn layer(
        &self,
        depth: usize,
        visit: impl Fn(&[u64]) -> Result<Vec<u64>, Stop> + Sync,
    ) -> Result<Vec<u64>, Stop> {
        let chunks = self.0.chunks;
        let agree = |found: u32, (bit, own): (usize, &u32)| {
            found & if (depth + 1) >> bit & 1 == 1 { *own } else { !own }
        };
        let parts = parallel::try_map((0..chunks).step_by(TASK), |start| {
            let mut places = Vec::new();
            for chunk in start..chunks.min(start + TASK) {
                let found = self.bits(chunk).iter().enumerate().fold(u32::MAX, agree);
                push_ranks(chunk, found, &mut places);
            }
            visit(&places)
        });
        Ok(parts?.concat())
    }
}
