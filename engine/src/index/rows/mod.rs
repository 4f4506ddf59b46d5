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

mod tables;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};
use itertools::Itertools;

use self::tables::{Class, Edge, Pick, Place, Row, RowClasses};
use super::sifter::{Conjugator, Sifter};
use super::{Cut, Cutter};
use crate::group::Perm;
use crate::packed::prefetch;
use crate::{Control, Stop};

pub(crate) struct CosetRows {
    sifter: Sifter,
    /// The symmetries that rows are reduced by, the identity first.
    symmetries: Vec<Conjugator>,
    moves: usize,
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

    /// The rows of a `cut` that has a [shape](Cutter::shape) under `symmetries`.
    pub(crate) fn new(
        cutter: &Cutter<'_>,
        cut: &Cut,
        symmetries: Vec<Conjugator>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let sifter = Sifter::new(cutter.chain_along(cut, control)?);
        let row = Row::new(&sifter, cut);
        let lane_products = row.products(&row.lanes, &row.lanes);
        let lane_products = lane_products.iter().map(|place| place.lane).collect_vec();
        let classes = RowClasses::new(&sifter, cut.row_level, &symmetries, control)?;
        let mut edges = row.edges(&classes, &symmetries, &cutter.backwards, control)?;
        Ok(Self {
            moves: cutter.backwards.len(),
            blocks: row.blocks.len(),
            lanes: row.lanes.len(),
            chunks: row.lanes.len().div_ceil(32),
            stored: classes.stored,
            products: row.edge_products(&mut edges, &lane_products, control)?,
            conjugates: row.conjugates(&symmetries, &row.blocks),
            picks: row.picks(&symmetries, &lane_products),
            edges,
            lane_products,
            symmetries,
            sifter,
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

    /// The bits of a row that stand for states. A block's last chunk may have others.
    pub(crate) fn bits(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.row_chunks() * 32).filter(|bit| bit % (self.chunks * 32) < self.lanes)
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
        let block = bit / (self.chunks * 32);
        let lane = bit % (self.chunks * 32);
        let number = (self.stored[row].0 as usize * self.blocks + block) * self.lanes + lane;
        let element = self.sifter.element(0..self.sifter.depth(), number);
        self.symmetries
            .iter()
            .map(move |symmetry| symmetry.back.then(&element).then(&symmetry.there))
    }

    fn edges(&self, row: usize) -> &[Edge] {
        &self.edges[row * self.moves..][..self.moves]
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
        let seen = bytemuck::cast_slice(seen);
        let reduced = self.symmetries.len() > 1;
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
        let Self { blocks, lanes, .. } = *self;
        let symmetry = edge.symmetry as usize;
        let source = &seen[edge.row as usize * blocks * CHUNKS * 4..];
        let picks = &self.picks.as_chunks::<CHUNKS>().0[symmetry * lanes..][..lanes];
        let products = &self.products[edge.products as usize..][..blocks];
        let places =
            if REDUCED { &self.conjugates[symmetry * blocks..][..blocks] } else { products };
        let lane_products = &self.lane_products[..];
        let zero = u8x32::splat(simd, 0);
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
        let puzzle = puzzle.build().unwrap();
        let control = &Control::default();
        let rng = &mut StdRng::seed_from_u64(1);
        let cutter = Cutter::new(&puzzle, control).unwrap().unwrap();
        let identity = cutter.conjugators(&[]);
        let cuts = cutter.draw(&identity, 0, rng, control).unwrap().into_iter();
        let cut = cuts.filter(|own| own.shape.rows > 1.0).find(|own| own.shape.blocks > 1.0);
        let rows = CosetRows::new(&cutter, &cut.unwrap().cut, identity, control).unwrap();
        let width = rows.row_chunks();
        let all = (0..rows.len()).cartesian_product(rows.bits());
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
            chosen.contains(&own) || cutter.backwards.iter().any(|m| chosen.contains(&own.then(m)))
        };
        let seen = marked(&some);
        let wanted = marked(&all.filter(near).collect_vec());
        for level in [Level::new(), Level::baseline()] {
            let mut next = marked(&[]);
            for (row, next) in next.chunks_mut(width).take(rows.len()).enumerate() {
                rows.gather_at(level, row, &seen, &vec![true; rows.len()], next);
            }
            assert_eq!(next, wanted);
        }
    }
}
