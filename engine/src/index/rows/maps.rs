//! What a symmetry and then a recolouring do to the blocks and lanes of a row.
//!
//! There are too many of those maps to tabulate each. But a symmetry's position, followed by a
//! recolouring's digits along the chain of `H`, is a number in mixed radix. Its digits are grouped
//! into at most three *factors*, each with a table, and the kernel composes their maps as it goes.
//!
//! Under 128 symmetries, the even part of S₄⁴ has 21 million maps. Three factors need about 800.

use std::ops::Range;

use itertools::Itertools;

use super::least::{Contest, Cosets};
use super::recolourings::Conjugator;
use crate::group::Perm;
use crate::{Control, Orbit, Stop};

/// The most states in a block: the bits that one byte shuffle can draw from.
pub(super) const MAX_LANES: usize = 128;
pub(super) const MAX_FACTORS: usize = 3;
/// Another factor is quicker than reading tables with more entries than this.
const CACHED_ENTRIES: f64 = 4e5;

/// A grouping of the digits of a mixed radix.
pub(super) struct Factors {
    radices: Vec<usize>,
    groups: Vec<Range<usize>>,
}

impl Factors {
    /// The fewest factors whose tables are in cache and have fewer maps than the `edges` that use
    /// them, or else the smallest tables. `None` if even those cannot be numbered.
    pub(super) fn new(radices: Vec<usize>, blocks: f64, edges: f64) -> Option<Self> {
        let most = (CACHED_ENTRIES / blocks).min(edges).min(u16::MAX.into());
        let mut factors = Self { groups: Vec::new(), radices };
        let digits = factors.radices.len();
        for count in 1..=MAX_FACTORS.min(digits) {
            let groupings = (1..digits).combinations(count - 1).map(|inner| {
                let ends = [0].into_iter().chain(inner).chain([digits]);
                ends.tuple_windows().map(|(start, end)| start..end).collect_vec()
            });
            factors.groups = groupings.min_by_key(|groups| factors.maps_of(groups))?;
            if factors.maps() as f64 <= most {
                break;
            }
        }
        (factors.maps() <= u16::MAX.into()).then_some(factors)
    }

    pub(super) fn len(&self) -> usize {
        self.groups.len()
    }

    /// The maps in all the tables.
    pub(super) fn maps(&self) -> usize {
        self.maps_of(&self.groups)
    }

    fn maps_of(&self, groups: &[Range<usize>]) -> usize {
        groups.iter().map(|group| self.size(group)).sum()
    }

    fn size(&self, group: &Range<usize>) -> usize {
        self.radices[group.clone()].iter().product()
    }

    /// The size of each factor, and 1 for those that are not used.
    pub(super) fn sizes(&self) -> [u32; MAX_FACTORS] {
        std::array::from_fn(|at| self.groups.get(at).map_or(1, |group| self.size(group) as u32))
    }
}

/// An element of `H`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) block: u16,
    pub(super) lane: u8,
}

/// Picks 32 bits out of a block: for each, its byte and its mask.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Pick {
    pub(super) bytes: [u8; 32],
    pub(super) masks: [u8; 32],
}

/// The product of each two lanes.
pub(super) struct LaneProducts(Box<[[u8; MAX_LANES]; MAX_LANES]>);

impl LaneProducts {
    /// The place `first`, followed by a map of blocks.
    #[inline(always)]
    pub(super) fn follow(&self, first: Place, map: &[Place]) -> Place {
        let Place { block, lane } = map[usize::from(first.block)];
        Place { block, lane: self.of(first.lane, lane) }
    }

    #[inline(always)]
    fn of(&self, a: u8, b: u8) -> u8 {
        self.0[usize::from(a) % MAX_LANES][usize::from(b) % MAX_LANES]
    }
}

/// The group `H`, as the elements of `L` and the least of each of its cosets, both in order.
pub(super) struct Row {
    pub(super) lanes: Vec<Perm>,
    pub(super) blocks: Vec<Perm>,
    of_block: Cosets,
    /// The lane that each number of digits along the chain of `L` stands for.
    lane_of: Vec<u8>,
}

pub(super) struct Maps {
    /// By factor, digit and block: where the block's first lane goes.
    pub(super) tables: Vec<Vec<Place>>,
    pub(super) products: LaneProducts,
    /// Takes each lane `l` from the conjugate of `l` times `l'`: by symmetry, `l'` and chunk.
    pub(super) picks: Vec<Pick>,
}

impl Row {
    pub(super) fn new(of_row: &Cosets, of_block: Cosets) -> Self {
        let by_digits = of_block.elements();
        let lanes = by_digits.iter().cloned().sorted_by(|a, b| a.images().cmp(b.images()));
        let lanes = lanes.collect_vec();
        let lane_of = by_digits.iter().map(|own| position(&lanes, own.images()) as u8).collect();
        let mut contest = Contest::default();
        let mut least = |images: Perm| {
            Perm::trusted(
                of_block.least_of(images.images().iter().copied(), &mut contest).images.to_vec(),
            )
        };
        let cosets = Orbit::new(lanes[0].clone()).whole(|block| {
            of_row.chain.generators().map(|generator| least(block.then(generator))).collect_vec()
        });
        let mut blocks = cosets.into_points();
        blocks.sort_by(|a, b| a.images().cmp(b.images()));
        Self { lanes, blocks, of_block, lane_of }
    }

    /// The 32-bit chunks in a block.
    pub(super) fn chunks(&self) -> usize {
        self.lanes.len().div_ceil(32)
    }

    /// The place of each of `elements` after a `change`.
    fn places(&self, elements: &[Perm], change: impl Fn(&Perm) -> Perm) -> Vec<Place> {
        let mut contest = Contest::default();
        let place = |element| {
            let least =
                self.of_block.least_of(change(element).images().iter().copied(), &mut contest);
            let block = position(&self.blocks, least.images) as u16;
            Place { block, lane: self.lane_of[least.route.digits as usize] }
        };
        elements.iter().map(place).collect()
    }

    /// The tables of `factors`, whose digits are `symmetries` and then the levels of `of_row`.
    pub(super) fn maps(
        &self,
        of_row: &Cosets,
        symmetries: &[Conjugator],
        factors: &Factors,
        control: &Control,
    ) -> Result<Maps, Stop> {
        let products = self.lane_products();
        let of_digit = |digit: usize, value: usize| match digit.checked_sub(1) {
            None => self.places(&self.blocks, |block| symmetries[value].of(block)),
            Some(level) => {
                let by = &of_row.chain.levels[level].homeward[value];
                self.places(&self.blocks, |block| block.then(by))
            }
        };
        let blocks = self.blocks.len();
        let mut tables = Vec::new();
        for group in &factors.groups {
            let mut table = (0..blocks as u16).map(|block| Place { block, lane: 0 }).collect_vec();
            for digit in group.clone() {
                let values = 0..factors.radices[digit];
                let next = values.map(|value| control.check().map(|()| of_digit(digit, value)));
                let next: Vec<_> = next.try_collect()?;
                let mut longer = Vec::with_capacity(table.len() * next.len());
                for (first, next) in table.chunks(blocks).cartesian_product(&next) {
                    longer.extend(first.iter().map(|&place| products.follow(place, next)));
                }
                table = longer;
            }
            tables.push(table);
        }
        Ok(Maps { tables, picks: self.picks(symmetries, &products), products })
    }

    /// Only a product with a transversal's element is worked out. The others are made of those.
    fn lane_products(&self) -> LaneProducts {
        let lanes = self.lanes.len();
        let mut by_digits = vec![(0..lanes as u8).collect_vec()];
        for level in &self.of_block.chain.levels {
            let times = |by| self.places(&self.lanes, |lane| lane.then(by));
            let steps = level.homeward.iter().map(times).collect_vec();
            let pairs = by_digits.iter().cartesian_product(&steps);
            let follow = |(first, step): (&Vec<u8>, &Vec<Place>)| {
                first.iter().map(|&lane| step[usize::from(lane)].lane).collect()
            };
            by_digits = pairs.map(follow).collect();
        }
        let mut products = Box::new([[0; MAX_LANES]; MAX_LANES]);
        for (&by, column) in self.lane_of.iter().zip(by_digits) {
            products.iter_mut().zip(column).for_each(|(row, lane)| row[usize::from(by)] = lane);
        }
        LaneProducts(products)
    }

    fn picks(&self, symmetries: &[Conjugator], products: &LaneProducts) -> Vec<Pick> {
        let lanes = self.lanes.len();
        let mut picks = Vec::with_capacity(symmetries.len() * lanes * self.chunks());
        for symmetry in symmetries {
            let conjugates = self.places(&self.lanes, |lane| symmetry.of(lane));
            for (by, chunk) in (0..lanes as u8).cartesian_product(conjugates.chunks(32)) {
                let mut pick = Pick { bytes: [0; 32], masks: [0; 32] };
                for (at, conjugate) in chunk.iter().enumerate() {
                    let source = products.of(conjugate.lane, by);
                    pick.bytes[at] = source / 8;
                    pick.masks[at] = 1 << (source % 8);
                }
                picks.push(pick);
            }
        }
        picks
    }
}

impl Maps {
    pub(super) fn bytes(&self) -> usize {
        self.tables.iter().map(|table| size_of_val(&table[..])).sum::<usize>()
            + size_of_val(&self.picks[..])
    }
}

fn position(sorted: &[Perm], images: &[u32]) -> usize {
    sorted.binary_search_by(|own| own.images().cmp(images)).expect("a subgroup is closed")
}
