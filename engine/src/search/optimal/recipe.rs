//! How a puzzle's tables are named in the cache, so that a later run can use them without planning.

use std::io;

use itertools::Itertools;

use super::cosets::Cosets;
use super::near::Shape;
use crate::index::{Candidate, Product};
use crate::packed::hash;
use crate::puzzle::{Listed, Puzzle};
use crate::{Action, Cache, Control, Fingerprint, Table};

const NEAR: u64 = 1;
const COSETS: u64 = 2;
/// A reach is stored in these parts of a move.
const REACH_PARTS: f64 = 16.0;

/// All that is needed to read a table, or to make it again.
pub(super) enum Recipe {
    Near(Shape),
    Cosets { blurs: Vec<Vec<u64>>, reach: f64, bytes: usize },
}

impl Recipe {
    pub(super) fn cosets(index: &Product, candidate: &Candidate) -> Self {
        let blurs = candidate.blurs.iter().map(|blur| blur.words().collect()).collect();
        Self::Cosets { blurs, reach: candidate.reach, bytes: Cosets::bytes(index) }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Near(shape) => shape.bytes(),
            Self::Cosets { bytes, .. } => *bytes,
        }
    }

    fn words(&self) -> Vec<u64> {
        match self {
            Self::Near(shape) => [vec![NEAR], shape.words()].concat(),
            Self::Cosets { blurs, reach, bytes } => {
                let reach = (reach * REACH_PARTS).round() as u64;
                [vec![COSETS, *bytes as u64, reach, blurs.len() as u64], blurs.concat()].concat()
            }
        }
    }

    fn read(words: &[u64]) -> Option<Self> {
        match *words {
            [NEAR, ref shape @ ..] => Shape::read(shape).map(Self::Near),
            [COSETS, bytes, reach, count, ref blurs @ ..] => {
                let each = blurs.len().checked_div(count as usize).filter(|&each| each > 0)?;
                let blurs = blurs.chunks(each).map_into().collect();
                Some(Self::Cosets {
                    blurs,
                    reach: reach as f64 / REACH_PARTS,
                    bytes: bytes as usize,
                })
            }
            _ => None,
        }
    }
}

/// A puzzle's part of the cache.
pub(super) struct Shelf {
    cache: Option<Cache>,
    fingerprint: Fingerprint,
    name: String,
    /// Stands for the symmetries that the tables are divided by, and leads each stored recipe.
    group: u64,
    /// The tables that have not been asked for yet, smallest first.
    untried: Vec<Recipe>,
}

impl Shelf {
    pub(super) fn new(
        puzzle: &Puzzle,
        group: &[Listed],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Self {
        let facts = group.iter().cartesian_product(puzzle.core().facts().collect_vec());
        let images =
            facts.map(|(symmetry, (slot, code))| symmetry.image(puzzle.core(), slot, code));
        let group =
            hash(&images.map(|(slot, code)| (slot as u64) << 32 | u64::from(code)).collect_vec());
        let (fingerprint, metric) = (puzzle.fingerprint(), puzzle.moves().metric());
        let recipes = cache.into_iter().flat_map(|cache| cache.recipes(fingerprint, control));
        let ours = recipes.filter_map(|words| Recipe::read(words.strip_prefix(&[group])?));
        let name = format!("{}, {metric} metric", puzzle.title());
        let untried = ours.sorted_by_key(Recipe::bytes).collect();
        Self { cache: cache.cloned(), fingerprint, name, group, untried }
    }

    /// The largest table of each kind that fits `memory`, once it is within `bytes`. The smaller
    /// ones are passed over for good.
    pub(super) fn take(&mut self, bytes: f64, memory: usize) -> Vec<Recipe> {
        let within = |recipe: &Recipe| recipe.bytes() <= memory.min(bytes as usize);
        let due = self.untried.drain(..self.untried.partition_point(within)).rev();
        due.unique_by(std::mem::discriminant).collect()
    }

    /// A table of the states within this distance.
    pub(super) fn near(&mut self, depth: usize) -> Option<Recipe> {
        let deep =
            |recipe: &Recipe| matches!(recipe, Recipe::Near(shape) if shape.depth() == depth);
        Some(self.untried.remove(self.untried.iter().rposition(deep)?))
    }

    fn words(&self, recipe: &Recipe) -> Vec<u64> {
        [vec![self.group], recipe.words()].concat()
    }

    pub(super) fn load(&self, recipe: &Recipe, control: &Control) -> Option<Table> {
        self.cache.as_ref()?.load(self.fingerprint, &self.words(recipe), control)
    }

    pub(super) fn store(&self, recipe: &Recipe, contents: &str, table: &[u64]) -> io::Result<()> {
        let (title, words) = (format!("{}: {contents}", self.name), self.words(recipe));
        self.cache.iter().try_for_each(|cache| cache.store(self.fingerprint, &words, &title, table))
    }
}
