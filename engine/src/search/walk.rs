//! Random walks.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::Action;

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
