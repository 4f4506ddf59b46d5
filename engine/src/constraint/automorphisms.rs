//! The symmetries of the rules, found as the automorphisms of a graph.

use std::sync::OnceLock;

use itertools::Itertools;

use super::Quota;
use super::Rules;
use super::hypergraph::Hypergraph;
use super::node::Node;
use crate::group::Perm;
use crate::group::graph::Graph;
use crate::{Control, Stop};

/// Roughly the nanoseconds for each edge that it takes to find some symmetries, and to check them.
const EDGE_WORK: usize = 200;

/// The colours of the vertices. A quota's is more than these by what it allows.
enum Colour {
    Free,
    Filled,
    Empty,
    /// The label of the edges between choices.
    Conflict,
    /// The label of the edges from a quota to its choices.
    Member,
    Quota,
}

pub(super) struct Automorphisms<'a> {
    rules: &'a dyn Rules,
    hypergraph: &'a Hypergraph,
    /// Its vertices are the choices, the two labels and the quotas. It is built when it is first needed.
    graph: OnceLock<Graph>,
    edges: usize,
}

impl<'a> Automorphisms<'a> {
    pub(super) fn new(rules: &'a dyn Rules, hypergraph: &'a Hypergraph) -> Self {
        let conflicts: usize = hypergraph.conflicts.iter().map(|own| own.common(own)).sum();
        let members: usize = rules.quotas().iter().map(|quota| quota.choices.len()).sum();
        Self { rules, hypergraph, graph: OnceLock::new(), edges: conflicts + members }
    }

    /// Roughly the nanoseconds of one call of [`of`](Self::of).
    pub(super) fn work(&self) -> u64 {
        (EDGE_WORK * self.edges + 10 * self.rules.choices().pow(2)) as u64
    }

    /// Generators of the symmetries that keep `node` as it is, or none if there is no room to find them.
    pub(super) fn of(&self, node: &Node, control: &Control) -> Result<Vec<Perm>, Stop> {
        let copies = rayon::current_num_threads() + 1;
        if self.edges * Graph::EDGE_BYTES * copies > control.memory() / 4 {
            return Ok(Vec::new());
        }
        let graph = self.graph.get_or_init(|| Graph::new(self.colours(node), self.edges()));
        let group = graph.recoloured(self.colours(node)).automorphisms(control)?;
        let on_choices = |own: &Perm| Perm::trusted(own.images()[..self.rules.choices()].to_vec());
        Ok(group.generators().iter().map(on_choices).filter(|own| !own.is_identity()).collect())
    }

    fn colours(&self, node: &Node) -> Vec<u64> {
        let choices = (0..self.rules.choices()).map(|choice| match choice {
            _ if node.free.contains(choice) => Colour::Free,
            _ if node.filled.contains(choice) => Colour::Filled,
            _ => Colour::Empty,
        });
        let others = choices.chain([Colour::Conflict, Colour::Member]).map(|own| own as u64);
        let quota = |own: &Quota| (Colour::Quota as u64).saturating_add(own.most as u64);
        others.chain(self.rules.quotas().iter().map(quota)).collect()
    }

    fn edges(&self) -> Vec<[u32; 3]> {
        let conflict = self.rules.choices();
        let member = conflict + 1;
        let pairs = self.hypergraph.conflicts.iter().enumerate().flat_map(|(a, others)| {
            others.iter().filter(move |&b| self.rules.conflict(a, b)).map(move |b| [conflict, a, b])
        });
        let members = (member + 1..).zip(self.rules.quotas()).flat_map(|(vertex, quota)| {
            quota.choices.iter().map(move |&choice| [member, vertex, choice])
        });
        pairs.chain(members).map(|edge| edge.map(|vertex| vertex as u32)).collect_vec()
    }
}
