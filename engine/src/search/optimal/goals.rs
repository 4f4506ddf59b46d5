//! The states that a solution may end at, and the searches that serve them.
//!
//! Free moves and rotations make many goals of one. Most differ only in the names of their pieces,
//! and those share a search and its tables: the start is renamed instead.

use hashbrown::HashSet;

use super::domain::{ModelDomain, PuzzleDomain};
use super::searcher::{Search, Searcher};
use crate::puzzle::Puzzle;
use crate::search::{Guided, SearchError, SolveOptions};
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

/// All the ways in which a state counts as solved, for an [`Optimal`](super::Optimal) search.
pub struct Goals<A: Action> {
    pub(super) options: SolveOptions,
    /// Each has one goal, and no two differ only in names.
    pub(super) targets: Vec<A>,
    pub(super) ends: Vec<End<A::State>>,
    pub(super) searcher: NewSearcher<A>,
}

/// One state that a solution may end at.
pub(super) struct End<State> {
    /// The position of the given goal that it was made from.
    pub(super) given: usize,
    /// The free moves that follow, and the state that they lead to.
    pub(super) after: Vec<Move>,
    pub(super) solved: State,
    /// The position of the action that is searched, and how a start is renamed for it.
    pub(super) target: usize,
    pub(super) rename: Box<Renaming<State>>,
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
    /// Those moves make too many states, or the options have an effort, a target or wildcards.
    pub fn new(puzzles: &[Puzzle], options: &SolveOptions) -> Result<Self, SearchError> {
        let with_goal =
            |puzzle: &Puzzle, goal| puzzle.clone().with_goal(&puzzle.pieces(&goal)).ok();
        let renaming = |puzzle: &Puzzle, end: &_| Some(Box::new(puzzle.renaming(end)?) as _);
        let searcher: NewSearcher<Puzzle> = |puzzle, options, control| {
            Ok(Box::new(Searcher::new(puzzle, PuzzleDomain::new(puzzle, control)?, options)?))
        };
        Self::gather(puzzles, options, with_goal, renaming, searcher)
    }
}

impl<A: Guided> Goals<A> {
    /// The same for actions with states of their own.
    ///
    /// # Errors
    /// As for [`new`](Goals::new).
    pub fn guided(actions: &[A], options: &SolveOptions) -> Result<Self, SearchError> {
        let with_goal = |action: &A, goal| Some(action.with_goal(goal));
        let searcher: NewSearcher<A> =
            |action, options, _| Ok(Box::new(Searcher::new(action, ModelDomain(action), options)?));
        Self::gather(actions, options, with_goal, |_, _| None, searcher)
    }
}

impl<A: Action> Goals<A> {
    fn gather(
        actions: &[A],
        options: &SolveOptions,
        with_goal: impl Fn(&A, A::State) -> Option<A>,
        renaming: impl Fn(&A, &A::State) -> Option<Box<Renaming<A::State>>>,
        searcher: NewSearcher<A>,
    ) -> Result<Self, SearchError> {
        options.check_for_proving()?;
        let mut targets = Vec::new();
        let mut ends = Vec::new();
        let mut seen = HashSet::new();
        for (given, action) in actions.iter().enumerate() {
            for Finish { end, after, solved } in finishes(action, options)? {
                if !seen.insert(end.clone()) {
                    continue;
                }
                let mut known = targets.iter().enumerate();
                let shared = known.find_map(|(at, target)| Some((at, renaming(target, &end)?)));
                let (target, rename) = match shared {
                    Some(shared) => shared,
                    None => {
                        targets.push(with_goal(action, end).ok_or(SearchError::Inconsistent)?);
                        (targets.len() - 1, Box::new(|state: &A::State| Some(state.clone())) as _)
                    }
                };
                ends.push(End { given, after, solved, target, rename });
            }
        }
        Ok(Self { options: options.clone(), targets, ends, searcher })
    }
}

/// A state from which the free moves `after` lead to `solved`, which is a rotation of the goal.
struct Finish<State> {
    end: State,
    after: Vec<Move>,
    solved: State,
}

/// The ways to finish at the goal of `action`, those with the fewest free moves first.
fn finishes<A: Action>(
    action: &A,
    options: &SolveOptions,
) -> Result<Vec<Finish<A::State>>, SearchError> {
    let mut all = Vec::new();
    for rotated in variants(action, action.goal(), &options.rotations)? {
        for Variant { state: end, word } in variants(action, rotated.state.clone(), &options.free)?
        {
            let after = action.moves().undo(&word);
            all.extend(after.map(|after| Finish { end, after, solved: rotated.state.clone() }));
        }
    }
    all.sort_by_key(|finish| finish.after.len());
    Ok(all)
}

/// The states that `moves` make of `state`, which comes first.
pub(super) fn variants<A: Action>(
    action: &A,
    state: A::State,
    moves: &[Move],
) -> Result<Vec<Variant<A::State>>, SearchError> {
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
