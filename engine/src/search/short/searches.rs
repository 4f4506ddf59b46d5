//! The two methods that suit any action, since they search its own states. Each round of either
//! does four times the work of the last, until that no longer fits in memory.

use super::method::{Method, Outcome, Task};
use crate::search::bfs::graph::Quotient;
use crate::search::bidirectional::Meeting;
use crate::search::{BeamOptions, SearchError, beam};
use crate::{Action, Control, Heuristic, Packed, Stop, Symmetry};

/// The words of children that meeting in the middle may make in a step of its first round.
const FIRST_PATIENCE: usize = 1 << 19;
/// The slots of children that the first beam may make.
const FIRST_WORK: usize = 1 << 22;
/// How deep the first beam looks when there is nothing to beat. Each round adds twice as much.
const FIRST_DEPTH: usize = 200;

fn scale(round: u32) -> Option<usize> {
    4usize.checked_pow(round)
}

/// Meets in the middle, on the quotient by a symmetry. It proves its answers, or that there is none.
pub(super) struct Exact<'a, A, S> {
    action: &'a A,
    symmetry: S,
    /// Keeps the goal's side from one state to the next, while that is small.
    meeting: Option<Meeting>,
}

impl<'a, A, S> Exact<'a, A, S> {
    pub(super) fn new(action: &'a A, symmetry: S) -> Self {
        Self { action, symmetry, meeting: None }
    }
}

impl<A: Packed, S: Symmetry<A::State>> Method<A::State> for Exact<'_, A, S> {
    fn attempt(
        &mut self,
        task: &Task<A::State>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Some(scale) = scale(round) else { return Ok(Outcome::Exhausted) };
        let graph = Quotient::new(self.action, &self.symmetry);
        let mut meeting = self.meeting.take().map_or_else(|| Meeting::new(&graph), Ok)?;
        let found =
            meeting.solve(&graph, &task.start, FIRST_PATIENCE.saturating_mul(scale), control);
        let at_least = meeting.reached.length;
        // What a long meeting kept would crowd out the other methods.
        self.meeting = Some(meeting).filter(|own| own.bytes() <= control.memory() / 8);
        match found {
            Err(SearchError::Stopped(Stop::Depth)) => Ok(match &task.known {
                Some(known) if to_beat == Some(known.len()) && known.len() <= at_least => {
                    Outcome::Shortest(known.clone())
                }
                _ => Outcome::NotYet,
            }),
            found => found.map(Outcome::Shortest),
        }
    }
}

/// Ever wider beams.
pub(super) struct Beams<'a, A: Action> {
    pub(super) action: &'a A,
    pub(super) heuristic: Box<dyn Heuristic<A::State> + 'a>,
    /// About how many slots a state has, which is what a child costs.
    pub(super) size: usize,
}

impl<A: Action> Method<A::State> for Beams<'_, A> {
    fn attempt(
        &mut self,
        task: &Task<A::State>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Some(scale) = scale(round) else { return Ok(Outcome::Exhausted) };
        let unaided = FIRST_DEPTH * (1 + 2 * round as usize);
        let max_depth = to_beat.map_or(unaided, |length| length - 1);
        let one_wide = (max_depth * self.action.moves().searched().len()).saturating_mul(self.size);
        let width = FIRST_WORK.saturating_mul(scale) / one_wide.max(1);
        if width == 0 {
            return Ok(Outcome::NotYet);
        }
        let heuristic = |state: &A::State| self.heuristic.estimate(state);
        match beam(self.action, &heuristic, &task.start, &BeamOptions { width, max_depth }, control)
        {
            Err(SearchError::Stopped(Stop::Depth)) => Ok(Outcome::NotYet),
            found => found.map(Outcome::Found),
        }
    }
}
