//! What a solver is asked for, and what it answers.

use std::time::Duration;

use super::{Listing, SearchError};
use crate::{Cache, Move, setters};

const DEFAULT_EFFORT: Duration = Duration::from_secs(1);

/// How good a solution must be.
///
/// Some fields are for an [`Optimal`](super::Optimal) search, and others for [`Short`](super::Short),
/// which improves a solution for a while. Each refuses options in
/// which a field that it cannot honour has been changed from its default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// Whether the length must be proved, as only an optimal search always does.
    pub optimal: bool,
    /// For an optimal search: which solutions it returns.
    pub listing: Listing,
    /// For an optimal search: moves that cost nothing before and after a solution.
    pub free: Vec<Move>,
    /// For [`Goals`](super::Goals): turns of the whole puzzle, whose images of the goal are goals too.
    pub rotations: Vec<Move>,
    /// For `Goals`: turns of the whole puzzle that may end a solution, at no cost, if there is no
    /// solution without them.
    pub regrips: Vec<Move>,
    /// Where tables are kept between runs.
    pub cache: Option<Cache>,
    /// About how many states will be solved, so that tables which pay over all of them come early.
    /// It is only a hint, and the default is 1.
    pub batch: usize,
    /// Otherwise: how long to improve the first solution of each state. With zero,
    /// the first solution is returned, and it is the same on every run. The default is a second.
    pub effort: Duration,
    /// Otherwise: a length that is short enough to stop at.
    pub target: Option<usize>,
    /// Otherwise, for a permutation puzzle without rules: how many slots may be left wrong.
    pub wildcards: usize,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            optimal: false,
            listing: Listing::default(),
            free: Vec::new(),
            rotations: Vec::new(),
            regrips: Vec::new(),
            cache: None,
            batch: 1,
            effort: DEFAULT_EFFORT,
            target: None,
            wildcards: 0,
        }
    }
}

impl SolveOptions {
    setters! {
        with_optimal(optimal: bool);
        with_listing(listing: Listing);
        with_free(free: Vec<Move>);
        with_rotations(rotations: Vec<Move>);
        with_regrips(regrips: Vec<Move>);
        optional with_cache(cache: Cache);
        with_batch(batch: usize);
        with_effort(effort: Duration);
        optional with_target(target: usize);
        with_wildcards(wildcards: usize);
    }

    /// Refuses what an optimal search cannot honour.
    pub(super) fn check_for_proving(&self) -> Result<(), SearchError> {
        refuse(self.effort != DEFAULT_EFFORT, "an optimal search takes no effort")?;
        refuse(self.target.is_some(), "an optimal search takes no target length")?;
        refuse(self.wildcards > 0, "an optimal search takes no wildcards")
    }

    /// Refuses what only an optimal search can honour.
    pub(super) fn check_for_improving(&self) -> Result<(), SearchError> {
        refuse(self.optimal, "a proof of the length needs an optimal search")?;
        refuse(self.listing != Listing::default(), "a listing needs an optimal search")?;
        refuse(!self.free.is_empty(), "free moves need an optimal search")?;
        let turns = self.rotations.len() + self.regrips.len();
        refuse(turns > 0, "rotations make several goals, and this solver has one")
    }

    /// Whether nothing shorter than `solution` need be looked for.
    pub(super) fn are_met_by(&self, solution: &Solution) -> bool {
        solution.optimal || self.target.is_some_and(|target| solution.length <= target)
    }
}

fn refuse(asked: bool, why: &'static str) -> Result<(), SearchError> {
    if asked { Err(SearchError::Unsupported(why)) } else { Ok(()) }
}

/// A sequence that has been replayed and seen to reach the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The moves.
    pub moves: Vec<Move>,
    /// How many of them cost something: all but the free ones.
    pub length: usize,
    /// Whether no shorter sequence exists.
    pub optimal: bool,
}

impl Solution {
    pub(super) fn new(moves: Vec<Move>, optimal: bool) -> Self {
        Self { length: moves.len(), moves, optimal }
    }
}
