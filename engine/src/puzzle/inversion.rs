//! The inverse of a state, for a core whose pieces are distinct and show every twist.

use super::Core;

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
