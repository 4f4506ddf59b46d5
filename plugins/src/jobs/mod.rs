//! What an opened puzzle hands out and gives back, for any client: the command line is one.

pub(crate) mod batch;
pub(crate) mod bulk;
pub(crate) mod canon;
pub mod collections;
pub(crate) mod contest;
pub(crate) mod counting;
pub mod defaults;
pub(crate) mod limits;
pub mod reports;
pub(crate) mod scrambles;
pub(crate) mod sequences;
pub(crate) mod solver;
pub(crate) mod symmetries;
pub(crate) mod tables;
