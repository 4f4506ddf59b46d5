//! Optimal search for actions with states of their own, pruned by a bound that they supply.

use itertools::Itertools;

use super::automaton::Automaton;
use super::deepen::{Demand, Guide};
use super::near::Near;
use super::tree::{Breeder, Brood, lineage};
use crate::action::key_of;
use crate::search::bfs::graph::Quotient;
use crate::search::{Guided, SearchError};
use crate::{Cache, Control, Heuristic, Move, Stop, Trivial};

/// The search that makes it worth asking for the bound, and the time for a child, in nanoseconds.
const HARD_NANOS: f64 = 2e7;
const CHILD_NANOS: f64 = 60.0;

pub(super) struct Bounded<'a, A: Guided> {
    action: &'a A,
    cache: Option<&'a Cache>,
    asked: bool,
    bound: Option<Box<dyn Heuristic<A::State>>>,
    near: Option<Near>,
}

impl<'a, A: Guided> Bounded<'a, A> {
    pub(super) fn new(action: &'a A, cache: Option<&'a Cache>) -> Self {
        Self { action, cache, asked: false, bound: None, near: None }
    }

    fn depth(&self) -> usize {
        self.near.as_ref().map_or(0, |near| near.shape.depth())
    }
}

impl<A: Guided> Breeder for Bounded<'_, A> {
    fn breed(&self, parents: &[u64], depth: usize, brood: &mut Brood) {
        let (Self { action, bound, .. }, Brood { words, parent_bits, keys, alive, .. }) =
            (self, &mut *brood);
        let moves = action.moves().searched();
        keys.clear();
        keys.resize((*words * moves.len()) << *parent_bits, 0);
        let parents = parents.chunks(*words).map(|key| action.unpack(key)).collect_vec();
        let close = |state: &A::State| bound.iter().all(|b| b.estimate(state) as usize <= depth);
        alive.retain(|&at| {
            let (m, parent) = lineage(at, *parent_bits);
            let child = action.apply(&parents[parent], moves[m]).filter(close);
            child.is_some_and(|child| {
                action.pack(&child, &mut keys[at as usize * *words..][..*words])
            })
        });
        self.near.iter().for_each(|near| near.prune(brood, depth, None));
    }
}

impl<A: Guided> Guide<A> for Bounded<'_, A> {
    fn automaton(&self, free: &[Move], _: bool) -> Automaton {
        Automaton::new(self.action.moves(), free)
    }

    fn child_nanos(&self) -> f64 {
        CHILD_NANOS
    }

    fn bytes(&self) -> usize {
        self.near.as_ref().map_or(0, |near| near.table.len() * 8)
    }

    fn grow(&mut self, demand: &Demand<'_>, control: &Control) -> Result<f64, SearchError> {
        if !self.asked && demand.nanos >= HARD_NANOS {
            self.bound = match self.action.bound(self.cache, control) {
                Err(Stop::Memory) => None,
                bound => bound?,
            };
            self.asked = true;
            if self.bound.is_some() {
                return Ok(f64::INFINITY);
            }
        }
        let graph =
            Quotient::new(self.action, &Trivial).reversed().filter(|_| self.bound.is_none());
        let (Some(graph), before) = (graph, self.depth()) else { return Ok(0.0) };
        let (keys, bytes) = (demand.nanos / 2.0 / CHILD_NANOS, control.memory() as f64);
        let depth = self.near.as_ref().map_or(Some(1), |near| {
            let deeper = near.shape.deeper(&graph);
            deeper
                .take_while(|next| next.keys <= keys && next.bytes <= bytes)
                .last()
                .map(|f| f.depth)
        });
        if let Some(depth) = depth {
            let goal = key_of(self.action, &self.action.goal()).ok_or(SearchError::Inconsistent)?;
            self.near = None;
            self.near = Near::deepest(&graph, &goal, depth, control)?;
        }
        Ok(self.depth() as f64 - before as f64)
    }
}
