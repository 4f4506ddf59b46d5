//! A beam whose guide is asked once a layer, about all the new children together.

use std::ops::Range;

use hashbrown::HashSet;

use super::{
    BeamOptions, Candidate, Edge, GOAL, Layer, Rank, TASK, fingerprint, footprint, search,
    states_of,
};
use crate::search::SearchError;
use crate::{Action, Control, Move, Stop, parallel};

/// A child is held as it is made, in the batch, and as the guide's own copy.
const COPIES: usize = 3;

/// As [`beam`](super::beam), for a guide that is quick only on whole batches, such as a neural network.
///
/// `score` is given the distinct children of a layer that no earlier layer had, and returns a number for
/// each: the lower, the better. It is called on the caller's thread.
///
/// # Errors
/// As for `beam`, or `score` fails, or it does not return one number for each state.
pub fn batch_beam<A: Action, E: From<SearchError> + Sync>(
    action: &A,
    score: impl FnMut(&[A::State]) -> Result<Vec<f32>, E> + Sync,
    start: &A::State,
    options: &BeamOptions,
    control: &Control,
) -> Result<Vec<Move>, E> {
    let states = vec![start.clone()];
    let mut layer = Scored { action, score, states, children: Vec::new(), failure: None };
    let word = search(action, &mut layer, start, options, control);
    word.map_err(|error| layer.failure.unwrap_or_else(|| error.into()))
}

struct Scored<'a, A: Action, F, E> {
    action: &'a A,
    score: F,
    states: Vec<A::State>,
    /// In order of their parents.
    children: Vec<Candidate>,
    /// Why `score` ended the search.
    failure: Option<E>,
}

impl<A: Action, F: Sync, E: Sync> Scored<'_, A, F, E> {
    /// Leaves in `children` those that are new, each once and with no score yet, and gives their states.
    fn expand(&mut self, seen: &HashSet<u64>, control: &Control) -> Result<Vec<A::State>, Stop> {
        let moves = self.action.moves().searched();
        let task = TASK.div_ceil(moves.len().max(1));
        let found = parallel::try_map(self.states.chunks(task).enumerate(), |(at, parents)| {
            control.check()?;
            let mut found = Vec::with_capacity(parents.len() * moves.len());
            for (parent, state) in ((at * task) as u32..).zip(parents) {
                for (step, &m) in (0..).zip(moves) {
                    let Some(child) = self.action.apply(state, m) else { continue };
                    let rank = (GOAL, fingerprint(&child));
                    if !seen.contains(&rank.1) {
                        found.push((Candidate { rank, edge: Edge { parent, step } }, child));
                    }
                }
            }
            Ok::<_, Stop>(found)
        })?;
        let most = found.iter().map(Vec::len).sum();
        let mut distinct = HashSet::with_capacity(most);
        let mut states = Vec::with_capacity(most);
        self.children.clear();
        for (candidate, child) in found.into_iter().flatten() {
            if distinct.insert(candidate.rank.1) {
                self.children.push(candidate);
                states.push(child);
            }
        }
        Ok(states)
    }
}

impl<A: Action, F, E: Sync> Layer for Scored<'_, A, F, E>
where
    F: FnMut(&[A::State]) -> Result<Vec<f32>, E> + Sync,
{
    fn len(&self) -> usize {
        self.states.len()
    }

    fn prepare(&mut self, seen: &HashSet<u64>, control: &Control) -> Result<(), SearchError> {
        let goal = self.action.goal();
        let children = self.states.len() * self.action.moves().searched().len();
        let bytes = COPIES * (footprint(&goal) + size_of::<Candidate>());
        if children.saturating_mul(bytes) > control.memory() {
            return Err(Stop::Memory.into());
        }
        let states = self.expand(seen, control)?;
        if let Some(solved) = states.iter().position(|state| *state == goal) {
            self.children = vec![self.children[solved]];
            return Ok(());
        } else if states.is_empty() {
            return Ok(());
        }
        let scores = (self.score)(&states).map_err(|failure| {
            self.failure = Some(failure);
            Stop::Cancelled
        })?;
        if scores.len() != states.len() || scores.iter().any(|score| score.is_nan()) {
            return Err(SearchError::Unsupported("the score must be one number for each state"));
        }
        self.children.iter_mut().zip(scores).for_each(|(child, own)| child.rank.0 = ordered(own));
        Ok(())
    }

    fn children(&self, parents: Range<usize>, cut_off: Rank, _: &HashSet<u64>) -> Vec<Candidate> {
        let first_of =
            |parent| self.children.partition_point(|own| (own.edge.parent as usize) < parent);
        let children = &self.children[first_of(parents.start)..first_of(parents.end)];
        children.iter().filter(|child| child.rank < cut_off).copied().collect()
    }

    fn advance(&mut self, children: &[Candidate]) -> Result<(), SearchError> {
        self.states = states_of(self.action, &self.states, children)?;
        Ok(())
    }
}

/// An integer that sorts as `score` does, and above the goal's. Both zeros get the same.
fn ordered(score: f32) -> u32 {
    let bits = (score + 0.0).to_bits();
    if score < 0.0 { !bits } else { bits | 1 << 31 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_keep_their_order() {
        let scores = [f32::NEG_INFINITY, -2.5, -1e-30, 0.0, 1e-30, 3.0, f32::INFINITY];
        assert!([GOAL].into_iter().chain(scores.map(ordered)).is_sorted_by(|a, b| a < b));
        assert_eq!(ordered(-0.0), ordered(0.0));
    }
}
