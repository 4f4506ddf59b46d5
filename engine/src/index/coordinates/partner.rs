//! A coordinate that a product carries but does not store, so that more symmetries keep the product.
//!
//! A cube's edges may count as flipped by F and B, or by R and L. A quarter turn of the whole cube
//! about U exchanges the two reckonings, so it keeps neither. But given where the middle layer's edges
//! are, each follows from the other. A product of those edges and one flip is therefore kept after
//! all, and finds the image of its flip from the value of the other, which is its *partner*.

use itertools::Itertools;

use super::{Abstraction, Coordinate};
use crate::puzzle::{Core, Puzzle};

/// Finds the value of a product's last coordinate from those of its first two.
pub(super) struct Partner {
    /// For each of the partners' slots, the ways in which a code there may look.
    codes: Vec<Vec<Code>>,
}

/// A code in a slot: its class in the first coordinate and in the second, and its weight in the last.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Code {
    first: u8,
    second: u8,
    weight: u32,
}

impl Partner {
    /// Whether `partner` is on the slots of `second`, and follows from it and `first`.
    pub(super) fn fits(
        core: &Core,
        first: &Abstraction,
        [second, partner]: [&Abstraction; 2],
    ) -> bool {
        partner.follows_from([first, second]) && partner.slots(core) == second.slots(core)
    }

    /// `None` unless the last of `coordinates` is a partner of the second.
    pub(super) fn new(puzzle: &Puzzle, coordinates: &[Coordinate]) -> Option<Self> {
        let [first, second, .., partner] = coordinates else { return None };
        let core = puzzle.core();
        let of_slot = |&slot: &usize| {
            let codes = (0..core.part(slot).codes()).map(|code| Code {
                first: first.abstraction.class(core, slot, code),
                second: second.abstraction.class(core, slot, code),
                weight: partner.weight(puzzle, slot, code),
            });
            codes.unique().collect()
        };
        let fits =
            Self::fits(core, &first.abstraction, [&second.abstraction, &partner.abstraction]);
        fits.then(|| Self { codes: second.slots.iter().map(of_slot).collect() })
    }

    /// The partner's value for each of the second coordinate's, where the first has `value`.
    pub(super) fn given(&self, coordinates: &[Coordinate], value: u16) -> impl Fn(u16) -> u16 {
        let (first, second) = (&coordinates[0], &coordinates[1]);
        let partner = &coordinates[coordinates.len() - 1];
        let of_slot = |(slot, codes): (&usize, &Vec<Code>)| {
            let known = first.slots.binary_search(slot).map_or(0, |at| first.classes(value)[at]);
            let mut weights = vec![0; codes.len()];
            for code in codes.iter().filter(|code| code.first == known) {
                weights[usize::from(code.second)] = code.weight;
            }
            weights
        };
        let weights = second.slots.iter().zip(&self.codes).map(of_slot).collect_vec();
        move |value| {
            let classes = weights.iter().zip(second.classes(value));
            let terms = classes.map(|(weights, &class)| weights[usize::from(class)]);
            partner.value(terms.fold(0, u32::wrapping_add))
        }
    }
}
