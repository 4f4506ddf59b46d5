//! Puzzles as plugins.

mod contest;
mod error;
mod field;
pub mod formats;
mod model;
mod pancake;
mod permutation;
mod plugin;
mod registry;
mod shape;
mod sliding;
mod source;
pub mod sudoku;
mod torus;

pub use contest::{Contest, ContestOptions, Language};
pub use error::{Error, Place, Result};
pub use model::Model;
pub use plugin::{About, Arguments, Instance, Plugin, Solve};
pub use registry::Registry;
pub use shape::Shape;
pub use source::Source;
