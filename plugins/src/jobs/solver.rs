//! The engine's solvers as an owned value that speaks text, for one goal or several.

use std::borrow::Cow;
use std::ops::ControlFlow;

use itertools::Itertools;
use orbitry_engine::search::{
    AnyGoal, Emit, Goals, Listing, Optimal, SearchError, Solution, SolveOptions,
};
use orbitry_engine::{Action, Control, Move};
use self_cell::self_cell;

use crate::reports::Answer;
use crate::{Error, Instance, Result};

/// A state to be solved. Any text converts to one, and a
/// [`Notation`](crate::formats::Notation) reads one from a scramble.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// The state.
    pub state: String,
    /// Moves that make it of the goal, if some are known. Backwards, they are a solution to beat.
    pub scramble: Option<Vec<Move>>,
}

impl Start {
    /// The state that `scramble` makes of the goal of `puzzle`.
    ///
    /// # Errors
    /// A move is illegal, or a limit was reached.
    pub fn scrambled(
        puzzle: &dyn Instance,
        scramble: Vec<Move>,
        control: &Control,
    ) -> Result<Self> {
        Ok(Self { state: puzzle.apply(None, &scramble, control)?, scramble: Some(scramble) })
    }

    /// The state, with all the pieces told apart that its scramble can tell. Another goal, or the whole
    /// puzzle of a step, may need those that the first goal has made alike.
    fn finest(&self, opened: &dyn Instance, control: &Control) -> Result<Cow<'_, str>> {
        let Some(scramble) = &self.scramble else { return Ok(Cow::Borrowed(&self.state)) };
        let Some((given, puzzle)) = opened.given_goal().zip(opened.puzzle()) else {
            return Ok(Cow::Borrowed(&self.state));
        };
        let goal = puzzle.write_state(&puzzle.state(given)?);
        opened.apply(Some(&goal), scramble, control).map(Cow::Owned)
    }
}

impl<T: Into<String>> From<T> for Start {
    fn from(state: T) -> Self {
        Self { state: state.into(), scramble: None }
    }
}

/// Solves one state after another, and keeps what it has set up. [`Instance::solver`] makes one.
pub struct Solver {
    puzzle: Box<dyn Instance>,
    search: Owned,
}

impl Solver {
    /// A solution of `start`: the first, if the options list several.
    ///
    /// # Errors
    /// The state cannot be read or solved, or a limit came before any solution.
    pub fn solve(&mut self, start: impl Into<Start>, control: &Control) -> Result<Answer> {
        let mut first = None;
        self.search.run(&start.into(), &*self.puzzle, control, &mut |solution| {
            first = Some(solution);
            ControlFlow::Break(())
        })?;
        let first = first.ok_or_else(|| Error::input("no solution was asked for"))?;
        Ok(Answer::new(self.puzzle.moves(), first))
    }

    /// Passes `emit` each solution of `start` that the options list, as it is found.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve), or `emit` fails, which ends the search.
    pub fn list(
        &mut self,
        start: &Start,
        control: &Control,
        mut emit: impl FnMut(Answer) -> Result<()>,
    ) -> Result<()> {
        let mut emitted = Ok(());
        self.search.run(start, &*self.puzzle, control, &mut |solution| {
            emitted = emit(Answer::new(self.puzzle.moves(), solution));
            if emitted.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        emitted
    }

    /// A solver for `puzzle`, which is one of `targets` for each of its goals. `read` reads a state
    /// as each of them sees it.
    pub(crate) fn new<A: Target>(
        puzzle: Box<dyn Instance>,
        targets: Vec<A>,
        read: impl Fn(&str, &Control) -> Result<Vec<A::State>> + Send + Sync + 'static,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Self> {
        let goals = A::goals(&targets, options)?;
        let turns = [&options.free, &options.rotations, &options.regrips];
        let is_plain =
            options.listing == Listing::default() && turns.iter().all(|own| own.is_empty());
        let only = targets.into_iter().exactly_one().ok().filter(|_| is_plain && options.optimal);
        let plan = Box::new(Plan { goals, optimal: options.optimal, only, read: Box::new(read) });
        Ok(Self { puzzle, search: Owned::try_new(plan, |plan| plan.search(control))? })
    }
}

/// The options for a puzzle that has these `rotations`. Either they make goals too, or a solution may
/// end with some where it must.
pub(crate) fn with_rotations(
    options: &SolveOptions,
    rotations: Vec<Move>,
    are_goals: bool,
) -> SolveOptions {
    let mut options = options.clone();
    if are_goals {
        options.rotations = rotations;
    } else if options.rotations.is_empty() && options.regrips.is_empty() {
        options.regrips = rotations;
    }
    options
}

/// An action with one goal, which the engine can solve.
pub(crate) trait Target: Action + Send + Sized + 'static {
    fn goals(targets: &[Self], options: &SolveOptions) -> Result<Goals<Self>, SearchError>;

    /// A way to a shortest solution that is quicker than any search of the states, if there is one.
    fn algebra(&self, _: &Control) -> Result<Option<Box<Shortest<'_, Self::State>>>, SearchError> {
        Ok(None)
    }
}

pub(crate) type Shortest<'a, State> =
    dyn Fn(&State, &Control) -> Result<Solution, SearchError> + Send + 'a;

/// Searches from a state, given a solution to beat if one is known.
type Search<'a> =
    Box<dyn FnMut(&str, Option<&[Move]>, &Control, &mut Emit<'_>) -> Result<()> + Send + 'a>;
type Read<State> = dyn Fn(&str, &Control) -> Result<Vec<State>> + Send + Sync;

self_cell! {
    /// A search, with all that it borrows.
    struct Owned {
        owner: Box<dyn Searchable>,
        #[not_covariant]
        dependent: Search,
    }
}

impl Owned {
    fn run(
        &mut self,
        start: &Start,
        puzzle: &dyn Instance,
        control: &Control,
        emit: &mut Emit<'_>,
    ) -> Result<()> {
        let known = start.scramble.as_ref().and_then(|scramble| puzzle.moves().undo(scramble));
        let state = &start.finest(puzzle, control)?;
        self.with_dependent_mut(|_, search| search(state, known.as_deref(), control, emit))
    }
}

/// A [`Plan`], with its action's type erased.
trait Searchable: Send + Sync {
    fn search(&self, control: &Control) -> Result<Search<'_>>;
}

struct Plan<A: Action> {
    goals: Goals<A>,
    optimal: bool,
    /// The only target, if just one shortest way to its goal is wanted.
    only: Option<A>,
    read: Box<Read<A::State>>,
}

impl<A: Target> Searchable for Plan<A> {
    fn search(&self, control: &Control) -> Result<Search<'_>> {
        let Self { goals, read, .. } = self;
        if !self.optimal {
            let mut short = AnyGoal::new(goals, control)?;
            return Ok(Box::new(move |state, known, control, emit| {
                let _ = emit(short.solve(&read(state, control)?, known, control)?);
                Ok(())
            }));
        }
        let mut optimal = Optimal::new(goals, control)?;
        Ok(match self.only.as_ref().map_or(Ok(None), |own| own.algebra(control))? {
            Some(shortest) => Box::new(move |state, _, control, emit| {
                let _ = emit(shortest(&read(state, control)?[0], control)?);
                Ok(())
            }),
            None => Box::new(move |state, _, control, emit| {
                Ok(optimal.solve(&read(state, control)?, control, emit)?)
            }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CanonOptions, Registry, Shape};

    #[test]
    fn what_a_handle_gives_outlives_it_and_crosses_threads() {
        for (name, state) in [("pancake:4", "2 1 3 4"), ("sliding:2x2", "1 2 0 3")] {
            let control = Control::default();
            let puzzle = Registry::builtin().open(name, &Shape::default()).unwrap();
            let solvers = [false, true].map(|optimal| {
                puzzle.solver(&SolveOptions::default().with_optimal(optimal), &control).unwrap()
            });
            let symmetries = puzzle.clone().symmetries(&control).unwrap();
            let canon = puzzle.canon(&CanonOptions::default(), &control).ok();
            drop(puzzle);
            let elsewhere = std::thread::spawn(move || {
                assert!(symmetries.orbit_size(state).unwrap() <= 2u8.into());
                assert!(canon.is_none_or(|own| own.witness(state, &control).is_ok()));
                solvers.map(|mut solver| solver.solve(state, &control).unwrap().length)
            });
            assert_eq!(elsewhere.join().unwrap(), [1, 1]);
        }
    }
}
