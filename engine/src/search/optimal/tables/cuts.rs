//! Classes of moves, and the cuts that only one class can cross.
//!
//! Moves that commute form a class. With one class left out, the others keep each piece within a
//! *block* of slots. A *cut* is a union of blocks. A piece is a *stranger* in it if the goal has no
//! such piece there, and the cut's *capacity* is the most pieces that one move takes out of it. So a
//! solution has at least strangers / capacity moves of that class.
//!
//! On a torus, the shifts of the rows keep each piece in its row. A column that shifts by one step
//! takes one piece out of any band of rows. If the top two rows hold six pieces of the others, then
//! columns shift at least six times, whatever the rows do.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::Action;
use crate::group::Perm;
use crate::puzzle::Puzzle;

/// Every union of blocks is tried, so a class with more blocks than this has no cuts.
const MAX_BLOCKS: usize = 12;
/// The most slots in a cut, so that a byte counts its strangers.
const MAX_SLOTS: usize = u8::MAX as usize;

/// Some of the searched moves, and what only they can do.
pub(super) struct Class {
    /// Their positions among the searched moves.
    pub(super) moves: Vec<usize>,
    /// Those that bound a random state best come first.
    pub(super) cuts: Vec<Cut>,
}

pub(super) struct Cut {
    /// Whether each slot of the core is in it.
    inside: Vec<bool>,
    /// For each part of the core, whether the goal has each kind of piece in the cut.
    native: Vec<Vec<bool>>,
    pub(super) capacity: usize,
}

impl Cut {
    /// The cut of the slots that are `inside`, unless none of `moves` crosses it or it is too large.
    fn new(puzzle: &Puzzle, goal: &[u32], inside: Vec<bool>, moves: &[&Perm]) -> Option<Self> {
        let core = puzzle.core();
        let slots = inside.iter().positions(|&is| is).collect_vec();
        let taken_out = |m: &&Perm| slots.iter().filter(|&&slot| !inside[m.image(slot)]).count();
        let capacity = moves.iter().map(taken_out).max()?;
        let mut native = core.parts.iter().map(|part| vec![false; part.kinds.len()]).collect_vec();
        for &slot in &slots {
            native[core.part_index(slot)][core.part(slot).kind_index(goal[slot])] = true;
        }
        (capacity > 0 && slots.len() <= MAX_SLOTS).then_some(Self { inside, native, capacity })
    }

    /// Whether the piece with this code would be a stranger in the cut, were it in `slot`.
    pub(super) fn is_stranger(&self, puzzle: &Puzzle, slot: usize, code: u32) -> bool {
        let core = puzzle.core();
        self.inside[slot] && !self.native[core.part_index(slot)][core.part(slot).kind_index(code)]
    }

    /// The mean of its bound over random states, in thousandths of a move.
    fn strength(&self, puzzle: &Puzzle, goal: &[u32]) -> usize {
        let of_part = |slots: std::ops::Range<usize>| {
            let inside = slots.clone().filter(|&slot| self.inside[slot]).collect_vec();
            let first = *inside.first()?;
            let strangers = goal[slots.clone()].iter();
            let strangers = strangers.filter(|&&code| self.is_stranger(puzzle, first, code));
            Some(1000 * inside.len() * strangers.count() / slots.len())
        };
        let parts = puzzle.core().parts.iter();
        parts.filter_map(|part| of_part(part.slots.clone())).sum::<usize>() / self.capacity
    }
}

/// What each searched move does to the slots of the core.
pub(super) fn slot_moves(puzzle: &Puzzle) -> Vec<Perm> {
    let core = puzzle.core();
    let on_slots = |&m| {
        let mut images = (0..core.len() as u32).collect_vec();
        core.arrows(puzzle, m).iter().for_each(|arrow| images[arrow.from as usize] = arrow.to);
        Perm::trusted(images)
    };
    puzzle.moves().searched().iter().map(on_slots).collect()
}

/// The classes of `moves` that have cuts. No move is in two of them.
pub(super) fn classes(puzzle: &Puzzle, moves: &[Perm]) -> Vec<Class> {
    let with_cuts = |class: Vec<usize>| Class { cuts: cuts(puzzle, moves, &class), moves: class };
    commuting(moves).into_iter().map(with_cuts).filter(|class| !class.cuts.is_empty()).collect()
}

/// Puts each move in the first class with all of whose moves it commutes.
fn commuting(moves: &[Perm]) -> Vec<Vec<usize>> {
    let commute =
        |a: &Perm, b: &Perm| (0..a.degree()).all(|p| a.image(b.image(p)) == b.image(a.image(p)));
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for (at, m) in moves.iter().enumerate() {
        match classes.iter_mut().find(|class| class.iter().all(|&own| commute(m, &moves[own]))) {
            Some(class) => class.push(at),
            None => classes.push(vec![at]),
        }
    }
    classes
}

/// The cuts of one class, the strongest first. Of a cut and its complement, only the stronger.
fn cuts(puzzle: &Puzzle, moves: &[Perm], class: &[usize]) -> Vec<Cut> {
    let block_of = blocks(puzzle.core().len(), moves, class);
    let count = block_of.iter().max().map_or(0, |last| last + 1);
    if !(2..=MAX_BLOCKS).contains(&count) {
        return Vec::new();
    }
    let goal = puzzle.goal_codes();
    let own = class.iter().map(|&at| &moves[at]).collect_vec();
    let rated = |union: u32| {
        let inside = block_of.iter().map(|block| union >> block & 1 == 1).collect();
        let cut = Cut::new(puzzle, &goal, inside, &own)?;
        Some((cut.strength(puzzle, &goal), cut)).filter(|(strength, _)| *strength > 0)
    };
    let stronger_side =
        |union: u32| [union, !union].into_iter().filter_map(rated).max_by_key(|side| side.0);
    let cuts = (1..1 << (count - 1)).filter_map(stronger_side);
    cuts.sorted_by_key(|(strength, _)| Reverse(*strength)).map(|(_, cut)| cut).collect()
}

/// The block of each slot: the number of its orbit under the moves outside `class`.
fn blocks(slots: usize, moves: &[Perm], class: &[usize]) -> Vec<usize> {
    let mut orbits = UnionFind::new(slots);
    let others = (0..moves.len()).filter(|at| !class.contains(at));
    others.for_each(|at| moves[at].join(&mut orbits));
    let roots = orbits.into_labeling();
    let distinct = roots.iter().sorted().dedup().collect_vec();
    roots.iter().map(|root| distinct.partition_point(|&other| other < root)).collect()
}
