//! Goals that differ only in the names of their pieces, and in how each piece's twist is counted.

use hashbrown::HashMap;

use super::state::Cell;
use super::{Puzzle, State};

impl Puzzle {
    /// The renaming of pieces that turns `other` into the goal, if there is one. It commutes with
    /// the moves, so what solves a renamed state takes the state itself to `other`.
    ///
    /// It gives `None` for a state with a piece that `other` does not have.
    pub(crate) fn renaming(
        &self,
        other: &State,
    ) -> Option<impl Fn(&State) -> Option<State> + use<>> {
        let sets: Vec<usize> = (0..self.size()).map(|slot| self.slots.set_of(slot)).collect();
        // What each untwisted piece becomes, and the piece that each name comes from.
        let (mut names, mut sources) = (HashMap::new(), HashMap::new());
        for (slot, (from, to)) in other.cells.iter().zip(&self.goal.cells).enumerate() {
            let (piece, name) = (
                (sets[slot], other.label(slot).to_owned(), from.period),
                to.turned(from.period - from.twist),
            );
            let same = *sources.entry((sets[slot], to.label, to.period)).or_insert(from.label)
                == from.label;
            if !same || from.period != to.period || *names.entry(piece).or_insert(name) != name {
                return None;
            }
        }
        let labels = self.goal.labels.clone();
        let rename = move |state: &State| {
            let cell = |(slot, cell): (usize, &Cell)| {
                let piece = (*sets.get(slot)?, state.label(slot).to_owned(), cell.period);
                Some(names.get(&piece)?.turned(cell.twist))
            };
            let cells = state.cells.iter().enumerate().map(cell).collect::<Option<_>>()?;
            Some(State { cells, labels: labels.clone() })
        };
        // Rules speak of pieces by name.
        (!self.has_rules()).then_some(rename)
    }
}
