//! The ways of counting moves, and their names.

use std::fmt;
use std::str::FromStr;

use super::MoveError;

/// Which powers of a generator count as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Any power.
    Turn,
    /// The generator or its inverse.
    #[default]
    Step,
    /// The generator only.
    Directed,
}

impl FromStr for Metric {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "turn" | "htm" => Ok(Self::Turn),
            "step" | "qtm" => Ok(Self::Step),
            "directed" => Ok(Self::Directed),
            _ => Err(MoveError::UnknownMetric(text.to_owned())),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Turn => "turn",
            Self::Step => "step",
            Self::Directed => "directed",
        })
    }
}
