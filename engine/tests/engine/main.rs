//! The engine through its public API, against naive twins on seeded random puzzles.

mod abelian;
mod algorithms;
mod bfs;
mod bidirectional;
mod common;
mod count;
mod distances;
mod group;
mod images;
mod matrix;
mod optimal;
mod puzzle;
mod resume;
mod rules;
mod short;
mod steps;
mod subgroups;
mod symmetries;
mod vectors;
mod words;
