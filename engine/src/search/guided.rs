//! What an action with states of its own may tell the solvers.

use crate::{Cache, Control, Heuristic, Move, Packed, Stop, Symmetry, Trivial};

/// What the solvers work out for a [`Puzzle`](crate::puzzle::Puzzle), and any other action must
/// tell them. All but the first method may be left out, at the price of slower or longer solutions.
pub trait Guided: Packed + Sized {
    /// The same action with another goal.
    fn with_goal(&self, goal: Self::State) -> Self;

    /// Why `state` cannot reach the goal, where that is known without a search.
    fn obstacle(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// The length of every solution of `state` modulo 2, if that is known. It obeys
    /// [`laws::parity`](crate::laws::parity).
    fn parity(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// A group to divide searches by, which obeys [`laws::quotient`](crate::laws::quotient).
    fn symmetry(&self) -> impl Symmetry<Self::State> {
        Trivial
    }

    /// A guess at the distance to the goal, which takes no time to set up.
    fn heuristic(&self) -> impl Heuristic<Self::State> {
        |_: &Self::State| 0
    }

    /// A lower bound on the distance to the goal, which obeys [`laws::bound`](crate::laws::bound).
    /// It is asked for once, when a state proves hard. Without one, the states near the goal serve.
    ///
    /// # Errors
    /// A limit was reached.
    fn bound(
        &self,
        _cache: Option<&Cache>,
        _control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<Self::State>>>, Stop> {
        Ok(None)
    }

    /// A solution of any length, by a method that needs no search. It may use moves that are not
    /// searched, and is dropped if they cannot be rewritten.
    ///
    /// # Errors
    /// A limit was reached.
    fn construct(
        &self,
        _state: &Self::State,
        _control: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        Ok(None)
    }
}
