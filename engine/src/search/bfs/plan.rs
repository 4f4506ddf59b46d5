//! The ways to run a breadth-first search, what each is expected to cost, and the choice.
//!
//! Costs are rough times on one common machine. They need only put the ways in order: the counts
//! are the same whichever is taken.

use std::fmt;

use num_bigint::BigUint;

use super::frontier::{Frontier, Keep};
use super::graph::KeyGraph;
use super::ranks;
use crate::Control;

/// The children that a forecast may make.
const PROBE_WORDS: usize = 1 << 14;

/// How states are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Two bits for each element of the group, in rows of cosets that moves permute whole.
    Rows,
    /// Three bits for each number of an index, with every child ranked.
    Ranks,
    /// The keys of the last layers.
    Frontier,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rows => "rows of cosets",
            Self::Ranks => "ranked states",
            Self::Frontier => "a frontier of keys",
        })
    }
}

/// How a breadth-first search is run, and why. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// How states are stored.
    pub method: Method,
    /// The order of the group that they are reduced by, where it is known.
    pub symmetries: Option<BigUint>,
    /// Whether they are reduced by inversion too.
    pub inversion: bool,
    /// The time that it is expected to take, roughly.
    pub seconds: f64,
    /// The memory that it is expected to take under its limit, roughly.
    pub bytes: f64,
    /// Why it was chosen.
    pub reason: &'static str,
    /// Whether classes are told apart by canonical labelling, rather than by trying each symmetry.
    pub(super) labelled: bool,
    /// As in [`Cost`]. Until a plan is chosen, its `bytes` leave these out too.
    pub(super) children: f64,
}

/// What a way of searching is expected to take.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    /// The least memory that it can make do with.
    pub(super) bytes: f64,
    /// The bytes of the children of its widest layer, which a frontier holds too if there is room.
    pub(super) children: f64,
}

impl Plan {
    pub(super) fn new(method: Method, symmetries: Option<BigUint>, cost: Cost) -> Self {
        let Cost { seconds, bytes, children } = cost;
        let (inversion, labelled) = (false, false);
        Self { method, symmetries, inversion, seconds, bytes, reason: "", labelled, children }
    }

    /// What a checkpoint calls this way of searching.
    pub(super) fn name(&self) -> String {
        let order = self.symmetries.as_ref().map_or("the plugin's".to_owned(), BigUint::to_string);
        let extras = [(self.inversion, ", inverted"), (self.labelled, ", labelled")];
        let extras: String = extras.iter().filter(|extra| extra.0).map(|extra| extra.1).collect();
        format!("{} under {order} symmetries{extras}", self.method)
    }

    pub(super) fn is_plain(&self) -> bool {
        !self.inversion && self.symmetries.as_ref().is_some_and(|order| order.bits() == 1)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.method)?;
        match &self.symmetries {
            None => write!(f, ", reduced by the plugin's symmetry")?,
            Some(order) if order.bits() > 1 => write!(f, ", reduced by {order} symmetries")?,
            Some(_) => {}
        }
        if self.inversion {
            write!(f, ", with inversion")?;
        }
        write!(f, ": {}", self.reason)?;
        match self.bytes / f64::from(1 << 20) {
            megabytes @ 1.0..1e9 => write!(f, " (about {megabytes:.0} MiB)"),
            _ => Ok(()),
        }
    }
}

/// Puts the ways in the order in which to try them: those expected to fit, quickest first, and then
/// the frontier that gets farthest before memory runs out.
pub(super) fn rank<W>(mut ways: Vec<(Plan, W)>, memory: usize) -> Vec<(Plan, W)> {
    ways.sort_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds));
    let only = ways.len() == 1;
    let quickest_fits = ways.first().is_some_and(|(plan, _)| plan.bytes <= memory as f64);
    let (mut fitting, others): (Vec<_>, Vec<_>) =
        ways.into_iter().partition(|w| w.0.bytes <= memory as f64);
    for (at, (plan, _)) in fitting.iter_mut().enumerate() {
        plan.reason = match at {
            0 if only => "no other way applies",
            0 if quickest_fits => "expected to be the quickest",
            _ => "the quicker ways need more memory",
        };
    }
    let frontiers = others.into_iter().filter(|(plan, _)| plan.method == Method::Frontier);
    // Of ways that are hopeless, take the leanest unless another is nearly as lean and far quicker.
    let burden = |plan: &Plan| plan.bytes.ln() + plan.seconds.ln() / 4.0;
    if let Some((plan, way)) = frontiers.min_by(|a, b| burden(&a.0).total_cmp(&burden(&b.0))) {
        fitting.push((
            Plan { reason: "nothing is expected to fit, and this goes farthest", ..plan },
            way,
        ));
    }
    fitting
}

/// A guess at the size of a search, from how its first layers grow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    /// The states that will be expanded.
    parents: f64,
    /// The most that will be held at once.
    held: f64,
    /// The most that one step will expand.
    widest: f64,
    pub(super) layers: f64,
    words: f64,
    degree: f64,
}

impl Forecast {
    /// The sizes of the first layers, and whether there are more.
    fn probe(graph: &dyn KeyGraph, goal: &[u64], depth: Option<usize>) -> (Vec<f64>, bool) {
        let (mut frontier, mut sizes) = (Frontier::new(goal), vec![1.0]);
        let mut work = 0;
        while sizes.len() <= depth.unwrap_or(usize::MAX).min(200) {
            work += frontier.last().len() * graph.degree() * graph.words();
            if work > PROBE_WORDS {
                break;
            }
            match frontier.advance(graph, Keep::Needed, "", &Control::default()) {
                Ok(census) if census.keys > 0 => sizes.push(census.keys as f64),
                _ => return (sizes, false),
            }
        }
        (sizes, true)
    }

    /// Searches a little way, and continues the layers at their last rate, slowing as they near
    /// `states`.
    pub(super) fn new(
        graph: &dyn KeyGraph,
        goal: &[u64],
        depth: Option<usize>,
        states: Option<f64>,
    ) -> Self {
        let (mut sizes, more) = Self::probe(graph, goal, depth);
        // Without a bound, the search is taken to go on until no machine could hold it.
        let states = if more { states.unwrap_or(f64::MAX).min(1e30) } else { sizes.iter().sum() };
        let rate = match sizes[..] {
            [_, _, .., earlier, _, last] => (last / earlier).sqrt(),
            [.., before, last] => last / before,
            _ => graph.degree() as f64,
        };
        let mut total: f64 = sizes.iter().sum();
        while total < states * 0.999 && sizes.len() <= depth.unwrap_or(usize::MAX).min(1 << 16) {
            let (left, tried) = (states - total, sizes[sizes.len() - 1] * rate.max(1.0));
            let next = (left * -(-tried / states).exp_m1()).max(left.min(tried) / 4.0).max(1.0);
            sizes.push(next);
            total += next;
        }
        let counted =
            if depth.is_some_and(|last| last + 1 == sizes.len()) { sizes.pop() } else { None };
        let parents = total - counted.unwrap_or(0.0);
        let widest = sizes.iter().copied().fold(0.0, f64::max);
        let held = if graph.is_undirected() { parents.min(2.5 * widest) } else { parents };
        let (words, degree) = (graph.words() as f64, graph.degree() as f64);
        Self { parents, held, widest, layers: sizes.len() as f64, words, degree }
    }

    /// The time to expand every parent, reduced `order` times, at so many nanoseconds a child.
    fn seconds(&self, order: f64, nanoseconds: f64) -> f64 {
        (self.parents / order).max(self.layers) * self.degree * nanoseconds * 1e-9
            / rayon::current_num_threads() as f64
    }

    /// The cost of a frontier, reduced `order` times at `extra` nanoseconds a child.
    pub(super) fn frontier(&self, order: f64, extra: f64) -> Cost {
        let bytes_of = |states: f64| states / order * self.words * 8.0;
        Cost {
            seconds: self.seconds(order, 12.0 + 6.0 * self.words + extra),
            // Children are dealt in passes, but more than a few dozen cost more than they save.
            bytes: bytes_of(self.held) * (1.0 + self.degree / 64.0).max(1.2),
            children: bytes_of(self.widest) * self.degree,
        }
    }

    /// The same for a search over `size` ranks, whose marks are all read for each layer.
    pub(super) fn ranks(&self, size: u64, order: f64, extra: f64) -> Cost {
        let bytes = ranks::bytes(size);
        let seconds = self.seconds(order, 25.0 + extra) + bytes * (self.layers + 4.0) * 2e-10;
        Cost { seconds, bytes, children: 0.0 }
    }
}
