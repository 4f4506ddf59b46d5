//! What tight lookups say of the two ends of a solution, and the choice of the end to grow.
//!
//! Some moves fix an abstract goal, as U and D do for a cube's twists. A solution that ends with one
//! has reached that goal a move sooner. So where a lookup is *tight*, with no move to spare, no
//! solution ends with a move that fixes its goal. A solution of a state's inverse is a solution of the
//! state backwards, so a tight dual lookup bars those moves from coming first.
//!
//! Say that 10 moves are left, and the state's twists need all 10 about two of a cube's axes. Then the
//! last move turns one of two faces. The search goes on from the state's inverse, whose first move
//! that undoes, and makes 6 children where the state would have had 15.

use crate::puzzle::Inverter;

/// What the lookups of one node had to spare. There is a bit for each lookup that is known to be
/// tight, and another for each that is known to have just one move to spare.
#[derive(Clone, Copy, Default)]
pub(super) struct Slack(pub(super) u32);

/// An end of a solution.
#[derive(Clone, Copy)]
pub(super) enum End {
    First,
    Last,
}

impl Slack {
    /// The bits for one degree of slack: the regular lookups', and then the dual ones'.
    const SPARE: usize = 16;

    /// That of one lookup, which gave `bound` with `depth` moves left.
    #[inline(always)]
    pub(super) fn of(lookup: usize, bound: usize, depth: usize) -> Self {
        Self((u32::from(bound == depth) | u32::from(bound + 1 == depth) << Self::SPARE) << lookup)
    }

    /// That of a child in one lookup, if the move leaves the lookup as it was.
    #[inline(always)]
    pub(super) fn inherited(self, lookup: usize) -> Self {
        Self(self.0 >> Self::SPARE & 1 << lookup)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub(super) struct Ends {
    /// The regular lookups. There are as many dual ones if states have inverses, and else none.
    lookups: usize,
    /// For each set of them, the set of the moves that fix any of their goals, in `words` words.
    fixing: Vec<u64>,
    words: usize,
    /// Whether those are all the moves.
    is_hopeless: Vec<bool>,
    pub(super) inverter: Option<Inverter>,
}

impl Ends {
    /// Given for each move a bit for each of the regular `lookups` whose goal it fixes. `None` if no
    /// tight lookup could ever prune.
    pub(super) fn new(by_move: &[u16], lookups: usize, inverter: Option<Inverter>) -> Option<Self> {
        let words = by_move.len().div_ceil(64).max(1);
        let mut fixing = vec![0; words << lookups];
        let mut is_hopeless = Vec::new();
        for (tight, moves) in fixing.chunks_mut(words).enumerate() {
            let is_barred = |m: &usize| usize::from(by_move[*m]) & tight != 0;
            (0..by_move.len()).filter(is_barred).for_each(|m| moves[m / 64] |= 1 << (m % 64));
            is_hopeless.push((0..by_move.len()).all(|m| is_barred(&m)));
        }
        let bars_some = inverter.is_some() && fixing.iter().any(|&moves| moves != 0);
        (bars_some || is_hopeless.contains(&true)).then_some(Self {
            lookups,
            fixing,
            words,
            is_hopeless,
            inverter,
        })
    }

    /// The lookups whose goals the move at one end may not fix.
    #[inline(always)]
    fn tight(&self, Slack(bits): Slack, end: End) -> usize {
        let all = (1 << self.lookups) - 1;
        match end {
            End::Last => bits as usize & all,
            End::First if self.inverter.is_some() => bits as usize >> self.lookups & all,
            End::First => 0,
        }
    }

    /// The moves that cannot be at one end of a solution.
    #[inline(always)]
    pub(super) fn barred(&self, slack: Slack, end: End) -> &[u64] {
        &self.fixing[self.tight(slack, end) * self.words..][..self.words]
    }

    /// Whether no move can be at that end.
    #[inline(always)]
    pub(super) fn is_hopeless(&self, slack: Slack, end: End) -> bool {
        self.is_hopeless[self.tight(slack, end)]
    }

    /// The slack of a node's inverse, whose regular lookups are the node's dual ones.
    #[inline(always)]
    pub(super) fn inverted(&self, Slack(bits): Slack) -> Slack {
        let regular = ((1 << self.lookups) - 1) * (1 | 1 << Slack::SPARE);
        Slack((bits & regular) << self.lookups | bits >> self.lookups & regular)
    }
}
