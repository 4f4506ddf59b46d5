//! The rules compiled for keys.
//!
//! Each rule is folded into a table by slot and code, so a move costs the same however many rules
//! there are. Moves neither make nor lose pieces, so a bandage is whole if a move carries as many of
//! its pieces as the goal has, and the slots that stay need no look.

use std::sync::OnceLock;

use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::core::Core;
use super::rules::Tie;
use super::sights::{Sight, Sights, Table};
use super::{Bandaging, Puzzle};
use crate::Move;
use crate::packed::Layout;

/// The codes that a slot of the core may not hold.
struct Ban {
    slot: usize,
    /// A bit for each code below 64, which on most puzzles is all of them.
    low: u64,
    /// The others, in order.
    high: Vec<u32>,
}

impl Ban {
    /// From the banned codes of one slot, in order.
    fn new(banned: &[(usize, u32)]) -> Self {
        let (low, high): (Vec<_>, _) = banned.iter().map(|ban| ban.1).partition(|&c| c < u64::BITS);
        Self { slot: banned[0].0, low: low.iter().fold(0, |low, code| low | 1 << code), high }
    }

    fn is_broken(&self, layout: &Layout, key: &[u64]) -> bool {
        let code = layout.field(self.slot).get(key);
        if code < u64::BITS {
            self.low >> code & 1 == 1
        } else {
            self.high.binary_search(&code).is_ok()
        }
    }
}

#[derive(Default)]
pub(super) struct Referee {
    bans: Vec<Ban>,
    /// By the puzzle's slot. It is empty if there are no bandages.
    sights: Vec<Sight>,
    /// What binds the piece that a sight sees, by its table and the entry.
    ties: Vec<Vec<Option<Tie>>>,
    /// For each bandage, the pieces that must move together, or the labels if it is loose.
    sizes: Vec<usize>,
    /// What each of the searched moves and their inverses carries, once it has been made.
    grips: HashMap<Move, OnceLock<Vec<u32>>>,
}

impl Referee {
    pub(super) fn new(puzzle: &Puzzle, core: &Core, moves: impl Iterator<Item = Move>) -> Self {
        if !puzzle.has_rules() {
            return Self::default();
        }
        let sights = Sights::new(puzzle, core);
        let bans = sights.banned(puzzle).chunk_by(|a, b| a.0 == b.0).map(Ban::new).collect();
        let mut referee = Self { bans, ..Self::default() };
        if !puzzle.rules.bandages.is_empty() {
            let ties = |Table { set, labels }: &Table| {
                let tie = |&label: &u32| puzzle.book.tie(*set, &puzzle.goal.labels[label as usize]);
                labels.iter().map(tie).collect()
            };
            referee.ties = sights.tables.iter().map(ties).collect();
            referee.sights = sights.by_slot;
            referee.sizes = sizes(puzzle);
            referee.grips = moves.map(|m| (m, OnceLock::new())).collect();
        }
        referee
    }

    /// Whether `m` may take the first key to the second, as a test to run on many.
    pub(super) fn judge<'a>(
        &'a self,
        puzzle: &'a Puzzle,
        layout: &'a Layout,
        m: Move,
    ) -> impl Fn(&[u64], &[u64]) -> bool {
        let grip = match self.grips.get(&m) {
            Some(known) => known.get_or_init(|| puzzle.grip(m).into_owned()).into(),
            None if self.sights.is_empty() => Vec::new().into(),
            None => puzzle.grip(m),
        };
        move |parent, child| {
            !self.bans.iter().fold(false, |any, ban| any | ban.is_broken(layout, child))
                && (grip.is_empty() || self.keeps_whole(puzzle, parent, &grip))
        }
    }

    fn keeps_whole(&self, puzzle: &Puzzle, key: &[u64], grip: &[u32]) -> bool {
        let core = puzzle.core();
        let layout = puzzle.layout();
        let tie = |&slot: &u32| {
            let sight = self.sights[slot as usize];
            let code = sight.decider.map_or(0, |own| layout.field(own).get(key));
            self.ties[sight.table][sight.entry(core, code)]
        };
        let mut carried: SmallVec<[Tie; 32]> = grip.iter().filter_map(tie).collect();
        carried.sort_unstable();
        if puzzle.bandaging() == Bandaging::Loose {
            carried.dedup();
        }
        let mut bandages = carried.chunk_by(|a, b| a.bandage == b.bandage);
        bandages.all(|ties| ties.len() == self.sizes[ties[0].bandage as usize])
    }
}

fn sizes(puzzle: &Puzzle) -> Vec<usize> {
    let mut ties = puzzle.ties(&puzzle.goal).map(|(_, tie)| tie).sorted_unstable().collect_vec();
    if puzzle.bandaging() == Bandaging::Loose {
        ties.dedup();
    }
    let mut sizes = vec![0; puzzle.size()];
    ties.iter().for_each(|tie| sizes[tie.bandage as usize] += 1);
    sizes
}
