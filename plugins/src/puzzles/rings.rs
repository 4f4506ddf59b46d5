//! The Hungarian rings: two rings of balls that cross twice.

use std::iter::once;

use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::Puzzle;

use super::{number, pair};
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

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
        let slots = 2 * size - 2;
        let outer_arc = size + apart - 1;
        let right = once(apart).chain(size..outer_arc).chain(once(0)).chain(outer_arc..slots);
        let rings = Puzzle::builder()
            .slots(slots)
            .generator("L", Cycles::new(once(0..size))?)
            .generator("R", Cycles::new([right])?);
        shape.permutation(rings.build()?)
    }
}
