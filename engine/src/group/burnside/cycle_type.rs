//! Cycle types, which are all that Burnside's lemma asks of a permutation.

use std::cmp::Reverse;
use std::f64::consts::PI;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_integer::{gcd, lcm};

/// Each length, the longest first, with the number of cycles that have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct CycleType(Vec<(usize, usize)>);

impl FromIterator<(usize, usize)> for CycleType {
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(runs: I) -> Self {
        let runs = runs.into_iter().filter(|run| run.1 > 0);
        let sorted = runs.sorted_unstable_by_key(|run| Reverse(run.0));
        let join = |a: (usize, usize), b: (usize, usize)| {
            if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }
        };
        Self(sorted.coalesce(join).collect())
    }
}

impl CycleType {
    pub(super) fn uniform(length: usize, cycles: usize) -> Self {
        [(length, cycles)].into_iter().collect()
    }

    /// Every type on `points` points: the partitions of that number.
    pub(super) fn all(points: usize) -> impl Iterator<Item = Self> + Send + Clone {
        std::iter::successors(Some(Self::uniform(points, 1)), |Self(runs)| {
            // Break up the shortest cycle that is not a fixed point.
            let at = runs.iter().rposition(|run| run.0 > 1)?;
            let (length, cycles) = runs[at];
            let loose = length + runs.get(at + 1).map_or(0, |fixed| fixed.1);
            let (whole, rest) = (loose / (length - 1), loose % (length - 1));
            let tail = [(length, cycles - 1), (length - 1, whole), (rest, usize::from(rest > 0))];
            Some(runs[..at].iter().copied().chain(tail).collect())
        })
    }

    /// Roughly how many those are, by the formula of Hardy and Ramanujan.
    pub(super) fn estimate(points: usize) -> f64 {
        let n = points as f64;
        (PI * (2.0 * n / 3.0).sqrt()).exp() / (4.0 * n * 3f64.sqrt())
    }

    /// A type as costly as most, on about `points` points: one cycle of each short length.
    pub(super) fn typical(points: usize) -> Self {
        (1..=(2 * points).isqrt()).map(|length| (length, 1)).collect()
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.0.iter().copied()
    }

    pub(super) fn cycles(&self) -> usize {
        self.runs().map(|run| run.1).sum()
    }

    pub(super) fn is_odd(&self) -> bool {
        self.runs().map(|(length, cycles)| (length - 1) * cycles).sum::<usize>() % 2 == 1
    }

    /// The order of the centraliser in the symmetric group.
    pub(super) fn centraliser(&self) -> BigUint {
        self.runs().flat_map(|(length, cycles)| (1..=cycles).map(move |i| i * length)).product()
    }

    /// The commonest length, and the cycles of every other.
    pub(super) fn without_commonest(&self) -> (usize, Self) {
        let commonest = self.runs().max_by_key(|run| run.1).map_or(1, |run| run.0);
        (commonest, self.runs().filter(|run| run.0 != commonest).collect())
    }

    pub(super) fn power(&self, power: usize) -> Self {
        let split = |(length, cycles)| (length / gcd(length, power), cycles * gcd(length, power));
        self.runs().map(split).collect()
    }

    /// The type on the points of both.
    pub(super) fn plus(&self, other: &Self) -> Self {
        self.runs().chain(other.runs()).collect()
    }

    /// The type on the cells of a grid, with `self` on its rows and `other` on its columns.
    pub(super) fn times(&self, other: &Self) -> Self {
        iproduct!(self.runs(), other.runs()).map(cross).collect()
    }

    /// The type on unordered pairs of points.
    pub(super) fn on_pairs(&self) -> Self {
        let alike = self.runs().flat_map(|(length, cycles)| {
            let chords = (length, cycles * ((length - 1) / 2));
            let diameters = (length / 2, if length % 2 == 0 { cycles } else { 0 });
            [chords, diameters, (length, length * cycles * (cycles - 1) / 2)]
        });
        alike.chain(self.runs().tuple_combinations().map(cross)).collect()
    }
}

fn cross((a, b): ((usize, usize), (usize, usize))) -> (usize, usize) {
    (lcm(a.0, b.0), gcd(a.0, b.0) * a.1 * b.1)
}
