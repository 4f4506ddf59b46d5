//! Backtrack search in a stabiliser chain, for elements that take one colouring to another.
//!
//! Each level decides what lands on its base point. The levels below move points only within the
//! orbits of their stabiliser, so a branch is cut as soon as an orbit holds the wrong colours. Two
//! choices that a known automorphism of the colouring exchanges fail or succeed together, so only
//! one is tried.

use bitvec::bitvec;
use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::Perm;
use super::chain::Chain;
use crate::packed::hash;
use crate::{Control, Stop};

/// A chain whose base suits a colouring, and that colouring's stabiliser.
#[derive(Clone, Debug)]
pub(super) struct Backtrack {
    chain: Chain,
    colours: Vec<u32>,
    /// For each depth, a representative of each point's orbit under the levels from there on.
    orbits: Vec<Vec<usize>>,
    pub(super) generators: Vec<Perm>,
    pub(super) order: BigUint,
}

impl Backtrack {
    pub(super) fn new(chain: &Chain, colours: Vec<u32>, control: &Control) -> Result<Self, Stop> {
        // Rare colours branch least, and an orbit of one colour decides nothing.
        let whole = &orbits(chain)[0];
        let sizes = whole.iter().counts();
        let shares = whole.iter().zip(&colours).counts();
        let rarity = |&point: &usize| {
            let share = shares[&(&whole[point], &colours[point])];
            (share == sizes[&whole[point]], share)
        };
        let preference = (0..chain.degree).sorted_by_key(rarity).collect_vec();
        let chain = chain.rebase(&preference, control)?;
        let orbits = orbits(&chain);
        let plain = |roots: &Vec<usize>| roots.iter().zip(&colours).all(|(&r, &c)| colours[r] == c);
        let settled = orbits.iter().position(plain).expect("the last stabiliser is trivial");
        let below = &chain.levels[settled..];
        let generators = below.iter().flat_map(|level| level.generators.clone()).collect();
        let order = below.iter().map(|level| level.orbit.len()).product();
        let mut backtrack = Self { chain, colours, orbits, generators, order };
        (0..settled).rev().try_for_each(|depth| backtrack.stabilise(depth, control))?;
        Ok(backtrack)
    }

    /// Extends the stabiliser from the levels below `depth` to that one.
    fn stabilise(&mut self, depth: usize, control: &Control) -> Result<(), Stop> {
        let level = &self.chain.levels[depth];
        let mut classes = UnionFind::new(self.chain.degree);
        self.generators.iter().for_each(|generator| join(&mut classes, generator));
        let mut failed = Vec::new();
        for (&point, homeward) in level.orbit.iter().zip(&level.homeward) {
            let known = failed.iter().chain([&level.base()]).any(|&p| classes.equiv(p, point));
            if known || self.colours[point] != self.colours[level.base()] {
                continue;
            }
            let fixing = self.generators.iter().filter(|g| g.image(point) == point).collect_vec();
            match self.descend(depth + 1, &self.colours, homeward, &fixing, control)? {
                Some(found) => {
                    join(&mut classes, &found);
                    self.generators.push(found);
                }
                None => failed.push(point),
            }
        }
        self.order *=
            level.orbit.iter().filter(|&&point| classes.equiv(point, level.base())).count();
        Ok(())
    }

    /// An element that takes our colouring to `target`.
    pub(super) fn transport(
        &self,
        target: &[u32],
        control: &Control,
    ) -> Result<Option<Perm>, Stop> {
        let known = self.generators.iter().collect_vec();
        self.descend(0, target, &Perm::identity(self.chain.degree), &known, control)
    }

    /// Continues `so_far` by the levels from `depth` on, so that it takes our colouring to `target`.
    /// `known` fix our colouring, and each of its points that has been placed on a base point.
    fn descend(
        &self,
        depth: usize,
        target: &[u32],
        so_far: &Perm,
        known: &[&Perm],
        control: &Control,
    ) -> Result<Option<Perm>, Stop> {
        control.check()?;
        let colours = so_far.permute(&self.colours);
        if colours == target {
            return Ok(Some(so_far.clone()));
        }
        // Equal multisets have equal sums. A collision would only leave a branch uncut.
        let tally = |colours: &[u32]| {
            let pairs = self.orbits[depth].iter().zip(colours);
            pairs.fold(0u64, |sum, (&o, &c)| sum.wrapping_add(hash(&[o as u64, c.into()])))
        };
        if depth == self.chain.levels.len() || tally(&colours) != tally(target) {
            return Ok(None);
        }
        let (level, origins) = (&self.chain.levels[depth], so_far.inverse());
        let mut tried = bitvec![0; colours.len()];
        for (&point, homeward) in level.orbit.iter().zip(&level.homeward) {
            let origin = origins.image(point);
            if tried[origin] || colours[point] != target[level.base()] {
                continue;
            }
            let fixing = known.iter().copied().filter(|g| g.image(origin) == origin).collect_vec();
            let found =
                self.descend(depth + 1, target, &so_far.then(homeward), &fixing, control)?;
            if found.is_some() {
                return Ok(found);
            }
            let mut alike = vec![origin];
            while let Some(point) = alike.pop() {
                if !tried.replace(point, true) {
                    alike.extend(known.iter().map(|automorphism| automorphism.image(point)));
                }
            }
        }
        Ok(None)
    }
}

fn join(classes: &mut UnionFind<usize>, element: &Perm) {
    for point in 0..element.degree() {
        classes.union(point, element.image(point));
    }
}

fn orbits(chain: &Chain) -> Vec<Vec<usize>> {
    let mut classes = UnionFind::new(chain.degree);
    let mut all = vec![classes.clone().into_labeling()];
    for level in chain.levels.iter().rev() {
        level.generators.iter().for_each(|generator| join(&mut classes, generator));
        all.push(classes.clone().into_labeling());
    }
    all.reverse();
    all
}
