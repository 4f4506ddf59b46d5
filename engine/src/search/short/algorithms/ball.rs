//! The effects of all short sequences, and the algorithms that can be made of one or two of them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashSet};
use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::catalogue::Catalogue;
use super::effects::{Effect, Effects};
use crate::search::short::alphabet::Letter;
use crate::{Control, Orbit, Stop, parallel};

/// The most pieces in all the effects of a ball, and what an effect takes beside those, in bytes.
const MAX_PIECES: usize = 1 << 24;
const OVERHEAD: usize = 96;
/// The pieces that may be looked at for the pairs of one layer, and for all the commutators.
const PAIR_WORK: usize = 1 << 28;
const COMMUTATOR_WORK: usize = 1 << 29;
/// The pieces that may be looked at for the powers of products.
const POWER_WORK: usize = 1 << 26;
/// The words that each source may offer for each new effect that it is allowed.
const REPEATS: usize = 8;
/// The highest power that is tried.
const MAX_POWER: usize = 30;
/// The effects that a thread takes at a time, and the commutators that it may find among them.
const SHARE: usize = 1 << 10;

pub(super) struct Ball<'a> {
    effects: &'a Effects<'a>,
    max_moved: usize,
    control: &'a Control,
    /// Each effect, with the shape that it leaves.
    orbit: Orbit<(usize, Effect)>,
    layers: Vec<Range<usize>>,
    room: usize,
}

/// The shorter part of a commutator or a product, which stands for its whole class.
struct Insertion {
    word: Vec<Letter>,
    images: Vec<u32>,
    moved: Vec<usize>,
}

impl<'a> Ball<'a> {
    pub(super) fn new(effects: &'a Effects<'a>, max_moved: usize, control: &'a Control) -> Self {
        let pieces = effects.identity.len();
        let room = (MAX_PIECES / (pieces + 4)).min(control.memory() / 4 / (4 * pieces + OVERHEAD));
        let orbit = Orbit::new((0, effects.identity.clone()));
        Self { effects, max_moved, control, orbit, layers: Vec::from([0..1; 1]), room }
    }

    pub(super) fn radius(&self) -> usize {
        self.layers.len() - 1
    }

    /// Adds a layer if there is one, or as much as there is room for, and tells whether it is whole.
    pub(super) fn grow(&mut self) -> Result<Option<bool>, Stop> {
        let effects = self.effects;
        let mut parents = self.layers[self.radius()].clone();
        let first = parents.end;
        while self.orbit.len() < self.room && parents.next().is_some() {
            self.control.check()?;
            self.control.progress("short sequences", self.orbit.len() as u64, self.room as u64);
            self.orbit.grow(|(shape, effect)| {
                let child =
                    |by| Some((effects.shape_after(*shape, by)?, effects.after(effect, by)));
                effects.alphabet.all().map(child).collect_vec()
            });
        }
        let layer = first..self.orbit.len();
        Ok((!layer.is_empty()).then(|| {
            self.layers.push(layer);
            parents.is_empty()
        }))
    }

    fn effect(&self, at: usize) -> &[u32] {
        &self.orbit.points()[at].1
    }

    fn word(&self, at: usize) -> Vec<Letter> {
        self.orbit.path(at).into_iter().map(|letter| letter as Letter).collect()
    }

    fn loops(&self, among: Range<usize>) -> impl Iterator<Item = usize> {
        among.filter(|&at| self.orbit.points()[at].0 == 0)
    }

    /// Offers `a b'` for each `a` of the last layer and each `b` as long or one shorter, where they
    /// differ in few pieces. Tells whether it came to them all.
    ///
    /// The pieces are dealt into one hand more than may differ, so the two agree on some whole hand.
    pub(super) fn offer_pairs(&self, catalogue: &mut Catalogue<'_>) -> Result<bool, Stop> {
        let alphabet = &self.effects.alphabet;
        let pieces = self.effects.identity.len();
        let [before, last] = [1, 0].map(|back| self.layers[self.radius() - back].clone());
        let hands = if self.max_moved < pieces { self.max_moved + 1 } else { 1 };
        let mut work = 0;
        catalogue.allow(1);
        for partners in [&before, &last] {
            for hand in 0..hands {
                let dealt = (hand..pieces).step_by(hands).filter(|_| self.max_moved < pieces);
                for bucket in self.buckets(partners.start..last.end, &dealt.collect_vec()) {
                    for &a in bucket.iter().filter(|a| last.contains(a)) {
                        self.control.check()?;
                        for &b in bucket.iter().take_while(|&&b| b < a.min(partners.end)) {
                            work += 2 * hands;
                            if self.are_near(a, b) {
                                let b = self.word(b);
                                let word = alphabet.reduced(chain(self.word(a), alphabet.undo(&b)));
                                work += (pieces + 32) * word.len();
                                catalogue.offer(&word)?;
                            }
                            if work > PAIR_WORK || catalogue.is_full() {
                                return Ok(false);
                            }
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    fn are_near(&self, a: usize, b: usize) -> bool {
        self.effects.distance(self.effect(a), self.effect(b), self.max_moved).is_some()
    }

    /// The effects that share their shape and some `pieces` with another, in groups and in order.
    fn buckets(&self, among: Range<usize>, pieces: &[usize]) -> Vec<Vec<usize>> {
        let hasher = DefaultHashBuilder::default();
        let key = |at: usize| {
            let (shape, effect) = &self.orbit.points()[at];
            let hash = |hash: u64, &piece: &usize| hasher.hash_one((hash, effect[piece]));
            (pieces.iter().fold(*shape as u64, hash), at)
        };
        let mut keyed: Vec<_> = among.into_par_iter().map(key).collect();
        keyed.par_sort_unstable();
        let shared = keyed.chunk_by(|a, b| a.0 == b.0).filter(|bucket| bucket.len() > 1);
        shared
            .map(|bucket| bucket.iter().map(|own| own.1).collect_vec())
            .sorted_unstable()
            .collect()
    }

    /// Offers what can be made of a short sequence and an insertion.
    pub(super) fn offer_compounds(&self, catalogue: &mut Catalogue<'_>) -> Result<(), Stop> {
        let by_length = (1..=self.radius()).map(|length| self.insertions(length, catalogue));
        let by_length: Vec<_> = by_length.try_collect()?;
        self.offer_commutators(&by_length, catalogue)?;
        self.offer_powers(&by_length, catalogue)
    }

    /// Offers `[b, a]` for each `b`, and one `a` of each class that is no longer, the shortest first.
    fn offer_commutators(
        &self,
        by_length: &[Vec<Insertion>],
        catalogue: &mut Catalogue<'_>,
    ) -> Result<(), Stop> {
        let mut work = 0;
        for half in 2..=2 * self.radius() {
            self.control.progress("commutators", work as u64, COMMUTATOR_WORK as u64);
            catalogue.allow(self.radius());
            for (length, insertions) in (1..=half / 2).zip(by_length) {
                let Some(layer) = self.layers.get(half - length) else { continue };
                let each = insertions.iter().map(|a| a.moved.len().min(4 * self.max_moved));
                let each = each.sum::<usize>() + self.effects.pieces.len();
                let others = self.loops(layer.clone()).take((COMMUTATOR_WORK - work) / each);
                let others = others.collect_vec();
                work += each * others.len();
                let found = parallel::try_map(others.chunks(SHARE), |own| {
                    self.commutators(insertions, own)
                })?;
                let words = found.into_iter().flatten().map(|(a, b)| self.commutator(a, b));
                catalogue.offer_all(words.take(REPEATS * catalogue.quota / self.radius()))?;
            }
        }
        Ok(())
    }

    /// One loop of each class in a layer.
    fn insertions(&self, length: usize, catalogue: &Catalogue<'_>) -> Result<Vec<Insertion>, Stop> {
        let identity = &self.effects.identity;
        let mut classes = HashSet::new();
        let mut insertions = Vec::new();
        for at in self.loops(self.layers[length].clone()).take(catalogue.quota / self.radius()) {
            self.control.check()?;
            let effect = self.effect(at);
            if classes.insert(catalogue.class(effect)?) {
                let moved = (0..effect.len()).filter(|&piece| effect[piece] != identity[piece]);
                let mut images = Vec::new();
                self.effects.on_points(effect, &mut images);
                insertions.push(Insertion { word: self.word(at), images, moved: moved.collect() });
            }
        }
        Ok(insertions)
    }

    /// The pairs of an insertion and one of some `others` that nearly commute.
    fn commutators<'i>(
        &self,
        insertions: &'i [Insertion],
        others: &[usize],
    ) -> Result<Vec<(&'i Insertion, usize)>, Stop> {
        self.control.check()?;
        let mut images = Vec::new();
        let mut found = Vec::new();
        for &b in others {
            self.effects.on_points(self.effect(b), &mut images);
            found.extend(insertions.iter().filter(|a| self.clash(a, &images)).map(|a| (a, b)));
            if found.len() > SHARE {
                break;
            }
        }
        Ok(found)
    }

    /// Whether `a b` and `b a` differ in some pieces, but few.
    fn clash(&self, a: &Insertion, b: &[u32]) -> bool {
        let mut differing = 0;
        for &piece in &a.moved {
            let point = self.effects.identity[piece] as usize;
            let by_both = a.images[b[point] as usize];
            if by_both != b[a.images[point] as usize] {
                // For each piece that `b` takes out of the reach of `a`, it brings one in.
                differing += self.effects.weights[piece] << usize::from(by_both == b[point]);
                if differing > self.max_moved {
                    return false;
                }
            }
        }
        differing > 0
    }

    fn commutator(&self, a: &Insertion, b: usize) -> Vec<Letter> {
        let alphabet = &self.effects.alphabet;
        let b = self.word(b);
        let undone = chain(alphabet.undo(&b), alphabet.undo(&a.word));
        alphabet.reduced(chain(&b, &a.word).copied().chain(undone))
    }

    /// Offers the least power that brings all but a few pieces home, of each `b a` with `b` in the
    /// ball and one `a` of each class, the shortest first. Those reach well past the ball.
    fn offer_powers(
        &self,
        by_length: &[Vec<Insertion>],
        catalogue: &mut Catalogue<'_>,
    ) -> Result<(), Stop> {
        let alphabet = &self.effects.alphabet;
        let mut powers = Vec::new();
        let mut left = POWER_WORK / self.effects.identity.len().max(1);
        // The last layer may be cut short, so the one before it is used for all the longer words.
        let widest = self.radius().saturating_sub(1);
        for length in 1..=widest + self.radius() {
            self.control.progress("powers", length as u64, (widest + self.radius()) as u64);
            let of_b = widest.min(length - 1);
            let insertions = &by_length[length - of_b - 1];
            let others = self.loops(self.layers[of_b].clone());
            let others = others.take(left / insertions.len().max(1)).collect_vec();
            left -= others.len() * insertions.len();
            let found =
                parallel::try_map(others.chunks(SHARE), |own| self.powers(insertions, own))?;
            let least = found.into_iter().flatten().k_smallest_by_key(catalogue.quota, |own| own.0);
            powers.extend(
                least.map(|(power, a, b)| [self.word(b), a.word.clone()].concat().repeat(power)),
            );
            if left < insertions.len() * self.layers[widest].len() / 2 {
                break;
            }
        }
        catalogue.allow(1);
        let shortest = powers.into_iter().k_smallest_by_key(catalogue.quota, Vec::len);
        catalogue.offer_all(shortest.map(|word| alphabet.reduced(word)))
    }

    /// The products of one of some `others` and an insertion that have such a power, each after it.
    fn powers<'i>(
        &self,
        insertions: &'i [Insertion],
        others: &[usize],
    ) -> Result<Vec<(usize, &'i Insertion, usize)>, Stop> {
        let mut product = Vec::new();
        let mut found = Vec::new();
        for a in insertions {
            self.control.check()?;
            for &b in others {
                product.clear();
                product.extend(self.effect(b).iter().map(|&point| a.images[point as usize]));
                found.extend(self.least_power(&product).map(|power| (power, a, b)));
            }
            found = found.into_iter().k_smallest_by_key(SHARE, |own| own.0).collect();
        }
        Ok(found)
    }

    fn least_power(&self, effect: &[u32]) -> Option<usize> {
        let cycles = self.effects.cycles(effect);
        // The cycles that are too long to be left must all come home.
        let long = cycles.iter().filter(|cycle| cycle.moved > self.max_moved);
        let step = long.map(|cycle| cycle.order).try_fold(1, |step, order| {
            Some(num_integer::lcm(step, order)).filter(|&step| step <= MAX_POWER)
        })?;
        let moved = |power: usize| -> usize {
            let astray = cycles.iter().filter(|cycle| !power.is_multiple_of(cycle.order));
            astray.map(|cycle| cycle.moved).sum()
        };
        (step..=MAX_POWER).step_by(step).find(|&power| (1..=self.max_moved).contains(&moved(power)))
    }
}
