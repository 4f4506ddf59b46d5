//! Chooses the order in which a chain fixes points.
//!
//! A stabiliser has short words when moves lie in it. So the next point is always one that the
//! fewest of the remaining moves shift: a cube is fixed block by block, and neighbour swaps from
//! one end. Ties go to the point farthest from the last, which keeps the free points together.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::group::Cycles;
use crate::{Control, Orbit, Stop};

/// Every point that moves, in the order to fix them.
pub(super) fn preference(
    degree: usize,
    moves: &[Cycles],
    control: &Control,
) -> Result<Vec<usize>, Stop> {
    let mut edges = vec![Vec::new(); degree];
    for (index, cycles) in moves.iter().enumerate() {
        cycles.arrows().for_each(|(point, image)| edges[point].push((index, image)));
    }
    let draft = greedy(moves, &edges, &vec![0; degree], control)?;
    let mut distances = vec![usize::MAX; degree];
    for &last in draft.iter().rev() {
        if distances[last] == usize::MAX {
            let orbit =
                Orbit::new(last).whole(|&point| edges[point].iter().map(|&(_, image)| image));
            for (&point, distance) in orbit.points().iter().zip(orbit.distances()) {
                distances[point] = distance;
            }
        }
    }
    greedy(moves, &edges, &distances, control)
}

/// `edges` has, for each point, each move that shifts it and where to.
fn greedy(
    moves: &[Cycles],
    edges: &[Vec<(usize, usize)>],
    distances: &[usize],
    control: &Control,
) -> Result<Vec<usize>, Stop> {
    let mut movers = edges.iter().map(Vec::len).collect_vec();
    let mut free = movers.iter().positions(|&count| count > 0).collect_vec();
    let mut order = Vec::new();
    let mut remains = vec![true; moves.len()];
    while let Some(at) = free.iter().position_min_by_key(|&&p| (movers[p], Reverse(distances[p]))) {
        control.check()?;
        let point = free.remove(at);
        order.push(point);
        for &(index, _) in &edges[point] {
            if std::mem::take(&mut remains[index]) {
                moves[index].arrows().for_each(|(shifted, _)| movers[shifted] -= 1);
            }
        }
    }
    Ok(order)
}
