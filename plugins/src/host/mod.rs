//! What hosts the puzzles. The `registry` finds a `plugin` by name, the plugin hands its puzzle to a
//! `shape`, and that makes an `instance`: of a `permutation` puzzle, or of a `model`, such as a
//! group of `matrices`, a `placement` problem or the cosets of a `step`.

pub(crate) mod instance;
pub(crate) mod matrices;
pub(crate) mod model;
pub(crate) mod permutation;
pub mod placement;
pub(crate) mod play;
pub(crate) mod plugin;
pub(crate) mod registry;
pub(crate) mod relabel;
pub(crate) mod shape;
mod step;
