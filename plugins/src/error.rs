//! How a job fails. Each variant belongs to one exit status of the command line.

use std::fmt::{self, Display};
use std::io;

use orbitry_engine::group::{CountError, PermError};
use orbitry_engine::puzzle::PuzzleError;
use orbitry_engine::search::SearchError;
use orbitry_engine::{MoveError, Stop};

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The answer is no, for the reason given: a state is unreachable, or an answer is wrong.
    #[error("{0}")]
    No(String),
    /// The input is bad, or asks for something that cannot be done.
    #[error("{place}{cause}")]
    #[non_exhaustive]
    Input {
        /// Where the fault is.
        place: Place,
        /// What it is.
        cause: String,
    },
    /// A limit came before the answer.
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// A limit came before the answer, when a lower bound on its length had been proved.
    #[error("{stop}: every solution has at least {at_least} moves")]
    #[non_exhaustive]
    Unfinished {
        /// The limit.
        stop: Stop,
        /// The bound.
        at_least: usize,
    },
    /// A limit came before a least image.
    #[error("{0} before the least image was found")]
    NoLeastImage(Stop),
    /// A state graph has more nodes than this, the most that were allowed.
    #[error("the graph has more than {0} nodes")]
    TooManyNodes(usize),
    /// The job was not started, since it would take too long, for the reason given.
    #[error("out of reach: {0}")]
    OutOfReach(String),
    /// The output could not be written.
    #[error("cannot write: {0}")]
    Write(#[from] io::Error),
    /// A result failed its own check.
    #[error("internal fault: {0}")]
    Internal(String),
}

/// A place in the input, as far as it is known. It prints as a prefix: `board.txt: line 3: `.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub source: Option<String>,
    /// Or the option, by the name of its field, such as `ignore_twist`.
    pub option: Option<&'static str>,
    /// The line, from 1.
    pub line: Option<usize>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.iter().try_for_each(|source| write!(f, "{source}: "))?;
        self.option.iter().try_for_each(|option| write!(f, "{option}: "))?;
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))
    }
}

impl Error {
    /// Bad input, at a place that a caller may add with [`at`](Self::at). A cause that quotes so
    /// much of the input that it would fill a screen loses its middle.
    pub fn input(cause: impl Display) -> Self {
        const KEPT: usize = 300;
        let mut cause = cause.to_string();
        let mut starts = cause.char_indices().map(|(start, _)| start);
        if let Some((from, to)) = starts.nth(KEPT).zip(starts.nth_back(KEPT)) {
            cause.replace_range(from..to, " ... ");
        }
        Self::Input { place: Place::default(), cause }
    }

    /// Places bad input that has no place yet in the file `source`.
    #[must_use]
    pub fn at(self, source: &str, line: Option<usize>) -> Self {
        self.placed(|| Place { source: Some(source.to_owned()), option: None, line })
    }

    /// Places bad input that has no place yet in an option, given by the name of its field.
    #[must_use]
    pub fn of(self, option: &'static str) -> Self {
        self.placed(|| Place { option: Some(option), ..Place::default() })
    }

    fn placed(mut self, new: impl FnOnce() -> Place) -> Self {
        if let Self::Input { place: place @ Place { source: None, option: None, .. }, .. } =
            &mut self
        {
            *place = new();
        }
        self
    }

    /// Whether a limit came before the answer, or would have.
    pub fn is_limit(&self) -> bool {
        matches!(
            self,
            Self::Stopped(_)
                | Self::Unfinished { .. }
                | Self::NoLeastImage(_)
                | Self::OutOfReach(_)
        )
    }

    /// Turns bad input into a plain no, as when the malformed file is an answer being judged.
    #[must_use]
    pub fn into_no(self) -> Self {
        if matches!(self, Self::Input { .. }) { Self::No(self.to_string()) } else { self }
    }
}

impl From<CountError> for Error {
    fn from(error: CountError) -> Self {
        match error {
            CountError::OutOfReach(reason) => Self::OutOfReach(reason),
            CountError::Stopped(stop) => Self::Stopped(stop),
            _ => Self::input(error),
        }
    }
}

impl From<MoveError> for Error {
    fn from(error: MoveError) -> Self {
        Self::input(error)
    }
}

impl From<PermError> for Error {
    fn from(error: PermError) -> Self {
        Self::input(error)
    }
}

impl From<PuzzleError> for Error {
    fn from(error: PuzzleError) -> Self {
        Self::input(error)
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        match error {
            SearchError::Unreachable(_) => Self::No(error.to_string()),
            SearchError::Unsupported(_) | SearchError::Folder(_) => Self::input(error),
            SearchError::TooManyNodes(most) => Self::TooManyNodes(most),
            SearchError::Unfinished { stop, at_least } => Self::Unfinished { stop, at_least },
            SearchError::Stopped(stop) => Self::Stopped(stop),
            SearchError::Storage(cause) => std::io::Error::other(cause).into(),
            _ => Self::Internal(error.to_string()),
        }
    }
}
