//! Solves one orbit by inserting 3-cycles into a word, wherever they cost least.
//!
//! Three pieces may be cycled at any moment of the word, with the same effect on its end. They lie
//! in other slots at each moment, so somewhere the 3-cycle is a bare commutator, and somewhere that
//! commutator cancels against its neighbours. A beam keeps the shortest words at each level.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::prelude::*;

use super::residue::{Level, Residue, Step, Target};
use super::sweeps::{Scan, Sweeps};
use super::triples::Triples;
use crate::search::short::alphabet::{Alphabet, Letter};
use crate::search::short::commutators::Triple;
use crate::{Control, Stop, parallel};

/// The fewest 3-cycles that are tried at each moment, if there are so many.
const CHOICE: usize = 24;
/// The most letters that a commutator is expected to save at one end.
const SAVING: i32 = 4;

/// A word on its way to being a solution.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) word: Vec<Letter>,
    /// The wildcards that it has not used.
    pub(super) spare: usize,
}

/// The best moment found for a 3-cycle.
#[derive(Clone, Copy)]
struct Offer<'a> {
    cost: i32,
    at: usize,
    /// Where the three pieces are then.
    triple: Triple,
    commutator: Option<&'a [Letter]>,
}

pub(super) struct Insertion<'a> {
    pub(super) alphabet: &'a Alphabet<'a>,
    pub(super) target: &'a Target<'a>,
    pub(super) triples: &'a Triples,
    pub(super) sweeps: &'a Sweeps,
    /// The words kept at each level.
    pub(super) width: usize,
    /// The pairs of a moment and a 3-cycle that are tried for each word.
    pub(super) work: usize,
    pub(super) control: &'a Control,
}

impl Insertion<'_> {
    /// The shortest words found that leave no more pieces wrong than `allowed`, with how many. They start
    /// from the state with `codes`.
    pub(super) fn solve(
        &self,
        drafts: impl Iterator<Item = Draft>,
        codes: &[u32],
        allowed: impl Fn(&Draft) -> u32,
        rng: &mut SmallRng,
    ) -> Result<Vec<(Draft, u32)>, Stop> {
        let mut levels = BTreeMap::<Level, Vec<(Draft, Residue)>>::new();
        let mut done = Vec::new();
        let with_residue = |draft: Draft| {
            let residue = self.target.residue(codes, &draft.word);
            (draft, residue)
        };
        let mut fresh = drafts.map(with_residue).collect_vec();
        loop {
            for (draft, residue) in fresh {
                match self.target.wrong(&residue) {
                    wrong if wrong <= allowed(&draft) => done.push((draft, wrong)),
                    _ => levels
                        .entry(self.target.level(&residue))
                        .or_default()
                        .push((draft, residue)),
                }
            }
            let Some((_, mut level)) = levels.pop_last() else { break };
            level.sort_by_key(|(draft, _)| draft.word.len());
            let level =
                level.iter().unique_by(|(draft, residue)| (draft.word.len(), &residue.held));
            let seeded = level.take(self.width).map(|own| (own, rng.random())).collect_vec();
            let children = parallel::try_map(seeded, |((draft, residue), seed)| {
                self.children(draft, residue, &mut SmallRng::seed_from_u64(seed))
            });
            fresh = children?.into_iter().flatten().collect();
        }
        done.sort_by_key(|(draft, wrong)| (draft.word.len(), *wrong));
        Ok(done.into_iter().unique_by(|(draft, _)| draft.word.clone()).take(self.width).collect())
    }

    fn children(
        &self,
        draft: &Draft,
        residue: &Residue,
        rng: &mut SmallRng,
    ) -> Result<Vec<(Draft, Residue)>, Stop> {
        self.control.check()?;
        let Self { alphabet, target, .. } = *self;
        let mut children = if residue.homes { Vec::new() } else { self.swept(draft, residue, rng) };
        let most = (self.work / (draft.word.len() + 16)).max(CHOICE);
        let steps = target.steps(residue, most, rng);
        if steps.is_empty() {
            children.push((draft.clone(), target.housed(residue)));
            return Ok(children);
        }
        let offers = steps.iter().zip(self.offers(&draft.word, &steps));
        for (_, offers) in &offers.chunk_by(|(step, _)| step.1) {
            for (step, offer) in
                offers.k_smallest_by_key(self.max_children(), |(_, offer)| offer.cost)
            {
                let insert = match offer.commutator {
                    Some(word) => word.to_vec(),
                    None => {
                        self.triples.word(alphabet, target.orbit, offer.triple, self.control)?
                    }
                };
                let word = alphabet.spliced(&draft.word, offer.at, &insert);
                children.push((Draft { word, ..*draft }, target.cycled(residue, step.0)));
            }
        }
        Ok(children)
    }

    fn swept(&self, draft: &Draft, residue: &Residue, rng: &mut SmallRng) -> Vec<(Draft, Residue)> {
        let alphabet = self.alphabet;
        let target = self.target;
        let word = &draft.word[..];
        let scan = Scan { alphabet, target, work: 8 * self.work, most: self.max_children() };
        let candidates = self.sweeps.candidates(scan, word, residue, rng);
        let children = candidates.into_iter().map(|candidate| {
            let spliced = alphabet.spliced(word, candidate.at, &candidate.sweep.word);
            (Draft { word: spliced, ..*draft }, candidate.residue(target.orbit, word, residue))
        });
        children.collect()
    }

    /// The children that one word may have at a level.
    fn max_children(&self) -> usize {
        self.width.min(4)
    }

    /// The best moment for each of `steps`, from the end of `word` back as far as the work goes.
    fn offers(&self, word: &[Letter], steps: &[Step]) -> Vec<Offer<'_>> {
        let Self { alphabet, triples, .. } = *self;
        let mut points =
            steps.iter().flat_map(|step| step.0).sorted_unstable().dedup().collect_vec();
        let own = |point| points.partition_point(|&other| other < point) as u32;
        let threads = steps.iter().map(|step| step.0.map(own)).collect_vec();
        let none = |step: &Step| Offer { cost: i32::MAX, at: 0, triple: step.0, commutator: None };
        let mut offers = steps.iter().map(none).collect_vec();
        // The steps of one level, and the cost to beat for a place among their best.
        let runs = steps.iter().map(|step| step.1).dedup_with_count().map(|(count, _)| count);
        let mut runs = runs.map(|count| (count, i32::MAX)).collect_vec();
        for at in (0..=word.len()).rev().take(self.work / steps.len() + 1) {
            let (before, after) = (word[..at].iter().rev(), word[at..].iter());
            let exposed = [alphabet.exposed(before.clone()), alphabet.exposed(after.clone())];
            let mut first = 0;
            for (count, bar) in &mut runs {
                for own in first..first + *count {
                    let triple = threads[own].map(|thread| points[thread as usize]);
                    let price = triples.price(triple);
                    let cost = price.length() as i32;
                    let variants = triples.variants(price);
                    let hits = [0, 1].map(|end| variants.ends[end] & exposed[end] != 0);
                    if cost - SAVING * (i32::from(hits[0]) + i32::from(hits[1])) >= *bar {
                        continue;
                    }
                    let mut best = Offer { cost, at, triple, commutator: None };
                    for insert in variants.words.iter().filter(|_| hits != [false; 2]) {
                        let head = alphabet.overlap(insert.iter(), before.clone());
                        let tail = alphabet.overlap(insert.iter().rev(), after.clone());
                        let cost = insert.len() as i32 - head - tail;
                        if cost < best.cost {
                            best = Offer { cost, commutator: Some(insert), ..best };
                        }
                    }
                    if best.cost < offers[own].cost.min(*bar) {
                        offers[own] = best;
                        let costs = offers[first..first + *count].iter().map(|offer| offer.cost);
                        *bar = costs
                            .k_smallest(self.max_children())
                            .next_back()
                            .expect("there is one");
                    }
                }
                first += *count;
            }
            if let Some(&letter) = word[..at].last() {
                self.target.orbit.advance(alphabet.inverse(letter), &mut points);
            }
        }
        offers
    }
}
