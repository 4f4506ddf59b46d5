//! Puzzles as plugins, and the library that does whole jobs on them.
//!
//! A [`Registry`] turns a name such as `pancake:10`, or a path, into an [`Instance`]: an owned handle
//! that counts, solves and canonicalises, with states as text.
//!
//! ```
//! use orbitry_plugins::{Registry, Shape, defaults};
//!
//! let stack = Registry::builtin().open("pancake:6", &Shape::default())?;
//! let control = defaults::control();
//! let answer = stack.solver(&defaults::solve_options(), &control)?.solve("4 6 2 5 1 3", &control)?;
//! assert_eq!((answer.length, answer.optimal), (7, true));
//! # Ok::<(), orbitry_plugins::Error>(())
//! ```
//!
//! A new puzzle implements [`Plugin`], and hands a permutation puzzle, a [`placement`] problem or a
//! [`Model`] of its own to the [`Shape`] that it is given.

mod error;
pub mod formats;
mod host;
mod jobs;
pub mod picture;
mod puzzles;

pub use error::{Error, Place, Result};
pub use formats::source::Source;
pub use host::instance::Instance;
pub use host::model::Model;
pub use host::placement;
pub use host::plugin::{About, Arguments, Plugin};
pub use host::registry::Registry;
pub use host::shape::Shape;
pub use jobs::batch::BatchSolver;
pub use jobs::bulk::{Bulk, Distances, Score};
pub use jobs::canon::{Canon, CanonOptions, Form, Spelling, Transporter, Under, Witness};
pub use jobs::contest::{Contest, ContestOptions, Language};
pub use jobs::counting::Countable;
pub use jobs::limits::parse_bytes;
pub use jobs::scrambles::{ScrambleOptions, Scrambler};
pub use jobs::solver::{Solver, Start};
pub use jobs::symmetries::{Automorphism, Symmetries};
pub use jobs::{collections, defaults, reports};
pub use puzzles::sudoku;
