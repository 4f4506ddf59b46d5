//! A node of the search: the choices that are made, and those that may yet be.

use super::bits::Bits;
use super::hypergraph::{Edge, Hypergraph};
use crate::group::Perm;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) free: Bits,
    pub(super) filled: Bits,
    /// The number of choices that are made.
    pub(super) size: usize,
}

impl Node {
    pub(super) fn root(graph: &Hypergraph) -> Self {
        Self { free: graph.possible.clone(), filled: Bits::new(graph.choices(), []), size: 0 }
    }

    /// How many more choices of `edge` its quota allows, if any of them is free.
    #[inline]
    pub(super) fn room(&self, edge: &Edge) -> usize {
        match edge.quota.most {
            1 => 1,
            most => most - edge.bits.common(&self.filled),
        }
    }

    /// Makes `choice`, and the others of its cycle under a `tie`. Returns whether all were free.
    #[inline]
    pub(super) fn fill(&mut self, graph: &Hypergraph, choice: usize, tie: Option<&Perm>) -> bool {
        for choice in cycle(choice, tie) {
            if !self.free.contains(choice) {
                return false;
            }
            self.size += 1;
            self.filled.insert(choice);
            self.free.remove(choice);
            self.free.subtract(&graph.conflicts[choice]);
            for edge in graph.wide[choice].iter().map(|&edge| &graph.edges[edge]) {
                if self.room(edge) == 0 {
                    edge.bits.remove_from(&mut self.free);
                }
            }
        }
        true
    }

    /// Rules out `choice`, and the others of its cycle under a `tie`.
    #[inline]
    pub(super) fn empty(&mut self, choice: usize, tie: Option<&Perm>) {
        cycle(choice, tie).for_each(|choice| self.free.remove(choice));
    }
}

#[inline]
fn cycle(first: usize, tie: Option<&Perm>) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(first), move |&at| Some(tie?.image(at)).filter(|&to| to != first))
}

/// Where a node branches.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// The choice that is tried first.
    pub(super) choice: usize,
    /// Every solution makes one of so many choices, which include that one.
    pub(super) width: usize,
}
