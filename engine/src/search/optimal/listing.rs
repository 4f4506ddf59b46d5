//! Which solutions are wanted, and the deepening that finds them, shortest first.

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
        let (mut optimum, mut left, mut listed) = (None, self.count.unwrap_or(usize::MAX), false);
        let (mut length, mut last) = (bound, self.max_depth.unwrap_or(usize::MAX));
        while length <= last && left > 0 {
            // Lengths that are left out are searched only to learn whether they hold the optimum.
            let shown = length >= self.min_depth;
            let wanted = if shown { left } else { 1 };
            let mut found = |moves| {
                let optimal = *optimum.get_or_insert(length) == length;
                if !shown {
                    return ControlFlow::Break(());
                } else if !std::mem::replace(&mut listed, true) {
                    last = last.min(length.saturating_add(self.slack.unwrap_or(usize::MAX)));
                }
                left =
                    if emit(Solution { moves, length, optimal }).is_break() { 0 } else { left - 1 };
                if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            match iteration(length, wanted, &mut found) {
                Ok(true) if optimum.is_some() => length = self.min_depth.max(length + 1),
                Ok(true) => length += 1,
                Ok(false) if optimum.is_none() => return Err(SearchError::separate()),
                Ok(false) => break,
                Err(SearchError::Stopped(stop)) if optimum.is_none() => {
                    return Err(SearchError::Unfinished { stop, at_least: length });
                }
                Err(error) => return Err(error),
            }
        }
        match optimum {
            _ if listed || self.count == Some(0) => Ok(()),
            None => Err(SearchError::Unfinished { stop: Stop::Depth, at_least: length }),
            Some(_) => Err(Stop::Depth.into()),
        }
    }
}
