//! Counts and lists the largest conflict-free sets.
//!
//! A class is met at its canonical member, so no solution is stored.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::branches::Tree;
use super::{CliqueCover, ConflictGraph, Constraint, Fault};
use crate::{Control, Stop, Symmetry};

/// Enough branches for the threads to end together.
const BRANCHES: usize = 512;
/// The nanoseconds of a canonical form, for each vertex of the set and each generator.
const FORM_COST: usize = 20;

/// The largest conflict-free sets of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The vertices in each.
    pub size: u64,
    /// How many there are.
    pub total: u64,
    /// How many there are up to the symmetry.
    pub classes: u64,
}

/// Why a [`census`] has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CensusError {
    /// The cover failed its check.
    #[error(transparent)]
    Cover(#[from] Fault),
    /// The search was estimated, and would take too long.
    #[error("the solutions are counted one by one, and the search for them would take too long")]
    OutOfReach,
    /// A limit came first.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Finds every largest conflict-free set of `graph`, and counts them in all and up to `symmetry`.
///
/// `state` turns a set, in increasing order, into what the symmetry acts on. It must keep different
/// sets apart, and the symmetry must take solutions to solutions. Any `cover` gives the same
/// counts; one with fewer cliques gives them sooner. The time is exponential, and the memory
/// quadratic, in the vertices.
///
/// ```
/// use orbitry_engine::constraint::{CliqueCover, ConflictGraph, census};
/// use orbitry_engine::{Control, Trivial};
///
/// let pentagon = ConflictGraph::new(5, (0..5).map(|v| (v, (v + 1) % 5)))?;
/// let cover = CliqueCover::new([0, 0, 1, 1, 2]);
/// let found = census(&pentagon, &cover, &Trivial, <[usize]>::to_vec, &Control::default())?;
/// assert_eq!((found.size, found.total), (2, 5));
/// # Ok::<(), orbitry_engine::constraint::CensusError>(())
/// ```
///
/// # Errors
/// The cover is wrong, the search is out of reach, or a limit is reached.
pub fn census<State: Clone + Eq + Hash>(
    graph: &ConflictGraph,
    cover: &CliqueCover,
    symmetry: &impl Symmetry<State>,
    state: impl Fn(&[usize]) -> State + Sync,
    control: &Control,
) -> Result<Census, CensusError> {
    let mut size = graph.check_bound(cover)? as usize;
    let tree = Tree::new(graph, cover, control)?;
    // The first size that is met is the largest, and the empty set is always met.
    loop {
        if !tree.is_feasible(size, (FORM_COST * size * symmetry.generators().len()) as f64)? {
            return Err(CensusError::OutOfReach);
        }
        let branches = tree.split(size, BRANCHES)?;
        let done = AtomicU64::new(0);
        let counts = branches.par_iter().map(|branch| {
            let mut total = 0;
            let mut classes = 0;
            tree.for_each_set(branch, size, |set| {
                let state = state(set);
                total += 1;
                classes += u64::from(symmetry.canonical(&state).0 == state);
                Ok::<(), Stop>(())
            })?;
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            control.progress("searching", done, branches.len() as u64);
            Ok::<_, Stop>((total, classes))
        });
        let (total, classes) = counts.try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        if total > 0 {
            return Ok(Census { size: size as u64, total, classes });
        }
        size -= 1;
    }
}

/// Passes `emit` the canonical member of each class of the conflict-free sets that take a vertex
/// from every clique of `cover`. If there are any, they are the largest. The arguments are those of
/// [`census`].
///
/// # Errors
/// The cover is wrong, a limit is reached, or `emit` fails.
pub fn representatives<State: Clone + Eq + Hash, E: From<CensusError> + From<Stop>>(
    graph: &ConflictGraph,
    cover: &CliqueCover,
    symmetry: &impl Symmetry<State>,
    state: impl Fn(&[usize]) -> State,
    control: &Control,
    mut emit: impl FnMut(&State) -> Result<(), E>,
) -> Result<(), E> {
    let size = graph.check_bound(cover).map_err(CensusError::from)? as usize;
    let tree = Tree::new(graph, cover, control)?;
    tree.for_each_set(&tree.root, size, |set| {
        let state = state(set);
        if symmetry.canonical(&state).0 == state { emit(&state) } else { Ok(()) }
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use itertools::Itertools;
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::Trivial;

    fn plain(graph: &ConflictGraph, cover: &CliqueCover, control: &Control) -> (u64, u64) {
        let found = census(graph, cover, &Trivial, <[usize]>::to_vec, control).unwrap();
        assert_eq!(found.classes, found.total);
        (found.size, found.total)
    }

    fn queens(n: usize) -> (ConflictGraph, CliqueCover) {
        let attacks = (0..n * n).tuple_combinations().filter(|&(a, b): &(usize, usize)| {
            let (down, across) = (b / n - a / n, (a % n).abs_diff(b % n));
            down == 0 || across == 0 || down == across
        });
        (ConflictGraph::new(n * n, attacks).unwrap(), CliqueCover::new((0..n * n).map(|v| v / n)))
    }

    /// OEIS A000170. On the 3 × 3 board the bound is not reached.
    #[test]
    fn queens_have_their_published_counts() {
        for (n, wanted) in [(0, (0, 1)), (3, (2, 8)), (8, (8, 92)), (12, (12, 14_200))] {
            let (graph, rows) = queens(n);
            assert_eq!(plain(&graph, &rows, &Control::default()), wanted);
        }
    }

    #[test]
    fn the_census_agrees_with_trying_every_subset() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for n in (0..=9).cycle().take(100) {
            let edges = (0..n).tuple_combinations().filter(|_| rng.random_bool(0.4));
            let graph = ConflictGraph::new(n, edges).unwrap();
            let sizes = (0..n).powerset().filter_map(|set| graph.check_solution(&set).ok());
            let largest = sizes.max_set();
            let found = plain(&graph, &CliqueCover::new(0..n), &Control::default());
            assert_eq!(found, (largest[0], largest.len() as u64));
        }
    }

    #[test]
    fn limits_and_wrong_covers_end_the_census() {
        let (graph, rows) = queens(6);
        let run = |cover, control| census(&graph, cover, &Trivial, <[usize]>::to_vec, &control);
        let free = Control::default;
        let wrong = CliqueCover::new((0..36).map(|v| v / 4));
        assert_eq!(run(&rows, free().with_time(Duration::ZERO)), Err(Stop::Time.into()));
        assert_eq!(run(&rows, free().with_memory(100)), Err(Stop::Memory.into()));
        assert!(matches!(run(&wrong, free()), Err(CensusError::Cover(_))));
    }
}
