//! Searches an action's own states by turns: from both ends, which proves an easy optimum, and by
//! a beam. Each gets four times the work of its last turn, until it no longer fits in memory.

use super::bidirectional::Bidirectional;
use super::{BeamOptions, SearchError, Solution, beam};
use crate::{Control, Heuristic, Packed, Stop, Symmetry};

/// The words of children that the exact search may make in a step of its first turn.
const FIRST_PATIENCE: usize = 1 << 19;

pub(super) struct Rounds<'a, A, S> {
    action: &'a A,
    exact: Bidirectional<'a, A, S>,
    /// Whether the exact search and the beam have so far fitted, for the state in hand.
    fitting: [bool; 2],
}

impl<'a, A: Packed, S: Symmetry<A::State>> Rounds<'a, A, S> {
    pub(super) fn new(action: &'a A, symmetry: &'a S) -> Result<Self, SearchError> {
        Ok(Self { action, exact: Bidirectional::new(action, symmetry)?, fitting: [true; 2] })
    }

    /// Runs one of the rounds of `start`, which count from zero. `shape` gives the beam for so many
    /// times the work of the first, and one without width is skipped.
    ///
    /// [`Stop::Depth`] means that this round found nothing, and [`Stop::Memory`] that no later
    /// round will.
    pub(super) fn attempt(
        &mut self,
        start: &A::State,
        round: u32,
        heuristic: &impl Heuristic<A::State>,
        shape: impl FnOnce(usize) -> BeamOptions,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        if round == 0 {
            self.fitting = [true; 2];
        }
        let (turn, scale) =
            (round as usize % 2, 4usize.checked_pow(round / 2).ok_or(Stop::Memory)?);
        let found = if !self.fitting[turn] {
            Err(Stop::Memory.into())
        } else if turn == 0 {
            self.exact.solve(start, FIRST_PATIENCE.saturating_mul(scale), control)
        } else {
            let (options, room) = (shape(scale), control.reserving(self.exact.bytes()));
            match options.width {
                0 => Err(Stop::Depth.into()),
                _ => beam(self.action, heuristic, start, &options, &room),
            }
        };
        if found == Err(Stop::Memory.into()) {
            self.fitting[turn] = false;
            if self.fitting.contains(&true) {
                return Err(Stop::Depth.into());
            }
        }
        Ok(Solution::new(found?, turn == 0))
    }
}
