//! Linear algebra as a method, which is the construction wherever the moves commute.

use itertools::Either;

use super::method::{Method, Outcome, Task};
use crate::Control;
use crate::puzzle::{Puzzle, State};
use crate::search::{Abelian, SearchError};

/// The exponents that the first round may work out. Each later round does four times as many.
const FIRST_WORK: usize = 1 << 22;

/// Linear algebra if it suits `puzzle`, and else the construction that `other` sets up.
pub(super) fn or_else<'a, M: Method<State>>(
    puzzle: &'a Puzzle,
    control: &Control,
    other: impl FnOnce() -> Result<M, SearchError>,
) -> Result<Either<Abelian<'a>, M>, SearchError> {
    Abelian::new(puzzle, control)?
        .map_or_else(|| other().map(Either::Right), |own| Ok(Either::Left(own)))
}

impl<M: Method<State>> Method<State> for Either<Abelian<'_>, M> {
    fn attempt(
        &mut self,
        task: &Task<State>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let algebra = match self {
            Self::Left(algebra) => algebra,
            Self::Right(other) => return other.attempt(task, round, to_beat, control),
        };
        let work = FIRST_WORK.saturating_mul(4usize.saturating_pow(round));
        let solution = algebra.solve(&task.start, work, control)?;
        Ok(if solution.optimal {
            Outcome::Shortest(solution.moves)
        } else {
            Outcome::Found(solution.moves)
        })
    }
}
