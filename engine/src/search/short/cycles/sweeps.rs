//! Short words that move more than three pieces of an orbit, and harm nothing that is settled.
//!
//! While many pieces are wrong, a single move or a commutator of two will, at some moment of a
//! word, put more of them right than a 3-cycle, and for less.

use itertools::{Itertools, iproduct};
use rand::prelude::*;

use super::residue::{Residue, Target};
use crate::search::short::alphabet::{Alphabet, Letter, Orbit};

/// The most words that are tried, and the most arrows in those that are kept.
const TRIED: usize = 1 << 12;
const ARROWS: usize = 1 << 12;
/// The most pieces that a commutator may move.
const SUPPORT: usize = 12;

pub(super) struct Sweep {
    pub(super) word: Vec<Letter>,
    /// The first point of each slot that it changes, with its image.
    arrows: Vec<(u32, u32)>,
}

/// A sweep at some moment of a word.
pub(super) struct Candidate<'a> {
    pub(super) sweep: &'a Sweep,
    pub(super) at: usize,
    cost: i32,
}

/// What a search for candidates serves, and how far it goes.
pub(super) struct Scan<'a> {
    pub(super) alphabet: &'a Alphabet<'a>,
    pub(super) target: &'a Target<'a>,
    /// The arrows that may be followed.
    pub(super) work: usize,
    /// The candidates that are kept for each gain.
    pub(super) most: usize,
}

pub(super) struct Sweeps(Vec<Sweep>);

impl Sweeps {
    /// The shortest of the words that are `harmless`.
    pub(super) fn new(
        alphabet: &Alphabet<'_>,
        orbit: &Orbit,
        harmless: impl Fn(&[Letter]) -> bool,
    ) -> Self {
        let letters = &orbit.letters;
        let powers = (2..=24).flat_map(|sum| (1..sum).map(move |i| (i, sum - i)));
        let commutators = iproduct!(powers, letters, letters).map(|((i, j), &a, &b)| {
            let syllables = [(a, i), (b, j), (alphabet.inverse(a), i), (alphabet.inverse(b), j)];
            syllables.into_iter().flat_map(|(x, times)| std::iter::repeat_n(x, times)).collect_vec()
        });
        let words = letters.iter().map(|&letter| vec![letter]).chain(commutators).take(TRIED);
        let sweeps = words.filter(|word| alphabet.reduced(word.clone()) == *word).map(|word| {
            let arrows = orbit.firsts().map(|point| (point, orbit.follow(&word, point)));
            Sweep { arrows: arrows.filter(|(from, to)| from != to).collect(), word }
        });
        let useful = |Sweep { word, arrows }: &Sweep| {
            (word.len() == 1 || (4..=SUPPORT).contains(&arrows.len())) && harmless(word)
        };
        let mut arrows = 0;
        let fits = |sweep: &Sweep| {
            arrows += sweep.arrows.len();
            arrows <= ARROWS
        };
        Self(sweeps.filter(useful).take_while(fits).collect())
    }

    /// For each number of pieces that can be gained, the cheapest candidates among as many
    /// moments of `word` as the work allows.
    pub(super) fn candidates(
        &self,
        Scan { alphabet, target, work, most }: Scan<'_>,
        word: &[Letter],
        residue: &Residue,
        rng: &mut SmallRng,
    ) -> Vec<Candidate<'_>> {
        let orbit = target.orbit;
        let arrows = self.0.iter().map(|own| own.arrows.len()).sum::<usize>();
        let moments =
            if arrows == 0 { 0 } else { (word.len() + 1).min(work / residue.held.len() + 1) };
        let stride = (moments * arrows).div_ceil(work).max(1);
        // What lies at each point at that moment, and what is wanted there.
        let mut colours =
            residue.held.iter().copied().zip(target.goal.iter().copied()).collect_vec();
        let mut best: Vec<Vec<Candidate<'_>>> = Vec::new();
        for at in (0..=word.len()).rev().take(moments) {
            let tried = if rng.random_range(0..stride) == 0 { &self.0[..] } else { &[] };
            for sweep in tried {
                let gains = sweep.arrows.iter().map(|&(from, to)| {
                    let (held, wanted) = colours[to as usize];
                    i32::from(colours[from as usize].0 == wanted) - i32::from(held == wanted)
                });
                let Ok(gain) = usize::try_from(gains.sum::<i32>() - 1) else { continue };
                let head = alphabet.overlap(sweep.word.iter(), word[..at].iter().rev());
                let tail = alphabet.overlap(sweep.word.iter().rev(), word[at..].iter());
                let cost = sweep.word.len() as i32 - (head + tail).min(2 * sweep.word.len() as i32);
                best.resize_with(best.len().max(gain + 1), Vec::new);
                let place = best[gain].partition_point(|other| other.cost <= cost);
                best[gain].insert(place, Candidate { sweep, at, cost });
                best[gain].truncate(most);
            }
            let images = word[..at].last().map_or(&[][..], |&letter| orbit.images(letter));
            if !images.is_empty() {
                colours = images.iter().map(|&image| colours[image as usize]).collect();
            }
        }
        best.into_iter().flatten().collect()
    }
}

impl Candidate<'_> {
    /// What is left at the end of `word` if it is inserted.
    pub(super) fn residue(&self, orbit: &Orbit, word: &[Letter], before: &Residue) -> Residue {
        let ends = orbit.effect(&word[self.at..]);
        let mut after = before.clone();
        for (from, to) in orbit.effect(&self.sweep.word).into_iter().enumerate() {
            after.held[ends[to as usize] as usize] = before.held[ends[from] as usize];
        }
        after
    }
}
