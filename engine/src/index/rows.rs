//! A perfect index of a group, in which a move is a few byte shuffles for every hundred states.
//!
//! Take subgroups `G ≥ H ≥ L`, and write an element as `l · t · T`: a *lane* `l` in `L`, a *block*
//! `t` from a transversal of `L` in `H`, and a *row* `T` from one of `H` in `G`. Multiplying on the
//! right by a move gives `T · m = h · T'` and then `t · h = l' · t'`, so
//!
//! ```text
//! l · t · T · m  =  (l · l') · t' · T'
//! ```
//!
//! A whole row goes to one row and a whole block to one block, and only `l'` says how the block's
//! bits are permuted. A block is at most 128 bits, so that permutation is a byte shuffle and a mask.
//! Nothing is ranked during a search: each `T'` and `h` is tabulated, and each `t'` and `l'`.
//!
//! A symmetry that keeps `H` and `L` acts on the three factors in the same way. One row of each
//! class is stored, and an edge into another row is followed by the symmetry that brings it back.
//! Since a row *gathers* from its neighbours, a row that is itself symmetric needs no extra care.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};
use hashbrown::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::Cut;
use crate::group::Perm;
use crate::packed::prefetch;
use crate::{Control, Stop};

/// Where the states of a row come from under one move.
#[derive(Clone, Copy, Default)]
struct Edge {
    row: u32,
    /// Where the products with this edge's `h` start in their table.
    products: u32,
    symmetry: u32,
}

/// The number of the first row of a class, and how many rows the class has.
type Class = (u32, u32);

/// An element of `H`.
#[derive(Clone, Copy)]
struct Place {
    block: u16,
    lane: u8,
}

/// Picks 32 bits out of a block: for each, its byte and its mask.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Pick {
    bytes: [u8; 32],
    masks: [u8; 32],
}

pub(crate) struct CosetRows {
    cut: Cut,
    blocks: usize,
    lanes: usize,
    /// The 32-bit chunks in a block.
    chunks: usize,
    stored: Vec<Class>,
    /// By stored row and move.
    edges: Vec<Edge>,
    /// `t · h`, by `h` and block.
    products: Vec<Place>,
    /// The conjugate of `t`, by symmetry and block.
    conjugates: Vec<Place>,
    /// `l · l'`, by both.
    lane_products: Vec<u8>,
    /// Takes each lane `l` from the conjugate of `l` times `l'`: by symmetry, `l'` and chunk.
    picks: Vec<Pick>,
}

impl CosetRows {
    /// The bytes that a shuffle reads. Those past a short block are never picked.
    pub(crate) const WINDOW: usize = 16;

    pub(crate) fn new(cut: Cut, control: &Control) -> Result<Self, Stop> {
        let Cut { sifter, row_level, block_level, symmetries, .. } = &cut;
        let depth = sifter.depth();
        let elements = |levels: Range<usize>| {
            (0..sifter.count(levels.clone()))
                .map(|n| sifter.element(levels.clone(), n))
                .collect_vec()
        };
        let (blocks, lanes) = (elements(*row_level..*block_level), elements(*block_level..depth));
        let split =
            |h: usize| Place { block: (h / lanes.len()) as u16, lane: (h % lanes.len()) as u8 };
        let place =
            |element: &dyn Fn(usize) -> usize| split(sifter.number(*row_level..depth, element));
        let table = |left: &[Perm], right: &[Perm]| {
            let pairs = left.iter().cartesian_product(right);
            pairs.map(|(a, b)| place(&|point| b.image(a.image(point)))).collect_vec()
        };
        let conjugates = |elements: &[Perm]| {
            let pairs = symmetries.iter().cartesian_product(elements);
            pairs.map(|(symmetry, a)| place(&symmetry.of(|point| a.image(point)))).collect_vec()
        };
        let lane_products = table(&lanes, &lanes).iter().map(|place| place.lane).collect_vec();
        let times = |a: u8, b: u8| lane_products[usize::from(a) * lanes.len() + usize::from(b)];

        let (stored, mut edges) = edges(&cut, control)?;
        let (past_lane, past_block) = (table(&blocks, &lanes), table(&blocks, &blocks));
        let (mut products, mut starts) = (Vec::new(), HashMap::new());
        for edge in &mut edges {
            let h = split(edge.products as usize);
            edge.products = *starts.entry(edge.products).or_insert_with(|| {
                products.extend(past_lane.iter().skip(h.lane.into()).step_by(lanes.len()).map(
                    |first| {
                        let second = past_block
                            [usize::from(first.block) * blocks.len() + usize::from(h.block)];
                        Place { block: second.block, lane: times(first.lane, second.lane) }
                    },
                ));
                (products.len() - blocks.len()) as u32
            });
        }

        let mut picks = Vec::new();
        for (turned, by) in conjugates(&lanes).chunks(lanes.len()).cartesian_product(0..lanes.len())
        {
            for chunk in turned.chunks(32) {
                let mut pick = Pick { bytes: [0; 32], masks: [0; 32] };
                for (at, source) in chunk.iter().map(|l| times(l.lane, by as u8)).enumerate() {
                    (pick.bytes[at], pick.masks[at]) = (source / 8, 1 << (source % 8));
                }
                picks.push(pick);
            }
        }
        let (conjugates, blocks, lanes) = (conjugates(&blocks), blocks.len(), lanes.len());
        let chunks = lanes.div_ceil(32);
        Ok(Self {
            cut,
            blocks,
            lanes,
            chunks,
            stored,
            edges,
            products,
            conjugates,
            lane_products,
            picks,
        })
    }

    /// The stored rows. The goal is the first bit of the first.
    pub(crate) fn len(&self) -> usize {
        self.stored.len()
    }

    /// The 32-bit chunks in a row.
    pub(crate) fn row_chunks(&self) -> usize {
        self.blocks * self.chunks
    }

    /// The states in a row.
    pub(crate) fn row_states(&self) -> usize {
        self.blocks * self.lanes
    }

    /// The rows that a stored row stands for.
    pub(crate) fn weight(&self, row: usize) -> u32 {
        self.stored[row].1
    }

    /// The bytes of the tables.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.edges)
            + size_of_val(&*self.stored)
            + size_of_val(&*self.products)
            + size_of_val(&*self.picks)
    }

    /// The elements that a bit of a row stands for, as they act on the core's points, with repeats.
    pub(crate) fn elements(&self, row: usize, bit: usize) -> impl Iterator<Item = Perm> {
        let (block, lane) = (bit / (self.chunks * 32), bit % (self.chunks * 32));
        let number = (self.stored[row].0 as usize * self.blocks + block) * self.lanes + lane;
        let element = self.cut.sifter.element(0..self.cut.sifter.depth(), number);
        self.cut
            .symmetries
            .iter()
            .map(move |symmetry| symmetry.back.then(&element).then(&symmetry.there))
    }

    fn edges(&self, row: usize) -> &[Edge] {
        &self.edges[row * self.cut.backwards.len()..][..self.cut.backwards.len()]
    }

    /// Starts to load the rows that [`gather`](Self::gather) will read.
    pub(crate) fn prefetch(&self, row: usize, seen: &[u32], fresh: &[bool]) {
        for edge in self.edges(row).iter().filter(|edge| fresh[edge.row as usize]) {
            let source = &seen[edge.row as usize * self.row_chunks()..][..self.row_chunks()];
            source.iter().step_by(16).for_each(prefetch);
            self.products[edge.products as usize..][..self.blocks]
                .iter()
                .step_by(16)
                .for_each(prefetch);
        }
    }

    /// Writes to `next` the states of `row` that are in `seen` or are one move on from one that is,
    /// and counts those that are new. Only the rows marked `fresh` are read. Returns `None`, and
    /// leaves `next` alone, if no such row leads here. `seen` must have a window to spare.
    pub(crate) fn gather(
        &self,
        row: usize,
        seen: &[u32],
        fresh: &[bool],
        next: &mut [u32],
    ) -> Option<u32> {
        self.gather_at(Level::new(), row, seen, fresh, next)
    }

    fn gather_at(
        &self,
        level: Level,
        row: usize,
        seen: &[u32],
        fresh: &[bool],
        next: &mut [u32],
    ) -> Option<u32> {
        let live = || self.edges(row).iter().filter(|edge| fresh[edge.row as usize]);
        live().next()?;
        let own = &seen[row * self.row_chunks()..][..self.row_chunks()];
        next.copy_from_slice(own);
        let (seen, reduced) = (bytemuck::cast_slice(seen), self.cut.symmetries.len() > 1);
        dispatch!(level, simd => {
            for edge in live() {
                match (self.chunks, reduced) {
                    (1, false) => self.pull::<_, 1, false>(simd, edge, seen, next),
                    (2, false) => self.pull::<_, 2, false>(simd, edge, seen, next),
                    (3, false) => self.pull::<_, 3, false>(simd, edge, seen, next),
                    (_, false) => self.pull::<_, 4, false>(simd, edge, seen, next),
                    (1, true) => self.pull::<_, 1, true>(simd, edge, seen, next),
                    (2, true) => self.pull::<_, 2, true>(simd, edge, seen, next),
                    (3, true) => self.pull::<_, 3, true>(simd, edge, seen, next),
                    (_, true) => self.pull::<_, 4, true>(simd, edge, seen, next),
                }
            }
            Some(next.iter().zip(own).map(|(new, old)| (new ^ old).count_ones()).sum())
        })
    }

    /// Adds to `next` the states whose parents along `edge` are in `seen`.
    #[inline(always)]
    fn pull<S: Simd, const CHUNKS: usize, const REDUCED: bool>(
        &self,
        simd: S,
        edge: &Edge,
        seen: &[u8],
        next: &mut [u32],
    ) {
        let (blocks, lanes, symmetry) = (self.blocks, self.lanes, edge.symmetry as usize);
        let source = &seen[edge.row as usize * blocks * CHUNKS * 4..];
        let picks = &self.picks.as_chunks::<CHUNKS>().0[symmetry * lanes..][..lanes];
        let products = &self.products[edge.products as usize..][..blocks];
        let places =
            if REDUCED { &self.conjugates[symmetry * blocks..][..blocks] } else { products };
        let (lane_products, zero) = (&self.lane_products[..], u8x32::splat(simd, 0));
        for (&(mut place), block) in places.iter().zip(next.as_chunks_mut::<CHUNKS>().0) {
            if REDUCED {
                let product = products[usize::from(place.block)];
                let lane =
                    lane_products[usize::from(place.lane) * lanes + usize::from(product.lane)];
                place = Place { block: product.block, lane };
            }
            let at = usize::from(place.block) * CHUNKS * 4;
            let window =
                u8x32::block_splat(u8x16::from_slice(simd, &source[at..at + Self::WINDOW]));
            for (chunk, Pick { bytes, masks }) in
                block.iter_mut().zip(&picks[usize::from(place.lane)])
            {
                let picked = window.swizzle_dyn_within_blocks(u8x32::from_slice(simd, bytes));
                *chunk |=
                    !((picked & u8x32::from_slice(simd, masks)).simd_eq(zero).to_bitmask() as u32);
            }
        }
    }
}

/// The first row of each class with the size of the class, and the edges into those rows. Each edge
/// holds the number of its `h` in place of its products.
fn edges(cut: &Cut, control: &Control) -> Result<(Vec<Class>, Vec<Edge>), Stop> {
    let Cut { sifter, row_level, symmetries, backwards, .. } = cut;
    let (top, rows) = (0..*row_level, sifter.count(0..*row_level));
    let row_states = sifter.count(*row_level..sifter.depth());
    // For each row, its class and the symmetry that takes it to the first row of the class.
    let mut classes: Vec<Option<(u32, u16)>> = Vec::new();
    let mut stored = Vec::new();
    if symmetries.len() == 1 {
        stored.extend((0..rows as u32).map(|row| (row, 1)));
    } else {
        classes.resize(rows, None);
        for row in 0..rows {
            if classes[row].is_none() {
                control.check()?;
                let (first, mut size) = (sifter.element(top.clone(), row), 0);
                for (symmetry, index) in symmetries.iter().zip(0..) {
                    let other =
                        sifter.number(top.clone(), symmetry.undo(|point| first.image(point)));
                    size += u32::from(classes[other].is_none());
                    classes[other].get_or_insert((stored.len() as u32, index));
                }
                stored.push((row as u32, size));
            }
        }
    }
    let mut edges = vec![Edge::default(); stored.len() * backwards.len()];
    edges.par_chunks_mut(backwards.len().max(1)).zip(&stored).try_for_each(
        |(edges, &(row, _))| {
            let element = sifter.element(top.clone(), row as usize);
            for (edge, back) in edges.iter_mut().zip(backwards) {
                let (parent, all) = (|point| back.image(element.image(point)), 0..sifter.depth());
                let class =
                    (!classes.is_empty()).then(|| classes[sifter.number(top.clone(), parent)]);
                let (row, symmetry, number) = match class.flatten() {
                    Some((row, s)) => {
                        (row, s.into(), sifter.number(all, symmetries[usize::from(s)].of(parent)))
                    }
                    None => {
                        let number = sifter.number(all, parent);
                        ((number / row_states) as u32, 0, number)
                    }
                };
                *edge = Edge { row, products: (number % row_states) as u32, symmetry };
            }
            if row % 256 == 0 { control.check() } else { Ok(()) }
        },
    )?;
    Ok((stored, edges))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::group::Cycles;
    use crate::puzzle::{Motion, PieceSet, Puzzle};

    #[test]
    fn every_vector_width_agrees_with_multiplying_each_element() {
        let turn = |text: &str| Motion::from(text.parse::<Cycles>().unwrap()).twisting([(0, 1)]);
        let puzzle = Puzzle::builder().set(PieceSet::new("c", 5, 2));
        let puzzle = puzzle.generator("A", turn("(1 2 3 4 5)")).generator("B", turn("(1 2)"));
        let (puzzle, control) = (puzzle.build().unwrap(), &Control::default());
        let cut = Cut::choose(&puzzle, &[], 1e4, control).unwrap().unwrap();
        let rows = CosetRows::new(cut, control).unwrap();
        let (width, rng) = (rows.row_chunks(), &mut StdRng::seed_from_u64(1));
        let bits = (0..width * 32).filter(|bit| bit % (rows.chunks * 32) < rows.lanes);
        let all = (0..rows.len()).cartesian_product(bits);
        let element = |(row, bit)| rows.elements(row, bit).next().unwrap();
        let marked = |places: &[(usize, usize)]| {
            let mut plane = vec![0u32; rows.len() * width + CosetRows::WINDOW];
            places.iter().for_each(|(row, bit)| plane[row * width + bit / 32] |= 1 << (bit % 32));
            plane
        };
        let some = all.clone().filter(|_| rng.random_bool(0.1)).collect_vec();
        let chosen: hashbrown::HashSet<Perm> = some.iter().copied().map(element).collect();
        let near = |&place: &(usize, usize)| {
            let own = element(place);
            chosen.contains(&own)
                || rows.cut.backwards.iter().any(|m| chosen.contains(&own.then(m)))
        };
        let (seen, wanted) = (marked(&some), marked(&all.filter(near).collect_vec()));
        for level in [Level::new(), Level::baseline()] {
            let mut next = marked(&[]);
            for (row, next) in next.chunks_mut(width).take(rows.len()).enumerate() {
                rows.gather_at(level, row, &seen, &vec![true; rows.len()], next);
            }
            assert_eq!(next, wanted);
        }
    }
}
