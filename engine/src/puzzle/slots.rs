//! The slots of a puzzle, grouped into piece sets, and the points that groups act on.

use std::ops::Range;

use itertools::Itertools;

use super::{Puzzle, PuzzleError};
use crate::group::Perm;

/// Slots whose pieces may trade places, each piece lying in one of the same number of twists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceSet {
    name: String,
    size: usize,
    twists: usize,
    slot_names: Vec<String>,
}

impl PieceSet {
    /// A set of `size` pieces with `twists` orientations each: 8 and 3 for a cube's corners.
    pub fn new(name: impl Into<String>, size: usize, twists: usize) -> Self {
        Self { name: name.into(), size, twists, slot_names: Vec::new() }
    }

    /// Names each slot, and so the piece that the goal has there: `UF`, `UR` and so on.
    #[must_use]
    pub fn named(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.slot_names = names.into_iter().map_into().collect();
        self
    }

    /// The set's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of slots, and of pieces.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of orientations of a piece: 1 if it has no twist.
    pub fn twists(&self) -> usize {
        self.twists
    }

    /// The name of each slot, or nothing if they have none.
    pub fn slot_names(&self) -> &[String] {
        &self.slot_names
    }

    fn fault(&self) -> Option<&'static str> {
        // Wherever a slot is read, a number stands for its place.
        let misleads =
            |(name, place): (&String, usize)| name.parse().is_ok_and(|n: usize| n != place);
        if self.name.is_empty() {
            Some("has no name")
        } else if self.size == 0 {
            Some("has no pieces")
        } else if !(1..=usize::from(u16::MAX)).contains(&self.twists) {
            Some("must have from 1 to 65535 twists")
        } else if ![0, self.size].contains(&self.slot_names.len()) {
            Some("must name all of its slots or none")
        } else if !self.slot_names.iter().all_unique() {
            Some("gives two slots one name")
        } else if self.slot_names.iter().zip(1..).any(misleads) {
            Some("names a slot by a number that is not its place, counting from 1")
        } else if self.slot_names.iter().chain([&self.name]).any(|n| n.contains(char::is_control)) {
            Some("has a control character in a name")
        } else {
            None
        }
    }
}

/// The sets laid end to end. A *point* is a slot with a twist, numbered slot by slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slots {
    sets: Vec<PieceSet>,
    set_of: Vec<u32>,
    /// The first point of each slot, and then the number of points.
    first_point: Vec<usize>,
}

impl Slots {
    pub(crate) fn new(sets: Vec<PieceSet>) -> Result<Self, PuzzleError> {
        let bad = |set: &PieceSet, fault| PuzzleError::BadSet { name: set.name.clone(), fault };
        if let Some(set) = sets.iter().duplicates_by(|set| &set.name).next() {
            return Err(bad(set, "is defined twice"));
        }
        let mut set_of = Vec::new();
        let mut first_point = vec![0];
        let mut points = 0;
        for (set, index) in sets.iter().zip(0..) {
            if let Some(fault) = set.fault() {
                return Err(bad(set, fault));
            } else if set.size > Puzzle::MAX_SLOTS - set_of.len() {
                return Err(PuzzleError::TooManySlots);
            } else if set.size * set.twists > Perm::MAX_DEGREE - points {
                return Err(PuzzleError::TooManyPoints);
            }
            for _ in 0..set.size {
                points += set.twists;
                set_of.push(index);
                first_point.push(points);
            }
        }
        Ok(Self { sets, set_of, first_point })
    }

    pub(crate) fn len(&self) -> usize {
        self.set_of.len()
    }

    pub(crate) fn sets(&self) -> &[PieceSet] {
        &self.sets
    }

    pub(crate) fn set_of(&self, slot: usize) -> usize {
        self.set_of[slot] as usize
    }

    pub(crate) fn twists(&self, slot: usize) -> u16 {
        self.points_of(slot).len() as u16
    }

    pub(crate) fn points(&self) -> usize {
        self.first_point[self.len()]
    }

    pub(crate) fn slot_at(&self, point: usize) -> usize {
        self.first_point.partition_point(|&first| first <= point) - 1
    }

    pub(crate) fn of_set(&self, set: usize) -> Range<usize> {
        let start = self.set_of.partition_point(|&own| (own as usize) < set);
        start..start + self.sets[set].size
    }

    pub(crate) fn points_of(&self, slot: usize) -> Range<usize> {
        self.first_point[slot]..self.first_point[slot + 1]
    }
}
