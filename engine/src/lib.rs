//! Search over group actions.

mod action;
pub mod constraint;
mod control;
pub mod group;
pub mod laws;
mod moves;
pub mod packed;
pub mod puzzle;
pub mod search;
mod symmetry;

pub use action::{Action, Heuristic, Packed};
pub use control::{Control, Event, Stop};
pub use moves::{Generator, Metric, Move, MoveError, Moves};
pub use symmetry::{Symmetry, Trivial};
