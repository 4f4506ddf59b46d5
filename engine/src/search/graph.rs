//! The state graph itself, for drawing and for [petgraph]'s algorithms.
//!
//! Every edge is kept, so this is for thousands of states, where [`bfs`](super::bfs()) is for billions.

use hashbrown::HashMap;
use num_bigint::BigUint;
use petgraph::graph::{DiGraph, Edge, NodeIndex};

use super::SearchError;
use crate::action::key_of;
use crate::{Control, Move, Packed, Stop, Symmetry};

/// States, with an edge for each searched move that is legal. Nodes are in order of distance, so
/// the goal is first.
pub type StateGraph<Label> = DiGraph<Node<Label>, Move>;

/// A state, or a class of states and the member that its edges start from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<Label> {
    /// What the caller made of the state.
    pub label: Label,
    /// The fewest moves that reach it from the goal.
    pub distance: usize,
    /// The number of states that it stands for.
    pub states: BigUint,
}

/// How much of a state graph to make.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphOptions {
    /// Leaves out the states that are farther than this from the goal.
    pub depth: Option<usize>,
    /// Whether a node is a class of states under symmetry.
    pub classes: bool,
    /// A graph with more nodes is refused. The default is 10,000.
    pub max_nodes: usize,
}

impl GraphOptions {
    crate::setters! {
        optional with_depth(depth: usize);
        with_classes(classes: bool);
        with_max_nodes(max_nodes: usize);
    }
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self { depth: None, classes: false, max_nodes: 10_000 }
    }
}

/// Makes the Cayley or Schreier graph of an action, with each move made once on each node.
///
/// Classes are the orbits of `symmetry`, which must obey [`laws::quotient`](crate::laws::quotient).
///
/// ```
/// use orbitry_engine::search::{GraphOptions, state_graph};
/// use orbitry_engine::{Control, group::Perm, puzzle::Puzzle};
///
/// let swaps = Puzzle::builder()
///     .slots(3)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let (mut options, control) = (GraphOptions::default(), Control::default());
/// options.classes = true;
/// let mirror = swaps.symmetries(&control)?;
/// // The mirror folds a hexagon into a path.
/// let path = state_graph(&swaps, &mirror, Clone::clone, &options, &control)?;
/// assert_eq!(path.node_count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// There are too many nodes, or a limit was reached. What the labels own is not counted as memory.
pub fn state_graph<A: Packed, Label>(
    action: &A,
    symmetry: &impl Symmetry<A::State>,
    label: impl Fn(&A::State) -> Label,
    options: &GraphOptions,
    control: &Control,
) -> Result<StateGraph<Label>, SearchError> {
    let symmetry = options.classes.then_some(symmetry);
    let class = |key: Vec<u64>| match symmetry {
        Some(symmetry) => key_of(action, &symmetry.canonical(&action.unpack(&key)).0),
        None => Some(key),
    };
    let goal = key_of(action, &action.goal()).and_then(class).ok_or(SearchError::Inconsistent)?;
    // States stay packed until the graph is known to be small enough.
    let mut graph = DiGraph::new();
    let mut nodes: HashMap<_, _> = HashMap::from([(goal.clone(), graph.add_node((goal, 0)))]);
    let node_bytes = 2 * (size_of::<u64>() * action.key_words() + size_of::<Node<Label>>());
    for from in (0..).map(NodeIndex::new) {
        let Some((own, distance)) = graph.node_weight(from).cloned() else { break };
        control.progress("graph", from.index() as u64, graph.node_count() as u64);
        for &m in action.moves().searched() {
            control.check()?;
            let mut child = Vec::new();
            action.expand(&own, &[m], &mut child);
            if child.is_empty() {
                continue;
            }
            let child = class(child).ok_or(SearchError::Inconsistent)?;
            let to = match nodes.get(&child) {
                Some(&to) => to,
                None if options.depth == Some(distance) => continue,
                None if nodes.len() >= options.max_nodes => {
                    return Err(SearchError::TooManyNodes(options.max_nodes));
                }
                None => {
                    *nodes.entry(child.clone()).or_insert(graph.add_node((child, distance + 1)))
                }
            };
            graph.try_add_edge(from, to, m).map_err(|_| Stop::Memory)?;
            let edge_bytes = 2 * size_of::<Edge<Move>>();
            if nodes.len() * node_bytes + graph.edge_count() * edge_bytes > control.memory() {
                return Err(Stop::Memory.into());
            }
        }
    }
    let node = |_, (key, distance): &(Vec<u64>, usize)| {
        let state = action.unpack(key);
        let states = symmetry.map_or(1u8.into(), |symmetry| symmetry.orbit_size(&state));
        Node { label: label(&state), distance: *distance, states }
    };
    Ok(graph.map(node, |_, &m| m))
}
