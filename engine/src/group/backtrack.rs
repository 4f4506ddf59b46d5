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

use super::chain::Chain;
use super::tower::Tower;
use super::{Perm, random};
use crate::packed::hash;
use crate::{Control, Orbit, Stop};

/// A chain whose base suits a colouring, and that colouring's stabiliser.
#[derive(Clone, Debug)]
pub(super) struct Backtrack {
    tower: Tower,
    colours: Vec<u32>,
    pub(super) generators: Vec<Perm>,
    pub(super) order: BigUint,
}

impl Backtrack {
    pub(super) fn new(chain: &Chain, colours: Vec<u32>, control: &Control) -> Result<Self, Stop> {
        // Rare colours branch least, and an orbit of one colour decides nothing.
        let whole = chain.orbits();
        let sizes = whole.iter().counts();
        let shares = whole.iter().zip(&colours).counts();
        let rarity = |&point: &usize| {
            let share = shares[&(&whole[point], &colours[point])];
            (share == sizes[&whole[point]], share)
        };
        let preference = (0..chain.degree).sorted_by_key(rarity).collect_vec();
        let rng = &mut random::seeded();
        let tower =
            Tower::new(chain.degree, &chain.order(), &preference, || chain.random(rng), control)?;
        // From the first depth at which each orbit has one colour, every element is in the stabiliser.
        let plain =
            |roots: &Vec<u32>| roots.iter().zip(&colours).all(|(&r, &c)| colours[r as usize] == c);
        let settled = tower.orbits.iter().position(plain).expect("the last stabiliser is trivial");
        let generators = tower.levels[settled..].iter().flat_map(|level| level.generators.clone());
        let generators = generators.collect();
        let order = tower.order(settled);
        let mut backtrack = Self { tower, colours, generators, order };
        (0..settled).rev().try_for_each(|depth| backtrack.stabilise(depth, control))?;
        Ok(backtrack)
    }

    /// Extends the stabiliser from the levels below `depth` to that one.
    fn stabilise(&mut self, depth: usize, control: &Control) -> Result<(), Stop> {
        let level = &self.tower.levels[depth];
        let mut classes = UnionFind::new(self.tower.degree);
        self.generators.iter().for_each(|generator| generator.join(&mut classes));
        let mut failed = Vec::new();
        for (&point, homeward) in level.orbit.iter().zip(&level.homeward) {
            let known = failed.iter().chain([&level.base()]).any(|&p| classes.equiv(p, point));
            if known || self.colours[point] != self.colours[level.base()] {
                continue;
            }
            let fixing = self.generators.iter().filter(|g| g.image(point) == point).collect_vec();
            match self.descend(depth + 1, &self.colours, homeward, &fixing, control)? {
                Some(found) => {
                    found.join(&mut classes);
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
        self.descend(0, target, &Perm::identity(self.tower.degree), &known, control)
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
            let pairs = self.tower.orbits[depth].iter().zip(colours);
            pairs.fold(0u64, |sum, (&o, &c)| sum.wrapping_add(hash(&[o.into(), c.into()])))
        };
        if depth == self.tower.levels.len() || tally(&colours) != tally(target) {
            return Ok(None);
        }
        let level = &self.tower.levels[depth];
        let origins = so_far.inverse();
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
            let alike = Orbit::new(origin).whole(|&point| {
                known.iter().map(move |g| g.image(point)).filter(move |&image| image != point)
            });
            alike.points().iter().for_each(|&point| tried.set(point, true));
        }
        Ok(None)
    }
}
