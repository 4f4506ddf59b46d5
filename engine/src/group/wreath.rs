//! What an element does to one orbit of pieces: a member of a wreath product.

use itertools::Itertools;
use rand::prelude::*;

use super::pieces::Orbit;

/// The two things that adding up an orbit's motion can show. Both are homomorphisms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sums {
    pub(super) odd: bool,
    pub(super) twist: usize,
}

/// For each slot, where its piece goes and the twist that it gains.
#[derive(Clone, Debug)]
pub(super) struct Wreath {
    pub(super) twists: usize,
    pub(super) arrows: Vec<(usize, usize)>,
}

impl Wreath {
    /// From the image of each slot's untwisted point, in the orbit's own numbering.
    pub(super) fn new(orbit: &Orbit, image: impl Fn(usize) -> usize) -> Self {
        let twists = orbit.twists;
        let images = (0..orbit.size()).map(|slot| image(slot * twists));
        Self { twists, arrows: images.map(|own| (own / twists, own % twists)).collect() }
    }

    pub(super) fn identity(orbit: &Orbit) -> Self {
        Self::new(orbit, |own| own)
    }

    /// A uniform choice among those that have these sums.
    pub(super) fn random(orbit: &Orbit, sums: Sums, rng: &mut (impl Rng + ?Sized)) -> Self {
        let twists = orbit.twists;
        let mut arrows =
            (0..orbit.size()).map(|to| (to, rng.random_range(0..twists))).collect_vec();
        arrows.shuffle(rng);
        let mut wreath = Self { twists, arrows };
        let found = wreath.sums();
        if found.odd != sums.odd {
            wreath.arrows.swap(0, 1);
        }
        wreath.turn(0, sums.twist + twists - found.twist);
        wreath
    }

    /// Gives the piece that starts in `slot` more twist.
    pub(super) fn turn(&mut self, slot: usize, twist: usize) {
        self.arrows[slot].1 = (self.arrows[slot].1 + twist) % self.twists;
    }

    /// The length of each cycle of slots, fixed ones included, and the twist gained in going round.
    pub(super) fn cycles(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut seen = vec![false; self.arrows.len()];
        (0..seen.len()).filter_map(move |mut slot| {
            let mut length = 0;
            let mut gain = 0;
            while !std::mem::replace(&mut seen[slot], true) {
                let (to, twist) = self.arrows[slot];
                (slot, length, gain) = (to, length + 1, gain + twist);
            }
            (length > 0).then(|| (length, gain % self.twists))
        })
    }

    pub(super) fn sums(&self) -> Sums {
        self.cycles().fold(Sums::default(), |Sums { odd, twist }, (length, gain)| Sums {
            odd: odd != (length % 2 == 0),
            twist: (twist + gain) % self.twists,
        })
    }

    /// Each of the group's points under the orbit, with its image.
    pub(super) fn on_points(&self, orbit: &Orbit) -> impl Iterator<Item = (usize, usize)> {
        self.arrows.iter().enumerate().flat_map(|(from, &(to, twist))| {
            let targets = orbit.points(to).chain(orbit.points(to)).skip(twist * orbit.copies.len());
            orbit.points(from).zip(targets)
        })
    }
}
