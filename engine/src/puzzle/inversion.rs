//! The inverse of a state, for a core whose pieces are distinct and show every twist.

use itertools::Itertools;

use super::{Core, Puzzle};
use crate::packed::Field;

/// Inverts keys, and the searched moves, which must be closed under that.
pub(crate) struct Inverter {
    /// Each slot's field, and by its code, the word of the inverse that it sets bits in, and those.
    slots: Vec<(Field, Vec<(usize, u64)>)>,
    undoing: Vec<usize>,
}

impl Inverter {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let core = puzzle.core();
        let layout = puzzle.layout();
        let goal = puzzle.goal_codes();
        let bits = |slot, code| {
            let (home, code) = core.inversion(&goal)(&(slot, code));
            let field = layout.field(home);
            (field.word as usize, u64::from(code) << field.shift)
        };
        let of_slot = |slot| {
            (
                layout.field(slot),
                (0..core.part(slot).codes()).map(|code| bits(slot, code)).collect(),
            )
        };
        let perms = puzzle.moves.searched().iter().map(|&m| core.perm(puzzle, m)).collect_vec();
        let undoing =
            perms.iter().map(|own| perms.iter().position(|other| own.then(other).is_identity()));
        Self {
            slots: (0..core.len()).map(of_slot).collect(),
            undoing: undoing.collect::<Option<_>>().expect("each move has an inverse"),
        }
    }

    #[inline]
    pub(crate) fn invert(&self, key: &[u64], inverse: &mut [u64]) {
        inverse.fill(0);
        for (field, by_code) in &self.slots {
            let (word, bits) = by_code[field.get(key) as usize];
            inverse[word] |= bits;
        }
    }

    /// The position of the move that undoes the one at a position.
    pub(crate) fn undo(&self, m: usize) -> usize {
        self.undoing[m]
    }
}

impl Core {
    /// Takes each slot and code of a state to a slot and code of its inverse.
    ///
    /// A piece that has come to a slot from its home, gaining some twist, means that the inverse
    /// takes that slot's own piece to that home and loses the twist.
    pub(crate) fn inversion<'a>(
        &'a self,
        goal: &'a [u32],
    ) -> impl Fn(&(usize, u32)) -> (usize, u32) + 'a {
        // Kinds are numbered as they come in the goal, so distinct pieces are in order.
        move |&(slot, code)| {
            let part = self.part(slot);
            let home = part.slots.start + part.kind_index(code);
            (home, part.turned(goal[slot], part.twists + goal[home] - code))
        }
    }
}
