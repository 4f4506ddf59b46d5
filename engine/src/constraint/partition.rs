//! The pigeonhole bound of a node, from a greedy partition of its free choices into cliques and quotas.
//!
//! This is the colouring bound of the solvers for maximum clique (Tomita and Seki; San Segundo).

use std::cmp::Reverse;

use super::bits::Bits;
use super::hypergraph::Hypergraph;
use super::node::{Branch, Node};

#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The edge that it lies in, unless it is a clique.
    pub(super) quota: Option<usize>,
    /// How many of its choices can be made.
    pub(super) room: usize,
    /// Where they are in the list of them all.
    start: usize,
    end: usize,
}

/// A partition, and the buffers to make the next one in.
#[derive(Default)]
pub(super) struct Partition {
    parts: Vec<Part>,
    choices: Vec<usize>,
    left: Bits,
    candidates: Bits,
}

impl Partition {
    /// Divides the free choices of `node`, and returns how many of them can be made at most.
    #[inline(always)]
    pub(super) fn divide(&mut self, graph: &Hypergraph, node: &Node) -> usize {
        let Self { parts, choices, left, candidates } = self;
        parts.clear();
        choices.clear();
        left.clone_from(&node.free);
        while let Some(first) = left.first() {
            let start = choices.len();
            candidates.clone_from(left);
            while let Some(choice) = candidates.first() {
                choices.push(choice);
                candidates.intersect(&graph.conflicts[choice]);
            }
            // The part with the most choices for its room is taken.
            let mut size = choices.len() - start;
            let mut room = 1;
            let mut quota = None;
            for &name in &graph.wide[first] {
                let edge = &graph.edges[name];
                let own = edge.bits.common(left);
                if own * room > size && own * room > size * node.room(edge) {
                    (size, room, quota) = (own, node.room(edge), Some(name));
                }
            }
            if let Some(name) = quota {
                choices.truncate(start);
                choices.extend(graph.edges[name].bits.within(left));
            }
            choices[start..].iter().for_each(|&choice| left.remove(choice));
            parts.push(Part { quota, room, start, end: choices.len() });
        }
        parts.iter().map(|part| part.room).sum()
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = (Part, &[usize])> {
        self.parts.iter().map(|&part| (part, &self.choices[part.start..part.end]))
    }

    /// Roughly the nanoseconds that it took.
    pub(super) fn work(&self, graph: &Hypergraph) -> usize {
        let edges = self.parts().map(|(_, choices)| graph.wide[choices[0]].len()).sum::<usize>();
        self.choices.len() * (6 + self.left.words()) + 4 * edges
    }

    /// The largest parts cannot supply the `needed` choices, so one must come from the others. Of
    /// those, the one that excludes most is tried first. There is none if the bound is too low.
    #[inline(always)]
    pub(super) fn branch(
        &mut self,
        graph: &Hypergraph,
        node: &Node,
        needed: usize,
    ) -> Option<Branch> {
        self.parts.sort_unstable_by_key(|part| Reverse(16 * (part.end - part.start) / part.room));
        let mut supplied = 0;
        let rest = self.parts().skip_while(|(part, _)| {
            supplied += part.room;
            supplied < needed
        });
        let mut width = 0;
        let choices = rest.flat_map(|(_, choices)| choices).inspect(|_| width += 1);
        let choice = *choices.max_by_key(|&&choice| graph.conflicts[choice].common(&node.free))?;
        Some(Branch { choice, width })
    }
}
