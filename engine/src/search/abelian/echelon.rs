//! Commuting permutations in echelon form, each row with the exponents that make it.
//!
//! A pivot is a point. If `k` is the least power of a new row that takes the point into its orbit so
//! far, the orbit grows `k`-fold, and only that power goes on to the next pivot.

use hashbrown::HashMap;
use itertools::{Itertools, izip};

use crate::group::Perm;
use crate::{Control, Stop};

#[derive(Clone)]
struct Row {
    element: Perm,
    exponents: Vec<u32>,
}

struct Pivot {
    point: usize,
    /// For each other point of its orbit, a row that takes that point to it.
    homeward: HashMap<usize, Row>,
}

pub(super) struct Echelon {
    /// Of the generators.
    orders: Vec<u32>,
    pivots: Vec<Pivot>,
    bytes: usize,
}

impl Row {
    fn append(&mut self, next: &Self, orders: &[u32]) {
        self.element.append(&next.element);
        for (own, more, order) in izip!(&mut self.exponents, &next.exponents, orders) {
            *own += more;
            *own -= if *own >= *order { *order } else { 0 };
        }
    }

    fn inverse(&self, orders: &[u32]) -> Self {
        let exponents = self.exponents.iter().zip(orders).map(|(own, order)| (order - own) % order);
        Self { element: self.element.inverse(), exponents: exponents.collect() }
    }
}

impl Pivot {
    /// Makes `row` fix the point, if it takes it into the orbit.
    fn clear(&self, row: &mut Row, orders: &[u32]) -> bool {
        let image = row.element.image(self.point);
        image == self.point
            || self.homeward.get(&image).map(|own| row.append(own, orders)).is_some()
    }

    /// Takes `row` into the orbit, and returns its first power that was there already, cleared.
    fn grow(&mut self, row: &Row, orders: &[u32], room: usize) -> Result<Row, Stop> {
        let mut power = row.clone();
        let mut more = Vec::new();
        while !self.clear(&mut power, orders) {
            if more.len() + self.homeward.len() >= room {
                return Err(Stop::Memory);
            }
            let back = power.inverse(orders);
            for (&point, homeward) in &self.homeward {
                let mut longer = back.clone();
                longer.append(homeward, orders);
                more.push((power.element.image(point), longer));
            }
            more.push((power.element.image(self.point), back));
            power.append(row, orders);
        }
        self.homeward.extend(more);
        Ok(power)
    }
}

impl Echelon {
    pub(super) fn new(orders: Vec<u32>) -> Self {
        Self { orders, pivots: Vec::new(), bytes: 0 }
    }

    /// Adds the generator at a `position`, and returns the exponents of the relation that ties it to
    /// those before it. With the orders, these relations generate all.
    pub(super) fn insert(
        &mut self,
        position: usize,
        element: Perm,
        control: &Control,
    ) -> Result<Vec<u32>, Stop> {
        let row_bytes = size_of::<u32>() * (element.degree() + self.orders.len());
        let exponents = (0..self.orders.len()).map(|own| (own == position).into()).collect_vec();
        let mut row = Row { element, exponents };
        for at in 0.. {
            control.check()?;
            if at == self.pivots.len() {
                let moved = (0..row.element.degree()).find(|&own| row.element.image(own) != own);
                let Some(point) = moved else { break };
                self.pivots.push(Pivot { point, homeward: HashMap::new() });
            }
            let pivot = &mut self.pivots[at];
            if !pivot.clear(&mut row, &self.orders) {
                let before = pivot.homeward.len();
                let room = control.memory().saturating_sub(self.bytes) / row_bytes;
                row = pivot.grow(&row, &self.orders, room)?;
                self.bytes += (pivot.homeward.len() - before) * row_bytes;
            }
        }
        Ok(row.exponents)
    }

    /// Exponents that make `element`, if any do.
    pub(super) fn exponents(&self, element: &Perm) -> Option<Vec<u32>> {
        let mut row = Row { element: element.inverse(), exponents: vec![0; self.orders.len()] };
        let is_cleared = self.pivots.iter().all(|pivot| pivot.clear(&mut row, &self.orders));
        (is_cleared && row.element.is_identity()).then_some(row.exponents)
    }
}
