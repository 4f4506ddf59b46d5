//! A puzzle's fingerprint: the hash of lists of numbers, each ended by a word of ones.
//!
//! Stored tables and checkpoints carry it, so the lists are part of their format. In order:
//!
//! 1. For each part of the core: what one twist makes of each code, and then the goal's codes.
//! 2. For each searched move: the slot, the target and the twist of each of its arrows on the core.
//!
//! A puzzle with rules goes on:
//!
//! 3. The number of watches for forbidden pieces, and then that of each bandage's watches.
//! 4. For each of those watches: the puzzle's slot; then, unless it always holds the piece, the slot
//!    of the core that decides, and the codes that put the piece there.
//! 5. For each searched move: the puzzle's slots that it grips.
//! 6. If the bandages are loose and bind identical pieces, for each of the puzzle's slots: the first
//!    slot of the goal with the same bound label, or nothing.

use hashbrown::HashMap;
use itertools::{Itertools, chain};

use super::sights::Sights;
use super::{Bandaging, Puzzle};
use crate::Fingerprint;

const END: u64 = u64::MAX;

impl Puzzle {
    /// What the puzzle's pruning tables and checkpoints are kept under. It follows the slots, the
    /// goal, the searched moves and the rules, and not their names.
    pub fn fingerprint(&self) -> Fingerprint {
        let core = self.core();
        let goal = self.goal_codes();
        let parts = core.parts.iter().map(|part| {
            let turned = (0..part.codes()).map(|code| part.turned(code, 1));
            turned.chain(goal[part.slots.clone()].iter().copied()).map_into().collect_vec()
        });
        let moves = self.moves.searched().iter().map(|&m| {
            let arrows = core.arrows(self, m).into_iter();
            arrows.flat_map(|a| [a.from, a.to, a.twist.into()]).map_into().collect_vec()
        });
        let rules = self.has_rules().then(|| self.rule_lists()).into_iter().flatten();
        Fingerprint::of(chain!(parts, moves, rules).flat_map(|list| chain(list, [END])))
    }

    fn rule_lists(&self) -> Vec<Vec<u64>> {
        let sights = &Sights::new(self, self.core());
        let forbidden = self.forbidden().filter_map(|(slot, label)| watch(sights, slot, &[label]));
        let bandages = self.rules.bandages.iter().map(|bandage| {
            let by_set = bandage.iter().map(|(set, label)| (*set, label.as_str())).into_group_map();
            let sets = by_set.into_iter().filter(|(set, _)| *set < self.sets().len()).sorted();
            let watches = sets.flat_map(|(set, labels)| {
                self.slots.of_set(set).filter_map(move |slot| watch(sights, slot, &labels))
            });
            watches.collect_vec()
        });
        let rules = chain([forbidden.collect_vec()], bandages).collect_vec();
        let counts = rules.iter().map(|watches| watches.len() as u64).collect();
        let grip = |&m| self.grip(m).iter().copied().map_into().collect();
        let grips = self.moves.searched().iter().map(grip);
        chain!([counts], rules.into_iter().flatten(), grips, self.loose_lists()).collect()
    }

    fn loose_lists(&self) -> Vec<Vec<u64>> {
        let ties = || self.ties(&self.goal);
        if self.bandaging() == Bandaging::Rigid || ties().map(|(_, tie)| tie).all_unique() {
            return Vec::new();
        }
        let mut lists = vec![Vec::new(); self.size()];
        let mut firsts = HashMap::new();
        ties().for_each(|(slot, tie)| lists[slot].push(*firsts.entry(tie).or_insert(slot as u64)));
        lists
    }
}

/// The list that watches for `labels` in `slot`, if one of them can be there.
fn watch<'a>(sights: &Sights<'a>, slot: usize, labels: &[&'a str]) -> Option<Vec<u64>> {
    let codes = sights.codes(slot, labels.iter().copied());
    (!codes.is_empty()).then(|| {
        let decider = sights.by_slot[slot].decider;
        let deciding = decider.map(|own| chain([own as u64], codes.into_iter().map_into()));
        chain([slot as u64], deciding.into_iter().flatten()).collect()
    })
}
