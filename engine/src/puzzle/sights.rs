//! Which label each code of the core puts in each of the puzzle's slots, and the reverse.
//!
//! Slots in one orbit share a table, each at its own twist, so there are few tables however many slots.

use hashbrown::HashMap;
use itertools::Itertools;

use super::Puzzle;
use super::core::Core;

pub(super) struct Sights<'a> {
    /// By the puzzle's slot.
    pub(super) by_slot: Vec<Sight>,
    core: &'a Core,
    pub(super) tables: Vec<Table>,
    /// The entries that give a label in a table.
    codes: HashMap<(usize, &'a str), Vec<u32>>,
}

/// How a key tells the label in one of the puzzle's slots.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// The slot of the core that decides it. Without one it never changes, and its code is 0.
    pub(super) decider: Option<usize>,
    pub(super) table: usize,
    /// The twists by which a code is ahead of its entry in the table.
    turn: u32,
}

impl Sight {
    /// The entry of the table for a code.
    pub(super) fn entry(self, core: &Core, code: u32) -> usize {
        let part = self.decider.filter(|_| self.turn > 0).map(|own| core.part(own));
        part.map_or(code, |part| part.turned(code, part.twists - self.turn)) as usize
    }

    /// The code for an entry of the table.
    pub(super) fn code(self, core: &Core, entry: u32) -> u32 {
        self.decider.map_or(entry, |own| core.part(own).turned(entry, self.turn))
    }
}

pub(super) struct Table {
    /// The position of the set whose slots use it.
    pub(super) set: usize,
    /// By entry, the rank of the label among the goal's.
    pub(super) labels: Vec<u32>,
}

impl<'a> Sights<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, core: &'a Core) -> Self {
        let Puzzle { slots, goal, .. } = puzzle;
        let mut tables = Vec::new();
        let mut shared = HashMap::new();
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
                    let (twist, copy) = (place / part.copies(), place % part.copies());
                    let (table, twists) =
                        *shared.entry((part.slots.start, copy)).or_insert_with(|| {
                            let label = |code| part.colour(code, copy).label;
                            // A twist changes the label only where the core makes one piece of several.
                            let turns =
                                (0..part.codes()).any(|c| label(c) != label(part.turned(c, 1)));
                            let table = add(slot, (0..part.codes()).map(label).collect());
                            (table, if turns { part.twists } else { 1 })
                        });
                    let turn = twist as u32 % twists;
                    decided[slot] = Some(Sight { decider: Some(own), table, turn });
                }
            }
        }
        let mut fixed =
            |slot| Sight { decider: None, table: add(slot, vec![goal.cells[slot].label]), turn: 0 };
        let by_slot =
            (0..slots.len()).map(|s| decided[s].unwrap_or_else(|| fixed(s))).collect_vec();
        let mut codes = HashMap::<_, Vec<u32>>::new();
        for (at, table) in tables.iter().enumerate() {
            for (&label, code) in table.labels.iter().zip(0..) {
                codes.entry((at, goal.labels[label as usize].as_str())).or_default().push(code);
            }
        }
        Self { by_slot, core, tables, codes }
    }

    /// The codes that put one of `labels` in `slot`, in order.
    pub(super) fn codes(&self, slot: usize, labels: impl IntoIterator<Item = &'a str>) -> Vec<u32> {
        let sight = self.by_slot[slot];
        let entries = labels.into_iter().filter_map(|label| self.codes.get(&(sight.table, label)));
        entries.flatten().map(|&own| sight.code(self.core, own)).sorted_unstable().dedup().collect()
    }

    /// Each slot of the core with each code that a rule forbids it, in order.
    pub(super) fn banned(&self, puzzle: &'a Puzzle) -> Vec<(usize, u32)> {
        let banned = puzzle.book.banned.iter().filter_map(|(&slot, labels)| {
            let decider = self.by_slot[slot].decider?;
            let codes = self.codes(slot, labels.iter().map(String::as_str));
            Some(codes.into_iter().map(move |code| (decider, code)))
        });
        banned.flatten().sorted_unstable().collect()
    }
}
