//! Counts the colourings that a permutation fixes, which are those with one colour on each cycle.
//!
//! Cycles are painted one after another, keeping the number of ways to leave each amount of paint.
//! It does not matter which colour has which amount left, so the amounts are kept sorted. Where
//! colours are exchanged as well, the paint comes in the pots of that `exchange`.

use std::borrow::Cow;
use std::sync::OnceLock;

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use num_integer::gcd;
use smallvec::SmallVec;

use super::cycle_type::CycleType;
use super::exchange::Pot;
use super::terms::Giant;
use crate::group::factorial::{binomial, multinomial};
use crate::group::wreath::Sums;
use crate::{Control, Stop};

/// The pots that are not used up, in order. With no content there are none.
type Left = SmallVec<[Pot; 4]>;
pub(super) type Ways = HashMap<Left, BigUint>;

/// The ways for each of the sums that a giant's motion can have.
pub(super) struct BySums(Vec<Ways>);

impl BySums {
    fn new(twists: usize) -> Self {
        Self(vec![Ways::new(); 2 * twists])
    }

    pub(super) fn get(&mut self, sums: Sums) -> &mut Ways {
        &mut self.0[2 * sums.twist + usize::from(sums.odd)]
    }
}

pub(super) struct Painter<'a> {
    pub(super) colours: usize,
    content: Option<Left>,
    /// The cycles of the exchange, unless it is the identity.
    exchange: Option<CycleType>,
    /// Of the number of colours, each found when it is first needed.
    powers: Vec<OnceLock<BigUint>>,
    /// About how many different amounts can be left at one time.
    breadth: f64,
    /// About how long the largest number is.
    bytes: usize,
    control: &'a Control,
}

impl<'a> Painter<'a> {
    pub(super) fn new(pots: &[Pot], points: usize, control: &'a Control) -> Self {
        let content = pots.iter().all(|pot| pot.amount > 0).then(|| Left::from(pots));
        let colours = pots.iter().map(|pot| pot.period as usize).sum::<usize>();
        let cycles = pots.iter().map(|pot| (pot.period as usize, 1));
        let exchange = (colours > pots.len()).then(|| cycles.collect());
        let all = content.as_ref().map_or(0.0, sorted_lists_below);
        let breadth = (2.0 * all / (points + 1) as f64).max(1.0);
        let bytes = points * (colours + 1).ilog2() as usize / 8;
        let powers = vec![OnceLock::new(); points + 1];
        Self { colours, content, exchange, powers, breadth, bytes, control }
    }

    pub(super) fn has_content(&self) -> bool {
        self.content.is_some()
    }

    /// The one way to paint nothing.
    pub(super) fn start(&self) -> Ways {
        Ways::from_iter([(self.content.clone().unwrap_or_default(), 1u8.into())])
    }

    /// The ways to go on from `ways` over `cycles`.
    pub(super) fn paint(&self, ways: &Ways, cycles: &CycleType) -> Result<Ways, Stop> {
        let mut painted = Ways::new();
        self.paint_into(&mut painted, ways, cycles)?;
        Ok(painted)
    }

    fn paint_into(&self, sum: &mut Ways, ways: &Ways, cycles: &CycleType) -> Result<(), Stop> {
        if !self.has_content() {
            let free = self.freely(cycles);
            ways.values().for_each(|n| *sum.entry(Left::new()).or_default() += n * &*free);
            return Ok(());
        }
        let mut ways = ways.clone();
        for length in cycles.runs().flat_map(|(length, n)| std::iter::repeat_n(length as u32, n)) {
            self.check(ways.len() * (self.colours + 1))?;
            let mut next = Ways::with_capacity(ways.len());
            for (left, n) in &ways {
                for (alike, &pot) in left.iter().dedup_with_count() {
                    if pot.amount < length || !length.is_multiple_of(pot.period) {
                        continue;
                    }
                    let mut less = left.clone();
                    less.remove(left.partition_point(|&other| other < pot));
                    if pot.amount > length {
                        let rest = Pot { amount: pot.amount - length, ..pot };
                        less.insert(less.partition_point(|&other| other < rest), rest);
                    }
                    let alike = alike * pot.period as usize;
                    let total = next.entry(less).or_default();
                    if alike == 1 { *total += n } else { *total += n * alike }
                }
            }
            ways = next;
        }
        ways.into_iter().for_each(|(left, n)| *sum.entry(left).or_default() += n);
        Ok(())
    }

    /// The ways to paint `cycles` with no regard to amounts.
    fn freely(&self, cycles: &CycleType) -> Cow<'_, BigUint> {
        let Some(exchange) = &self.exchange else {
            let power = || BigUint::from(self.colours).pow(cycles.cycles() as u32);
            return Cow::Borrowed(self.powers[cycles.cycles()].get_or_init(power));
        };
        let ways = |(length, cycles): (usize, usize)| {
            let fitting = exchange.runs().filter(|&(period, _)| length.is_multiple_of(period));
            BigUint::from(fitting.map(|(period, pots)| period * pots).sum::<usize>())
                .pow(cycles as u32)
        };
        Cow::Owned(cycles.runs().map(ways).product())
    }

    /// The number of ways to finish the colouring with `cycles`.
    pub(super) fn finish(&self, ways: &Ways, cycles: &CycleType) -> Result<BigUint, Stop> {
        self.control.check()?;
        if !self.has_content() {
            return Ok(self.paint(ways, cycles)?.values().sum());
        }
        let (length, others) = cycles.without_commonest();
        let ways = self.paint(ways, &others)?;
        let length = length as u32;
        let fits =
            |pot: &Pot| pot.amount.is_multiple_of(length) && length.is_multiple_of(pot.period);
        let shares = ways.iter().filter(|way| way.0.iter().all(fits)).map(|(left, n)| {
            self.control.check()?;
            let starts = left.iter().map(|pot| BigUint::from(pot.period).pow(pot.amount / length));
            let dealt = multinomial(left.iter().map(|pot| (pot.amount / length) as usize));
            Ok(n * dealt * starts.product::<BigUint>())
        });
        shares.sum()
    }

    /// Goes on over a giant, whose copies move as `across` says, and counts not colourings but their
    /// orbits under its even, untwisted motions. `last` says that nothing else is left to paint.
    ///
    /// That is a mean over the motions with given sums, found by the length and the twist of the
    /// cycle that holds the last piece.
    pub(super) fn spread(
        &self,
        ways: &Ways,
        giant: Giant,
        across: &CycleType,
        last: bool,
    ) -> Result<BySums, Stop> {
        if self.has_formula(giant, across, last) {
            return Ok(self.multisets(ways, giant.size));
        }
        let Giant { size, twists, .. } = giant;
        let cycles = iproduct!(1..=size, 0..twists).map(|(length, gain)| {
            let strands = gcd(gain, twists);
            (length, gain, CycleType::uniform(length * twists / strands, strands).times(across))
        });
        let cycles = cycles.collect_vec();
        let mut layers = vec![BySums::new(twists)];
        layers[0].0[0] = ways.iter().map(|(left, n)| (left.clone(), n * 2u8 * twists)).collect();
        let mut held = 0;
        for pieces in 1..=size {
            self.check(held)?;
            let mut layer = BySums::new(twists);
            for (length, gain, cycles) in &cycles[..pieces * twists] {
                for (odd, twist) in iproduct!([false, true], 0..twists) {
                    let before = layers[pieces - length].get(Sums { odd, twist });
                    let after =
                        Sums { odd: odd != (length % 2 == 0), twist: (twist + gain) % twists };
                    self.paint_into(layer.get(after), before, cycles)?;
                }
            }
            layer.0.iter_mut().flat_map(Ways::values_mut).for_each(|n| *n /= pieces * twists);
            held += layer.0.iter().map(Ways::len).sum::<usize>();
            layers.push(layer);
        }
        Ok(layers.swap_remove(size))
    }

    fn has_formula(&self, giant: Giant, across: &CycleType, last: bool) -> bool {
        self.exchange.is_none()
            && giant.twists == 1
            && across.runs().eq([(1, 1)])
            && (last || !self.has_content())
    }

    /// On a plain giant an orbit is a multiset of colours. If no colour is repeated there are two,
    /// which an odd motion swaps.
    fn multisets(&self, ways: &Ways, size: usize) -> BySums {
        let mut all = BigUint::ZERO;
        let mut sets = BigUint::ZERO;
        for (left, n) in ways {
            if self.has_content() {
                all += n;
                sets += n * u8::from(left.len() == size);
            } else {
                all += n * binomial(size + self.colours - 1, size);
                sets += n * binomial(self.colours, size);
            }
        }
        BySums([&all + &sets, all - sets].map(|n| Ways::from_iter([(Left::new(), n)])).into())
    }

    /// Stops if time is up, or if every thread cannot hold so many entries.
    fn check(&self, entries: usize) -> Result<(), Stop> {
        let entry = 2 * size_of::<(Left, BigUint)>() + self.bytes;
        if entries.saturating_mul(entry) > self.control.memory() / rayon::current_num_threads() {
            return Err(Stop::Memory);
        }
        self.control.check()
    }

    /// Roughly the nanoseconds of one step with a big number.
    fn step(&self) -> f64 {
        100.0 + self.bytes as f64 / 4.0
    }

    /// Roughly the nanoseconds that [`paint`](Self::paint) takes.
    pub(super) fn paint_cost(&self, cycles: usize) -> f64 {
        let steps = cycles as f64 * self.breadth * self.colours.min(8) as f64;
        self.step() * if self.has_content() { steps.max(1.0) } else { 1.0 }
    }

    /// The same for [`finish`](Self::finish).
    pub(super) fn finish_cost(&self, cycles: &CycleType) -> f64 {
        let others = cycles.without_commonest().1.cycles();
        // A few cycles cannot leave many different amounts.
        let breadth = self.breadth.min((self.colours as f64).powi(others as i32));
        let last = if self.has_content() { breadth * cycles.cycles() as f64 } else { 30.0 };
        self.paint_cost(others) * (breadth / self.breadth) + last * self.step()
    }

    /// The same for [`spread`](Self::spread).
    pub(super) fn spread_cost(&self, giant: Giant, across: &CycleType, last: bool) -> f64 {
        if self.has_formula(giant, across, last) {
            return self.step() * giant.size.min(self.colours) as f64;
        }
        ((giant.size * giant.twists) as f64).powi(2) * self.paint_cost(2 * across.cycles())
    }
}

/// The number of sorted lists with no entry above that of the sorted list `most`.
fn sorted_lists_below(most: &Left) -> f64 {
    // By their last entry.
    let mut lists = vec![1.0];
    for &Pot { amount: most, .. } in most {
        lists.resize(most as usize + 1, 0.0);
        (1..lists.len()).for_each(|last| lists[last] += lists[last - 1]);
    }
    lists.iter().sum::<f64>().min(f64::MAX / 2.0)
}
