//! Effects of sequences, followed by a hash that a move updates in the time of what it shifts.
//!
//! Each point starts with a random token and has a random weight. The hash is the sum of each
//! token times the weight of the point that it lies on.

use hashbrown::HashMap;
use itertools::Itertools;
use rand::RngExt;

use crate::group::random;
use crate::puzzle::Puzzle;
use crate::{Action, Move};

/// A searched move, by its position among them.
pub(super) type Letter = u32;

/// Each point that a move shifts, with its image.
pub(super) struct Shift(Box<[[u32; 2]]>);

impl Shift {
    pub(super) fn new(puzzle: &Puzzle, m: Move) -> Self {
        let cycles = puzzle.on_points(&[m]);
        Self(cycles[0].arrows().map(|(point, image)| [point as u32, image as u32]).collect())
    }

    pub(super) fn arrows(&self, way: Way) -> impl Iterator<Item = (usize, usize)> {
        let from = way as usize;
        self.0.iter().map(move |arrow| (arrow[from] as usize, arrow[1 - from] as usize))
    }
}

/// Whether moves are made or undone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Forwards,
    Backwards,
}

impl Way {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Forwards { Self::Backwards } else { Self::Forwards }
    }
}

/// The searched moves.
pub(super) struct Letters {
    pub(super) names: Vec<Move>,
    pub(super) by_name: HashMap<Move, Letter>,
    pub(super) shifts: Vec<Shift>,
    /// The points that a move shifts, on average.
    pub(super) breadth: usize,
    tokens: Vec<u64>,
    weights: Vec<u64>,
}

impl Letters {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let names = puzzle.moves().searched().to_vec();
        let shifts = names.iter().map(|&m| Shift::new(puzzle, m)).collect_vec();
        let breadth = shifts.iter().map(|shift| shift.0.len()).sum::<usize>() / names.len().max(1);
        let mut rng = random::seeded();
        let [tokens, weights] =
            [(); 2].map(|()| (0..puzzle.points()).map(|_| rng.random()).collect());
        let by_name = names.iter().copied().zip(0..).collect();
        Self { names, by_name, shifts, breadth, tokens, weights }
    }

    pub(super) fn all(&self) -> std::ops::Range<Letter> {
        0..self.names.len() as Letter
    }

    pub(super) fn moves(&self, word: &[Letter]) -> Vec<Move> {
        word.iter().map(|&letter| self.names[letter as usize]).collect()
    }

    pub(super) fn shift(&self, letter: Letter) -> &Shift {
        &self.shifts[letter as usize]
    }

    /// The effect of no move. Its hash is zero.
    pub(super) fn identity(&self) -> Effect<'_> {
        Effect { letters: self, tokens: self.tokens.clone(), lifted: Vec::new(), hash: 0 }
    }
}

/// What some moves have done to the tokens.
pub(super) struct Effect<'a> {
    pub(super) letters: &'a Letters,
    tokens: Vec<u64>,
    lifted: Vec<u64>,
    pub(super) hash: u64,
}

impl Effect<'_> {
    /// The hash that [`apply`](Self::apply) would leave.
    pub(super) fn peek(&self, shift: &Shift, way: Way) -> u64 {
        let weights = &self.letters.weights;
        shift.arrows(way).fold(self.hash, |hash, (from, to)| {
            hash.wrapping_add(
                self.tokens[from].wrapping_mul(weights[to].wrapping_sub(weights[from])),
            )
        })
    }

    pub(super) fn apply(&mut self, shift: &Shift, way: Way) {
        self.hash = self.peek(shift, way);
        self.lifted.clear();
        self.lifted.extend(shift.arrows(way).map(|(from, _)| self.tokens[from]));
        shift.arrows(way).zip(&self.lifted).for_each(|((_, to), &token)| self.tokens[to] = token);
    }

    pub(super) fn play(&mut self, word: &[Letter], way: Way) {
        word.iter().for_each(|&letter| self.apply(self.letters.shift(letter), way));
    }

    /// Returns to the identity, when only the letters of `word` have been played.
    pub(super) fn clear(&mut self, word: &[Letter]) {
        let arrows =
            word.iter().flat_map(|&letter| self.letters.shift(letter).arrows(Way::Forwards));
        arrows.for_each(|(point, _)| self.tokens[point] = self.letters.tokens[point]);
        self.hash = 0;
    }

    /// Whether the effects themselves are equal, and not just their hashes.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.tokens == other.tokens
    }
}
