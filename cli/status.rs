//! What the command line makes of an error: an exit status, and a message in its own terms.

use crate::plugins::{Error, Place};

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
            Error::Input { .. } | Error::TooManyNodes(_) => Self::BadInput,
            _ if error.is_limit() => Self::Limit,
            _ => Self::Fault,
        }
    }
}

/// The error, with its option named as a flag, and with the flags that would help.
pub(crate) fn explain(error: &Error) -> String {
    match error {
        Error::Input { place: Place { option: Some(option), .. }, cause, .. } => {
            format!("--{}: {cause}", option.replace('_', "-"))
        }
        Error::NoLeastImage(_) => {
            format!("{error}: --form fast gives another canonical form sooner")
        }
        Error::TooManyNodes(_) => {
            format!("{error}: try --depth, --classes or a larger --max-nodes")
        }
        _ => error.to_string(),
    }
}
