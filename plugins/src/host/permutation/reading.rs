//! Reads the states of a permutation puzzle that may have been reshaped since it was defined.

use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle, State};
use orbitry_engine::search::SearchError;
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

    /// Reads a state as each goal sees it. A piece that no goal has is a slip, not a proof that the
    /// state cannot be solved.
    pub(super) fn read_starts(&self, text: &str, control: &Control) -> Result<Vec<State>> {
        let starts: Vec<_> = self
            .goals
            .iter()
            .enumerate()
            .map(|(at, own)| self.read_start(own, at, text))
            .try_collect()?;
        let strangers = self.goals.iter().zip(&starts).map(|(own, start)| own.stranger(start));
        if let Some([piece, ..]) = strangers.collect::<Option<Vec<Piece>>>().as_deref() {
            return Err(Error::input(format!("the goal has no piece like `{piece}`")));
        }
        self.check_step(text, &starts[0], control).map(|()| starts)
    }

    /// The colouring of a step may hide a parity that no later step could mend.
    fn check_step(&self, text: &str, start: &State, control: &Control) -> Result<()> {
        let Some(whole) = &self.whole else { return Ok(()) };
        let state = self.read_start(whole, 0, text)?;
        let labels =
            |own| whole.pieces(own).into_iter().counts_by(|p| (p.label().to_owned(), p.period()));
        if labels(&state) == labels(&whole.goal())
            && let Some(why) = whole.reach(control)?.obstacle(&state, control)?
            && self.first().reach(control)?.obstacle(start, control)?.is_none()
        {
            return Err(SearchError::Unreachable(why).into());
        }
        Ok(())
    }
}
