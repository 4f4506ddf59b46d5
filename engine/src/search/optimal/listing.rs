//! Which solutions are wanted, and the deepening that finds them, shortest first.
//!
//! Each length is searched in full before the next, so the first solution proves the optimum, and a
//! search that a limit stops has still proved a lower bound.

use std::ops::ControlFlow;

use crate::search::{SearchError, Solution};
use crate::{Move, Stop};

/// A search keeps a stack as deep as its solutions are long.
const MAX_MIN_DEPTH: usize = 1000;

/// Which solutions an optimal search returns. The default is one shortest solution.
///
/// A listed sequence never has two moves that merge or cancel, and of the orders of moves that
/// commute it has only one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Stop after this many.
    pub count: Option<usize>,
    /// Stop after those that are this much longer than the first.
    pub slack: Option<usize>,
    /// Leave out those that are shorter than this, which is at most 1,000.
    pub min_depth: usize,
    /// Look no deeper than this.
    pub max_depth: Option<usize>,
}

impl Listing {
    crate::setters! {
        optional with_count(count: usize);
        optional with_slack(slack: usize);
        with_min_depth(min_depth: usize);
        optional with_max_depth(max_depth: usize);
    }
}

impl Default for Listing {
    fn default() -> Self {
        Self { count: Some(1), slack: None, min_depth: 0, max_depth: None }
    }
}

/// Takes each solution, and may end the search.
pub type Emit<'a> = dyn FnMut(Solution) -> ControlFlow<()> + 'a;

/// Takes the moves of each solution of one length.
pub(super) type Found<'a> = dyn FnMut(Vec<Move>) -> ControlFlow<()> + 'a;

impl Listing {
    /// Whether any one shortest solution will do.
    pub(super) fn is_single(&self) -> bool {
        self.count == Some(1) && self.min_depth == 0
    }

    /// Calls `iteration` with each length from `bound` on, and with how many solutions of that
    /// length are wanted at most. It passes each to its last argument, and returns whether longer
    /// sequences exist at all. No solution may be shorter than `bound`.
    pub(super) fn deepen(
        &self,
        bound: usize,
        emit: &mut Emit<'_>,
        iteration: &mut dyn FnMut(usize, usize, &mut Found<'_>) -> Result<bool, SearchError>,
    ) -> Result<(), SearchError> {
        if self.min_depth > MAX_MIN_DEPTH {
            return Err(SearchError::Unsupported("the least depth may be at most 1000"));
        }
        let mut lister = Lister::new(self, emit);
        let mut length = bound;
        while length <= lister.last && lister.left > 0 {
            // Lengths that are left out are searched only to learn whether they hold the optimum.
            let wanted = if length < self.min_depth { 1 } else { lister.left };
            let outcome = iteration(length, wanted, &mut |moves| lister.take(moves, length));
            let solved = lister.optimum.is_some();
            match outcome {
                Ok(true) if solved => length = self.min_depth.max(length + 1),
                Ok(true) => length += 1,
                Ok(false) if solved => break,
                Ok(false) => return Err(SearchError::separate()),
                Err(SearchError::Stopped(stop)) if !solved => {
                    return Err(SearchError::Unfinished { stop, at_least: length });
                }
                Err(error) => return Err(error),
            }
        }
        match lister.optimum {
            _ if lister.listed || self.count == Some(0) => Ok(()),
            None => Err(SearchError::Unfinished { stop: Stop::Depth, at_least: length }),
            Some(_) => Err(Stop::Depth.into()),
        }
    }
}

/// A listing under way.
struct Lister<'a, 'e> {
    listing: &'a Listing,
    emit: &'a mut Emit<'e>,
    /// The length of the first solution, whether it was listed or not.
    optimum: Option<usize>,
    /// Whether any has been listed.
    listed: bool,
    /// How many more are wanted, and the last length to look at.
    left: usize,
    last: usize,
}

impl<'a, 'e> Lister<'a, 'e> {
    fn new(listing: &'a Listing, emit: &'a mut Emit<'e>) -> Self {
        let left = listing.count.unwrap_or(usize::MAX);
        let last = listing.max_depth.unwrap_or(usize::MAX);
        Self { listing, emit, optimum: None, listed: false, left, last }
    }

    /// Takes a solution, and tells whether more of its length are wanted.
    fn take(&mut self, moves: Vec<Move>, length: usize) -> ControlFlow<()> {
        let optimal = *self.optimum.get_or_insert(length) == length;
        if length < self.listing.min_depth {
            return ControlFlow::Break(());
        }
        if let Some(slack) = self.listing.slack.filter(|_| !self.listed) {
            self.last = self.last.min(length.saturating_add(slack));
        }
        self.listed = true;
        let ended = (self.emit)(Solution { moves, length, optimal }).is_break();
        self.left = if ended { 0 } else { self.left - 1 };
        if self.left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
