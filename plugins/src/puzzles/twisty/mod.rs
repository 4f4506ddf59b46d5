//! Twisty puzzles, derived from their geometry: `solid` turns layers of pieces in space,
//! `unfolding` lays their stickers flat, and the other files say where the pieces lie.
//!
//! The x axis points right, y up, and z at the viewer.

mod cube;
mod polyhedra;
mod solid;
mod unfolding;
mod vector;

pub(crate) use self::cube::Cube;
pub(crate) use self::polyhedra::{Megaminx, Pyraminx, Skewb};
