//! A test kit: the laws that the searches rely on, checked on states from a seeded random walk.
//!
//! A search over an action that breaks one of them gives wrong counts. A plugin's model gets a
//! [`Glance`] whenever it is opened, but that can miss a rare fault, so every plugin's tests should
//! call the functions for the traits that it implements.
//!
//! ```
//! use orbitry_engine::group::Cycles;
//! use orbitry_engine::puzzle::Puzzle;
//! use orbitry_engine::{Control, laws};
//!
//! let ring = Puzzle::builder().slots(5).generator("L", Cycles::new([0..5])?).build()?;
//! laws::packed(&ring)?;
//! laws::quotient(&ring, &ring.symmetries(&Control::default())?)?;
//! // One move can misplace all five pieces, so their number is no bound.
//! assert!(laws::bound(&ring, &|state: &_| ring.misplaced(state) as u32).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod glance;

use std::fmt::Debug;
use std::hash::Hash;

use self::glance::FULL;
pub use self::glance::Glance;
use crate::{Action, Heuristic, Packed, Ranking, Symmetry};

/// A broken law, with the case that breaks it and the likely mistake.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

/// The goal and the states along a random walk from it: the same ones on every run.
pub fn samples<A: Action>(action: &A) -> Vec<A::State> {
    FULL.samples(action)
}

/// Inverses undo, a power is its generator repeated, and orders are as declared.
///
/// # Errors
/// The first law that is broken.
pub fn action<A: Action>(action: &A) -> Result<(), Violation> {
    FULL.action(action)
}

/// The laws of [`action`]; also, keys unpack to their states, and `expand` agrees with `apply`.
///
/// # Errors
/// The first law that is broken.
pub fn packed<A: Packed>(packed: &A) -> Result<(), Violation> {
    FULL.packed(packed)
}

/// Ranks are within the size and give their states back, and moves rotate the fibres whole.
///
/// # Errors
/// The first law that is broken.
pub fn ranking<A: Action>(action: &A, ranking: &impl Ranking<A::State>) -> Result<(), Violation> {
    FULL.ranking(action, ranking)
}

/// The estimate is zero at the goal, and never above the number of searched moves that solve a
/// state, so that an optimal search may prune by it.
///
/// It is tried on the states nearest the goal, and along random walks backwards from there. One-way
/// moves cannot be walked backwards, so with them a search also runs forwards from each sample.
///
/// # Errors
/// The first law that is broken.
pub fn bound<A, H>(action: &A, heuristic: &H) -> Result<(), Violation>
where
    A: Action,
    H: Heuristic<A::State> + ?Sized,
{
    FULL.bound(action, heuristic)
}

/// If the heuristic [reads keys](Heuristic::keyed), it gives each the estimate of its state.
///
/// # Errors
/// The first law that is broken.
pub fn keyed<A, H>(packed: &A, heuristic: &H) -> Result<(), Violation>
where
    A: Packed,
    H: Heuristic<A::State> + ?Sized,
{
    FULL.keyed(packed, heuristic)
}

/// Wherever `parity` is known, it is zero at the goal, and every searched move changes it.
///
/// # Errors
/// The first law that is broken.
pub fn parity<A: Action>(
    action: &A,
    parity: impl Fn(&A::State) -> Option<usize>,
) -> Result<(), Violation> {
    FULL.parity(action, parity)
}

/// The group acts from the right, and the canonical form is the same all over an orbit and comes
/// with an element that reaches it.
///
/// Give it some symmetric `states` as well as random ones.
///
/// # Errors
/// The first law that is broken.
pub fn symmetry<State, S>(symmetry: &S, states: &[State]) -> Result<(), Violation>
where
    State: Clone + Eq + Hash + Debug,
    S: Symmetry<State>,
{
    FULL.symmetry(symmetry, states)
}

/// The laws of [`symmetry`]; also, the group fixes the goal and takes neighbours to neighbours,
/// so that a search may run on the quotient.
///
/// # Errors
/// The first law that is broken.
pub fn quotient<A: Action, S: Symmetry<A::State>>(action: &A, group: &S) -> Result<(), Violation> {
    FULL.quotient(action, group)
}
