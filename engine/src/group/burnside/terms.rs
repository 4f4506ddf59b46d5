//! The terms of Burnside's sum over a group modulo its giants.
//!
//! The even, untwisted motions of the giants form a normal subgroup, and the group's orbits on
//! colourings are the quotient's orbits on that subgroup's orbits. What an element of the quotient
//! fixes among those depends only on its cycles outside the giants and on its sums on each.

use itertools::Itertools;
use num_bigint::BigUint;

use super::classes;
use super::cycle_type::CycleType;
use crate::Control;
use crate::group::chain::Chain;
use crate::group::pieces::{self, Orbit};
use crate::group::quotient::Quotient;
use crate::group::wreath::Sums;
use crate::group::{CountError, Cycles, giants};

#[derive(Clone, Copy, Debug)]
pub(super) struct Giant {
    pub(super) size: usize,
    pub(super) twists: usize,
    pub(super) copies: usize,
}

impl Giant {
    fn of(orbit: &Orbit) -> Self {
        Self { size: orbit.size(), twists: orbit.twists, copies: orbit.copies.len() }
    }

    /// Whether each piece is one point.
    pub(super) fn is_plain(self) -> bool {
        self.twists * self.copies == 1
    }

    /// Whether two pieces must look alike, so that an odd motion does what some even one does.
    fn repeats_a_piece(self, colours: usize) -> bool {
        colours.saturating_pow((self.twists * self.copies) as u32) < self.size
    }
}

/// The elements of the quotient that fix equally much.
#[derive(Debug)]
pub(super) struct Term {
    /// The cycles outside the giants, on each side.
    pub(super) sides: [CycleType; 2],
    /// One for each giant.
    pub(super) sums: Vec<Sums>,
    pub(super) elements: BigUint,
}

/// What the points stand for.
#[derive(Clone, Copy)]
pub(super) enum Points {
    /// They take the colours themselves, and are all on the first side.
    Coloured { colours: usize },
    /// They are lines through what is coloured, and those before `split` are the first side. Only
    /// plain giants are wanted.
    Lines { split: usize },
}

/// The giants, the largest last, and the terms. Every point must move.
pub(super) fn find(
    degree: usize,
    generators: &[Cycles],
    points: Points,
    control: &Control,
) -> Result<(Vec<Giant>, Vec<Term>), CountError> {
    let (colours, split) = match points {
        Points::Coloured { colours } => (Some(colours), degree),
        Points::Lines { split } => (None, split),
    };
    let orbits = pieces::orbits(degree, generators);
    let wanted = |(found, orbit)| found && (colours.is_some() || Giant::of(orbit).is_plain());
    let found = giants::find(degree, generators, &orbits, control)?.into_iter().zip(&orbits);
    let found = found.map(wanted).collect_vec();
    let quotient = Quotient::new(degree, orbits, &found);
    let factors = quotient.giants().sorted_by_key(|factor| factor.orbit.size()).collect_vec();
    let giants = factors.iter().map(|factor| Giant::of(&factor.orbit)).collect_vec();

    // The group's points, and after them the quotient's, each in a zone if it is to be kept.
    let sides = (0..degree).map(|point| Some(usize::from(point >= split)));
    let mut zones = sides.pad_using(degree + quotient.points(), |_| None).collect_vec();
    for (index, (factor, giant)) in factors.iter().zip(&giants).enumerate() {
        factor.orbit.copies.iter().flatten().for_each(|&point| zones[point as usize] = None);
        if !colours.is_some_and(|colours| giant.repeats_a_piece(colours)) {
            zones[degree..][factor.parity()].fill(Some(2 + 2 * index));
        }
        if giant.twists > 1 {
            zones[degree..][factor.ring()].fill(Some(3 + 2 * index));
        }
    }
    let kept = zones.iter().positions(Option::is_some).collect_vec();
    let image = |generator: &Cycles| {
        let summed = quotient.project(generator);
        let summed = summed.arrows().map(|(from, to)| (degree + from, degree + to));
        restricted(generator.arrows().chain(summed), &kept)
    };
    let images = generators.iter().map(image).collect_vec();
    let chain = Chain::new(kept.len(), &images, control)?;

    let zone_of = zones.into_iter().flatten().collect_vec();
    let term = |(types, elements): (Vec<CycleType>, BigUint)| {
        // Twists that generate the same subgroup fix equally much, as an element's powers show.
        let sums = types[2..].chunks(2).zip(&giants).map(|(own, giant)| Sums {
            odd: own[0].is_odd(),
            twist: own[1].cycles() % giant.twists,
        });
        Term { sides: [types[0].clone(), types[1].clone()], sums: sums.collect(), elements }
    };
    let tally = classes::tally(chain, &zone_of, 2 + 2 * giants.len(), control)?;
    let terms = tally.into_iter().map(term).collect();
    Ok((giants, terms))
}

/// A permutation on the sorted points `kept`, which it keeps, numbered by their positions.
pub(super) fn restricted(arrows: impl Iterator<Item = (usize, usize)>, kept: &[usize]) -> Cycles {
    let own = |point| kept.binary_search(&point).ok();
    Cycles::from_arrows(arrows.filter_map(|(from, to)| own(from).zip(own(to))))
}
