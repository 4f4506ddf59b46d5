//! Effects as plain arrays: for each piece, the point that its untwisted point goes to.

use itertools::Itertools;

use crate::puzzle::{Puzzle, ShapeGraph};
use crate::search::short::alphabet::{Alphabet, Letter};
use crate::{Action, Control, Stop};

pub(super) type Effect = Box<[u32]>;

/// A cycle of an effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cycle {
    pub(super) orbit: usize,
    pub(super) length: usize,
    /// A multiple of the length, if its pieces come back twisted.
    pub(super) order: usize,
    /// The puzzle's slots that it moves.
    pub(super) moved: usize,
}

/// The pieces of a puzzle's core, and what the letters do to them.
pub(super) struct Effects<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) alphabet: Alphabet<'a>,
    pub(super) shapes: Option<&'a ShapeGraph>,
    /// The position among the searched moves of each letter that is one.
    positions: Vec<Option<usize>>,
    /// For each letter, the image of each point.
    images: Vec<Vec<u32>>,
    pub(super) identity: Effect,
    /// The piece at each point.
    pub(super) pieces: Vec<usize>,
    /// The slots of the puzzle that each piece lies in: several, if it is defined by its stickers.
    pub(super) weights: Vec<usize>,
}

impl<'a> Effects<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        shapes: Option<&'a ShapeGraph>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let core = puzzle.core();
        let alphabet = Alphabet::new(puzzle, control)?;
        let on_points = |letter| {
            let orbits = alphabet.orbits.iter().zip(&core.parts);
            let images = orbits.flat_map(|(orbit, part)| {
                (0..orbit.points())
                    .map(move |at| part.points.start as u32 + orbit.image(letter, at))
            });
            images.collect()
        };
        let mut positions = vec![None; alphabet.all().len()];
        for (at, &m) in puzzle.moves().searched().iter().enumerate() {
            alphabet.letter(m).into_iter().for_each(|own| positions[usize::from(own)] = Some(at));
        }
        let twists = |piece| core.part(piece).twists as usize;
        Ok(Self {
            images: alphabet.all().map(on_points).collect(),
            identity: (0..core.len()).map(|piece| core.first_point(piece) as u32).collect(),
            pieces: (0..core.len()).flat_map(|piece| vec![piece; twists(piece)]).collect(),
            weights: (0..core.len()).map(|piece| core.cells(puzzle, piece, 0).count()).collect(),
            puzzle,
            alphabet,
            shapes,
            positions,
        })
    }

    /// The shape after a letter, if it is legal. A puzzle without rules has one shape.
    pub(super) fn shape_after(&self, shape: usize, letter: Letter) -> Option<usize> {
        let Some(shapes) = self.shapes else { return Some(0) };
        shapes.after(shape, self.positions[usize::from(letter)]?)
    }

    pub(super) fn is_loop(&self, word: &[Letter]) -> bool {
        word.iter().try_fold(0, |shape, &letter| self.shape_after(shape, letter)) == Some(0)
    }

    pub(super) fn after(&self, effect: &[u32], letter: Letter) -> Effect {
        let images = &self.images[usize::from(letter)];
        effect.iter().map(|&point| images[point as usize]).collect()
    }

    pub(super) fn of(&self, word: &[Letter]) -> Effect {
        let mut effect = self.identity.clone();
        for images in word.iter().map(|&letter| &self.images[usize::from(letter)]) {
            effect.iter_mut().for_each(|point| *point = images[*point as usize]);
        }
        effect
    }

    /// The piece that lies at a point, and its twist.
    pub(super) fn place(&self, point: u32) -> (usize, u32) {
        let piece = self.pieces[point as usize];
        (piece, point - self.identity[piece])
    }

    /// Writes the image of every point, twisted or not.
    pub(super) fn on_points(&self, effect: &[u32], images: &mut Vec<u32>) {
        images.clear();
        for &image in effect {
            let piece = self.pieces[image as usize];
            let first = self.identity[piece];
            let end = self.identity.get(piece + 1).map_or(self.pieces.len() as u32, |&next| next);
            images.extend((image..end).chain(first..image));
        }
    }

    /// The slots in which two effects differ, unless there are more than `most`.
    pub(super) fn distance(&self, a: &[u32], b: &[u32], most: usize) -> Option<usize> {
        let pieces = a.iter().zip(b).zip(&self.weights);
        let mut differing = pieces.filter(|((a, b), _)| a != b);
        differing.try_fold(0, |sum, (_, weight)| Some(sum + weight).filter(|&sum| sum <= most))
    }

    /// The cycles that do something.
    pub(super) fn cycles(&self, effect: &[u32]) -> Vec<Cycle> {
        let core = self.puzzle.core();
        let mut seen = vec![false; effect.len()];
        let mut cycles = Vec::new();
        for first in (0..effect.len()).filter(|&piece| effect[piece] != self.identity[piece]) {
            let (mut piece, mut length, mut gained) = (first, 0, 0);
            while !std::mem::replace(&mut seen[piece], true) {
                let (next, twist) = self.place(effect[piece]);
                (piece, length, gained) = (next, length + 1, gained + twist as usize);
            }
            let twists = core.part(first).twists as usize;
            cycles.extend((length > 0).then(|| Cycle {
                orbit: core.part_index(first),
                length,
                order: length * twists / num_integer::gcd(twists, gained),
                moved: length * self.weights[first],
            }));
        }
        cycles.into_iter().sorted_unstable().collect_vec()
    }
}
