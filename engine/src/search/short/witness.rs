//! Moves for a group element that is known to take one state to another.

use std::sync::OnceLock;
use std::time::Duration;

use super::{Short, Words};
use crate::group::Perm;
use crate::puzzle::{Puzzle, State};
use crate::search::{SearchError, SolveOptions};
use crate::{Action, Control, Move, Stop};

/// A table of words takes too long to fill once the group's order has more bits than this, and more
/// bits than the group has points. The group of a large matrix has fewer.
const WORDS_BITS: u64 = 400;

/// Spells witnesses, for any number of threads at once.
///
/// A witness is the portfolio's first answer, with the second state as the goal. That answer starts
/// from a chain of [`Words`], which does not depend on the goal. So where such a chain can hold the
/// whole group, one is shared by all the witnesses.
#[derive(Debug)]
pub struct Witnesses<'a> {
    puzzle: &'a Puzzle,
    words: OnceLock<Result<Words, Stop>>,
}

impl<'a> Witnesses<'a> {
    /// Witnesses in the searched moves of `puzzle`. Nothing is set up before the first.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, words: OnceLock::new() }
    }

    /// Moves that turn `from` into `to`, as `element` of the puzzle's group does.
    ///
    /// # Errors
    /// A limit was reached, or `element` does no such thing.
    pub fn word(
        &self,
        from: &State,
        to: &State,
        element: &Perm,
        control: &Control,
    ) -> Result<Vec<Move>, SearchError> {
        let puzzle = self.puzzle;
        if from == to {
            return Ok(Vec::new());
        }
        let group = puzzle.group(control)?;
        if group.order().bits() <= WORDS_BITS.max(group.degree() as u64)
            && let Ok(words) = self.words.get_or_init(|| Words::of(puzzle, control))
        {
            let arrives = |word: &Vec<Move>| puzzle.replay(from, word).as_ref() == Ok(to);
            return words.word(element).filter(arrives).ok_or(SearchError::Inconsistent);
        }
        let aimed = puzzle.clone().with_goal(&puzzle.pieces(to));
        let aimed = aimed.map_err(|_| SearchError::Inconsistent)?;
        let options = SolveOptions::default().with_effort(Duration::ZERO);
        Ok(Short::new(&aimed, &options, control)?.solve(from, control)?.moves)
    }
}
