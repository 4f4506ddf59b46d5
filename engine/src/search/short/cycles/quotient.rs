//! Settles what 3-cycles cannot: parities, total twists, and the orbits that have no 3-cycles.
//!
//! All that is a permutation group on few points. An orbit without 3-cycles keeps its own points.
//! Any other is two points that its parity swaps, unless identical pieces hide that, and a ring
//! that its total twist turns.

use hashbrown::HashMap;
use itertools::Itertools;
use num_integer::Integer;

use crate::group::Perm;
use crate::puzzle::{Part, Puzzle};
use crate::search::Words;
use crate::search::short::alphabet::{Alphabet, Letter};
use crate::{Action, Control, Move, Stop};

/// What is left of an orbit in the quotient.
enum Trace {
    Whole,
    Sums { parity: bool, modulus: u32 },
}

/// The map from the group to the quotient.
pub(super) struct Traces(Vec<Trace>);

impl Traces {
    /// `cycled` says which orbits are left to 3-cycles.
    pub(super) fn new(puzzle: &Puzzle, cycled: &[bool]) -> Self {
        let trace = |(part, &cycled): (&Part, &bool)| {
            let modulus = part.kinds.iter().fold(0, |modulus, kind| kind.period.gcd(&modulus));
            let parity = part.kinds.len() == part.slots.len();
            if cycled { Trace::Sums { parity, modulus } } else { Trace::Whole }
        };
        Self(puzzle.core().parts.iter().zip(cycled).map(trace).collect())
    }

    pub(super) fn of_letter(&self, alphabet: &Alphabet<'_>, letter: Letter) -> Perm {
        self.of(alphabet, |orbit, point| alphabet.orbits[orbit].image(letter, point))
    }

    /// What is left of the element that has `image` for each orbit and point.
    fn of(&self, alphabet: &Alphabet<'_>, image: impl Fn(usize, u32) -> u32) -> Perm {
        let mut images = Vec::new();
        for (index, (trace, orbit)) in self.0.iter().zip(&alphabet.orbits).enumerate() {
            let Trace::Sums { parity, modulus } = *trace else {
                let first = images.len() as u32;
                images.extend((0..orbit.points()).map(|point| first + image(index, point)));
                continue;
            };
            let mut ring = |size: u32, by: u32| {
                let first = images.len() as u32;
                images.extend((0..size).map(|point| first + (point + by) % size));
            };
            let arrivals = || orbit.firsts().map(|point| image(index, point));
            if parity {
                ring(2, Perm::trusted(arrivals().map(|p| orbit.slot(p))).cycles().is_odd().into());
            }
            if modulus > 1 {
                ring(modulus, arrivals().fold(0, |sum, point| (sum + point) % modulus));
            }
        }
        Perm::trusted(images)
    }
}

pub(super) struct Quotient {
    traces: Traces,
    words: Words,
    letters: HashMap<Move, Letter>,
}

impl Quotient {
    pub(super) fn new(
        puzzle: &Puzzle,
        alphabet: &Alphabet<'_>,
        traces: Traces,
        control: &Control,
    ) -> Result<Self, Stop> {
        let generators =
            alphabet.plain().map(|(m, letter)| (m, traces.of_letter(alphabet, letter)));
        let generators = generators.filter(|(_, perm)| !perm.is_identity()).collect_vec();
        let words = Words::new(&generators, puzzle.moves(), control)?;
        Ok(Self { traces, words, letters: alphabet.plain().collect() })
    }

    /// A word that 3-cycles can make up to the element that has `image` for each orbit and point.
    pub(super) fn word(
        &self,
        alphabet: &Alphabet<'_>,
        image: impl Fn(usize, u32) -> u32,
    ) -> Option<Vec<Letter>> {
        let word = self.words.word(&self.traces.of(alphabet, image))?;
        word.iter().map(|m| self.letters.get(m).copied()).collect()
    }
}
