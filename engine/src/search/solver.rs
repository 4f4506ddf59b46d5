//! Solves states of any packed action, by turns exactly and by beam.

use std::time::{Duration, Instant};

use super::bidirectional::Bidirectional;
use super::{BeamOptions, Listing, SearchError, beam};
use crate::{Cache, Control, Heuristic, Move, Packed, Stop, Symmetry};

/// The words of children that the exact search may make in a step of the first round.
const FIRST_PATIENCE: usize = 1 << 19;
const FIRST_WIDTH: usize = 16;

/// How good a solution must be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Prove the length, by an [`Optimal`](super::Optimal) search in place of a [`Solver`].
    pub optimal: bool,
    /// Which solutions an optimal search returns.
    pub listing: Listing,
    /// Moves that cost nothing before and after an optimal solution.
    pub free: Vec<Move>,
    /// Turns of the whole puzzle: an optimal solution may end at any goal that they make.
    pub rotations: Vec<Move>,
    /// Where tables are kept between runs.
    pub cache: Option<Cache>,
    /// Otherwise, how long to spend on a state, if a solution is in hand by then. With zero, the
    /// first solution is returned, and it is the same on every run. The default is a second.
    pub effort: Duration,
    /// Otherwise, a length that is short enough to stop at.
    pub target: Option<usize>,
    /// How many slots may be left wrong. Only [`Short`](super::Short) takes any.
    pub wildcards: usize,
}

impl Default for SolveOptions {
    fn default() -> Self {
        let (listing, free, rotations, cache) = Default::default();
        let effort = Duration::from_secs(1);
        Self { optimal: false, listing, free, rotations, cache, effort, target: None, wildcards: 0 }
    }
}

/// A sequence that has been replayed and seen to reach the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The moves.
    pub moves: Vec<Move>,
    /// How many of them cost something: all but the free ones.
    pub length: usize,
    /// Whether no shorter sequence exists.
    pub optimal: bool,
}

impl Solution {
    pub(super) fn new(moves: Vec<Move>, optimal: bool) -> Self {
        Self { length: moves.len(), moves, optimal }
    }
}

/// Solves one state after another, keeping what it has learnt about the goal's surroundings.
///
/// Each round gives four times the last round's work to a [`bidirectional`](super::bidirectional)
/// search on the quotient by `symmetry`, and then to a [`beam`] guided by `heuristic`.
pub struct Solver<'a, A, S, H> {
    action: &'a A,
    exact: Bidirectional<'a, A, S>,
    heuristic: H,
    options: SolveOptions,
}

impl<'a, A: Packed, S: Symmetry<A::State>, H: Heuristic<A::State>> Solver<'a, A, S, H> {
    /// A solver. The symmetry must obey [`laws::quotient`](crate::laws::quotient).
    ///
    /// # Errors
    /// [`SearchError::Inconsistent`] if the goal has no key, and [`SearchError::Unsupported`] if
    /// the options have wildcards.
    pub fn new(
        action: &'a A,
        symmetry: &'a S,
        heuristic: H,
        options: SolveOptions,
    ) -> Result<Self, SearchError> {
        if options.wildcards > 0 {
            return Err(SearchError::Unsupported(
                "wildcards need a permutation puzzle without rules",
            ));
        }
        Ok(Self { action, exact: Bidirectional::new(action, symmetry)?, heuristic, options })
    }

    /// A sequence from `start` to the goal.
    ///
    /// # Errors
    /// The goal is unreachable, or a limit came before any solution that the options accept.
    pub fn solve(&mut self, start: &A::State, control: &Control) -> Result<Solution, SearchError> {
        let (began, mut control) = (Instant::now(), control.clone());
        let (mut best, mut exact_fits, mut beam_fits) = (None::<Vec<Move>>, true, true);
        let mut scale = 1usize;
        let stop = loop {
            if exact_fits {
                match self.exact.solve(start, FIRST_PATIENCE.saturating_mul(scale), &control) {
                    Ok(moves) => return Ok(Solution::new(moves, true)),
                    Err(SearchError::Stopped(stop)) => exact_fits = stop != Stop::Memory,
                    Err(error) => return Err(error),
                }
            }
            if beam_fits {
                match self.beam(start, scale, best.as_deref(), &control) {
                    Ok(moves) => {
                        control =
                            control.with_time(self.options.effort.saturating_sub(began.elapsed()));
                        best = Some(moves);
                    }
                    Err(SearchError::Stopped(stop)) => beam_fits = stop != Stop::Memory,
                    Err(error) => return Err(error),
                }
            }
            let enough = best.as_ref().zip(self.options.target).is_some_and(|(b, t)| b.len() <= t);
            match control.check() {
                Err(stop) => break stop,
                Ok(()) if enough || scale == usize::MAX => break Stop::Depth,
                Ok(()) if !exact_fits && !beam_fits => break Stop::Memory,
                Ok(()) => scale = scale.saturating_mul(4),
            }
        };
        best.map(|moves| Solution::new(moves, false)).ok_or(stop.into())
    }

    fn beam(
        &self,
        start: &A::State,
        scale: usize,
        to_beat: Option<&[Move]>,
        control: &Control,
    ) -> Result<Vec<Move>, SearchError> {
        let options = BeamOptions {
            width: FIRST_WIDTH.saturating_mul(scale),
            max_depth: to_beat.map_or(200 * (1 + scale.ilog2() as usize), |word| word.len() - 1),
        };
        let room = control.memory().saturating_sub(self.exact.bytes());
        beam(self.action, &self.heuristic, start, &options, &control.clone().with_memory(room))
    }
}
