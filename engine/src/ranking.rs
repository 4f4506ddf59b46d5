//! A numbering of states, which lets a search keep a few bits for each in place of its key.

use std::convert::Infallible;

/// Gives each state that the goal reaches its own number below [`size`](Self::size).
///
/// Numbers that no state has are allowed, and cost memory. Test an implementation with
/// [`laws::ranking`](crate::laws::ranking).
///
/// ```
/// use orbitry_engine::Ranking;
///
/// /// Numbers the settings of a lock with two dials.
/// struct Dials;
///
/// impl Ranking<[u64; 2]> for Dials {
///     fn size(&self) -> u64 { 100 }
///     fn rank(&self, [tens, units]: &[u64; 2]) -> u64 { 10 * tens + units }
///     fn unrank(&self, rank: u64) -> [u64; 2] { [rank / 10, rank % 10] }
/// }
///
/// assert_eq!(Dials.unrank(Dials.rank(&[4, 2])), [4, 2]);
/// ```
pub trait Ranking<State>: Send + Sync {
    /// One more than the highest rank.
    fn size(&self) -> u64;

    /// The number of `state`.
    fn rank(&self, state: &State) -> u64;

    /// The state that has this number. It is asked only for numbers that `rank` gave.
    fn unrank(&self, rank: u64) -> State;

    /// The number of any `state`, reachable or not, unless it has none of its own. The default is right
    /// if [`rank`](Self::rank) takes every state.
    fn find(&self, state: &State) -> Option<u64>
    where
        State: PartialEq,
    {
        Some(self.rank(state)).filter(|&rank| rank < self.size() && self.unrank(rank) == *state)
    }

    /// The length of the *fibres*: runs of numbers that every move takes whole to another run, which
    /// it rotates. The cosets of a cyclic subgroup, each in the order of its powers, are such runs.
    ///
    /// A search then moves many states at once. If it is more than 1, every number must have a state
    /// that the generators reach.
    fn fibre(&self) -> u64 {
        1
    }
}

impl<State, R: Ranking<State>> Ranking<State> for &R {
    fn size(&self) -> u64 {
        R::size(self)
    }

    fn rank(&self, state: &State) -> u64 {
        R::rank(self, state)
    }

    fn unrank(&self, rank: u64) -> State {
        R::unrank(self, rank)
    }

    fn find(&self, state: &State) -> Option<u64>
    where
        State: PartialEq,
    {
        R::find(self, state)
    }

    fn fibre(&self) -> u64 {
        R::fibre(self)
    }
}

/// Lets `None::<Infallible>` say that there is no ranking.
impl<State> Ranking<State> for Infallible {
    fn size(&self) -> u64 {
        match *self {}
    }

    fn rank(&self, _: &State) -> u64 {
        match *self {}
    }

    fn unrank(&self, _: u64) -> State {
        match *self {}
    }
}
