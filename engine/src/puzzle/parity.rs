//! Whether all solutions of a state have the same parity, as with the quarter turns of a cube.

use super::{Puzzle, State};
use crate::group::{Cycles, Group};
use crate::{Control, Stop};

/// The most points in all the moves, for which the question is worth a group.
const MAX_POINTS: usize = 1 << 16;

/// The group of a puzzle in which each move also flips a coin.
pub(crate) struct Parity<'a> {
    puzzle: &'a Puzzle,
    group: Group,
}

impl Puzzle {
    /// What tells the parity of solutions, unless they plainly have none or the puzzle is too large.
    pub(crate) fn parity(&self, control: &Control) -> Result<Option<Parity<'_>>, Stop> {
        let points = self.points();
        let moves = self.moves.searched();
        // A word of odd length that does nothing would settle the question without the group.
        let has_even_order = |&m| self.moves.order(m).is_some_and(|order| order % 2 == 0);
        let has_square = |&m| self.moves.merge(m, m).is_some_and(|square| moves.contains(&square));
        if points * moves.len() > MAX_POINTS
            || !moves.iter().all(has_even_order)
            || moves.iter().any(has_square)
        {
            return Ok(None);
        }
        let flipping = |m: &Cycles| {
            Cycles::from_arrows(m.arrows().chain([(points, points + 1), (points + 1, points)]))
        };
        let group =
            Group::new(points + 2, self.on_points(moves).iter().map(flipping).collect(), control)?;
        Ok(Some(Parity { puzzle: self, group }))
    }
}

impl Parity<'_> {
    /// The length of every solution of `state` modulo 2, if the group tells. The state with heads up
    /// may reach the goal with heads up, with tails up, or both.
    pub(crate) fn of(&self, state: &State, control: &Control) -> Result<Option<usize>, Stop> {
        let Self { puzzle, group } = self;
        let with_coin = |state: &State, side: usize| {
            let colours = state.colours(&puzzle.slots).into_iter().map(Ok);
            colours.chain([Err(side), Err(1 - side)]).collect::<Vec<_>>()
        };
        let goal = group.stabiliser(&with_coin(&puzzle.goal, 0), control)?;
        let [even, odd] = [0, 1].map(|side| goal.transporter(&with_coin(state, side), control));
        let (even, odd) = (even?.is_some(), odd?.is_some());
        Ok((even != odd).then_some(usize::from(odd)))
    }
}
