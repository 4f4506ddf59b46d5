//! Tells points apart by the colours around them, in a way that the group keeps.
//!
//! The stabiliser of a point has orbits of its own, and the group carries each of them along with
//! the point: these are the point's neighbours in an orbital graph. Such a set, with the point
//! itself, is a *line*. Where lines are blocks, as the rows of a matrix are, many points share one,
//! and it is summed once.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use crate::group::tower::Tower;
use crate::group::{mix, random};
use crate::{Control, Stop};

// The fast form depends on all four of these.
/// Only so many of the largest orbits get lines, since each takes a chain.
const ORBITS: usize = 8;
/// A smaller orbit is searched as quickly as it is refined.
const LEAST_ORBIT: usize = 8;
/// The most lines of one point.
const GRAPHS: usize = 8;
/// The most edges of one orbital graph.
const EDGES: usize = 1 << 22;

#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    /// Each with a name for its orbital graph.
    lines: Vec<(u64, Vec<u32>)>,
    /// Each point with each of its lines.
    owners: Vec<(u32, u32)>,
}

impl Lines {
    pub(super) fn new(tower: &Tower, control: &Control) -> Result<Self, Stop> {
        let mut lines = Self::default();
        let sizes = tower.sizes(0);
        let rng = &mut random::seeded();
        let roots = (0..tower.degree).filter(|&root| sizes[root] >= LEAST_ORBIT);
        for root in roots.sorted_by_key(|&root| Reverse(sizes[root])).take(ORBITS) {
            if root == tower.levels[0].base() {
                lines.add(tower, control)?;
            } else {
                let random = || tower.random(0, rng);
                let rooted = Tower::new(tower.degree, &tower.order(0), &[root], random, control)?;
                lines.add(&rooted, control)?;
            }
        }
        Ok(lines)
    }

    /// Adds the lines of the orbit of the first base point.
    fn add(&mut self, tower: &Tower, control: &Control) -> Result<(), Stop> {
        let level = &tower.levels[0];
        let sizes = tower.sizes(1);
        let root = level.base();
        let orbits = &tower.orbits[0];
        let suborbits = &tower.orbits[1];
        let others = (0..tower.degree).filter(|&least| sizes[least] > 0 && least != root);
        let mut chosen =
            others.sorted_by_key(|&least| Reverse((sizes[least], least))).collect_vec();
        // The largest within each orbit tells nothing that the others do not.
        let mut met = HashSet::new();
        chosen.retain(|&least| !met.insert(orbits[least]));
        chosen.retain(|&least| sizes[least] * level.orbit.len() <= EDGES);
        for &least in chosen.iter().rev().take(GRAPHS) {
            let closed = orbits[least] == orbits[root];
            let on_line =
                |point: usize| suborbits[point] == least as u32 || (closed && point == root);
            let name = mix(root as u64, least as u64);
            let mut known = HashMap::new();
            if sizes[least] * level.orbit.len() * 8 > control.memory() / 2 {
                return Err(Stop::Memory);
            }
            for (&owner, homeward) in level.orbit.iter().zip(&level.homeward) {
                control.check()?;
                let points = (0..tower.degree).filter(|&point| on_line(homeward.image(point)));
                let points = points.map(|point| point as u32).collect_vec();
                let line = *known.entry(points).or_insert_with_key(|points| {
                    self.lines.push((name, points.clone()));
                    self.lines.len() as u32 - 1
                });
                self.owners.push((owner as u32, line));
            }
        }
        Ok(())
    }

    /// Stirs the marks on each point's lines into its own, until that tells no more points apart.
    pub(super) fn refine(&self, marks: &mut [u64]) {
        if self.lines.is_empty() {
            return;
        }
        let distinct = |marks: &[u64]| HashSet::<u64>::from_iter(marks.iter().copied()).len();
        let (mut before, mut now) = (0, distinct(marks));
        while before < now && now < marks.len() {
            let sum = |points: &[u32]| {
                points.iter().fold(0u64, |sum, &point| sum.wrapping_add(marks[point as usize]))
            };
            let sums =
                self.lines.iter().map(|(name, points)| mix(*name, sum(points))).collect_vec();
            for &(point, line) in &self.owners {
                marks[point as usize] = marks[point as usize].wrapping_add(sums[line as usize]);
            }
            marks.iter_mut().for_each(|mark| *mark = mix(*mark, 0));
            (before, now) = (now, distinct(marks));
        }
    }
}
