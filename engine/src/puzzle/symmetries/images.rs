//! What a symmetry does to a puzzle's own slots and moves, for a person to see.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Automorphism, Symmetries};
use crate::Move;
use crate::group::Perm;

impl Symmetries<'_> {
    /// Where `symmetry` takes each slot. Those that no searched move changes stay put.
    ///
    /// A symmetry need only keep the state graph, so a few have no such permutation: one that
    /// exchanges the moves `(1 2)(3 4)` and `(5 6)`, for example.
    pub fn slots(&self, Automorphism(symmetry): &Automorphism) -> Option<Perm> {
        let Self { puzzle, core, .. } = *self;
        let starts = (0..core.len()).map(|slot| core.first_point(slot)).collect_vec();
        let under = |slot| core.part(slot).shown(slot, 0).map(|(point, _)| point).collect_vec();
        let mut images = vec![None; puzzle.size()];
        for (slot, &start) in starts.iter().enumerate() {
            let target = starts.partition_point(|&own| own <= symmetry.image(start)) - 1;
            let part = core.part(slot);
            let (from, to) = (under(slot), under(target));
            if from.len() != to.len() || part.copies() != core.part(target).copies() {
                return None;
            }
            // The points under a slot run by twist and then by copy. Twists that no piece shows
            // come in further laps.
            let twists = part.twists as usize;
            for (at, &point) in from.iter().enumerate() {
                let (twist, copy) = (at / part.copies(), at % part.copies());
                let shown = symmetry.image(start + twist % twists) - starts[target];
                let image = to[(twist - twist % twists + shown) * part.copies() + copy];
                let image = puzzle.slots.slot_at(image);
                if *images[puzzle.slots.slot_at(point)].get_or_insert(image) != image {
                    return None;
                }
            }
        }
        Perm::new(images.into_iter().enumerate().map(|(slot, image)| image.unwrap_or(slot))).ok()
    }

    /// The searched move that `symmetry` makes of each of `moves`: its conjugate. A move that changes
    /// no state stays as it is, and so does one whose conjugate is not searched.
    pub fn moves(&self, Automorphism(symmetry): &Automorphism, moves: &[Move]) -> Vec<Move> {
        let Self { puzzle, core, .. } = *self;
        let on_points = |m| core.arrows(puzzle, m).into_iter().flat_map(|own| core.on_points(own));
        let effect = |m| on_points(m).sorted_unstable().collect_vec();
        let searched: HashMap<_, _> =
            puzzle.moves.searched().iter().rev().map(|&m| (effect(m), m)).collect();
        let image = |&m: &Move| {
            let arrows = on_points(m).map(|(from, to)| (symmetry.image(from), symmetry.image(to)));
            let conjugate = arrows.sorted_unstable().collect_vec();
            searched.get(&conjugate).copied().filter(|_| conjugate != effect(m)).unwrap_or(m)
        };
        moves.iter().map(image).collect()
    }
}
