//! Graphs, whose moves renumber their vertices. With a colouring of the pairs as the state, an orbit
//! is an isomorphism class.

use itertools::Itertools;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{PieceSet, Puzzle};

use crate::formats::graph6::Graph6;
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(crate) struct Graph;

impl Graph {
    /// The most vertices whose pairs fit in [`Puzzle::MAX_SLOTS`].
    const MAX_VERTICES: usize = 362;
}

impl Plugin for Graph {
    fn about(&self) -> About {
        About::new("graph", "N", "v1.. swap a vertex with the next; the slots are the pairs")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let order = arguments.number(2..=Self::MAX_VERTICES)?;
        // The upper triangle of the adjacency matrix, by rows.
        let names = (1..=order).tuple_combinations().map(|(a, b)| format!("{a}-{b}"));
        let slot = |a: usize, b: usize| {
            let (row, column) = (a.min(b), a.max(b));
            row * (2 * order - row - 1) / 2 + column - row - 1
        };
        let pairs = PieceSet::new(Graph6::PAIRS, order * (order - 1) / 2, 1).named(names);
        let mut graph = Puzzle::builder().set(pairs);
        for vertex in 1..order {
            let others = (0..vertex - 1).chain(vertex + 1..order);
            let swaps = others.map(|other| [slot(vertex - 1, other), slot(vertex, other)]);
            graph = graph.generator(format!("v{vertex}"), Cycles::new(swaps)?);
        }
        shape.permutation(graph.build()?)
    }
}
