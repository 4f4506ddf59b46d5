//! The puzzle that a colouring is a step of.
//!
//! The colouring tells the step's goal only among the states that the moves reach. Outside those it may
//! hide what no later step could mend, such as a parity, so a state is first held against the whole.

use std::sync::OnceLock;

use orbitry_engine::puzzle::{Puzzle, State, Until};
use orbitry_engine::search::SearchError;
use orbitry_engine::{Action, Control, Metric, Move};

use crate::{Error, Result};

pub(crate) struct Whole {
    /// Under the searched moves and those of the next step.
    pub(super) puzzle: Puzzle,
    /// Under the rotations as well.
    turning: Puzzle,
    next: Vec<Move>,
    rotations: Vec<Move>,
    /// The step among the states of that, which the colouring may not tell.
    turned_step: OnceLock<Until>,
}

impl Whole {
    pub(crate) fn new(puzzle: &Puzzle, next: Vec<Move>, rotations: Vec<Move>) -> Result<Self> {
        let all = [puzzle.moves().basic(), &next].concat();
        let under = |moves: &[Move]| puzzle.clone().with_moves(Some(moves), Metric::Step);
        Ok(Self {
            puzzle: under(&all)?,
            turning: under(&[&all[..], &rotations].concat())?,
            next,
            rotations,
            turned_step: OnceLock::new(),
        })
    }

    /// The same where a solution may start and end with some `free` moves.
    pub(super) fn freeing(&self, free: &[Move], control: &Control) -> Result<Self> {
        if !matches!(self.puzzle.until(&self.next, free, control)?, Until::Coloured(_)) {
            return Err(
                Error::input("this step needs the free moves to be searched too").of("free")
            );
        }
        let moves = [self.puzzle.moves().basic(), free].concat();
        let freed = self.puzzle.clone().with_moves(Some(&moves), Metric::Step)?;
        Self::new(&freed, self.next.clone(), self.rotations.clone())
    }

    /// Fails unless the colouring's answer for `state`, which has the goal's pieces, holds for the whole.
    pub(super) fn admit(&self, state: &State, control: &Control) -> Result<()> {
        let obstacle = |puzzle: &Puzzle| puzzle.reach(control)?.obstacle(state, control);
        let Some(why) = obstacle(&self.puzzle)? else { return Ok(()) };
        if obstacle(&self.turning)?.is_some() {
            return Err(SearchError::Unreachable(why).into());
        }
        let Until::Cosets(cosets) = self.turned_step(control)? else { return Ok(()) };
        cosets.of(state, &self.rotations, control)?;
        Err(Error::input(
            "the state is held another way than the goal, which this step takes only if any rotation \
             counts as solved",
        ))
    }

    fn turned_step(&self, control: &Control) -> Result<&Until> {
        if let Some(known) = self.turned_step.get() {
            return Ok(known);
        }
        let step = self.puzzle.until(&self.next, &self.rotations, control)?;
        Ok(self.turned_step.get_or_init(|| step))
    }
}
