//! Permutations and the groups that they generate.

mod cycles;
mod perm;

pub use cycles::Cycles;
pub use perm::{Gather, Perm, PermError};
