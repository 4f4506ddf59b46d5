//! The depth of each place of an index, in as few bits as the deepest needs.
//!
//! A place holds its depth plus one, or zero if it has none. Each bit of that number is in a plane of its
//! own, so a layer is added 32 places at a time, and a plane only when the depth doubles.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use crate::Stop;
use crate::packed::Buffer;

/// The chunks of 32 places that a thread takes at a time.
const TASK: usize = 1 << 12;

pub(in super::super) struct Depths {
    chunks: usize,
    /// The lowest bit first.
    planes: Vec<Buffer>,
    /// The bytes that they may take.
    room: usize,
    layers: usize,
}

/// Takes the bits of some places, with the position of their first chunk.
type Add<'a> = dyn FnMut(usize, &[u32]) + 'a;

impl Depths {
    pub(super) fn new(places: u64, room: usize) -> Self {
        Self { chunks: places.div_ceil(64) as usize * 2, planes: Vec::new(), room, layers: 0 }
    }

    pub(super) fn layers(&self) -> usize {
        self.layers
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
            self.planes.push(Buffer::zeroed(self.chunks / 2)?);
        }
        let mut tasks = (0..self.chunks.div_ceil(TASK)).map(|_| Vec::new()).collect_vec();
        for plane in &mut self.planes {
            let parts = cast_slice_mut::<_, u32>(plane).chunks_mut(TASK);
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

    /// The depth of each of `places`. No load waits for another, so many can miss the cache at once.
    pub(super) fn get(
        &self,
        places: &[Option<u64>],
    ) -> impl Iterator<Item = Option<usize>> + use<> {
        let mut numbers = vec![0; places.len()];
        for (bit, plane) in self.planes.iter().enumerate() {
            let plane: &[u32] = cast_slice(plane);
            for (number, place) in numbers.iter_mut().zip(places) {
                let own = place.map_or(0, |place| plane[(place / 32) as usize] >> (place % 32) & 1);
                *number |= (own as usize) << bit;
            }
        }
        numbers.into_iter().map(|number| number.checked_sub(1))
    }

    /// The places at `depth`, in increasing runs.
    pub(super) fn layer(&self, depth: usize) -> impl ParallelIterator<Item = Vec<u64>> {
        (0..self.chunks).into_par_iter().step_by(TASK).map(move |start| {
            let mut found = vec![u32::MAX; TASK.min(self.chunks - start)];
            for (bit, plane) in self.planes.iter().enumerate() {
                let flip = if (depth + 1) >> bit & 1 == 1 { 0 } else { u32::MAX };
                let plane = &cast_slice::<_, u32>(plane)[start..];
                found.iter_mut().zip(plane).for_each(|(found, own)| *found &= own ^ flip);
            }
            let chunks = found.into_iter().zip(start as u64..).filter(|&(bits, _)| bits != 0);
            let places = chunks.flat_map(|(bits, chunk)| {
                (0..32).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| chunk * 32 + bit)
            });
            places.collect()
        })
    }
}
