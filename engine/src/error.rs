//! The error of every search, and of the questions about a puzzle that take one.

use crate::Stop;

/// Why a search gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// No sequence exists, for the reason given.
    #[error("the goal cannot be reached: {0}")]
    Unreachable(String),
    /// An option does not apply to this puzzle, for the reason given.
    #[error("{0}")]
    Unsupported(&'static str),
    /// A limit came first.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A limit came first, when a lower bound on the length had been proved.
    #[error("{stop}: every solution has at least {at_least} moves")]
    Unfinished {
        /// The limit.
        stop: Stop,
        /// The bound.
        at_least: usize,
    },
    /// A state graph has more nodes than this, the most that were allowed.
    #[error("the graph has more than {0} nodes")]
    TooManyNodes(usize),
    /// A search's folder is another's, in use or damaged, as the text says. It was left untouched.
    #[error("{0}")]
    Folder(String),
    /// A file could not be written, for the reason given.
    #[error("{0}")]
    Storage(String),
    /// A sequence failed its replay, which happens only if an action breaks its [laws](crate::laws).
    #[error("a sequence failed its replay: the puzzle breaks a law of its traits")]
    Inconsistent,
}

impl SearchError {
    /// What a search says when it has seen everything.
    pub(crate) fn separate() -> Self {
        Self::Unreachable("no sequence of moves joins this state to the goal".to_owned())
    }
}
