//! A product that tells all of a puzzle's states apart and has no other values, as their index.

use itertools::Itertools;

use super::{Abstraction, Product, StateSpace, Values};
use crate::index::{CosetIndex, Direction, Extent};
use crate::puzzle::Core;

pub(crate) struct Perfect {
    product: Product,
    starts: Vec<u64>,
    /// By row, the positions of the symmetries that fix it.
    stabilisers: Vec<Vec<u16>>,
}

fn values(state: u64) -> Values {
    bytemuck::cast(state)
}

impl Perfect {
    /// The product of `abstractions`, if it numbers just the puzzle's `states`.
    pub(crate) fn new(
        space: &StateSpace<'_>,
        abstractions: &[Abstraction],
        states: f64,
    ) -> Option<Self> {
        let core = space.puzzle.core();
        let product = Product::new(space, abstractions)?;
        let columns = product.columns() as u64;
        let perfect = Self {
            starts: (0..=product.rows() as u64).map(|row| row * columns).collect(),
            stabilisers: (0..product.rows()).map(|row| product.stabiliser(row)).collect(),
            product,
        };
        let values: u64 =
            (0..perfect.product.rows()).map(|row| perfect.weight(row) * columns).sum();
        let is_faithful = Abstraction::meet(core, abstractions) == Abstraction::faithful(core)?;
        (is_faithful && values as f64 == states).then_some(perfect)
    }

    /// The positions in the space of the symmetries that it is reduced by.
    pub(crate) fn kept(&self) -> &[usize] {
        self.product.kept()
    }

    pub(crate) fn extent(&self) -> Extent {
        let size = self.size() as f64;
        let twins = self.stabilisers.iter().map(|own| own.len() - 1).sum::<usize>();
        Extent {
            size,
            stored: size,
            lookups: 2.0 * (self.product.coordinates().len() - 1) as f64,
            twins: twins as f64 / self.product.rows() as f64,
            spread: self.product.columns() as f64,
            entries: self.product.entries() as f64,
        }
    }
}

impl CosetIndex for Perfect {
    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn weight(&self, row: usize) -> u64 {
        (self.kept().len() / self.stabilisers[row].len()) as u64
    }

    fn goal(&self) -> u64 {
        0
    }

    fn moves(&self) -> usize {
        self.product.moves()
    }

    fn row_of(&self, rank: u64) -> usize {
        (rank / self.starts[1]) as usize
    }

    fn unrank(&self, row: usize, ranks: &[u64], states: &mut Vec<u64>) {
        let columns = ranks.iter().map(|rank| (rank - self.starts[row]) as usize).collect_vec();
        states.clear();
        states.extend(self.product.split(row, &columns).into_iter().map(bytemuck::cast::<_, u64>));
    }

    /// The product's moves are the inverses of those that are searched.
    fn neighbours(
        &self,
        row: usize,
        states: &[u64],
        m: usize,
        direction: Direction,
        ranks: &mut Vec<u64>,
    ) {
        let states = bytemuck::cast_slice(states);
        match direction {
            Direction::Forwards => self.product.rank_after(
                row,
                states,
                None,
                |own| move |value| own.before(value, m),
                ranks,
            ),
            Direction::Backwards => self.product.rank_after(
                row,
                states,
                None,
                |own| {
                    let table = own.move_table(m);
                    move |value| table[usize::from(value)]
                },
                ranks,
            ),
        }
    }

    fn twins(&self, row: usize, states: &[u64], symmetry: usize, ranks: &mut Vec<u64>) {
        let symmetry = Some(self.stabilisers[row][symmetry]);
        self.product.rank_after(
            row,
            bytemuck::cast_slice(states),
            symmetry,
            |_| |value| value,
            ranks,
        );
    }

    fn codes(&self, core: &Core, state: u64) -> Vec<u32> {
        let shown = self.product.coordinates().iter().zip(values(state)).collect_vec();
        let code = |slot: usize| {
            let agrees =
                |&code: &u32| shown.iter().all(|(own, value)| own.allows(core, *value, slot, code));
            (0..core.part(slot).codes()).find(agrees).expect("each value is a state's")
        };
        (0..core.len()).map(code).collect()
    }
}
