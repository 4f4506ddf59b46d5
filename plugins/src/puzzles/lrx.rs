//! LRX: the symmetric group under a rotation and one swap, which is TopSpin with a turntable of two.

use orbitry_engine::puzzle::Puzzle;

use super::topspin::turntable;
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct Lrx;

impl Plugin for Lrx {
    fn about(&self) -> About {
        About::new("lrx", "N", "L and R rotate a ring of N pieces, and X swaps the first two")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.permutation(turntable(arguments.number(2..=Puzzle::MAX_SLOTS)?, 2)?)
    }
}
