//! A group modulo its giants, as a permutation group on few points.
//!
//! An orbit that is not a giant keeps its own points, once however many copies it has. A giant is
//! two points that its parity swaps, and a ring of points that its total twist turns.

use std::ops::Range;

use bitvec::bitvec;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use super::factorial::product;
use super::pieces::Orbit;
use super::wreath::{Sums, Wreath};
use super::{Cycles, Perm};

/// An orbit of pieces, and its points in the quotient.
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pub(super) orbit: Orbit,
    pub(super) giant: bool,
    pub(super) points: Range<usize>,
}

impl Factor {
    /// Of a giant, the two points of its parity.
    pub(super) fn parity(&self) -> Range<usize> {
        self.points.start..self.points.start + 2
    }

    /// Of a giant, the ring of its total twist.
    pub(super) fn ring(&self) -> Range<usize> {
        self.points.start + 2..self.points.end
    }

    /// Of a giant, the number of even arrangements whose twists add up to zero.
    pub(super) fn kernel_order(&self) -> BigUint {
        let size = self.orbit.size();
        product(3..size + 1) * BigUint::from(self.orbit.twists).pow(size as u32 - 1)
    }

    fn arrows(&self, sums: Sums) -> impl Iterator<Item = (usize, usize)> {
        let turn = |ring: Range<usize>, by| ring.clone().zip(ring.cycle().skip(by));
        turn(self.parity(), sums.odd.into()).chain(turn(self.ring(), sums.twist))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Quotient {
    pub(super) factors: Vec<Factor>,
    /// The group's points that lie in no factor.
    pub(super) fixed: Vec<usize>,
    /// The factor and its own point, for each of the group's points in a first copy.
    places: Vec<Option<(usize, usize)>>,
}

impl Quotient {
    pub(super) fn new(degree: usize, orbits: Vec<Orbit>, giants: &[bool]) -> Self {
        let mut fixed = bitvec![1; degree];
        orbits.iter().flat_map(|o| &o.copies).flatten().for_each(|&p| fixed.set(p as usize, false));
        let fixed = fixed.iter_ones().collect();
        let mut quotient = Self { factors: Vec::new(), fixed, places: vec![None; degree] };
        for (orbit, &giant) in orbits.into_iter().zip(giants) {
            for (own, &point) in orbit.copies[0].iter().enumerate() {
                quotient.places[point as usize] = Some((quotient.factors.len(), own));
            }
            let start = quotient.points();
            let size = if giant { 2 + orbit.twists } else { orbit.copies[0].len() };
            quotient.factors.push(Factor { orbit, giant, points: start..start + size });
        }
        quotient
    }

    /// The number of the group's points.
    pub(super) fn degree(&self) -> usize {
        self.places.len()
    }

    /// The number of the quotient's points.
    pub(super) fn points(&self) -> usize {
        self.factors.last().map_or(0, |factor| factor.points.end)
    }

    pub(super) fn giants(&self) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(|factor| factor.giant)
    }

    /// Whether `perm` carries whole pieces, each within its orbit, and moves nothing else.
    pub(super) fn keeps_pieces(&self, perm: &Perm) -> bool {
        let mut carried = 0;
        for (index, Factor { orbit, .. }) in self.factors.iter().enumerate() {
            let own = |at: usize| {
                let place = self.places.get(perm.image(orbit.copies[0][at] as usize));
                place.copied().flatten().filter(|place| place.0 == index).map_or(0, |place| place.1)
            };
            for (point, image) in Wreath::new(orbit, own).on_points(orbit) {
                if perm.image(point) != image {
                    return false;
                }
                carried += usize::from(point != image);
            }
        }
        carried == perm.cycles().arrows().count()
    }

    /// The image of a permutation that keeps the pieces, in time linear in what it moves.
    pub(super) fn project(&self, element: &Cycles) -> Cycles {
        let mut arrows = Vec::new();
        let mut on_giants: HashMap<usize, (Vec<(usize, usize)>, usize)> = HashMap::new();
        let own = element.arrows().filter_map(|(p, image)| self.places[p].zip(self.places[image]));
        for ((index, from), (_, to)) in own {
            let Factor { orbit: Orbit { twists, .. }, giant, points } = &self.factors[index];
            if !giant {
                arrows.push((points.start + from, points.start + to));
            } else if from % twists == 0 {
                let (slots, twist) = on_giants.entry(index).or_default();
                slots.push((from / twists, to / twists));
                *twist = (*twist + to) % twists;
            }
        }
        for (index, (slots, twist)) in on_giants.into_iter().sorted() {
            let odd = Cycles::from_arrows(slots).is_odd();
            arrows.extend(self.factors[index].arrows(Sums { odd, twist }));
        }
        Cycles::from_arrows(arrows)
    }

    /// An element with this image, given how to move each giant so that it has certain sums.
    pub(super) fn lift(
        &self,
        image: &Perm,
        mut giant: impl FnMut(&Factor, Sums) -> Wreath,
    ) -> Perm {
        let mut images = (0..self.degree() as u32).collect_vec();
        for factor in &self.factors {
            let shift = |points: Range<usize>| image.image(points.start) - points.start;
            let start = factor.points.start;
            let wreath = if factor.giant {
                giant(
                    factor,
                    Sums { odd: shift(factor.parity()) == 1, twist: shift(factor.ring()) },
                )
            } else {
                Wreath::new(&factor.orbit, |own| image.image(start + own) - start)
            };
            wreath.on_points(&factor.orbit).for_each(|(point, to)| images[point] = to as u32);
        }
        Perm::trusted(images)
    }
}
