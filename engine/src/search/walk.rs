//! Random walks.

use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use crate::{Action, Move};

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
/// Each is a legal searched move. None undoes the one before unless all do, and none merges with it into
/// one move unless all the others do.
pub fn random_moves<A: Action>(
    action: &A,
    rng: &mut (impl Rng + ?Sized),
) -> impl Iterator<Item = Move> {
    let moves = action.moves();
    let mut order = moves.searched().to_vec();
    let mut state = action.goal();
    let mut last: Option<(Move, A::State)> = None;
    std::iter::from_fn(move || {
        let waste = |m: Move, next: &A::State| {
            let Some((last, before)) = &last else { return Waste::None };
            match moves.merge(*last, m) {
                _ if next == before && *next != state => Waste::Undoes,
                Some(merged) if merged.power == 0 => Waste::Undoes,
                Some(merged) if moves.searched().contains(&merged) => Waste::Merges,
                _ => Waste::None,
            }
        };
        // The moves are shuffled only as far as the first that will do.
        let shuffled = (0..order.len()).map(|at| {
            let other = rng.random_range(at..order.len());
            order.swap(at, other);
            order[at]
        });
        let legal = shuffled.filter_map(|m| action.apply(&state, m).map(|next| (m, next)));
        let judged = legal.map(|(m, next)| (waste(m, &next), m, next));
        let tried = judged.take_while_inclusive(|(waste, ..)| *waste != Waste::None);
        let (_, m, next) = tried.min_by_key(|(waste, ..)| *waste)?;
        last = Some((m, std::mem::replace(&mut state, next)));
        Some(m)
    })
}

/// What a move wastes of the one before, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waste {
    None,
    Merges,
    Undoes,
}
