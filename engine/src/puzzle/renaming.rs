//! Goals that are made from one another by renaming pieces, and counting their twists differently.

use hashbrown::HashMap;
use itertools::Itertools;

use super::slots::Slots;
use super::state::Cell;
use super::{Puzzle, State};

/// A change of each piece, which commutes with the moves.
pub(super) struct Recolouring {
    /// The set of each slot.
    sets: Vec<usize>,
    /// What each untwisted piece becomes, by its set, its label and its period.
    names: HashMap<(usize, u32, u16), Cell>,
}

impl Recolouring {
    /// The one that turns the state `from` into the state `to`, if there is one.
    pub(super) fn new(slots: &Slots, from: &State, to: &State) -> Option<Self> {
        let sets = (0..slots.len()).map(|slot| slots.set_of(slot)).collect_vec();
        let mut names = HashMap::new();
        for (slot, (from, to)) in from.cells.iter().zip(&to.cells).enumerate() {
            let name = to.turned(from.period - from.twist);
            let known = names.entry((sets[slot], from.label, from.period)).or_insert(name);
            if *known != name || from.period % to.period != 0 {
                return None;
            }
        }
        Some(Self { sets, names })
    }

    /// What a piece in `slot` becomes, unless it is like none of the first state's.
    pub(super) fn of(&self, slot: usize, cell: Cell) -> Option<Cell> {
        let name = self.names.get(&(*self.sets.get(slot)?, cell.label, cell.period))?;
        Some(name.turned(cell.twist))
    }
}

impl Puzzle {
    /// The change of each piece that turns `other` into the goal, if there is one. It commutes with
    /// the moves. It gives `None` for a state with a piece that `other` does not have.
    fn recolouring(&self, other: &State) -> Option<impl Fn(&State) -> Option<State> + use<>> {
        let recolouring = Recolouring::new(&self.slots, other, &self.goal)?;
        let theirs = other.labels.clone();
        let labels = self.goal.labels.clone();
        Some(move |state: &State| {
            let cells = state.cells.iter().enumerate();
            let cells = cells.map(|(slot, &cell)| recolouring.of(slot, cell));
            let cells = cells.collect::<Option<_>>()?;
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
