//! How many elements of a group have each cycle type, with no help from its structure.
//!
//! The elements that take certain points to certain others form a coset of a stabiliser. Asking
//! what goes to one more point splits it into smaller cosets. The elements that fix every point
//! named so far permute those by conjugation, which keeps cycle types, so one coset of each orbit
//! stands for the rest. Splitting goes on while it pays, and what is left is listed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::cycle_type::CycleType;
use super::require_feasible;
use crate::group::chain::{Chain, Level};
use crate::group::{CountError, Perm};
use crate::{Control, Stop};

/// A coset is split if it has this many times as many elements as its chain takes products.
const WORTH_SPLITTING: f64 = 16.0;
/// The entries of permutations that all the splitting may write, which takes a second or two.
const SPLITTING: usize = 1 << 28;
/// The points that one task visits.
const BATCH: f64 = 1e6;
/// Nanoseconds to list one point of one element.
const POINT_COST: f64 = 8.0;

/// The zone and the length of each cycle of an element, in order.
type Lengths = Vec<(u32, u32)>;

/// `first` followed by each element of `subgroup`.
struct Coset {
    first: Perm,
    subgroup: Arc<Chain>,
    /// How many cosets it stands for.
    conjugates: BigUint,
}

/// The number of elements that have each list of types, one type for the points of each zone.
/// The group must keep the zones, which are numbered below `zones`.
pub(super) fn tally(
    group: Chain,
    zone_of: &[usize],
    zones: usize,
    control: &Control,
) -> Result<Vec<(Vec<CycleType>, BigUint)>, CountError> {
    let digits = group.order().to_string().len();
    let cosets = split(group, control)?;
    let elements: f64 = cosets.iter().map(|coset| rough_order(&coset.subgroup.levels)).sum();
    require_feasible(elements * zone_of.len() as f64 * POINT_COST, || {
        format!(
            "no structure was found in a part of the group whose order has {digits} digits, and \
             too many of its elements would have to be listed"
        )
    })?;
    let lister = Lister { zone_of, control, done: AtomicU64::new(0), total: elements as u64 };
    let weighted = cosets.par_iter().map(|coset| {
        let found = lister.list(&coset.first, &coset.subgroup.levels)?.into_iter();
        Ok::<_, Stop>(found.map(|(lengths, n)| (lengths, &coset.conjugates * n)).collect())
    });
    let found: HashMap<Lengths, BigUint> = weighted.try_reduce(HashMap::new, merge)?;
    let types = |lengths: Lengths| {
        let mut types = vec![CycleType::default(); zones];
        for run in lengths.chunk_by(|a, b| a.0 == b.0) {
            types[run[0].0 as usize] = run.iter().map(|cycle| (cycle.1 as usize, 1)).collect();
        }
        types
    };
    Ok(found.into_iter().map(|(lengths, elements)| (types(lengths), elements)).collect())
}

fn rough_order(levels: &[Level]) -> f64 {
    levels.iter().map(|level| level.orbit.len() as f64).product()
}

/// Roughly how many products it takes to build a chain like this one.
fn products(chain: &Chain) -> usize {
    chain.levels.iter().map(|level| level.orbit.len() + 4 * chain.levels.len()).sum()
}

fn moves(group: &Chain, point: usize) -> bool {
    group.levels.iter().flat_map(|level| &level.generators).any(|g| g.image(point) != point)
}

/// The orbit of `point`, if it moves, and its stabiliser.
fn fix(
    group: &Arc<Chain>,
    point: usize,
    control: &Control,
) -> Result<(Option<Level>, Arc<Chain>), Stop> {
    if !moves(group, point) {
        return Ok((None, group.clone()));
    }
    let preference = [point].into_iter().chain(0..group.degree).collect_vec();
    let mut chain = group.rebase(&preference, control)?;
    Ok((Some(chain.levels.remove(0)), chain.into()))
}

/// Cosets whose conjugates make up the group.
fn split(group: Chain, control: &Control) -> Result<Vec<Coset>, Stop> {
    let degree = group.degree;
    let group = Arc::new(group);
    let whole =
        Coset { first: Perm::identity(degree), subgroup: group.clone(), conjugates: 1u8.into() };
    // With each coset go a group and a point, whose stabiliser in it conjugates the coset to itself.
    let mut open = VecDeque::from([(whole, group, None)]);
    let mut cosets = Vec::new();
    let mut budget = SPLITTING.min(control.memory() / 16);
    while let Some((coset, mut conjugators, source)) = open.pop_front() {
        let subgroup = &coset.subgroup;
        let products = products(&coset.subgroup);
        let cost = products * (degree + 64);
        if products == 0
            || rough_order(&subgroup.levels) < WORTH_SPLITTING * products as f64
            || cost > budget
        {
            cosets.push(coset);
            continue;
        }
        budget -= cost;
        if let Some(source) = source {
            conjugators = fix(&conjugators, source, control)?.1;
        }
        if conjugators.levels.is_empty() {
            cosets.push(coset);
            continue;
        }
        // Naming a point that the conjugators fix already loses none of them.
        let free = (0..degree).find(|&p| moves(subgroup, p) && !moves(&conjugators, p));
        let target = free.unwrap_or(subgroup.levels[0].base());
        let (level, subgroup) = fix(subgroup, target, control)?;
        let level = level.expect("the target moves");
        let conjugators = fix(&conjugators, target, control)?.1;
        let orbits = conjugators.orbits();
        let back = coset.first.inverse();
        let sources = level.orbit.iter().map(|&point| back.image(point)).zip(&level.homeward);
        let sources = sources.sorted_by_key(|source| orbits[source.0]).collect_vec();
        for alike in sources.chunk_by(|a, b| orbits[a.0] == orbits[b.0]) {
            let (source, homeward) = alike[0];
            let first = coset.first.then(homeward);
            let conjugates = &coset.conjugates * alike.len();
            let part = Coset { first, subgroup: subgroup.clone(), conjugates };
            open.push_back((part, conjugators.clone(), Some(source)));
        }
    }
    Ok(cosets)
}

fn merge<N: Default + std::ops::AddAssign>(
    mut sum: HashMap<Lengths, N>,
    more: HashMap<Lengths, N>,
) -> Result<HashMap<Lengths, N>, Stop> {
    more.into_iter().for_each(|(lengths, n)| *sum.entry(lengths).or_default() += n);
    Ok(sum)
}

struct Lister<'a> {
    zone_of: &'a [usize],
    control: &'a Control,
    done: AtomicU64,
    total: u64,
}

impl Lister<'_> {
    /// Tallies `first` followed by each element of the group of `levels`.
    fn list(&self, first: &Perm, levels: &[Level]) -> Result<HashMap<Lengths, u64>, Stop> {
        let elements = rough_order(levels);
        if let [level, later @ ..] = levels
            && elements * self.zone_of.len() as f64 > BATCH
        {
            let parts = level.homeward.par_iter().map(|next| self.list(&first.then(next), later));
            return parts.try_reduce(HashMap::new, merge);
        }
        self.control.check()?;
        let mut found = HashMap::new();
        let mut lengths = Lengths::new();
        let mut seen = vec![false; self.zone_of.len()];
        for_each_product(first, levels, &mut |element| {
            lengths.clear();
            seen.fill(false);
            for (start, &zone) in self.zone_of.iter().enumerate() {
                let mut point = start;
                let mut length = 0;
                while !std::mem::replace(&mut seen[point], true) {
                    (point, length) = (element.image(point), length + 1);
                }
                lengths.extend((length > 0).then_some((zone as u32, length)));
            }
            lengths.sort_unstable();
            *found.entry_ref(&lengths[..]).or_default() += 1;
        });
        let done = self.done.fetch_add(elements as u64, Ordering::Relaxed);
        self.control.progress("listing elements", done, self.total);
        Ok(found)
    }
}

fn for_each_product(first: &Perm, levels: &[Level], visit: &mut impl FnMut(&Perm)) {
    let [level, later @ ..] = levels else { return visit(first) };
    for next in &level.homeward {
        let mut product = first.clone();
        product.append(next);
        for_each_product(&product, later, visit);
    }
}
