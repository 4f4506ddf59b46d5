//! A puzzle's core as a puzzle of its own, which can be reshaped piece by piece.

use hashbrown::HashMap;
use itertools::Itertools;

use super::state::Cell;
use super::{Motion, Piece, PieceSet, Puzzle, PuzzleError};
use crate::Move;
use crate::group::Cycles;

impl Puzzle {
    /// The puzzle with a set for each part of the core, and a generator for each basic move.
    pub(crate) fn of_core(&self) -> Result<Self, PuzzleError> {
        let mut builder = Self::builder().metric(self.moves.metric());
        for (at, part) in self.core().parts.iter().enumerate() {
            builder = builder.set(PieceSet::new(
                format!("part{at}"),
                part.slots.len(),
                part.twists as usize,
            ));
        }
        for (at, &m) in self.moves.basic().iter().enumerate() {
            builder = builder.generator(format!("{at}_"), self.motion_in_core(m));
        }
        let mut core = builder.goal(self.core_pieces(&self.goal_codes())).build()?;
        core.name = Some(format!("a phase of {}", self.title()));
        Ok(core)
    }

    fn motion_in_core(&self, m: Move) -> Motion {
        let arrows = self.core().arrows(self, m);
        let shifts = arrows.iter().map(|arrow| (arrow.from as usize, arrow.to as usize));
        let twists = arrows.iter().map(|arrow| (arrow.to as usize, arrow.twist.into()));
        Motion::from(Cycles::from_arrows(shifts)).twisting(twists)
    }

    fn core_pieces(&self, codes: &[u32]) -> Vec<Piece> {
        let piece = |(slot, &code): (usize, &u32)| {
            let kind = self.core().part(slot).kind(code);
            Piece::new(kind.first)
                .twisted((code - kind.first) as usize)
                .modulo(kind.period as usize)
        };
        codes.iter().enumerate().map(piece).collect()
    }

    /// A number for each point, which two share if they look alike in the goal and lie in one set.
    pub(crate) fn goal_colours(&self) -> Vec<usize> {
        let numbers = self.colour_numbers();
        let colours = self.goal.colours(&self.slots).into_iter().enumerate();
        colours.map(|(point, colour)| numbers[&(self.set_at(point), colour)]).collect()
    }

    /// For each slot of the core, each point under it, with that number for what each code shows there.
    pub(crate) fn looks(&self) -> Vec<Vec<(usize, Vec<usize>)>> {
        let numbers = self.colour_numbers();
        let of_slot = |slot: usize| {
            let part = self.core().part(slot);
            let shown = (0..part.codes()).flat_map(|code| part.shown(slot, code));
            let numbered =
                shown.map(|(point, colour)| (point, numbers[&(self.set_at(point), colour)]));
            numbered.into_group_map().into_iter().sorted().collect()
        };
        (0..self.core().len()).map(of_slot).collect()
    }

    /// The first point of the goal that has each colour of each set.
    fn colour_numbers(&self) -> HashMap<(usize, Cell), usize> {
        let colours = self.goal.colours(&self.slots).into_iter().enumerate().rev();
        colours.map(|(point, colour)| ((self.set_at(point), colour), point)).collect()
    }

    fn set_at(&self, point: usize) -> usize {
        self.slots.set_of(self.slots.slot_at(point))
    }
}
