//! What jobs give back. Each report serialises to the JSON that the command line prints, in which
//! counts are strings of digits, since they pass 2^53.

use std::fmt::Display;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{self, Solution};
use orbitry_engine::{CacheEntry, Control, Metric, Move, Moves, group};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

pub use super::sequences::{Algorithm, Algorithms, Description, Scramble};
use crate::{Instance, Result, Transporter};

pub(super) fn text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn text_if_known<S: Serializer>(value: &Option<impl Display>, to: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(ToString::to_string).serialize(to)
}

fn texts<T: Display>(values: &[T]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}

pub(super) fn names(moves: &Moves, word: &[Move]) -> Vec<String> {
    word.iter().map(|&m| moves.name(m)).collect()
}

/// A puzzle's size, pieces and moves. What is not known is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The name that its definition gives.
    pub name: Option<String>,
    /// The order of the group that the searched moves generate.
    #[serde(serialize_with = "text_if_known")]
    pub group_order: Option<BigUint>,
    /// The number of states that they reach from the goal.
    #[serde(serialize_with = "text_if_known")]
    pub states: Option<BigUint>,
    /// The order of the group of symmetries, as it acts on those states, without inversion.
    #[serde(serialize_with = "text_if_known")]
    pub symmetries: Option<BigUint>,
    /// Whether each state has an inverse at the same distance.
    pub inversion: Option<bool>,
    /// What one move is.
    #[serde(serialize_with = "text")]
    pub metric: Metric,
    /// The moves whose powers are searched.
    pub generators: Vec<String>,
    /// The same, with their orders.
    pub orders: Vec<MoveOrder>,
    /// The piece sets of a permutation puzzle.
    pub sets: Vec<Set>,
}

/// A move, and its order if it has one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveOrder {
    /// Its name.
    pub name: String,
    /// Its order.
    #[serde(serialize_with = "text_if_known")]
    pub order: Option<u64>,
}

/// A set of pieces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Set {
    /// Its name.
    pub name: String,
    /// How many pieces it has.
    pub size: usize,
    /// How many ways each can be twisted.
    pub twists: usize,
}

impl Info {
    /// What needs no computing.
    pub(crate) fn declared(moves: &Moves, puzzle: Option<&Puzzle>) -> Self {
        let order = |&m: &Move| MoveOrder { name: moves.name(m), order: moves.order(m) };
        let sets = puzzle.into_iter().flat_map(Puzzle::sets);
        let sets =
            sets.map(|set| Set { name: set.name().into(), size: set.size(), twists: set.twists() });
        Self {
            name: puzzle.and_then(Puzzle::name).map(Into::into),
            group_order: None,
            states: None,
            symmetries: None,
            inversion: None,
            metric: moves.metric(),
            generators: names(moves, moves.basic()),
            orders: moves.basic().iter().map(order).collect(),
            sets: sets.collect(),
        }
    }
}

/// A sequence that has been replayed and seen to solve a state. It prints as its moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The moves, by name.
    pub moves: Vec<String>,
    /// How many of them cost something: all but the free ones.
    pub length: usize,
    /// Whether no shorter sequence exists.
    pub optimal: bool,
    /// The moves, as the puzzle takes them.
    #[serde(skip)]
    pub word: Vec<Move>,
}

impl Answer {
    pub(crate) fn new(moves: &Moves, solution: Solution) -> Self {
        let Solution { moves: word, length, optimal, .. } = solution;
        Self { moves: names(moves, &word), length, optimal, word }
    }

    /// A solution that is known to be shortest only if it is empty.
    pub(crate) fn unproved(moves: &Moves, word: Vec<Move>) -> Self {
        Self { moves: names(moves, &word), length: word.len(), optimal: word.is_empty(), word }
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.moves.iter().format(" ").fmt(f)
    }
}

/// A shortened sequence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sequence {
    /// The moves, by name.
    pub moves: Vec<String>,
    /// How many there are.
    pub length: usize,
    /// The moves, as the puzzle takes them.
    #[serde(skip)]
    pub word: Vec<Move>,
}

impl Sequence {
    pub(crate) fn new(moves: &Moves, word: Vec<Move>) -> Self {
        Self { moves: names(moves, &word), length: word.len(), word }
    }
}

/// The outcome of a breadth-first search.
#[derive(Serialize)]
pub struct Growth<'a> {
    metric: String,
    generators: Vec<String>,
    plan: String,
    symmetries_used: Option<String>,
    inversion_used: bool,
    layers: Vec<String>,
    total: String,
    complete: bool,
    diameter: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    classes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    antipodes: Option<Antipodes<'a>>,
}

impl<'a> Growth<'a> {
    /// The report of a search of `puzzle` under `options`.
    pub fn new(
        puzzle: &'a dyn Instance,
        options: &search::BfsOptions,
        growth: &'a search::Growth,
    ) -> Self {
        let moves = puzzle.moves();
        Self {
            metric: moves.metric().to_string(),
            generators: names(moves, moves.basic()),
            plan: growth.plan.to_string(),
            symmetries_used: growth.plan.symmetries.as_ref().map(ToString::to_string),
            inversion_used: growth.plan.inversion,
            layers: texts(&growth.layers),
            total: growth.total().to_string(),
            complete: growth.complete,
            diameter: growth.diameter(),
            classes: growth.classes.as_deref().map(texts),
            antipodes: (options.antipodes > 0).then_some(Antipodes(puzzle, &growth.antipodes)),
        }
    }
}

/// What a breadth-first search is expected to take. In a cluster, the bytes are each rank's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// How it would be run, and why.
    pub plan: String,
    /// The bytes of memory.
    #[serde(serialize_with = "text")]
    pub memory: u128,
    /// The bytes in its folder.
    #[serde(serialize_with = "text")]
    pub disk: u128,
    /// The time.
    pub seconds: f64,
    /// Whether it can finish within the memory limit and the folder's free space.
    pub fits: bool,
}

impl From<&search::Plan> for Estimate {
    fn from(plan: &search::Plan) -> Self {
        let search::Plan { bytes, disk, seconds, fits, .. } = *plan;
        Self { plan: plan.to_string(), memory: bytes as u128, disk: disk as u128, seconds, fits }
    }
}

/// There may be millions, so each is written out only as it is serialised.
struct Antipodes<'a>(&'a dyn Instance, &'a [Vec<Move>]);

impl Serialize for Antipodes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.1.len()))?;
        for word in self.1 {
            list.serialize_element(&Antipode::new(self.0, word).map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

/// A state of the last layer, and the moves that take the goal to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Antipode {
    /// The state.
    pub state: String,
    /// The moves, by name.
    pub moves: Vec<String>,
}

impl Antipode {
    /// Writes out one of the antipodes of a search of `puzzle`. It was found within the limits, so it
    /// is written even if they have run out since.
    ///
    /// # Errors
    /// A move is illegal.
    pub fn new(puzzle: &dyn Instance, word: &[Move]) -> Result<Self> {
        let state = puzzle.apply(None, word, &Control::default())?;
        Ok(Self { state, moves: names(puzzle.moves(), word) })
    }
}

/// How many states there are, and how many classes of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The states.
    #[serde(serialize_with = "text")]
    pub total: BigUint,
    /// The classes.
    #[serde(serialize_with = "text")]
    pub classes: BigUint,
}

impl From<group::Count> for Count {
    fn from(count: group::Count) -> Self {
        Self { total: count.total, classes: count.classes }
    }
}

/// A canonical form, with the way to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// The form.
    pub canonical: String,
    /// Moves that turn the state into it, unless the group is not that of the moves.
    pub moves: Option<Vec<String>>,
    /// The order of the state's stabiliser.
    #[serde(serialize_with = "text")]
    pub stabiliser: BigUint,
}

impl Witness {
    /// Names the moves of `witness`.
    pub fn new(moves: &Moves, witness: crate::Witness) -> Self {
        let moves = witness.moves.map(|word| names(moves, &word));
        Self { canonical: witness.canonical, moves, stabiliser: witness.stabiliser }
    }
}

/// Whether two states lie in one class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Equivalence {
    /// Whether they do.
    pub equivalent: bool,
    /// Moves that turn the first into the second, if the group is that of the moves.
    pub moves: Option<Vec<String>>,
}

impl Equivalence {
    /// Names the moves of what [`Canon::transporter`](crate::Canon::transporter) found.
    pub fn new(moves: &Moves, way: Option<Transporter>) -> Self {
        let equivalent = way.is_some();
        Self { equivalent, moves: way.and_then(|way| way.moves).map(|word| names(moves, &word)) }
    }
}

/// A table in the cache.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The path of its file.
    pub file: String,
    /// The size of the file.
    pub bytes: u64,
    /// What it holds, in words, or what is wrong with it.
    pub title: String,
}

impl From<CacheEntry> for Table {
    fn from(entry: CacheEntry) -> Self {
        Self { file: entry.path.display().to_string(), bytes: entry.bytes, title: entry.title }
    }
}
