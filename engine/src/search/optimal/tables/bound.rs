//! A model's own bound, as a pruning table.
//!
//! Nothing can be forecast of it. So it is asked for once, when a search has become hard, and is
//! then trusted to see farther than any table that the engine could derive.

use super::{Budget, Builder, Offer, PruningTable, Workload};
use crate::search::optimal::children::{Children, Unpacked, retain};
use crate::search::optimal::planner::cost;
use crate::search::{Guided, SearchError};
use crate::{Cache, Control, Heuristic, KeyHeuristic, Stop, Table};

struct Bound<State>(Box<dyn Heuristic<State>>);

impl<State> PruningTable<State> for Bound<State> {
    fn prune_states(&self, children: &mut Vec<Unpacked<State>>, depth: usize) {
        children.retain(|child| self.0.estimate(&child.state) as usize <= depth);
    }

    fn prune_keys(&self, children: &mut Children, depth: usize) {
        if let Some(bound) = self.0.keyed() {
            prune_by_keys(bound, children, depth);
        }
    }

    fn prefers_keys(&self) -> bool {
        self.0.keyed().is_some()
    }

    fn horizon(&self) -> f64 {
        f64::INFINITY
    }

    /// The plugin keeps its own tables within the limit that it was given.
    fn bytes(&self) -> usize {
        0
    }
}

/// Drops the children whose keys `bound` puts more than `depth` moves from the goal.
pub(super) fn prune_by_keys(bound: &dyn KeyHeuristic, children: &mut Children, depth: usize) {
    let Children { words, ref keys, ref mut alive, addresses: ref mut living, .. } = *children;
    living.clear();
    for &child in alive.iter() {
        keys[child as usize * words..][..words].iter().for_each(|&word| living.push(word));
    }
    let mut estimates = vec![0; alive.len()];
    bound.estimate_keys(living, &mut estimates);
    retain(alive, |at, _| estimates[at] as usize <= depth);
}

pub(crate) struct BoundBuilder<'a, A: Guided> {
    action: &'a A,
    cache: Option<&'a Cache>,
    asked: bool,
    bound: Option<Bound<A::State>>,
}

impl<'a, A: Guided> BoundBuilder<'a, A> {
    pub(crate) fn new(action: &'a A, cache: Option<&'a Cache>) -> Self {
        Self { action, cache, asked: false, bound: None }
    }
}

impl<A: Guided> Builder<A::State> for BoundBuilder<'_, A> {
    fn table(&self) -> Option<&dyn PruningTable<A::State>> {
        self.bound.as_ref().map(|bound| bound as _)
    }

    fn take<'t>(&mut self) -> Option<Box<dyn PruningTable<A::State> + 't>>
    where
        A::State: 't,
    {
        self.bound.take().map(|bound| Box::new(bound) as _)
    }

    fn offer(&mut self, budget: &Budget, _: &Control) -> Result<Option<Offer>, Stop> {
        let offer =
            Offer { horizon: f64::INFINITY, nanos: cost::BOUND_NANOS, bytes: 0, recipe: None };
        Ok((!self.asked && offer.nanos <= budget.nanos).then_some(offer))
    }

    fn build(
        &mut self,
        _: Option<Table>,
        _: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        self.bound = match self.action.bound(self.cache, control) {
            Err(Stop::Memory) => None,
            bound => bound?.map(Bound),
        };
        self.asked = true;
        Ok(())
    }
}
