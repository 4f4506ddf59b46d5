//! Plans for a puzzle before any state is given: the best table that fits, whatever it costs.
//!
//! There is no search to measure forecasts against. So a small perimeter shows the puzzle's growth,
//! and a builder whose forecasts are rough first tries a small table on scrambled states.

use super::{Choice, Planner, cost};
use crate::action::key_of;
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::search::optimal::tables::{Budget, PruningTable, Recipe, Workload, random_walk};
use crate::{Action, Control, Stop};

impl Planner<'_, State> {
    /// Makes sure that the cache holds the best table that fits, for states a few moves beyond it.
    pub(crate) fn fill_cache(
        mut self,
        puzzle: &Puzzle,
        control: &Control,
    ) -> Result<(), SearchError> {
        let choice = self.choose_ahead(puzzle, 0, f64::INFINITY, control)?;
        if self.is_cached(choice.as_ref(), control) {
            return Ok(());
        }
        let at = self.build_ahead(choice, control)?;
        self.store(at).map_err(|error| SearchError::Storage(error.to_string()))
    }

    /// The best tables that fit, for states anywhere: from the cache, or else built within `nanos`
    /// and kept.
    pub(crate) fn for_random_states(
        mut self,
        puzzle: &Puzzle,
        nanos: f64,
        control: &Control,
    ) -> Result<Vec<Box<dyn PruningTable<State>>>, SearchError> {
        let mut cached = self.take_cached(f64::INFINITY, control);
        let largest = cached.iter().map(Recipe::bytes).max().unwrap_or(0) as f64;
        if largest < control.memory() as f64 * cost::ADEQUATE_SHARE {
            let choice = self.choose_ahead(puzzle, cost::MIXING_MOVES, nanos, control)?;
            if choice.as_ref().map_or(1, |own| own.offer.bytes) as f64 * cost::ADEQUATE_SHARE
                > largest
            {
                let at = self.build_ahead(choice, control)?;
                self.keep(at, control);
                cached.clear();
            }
        }
        for recipe in &cached {
            self.restore(recipe, &Workload::UNKNOWN, control)?;
        }
        self.build_all_small(control)?;
        Ok(self.builders.iter_mut().filter_map(|builder| builder.take()).collect())
    }

    fn build_all_small(&mut self, control: &Control) -> Result<(), SearchError> {
        let nanos = cost::small_table_budget(f64::INFINITY, false);
        (0..self.builders.len()).try_for_each(|at| self.build_small(at, nanos, control))
    }

    /// The best offer within `nanos` for states at least `scramble` random moves away, unless a small table is best.
    fn choose_ahead(
        &mut self,
        puzzle: &Puzzle,
        scramble: usize,
        nanos: f64,
        control: &Control,
    ) -> Result<Option<Choice>, SearchError> {
        self.build_all_small(control)?;
        let growth = self.tables().find_map(PruningTable::growth).ok_or(Stop::Memory)?;
        let goal = key_of(puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?;
        let mut budget = Budget { to_beat: self.horizon(), ..Budget::of(nanos) };
        let mut best = None;
        for at in self.asking_order() {
            let room = self.room(at, control);
            if let Some(offer) = self.builders[at].offer_trial(&room)? {
                let length = budget.to_beat as usize + cost::TRIAL_EXTRA_MOVES;
                let start = random_walk(puzzle, goal.clone(), scramble.max(length), |_, _| ());
                let growth = growth.max(cost::UNKNOWN_GROWTH);
                let trial = Workload { growth, length, start: Some(&start), ..Workload::UNKNOWN };
                self.build(&Choice { at, offer }, None, &trial, control)?;
                self.builders[at].take();
            }
            let offer = self.builders[at].offer(&budget, &room)?;
            if let Some(offer) = offer.filter(|offer| offer.horizon > budget.to_beat) {
                budget.to_beat = offer.horizon;
                best = Some(Choice { at, offer });
            }
        }
        Ok(best)
    }

    /// Whether the cache holds a sound copy of the chosen table, or without one, of that in hand.
    fn is_cached(&self, choice: Option<&Choice>, control: &Control) -> bool {
        let Some(cache) = &self.cache else { return false };
        let horizon = choice.map_or(self.horizon(), |choice| choice.offer.horizon);
        let recipe = choice.and_then(|choice| choice.offer.recipe.as_ref());
        let recipe = recipe.or_else(|| cache.perimeter(horizon as usize));
        recipe.is_some_and(|recipe| cache.load(recipe, control).is_some())
    }

    /// Builds the chosen table, if there is one, and returns the position of the best.
    fn build_ahead(
        &mut self,
        choice: Option<Choice>,
        control: &Control,
    ) -> Result<usize, SearchError> {
        let Some(choice) = choice else {
            // A trial may have taken its memory.
            self.build_all_small(control)?;
            return Ok(self.leader().ok_or(Stop::Memory)?);
        };
        self.build(&choice, None, &Workload::UNKNOWN, control)?;
        self.builders[choice.at].table().ok_or(Stop::Memory)?;
        Ok(choice.at)
    }
}
