//! The depth of each place of an index, in as few bits as the deepest needs.
//!
//! A place holds its depth plus one, or zero if it has none. Each bit of that number is in a plane of its
//! own, so a layer is added 32 places at a time, and a plane only when the depth doubles.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use crate::packed::{Buffer, prefetch};
use crate::{Stop, parallel};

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

    /// The depth of each of `places`. The bits of each are fetched while the next is being found.
    pub(super) fn get(&self, places: impl Iterator<Item = Option<u64>>) -> Vec<Option<usize>> {
        let planes = self.planes.iter().map(|plane| cast_slice::<_, u32>(plane)).collect_vec();
        let chunks = |place: u64| planes.iter().map(move |plane| &plane[(place / 32) as usize]);
        let fetch =
            |place: &Option<u64>| place.iter().for_each(|&own| chunks(own).for_each(prefetch));
        let depth = |place: u64| {
            let bits = chunks(place).rev().map(|chunk| chunk >> (place % 32) & 1);
            bits.fold(0, |number, bit| number << 1 | bit as usize).checked_sub(1)
        };
        let places = places.inspect(fetch).collect_vec();
        places.into_iter().map(|place| depth(place?)).collect()
    }

    /// What `visit` makes of the places at `depth`, which it is given in increasing runs on all threads.
    pub(super) fn layer(
        &self,
        depth: usize,
        visit: impl Fn(&[u64]) -> Result<Vec<u64>, Stop> + Sync,
    ) -> Result<Vec<u64>, Stop> {
        let parts = parallel::try_map((0..self.chunks).step_by(TASK), |start| {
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
            visit(&places.collect_vec())
        });
        Ok(parts?.concat())
    }
}
