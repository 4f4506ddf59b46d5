//! Works out which ways of searching apply, and sets up the one that is chosen.

use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::classes::{Folded, Labelled};
use super::graph::{KeyGraph, Quotient};
use super::plan::{Cost, Forecast, Method, Plan};
use super::ranks::RankSweep;
use super::rows::RowSweep;
use super::run::{Run, no_room};
use super::{BfsOptions, Classes, Reduction};
use crate::index::{Cut, KeyIndex, MultisetIndex};
use crate::puzzle::{Folding, Listed, Puzzle, Symmetries, facts};
use crate::search::SearchError;
use crate::{Action, Control, Stop, Trivial};

/// A search expected to take less than this is not worth planning.
const BRIEF: f64 = 0.002;
/// The most symmetries that are listed, and the most entries in their table.
const MAX_LISTED: usize = 1024;
const MAX_TABLE: usize = 1 << 23;

/// The graph that a search by keys or by ranks runs on.
#[derive(Clone, Copy)]
enum Graph {
    Plain,
    Folded { invert: bool },
    Labelled { invert: bool },
}

enum Way {
    Rows(Box<Cut>),
    Ranks(Graph),
    Frontier(Graph),
}

struct Planner<'a> {
    puzzle: &'a Puzzle,
    options: &'a BfsOptions,
    forecast: Forecast,
    /// The number of layers that rows are cut for.
    layers: f64,
    /// The size of the goal's orbit under the group.
    states: Option<BigUint>,
    symmetries: Option<Symmetries<'a>>,
    listed: Vec<Listed>,
    index: Option<MultisetIndex<'a>>,
}

/// Searches `puzzle` in the best way that fits.
pub(super) fn search(puzzle: &Puzzle, run: &mut Run<'_>) -> Result<(), SearchError> {
    let (control, planning) = (run.control, run.planning());
    let plain = Quotient::new(puzzle, &Trivial);
    let goal = plain.key(&puzzle.goal()).ok_or(SearchError::Inconsistent)?;
    let planner = Planner::new(puzzle, &plain, &goal, run, &planning)?;
    run.states = planner.states.clone().filter(|_| !puzzle.has_rules());
    run.try_each(planner.ways(run, &planning)?, |way, run| {
        let (graph, index) = match way {
            Way::Rows(cut) => {
                return run.sweep(&mut RowSweep::new(puzzle, *cut, control)?, control);
            }
            Way::Ranks(graph) => (graph, planner.index.as_ref().map(|index| index as _)),
            Way::Frontier(graph) => (graph, None),
        };
        match (graph, &planner.symmetries) {
            (Graph::Folded { invert }, _) => {
                let folding = Folding::new(puzzle, &planner.listed, invert).into();
                let folded = Folded { puzzle, moves: puzzle.moves().searched().to_vec(), folding };
                sweep(&folded, index, &goal, planner.table_bytes(invert), run)
            }
            (Graph::Labelled { invert }, Some(symmetries)) => {
                sweep(&Labelled { puzzle, symmetries, invert }, index, &goal, 0, run)
            }
            _ => sweep(&plain, index, &goal, 0, run),
        }
    })
}

/// Searches a graph that a plugin gave, which may be `reduced`, by its index or by a frontier.
pub(super) fn search_given(
    graph: &dyn KeyGraph,
    reduced: bool,
    index: Option<&dyn KeyIndex>,
    goal: &[u64],
    run: &mut Run<'_>,
) -> Result<(), SearchError> {
    let size = index.map(KeyIndex::size);
    let forecast = Forecast::new(graph, goal, run.options.depth, size.map(|size| size as f64));
    let plan = |method, cost| Plan::new(method, (!reduced).then(|| 1u8.into()), cost);
    let mut ways = vec![(plan(Method::Frontier, forecast.frontier(1.0, 0.0)), None)];
    ways.extend(size.map(|size| (plan(Method::Ranks, forecast.ranks(size, 1.0, 30.0)), index)));
    run.try_each(ways, |index, run| sweep(graph, index, goal, 0, run))
}

/// Searches by ranks if there is an `index`, or else by a frontier beside `reserved` bytes.
fn sweep(
    graph: &dyn KeyGraph,
    index: Option<&dyn KeyIndex>,
    goal: &[u64],
    reserved: usize,
    run: &mut Run<'_>,
) -> Result<(), SearchError> {
    match index {
        Some(index) => {
            run.sweep(&mut RankSweep::new(graph, index, goal, run.control)?, run.control)
        }
        None => run.frontier(graph, goal, reserved),
    }
}

impl<'a> Planner<'a> {
    fn new(
        puzzle: &'a Puzzle,
        plain: &dyn KeyGraph,
        goal: &[u64],
        run: &Run<'a>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let options = run.options;
        // A group that is past the limits leaves the frontier, which needs none.
        let states = puzzle.reach(control).ok().map(|reach| reach.states());
        let bound = states.as_ref().and_then(BigUint::to_f64);
        let forecast = Forecast::new(plain, goal, options.depth, bound);

        let seconds = forecast.frontier(1.0, 0.0).seconds;
        let wanted =
            options.symmetry != Reduction::Off && (seconds > BRIEF || options.method.is_some());
        // A plan that is shared cannot depend on the clock, nor on the depth that is asked for today.
        let shared = run.is_shared().then(|| Forecast::new(plain, goal, None, bound).layers);
        let symmetries = if options.classes.is_some()
            || (shared.is_some() && options.symmetry != Reduction::Off)
        {
            Some(puzzle.symmetries(control)?)
        } else {
            // Symmetries are given up if finding them takes half as long as searching without.
            let patience = Duration::from_secs_f64((seconds / 2.0).clamp(0.05, 1e6));
            wanted.then(|| puzzle.symmetries(&control.clone().with_time(patience)).ok()).flatten()
        };
        let entries = MAX_TABLE.min(control.memory() / 64);
        let limit = (entries / facts(puzzle.core()).max(1)).clamp(1, MAX_LISTED);
        let listed = symmetries.as_ref().map(|all| all.listed(limit)).unwrap_or_default();
        let index = bound.filter(|&states| states < 1e14).and_then(|_| MultisetIndex::new(puzzle));
        Ok(Self {
            puzzle,
            options,
            layers: shared.unwrap_or(forecast.layers),
            forecast,
            states,
            symmetries,
            listed,
            index,
        })
    }

    fn table_bytes(&self, invert: bool) -> usize {
        Folding::bytes(facts(self.puzzle.core()), self.listed.len() << usize::from(invert))
    }

    /// The graphs that the options allow, each with its order and its nanoseconds a child.
    fn graphs(&self) -> Result<Vec<(Graph, BigUint, f64)>, SearchError> {
        let plain = (Graph::Plain, BigUint::from(1u8), 0.0);
        let Some(symmetries) = &self.symmetries else { return Ok(vec![plain]) };
        let may_invert = symmetries.allows_inversion();
        let inversions = match (self.options.classes, self.options.symmetry) {
            (Some(Classes::Inverse), _) if !may_invert => return Err(super::no_inversion()),
            (Some(Classes::Inverse), _) => vec![true],
            (None, Reduction::Auto) if may_invert => vec![false, true],
            _ => vec![false],
        };
        let (slots, points) = (self.puzzle.core().len() as f64, self.puzzle.core().points() as f64);
        let (listed, whole) = (self.listed.len(), symmetries.order());
        let mut graphs = vec![plain];
        for invert in inversions {
            let order = listed << usize::from(invert);
            if order > 1 && self.table_bytes(invert) < MAX_TABLE * 64 {
                let extra = 10.0 + slots * (2.5 + 0.03 * order as f64);
                graphs.push((Graph::Folded { invert }, listed.into(), extra));
            }
            let extra = 500.0 * (points + self.puzzle.moves().searched().len() as f64 * 4.0);
            graphs.push((
                Graph::Labelled { invert },
                whole.clone(),
                extra * f64::from(1 + u8::from(invert)),
            ));
        }
        if let Some(classes) = self.options.classes {
            graphs.retain(|(graph, order, _)| {
                *order == whole && graph.inverts() == (classes == Classes::Inverse)
            });
        }
        Ok(graphs)
    }

    fn ways(&self, run: &Run<'_>, control: &Control) -> Result<Vec<(Plan, Way)>, SearchError> {
        let (mut ways, graphs) = (Vec::new(), self.graphs()?);
        let slots = self.puzzle.core().len() as f64;
        for (graph, symmetries, extra) in graphs.iter().cloned() {
            // The larger the group, the more states it fixes, and the less it saves.
            let order = symmetries.to_f64().unwrap_or(f64::MAX);
            let order = order.min(order.sqrt() * 300.0);
            let tables = match graph {
                Graph::Folded { invert } => self.table_bytes(invert) as f64,
                _ => 0.0,
            };
            let plan = |method, cost: Cost| Plan {
                inversion: graph.inverts(),
                labelled: matches!(graph, Graph::Labelled { .. }),
                seconds: cost.seconds + tables * 2e-9,
                bytes: cost.bytes + tables,
                ..Plan::new(method, Some(symmetries.clone()), cost)
            };
            let mut cost = self.forecast.frontier(order, extra);
            if graph.inverts() {
                // Inversion halves the states and doubles the children of each.
                cost.bytes /= 2.0;
            }
            ways.push((plan(Method::Frontier, cost), Way::Frontier(graph)));
            if let Some(index) = &self.index {
                let cost = self.forecast.ranks(index.size(), order, extra + 3.0 * slots);
                ways.push((plan(Method::Ranks, cost), Way::Ranks(graph)));
            }
        }
        ways.retain(|(plan, _)| run.allows(plan.method));
        let fitting =
            ways.iter().filter(|way| way.0.bytes <= control.memory() as f64 && !run.is_shared());
        let to_beat = fitting.map(|(plan, _)| plan.seconds).fold(f64::INFINITY, f64::min);
        let counts_classes = self.options.classes.is_some() && !matches!(graphs[0].0, Graph::Plain);
        if !counts_classes && run.allows(Method::Rows) {
            match self.rows(to_beat, control) {
                Ok(rows) => ways.extend(rows),
                Err(Stop::Memory) if ways.is_empty() => return Err(no_room()),
                Err(stop) if ways.is_empty() => return Err(stop.into()),
                Err(_) => {}
            }
        }
        Ok(ways)
    }

    /// Rows apply when the states are the elements of a group. They are not costed unless they have
    /// a chance to take less than `to_beat` seconds.
    fn rows(&self, to_beat: f64, control: &Control) -> Result<Option<(Plan, Way)>, Stop> {
        let puzzle = self.puzzle;
        let Some(states) = self.states.as_ref().filter(|_| !puzzle.has_rules()) else {
            return Ok(None);
        };
        let distinct =
            puzzle.core().parts.iter().all(|part| part.codes() as usize == part.points.len());
        if !(distinct || puzzle.group(control)?.order() == *states) {
            return Ok(None);
        }
        let states = states.to_f64().unwrap_or(f64::INFINITY);
        let least_bytes = states / self.listed.len().max(1) as f64 / 4.0;
        if least_bytes > control.memory() as f64 {
            return Err(Stop::Memory);
        } else if BRIEF + least_bytes * 1e-9 > to_beat {
            return Ok(None);
        }
        // Rows that no state has reached, and rows that are full, cost little.
        let layers = self.layers * 0.6;
        let symmetries = self.listed.iter().map(Listed::points).collect_vec();
        let cut = Cut::choose(puzzle, &symmetries, layers, control)?.ok_or(Stop::Memory)?;
        let cost = Cost { seconds: cut.seconds, bytes: cut.bytes, children: 0.0 };
        let plan = Plan::new(Method::Rows, Some(cut.symmetries().into()), cost);
        Ok(Some((plan, Way::Rows(Box::new(cut)))))
    }
}

impl Graph {
    fn inverts(self) -> bool {
        matches!(self, Self::Folded { invert: true } | Self::Labelled { invert: true })
    }
}
