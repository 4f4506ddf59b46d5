//! Lends the engine's solvers to a job that speaks text, for one goal or several.

use itertools::Itertools;
use orbitry_engine::search::{Goals, Optimal, SearchError, Solution, SolveOptions};
use orbitry_engine::{Action, Control};

use crate::{Result, Solve};

type Job<'a> = dyn FnMut(&mut Solve<'_>) -> Result<()> + 'a;

/// `starts` reads a state as each goal sees it.
pub(crate) fn optimally<A: Action>(
    goals: &Goals<A>,
    starts: impl Fn(&str) -> Result<Vec<A::State>>,
    control: &Control,
    job: &mut Job<'_>,
) -> Result<()> {
    let mut optimal = Optimal::new(goals, control)?;
    job(&mut |text, control, emit| Ok(optimal.solve(&starts(text)?, control, emit)?))
}

/// The options for each of several solvers that share the effort.
pub(crate) fn shared(options: &SolveOptions, goals: usize) -> SolveOptions {
    let mut options = options.clone();
    options.effort /= goals.try_into().unwrap_or(u32::MAX);
    options
}

/// Answers with the shortest of the solutions for each goal.
pub(crate) fn by_best<State>(
    mut solvers: Vec<impl FnMut(&State, &Control) -> Result<Solution, SearchError>>,
    starts: impl Fn(&str) -> Result<Vec<State>>,
    job: &mut Job<'_>,
) -> Result<()> {
    job(&mut |text, control, emit| {
        let control = &control.clone().with_memory(control.memory() / solvers.len());
        let tries =
            solvers.iter_mut().zip(starts(text)?).map(|(solve, start)| solve(&start, control));
        let (solutions, errors): (Vec<_>, Vec<_>) = tries.partition_result();
        let unreachable = |error: &SearchError| matches!(error, SearchError::Unreachable(_));
        let proved = solutions.iter().all(|own| own.optimal) && errors.iter().all(unreachable);
        let Some(mut best) = solutions.into_iter().min_by_key(|solution| solution.length) else {
            return errors
                .into_iter()
                .min_by_key(unreachable)
                .map_or(Ok(()), |error| Err(error.into()));
        };
        best.optimal = proved;
        let _ = emit(best);
        Ok(())
    })
}
