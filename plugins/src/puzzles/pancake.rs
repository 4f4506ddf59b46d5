//! A stack of pancakes, sorted by turning over the top few.

use orbitry_engine::group::Gather;
use orbitry_engine::puzzle::{Motion, Puzzle};

use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct Pancake;

impl Plugin for Pancake {
    fn about(&self) -> About {
        About::new("pancake", "N", "P2 to PN turn over the top of a stack of N pancakes")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        shape.permutation(stack(arguments.number(1..=2000)?)?)
    }
}

fn stack(height: usize) -> Result<Puzzle> {
    let mut stack = Puzzle::builder().slots(height);
    for top in 2..=height {
        let middle = (top % 2 == 1).then_some(top / 2);
        let flip = Motion::from(Gather::new((0..top).rev())?).gripping(middle);
        stack = stack.generator(format!("P{top}"), flip);
    }
    Ok(stack.build()?)
}

#[cfg(test)]
#[test]
fn a_stack_obeys_the_laws() {
    orbitry_engine::laws::packed(&stack(20).unwrap()).unwrap();
}
