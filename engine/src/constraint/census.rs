//! Counts the largest conflict-free sets by branch and bound.
//!
//! Each step takes a vertex or gives it up. A branch can gain at most one vertex from each clique
//! that still has one free, and is dropped when that cannot equal the best. The clique with the
//! fewest free vertices goes first, so that dead ends show early. A class is counted at its
//! canonical member, so no solution is stored.

use std::hash::Hash;

use super::{CliqueCover, ConflictGraph, Constraint, Fault};
use crate::{Control, Stop, Symmetry};

/// The words of bit sets that are read between two looks at the clock.
const BATCH: usize = 1 << 18;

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
/// The cover is wrong, or a limit is reached.
pub fn census<State: Clone + Eq + Hash>(
    graph: &ConflictGraph,
    cover: &CliqueCover,
    symmetry: &impl Symmetry<State>,
    state: impl Fn(&[usize]) -> State,
    control: &Control,
) -> Result<Census, CensusError> {
    graph.check_bound(cover)?;
    let mut census = Census { size: 0, total: 0, classes: 0 };
    for_each_record(graph, cover, control, |chosen| {
        if chosen.len() as u64 > census.size {
            census = Census { size: chosen.len() as u64, total: 0, classes: 0 };
        }
        let mut set = chosen.to_vec();
        set.sort_unstable();
        let state = state(&set);
        census.total += 1;
        census.classes += u64::from(symmetry.canonical(&state).0 == state);
    })?;
    Ok(census)
}

/// Visits conflict-free sets that never get smaller, among them each largest one, once.
fn for_each_record(
    graph: &ConflictGraph,
    cover: &CliqueCover,
    control: &Control,
    mut visit: impl FnMut(&[usize]),
) -> Result<(), Stop> {
    let (vertices, bound) = (graph.graph().node_count(), cover.cliques().len());
    let words = vertices.div_ceil(64).max(1);
    if (vertices + 2 * bound + 1).saturating_mul(words * size_of::<u64>()) > control.memory() {
        return Err(Stop::Memory);
    }
    let mut neighbours = VertexSets::new(vertices, words);
    for (a, b) in graph.conflicts() {
        neighbours.insert(a, b);
        neighbours.insert(b, a);
    }
    // Set d of `free` holds the vertices that may yet join the first d of `chosen`.
    let mut free = VertexSets::new(bound + 1, words);
    let mut cliques = VertexSets::new(bound, words);
    for (clique, members) in cover.cliques().iter().enumerate() {
        for &vertex in members {
            cliques.insert(clique, vertex);
            free.insert(0, vertex);
        }
    }

    let (mut chosen, mut best, mut work) = (Vec::new(), 0, BATCH);
    loop {
        work += (bound + 1) * words;
        if work > BATCH {
            control.check()?;
            work = 0;
        }
        let depth = chosen.len();
        let (open, next) = cliques.tightest(free.get(depth));
        if depth + open >= best {
            if let Some(vertex) = next {
                free.branch(depth, vertex, neighbours.get(vertex));
                chosen.push(vertex);
                continue;
            }
            best = depth;
            visit(&chosen);
        }
        if chosen.pop().is_none() {
            return Ok(());
        }
    }
}

/// Bit sets of one length, end to end.
struct VertexSets {
    bits: Vec<u64>,
    words: usize,
}

impl VertexSets {
    fn new(sets: usize, words: usize) -> Self {
        Self { bits: vec![0; sets * words], words }
    }

    fn get(&self, set: usize) -> &[u64] {
        &self.bits[set * self.words..][..self.words]
    }

    fn insert(&mut self, set: usize, vertex: usize) {
        self.bits[set * self.words + vertex / 64] |= 1 << (vertex % 64);
    }

    /// Takes `vertex` out of `set`, and makes the next set what remains, less `neighbours`.
    fn branch(&mut self, set: usize, vertex: usize, neighbours: &[u64]) {
        let (without, with) = self.bits[set * self.words..].split_at_mut(self.words);
        without[vertex / 64] &= !(1 << (vertex % 64));
        for (with, without, neighbours) in itertools::izip!(with, without, neighbours) {
            *with = *without & !neighbours;
        }
    }

    /// How many sets meet `free`, and a free vertex of the one that meets it least.
    fn tightest(&self, free: &[u64]) -> (usize, Option<usize>) {
        let (mut open, mut fewest, mut tightest) = (0, u32::MAX, &[][..]);
        for set in self.bits.chunks_exact(self.words) {
            let shared = set.iter().zip(free).map(|(a, b)| (a & b).count_ones()).sum();
            open += usize::from(shared > 0);
            if (1..fewest).contains(&shared) {
                (fewest, tightest) = (shared, set);
            }
        }
        let mut shared = tightest.iter().zip(free).map(|(a, b)| a & b).enumerate();
        let first = shared.find(|&(_, bits)| bits != 0);
        (open, first.map(|(word, bits)| 64 * word + bits.trailing_zeros() as usize))
    }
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
        let (free, wrong) = (Control::default, CliqueCover::new((0..36).map(|v| v / 4)));
        assert_eq!(run(&rows, free().with_time(Duration::ZERO)), Err(Stop::Time.into()));
        assert_eq!(run(&rows, free().with_memory(100)), Err(Stop::Memory.into()));
        assert!(matches!(run(&wrong, free()), Err(CensusError::Cover(_))));
    }
}
