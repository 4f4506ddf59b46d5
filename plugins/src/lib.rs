//! Puzzles as plugins, the contest problems, and the readers of definition files.
//!
//! A [`Registry`] turns a name such as `pancake:10`, or a path, into an [`Instance`] that does
//! whole jobs. A new puzzle implements [`Plugin`], and hands either a permutation puzzle or a
//! [`Model`] of its own to the [`Shape`] that it is given. The plugins here use only the engine's
//! public API, so an outsider's can do all that they do.

mod canon;
mod catalogue;
mod contest;
mod counting;
mod error;
mod field;
pub mod formats;
mod model;
mod pancake;
mod permutation;
pub mod picture;
mod placement;
mod play;
mod plugin;
mod registry;
mod relabel;
mod shape;
mod solving;
mod source;
pub mod sudoku;
mod torus;

pub use canon::{Canon, CanonOptions, Form, Spelling, Transporter, Under, Witness};
pub use contest::{Contest, ContestOptions, Language};
pub use counting::Countable;
pub use error::{Error, Place, Result};
pub use model::Model;
pub use plugin::{About, Arguments, Info, Instance, Plugin, Solve};
pub use registry::Registry;
pub use shape::Shape;
pub use source::Source;
