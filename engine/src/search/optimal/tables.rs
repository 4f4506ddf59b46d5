//! The guide of a permutation puzzle: tables that the engine derives once a search needs them.

use super::automaton::Automaton;
use super::deepen::{Demand, Guide};
use super::planner::Planner;
use super::pruner::Pruner;
use super::stock::Stock;
use super::tree::{Breeder, Brood};
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::{Cache, Control, Move, Stop};

pub(super) struct Tables<'a> {
    puzzle: &'a Puzzle,
    cache: Option<&'a Cache>,
    /// Made when the first table is, since it needs the puzzle's symmetries.
    planner: Option<Planner<'a>>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, cache: Option<&'a Cache>) -> Self {
        Self { puzzle, cache, planner: None }
    }

    fn stock(&self) -> Option<&Stock<'a>> {
        self.planner.as_ref().map(|planner| &planner.stock)
    }

    fn reach(&self) -> f64 {
        self.stock().map_or(0.0, Stock::reach)
    }

    fn plan(&mut self, demand: &Demand<'_>, control: &Control) -> Result<(), SearchError> {
        let planner = match &mut self.planner {
            Some(planner) => planner,
            none => none.insert(Planner::new(self.puzzle, self.cache, control)?),
        };
        planner.plan(demand, control)
    }
}

impl Breeder for Tables<'_> {
    fn breed(&self, parents: &[u64], depth: usize, brood: &mut Brood) {
        let none = Pruner::default();
        let pruner = self.stock().map_or(&none, |stock| &stock.pruner);
        (self.puzzle, pruner).breed(parents, depth, brood);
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
        let plain = 20.0 + 1.5 * self.puzzle.core().len() as f64;
        self.stock().filter(|stock| stock.near_prunes_first()).map_or(plain, Stock::key_nanos)
    }

    fn bytes(&self) -> usize {
        self.stock().map_or(0, |stock| stock.pruner.near_bytes() + stock.pruner.coset_bytes())
    }

    fn grow(&mut self, demand: &Demand<'_>, control: &Control) -> Result<f64, SearchError> {
        let before = self.reach();
        match self.plan(demand, control) {
            // The search needs no table, only more time without one.
            Ok(()) | Err(SearchError::Stopped(Stop::Memory)) => Ok(self.reach() - before),
            Err(error) => Err(error),
        }
    }
}
