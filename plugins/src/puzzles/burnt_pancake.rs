//! A stack of pancakes, each burnt on one side, to be sorted with the burnt sides down.

use orbitry_engine::group::Gather;
use orbitry_engine::puzzle::{Motion, PieceSet, Placed, Puzzle};

use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct BurntPancake;

impl Plugin for BurntPancake {
    fn about(&self) -> About {
        About::new("burnt-pancake", "N", "P1 to PN turn over the top of N two-sided pancakes")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.permutation(stack(arguments.number(1..=2000)?)?)
    }
}

fn stack(height: usize) -> Result<Puzzle> {
    let mut stack = Puzzle::builder().set(PieceSet::new("pancakes", height, 2)).bound(gaps);
    for top in 1..=height {
        let reversal = Motion::from(Gather::new((0..top).rev())?);
        let flip = reversal.twisting((0..top).map(|slot| (slot, 1)));
        stack = stack.generator(format!("P{top}"), flip);
    }
    Ok(stack.build()?)
}

/// The gap bound: the pairs of faces that touch, and do not in the goal. With a size counted as
/// negative where the burnt side is up, a pancake belongs on the one whose size is one more.
fn gaps(stack: &[Placed]) -> u32 {
    let size = |cake: &Placed| (i32::from(cake.label) + 1) * if cake.twist == 0 { 1 } else { -1 };
    let pairs = stack.iter().zip(&stack[1..]);
    let between = pairs.map(|(upper, lower)| u32::from(size(upper) + 1 != size(lower)));
    let on_plate = size(&stack[stack.len() - 1]) != stack.len() as i32;
    between.sum::<u32>() + u32::from(on_plate)
}

#[cfg(test)]
#[test]
fn no_small_stack_is_nearer_than_its_gaps() {
    // The diameter is from OEIS A078941.
    assert_eq!(super::tests::check_bound(&stack(5).unwrap()), 10);
}
