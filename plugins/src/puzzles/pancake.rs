//! A stack of pancakes, sorted by turning over the top few.

use orbitry_engine::group::Gather;
use orbitry_engine::puzzle::{Motion, Placed, Puzzle};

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
    let mut stack = Puzzle::builder().slots(height).bound(gaps);
    for top in 2..=height {
        let middle = (top % 2 == 1).then_some(top / 2);
        let flip = Motion::from(Gather::new((0..top).rev())?).gripping(middle);
        stack = stack.generator(format!("P{top}"), flip);
    }
    Ok(stack.build()?)
}

/// The gap bound (Helmert, 2010): the neighbours whose sizes are not consecutive, with the plate as
/// the largest pancake. A flip parts only one pair, so it closes at most one gap.
fn gaps(stack: &[Placed]) -> u32 {
    let pairs = stack.iter().zip(&stack[1..]);
    let between = pairs.map(|(upper, lower)| u32::from(upper.label.abs_diff(lower.label) != 1));
    let on_plate = usize::from(stack[stack.len() - 1].label) + 1 != stack.len();
    between.sum::<u32>() + u32::from(on_plate)
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::*;
    use crate::puzzles::tests::check_bound;

    #[test]
    fn a_stack_obeys_the_laws() {
        let stack = stack(20).unwrap();
        laws::packed(&stack).unwrap();
        laws::bound(&stack, &stack.bound().unwrap()).unwrap();
    }

    #[test]
    fn no_small_stack_is_nearer_than_its_gaps() {
        // The diameter is from OEIS A058986.
        assert_eq!(check_bound(&stack(7).unwrap()), 8);
    }
}
