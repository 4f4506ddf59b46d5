//! Forecasts and builds ever larger pattern databases.
//!
//! The survey forecasts a horizon for random states. Those that a search meets may be far from
//! random, and then a table of a few pieces does worse than its size suggests. So each table is tried
//! on random walks from the search's own start, and its error corrects the next forecast.

use itertools::Itertools;
use rand::prelude::*;

use super::database::PatternDatabase;
use super::two_bit::{Distances, ENTRIES_A_BYTE};
use super::{Budget, Builder, Offer, PruningTable, Recipe, Workload};
use crate::group::random;
use crate::index::{Abstraction, Product, StateSpace, Survey};
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::search::optimal::children::{Children, Origin, Positions};
use crate::search::optimal::planner::cost;
use crate::{Action, Control, Packed, Stop, Table};

pub(crate) struct DatabaseBuilder<'a> {
    space: StateSpace<'a>,
    goal: Vec<u64>,
    /// Made when a table is first considered.
    survey: Option<Survey>,
    /// The entries of the largest table that was considered.
    considered: f64,
    /// The moves by which the last table's horizon passed its forecast.
    bias: f64,
    database: Option<PatternDatabase>,
    offered: Option<Offered>,
}

struct Offered {
    index: Product,
    recipe: Recipe,
}

impl<'a> DatabaseBuilder<'a> {
    pub(crate) fn new(space: StateSpace<'a>, goal: Vec<u64>) -> Self {
        Self {
            space,
            goal,
            survey: None,
            considered: 0.0,
            bias: 0.0,
            database: None,
            offered: None,
        }
    }

    fn entry_nanos(&self) -> f64 {
        cost::entry_nanos(self.space.moves.len())
    }

    /// The best table of about `entries` that fits, if its horizon should pass `to_beat`.
    fn offer_of_size(
        &mut self,
        entries: f64,
        to_beat: f64,
        control: &Control,
    ) -> Result<Option<Offer>, Stop> {
        let survey = match &mut self.survey {
            Some(survey) => survey,
            none => none.insert(Survey::new(&self.space, control)?),
        };
        let room = cost::database_bytes(control.memory());
        let fitting = entries.min(room as f64 * cost::ENTRIES_A_BYTE);
        let candidates = survey.candidates(&self.space, fitting, control)?;
        let mut better = candidates.into_iter().take_while(|own| own.horizon + self.bias > to_beat);
        let best = better.find_map(|candidate| {
            let index = Product::new(&self.space, &candidate.abstractions)?;
            let bytes = Distances::bytes(&index);
            let fits = bytes <= room && entries_in(bytes) <= entries * cost::MAX_OVERSHOOT;
            fits.then(|| Offered { index, recipe: Recipe::database(&candidate, bytes) })
        });
        Ok(best.map(|best| self.put_forward(best)))
    }

    fn put_forward(&mut self, offered: Offered) -> Offer {
        let nanos = entries_in(offered.recipe.bytes()) * self.entry_nanos();
        let mut offer = Offer::of(&offered.recipe, nanos);
        offer.horizon += self.bias;
        self.offered = Some(offered);
        offer
    }

    /// The horizon of `database` on random walks from the start of `workload`.
    fn measure(&self, database: &PatternDatabase, workload: &Workload<'_>) -> f64 {
        let start = workload.start.unwrap_or(&self.goal);
        let beyond = database.horizon as usize + cost::SAMPLE_EXTRA_MOVES;
        let length = workload.length.max(beyond).min(u8::MAX.into());
        let mut walkers = Children { words: start.len(), ..Children::default() };
        // The share that survives, by the moves left. Half a walker more keeps each above zero.
        let mut shares = vec![0.0; length];
        random_walk(self.space.puzzle, start.repeat(cost::SAMPLE_WALKS), length, |step, keys| {
            let left = length - step - 1;
            walkers.keys = keys.to_vec();
            walkers.alive = (0..cost::SAMPLE_WALKS as u32).collect();
            database.prune_by_keys(&mut walkers, left, database.index.lookups());
            shares[left] = (walkers.alive.len() as f64 + 0.5) / cost::SAMPLE_WALKS as f64;
        });
        // Where under one child of each node survives, the tree stops growing.
        let growth = workload.growth;
        match shares.iter().position(|&share| share * growth > 1.0) {
            Some(0) => 0.0,
            Some(at) => at as f64 - (shares[at] * growth).log(shares[at] / shares[at - 1]),
            None => length as f64,
        }
    }
}

impl Builder<State> for DatabaseBuilder<'_> {
    fn table(&self) -> Option<&dyn PruningTable<State>> {
        self.database.as_ref().map(|database| database as _)
    }

    fn take<'t>(&mut self) -> Option<Box<dyn PruningTable<State> + 't>>
    where
        State: 't,
    {
        self.database.take().map(|database| Box::new(database) as _)
    }

    fn offer(&mut self, budget: &Budget, control: &Control) -> Result<Option<Offer>, Stop> {
        let affordable = (budget.nanos - cost::SURVEY_NANOS) / self.entry_nanos();
        let entries = affordable.min(entries_in(control.memory()));
        if budget.nanos < cost::MIN_DATABASE_NANOS
            || entries < cost::MIN_SIZE_RATIO * self.considered
        {
            return Ok(None);
        }
        self.considered = entries;
        self.offer_of_size(entries, budget.to_beat, control)
    }

    fn offer_cached(&mut self, recipe: &Recipe, _: &Control) -> Option<Offer> {
        let Recipe::Database { abstractions, bytes, .. } = recipe else { return None };
        if self.database.as_ref().is_some_and(|own| own.bytes() >= *bytes) {
            return None;
        }
        let core = self.space.puzzle.core();
        let abstractions =
            abstractions.iter().map(|own| Abstraction::read(core, own)).collect_vec();
        let index = Product::new(&self.space, &abstractions)?;
        (Distances::bytes(&index) == *bytes).then(|| {
            self.considered = self.considered.max(entries_in(*bytes));
            self.put_forward(Offered { index, recipe: recipe.clone() })
        })
    }

    fn offer_trial(&mut self, control: &Control) -> Result<Option<Offer>, Stop> {
        self.offer_of_size(cost::trial_entries(control.memory()), 0.0, control)
    }

    fn build(
        &mut self,
        cached: Option<Table>,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        let Some(Offered { index, recipe }) = self.offered.take() else { return Ok(()) };
        let distances = match cached {
            Some(words) => Distances::new(&index, words),
            None => Distances::fill(&index, control)?,
        };
        let mut database = PatternDatabase::new(self.space.puzzle, index, distances, recipe);
        let measured = self.measure(&database, workload);
        self.bias = measured - database.horizon;
        database.horizon = measured;
        self.database = Some(database);
        Ok(())
    }
}

fn entries_in(bytes: usize) -> f64 {
    bytes as f64 * ENTRIES_A_BYTE as f64
}

/// Makes random moves on each of `keys`, showing them to `visit` after each step.
pub(crate) fn random_walk(
    puzzle: &Puzzle,
    mut keys: Vec<u64>,
    steps: usize,
    mut visit: impl FnMut(usize, &[u64]),
) -> Vec<u64> {
    let moves = puzzle.moves().searched();
    let words = puzzle.key_words();
    let rng = &mut random::seeded();
    let mut images = Vec::new();
    for step in 0..if moves.is_empty() { 0 } else { steps } {
        for keys in keys.chunks_mut(words * Puzzle::BATCH) {
            puzzle.shift(keys, |_| true, &mut images);
            let positions = Positions::new(keys.len() / words);
            for (parent, key) in keys.chunks_mut(words).enumerate() {
                let m = rng.random_range(0..moves.len());
                let image = &images[positions.of(Origin { m, parent }) as usize * words..][..words];
                if puzzle.allows(key, moves[m], image) {
                    key.copy_from_slice(image);
                }
            }
        }
        visit(step, &keys);
    }
    keys
}
