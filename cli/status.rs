//! Exit statuses.

use crate::plugins::Error;

/// How a run ended. A batch ends with the highest that it met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Done = 0,
    No = 1,
    BadInput = 2,
    Limit = 3,
    Fault = 4,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::No(_) => Self::No,
            Error::Input { .. } => Self::BadInput,
            Error::Stopped(_)
            | Error::Unfinished { .. }
            | Error::NoLeastImage(_)
            | Error::OutOfReach(_) => Self::Limit,
            _ => Self::Fault,
        }
    }
}
