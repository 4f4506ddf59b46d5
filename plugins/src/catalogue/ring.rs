//! Pieces on rings: a necklace, a ring with a turntable, and two rings that cross.

use std::iter::once;

use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Builder, Motion, Puzzle};

use super::{number, pair};
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

/// A ring that `L` rotates, taking the first piece to the end.
fn ring(size: usize) -> Result<Builder> {
    Ok(Puzzle::builder().slots(size).generator("L", Cycles::new([(0..size).rev()])?))
}

/// A ring that also turns back, and whose first `width` pieces can be reversed.
fn turntable(size: usize, width: usize) -> Result<Puzzle> {
    let ring = ring(size)?.generator("R", Cycles::new(once(0..size))?);
    let middle = (width % 2 == 1).then_some(width / 2);
    let reversal = Motion::from(Gather::new((0..width).rev())?).gripping(middle);
    Ok(ring.generator("X", reversal).build()?)
}

pub(crate) struct Necklace;

impl Plugin for Necklace {
    fn about(&self) -> About {
        About::new("necklace", "N", "L rotates a ring of N beads")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.permutation(ring(arguments.number(1..=Puzzle::MAX_SLOTS)?)?.build()?)
    }
}

pub(crate) struct Lrx;

impl Plugin for Lrx {
    fn about(&self) -> About {
        About::new("lrx", "N", "L and R rotate a ring of N pieces, and X swaps the first two")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.permutation(turntable(arguments.number(2..=Puzzle::MAX_SLOTS)?, 2)?)
    }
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

pub(crate) struct HungarianRings;

impl Plugin for HungarianRings {
    fn about(&self) -> About {
        About::new("rings", "[N or N,K]", "L and R turn two rings of N balls that cross K apart")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (size, apart) = pair(arguments);
        let size = match arguments.text() {
            "" => 20,
            _ => number("N", size, 2..=Puzzle::MAX_SLOTS / 2)?,
        };
        let apart = match apart.text() {
            "" => (size / 4).max(1),
            _ => number("K", apart, 1..=size - 1)?,
        };
        // Clockwise, the left ring's inner arc runs from the upper crossing, slot 0, down to the
        // lower one, and the right ring's runs back up.
        let (slots, outer_arc) = (2 * size - 2, size + apart - 1);
        let right = once(apart).chain(size..outer_arc).chain(once(0)).chain(outer_arc..slots);
        let rings = Puzzle::builder()
            .slots(slots)
            .generator("L", Cycles::new(once(0..size))?)
            .generator("R", Cycles::new([right])?);
        shape.permutation(rings.build()?)
    }
}
