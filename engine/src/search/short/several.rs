//! Short solutions that may end at any of several goals.

use itertools::Itertools;

use super::Short;
use crate::search::goals::{End, Goals};
use crate::search::{SearchError, Solution};
use crate::{Action, Control, Move};

/// Finds a short way to each of some [`Goals`] that can be reached, and keeps the shortest. They share
/// the effort.
pub struct AnyGoal<'a, A: Action> {
    goals: &'a Goals<A>,
    /// One for each target.
    solvers: Vec<Short<'a, A::State>>,
}

impl<'a, A: Action> AnyGoal<'a, A> {
    /// A solver that has set nothing up yet.
    ///
    /// # Errors
    /// The options need an optimal search, or a limit has been reached already.
    pub fn new(goals: &'a Goals<A>, control: &Control) -> Result<Self, SearchError> {
        // The goals hold what the rotations make, so each solver has just one.
        let options = goals.options.clone().with_rotations(Vec::new()).with_regrips(Vec::new());
        let solvers = goals.targets.iter().map(|target| (goals.short)(target, &options, control));
        Ok(Self { goals, solvers: solvers.try_collect()? })
    }

    /// A solution, no longer than `known` if that is one.
    ///
    /// `starts` is one state, or the same state as each of the given goals sees it.
    ///
    /// # Errors
    /// No goal can be reached, or a limit came before any solution.
    pub fn solve(
        &mut self,
        starts: &[A::State],
        known: Option<&[Move]>,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        self.goals.by_preference(|ends| self.shortest(ends, starts, known, control))
    }

    fn shortest(
        &mut self,
        ends: &[End<A::State>],
        starts: &[A::State],
        known: Option<&[Move]>,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        let mut open = Vec::new();
        let mut errors = Vec::new();
        for end in ends {
            let Some(start) = end.start(starts) else { continue };
            let Some(renamed) = (end.rename)(start) else { continue };
            // A known solution may spare the only goal the cost of finding its group.
            match (ends.len() > 1).then(|| self.solvers[end.target].admit(&renamed, control)) {
                Some(Err(error)) => errors.push(error),
                _ => open.push((end, start, renamed)),
            }
        }
        let targets = open.iter().map(|(end, ..)| end.target).unique().count();
        let control = &control.clone().with_memory(control.memory() / targets.max(1));
        let effort = self.goals.options.effort / open.len().max(1) as u32;
        let mut solutions = Vec::new();
        for (end, start, renamed) in open {
            let solver = &mut self.solvers[end.target];
            solver.set_effort(effort);
            match solver.0.solve(&renamed, known.filter(|_| end.after.is_empty()), control) {
                Ok(solution) => solutions.push(self.finished(solution, start, end)?),
                Err(error) => errors.push(error),
            }
        }

        let is_no = |error: &SearchError| matches!(error, SearchError::Unreachable(_));
        let optimal = solutions.iter().all(|own| own.optimal) && errors.iter().all(is_no);
        match solutions.into_iter().min_by_key(|own| (own.length, own.moves.len())) {
            Some(best) => Ok(Solution { optimal, ..best }),
            None => Err(errors.into_iter().min_by_key(is_no).unwrap_or_else(SearchError::separate)),
        }
    }

    /// Adds the moves that cost nothing, and replays the whole where the start was renamed.
    fn finished(
        &self,
        mut solution: Solution,
        start: &A::State,
        end: &End<A::State>,
    ) -> Result<Solution, SearchError> {
        solution.moves.extend(&end.after);
        let action = &self.goals.targets[end.target];
        let is_replayed = end.solved == action.goal() && end.after.is_empty();
        let arrives = || action.replay(start, &solution.moves).as_ref() == Ok(&end.solved);
        let is_sound = is_replayed || self.goals.options.wildcards > 0 || arrives();
        if is_sound { Ok(solution) } else { Err(SearchError::Inconsistent) }
    }
}
