//! A puzzle's rules in the core's terms, freed of the way in which they happened to be written.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::puzzle::core::Core;
use crate::puzzle::sights::{Sights, Table};
use crate::puzzle::{Bandaging, Puzzle};
use crate::{Control, Move, Stop};

#[derive(Default)]
pub(super) struct Legality {
    /// Each slot with a code that it never holds.
    pub(super) forbidden: Vec<(usize, u32)>,
    /// The number of bandages, when those that share a piece are joined.
    pub(super) bandages: usize,
    pub(super) holds: Vec<Hold>,
    /// The positions of the holds that each searched move grips.
    gripped: HashMap<Move, Vec<u32>>,
}

/// A bandage having a piece in any of the slots that the same moves grip. A move is legal if, of
/// each bandage's holds that occur in the state, it grips all or none.
#[derive(Default)]
pub(super) struct Hold {
    pub(super) bandage: usize,
    /// Where a loose bandage binds identical pieces, their set and label. The holds of one such
    /// label count as one, which is gripped if any of them is.
    pub(super) copies: Option<(usize, u32)>,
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
        let sights = Sights::new(puzzle, core);
        let forbidden = sights.banned(puzzle);

        let bound = bound_pieces(puzzle);
        let grippers = grippers(puzzle);
        let bound_codes = |Table { set, labels }: &Table| {
            let pieces = labels.iter().map(|&label| (*set, label)).zip(0u32..);
            pieces
                .filter_map(|(piece, code)| Some((code, piece, *bound.get(&piece)?)))
                .collect_vec()
        };
        let bound_codes = sights.tables.iter().map(bound_codes).collect_vec();
        let mut holds = BTreeMap::<_, Hold>::new();
        for (sight, grippers) in sights.by_slot.iter().zip(&grippers) {
            control.check()?;
            for &(entry, piece, Bound { bandage, has_copies }) in &bound_codes[sight.table] {
                let hold =
                    holds.entry((bandage, has_copies.then_some(piece), grippers)).or_default();
                hold.always |= sight.decider.is_none();
                hold.when.extend(sight.decider.map(|own| (own, sight.code(core, entry))));
            }
        }
        for hold in holds.values_mut() {
            if hold.always { hold.when.clear() } else { hold.when.sort_unstable() }
        }
        // A bandage with one hold is never torn, so it breaks no symmetry.
        let counts = holds.keys().counts_by(|key| key.0);
        holds.retain(|key, _| counts[&key.0] > 1);
        let bandages = holds.keys().map(|key| key.0).dedup().collect_vec();
        let mut gripped = HashMap::<_, Vec<u32>>::new();
        let holds = holds.into_iter().zip(0..).map(|(((bandage, copies, moves), hold), at)| {
            moves.iter().for_each(|&m| gripped.entry(m).or_default().push(at));
            let bandage = bandages.partition_point(|&other| other < bandage);
            Hold { bandage, copies, ..hold }
        });
        let holds = holds.collect();
        Ok(Self { forbidden, bandages: bandages.len(), holds, gripped })
    }

    /// The positions of the holds that `m` grips.
    pub(super) fn gripped_by(&self, m: Move) -> Vec<u32> {
        self.gripped.get(&m).cloned().unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Bound {
    /// A number that the pieces glued to it share. It orders the diagram, and so the fast forms.
    bandage: usize,
    /// Whether the bandage is loose, and several pieces have the label.
    has_copies: bool,
}

/// Each set and label that is glued to another piece.
fn bound_pieces(puzzle: &Puzzle) -> HashMap<(usize, u32), Bound> {
    let Puzzle { slots, goal, .. } = puzzle;
    let is_loose = puzzle.bandaging() == Bandaging::Loose;
    let name = |slot| (slots.set_of(slot), goal.label(slot));
    let homes = (0..slots.len()).into_group_map_by(|&slot| name(slot));
    let mut glued = UnionFind::new(slots.len());
    let mut bound = vec![false; slots.len()];
    for bandage in puzzle.bandages() {
        let labels = bandage.unique().filter_map(|piece| homes.get(&piece)).collect_vec();
        if labels.len() > usize::from(is_loose) {
            for (&a, &b) in labels.into_iter().flatten().sorted_unstable().tuple_windows() {
                glued.union(a, b);
                (bound[a], bound[b]) = (true, true);
            }
        }
    }
    let piece = |slot| {
        let has_copies = is_loose && homes[&name(slot)].len() > 1;
        (
            (slots.set_of(slot), goal.cells[slot].label),
            Bound { bandage: glued.find(slot), has_copies },
        )
    };
    bound.into_iter().positions(|bound| bound).map(piece).collect()
}

/// For each of the puzzle's slots, the searched moves that grip it, in order.
fn grippers(puzzle: &Puzzle) -> Vec<Vec<Move>> {
    let mut grippers = vec![Vec::new(); puzzle.size()];
    for &m in puzzle.moves.searched().iter().sorted_unstable() {
        puzzle.grip(m).iter().for_each(|&slot| grippers[slot as usize].push(m));
    }
    grippers
}
