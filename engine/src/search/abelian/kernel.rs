//! The vectors of exponents that change no state, in Hermite normal form, and the cheapest vector of a
//! coset of them, by branch and bound.
//!
//! Each row is zero before its pivot. So once the multiple of a row is chosen, every exponent up to the
//! next pivot is final, and its cost counts against the best so far.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::{Control, Stop};

pub(super) struct Kernel {
    /// By generator, the cost of each exponent below its order.
    costs: Vec<Vec<usize>>,
    /// By pivot. A missing row is the generator's order, which is zero.
    rows: Vec<Option<Vec<u32>>>,
}

pub(super) struct Least {
    pub(super) vector: Vec<u32>,
    /// Whether the whole coset was searched.
    pub(super) is_proved: bool,
}

impl Kernel {
    pub(super) fn new(costs: Vec<Vec<usize>>) -> Self {
        Self { rows: vec![None; costs.len()], costs }
    }

    fn order(&self, generator: usize) -> u32 {
        self.costs[generator].len() as u32
    }

    /// An exponent of `vector + times · row`.
    fn exponent(&self, vector: &[u32], times: i64, row: &[u32], at: usize) -> u32 {
        (i64::from(vector[at]) + times * i64::from(row[at])).rem_euclid(self.order(at).into())
            as u32
    }

    fn add(&self, vector: &mut [u32], times: i64, row: &[u32], among: Range<usize>) {
        among.for_each(|at| vector[at] = self.exponent(vector, times, row, at));
    }

    /// Adds a vector, by Euclid's algorithm against each row in turn.
    pub(super) fn insert(&mut self, mut vector: Vec<u32>) {
        let length = vector.len();
        for pivot in 0..length {
            if vector[pivot] == 0 {
                continue;
            }
            let mut row = self.rows[pivot].take().unwrap_or_else(|| {
                (0..length).map(|at| if at == pivot { self.order(at) } else { 0 }).collect()
            });
            while vector[pivot] != 0 {
                let quotient = row[pivot] / vector[pivot];
                self.add(&mut row, -i64::from(quotient), &vector, pivot..length);
                std::mem::swap(&mut row, &mut vector);
            }
            self.rows[pivot] = Some(row);
        }
    }

    /// Each row, after its pivot.
    fn pivots(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.rows.iter().enumerate().filter_map(|(pivot, row)| Some((pivot, row.as_deref()?)))
    }

    /// The number of vectors.
    pub(super) fn size(&self) -> BigUint {
        self.pivots().map(|(pivot, row)| self.order(pivot) / row[pivot]).product()
    }

    /// The cheapest vector in the coset of `vector` that is found with so much `work`.
    pub(super) fn least(
        &self,
        vector: Vec<u32>,
        work: usize,
        control: &Control,
    ) -> Result<Least, Stop> {
        let rows = self.pivots().collect_vec();
        let mut search = Search { kernel: self, best: None, work, control };
        let is_proved = search.descend(&rows, &vector, 0)?;
        Ok(Least { vector: search.best.map_or(vector, |(_, best)| best), is_proved })
    }
}

struct Search<'a> {
    kernel: &'a Kernel,
    /// With its cost from the first pivot on.
    best: Option<(usize, Vec<u32>)>,
    /// What is left. The first descent is free.
    work: usize,
    control: &'a Control,
}

impl Search<'_> {
    /// Tries the multiples of `rows` on a `vector` that has `spent` so much before their pivots, the
    /// cheapest first. Returns whether it tried all that it had to.
    fn descend(
        &mut self,
        rows: &[(usize, &[u32])],
        vector: &[u32],
        spent: usize,
    ) -> Result<bool, Stop> {
        let kernel = self.kernel;
        let Some((&(pivot, row), later)) = rows.split_first() else {
            self.best = Some((spent, vector.to_vec()));
            return Ok(true);
        };
        self.control.check()?;
        let settled = pivot..later.first().map_or(vector.len(), |&(next, _)| next);
        let cost = |times| -> usize {
            let of = |at: usize| kernel.costs[at][kernel.exponent(vector, times, row, at) as usize];
            settled.clone().map(of).sum()
        };
        let multiples = 0..i64::from(kernel.order(pivot) / row[pivot]);
        let choices = multiples.map(|times| (spent + cost(times), times)).sorted_unstable();
        self.work = self.work.saturating_sub(choices.len() * settled.len() + vector.len());
        for (spent, times) in choices {
            match self.best {
                Some((best, _)) if best <= spent => break,
                Some(_) if self.work == 0 => return Ok(false),
                _ => {}
            }
            let mut next = vector.to_vec();
            kernel.add(&mut next, times, row, pivot..vector.len());
            if !self.descend(later, &next, spent)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
