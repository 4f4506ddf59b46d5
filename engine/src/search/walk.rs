//! Random walks.

use std::collections::VecDeque;

use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use crate::{Action, Move};

/// The most moves of a scramble that a new one is compared with.
const LOOK_BACK: usize = 16;

/// The states of an endless random walk, the goal first.
///
/// Each step is one of the searched moves that are legal, each as likely as any other, so it may undo
/// the step before. Where none is legal, the walk stays where it is.
pub fn walk<A: Action>(action: &A, rng: &mut impl Rng) -> impl Iterator<Item = A::State> {
    let moves = action.moves().searched();
    std::iter::successors(Some(action.goal()), move |state| {
        let first_try = moves.choose(rng).and_then(|&m| action.apply(state, m));
        let any_legal = || moves.iter().filter_map(|&m| action.apply(state, m)).choose(rng);
        first_try.or_else(any_legal).or_else(|| Some(state.clone()))
    })
}

/// The moves of a random scramble, which ends only where none is legal.
///
/// Each is a legal searched move. None undoes the one before unless all do. Unless all the others do
/// too, none merges with that one, or with an earlier one past moves that it commutes with.
pub fn random_moves<A: Action>(
    action: &A,
    rng: &mut (impl Rng + ?Sized),
) -> impl Iterator<Item = Move> {
    let mut order = action.moves().searched().to_vec();
    let mut trail = Trail { action, state: action.goal(), recent: VecDeque::new() };
    std::iter::from_fn(move || {
        // The moves are shuffled only as far as the first that will do.
        let shuffled = (0..order.len()).map(|at| {
            let other = rng.random_range(at..order.len());
            order.swap(at, other);
            order[at]
        });
        let legal = shuffled.filter_map(|m| action.apply(&trail.state, m).map(|next| (m, next)));
        let judged = legal.map(|(m, next)| (trail.waste(m, &next), m, next));
        let tried = judged.take_while_inclusive(|(waste, ..)| *waste != Waste::None);
        let (_, m, next) = tried.min_by_key(|(waste, ..)| *waste)?;
        trail.recent.push_front((m, std::mem::replace(&mut trail.state, next)));
        trail.recent.truncate(LOOK_BACK);
        Some(m)
    })
}

/// Where a scramble has come to.
struct Trail<'a, A: Action> {
    action: &'a A,
    state: A::State,
    /// Its moves from the last backwards, each with the state before it.
    recent: VecDeque<(Move, A::State)>,
}

impl<A: Action> Trail<'_, A> {
    /// Slides `m`, which leads to `next`, back past each move that it commutes with.
    fn waste(&self, m: Move, next: &A::State) -> Waste {
        let Self { action, state, recent } = self;
        let moves = action.moves();
        let is_idle = next == state;
        let mut end = next.clone();
        for (passed, (earlier, before)) in recent.iter().enumerate() {
            let merged = moves.merge(*earlier, m);
            if (end == *before && !is_idle) || merged.is_some_and(|own| own.power == 0) {
                return if passed == 0 { Waste::Undoes } else { Waste::Merges };
            } else if merged.is_some_and(|own| moves.searched().contains(&own)) {
                return Waste::Merges;
            }
            match action.apply(before, m) {
                Some(slid) if action.apply(&slid, *earlier).as_ref() == Some(&end) => end = slid,
                _ => break,
            }
        }
        Waste::None
    }
}

/// What a move wastes of those before, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waste {
    None,
    Merges,
    Undoes,
}
