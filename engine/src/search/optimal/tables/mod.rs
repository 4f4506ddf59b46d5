//! Pruning tables: what proves that a child cannot reach the goal in the moves that are left.
//!
//! A table's *horizon* is the number of moves left at which it still prunes nearly every child.
//!
//! | Table | Holds | For |
//! |---|---|---|
//! | `perimeter` | the states near the goal | any action whose moves can be undone |
//! | `database` | the distances of abstract states | permutation puzzles |
//! | `bound` | whatever a plugin likes | models |
//! | `supplied` | a plugin's formula | permutation puzzles |
//! | `additive` | a bound on each class of moves, by `cuts` | permutation puzzles |
//!
//! A new kind implements [`PruningTable`] for the search and [`Builder`] for the planner, and joins
//! the list of its [`Domain`](super::domain::Domain). If it is to be cached, it gets a [`Recipe`].

mod additive;
mod bound;
mod cuts;
mod database;
mod database_builder;
mod formula;
mod perimeter;
mod perimeter_builder;
mod profile;
mod recipe;
mod supplied;
#[cfg(test)]
mod tests;
mod two_bit;

pub(super) use self::bound::BoundBuilder;
pub(super) use self::database_builder::{DatabaseBuilder, random_walk};
pub(super) use self::formula::formula_builders;
pub(super) use self::perimeter_builder::PerimeterBuilder;
pub(super) use self::recipe::{CachedTables, Recipe, Stored};
use super::children::{Children, Unpacked};
use super::ends::Ends;
use super::planner::cost;
use crate::puzzle::Folding;
use crate::search::SearchError;
use crate::{Control, Stop, Table};

/// An admissible bound on the distance to the goal, which is asked about a batch at a time.
///
/// A child is first a move, then perhaps a state, and then a key. A table drops, at the earliest
/// stage at which it can tell, the children that are more than `depth` moves from the goal.
pub(super) trait PruningTable<State>: Send + Sync {
    /// Prunes by the keys of the parents, before any child is made.
    fn prune_moves(&self, _parents: &[u64], _children: &mut Children, _depth: usize) {}

    /// Prunes by the states of the children. A puzzle moves keys, and skips this stage.
    fn prune_states(&self, _children: &mut Vec<Unpacked<State>>, _depth: usize) {}

    /// Prunes by the keys of the children.
    fn prune_keys(&self, _children: &mut Children, _depth: usize) {}

    /// Prunes states that have no parents, by their keys.
    fn prune_starts(&self, children: &mut Children, depth: usize) {
        self.prune_keys(children, depth);
    }

    /// What the slack that it notes says of a solution's ends. At most one table notes any.
    fn ends(&self) -> Option<&Ends> {
        None
    }

    /// The symmetries that it folds keys by.
    fn folding(&self) -> Option<&Folding> {
        None
    }

    /// Whether it is worth making a model's children as keys alone, without their states.
    fn prefers_keys(&self) -> bool {
        false
    }

    fn horizon(&self) -> f64;

    fn bytes(&self) -> usize;

    /// The share of the children with `depth` moves left that it leaves for dearer tables to judge.
    fn passing(&self, _depth: f64) -> f64 {
        1.0
    }

    /// The ratio of the states at one distance to those a move nearer, if the table has counted them.
    fn growth(&self) -> Option<f64> {
        None
    }

    /// What the cache is to keep of it, if anything.
    fn stored(&self) -> Option<Stored<'_>> {
        None
    }
}

/// Holds at most one table of some kind, and offers better ones to the planner.
///
/// The memory limit of each `control` is the room for this table.
pub(super) trait Builder<State>: Send {
    fn table(&self) -> Option<&dyn PruningTable<State>>;

    /// Gives up the table.
    fn take<'t>(&mut self) -> Option<Box<dyn PruningTable<State> + 't>>
    where
        State: 't;

    /// The best table that `budget` buys, if that may be better than the one in hand.
    fn offer(&mut self, budget: &Budget, control: &Control) -> Result<Option<Offer>, Stop>;

    /// The cached table of this recipe, if it is of this kind and better than the one in hand.
    fn offer_cached(&mut self, _recipe: &Recipe, _control: &Control) -> Option<Offer> {
        None
    }

    /// A small table whose measured horizon would correct the forecasts for large ones.
    fn offer_trial(&mut self, _control: &Control) -> Result<Option<Offer>, Stop> {
        Ok(None)
    }

    /// Makes the table that was offered last, from its `cached` words if they are given. If it turns
    /// out not to fit, the builder holds a smaller one or none.
    fn build(
        &mut self,
        cached: Option<Table>,
        workload: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError>;

    /// The time for a child that this table judges, where that is not the domain's own.
    fn child_nanos(&self) -> Option<f64> {
        None
    }
}

/// What a search is about to ask of its tables.
#[derive(Clone, Copy)]
pub(super) struct Workload<'a> {
    /// The time that it would take with them as they are, with an allowance for later states.
    pub(super) nanos: f64,
    /// The ratio of one level of the tree to the one before.
    pub(super) growth: f64,
    pub(super) length: usize,
    /// The key at the root, if there is one yet.
    pub(super) start: Option<&'a [u64]>,
}

impl Workload<'_> {
    pub(super) const UNKNOWN: Self =
        Self { nanos: 0.0, growth: cost::UNKNOWN_GROWTH, length: 0, start: None };

    /// What is left of it once the horizon is so many `moves` farther.
    pub(super) fn after_gaining(&self, moves: f64) -> Self {
        Self { nanos: self.nanos / self.growth.powf(moves), ..*self }
    }
}

/// What the planner would pay for a table.
pub(super) struct Budget {
    pub(super) nanos: f64,
    /// For a table that grows in whole steps, if `nanos` buys none.
    pub(super) max_nanos: f64,
    /// The horizon that a rough forecast must pass to be worth the risk.
    pub(super) to_beat: f64,
}

impl Budget {
    pub(super) fn of(nanos: f64) -> Self {
        Self { nanos, max_nanos: nanos, to_beat: 0.0 }
    }
}

/// The forecast for a table that is not yet made.
pub(super) struct Offer {
    pub(super) horizon: f64,
    /// The time to fill it.
    pub(super) nanos: f64,
    pub(super) bytes: usize,
    /// Its name in the cache, if that is known before it is filled.
    pub(super) recipe: Option<Recipe>,
}

impl Offer {
    fn of(recipe: &Recipe, nanos: f64) -> Self {
        Self {
            horizon: recipe.horizon(),
            nanos,
            bytes: recipe.bytes(),
            recipe: Some(recipe.clone()),
        }
    }
}
