//! The ways that can fill a table of distances: those in which any state can be looked up.

use super::Derived;
use super::orbits::Saving;
use crate::puzzle::Legend;
use crate::search::SearchError;
use crate::search::bfs::layout::{Layout, Method};
use crate::search::bfs::planner::{Planner, Way};

impl Derived<'_> {
    /// Plain keys and ranks, and rows under any symmetries.
    pub(super) fn ways_to_distances(&self, planner: &Planner<'_>) -> Result<Vec<Way>, SearchError> {
        let plain = Layout::plain(Method::Frontier);
        let mut ways = self.keyed_ways(&plain, Saving::of(1.0), false, planner);
        let keyed = ways.len();
        ways.extend(self.rows(&[], 1, planner.time_to_beat(&ways), planner)?);
        let symmetries = self.symmetries_for(planner, planner.time_to_beat(&ways))?;
        let listed = symmetries.map_or_else(Vec::new, |own| self.listed(own, planner.model.memory));
        ways.extend(self.rows(&listed, usize::MAX, planner.time_to_beat(&ways), planner)?);

        let legend = Legend::new(self.puzzle, self.puzzle.core());
        if self.recolourings.get().is_some_and(|own| !own.is_told_by_colours(&legend)) {
            ways.truncate(keyed);
        }
        Ok(ways)
    }
}
