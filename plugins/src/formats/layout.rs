//! Piece sets by name, for the formats that give moves and states one set at a time.

use std::ops::Range;

use hashbrown::HashMap;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Motion, Piece, PieceSet, Puzzle, PuzzleError};

use super::{expected, shortlist};
use crate::{Error, Result};

/// The one set of a file that declares none.
pub(super) const PLAIN_SET: &str = "pieces";

/// The sets laid end to end.
#[derive(Default)]
pub(super) struct Layout {
    sets: Vec<Set>,
    by_name: HashMap<String, usize>,
    points: usize,
}

/// A piece set in its place.
pub(super) struct Set {
    pub(super) position: usize,
    pub(super) slots: Range<usize>,
    pub(super) pieces: PieceSet,
}

impl Layout {
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        let mut layout = Self::default();
        puzzle.sets().iter().for_each(|set| layout.push(set.clone()));
        layout
    }

    /// Adds a set, checking it at once so that nothing is sized by a number past the limits.
    pub(super) fn declare(&mut self, set: PieceSet) -> Result<()> {
        Puzzle::builder().set(set.clone()).build()?;
        if self.by_name.contains_key(set.name()) {
            return Err(Error::input(format!("the piece set `{}` is defined twice", set.name())));
        } else if self.size() + set.size() > Puzzle::MAX_SLOTS {
            return Err(PuzzleError::TooManySlots.into());
        } else if self.points + set.size() * set.twists() > Perm::MAX_DEGREE {
            return Err(PuzzleError::TooManyPoints.into());
        }
        self.push(set);
        Ok(())
    }

    fn push(&mut self, pieces: PieceSet) {
        let position = self.sets.len();
        let slots = self.size()..self.size() + pieces.size();
        self.points += pieces.size() * pieces.twists();
        self.by_name.insert(pieces.name().to_owned(), position);
        self.sets.push(Set { position, slots, pieces });
    }

    pub(super) fn sets(&self) -> &[Set] {
        &self.sets
    }

    pub(super) fn size(&self) -> usize {
        self.sets.last().map_or(0, |set| set.slots.end)
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(super) fn find(&self, name: &str) -> Result<&Set> {
        self.position(name).map(|position| &self.sets[position]).ok_or_else(|| {
            let names = shortlist(self.sets.iter().map(|set| set.pieces.name()));
            expected(format_args!("the name of a piece set ({names})"), name)
        })
    }

    pub(super) fn set_of(&self, slot: usize) -> Option<&Set> {
        self.sets.get(self.sets.partition_point(|set| set.slots.end <= slot))
    }

    /// The number of twists in a slot.
    pub(super) fn twists(&self, slot: usize) -> usize {
        self.set_of(slot).map_or(1, |set| set.pieces.twists())
    }

    /// The state that labels the pieces of each set 1, 2, 3 and so on.
    pub(super) fn numbered(&self) -> Vec<Piece> {
        self.sets.iter().flat_map(|set| 1..=set.slots.len()).map(Piece::new).collect()
    }
}

impl Set {
    /// Checks that a list of `what` has one entry for each slot.
    pub(super) fn fits(&self, what: &str, found: usize) -> Result<()> {
        let name = self.pieces.name();
        let size = self.slots.len();
        if found == size {
            return Ok(());
        }
        Err(Error::input(format!("expected {size} {what} for {name}, found {found}")))
    }

    /// Checks a twist of one of the set's pieces.
    pub(super) fn twist(&self, twist: usize) -> Result<usize> {
        let name = self.pieces.name();
        let last = self.pieces.twists() - 1;
        if twist <= last {
            return Ok(twist);
        }
        Err(expected(format_args!("a twist of {name} from 0 to {last}"), &twist.to_string()))
    }

    /// The cycles, in the puzzle's slots, of a "comes from" list that counts from `first`.
    pub(super) fn cycles(&self, sources: &[usize], first: usize) -> Result<Vec<Vec<usize>>> {
        self.fits("pieces", sources.len())?;
        let name = self.pieces.name();
        let last = first + self.slots.len() - 1;
        let mut images = vec![None; sources.len()];
        for (slot, &source) in sources.iter().enumerate() {
            let image = source.checked_sub(first).and_then(|source| images.get_mut(source));
            let Some(image) = image else {
                let wanted = format!("a piece of {name} from {first} to {last}");
                return Err(expected(wanted, &source.to_string()));
            };
            if image.replace(slot).is_some() {
                let cause = format!("expected each piece of {name} once, found {source} twice");
                return Err(Error::input(cause));
            }
        }
        Ok(self.shift(&Perm::new(images.into_iter().flatten())?.cycles()))
    }

    /// Cycles of the set's own slots, as cycles of the puzzle's.
    pub(super) fn shift(&self, cycles: &Cycles) -> Vec<Vec<usize>> {
        cycles.iter().map(|cycle| cycle.iter().map(|s| s + self.slots.start).collect()).collect()
    }
}

/// A move being put together from its sets.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) cycles: Vec<Vec<usize>>,
    pub(super) twists: Vec<(usize, usize)>,
    pub(super) grips: Vec<usize>,
}

impl Parts {
    pub(super) fn motion(self) -> Result<Motion> {
        Ok(Motion::from(Cycles::new(self.cycles)?).twisting(self.twists).gripping(self.grips))
    }
}
