//! A class of rows is named by one state, which is found from any of its own.
//!
//! `H` only renames the pieces within each of its orbits. So the least point that an orbit's pieces
//! lie on is the same all over a row, and takes a few reads to find. Orbit by orbit, the symmetries
//! that make it least are kept. The name is the least state that those and `H` can make.
//!
//! Under the twists of a cube's corners, each corner is an orbit. About six of the 48 symmetries put
//! the first corner lowest, and one of those the second. Only that image is made whole.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::least::{Contest, Cosets, Winner};
use super::recolourings::{Alike, Conjugator, Recolourings};
use crate::group::Perm;

pub(super) struct Names {
    /// The identity first.
    pub(super) symmetries: Vec<Conjugator>,
    pub(super) of_row: Cosets,
    alike: Alike,
    /// The orbits that tell rows apart, with like points joined, the smallest first.
    orbits: Vec<Vec<usize>>,
}

/// Space for one thread to work in.
#[derive(Default)]
pub(super) struct Scratch {
    contest: Contest,
    /// The symmetries that are still kept, each after the least point that it gives an orbit.
    kept: Vec<(u32, usize)>,
}

impl Names {
    pub(super) fn new(states: &Recolourings, symmetries: Vec<Conjugator>, of_row: Cosets) -> Self {
        let mut classes = UnionFind::new(states.points());
        of_row.chain.generators().for_each(|generator| generator.join(&mut classes));
        states.alike.join(&mut classes);
        let orbits = (0..states.points()).into_group_map_by(|&point| classes.find(point));
        // Pieces that no move takes off their orbit's own points always lie on the same ones.
        let leaves = |point: usize, m: &Perm| !classes.equiv(point, m.image(point));
        let tells = |orbit: &Vec<usize>| {
            orbit.iter().cartesian_product(&states.backwards).any(|(&point, m)| leaves(point, m))
        };
        let orbits = orbits.into_values().filter(tells).sorted_by_key(|own| (own.len(), own[0]));
        Self { symmetries, of_row, alike: states.alike.clone(), orbits: orbits.collect() }
    }

    /// The name of the class of `state`'s row. Its route starts at the position of a symmetry.
    pub(super) fn of_class<'a>(&self, state: &[u32], scratch: &'a mut Scratch) -> Winner<'a> {
        let Scratch { contest, kept } = scratch;
        kept.clear();
        kept.extend((0..self.symmetries.len()).map(|symmetry| (0, symmetry)));
        for orbit in &self.orbits {
            if kept.len() == 1 {
                break;
            }
            let mut best = u32::MAX;
            for (least, symmetry) in kept.iter_mut() {
                let images = orbit.iter().map(|&at| self.symmetries[*symmetry].entry(state, at));
                *least = images.fold(u32::MAX, u32::min);
                best = best.min(*least);
            }
            kept.retain(|&(least, _)| least == best);
        }
        contest.clear();
        kept.iter().for_each(|&(_, symmetry)| self.enter(symmetry, state, contest));
        self.of_row.least(contest)
    }

    /// The least state in the image of `state`'s row under the symmetry at one position.
    pub(super) fn of_image<'a>(
        &self,
        symmetry: usize,
        state: &[u32],
        Scratch { contest, .. }: &'a mut Scratch,
    ) -> &'a [u32] {
        contest.clear();
        self.enter(symmetry, state, contest);
        self.of_row.least(contest).images
    }

    fn enter(&self, symmetry: usize, state: &[u32], contest: &mut Contest) {
        self.alike.order(contest.enter(symmetry as u32, self.symmetries[symmetry].image(state)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::group::{Cycles, random};
    use crate::puzzle::{Piece, Puzzle};

    #[test]
    fn each_state_of_a_class_gives_the_name_of_one_of_its_rows() {
        let control = &Control::default();
        let rng = &mut random::seeded();
        let swap = |at: usize| Cycles::new([[at, (at + 1) % 6]]).unwrap();
        for goal in ["abcdef", "aabbcc", "abcabc", "xaxbxc"] {
            let ring = Puzzle::builder().slots(6).goal(goal.chars().map(Piece::new));
            let ring = (0..6).fold(ring, |ring, at| ring.generator(format!("S{at}"), swap(at)));
            let ring = ring.build().unwrap();
            let states = Recolourings::new(&ring, control).unwrap();
            let listed = ring.symmetries(control).unwrap().listed(99);
            let others = listed[1..].iter().map(|own| own.points().clone()).collect_vec();
            for count in 0..3 {
                let generators = (0..count).map(|_| states.group.random(rng)).collect_vec();
                let row = states.subgroup(&generators, control).unwrap();
                let mut symmetries = states.conjugators(&others);
                symmetries.retain(|symmetry| symmetry.keeps(&row));
                let names = Names::new(&states, symmetries, Cosets::new(&row, control).unwrap());
                let scratch = &mut Scratch::default();
                for state in &states.samples {
                    let image = |at| names.of_image(at, state.images(), scratch).to_vec();
                    let rows = (0..names.symmetries.len()).map(image).collect_vec();
                    let Winner { images: name, route, ties } =
                        names.of_class(state.images(), scratch);
                    assert_eq!(name, rows[route.entry as usize]);
                    assert_eq!(ties, rows.iter().filter(|own| *own == name).count());
                    let name = name.to_vec();
                    for (least, recolouring) in rows.iter().cartesian_product(&generators) {
                        let other = recolouring.then(&Perm::trusted(least.iter().copied()));
                        assert_eq!(names.of_class(other.images(), scratch).images, name);
                    }
                }
            }
        }
    }
}
