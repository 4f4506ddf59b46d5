//! The bound of the linear relaxation, as a weight for each quota.
//!
//! If the quotas that hold each choice weigh at least 1 in all, a solution has no more choices than the
//! weighted sum of what the quotas allow. On a ring of five seats, each pair of neighbours allows one,
//! and weights of a half give 2.5. The best weights solve the dual of a linear program.
//!
//! That is solved roughly, by the primal-dual hybrid gradient method with Halpern's anchor and restarts
//! (Lu and Yang). Any weights give a true bound, so rounding errors cost nothing but its strength.

use itertools::{Itertools, izip};

use super::hypergraph::Hypergraph;
use super::node::{Branch, Node};
use crate::{Control, Stop};

/// Weights are multiples of one part in so many.
pub(super) const SCALE: u64 = 1_000_000;
/// The program counts as solved once its two sides are this close.
const GAP: f64 = 0.01;
/// The iterations between two looks at the gap, and the clock.
const BATCH: usize = 16;
/// The iteration restarts when its step has shrunk to this share, or has run for this share of all.
const RESTART_STEP: f64 = 0.2;
const RESTART_AGE: f64 = 0.36;

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub(super) quota: usize,
    pub(super) weight: u64,
}

/// Weights that pay in full for each free choice of one node, and so of all below it.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    pub(super) scale: u64,
    pub(super) terms: Vec<Term>,
}

/// What the weights say of a node.
pub(super) enum Outlook {
    /// The choices that are needed cannot be found.
    Hopeless,
    /// Some quota cannot be spared, and this is the one with fewest ways to use it.
    Tight(Branch),
    Loose,
}

impl Weights {
    /// Rounds a weight for each edge to parts of `scale`, and makes up what any choice then lacks.
    pub(super) fn round(graph: &Hypergraph, node: &Node, exact: &[f64], scale: u64) -> Self {
        let rounded = exact.iter().map(|weight| (weight.min(1.0) * scale as f64).round() as u64);
        let mut weights = rounded.collect_vec();
        let mut unpaid = vec![scale; graph.choices()];
        let pay = |unpaid: &mut [u64], edge: usize, weight: u64| {
            for choice in graph.edges[edge].bits.within(&node.free) {
                unpaid[choice] = unpaid[choice].saturating_sub(weight);
            }
        };
        weights.iter().enumerate().for_each(|(edge, &weight)| pay(&mut unpaid, edge, weight));
        for choice in node.free.iter() {
            let home = graph.home[choice].expect("a free choice is possible");
            let lacking = unpaid[choice];
            weights[home] += lacking;
            pay(&mut unpaid, home, lacking);
        }
        let terms = weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0);
        Self { scale, terms: terms.map(|(quota, weight)| Term { quota, weight }).collect() }
    }

    /// The bound on the further choices of `node`, in parts of the scale.
    #[inline(always)]
    pub(super) fn sum(&self, graph: &Hypergraph, node: &Node) -> u64 {
        let mut sum = 0;
        for &Term { quota, weight } in &self.terms {
            let edge = &graph.edges[quota];
            sum += weight * edge.bits.common(&node.free).min(node.room(edge)) as u64;
        }
        sum
    }

    /// The same in whole choices.
    pub(super) fn bound(&self, graph: &Hypergraph, node: &Node) -> usize {
        (self.sum(graph, node) / self.scale) as usize
    }

    #[inline(always)]
    pub(super) fn outlook(&self, graph: &Hypergraph, node: &Node, needed: usize) -> Outlook {
        let Some(slack) = self.sum(graph, node).checked_sub(needed as u64 * self.scale) else {
            return Outlook::Hopeless;
        };
        let mut tightest = None;
        let mut least = usize::MAX;
        for term in self.terms.iter().filter(|term| term.weight > slack) {
            let edge = &graph.edges[term.quota];
            let free = edge.bits.common(&node.free);
            let width = free.saturating_sub(node.room(edge)) + 1;
            if free > 0 && width < least {
                (tightest, least) = (Some(edge), width);
                if width == 1 {
                    break;
                }
            }
        }
        let choice = tightest.and_then(|edge| edge.bits.within(&node.free).next());
        choice.map_or(Outlook::Loose, |choice| Outlook::Tight(Branch { choice, width: least }))
    }
}

/// The linear program of a node: to make the most of its free choices, each by a share from 0 to 1.
pub(super) struct Relaxation {
    /// The edges that bind, each with its free choices by their positions among all the free.
    rows: Vec<Row>,
    /// The step of each share, which is smaller the more rows it is in.
    steps: Vec<f64>,
    edges: usize,
}

struct Row {
    edge: usize,
    room: f64,
    columns: Vec<u32>,
}

/// A share for each free choice, and then a weight for each row.
type Point = Vec<f64>;

impl Relaxation {
    pub(super) fn new(graph: &Hypergraph, node: &Node) -> Self {
        let mut positions = vec![0; graph.choices()];
        let mut degrees = Vec::new();
        for (choice, position) in node.free.iter().zip(0..) {
            positions[choice] = position;
            degrees.push(0.0);
        }
        let mut rows = Vec::new();
        for (name, edge) in graph.edges.iter().enumerate() {
            let room = node.room(edge);
            if edge.bits.common(&node.free) > room {
                let columns = edge.bits.within(&node.free).map(|own| positions[own]).collect_vec();
                columns.iter().for_each(|&column| degrees[column as usize] += 1.0);
                rows.push(Row { edge: name, room: room as f64, columns });
            }
        }
        let steps = degrees.into_iter().map(|degree: f64| degree.max(1.0).recip()).collect();
        Self { rows, steps, edges: graph.edges.len() }
    }

    /// The best weight for each edge that is found in so many `iterations`. It stops early at any whose
    /// bound is `enough` or less.
    pub(super) fn solve(
        &self,
        iterations: usize,
        enough: f64,
        control: &Control,
    ) -> Result<Vec<f64>, Stop> {
        let mut point = vec![0.0; self.steps.len() + self.rows.len()];
        let mut anchor = point.clone();
        let mut next = point.clone();
        let mut best = (self.upper(&point), point.clone());
        let mut lower: f64 = 0.0;
        let mut first_step = 0.0;
        let mut age = 0.0;
        for iteration in 1..=iterations {
            self.step(&point, &mut next);
            if iteration.is_multiple_of(BATCH) {
                control.check()?;
                let upper = self.upper(&next);
                if upper < best.0 {
                    best = (upper, next.clone());
                }
                lower = lower.max(self.lower(&next));
                if best.0 <= enough.max(lower + GAP) {
                    break;
                }
            }
            let step = izip!(&point, &next).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
            if age == 0.0 {
                first_step = step;
            }
            age += 1.0;
            if step < RESTART_STEP * first_step || age > RESTART_AGE * iteration as f64 {
                point.clone_from(&next);
                anchor.clone_from(&next);
                age = 0.0;
            } else {
                let pull = (age + 1.0).recip();
                for (own, next, anchor) in izip!(&mut point, &next, &anchor) {
                    *own = (1.0 - pull) * (2.0 * next - *own) + pull * anchor;
                }
            }
        }
        let mut weights = vec![0.0; self.edges];
        izip!(&self.rows, self.parts(&best.1).1).for_each(|(row, &own)| weights[row.edge] = own);
        Ok(weights)
    }

    fn parts<'p>(&self, point: &'p Point) -> (&'p [f64], &'p [f64]) {
        point.split_at(self.steps.len())
    }

    /// Writes what the rows of each choice weigh together.
    fn pay(&self, weights: &[f64], paid: &mut [f64]) {
        paid.fill(0.0);
        for (row, &weight) in izip!(&self.rows, weights).filter(|(_, weight)| **weight != 0.0) {
            row.columns.iter().for_each(|&column| paid[column as usize] += weight);
        }
    }

    /// A share grows while its choice is underpaid, and then a weight while its row is overfull.
    fn step(&self, point: &Point, next: &mut Point) {
        let (shares, weights) = self.parts(point);
        let (next_shares, next_weights) = next.split_at_mut(shares.len());
        self.pay(weights, next_shares);
        for (next, share, step) in izip!(&mut *next_shares, shares, &self.steps) {
            *next = (share + step * (1.0 - *next)).clamp(0.0, 1.0);
        }
        for (next, weight, row) in izip!(next_weights, weights, &self.rows) {
            let ahead =
                |&column: &u32| 2.0 * next_shares[column as usize] - shares[column as usize];
            let excess = row.columns.iter().map(ahead).sum::<f64>() - row.room;
            *next = (weight + excess / row.columns.len() as f64).max(0.0);
        }
    }

    /// The bound that the weights give.
    fn upper(&self, point: &Point) -> f64 {
        let weights = self.parts(point).1;
        let mut paid = vec![0.0; self.steps.len()];
        self.pay(weights, &mut paid);
        let lacking: f64 = paid.iter().map(|paid| (1.0 - paid).max(0.0)).sum();
        lacking + izip!(&self.rows, weights).map(|(row, weight)| row.room * weight).sum::<f64>()
    }

    /// The sum of the shares once they are cut down to fit, which no weights can get under.
    fn lower(&self, point: &Point) -> f64 {
        let shares = self.parts(point).0;
        let mut fitting = shares.to_vec();
        for Row { room, columns, .. } in &self.rows {
            let load: f64 = columns.iter().map(|&column| shares[column as usize]).sum();
            for column in columns.iter().map(|&column| column as usize).filter(|_| load > *room) {
                fitting[column] = fitting[column].min(shares[column] * room / load);
            }
        }
        fitting.iter().sum()
    }
}
