//! Generators, their powers, and the metrics that say which powers count as one move.

mod brackets;
mod error;
mod generator;
mod metric;
mod notation;
mod sequence;
mod shorthand;
mod spelling;

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};
use itertools::Itertools;
use num_integer::Integer;

pub use self::error::MoveError;
pub use self::generator::Generator;
use self::generator::Powers;
pub use self::metric::Metric;
use self::shorthand::Expansion;
pub use self::shorthand::Shorthand;

/// A power of a generator: `R`, `R2` or `R'`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    /// The generator's position in its [`Moves`].
    pub generator: u32,
    /// How many times it is applied; negative for its inverse.
    pub power: i32,
}

impl Move {
    /// The `power`-th power of the generator at position `generator`.
    pub const fn new(generator: usize, power: i32) -> Self {
        Self { generator: generator as u32, power }
    }
}

/// A puzzle's generators, and the moves that a search makes with them.
///
/// ```
/// use orbitry_engine::{Generator, Metric, Moves};
///
/// let faces = ["U", "R"].map(|name| Generator::cyclic(name, 4));
/// let moves = Moves::new(faces, Metric::Turn)?;
/// assert_eq!(moves.write(moves.searched()), "U U2 U' R R2 R'");
///
/// let fewer = moves.select(Some(&moves.parse_list("U,R2")?), Metric::Step)?;
/// assert_eq!(fewer.write(fewer.searched()), "U U' R2");
/// # Ok::<(), orbitry_engine::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    generators: Vec<Generator>,
    shorthands: Arc<[Expansion]>,
    /// The number of each generator and shorthand.
    by_name: HashMap<String, u32>,
    metric: Metric,
    basic: Vec<Move>,
    searched: Vec<Move>,
    undirected: bool,
}

impl Moves {
    /// The most generators, and the most searched moves after powers.
    pub const MAX_MOVES: usize = 1 << 17;
    /// The most bytes in a generator's name.
    pub const MAX_NAME: usize = 64;
    /// The most moves that a written sequence may expand to.
    pub const MAX_LENGTH: usize = 10_000_000;
    /// The deepest nesting of brackets in a written sequence.
    pub const MAX_NESTING: usize = 100;

    /// The moves that `metric` makes of `generators`.
    ///
    /// # Errors
    /// A name is unusable or repeated, or there are too many moves.
    pub fn new(
        generators: impl IntoIterator<Item = Generator>,
        metric: Metric,
    ) -> Result<Self, MoveError> {
        let generators = generators.into_iter().take(Self::MAX_MOVES + 1).collect_vec();
        if generators.len() > Self::MAX_MOVES {
            return Err(MoveError::TooMany);
        }
        let mut by_name = HashMap::new();
        for (index, Generator { name, .. }) in generators.iter().enumerate() {
            Self::check_name(name)?;
            if by_name.insert(name.clone(), index as u32).is_some() {
                return Err(MoveError::Duplicate(name.clone()));
            }
        }
        let mut opposites = generators.iter().filter_map(|g| g.opposite.as_ref());
        if let Some(name) = opposites.find(|name| !by_name.contains_key(*name)) {
            return Err(MoveError::BadName(name.clone()));
        }
        let basic = generators.iter().positions(|g| !g.input_only).map(|g| Move::new(g, 1));
        let basic = basic.collect();
        let (shorthands, searched) = Default::default();
        Self { generators, shorthands, by_name, metric, basic, searched, undirected: true }
            .with_powers()
    }

    pub(crate) fn check_name(name: &str) -> Result<(), MoveError> {
        // With no `^` in any name, every power has a spelling that no other name hides.
        let reserved = |c: char| c.is_whitespace() || c.is_control() || c == '^';
        if name.contains(reserved) || !(1..=Self::MAX_NAME).contains(&name.len()) {
            return Err(MoveError::BadName(name.chars().take(Self::MAX_NAME).collect()));
        }
        Ok(())
    }

    /// The same generators, searched in `metric` and from the moves `basic` if they are given.
    ///
    /// # Errors
    /// There are too many moves after powers, or one of `basic` is not a move of these generators.
    pub fn select(&self, basic: Option<&[Move]>, metric: Metric) -> Result<Self, MoveError> {
        let basic = basic.unwrap_or(&self.basic).iter().copied().unique().collect_vec();
        if let Some(m) = basic.iter().find(|m| m.generator as usize >= self.generators.len()) {
            return Err(self.unknown(&self.name(*m)));
        }
        Self { metric, basic, ..self.clone() }.with_powers()
    }

    /// The same generators, each with the smaller order that `order` may know for it.
    pub(crate) fn with_orders(
        &self,
        order: impl Fn(usize) -> Option<u64>,
    ) -> Result<Self, MoveError> {
        let mut moves = self.clone();
        for (index, generator) in moves.generators.iter_mut().enumerate() {
            generator.powers = order(index).map_or(generator.powers, Powers::Cyclic);
        }
        moves.with_powers()
    }

    fn with_powers(mut self) -> Result<Self, MoveError> {
        let all = self.basic.iter().flat_map(|&m| self.powers_of(m));
        self.searched = all.unique().take(Self::MAX_MOVES + 1).collect();
        if self.searched.len() > Self::MAX_MOVES {
            return Err(MoveError::TooMany);
        }
        let searched = self.searched.iter().sorted();
        self.undirected =
            self.undo(&self.searched).is_some_and(|undone| undone.iter().sorted().eq(searched));
        Ok(self)
    }

    /// Stops searching moves that have no `effect`, and all but the plainest of those that have the
    /// same one. Effects may be large, so they are worked out again rather than kept.
    pub(crate) fn drop_repeats<E: Hash + Eq>(&mut self, effect: impl Fn(Move) -> Option<E>) {
        let hasher = DefaultHashBuilder::default();
        let mut kept = HashTable::<(u64, Move)>::new();
        let find = |kept: &HashTable<(u64, Move)>, m: Move| {
            let own = effect(m)?;
            let hash = hasher.hash_one(&own);
            let same =
                |&(h, other): &(u64, Move)| h == hash && effect(other).as_ref() == Some(&own);
            Some((hash, kept.find(hash, same).is_some()))
        };
        for &m in self.searched.iter().sorted_by_key(|m| (m.power.unsigned_abs(), m.power < 0)) {
            if let Some((hash, false)) = find(&kept, m) {
                kept.insert_unique(hash, (hash, m), |entry| entry.0);
            }
        }
        let distinct: HashSet<Move> = kept.iter().map(|entry| entry.1).collect();
        self.searched.retain(|m| distinct.contains(m));
        let undone = |&m: &Move| self.inverse(m).and_then(|m| find(&kept, m)).is_some_and(|f| f.1);
        self.undirected = self.undirected || self.searched.iter().all(undone);
    }

    /// The multiples of `basic` that the metric counts as one move.
    fn powers_of(&self, basic: Move) -> impl Iterator<Item = Move> {
        let generator = &self.generators[basic.generator as usize];
        let stride = u64::from(basic.power.unsigned_abs()).max(1);
        let (forwards, backwards) = match (self.metric, generator.powers) {
            (Metric::Directed, _) | (_, Powers::OneWay) => (1, 0),
            (Metric::Step, _) => (1, 1),
            (Metric::Turn, Powers::Cyclic(order)) => (order / order.gcd(&stride) - 1, 0),
            (Metric::Turn, Powers::Bounded(max_power)) => {
                (u64::from(max_power) / stride, u64::from(max_power) / stride)
            }
        };
        let up_to = |last: u64| 1..=last.min(Self::MAX_MOVES as u64 + 1) as i64;
        up_to(forwards)
            .chain(up_to(backwards).map(|multiple| -multiple))
            .filter_map(move |multiple| {
                i32::try_from(generator.reduce(multiple * i64::from(basic.power))).ok()
            })
            .filter(|&power| power != 0)
            .map(move |power| self.forwards(Move { power, ..basic }))
    }

    /// The same move as a positive power, if its inverse has a name.
    fn forwards(&self, m: Move) -> Move {
        let opposite = self.generators[m.generator as usize].opposite.as_ref();
        match opposite.filter(|_| m.power < 0).and_then(|name| self.by_name.get(name)) {
            Some(&generator) => Move { generator, power: m.power.saturating_neg() },
            None => m,
        }
    }

    /// Every generator, searched or not.
    pub fn generators(&self) -> &[Generator] {
        &self.generators
    }

    /// The metric in force.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The moves whose powers are searched.
    pub fn basic(&self) -> &[Move] {
        &self.basic
    }

    /// The moves that cost one each: the edges of the state graph.
    pub fn searched(&self) -> &[Move] {
        &self.searched
    }

    /// The order of a move, if its generator is cyclic.
    pub fn order(&self, m: Move) -> Option<u64> {
        let order = self.generators.get(m.generator as usize)?.order()?;
        Some(order / order.gcd(&m.power.unsigned_abs().into()))
    }

    /// The move that undoes `m`, unless its generator is one-way.
    pub fn inverse(&self, m: Move) -> Option<Move> {
        let generator = self.generators.get(m.generator as usize)?;
        let power = i32::try_from(generator.reduce(-i64::from(m.power))).ok()?;
        (generator.powers != Powers::OneWay).then(|| self.forwards(Move { power, ..m }))
    }

    /// The sequence that undoes `word`, unless it holds a one-way move.
    pub fn undo(&self, word: &[Move]) -> Option<Vec<Move>> {
        word.iter().rev().map(|&m| self.inverse(m)).collect()
    }

    /// Whether the inverse of each searched move is searched too, so that edges run both ways.
    pub fn is_undirected(&self) -> bool {
        self.undirected
    }

    /// The one move that does `a` and then `b`, if they are powers of a generator. Its power is zero
    /// if they cancel.
    pub(crate) fn merge(&self, a: Move, b: Move) -> Option<Move> {
        if self.inverse(a) == Some(b) {
            return Some(Move { power: 0, ..a });
        }
        let generator =
            self.generators.get(a.generator as usize).filter(|_| a.generator == b.generator)?;
        let power = generator.reduce(i64::from(a.power) + i64::from(b.power)).try_into().ok()?;
        Some(Move { power, ..a })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searched(generator: Generator, metric: Metric) -> String {
        let moves = Moves::new([generator], metric).unwrap();
        moves.write(moves.searched())
    }

    #[test]
    fn each_metric_takes_its_own_powers() {
        assert_eq!(searched(Generator::cyclic("A", 5), Metric::Turn), "A A2 A2' A'");
        assert_eq!(searched(Generator::cyclic("A", 5), Metric::Step), "A A'");
        assert_eq!(searched(Generator::cyclic("A", 5), Metric::Directed), "A");
        assert_eq!(searched(Generator::cyclic("A", 2), Metric::Step), "A");
        assert_eq!(searched(Generator::cyclic("A", 1), Metric::Step), "");
        assert_eq!(searched(Generator::bounded("A", 2), Metric::Turn), "A A2 A' A2'");
        assert_eq!(searched(Generator::one_way("A"), Metric::Turn), "A");
        assert_eq!(searched(Generator::cyclic("A", 4).input_only(), Metric::Turn), "");
    }

    #[test]
    fn only_inverse_closed_moves_are_undirected() {
        let undirected = |order, metric| {
            Moves::new([Generator::cyclic("A", order)], metric).unwrap().is_undirected()
        };
        assert!(undirected(4, Metric::Turn) && undirected(2, Metric::Directed));
        assert!(!undirected(3, Metric::Directed));
    }

    #[test]
    fn a_named_inverse_is_not_searched_twice() {
        let pair = [("U", "D"), ("D", "U")].map(|(a, b)| Generator::bounded(a, 2).undone_by(b));
        let moves = Moves::new(pair, Metric::Turn).unwrap();
        assert_eq!(moves.write(moves.searched()), "U U2 D D2");
        assert_eq!(moves.write(&moves.parse("U' (D2)'").unwrap()), "D U2");
        assert!(moves.is_undirected());
    }

    #[test]
    fn a_huge_order_is_refused_only_where_its_powers_are_wanted() {
        let huge = || [Generator::cyclic("A", u64::MAX)];
        assert_eq!(Moves::new(huge(), Metric::Turn), Err(MoveError::TooMany));
        assert_eq!(Moves::new(huge(), Metric::Step).unwrap().searched().len(), 2);
    }

    #[test]
    fn names_are_distinct_words() {
        let named = |names: &[&str]| {
            Moves::new(names.iter().map(|&name| Generator::cyclic(name, 2)), Metric::Step)
        };
        assert_eq!(named(&["A", "A"]), Err(MoveError::Duplicate("A".into())));
        for name in ["A B", "A^2"] {
            assert_eq!(named(&[name]), Err(MoveError::BadName(name.into())));
        }
    }
}
