//! Breadth-first search: how many states lie at each distance from the goal.
//!
//! A `space` of states is `derived` from a puzzle or `given` by a plugin. The `planner` prices the
//! ways to search it, by a `forecast` and a `cost` model, and picks a `layout`. `run` carries that
//! out with one of four kinds of `sweep`: over `rows` of cosets, over another index of `cosets`, over
//! the `ranks` of keys, or over a `frontier` of keys. The last two run on any `graph` of keys, plain or
//! of `classes`. With a `folder`, layers are kept as a `checkpoint`, the frontier lives on `disk`, and
//! rows may too. A `team` of processes may share rows or a frontier. Any sweep but
//! that of cosets can also fill a table of `distances`.

mod antipodes;
mod census;
mod checkpoint;
pub(super) mod classes;
mod cosets;
mod cost;
mod derived;
mod disk;
mod distances;
mod fibres;
mod folder;
mod forecast;
pub(super) mod frontier;
mod given;
pub(super) mod graph;
mod growth;
mod inverted;
mod layer;
mod layout;
mod manifest;
mod marks;
mod options;
mod paged;
mod plan;
mod planner;
mod ranks;
mod rows;
mod run;
mod scatter;
mod sieve;
mod space;
mod step;
mod summed;
mod sweep;
mod team;
mod trial;
mod union;
mod visited;

use itertools::Itertools;

use self::derived::Derived;
pub use self::distances::{DistanceOptions, Distances, distances, distances_with};
use self::given::Given;
use self::graph::Ranked;
pub use self::growth::Growth;
pub use self::layout::Method;
use self::options::Product;
pub use self::options::{BfsOptions, Classes, Reduction};
pub use self::plan::Plan;
use self::run::{Outcome, run};
use self::space::Space;
pub use self::team::Cluster;
use self::team::Team;
use self::union::Union;
use super::SearchError;
use crate::action::key_of;
use crate::puzzle::Puzzle;
use crate::{Control, Packed, Ranking, Stop, Symmetry, Trivial};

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
    let team = Team::new(options.cluster.clone());
    let space = team.settle(Derived::under(puzzle, options, control))?;
    let growth = search(puzzle, &space, options, &team, control)?;
    Ok(Growth { vertex_transitive: space.is_cayley, ..growth })
}

/// The same for any packed action, with the symmetry and the ranking that its author gives.
///
/// The symmetry must obey [`laws::quotient`](crate::laws::quotient); [`Trivial`] always does, and
/// classes are its orbits. A ranking lets the search keep two bits a state where three layers of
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
    let team = &Team::new(options.cluster.clone());
    given(action, symmetry, ranking, options, |space| search(action, space, options, team, control))
}

/// Plans what [`bfs`] would do, and searches nothing. If no plan [fits](Plan::fits), it gives the one
/// that would finish with the least.
///
/// # Errors
/// As for the search, or a limit came before the plan.
pub fn estimate(
    puzzle: &Puzzle,
    options: &BfsOptions,
    control: &Control,
) -> Result<Plan, SearchError> {
    let team = Team::new(options.cluster.clone());
    let space = team.settle(Derived::under(puzzle, options, control))?;
    team.settle(run::estimate(&space, options, &team, &control.remaining()))
}

/// Plans what [`bfs_with`] would do.
///
/// # Errors
/// As for the search, or a limit came before the plan.
pub fn estimate_with<A: Packed>(
    action: &A,
    symmetry: &impl Symmetry<A::State>,
    ranking: Option<&impl Ranking<A::State>>,
    options: &BfsOptions,
    control: &Control,
) -> Result<Plan, SearchError> {
    let team = &Team::new(options.cluster.clone());
    let plan = |space: &dyn Space| run::estimate(space, options, team, &control.remaining());
    team.settle(given(action, symmetry, ranking, options, plan))
}

/// Counts the states at each distance from the nearest goal of some `actions`, which differ in nothing
/// else. It keeps a frontier of plain states.
///
/// # Errors
/// There are no actions, or the options ask for classes, antipodes or another method.
pub fn bfs_from<A: Packed>(
    actions: &[A],
    options: &BfsOptions,
    control: &Control,
) -> Result<Growth, SearchError> {
    let team = &Team::new(options.cluster.clone());
    united(actions, options, |union, space| search(union, space, options, team, control))
}

/// Plans what [`bfs_from`] would do.
///
/// # Errors
/// As for the search, or a limit came before the plan.
pub fn estimate_from<A: Packed>(
    actions: &[A],
    options: &BfsOptions,
    control: &Control,
) -> Result<Plan, SearchError> {
    let team = &Team::new(options.cluster.clone());
    let control = &control.remaining();
    team.settle(united(actions, options, |_, space| run::estimate(space, options, team, control)))
}

/// Does a `job` on the space round the goals of several actions.
fn united<A: Packed, T>(
    actions: &[A],
    options: &BfsOptions,
    job: impl FnOnce(&Union<'_, A>, &dyn Space) -> Result<T, SearchError>,
) -> Result<T, SearchError> {
    if actions.is_empty() {
        return Err(SearchError::Unsupported("a search needs a goal"));
    } else if options.classes.is_some() || options.subgroup.is_some() || options.antipodes > 0 {
        return Err(SearchError::Unsupported("classes and antipodes need a single goal"));
    }
    let union = Union::new(actions);
    let goals: Option<_> = actions.iter().map(|own| key_of(&union, &own.goal())).collect();
    let space = Given::new(&union, &Trivial, None)?.around(goals.ok_or(SearchError::Inconsistent)?);
    job(&union, &space)
}

/// Does a `job` on the space of a plugin's action.
fn given<A: Packed, T>(
    action: &A,
    symmetry: &impl Symmetry<A::State>,
    ranking: Option<&impl Ranking<A::State>>,
    options: &BfsOptions,
    job: impl FnOnce(&dyn Space) -> Result<T, SearchError>,
) -> Result<T, SearchError> {
    if options.classes == Some(Classes::Inverse) && symmetry.invert(&action.goal()).is_none() {
        return Err(no_inversion());
    } else if options.subgroup.is_some() {
        return Err(SearchError::Unsupported("only a permutation puzzle takes a subgroup"));
    }
    let ranked = ranking.map(|ranking| Ranked { action, ranking });
    job(&Given::new(action, symmetry, ranked.as_ref().map(|ranked| ranked as _))?)
}

/// Counts the layers of `space`, and traces the antipodes in the `action` that it is made from.
fn search<A: Packed>(
    action: &A,
    space: &dyn Space,
    options: &BfsOptions,
    team: &Team,
    control: &Control,
) -> Result<Growth, SearchError> {
    let (outcome, classes) = team.settle(count(space, options, team, &control.remaining()))?;
    let Outcome { plan, layers, stop, farthest, .. } = outcome;
    let (stored, layers) = layers.into_iter().map(|layer| (layer.keys, layer.states)).unzip();
    let (antipodes, cut_short) = farthest.trace(action, &control.remaining())?;
    Ok(Growth {
        layers,
        classes,
        stored,
        antipodes,
        plan: plan.ok_or(SearchError::Inconsistent)?,
        stop: cut_short.or(stop),
        complete: stop.is_none(),
        vertex_transitive: false,
    })
}

/// Searches once, or twice if classes and states are to be counted apart. Gives the classes too.
fn count(
    space: &dyn Space,
    options: &BfsOptions,
    team: &Team,
    control: &Control,
) -> Result<(Outcome, Option<Vec<u64>>), SearchError> {
    let apart = matches!(
        (options.classes, options.symmetry),
        (Some(_), Reduction::Off) | (Some(Classes::Inverse), Reduction::NoInverse)
    );
    let mut first = options.clone();
    if apart {
        first.antipodes = 0;
        first.work_dir.iter_mut().for_each(|folder| folder.push("classes"));
    }
    let mut outcome = run(space, &first, Product::Counts, team, control)?;
    let mut classes =
        options.classes.map(|_| outcome.layers.iter().map(|layer| layer.keys).collect_vec());
    if apart && matches!(outcome.stop, None | Some(Stop::Depth)) {
        let second = BfsOptions { classes: None, ..options.clone() };
        outcome = run(space, &second, Product::Counts, team, &control.without_layers())?;
        classes.iter_mut().for_each(|classes| classes.truncate(outcome.layers.len()));
    }
    Ok((outcome, classes))
}
