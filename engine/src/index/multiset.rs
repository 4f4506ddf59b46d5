//! Numbers a puzzle's states orbit by orbit: which kind of piece is where, and how each is twisted.
//!
//! An orbit's parity and total twist are left out where no move changes them. Ties between orbits
//! are not used, so some numbers may belong to no state.

use itertools::Itertools;

use super::{Arrangements, KeyIndex};
use crate::Action;
use crate::group::{Cycles, Perm};
use crate::packed::Layout;
use crate::puzzle::{Part, Puzzle};

/// The numbering of one orbit.
struct Digit<'a> {
    part: &'a Part,
    /// The pieces of each kind.
    counts: Vec<usize>,
    arrangements: Arrangements,
    /// Whether the goal is an odd arrangement, if the pieces are distinct and every move is even.
    odd: Option<bool>,
    /// The goal's total twist, if it shows and no move changes it.
    total: Option<u32>,
    twistings: u64,
}

impl<'a> Digit<'a> {
    fn new(puzzle: &Puzzle, part: &'a Part, goal: &[u32]) -> Option<Self> {
        let goal = &goal[part.slots.clone()];
        let counts = goal.iter().counts_by(|&code| part.kind_index(code));
        let counts = (0..part.kinds.len()).map(|kind| counts[&kind]).collect_vec();
        let arrangements = Arrangements::new(counts.iter().copied())?;
        let mut even = true;
        let mut balanced = true;
        for &m in puzzle.moves().basic() {
            let mut arrows = puzzle.core().arrows(puzzle, m);
            arrows.retain(|arrow| part.slots.contains(&(arrow.from as usize)));
            even &= !Cycles::from_arrows(arrows.iter().map(|a| (a.from as usize, a.to as usize)))
                .is_odd();
            balanced &= arrows.iter().map(|a| u32::from(a.twist)).sum::<u32>() % part.twists == 0;
        }
        let kinds = goal.iter().map(|&code| part.kind_index(code)).collect_vec();
        let odd = (even && kinds.len() > 1 && kinds.len() == counts.len()).then(|| is_odd(&kinds));
        let shows = part.kinds.iter().all(|kind| kind.period == part.twists);
        let twists = goal.iter().map(|&code| code - part.kind(code).first);
        let total = (balanced && shows).then(|| twists.sum::<u32>() % part.twists);
        let mut periods =
            goal.iter().skip(total.is_some().into()).map(|&code| part.kind(code).period);
        let twistings =
            periods.try_fold(1u64, |product, period| product.checked_mul(period.into()))?;
        Some(Self { part, counts, arrangements, odd, total, twistings })
    }

    fn size(&self) -> Option<u64> {
        (self.arrangements.size() >> u32::from(self.odd.is_some())).checked_mul(self.twistings)
    }

    /// Whether `key` has the goal's pieces, with its parity and total twist where no move changes them.
    fn admits(&self, layout: &Layout, key: &[u64]) -> bool {
        let codes = self.part.slots.clone().map(|slot| layout.field(slot).get(key));
        let kinds = codes.clone().map(|code| self.part.kind_index(code));
        let mut counts = [0; 64];
        kinds.clone().for_each(|kind| counts[kind] += 1);
        let twists = codes.map(|code| code - self.part.kind(code).first);
        counts.starts_with(&self.counts)
            && self.odd.is_none_or(|odd| odd == is_odd(&kinds.collect_vec()))
            && self.total.is_none_or(|total| total == twists.sum::<u32>() % self.part.twists)
    }

    fn rank(&self, layout: &Layout, key: &[u64]) -> u64 {
        let codes = self.part.slots.clone().map(|slot| layout.field(slot).get(key));
        let rank = self.arrangements.rank(codes.clone().map(|code| self.part.kind_index(code)));
        let rank = rank >> u32::from(self.odd.is_some());
        if self.twistings == 1 {
            return rank;
        }
        codes.skip(self.total.is_some().into()).fold(rank, |rank, code| {
            let kind = self.part.kind(code);
            rank * u64::from(kind.period) + u64::from(code - kind.first)
        })
    }

    fn unrank(&self, rank: u64, layout: &Layout, key: &mut [u64]) {
        let Part { slots, kinds: all, twists, .. } = self.part;
        let kinds = &mut [0; 64][..slots.len()];
        let arrangement = (rank / self.twistings) << u32::from(self.odd.is_some());
        self.arrangements.unrank(arrangement, kinds);
        if self.odd.is_some_and(|odd| odd != is_odd(kinds)) {
            self.arrangements.unrank(arrangement + 1, kinds);
        }
        let mut twisting = rank % self.twistings;
        let mut sum = 0;
        for (slot, &kind) in slots.clone().zip(&*kinds).rev() {
            let period = u64::from(all[kind].period);
            let twist = match self.total {
                Some(total) if slot == slots.start => (total + twists - sum % twists) % twists,
                _ => (twisting % period) as u32,
            };
            twisting /= period;
            sum += twist;
            layout.field(slot).put(key, all[kind].first + twist);
        }
    }
}

fn is_odd(images: &[usize]) -> bool {
    Perm::trusted(images.iter().map(|&image| image as u32)).cycles().is_odd()
}

pub(crate) struct MultisetIndex<'a> {
    layout: &'a Layout,
    /// Each with its size.
    digits: Vec<(Digit<'a>, u64)>,
    size: u64,
}

impl<'a> MultisetIndex<'a> {
    /// The index, unless an orbit has more than 64 slots or the numbers pass 2^64.
    pub(crate) fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let goal = puzzle.goal_codes();
        let digit =
            |part| Digit::new(puzzle, part, &goal).and_then(|d| d.size().map(|size| (d, size)));
        let digits: Vec<_> = puzzle.core().parts.iter().map(digit).collect::<Option<_>>()?;
        let size = digits.iter().try_fold(1u64, |product, (_, size)| product.checked_mul(*size))?;
        Some(Self { layout: puzzle.layout(), digits, size })
    }
}

impl KeyIndex for MultisetIndex<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn rank(&self, key: &[u64]) -> u64 {
        self.digits.iter().fold(0, |rank, (digit, size)| rank * size + digit.rank(self.layout, key))
    }

    fn find(&self, key: &[u64]) -> Option<u64> {
        self.digits.iter().all(|(digit, _)| digit.admits(self.layout, key)).then(|| self.rank(key))
    }

    fn unrank(&self, mut rank: u64, key: &mut [u64]) {
        for (digit, size) in self.digits.iter().rev() {
            digit.unrank(rank % size, self.layout, key);
            rank /= size;
        }
    }
}
