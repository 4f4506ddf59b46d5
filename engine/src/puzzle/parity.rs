//! Whether all solutions of a state have the same parity, as with the quarter turns of a cube.

use super::{Puzzle, State};
use crate::group::{Cycles, Group};
use crate::{Control, Stop};

/// The most points in all the moves, for which the question is worth a group.
const MAX_POINTS: usize = 1 << 16;

impl Puzzle {
    /// The length of every solution of `state` modulo 2, if the group tells.
    ///
    /// Let each move also flip a coin. The state with heads up may then reach the goal with heads
    /// up, with tails up, or both.
    pub(crate) fn parity(&self, state: &State, control: &Control) -> Result<Option<usize>, Stop> {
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
        let with_coin = |state: &State, side: usize| {
            let colours = state.colours(&self.slots).into_iter().map(Ok);
            colours.chain([Err(side), Err(1 - side)]).collect::<Vec<_>>()
        };
        let goal = group.stabiliser(&with_coin(&self.goal, 0), control)?;
        let [even, odd] = [0, 1].map(|side| goal.transporter(&with_coin(state, side), control));
        let (even, odd) = (even?.is_some(), odd?.is_some());
        Ok((even != odd).then_some(usize::from(odd)))
    }
}
