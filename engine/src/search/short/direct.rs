//! Searches the puzzle's own states: from both ends, which proves an easy optimum, and by a beam
//! on the number of misplaced slots, which does well where there are few kinds of piece.

use super::Method;
use crate::puzzle::{Puzzle, State};
use crate::search::bidirectional::Bidirectional;
use crate::search::{BeamOptions, SearchError, Solution, beam};
use crate::{Action, Control, Stop, Trivial};

/// The words of children that the exact search may make in a step of the first round.
const FIRST_PATIENCE: usize = 1 << 19;
/// The slots of children that the beam may make in the second round, which is its first.
const FIRST_WORK: usize = 1 << 22;
/// How deep the beam looks when there is nothing to beat.
const DEPTH: usize = 1000;

pub(super) struct Direct<'a> {
    puzzle: &'a Puzzle,
    exact: Bidirectional<'a, Puzzle, Trivial>,
}

impl<'a> Direct<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Result<Self, SearchError> {
        Ok(Self { puzzle, exact: Bidirectional::new(puzzle, &Trivial)? })
    }
}

impl Method for Direct<'_> {
    fn attempt(
        &mut self,
        start: &State,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        let (puzzle, scale) = (self.puzzle, 4usize.saturating_pow(round / 2));
        if round.is_multiple_of(2) {
            return match self.exact.solve(start, FIRST_PATIENCE.saturating_mul(scale), control) {
                // The beam may still fit.
                Err(SearchError::Stopped(Stop::Memory)) => Err(Stop::Depth.into()),
                found => Ok(Solution::new(found?, true)),
            };
        }
        let max_depth = to_beat.map_or(DEPTH, |length| length - 1);
        let line = (max_depth * puzzle.moves().searched().len()).saturating_mul(puzzle.size());
        let width = FIRST_WORK.saturating_mul(scale) / line.max(1);
        if width == 0 {
            return Err(Stop::Depth.into());
        }
        let room = control.clone().with_memory(control.memory().saturating_sub(self.exact.bytes()));
        let misplaced = |state: &State| puzzle.misplaced(state) as u32;
        let moves = beam(puzzle, &misplaced, start, &BeamOptions { width, max_depth }, &room)?;
        Ok(Solution::new(moves, false))
    }
}
