//! Reads the states of a permutation puzzle that may have been reshaped since it was defined.

use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle, State};
use orbitry_engine::{Action, Control};

use super::Permutation;
use crate::host::relabel::{coarsen, sets};
use crate::{Error, Result};

impl Permutation {
    /// Of the pieces of a state of the definition, those in the sets that were kept.
    fn kept(&self, pieces: &[Piece]) -> Vec<Piece> {
        let is_kept = |name| self.first().sets().iter().any(|set| set.name() == name);
        let kept = sets(&self.definition).filter(|(set, _)| is_kept(set.name()));
        kept.flat_map(|(_, slots)| pieces[slots].to_vec()).collect()
    }

    /// Reads a state, which may list the sets that were dropped as well, or be stickers.
    pub(crate) fn read_state(&self, text: &str) -> Result<State> {
        let state = self.first().read_state(text).or_else(|error| -> Result<State> {
            let mut whole = Piece::read_all(text, self.definition.size());
            if whole.len() != self.definition.size() {
                let stickers = self.net.as_ref().and_then(|net| net.read(text, &self.definition));
                whole = stickers.ok_or(error)??;
            }
            Ok(self.first().state(&self.kept(&whole))?)
        })?;
        self.legal(state)
    }

    pub(super) fn legal(&self, state: State) -> Result<State> {
        if !self.first().is_legal(&state) {
            return Err(Error::input("the state is illegal: a slot holds a forbidden piece"));
        }
        Ok(state)
    }

    /// Reads a state to be solved, which may tell apart pieces that the goal of `puzzle` does not. That
    /// was made of the goal that was `given` at some position.
    pub(crate) fn read_start(&self, puzzle: &Puzzle, given: usize, text: &str) -> Result<State> {
        let mut pieces = puzzle.pieces(&self.read_state(text)?);
        let goal = puzzle.pieces(&puzzle.goal());
        let defined = self.kept(&self.definition.pieces(&self.definition.goal()));
        for (set, slots) in sets(puzzle) {
            let finer = [&self.given[given], &defined].map(|own| &own[slots.clone()]);
            coarsen(&mut pieces[slots.clone()], &goal[slots], finer, set.twists());
        }
        self.legal(puzzle.state(&pieces)?)
    }

    /// Reads a state as each goal sees it.
    pub(super) fn read_starts(&self, text: &str, control: &Control) -> Result<Vec<State>> {
        let starts: Vec<_> = self
            .goals
            .iter()
            .enumerate()
            .map(|(at, own)| self.read_start(own, at, text))
            .try_collect()?;
        check_pieces(self.goals.iter().zip(&starts))?;
        self.check_step(text, control).map(|()| starts)
    }

    /// Holds a state against the whole puzzle of a step, if it tells as much apart as that does.
    fn check_step(&self, text: &str, control: &Control) -> Result<()> {
        let Some(whole) = &self.whole else { return Ok(()) };
        let puzzle = &whole.puzzle;
        let state = self.read_start(puzzle, 0, text)?;
        let labels =
            |own| puzzle.pieces(own).into_iter().counts_by(|p| (p.label().to_owned(), p.period()));
        if labels(&state) == labels(&puzzle.goal()) { whole.admit(&state, control) } else { Ok(()) }
    }
}

/// Checks a state as each of some puzzles sees it. A piece that no goal has is a slip, not a proof that
/// the state cannot be solved.
pub(crate) fn check_pieces<'a>(
    seen: impl IntoIterator<Item = (&'a Puzzle, &'a State)>,
) -> Result<()> {
    let strangers = seen.into_iter().map(|(puzzle, state)| puzzle.stranger(state));
    match strangers.collect::<Option<Vec<Piece>>>().as_deref() {
        Some([piece, ..]) => Err(Error::input(format!("the goal has no piece like `{piece}`"))),
        _ => Ok(()),
    }
}
