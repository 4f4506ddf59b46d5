//! The subgroups that make rows and blocks, and the sizes that follow from them.
//!
//! A good cut has blocks that nearly fill a vector, rows long enough to pay for their bookkeeping,
//! and both subgroups kept by many symmetries. Cuts are drawn from random [series](super::series),
//! and the planner prices them.

use itertools::Itertools;
use rand::prelude::*;

use super::maps::{Factors, MAX_LANES};
use super::recolourings::{Conjugator, Recolourings};
use super::series::Series;
use crate::group::Perm;
use crate::group::chain::Chain;
use crate::{Control, Stop};

/// The most blocks in a row, and the most states. A longer row is not read from cache.
const MAX_BLOCKS: f64 = 65_535.0;
const MAX_ROW: f64 = 2e6;
/// Samples miss the symmetric rows, whose short classes add about so many for the square root of the rows.
const SHORT_CLASSES: f64 = 1.0;
/// How many random symmetries a series is made to keep, by turns.
const KEPT: [usize; 6] = [6, 0, 2, 6, 1, 3];
/// The tries at refining a series in the second round of turns, and the most. They double in each.
const FIRST_TRIALS: usize = 12;
const MAX_TRIALS: usize = 400;

/// Generators of groups of recolourings `H ≥ L`: a row is an orbit of `H`, and a block one of `L`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cut {
    pub(crate) row: Vec<Perm>,
    pub(crate) block: Vec<Perm>,
}

/// The sizes that decide what a cut costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowSizes {
    /// The rows of both sides, and about how many of them are stored, one of each class.
    pub(crate) rows: f64,
    pub(crate) stored: f64,
    pub(crate) sides: f64,
    /// In a row, and in a block.
    pub(crate) blocks: f64,
    pub(crate) lanes: f64,
    pub(crate) symmetries: f64,
    /// The length of the base of `H`, and the sum of its orbits.
    pub(crate) levels: f64,
    pub(crate) transversals: f64,
    /// The maps of blocks that an edge composes, and all that are tabulated.
    pub(crate) factors: f64,
    pub(crate) maps: f64,
}

/// A cut, with the positions of the symmetries that it is reduced by.
pub(crate) struct Candidate {
    pub(crate) cut: Cut,
    pub(crate) kept: Vec<usize>,
    pub(crate) sizes: RowSizes,
}

/// A subgroup that might make rows or blocks.
struct Term<'a> {
    chain: &'a Chain,
    /// For each symmetry that keeps it, how many of the samples' orbits that fixes.
    fixed: Vec<Option<usize>>,
}

impl Recolourings {
    /// How often the series of a turn is tried for a subgroup between two others.
    pub(crate) fn trials(turn: usize) -> usize {
        let doublings = (turn / KEPT.len()).checked_sub(1);
        doublings.map_or(0, |doublings| (FIRST_TRIALS << doublings.min(16)).min(MAX_TRIALS))
    }

    /// The turns after which no new cut is to be expected. A small group has few subgroups.
    pub(crate) fn worthwhile_draws(&self) -> usize {
        self.group.size() as usize + KEPT.len()
    }

    /// The length of a base, which is about the subgroups in a series.
    pub(crate) fn levels(&self) -> usize {
        self.group.levels.len()
    }

    /// The entries in the transversals of a chain, which is about what each draw has to make.
    pub(crate) fn chain_entries(&self) -> usize {
        self.points() * self.group.levels.iter().map(|level| level.orbit.len()).sum::<usize>()
    }

    /// The cuts of a random series, with and without the symmetries that keep them, of which the
    /// one that has the least `price`.
    pub(crate) fn draw<P: PartialOrd>(
        &self,
        symmetries: &[Conjugator],
        turn: usize,
        price: impl Fn(&RowSizes) -> P,
        rng: &mut impl Rng,
        control: &Control,
    ) -> Result<Option<Candidate>, Stop> {
        let kept = symmetries[1..].sample(rng, KEPT[turn % KEPT.len()]).collect();
        let mut series = Series::new(&self.group, kept, MAX_ROW, rng, control)?;
        (0..Self::trials(turn)).try_for_each(|_| series.refine(rng, control))?;
        let small = series.subgroups.iter().filter(|subgroup| subgroup.size() <= MAX_ROW);
        let terms = small.map(|subgroup| self.term(subgroup, symmetries)).collect_vec();

        let pairs = (0..terms.len()).flat_map(|row| (0..=row).map(move |block| (row, block)));
        let mut best = None;
        for (row, block) in pairs.map(|(row, block)| (&terms[row], &terms[block])) {
            let keeps = |&s: &usize| row.fixed[s].and(block.fixed[s]).is_some();
            for kept in [vec![0], (0..symmetries.len()).filter(keeps).collect()] {
                let Some(sizes) = self.sizes_of(row, block.chain, &kept) else { continue };
                let price = price(&sizes);
                if best.as_ref().is_none_or(|(least, _)| price < *least) {
                    let [row, block] =
                        [row, block].map(|own| own.chain.generators().cloned().collect());
                    best = Some((price, Candidate { cut: Cut { row, block }, kept, sizes }));
                }
            }
        }
        Ok(best.map(|(_, candidate)| candidate))
    }

    /// The sizes of `cut`, unless it is no cut of these states that all of `symmetries` keep.
    pub(crate) fn sizes(
        &self,
        cut: &Cut,
        symmetries: &[Conjugator],
        control: &Control,
    ) -> Result<Option<RowSizes>, Stop> {
        let belongs =
            |own: &Perm| own.degree() == self.points() && self.group.contains(own.clone());
        if !cut.row.iter().chain(&cut.block).all(belongs) {
            return Ok(None);
        }
        let [row, block] = [self.subgroup(&cut.row, control)?, self.subgroup(&cut.block, control)?];
        let is_kept =
            symmetries.iter().all(|symmetry| symmetry.keeps(&row) && symmetry.keeps(&block));
        if !is_kept || !row.includes(&block) || row.size() > MAX_ROW {
            return Ok(None);
        }
        let all = (0..symmetries.len()).collect_vec();
        Ok(self.sizes_of(&self.term(&row, symmetries), &block, &all))
    }

    pub(super) fn subgroup(&self, generators: &[Perm], control: &Control) -> Result<Chain, Stop> {
        Chain::new(self.points(), &generators.iter().map(Perm::cycles).collect_vec(), control)
    }

    fn term<'a>(&self, chain: &'a Chain, symmetries: &[Conjugator]) -> Term<'a> {
        let inverses = self.samples.iter().map(Perm::inverse).collect_vec();
        let fixed = |symmetry: &Conjugator| {
            let fixes = |(sample, inverse): &(&Perm, &Perm)| {
                let mut image = symmetry.image(sample.images()).collect_vec();
                self.alike.order(&mut image);
                chain.contains(Perm::trusted(image).then(inverse))
            };
            self.samples.iter().zip(&inverses).filter(fixes).count()
        };
        let others = symmetries[1..].iter().map(|own| own.keeps(chain).then(|| fixed(own)));
        Term { chain, fixed: [Some(self.samples.len())].into_iter().chain(others).collect() }
    }

    /// The sizes under the symmetries at the positions `kept`, unless they pass a limit.
    fn sizes_of(&self, row: &Term<'_>, block: &Chain, kept: &[usize]) -> Option<RowSizes> {
        let lanes = block.size();
        let blocks = row.chain.size() / lanes;
        let rows = self.states / row.chain.size();
        // Burnside's lemma, on the rows of the samples.
        let fixed: usize = kept.iter().filter_map(|&symmetry| row.fixed[symmetry]).sum();
        let order = kept.len() as f64;
        let sampled = rows * fixed as f64 / self.samples.len() as f64 / order;
        let stored = sampled
            .max(rows / order + SHORT_CLASSES * (1.0 - order.recip()) * rows.sqrt())
            .min(rows);
        if lanes > MAX_LANES as f64 || blocks > MAX_BLOCKS || stored > f64::from(u32::MAX / 2) {
            return None;
        }
        let factors = self.factors(row.chain, kept.len(), blocks)?;
        Some(RowSizes {
            rows,
            stored,
            sides: self.sides as f64,
            blocks,
            lanes,
            symmetries: kept.len() as f64,
            levels: row.chain.levels.len() as f64,
            transversals: row.chain.levels.iter().map(|level| level.orbit.len() as f64).sum(),
            factors: factors.len() as f64,
            maps: factors.maps() as f64,
        })
    }

    /// How the maps within rows of so many `blocks` are best tabulated.
    pub(super) fn factors(&self, row: &Chain, symmetries: usize, blocks: f64) -> Option<Factors> {
        let edges = self.states / row.size() / symmetries as f64 * self.backwards.len() as f64;
        let orbits = row.levels.iter().map(|level| level.orbit.len());
        Factors::new([symmetries].into_iter().chain(orbits).collect(), blocks, edges)
    }
}
