//! The subgroups that make rows and blocks, and the search for good ones.
//!
//! A good cut has blocks that nearly fill a vector, rows long enough to pay for their bookkeeping,
//! and both subgroups kept by many symmetries. Bases that follow the orbits of some symmetries
//! pass through such subgroups, so those are what is tried. The planner prices what is found.

use std::ops::Range;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;

use super::sifter::{Conjugator, MAX_LEVELS};
use crate::group::Perm;
use crate::group::chain::{Chain, Level};
use crate::puzzle::{Core, Puzzle};
use crate::{Action, Control, Stop};

/// The most elements in a block: the bits that one byte shuffle can draw from.
const MAX_LANES: f64 = 128.0;
/// The most entries in the tables that multiply the elements of a row.
const MAX_ROW_TABLES: f64 = 4e6;
/// Rows tried, to see how many a symmetry class has.
const SAMPLES: usize = 4;
/// How many random symmetries a base follows, by turns.
const FOLLOWED: [usize; 5] = [2, 1, 3, 0, 2];

/// A chain `G ≥ H ≥ L`: a row is a coset of `H`, and a block a coset of `L`.
///
/// `H` fixes the first `row_level` objects of the base, and `L` the first `block_level`. The
/// objects are the core's points, and then its twisted slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    pub(crate) base: Vec<usize>,
    pub(crate) row_level: usize,
    pub(crate) block_level: usize,
}

/// The sizes that decide what a cut costs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) rows: f64,
    /// The rows that are stored, one of each class, roughly.
    pub(crate) stored: f64,
    /// In a row, and in a block.
    pub(crate) blocks: f64,
    pub(crate) lanes: f64,
    pub(crate) symmetries: f64,
    /// The length of the base.
    pub(crate) levels: f64,
}

/// A cut, with the positions of the symmetries that it is reduced by.
pub(crate) struct Candidate {
    pub(crate) cut: Cut,
    pub(crate) kept: Vec<usize>,
    pub(crate) shape: Shape,
}

/// The group of a puzzle whose states are its elements, ready to be cut.
pub(crate) struct Cutter<'a> {
    core: &'a Core,
    chain: Chain,
    /// The inverses of the searched moves.
    pub(super) backwards: Vec<Perm>,
}

impl<'a> Cutter<'a> {
    /// Gives `None` if the group is too large to number. The goal's stabiliser in the core's group
    /// must be trivial.
    pub(crate) fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        let core = puzzle.core();
        let on_objects = |&m| with_slots(core, &core.perm(puzzle, m));
        let degree = with_slots(core, &Perm::identity(core.points())).degree();
        let generators = puzzle.moves().basic().iter().map(|m| on_objects(m).cycles());
        let chain = Chain::new(degree, &generators.collect_vec(), control)?;
        if chain.order().bits() as usize > MAX_LEVELS {
            return Ok(None);
        }
        let backwards = puzzle.moves().searched().iter().map(|m| on_objects(m).inverse()).collect();
        Ok(Some(Self { core, chain, backwards }))
    }

    /// The entries in the transversals of a chain, which is about what each draw has to make.
    pub(crate) fn chain_entries(&self) -> usize {
        self.chain.degree * self.chain.levels.iter().map(|level| level.orbit.len()).sum::<usize>()
    }

    /// The identity, and then `others`, which act on the core's points.
    pub(crate) fn conjugators(&self, others: &[Perm]) -> Vec<Conjugator> {
        let identity = Perm::identity(self.core.points());
        let all = [&identity].into_iter().chain(others);
        all.map(|points| Conjugator::new(with_slots(self.core, points))).collect()
    }

    /// Each way to cut the chain of a random base, with and without the symmetries that it allows.
    pub(crate) fn draw(
        &self,
        symmetries: &[Conjugator],
        turn: usize,
        rng: &mut impl Rng,
        control: &Control,
    ) -> Result<Vec<Candidate>, Stop> {
        let base = self.random_base(symmetries, FOLLOWED[turn % FOLLOWED.len()], rng);
        Ok(candidates(&self.chain.rebase(&base, control)?, symmetries, rng))
    }

    /// The shape of `cut`, unless it is no cut of this group that all of `symmetries` keep.
    pub(crate) fn shape(
        &self,
        cut: &Cut,
        symmetries: &[Conjugator],
        rng: &mut impl Rng,
        control: &Control,
    ) -> Result<Option<Shape>, Stop> {
        let all = candidates(&self.chain_along(cut, control)?, symmetries, rng);
        let same = all.iter().find(|own| own.cut == *cut && own.kept.len() == symmetries.len());
        Ok(same.map(|own| own.shape))
    }

    /// The chain whose base starts as that of `cut` does.
    pub(super) fn chain_along(&self, cut: &Cut, control: &Control) -> Result<Chain, Stop> {
        let base = cut.base.iter().copied().chain(0..self.chain.degree).unique();
        self.chain.rebase(&base.collect_vec(), control)
    }

    /// All the objects, by the orbits of a few random symmetries, slots tending to come first.
    fn random_base(&self, symmetries: &[Conjugator], few: usize, rng: &mut impl Rng) -> Vec<usize> {
        let degree = self.chain.degree;
        let mut orbits = UnionFind::new(degree);
        for symmetry in symmetries.sample(rng, few) {
            for object in 0..degree {
                orbits.union(object, symmetry.there.image(object));
            }
        }
        let lead = rng.random_range(0.0..2.0);
        let delay = |object| if object < self.core.points() { lead } else { 0.0 };
        let turns = (0..degree).map(|object| rng.random::<f64>() + delay(object)).collect_vec();
        let turn = |object: &usize| turns[orbits.find(*object)];
        (0..degree).sorted_by(|a, b| turn(a).total_cmp(&turn(b))).collect()
    }
}

/// Extends a permutation of the core's points to its twisted slots, as points of their own. Fixing
/// a slot but not its twist gives a chain finer steps.
fn with_slots(core: &Core, points: &Perm) -> Perm {
    let mut images = (0..core.points()).map(|point| points.image(point)).collect_vec();
    let twisted = (0..core.len()).filter(|&slot| core.part(slot).twists > 1);
    let firsts = twisted.map(|slot| core.first_point(slot)).collect_vec();
    let object = |point| core.points() + firsts.partition_point(|&first| first <= point) - 1;
    images.extend(firsts.iter().map(|&first| object(points.image(first))));
    Perm::trusted(images.into_iter().map(|image| image as u32))
}

/// For each subgroup of a chain, down to the trivial one, whether each symmetry keeps it.
///
/// Each is all that fixes its fixed points, so keeping them is keeping it.
fn keepers(chain: &Chain, symmetries: &[Conjugator]) -> Vec<Vec<bool>> {
    let mut moved = vec![false; chain.degree];
    let mut keepers = vec![vec![true; symmetries.len()]];
    for level in chain.levels.iter().rev() {
        for (object, generator) in (0..chain.degree).cartesian_product(&level.generators) {
            moved[object] |= generator.image(object) != object;
        }
        let keeps = |s: &Conjugator| (0..chain.degree).all(|o| moved[o] == moved[s.there.image(o)]);
        keepers.push(symmetries.iter().map(keeps).collect());
    }
    keepers.reverse();
    keepers
}

/// Each way to cut a chain, with and without symmetries.
fn candidates(chain: &Chain, symmetries: &[Conjugator], rng: &mut impl Rng) -> Vec<Candidate> {
    let base = chain.levels.iter().map(Level::base).collect_vec();
    let depth = base.len();
    let count = |levels: Range<usize>| {
        chain.levels[levels].iter().map(|level| level.orbit.len() as f64).product::<f64>()
    };
    let keepers = keepers(chain, symmetries);
    let samples = (0..SAMPLES).map(|_| chain.random(rng)).collect_vec();
    let mut found = Vec::new();
    for block_level in (0..=depth).filter(|&level| count(level..depth) <= MAX_LANES) {
        for row_level in 0..=block_level {
            let rows = count(0..row_level);
            let blocks = count(row_level..block_level);
            let lanes = count(block_level..depth);
            if rows > f64::from(u32::MAX) || blocks * (blocks + lanes) > MAX_ROW_TABLES {
                continue;
            }
            let cut = Cut { base: base.clone(), row_level, block_level };
            let levels = depth as f64;
            let plain = Shape { rows, stored: rows, blocks, lanes, symmetries: 1.0, levels };
            found.push(Candidate { cut: cut.clone(), kept: vec![0], shape: plain });

            let keeps_both = |&s: &usize| keepers[row_level][s] && keepers[block_level][s];
            let kept = (0..symmetries.len()).filter(keeps_both).collect_vec();
            if kept.len() > 1 {
                // Burnside's lemma, on the rows of the samples.
                let fixing = samples.iter().cartesian_product(&kept).filter(|&(sample, &s)| {
                    let conjugate = symmetries[s].of(|point| sample.image(point));
                    base[..row_level].iter().all(|&point| conjugate(point) == sample.image(point))
                });
                let stored = rows * fixing.count() as f64 / (SAMPLES * kept.len()) as f64;
                let shape = Shape { stored, symmetries: kept.len() as f64, ..plain };
                found.push(Candidate { cut, kept, shape });
            }
        }
    }
    found
}
