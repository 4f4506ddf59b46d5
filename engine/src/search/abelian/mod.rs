//! Shortest solutions where the moves commute, by linear algebra.
//!
//! A sequence then comes down to a vector: an exponent for each generator. The `echelon` form of the
//! generators gives one vector that solves a state. The others differ from it by the vectors that change
//! no state, and the shortest is found by a search of that `kernel`.

mod echelon;
mod kernel;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use self::echelon::Echelon;
use self::kernel::Kernel;
use super::{SearchError, Solution, replayed};
use crate::group::{Perm, commute};
use crate::puzzle::{Puzzle, Reach, State};
use crate::{Action, Control, Move, Orbit, Stop};

/// The most generators. The search of the kernel calls itself for each.
const MAX_GENERATORS: usize = 1 << 12;
/// The most edges in the Cayley graphs of their cyclic groups.
const MAX_EDGES: u64 = 1 << 22;
/// A kernel of this size is searched in moments.
const SMALL_KERNEL: u32 = 1 << 20;

/// Solves the states of a puzzle whose searched moves all commute, such as Lights Out.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
/// use orbitry_engine::search::Abelian;
///
/// let control = &Control::default();
/// let mut swaps = Puzzle::builder().slots(200);
/// for pair in 0..100 {
///     swaps = swaps.generator(format!("S{pair}"), Cycles::new([[pair, 199 - pair]])?);
/// }
/// let swaps = swaps.build()?;
/// let reversed = swaps.read_state(&(1..=200).rev().map(|n| format!("{n} ")).collect::<String>())?;
/// let algebra = Abelian::new(&swaps, control)?.expect("the swaps commute");
/// assert_eq!(algebra.shortest(&reversed, control)?.length, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Abelian<'a> {
    puzzle: &'a Puzzle,
    reach: Reach<'a>,
    factors: Vec<Cyclic>,
    echelon: Echelon,
    kernel: Kernel,
}

/// The group that the searched powers of one generator make.
struct Cyclic {
    powers: Vec<Move>,
    /// The power that an exponent counts in.
    unit: Move,
    /// The exponents, with a shortest way to each by `powers`.
    exponents: Orbit<u32>,
}

impl Cyclic {
    fn new(powers: Vec<Move>, order: u64) -> Self {
        let unit = powers.iter().fold(order as i32, |unit, m| unit.gcd(&m.power));
        let order = order as i32 / unit;
        let steps = powers.iter().map(|m| m.power / unit).collect_vec();
        let exponents = Orbit::new(0).whole(|&exponent| {
            steps.iter().map(move |step| (exponent as i32 + step).rem_euclid(order) as u32)
        });
        Self { unit: Move { power: unit, ..powers[0] }, powers, exponents }
    }

    /// The fewest moves that make each exponent.
    fn costs(&self) -> Vec<usize> {
        let pairs = self.exponents.points().iter().zip(self.exponents.distances());
        pairs.sorted_unstable().map(|(_, cost)| cost).collect()
    }

    fn word(&self, exponent: u32) -> impl Iterator<Item = Move> {
        let position = self.exponents.position(&exponent).expect("the unit generates the group");
        self.exponents.path(position).into_iter().map(|step| self.powers[step])
    }
}

impl<'a> Abelian<'a> {
    /// The solver, unless the puzzle has rules, or moves that do not commute, or more than 4,096
    /// generators, or powers by the million.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        if puzzle.has_rules() || !commute(&puzzle.on_points(puzzle.moves().basic()), control)? {
            return Ok(None);
        }
        let Some(factors) = factors(puzzle) else { return Ok(None) };
        let reach = puzzle.reach(control)?;
        let orders = factors.iter().map(|own| own.exponents.len() as u32).collect_vec();
        let mut echelon = Echelon::new(orders);
        let mut kernel = Kernel::new(factors.iter().map(Cyclic::costs).collect());
        for (position, factor) in factors.iter().enumerate() {
            let relation =
                echelon.insert(position, puzzle.core().perm(puzzle, factor.unit), control)?;
            kernel.insert(relation);
        }
        // With identical pieces, more vectors change no state than just the relations.
        for unseen in reach.unseen() {
            control.check()?;
            kernel.insert(echelon.exponents(&unseen).expect("the generators make the group"));
        }
        Ok(Some(Self { puzzle, reach, factors, echelon, kernel }))
    }

    /// Whether [`shortest`](Self::shortest) is likely to beat a search of the states: it tries at most
    /// each vector of the kernel, where meeting in the middle takes the square root of the states.
    pub fn is_quick(&self) -> bool {
        let size = self.kernel.size();
        size <= BigUint::from(SMALL_KERNEL) || size.pow(2) <= self.reach.states()
    }

    /// A shortest solution of `start`.
    ///
    /// # Errors
    /// There is none, or a limit was reached.
    pub fn shortest(&self, start: &State, control: &Control) -> Result<Solution, SearchError> {
        self.solve(start, usize::MAX, control)
    }

    /// The shortest solution that is found in so much `work`, counted in exponents.
    pub(super) fn solve(
        &self,
        start: &State,
        work: usize,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        if let Some(why) = self.reach.obstacle(start, control)? {
            return Err(SearchError::Unreachable(why));
        }
        let element: Option<Perm> = self.reach.solving(start, control)?;
        let any = element.and_then(|own| self.echelon.exponents(&own));
        let least = self.kernel.least(any.ok_or(SearchError::Inconsistent)?, work, control)?;
        let words = self.factors.iter().zip(least.vector).flat_map(|(own, times)| own.word(times));
        Ok(Solution::new(replayed(self.puzzle, start, words.collect())?, least.is_proved))
    }
}

/// The cyclic group of each generator that is searched, unless they pass the limits.
fn factors(puzzle: &Puzzle) -> Option<Vec<Cyclic>> {
    let moves = puzzle.moves();
    let by_generator = moves.searched().iter().copied().into_group_map_by(|m| m.generator);
    let mut edges = 0u64;
    let factor = |(generator, powers): (u32, Vec<Move>)| {
        let order = moves.generators()[generator as usize].order()?;
        edges = edges.saturating_add(order.saturating_mul(powers.len() as u64));
        (edges <= MAX_EDGES).then(|| Cyclic::new(powers, order))
    };
    let is_few = by_generator.len() <= MAX_GENERATORS;
    is_few.then(|| by_generator.into_iter().sorted().map(factor).collect())?
}
