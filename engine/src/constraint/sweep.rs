//! Counts solutions without meeting them, by the transfer-matrix method.
//!
//! The choices are decided in a fixed order, and nodes that leave the same choices free are merged,
//! with a count. On a board there are few such nodes if little of the upper rows matters to the lower.

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::bits::Bits;
use super::node::Node;
use super::walk::Tree;
use crate::Stop;

/// Roughly the nanoseconds of a node, beside its bound.
const NODE_WORK: usize = 200;
/// The nodes between two looks at the clock.
const BATCH: usize = 1 << 10;

/// The number of solutions of `tree`, with its choices taken in `order`. There is none as soon as that
/// looks to take more than the `budget` of nanoseconds, or more memory than there is.
pub(super) fn count(tree: Tree<'_>, order: &[usize], budget: f64) -> Result<Option<BigUint>, Stop> {
    let Tree { root, size, tie, control, .. } = tree;
    let graph = &root.graph;
    let work = 2 * (NODE_WORK + 2 * root.weights.terms.len() + 4 * root.node.free.words());
    let bytes = 3 * (size_of::<(Node, BigUint)>() + 16 * root.node.free.words());
    let mut positions = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &choice)| positions[choice] = position);
    // A choice that was made is remembered until the last of its quotas is decided.
    let mut forgotten = vec![Vec::new(); order.len()];
    let mut remembered = Bits::new(order.len(), 0..order.len());
    for (choice, edges) in graph.wide.iter().enumerate() {
        let others = edges.iter().flat_map(|&edge| &graph.edges[edge].quota.choices);
        forgotten[others.map(|&other| positions[other]).max().unwrap_or(0)].push(choice);
    }

    // Each node waits at the position of its first free choice.
    let mut waiting = vec![HashMap::new(); order.len()];
    let mut held = 0;
    let mut total = BigUint::from(size == 0);
    if let Some(first) = order.iter().position(|&own| size > 0 && root.node.free.contains(own)) {
        waiting[first].insert(root.node.clone(), BigUint::from(1u8));
        held = 1;
    }
    for (position, &choice) in order.iter().enumerate() {
        let nodes = std::mem::take(&mut waiting[position]);
        let ahead = (nodes.len() * work) as f64 * order.len() as f64;
        if ahead > budget || 2 * held * bytes > control.memory() / 2 {
            return Ok(None);
        }
        control.progress("counting", position as u64, order.len() as u64);
        forgotten[position].iter().for_each(|&choice| remembered.remove(choice));
        held -= nodes.len();
        for (done, (mut without, ways)) in nodes.into_iter().enumerate() {
            if done.is_multiple_of(BATCH) {
                control.check()?;
            }
            let mut with = without.clone();
            let with = with.fill(graph, choice, tie).then_some(with);
            without.empty(choice, tie);
            for mut child in with.into_iter().chain([without]) {
                if child.size == size {
                    total += &ways;
                } else if child.size < size
                    && child.size + root.weights.bound(graph, &child) >= size
                {
                    let next = (position..order.len()).find(|&at| child.free.contains(order[at]));
                    let later = &mut waiting[next.expect("a node with no free choice is hopeless")];
                    child.filled.intersect(&remembered);
                    held -= later.len();
                    *later.entry(child).or_default() += &ways;
                    held += later.len();
                }
            }
        }
    }
    Ok(Some(total))
}
