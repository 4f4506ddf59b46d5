//! Chooses among a list of pruning tables, and lets them grow as they pay.
//!
//! One more move of horizon divides the search by its growth. So before each iteration the planner
//! asks each [`Builder`] what a share of the forecast time would buy, and takes the farthest horizon.
//!
//! Say that an iteration is forecast at 40 s, and the dearest table so far took 0.4 s. The budget is
//! 3 × √(40 × 0.4) = 12 s. If that buys a perimeter of depth 7 or a pattern database with a horizon
//! of 9.4, the database is built.
//!
//! Tables prune in the order of the list. One may take the memory of those after it, and never of
//! those before it. `cost` has the numbers, and `ahead` plans when no state has been given.

mod ahead;
pub(super) mod cost;

use std::io;

use super::tables::{Budget, Builder, CachedTables, Offer, PruningTable, Recipe, Workload};
use crate::search::SearchError;
use crate::{Control, Table};

pub(super) struct Planner<'a, State> {
    builders: Vec<Box<dyn Builder<State> + 'a>>,
    cache: Option<CachedTables>,
    /// The nanoseconds that the dearest table took.
    invested: f64,
}

/// An offer, and the position of the builder that made it.
struct Choice {
    at: usize,
    offer: Offer,
}

impl<'a, State> Planner<'a, State> {
    pub(super) fn new(
        builders: Vec<Box<dyn Builder<State> + 'a>>,
        cache: Option<CachedTables>,
    ) -> Self {
        Self { builders, cache, invested: 0.0 }
    }

    /// The same, with `builders` at the head of the list.
    pub(super) fn led_by(mut self, builders: Vec<Box<dyn Builder<State> + 'a>>) -> Self {
        self.builders.splice(..0, builders);
        self
    }

    /// The tables in hand, in the order in which they prune.
    pub(super) fn tables(&self) -> impl Iterator<Item = &dyn PruningTable<State>> {
        self.builders.iter().filter_map(|builder| builder.table())
    }

    pub(super) fn bytes(&self) -> usize {
        self.tables().map(PruningTable::bytes).sum()
    }

    /// The farthest horizon of the tables in hand.
    pub(super) fn horizon(&self) -> f64 {
        self.tables().map(PruningTable::horizon).fold(0.0, f64::max)
    }

    /// The moves by which the horizon has grown since it was `before`, which may be infinite.
    pub(super) fn gain_since(&self, before: f64) -> f64 {
        let horizon = self.horizon();
        if horizon == before { 0.0 } else { horizon - before }
    }

    /// The time for a child, if the table that prunes most of them sets it.
    pub(super) fn child_nanos(&self) -> Option<f64> {
        let leader = self.leader()?;
        let earlier = self.builders[..leader].iter().filter_map(|builder| builder.table());
        let passing: f64 = earlier.map(|table| table.passing(self.horizon())).product();
        let nanos = self.builders[leader].child_nanos()?;
        Some(passing * nanos + (1.0 - passing) * cost::FORMULA_CHILD_NANOS)
    }

    /// Loads and builds whatever `workload` pays for.
    pub(super) fn plan(
        &mut self,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        let before = self.horizon();
        let left = |own: &Self| workload.after_gaining(own.gain_since(before));
        let worth_reading = workload.nanos / cost::SEARCH_NANOS_A_CACHED_BYTE;
        for recipe in self.take_cached(worth_reading, control) {
            self.restore(&recipe, workload, control)?;
        }
        for at in 0..self.builders.len() {
            let behind = self.builders[..at].iter().any(|builder| builder.table().is_some());
            self.build_small(at, cost::small_table_budget(left(self).nanos, behind), control)?;
        }
        if let Some(choice) = self.choose(&left(self), control)? {
            self.build(&choice, None, workload, control)?;
            if self.invested >= cost::KEEP_NANOS {
                self.keep(choice.at, control);
            }
        }
        Ok(())
    }

    /// The offer with the farthest horizon among those that `workload` pays for, if any gains.
    fn choose(
        &mut self,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<Option<Choice>, SearchError> {
        let mut horizon = self.horizon();
        let mut budget = Budget {
            nanos: cost::table_budget(workload.nanos, self.invested),
            max_nanos: cost::TABLE_SHARE * workload.nanos,
            to_beat: horizon + cost::MIN_SPEED_UP.log(workload.growth),
        };
        let mut best = None;
        for at in self.asking_order() {
            let room = self.room(at, control);
            let offer = self.builders[at].offer(&budget, &room)?;
            if let Some(offer) = offer.filter(|offer| offer.horizon > horizon) {
                horizon = offer.horizon;
                budget.to_beat = budget.to_beat.max(horizon);
                best = Some(Choice { at, offer });
            }
        }
        Ok(best)
    }

    /// Grows one table for as long as each step takes at most `nanos`.
    fn build_small(&mut self, at: usize, nanos: f64, control: &Control) -> Result<(), SearchError> {
        let room = self.room(at, control);
        let budget = Budget { to_beat: self.horizon(), ..Budget::of(nanos) };
        while let Some(offer) = self.builders[at].offer(&budget, &room)? {
            self.build(&Choice { at, offer }, None, &Workload::UNKNOWN, control)?;
            if self.builders[at].table().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Reads a cached table if it is better than the one in hand, or makes it again if it is damaged.
    fn restore(
        &mut self,
        recipe: &Recipe,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        for at in 0..self.builders.len() {
            let room = self.room(at, control);
            let Some(offer) = self.builders[at].offer_cached(recipe, &room) else { continue };
            self.make_room(at, offer.bytes, control);
            let words = self.load(recipe, control);
            let damaged = words.is_none();
            self.build(&Choice { at, offer }, words, workload, control)?;
            if damaged {
                self.keep(at, control);
            }
        }
        Ok(())
    }

    fn build(
        &mut self,
        &Choice { at, ref offer }: &Choice,
        cached: Option<Table>,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        self.make_room(at, offer.bytes, control);
        let room = self.room(at, control);
        self.builders[at].build(cached, workload, &room)?;
        self.invested = self.invested.max(offer.nanos);
        Ok(())
    }

    /// Drops the table at `at`, and those after it that would not fit beside a new one of `bytes`.
    fn make_room(&mut self, at: usize, bytes: usize, control: &Control) {
        self.builders[at].take();
        for last in (at + 1..self.builders.len()).rev() {
            if self.bytes().saturating_add(bytes) > control.memory() {
                self.builders[last].take();
            }
        }
    }

    /// The limits for the table at `at`.
    fn room(&self, at: usize, control: &Control) -> Control {
        let earlier = self.builders[..at].iter().filter_map(|builder| builder.table());
        control.reserving(earlier.map(PruningTable::bytes).sum())
    }

    /// The last of the list is asked first: its offer may spare the others a dear forecast.
    fn asking_order(&self) -> impl Iterator<Item = usize> + use<State> {
        (0..self.builders.len()).rev()
    }

    /// The position of the table with the farthest horizon.
    fn leader(&self) -> Option<usize> {
        let builders = self.builders.iter().enumerate();
        let horizons = builders.filter_map(|(at, builder)| Some((at, builder.table()?.horizon())));
        horizons.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(at, _)| at)
    }

    /// The largest cached table of each kind that has at most `bytes`, and fits.
    fn take_cached(&mut self, bytes: f64, control: &Control) -> Vec<Recipe> {
        let bytes = control.memory().min(bytes as usize);
        self.cache.as_mut().map_or_else(Vec::new, |cache| cache.take_within(bytes))
    }

    fn load(&self, recipe: &Recipe, control: &Control) -> Option<Table> {
        self.cache.as_ref()?.load(recipe, control)
    }

    /// Stores the table at `at`, or warns that it could not.
    fn keep(&self, at: usize, control: &Control) {
        if let Err(error) = self.store(at) {
            control.warn(&format!("a pruning table could not be kept: {error}"));
        }
    }

    fn store(&self, at: usize) -> io::Result<()> {
        match (&self.cache, self.builders[at].table().and_then(PruningTable::stored)) {
            (Some(cache), Some(stored)) => cache.store(&stored),
            _ => Ok(()),
        }
    }
}
