//! Search over group actions.
//!
//! A puzzle says what its states and moves are, and the engine does the rest. Most puzzles permute
//! slots, and need only the [`puzzle::Builder`]. Any other implements [`Action`], and [`Packed`] to
//! be searched in bulk. [`search`] holds the algorithms, and [`laws`] tests an implementation.
//!
//! ```
//! use orbitry_engine::group::Gather;
//! use orbitry_engine::puzzle::Puzzle;
//! use orbitry_engine::search::bidirectional;
//! use orbitry_engine::{Action, Control};
//!
//! let mut pancakes = Puzzle::builder().slots(6);
//! for top in 2..=6 {
//!     pancakes = pancakes.generator(format!("P{top}"), Gather::new((0..top).rev())?);
//! }
//! let pancakes = pancakes.build()?;
//! let stack = pancakes.read_state("4 6 2 5 1 3")?;
//! assert_eq!(bidirectional(&pancakes, &stack, &Control::default())?.len(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Conventions
//!
//! - Groups act from the right: `a.then(&b)` does `a` first.
//! - The cycle `(1 2 3)` sends what is in slot 1 to slot 2.
//! - Slots count from 0 in code and from 1 in text.
//! - Counts are exact, and neither they nor optimal lengths depend on threads, strategy or CPU.
//! - Every sequence is replayed on the plain puzzle before it is returned.

mod action;
mod cache;
pub mod constraint;
mod control;
mod error;
mod fingerprint;
pub mod group;
pub mod index;
pub mod laws;
pub mod matrix;
pub mod memory;
mod moves;
mod orbit;
pub mod packed;
mod parallel;
pub mod puzzle;
mod ranking;
pub mod search;
mod setters;
mod symmetry;

pub use action::{Action, Heuristic, KeyHeuristic, Packed};
pub use cache::{Cache, CacheEntry, Table};
pub use control::{Control, Event, Stop};
pub use fingerprint::Fingerprint;
pub use moves::{Generator, Metric, Move, MoveError, Moves, Shorthand};
pub use orbit::Orbit;
pub use ranking::Ranking;
pub use symmetry::{Symmetry, Trivial};
// The crates whose types are in our signatures, so that a plugin needs no matching versions.
pub use {num_bigint, petgraph, rand};
