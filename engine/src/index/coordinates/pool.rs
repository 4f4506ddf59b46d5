//! The coordinates that one subgroup of the symmetries keeps, and random products of them.
//!
//! A product is drawn greedily: it takes the coordinates in a random order, each if it still fits.
//! Coordinates may overlap, so products are ranked by the states that they tell apart, not by size.

use itertools::{Itertools, iproduct};
use rand::prelude::*;

use super::lookup::MAX_COORDINATES;
use super::partner::Partner;
use super::subgroups::Subgroup;
use super::{Abstraction, Conjugation, StateSpace};
use crate::group::random;
use crate::puzzle::{Core, Listed};

/// The products that are drawn without partners and again with them, and those put forward of each.
const DRAWS: usize = 400;
const FINALISTS: usize = 4;
/// Partners are sought among the images of the coordinates under so many random symmetries.
const PARTNER_DRAWS: usize = 8;
/// Symmetric values have short classes, which adds this many rows for the square root of the values.
const SHORT_CLASSES: f64 = 0.4;

pub(super) struct Pool {
    /// The order of the subgroup.
    order: usize,
    members: Vec<Member>,
    pairs: Vec<Pair>,
}

/// An abstraction that is small enough to be a coordinate.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) abstraction: Abstraction,
    pub(super) size: f64,
}

/// Two coordinates that the subgroup exchanges, and that are partners given the member at `first`.
struct Pair {
    first: usize,
    stored: Member,
    partner: Abstraction,
}

/// The positions in a pool of a product's pair, and of its other coordinates.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Choice {
    pair: Option<usize>,
    others: Vec<usize>,
}

/// What the coordinates of a product tell together.
pub(super) struct Joint {
    pub(super) abstraction: Abstraction,
    /// At most this many of the product's values are states.
    pub(super) states: f64,
}

/// A product that is put forward.
pub(super) struct Draw {
    pub(super) abstractions: Vec<Abstraction>,
    pub(super) joint: Joint,
    pub(super) entries: f64,
    /// The symmetries that keep it.
    pub(super) order: usize,
}

impl Pool {
    /// From a subgroup, and coordinates that it keeps.
    pub(super) fn new(
        space: &StateSpace<'_>,
        subgroup: &Subgroup<'_>,
        members: Vec<Member>,
    ) -> Self {
        let core = space.puzzle.core();
        let turns = space.symmetries.sample(&mut random::seeded(), PARTNER_DRAWS).collect_vec();
        let images = |Member { abstraction, size }: &Member| {
            let images = turns.iter().map(|own| abstraction.before(core, &own.symmetry)).unique();
            images.map(|abstraction| Member { abstraction, size: *size }).collect_vec()
        };
        let images = members.iter().map(images).collect_vec();
        let mut pool = Self { order: subgroup.order, members, pairs: Vec::new() };
        images.iter().for_each(|images| pool.pair_up(core, subgroup, images));
        pool
    }

    pub(super) fn members(&self) -> &[Member] {
        &self.members
    }

    /// Adds the pairs that the subgroup makes of `strangers`.
    pub(super) fn pair_up(&mut self, core: &Core, subgroup: &Subgroup<'_>, strangers: &[Member]) {
        let orbits = strangers.iter().filter_map(|Member { abstraction, size }| {
            Some((orbit_of_two(core, &subgroup.generators, abstraction.clone())?, *size))
        });
        for ([stored, partner], size) in orbits.unique_by(|(pair, _)| pair.clone()) {
            if self
                .pairs
                .iter()
                .any(|own| own.stored.abstraction == stored && own.partner == partner)
            {
                continue;
            }
            let fits = |own: &Member| Partner::fits(core, &own.abstraction, [&stored, &partner]);
            self.pairs.extend(self.members.iter().positions(fits).map(|first| Pair {
                first,
                stored: Member { abstraction: stored.clone(), size },
                partner: partner.clone(),
            }));
        }
    }

    /// The random products that tell the most states apart in so many entries.
    pub(super) fn draw(&self, space: &StateSpace<'_>, limit: f64) -> Vec<Draw> {
        let rng = &mut random::seeded();
        let mut all = (0..self.members.len()).collect_vec();
        let mut choose = |pair| {
            all.shuffle(rng);
            self.choose(pair, &all, limit)
        };
        let plain = (0..DRAWS).filter_map(|_| choose(None)).collect_vec();
        let pairs = (0..self.pairs.len()).cycle().take(DRAWS);
        let partnered = pairs.filter_map(|pair| choose(Some(pair))).collect_vec();
        [plain, partnered].into_iter().flat_map(|choices| self.best(space, choices)).collect()
    }

    /// The smallest product that tells all of so many `states` apart and has no other values.
    pub(super) fn perfect(&self, space: &StateSpace<'_>, states: f64) -> Option<Draw> {
        let core = space.puzzle.core();
        let goal = space.puzzle.goal_codes();
        let faithful = Abstraction::faithful(core)?;
        let pairs = [None].into_iter().chain((0..self.pairs.len()).map(Some));
        let mut open = pairs.map(|pair| Choice { pair, others: Vec::new() }).collect_vec();
        let mut exact = Vec::new();
        while let Some(choice) = open.pop() {
            let rest = states / self.stored(&choice).map(|own| own.size).product::<f64>();
            let taken = choice.others.len() + if choice.pair.is_some() { 3 } else { 0 };
            if rest == 1.0 && taken > 0 {
                exact.push(choice);
            } else if taken < MAX_COORDINATES {
                let later = choice.others.last().map_or(0, |last| last + 1)..self.members.len();
                let divisors = later.filter(|&member| rest % self.members[member].size == 0.0);
                open.extend(divisors.map(|member| Choice {
                    others: [&choice.others[..], &[member]].concat(),
                    ..choice
                }));
            }
        }
        exact.sort_by(|a, b| self.entries(a, self.order).total_cmp(&self.entries(b, self.order)));
        let mut joints = exact.iter().map(|choice| (self.joint(core, &goal, choice), choice));
        let (joint, choice) = joints.find(|(joint, _)| joint.abstraction == faithful)?;
        Some(self.put_forward(space, choice, joint))
    }

    /// Adds to `pair` each of `members` in turn that keeps the product within `limit`.
    fn choose(&self, pair: Option<usize>, members: &[usize], limit: f64) -> Option<Choice> {
        let mut choice = Choice { pair, others: Vec::new() };
        let room = MAX_COORDINATES - if pair.is_some() { 3 } else { 0 };
        for &member in members {
            choice.others.push(member);
            if choice.others.len() > room || self.entries(&choice, self.order) > limit {
                choice.others.pop();
            }
        }
        choice.others.sort_unstable();
        let some = pair.is_some() || !choice.others.is_empty();
        (some && self.entries(&choice, self.order) <= limit).then_some(choice)
    }

    fn best(&self, space: &StateSpace<'_>, choices: Vec<Choice>) -> Vec<Draw> {
        let goal = space.puzzle.goal_codes();
        let joints =
            choices.iter().unique().map(|c| (self.joint(space.puzzle.core(), &goal, c), c));
        let ranked = joints.sorted_by(|(a, _), (b, _)| b.states.total_cmp(&a.states));
        let distinct = ranked.unique_by(|(joint, _)| joint.abstraction.clone());
        distinct.take(FINALISTS).map(|(joint, c)| self.put_forward(space, c, joint)).collect()
    }

    fn joint(&self, core: &Core, goal: &[u32], choice: &Choice) -> Joint {
        let stored = self.stored(choice).map(|own| own.abstraction.clone()).collect_vec();
        let values: f64 = self.stored(choice).map(|own| own.size).product();
        let shrinkage =
            stored.iter().map(|own| own.max_states(core, goal)).product::<f64>() / values;
        let abstraction = Abstraction::meet(core, &stored);
        Joint { states: values.min(abstraction.max_states(core, goal) / shrinkage), abstraction }
    }

    fn put_forward(&self, space: &StateSpace<'_>, choice: &Choice, joint: Joint) -> Draw {
        let core = space.puzzle.core();
        // More symmetries may keep a product than it was drawn for.
        let keeps = |by: &&Conjugation| {
            self.stored(choice).all(|own| own.abstraction.is_kept_by(core, &by.symmetry))
        };
        let order = space.symmetries.iter().filter(keeps).count().max(self.order);
        let partner = choice.pair.map(|pair| &self.pairs[pair].partner);
        let abstractions = self.stored(choice).map(|own| &own.abstraction).chain(partner);
        let entries = self.entries(choice, order);
        Draw { abstractions: abstractions.cloned().collect(), joint, entries, order }
    }

    /// The coordinates that a product's entries are made of.
    fn stored<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = &'a Member> {
        let pair = choice.pair.map(|pair| &self.pairs[pair]);
        let pair = pair.map(|pair| [&self.members[pair.first], &pair.stored]);
        pair.into_iter().flatten().chain(choice.others.iter().map(|&at| &self.members[at]))
    }

    /// About how many entries a product has, once it is reduced by a group of this order.
    fn entries(&self, choice: &Choice, order: usize) -> f64 {
        let sizes = || self.stored(choice).map(|own| own.size);
        // With partners, only the coordinate that relates them may have the rows.
        let eligible = if choice.pair.is_some() { 1 } else { MAX_COORDINATES };
        let first = sizes().take(eligible).fold(1.0, f64::max);
        let rows = (first / order as f64 + SHORT_CLASSES * first.sqrt()).min(first);
        sizes().product::<f64>() / first * rows
    }
}

/// The orbit of `one` in order, if it has just two members.
fn orbit_of_two(core: &Core, generators: &[&Listed], one: Abstraction) -> Option<[Abstraction; 2]> {
    let other = generators.iter().map(|s| one.before(core, s)).find(|image| *image != one)?;
    let pair = if one < other { [one, other] } else { [other, one] };
    let closed = iproduct!(&pair, generators).all(|(own, s)| pair.contains(&own.before(core, s)));
    closed.then_some(pair)
}
