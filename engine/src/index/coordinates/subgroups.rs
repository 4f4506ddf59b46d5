//! The subgroups of a puzzle's symmetries that a table might be reduced by.
//!
//! They are drawn at random, from up to three generators. Conjugate subgroups would give the same
//! tables, so of those whose elements fix as many points and moves, only one is kept.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use rand::prelude::*;

use super::{Conjugation, StateSpace};
use crate::Orbit;
use crate::group::random;
use crate::puzzle::Listed;

/// Few draws give a subgroup that needs three generators: the cube's of order 16 is one in 110.
const DRAWS: usize = 2000;
const MAX_GENERATORS: usize = 3;
const SUBGROUPS: usize = 10;

pub(super) struct Subgroup<'s> {
    pub(super) order: usize,
    pub(super) generators: Vec<&'s Listed>,
}

/// Some large subgroups of the symmetries, and the trivial one.
pub(super) fn subgroups<'s>(space: &'s StateSpace<'_>) -> Vec<Subgroup<'s>> {
    let by_order = draw(&space.symmetries).into_iter().into_group_map_by(|own| own.order);
    // The second subgroup of an order counts as half as large, and so on, so that orders are varied.
    let numbered = by_order.into_values().flat_map(|alike| alike.into_iter().enumerate());
    let ranked = numbered.sorted_by_key(|(nth, own)| (Reverse(own.order * 64 / (nth + 1)), *nth));
    let mut chosen = ranked.map(|(_, own)| own).take(SUBGROUPS - 1).collect_vec();
    if chosen.iter().all(|own| own.order > 1) {
        chosen.push(Subgroup { order: 1, generators: Vec::new() });
    }
    chosen
}

/// Random subgroups of `group`, no two alike in what their elements fix.
fn draw(group: &[Conjugation]) -> Vec<Subgroup<'_>> {
    let rng = &mut random::seeded();
    let products = multiplication_table(group);
    let fixed = group.iter().map(Fixed::by).collect_vec();
    let mut signatures = HashSet::new();
    let mut subgroups = Vec::new();
    for count in (0..=MAX_GENERATORS).cycle().take(DRAWS) {
        let generators = (0..count).map(|_| rng.random_range(0..group.len())).collect_vec();
        let elements = closure(&products, &generators);
        if signatures.insert(elements.iter().map(|&at| fixed[at]).sorted().collect_vec()) {
            let generators = generators.iter().map(|&at| &group[at].symmetry).collect();
            subgroups.push(Subgroup { order: elements.len(), generators });
        }
    }
    subgroups
}

/// The position of the product of each two symmetries.
fn multiplication_table(group: &[Conjugation]) -> Vec<Vec<Option<usize>>> {
    let positions: HashMap<&[u16], usize> = group.iter().map(|s| &s.moves[..]).zip(0..).collect();
    let row =
        |a: &Conjugation| group.iter().map(|b| positions.get(&a.then(b)[..]).copied()).collect();
    group.iter().map(row).collect()
}

/// The subgroup that `generators` make, which is the orbit of the identity.
fn closure(products: &[Vec<Option<usize>>], generators: &[usize]) -> Vec<usize> {
    let images = |&element: &usize| generators.iter().map(move |&g| products[element][g]);
    Orbit::new(0).whole(images).into_points()
}

/// How much a symmetry leaves in place, which is the same for its conjugates.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Fixed {
    points: usize,
    moves: usize,
}

impl Fixed {
    fn by(element: &Conjugation) -> Self {
        let points = element.symmetry.points();
        Self {
            points: (0..points.degree()).filter(|&point| points.image(point) == point).count(),
            moves: element.moves.iter().zip(0..).filter(|&(&image, m)| image == m).count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::group::Cycles;
    use crate::puzzle::Puzzle;

    #[test]
    fn an_octahedrons_largest_subgroups_are_found_however_it_is_numbered() {
        let mut slots = [0, 1, 2, 3, 4, 5];
        let rng = &mut random::seeded();
        for _ in 0..20 {
            slots.shuffle(rng);
            let edges = (0..6).tuple_combinations().filter(|(a, b)| a + b != 5);
            let swaps = edges.fold(Puzzle::builder().slots(6), |puzzle, (a, b)| {
                puzzle.generator(format!("T{a}{b}"), Cycles::new([[slots[a], slots[b]]]).unwrap())
            });
            let puzzle = swaps.build().unwrap();
            let group = puzzle.symmetries(&Control::default()).unwrap().listed(48);
            let space = StateSpace::new(&puzzle, &group, false).unwrap();
            let orders = subgroups(&space).into_iter().map(|own| own.order).collect_vec();
            assert_eq!(orders[..3], [48, 24, 16]);
        }
    }
}
