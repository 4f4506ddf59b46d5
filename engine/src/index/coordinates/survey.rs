//! A search by sampling for the products whose states lie farthest from the goal, entry for entry.
//!
//! A product is reduced by the symmetries that keep all its coordinates, so coordinates are drawn
//! for one subgroup of the symmetries at a time. The products that would fill a table best are then
//! searched a little way, to see how fast they grow.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::merger::Merger;
use super::pool::{Draw, Member, Pool};
use super::subgroups::{Subgroup, subgroups};
use super::{Abstraction, Coordinate, StateSpace};
use crate::group::Group;
use crate::{Control, Stop, parallel};

/// The most entries in a coordinate's tables of symmetries.
const MAX_IMAGES: usize = 1 << 21;
/// While a coordinate is made, each value takes about so many bytes, and so many more for each move.
const VALUE_BYTES: usize = 64;
const EDGE_BYTES: usize = 8;
/// One coordinate may take the memory limit divided by this.
const COORDINATES_IN_MEMORY: usize = 8;
/// The products that are searched, and the states found in each.
const FINALISTS: usize = 24;
const SAMPLE: usize = 12_000;
/// The least growth that a sample is extrapolated with.
const MIN_GROWTH: f64 = 1.05;

/// The coordinates that a puzzle's products may be made of.
pub(crate) struct Survey {
    group: Group,
    pools: Vec<Pool>,
}

/// A product that might be worth a table.
pub(crate) struct Candidate {
    pub(crate) abstractions: Vec<Abstraction>,
    /// About the greatest number of moves left at which it would prune nearly all random states.
    pub(crate) horizon: f64,
    entries: f64,
}

impl Survey {
    pub(crate) fn new(space: &StateSpace<'_>, control: &Control) -> Result<Self, Stop> {
        let core = space.puzzle.core();
        let generators = space.moves.iter().map(|&m| core.perm(space.puzzle, m).cycles()).collect();
        let group = Group::new(core.points(), generators, control)?;
        let mut survey = Self { group, pools: Vec::new() };
        let subgroups = subgroups(space);
        survey.pools = parallel::try_map(&subgroups, |own| survey.pool(space, own, control))?;
        // What one subgroup keeps, a larger one may exchange with a partner.
        let all = survey.pools.iter().flat_map(Pool::members).cloned().collect_vec();
        let pools = survey.pools.iter_mut().zip(&subgroups);
        parallel::map(pools, |(pool, subgroup)| pool.pair_up(core, subgroup, &all));
        Ok(survey)
    }

    /// The coordinates of the smallest product that is found to number just the puzzle's `states`.
    pub(crate) fn perfect(&self, space: &StateSpace<'_>, states: f64) -> Option<Vec<Abstraction>> {
        let draws =
            parallel::map(&self.pools, |pool| pool.perfect(space, states)).into_iter().flatten();
        draws.min_by(|a, b| a.entries.total_cmp(&b.entries)).map(|draw| draw.abstractions)
    }

    fn pool(
        &self,
        space: &StateSpace<'_>,
        subgroup: &Subgroup<'_>,
        control: &Control,
    ) -> Result<Pool, Stop> {
        let value_bytes = VALUE_BYTES + EDGE_BYTES * space.moves.len();
        let fitting = control.memory() / COORDINATES_IN_MEMORY / value_bytes;
        let largest = Coordinate::MAX_SIZE.min(fitting).min(MAX_IMAGES / subgroup.order);
        let mut members = Vec::new();
        let merger = Merger::new(space, subgroup);
        for abstraction in merger.draw().into_iter().chain(merger.whole_parts()).unique() {
            let size = self.states(space, &abstraction, control)?;
            if size > 1.0 && size <= largest as f64 {
                members.push(Member { abstraction, size });
            }
        }
        Ok(Pool::new(space, subgroup, members))
    }

    /// The number of abstract states that are reachable.
    fn states(
        &self,
        space: &StateSpace<'_>,
        abstraction: &Abstraction,
        control: &Control,
    ) -> Result<f64, Stop> {
        let colours = abstraction.colours(space.puzzle.core(), &space.puzzle.goal_codes());
        let states = self.group.order() / self.group.stabiliser(&colours, control)?.order();
        Ok(states.to_f64().unwrap_or(f64::MAX))
    }

    /// Products of about `entries` entries at most, the best first.
    pub(crate) fn candidates(
        &self,
        space: &StateSpace<'_>,
        entries: f64,
        control: &Control,
    ) -> Result<Vec<Candidate>, Stop> {
        let mut drawn: Vec<Draw> = parallel::map(&self.pools, |pool| pool.draw(space, entries))
            .into_iter()
            .flatten()
            .collect();
        drawn.sort_by(|a, b| b.joint.states.total_cmp(&a.joint.states));
        let distinct = drawn.into_iter().unique_by(|draw| draw.joint.abstraction.clone());
        let finalists = distinct.take(FINALISTS);
        let mut judged = parallel::try_map(finalists, |draw| self.judge(space, draw, control))?;
        judged
            .sort_by(|a, b| b.horizon.total_cmp(&a.horizon).then(a.entries.total_cmp(&b.entries)));
        Ok(judged)
    }

    fn judge(
        &self,
        space: &StateSpace<'_>,
        Draw { abstractions, joint, entries, order }: Draw,
        control: &Control,
    ) -> Result<Candidate, Stop> {
        let lookups = (space.symmetries.len() / order) << usize::from(space.invert);
        let states = self.states(space, &joint.abstraction, control)?;
        let horizon = forecast_horizon(space, &joint.abstraction, states, lookups);
        Ok(Candidate { abstractions, horizon, entries })
    }
}

/// Extrapolates an abstraction's first layers to the depth at which its `lookups` together begin
/// to fail: where about one child of a node passes them all.
fn forecast_horizon(
    space: &StateSpace<'_>,
    abstraction: &Abstraction,
    states: f64,
    lookups: usize,
) -> f64 {
    let sample = abstraction.explore(space.puzzle, &space.moves, SAMPLE);
    let depth = sample.within.len() - 1;
    if sample.expanded == sample.found {
        return depth as f64 / 2.0;
    }
    // The last layer is partly found: compare the states since a layer ago with their parents.
    let back = |layers| depth.checked_sub(layers).map_or(0, |depth| sample.within[depth]);
    let growth = (sample.found - back(1).max(1)) as f64 / (sample.expanded - back(2)) as f64;
    // Lookups are not independent, and several count as little more than one.
    let independent = (lookups as f64).cbrt();
    let share = (space.moves.len() as f64).powf(-1.0 / independent).min(0.5);
    depth as f64 + (states * share / back(0) as f64).log(growth.max(MIN_GROWTH))
}
