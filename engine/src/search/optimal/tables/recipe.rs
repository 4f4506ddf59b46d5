//! How a puzzle's tables are named in the cache, so that a later run can use them without planning.
//!
//! A *recipe* is the planner's choice as words. These are part of the file format:
//!
//! | Table | Words, after the hash of the symmetries |
//! |---|---|
//! | perimeter | 1; its last layer, all its layers and their growth, as floats; where each filter starts |
//! | pattern database | 2; its bytes; its forecast horizon; the number of abstractions; their classes |

use std::io;

use itertools::{Itertools, iproduct};

use super::perimeter::FilterSizes;
use crate::index::Candidate;
use crate::packed::hash;
use crate::puzzle::{Listed, Puzzle};
use crate::{Action, Cache, Control, Fingerprint, Table};

const PERIMETER: u64 = 1;
const DATABASE: u64 = 2;
/// A horizon is stored in these parts of a move.
const HORIZON_PARTS: f64 = 16.0;

/// All that is needed to read a table, or to make it again.
#[derive(Clone)]
pub(crate) enum Recipe {
    Perimeter(FilterSizes),
    Database { abstractions: Vec<Vec<u64>>, horizon: f64, bytes: usize },
}

/// A table on its way to the cache.
pub(crate) struct Stored<'a> {
    pub(super) recipe: Recipe,
    /// What it holds, for its title.
    pub(super) contents: String,
    pub(super) words: &'a [u64],
}

impl Recipe {
    pub(super) fn database(candidate: &Candidate, bytes: usize) -> Self {
        let abstractions = candidate.abstractions.iter().map(|own| own.words().collect()).collect();
        Self::Database { abstractions, horizon: candidate.horizon, bytes }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Perimeter(sizes) => sizes.bytes(),
            Self::Database { bytes, .. } => *bytes,
        }
    }

    /// The horizon that was forecast.
    pub(super) fn horizon(&self) -> f64 {
        match self {
            Self::Perimeter(sizes) => sizes.depth() as f64,
            Self::Database { horizon, .. } => *horizon,
        }
    }

    fn words(&self) -> Vec<u64> {
        match self {
            Self::Perimeter(sizes) => [vec![PERIMETER], sizes.words()].concat(),
            Self::Database { abstractions, horizon, bytes } => {
                let horizon = (horizon * HORIZON_PARTS).round() as u64;
                let head = vec![DATABASE, *bytes as u64, horizon, abstractions.len() as u64];
                [head, abstractions.concat()].concat()
            }
        }
    }

    fn read(words: &[u64]) -> Option<Self> {
        match *words {
            [PERIMETER, ref sizes @ ..] => FilterSizes::read(sizes).map(Self::Perimeter),
            [DATABASE, bytes, horizon, count, ref classes @ ..] => {
                let each = classes.len().checked_div(count as usize).filter(|&each| each > 0)?;
                Some(Self::Database {
                    abstractions: classes.chunks(each).map_into().collect(),
                    horizon: horizon as f64 / HORIZON_PARTS,
                    bytes: bytes as usize,
                })
            }
            _ => None,
        }
    }
}

/// A puzzle's part of the cache.
pub(crate) struct CachedTables {
    cache: Cache,
    fingerprint: Fingerprint,
    /// What each title starts with.
    name: String,
    /// Stands for the symmetries that the tables are reduced by, and leads each stored recipe.
    group: u64,
    /// The tables that have not been asked for yet, smallest first.
    untried: Vec<Recipe>,
}

impl CachedTables {
    pub(crate) fn new(puzzle: &Puzzle, group: &[Listed], cache: &Cache, control: &Control) -> Self {
        let group = hash_of_group(puzzle, group);
        let fingerprint = puzzle.fingerprint();
        let recipes = cache.recipes(fingerprint, control).into_iter();
        let ours = recipes.filter_map(|words| Recipe::read(words.strip_prefix(&[group])?));
        let untried = ours.sorted_by_key(Recipe::bytes).collect();
        let name = format!("{}, {} metric", puzzle.title(), puzzle.moves().metric());
        Self { cache: cache.clone(), fingerprint, name, group, untried }
    }

    /// The largest table of each kind that has at most `bytes`. The smaller ones are passed over for
    /// good.
    pub(crate) fn take_within(&mut self, bytes: usize) -> Vec<Recipe> {
        let within = self.untried.partition_point(|recipe| recipe.bytes() <= bytes);
        self.untried.drain(..within).rev().unique_by(std::mem::discriminant).collect()
    }

    /// The largest perimeter of this depth. Its recipe cannot be known until it is filled.
    pub(crate) fn perimeter(&self, depth: usize) -> Option<&Recipe> {
        let mut recipes = self.untried.iter();
        recipes.rfind(|recipe| matches!(recipe, Recipe::Perimeter(sizes) if sizes.depth() == depth))
    }

    /// The table's words, if they are whole and as many as its recipe says.
    pub(crate) fn load(&self, recipe: &Recipe, control: &Control) -> Option<Table> {
        let table = self.cache.load(self.fingerprint, &self.words(recipe), control)?;
        (table.len() * 8 == recipe.bytes()).then_some(table)
    }

    pub(crate) fn store(&self, Stored { recipe, contents, words }: &Stored<'_>) -> io::Result<()> {
        let title = format!("{}: {contents}", self.name);
        self.cache.store(self.fingerprint, &self.words(recipe), &title, words)
    }

    fn words(&self, recipe: &Recipe) -> Vec<u64> {
        [vec![self.group], recipe.words()].concat()
    }
}

/// The hash of what each symmetry does to each code in each slot.
fn hash_of_group(puzzle: &Puzzle, group: &[Listed]) -> u64 {
    let core = puzzle.core();
    let images = iproduct!(group, core.facts().collect_vec()).map(|(symmetry, (slot, code))| {
        let (slot, code) = symmetry.image(core, slot, code);
        (slot as u64) << 32 | u64::from(code)
    });
    hash(&images.collect_vec())
}
