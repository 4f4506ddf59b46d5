//! A puzzle's rules in the core's terms, freed of the way in which they happened to be written.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::puzzle::Puzzle;
use crate::puzzle::core::Core;
use crate::{Control, Move, Stop};

#[derive(Default)]
pub(super) struct Legality {
    /// Each slot with a code that it never holds.
    pub(super) forbidden: Vec<(usize, u32)>,
    /// The number of bandages, when those that share a piece are joined.
    pub(super) bandages: usize,
    pub(super) holds: Vec<Hold>,
}

/// A bandage having a piece in any of the slots that the same generators grip. A move is legal if,
/// of each bandage's holds that occur in the state, it grips all or none.
#[derive(Default)]
pub(super) struct Hold {
    pub(super) bandage: usize,
    /// In order.
    generators: Vec<u32>,
    /// Whether it occurs in every state, through a slot that the core leaves out.
    pub(super) always: bool,
    /// Otherwise, each slot and code that makes it occur.
    pub(super) when: Vec<(usize, u32)>,
}

impl Legality {
    pub(super) fn new(puzzle: &Puzzle, core: &Core, control: &Control) -> Result<Self, Stop> {
        if !puzzle.has_rules() {
            return Ok(Self::default());
        }
        let Puzzle { slots, goal, rules, .. } = puzzle;
        let banned: HashSet<(usize, &str)> =
            rules.forbidden.iter().map(|(slot, label)| (*slot, label.as_str())).collect();
        let (bound, grippers) = (bound_pieces(puzzle), grippers(puzzle));
        let hold = |slot: usize, label: u32| {
            Some((*bound.get(&(slots.set_of(slot), label))?, &grippers[slot]))
        };

        let (mut forbidden, mut holds) = (Vec::new(), BTreeMap::<_, Hold>::new());
        let mut constant = vec![true; slots.len()];
        for own in 0..core.len() {
            control.check()?;
            for code in 0..core.part(own).codes() {
                for (slot, cell) in core.cells(puzzle, own, code) {
                    constant[slot] = false;
                    if banned.contains(&(slot, goal.labels[cell.label as usize].as_str())) {
                        forbidden.push((own, code));
                    }
                    if let Some(hold) = hold(slot, cell.label) {
                        holds.entry(hold).or_default().when.push((own, code));
                    }
                }
            }
        }
        for slot in constant.iter().positions(|&constant| constant) {
            if let Some(hold) = hold(slot, goal.cells[slot].label) {
                holds.insert(hold, Hold { always: true, ..Hold::default() });
            }
        }
        // A bandage with one hold is never torn, so it breaks no symmetry.
        let counts = holds.keys().counts_by(|key| key.0);
        holds.retain(|key, _| counts[&key.0] > 1);
        let bandages = holds.keys().map(|key| key.0).dedup().collect_vec();
        let holds = holds.into_iter().map(|((bandage, generators), hold)| {
            let bandage = bandages.partition_point(|&other| other < bandage);
            Hold { bandage, generators: generators.clone(), ..hold }
        });
        Ok(Self { forbidden, bandages: bandages.len(), holds: holds.collect() })
    }

    /// The positions of the holds that `m` grips.
    pub(super) fn gripped_by(&self, m: Move) -> Vec<u32> {
        let grips = |hold: &Hold| hold.generators.binary_search(&m.generator).is_ok();
        self.holds.iter().positions(grips).map(|hold| hold as u32).collect()
    }
}

/// A number for the bandage of each set and label that is glued to another piece.
fn bound_pieces(puzzle: &Puzzle) -> HashMap<(usize, u32), usize> {
    let Puzzle { slots, goal, rules, .. } = puzzle;
    let (mut glued, mut bound) = (UnionFind::new(slots.len()), Vec::new());
    for bandage in &rules.bandages {
        let pieces = (0..slots.len()).filter(|&s| bandage.binds(slots.set_of(s), goal.label(s)));
        for (a, b) in pieces.tuple_windows() {
            glued.union(a, b);
            bound.extend([a, b]);
        }
    }
    let piece = |slot| ((slots.set_of(slot), goal.cells[slot].label), glued.find(slot));
    bound.into_iter().map(piece).collect()
}

/// For each of the puzzle's slots, the searched generators that grip it, in order.
fn grippers(puzzle: &Puzzle) -> Vec<Vec<u32>> {
    let mut grippers = vec![Vec::new(); puzzle.size()];
    for generator in puzzle.moves.searched().iter().map(|m| m.generator).sorted_unstable().dedup() {
        let grip = &puzzle.effects[generator as usize].grip;
        grip.iter().for_each(|&slot| grippers[slot as usize].push(generator));
    }
    grippers
}
