//! The pruning tables of a permutation puzzle, and the planner that lets them grow as they pay.
//!
//! Two tables work together: the states near the goal, and a coset space. Each has a *reach*, the
//! number of moves left at which it still prunes nearly everything, and a table that reaches one
//! move further divides the search by the puzzle's growth. Before each iteration the planner takes
//! the step that gains the most reach for a share of the time that the search would take without it.
//! All times are estimates from counts, in nanoseconds of one thread, so choices are repeatable.

use itertools::Itertools;
use rand::prelude::*;

use super::automaton::Automaton;
use super::cosets::Cosets;
use super::deepen::{Demand, Guide};
use super::near::{Forecast, Near};
use super::recipe::{Recipe, Shelf};
use super::tree::{Breeder, Brood};
use crate::action::push_key;
use crate::group::random;
use crate::index::{Blur, Candidate, Frame, Product, Survey};
use crate::puzzle::{Folding, Puzzle, State, facts};
use crate::search::SearchError;
use crate::search::bfs::classes::Folded;
use crate::{Action, Cache, Control, Move, Packed, Stop};

/// The most symmetries that are used, and the most entries in the tables that apply them.
const MAX_ORDER: usize = 256;
const MAX_FOLDING: usize = 1 << 21;
/// The time to survey the coset spaces and number one, and the time an entry and a move to fill it.
const SURVEY_NANOS: f64 = 1e8;
const ENTRY_NANOS: f64 = 0.35;
/// A cached table is mapped once the search would take this long for each of its bytes.
const LOAD_NANOS: f64 = 0.005;
/// A table that takes less time than this is not worth a file.
const KEEP_NANOS: f64 = 2e9;
/// The entries of the coset table that is tried out before a large one is chosen ahead of time.
const TRIAL_ENTRIES: f64 = 2e7;
const WALKERS: usize = 1024;

pub(super) struct Tables<'a> {
    puzzle: &'a Puzzle,
    cache: Option<Cache>,
    /// Made when the first table is.
    kit: Option<Kit<'a>>,
    near: Option<Near>,
    cosets: Option<Cosets>,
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
            graph: Folded { puzzle, moves, folding: Folding::new(puzzle, &group, invert) },
            frame: Frame::new(puzzle, &group, invert),
            survey: None,
            shelf: Shelf::new(puzzle, &group, cache, control),
        })
    }
}

impl<'a> Tables<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, cache: Option<Cache>) -> Self {
        let (kit, near, cosets) = (None, None, None);
        Self {
            puzzle,
            cache,
            kit,
            near,
            cosets,
            coset_reach: 0.0,
            bias: 0.0,
            invested: 0.0,
            considered: 0.0,
        }
    }

    fn reach(&self) -> f64 {
        self.near.as_ref().map_or(0.0, |near| near.shape.depth() as f64).max(self.coset_reach)
    }

    /// Builds the best table that fits, and keeps it.
    pub(super) fn prepare(&mut self, control: &Control) -> Result<(), SearchError> {
        let (goal, mut kit) = (self.goal(), Kit::new(self.puzzle, self.cache.as_ref(), control)?);
        // A small table shows the growth, and a small coset table shows whether cosets suit.
        let mut demand = Demand { nanos: SURVEY_NANOS, growth: 2.0, length: 0, start: &goal };
        self.deepen_near(&kit, &demand, control)?;
        let near = self.near.as_ref().ok_or(Stop::Memory)?;
        demand.growth = near.shape.growth().max(demand.growth);
        let deepest = self.near_step(&kit, f64::INFINITY, control);
        let depth = deepest.map_or(near.shape.depth(), |forecast| forecast.depth);
        let start = self.walk(goal.clone(), depth + 5, |_, _| ());
        let demand = Demand { length: depth + 5, start: &start, ..demand };
        if let Some(trial) = self.coset_step(&mut kit, TRIAL_ENTRIES, 0.0, control)? {
            self.take(&kit, trial, &demand, control)?;
        }
        self.cosets = None;
        let step = self.coset_step(&mut kit, f64::INFINITY, depth as f64, control)?;
        let recipe = match &step {
            Some(Step::Cosets(index, candidate)) => Some(Recipe::cosets(index, candidate)),
            _ => kit.shelf.near(depth),
        };
        if recipe.is_some_and(|recipe| kit.shelf.load(&recipe, control).is_some()) {
            return Ok(());
        }
        let stored = match step.or(deepest.map(Step::Near)) {
            Some(step) => self.take(&kit, step, &demand, control)?,
            None => self.near.as_ref().map(|near| Recipe::Near(near.shape.clone())),
        };
        let stored = stored.ok_or(Stop::Memory)?;
        self.store(&kit, &stored).map_err(|error| SearchError::Storage(error.to_string()))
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
        let small = Demand { nanos: left(self).min(SURVEY_NANOS), ..*demand };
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
        if self.near.is_none() {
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
        let room = control.memory().saturating_sub(self.coset_bytes()) as f64;
        let keys = nanos / self.key_nanos(kit);
        let deeper = self.near.iter().flat_map(|near| near.shape.deeper(&kit.graph));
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
        let room = control.memory() / 32 * 31;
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
                Ok(self.near.as_ref().map(|near| Recipe::Near(near.shape.clone())))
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
        let room = control.clone().with_memory(control.memory().saturating_sub(self.coset_bytes()));
        let (mut goal, undirected) = (self.goal(), self.puzzle.moves().is_undirected());
        kit.graph.folding.fold(&mut goal);
        self.near = None;
        self.near = Near::deepest(&kit.graph, &goal, undirected, depth, &room)?;
        Ok(())
    }

    fn coset_bytes(&self) -> usize {
        self.cosets.as_ref().map_or(0, |cosets| cosets.table.len() * 8)
    }

    /// Drops the coset table, and the other too if a new one of this size would not fit beside it.
    fn make_room(&mut self, bytes: usize, control: &Control) {
        (self.cosets, self.coset_reach) = (None, 0.0);
        self.near.take_if(|near| near.table.len() * 8 + bytes > control.memory());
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
                let fits = recipe.bytes() + self.coset_bytes() <= control.memory();
                if !fits || self.near.as_ref().is_some_and(|own| own.shape.depth() >= shape.depth())
                {
                    return Ok(());
                }
                self.near = None;
                self.near =
                    kit.shelf.load(&recipe, control).and_then(|t| Near::new(shape.clone(), t));
                let whole = self.near.is_some();
                if !whole {
                    self.fill_near(kit, shape.depth(), control)?;
                }
                whole
            }
            Recipe::Cosets { blurs, reach, bytes } => {
                let Some(frame) = kit.frame.as_ref().filter(|_| *bytes > self.coset_bytes()) else {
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
        match (&recipe, &self.near) {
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
        match (recipe, &self.near, &self.cosets) {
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

    /// Measures a table's reach on the states that the search will meet. They may be far from
    /// random, and then a table of a few pieces does worse than its size suggests.
    fn adopt(&mut self, cosets: Cosets, forecast: f64, demand: &Demand<'_>) {
        let length = demand.length.max(forecast as usize + 3).min(usize::from(u8::MAX));
        let mut brood = Brood { words: demand.start.len(), ..Brood::default() };
        let mut shares = vec![0.0; length];
        self.walk(demand.start.repeat(WALKERS), length, |step, keys| {
            (brood.keys, brood.alive) = (keys.to_vec(), (0..WALKERS as u32).collect());
            cosets.prune(&mut brood, length - step - 1);
            shares[length - step - 1] = (brood.alive.len() as f64 + 0.5) / WALKERS as f64;
        });
        // Where under one child of each node survives, the tree stops growing.
        let enough = 1.0 / demand.growth;
        self.coset_reach = match shares.iter().position(|&share| share > enough) {
            Some(0) => 0.0,
            Some(at) => at as f64 - (shares[at] / enough).log(shares[at] / shares[at - 1]),
            None => length as f64,
        };
        (self.bias, self.cosets) = (self.coset_reach - forecast, Some(cosets));
    }

    /// Makes random moves on each of `keys`, showing them to `visit` after each step.
    fn walk(
        &self,
        mut keys: Vec<u64>,
        steps: usize,
        mut visit: impl FnMut(usize, &[u64]),
    ) -> Vec<u64> {
        let (moves, words) = (self.puzzle.moves().searched(), self.puzzle.key_words());
        let (rng, mut images) = (&mut random::seeded(), Vec::new());
        for step in 0..if moves.is_empty() { 0 } else { steps } {
            for keys in keys.chunks_mut(words * Puzzle::BATCH) {
                self.puzzle.shift(keys, &mut images);
                let count = keys.len() / words;
                for (at, key) in keys.chunks_mut(words).enumerate() {
                    let m = rng.random_range(0..moves.len());
                    let image = &images[(m * count + at) * words..][..words];
                    if self.puzzle.allows(key, moves[m], image) {
                        key.copy_from_slice(image);
                    }
                }
            }
            visit(step, &keys);
        }
        keys
    }
}

impl Breeder for Tables<'_> {
    fn breed(&self, parents: &[u64], depth: usize, brood: &mut Brood) {
        let (puzzle, words) = (self.puzzle, brood.words);
        puzzle.shift(parents, &mut brood.keys);
        if puzzle.has_rules() {
            let (moves, count) = (puzzle.moves().searched(), parents.len() / words);
            brood.alive.retain(|&child| {
                let (m, parent) = (child as usize / count, child as usize % count);
                let image = &brood.keys[child as usize * words..][..words];
                puzzle.allows(&parents[parent * words..][..words], moves[m], image)
            });
        }
        self.cosets.iter().for_each(|cosets| cosets.prune(brood, depth));
        if let (Some(near), Some(kit)) = (&self.near, &self.kit) {
            near.prune(brood, depth, |keys| kit.graph.folding.fold(keys));
        }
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
        let near = self.near.as_ref().filter(|near| near.shape.depth() as f64 >= self.coset_reach);
        let plain = 20.0 + 1.5 * self.puzzle.core().len() as f64;
        self.kit.as_ref().filter(|_| near.is_some()).map_or(plain, |kit| self.key_nanos(kit))
    }

    fn bytes(&self) -> usize {
        self.near.as_ref().map_or(0, |near| near.table.len() * 8) + self.coset_bytes()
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
