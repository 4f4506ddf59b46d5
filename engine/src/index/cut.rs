//! Chooses the subgroups that make rows and blocks, by trying bases and costing each way to cut.
//!
//! A good cut has blocks that nearly fill a vector, rows long enough to pay for their bookkeeping,
//! and both subgroups kept by many symmetries. Bases that follow the orbits of some symmetries
//! pass through such subgroups, so those are what is tried.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rand::prelude::*;

use super::sifter::{Conjugator, MAX_LEVELS, Sifter};
use crate::group::chain::Chain;
use crate::group::{Perm, random};
use crate::puzzle::{Core, Puzzle};
use crate::{Action, Control, Stop};

/// The most elements in a block: the bits that one byte shuffle can draw from.
pub(super) const MAX_LANES: usize = 128;
/// The most entries in the table of products within a row.
const MAX_PRODUCTS: f64 = 4e6;
/// Rows tried, to see how many a symmetry class has.
const SAMPLES: usize = 4;

/// A chain `G ≥ H ≥ L`: a row is a coset of `H`, and a block a coset of `L`.
pub(crate) struct Cut {
    pub(super) sifter: Sifter,
    /// The first level of `H`, and of `L`.
    pub(super) row_level: usize,
    pub(super) block_level: usize,
    /// The symmetries that keep both, the identity first.
    pub(super) symmetries: Vec<Conjugator>,
    /// The inverses of the searched moves.
    pub(super) backwards: Vec<Perm>,
    /// Estimates of the whole search.
    pub(crate) seconds: f64,
    pub(crate) bytes: f64,
}

impl Cut {
    /// The quickest cut that was found to fit in memory, for a search of about `layers` layers. The
    /// goal's stabiliser in the core's group must be trivial. `symmetries` act on the core's points.
    pub(crate) fn choose(
        puzzle: &Puzzle,
        symmetries: &[&Perm],
        layers: f64,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let core = puzzle.core();
        let on_objects = |m| with_slots(core, &core.perm(puzzle, m));
        let backwards =
            puzzle.moves().searched().iter().map(|&m| on_objects(m).inverse()).collect_vec();
        let identity = with_slots(core, &Perm::identity(core.points()));
        let degree = identity.degree();
        let others = symmetries.iter().skip(1).map(|points| with_slots(core, points));
        let symmetries = [identity].into_iter().chain(others).map(Conjugator::new).collect_vec();
        let generators =
            puzzle.moves().basic().iter().map(|&m| on_objects(m).cycles()).collect_vec();
        let chain = Chain::new(degree, &generators, control)?;
        if chain.levels.len() > MAX_LEVELS || chain.order().bits() as usize > MAX_LEVELS {
            return Ok(None);
        }
        let (mut rng, mut best) = (random::seeded(), None::<Self>);
        let moves = backwards.len() as f64;
        // Trying stops once it has cost a tenth of the best search, by a rough count of its steps.
        let one_try = 2e-8 * (degree * (chain.levels.len() * 20 + symmetries.len() * 2)) as f64;
        for attempt in 1..=200 {
            let base = base(core.points(), &symmetries, attempt, &mut rng);
            let sifter = Sifter::new(chain.rebase(&base, control)?);
            let fits = cuts(&sifter, &symmetries, moves, layers, &mut rng).into_iter();
            let fits = fits.filter(|cut| cut.bytes <= control.memory() as f64);
            let found = fits.min_by(|a, b| a.seconds.total_cmp(&b.seconds));
            if let Some(cut) = found.filter(|c| best.as_ref().is_none_or(|b| c.seconds < b.seconds))
            {
                let Costed { row_level, block_level, kept, seconds, bytes } = cut;
                let symmetries = kept.into_iter().map(|index| symmetries[index].clone()).collect();
                let backwards = backwards.clone();
                best = Some(Self {
                    sifter,
                    row_level,
                    block_level,
                    symmetries,
                    backwards,
                    seconds,
                    bytes,
                });
            }
            if best.as_ref().is_some_and(|best| f64::from(attempt) * one_try * 10.0 > best.seconds)
            {
                break;
            }
        }
        Ok(best)
    }

    /// The order of the group that the rows are reduced by.
    pub(crate) fn symmetries(&self) -> usize {
        self.symmetries.len()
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

/// All the objects, by the orbits of a few random symmetries, slots tending to come first.
fn base(points: usize, symmetries: &[Conjugator], attempt: u32, rng: &mut impl Rng) -> Vec<usize> {
    let degree = symmetries[0].there.degree();
    let mut orbits = UnionFind::new(degree);
    for symmetry in symmetries.sample(rng, [2, 2, 1, 3, 0][attempt as usize % 5]) {
        for object in 0..degree {
            orbits.union(object, symmetry.there.image(object));
        }
    }
    let lead = rng.random_range(0.0..2.0);
    let turns = (0..degree)
        .map(|o| rng.random::<f64>() + if o < points { lead } else { 0.0 })
        .collect_vec();
    let turn = |object: &usize| turns[orbits.find(*object)];
    (0..degree).sorted_by(|a, b| turn(a).total_cmp(&turn(b))).collect()
}

/// A place to cut one chain, with the positions of the symmetries that it keeps.
struct Costed {
    row_level: usize,
    block_level: usize,
    kept: Vec<usize>,
    seconds: f64,
    bytes: f64,
}

/// Each way to cut a chain, with and without symmetries, for a search by so many moves and layers.
fn cuts(
    sifter: &Sifter,
    symmetries: &[Conjugator],
    moves: f64,
    layers: f64,
    rng: &mut impl Rng,
) -> Vec<Costed> {
    let (depth, chain) = (sifter.depth(), &sifter.chain);
    // Each subgroup of the chain is all that fixes its fixed points, so keeping them is keeping it.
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

    let samples = (0..SAMPLES).map(|_| chain.random(rng)).collect_vec();
    let mut found = Vec::new();
    for block_level in (0..=depth).filter(|&level| sifter.count(level..depth) <= MAX_LANES) {
        for row_level in 0..=block_level {
            let shape =
                [0..row_level, row_level..block_level, block_level..depth].map(|l| sifter.count(l));
            let [rows, blocks, lanes] = shape.map(|count| count as f64);
            if rows > f64::from(u32::MAX) || blocks * (blocks + lanes) > MAX_PRODUCTS {
                continue;
            }
            let kept =
                (0..symmetries.len()).filter(|&s| keepers[row_level][s] && keepers[block_level][s]);
            let kept = kept.collect_vec();
            let fixing = samples.iter().cartesian_product(&kept[1..]).filter(|&(sample, &s)| {
                let conjugate = symmetries[s].of(|point| sample.image(point));
                sifter.number(0..row_level, conjugate)
                    == sifter.number(0..row_level, |p| sample.image(p))
            });
            let stabiliser = 1.0 + fixing.count() as f64 / SAMPLES as f64;
            for (kept, classes) in
                [(vec![0], rows), (kept.clone(), rows * stabiliser / kept.len() as f64)]
            {
                let (edges, order) = (classes.max(1.0) * moves, kept.len() as f64);
                let (products, chunks) =
                    ((blocks * lanes).min(edges) * blocks, (lanes / 32.0).ceil());
                let (reduced, threads) =
                    (f64::from(kept.len() > 1), rayon::current_num_threads() as f64);
                let sweep = edges * (blocks * (1.2 + 0.4 * chunks + 0.8 * reduced) + 12.0) * layers;
                let tables =
                    products * 2.0 + (blocks + lanes).powi(2) * 25.0 + order * lanes * lanes * 2.0;
                let nanoseconds = (sweep + edges * 90.0) / threads + rows * reduced * 50.0 + tables;
                let bytes = classes * (blocks * chunks * 8.0 + 16.0)
                    + edges * 12.0
                    + products * 4.0
                    + rows * reduced * 8.0
                    + order * lanes * chunks * 64.0;
                if products <= MAX_PRODUCTS {
                    found.push(Costed {
                        row_level,
                        block_level,
                        kept,
                        seconds: nanoseconds * 1e-9,
                        bytes,
                    });
                }
            }
        }
    }
    found
}
