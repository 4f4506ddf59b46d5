//! A word for any element of a permutation group, by Minkwitz's stabiliser chain of short words.
//!
//! Each level holds, for each point of its orbit, the shortest word yet seen that takes the point to
//! the level's base and fixes the bases before it. Short products of moves and entries are sifted
//! down the chain, and kept where they fill a hole or beat an entry. Those that grow past a limit
//! are dropped, and the limit rises only when progress stalls, so deep levels stay short.
//!
//! The orbits come from a verified chain, so the table is complete exactly when it has no hole.
//! Every word has a chance of being tried, so it gets there. The choices are seeded.

mod base;
mod product;

use itertools::Itertools;
use rand::prelude::*;

use self::product::{Alphabet, Element, Factor, Product};
use crate::group::chain::Chain;
use crate::group::{Group, Perm, random};
use crate::puzzle::Puzzle;
use crate::{Action, Control, Move, Moves, Orbit, Stop};

/// The trials in a round, for each entry of the table. A large table gets fewer, to keep near
/// `LONG_ROUND` in all.
const ROUND: usize = 16;
const LONG_ROUND: usize = 1 << 15;
/// Progress has stalled when a round changes fewer than one entry in this many.
const STALLED: usize = 16;
/// A complete table is improved for this many rounds or trials, whichever comes first.
const POLISH_ROUNDS: usize = 256;
const POLISH_TRIALS: usize = 1 << 20;
/// The steps, roughly, that a word may take to choose its first moves.
const OPENING_WORK: usize = 1 << 17;

/// Writes the elements of a permutation group as words in its moves.
///
/// It stores two permutations for each point of each orbit of a stabiliser chain, which suits
/// groups on some hundreds of points, and larger ones that have short bases.
///
/// ```
/// use orbitry_engine::search::Words;
/// use orbitry_engine::{Action, Control, group::Perm, puzzle::Puzzle};
///
/// let row = Puzzle::builder()
///     .slots(4)
///     .generator("A", "(1 2)".parse::<Perm>()?)
///     .generator("B", "(2 3)".parse::<Perm>()?)
///     .build()?;
/// let words = Words::of(&row, &Control::default())?;
/// assert_eq!(row.moves().write(&words.word(&"(1 3 2)".parse()?).unwrap()), "A B");
/// assert_eq!(words.word(&"(3 4)".parse()?), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Words {
    degree: usize,
    alphabet: Alphabet,
    levels: Vec<Level>,
}

#[derive(Clone, Debug)]
struct Level {
    base: usize,
    /// The points of the orbit, other than the base, that have no entry yet.
    holes: usize,
    entries: Vec<Element>,
    /// For each point, the position of the entry that takes it to the base.
    positions: Vec<Option<u32>>,
}

impl Level {
    fn homeward(&self, point: usize) -> Option<&Element> {
        self.positions[point].map(|at| &self.entries[at as usize])
    }

    fn wants(&self, point: usize, length: usize) -> bool {
        self.homeward(point).is_none_or(|entry| length < entry.word.len())
    }

    /// Keeps an element that moves this base and no earlier one, if it is the best for its point.
    fn offer(&mut self, element: Element) -> bool {
        let point = element.inverse.image(self.base);
        if !self.wants(point, element.word.len()) {
            return false;
        }
        if let Some(at) = self.positions[point] {
            self.entries[at as usize] = element;
        } else {
            self.positions[point] = Some(self.entries.len() as u32);
            self.entries.push(element);
            self.holes -= 1;
        }
        true
    }
}

impl Words {
    /// Words in `generators`, which are moves of `moves` with what each does to some points. No
    /// other move is used, so give every searched power and inverse.
    pub(super) fn new(
        generators: &[(Move, Perm)],
        moves: &Moves,
        control: &Control,
    ) -> Result<Self, Stop> {
        let cycles = generators.iter().map(|(_, perm)| perm.cycles()).collect();
        let degree = generators.iter().map(|(_, perm)| perm.degree()).max().unwrap_or(0);
        Self::within(&Group::new(degree, cycles, control)?, generators, moves, control)
    }

    /// Words in the searched moves for the elements of [`Puzzle::group`]. Rules are not looked at.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn of(puzzle: &Puzzle, control: &Control) -> Result<Self, Stop> {
        let group = puzzle.group(control)?;
        let searched = puzzle.moves().searched();
        if searched.len().saturating_mul(12 * group.degree()) > control.memory() / 2 {
            return Err(Stop::Memory);
        }
        let perms = puzzle.on_points(searched).into_iter().map(|m| m.to_perm(group.degree()));
        let generators = searched.iter().copied().zip(perms).collect_vec();
        Self::within(group, &generators, puzzle.moves(), control)
    }

    fn within(
        group: &Group,
        generators: &[(Move, Perm)],
        moves: &Moves,
        control: &Control,
    ) -> Result<Self, Stop> {
        let degree = group.degree();
        let rng = &mut random::seeded();
        let cycles = generators.iter().map(|(_, perm)| perm.cycles()).collect_vec();
        let preference = base::preference(degree, &cycles, control)?;
        // The table takes twice the chain's memory, and its words need room too.
        let room = control.clone().with_memory(control.memory() / 2);
        let chain =
            Chain::of_order(degree, &group.order(), &preference, || group.random(rng), &room)?;
        let levels = chain.levels.into_iter().map(|level| Level {
            base: level.base(),
            holes: level.orbit.len() - 1,
            entries: Vec::new(),
            positions: vec![None; degree],
        });
        let alphabet = Alphabet::new(degree, generators, moves);
        let mut words = Self { degree, alphabet, levels: levels.collect() };
        words.fill_from_moves(control)?;
        if words.holes() > 0 {
            words.fill(rng, control)?;
        }
        Ok(words)
    }

    /// A word that makes `element`, unless it is not in the group.
    pub fn word(&self, element: &Perm) -> Option<Vec<Move>> {
        if (self.degree..element.degree()).any(|point| element.image(point) != point) {
            return None;
        }
        let perm = Perm::trusted((0..self.degree).map(|point| element.image(point) as u32));
        // What takes the inverse home is the element, so no entry has to be inverted.
        let undone = Element { perm: perm.inverse(), inverse: perm, word: Vec::new() };
        // Each opening leads to other entries, whose lengths are as good as a fresh draw.
        let letters = || self.alphabet.letters.iter();
        let pairs = letters().cartesian_product(letters()).map(|(a, b)| vec![a, b]);
        let openings = [vec![]].into_iter().chain(letters().map(|a| vec![a])).chain(pairs);
        let homed =
            openings.take(1 + OPENING_WORK / (1 + self.levels.len()).pow(2)).map(|opening| {
                let factors = [&undone].into_iter().chain(opening).map(Factor::of);
                self.bring_home(Product::new(&self.alphabet, factors))
            });
        let best = homed.while_some().min_by_key(|product| product.length)?.multiplied();
        best.perm.is_identity().then(|| self.alphabet.names(&best.word))
    }

    /// Follows `product` by the entries that make it fix every base, if there are such.
    fn bring_home<'a>(&'a self, mut product: Product<'a>) -> Option<Product<'a>> {
        for level in &self.levels {
            let image = product.image(level.base);
            if image != level.base {
                product.push(Factor::of(level.homeward(image)?));
            }
        }
        Some(product)
    }

    fn holes(&self) -> usize {
        self.levels.iter().map(|level| level.holes).sum()
    }

    /// Searches each orbit breadth first with the moves that fix the bases before it. For neighbour
    /// swaps, that is the whole table.
    fn fill_from_moves(&mut self, control: &Control) -> Result<(), Stop> {
        let mut letters = self.alphabet.letters.iter().collect_vec();
        for level in &mut self.levels {
            let orbit = Orbit::new(level.base)
                .whole(|&image| letters.iter().map(move |letter| letter.inverse.image(image)));
            for edge in orbit.tree() {
                control.check()?;
                let onward = level.homeward(orbit.points()[edge.parent]);
                let path = [letters[edge.generator]].into_iter().chain(onward);
                let entry = Product::new(&self.alphabet, path.map(Factor::of)).multiplied();
                level.offer(entry);
            }
            letters.retain(|letter| letter.perm.image(level.base) == level.base);
        }
        Ok(())
    }

    /// Sifts trials until no hole is left, and then some more.
    fn fill(&mut self, rng: &mut impl Rng, control: &Control) -> Result<(), Stop> {
        let size: usize = self.levels.iter().map(|level| level.holes + level.entries.len()).sum();
        let round = (LONG_ROUND / size).clamp(2, ROUND);
        let mut polish = POLISH_ROUNDS.min(size).min(POLISH_TRIALS.div_ceil(round * size));
        let mut limit = 8;
        while polish > 0 {
            let mut changes = 0;
            for _ in 0..size {
                control.check()?;
                changes += (0..round).filter(|_| self.attempt(limit, rng)).count();
            }
            control.progress("short words", (size - self.holes()) as u64, size as u64);
            if self.holes() == 0 {
                let entries = self.levels.iter().flat_map(|level| &level.entries);
                limit = entries.map(|entry| entry.word.len()).max().unwrap_or(0);
                polish -= 1;
            } else if changes * STALLED < size {
                limit += limit / 4;
                if limit > Moves::MAX_LENGTH || limit * size * 4 > control.memory() / 2 {
                    return Err(Stop::Memory);
                }
            }
        }
        Ok(())
    }

    /// Sifts one trial, and says whether it changed the table.
    fn attempt(&mut self, limit: usize, rng: &mut impl Rng) -> bool {
        let sifted = self.trial(rng).and_then(|(depth, trial)| self.sift(depth, trial, limit));
        let Some((depth, element)) = sifted else { return false };
        let inverse =
            || Product::new(&self.alphabet, [Factor::of(&element).inverse()]).multiplied();
        let inverse = self.alphabet.undirected.then(inverse);
        let level = &mut self.levels[depth];
        level.offer(element) | inverse.is_some_and(|inverse| level.offer(inverse))
    }

    /// A short product, and a level whose group holds it.
    fn trial(&self, rng: &mut impl Rng) -> Option<(usize, Product<'_>)> {
        let Self { alphabet, levels, .. } = self;
        let pick = |elements, rng: &mut _| {
            let element = <[Element]>::choose(elements, rng)?;
            Some(Factor { element, inverted: alphabet.undirected && RngExt::random(rng) })
        };
        let depth = rng.random_range(0..levels.len());
        // One, two, three and so on, each half as likely as the last.
        let few = 1 + rng.random::<u64>().trailing_zeros() as usize;
        let entry = pick(&levels[depth].entries, rng);
        let kind = rng.random_range(0..8);
        if kind < 4 {
            let mut product = Product::new(alphabet, [entry?]);
            for _ in 0..few {
                let other = if kind < 2 { depth } else { rng.random_range(depth..levels.len()) };
                product.push(pick(&levels[other].entries, rng)?);
            }
            return Some((depth, product));
        }
        let count = if kind == 4 { rng.random_range(1..=3 * few) } else { few };
        let letters: smallvec::SmallVec<[_; 8]> =
            (0..count).filter_map(|_| pick(&alphabet.letters, rng)).collect();
        let mut product = Product::new(alphabet, letters.iter().copied());
        if kind > 4 {
            product.push(entry?);
            // Conjugates and commutators of an entry that moves little move little too.
            if alphabet.undirected {
                letters.iter().rev().for_each(|letter| product.push(letter.inverse()));
                if kind == 7 {
                    product.push(entry?.inverse());
                }
            }
        }
        Some((0, product))
    }

    /// Follows `product` by entries, from `depth` down, until a level wants it or its inverse.
    fn sift<'a>(
        &'a self,
        depth: usize,
        mut product: Product<'a>,
        limit: usize,
    ) -> Option<(usize, Element)> {
        for (depth, level) in self.levels.iter().enumerate().skip(depth) {
            let image = product.image(level.base);
            if product.length > limit {
                break;
            } else if image == level.base {
                continue;
            } else if level.wants(product.preimage(level.base), product.length)
                || (self.alphabet.undirected && level.wants(image, product.length))
            {
                return Some((depth, product.multiplied()));
            }
            product.push(Factor::of(level.homeward(image)?));
        }
        None
    }
}
