//! The pruning tables that a puzzle has in hand, and how one is filled, kept and restored.
//!
//! Two tables work together: the states near the goal, and a coset space. Each has a *reach*, the
//! number of moves left at which it still prunes nearly everything.

use std::io;
use std::sync::Arc;

use itertools::Itertools;

use super::cosets::Cosets;
use super::deepen::Demand;
use super::near::{Forecast, Near, Shape};
use super::pruner::{Pruner, reach};
use super::recipe::{Recipe, Shelf};
use crate::action::key_of;
use crate::index::{Blur, Candidate, Frame, Product};
use crate::puzzle::{Folding, Puzzle, facts};
use crate::search::SearchError;
use crate::search::bfs::classes::Folded;
use crate::{Action, Cache, Control, Stop, Table};

/// The most symmetries that are used, and the most entries in the tables that apply them.
const MAX_ORDER: usize = 256;
const MAX_FOLDING: usize = 1 << 21;
/// The nanoseconds that an entry of a coset table takes to fill, for each move.
const ENTRY_NANOS: f64 = 0.35;

/// A table to make.
pub(super) enum Step {
    Near(Forecast),
    Cosets(Box<Product>, Candidate),
}

pub(super) struct Stock<'a> {
    /// What the table near the goal is a search of.
    pub(super) graph: Folded<'a>,
    pub(super) goal: Vec<u64>,
    /// What coset spaces are numbered in, unless the puzzle is too large for them.
    pub(super) frame: Option<Frame<'a>>,
    pub(super) shelf: Shelf,
    pub(super) pruner: Pruner,
    /// The reach of the coset table as it was measured, and by how much that passed its forecast.
    coset_reach: f64,
    pub(super) bias: f64,
    /// The nanoseconds that the dearest table took.
    pub(super) invested: f64,
}

impl<'a> Stock<'a> {
    /// A stock with no table yet.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let facts = facts(puzzle.core()).max(1);
        let limit = (MAX_FOLDING.min(control.memory() / 64) / facts).min(MAX_ORDER);
        if limit < 2 {
            return Err(Stop::Memory.into());
        }
        let symmetries = puzzle.symmetries(control)?;
        let (group, invert) = (symmetries.listed(limit), symmetries.allows_inversion());
        let moves = puzzle.moves().undo(puzzle.moves().searched()).unwrap_or_default();
        let folding = Arc::new(Folding::new(puzzle, &group, invert));
        Ok(Self {
            graph: Folded { puzzle, moves, folding: folding.clone() },
            goal: key_of(puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?,
            frame: Frame::new(puzzle, &group, invert),
            shelf: Shelf::new(puzzle, &group, cache, control),
            pruner: Pruner { cosets: None, near: None, folding: Some(folding) },
            coset_reach: 0.0,
            bias: 0.0,
            invested: 0.0,
        })
    }

    /// The shape of the table near the goal, if there is one.
    pub(super) fn near(&self) -> Option<&Shape> {
        self.pruner.near.as_ref().map(|near| &near.shape)
    }

    pub(super) fn reach(&self) -> f64 {
        self.near().map_or(0.0, |near| near.depth() as f64).max(self.coset_reach)
    }

    /// Whether most children get as far as the table near the goal.
    pub(super) fn near_prunes_first(&self) -> bool {
        self.near().is_some_and(|near| near.depth() as f64 >= self.coset_reach)
    }

    /// The time to make a key and look it up near the goal.
    pub(super) fn key_nanos(&self) -> f64 {
        let (slots, order) = (self.graph.puzzle.core().len(), self.graph.folding.order());
        15.0 + slots as f64 * (1.5 + 0.012 * order as f64)
    }

    /// The time to fill an entry of a coset table.
    pub(super) fn entry_nanos(&self) -> f64 {
        1.0 + ENTRY_NANOS * self.frame.as_ref().map_or(0, |frame| frame.moves.len()) as f64
    }

    /// The entries of the coset table, at two bits each.
    pub(super) fn entries(&self) -> f64 {
        self.pruner.coset_bytes() as f64 * 4.0
    }

    /// Makes a table and returns its recipe, unless it turns out not to fit.
    pub(super) fn make(
        &mut self,
        step: Step,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<Option<Recipe>, SearchError> {
        match step {
            Step::Near(Forecast { depth, keys, .. }) => {
                self.invested = self.invested.max(keys * self.key_nanos());
                self.fill_near(depth, control)
            }
            Step::Cosets(index, candidate) => {
                let recipe = Recipe::cosets(&index, &candidate);
                self.make_room(recipe.bytes(), control);
                self.adopt(Cosets::fill(*index, control)?, candidate.reach, demand);
                Ok(Some(recipe))
            }
        }
    }

    /// Goes to `depth`, or as near to it as fits.
    pub(super) fn fill_near(
        &mut self,
        depth: usize,
        control: &Control,
    ) -> Result<Option<Recipe>, SearchError> {
        let (mut goal, room) = (self.goal.clone(), control.reserving(self.pruner.coset_bytes()));
        self.graph.folding.fold(&mut goal);
        // The old table goes first, to make room.
        self.pruner.near = None;
        self.pruner.near = Near::deepest(&self.graph, &goal, depth, &room)?;
        Ok(self.near().cloned().map(Recipe::Near))
    }

    /// Drops the coset table, and the other too if a new one of this size would not fit beside it.
    pub(super) fn make_room(&mut self, bytes: usize, control: &Control) {
        (self.pruner.cosets, self.coset_reach) = (None, 0.0);
        if self.pruner.near_bytes() + bytes > control.memory() {
            self.pruner.near = None;
        }
    }

    /// Takes on a coset table, and measures how far it reaches against the `forecast`.
    fn adopt(&mut self, cosets: Cosets, forecast: f64, demand: &Demand<'_>) {
        let length = demand.length.max(forecast as usize + 3).min(usize::from(u8::MAX));
        self.coset_reach = reach(self.graph.puzzle, &cosets, demand.start, length, demand.growth);
        (self.bias, self.pruner.cosets) = (self.coset_reach - forecast, Some(cosets));
        self.invested = self.invested.max(self.entries() * self.entry_nanos());
    }

    /// Maps a cached table if it is better than ours, or makes it again if it is damaged.
    pub(super) fn restore(
        &mut self,
        recipe: &Recipe,
        demand: &Demand<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        match *recipe {
            Recipe::Near(ref shape) => {
                let fits = shape.bytes() + self.pruner.coset_bytes() <= control.memory();
                if !fits || self.near().is_some_and(|own| own.depth() >= shape.depth()) {
                    return Ok(());
                }
                self.pruner.near = None;
                match self.load(recipe, control) {
                    Some(table) => self.pruner.near = Some(Near { table, shape: shape.clone() }),
                    None => {
                        let made = self.fill_near(shape.depth(), control)?;
                        made.inspect(|recipe| self.keep(recipe, control));
                    }
                }
            }
            Recipe::Cosets { ref blurs, reach, bytes } => {
                let Some(index) = self.larger_index(blurs, bytes) else { return Ok(()) };
                self.make_room(bytes, control);
                match self.load(recipe, control) {
                    Some(table) => self.adopt(Cosets::new(index, table), reach, demand),
                    None => {
                        self.adopt(Cosets::fill(index, control)?, reach, demand);
                        self.keep(recipe, control);
                    }
                }
            }
        }
        Ok(())
    }

    /// The index of a cached coset table of so many `bytes`, if that is larger than ours.
    fn larger_index(&self, blurs: &[Vec<u64>], bytes: usize) -> Option<Product> {
        let frame = self.frame.as_ref().filter(|_| bytes > self.pruner.coset_bytes())?;
        let blurs = blurs.iter().map(|words| Blur::read(frame.puzzle.core(), words)).collect_vec();
        Product::new(frame, &blurs).filter(|index| Cosets::bytes(index) == bytes)
    }

    /// The cached table, if it is whole and as large as its recipe says.
    pub(super) fn load(&self, recipe: &Recipe, control: &Control) -> Option<Table> {
        self.shelf.load(recipe, control).filter(|table| table.len() * 8 == recipe.bytes())
    }

    /// Stores a table that is in hand, or warns that it could not.
    pub(super) fn keep(&self, recipe: &Recipe, control: &Control) {
        if let Err(error) = self.store(recipe) {
            control.warn(&format!("a pruning table could not be kept: {error}"));
        }
    }

    pub(super) fn store(&self, recipe: &Recipe) -> io::Result<()> {
        match (recipe, &self.pruner.near, &self.pruner.cosets) {
            (Recipe::Near(shape), Some(near), _) => {
                let contents = format!("the states within {} moves", shape.depth());
                self.shelf.store(recipe, &contents, &near.table)
            }
            (Recipe::Cosets { .. }, _, Some(cosets)) => {
                self.shelf.store(recipe, &cosets.index.describe(), &cosets.table)
            }
            _ => Ok(()),
        }
    }
}
