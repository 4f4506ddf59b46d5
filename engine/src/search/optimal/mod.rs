//! Shortest solutions, by iterative deepening with tables of lower bounds.

mod listing;

pub use self::listing::{Emit, Listing};
