//! Breadth-first search: how many states lie at each distance from the goal.
//!
//! There are three kinds of `sweep`: over `rows` of cosets, over `ranks`, and over a `frontier` of
//! keys. The last two run on any `graph` of keys, plain or of `classes`. The `planner` costs those
//! that apply, and `run` carries out the best. With a `folder`, each layer is a checkpoint and the
//! frontier lives on `disk`. A `team` of processes may share a frontier.

mod census;
pub(super) mod classes;
mod disk;
mod folder;
pub(super) mod frontier;
pub(super) mod graph;
mod layer;
mod manifest;
mod plan;
mod planner;
mod ranks;
mod rows;
mod run;
mod scatter;
mod sieve;
mod step;
mod sweep;
mod team;

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use self::graph::{KeyGraph, Quotient, Ranked};
pub use self::plan::{Method, Plan};
use self::run::{Outcome, Run, Search};
pub use self::team::Cluster;
use self::team::Team;
use super::SearchError;
use super::bidirectional::Bidirectional;
use crate::puzzle::Puzzle;
use crate::{Control, Fingerprint, Move, Packed, Ranking, Stop, Symmetry, Trivial};

/// What a search may divide the states by. The counts do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Whatever is expected to pay.
    #[default]
    Auto,
    /// Symmetries, but not inversion.
    NoInverse,
    /// Nothing.
    Off,
}

/// What counts as one class of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classes {
    /// An orbit of the whole symmetry group.
    Symmetry,
    /// Such an orbit with the inverses of its states.
    Inverse,
}

/// What a breadth-first search is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BfsOptions {
    /// The last distance to count. Without one the search runs until no state is left.
    pub depth: Option<usize>,
    /// What it may divide the states by.
    pub symmetry: Reduction,
    /// Counts the classes at each distance too. If `symmetry` forbids dividing by them, the states
    /// are counted in a second search.
    pub classes: Option<Classes>,
    /// How many of the farthest states to return.
    pub antipodes: usize,
    /// Overrides the planner's choice of method.
    pub method: Option<Method>,
    /// A folder for a checkpoint after each layer, and for a frontier that passes the memory limit.
    /// The same search goes on from what it finds there.
    pub work_dir: Option<PathBuf>,
    /// The processes that share the search. Each must make the same call, and gets the same result.
    pub cluster: Option<Arc<dyn Cluster>>,
}

/// The layers that a breadth-first search finished.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The number of plain states at each distance from the goal, whatever symmetry was used.
    pub layers: Vec<BigUint>,
    /// The number of classes at each distance, if they were asked for.
    pub classes: Option<Vec<u64>>,
    /// The number that the search had to tell apart at each distance, after symmetry.
    pub stored: Vec<u64>,
    /// Shortest sequences that take the goal to different states of the last layer.
    pub antipodes: Vec<Vec<Move>>,
    /// How the search was run.
    pub plan: Plan,
    /// What ended it before it had seen every state and traced the antipodes.
    pub stop: Option<Stop>,
    /// Whether it saw every state.
    pub complete: bool,
}

impl Growth {
    /// The states in all the layers.
    pub fn total(&self) -> BigUint {
        self.layers.iter().sum()
    }

    /// The greatest distance from the goal, God's number, if the search was complete.
    pub fn diameter(&self) -> Option<usize> {
        self.layers.len().checked_sub(1).filter(|_| self.complete)
    }
}

fn no_inversion() -> SearchError {
    SearchError::Unsupported(
        "states have inverses only with distinct pieces, no free twist, no partial move, \
         and moves closed under inverse",
    )
}

/// Counts the states of a permutation puzzle at each distance from the goal.
///
/// The engine finds the puzzle's group and symmetries, and takes the way of searching that it
/// expects to be quickest within the memory limit. A limit ends the search with the layers that it
/// finished.
///
/// ```
/// use orbitry_engine::search::{BfsOptions, bfs};
/// use orbitry_engine::{Control, group::Perm, puzzle::Puzzle};
///
/// let swaps = Puzzle::builder()
///     .slots(3)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let growth = bfs(&swaps, &BfsOptions::default(), &Control::default())?;
/// assert_eq!(growth.layers, [1u8, 2, 2, 1].map(Into::into));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// An option does not apply to the puzzle, or a limit came before the symmetries that it needs.
pub fn bfs(
    puzzle: &Puzzle,
    options: &BfsOptions,
    control: &Control,
) -> Result<Growth, SearchError> {
    let search = |run: &mut Run<'_>| planner::search(puzzle, run);
    let (growth, farthest) = count(&search, &|| puzzle.fingerprint().0, options, control)?;
    with_antipodes(puzzle, growth, farthest, control)
}

/// The same for any packed action, with the symmetry and the ranking that its author gives.
///
/// The symmetry must obey [`laws::quotient`](crate::laws::quotient); [`Trivial`] always does, and
/// classes are its orbits. A ranking lets the search keep three bits a state where three layers of
/// keys would not fit. Pass `None::<&Infallible>` if there is none.
///
/// # Errors
/// An option does not apply, or the goal has no key.
pub fn bfs_with<A: Packed>(
    action: &A,
    symmetry: &impl Symmetry<A::State>,
    ranking: Option<&impl Ranking<A::State>>,
    options: &BfsOptions,
    control: &Control,
) -> Result<Growth, SearchError> {
    let search = |run: &mut Run<'_>| {
        let graph = match (run.options.classes, run.options.symmetry) {
            (Some(Classes::Inverse), _) => return Err(no_inversion()),
            (None, Reduction::Off) => Quotient::new(action, symmetry).unreduced(),
            _ => Quotient::new(action, symmetry),
        };
        let goal = graph.key(&action.goal()).ok_or(SearchError::Inconsistent)?;
        let ranked = ranking.map(|ranking| Ranked { action, ranking });
        let index = ranked.as_ref().map(|ranked| ranked as _);
        planner::search_given(&graph, graph.is_reduced(), index, &goal, run)
    };
    let (growth, farthest) = count(&search, &|| identity(action), options, control)?;
    with_antipodes(action, growth, farthest, control)
}

/// Runs `search` once, or twice if classes and states are to be counted apart. Returns the growth
/// without its antipodes, and their keys in order.
fn count(
    search: &Search<'_>,
    identity: &dyn Fn() -> u128,
    options: &BfsOptions,
    control: &Control,
) -> Result<(Growth, Vec<Vec<u64>>), SearchError> {
    let apart = matches!(
        (options.classes, options.symmetry),
        (Some(_), Reduction::Off) | (Some(Classes::Inverse), Reduction::NoInverse)
    );
    let team = Team::new(options.cluster.clone());
    let both = || {
        let mut first = options.clone();
        if let Some(folder) = first.work_dir.as_mut().filter(|_| apart) {
            folder.push("classes");
        }
        let mut outcome = run::run(search, identity, &first, &team, control)?;
        let mut classes =
            options.classes.map(|_| outcome.layers.iter().map(|layer| layer.keys).collect_vec());
        if apart && matches!(outcome.stop, None | Some(Stop::Depth)) {
            let second = BfsOptions { classes: None, ..options.clone() };
            outcome = run::run(search, identity, &second, &team, &control.without_layers())?;
            classes.iter_mut().for_each(|classes| classes.truncate(outcome.layers.len()));
        }
        Ok((outcome, classes))
    };
    let (Outcome { plan, layers, stop, mut farthest }, classes) = team.settle(both())?;
    let (stored, layers) = layers.into_iter().map(|layer| (layer.keys, layer.states)).unzip();
    let (plan, complete) = (plan.ok_or(SearchError::Inconsistent)?, stop.is_none());
    farthest.sort();
    Ok((Growth { layers, classes, stored, antipodes: Vec::new(), plan, stop, complete }, farthest))
}

/// Adds a shortest sequence to each of the `farthest` keys, as far as the limits allow.
fn with_antipodes<A: Packed>(
    action: &A,
    mut growth: Growth,
    farthest: Vec<Vec<u64>>,
    control: &Control,
) -> Result<Growth, SearchError> {
    if farthest.is_empty() {
        return Ok(growth);
    }
    let mut tracer = Bidirectional::from_goal(action, &Trivial)?;
    for key in farthest {
        match tracer.scramble(&action.unpack(&key), control) {
            Ok(word) => growth.antipodes.push(word),
            Err(SearchError::Stopped(stop)) => return Ok(Growth { stop: Some(stop), ..growth }),
            Err(error) => return Err(error),
        }
    }
    Ok(growth)
}

/// Stands for the state graph of an action that has no fingerprint. It is known by the names of its
/// moves, and by where they lead on a long walk from its goal.
fn identity<A: Packed>(action: &A) -> u128 {
    let (graph, moves) = (Quotient::new(action, &Trivial), action.moves());
    let walk = graph.key(&action.goal()).map(|goal| graph.sample(&goal)).unwrap_or_default();
    Fingerprint::of(walk.into_iter().chain(moves.write(moves.searched()).bytes().map_into())).0
}
