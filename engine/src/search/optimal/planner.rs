//! Chooses a puzzle's pruning tables, and lets them grow as they pay.
//!
//! A table that reaches one move further divides the search by the puzzle's growth. Before each
//! iteration the planner takes the step that gains the most reach for a share of the time that the
//! search would take without it. All times are estimates from counts, in nanoseconds of one thread,
//! so choices are repeatable.

use super::cosets::Cosets;
use super::deepen::Demand;
use super::near::Forecast;
use super::pruner::{Pruner, wander};
use super::recipe::Recipe;
use super::stock::{Step, Stock};
use crate::index::{Product, Survey};
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Cache, Control, Stop};

/// The time to survey the coset spaces and number one.
const SURVEY_NANOS: f64 = 1e8;
/// A cached table is mapped once the search would take this long for each of its bytes.
const LOAD_NANOS: f64 = 0.002;
/// A table that takes less time than this is not worth a file.
const KEEP_NANOS: f64 = 2e9;
/// The entries of the coset table that is tried out before a large one is chosen ahead of time.
const TRIAL_ENTRIES: f64 = 2e7;
/// What is set aside for a coset table's index and for a small table near the goal.
const INDEX_BYTES: usize = 64 << 20;
/// So many random moves make a state that passes for random.
const MIXING_MOVES: usize = 1000;

pub(super) struct Planner<'a> {
    pub(super) stock: Stock<'a>,
    /// Made when a coset table is first considered.
    survey: Option<Survey>,
    /// The entries of the largest coset table that was considered.
    considered: f64,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        Ok(Self { stock: Stock::new(puzzle, cache, control)?, survey: None, considered: 0.0 })
    }

    /// Loads and builds whatever `demand` pays for.
    pub(super) fn plan(
        &mut self,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        let before = self.stock.reach();
        for recipe in self.stock.shelf.take(demand.nanos / LOAD_NANOS, control.memory()) {
            self.stock.restore(&recipe, demand, control)?;
            self.considered = self.considered.max(self.stock.entries());
        }
        let left = |stock: &Stock<'_>| demand.nanos / demand.growth.powf(stock.reach() - before);
        // Behind a coset table, the states near the goal have little left to prune.
        let cap = SURVEY_NANOS / if self.stock.pruner.cosets.is_some() { 32.0 } else { 1.0 };
        self.deepen_near(&Demand { nanos: left(&self.stock).min(cap), ..*demand }, control)?;

        // A table that costs c leaves a search of nanos × invested / c, so their sum is least at the
        // geometric mean. More is spent, since longer iterations are likely to follow.
        let (nanos, reach) = (left(&self.stock), self.stock.reach());
        let invested = self.stock.invested.max(SURVEY_NANOS);
        let budget = (nanos / 2.0).min(3.0 * (nanos * invested).sqrt());
        let near = self.near_step(budget, control);
        let near = near.or_else(|| self.near_steps(nanos / 2.0, control).next());
        let entries = (budget - SURVEY_NANOS) / self.stock.entry_nanos();
        let entries = entries.min(control.memory() as f64 * 4.0);
        let mut step = near.filter(|near| near.depth as f64 > reach).map(Step::Near);
        if budget >= 2.0 * SURVEY_NANOS && entries >= 3.0 * self.considered {
            self.considered = entries;
            let worthwhile = reach + 2f64.log(demand.growth);
            let to_beat = near.map_or(0.0, |near| near.depth as f64).max(worthwhile);
            step = self.coset_step(entries, to_beat, control)?.or(step);
        }
        let made = step.map(|step| self.stock.make(step, demand, control)).transpose()?.flatten();
        if let Some(recipe) = made.filter(|_| self.stock.invested >= KEEP_NANOS) {
            self.stock.keep(&recipe, control);
        }
        Ok(())
    }

    /// Makes sure that the cache holds the best table that fits, for states a few moves beyond it.
    pub(super) fn fill_cache(mut self, control: &Control) -> Result<(), SearchError> {
        let Some(recipe) = self.build_best(0, control)? else { return Ok(()) };
        self.stock.store(&recipe).map_err(|error| SearchError::Storage(error.to_string()))
    }

    /// The best tables that fit, for states anywhere: from the cache, or else built and kept.
    pub(super) fn for_random_states(mut self, control: &Control) -> Result<Pruner, SearchError> {
        let cached = self.stock.shelf.take(f64::INFINITY, control.memory());
        if cached.is_empty()
            && let Some(recipe) = self.build_best(MIXING_MOVES, control)?
        {
            self.stock.keep(&recipe, control);
        }
        let goal = self.stock.goal.clone();
        let demand = modest(&goal);
        cached.iter().try_for_each(|recipe| self.stock.restore(recipe, &demand, control))?;
        self.deepen_near(&demand, control)?;
        Ok(self.stock.pruner)
    }

    /// Builds the best table that fits, for states at least `scramble` random moves away. Returns
    /// its recipe, unless the cache holds it already.
    fn build_best(
        &mut self,
        scramble: usize,
        control: &Control,
    ) -> Result<Option<Recipe>, SearchError> {
        // A small table shows the growth, and a small coset table shows whether cosets suit.
        let goal = self.stock.goal.clone();
        let first = modest(&goal);
        self.deepen_near(&first, control)?;
        let shape = self.stock.near().ok_or(Stop::Memory)?.clone();
        let deepest = self.near_step(f64::INFINITY, control);
        let depth = deepest.map_or(shape.depth(), |forecast| forecast.depth);
        let (length, growth) = (depth + 5, shape.growth().max(first.growth));
        let start = wander(self.stock.graph.puzzle, goal.clone(), scramble.max(length), |_, _| ());
        let demand = Demand { growth, length, start: &start, ..first };
        let trial = TRIAL_ENTRIES.min(control.memory() as f64 / 4.0);
        if let Some(trial) = self.coset_step(trial, 0.0, control)? {
            self.stock.make(trial, &demand, control)?;
        }

        self.stock.make_room(0, control);
        let step = self.coset_step(f64::INFINITY, depth as f64, control)?;
        let recipe = match &step {
            Some(Step::Cosets(index, candidate)) => Some(Recipe::cosets(index, candidate)),
            _ => self.stock.shelf.near(depth),
        };
        if recipe.is_some_and(|recipe| self.stock.load(&recipe, control).is_some()) {
            return Ok(None);
        }
        Ok(Some(match step.or(deepest.map(Step::Near)) {
            Some(step) => self.stock.make(step, &demand, control)?.ok_or(Stop::Memory)?,
            None => Recipe::Near(shape),
        }))
    }

    /// Deepens the table near the goal for as long as that takes under half of the demand.
    fn deepen_near(&mut self, demand: &Demand<'_>, control: &Control) -> Result<(), SearchError> {
        if self.stock.near().is_none() {
            self.stock.fill_near(0, control)?;
        }
        // A table that does not fit leaves no further step.
        while let Some(forecast) = self.near_step(demand.nanos / 2.0, control) {
            self.stock.make(Step::Near(forecast), demand, control)?;
        }
        Ok(())
    }

    /// The deeper tables near the goal that fit, and take no more than `nanos`.
    fn near_steps(&self, nanos: f64, control: &Control) -> impl Iterator<Item = Forecast> {
        let room = control.memory().saturating_sub(self.stock.pruner.coset_bytes()) as f64;
        let keys = nanos / self.stock.key_nanos();
        let deeper = self.stock.near().into_iter().flat_map(|near| near.deeper(&self.stock.graph));
        deeper.take_while(move |next| next.keys <= keys && next.bytes <= room)
    }

    fn near_step(&self, nanos: f64, control: &Control) -> Option<Forecast> {
        self.near_steps(nanos, control).last()
    }

    /// The best coset table of at most `entries` that fits, if it should reach beyond `to_beat`.
    fn coset_step(
        &mut self,
        entries: f64,
        to_beat: f64,
        control: &Control,
    ) -> Result<Option<Step>, Stop> {
        let Stock { frame: Some(frame), bias, .. } = &self.stock else { return Ok(None) };
        let survey = match &mut self.survey {
            Some(survey) => survey,
            none => none.insert(Survey::new(frame, control)?),
        };
        let room = control.memory() - (control.memory() / 4).min(INDEX_BYTES);
        let candidates = survey.candidates(frame, entries.min(room as f64 * 3.9), control)?;
        let mut better = candidates.into_iter().take_while(|own| own.reach + bias > to_beat);
        Ok(better.find_map(|candidate| {
            let index = Product::new(frame, &candidate.blurs)?;
            let bytes = Cosets::bytes(&index);
            let fits = bytes <= room && bytes as f64 <= entries / 2.0;
            fits.then(|| Step::Cosets(index.into(), candidate))
        }))
    }
}

/// A demand that pays for a small table near the goal, when no state has been given.
fn modest(goal: &[u64]) -> Demand<'_> {
    Demand { nanos: SURVEY_NANOS, growth: 2.0, length: 0, start: goal }
}
