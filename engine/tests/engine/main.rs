//! The engine through its public API, against naive twins on seeded random puzzles.

mod common;
mod frontier;
mod group;
mod puzzle;
mod symmetries;
