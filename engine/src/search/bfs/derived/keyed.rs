//! The ways that keep keys or their ranks: plain, folded by listed symmetries, or labelled.

use std::sync::Arc;

use itertools::Itertools;

use super::orbits::{Samples, Saving};
use super::{Derived, MAX_TABLE, MEMORY_AN_ENTRY, within};
use crate::group::Perm;
use crate::index::KeyIndex;
use crate::puzzle::{Folding, Symmetries, facts};
use crate::search::SearchError;
use crate::search::bfs::classes::{Folded, Labelled};
use crate::search::bfs::cost::{self, Reducer, Work};
use crate::search::bfs::graph::KeyGraph;
use crate::search::bfs::layout::{Layout, Method};
use crate::search::bfs::planner::{Planner, Way, as_float};
use crate::{Action, Control};

impl<'a> Derived<'a> {
    /// A layout of keys or of ranks as a way, unless the states cannot be ranked.
    pub(super) fn keyed(&self, layout: Layout, Saving { orbit, labelling }: Saving) -> Option<Way> {
        let inversion = layout.inversion;
        let reducer = if layout.labelled {
            Reducer::Labelling { orbit, measured: labelling, inversion }
        } else if layout.is_plain() {
            Reducer::None
        } else {
            Reducer::Folding { order: layout.symmetries.len() + 1, orbit, inversion }
        };
        let work = match layout.method {
            Method::Ranks => Work::Ranks(reducer, self.index()?.size()),
            _ => Work::Frontier(reducer),
        };
        Some(Way { layout, work })
    }

    /// The ways that keep keys or ranks, reduced as `layout` is, with inversion too if it `may_invert`.
    pub(super) fn keyed_ways(
        &self,
        layout: &Layout,
        saving: Saving,
        may_invert: bool,
        planner: &Planner<'_>,
    ) -> Vec<Way> {
        let methods = [Method::Frontier, Method::Ranks].into_iter();
        let inversions = [false, true].into_iter().filter(|&inversion| may_invert || !inversion);
        let kinds = methods.filter(|&method| planner.allows(method)).cartesian_product(inversions);
        let layouts =
            kinds.map(|(method, inversion)| Layout { method, inversion, ..layout.clone() });
        layouts.filter_map(|layout| self.keyed(layout, saving)).collect()
    }

    /// Those ways under a `listed` subgroup, and what it saves.
    pub(super) fn folded_ways(
        &self,
        symmetries: &Symmetries<'_>,
        listed: &[Perm],
        planner: &Planner<'_>,
    ) -> Result<(Vec<Way>, Saving), SearchError> {
        let subgroup = symmetries.relisted(listed).ok_or(SearchError::Inconsistent)?;
        let saving = self.samples(planner).orbit_under(&subgroup);
        let layout = Layout::listed(Method::Frontier, listed.to_vec());
        let mut ways = self.keyed_ways(&layout, saving, symmetries.allows_inversion(), planner);
        ways.retain(|Way { layout, .. }| {
            let images = subgroup.len() << usize::from(layout.inversion);
            let table = Folding::bytes(facts(self.puzzle.core()), images);
            !layout.is_plain() && table < MAX_TABLE * MEMORY_AN_ENTRY
        });
        Ok((ways, saving))
    }

    /// Those ways under the whole group, which saves at least as much as a `subgroup`. It is tried
    /// out only if it has a chance to beat a search of `to_beat` nanoseconds, and only briefly.
    pub(super) fn labelled_ways(
        &self,
        symmetries: &Symmetries<'_>,
        subgroup: Saving,
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Vec<Way> {
        let order = symmetries.order();
        let at_best = Saving::of(as_float(&order));
        let layout =
            Layout { order: Some(order), labelled: true, ..Layout::plain(Method::Frontier) };
        let ways =
            |saving| self.keyed_ways(&layout, saving, symmetries.allows_inversion(), planner);
        if planner.time_to_beat(&ways(at_best)) >= to_beat && to_beat.is_finite() {
            return ways(at_best);
        }
        let brief = within(&planner.control, to_beat * cost::TRIAL_SHARE);
        ways(self.samples(planner).whole_orbit(symmetries, &brief).unwrap_or(subgroup))
    }

    fn samples(&self, planner: &Planner<'_>) -> Samples<'a> {
        Samples::new(self.puzzle, &self.goal, planner.options.depth)
    }

    pub(super) fn graph<'s>(
        &'s self,
        layout: &Layout,
        control: &'s Control,
    ) -> Result<Arc<dyn KeyGraph + 's>, SearchError> {
        let puzzle = self.puzzle;
        if layout.is_plain() && !layout.labelled {
            return Ok(Arc::new(self.plain.unreduced()));
        }
        let symmetries = self.symmetries(control)?;
        if layout.labelled {
            let invert = layout.inversion;
            return Ok(Arc::new(Labelled { puzzle, symmetries, invert, control }));
        }
        let listed = symmetries.relisted(&layout.symmetries).ok_or(SearchError::Inconsistent)?;
        let folding = Folding::new(puzzle, &listed, layout.inversion).into();
        Ok(Arc::new(Folded { puzzle, moves: puzzle.moves().searched().to_vec(), folding }))
    }
}
