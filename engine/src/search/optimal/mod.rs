//! Shortest solutions, by IDA* with pruning tables that grow as they pay.
//!
//! | Part | Job |
//! |---|---|
//! | `listing` | which lengths are searched |
//! | `searcher` | by which method: meeting in the middle, or IDA* |
//! | `tree`, `walk`, `worker` | one iteration of IDA*, on all threads, in batches of `children` |
//! | `automaton`, `ends` | which moves may come next, and at which end |
//! | `domain` | what differs between a permutation puzzle and a model |
//! | `tables` | what prunes: a perimeter, a pattern database, a plugin's bound |
//! | `planner` | which tables are built, and when |
//! | `phase` | the same search with fixed tables, for solving in phases |

mod automaton;
mod children;
mod domain;
mod ends;
mod listing;
mod phase;
mod planner;
mod searcher;
mod tables;
mod tree;
mod walk;
mod worker;

use std::ops::ControlFlow;

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use num_traits::ToPrimitive;

use self::automaton::Automaton;
use self::domain::{ModelDomain, PuzzleDomain, puzzle_planner};
use self::listing::Found;
pub use self::listing::{Emit, Listing};
pub(super) use self::phase::{Phase, Share, Stream, branching};
use self::planner::cost;
pub(super) use self::searcher::Search;
use self::searcher::{Progress, Searcher};
use super::goals::{End, Goals, Variant, variants};
use super::{Guided, SearchError, Solution, SolveOptions};
use crate::puzzle::{Puzzle, State};
use crate::{Action, Cache, Control, Move, Stop};

/// Finds shortest solutions of one state after another, with tables that grow as they pay.
///
/// ```
/// use orbitry_engine::group::Gather;
/// use orbitry_engine::puzzle::Puzzle;
/// use orbitry_engine::search::{Goals, Optimal, SolveOptions};
/// use orbitry_engine::Control;
///
/// let mut pancakes = Puzzle::builder().slots(11);
/// for top in 2..=11 {
///     pancakes = pancakes.generator(format!("P{top}"), Gather::new((0..top).rev())?);
/// }
/// let pancakes = pancakes.build()?;
/// let control = Control::default();
/// let stack = pancakes.read_state("2 4 6 8 10 1 3 5 7 9 11")?;
/// let goals = Goals::new(&[pancakes], &SolveOptions::default())?;
/// let solution = Optimal::new(&goals, &control)?.shortest(&stack, &control)?;
/// assert_eq!(solution.length, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Optimal<'a, A: Action> {
    goals: &'a Goals<A>,
    /// One for each target that has been searched.
    searchers: HashMap<usize, Box<dyn Search<A::State> + 'a>>,
}

/// A start, after some free moves, on its way to one end.
struct Route<'a, State> {
    start: &'a State,
    before: Vec<Move>,
    end: &'a End<State>,
}

/// A route, and what has been learnt of it.
struct Begun<'a, State> {
    route: Route<'a, State>,
    progress: Progress<State>,
}

/// A route, and the state that its target's search starts from.
type Departure<'a, State> = (Route<'a, State>, State);

impl<'a, A: Action> Optimal<'a, A> {
    /// A search that has no tables yet.
    ///
    /// # Errors
    /// The options have an effort, a target or wildcards, or a limit was reached.
    pub fn new(goals: &'a Goals<A>, control: &Control) -> Result<Self, SearchError> {
        goals.options.check_for_proving()?;
        control.check()?;
        Ok(Self { goals, searchers: HashMap::new() })
    }

    fn searcher(
        &mut self,
        target: usize,
        control: &Control,
    ) -> Result<&mut Box<dyn Search<A::State> + 'a>, SearchError> {
        let Goals { options, targets, searcher, .. } = self.goals;
        Ok(match self.searchers.entry(target) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(searcher(&targets[target], options, control)?),
        })
    }

    /// The first solution of the [`Listing`].
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn shortest(
        &mut self,
        start: &A::State,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        let mut first = None;
        self.solve(std::slice::from_ref(start), control, &mut |solution| {
            first = Some(solution);
            ControlFlow::Break(())
        })?;
        first.ok_or(SearchError::Unsupported("no solution was asked for"))
    }

    /// Passes `emit` the solutions of the [`Listing`], shortest first.
    ///
    /// `starts` is one state, or the same state as each of the given goals sees it, if they differ in
    /// which pieces they tell apart.
    ///
    /// # Errors
    /// No goal can be reached, or a limit came first.
    pub fn solve(
        &mut self,
        starts: &[A::State],
        control: &Control,
        emit: &mut Emit<'_>,
    ) -> Result<(), SearchError> {
        let mut routes = self.goals.by_preference(|ends| self.routes(ends, starts, control))?;
        let searched = routes.iter().map(|own| own.route.end.target).unique().count();
        let control = &control.clone().with_memory(control.memory() / searched);
        let bound = routes.iter().map(|own| own.progress.at_least).min().unwrap_or(0);
        self.goals.options.listing.deepen(bound, emit, &mut |length, wanted, found| {
            self.iterate(&mut routes, length, wanted, found, control)
        })
    }

    /// The routes on which no obstacle is known, those with the fewest free moves first.
    fn routes<'r>(
        &mut self,
        ends: &'r [End<A::State>],
        starts: &'r [A::State],
        control: &Control,
    ) -> Result<Vec<Begun<'r, A::State>>, SearchError>
    where
        'a: 'r,
    {
        let searched = ends.iter().map(|end| end.target).unique().count();
        let control = &control.clone().with_memory(control.memory() / searched.max(1));
        let departures = self.departures(ends, starts, control)?;
        let words = cost::first_meeting_words(departures.len());
        let mut routes = Vec::new();
        let mut refusal = None;
        for (route, state) in departures {
            match self.searcher(route.end.target, control)?.begin(state, words, control) {
                Ok(progress) => routes.push(Begun { route, progress }),
                Err(error @ SearchError::Unreachable(_)) => _ = refusal.get_or_insert(error),
                Err(error) => return Err(error),
            }
        }
        if routes.is_empty() {
            Err(refusal.unwrap_or_else(SearchError::separate))
        } else {
            Ok(routes)
        }
    }

    /// Each search that is called for, by the route with the fewest free moves, and those first.
    fn departures<'r>(
        &self,
        ends: &'r [End<A::State>],
        starts: &'r [A::State],
        control: &Control,
    ) -> Result<Vec<Departure<'r, A::State>>, SearchError> {
        let Goals { options, targets, .. } = self.goals;
        let mut departures = Vec::new();
        for ((target, start), ends) in &ends.iter().chunk_by(|end| (end.target, end.start(starts)))
        {
            let Some(start) = start else { continue };
            let freed = variants(&targets[target], start.clone(), &options.free)?;
            for (end, Variant { state, word }) in ends.cartesian_product(&freed) {
                control.check()?;
                let route = Route { start, before: word.clone(), end };
                departures.extend((end.rename)(state).map(|state| (route, state)));
            }
        }
        departures.sort_by_key(|(route, _)| route.before.len() + route.end.after.len());
        let distinct =
            departures.into_iter().unique_by(|(route, state)| (route.end.target, state.clone()));
        Ok(distinct.collect())
    }

    /// Searches each route at one length, and drops those that hold nothing longer.
    fn iterate(
        &mut self,
        routes: &mut Vec<Begun<'_, A::State>>,
        length: usize,
        wanted: usize,
        found: &mut Found<'_>,
        control: &Control,
    ) -> Result<bool, SearchError> {
        // One sequence may serve several routes: with other free moves round it, or to goals that
        // tell different pieces apart.
        let Goals { options, targets, .. } = self.goals;
        let overlap = length == 0 || targets.len() > 1 || !options.free.is_empty();
        let mut passed = HashSet::new();
        let mut outcome = Ok(ControlFlow::Continue(()));
        let mut at = 0;
        while let Some(Begun { route: Route { start, before, end }, progress }) = routes.get_mut(at)
        {
            let action = &targets[end.target];
            let wanted = wanted.saturating_add(passed.len());
            let mut pass = |word: Vec<Move>| {
                let whole = [&before[..], &word, &end.after].concat();
                if action.replay(start, &whole).as_ref() != Ok(&end.solved) {
                    outcome = Err(SearchError::Inconsistent);
                } else if !overlap || passed.insert(word) {
                    outcome = Ok(found(whole));
                }
                outcome.clone().unwrap_or(ControlFlow::Break(()))
            };
            match self
                .searcher(end.target, control)?
                .iterate(progress, length, wanted, &mut pass, control)
            {
                Ok(true) => at += 1,
                Ok(false) | Err(SearchError::Unreachable(_)) => drop(routes.remove(at)),
                Err(error) => return Err(error),
            }
            if outcome.clone()?.is_break() {
                return Ok(true);
            }
        }
        Ok(!routes.is_empty())
    }
}

pub(super) fn puzzle_search<'a>(
    puzzle: &'a Puzzle,
    options: &'a SolveOptions,
    control: &Control,
) -> Result<Box<dyn Search<State> + 'a>, SearchError> {
    Ok(Box::new(Searcher::new(puzzle, PuzzleDomain::new(puzzle, control)?, options)?))
}

pub(super) fn model_search<'a, A: Guided>(
    action: &'a A,
    options: &'a SolveOptions,
    _: &Control,
) -> Result<Box<dyn Search<A::State> + 'a>, SearchError> {
    Ok(Box::new(Searcher::new(action, ModelDomain(action), options)?))
}

/// About the moves that nearly every state needs, since there are too few shorter sequences.
///
/// # Errors
/// A limit was reached.
pub fn typical_length(puzzle: &Puzzle, control: &Control) -> Result<f64, Stop> {
    let states = puzzle.reach(control)?.states();
    let bits =
        states.to_f64().filter(|own| own.is_finite()).map_or(states.bits() as f64, f64::log2);
    let is_walkable = puzzle.moves().searched().len() <= Automaton::MAX_MOVES;
    let followers =
        if is_walkable { branching(puzzle) } else { puzzle.moves().searched().len() as f64 };
    Ok(bits / followers.max(2.0).log2())
}

/// Makes sure that `cache` holds the best pruning table for `puzzle` that fits the memory limit.
///
/// # Errors
/// A limit was reached, or the table cannot be written.
pub fn build_tables(puzzle: &Puzzle, cache: &Cache, control: &Control) -> Result<(), SearchError> {
    puzzle_planner(puzzle, Some(cache), control)?.fill_cache(puzzle, control)
}
