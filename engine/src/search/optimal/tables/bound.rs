//! A plugin's own bound, as a pruning table.
//!
//! Nothing can be forecast of it. So it is asked for once, when a search has become hard, and is
//! then trusted to see farther than any table that the engine could derive.

use super::{Budget, Builder, Offer, PruningTable, Workload};
use crate::search::optimal::children::Unpacked;
use crate::search::optimal::planner::cost;
use crate::search::{Guided, SearchError};
use crate::{Cache, Control, Heuristic, Stop, Table};

struct Bound<State>(Box<dyn Heuristic<State>>);

impl<State> PruningTable<State> for Bound<State> {
    fn prune_states(&self, children: &mut Vec<Unpacked<State>>, depth: usize) {
        children.retain(|child| self.0.estimate(&child.state) as usize <= depth);
    }

    fn horizon(&self) -> f64 {
        f64::INFINITY
    }

    /// The plugin keeps its own tables within the limit that it was given.
    fn bytes(&self) -> usize {
        0
    }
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
