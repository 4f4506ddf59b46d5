//! A stack of pancakes, each burnt on one side, to be sorted with the burnt sides down.

use orbitry_engine::group::Gather;
use orbitry_engine::puzzle::{Motion, PieceSet, Puzzle};

use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct BurntPancake;

impl Plugin for BurntPancake {
    fn about(&self) -> About {
        About::new("burnt-pancake", "N", "P1 to PN turn over the top of N two-sided pancakes")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let height = arguments.number(1..=2000)?;
        let mut stack = Puzzle::builder().set(PieceSet::new("pancakes", height, 2));
        for top in 1..=height {
            let reversal = Motion::from(Gather::new((0..top).rev())?);
            let flip = reversal.twisting((0..top).map(|slot| (slot, 1)));
            stack = stack.generator(format!("P{top}"), flip);
        }
        shape.permutation(stack.build()?)
    }
}
