//! The number of full grids, by bands (Felgenhauer and Jarvis).
//!
//! All that a band says to the others is which digits each of its columns holds: for each box, a *split*
//! of the digits into columns. So the grids are a sum, over the splits that complete each other, of the
//! product of the bands' numbers of arrangements. Renaming digits and exchanging boxes keep both, and
//! leave few classes to sum over: 44 for the 9 × 9 board.

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::{Control, Orbit, Stop};
use rayon::prelude::*;

use super::board::{BoxShape, members};
use super::orbit::factorial;

/// A bit for each digit.
type Digits = u16;

/// The splits of the boxes of a band, by their numbers.
type Band = Vec<usize>;

struct Splits {
    /// The rows of a band, which are as many as its boxes.
    height: usize,
    /// The columns of a box, which are as many as the bands.
    width: usize,
    /// Each in order. The first has the digits in order too.
    all: Vec<Vec<Digits>>,
    numbers: HashMap<Vec<Digits>, usize>,
    /// For each split, what becomes of every split when the digits are renamed to make it the first.
    seen_from: Vec<Vec<usize>>,
}

/// The number of full grids.
pub(super) fn count(shape: BoxShape, control: &Control) -> Result<BigUint, Stop> {
    // A transposed board has as many, so the bands are made few.
    let splits = Splits::new(shape.height().max(shape.width()), shape.height().min(shape.width()));
    let mut arrangements = vec![None; splits.all.len().pow(splits.height as u32 - 1)];
    let mut classes = Vec::new();
    let renamings = splits.renamings();
    for later in (1..splits.height).map(|_| 0..splits.all.len()).multi_cartesian_product() {
        let band = [vec![0], later].concat();
        if arrangements[splits.key(band.iter().copied())].is_none() {
            control.check()?;
            let class = splits.class(&band, &renamings);
            let own = splits.arrangements(&band);
            for other in class.points() {
                arrangements[splits.key(other.iter().copied())] = Some(own);
            }
            classes.push((band, u128::from(own) * class.points().len() as u128));
        }
    }
    let arrangements = arrangements.into_iter().flatten().collect_vec();
    let shares = classes.par_iter().map(|(band, weight)| {
        control.check().map(|()| weight * splits.completions(band, &arrangements))
    });
    let orders = BigUint::from(factorial(splits.width)).pow(splits.height as u32);
    Ok(orders * splits.all.len() * shares.sum::<Result<u128, Stop>>()?)
}

/// Each way to divide `digits` into sets of one `size`, in the order of their least members.
fn divisions(digits: Digits, size: usize) -> Vec<Vec<Digits>> {
    let Some(least) = members(digits).next() else { return vec![Vec::new()] };
    let sets = members(digits).skip(1).combinations(size - 1);
    let sets = sets.map(|others| others.iter().fold(1 << least, |set, digit| set | 1 << digit));
    let with = |set: Digits| {
        divisions(digits & !set, size).into_iter().map(move |rest| [vec![set], rest].concat())
    };
    sets.flat_map(with).collect()
}

impl Splits {
    fn new(height: usize, width: usize) -> Self {
        let mut all = divisions((1 << (height * width)) - 1, height);
        all.iter_mut().for_each(|split| split.sort_unstable());
        let numbers = all.iter().cloned().zip(0..).collect();
        let mut splits = Self { height, width, all, numbers, seen_from: Vec::new() };
        let seen_from = splits.all.iter().map(|split| {
            let order = split.iter().flat_map(|&set| members(set)).collect_vec();
            splits.renamed(|digit| order.iter().take_while(|&&own| own != digit).count())
        });
        splits.seen_from = seen_from.collect();
        splits
    }

    /// What becomes of every split when each digit gets a new `name`.
    fn renamed(&self, name: impl Fn(usize) -> usize) -> Vec<usize> {
        let image = |&set: &Digits| members(set).map(|digit| 1 << name(digit)).sum::<Digits>();
        self.all
            .iter()
            .map(|own| self.numbers[&own.iter().map(image).sorted().collect_vec()])
            .collect()
    }

    /// Generators of the renamings that keep the first split.
    fn renamings(&self) -> Vec<Vec<usize>> {
        let turn = |count: usize, by: usize| {
            self.renamed(|digit| if digit < count { (digit + by) % count } else { digit })
        };
        let Self { height, width, .. } = *self;
        vec![turn(2, 1), turn(height, 1), turn(2 * height, height), turn(width * height, height)]
    }

    /// A number for a band, once its digits are renamed to give it the first split first.
    fn key(&self, mut band: impl Iterator<Item = usize>) -> usize {
        let renamed = &self.seen_from[band.next().unwrap_or(0)];
        band.fold(0, |key, split| key * self.all.len() + renamed[split])
    }

    /// The bands that are like `band` and have the first split first.
    fn class(&self, band: &Band, renamings: &[Vec<usize>]) -> Orbit<Band> {
        let renamed = |band: &Band, by: &[usize]| band.iter().map(|&split| by[split]).collect_vec();
        let neighbours = |band: &Band| {
            let exchanged = (1..self.height).map(|other| {
                let mut band = band.clone();
                band.swap(0, other);
                renamed(&band, &self.seen_from[band[0]])
            });
            exchanged.chain(renamings.iter().map(|by| renamed(band, by))).collect_vec()
        };
        let mut class = Orbit::new(band.clone());
        while class.grow(neighbours) {}
        class
    }

    /// The ways to order each column of a band so that no row has a digit twice.
    fn arrangements(&self, band: &Band) -> u64 {
        fn fill(rows: &mut [Digits], row: usize, column: Digits, later: &[Digits]) -> u64 {
            if row == rows.len() {
                return later.split_first().map_or(1, |(&next, later)| fill(rows, 0, next, later));
            }
            let mut ways = 0;
            for digit in members(column & !rows[row]) {
                rows[row] ^= 1 << digit;
                ways += fill(rows, row + 1, column ^ 1 << digit, later);
                rows[row] ^= 1 << digit;
            }
            ways
        }
        let columns = band.iter().flat_map(|&split| self.all[split].clone()).collect_vec();
        let mut rows = members(columns[0]).map(|digit| 1 << digit).collect_vec();
        factorial(self.height) * fill(&mut rows, 0, columns[1], &columns[2..])
    }

    /// Each way to fill the rest of a stack whose columns hold the digits `above`: a split for each box.
    fn stacks(&self, above: &[Digits]) -> Vec<Vec<usize>> {
        if above[0].count_ones() as usize == self.height * self.width {
            return vec![Vec::new()];
        }
        let mut stacks = Vec::new();
        for (number, split) in self.all.iter().enumerate() {
            for columns in split.iter().permutations(self.width) {
                if above.iter().zip(&columns).all(|(above, &own)| above & own == 0) {
                    let both =
                        above.iter().zip(columns).map(|(above, own)| above | own).collect_vec();
                    stacks.extend(
                        self.stacks(&both).into_iter().map(|rest| [vec![number], rest].concat()),
                    );
                }
            }
        }
        stacks
    }

    /// The ways to fill the grid below `band`.
    fn completions(&self, band: &Band, arrangements: &[u64]) -> u128 {
        let stacks = band.iter().map(|&split| self.stacks(&self.all[split])).collect_vec();
        let ways = |stacks: Vec<&Vec<usize>>| {
            let key = |below: usize| self.key(stacks.iter().map(|stack| stack[below]));
            (0..self.width - 1).map(|below| u128::from(arrangements[key(below)])).product::<u128>()
        };
        stacks.iter().multi_cartesian_product().map(ways).sum()
    }
}
