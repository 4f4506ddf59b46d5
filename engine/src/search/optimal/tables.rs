//! The pruning tables of a permutation puzzle, and the planner that lets them grow as they pay.
//!
//! Two tables work together: the states near the goal, and a coset space. Each has a *reach*, the
//! number of moves left at which it still prunes nearly everything, and a table that reaches one
//! move further divides the search by the puzzle's growth. Before each iteration the planner takes
//! the step that gains the most reach for a share of the time that the search would take without it.
//! All times are estimates from counts, in nanoseconds of one thread, so choices are repeatable.

use itertools::Itertools;

use super::automaton::Automaton;
use super::cosets::Cosets;
use super::deepen::{Demand, Guide};
use super::near::{Forecast, Near};
use super::pruner::{Pruner, reach, wander};
use super::recipe::{Recipe, Shelf};
use super::tree::{Breeder, Brood};
use crate::action::push_key;
use crate::index::{Blur, Candidate, Frame, Product, Survey};
use crate::puzzle::{Folding, Puzzle, State, facts};
use crate::search::SearchError;
use crate::search::bfs::classes::Folded;
use crate::{Action, Cache, Control, Move, Stop};

/// The most symmetries that are used, and the most entries in the tables that apply them.
const MAX_ORDER: usize = 256;
const MAX_FOLDING: usize = 1 << 21;
/// The time to survey the coset spaces and number one, and the time an entry and a move to fill it.
const SURVEY_NANOS: f64 = 1e8;
const ENTRY_NANOS: f64 = 0.35;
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

pub(super) struct Tables<'a> {
    puzzle: &'a Puzzle,
    cache: Option<Cache>,
    /// Made when the first table is.
    kit: Option<Kit<'a>>,
    pruner: Pruner,
    /// The reach of the coset table as it was measured, and by how much that passed its forecast.
    coset_reach: f64,
    bias: f64,
    /// The time that the last table took, and the size of coset table that was last considered.
    invested: f64,
    considered: f64,
}

struct Kit<'a> {
    graph: Folded<'a>,
    frame: Option<Frame<'a>>,
    survey: Option<Survey>,
    shelf: Shelf,
}

/// The next table to make.
enum Step {
    Near(Forecast),
    Cosets(Box<Product>, Candidate),
}

impl<'a> Kit<'a> {
    fn new(puzzle: &'a Puzzle, cache: Option<&Cache>, control: &Control) -> Result<Self, Stop> {
        let facts = facts(puzzle.core()).max(1);
        let limit = (MAX_FOLDING.min(control.memory() / 64) / facts).min(MAX_ORDER);
        let symmetries = (limit > 1).then(|| puzzle.symmetries(control)).transpose()?;
        let symmetries = symmetries.ok_or(Stop::Memory)?;
        let (group, invert) = (symmetries.listed(limit), symmetries.allows_inversion());
        let moves = puzzle.moves().undo(puzzle.moves().searched()).unwrap_or_default();
        Ok(Self {
            graph: Folded { puzzle, moves, folding: Folding::new(puzzle, &group, invert).into() },
            frame: Frame::new(puzzle, &group, invert),
            survey: None,
            shelf: Shelf::new(puzzle, &group, cache, control),
        })
    }
}

impl<'a> Tables<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, cache: Option<Cache>) -> Self {
        let (kit, pruner) = (None, Pruner::default());
        Self {
            puzzle,
            cache,
            kit,
            pruner,
            coset_reach: 0.0,
            bias: 0.0,
            invested: 0.0,
            considered: 0.0,
        }
    }

    fn reach(&self) -> f64 {
        self.pruner
            .near
            .as_ref()
            .map_or(0.0, |near| near.shape.depth() as f64)
            .max(self.coset_reach)
    }

    /// Makes sure that the cache holds the best table that fits, for states a few moves beyond it.
    pub(super) fn prepare(&mut self, control: &Control) -> Result<(), SearchError> {
        let mut kit = Kit::new(self.puzzle, self.cache.as_ref(), control)?;
        let made = self.build_best(&mut kit, 0, control)?;
        let stored = made.map_or(Ok(()), |recipe| self.store(&kit, &recipe));
        stored.map_err(|error| SearchError::Storage(error.to_string()))
    }

    /// The best tables that fit, for states anywhere: from the cache, or else built and kept.
    pub(super) fn for_random_states(mut self, control: &Control) -> Result<Pruner, Stop> {
        let mut kit = Kit::new(self.puzzle, self.cache.as_ref(), control)?;
        let (cached, goal) = (kit.shelf.take(f64::INFINITY, control.memory()), self.goal());
        let demand = Demand { nanos: SURVEY_NANOS, growth: 2.0, length: 0, start: &goal };
        if cached.is_empty() {
            let made = self.build_best(&mut kit, MIXING_MOVES, control)?;
            made.iter().for_each(|recipe| self.keep(&kit, recipe, control));
        }
        cached.into_iter().try_for_each(|recipe| self.restore(&kit, recipe, &demand, control))?;
        self.deepen_near(&kit, &demand, control)?;
        Ok(self.pruner)
    }

    /// Returns the recipe of the table that was built, unless the cache holds it already.
    fn build_best(
        &mut self,
        kit: &mut Kit<'_>,
        scramble: usize,
        control: &Control,
    ) -> Result<Option<Recipe>, Stop> {
        // A small table shows the growth, and a small coset table shows whether cosets suit.
        let goal = self.goal();
        let mut demand = Demand { nanos: SURVEY_NANOS, growth: 2.0, length: 0, start: &goal };
        self.deepen_near(kit, &demand, control)?;
        let shape = self.pruner.near.as_ref().ok_or(Stop::Memory)?.shape.clone();
        demand.growth = shape.growth().max(demand.growth);
        let deepest = self.near_step(kit, f64::INFINITY, control);
        let depth = deepest.map_or(shape.depth(), |forecast| forecast.depth);
        let start = wander(self.puzzle, goal.clone(), scramble.max(depth + 5), |_, _| ());
        let demand = Demand { length: depth + 5, start: &start, ..demand };
        let trial = TRIAL_ENTRIES.min(control.memory() as f64 / 4.0);
        if let Some(trial) = self.coset_step(kit, trial, 0.0, control)? {
            self.take(kit, trial, &demand, control)?;
        }
        self.make_room(0, control);
        let step = self.coset_step(kit, f64::INFINITY, depth as f64, control)?;
        let recipe = match &step {
            Some(Step::Cosets(index, candidate)) => Some(Recipe::cosets(index, candidate)),
            _ => kit.shelf.near(depth),
        };
        if recipe.is_some_and(|recipe| kit.shelf.load(&recipe, control).is_some()) {
            return Ok(None);
        }
        match step.or(deepest.map(Step::Near)) {
            Some(step) => self.take(kit, step, &demand, control)?.ok_or(Stop::Memory).map(Some),
            None => Ok(Some(Recipe::Near(shape))),
        }
    }

    fn goal(&self) -> Vec<u64> {
        let mut goal = Vec::new();
        push_key(self.puzzle, &self.puzzle.goal(), &mut goal);
        goal
    }

    /// The time to make a key and look it up near the goal.
    fn key_nanos(&self, kit: &Kit<'_>) -> f64 {
        let (slots, order) = (self.puzzle.core().len() as f64, kit.graph.folding.order() as f64);
        15.0 + slots * (1.5 + 0.012 * order)
    }

    fn plan(
        &mut self,
        kit: &mut Kit<'a>,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<(), Stop> {
        let before = self.reach();
        for recipe in kit.shelf.take(demand.nanos / LOAD_NANOS, control.memory()) {
            self.restore(kit, recipe, demand, control)?;
        }
        let left = |tables: &Self| demand.nanos / demand.growth.powf(tables.reach() - before);
        // Behind a coset table, the states near the goal have little left to prune.
        let cap = if self.pruner.cosets.is_some() { SURVEY_NANOS / 32.0 } else { SURVEY_NANOS };
        let small = Demand { nanos: left(self).min(cap), ..*demand };
        self.deepen_near(kit, &small, control)?;

        // A table that costs c leaves a search of nanos × invested / c, so their sum is least at the
        // geometric mean. More is spent, since longer iterations are likely to follow.
        let nanos = left(self);
        let budget = (nanos / 2.0).min(3.0 * (nanos * self.invested.max(SURVEY_NANOS)).sqrt());
        let near = self.near_step(kit, budget, control);
        let near = near.or_else(|| self.near_steps(kit, nanos / 2.0, control).next());
        let entries = (budget - SURVEY_NANOS) / self.entry_nanos(kit);
        let entries = entries.min(control.memory() as f64 * 4.0);
        let mut step = near.filter(|near| near.depth as f64 > self.reach()).map(Step::Near);
        if budget >= 2.0 * SURVEY_NANOS && entries >= 3.0 * self.considered {
            self.considered = entries;
            let worthwhile = self.reach() + 2f64.log(demand.growth);
            let to_beat = near.map_or(0.0, |near| near.depth as f64).max(worthwhile);
            step = self.coset_step(kit, entries, to_beat, control)?.or(step);
        }
        let made = step.map(|step| self.take(kit, step, demand, control)).transpose()?.flatten();
        if let Some(recipe) = made.filter(|_| self.invested >= KEEP_NANOS) {
            self.keep(kit, &recipe, control);
        }
        Ok(())
    }

    fn entry_nanos(&self, kit: &Kit<'_>) -> f64 {
        1.0 + ENTRY_NANOS * kit.frame.as_ref().map_or(0, |frame| frame.moves.len()) as f64
    }

    /// Deepens the table near the goal for as long as that takes under half of the demand.
    fn deepen_near(
        &mut self,
        kit: &Kit<'_>,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<(), Stop> {
        if self.pruner.near.is_none() {
            self.fill_near(kit, 0, control)?;
        }
        while let Some(forecast) = self.near_step(kit, demand.nanos / 2.0, control) {
            if self.take(kit, Step::Near(forecast), demand, control)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn near_steps(
        &self,
        kit: &Kit<'_>,
        nanos: f64,
        control: &Control,
    ) -> impl Iterator<Item = Forecast> {
        let room = control.memory().saturating_sub(self.pruner.coset_bytes()) as f64;
        let keys = nanos / self.key_nanos(kit);
        let deeper = self.pruner.near.iter().flat_map(|near| near.shape.deeper(&kit.graph));
        deeper.take_while(move |next| next.keys <= keys && next.bytes <= room)
    }

    fn near_step(&self, kit: &Kit<'_>, nanos: f64, control: &Control) -> Option<Forecast> {
        self.near_steps(kit, nanos, control).last()
    }

    /// The best coset table of at most `entries` that fits, if it should reach beyond `to_beat`.
    fn coset_step(
        &self,
        kit: &mut Kit<'_>,
        entries: f64,
        to_beat: f64,
        control: &Control,
    ) -> Result<Option<Step>, Stop> {
        let Some(frame) = &kit.frame else { return Ok(None) };
        let survey = match &mut kit.survey {
            Some(survey) => survey,
            none => none.insert(Survey::new(frame, control)?),
        };
        let room = control.memory() - (control.memory() / 4).min(INDEX_BYTES);
        let candidates = survey.candidates(frame, entries.min(room as f64 * 3.9), control)?;
        let mut better = candidates.into_iter().take_while(|own| own.reach + self.bias > to_beat);
        Ok(better.find_map(|candidate| {
            let index = Product::new(frame, &candidate.blurs)?;
            let bytes = Cosets::bytes(&index);
            let fits = bytes <= room && bytes as f64 <= entries / 2.0;
            fits.then(|| Step::Cosets(index.into(), candidate))
        }))
    }

    /// Makes a table and returns its recipe, unless it turns out not to fit.
    fn take(
        &mut self,
        kit: &Kit<'_>,
        step: Step,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<Option<Recipe>, Stop> {
        match step {
            Step::Near(Forecast { depth, keys, .. }) => {
                self.invested = self.invested.max(keys * self.key_nanos(kit));
                self.fill_near(kit, depth, control)?;
                Ok(self.pruner.near.as_ref().map(|near| Recipe::Near(near.shape.clone())))
            }
            Step::Cosets(index, candidate) => {
                let recipe = Recipe::cosets(&index, &candidate);
                self.invested = self.invested.max(candidate.entries * self.entry_nanos(kit));
                self.make_room(Cosets::bytes(&index), control);
                self.adopt(Cosets::fill(*index, control)?, candidate.reach, demand);
                Ok(Some(recipe))
            }
        }
    }

    /// Goes to `depth`, or as near to it as fits.
    fn fill_near(&mut self, kit: &Kit<'_>, depth: usize, control: &Control) -> Result<(), Stop> {
        let room =
            control.clone().with_memory(control.memory().saturating_sub(self.pruner.coset_bytes()));
        let (mut goal, undirected) = (self.goal(), self.puzzle.moves().is_undirected());
        kit.graph.folding.fold(&mut goal);
        (self.pruner.near, self.pruner.folding) = (None, Some(kit.graph.folding.clone()));
        self.pruner.near = Near::deepest(&kit.graph, &goal, undirected, depth, &room)?;
        Ok(())
    }

    /// Drops the coset table, and the other too if a new one of this size would not fit beside it.
    fn make_room(&mut self, bytes: usize, control: &Control) {
        (self.pruner.cosets, self.coset_reach) = (None, 0.0);
        self.pruner.near.take_if(|near| near.table.len() * 8 + bytes > control.memory());
    }

    /// Maps a cached table if it is better than ours, or makes it again if it is damaged.
    fn restore(
        &mut self,
        kit: &Kit<'_>,
        recipe: Recipe,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<(), Stop> {
        let whole = match &recipe {
            Recipe::Near(shape) => {
                let fits = recipe.bytes() + self.pruner.coset_bytes() <= control.memory();
                if !fits
                    || self
                        .pruner
                        .near
                        .as_ref()
                        .is_some_and(|own| own.shape.depth() >= shape.depth())
                {
                    return Ok(());
                }
                (self.pruner.near, self.pruner.folding) = (None, Some(kit.graph.folding.clone()));
                self.pruner.near =
                    kit.shelf.load(&recipe, control).and_then(|t| Near::new(shape.clone(), t));
                let whole = self.pruner.near.is_some();
                if !whole {
                    self.fill_near(kit, shape.depth(), control)?;
                }
                whole
            }
            Recipe::Cosets { blurs, reach, bytes } => {
                let Some(frame) = kit.frame.as_ref().filter(|_| *bytes > self.pruner.coset_bytes())
                else {
                    return Ok(());
                };
                let blurs =
                    blurs.iter().map(|words| Blur::read(self.puzzle.core(), words)).collect_vec();
                let index =
                    Product::new(frame, &blurs).filter(|index| Cosets::bytes(index) == *bytes);
                let Some(index) = index else { return Ok(()) };
                self.make_room(*bytes, control);
                let table =
                    kit.shelf.load(&recipe, control).filter(|table| table.len() * 8 == *bytes);
                let (whole, entries) = (table.is_some(), *bytes as f64 * 4.0);
                let cosets = match table {
                    Some(table) => Cosets::new(index, table),
                    None => Cosets::fill(index, control)?,
                };
                self.considered = self.considered.max(entries);
                self.invested = self.invested.max(entries * self.entry_nanos(kit));
                self.adopt(cosets, *reach, demand);
                whole
            }
        };
        match (&recipe, &self.pruner.near) {
            _ if whole => {}
            (Recipe::Near(_), Some(near)) => {
                self.keep(kit, &Recipe::Near(near.shape.clone()), control);
            }
            _ => self.keep(kit, &recipe, control),
        }
        Ok(())
    }

    fn keep(&self, kit: &Kit<'_>, recipe: &Recipe, control: &Control) {
        if let Err(error) = self.store(kit, recipe) {
            control.warn(&format!("a pruning table could not be kept: {error}"));
        }
    }

    fn store(&self, kit: &Kit<'_>, recipe: &Recipe) -> std::io::Result<()> {
        match (recipe, &self.pruner.near, &self.pruner.cosets) {
            (Recipe::Near(shape), Some(near), _) => {
                let contents = format!("the states within {} moves", shape.depth());
                kit.shelf.store(recipe, &contents, &near.table)
            }
            (Recipe::Cosets { .. }, _, Some(cosets)) => {
                kit.shelf.store(recipe, &cosets.index.describe(), &cosets.table)
            }
            _ => Ok(()),
        }
    }

    fn adopt(&mut self, cosets: Cosets, forecast: f64, demand: &Demand<'_>) {
        let length = demand.length.max(forecast as usize + 3).min(usize::from(u8::MAX));
        self.coset_reach = reach(self.puzzle, &cosets, demand.start, length, demand.growth);
        (self.bias, self.pruner.cosets) = (self.coset_reach - forecast, Some(cosets));
    }
}

impl Breeder for Tables<'_> {
    fn breed(&self, parents: &[u64], depth: usize, brood: &mut Brood) {
        (self.puzzle, &self.pruner).breed(parents, depth, brood);
    }
}

impl Guide<Puzzle> for Tables<'_> {
    fn automaton(&self, free: &[Move], every: bool) -> Automaton {
        Automaton::of_puzzle(self.puzzle, free, every)
    }

    fn parity(&self, start: &State, control: &Control) -> Result<Option<usize>, Stop> {
        self.puzzle.parity(start, control)
    }

    fn child_nanos(&self) -> f64 {
        let near =
            self.pruner.near.as_ref().filter(|near| near.shape.depth() as f64 >= self.coset_reach);
        let plain = 20.0 + 1.5 * self.puzzle.core().len() as f64;
        self.kit.as_ref().filter(|_| near.is_some()).map_or(plain, |kit| self.key_nanos(kit))
    }

    fn bytes(&self) -> usize {
        self.pruner.near_bytes() + self.pruner.coset_bytes()
    }

    fn grow(&mut self, demand: &Demand<'_>, control: &Control) -> Result<f64, Stop> {
        let before = self.reach();
        let kit =
            self.kit.take().map_or_else(|| Kit::new(self.puzzle, self.cache.as_ref(), control), Ok);
        let planned = kit.and_then(|mut kit| {
            let planned = self.plan(&mut kit, demand, control);
            self.kit = Some(kit);
            planned
        });
        match planned {
            // The search needs no table, only more time without one.
            Ok(()) | Err(Stop::Memory) => Ok(self.reach() - before),
            Err(stop) => Err(stop),
        }
    }
}
