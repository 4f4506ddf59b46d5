//! Conflict graphs, and the pigeonhole bound on them.
//!
//! A solution is a set of vertices with no edge inside it. It holds at most one vertex of any
//! clique, so if k cliques cover the graph, it has at most k vertices.

use bitvec::bitvec;
use itertools::Itertools;
use petgraph::graph::{NodeIndex, UnGraph};

use super::{Constraint, Fault};

/// Choices numbered from 0, with an edge between two that cannot both be made.
#[derive(Clone, Debug)]
pub struct ConflictGraph(UnGraph<(), ()>);

/// A division of the vertices into sets that are claimed to be cliques.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CliqueCover {
    cliques: Vec<Vec<usize>>,
}

impl CliqueCover {
    /// Takes a label for each vertex in turn. The vertices that share a label form a clique.
    pub fn new<Label: Ord>(labels: impl IntoIterator<Item = Label>) -> Self {
        let labelled = labels.into_iter().zip(0..).sorted().collect_vec();
        let cliques = labelled.chunk_by(|a, b| a.0 == b.0);
        Self { cliques: cliques.map(|run| run.iter().map(|member| member.1).collect()).collect() }
    }

    /// The vertices of each clique, in the order of the labels.
    pub fn cliques(&self) -> &[Vec<usize>] {
        &self.cliques
    }
}

impl ConflictGraph {
    /// The graph on `vertices` choices with these conflicts. A pair may be given more than once.
    ///
    /// # Errors
    /// A pair is not two different vertices, or the vertices or pairs do not fit in 32 bits.
    pub fn new(
        vertices: usize,
        conflicts: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Fault> {
        if vertices >= u32::MAX as usize {
            return Err(Fault::new(format!("{vertices} vertices are too many")));
        }
        let mut graph = UnGraph::with_capacity(vertices, 0);
        for _ in 0..vertices {
            graph.add_node(());
        }
        conflicts.into_iter().try_for_each(|(a, b)| {
            if a == b || a.max(b) >= vertices {
                return Err(Fault::new(format!("{a} and {b} are not two of {vertices} vertices")));
            }
            let edge = graph.try_add_edge(NodeIndex::new(a), NodeIndex::new(b), ());
            edge.map(drop).map_err(Fault::new)
        })?;
        Ok(Self(graph))
    }

    /// The graph, for [petgraph]'s algorithms and writers.
    pub fn graph(&self) -> &UnGraph<(), ()> {
        &self.0
    }

    /// The edges in the order of memory, which is far quicker than following adjacency lists.
    pub(super) fn conflicts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()))
    }
}

impl Constraint for ConflictGraph {
    type Solution = Vec<usize>;
    type Certificate = CliqueCover;

    fn check_solution(&self, vertices: &Vec<usize>) -> Result<u64, Fault> {
        let mut chosen = bitvec![0; self.0.node_count()];
        for &vertex in vertices {
            if vertex >= chosen.len() || chosen.replace(vertex, true) {
                return Err(Fault::new(format!("vertex {vertex} is unknown or chosen twice")));
            }
        }
        match self.conflicts().find(|&(a, b)| chosen[a] && chosen[b]) {
            Some((a, b)) => Err(Fault::new(format!("vertices {a} and {b} conflict"))),
            None => Ok(vertices.len() as u64),
        }
    }

    /// One pass over the edges ticks off the pairs inside each clique, and none may be left.
    fn check_bound(&self, CliqueCover { cliques }: &CliqueCover) -> Result<u64, Fault> {
        let vertices = self.0.node_count();
        let covered = cliques.iter().map(Vec::len).sum();
        if vertices != covered {
            return Err(Fault::new(format!("the cover has {covered} vertices, not {vertices}")));
        }
        // A vertex has a tick for each earlier member of its clique, starting at `ticks`.
        #[derive(Clone, Copy, Default)]
        struct Seat {
            clique: usize,
            rank: usize,
            ticks: usize,
        }
        let mut seats = vec![Seat::default(); vertices];
        let mut pairs = 0;
        for (clique, members) in cliques.iter().enumerate() {
            for (rank, &vertex) in members.iter().enumerate() {
                seats[vertex] = Seat { clique, rank, ticks: pairs };
                pairs += rank;
                if pairs > self.0.edge_count() {
                    return Err(Fault::new("the cliques need more edges than the graph has"));
                }
            }
        }
        let mut ticked = bitvec![0; pairs];
        for (a, b) in self.conflicts() {
            let (earlier, later) = (seats[a.min(b)], seats[a.max(b)]);
            if earlier.clique == later.clique {
                ticked.set(later.ticks + earlier.rank, true);
            }
        }
        for (vertex, Seat { clique, rank, ticks }) in seats.into_iter().enumerate() {
            if let Some(missed) = ticked[ticks..ticks + rank].first_zero() {
                let other = cliques[clique][missed];
                let cause = format!("vertices {other} and {vertex} share a clique but no edge");
                return Err(Fault::new(cause));
            }
        }
        Ok(cliques.len() as u64)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_solution_is_distinct_known_vertices_without_an_edge() {
        let path = ConflictGraph::new(3, [(0, 1), (1, 2)]).unwrap();
        assert_eq!(path.check_solution(&vec![2, 0]), Ok(2));
        for wrong in [vec![0, 0], vec![3], vec![2, 1]] {
            assert!(path.check_solution(&wrong).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn loops_stray_vertices_and_short_covers_are_refused() {
        assert!(ConflictGraph::new(2, [(1, 1)]).is_err());
        assert!(ConflictGraph::new(2, [(0, 2)]).is_err());
        let edge = ConflictGraph::new(3, [(0, 1)]).unwrap();
        assert!(edge.check_bound(&CliqueCover::new([0, 0])).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn a_cover_passes_just_when_every_pair_in_it_is_an_edge(
            mut edges in vec((0..6usize, 0..6usize), 0..40),
            labels in vec(0..4, 6),
        ) {
            edges.retain(|(a, b)| a != b);
            let joined = |a, b| edges.contains(&(a, b)) || edges.contains(&(b, a));
            let sound = (0..6).tuple_combinations().all(|(a, b)| labels[a] != labels[b] || joined(a, b));
            let graph = ConflictGraph::new(6, edges.iter().copied()).unwrap();
            let bound = graph.check_bound(&CliqueCover::new(&labels)).ok();
            prop_assert_eq!(bound, sound.then(|| labels.iter().unique().count() as u64));
        }
    }
}
