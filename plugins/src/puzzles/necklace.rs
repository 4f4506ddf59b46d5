//! Beads on a ring that only rotates.

use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Builder, Puzzle};

use crate::{About, Arguments, Instance, Plugin, Result, Shape};

/// A ring that `L` rotates, taking the first piece to the end.
pub(super) fn ring(size: usize) -> Result<Builder> {
    Ok(Puzzle::builder().slots(size).generator("L", Cycles::new([(0..size).rev()])?))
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
