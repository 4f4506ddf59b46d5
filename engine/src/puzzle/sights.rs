//! Which label each code of the core puts in each of the puzzle's slots, and the reverse.
//!
//! Slots that lie alike in one part share a table, so there are few tables however many slots.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Puzzle;
use super::core::Core;

pub(super) struct Sights<'a> {
    /// By the puzzle's slot.
    pub(super) by_slot: Vec<Sight>,
    pub(super) tables: Vec<Table>,
    /// The codes that give a label in a table, in order.
    codes: HashMap<(usize, &'a str), Vec<u32>>,
}

/// How a key tells the label in one of the puzzle's slots.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// The slot of the core that decides it. Without one it never changes, and its code is 0.
    pub(super) decider: Option<usize>,
    pub(super) table: usize,
}

pub(super) struct Table {
    /// The position of the set whose slots use it.
    pub(super) set: usize,
    /// By code, the rank of the label among the goal's.
    pub(super) labels: Vec<u32>,
}

impl<'a> Sights<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, core: &Core) -> Self {
        let Puzzle { slots, goal, .. } = puzzle;
        let (mut tables, mut shared) = (Vec::new(), HashMap::new());
        let mut add = |slot: usize, labels: Vec<u32>| {
            tables.push(Table { set: slots.set_of(slot), labels });
            tables.len() - 1
        };
        let mut decided = vec![None; slots.len()];
        for own in 0..core.len() {
            let part = core.part(own);
            for (place, (point, _)) in part.shown(own, 0).enumerate() {
                let slot = slots.slot_at(point);
                if slots.points_of(slot).start == point {
                    let labels = (0..part.codes()).map(|code| part.colour(code, place).label);
                    let table = shared.entry((part.slots.start, place));
                    let table = *table.or_insert_with(|| add(slot, labels.collect()));
                    decided[slot] = Some(Sight { decider: Some(own), table });
                }
            }
        }
        let mut fixed =
            |slot| Sight { decider: None, table: add(slot, vec![goal.cells[slot].label]) };
        let by_slot =
            (0..slots.len()).map(|s| decided[s].unwrap_or_else(|| fixed(s))).collect_vec();
        let mut codes = HashMap::<_, Vec<u32>>::new();
        for (at, table) in tables.iter().enumerate() {
            for (&label, code) in table.labels.iter().zip(0..) {
                codes.entry((at, goal.labels[label as usize].as_str())).or_default().push(code);
            }
        }
        Self { by_slot, tables, codes }
    }

    /// The codes that put one of `labels` in `slot`, in order.
    pub(super) fn codes(&self, slot: usize, labels: impl IntoIterator<Item = &'a str>) -> Vec<u32> {
        let table = self.by_slot[slot].table;
        let codes = labels.into_iter().filter_map(|label| self.codes.get(&(table, label)));
        codes.flatten().copied().sorted_unstable().dedup().collect()
    }

    /// For each slot that a rule forbids some labels: the slot of the core, and the codes.
    pub(super) fn banned(&self, puzzle: &'a Puzzle) -> impl Iterator<Item = (usize, Vec<u32>)> {
        puzzle.book.banned.iter().filter_map(|(&slot, labels)| {
            let decider = self.by_slot[slot].decider?;
            Some((decider, self.codes(slot, labels.iter().map(String::as_str))))
        })
    }
}
