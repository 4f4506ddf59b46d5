//! A pattern database: the distances of an abstraction, looked up for several images of a state.
//!
//! The regular lookups of a child follow from its parent's by the move tables, so most children are
//! dropped before their keys are made. A move that fixes a lookup's abstract goal leaves its dual as
//! it was, so that is inherited. What each lookup has to spare is noted for the [ends](Ends).

use std::ops::Range;

use super::two_bit::Distances;
use super::{PruningTable, Recipe, Stored};
use crate::index::Product;
use crate::puzzle::{Inverter, Puzzle, State};
use crate::search::optimal::children::{Children, Origin, retain};
use crate::search::optimal::ends::{End, Ends, Slack};

pub(super) struct PatternDatabase {
    pub(super) index: Product,
    distances: Distances,
    /// For each searched move, a bit for each regular lookup whose abstract goal it fixes.
    fixing: Vec<u16>,
    ends: Option<Ends>,
    recipe: Recipe,
    /// The recipe's forecast, until it is measured.
    pub(super) horizon: f64,
}

impl PatternDatabase {
    pub(super) fn new(
        puzzle: &Puzzle,
        index: Product,
        distances: Distances,
        recipe: Recipe,
    ) -> Self {
        let fixing = index.fixing_lookups();
        let inverter = (!index.dual_lookups().is_empty()).then(|| Inverter::new(puzzle));
        let ends = Ends::new(&fixing, index.regular_lookups().len(), inverter);
        Self { fixing, ends, horizon: recipe.horizon(), index, distances, recipe }
    }

    /// Whether a lookup can tell anything with `depth` moves left. One that is tight tells a move more.
    fn sees(&self, depth: usize) -> bool {
        depth <= self.distances.depth + usize::from(self.ends.is_some())
    }

    /// Drops the children that one of `lookups` of their keys proves to need more than `depth` moves.
    pub(super) fn prune_by_keys(
        &self,
        children: &mut Children,
        depth: usize,
        lookups: Range<usize>,
    ) {
        let Children { keys, alive, addresses, values, places, lookups: count, .. } = children;
        for lookup in lookups.filter(|_| depth <= self.distances.depth) {
            *count += alive.len() as u64;
            self.index.values(lookup, keys, alive, values);
            self.index.locate(values, places);
            self.distances.retain(alive, addresses, places, |_, bound| bound <= depth);
        }
    }

    /// Drops the children that the regular lookups rule out, and notes the slack of the others.
    pub(super) fn prune_by_parents(&self, parents: &[u64], children: &mut Children, depth: usize) {
        let Children {
            words,
            positions,
            parents_values,
            alive,
            addresses,
            values,
            places,
            slack,
            lookups,
            ..
        } = children;
        let all: [u32; Puzzle::BATCH] = std::array::from_fn(|parent| parent as u32);
        slack.resize(positions.count(self.fixing.len()), Slack::default());
        for lookup in self.index.regular_lookups() {
            *lookups += alive.len() as u64;
            self.index.values(lookup, parents, &all[..parents.len() / *words], parents_values);
            let origins = alive.iter().map(|&child| positions.origin(child));
            self.index.follow(
                lookup,
                parents_values,
                origins.map(|Origin { m, parent }| (parent, m)),
                values,
            );
            self.index.locate(values, places);
            self.distances.retain(alive, addresses, places, |child, bound| {
                slack[child as usize].add(Slack::of(lookup, bound, depth));
                bound <= depth
            });
        }
    }

    /// The same for the dual lookups, which need the children's keys.
    fn prune_by_duals(&self, children: &mut Children, depth: usize) {
        let Children {
            positions,
            keys,
            alive,
            addresses,
            values,
            places,
            slack,
            parents_slack,
            lookups,
            ..
        } = children;
        // The parents were looked up too, unless they lay beyond the table's sight.
        let may_inherit = self.sees(depth + 1);
        let mut heirs = Vec::new();
        for (regular, lookup) in self.index.dual_lookups().enumerate() {
            alive.retain(|&child| {
                let Origin { m, parent } = positions.origin(child);
                let inherits = may_inherit && self.fixing[m] >> regular & 1 == 1;
                if inherits {
                    slack[child as usize].add(parents_slack[parent].inherited(lookup));
                    heirs.push(child);
                }
                !inherits
            });
            *lookups += alive.len() as u64;
            self.index.values(lookup, keys, alive, values);
            self.index.locate(values, places);
            self.distances.retain(alive, addresses, places, |child, bound| {
                slack[child as usize].add(Slack::of(lookup, bound, depth));
                bound <= depth
            });
            alive.append(&mut heirs);
        }
    }

    /// Drops the children for which no move can be at one `end` of the `depth` that are left.
    fn drop_hopeless(&self, children: &mut Children, depth: usize, end: End) {
        let Children { alive, slack, .. } = children;
        match &self.ends {
            Some(ends) if depth > 0 => {
                retain(alive, |_, child| !ends.is_hopeless(slack[child as usize], end));
            }
            _ => {}
        }
    }
}

impl PruningTable<State> for PatternDatabase {
    fn prune_moves(&self, parents: &[u64], children: &mut Children, depth: usize) {
        if self.sees(depth) {
            self.prune_by_parents(parents, children, depth);
            self.drop_hopeless(children, depth, End::Last);
        }
    }

    fn prune_keys(&self, children: &mut Children, depth: usize) {
        if self.sees(depth) {
            self.prune_by_duals(children, depth);
            self.drop_hopeless(children, depth, End::First);
        }
    }

    fn prune_starts(&self, children: &mut Children, depth: usize) {
        self.prune_by_keys(children, depth, self.index.lookups());
    }

    fn ends(&self) -> Option<&Ends> {
        self.ends.as_ref()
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
