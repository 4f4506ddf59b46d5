//! TopSpin: a ring of pieces that passes over a turntable.

use std::iter::once;

use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Motion, Puzzle};

use super::necklace::ring;
use super::{number, pair};
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

/// A ring that also turns back, and whose first `width` pieces can be reversed.
pub(super) fn turntable(size: usize, width: usize) -> Result<Puzzle> {
    let ring = ring(size)?.generator("R", Cycles::new(once(0..size))?);
    let middle = (width % 2 == 1).then_some(width / 2);
    let reversal = Motion::from(Gather::new((0..width).rev())?).gripping(middle);
    Ok(ring.generator("X", reversal).build()?)
}

pub(crate) struct TopSpin;

impl Plugin for TopSpin {
    fn about(&self) -> About {
        About::new("topspin", "N,K", "L and R rotate a ring of N pieces; X reverses the first K")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (size, width) = pair(arguments);
        let size = number("N", size, 2..=Puzzle::MAX_SLOTS)?;
        shape.permutation(turntable(size, number("K", width, 2..=size)?)?)
    }
}
