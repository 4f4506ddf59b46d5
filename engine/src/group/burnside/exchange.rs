//! The exchanges of colours, by their cycle types, for de Bruijn's form of Burnside's lemma.
//!
//! A colouring is fixed by a permutation and an exchange if, along each cycle of points, its colours go round
//! a cycle of colours whose length divides that one's. So each cycle of colours is one *pot* of paint.

use itertools::Itertools;
use num_bigint::BigUint;

use super::cycle_type::CycleType;
use crate::group::Palette;
use crate::group::factorial::factorial;

/// A cycle of colours, and how many points they take in all: none where that is not fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pot {
    pub(super) period: u32,
    pub(super) amount: u32,
}

/// The exchanges of one cycle type.
pub(super) struct Exchange {
    /// In order.
    pub(super) pots: Vec<Pot>,
    pub(super) alike: BigUint,
}

/// The group of the exchanges that a palette allows.
pub(super) struct Exchanges {
    /// Each amount, with the number of colours that have it.
    runs: Vec<(usize, u32)>,
    are_allowed: bool,
}

impl Exchanges {
    /// Among the first so many `colours`, less any that no point takes.
    pub(super) fn new(palette: &Palette, colours: usize) -> Self {
        let used = |content: &Vec<usize>| {
            content
                .iter()
                .filter(|&&own| own > 0)
                .map(|&own| own as u32)
                .sorted()
                .dedup_with_count()
                .collect()
        };
        Self {
            runs: palette.content.as_ref().map_or(vec![(colours, 0)], used),
            are_allowed: palette.swaps,
        }
    }

    pub(super) fn identity(&self) -> Exchange {
        let types = self.runs.iter().map(|&(colours, _)| CycleType::uniform(1, colours));
        Exchange { pots: self.pots(&types.collect_vec()), alike: 1u8.into() }
    }

    /// Roughly the number of types.
    pub(super) fn estimate(&self) -> f64 {
        let runs = self.runs.iter().filter(|_| self.are_allowed);
        runs.map(|&(colours, _)| CycleType::estimate(colours).floor()).product()
    }

    pub(super) fn order(&self) -> BigUint {
        self.runs
            .iter()
            .filter(|_| self.are_allowed)
            .map(|&(colours, _)| factorial(colours))
            .product()
    }

    pub(super) fn types(&self) -> Box<dyn Iterator<Item = Exchange> + '_> {
        if !self.are_allowed {
            return Box::new([self.identity()].into_iter());
        }
        let all =
            self.runs.iter().map(|&(colours, _)| CycleType::all(colours)).multi_cartesian_product();
        Box::new(all.map(|types| {
            let centraliser: BigUint = types.iter().map(CycleType::centraliser).product();
            Exchange { pots: self.pots(&types), alike: self.order() / centraliser }
        }))
    }

    /// The pots of an exchange with a type on each run.
    fn pots(&self, types: &[CycleType]) -> Vec<Pot> {
        let pots = types.iter().zip(&self.runs).flat_map(|(own, &(_, each))| {
            let pot =
                move |length: usize| Pot { period: length as u32, amount: each * length as u32 };
            own.runs().flat_map(move |(length, cycles)| std::iter::repeat_n(pot(length), cycles))
        });
        pots.sorted().collect()
    }
}
