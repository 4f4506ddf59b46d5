//! Symmetries written out as tables, and the choice of a subgroup small enough to write out.

use itertools::Itertools;
use rand::seq::SliceRandom;
use smallvec::SmallVec;

use crate::group::{Perm, random};
use crate::orbit::{Edge, Orbit};
use crate::puzzle::{Core, Legend, Puzzle};

/// The orders in which generators are tried, in looking for a large subgroup.
const ATTEMPTS: usize = 4;

/// One symmetry, ready to be applied to codes.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    points: Perm,
    /// By slot.
    routes: Vec<Route>,
    /// The slot that goes to each slot.
    sources: Vec<u32>,
    /// The code, in the part that it goes to, that each colour becomes.
    recoloured: Vec<u32>,
}

/// A code is the colour at its slot's first point, so the new code is the new colour of the point
/// that goes to the first of the slot `to`. Turning the piece by `twist` brings that point first.
#[derive(Clone, Copy, Debug, Default)]
struct Route {
    to: u32,
    twist: u32,
    first_colour: u32,
}

impl Listed {
    pub(super) fn new(core: &Core, legend: &Legend, points: Perm) -> Self {
        let slot_at = (0..core.len())
            .flat_map(|slot| std::iter::repeat_n(slot, core.part(slot).twists as usize));
        let slot_at = slot_at.collect_vec();
        let mut routes = vec![Route::default(); core.len()];
        let mut sources = vec![0; core.len()];
        let mut recoloured = vec![0; legend.colours];
        for (point, &from) in slot_at.iter().enumerate() {
            let image = points.image(point);
            let to = slot_at[image];
            recoloured[legend.goal[point] as usize] = legend.goal[image] - legend.first[to];
            if image == core.first_point(to) {
                let twists = core.part(from).twists;
                let twist = (twists - (point - core.first_point(from)) as u32) % twists;
                routes[from] = Route { to: to as u32, twist, first_colour: legend.first[from] };
                sources[to] = from as u32;
            }
        }
        Self { points, routes, sources, recoloured }
    }

    pub(crate) fn identity(puzzle: &Puzzle) -> Self {
        let core = puzzle.core();
        Self::new(core, &Legend::new(puzzle, core), Perm::identity(core.points()))
    }

    /// What it does to the core's points.
    pub(crate) fn points(&self) -> &Perm {
        &self.points
    }

    /// The slot that `code` in `slot` goes to, and its code there.
    #[inline]
    pub(crate) fn image(&self, core: &Core, slot: usize, code: u32) -> (usize, u32) {
        let Route { to, twist, first_colour } = self.routes[slot];
        let turned = if twist == 0 { code } else { core.part(slot).turned(code, twist) };
        (to as usize, self.recoloured[(first_colour + turned) as usize])
    }

    /// The codes of the image of a state, each worked out only when it is asked for.
    pub(crate) fn act(&self, core: &Core, codes: &[u32]) -> impl Iterator<Item = u32> {
        self.sources.iter().map(|&slot| self.image(core, slot as usize, codes[slot as usize]).1)
    }

    /// Whether it fixes every state of the core, reachable or not. The slots of a part all
    /// recolour alike but for a twist, which one code of each kind would show.
    pub(super) fn is_idle(&self, core: &Core) -> bool {
        let fixes = |slot, code| self.image(core, slot, code) == (slot, code);
        core.parts.iter().all(|part| {
            let periods = part.kinds.iter().unique_by(|kind| kind.period);
            (0..part.codes()).all(|code| fixes(part.slots.start, code))
                && periods
                    .cartesian_product(part.slots.clone())
                    .all(|(kind, slot)| fixes(slot, kind.first))
        })
    }
}

/// The elements of a large subgroup of at most `limit`, on the first `degree` points, with the
/// identity first. Elements that agree on `base` count as one.
pub(super) fn subgroup(
    generators: &[&Perm],
    base: &[usize],
    degree: usize,
    limit: usize,
) -> Vec<Perm> {
    let (generators, tree) = match spanning_tree(generators, base, limit) {
        Some(tree) => (generators.to_vec(), tree),
        None => greedy(generators.to_vec(), base, limit),
    };
    let mut elements = vec![Perm::identity(degree)];
    for Edge { parent, generator } in tree {
        let images =
            (0..degree).map(|point| generators[generator].image(elements[parent].image(point)));
        elements.push(Perm::trusted(images.map(|image| image as u32)));
    }
    elements
}

/// Each element but the identity, as the position of an earlier one and a generator to follow it.
type Tree = Vec<Edge>;

/// Takes each generator that keeps the group within the limit. The first order tried is the one
/// given, which climbs the stabiliser chain.
fn greedy<'a>(
    mut generators: Vec<&'a Perm>,
    base: &[usize],
    limit: usize,
) -> (Vec<&'a Perm>, Tree) {
    let mut best = (Vec::new(), Tree::new());
    let mut rng = random::seeded();
    for _ in 0..ATTEMPTS {
        let mut taken = Vec::new();
        let mut tree = Tree::new();
        for &generator in &generators {
            // A larger group is at least twice as large.
            if tree.len() >= limit / 2 {
                break;
            }
            taken.push(generator);
            match spanning_tree(&taken, base, limit).filter(|larger| larger.len() > tree.len()) {
                Some(larger) => tree = larger,
                None => drop(taken.pop()),
            }
        }
        if tree.len() > best.1.len() {
            best = (taken, tree);
        }
        generators.shuffle(&mut rng);
    }
    best
}

/// Walks the images of the base, unless there are more than `limit`.
fn spanning_tree(generators: &[&Perm], base: &[usize], limit: usize) -> Option<Tree> {
    type Points = SmallVec<[u32; 8]>;
    let images = |points: &Points| {
        let points = points.clone();
        generators.iter().map(move |generator| -> Points {
            points.iter().map(|&point| generator.image(point as usize) as u32).collect()
        })
    };
    let base: Points = base.iter().map(|&point| point as u32).collect();
    Some(Orbit::new(base).whole_within(limit, images)?.tree().to_vec())
}

#[cfg(test)]
mod tests {
    use hashbrown::HashSet;

    use super::*;
    use crate::Control;
    use crate::group::Cycles;

    #[test]
    fn a_list_is_a_large_subgroup_within_its_limit() {
        let swaps = (0..6).combinations(2).fold(Puzzle::builder().slots(6), |puzzle, pair| {
            puzzle.generator(format!("T{}{}", pair[0], pair[1]), Cycles::new([pair]).unwrap())
        });
        let puzzle = swaps.build().unwrap();
        let symmetries = puzzle.symmetries(&Control::default()).unwrap();
        for (limit, at_least) in [(1, 1), (2, 2), (30, 8), (200, 48), (720, 720)] {
            let listed = symmetries.listed(limit);
            let elements: HashSet<&Perm> = listed.iter().map(Listed::points).collect();
            assert!(listed[0].points().is_identity());
            assert_eq!(elements.len(), listed.len());
            assert!((at_least..=limit).contains(&listed.len()), "{} of {limit}", listed.len());
            let mut pairs = elements.iter().cartesian_product(&elements);
            assert!(pairs.all(|(a, b)| elements.contains(&a.then(b))));
        }
    }
}
