//! The 3-cycles that a long word offers nearly free, and the cheapest set of them that solves an orbit.
//!
//! Wherever a word holds `U f U'`, two more letters make it `r U f U' r'`, and so insert a whole
//! commutator. A word of thousands of letters has thousands of such *bargains*. They are listed once,
//! from the `stock` of commutators, and a beam then chooses among them without touching the word.
//!
//! The shortest commutators often cycle three pieces of a later orbit too, its *companion*. There are so
//! many ways to solve the orbit that the beam can afford to prefer those that help with that one.

mod ends;
mod gains;
mod stock;

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::chain;
use smallvec::SmallVec;

use self::ends::{Cycled, Ends};
use self::gains::Gains;
use self::stock::Bargain;
pub(super) use self::stock::Stock;
use super::residue::{Level, Residue, Target};
use crate::group::mix;
use crate::search::short::alphabet::{Alphabet, Letter};
use crate::{Control, Stop, parallel};

/// A word with fewer letters has too few bargains, and is short enough to try every insertion in.
const LONG: usize = 256;
/// The width of the beam in the first round, which doubles so many times. On big cubes, more gains nothing.
const WIDTH: usize = 16;
const DOUBLINGS: u32 = 4;
/// The additions to one basket that are kept for each gain, and the memory to allow for them all.
const ADDITIONS: usize = 32;
const BASKET_BYTES: usize = 1 << 17;
/// Two bargains that are fewer letters apart than this would cancel the same ones.
const CLEARANCE: usize = 4;
/// The lowest levels whose words are handed on. The last 3-cycles are seldom bargains.
const LEVELS: usize = 4;
/// The most that a 3-cycle lowers a level by.
const MAX_GAIN: usize = 4;

/// An orbit that is to be solved in the state with `codes`.
pub(super) struct Hunt<'a> {
    pub(super) alphabet: &'a Alphabet<'a>,
    pub(super) target: &'a Target<'a>,
    pub(super) companion: Option<&'a Target<'a>>,
    pub(super) stock: &'a Stock,
    pub(super) codes: &'a [u32],
}

/// Words with bargains in them, which leave the orbit nearer to solved.
#[derive(Default)]
pub(super) struct Haul {
    pub(super) words: Vec<Vec<Letter>>,
    /// Whether they have done most of the work, so that no search need start from the bare word.
    pub(super) is_most: bool,
}

/// The bargains of one word, from its end backwards.
struct Bargains<'a> {
    target: &'a Target<'a>,
    companion: Option<&'a Target<'a>>,
    all: Vec<Bargain<'a>>,
}

/// Some bargains, and what is left if they are inserted.
struct Basket {
    /// Their positions in the list, in order.
    chosen: SmallVec<[usize; 12]>,
    price: Price,
    residue: Residue,
    side: Option<Residue>,
}

/// The letters that some bargains add, less their gain on the companion, which is worth about as many.
/// The hash of the set breaks ties, and shows repeats.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Price {
    letters: i32,
    hash: u32,
}

/// One more bargain for a basket, with the 3-cycles that it then makes at the end of the word.
#[derive(Clone, Copy)]
struct Addition {
    price: Price,
    basket: usize,
    bargain: usize,
    cycles: Cycled,
}

impl Hunt<'_> {
    /// Inserts bargains into `word` until at most `allowed` pieces are wrong, or none helps.
    pub(super) fn bargains(
        &self,
        word: &[Letter],
        allowed: u32,
        round: u32,
        control: &Control,
    ) -> Result<Haul, Stop> {
        let Self { alphabet, target, companion, stock, codes } = *self;
        if word.len() < LONG || stock.is_empty() {
            return Ok(Haul::default());
        }
        let bargains = Bargains { target, companion, all: stock.bargains(alphabet, word) };
        let bare = Basket {
            chosen: SmallVec::new(),
            price: Price::default(),
            residue: target.settled(codes, word),
            side: companion.map(|own| own.settled(codes, word)),
        };
        let wrong = |basket: &Basket| target.wrong(&basket.residue);
        let before = wrong(&bare);
        let width = (WIDTH << round.min(DOUBLINGS)).min(control.memory() / BASKET_BYTES + 1);
        let mut best = bargains.choose(bare, allowed, width, control)?;
        let is_most = 2 * wrong(&best[0]) < before;
        // Any other way to finish would spoil what was gained on the companion.
        if companion.is_some() && wrong(&best[0]) <= allowed {
            best = Vec::from_iter(
                best.into_iter().filter(|own| wrong(own) <= allowed).min_by_key(|own| own.price),
            );
        }
        let spliced = |basket: Basket| {
            let mut letters = word.to_vec();
            for Bargain { at, commutator, .. } in basket.chosen.iter().map(|&own| bargains.all[own])
            {
                letters.splice(at..at, commutator.word(alphabet));
            }
            alphabet.reduced(letters)
        };
        let found = best.into_iter().filter(|own| !own.chosen.is_empty());
        Ok(Haul { words: found.map(spliced).collect(), is_most })
    }
}

impl Bargains<'_> {
    /// The cheapest basket at each of the lowest levels that a beam of this `width` reaches, the lowest
    /// first. It goes no further from one that leaves at most `allowed` pieces wrong.
    fn choose(
        &self,
        bare: Basket,
        allowed: u32,
        width: usize,
        control: &Control,
    ) -> Result<Vec<Basket>, Stop> {
        let mut level = self.target.level(&bare.residue);
        let mut baskets = vec![bare];
        let mut waiting = BTreeMap::<Level, Vec<Addition>>::new();
        // Where the baskets of each level start, with the cheapest.
        let mut firsts = vec![0];
        loop {
            control.check()?;
            let open = firsts[firsts.len() - 1]..baskets.len();
            let open = open.filter(|&at| self.target.wrong(&baskets[at].residue) > allowed);
            let additions = |at| self.additions(&baskets, at, width.min(ADDITIONS));
            for by_gain in parallel::map(open, additions) {
                for (additions, gain) in
                    by_gain.into_iter().zip(1..).filter(|own| !own.0.is_empty())
                {
                    waiting.entry(level.less(gain)).or_default().extend(additions);
                }
            }
            let Some((next, mut additions)) = waiting.pop_last() else { break };
            additions.sort_unstable_by_key(|own| (own.price, own.basket));
            additions.dedup_by_key(|own| own.price);
            level = next;
            firsts.push(baskets.len());
            for addition in additions.into_iter().take(width) {
                baskets.push(self.added(&baskets[addition.basket], addition));
            }
        }
        Ok(firsts.into_iter().rev().take(LEVELS).map(|first| baskets.swap_remove(first)).collect())
    }

    /// For each gain, the `most` cheapest additions to one of `baskets`.
    fn additions(
        &self,
        baskets: &[Basket],
        basket: usize,
        most: usize,
    ) -> [Vec<Addition>; MAX_GAIN] {
        let Basket { chosen, price, residue, side } = &baskets[basket];
        let side_gains = self.companion.zip(side.as_ref()).map(|(own, side)| Gains::new(own, side));
        let gains = Gains::new(self.target, residue);
        let mut by_gain = <[Vec<Addition>; MAX_GAIN]>::default();
        let mut bars = [Price { letters: i32::MAX, hash: 0 }; MAX_GAIN];
        // Where the piece that the bare word takes to each point ends up, from here on.
        let mut ends = Ends::new(self.target.orbit, self.companion.map(|own| own.orbit));
        let mut first = 0;
        for next in chain(chosen.iter().copied(), [self.all.len()]) {
            for bargain in self.clear_of_neighbours(first..next) {
                let Bargain { cycles, cost, .. } = self.all[bargain];
                let Ok(gain) = usize::try_from(gains.of(ends.own(cycles.own)) - 1) else {
                    continue;
                };
                let cycles = ends.of(cycles);
                let help =
                    side_gains.as_ref().zip(cycles.side).map_or(0, |(own, side)| own.of(side));
                let hash = price.hash ^ mix(0, bargain as u64) as u32;
                let price = Price { letters: price.letters + cost - help, hash };
                if price < bars[gain] {
                    let kept = &mut by_gain[gain];
                    kept.push(Addition { price, basket, bargain, cycles });
                    if kept.len() > 2 * most {
                        bars[gain] = kept.select_nth_unstable_by_key(most, |own| own.price).1.price;
                        kept.truncate(most);
                    }
                }
            }
            self.all.get(next).inspect(|own| ends.pass(own.cycles));
            first = next + 1;
        }
        by_gain
    }

    /// Those of a `run` of bargains that are not too near the one just before it or just after.
    fn clear_of_neighbours(&self, run: Range<usize>) -> Range<usize> {
        let later = run.start.checked_sub(1).map_or(usize::MAX, |own| self.all[own].at);
        let earlier = self.all.get(run.end).map_or(0, |own| own.at + CLEARANCE);
        let own = &self.all[run.clone()];
        run.start + own.partition_point(|own| own.at + CLEARANCE > later)
            ..run.start + own.partition_point(|own| own.at >= earlier)
    }

    fn added(&self, basket: &Basket, addition: Addition) -> Basket {
        let mut chosen = basket.chosen.clone();
        chosen.insert(chosen.partition_point(|&own| own < addition.bargain), addition.bargain);
        let Cycled { own, side } = addition.cycles;
        let side = self.companion.zip(basket.side.as_ref()).map(|(target, before)| {
            side.map_or_else(|| before.clone(), |triple| target.cycled(before, triple))
        });
        Basket {
            chosen,
            price: addition.price,
            residue: self.target.cycled(&basket.residue, own),
            side,
        }
    }
}
