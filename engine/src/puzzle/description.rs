//! What a sequence does, whatever state it is made on.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use super::{Motion, Piece, Puzzle, PuzzleError};
use crate::Move;

/// The effect of a sequence. Identical pieces are told apart, and a set's twists count as far as
/// some piece of the goal shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The cycles, with the twist that a piece gains as it arrives in each slot.
    pub cycles: Vec<Vec<(usize, usize)>>,
    /// How many times it must be made to do nothing.
    pub order: BigUint,
}

impl Description {
    /// The number of pieces that are shifted or twisted.
    pub fn moved(&self) -> usize {
        self.cycles.iter().map(Vec::len).sum()
    }
}

impl Puzzle {
    /// What `word` does, whether the rules allow it or not.
    ///
    /// # Panics
    /// A move is not of this puzzle.
    pub fn describe(&self, word: &[Move]) -> Description {
        let shown = self.shown_twists();
        let twists = |slot| shown[self.slots.set_of(slot)];
        let motions = self.motions().collect_vec();
        let factors = word.iter().map(|m| (&motions[m.generator as usize], m.power));
        let transform = Motion::product(factors, twists).transform(|slot| twists(slot) as u16);
        let cycles = transform.cycles().map(|arrows| {
            let arrivals = arrows.last().into_iter().chain(&arrows[..arrows.len() - 1]);
            arrivals.map(|arrow| (arrow.to as usize, arrow.twist.into())).collect()
        });
        Description { cycles: cycles.collect(), order: transform.order() }
    }

    /// For each set, the twists that the goal tells apart.
    fn shown_twists(&self) -> Vec<usize> {
        let of_set = |set| {
            let periods = self.goal.cells[self.slots.of_set(set)].iter().map(|cell| cell.period);
            periods.fold(1, |all, period| all.lcm(&usize::from(period)))
        };
        (0..self.sets().len()).map(of_set).collect()
    }

    /// The puzzle whose states are such effects. It has no rules.
    pub(crate) fn of_effects(&self) -> Result<Self, PuzzleError> {
        let shown = self.shown_twists();
        let piece = |slot| Piece::new(slot).modulo(shown[self.slots.set_of(slot)]);
        let plain = Self { rules: Default::default(), bound: None, ..self.clone() };
        plain.with_goal(&(0..self.size()).map(piece).collect_vec())
    }
}
