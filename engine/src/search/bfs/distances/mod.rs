//! Tables of distances from the goal: a breadth-first search whose `sweep` writes down each layer.
//!
//! Over an index the table is the `depths` of its places. Otherwise it is `keyed`.

mod depths;
mod keyed;
mod sweep;

use num_traits::ToPrimitive;

pub(super) use self::depths::DepthPlanes;
use self::depths::Depths;
use self::keyed::Keyed;
pub(super) use self::sweep::Tabulating;
use super::derived::Derived;
use super::graph::Ranked;
use super::options::Product;
use super::run::{Outcome, run};
use super::space::Space;
use super::team::Team;
use super::{BfsOptions, Method, Plan, given};
use crate::action::key_of;
use crate::index::{CosetRows, KeyIndex, Locator, MultisetIndex};
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Control, Packed, Ranking, Stop, Trivial};

/// The places whose keys are made between two looks at the limits.
const STRIDE: usize = 1 << 10;

/// What a table of distances is asked to hold.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DistanceOptions {
    /// The last distance to hold. Without one the table has every state that the goal reaches.
    pub depth: Option<usize>,
    /// Overrides the planner's choice of method.
    pub method: Option<Method>,
}

impl DistanceOptions {
    crate::setters! {
        optional with_depth(depth: usize);
        optional with_method(method: Method);
    }

    fn of_search(&self) -> BfsOptions {
        BfsOptions::default().with_depth(self.depth).with_method(self.method)
    }
}

/// What a sweep leaves.
pub(super) enum Table {
    Rows(Box<CosetRows>, Depths),
    Ranks(Depths),
    Keys(Keyed),
}

/// A table with the means to find a key in it.
enum Lookup<'a> {
    Rows(Box<Locator<'a>>, Depths),
    Ranks(Box<dyn KeyIndex + 'a>, Depths),
    Keys(Keyed),
}

/// The fewest moves that make each state of the goal. Where moves are not closed under inverse, that
/// need not be the fewest that solve it.
pub struct Distances<'a, A> {
    action: &'a A,
    lookup: Lookup<'a>,
    layers: Vec<u64>,
    plan: Plan,
    stop: Option<Stop>,
}

/// Finds the distance of every state of a permutation puzzle, by the search that [`bfs`](super::bfs)
/// would plan with the table's memory set aside.
///
/// Over an index, a state takes the bits of the greatest distance: four for `pancake:12`. A limit ends
/// the search with a table of the layers that it finished.
///
/// ```
/// use orbitry_engine::search::{DistanceOptions, distances};
/// use orbitry_engine::{Control, group::Perm, puzzle::Puzzle};
///
/// let swaps = Puzzle::builder()
///     .slots(3)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let table = distances(&swaps, &DistanceOptions::default(), &Control::default())?;
/// assert_eq!(table.get(&swaps.read_state("3 2 1")?), Some(3));
/// assert_eq!(table.layers(), [1, 2, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The method does not apply, or a limit came before the first layer.
pub fn distances<'a>(
    puzzle: &'a Puzzle,
    options: &DistanceOptions,
    control: &Control,
) -> Result<Distances<'a, Puzzle>, SearchError> {
    let options = &options.of_search();
    let outcome = tabulate(&Derived::new(puzzle, control)?, options, control)?;
    Distances::new(puzzle, outcome, |table| {
        Some(match table {
            Table::Rows(rows, depths) => Lookup::Rows(Locator::new(puzzle, *rows).into(), depths),
            Table::Ranks(depths) => Lookup::Ranks(Box::new(MultisetIndex::new(puzzle)?), depths),
            Table::Keys(keyed) => Lookup::Keys(keyed),
        })
    })
}

/// The same for any packed action, with the ranking that its author gives, if there is one.
///
/// # Errors
/// As for [`distances`], or the goal has no key.
pub fn distances_with<'a, A: Packed>(
    action: &'a A,
    ranking: Option<impl Ranking<A::State> + 'a>,
    options: &DistanceOptions,
    control: &Control,
) -> Result<Distances<'a, A>, SearchError> {
    let options = &options.of_search();
    let search = |space: &dyn Space| tabulate(space, options, control);
    let outcome = given(action, &Trivial, ranking.as_ref(), options, search)?;
    Distances::new(action, outcome, |table| match table {
        Table::Rows(..) => None,
        Table::Ranks(depths) => {
            Some(Lookup::Ranks(Box::new(Ranked { action, ranking: ranking? }), depths))
        }
        Table::Keys(keyed) => Some(Lookup::Keys(keyed)),
    })
}

fn tabulate(
    space: &dyn Space,
    options: &BfsOptions,
    control: &Control,
) -> Result<Outcome, SearchError> {
    run(space, options, Product::Distances, &Team::default(), &control.remaining())
}

impl<'a, A: Packed> Distances<'a, A> {
    fn new(
        action: &'a A,
        Outcome { plan, layers, stop, table, .. }: Outcome,
        lookup: impl FnOnce(Table) -> Option<Lookup<'a>>,
    ) -> Result<Self, SearchError> {
        let table = table.ok_or(stop.map_or(SearchError::Inconsistent, SearchError::from))?;
        // An earlier way may have counted more layers than the last one wrote down.
        let held = match &table {
            Table::Rows(_, depths) | Table::Ranks(depths) => depths.layers(),
            Table::Keys(keyed) => keyed.layers(),
        };
        let layers = layers.iter().take(held).filter_map(|layer| layer.states.to_u64()).collect();
        let (lookup, plan) = lookup(table).zip(plan).ok_or(SearchError::Inconsistent)?;
        Ok(Self { action, lookup, layers, plan, stop })
    }

    /// The number of states at each distance that the table holds.
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// How the search was run.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What ended the search, unless the table has every state that the goal reaches.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The distance of `state`, unless it is past the last layer or cannot be reached.
    pub fn get(&self, state: &A::State) -> Option<usize> {
        self.of_keys(&key_of(self.action, state)?).pop()?
    }

    /// The same for each of some [keys](Packed), end to end. It is quickest on some hundreds at a time.
    pub fn of_keys(&self, keys: &[u64]) -> Vec<Option<usize>> {
        self.lookup.depths(keys, self.action.key_words())
    }

    /// The keys of the states at a distance, end to end and in no promised order. Past the last layer
    /// there are none.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn layer(&self, depth: usize, control: &Control) -> Result<Vec<u64>, Stop> {
        let Some(&states) = self.layers.get(depth) else { return Ok(Vec::new()) };
        let words = self.action.key_words();
        // The keys are made in parts, and then joined.
        if states.saturating_mul(2 * 8 * words as u64) > control.memory() as u64 {
            return Err(Stop::Memory);
        }
        self.lookup.layer(depth, words, control)
    }
}

impl Lookup<'_> {
    fn depths(&self, keys: &[u64], words: usize) -> Vec<Option<usize>> {
        let each = keys.chunks_exact(words);
        match self {
            Lookup::Rows(locator, depths) => depths.get(&locator.locate(keys)),
            Lookup::Ranks(index, depths) => {
                depths.get(&Vec::from_iter(each.map(|key| index.find(key))))
            }
            Lookup::Keys(keyed) => each.map(|key| keyed.get(key)).collect(),
        }
    }

    fn layer(&self, depth: usize, words: usize, control: &Control) -> Result<Vec<u64>, Stop> {
        match self {
            Lookup::Rows(locator, depths) => {
                keys_at(depths, depth, |places, keys| locator.keys(places, keys), control)
            }
            Lookup::Ranks(index, depths) => {
                let unrank = |ranks: &[u64], keys: &mut Vec<u64>| {
                    for &rank in ranks {
                        let start = keys.len();
                        keys.resize(start + words, 0);
                        index.unrank(rank, &mut keys[start..]);
                    }
                };
                keys_at(depths, depth, unrank, control)
            }
            Lookup::Keys(keyed) => Ok(keyed.layer(depth).to_vec()),
        }
    }
}

/// The keys that `append` makes of the places at `depth`.
fn keys_at(
    depths: &Depths,
    depth: usize,
    append: impl Fn(&[u64], &mut Vec<u64>) + Sync,
    control: &Control,
) -> Result<Vec<u64>, Stop> {
    depths.layer(depth, |places| {
        let mut keys = Vec::new();
        for places in places.chunks(STRIDE) {
            control.check()?;
            append(places, &mut keys);
        }
        keys.shrink_to_fit();
        Ok(keys)
    })
}
