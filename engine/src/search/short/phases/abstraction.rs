//! The smaller puzzle that a phase solves: its goal stands for all that the next subgroup can solve.
//!
//! That subgroup keeps its own orbits, so pieces are told apart only by those. If that says too
//! little, it may also keep a *pairing*, as the outer turns of a 4x4x4 keep the two halves of each edge
//! together. Then each pair of points that the phase can make of the partners is one more slot, which
//! shows whether its two points hold partners.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::group::Perm;
use crate::puzzle::{Piece, Puzzle};
use crate::{Action, Move, Orbit};

/// The most pairs of points that become slots.
const MAX_PAIRS: usize = 300;

pub(super) struct Abstraction {
    pub(super) puzzle: Puzzle,
    /// The partner of each point of the goal, which is itself if it has none.
    pub(super) partners: Vec<usize>,
    /// The points that follow the original's, in order.
    pub(super) pairs: Vec<[usize; 2]>,
    /// The original's move that each generator is, if they were made anew.
    generators: Option<Vec<Move>>,
}

impl Abstraction {
    /// A last phase, which tells all that `puzzle` does.
    pub(super) fn faithful(puzzle: Puzzle) -> Self {
        Self { partners: Vec::new(), pairs: Vec::new(), generators: None, puzzle }
    }

    /// `puzzle` with its pieces told apart only as far as the moves of `next` keep them so.
    pub(super) fn by_orbits(puzzle: &Puzzle, next: &Puzzle) -> Option<Self> {
        puzzle.coloured_by_orbits(next, |_| 0).map(Self::faithful)
    }

    /// The same with the pairs of a pairing that `next` keeps and `puzzle` does not, if there is one.
    pub(super) fn by_pairing(puzzle: &Puzzle, next: &Puzzle) -> Option<Self> {
        let points = puzzle.points();
        let moves = perms(puzzle);
        let partners = pairing(puzzle, &perms(next), &moves);
        let paired = (0..points).filter(|&point| point < partners[point]);
        let image = |[a, b]: [usize; 2], by: &Perm| {
            [by.image(a).min(by.image(b)), by.image(a).max(by.image(b))]
        };
        let pairs = Orbit::of_all(paired.map(|point| [point, partners[point]]));
        let pairs =
            pairs.whole_within(MAX_PAIRS, |&pair| moves.iter().map(move |by| image(pair, by)))?;
        if pairs.len() == 0 {
            return None;
        }

        let on_pairs = pairs.points().iter().map(|&[a, b]| points + usize::from(partners[a] == b));
        let goal = puzzle.classes_under(next).into_iter().chain(on_pairs).map(Piece::new);
        let mut builder =
            Puzzle::builder().slots(points + pairs.len()).metric(puzzle.moves().metric());
        builder = builder.name(puzzle.title()).goal(goal);
        for (at, by) in moves.iter().enumerate() {
            let on_pairs =
                pairs.points().iter().map(|&pair| Some(points + pairs.position(&image(pair, by))?));
            let images: Option<Vec<_>> =
                (0..points).map(|point| Some(by.image(point))).chain(on_pairs).collect();
            builder = builder.generator(format!("{at}_"), Perm::new(images?).ok()?);
        }
        let generators = Some(puzzle.moves().basic().to_vec());
        Some(Self {
            puzzle: builder.build().ok()?,
            partners,
            pairs: pairs.into_points(),
            generators,
        })
    }

    /// The move of the original puzzle that one of this one's is.
    pub(super) fn original(&self, m: Move) -> Move {
        let generator = self.generators.as_ref().map(|all| all[m.generator as usize]);
        generator.map_or(m, |own| Move { power: own.power * m.power, ..own })
    }
}

/// What the basic moves do to the points.
fn perms(puzzle: &Puzzle) -> Vec<Perm> {
    puzzle
        .on_points(puzzle.moves().basic())
        .iter()
        .map(|own| own.to_perm(puzzle.points()))
        .collect()
}

/// Partners for the points of distinct pieces, which all of `kept` keep together and not all of `moves`.
fn pairing(puzzle: &Puzzle, kept: &[Perm], moves: &[Perm]) -> Vec<usize> {
    let colours = puzzle.goal_colours();
    let counts = colours.iter().counts();
    let is_moved = |point: usize| kept.iter().any(|own| own.image(point) != point);
    let open = (0..colours.len()).filter(|&point| counts[&colours[point]] == 1 && is_moved(point));
    let mut partners = (0..colours.len()).collect_vec();
    for (a, b) in open.collect_vec().into_iter().tuple_combinations() {
        let Some(matched) =
            (partners[a] == a && partners[b] == b).then(|| matching([a, b], kept)).flatten()
        else {
            continue;
        };
        let is_open =
            matched.keys().all(|&point| partners[point] == point && counts[&colours[point]] == 1);
        if is_open && matching([a, b], moves).is_none() {
            matched.into_iter().for_each(|(point, partner)| partners[point] = partner);
        }
    }
    partners
}

/// The partner of each point in the orbit of a pair, unless some point would have two.
fn matching([a, b]: [usize; 2], moves: &[Perm]) -> Option<HashMap<usize, usize>> {
    let mut partners = HashMap::new();
    let mut pairs = vec![(a, b)];
    while let Some((a, b)) = pairs.pop() {
        match [partners.insert(a, b), partners.insert(b, a)] {
            [None, None] => pairs.extend(moves.iter().map(|own| (own.image(a), own.image(b)))),
            before if before == [Some(b), Some(a)] => {}
            _ => return None,
        }
    }
    Some(partners)
}
