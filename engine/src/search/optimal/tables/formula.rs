//! Bounds that are worked out from a state, and not looked up: one size each, and nothing to cache.
//!
//! Such a formula is set up once a search pays for that, and its horizon is measured on a random
//! walk. It is offered unless a table in hand sees much farther, and larger tables must then beat it.

use super::additive::Additive;
use super::supplied::Supplied;
use super::{Budget, Builder, Offer, PruningTable, Workload};
use crate::puzzle::{Puzzle, State, facts};
use crate::search::SearchError;
use crate::search::optimal::planner::cost;
use crate::{Action, Control, Stop, Table};

type Boxed = Box<dyn PruningTable<State>>;

/// The formulas that `puzzle` may have, the cheapest for a child first.
pub(crate) fn formula_builders(puzzle: &Puzzle) -> Vec<Box<dyn Builder<State> + '_>> {
    let additive_nanos = cost::additive_nanos(puzzle.moves().searched().len(), puzzle.core().len());
    let supplied_nanos = cost::FORMULA_FACT_NANOS * facts(puzzle.core()) as f64;
    let additive = |puzzle: &Puzzle| Some(Box::new(Additive::new(puzzle)?) as _);
    let supplied = |puzzle: &Puzzle| Some(Box::new(Supplied::new(puzzle)?) as _);
    vec![
        Box::new(FormulaBuilder::new(puzzle, additive_nanos, additive)),
        Box::new(FormulaBuilder::new(puzzle, supplied_nanos, supplied)),
    ]
}

struct FormulaBuilder<'a> {
    puzzle: &'a Puzzle,
    /// The time to set it up.
    nanos: f64,
    stage: Stage,
}

enum Stage {
    /// Holds its set-up, which gives nothing if the puzzle has no such bound.
    Untried(fn(&Puzzle) -> Option<Boxed>),
    Offered(Boxed),
    InUse(Boxed),
    Withdrawn,
}

impl<'a> FormulaBuilder<'a> {
    fn new(puzzle: &'a Puzzle, nanos: f64, set_up: fn(&Puzzle) -> Option<Boxed>) -> Self {
        Self { puzzle, nanos, stage: Stage::Untried(set_up) }
    }
}

impl Builder<State> for FormulaBuilder<'_> {
    fn table(&self) -> Option<&dyn PruningTable<State>> {
        match &self.stage {
            Stage::InUse(formula) => Some(formula.as_ref()),
            _ => None,
        }
    }

    fn take<'t>(&mut self) -> Option<Box<dyn PruningTable<State> + 't>>
    where
        State: 't,
    {
        match std::mem::replace(&mut self.stage, Stage::Withdrawn) {
            Stage::InUse(formula) => return Some(formula),
            unused => self.stage = unused,
        }
        None
    }

    fn offer(&mut self, budget: &Budget, _: &Control) -> Result<Option<Offer>, Stop> {
        if let Stage::Untried(set_up) = self.stage
            && self.nanos <= budget.nanos
        {
            self.stage = set_up(self.puzzle).map_or(Stage::Withdrawn, Stage::Offered);
        }
        let Stage::Offered(formula) = &self.stage else { return Ok(None) };
        let offer =
            Offer { horizon: formula.horizon(), nanos: 0.0, bytes: formula.bytes(), recipe: None };
        Ok((offer.horizon + cost::FORMULA_LAG >= budget.to_beat).then_some(offer))
    }

    fn build(
        &mut self,
        _: Option<Table>,
        _: &Workload<'_>,
        _: &Control,
    ) -> Result<(), SearchError> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Withdrawn) {
            Stage::Offered(formula) => Stage::InUse(formula),
            other => other,
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Cycles;
    use crate::puzzle::Placed;

    #[test]
    fn a_formula_is_offered_once_it_is_paid_for_unless_a_table_sees_much_farther() {
        // Twenty coins, each turned over by a move of its own. Ten are wrong in a random state.
        let coins = (0..20).fold(Puzzle::builder().slots(40), |coins, coin| {
            coins.generator(format!("C{coin}"), Cycles::new([[coin, coin + 20]]).unwrap())
        });
        let wrong =
            |faces: &[Placed]| faces[..20].iter().filter(|up| up.label >= 20).count() as u32;
        let coins = coins.bound(wrong).build().unwrap();
        let mut builder = formula_builders(&coins).pop().unwrap();
        let mut horizon = |nanos, to_beat| {
            let budget = Budget { to_beat, ..Budget::of(nanos) };
            builder.offer(&budget, &Control::default()).unwrap().map(|offer| offer.horizon)
        };
        assert_eq!([horizon(1.0, 0.0), horizon(1e9, 10.0)], [None; 2]);
        assert!(horizon(1e9, 0.0).is_some_and(|own| (4.0..=7.0).contains(&own)));
    }
}
