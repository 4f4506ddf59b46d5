//! The states that a solution may end at, and the searches that serve them.
//!
//! Free moves and rotations make many goals of one. Most differ only in the names of their pieces,
//! and those share a search and its tables: the start is renamed instead.

use hashbrown::HashSet;
use itertools::iproduct;

use super::optimal::{Search, model_search, puzzle_search};
use super::{Guided, SearchError, Short, SolveOptions};
use crate::puzzle::Puzzle;
use crate::{Action, Control, Metric, Move, Orbit};

/// The most states that free moves or rotations may make of one.
const MAX_VARIANTS: usize = 1 << 10;

type Renaming<State> = dyn Fn(&State) -> Option<State> + Send + Sync;
type NewSearcher<A> = for<'a> fn(
    &'a A,
    &'a SolveOptions,
    &Control,
)
    -> Result<Box<dyn Search<<A as Action>::State> + 'a>, SearchError>;
type NewShort<A> = for<'a> fn(
    &'a A,
    &SolveOptions,
    &Control,
) -> Result<Short<'a, <A as Action>::State>, SearchError>;

/// All the ways in which a state counts as solved, for an [`Optimal`](super::Optimal) search or for
/// [`AnyGoal`](super::AnyGoal).
pub struct Goals<A: Action> {
    pub(super) options: SolveOptions,
    /// Each has one goal, and no two differ only in names.
    pub(super) targets: Vec<A>,
    ends: Vec<End<A::State>>,
    /// The ends from which regrips lead to a goal.
    reserves: Vec<End<A::State>>,
    pub(super) searcher: NewSearcher<A>,
    pub(super) short: NewShort<A>,
}

/// One state that a solution may end at.
pub(super) struct End<State> {
    /// The position of the given goal that it was made from.
    given: usize,
    /// The free moves that follow, and the state that they lead to.
    pub(super) after: Vec<Move>,
    pub(super) solved: State,
    /// The position of the action that is searched, and how a start is renamed for it.
    pub(super) target: usize,
    pub(super) rename: Box<Renaming<State>>,
}

impl<State> End<State> {
    /// Of a state as each given goal sees it, or as all do, the one that this end was made for.
    pub(super) fn start<'s>(&self, starts: &'s [State]) -> Option<&'s State> {
        starts.get(self.given).or(starts.first())
    }
}

/// A state that some moves make of another, and a shortest sequence of their powers that does so.
#[derive(Clone)]
pub(super) struct Variant<State> {
    pub(super) state: State,
    pub(super) word: Vec<Move>,
}

impl Goals<Puzzle> {
    /// The goals of `puzzles`, which differ in nothing else, with those that the free moves and
    /// rotations of `options` make of them.
    ///
    /// # Errors
    /// Those moves make too many states.
    pub fn new(puzzles: &[Puzzle], options: &SolveOptions) -> Result<Self, SearchError> {
        let with_goal =
            |puzzle: &Puzzle, goal| puzzle.clone().with_goal(&puzzle.pieces(&goal)).ok();
        let renaming = |puzzle: &Puzzle, end: &_| Some(Box::new(puzzle.renaming(end)?) as _);
        let short: NewShort<Puzzle> =
            |puzzle, options, control| Short::new(puzzle, options, control);
        Self::empty(options, puzzle_search, short).gather(puzzles, with_goal, renaming)
    }
}

impl<A: Guided> Goals<A> {
    /// The same for actions with states of their own.
    ///
    /// # Errors
    /// As for [`new`](Goals::new).
    pub fn guided(actions: &[A], options: &SolveOptions) -> Result<Self, SearchError> {
        let with_goal = |action: &A, goal| Some(action.with_goal(goal));
        let short: NewShort<A> = |action, options, _| Short::guided(action, options);
        Self::empty(options, model_search, short).gather(actions, with_goal, |_, _| None)
    }
}

impl<A: Action> Goals<A> {
    fn empty(options: &SolveOptions, searcher: NewSearcher<A>, short: NewShort<A>) -> Self {
        let (targets, ends, reserves) = Default::default();
        Self { options: options.clone(), targets, ends, reserves, searcher, short }
    }

    fn gather(
        mut self,
        actions: &[A],
        with_goal: impl Fn(&A, A::State) -> Option<A>,
        renaming: impl Fn(&A, &A::State) -> Option<Box<Renaming<A::State>>>,
    ) -> Result<Self, SearchError> {
        let mut seen = HashSet::new();
        for (is_reserve, (given, action)) in iproduct!([false, true], actions.iter().enumerate()) {
            let finishes = match is_reserve {
                false => finishes(action, &self.options, &[])?,
                // Nobody asked for these, so it is no fault if they are too many.
                true => finishes(action, &self.options, &self.options.regrips).unwrap_or_default(),
            };
            for Finish { end, after, solved } in finishes {
                if !seen.insert(end.clone()) {
                    continue;
                }
                let mut known = self.targets.iter().enumerate();
                let shared = known.find_map(|(at, target)| Some((at, renaming(target, &end)?)));
                let (target, rename) = match shared {
                    Some(shared) => shared,
                    None => {
                        self.targets.push(with_goal(action, end).ok_or(SearchError::Inconsistent)?);
                        let same = |state: &A::State| Some(state.clone());
                        (self.targets.len() - 1, Box::new(same) as _)
                    }
                };
                let ends = if is_reserve { &mut self.reserves } else { &mut self.ends };
                ends.push(End { given, after, solved, target, rename });
            }
        }
        Ok(self)
    }

    /// Tries the ends that need no regrip, and the others if none of those can be reached.
    pub(super) fn by_preference<'g, T>(
        &'g self,
        mut attempt: impl FnMut(&'g [End<A::State>]) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        match attempt(&self.ends) {
            Err(SearchError::Unreachable(why)) if !self.reserves.is_empty() => {
                attempt(&self.reserves).map_err(|error| match error {
                    SearchError::Unreachable(_) => SearchError::Unreachable(why),
                    other => other,
                })
            }
            outcome => outcome,
        }
    }
}

/// A state from which the free moves `after` lead to `solved`, which is a rotation of the goal.
struct Finish<State> {
    end: State,
    after: Vec<Move>,
    solved: State,
}

/// The ways to finish at the goal of `action`, perhaps with `regrips`, the fewest free moves first.
fn finishes<A: Action>(
    action: &A,
    options: &SolveOptions,
    regrips: &[Move],
) -> Result<Vec<Finish<A::State>>, SearchError> {
    let mut all = Vec::new();
    for rotated in variants(action, action.goal(), &options.rotations)? {
        for held in variants(action, rotated.state.clone(), regrips)? {
            for Variant { state: end, word } in variants(action, held.state, &options.free)? {
                let after = action.moves().undo(&[&held.word[..], &word].concat());
                all.extend(after.map(|after| Finish { end, after, solved: rotated.state.clone() }));
            }
        }
    }
    all.sort_by_key(|finish| finish.after.len());
    Ok(all)
}

/// The states that `rotations` make of the goal of `action`, which comes first.
///
/// # Errors
/// There are over 1,024.
pub fn rotated_goals<A: Action>(
    action: &A,
    rotations: &[Move],
) -> Result<Vec<A::State>, SearchError> {
    Ok(variants(action, action.goal(), rotations)?.into_iter().map(|own| own.state).collect())
}

/// The states that `moves` make of `state`, which comes first.
pub(super) fn variants<A: Action>(
    action: &A,
    state: A::State,
    moves: &[Move],
) -> Result<Vec<Variant<A::State>>, SearchError> {
    if moves.is_empty() {
        return Ok(vec![Variant { state, word: Vec::new() }]);
    }
    let too_many = SearchError::Unsupported("the free moves or rotations make over 1,024 states");
    let powers = action.moves().select(Some(moves), Metric::Turn).map_err(|_| too_many.clone())?;
    let moves = powers.searched();
    let children = |state: &A::State| {
        let state = state.clone();
        moves.iter().map(move |&m| action.apply(&state, m))
    };
    let orbit = Orbit::new(state).whole_within(MAX_VARIANTS, children).ok_or(too_many)?;
    let variant = |(at, state): (usize, &A::State)| Variant {
        state: state.clone(),
        word: orbit.path(at).into_iter().map(|generator| moves[generator]).collect(),
    };
    Ok(orbit.points().iter().enumerate().map(variant).collect())
}
