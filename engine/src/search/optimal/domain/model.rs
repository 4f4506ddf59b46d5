//! An action with states of its own, of which the engine knows only what [`Guided`] tells.
//!
//! Its children are made one at a time, as states. It is pruned by its own bound, before a child is
//! packed, and by a perimeter for as long as it has none. If that bound reads keys, the children are
//! made as keys, and no state is unpacked.

use itertools::Itertools;

use super::Domain;
use crate::action::key_of;
use crate::search::bfs::graph::Quotient;
use crate::search::optimal::automaton::Automaton;
use crate::search::optimal::children::{Children, Expander, Origin, Unpacked, retain};
use crate::search::optimal::planner::{Planner, cost};
use crate::search::optimal::tables::{BoundBuilder, Builder, PerimeterBuilder, PruningTable};
use crate::search::{Guided, SearchError};
use crate::{Cache, Control, Move, Packed, Stop, Trivial};

pub(crate) struct ModelDomain<'a, A>(pub(crate) &'a A);

impl<'a, A: Guided> Domain<'a, A> for ModelDomain<'a, A> {
    fn obstacle(&self, state: &A::State, _: &Control) -> Result<Option<String>, Stop> {
        Ok(self.0.obstacle(state))
    }

    fn parity(&mut self, state: &A::State, _: &Control) -> Result<Option<usize>, Stop> {
        Ok(self.0.parity(state))
    }

    fn automaton(&self, free: &[Move], _: bool) -> Automaton {
        Automaton::new(self.0.moves(), free)
    }

    fn planner(
        &self,
        cache: Option<&'a Cache>,
        _: &Control,
    ) -> Result<Planner<'a, A::State>, SearchError> {
        let mut builders: Vec<Box<dyn Builder<A::State>>> =
            vec![Box::new(BoundBuilder::new(self.0, cache))];
        if let Some(graph) = Quotient::new(self.0, &Trivial).reversed() {
            let goal = key_of(self.0, &self.0.goal()).ok_or(SearchError::Inconsistent)?;
            builders.push(Box::new(PerimeterBuilder::new(graph, None, goal, self.child_nanos())));
        }
        Ok(Planner::new(builders, None))
    }

    fn expander<'t>(&'t self, tables: Vec<&'t dyn PruningTable<A::State>>) -> impl Expander {
        ModelExpander { action: self.0, tables }
    }

    fn child_nanos(&self) -> f64 {
        cost::MODEL_CHILD_NANOS
    }
}

struct ModelExpander<'a, A: Packed> {
    action: &'a A,
    tables: Vec<&'a dyn PruningTable<A::State>>,
}

impl<A: Packed> Expander for ModelExpander<'_, A> {
    fn expand(&self, parents: &[u64], depth: usize, children: &mut Children) {
        self.tables.iter().for_each(|table| table.prune_moves(parents, children, depth));
        if self.tables.iter().any(|table| table.prefers_keys()) {
            self.move_keys(parents, children);
        } else {
            let mut unpacked = self.make_states(parents, children);
            self.tables.iter().for_each(|table| table.prune_states(&mut unpacked, depth));
            self.make_keys(&unpacked, children);
        }
        self.tables.iter().for_each(|table| table.prune_keys(children, depth));
    }
}

impl<A: Packed> ModelExpander<'_, A> {
    /// Makes the keys of the living children from their parents', and drops the illegal ones.
    fn move_keys(&self, parents: &[u64], children: &mut Children) {
        let Children { words, positions, ref mut keys, ref mut alive, .. } = *children;
        let moves = self.action.moves().searched();
        let mut moved = Vec::with_capacity(alive.len() * words);
        retain(alive, |_, child| {
            let Origin { m, parent } = positions.origin(child);
            let before = moved.len();
            self.action.expand(&parents[parent * words..][..words], &moves[m..=m], &mut moved);
            moved.len() > before
        });
        keys.resize(positions.count(moves.len()) * words, 0);
        for word in 0..words {
            for (at, &child) in alive.iter().enumerate() {
                keys[child as usize * words + word] = moved[at * words + word];
            }
        }
    }

    /// The living children whose moves are legal.
    fn make_states(&self, parents: &[u64], children: &Children) -> Vec<Unpacked<A::State>> {
        let moves = self.action.moves().searched();
        let parents =
            parents.chunks(children.words).map(|key| self.action.unpack(key)).collect_vec();
        let mut unpacked = Vec::with_capacity(children.alive.len());
        for &position in &children.alive {
            let Origin { m, parent } = children.positions.origin(position);
            if let Some(state) = self.action.apply(&parents[parent], moves[m]) {
                unpacked.push(Unpacked { position, state });
            }
        }
        unpacked
    }

    /// Leaves alive those of `unpacked` that have keys.
    fn make_keys(&self, unpacked: &[Unpacked<A::State>], children: &mut Children) {
        let Children { words, positions, ref mut keys, ref mut alive, .. } = *children;
        keys.clear();
        keys.resize(positions.count(self.action.moves().searched().len()) * words, 0);
        alive.clear();
        for Unpacked { position, state } in unpacked {
            if self.action.pack(state, &mut keys[*position as usize * words..][..words]) {
                alive.push(*position);
            }
        }
    }
}
