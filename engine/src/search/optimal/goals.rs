//! The states that a solution may end at, and the searches that serve them.
//!
//! Free moves and rotations make many goals of one. Most differ only in the names of their pieces,
//! and those share a search and its tables: the start is renamed instead.

use hashbrown::HashSet;
use itertools::Itertools;

use super::deepen::{Deepen, Deepener};
use super::guided::Bounded;
use super::tables::Tables;
use crate::puzzle::Puzzle;
use crate::search::{Guided, SearchError, SolveOptions};
use crate::{Action, Control, Move};

/// The most states that free moves or rotations may make of one.
const MAX_VARIANTS: usize = 1 << 10;

/// A search, and the quick test that a start must pass first.
pub(super) struct Searcher<'a, State> {
    pub(super) search: Box<dyn Deepen<State> + 'a>,
    pub(super) check: Box<Check<'a, State>>,
}

type Check<'a, State> = dyn Fn(&State, &Control) -> Result<(), SearchError> + 'a;
type Variant<State> = (State, Vec<Move>);
type Renaming<State> = dyn Fn(&State) -> Option<State>;
type Open<A> = for<'a> fn(
    &'a A,
    &'a SolveOptions,
    &Control,
) -> Result<Searcher<'a, <A as Action>::State>, SearchError>;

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

/// All the ways in which a state counts as solved, for an [`Optimal`](super::Optimal) search.
pub struct Goals<A: Action> {
    pub(super) options: SolveOptions,
    /// Each has one goal, and no two differ only in names.
    pub(super) targets: Vec<A>,
    pub(super) ends: Vec<End<A::State>>,
    pub(super) open: Open<A>,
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
        Self::gather(puzzles, options, with_goal, renaming, |puzzle, options, control| {
            let (reach, tables) =
                (puzzle.reach(control)?, Tables::new(puzzle, options.cache.as_ref()));
            let check = Box::new(move |state: &_, control: &_| {
                reach
                    .obstacle(state, control)?
                    .map_or(Ok(()), |why| Err(SearchError::Unreachable(why)))
            });
            Ok(Searcher { search: Box::new(Deepener::new(puzzle, tables, options)?), check })
        })
    }
}

impl<A: Guided> Goals<A> {
    /// The same for actions with states of their own.
    ///
    /// # Errors
    /// As for [`new`](Goals::new).
    pub fn guided(actions: &[A], options: &SolveOptions) -> Result<Self, SearchError> {
        let with_goal = |action: &A, goal| Some(action.with_goal(goal));
        Self::gather(
            actions,
            options,
            with_goal,
            |_, _| None,
            |action, options, _| {
                let guide = Bounded::new(action, options.cache.as_ref());
                let check = Box::new(|state: &_, _: &_| {
                    action.obstacle(state).map_or(Ok(()), |why| Err(SearchError::Unreachable(why)))
                });
                Ok(Searcher { search: Box::new(Deepener::new(action, guide, options)?), check })
            },
        )
    }
}

impl<A: Action> Goals<A> {
    fn gather(
        actions: &[A],
        options: &SolveOptions,
        with_goal: impl Fn(&A, A::State) -> Option<A>,
        renaming: impl Fn(&A, &A::State) -> Option<Box<Renaming<A::State>>>,
        open: Open<A>,
    ) -> Result<Self, SearchError> {
        options.check_for_proving()?;
        let (mut targets, mut ends, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (given, action) in actions.iter().enumerate() {
            let rotated = variants(action, action.goal(), &options.rotations)?;
            let freed = rotated.into_iter().map(|(solved, _)| {
                let variants = variants(action, solved.clone(), &options.free)?;
                Ok(variants.into_iter().map(move |(end, word)| (end, word, solved.clone())))
            });
            let freed = freed.flatten_ok().collect::<Result<Vec<_>, SearchError>>()?;
            for (end, word, solved) in freed.into_iter().sorted_by_key(|end| end.1.len()) {
                let Some(after) = action.moves().undo(&word).filter(|_| seen.insert(end.clone()))
                else {
                    continue;
                };
                let shared =
                    targets.iter().enumerate().find_map(|(at, t)| Some((at, renaming(t, &end)?)));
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
        Ok(Self { options: options.clone(), targets, ends, open })
    }
}

/// The states that `moves` make of `state`, each with a shortest sequence of their powers.
pub(super) fn variants<A: Action>(
    action: &A,
    state: A::State,
    moves: &[Move],
) -> Result<Vec<Variant<A::State>>, SearchError> {
    let too_many = SearchError::Unsupported("the free moves or rotations make over 1,024 states");
    let powers =
        action.moves().select(Some(moves), crate::Metric::Turn).map_err(|_| too_many.clone())?;
    let (mut seen, mut variants, mut next) =
        (HashSet::<_>::from([state.clone()]), vec![(state, Vec::new())], 0);
    while let Some((state, word)) = variants.get(next).cloned() {
        for &m in powers.searched() {
            let child = action.apply(&state, m).filter(|child| seen.insert(child.clone()));
            variants.extend(child.map(|child| (child, [&word[..], &[m]].concat())));
            if variants.len() > MAX_VARIANTS {
                return Err(too_many);
            }
        }
        next += 1;
    }
    Ok(variants)
}
