//! A state graph in Graphviz's DOT language.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::dot::Dot;
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;
use petgraph::{Directed, EdgeType, Graph, Undirected};
use serde_json::{Value, json};

use crate::engine::search::StateGraph;
use crate::engine::{Move, Moves};
use crate::plugins::picture::printable;

/// The most characters of a label. Graphviz reads no string of more than 16,384 bytes.
const MAX_LABEL: usize = 2000;

/// The text, and the numbers of nodes and edges in it.
pub(crate) struct Drawing {
    pub(crate) dot: String,
    nodes: usize,
    edges: usize,
}

impl Drawing {
    /// Moves that join the same nodes share an edge. Where every move can be undone, so do those
    /// that lead back, and the edge is named for the way out from the node that was found first.
    pub(crate) fn new(states: &StateGraph<String>, moves: &Moves) -> Self {
        match moves.is_undirected() {
            true => Self::with::<Undirected>(states, moves),
            false => Self::with::<Directed>(states, moves),
        }
    }

    fn with<Kind: EdgeType>(states: &StateGraph<String>, moves: &Moves) -> Self {
        let mut joined = BTreeMap::<_, Vec<Move>>::new();
        for edge in states.edge_references() {
            if Kind::is_directed() || edge.source() <= edge.target() {
                joined.entry((edge.source(), edge.target())).or_default().push(*edge.weight());
            }
        }
        let mut graph = Graph::<String, String, Kind>::default();
        for node in states.node_weights() {
            let class = (node.states > 1u8.into()).then(|| format!("  ×{}", node.states));
            graph.add_node(text(&node.label) + &class.unwrap_or_default());
        }
        for (&(from, to), own) in &joined {
            graph.add_edge(from, to, text(&own.iter().map(|&m| moves.name(m)).join(", ")));
        }
        let of_edge = |_, edge: EdgeReference<'_, String>| {
            let own = &joined[&(edge.source(), edge.target())];
            let both_ways = own.iter().all(|&m| moves.inverse(m).is_some_and(|m| own.contains(&m)));
            if both_ways || Kind::is_directed() { "" } else { "dir = forward " }.to_owned()
        };
        let of_node = |_, (index, _): (NodeIndex, _)| {
            let distance = states[index].distance;
            let size = &states[index].states;
            let goal = if distance == 0 { "peripheries = 2 " } else { "" };
            format!("shape = box {goal}distance = {distance} states = {size} ")
        };
        let dot = Dot::with_attr_getters(&graph, &[], &of_edge, &of_node).to_string();
        Self { dot, nodes: graph.node_count(), edges: graph.edge_count() }
    }

    pub(crate) fn report(&self) -> Value {
        json!({ "nodes": self.nodes, "edges": self.edges, "dot": self.dot })
    }
}

/// Petgraph escapes quotes and backslashes, but Graphviz reads HTML entities in labels too.
fn text(label: &str) -> String {
    let kept = label.char_indices().nth(MAX_LABEL).map_or(label, |(end, _)| &label[..end]);
    printable(kept).replace('&', "&amp;") + if kept.len() < label.len() { "…" } else { "" }
}
