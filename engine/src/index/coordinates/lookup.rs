//! From keys to the coordinates of one of their images, without making the image.
//!
//! A table bounds a state by any state that is as far from the goal: its images under symmetries
//! (*regular* lookups), and those of its inverse (*dual* lookups). Both take a code in a slot to a
//! code in a slot. So each lookup has its own table of what a field of the key adds to the sums of
//! all the coordinates, and those sums fill one vector.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, prelude::*, u32x4};

use super::{Coordinate, StateSpace};
use crate::puzzle::Listed;

/// The most coordinates, with a partner: their sums fill one vector.
pub(super) const MAX_COORDINATES: usize = 4;
/// The keys whose sums are taken together, and then hashed, so that the cache misses overlap.
const GROUP: usize = 32;

/// The value of each coordinate, the one with rows first and a partner last.
pub(crate) type Values = [u16; MAX_COORDINATES];

type Sums = [u32; MAX_COORDINATES];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Regular,
    Dual,
}

/// For each word of a key, the fields that count.
pub(super) struct Lookup(Vec<Vec<Field>>);

struct Field {
    shift: u32,
    /// What each of its values adds. Their number is a power of two.
    weights: Box<[Sums]>,
}

impl Lookup {
    pub(super) fn new(
        space: &StateSpace<'_>,
        side: Side,
        symmetry: &Listed,
        coordinates: &[Coordinate],
    ) -> Self {
        let puzzle = space.puzzle;
        let core = puzzle.core();
        let goal = puzzle.goal_codes();
        let weights = |fact| {
            let (slot, code) = if side == Side::Dual { core.inversion(&goal)(&fact) } else { fact };
            let (slot, code) = symmetry.image(core, slot, code);
            from_fn(|lane| coordinates.get(lane).map_or(0, |own| own.weight(puzzle, slot, code)))
        };
        let mut words: Vec<Vec<Field>> = (0..puzzle.layout().words()).map(|_| Vec::new()).collect();
        for slot in 0..core.len() {
            let field = puzzle.layout().field(slot);
            let last = core.part(slot).codes() - 1;
            let weights: Box<[Sums]> =
                (0..=field.mask as u32).map(|code| weights((slot, code.min(last)))).collect();
            if weights.iter().any(|sums| *sums != Sums::default()) {
                words[field.word as usize].push(Field { shift: field.shift, weights });
            }
        }
        Self(words)
    }

    /// Fills `out` with the values of the `chosen` among `keys`, which must be reachable.
    pub(super) fn values(
        &self,
        coordinates: &[Coordinate],
        keys: &[u64],
        chosen: &[u32],
        out: &mut Vec<Values>,
    ) {
        out.clear();
        out.resize(chosen.len(), Values::default());
        for (chosen, out) in chosen.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            let mut sums = [Sums::default(); GROUP];
            dispatch!(Level::new(), simd => self.add(simd, keys, chosen, &mut sums));
            for (coordinate, lane) in coordinates.iter().zip(0..MAX_COORDINATES) {
                for (values, sums) in out.iter_mut().zip(&sums) {
                    values[lane] = coordinate.value(sums[lane]);
                }
            }
        }
    }

    /// Adds up the weights of four keys at a time, which share the work of finding each field.
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, keys: &[u64], chosen: &[u32], out: &mut [Sums]) {
        let words = self.0.len();
        let last = chosen.len() - 1;
        for (first, out) in (0..chosen.len()).step_by(4).zip(out.chunks_exact_mut(4)) {
            let starts: [_; 4] = from_fn(|at| chosen[last.min(first + at)] as usize * words);
            let mut sums = [u32x4::splat(simd, 0); 4];
            for (word, fields) in self.0.iter().enumerate() {
                let held = starts.map(|start| keys[start + word]);
                // None is empty, but saying so lets the compiler drop the check on the index.
                for field in fields.iter().filter(|field| !field.weights.is_empty()) {
                    for (sum, held) in sums.iter_mut().zip(held) {
                        let code = (held >> field.shift) as usize & (field.weights.len() - 1);
                        *sum += u32x4::from_slice(simd, &field.weights[code]);
                    }
                }
            }
            sums.iter().zip(out).for_each(|(sum, out)| sum.store_slice(out));
        }
    }
}
