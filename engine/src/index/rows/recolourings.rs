//! The states of a puzzle as permutations, and the group that acts on them from the left.
//!
//! A state says where each point of the goal has gone. Moves act on it from the right. A
//! *recolouring* renames the pieces instead, and so commutes with every move. If no two pieces are
//! alike, the recolourings are the puzzle's whole group. Otherwise they are those of its elements
//! that take like pieces to like pieces.
//!
//! Under the goal `abcxx` and all swaps, a state is a permutation that keeps the two `x` in their
//! order. There are 60, and the six ways to rename `a`, `b` and `c` sort them into ten orbits.

use itertools::Itertools;
use num_traits::ToPrimitive;
use petgraph::unionfind::UnionFind;

use crate::group::chain::Chain;
use crate::group::{Group, Perm, Stabiliser, random};
use crate::puzzle::{Legend, Puzzle};
use crate::{Action, Control, Stop};

/// The random states that are kept, to see how many rows a class has.
const SAMPLES: usize = 8;
/// Of the kinds of piece in an orbit that come in several copies, so many are tried in each other's
/// places.
const EXCHANGED_KINDS: usize = 32;

/// A symmetry, as it acts on states and on recolourings by conjugation.
#[derive(Clone)]
pub(crate) struct Conjugator {
    /// What it does to the points.
    points: Perm,
    /// The recolouring that takes the goal's image back to the goal, and its inverse.
    renaming: Perm,
    back: Perm,
}

impl Conjugator {
    /// The conjugate of a recolouring.
    pub(super) fn of(&self, recolouring: &Perm) -> Perm {
        let mut conjugate = self.back.then(recolouring);
        conjugate.append(&self.renaming);
        conjugate
    }

    pub(super) fn renaming(&self) -> &Perm {
        &self.renaming
    }

    /// Whether it normalises a group of recolourings.
    pub(super) fn keeps(&self, group: &Chain) -> bool {
        group.generators().all(|generator| group.contains(self.of(generator)))
    }

    /// The image of a state, which is still to be put [in order](Alike::order).
    #[inline]
    pub(super) fn image(&self, state: &[u32]) -> impl Iterator<Item = u32> {
        let points = self.points.images();
        self.back.images().iter().map(move |&point| points[state[point as usize] as usize])
    }

    /// One entry of that image.
    #[inline]
    pub(super) fn entry(&self, state: &[u32], point: usize) -> u32 {
        self.points.images()[state[self.back.image(point)] as usize]
    }
}

/// The sets of two or more points that the goal's stabiliser mixes.
#[derive(Clone)]
pub(super) struct Alike(Vec<Vec<usize>>);

impl Alike {
    /// Joins the points of each set.
    pub(super) fn join(&self, classes: &mut UnionFind<usize>) {
        let pairs = self.0.iter().flat_map(|set| set.iter().tuple_windows());
        pairs.for_each(|(&a, &b)| _ = classes.union(a, b));
    }

    /// Sorts the images of each set, which makes equal the permutations that stand for one state.
    #[inline]
    pub(super) fn order(&self, images: &mut [u32]) {
        for points in &self.0 {
            for end in 1..points.len() {
                for pair in points[..=end].windows(2).rev() {
                    if images[pair[0]] < images[pair[1]] {
                        break;
                    }
                    images.swap(pair[0], pair[1]);
                }
            }
        }
    }

    /// The state that `element` makes of the goal, on the first `points`.
    fn state(&self, element: &Perm, points: usize) -> Perm {
        let mut images = element.images()[..points].to_vec();
        self.order(&mut images);
        Perm::trusted(images)
    }
}

pub(crate) struct Recolourings {
    /// Those that keep each side, if there are two.
    pub(super) group: Chain,
    pub(super) alike: Alike,
    /// The inverses of the searched moves.
    pub(super) backwards: Vec<Perm>,
    /// Two if the graph is bipartite, so that every move leads from one side to the other. Else one.
    pub(super) sides: usize,
    pub(super) states: f64,
    pub(super) samples: Vec<Perm>,
}

impl Recolourings {
    /// The puzzle must have no rules.
    pub(crate) fn new(puzzle: &Puzzle, control: &Control) -> Result<Self, Stop> {
        let core = puzzle.core();
        let points = core.points();
        let legend = Legend::new(puzzle, core);
        let moves = puzzle.moves().searched().iter().map(|&m| core.perm(puzzle, m)).collect_vec();
        // Every move swaps two more points, which tell whether a sequence is odd.
        let signed = |own: &Perm| {
            Perm::trusted(own.images().iter().copied().chain([points as u32 + 1, points as u32]))
        };
        let signed = moves.iter().map(|own| signed(own).cycles()).collect();
        let group = Group::new(points + 2, signed, control)?;

        let any_sign = [&legend.goal[..], &[0, 0]].concat();
        let unseen = group.stabiliser(&any_sign, control)?;
        let mut orbits = UnionFind::new(points + 2);
        unseen.generators().for_each(|element| element.join(&mut orbits));
        let sides = if orbits.equiv(points, points + 1) { 1 } else { 2 };
        let sets = (0..points).into_group_map_by(|&point| orbits.find(point)).into_values();
        let alike = Alike(sets.filter(|set| set.len() > 1).sorted().collect());

        let even_goal = group.stabiliser(&[&legend.goal[..], &[0, 1]].concat(), control)?;
        let mut elements = renaming_distinct(&group, &alike, control)?;
        elements.extend(exchanging_kinds(puzzle, &legend, &even_goal, control)?);
        let generators = elements.iter().map(|own| alike.state(own, points).cycles()).collect_vec();
        let rng = &mut random::seeded();
        Ok(Self {
            group: Chain::new(points, &generators, control)?,
            backwards: moves.iter().map(Perm::inverse).collect(),
            sides,
            states: (group.order() / unseen.order()).to_f64().unwrap_or(f64::MAX),
            samples: (0..SAMPLES).map(|_| alike.state(&group.random(rng), points)).collect(),
            alike,
        })
    }

    /// Whether the goal's stabiliser mixes all the points of each colour. Only then do the colours of a
    /// state tell which permutation stands for it, without a search in the group.
    pub(crate) fn is_told_by_colours(&self, legend: &Legend) -> bool {
        let repeats: usize = self.alike.0.iter().map(|set| set.len() - 1).sum();
        self.points() - repeats == legend.goal.iter().unique().count()
    }

    pub(super) fn points(&self) -> usize {
        self.group.degree
    }

    /// The identity, and then the symmetries that do `others` to the core's points.
    pub(crate) fn conjugators(&self, others: &[Perm]) -> Vec<Conjugator> {
        let conjugator = |points: &Perm| {
            let renaming = self.alike.state(points, self.points());
            Conjugator { points: points.clone(), back: renaming.inverse(), renaming }
        };
        [&Perm::identity(self.points())].into_iter().chain(others).map(conjugator).collect()
    }
}

/// Generators of the even elements that keep each set of like points, and mix the others freely.
fn renaming_distinct(signed: &Group, alike: &Alike, control: &Control) -> Result<Vec<Perm>, Stop> {
    let mut colours = vec![0; signed.degree()];
    colours[signed.degree() - 1] = 1;
    for (set, colour) in alike.0.iter().zip(1..) {
        set.iter().for_each(|&point| colours[point] = colour);
    }
    Ok(signed.stabiliser(&colours, control)?.generators().collect())
}

/// Even elements that each put the pieces of two kinds in each other's places, and change no more.
fn exchanging_kinds(
    puzzle: &Puzzle,
    legend: &Legend,
    even_goal: &Stabiliser<'_, u32>,
    control: &Control,
) -> Result<Vec<Perm>, Stop> {
    let points_of = legend.goal.iter().counts();
    let mut elements = Vec::new();
    for part in &puzzle.core().parts {
        let first = legend.first[part.slots.start];
        let kinds = part.kinds.iter().map(|kind| (first + kind.first, kind.period));
        let repeated = kinds.filter(|(colour, _)| points_of[colour] > 1).take(EXCHANGED_KINDS);
        for ((a, period), (b, other_period)) in
            repeated.collect_vec().into_iter().tuple_combinations()
        {
            if (period, points_of[&a]) != (other_period, points_of[&b]) {
                continue;
            }
            let exchanged = legend.goal.iter().map(|&colour| match colour {
                _ if (a..a + period).contains(&colour) => colour - a + b,
                _ if (b..b + period).contains(&colour) => colour - b + a,
                _ => colour,
            });
            elements
                .extend(even_goal.transporter(&exchanged.chain([0, 1]).collect_vec(), control)?);
        }
    }
    Ok(elements)
}
