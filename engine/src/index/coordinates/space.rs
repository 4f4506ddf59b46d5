//! The moves and symmetries of a puzzle, as coordinates see them.
//!
//! Tables hold distances to the goal, so they are filled along the inverses of the searched moves.
//! A symmetry is known by how it permutes those, which is enough to find its effect on a coordinate.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::puzzle::{Listed, Puzzle};
use crate::{Action, Move};

/// The space that abstractions are made of.
pub(crate) struct StateSpace<'a> {
    pub(crate) puzzle: &'a Puzzle,
    /// The inverses of the searched moves. No two do the same to the core.
    pub(crate) moves: Vec<Move>,
    /// The position there of each searched move's inverse.
    pub(super) inverses: Vec<usize>,
    /// A group, with the identity first.
    pub(super) symmetries: Vec<Conjugation>,
    /// Whether a state's inverse is as far from the goal as the state.
    pub(super) invert: bool,
}

/// A symmetry, with what it does to the moves.
pub(super) struct Conjugation {
    pub(super) symmetry: Listed,
    /// The position of each move's conjugate.
    pub(super) moves: Vec<u16>,
}

impl Conjugation {
    /// What this and then `next` do to the moves.
    pub(super) fn then(&self, next: &Self) -> Vec<u16> {
        self.moves.iter().map(|&m| next.moves[usize::from(m)]).collect()
    }
}

impl<'a> StateSpace<'a> {
    /// With more moves or slots than this, a coordinate's tables cost more than they save.
    const MAX_SIZE: usize = 256;

    /// The symmetry at a position.
    pub(crate) fn symmetry(&self, position: usize) -> &Listed {
        &self.symmetries[position].symmetry
    }

    /// The space with those of `group` that permute the moves exactly, if the puzzle is not too large.
    pub(crate) fn new(puzzle: &'a Puzzle, group: &[Listed], invert: bool) -> Option<Self> {
        let core = puzzle.core();
        let searched = puzzle.moves().searched();
        if searched.len().max(core.len()) > Self::MAX_SIZE {
            return None;
        }
        let backwards = searched.iter().filter_map(|&m| puzzle.moves().inverse(m));
        let effects = backwards.map(|m| (m, core.perm(puzzle, m))).collect_vec();
        let (moves, perms): (Vec<_>, Vec<_>) =
            effects.iter().unique_by(|(_, perm)| perm).cloned().unzip();
        let positions: HashMap<_, u16> = perms.iter().zip(0..).collect();
        let conjugation = |symmetry: &Listed| {
            let points = symmetry.points();
            let back = points.inverse();
            let moves = perms.iter().map(|m| positions.get(&back.then(m).then(points)).copied());
            Some(Conjugation { moves: moves.collect::<Option<_>>()?, symmetry: symmetry.clone() })
        };
        let symmetries = group.iter().filter_map(conjugation).collect();
        let inverses = effects.iter().map(|(_, perm)| positions[perm].into()).collect();
        Some(Self { puzzle, moves, inverses, symmetries, invert })
    }
}
