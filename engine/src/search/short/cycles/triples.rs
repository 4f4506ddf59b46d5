//! A short word for each 3-cycle of an orbit.
//!
//! If `w` cycles three points, then `x' w x` cycles their images under `x`. So a search outwards
//! from the commutators, at two letters a step, prices every 3-cycle. On a large orbit it stops
//! early, and a 3-cycle beyond it is steered towards a commutator when it is wanted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::{Itertools, chain};
use smallvec::SmallVec;

use crate::search::short::alphabet::{Alphabet, Letter, Orbit};
use crate::search::short::commutators::{Triple, least_first, rotations, turnings};
use crate::{Control, Stop};

/// The most entries of a table that has room for every triple, and of one that has not.
const DENSE: u64 = 1 << 23;
const SPARSE: usize = 1 << 20;
/// The steps after which the search outwards stops.
const STEPS: usize = 1 << 26;
/// The most commutators kept for one 3-cycle. More of them give more chances to cancel.
const VARIANTS: usize = 12;

/// The length of the best word for a 3-cycle, and where its commutators are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Price(u32);

impl Price {
    const LIST_BITS: u32 = 20;
    const UNKNOWN: Self = Self(u32::MAX << Self::LIST_BITS);

    fn new(length: usize, list: usize) -> Self {
        Self(((length as u32) << Self::LIST_BITS) | list as u32)
    }

    pub(super) fn length(self) -> usize {
        (self.0 >> Self::LIST_BITS) as usize
    }

    /// Zero if there are none.
    fn list(self) -> usize {
        (self.0 % (1 << Self::LIST_BITS)) as usize
    }
}

/// The commutators for one 3-cycle, with the marks of all their first and last letters.
#[derive(Clone, Default)]
pub(super) struct Variants {
    pub(super) ends: [u64; 2],
    pub(super) words: Vec<SmallVec<[Letter; 8]>>,
}

enum Prices {
    /// Holds each 3-cycle three times, once from each of its slots.
    Dense(Vec<Price>),
    Sparse(HashMap<u64, Price>),
}

pub(super) struct Triples {
    points: u64,
    twists: u32,
    prices: Prices,
    lists: Vec<Variants>,
    /// For each point, the letters that move it and where to. On a large orbit each letter's own
    /// images lie far from the next's, and a search through those would miss the cache at each step.
    movers: Vec<Vec<(Letter, u32)>>,
    /// For each point, a commutator's triple that starts at it, if there is one.
    anchors: Vec<Option<Triple>>,
}

impl Triples {
    /// The table of the conjugates of `found`, which are words with a point that each moves.
    pub(super) fn new(
        alphabet: &Alphabet<'_>,
        orbit: &Orbit,
        found: &[(Vec<Letter>, u32)],
        room: usize,
        control: &Control,
    ) -> Result<Self, Stop> {
        let points = u64::from(orbit.points());
        let all = u64::from(orbit.slots) * points * points;
        let mut movers = vec![Vec::new(); points as usize];
        for &letter in &orbit.letters {
            let arrows = (0..).zip(orbit.images(letter)).filter(|&(point, &image)| point != image);
            arrows.for_each(|(point, &image)| movers[point as usize].push((letter, image)));
        }
        let mut table = Self {
            points,
            twists: orbit.twists,
            prices: if all <= DENSE.min(room as u64 / 16) {
                Prices::Dense(vec![Price::UNKNOWN; all as usize])
            } else {
                Prices::Sparse(HashMap::new())
            },
            lists: vec![Variants::default()],
            movers,
            anchors: vec![None; points as usize],
        };
        let mut open = BTreeMap::<usize, Vec<Triple>>::new();
        for (word, point) in found.iter().take_while(|_| control.check().is_ok()) {
            for (word, triple) in turnings(alphabet, orbit, word, *point) {
                if table.file(alphabet, &word, triple, room) {
                    open.entry(word.len()).or_default().push(triple);
                }
            }
        }
        table.spread(orbit, open, room, control)?;
        Ok(table)
    }

    /// Lists a commutator, and says whether it is the best so far for its triple.
    fn file(&mut self, alphabet: &Alphabet<'_>, word: &[Letter], at: Triple, room: usize) -> bool {
        let known = self.price(at);
        let mut list = known.list();
        if list == 0 {
            if self.lists.len() >= (1 << Price::LIST_BITS).min(2 + room / 1024) {
                return false;
            }
            list = self.lists.len();
            self.lists.push(Variants::default());
        }
        let Variants { ends, words } = &mut self.lists[list];
        let better = word.len() < known.length();
        let wanted = words.len() < VARIANTS && word.len() <= known.length() + 2;
        if better || wanted && words.iter().all(|own| own[..] != *word) {
            ends[0] |= alphabet.mark(word[0]);
            ends[1] |= alphabet.mark(word[word.len() - 1]);
            words.push(word.into());
        }
        if better {
            self.set(at, Price::new(word.len(), list));
            for own in rotations(at) {
                self.anchors[own[0] as usize].get_or_insert(own);
            }
        }
        better
    }

    /// Dijkstra's search, from the triples in `open` by their lengths.
    fn spread(
        &mut self,
        orbit: &Orbit,
        mut open: BTreeMap<usize, Vec<Triple>>,
        room: usize,
        control: &Control,
    ) -> Result<(), Stop> {
        let mut steps = 0;
        let mut neighbours = Vec::new();
        while let Some((length, layer)) = open.pop_first() {
            control.check()?;
            let mut next = open.remove(&(length + 2)).unwrap_or_default();
            for triple in layer {
                let size = match &self.prices {
                    Prices::Dense(_) => 0,
                    Prices::Sparse(prices) => prices.len().max(steps / 8),
                };
                if steps > STEPS || size > SPARSE.min(room / 128) {
                    return Ok(());
                }
                self.neighbours(orbit, triple, &mut neighbours);
                steps += neighbours.len();
                for &(_, image) in &neighbours {
                    let known = self.price(image);
                    if length + 2 < known.length() {
                        self.set(image, Price::new(length + 2, known.list()));
                        next.push(image);
                    }
                }
            }
            open.extend((!next.is_empty()).then_some((length + 2, next)));
        }
        Ok(())
    }

    /// Each letter that moves a point of `triple`, with the image.
    fn neighbours(&self, orbit: &Orbit, triple: Triple, into: &mut Vec<(Letter, Triple)>) {
        into.clear();
        for (own, &point) in triple.iter().enumerate() {
            for &(letter, _) in &self.movers[point as usize] {
                let image = triple.map(|point| orbit.images(letter)[point as usize]);
                if (0..own).all(|earlier| image[earlier] == triple[earlier]) {
                    into.push((letter, image));
                }
            }
        }
    }

    /// The same number for all the twists of a triple, which stand for one 3-cycle.
    #[inline]
    fn key(&self, mut triple: Triple) -> u64 {
        let twists = self.twists;
        if twists > 1 {
            let back = twists - triple[0] % twists;
            triple = triple.map(|point| point - point % twists + (point + back) % twists);
            triple[0] /= twists;
        }
        triple.iter().fold(0, |key, &point| key * self.points + u64::from(point))
    }

    fn least_key(&self, triple: Triple) -> u64 {
        self.key(least_first(triple))
    }

    #[inline]
    pub(super) fn price(&self, triple: Triple) -> Price {
        match &self.prices {
            Prices::Dense(prices) => prices[self.key(triple) as usize],
            Prices::Sparse(prices) => {
                *prices.get(&self.least_key(triple)).unwrap_or(&Price::UNKNOWN)
            }
        }
    }

    fn set(&mut self, triple: Triple, price: Price) {
        let keys = rotations(triple).map(|own| self.key(own));
        let least = self.least_key(triple);
        match &mut self.prices {
            Prices::Dense(prices) => keys.into_iter().for_each(|key| prices[key as usize] = price),
            Prices::Sparse(prices) => drop(prices.insert(least, price)),
        }
    }

    pub(super) fn variants(&self, price: Price) -> &Variants {
        &self.lists[price.list()]
    }

    /// A word that cycles `triple`.
    pub(super) fn word(
        &self,
        alphabet: &Alphabet<'_>,
        orbit: &Orbit,
        mut triple: Triple,
        control: &Control,
    ) -> Result<Vec<Letter>, Stop> {
        let mut conjugator = self.steer(orbit, triple, control)?;
        let mut neighbours = Vec::new();
        triple = triple.map(|point| orbit.follow(&conjugator, point));
        loop {
            let price = self.price(triple);
            let mut words = self.variants(price).words.iter();
            if let Some(word) = words.find(|word| word.len() == price.length()) {
                let whole = chain(&conjugator, word).copied().chain(alphabet.undo(&conjugator));
                return Ok(whole.collect());
            }
            self.neighbours(orbit, triple, &mut neighbours);
            let nearest = neighbours.iter().min_by_key(|(_, image)| self.price(*image).length());
            let &(letter, image) = nearest.expect("some letter moves each point");
            conjugator.push(letter);
            triple = image;
        }
    }

    /// A word that takes `start` to a triple in the table, by a search that always goes on from the
    /// triple whose points are nearest to their places in one commutator.
    fn steer(&self, orbit: &Orbit, start: Triple, control: &Control) -> Result<Vec<Letter>, Stop> {
        let priced = |triple| self.price(triple) != Price::UNKNOWN;
        if priced(start) {
            return Ok(Vec::new());
        }
        let distances =
            self.anchor_near(start[0]).ok_or(Stop::Memory)?.map(|to| self.distances(to));
        let mut parents = HashMap::<Triple, _>::from_iter([(start, None)]);
        let mut open = BinaryHeap::from([Reverse((0, 0, start))]);
        let mut neighbours = Vec::new();
        while let Some(Reverse((_, depth, triple))) = open.pop() {
            if priced(triple) {
                let steps = std::iter::successors(parents[&triple], |(_, parent)| parents[parent]);
                let mut word = steps.map(|(letter, _)| letter).collect_vec();
                word.reverse();
                return Ok(word);
            } else if parents.len() > control.memory() / 128 {
                break;
            }
            control.check()?;
            self.neighbours(orbit, triple, &mut neighbours);
            for &(letter, image) in &neighbours {
                if let Entry::Vacant(entry) = parents.entry(image) {
                    entry.insert(Some((letter, triple)));
                    let left: u32 = (0..3).map(|i| distances[i][image[i] as usize]).sum();
                    open.push(Reverse((4 * left + depth, depth + 1, image)));
                }
            }
        }
        Err(Stop::Memory)
    }

    /// The commutator's triple that starts nearest to `point`.
    fn anchor_near(&self, point: u32) -> Option<Triple> {
        self.anchors[point as usize].or_else(|| {
            let distances = self.distances(point);
            self.anchors.iter().flatten().copied().min_by_key(|own| distances[own[0] as usize])
        })
    }

    /// The fewest letters that take `from` to each point.
    fn distances(&self, from: u32) -> Vec<u32> {
        let points = self.movers.len();
        let mut distances = vec![u32::MAX; points];
        let mut queue = vec![from; points + 1];
        distances[from as usize] = 0;
        let mut next = 0;
        let mut found = 1;
        while next < found && found < points {
            let point = queue[next] as usize;
            let onward = distances[point] + 1;
            // Whether an image is new cannot be predicted, so nothing branches on it.
            for &(_, image) in &self.movers[point] {
                let known = &mut distances[image as usize];
                queue[found] = image;
                found += usize::from(*known == u32::MAX);
                *known = onward.min(*known);
            }
            next += 1;
        }
        distances
    }
}
