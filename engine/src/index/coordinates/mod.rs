//! Numberings of the abstract states that pattern databases are kept over.
//!
//! An `abstraction` stops telling some pieces or twists apart. A small one is numbered as a
//! `coordinate`, and a large one as a `product` of coordinates, reduced by symmetry. The `survey`
//! picks the product: for each of some `subgroups` of the symmetries, a `merger` draws coordinates,
//! and their `pool` draws products. One that is `perfect` is an index for breadth-first search too.

mod abstraction;
mod coordinate;
mod lookup;
mod merger;
mod partner;
mod perfect;
mod perfect_hash;
mod pool;
mod product;
mod space;
mod subgroups;
mod survey;

pub(crate) use abstraction::Abstraction;
use coordinate::Coordinate;
pub(crate) use lookup::Values;
pub(crate) use perfect::Perfect;
pub(crate) use product::{Place, Product};
use space::Conjugation;
pub(crate) use space::StateSpace;
pub(crate) use survey::{Candidate, Survey};
