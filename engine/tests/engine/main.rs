//! The engine through its public API, against naive twins on seeded random puzzles.

mod bfs;
mod bidirectional;
mod common;
mod count;
mod group;
mod images;
mod optimal;
mod puzzle;
mod resume;
mod short;
mod symmetries;
mod words;
