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

use itertools::{Itertools, chain};

use super::Puzzle;
use super::kernel::{Kernel, Watch};
use crate::Fingerprint;

const END: u64 = u64::MAX;

impl Puzzle {
    /// What the puzzle's pruning tables and checkpoints are kept under. It follows the slots, the
    /// goal, the searched moves and the rules, and not their names.
    pub fn fingerprint(&self) -> Fingerprint {
        let (core, goal) = (self.core(), self.goal_codes());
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

    fn rule_lists(&self) -> impl Iterator<Item = Vec<u64>> {
        let Kernel { forbidden, bandages, .. } = self.kernel();
        let rules = || chain([forbidden], bandages);
        let counts = rules().map(|watches| watches.len() as u64).collect();
        let watches = rules().flatten().map(|Watch { slot, codes }| {
            let deciding = codes.iter().flat_map(|(own, codes)| chain([*own], codes.iter_ones()));
            chain([u64::from(*slot)], deciding.map(|number| number as u64)).collect()
        });
        let grips =
            self.moves.searched().iter().map(|m| {
                self.effects[m.generator as usize].grip.iter().copied().map_into().collect()
            });
        chain!([counts], watches, grips)
    }
}
