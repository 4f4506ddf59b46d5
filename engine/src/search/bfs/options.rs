//! What a breadth-first search is asked for.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Cluster, Method};
use crate::puzzle::Automorphism;

/// What a search is run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Product {
    /// The sizes of the layers.
    Counts,
    /// Those, and the layer of each state. It takes no folder and no cluster.
    Distances,
}

/// What a search may divide the states by. The counts do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Whatever is expected to pay.
    #[default]
    Auto,
    /// Symmetries, but not inversion.
    NoInverse,
    /// Nothing.
    Off,
}

/// What counts as one class of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classes {
    /// An orbit of the symmetry group, or of the options' subgroup.
    Symmetry,
    /// Such an orbit with the inverses of its states.
    Inverse,
}

/// What a breadth-first search is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BfsOptions {
    /// The last distance to count. Without one the search runs until no state is left.
    pub depth: Option<usize>,
    /// What it may divide the states by.
    pub symmetry: Reduction,
    /// Generators of a [subgroup](crate::puzzle::Symmetries::subgroup) of a permutation puzzle's
    /// symmetries, to stand in for them all: for dividing by, and for `classes`.
    pub subgroup: Option<Vec<Automorphism>>,
    /// Counts the classes at each distance too. If `symmetry` forbids dividing by them, the states
    /// are counted in a second search.
    pub classes: Option<Classes>,
    /// How many of the farthest states to return.
    pub antipodes: usize,
    /// Overrides the planner's choice of method.
    pub method: Option<Method>,
    /// A folder for a checkpoint after each layer, and for the states that pass the memory limit.
    /// The same search goes on from what it finds there.
    pub work_dir: Option<PathBuf>,
    /// The processes that share the search. Each must make the same call, and gets the same result.
    pub cluster: Option<Arc<dyn Cluster>>,
}

impl BfsOptions {
    crate::setters! {
        optional with_depth(depth: usize);
        with_symmetry(symmetry: Reduction);
        optional with_subgroup(subgroup: Vec<Automorphism>);
        optional with_classes(classes: Classes);
        with_antipodes(antipodes: usize);
        optional with_method(method: Method);
        optional with_work_dir(work_dir: PathBuf);
        optional with_cluster(cluster: Arc<dyn Cluster>);
    }
}
