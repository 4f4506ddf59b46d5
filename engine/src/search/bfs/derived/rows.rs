//! The way that keeps rows of cosets: the search for a good cut, and its index.

use super::{Derived, TIME_SHARE, get_or_try_init, kept_of, within};
use crate::group::{Perm, random};
use crate::index::{CosetRows, Cut, Recolourings};
use crate::search::SearchError;
use crate::search::bfs::cost::{self, Work};
use crate::search::bfs::layout::{Index, Layout, Method};
use crate::search::bfs::planner::{Planner, Way};
use crate::search::bfs::space::Built;
use crate::{Control, Stop};

/// Rows are numbered in 32 bits, and have at most some millions of states.
const MAX_STATES: f64 = 1e17;
/// The first draw may take this many times the budget for all.
const MAX_OVERDRAFT: f64 = 2.0;

impl Derived<'_> {
    fn recolourings(&self, control: &Control) -> Result<&Recolourings, Stop> {
        get_or_try_init(&self.recolourings, || Recolourings::new(self.puzzle, control))
    }

    /// The best rows under some of the `listed` symmetries, among so many `draws` at most. They are
    /// looked for only as long as is worth it beside a search of `to_beat` nanoseconds.
    pub(super) fn rows(
        &self,
        listed: &[Perm],
        draws: usize,
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Result<Option<Way>, Stop> {
        let Some(states) = self.states().filter(|&states| states < MAX_STATES) else {
            return Ok(None);
        };
        let model = &planner.model;
        let least_bytes = states / 8.0 / ((listed.len() + 1) * model.ranks) as f64;
        let is_hopeless = least_bytes > model.disk.unwrap_or(model.memory as f64);
        if !planner.allows(Method::Rows)
            || to_beat < cost::BRIEF
            || (is_hopeless && to_beat.is_finite())
        {
            return Ok(None);
        }
        let patience = if is_hopeless { cost::HOPELESS_PATIENCE } else { cost::INDEX_PATIENCE };
        let budget = patience.min(to_beat * cost::cut_share((listed.len() + 1) as f64));
        // The ranks of a cluster must agree, so the clock cannot decide for them.
        let control = &match model.ranks {
            1 => {
                within(&planner.control.hastened(TIME_SHARE), to_beat.max(cost::SYMMETRY_PATIENCE))
            }
            _ => planner.control.clone(),
        };
        let mut best = None;
        match self.draw_cuts(listed, draws, budget, &mut best, planner, control) {
            Err(stop) if model.ranks > 1 && stop != Stop::Memory => Err(stop),
            // Rows that cannot be had are no fault as long as there is another way.
            _ => Ok(best),
        }
    }

    /// Keeps the `best` of the cuts that are drawn within a `budget` of nanoseconds.
    fn draw_cuts(
        &self,
        listed: &[Perm],
        draws: usize,
        mut budget: f64,
        best: &mut Option<Way>,
        planner: &Planner<'_>,
        control: &Control,
    ) -> Result<(), Stop> {
        let recolourings = self.recolourings(control)?;
        // Even one draw under very many symmetries may cost more than they can save.
        let is_dear = planner.model.draw(recolourings, listed.len(), 0) > budget * MAX_OVERDRAFT;
        let listed = if is_dear { &[] } else { listed };
        let conjugators = recolourings.conjugators(listed);
        let price = |&sizes: &_| planner.price(&Work::Rows(sizes));
        let rng = &mut random::seeded();
        let mut spent = 0.0;
        for turn in 0..draws.min(recolourings.worthwhile_draws()) {
            let drawn = recolourings.draw(&conjugators, turn, price, rng, control)?;
            let is_better =
                |own: &_| best.as_ref().is_none_or(|way| price(own) < planner.price(&way.work));
            if let Some(drawn) = drawn.filter(|own| is_better(&own.sizes)) {
                let layout = Layout::indexed(Index::Rows(drawn.cut), kept_of(listed, &drawn.kept));
                let way = Way { layout, work: Work::Rows(drawn.sizes) };
                let share = cost::cut_share(conjugators.len() as f64 / drawn.sizes.symmetries);
                budget = budget.min(planner.time_to_beat([&way]) * share);
                *best = Some(way);
            }
            let trials = Recolourings::trials(turn);
            spent += planner.model.draw(recolourings, conjugators.len(), trials);
            if spent > budget {
                break;
            }
        }
        Ok(())
    }

    /// The work of a recorded cut, if it is one.
    pub(super) fn rows_work(
        &self,
        cut: &Cut,
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Option<Work>, Stop> {
        if self.states().is_none_or(|states| states >= MAX_STATES) {
            return Ok(None);
        }
        let recolourings = self.recolourings(control)?;
        Ok(recolourings.sizes(cut, &recolourings.conjugators(symmetries), control)?.map(Work::Rows))
    }

    pub(super) fn build_rows(
        &self,
        cut: &Cut,
        symmetries: &[Perm],
        control: &Control,
    ) -> Result<Built<'_>, SearchError> {
        let recolourings = self.recolourings(control)?;
        let rows =
            CosetRows::new(recolourings, cut, recolourings.conjugators(symmetries), control)?;
        Ok(Built::Rows(self.puzzle, rows.into()))
    }
}
