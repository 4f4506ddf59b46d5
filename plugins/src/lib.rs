//! Puzzles as plugins.

mod contest;
mod error;
mod source;

pub use contest::{Contest, ContestOptions, Language};
pub use error::{Error, Place, Result};
pub use source::Source;
