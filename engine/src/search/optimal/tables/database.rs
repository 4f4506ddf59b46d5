//! A pattern database: the distances of an abstraction, looked up for several images of a state.
//!
//! Some moves fix the abstract goal, as U and D do for a cube's twists. A solution that ends with one
//! has reached that goal a move sooner. So where a lookup is *tight*, with no move to spare, no
//! solution ends with a move that fixes its goal. The last move of a state's inverse undoes the first
//! of the state, so a tight dual lookup bars those moves from coming next.
//!
//! Say that 10 moves are left, and the twists of the inverse need all 10. Then no child by U or D is
//! made. If the state's own twists need 10 about each of the three axes, no move can be the last, and
//! no child is made at all. That prunes a move beyond the table's depth.

use std::ops::Range;

use itertools::Itertools;

use super::two_bit::Distances;
use super::{PruningTable, Recipe, Stored};
use crate::index::Product;
use crate::puzzle::{Puzzle, State};
use crate::search::optimal::children::{Children, Origin, retain};

pub(super) struct PatternDatabase {
    pub(super) index: Product,
    distances: Distances,
    /// For each searched move, a bit for each regular lookup whose abstract goal it fixes.
    fixing: Vec<u16>,
    recipe: Recipe,
    /// The recipe's forecast, until it is measured.
    pub(super) horizon: f64,
}

impl PatternDatabase {
    pub(super) fn new(index: Product, distances: Distances, recipe: Recipe) -> Self {
        Self { fixing: index.fixing_lookups(), horizon: recipe.horizon(), index, distances, recipe }
    }

    /// Drops the children that one of `lookups` of their keys proves to need more than `depth` moves.
    pub(super) fn prune_by_keys(
        &self,
        children: &mut Children,
        depth: usize,
        lookups: Range<usize>,
    ) {
        let Children { keys, alive, addresses, values, .. } = children;
        for lookup in lookups.filter(|_| depth <= self.distances.depth) {
            self.index.values(lookup, keys, alive, values);
            let locate = |at: usize, _| self.index.locate(values[at]);
            self.distances.retain(alive, addresses, locate, |bound| bound <= depth);
        }
    }

    /// The same for the regular lookups, which follow from the parents' by the move tables.
    pub(super) fn prune_by_parents(&self, parents: &[u64], children: &mut Children, depth: usize) {
        let Children { words, positions, alive, addresses, values, .. } = children;
        let all: [u32; Puzzle::BATCH] = std::array::from_fn(|parent| parent as u32);
        for lookup in self.index.regular_lookups().filter(|_| depth <= self.distances.depth) {
            self.index.values(lookup, parents, &all[..parents.len() / *words], values);
            let locate = |_, child| {
                let Origin { m, parent } = positions.origin(child);
                self.index.locate_after(lookup, values[parent], m)
            };
            self.distances.retain(alive, addresses, locate, |bound| bound <= depth);
        }
    }

    /// Drops the children that their parents' tight lookups bar. They have `depth` moves left.
    pub(super) fn prune_by_tightness(
        &self,
        parents: &[u64],
        children: &mut Children,
        depth: usize,
    ) {
        if depth > self.distances.depth || self.fixing.iter().all(|&lookups| lookups == 0) {
            return;
        }
        let mut hopeful = (0..(parents.len() / children.words) as u32).collect_vec();
        let mut tight = Vec::new();
        // For each parent, the lookups whose fixing moves may not come next.
        let mut barred = [0u16; Puzzle::BATCH];
        // If every move fixes some lookup's goal, a parent that is tight in all has no last move.
        if !self.fixing.contains(&0) {
            tight.clone_from(&hopeful);
            for lookup in self.index.regular_lookups() {
                self.keep_tight(lookup, parents, &mut tight, children, depth);
            }
            tight.iter().for_each(|&parent| barred[parent as usize] = !0);
            hopeful.retain(|&parent| barred[parent as usize] == 0);
        }
        for (regular, dual) in self.index.dual_lookups().enumerate() {
            tight.clone_from(&hopeful);
            self.keep_tight(dual, parents, &mut tight, children, depth);
            tight.iter().for_each(|&parent| barred[parent as usize] |= 1 << regular);
        }
        let positions = children.positions;
        retain(&mut children.alive, |_, child| {
            let Origin { m, parent } = positions.origin(child);
            self.fixing[m] & barred[parent] == 0
        });
    }

    /// Keeps the `chosen` among `parents` that need more than `depth` moves in one lookup.
    fn keep_tight(
        &self,
        lookup: usize,
        parents: &[u64],
        chosen: &mut Vec<u32>,
        Children { addresses, values, .. }: &mut Children,
        depth: usize,
    ) {
        self.index.values(lookup, parents, chosen, values);
        let locate = |at: usize, _| self.index.locate(values[at]);
        self.distances.retain(chosen, addresses, locate, |bound| bound > depth);
    }
}

impl PruningTable<State> for PatternDatabase {
    fn prune_moves(&self, parents: &[u64], children: &mut Children, depth: usize) {
        self.prune_by_tightness(parents, children, depth);
        self.prune_by_parents(parents, children, depth);
    }

    fn prune_keys(&self, children: &mut Children, depth: usize) {
        self.prune_by_keys(children, depth, self.index.dual_lookups());
    }

    fn horizon(&self) -> f64 {
        self.horizon
    }

    fn bytes(&self) -> usize {
        self.recipe.bytes()
    }

    fn stored(&self) -> Option<Stored<'_>> {
        Some(Stored {
            recipe: self.recipe.clone(),
            contents: self.index.describe(),
            words: &self.distances.words,
        })
    }
}
