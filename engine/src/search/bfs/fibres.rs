//! A step over ranks that fall into [fibres](crate::Ranking::fibre), 32 states at a time.
//!
//! Let `c` generate a cyclic subgroup, and write a state as `cʳ · t` with `t` the first of its coset.
//! If a move takes `t` to `cᵛ · t'`, it takes `cʳ · t` to `cʳ⁺ᵛ · t'`. So the graph is a cyclic cover of
//! the graph of the fibres, and each edge there has a *voltage* `v`, by which it rotates the marks.
//! SL(2, 1009) has a billion elements, and a million fibres with four edges each.

use std::ops::Range;

use super::graph::KeyGraph;
use super::marks::{CELL, Marks};
use crate::index::KeyIndex;
use crate::packed::Buffer;
use crate::{Control, Stop, parallel};

/// The fibres whose edges a thread finds at a time.
const TASK: usize = 256;
/// Stands where a move is illegal.
const NO_EDGE: u64 = u64::MAX;

/// Whether fibres of this `length` are worth their edges, which then take at most a byte a state.
pub(super) fn pay(length: u64, moves: usize) -> bool {
    moves > 0 && length >= (moves * size_of::<u64>()) as u64
}

pub(super) struct Fibres {
    length: u64,
    degree: usize,
    /// By fibre, the ranks of the children of its first state.
    edges: Buffer,
}

impl Fibres {
    /// The `graph` must be on plain states.
    pub(super) fn new(
        graph: &dyn KeyGraph,
        index: &dyn KeyIndex,
        control: &Control,
    ) -> Result<Self, Stop> {
        let length = index.fibre();
        let degree = graph.degree();
        let mut edges = Buffer::zeroed((index.size() / length) as usize * degree)?;
        parallel::try_map(edges.chunks_mut(TASK * degree).enumerate(), |(task, edges)| {
            control.check()?;
            let mut key = vec![0; graph.words()];
            let mut children = Vec::new();
            for (fibre, edges) in ((task * TASK) as u64..).zip(edges.chunks_mut(degree)) {
                key.fill(0);
                children.clear();
                index.unrank(fibre * length, &mut key);
                graph.expand(&key, &mut children)?;
                let mut ranks = children.chunks(key.len()).map(|child| index.rank(child));
                edges.fill_with(|| ranks.next().unwrap_or(NO_EDGE));
            }
            Ok::<_, Stop>(())
        })?;
        Ok(Self { length, degree, edges })
    }

    /// Marks the new children of the states of `ranks` that are at `depth`, and counts them.
    pub(super) fn visit(&self, ranks: Range<u64>, marks: &Marks<'_>, depth: usize) -> u64 {
        let Self { length, degree, .. } = *self;
        let mut new = 0;
        let mut cells = Vec::new();
        for fibre in ranks.start / length..ranks.end.div_ceil(length) {
            let start = fibre * length;
            let part = ranks.start.max(start)..ranks.end.min(start + length);
            cells.clear();
            marks.for_each_cell(part, depth, |first, bits| cells.push((first - start, bits)));
            if cells.is_empty() {
                continue;
            }
            let edges = &self.edges[fibre as usize * degree..][..degree];
            for &child in edges.iter().filter(|&&child| child != NO_EDGE) {
                new += self.rotate(&cells, child, marks, depth + 1);
            }
        }
        new
    }

    /// Follows the edge that takes a fibre's first state to `child`. Each of `cells` is a position in
    /// that fibre, with the bits of the states from there on.
    fn rotate(&self, cells: &[(u64, u32)], child: u64, marks: &Marks<'_>, depth: usize) -> u64 {
        let voltage = child % self.length;
        let start = child - voltage;
        let put = |&(position, bits): &(u64, u32)| {
            let to = position + voltage;
            let to = if to < self.length { to } else { to - self.length };
            let room = self.length - to;
            let new = if room >= CELL {
                marks.put_bits(start + to, bits, depth)
            } else {
                marks.put_bits(start + to, bits & ((1 << room) - 1), depth)
                    + marks.put_bits(start, bits >> room, depth)
            };
            u64::from(new)
        };
        cells.iter().map(put).sum()
    }
}
