//! Automorphisms and canonical labels of a coloured graph, by individualisation and refinement.
//!
//! The label of an edge is itself a vertex, so an automorphism may permute the labels too. A set
//! of permutations is then a graph with one edge for each point that each of them moves.
//!
//! A `partition` of the vertices is refined until its cells cannot be told apart by counting
//! edges. Where that leaves a cell of several, the `search` singles out each in turn. The method is
//! that of McKay and Piperno, "Practical graph isomorphism, II" (2014).

mod automorphisms;
mod partition;
mod search;

use std::ops::Range;

use itertools::Itertools;

pub(crate) use self::automorphisms::Automorphisms;
use self::search::Search;
use super::Perm;
use crate::{Control, Stop};

/// A label, a tail and a head.
pub(crate) type Edge = [u32; 3];

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    colours: Vec<u64>,
    /// The edges by label (in order), by tail and by head.
    roles: [Incidence; 3],
}

/// For each vertex, the other two vertices of each edge in which it plays one role.
#[derive(Clone, Debug)]
struct Incidence {
    starts: Vec<usize>,
    others: Vec<[u32; 2]>,
}

impl Incidence {
    fn new(vertices: usize, edges: &[Edge], role: usize) -> Self {
        let mut starts = vec![0; vertices + 1];
        edges.iter().for_each(|edge| starts[edge[role] as usize] += 1);
        (0..vertices).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut others = vec![[0; 2]; edges.len()];
        for edge in edges.iter().rev() {
            let start = &mut starts[edge[role] as usize];
            *start -= 1;
            others[*start] = [edge[(role + 1) % 3], edge[(role + 2) % 3]];
        }
        Self { starts, others }
    }

    fn of(&self, vertex: u32) -> &[[u32; 2]] {
        &self.others[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }
}

impl Graph {
    /// The most bytes that an edge takes, which is while the graph is built.
    pub(crate) const EDGE_BYTES: usize = 48;

    /// A graph with a vertex for each of `colours`. Repeated edges count once.
    ///
    /// Vertices of the least colour are singled out first, so they should be those that tell most:
    /// singling out a permutation that moves every point tells nothing.
    pub(crate) fn new(colours: Vec<u64>, mut edges: Vec<Edge>) -> Self {
        edges.sort();
        edges.dedup();
        Self { roles: [0, 1, 2].map(|role| Incidence::new(colours.len(), &edges, role)), colours }
    }

    /// The same graph with more edges.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = Edge>) -> Self {
        Self::new(self.colours.clone(), self.edges().chain(more).collect())
    }

    /// The same graph with other colours.
    pub(crate) fn recoloured(&self, colours: Vec<u64>) -> Self {
        Self { colours, roles: self.roles.clone() }
    }

    pub(crate) fn automorphisms(&self, control: &Control) -> Result<Automorphisms, Stop> {
        Ok(Search::new(self, false, control)?.run()?.0)
    }

    /// The automorphisms that fix each of `vertices`, and enough of those that nothing else
    /// fixes them all.
    pub(crate) fn stabiliser(
        &self,
        vertices: Range<usize>,
        control: &Control,
    ) -> Result<(Automorphisms, Vec<usize>), Stop> {
        let mut search = Search::new(self, false, control)?;
        let mut base = Vec::new();
        for vertex in vertices {
            if search.pin(vertex as u32)? {
                base.push(vertex);
            }
        }
        Ok((search.run()?.0, base))
    }

    /// The automorphisms, and new numbers for the vertices that make isomorphic graphs equal.
    pub(crate) fn canonical(&self, control: &Control) -> Result<(Automorphisms, Perm), Stop> {
        Search::new(self, true, control)?.run()
    }

    fn len(&self) -> usize {
        self.colours.len()
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        let labelled = |label| self.roles[0].of(label).iter().map(move |&[a, b]| [label, a, b]);
        (0..self.len() as u32).flat_map(labelled)
    }

    fn keeps_edges(&self, perm: &Perm) -> bool {
        self.edges().all(|edge| {
            let image @ [label, tail, head] = edge.map(|vertex| perm.image(vertex as usize) as u32);
            image == edge || self.roles[0].of(label).binary_search(&[tail, head]).is_ok()
        })
    }

    /// The edges after `perm`, in order.
    fn renumbered(&self, perm: &Perm) -> Vec<Edge> {
        let images = self.edges().map(|edge| edge.map(|vertex| perm.image(vertex as usize) as u32));
        images.sorted_unstable().collect_vec()
    }
}
