//! What a move does to slots and twists, held sparsely: on a large puzzle most pieces stay put.

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use super::slots::Slots;
use super::state::Cell;

/// The piece in slot `from` goes to slot `to`, and gains `twist` out of `twists`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Arrow {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) twist: u16,
    pub(crate) twists: u16,
}

impl Arrow {
    pub(crate) fn changes_something(&self) -> bool {
        self.from != self.to || self.twist != 0
    }

    /// One word that tells the arrows of a puzzle apart, and is quicker to sort and hash.
    pub(super) fn word(self) -> u64 {
        u64::from(self.from) << 40 | u64::from(self.to) << 16 | u64::from(self.twist)
    }
}

/// The arrows of the slots that change, cycle by cycle, each cycle from its least slot.
/// Equal effects are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Transform(Vec<Arrow>);

impl Transform {
    /// From arrows, in any order, that form a permutation.
    pub(crate) fn new(arrows: impl IntoIterator<Item = Arrow>) -> Self {
        let mut arrows = arrows.into_iter().filter(Arrow::changes_something).collect_vec();
        arrows.sort_unstable();
        let mut left: HashMap<u32, Arrow> = arrows.iter().map(|&a| (a.from, a)).collect();
        let mut ordered = Vec::with_capacity(arrows.len());
        for Arrow { mut from, .. } in arrows {
            while let Some(arrow) = left.remove(&from) {
                ordered.push(arrow);
                from = arrow.to;
            }
        }
        Self(ordered)
    }

    pub(crate) fn arrows(&self) -> &[Arrow] {
        &self.0
    }

    pub(crate) fn cycles(&self) -> impl Iterator<Item = &[Arrow]> {
        self.0.chunk_by(|a, b| a.to == b.from)
    }

    pub(crate) fn order(&self) -> BigUint {
        let period = |cycle: &[Arrow]| {
            let twists = u64::from(cycle[0].twists);
            cycle.len() as u64 * (twists / twists.gcd(&gained(cycle)))
        };
        self.cycles().map(period).unique().fold(1u8.into(), |order, n| order.lcm(&n.into()))
    }

    /// The arrows of a power, in time linear in their number whatever the power.
    pub(crate) fn power(&self, power: i32) -> impl Iterator<Item = Arrow> {
        let of_cycle = move |cycle| power_of_cycle(cycle, power);
        self.cycles().flat_map(of_cycle).filter(Arrow::changes_something)
    }

    /// Applies a power to `cells`, with `lifted` as scratch space.
    pub(crate) fn apply(&self, power: i32, cells: &mut [Cell], lifted: &mut Vec<(u32, Cell)>) {
        lifted.clear();
        lifted.extend(self.power(power).map(|a| (a.to, cells[a.from as usize].turned(a.twist))));
        lifted.iter().for_each(|&(to, cell)| cells[to as usize] = cell);
    }

    /// Each point that a power moves, with its image.
    pub(crate) fn on_points(
        &self,
        power: i32,
        slots: &Slots,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.power(power).flat_map(|arrow| {
            let targets = slots.points_of(arrow.to as usize).cycle().skip(arrow.twist.into());
            slots.points_of(arrow.from as usize).zip(targets)
        })
    }
}

fn gained(arrows: &[Arrow]) -> u64 {
    arrows.iter().map(|arrow| u64::from(arrow.twist)).sum()
}

/// A power goes whole laps of a cycle and then a few steps, whose twists are a sliding sum.
fn power_of_cycle(cycle: &[Arrow], power: i32) -> impl Iterator<Item = Arrow> {
    let (laps, steps) = i64::from(power).div_mod_floor(&(cycle.len() as i64));
    let (passed, ahead) = cycle.split_at(steps as usize);
    let mut sum = laps * gained(cycle) as i64 + gained(passed) as i64;
    cycle.iter().zip(ahead.iter().chain(passed)).map(move |(start, end)| {
        let twist = if sum == 0 { 0 } else { sum.rem_euclid(start.twists.into()) as u16 };
        sum += i64::from(end.twist) - i64::from(start.twist);
        Arrow { to: end.from, twist, ..*start }
    })
}
