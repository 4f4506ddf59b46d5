//! Other states whose solutions give solutions of the one in hand, and that the phases see differently.
//!
//! A symmetry that does not keep the chain gives an image with other phases: the cube has three axes.
//! With distinct pieces so does the inverse, and the state with one move made *before* it, which then
//! ends the solution.

use hashbrown::HashMap;
use itertools::Itertools;

use super::link::Origins;
use crate::group::Perm;
use crate::puzzle::Puzzle;
use crate::{Action, Control, Move, Stop};

/// The symmetries that are looked at, and the most that are used.
const LISTED: usize = 256;
const MAX_IMAGES: usize = 32;

pub(super) struct Variants {
    images: Vec<Image>,
    /// Whether inverses serve.
    inverts: bool,
    /// The moves that may be made before a state, each with the inverse of what it does.
    premoves: Vec<(Move, Perm)>,
}

struct Image {
    points: Perm,
    /// For each searched move of the image, the move of the state itself.
    moves: HashMap<Move, Move>,
}

/// How a variant was made of the state.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    image: usize,
    is_inverse: bool,
    premove: Option<Move>,
}

impl Variant {
    /// The moves that it adds to a solution.
    pub(super) fn cost(self) -> usize {
        self.premove.iter().len()
    }
}

impl Variants {
    /// For a chain whose proper subgroups have moves that do each of `subgroups` to the core's points.
    pub(super) fn new(
        puzzle: &Puzzle,
        subgroups: &[Vec<Perm>],
        control: &Control,
    ) -> Result<Self, Stop> {
        let symmetries = puzzle.symmetries(control)?;
        let searched =
            puzzle.moves().searched().iter().map(|&m| (puzzle.core().perm(puzzle, m), m));
        let searched = searched.collect_vec();
        let by_effect: HashMap<&Perm, Move> = searched.iter().map(|(perm, m)| (perm, *m)).collect();
        let back = |points: &Perm, element: &Perm| points.then(element).then(&points.inverse());
        let image = |points: Perm| {
            let moves =
                searched.iter().map(|(perm, m)| Some((*m, *by_effect.get(&back(&points, perm))?)));
            Some(Image { moves: moves.collect::<Option<_>>()?, points })
        };
        let chain = |own: &Image| {
            let moved = |moves: &Vec<Perm>| {
                moves.iter().map(|m| back(&own.points, m).images().to_vec()).sorted().collect_vec()
            };
            subgroups.iter().map(moved).collect_vec()
        };
        let listed =
            symmetries.listed(LISTED).into_iter().filter_map(|own| image(own.points().clone()));
        let inverts = symmetries.allows_inversion();
        let leaves_subgroup =
            |perm: &Perm| subgroups.first().is_some_and(|first| !first.contains(perm));
        let premoves = searched.iter().filter(|(perm, _)| inverts && leaves_subgroup(perm));
        Ok(Self {
            premoves: premoves.map(|(perm, m)| (*m, perm.inverse())).collect(),
            images: listed.unique_by(chain).take(MAX_IMAGES).collect(),
            inverts,
        })
    }

    /// The variants of the state that `solving` solves, itself first.
    pub(super) fn of(&self, solving: &Perm) -> Vec<(Variant, Origins)> {
        let mut all = Vec::new();
        for (image, Image { points, .. }) in self.images.iter().enumerate() {
            let conjugate = points.inverse().then(solving).then(points);
            let inverse = self.inverts.then(|| (true, conjugate.inverse()));
            for (is_inverse, own) in [(false, conjugate)].into_iter().chain(inverse) {
                let premoved = self.premoves.iter().map(|(m, back)| (Some(*m), own.then(back)));
                for (premove, own) in [(None, own.clone())].into_iter().chain(premoved) {
                    let origins = std::array::from_fn(|point| own.image(point) as u8);
                    all.push((Variant { image, is_inverse, premove }, origins));
                }
            }
        }
        all
    }

    /// The solution of the state, from a `word` that solves one of its variants.
    pub(super) fn restore(
        &self,
        puzzle: &Puzzle,
        variant: Variant,
        mut word: Vec<Move>,
    ) -> Option<Vec<Move>> {
        word.extend(variant.premove);
        if variant.is_inverse {
            word = puzzle.moves().spell(&puzzle.moves().undo(&word)?)?;
        }
        word.iter().map(|m| self.images[variant.image].moves.get(m).copied()).collect()
    }
}
