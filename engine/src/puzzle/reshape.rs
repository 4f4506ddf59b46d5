//! The same puzzle with another goal, other moves or fewer piece sets.

use std::sync::OnceLock;

use itertools::Itertools;

use super::slots::Slots;
use super::transform::{Arrow, Transform};
use super::{Effect, Piece, Puzzle, PuzzleError, State};
use crate::{Metric, Move};

impl Puzzle {
    /// The same puzzle with another solved state.
    ///
    /// # Errors
    /// The pieces are not a legal state.
    pub fn with_goal(self, pieces: &[Piece]) -> Result<Self, PuzzleError> {
        // The moves and their group stay as they are.
        let mut puzzle = Self { goal: self.state(pieces)?, kernel: OnceLock::new(), ..self };
        puzzle.bind_rules().map(|()| puzzle)
    }

    /// The same puzzle with other moves searched, as by [`Moves::select`](crate::Moves::select).
    ///
    /// # Errors
    /// There are too many moves after powers.
    pub fn with_moves(self, basic: Option<&[Move]>, metric: Metric) -> Result<Self, PuzzleError> {
        Self { moves: self.moves.select(basic, metric)?, ..self }.checked()
    }

    /// The puzzle of the sets at these positions alone.
    ///
    /// # Errors
    /// A rule speaks of another set. Without it, moves that the rule forbids would become legal.
    pub fn with_only(mut self, sets: &[usize]) -> Result<Self, PuzzleError> {
        let kept_sets = (0..self.sets().len()).filter(|set| sets.contains(set)).collect_vec();
        let is_dropped = |set: &usize| kept_sets.binary_search(set).is_err();
        let mut ruled = self.ruled().filter_map(|(set, _)| Some((set, self.sets().get(set)?)));
        if let Some((_, set)) = ruled.find(|(set, _)| is_dropped(set)) {
            return Err(PuzzleError::RuledSet(set.name().to_owned()));
        }
        drop(ruled);
        let kept = kept_sets.iter().flat_map(|&set| self.slots.of_set(set)).collect_vec();
        let renumber = |slot: u32| kept.binary_search(&(slot as usize)).ok().map(|new| new as u32);
        for Effect { transform, grip } in &mut self.effects {
            let arrow =
                |a: &Arrow| Some(Arrow { from: renumber(a.from)?, to: renumber(a.to)?, ..*a });
            *transform = Transform::new(transform.arrows().iter().filter_map(arrow));
            *grip = grip.iter().copied().filter_map(renumber).collect();
        }
        let renumbered =
            |old: &mut usize, kept: &[usize]| kept.binary_search(old).map(|new| *old = new).is_ok();
        self.rules.forbidden.retain_mut(|(slot, _)| renumbered(slot, &kept));
        for bandage in &mut self.rules.bandages {
            bandage.retain_mut(|(set, _)| renumbered(set, &kept_sets));
        }

        let pieces = self.pieces(&self.goal);
        self.grid = self.grid.filter(|_| kept.len() == pieces.len());
        self.bound = self.bound.filter(|_| kept.len() == pieces.len());
        self.slots = Slots::new(kept_sets.iter().map(|&set| self.sets()[set].clone()).collect())?;
        self.goal =
            State::new(&self.slots, &kept.iter().map(|&s| pieces[s].clone()).collect_vec())?;
        let order = |generator: usize| self.effects[generator].transform.order().try_into().ok();
        self.moves = self.moves.with_orders(order)?;
        self.checked()
    }
}
