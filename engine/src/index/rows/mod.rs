//! A perfect index of a puzzle's states, in which a move is a few byte shuffles for every hundred.
//!
//! Take groups of `recolourings` `H ≥ L`, and write a state as `l · t · T`: a *lane* `l` in `L`, a
//! *block* `t` from a transversal of `L` in `H`, and a *row* `T`, the `least` state of its orbit
//! under `H`. Multiplying on the right by a move gives `T · m = h · T'` and then `t · h = l' · t'`, so
//!
//! ```text
//! l · t · T · m  =  (l · l') · t' · T'
//! ```
//!
//! A whole row goes to one row and a whole block to one block, and only `l'` says how the block's
//! bits are permuted. A block is at most 128 bits, so for the `kernel` that is a byte shuffle and a
//! mask. Nothing is ranked during a search: each `T'` and `h` is an edge, and `maps` give each `t'`
//! and `l'`.
//!
//! A symmetry that keeps `H` and `L` acts on the three factors in the same way. One row of each of
//! the `classes` is stored, the one that `names` it, and an edge into another row is followed by the
//! symmetry that brings it back. Since a row *gathers* from its neighbours, a row that is itself
//! symmetric needs no extra care. A `cut` is the two subgroups, and is drawn from a random `series`.
//!
//! Where every move is odd, `H` is even. Each row then lies on one of two *sides*, and gathers only
//! from the other. For a table of distances, a `locator` finds the bit of any state.

mod classes;
mod cut;
mod kernel;
mod least;
mod locator;
mod maps;
mod names;
mod recolourings;
mod series;

pub(crate) use self::classes::Edge;
use self::classes::{Classifier, Side};
pub(crate) use self::cut::{Cut, RowSizes};
pub(crate) use self::kernel::Pull;
use self::least::Cosets;
pub(crate) use self::locator::Locator;
use self::maps::{MAX_FACTORS, Maps, Row};
use self::names::Names;
use self::recolourings::Conjugator;
pub(crate) use self::recolourings::Recolourings;
use crate::group::Perm;
use crate::{Control, Stop};

pub(crate) struct CosetRows {
    names: Names,
    moves: usize,
    sides: Vec<Side>,
    row: Row,
    maps: Maps,
    factor_sizes: [u32; MAX_FACTORS],
}

impl CosetRows {
    /// The rows of a `cut` that has [sizes](Recolourings::sizes) under `symmetries`.
    pub(crate) fn new(
        recolourings: &Recolourings,
        cut: &Cut,
        symmetries: Vec<Conjugator>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let cosets =
            |generators| Cosets::new(&recolourings.subgroup(generators, control)?, control);
        let names = Names::new(recolourings, symmetries, cosets(&cut.row)?);
        let Names { symmetries, of_row, .. } = &names;
        let row = Row::new(of_row, cosets(&cut.block)?);
        let factors =
            recolourings.factors(&of_row.chain, symmetries.len(), row.blocks.len() as f64);
        let factors = factors.ok_or(Stop::Memory)?;
        let factor_sizes = factors.sizes();
        let classifier = Classifier { recolourings, names: &names, factor_sizes };
        Ok(Self {
            moves: recolourings.backwards.len(),
            sides: classifier.sides(control)?,
            maps: row.maps(of_row, symmetries, &factors, control)?,
            row,
            names,
            factor_sizes,
        })
    }

    /// Two if every move leads from one side to the other, and else one.
    pub(crate) fn sides(&self) -> usize {
        self.sides.len()
    }

    /// The stored rows of a side. The goal is the first bit of the first of the first.
    pub(crate) fn len(&self, side: usize) -> usize {
        self.sides[side].len()
    }

    /// The 32-bit chunks in a row.
    pub(crate) fn row_chunks(&self) -> usize {
        self.row.blocks.len() * self.row.chunks()
    }

    /// The states in a row.
    pub(crate) fn row_states(&self) -> usize {
        self.row.blocks.len() * self.row.lanes.len()
    }

    /// The bit of a row that its state of this number has. A block's last chunk may have others.
    pub(crate) fn bit(&self, state: usize) -> usize {
        let lanes = self.row.lanes.len();
        state / lanes * self.row.chunks() * 32 + state % lanes
    }

    /// The rows that a stored row stands for.
    pub(crate) fn weight(&self, side: usize, row: usize) -> u64 {
        self.sides[side].weights[row].into()
    }

    /// Where the parents of a row's states are, under each move.
    pub(crate) fn edges(&self, side: usize, row: usize) -> &[Edge] {
        &self.sides[side].edges[row * self.moves..][..self.moves]
    }

    /// The bytes of the tables.
    pub(crate) fn bytes(&self) -> usize {
        self.sides.iter().map(Side::bytes).sum::<usize>() + self.maps.bytes()
    }

    /// The states that a bit of a row stands for, with repeats, each as the places that the goal's
    /// points have in it.
    pub(crate) fn states(&self, side: usize, row: usize, bit: usize) -> impl Iterator<Item = Perm> {
        let block_bits = self.row.chunks() * 32;
        let recolouring = self.row.lanes[bit % block_bits].then(&self.row.blocks[bit / block_bits]);
        let points = recolouring.degree();
        let least = self.sides[side].states[row * points..][..points].iter().copied();
        let state = recolouring.then(&Perm::trusted(least));
        self.names
            .symmetries
            .iter()
            .map(move |symmetry| Perm::trusted(symmetry.image(state.images())))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use hashbrown::HashSet;
    use itertools::Itertools;
    use rand::prelude::*;

    use super::*;
    use crate::group::Cycles;
    use crate::puzzle::{Motion, PieceSet, Puzzle};

    #[test]
    fn every_vector_width_agrees_with_multiplying_each_element() {
        let turn = |text: &str| Motion::from(text.parse::<Cycles>().unwrap()).twisting([(0, 1)]);
        let puzzle = Puzzle::builder().set(PieceSet::new("c", 5, 2));
        let puzzle = puzzle.generator("A", turn("(1 2 3 4 5)")).generator("B", turn("(1 2)"));
        let puzzle = puzzle.generator("C", "(1 2 3)".parse::<Cycles>().unwrap());
        let control = &Control::default();
        let rng = &mut StdRng::seed_from_u64(1);
        let states = Recolourings::new(&puzzle.build().unwrap(), control).unwrap();
        let identity = states.conjugators(&[]);
        let price = |sizes: &RowSizes| (sizes.rows < 2.0 || sizes.blocks < 2.0, -sizes.lanes);
        let cut = states.draw(&identity, 0, price, rng, control).unwrap().unwrap().cut;
        let rows = CosetRows::new(&states, &cut, identity, control).unwrap();
        assert_eq!(rows.sides(), 1);

        let width = rows.row_chunks();
        let bits = (0..rows.row_states()).map(|state| rows.bit(state));
        let all = (0..rows.len(0)).cartesian_product(bits);
        let state = |(row, bit)| rows.states(0, row, bit).next().unwrap();
        let marked = |places: &[(usize, usize)]| {
            let mut plane = vec![0u32; rows.len(0) * width + CosetRows::WINDOW];
            places.iter().for_each(|(row, bit)| plane[row * width + bit / 32] |= 1 << (bit % 32));
            plane
        };
        let some = all.clone().filter(|_| rng.random_bool(0.05)).collect_vec();
        let chosen: HashSet<Perm> = some.iter().copied().map(state).collect();
        let is_child = |&place: &(usize, usize)| {
            states.backwards.iter().any(|back| chosen.contains(&state(place).then(back)))
        };
        let wanted = marked(&all.filter(is_child).collect_vec());
        let pulls = (0..rows.len(0)).flat_map(|to| {
            rows.edges(0, to).iter().map(move |edge| Pull {
                edge,
                from: edge.row as usize * width,
                to,
            })
        });
        let pulls = pulls.collect_vec();
        for level in [Level::new(), Level::baseline()] {
            let mut children = marked(&[]);
            rows.gather_at(level, &pulls, &marked(&some), &mut children, &mut |_, _| ());
            assert_eq!(children, wanted);
        }
    }
}
