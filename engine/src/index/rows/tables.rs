//! The tables that say where each row, block and lane goes under a move or a symmetry.

use std::ops::Range;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::Itertools;
use rayon::prelude::*;

use crate::group::Perm;
use crate::index::Cut;
use crate::index::sifter::{Conjugator, Sifter};
use crate::{Control, Stop};

/// The rows whose edges are found between two looks at the limits.
const ROWS_A_CHECK: usize = 256;

/// Where the states of a row come from under one move.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) row: u32,
    /// Where the products with this edge's `h` start in their table.
    pub(super) products: u32,
    pub(super) symmetry: u32,
}

/// The number of the first row of a class, and how many rows the class has.
pub(super) type Class = (u32, u32);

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

/// The rows, sorted into orbits of the symmetries.
pub(super) struct RowClasses {
    pub(super) stored: Vec<Class>,
    /// For each row, its class and the symmetry that takes it to the first row of the class. It is
    /// empty if the identity is the only symmetry.
    of_row: Vec<Option<(u32, u16)>>,
}

impl RowClasses {
    pub(super) fn new(
        sifter: &Sifter,
        row_level: usize,
        symmetries: &[Conjugator],
        control: &Control,
    ) -> Result<Self, Stop> {
        let rows = sifter.count(0..row_level);
        if symmetries.len() == 1 {
            let stored = (0..rows as u32).map(|row| (row, 1)).collect();
            return Ok(Self { stored, of_row: Vec::new() });
        }
        let mut of_row = vec![None; rows];
        let mut stored = Vec::new();
        for row in 0..rows {
            if of_row[row].is_some() {
                continue;
            } else if stored.len() % ROWS_A_CHECK == 0 {
                control.check()?;
            }
            let first = sifter.element(0..row_level, row);
            let mut size = 0;
            for (symmetry, index) in symmetries.iter().zip(0..) {
                let other = sifter.number(0..row_level, symmetry.undo(|point| first.image(point)));
                size += u32::from(of_row[other].is_none());
                of_row[other].get_or_insert((stored.len() as u32, index));
            }
            stored.push((row as u32, size));
        }
        stored.shrink_to_fit();
        Ok(Self { stored, of_row })
    }
}

/// The subgroup `H`, as its transversal of blocks and its subgroup `L` of lanes.
pub(super) struct Row<'a> {
    sifter: &'a Sifter,
    /// The levels of the chain that `H` spans.
    levels: Range<usize>,
    pub(super) blocks: Vec<Perm>,
    pub(super) lanes: Vec<Perm>,
}

impl<'a> Row<'a> {
    pub(super) fn new(sifter: &'a Sifter, cut: &Cut) -> Self {
        let elements = |levels: Range<usize>| {
            let numbers = 0..sifter.count(levels.clone());
            numbers.map(|number| sifter.element(levels.clone(), number)).collect()
        };
        Self {
            sifter,
            levels: cut.row_level..sifter.depth(),
            blocks: elements(cut.row_level..cut.block_level),
            lanes: elements(cut.block_level..sifter.depth()),
        }
    }

    fn place_of_number(&self, number: usize) -> Place {
        Place { block: (number / self.lanes.len()) as u16, lane: (number % self.lanes.len()) as u8 }
    }

    fn place(&self, element: impl Fn(usize) -> usize) -> Place {
        self.place_of_number(self.sifter.number(self.levels.clone(), element))
    }

    /// Each of `left` times each of `right`.
    pub(super) fn products(&self, left: &[Perm], right: &[Perm]) -> Vec<Place> {
        let pairs = left.iter().cartesian_product(right);
        pairs.map(|(a, b)| self.place(|point| b.image(a.image(point)))).collect()
    }

    /// The conjugate by each of `symmetries` of each of `elements`.
    pub(super) fn conjugates(&self, symmetries: &[Conjugator], elements: &[Perm]) -> Vec<Place> {
        let pairs = symmetries.iter().cartesian_product(elements);
        pairs.map(|(symmetry, a)| self.place(symmetry.of(|point| a.image(point)))).collect()
    }

    /// The edges into each stored row, one for each of the moves that `backwards` undo. Each holds
    /// the number of its `h` in place of its products.
    pub(super) fn edges(
        &self,
        classes: &RowClasses,
        symmetries: &[Conjugator],
        backwards: &[Perm],
        control: &Control,
    ) -> Result<Vec<Edge>, Stop> {
        let sifter = self.sifter;
        let row_states = self.blocks.len() * self.lanes.len();
        let edge = |element: &Perm, back: &Perm| {
            let parent = |point| back.image(element.image(point));
            if classes.of_row.is_empty() {
                let number = sifter.number(0..sifter.depth(), parent);
                let products = (number % row_states) as u32;
                return Edge { row: (number / row_states) as u32, products, symmetry: 0 };
            }
            let class = classes.of_row[sifter.number(0..self.levels.start, parent)];
            let (row, symmetry) = class.expect("each row has a class");
            let conjugate = symmetries[usize::from(symmetry)].of(parent);
            let number = sifter.number(0..sifter.depth(), conjugate);
            Edge { row, products: (number % row_states) as u32, symmetry: symmetry.into() }
        };
        let mut edges = vec![Edge::default(); classes.stored.len() * backwards.len()];
        let by_row = edges.par_chunks_mut(backwards.len().max(1)).zip(&classes.stored);
        by_row.enumerate().try_for_each(|(index, (edges, &(row, _)))| {
            let element = sifter.element(0..self.levels.start, row as usize);
            for (own, back) in edges.iter_mut().zip(backwards) {
                *own = edge(&element, back);
            }
            if index % ROWS_A_CHECK == 0 { control.check() } else { Ok(()) }
        })?;
        Ok(edges)
    }

    /// Tabulates `t · h` for each `h` that an edge has, and points the edges at their products.
    pub(super) fn edge_products(
        &self,
        edges: &mut [Edge],
        lane_products: &[u8],
        control: &Control,
    ) -> Result<Vec<Place>, Stop> {
        let blocks = self.blocks.len();
        let lanes = self.lanes.len();
        let past_lane = self.products(&self.blocks, &self.lanes);
        let past_block = self.products(&self.blocks, &self.blocks);
        let times = |block: usize, h: Place| {
            let first = past_lane[block * lanes + usize::from(h.lane)];
            let second = past_block[usize::from(first.block) * blocks + usize::from(h.block)];
            let lane = lane_products[usize::from(first.lane) * lanes + usize::from(second.lane)];
            Place { block: second.block, lane }
        };
        // Each `h` in the order in which the edges first have it.
        let mut needed = Vec::new();
        let mut starts = HashMap::new();
        for edges in edges.chunks_mut(1 << 16) {
            control.check()?;
            for edge in edges {
                edge.products = match starts.entry(edge.products) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        needed.push(self.place_of_number(edge.products as usize));
                        *new.insert(((needed.len() - 1) * blocks) as u32)
                    }
                };
            }
        }
        let mut products = Vec::with_capacity(needed.len() * blocks);
        for h in needed {
            products.extend((0..blocks).map(|block| times(block, h)));
        }
        Ok(products)
    }

    /// The shuffles of a block: by symmetry, by the lane that it is multiplied by, and by chunk.
    pub(super) fn picks(&self, symmetries: &[Conjugator], lane_products: &[u8]) -> Vec<Pick> {
        let lanes = self.lanes.len();
        let conjugates = self.conjugates(symmetries, &self.lanes);
        let mut picks = Vec::with_capacity(conjugates.len() * lanes.div_ceil(32));
        for (turned, by) in conjugates.chunks(lanes).cartesian_product(0..lanes) {
            for chunk in turned.chunks(32) {
                let mut pick = Pick { bytes: [0; 32], masks: [0; 32] };
                for (at, place) in chunk.iter().enumerate() {
                    let source = lane_products[usize::from(place.lane) * lanes + by];
                    pick.bytes[at] = source / 8;
                    pick.masks[at] = 1 << (source % 8);
                }
                picks.push(pick);
            }
        }
        picks
    }
}
