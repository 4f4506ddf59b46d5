//! Goals that are made from one another by renaming pieces, and counting their twists differently.

use hashbrown::HashMap;
use itertools::Itertools;

use super::state::Cell;
use super::{Puzzle, State};

impl Puzzle {
    /// The change of each piece that turns `other` into the goal, if there is one. It commutes with
    /// the moves. It gives `None` for a state with a piece that `other` does not have.
    fn recolouring(&self, other: &State) -> Option<impl Fn(&State) -> Option<State> + use<>> {
        let sets = (0..self.size()).map(|slot| self.slots.set_of(slot)).collect_vec();
        // What each untwisted piece becomes.
        let mut names = HashMap::new();
        for (slot, (from, to)) in other.cells.iter().zip(&self.goal.cells).enumerate() {
            let name = to.turned(from.period - from.twist);
            let known = names.entry((sets[slot], from.label, from.period)).or_insert(name);
            if *known != name || from.period % to.period != 0 {
                return None;
            }
        }
        let theirs = other.labels.clone();
        let labels = self.goal.labels.clone();
        Some(move |state: &State| {
            let cell = |(cell, &set): (&Cell, &usize)| {
                Some(names.get(&(set, cell.label, cell.period))?.turned(cell.twist))
            };
            let cells = state.cells.iter().zip(&sets).map(cell).collect::<Option<_>>()?;
            (state.labels == theirs).then(|| State { cells, labels: labels.clone() })
        })
    }

    /// The same where it loses nothing, so that whatever solves a renamed state takes the state
    /// itself to `other`. Rules speak of pieces by name, and allow no renaming.
    pub(crate) fn renaming(
        &self,
        other: &State,
    ) -> Option<impl Fn(&State) -> Option<State> + use<>> {
        let looks = |state: &State| {
            let kinds = state
                .cells
                .iter()
                .enumerate()
                .map(|(slot, c)| (self.slots.set_of(slot), c.label, c.period));
            kinds.unique().map(|(_, _, period)| usize::from(period)).sum::<usize>()
        };
        self.recolouring(other).filter(|_| !self.has_rules() && looks(other) == looks(&self.goal))
    }
}
