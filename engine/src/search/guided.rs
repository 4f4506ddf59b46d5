//! What an action with states of its own may tell the solvers.

use crate::{Cache, Control, Heuristic, Packed, Stop};

/// What an action that is no [`Puzzle`](crate::puzzle::Puzzle) adds for an optimal search.
pub trait Guided: Packed + Sized {
    /// The same action with another goal.
    fn with_goal(&self, goal: Self::State) -> Self;

    /// Why `state` cannot reach the goal, where that is known without a search.
    fn obstacle(&self, _state: &Self::State) -> Option<String> {
        None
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
}
