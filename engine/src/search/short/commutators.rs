//! Finds short words that cycle three pieces of one orbit, and leave certain other orbits alone.
//!
//! Two elements that nearly commute have a commutator that moves little. So the first search tries
//! each power of a letter against each short word, shortest first. Where that finds nothing, as when
//! two long rings cross twice, the second combines random elements into others of ever
//! smaller support.
//!
//! A commutator is even and twists by zero on every orbit, so whatever it does to the orbits that
//! are solved later, 3-cycles can still solve them.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use itertools::{Itertools, chain};
use rand::prelude::*;

use super::alphabet::{Alphabet, Letter, Orbit};
use crate::group::Perm;
use crate::{Control, Stop};

/// Three points in different slots. The piece at each goes to the next.
pub(super) type Triple = [u32; 3];

/// How much longer than the shortest a commutator may be and still be worth having.
const SLACK: usize = 4;
/// The letters in the longest commutator of the first search.
const LONGEST_COMMUTATOR: usize = 40;
/// The letters in the longest word of the second.
const LONGEST_WORD: usize = 2000;
/// The work of filing a word that was found, for each of its letters.
const FILING: usize = 150;
/// The memory for each word that is found. The word takes little of it, and its table the rest.
const FOUND_BYTES: usize = 2048;
/// The plain words of one length, and the memory for each: there are more conjugates, lengths and threads.
const MAX_WORDS: usize = 1 << 17;
const WORD_BYTES: usize = 1 << 13;
/// The most work of the first search. It gets it all if its share found nothing, since the words of
/// the second are far longer.
pub(super) const ORBIT_WORK: usize = 1 << 25;
/// The work after which the second search gives up.
const MAX_WORK: usize = 1 << 28;
/// The elements that are kept for each size of support.
const KEPT_PER_SUPPORT: usize = 8;

/// A word `u w u'`, which moves only the orbits that `w` moves.
#[derive(Clone)]
struct Conjugate {
    word: Vec<Letter>,
    /// The length of `u`.
    conjugator: usize,
}

/// An element with a small support.
#[derive(Clone)]
struct Element {
    word: Vec<Letter>,
    /// On the orbit's points, and then on those of the kept orbits.
    perm: Perm,
    /// Whether it is known to keep every parity and total twist that matters.
    neutral: bool,
}

pub(super) struct CommutatorSearch<'a> {
    pub(super) alphabet: &'a Alphabet<'a>,
    pub(super) orbit: &'a Orbit,
    /// Whether each orbit must be left as it is.
    pub(super) kept: &'a [bool],
    /// The images of points that may be looked up.
    pub(super) work: usize,
    pub(super) control: &'a Control,
}

impl CommutatorSearch<'_> {
    /// Words for 3-cycles, each with a point that it moves.
    pub(super) fn three_cycles(&self) -> Result<Vec<(Vec<Letter>, u32)>, Stop> {
        let rng = &mut StdRng::seed_from_u64(0);
        let mut found = self.enumerate(rng)?;
        if found.is_empty() && self.work < ORBIT_WORK {
            found = Self { work: ORBIT_WORK, ..*self }.enumerate(rng)?;
        }
        if found.is_empty() { self.reduce_support(rng) } else { Ok(found) }
    }

    fn enumerate(&self, rng: &mut StdRng) -> Result<Vec<(Vec<Letter>, u32)>, Stop> {
        let orbit = self.orbit;
        let mut found = Vec::<(Vec<Letter>, u32)>::new();
        let mut work = 0;
        let mut powers = Vec::new();
        let mut words = Vec::new();
        for half in 2..=LONGEST_COMMUTATOR / 2 {
            if found.first().is_some_and(|(first, _)| 2 * half > first.len() + SLACK) {
                break;
            }
            let with_effect = |word: Vec<Letter>| {
                let effect = orbit.effect(&word);
                let moved = (0..orbit.points()).filter(|&p| effect[p as usize] != p).collect_vec();
                (word, effect, moved)
            };
            powers.push(self.powers(half - 1).map(with_effect).collect_vec());
            words.push(self.words(&words, rng));
            for (powers, words) in powers.iter().zip(words.iter().rev()) {
                self.control.check()?;
                for Conjugate { word: b, conjugator } in words.iter().filter(|_| !powers.is_empty())
                {
                    if work > self.work || found.len() > self.control.memory() / FOUND_BYTES {
                        return Ok(found);
                    }
                    let by_b = orbit.effect(b);
                    work += by_b.len() * b.len() / 2;
                    for (a, by_a, moved) in powers {
                        let Some(point) = self.clash(by_a, moved, &by_b, &mut work) else {
                            continue;
                        };
                        let word = self.commutator(a, b);
                        let inner = &b[*conjugator..b.len() - conjugator];
                        if word.len() == 2 * half
                            && is_three_cycle(orbit, point, |p| orbit.follow(&word, p))
                            && self.spares(&word, a[0], inner)
                        {
                            work += FILING * word.len() / 4;
                            found.push((word, point));
                        }
                    }
                }
            }
        }
        Ok(found)
    }

    /// A point that the commutator of `a` and `b` moves, if it moves just three pieces' points.
    fn clash(&self, a: &[u32], moved: &[u32], b: &[u32], work: &mut usize) -> Option<u32> {
        let mut left = 3 * self.orbit.twists;
        let mut witness = None;
        for &point in moved {
            *work += 1;
            let by_b = b[point as usize];
            let by_both = a[by_b as usize];
            if by_both != b[a[point as usize] as usize] {
                // For each point that `b` takes out of the support of `a`, it brings one in.
                left = left.checked_sub(1 + u32::from(by_both == by_b))?;
                witness = Some(point);
            }
        }
        witness.filter(|_| left == 0)
    }

    /// Whether `word`, a commutator of powers of `a` and a conjugate of `b`, keeps what it must.
    fn spares(&self, word: &[Letter], a: Letter, b: &[Letter]) -> bool {
        let at_risk = self.alphabet.orbits_of(a).iter().filter(|&&orbit| self.kept[orbit]);
        at_risk.map(|&orbit| &self.alphabet.orbits[orbit]).all(|orbit| {
            b.iter().all(|&letter| orbit.images(letter).is_empty()) || orbit.is_kept_by(word)
        })
    }

    fn commutator(&self, a: &[Letter], b: &[Letter]) -> Vec<Letter> {
        let alphabet = self.alphabet;
        alphabet.reduced(chain!(a, b).copied().chain(alphabet.undo(a)).chain(alphabet.undo(b)))
    }

    fn powers(&self, length: usize) -> impl Iterator<Item = Vec<Letter>> {
        let powers = self.orbit.letters.iter().map(move |&letter| repeat_n(letter, length));
        powers.map(|power| self.alphabet.reduced(power)).filter(move |word| word.len() == length)
    }

    /// Words a letter longer than the last of `shorter`: all if they are few, or else the powers
    /// and some conjugates.
    fn words(&self, shorter: &[Vec<Conjugate>], rng: &mut StdRng) -> Vec<Conjugate> {
        let alphabet = self.alphabet;
        let letters = &self.orbit.letters;
        let length = shorter.len() + 1;
        let most = MAX_WORDS.min(self.control.memory() / WORD_BYTES);
        let room = (self.work / (32 * letters.len().pow(2))).min(most / letters.len());
        let plain = |word| Conjugate { word, conjugator: 0 };
        let mut words = self.powers(length).map(plain).collect_vec();
        let inner = shorter.iter().nth_back(1).into_iter().flatten().take(8 * room.max(1));
        words.extend(inner.cartesian_product(letters).map(
            |(Conjugate { word, conjugator }, &x)| {
                let word =
                    alphabet.reduced(chain!([x], word.iter().copied(), [alphabet.inverse(x)]));
                Conjugate { word, conjugator: conjugator + 1 }
            },
        ));
        words.shuffle(rng);
        let last = shorter.last().filter(|last| last.len() <= room).into_iter().flatten();
        let longer = last.cartesian_product(letters);
        words.extend(longer.map(|(b, &x)| plain(alphabet.spliced(&b.word, length - 1, &[x]))));
        let full = words.into_iter().filter(|own| own.word.len() == length);
        full.unique_by(|own| own.word.clone()).collect()
    }

    fn reduce_support(&self, rng: &mut StdRng) -> Result<Vec<(Vec<Letter>, u32)>, Stop> {
        let Self { alphabet, orbit, .. } = *self;
        let kept = alphabet.orbits.iter().zip(self.kept).filter(|(_, kept)| **kept);
        let watched = chain([orbit], kept.map(|(orbit, _)| orbit)).collect_vec();
        let neutral = watched.len() == alphabet.orbits.len();
        let plain = |word: Vec<Letter>| {
            let mut images = Vec::new();
            for orbit in &watched {
                let first = images.len() as u32;
                images.extend(orbit.effect(&word).into_iter().map(|image| first + image));
            }
            Element { word, perm: Perm::trusted(images), neutral }
        };
        let mut by_support = BTreeMap::<usize, Vec<Element>>::new();
        let mut found = Vec::new();
        let mut work = 0;
        while work < if found.is_empty() { MAX_WORK } else { self.work } {
            self.control.check()?;
            let random = plain(self.random_word(rng));
            work += random.perm.degree() * (16 + random.word.len()) + 1000;
            let mut parent = || {
                let among = if rng.random() { 4 } else { by_support.len() };
                by_support.values().take(among).choose(rng)?.choose(rng)
            };
            let mut children = vec![self.least_power(&random)];
            if let (Some(a), Some(b)) = (parent(), parent()) {
                let b = self.product(&[&random, b, &self.inverse(&random)]);
                for b in [&b, &random] {
                    let commutator = self.product(&[a, b, &self.inverse(a), &self.inverse(b)]);
                    let commutator = Element { neutral: true, ..commutator };
                    children.extend([self.least_power(&commutator), commutator]);
                }
                children.extend([self.product(&[a, &b]), self.product(&[a, &self.inverse(&b)])]);
            }
            for child in children.into_iter().filter(|child| child.word.len() <= LONGEST_WORD) {
                work += 8 * child.word.len();
                let image = |point: u32| child.perm.image(point as usize) as u32;
                let moved = (0..child.perm.degree() as u32).filter(|&p| image(p) != p);
                let Some(first) = moved.clone().next().filter(|&p| p < orbit.points()) else {
                    continue;
                };
                let support = moved.count();
                if child.neutral
                    && support == 3 * orbit.twists as usize
                    && is_three_cycle(orbit, first, image)
                {
                    found.push((child.word.clone(), first));
                }
                let alike = by_support.entry(support).or_default();
                alike.insert(alike.partition_point(|own| own.word.len() < child.word.len()), child);
                alike.truncate(KEPT_PER_SUPPORT);
            }
        }
        let shortest = found.iter().map(|(word, _)| word.len()).min().unwrap_or(0);
        found.retain(|(word, _)| word.len() <= shortest + SLACK);
        Ok(found.into_iter().unique().sorted_by_key(|(word, _)| word.len()).take(1 << 10).collect())
    }

    /// A few letters, now and then raised to a power.
    fn random_word(&self, rng: &mut StdRng) -> Vec<Letter> {
        let syllables = (0..rng.random_range(1..=5)).flat_map(|_| {
            let most = if rng.random_bool(0.2) { self.orbit.slots.min(64) } else { 1 };
            let letter = *self.orbit.letters.choose(rng).expect("an orbit has a letter");
            repeat_n(letter, rng.random_range(1..=most) as usize)
        });
        self.alphabet.reduced(syllables)
    }

    fn inverse(&self, of: &Element) -> Element {
        Element { word: self.alphabet.undo(&of.word).collect(), perm: of.perm.inverse(), ..*of }
    }

    fn product(&self, factors: &[&Element]) -> Element {
        let mut perm = factors[0].perm.clone();
        factors[1..].iter().for_each(|factor| perm.append(&factor.perm));
        let word = self.alphabet.reduced(factors.iter().flat_map(|own| &own.word).copied());
        Element { word, perm, neutral: factors.iter().all(|factor| factor.neutral) }
    }

    /// The power that moves fewest points, and some, among those by the length of a cycle.
    fn least_power(&self, of: &Element) -> Element {
        let lengths = of.perm.cycles().iter().map(<[usize]>::len).collect_vec();
        let moved = |power: usize| -> usize {
            lengths.iter().filter(|&&length| !power.is_multiple_of(length)).sum()
        };
        let powers = lengths.iter().copied().filter(|power| power * of.word.len() <= LONGEST_WORD);
        let power = powers.filter(|&power| moved(power) > 0).min_by_key(|&power| moved(power));
        self.product(&vec![of; power.unwrap_or(1)])
    }
}

/// Each way to read a 3-cycle's `word` from some letter on, forwards and backwards, with what that
/// cycles. The word moves `point`.
pub(super) fn turnings(
    alphabet: &Alphabet<'_>,
    orbit: &Orbit,
    word: &[Letter],
    point: u32,
) -> impl Iterator<Item = (Vec<Letter>, Triple)> {
    let next = orbit.follow(word, point);
    let mut triple = [point, next, orbit.follow(word, next)];
    word.iter().enumerate().flat_map(move |(cut, &letter)| {
        let turned = alphabet.reduced(chain(&word[cut..], &word[..cut]).copied());
        let undone = alphabet.undo(&turned).collect_vec();
        let both = [(turned, triple), (undone, [2, 1, 0].map(|at| triple[at]))];
        orbit.advance(letter, &mut triple);
        both
    })
}

/// The three ways to write one 3-cycle.
#[inline]
pub(super) fn rotations([a, b, c]: Triple) -> [Triple; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// The one of those that starts with the least point.
#[inline]
pub(super) fn least_first(triple: Triple) -> Triple {
    rotations(triple).into_iter().fold(triple, Triple::min)
}

/// Whether `point` comes back after two other slots of its orbit.
fn is_three_cycle(orbit: &Orbit, point: u32, image: impl Fn(u32) -> u32) -> bool {
    let next = image(point);
    orbit.slot(next) != orbit.slot(point) && image(image(next)) == point
}
