//! The rows that are stored, one of each class under the symmetries, and the edges between them.
//!
//! They are found by a search from the goal's row, which names a class by its least state. So the
//! cost grows with the rows that are stored, and rows near the goal have small numbers.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use itertools::Itertools;

use super::maps::MAX_FACTORS;
use super::names::{Names, Scratch};
use super::recolourings::Recolourings;
use crate::group::Perm;
use crate::{Control, Stop, parallel};

/// About the points in the parents that are found at a time, and in those that one thread finds.
const BATCH_POINTS: usize = 1 << 18;
const TASK_POINTS: usize = 1 << 12;

/// Where the states of a row come from under one move.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// A row of the other side, if there are two.
    pub(crate) row: u32,
    pub(super) symmetry: u16,
    /// The digit of each factor.
    pub(super) digits: [u16; MAX_FACTORS],
}

/// The stored rows of one side.
#[derive(Default)]
pub(super) struct Side {
    /// The least state of each, end to end.
    pub(super) states: Vec<u32>,
    /// The rows in its class.
    pub(super) weights: Vec<u16>,
    /// By row and move.
    pub(super) edges: Vec<Edge>,
}

/// An edge from a row that has yet to be numbered.
struct Parent {
    edge: Edge,
    weight: u16,
    hash: u64,
}

pub(super) struct Classifier<'a> {
    pub(super) recolourings: &'a Recolourings,
    pub(super) names: &'a Names,
    pub(super) factor_sizes: [u32; MAX_FACTORS],
}

impl Side {
    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.states[..])
            + size_of_val(&self.weights[..])
            + size_of_val(&self.edges[..])
    }

    fn shrink(&mut self) {
        self.states.shrink_to_fit();
        self.weights.shrink_to_fit();
        self.edges.shrink_to_fit();
    }
}

impl Classifier<'_> {
    /// The rows of each side, the goal's first.
    pub(super) fn sides(&self, control: &Control) -> Result<Vec<Side>, Stop> {
        let Recolourings { sides: count, backwards, states, .. } = self.recolourings;
        let points = self.recolourings.points();
        let hasher = DefaultHashBuilder::default();
        let mut sides = (0..*count).map(|_| Side::default()).collect_vec();
        let mut numbers = vec![HashTable::<u32>::new(); *count];
        let mut expanded = vec![0; *count];
        sides[0].states.extend(0..points as u32);
        sides[0].weights.push(1);
        numbers[0].insert_unique(hasher.hash_one(&sides[0].states[..]), 0, |_| 0);

        let expected = states / self.names.of_row.chain.size() / self.names.symmetries.len() as f64;
        let points_a_row = (points * backwards.len()).max(1);
        while let Some(own) = (0..*count).find(|&side| expanded[side] < sides[side].len()) {
            control.check()?;
            let done = expanded.iter().sum::<usize>() as u64;
            control.progress("sorting rows into classes", done, done.max(expected as u64));
            let rows = expanded[own]
                ..sides[own].len().min(expanded[own] + BATCH_POINTS.div_ceil(points_a_row));
            expanded[own] = rows.end;
            let rows = Vec::from_iter(rows);
            let tasks = rows.chunks(TASK_POINTS.div_ceil(points_a_row));
            let found = parallel::map(tasks, |rows| self.parents(&sides[own], rows, &hasher));

            let other = (own + 1) % count;
            for (parents, states) in found {
                for (at, Parent { edge, weight, hash }) in parents.into_iter().enumerate() {
                    let state = &states[at * points..][..points];
                    let Side { states: known, weights, .. } = &mut sides[other];
                    let of = |&row: &u32| &known[row as usize * points..][..points];
                    let rehash = |row: &u32| hasher.hash_one(of(row));
                    let row = match numbers[other].entry(hash, |row| of(row) == state, rehash) {
                        Entry::Occupied(entry) => *entry.get(),
                        Entry::Vacant(entry) => {
                            let row = u32::try_from(weights.len()).map_err(|_| Stop::Memory)?;
                            known.extend_from_slice(state);
                            weights.push(weight);
                            *entry.insert(row).get()
                        }
                    };
                    sides[own].edges.push(Edge { row, ..edge });
                }
            }
        }
        sides.iter_mut().for_each(Side::shrink);
        Ok(sides)
    }

    /// The parent of each of `rows` under each move, and the least states of their classes.
    fn parents(
        &self,
        side: &Side,
        rows: &[usize],
        hasher: &DefaultHashBuilder,
    ) -> (Vec<Parent>, Vec<u32>) {
        let backwards = &self.recolourings.backwards;
        let points = self.recolourings.points();
        let row_states = self.names.of_row.chain.size() as u32;
        let mut scratch = Scratch::default();
        let mut before = Vec::new();
        let mut states = Vec::with_capacity(rows.len() * backwards.len() * points);
        let parent = |(&row, back): (&usize, &Perm)| {
            let state = &side.states[row * points..][..points];
            before.clear();
            before.extend(state.iter().map(|&point| back.images()[point as usize]));
            let least = self.names.of_class(&before, &mut scratch);
            states.extend_from_slice(least.images);
            let digits =
                digits(least.route.entry * row_states + least.route.digits, self.factor_sizes);
            Parent {
                edge: Edge { row: 0, symmetry: least.route.entry as u16, digits },
                weight: (self.names.symmetries.len() / least.ties) as u16,
                hash: hasher.hash_one(least.images),
            }
        };
        let parents = rows.iter().cartesian_product(backwards).map(parent).collect();
        (parents, states)
    }
}

/// Splits the number of a map into factors of these `sizes`.
#[inline]
pub(super) fn digits(mut number: u32, sizes: [u32; MAX_FACTORS]) -> [u16; MAX_FACTORS] {
    let mut digits = [0; MAX_FACTORS];
    for (digit, size) in digits.iter_mut().zip(sizes).rev() {
        *digit = (number % size) as u16;
        number /= size;
    }
    digits
}
