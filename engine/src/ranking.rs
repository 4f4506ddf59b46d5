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
pub trait Ranking<State>: Sync {
    /// One more than the highest rank.
    fn size(&self) -> u64;

    /// The number of `state`.
    fn rank(&self, state: &State) -> u64;

    /// The state that has this number. It is asked only for numbers that `rank` gave.
    fn unrank(&self, rank: u64) -> State;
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
