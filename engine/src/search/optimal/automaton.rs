//! Which moves may follow a sequence, so that no sequence is tried in a needless disguise.
//!
//! The state is the set of barred moves. A move bars those that would merge with it or cancel it,
//! and the earlier ones among those that commute with it. A bar outlasts the moves that commute with
//! the barred one. Each rule rejects a sequence only for a shorter or alphabetically earlier one
//! with the same effect, so the least sequence for each effect is always accepted.
//!
//! On a cube with U before D, the move U bars the three turns of U, and D bars those of D and of U.
//! So `U D` is tried and `D U` is not, and neither is `U D U`.

use hashbrown::HashSet;
use itertools::Itertools;
use num_integer::Integer;

use crate::group::Perm;
use crate::puzzle::Puzzle;
use crate::{Action, Move, Moves};

/// The most points that are mapped in comparing all pairs of moves.
const MAX_COMPARED: usize = 1 << 27;

/// Sets of moves are bit masks over their positions among the searched moves.
pub(super) struct Automaton {
    pub(super) words: usize,
    pub(super) all: Vec<u64>,
    /// The moves that are barred at either end, since they are free there.
    pub(super) first: Vec<u64>,
    pub(super) last: Vec<u64>,
    /// For each move, the bars that outlast it and the bars that it adds.
    commuting: Vec<u64>,
    barring: Vec<u64>,
    /// The most times in a row that each move may be made.
    runs: Vec<usize>,
}

impl Automaton {
    /// The sets take the square of this many bits.
    pub(super) const MAX_MOVES: usize = 1 << 12;

    /// Knows only that powers of one generator merge, which holds even if moves are partial.
    pub(super) fn new(moves: &Moves, free: &[Move]) -> Self {
        Self::merging(moves, free, |_, _| true)
    }

    /// The same, where a power may replace one move and the next only if it `stands_for` the first.
    fn merging(moves: &Moves, free: &[Move], stands_for: impl Fn(Move, Move) -> bool) -> Self {
        let searched: HashSet<Move> = moves.searched().iter().copied().collect();
        let merges = |a: usize, b: usize| {
            let merged = moves.merge(moves.searched()[a], moves.searched()[b]);
            merged.is_some_and(|m| {
                m.power == 0 || (searched.contains(&m) && stands_for(m, moves.searched()[a]))
            })
        };
        Self::build(moves, free, merges, |_, _| false)
    }

    /// Compares the moves as permutations. Of two runs that are as long and do the same, such as
    /// `U U` and `U' U'`, it accepts both only if `every` solution is wanted.
    pub(super) fn of_puzzle(puzzle: &Puzzle, free: &[Move], every: bool) -> Self {
        let moves = puzzle.moves();
        let count = moves.searched().len();
        if puzzle.has_rules() || count * count * puzzle.points() > MAX_COMPARED {
            return Self::merging(moves, free, |merged, first| puzzle.tear_alike(merged, first));
        }
        let perms = puzzle.on_points(moves.searched());
        let perms = perms.iter().map(|cycles| cycles.to_perm(puzzle.points())).collect_vec();
        let single: HashSet<&Perm> = perms.iter().collect();
        let product = |a: usize, b: usize| perms[a].then(&perms[b]);
        let merges =
            |a, b| Some(product(a, b)).is_some_and(|p| p.is_identity() || single.contains(&p));
        let mut automaton = Self::build(moves, free, merges, |a, b| product(a, b) == product(b, a));
        automaton.halve_runs(&perms, every);
        automaton
    }

    /// Lets no move run more than half way round, if its inverse is searched and goes the other way.
    fn halve_runs(&mut self, perms: &[Perm], every: bool) {
        for (at, run) in self.runs.iter_mut().enumerate().filter(|(_, run)| **run < usize::MAX) {
            let back = perms[at].inverse();
            if let Some(inverse) = perms.iter().position(|perm| *perm == back) {
                *run = (*run + usize::from(every || at <= inverse)) / 2;
            }
        }
    }

    fn build(
        moves: &Moves,
        free: &[Move],
        merges: impl Fn(usize, usize) -> bool,
        commute: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let searched = moves.searched();
        let count = searched.len();
        let words = count.div_ceil(64).max(1);
        let set = |holds: &dyn Fn(usize) -> bool| {
            let mut set = vec![0; words];
            (0..count).filter(|&m| holds(m)).for_each(|m| set[m / 64] |= 1 << (m % 64));
            set
        };
        let commuting = (0..count).flat_map(|a| set(&|b| commute(a, b))).collect_vec();
        let bars = |a: usize, b| (b < a && holds(&commuting[a * words..], b)) || merges(a, b);
        let barring = (0..count).flat_map(|a| set(&|b| bars(a, b))).collect();
        let free = set(&|m| free.iter().any(|free| is_power(moves, searched[m], *free)));
        let run = |&m| moves.order(m).and_then(|order| (order - 1).try_into().ok());
        let runs = searched.iter().map(|m| run(m).unwrap_or(usize::MAX)).collect();
        Self {
            words,
            all: set(&|_| true),
            first: free.clone(),
            last: free,
            commuting,
            barring,
            runs,
        }
    }

    /// The number of searched moves.
    pub(super) fn moves(&self) -> usize {
        self.runs.len()
    }

    pub(super) fn has_free_moves(&self) -> bool {
        self.last.iter().any(|&moves| moves != 0)
    }

    /// Updates the bars for the move `m`, which continues a `run` of itself.
    #[inline(always)]
    pub(super) fn advance(&self, barred: &mut [u64], m: usize, run: impl Iterator) {
        let own = m * self.words..;
        let rules = self.commuting[own.clone()].iter().zip(&self.barring[own]);
        barred
            .iter_mut()
            .zip(rules)
            .for_each(|(barred, (kept, new))| *barred = *barred & kept | new);
        if !holds(barred, m) && run.count() + 1 >= self.runs[m] {
            barred[m / 64] |= 1 << (m % 64);
        }
    }

    /// The mean number of moves that may follow a move.
    pub(super) fn branching(&self) -> f64 {
        let followers = |m| {
            let mut barred = vec![0; self.words];
            self.advance(&mut barred, m, std::iter::empty::<()>());
            self.moves() - barred.iter().map(|bits| bits.count_ones() as usize).sum::<usize>()
        };
        (0..self.moves()).map(followers).sum::<usize>() as f64 / self.moves().max(1) as f64
    }

    /// Whether a free move could be the last of a sequence.
    pub(super) fn ends_freely(&self, word: &[usize]) -> bool {
        let last = |at: usize| {
            word[at + 1..]
                .iter()
                .all(|later| holds(&self.commuting[later * self.words..], word[at]))
        };
        word.iter().positions(|&m| holds(&self.last, m)).any(last)
    }
}

fn is_power(moves: &Moves, m: Move, of: Move) -> bool {
    let order = moves.order(Move { power: 1, ..m }).unwrap_or(0);
    let stride = order.gcd(&of.power.unsigned_abs().into());
    m.generator == of.generator && u64::from(m.power.unsigned_abs()).is_multiple_of(stride)
}

#[inline(always)]
fn holds(set: &[u64], m: usize) -> bool {
    set[m / 64] >> (m % 64) & 1 == 1
}
