//! Finds the bit of any state among the rows, and the states of any bit.
//!
//! A search never needs this, since it follows edges. A state is placed just as the parent of a row
//! is: its least image names the row, and the route to that names a map, whose first block and lane
//! are the state's.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use itertools::Itertools;

use super::CosetRows;
use super::classes::digits;
use super::least::Route;
use super::maps::Place;
use super::names::Scratch;
use crate::packed::{Field, prefetch};
use crate::puzzle::{Legend, Puzzle};

/// A *place* numbers the bits of all the rows, one side after the other.
pub(crate) struct Locator<'a> {
    puzzle: &'a Puzzle,
    legend: Legend,
    rows: CosetRows,
    /// The rows of both sides, by their least states.
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The goal's points in order of colour, where each colour's start, and then their number.
    by_colour: Vec<u32>,
    starts: Vec<u32>,
    /// By point.
    shown: Vec<Shown>,
    colours: Vec<u32>,
}

/// What gives a point its colour: its slot's code, and where the colours of those codes start.
#[derive(Clone, Copy)]
struct Shown {
    field: Field,
    colours: u32,
}

impl CosetRows {
    /// The bits in the rows of all sides.
    pub(crate) fn places(&self) -> u64 {
        self.sides.iter().map(|side| (side.len() * self.row_chunks()) as u64 * 32).sum()
    }

    /// The side of a row that is numbered among both, and its number there.
    fn split(&self, number: usize) -> (usize, usize) {
        number.checked_sub(self.len(0)).map_or((0, number), |row| (1, row))
    }

    fn least_state(&self, number: u32) -> &[u32] {
        let (side, row) = self.split(number as usize);
        let points = self.names.of_row.chain.degree;
        &self.sides[side].states[row * points..][..points]
    }

    /// The bit, in its row, of each state that reaches the least by one of `routes`.
    fn bits_by(&self, routes: &[Route]) -> Vec<usize> {
        let number = |route: &Route| route.entry * self.row_states() as u32 + route.digits;
        let digits = routes.iter().map(|own| digits(number(own), self.factor_sizes)).collect_vec();
        let blocks = self.row.blocks.len();
        let mut places = vec![Place { block: 0, lane: 0 }; routes.len()];
        for (factor, table) in self.maps.tables.iter().enumerate() {
            for (place, digits) in places.iter_mut().zip(&digits) {
                let map = &table[usize::from(digits[factor]) * blocks..];
                *place = self.maps.products.follow(*place, map);
            }
        }
        let block_bits = self.row.chunks() * 32;
        let bit = |Place { block, lane }| usize::from(block) * block_bits + usize::from(lane);
        places.into_iter().map(bit).collect()
    }
}

impl<'a> Locator<'a> {
    /// The states must be [told by their colours](super::Recolourings::is_told_by_colours).
    pub(crate) fn new(puzzle: &'a Puzzle, rows: CosetRows) -> Self {
        let legend = Legend::new(puzzle, puzzle.core());
        let hasher = DefaultHashBuilder::default();
        let count = rows.sides.iter().map(|side| side.len()).sum();
        let hash = |&number: &u32| hasher.hash_one(rows.least_state(number));
        let mut numbers = HashTable::with_capacity(count);
        for number in 0..count as u32 {
            numbers.insert_unique(hash(&number), number, hash);
        }
        let colour_of = |&point: &u32| legend.goal[point as usize];
        let by_colour = (0..legend.goal.len() as u32).sorted_by_key(colour_of).collect_vec();
        let mut shown = Vec::new();
        let mut colours = Vec::new();
        for part in &puzzle.core().parts {
            let first = legend.first[part.slots.start];
            let start = colours.len() as u32;
            let pairs = (0..part.twists).cartesian_product(0..part.codes());
            colours
                .extend(pairs.map(|(twist, code)| first + part.turned(code, part.twists - twist)));
            shown.extend(part.slots.clone().cartesian_product(0..part.twists).map(
                |(slot, twist)| Shown {
                    field: puzzle.layout().field(slot),
                    colours: start + twist * part.codes(),
                },
            ));
        }
        let start = |colour| by_colour.partition_point(|point| colour_of(point) < colour) as u32;
        let starts = (0..=legend.goal.iter().max().map_or(0, |last| last + 1)).map(start).collect();
        Self { puzzle, legend, rows, numbers, hasher, by_colour, starts, shown, colours }
    }

    /// The place of each of `keys`, unless the moves cannot reach it.
    ///
    /// Each stage runs over all of them, so that its reads of memory overlap.
    pub(crate) fn locate(&self, keys: &[u64]) -> Vec<Option<u64>> {
        let keys = keys.chunks_exact(self.puzzle.layout().words());
        let points = self.by_colour.len();
        let mut states = vec![0; keys.len() * points];
        let mut cursors = self.starts.repeat(keys.len());
        let read =
            |((at, key), cursors)| self.read(key, cursors, &mut states[at * points..][..points]);
        let each = keys.enumerate().zip(cursors.chunks_exact_mut(self.starts.len()));
        let has_pieces = each.map(read).collect_vec();
        let routes = self.reduce(&mut states, has_pieces.len());

        let state = |at: usize| &states[at * points..][..points];
        let hashes = (0..routes.len()).map(|at| self.hasher.hash_one(state(at))).collect_vec();
        for likely in hashes.iter().filter_map(|&hash| self.numbers.iter_hash(hash).next()) {
            let least = self.rows.least_state(*likely);
            least.first().into_iter().chain(least.last()).for_each(prefetch);
        }
        let bits = self.rows.bits_by(&routes);
        let row_bits = self.rows.row_chunks() as u64 * 32;
        let place = |at: usize| {
            let is_it = |&number: &u32| are_equal(self.rows.least_state(number), state(at));
            let number = self.numbers.find(hashes[at], is_it).filter(|_| has_pieces[at])?;
            Some(u64::from(*number) * row_bits + bits[at] as u64)
        };
        (0..bits.len()).map(place).collect()
    }

    /// Brings each of so many `states` to the least of its row's class, and gives the routes there.
    fn reduce(&self, states: &mut [u32], count: usize) -> Vec<Route> {
        let names = &self.rows.names;
        let mut routes = vec![Route { entry: 0, digits: 0 }; count];
        if names.symmetries.len() == 1 {
            names.of_row.least_of_each(states, &mut routes);
            return routes;
        }
        let mut scratch = Scratch::default();
        for (state, route) in states.chunks_exact_mut(self.by_colour.len()).zip(&mut routes) {
            let least = names.of_class(state, &mut scratch);
            state.copy_from_slice(least.images);
            *route = least.route;
        }
        routes
    }

    /// Writes where each of the goal's points is in `key`. Returns whether that has the goal's pieces.
    /// The `cursors` begin at the start of each colour.
    #[inline]
    fn read(&self, key: &[u64], cursors: &mut [u32], state: &mut [u32]) -> bool {
        for (&Shown { field, colours }, point) in self.shown.iter().zip(0..) {
            let colour = self.colours[(colours + field.get(key)) as usize] as usize;
            // One piece too many runs on among the points of the next colour, which shows at the end.
            if let Some(&own) = self.by_colour.get(cursors[colour] as usize) {
                state[own as usize] = point;
            }
            cursors[colour] += 1;
        }
        are_equal(cursors, &self.starts[1..])
    }

    /// Appends the keys of the states that increasing `places` stand for. Over all places, each state
    /// comes once: a row holds all its own states, so it is taken once to each row of its class.
    pub(crate) fn keys(&self, places: &[u64], keys: &mut Vec<u64>) {
        let row_bits = self.rows.row_chunks() as u64 * 32;
        for places in places.chunk_by(|a, b| a / row_bits == b / row_bits) {
            let number = (places[0] / row_bits) as u32;
            let (side, row) = self.rows.split(number as usize);
            let leads_elsewhere = self.transversal(number);
            for place in places {
                let images = self.rows.states(side, row, (place % row_bits) as usize);
                for (state, _) in images.zip(&leads_elsewhere).filter(|(_, new)| **new) {
                    keys.extend(self.puzzle.key_after(&state, &self.legend));
                }
            }
        }
    }

    /// Whether each symmetry takes a row to one that no symmetry before it does.
    fn transversal(&self, number: u32) -> Vec<bool> {
        let names = &self.rows.names;
        let mut scratch = Scratch::default();
        let mut reached = hashbrown::HashSet::new();
        let state = self.rows.least_state(number);
        let is_new = |at| reached.insert(names.of_image(at, state, &mut scratch).to_vec());
        (0..names.symmetries.len()).map(is_new).collect()
    }
}

/// Whether they agree as far as the shorter goes. On a dozen points, a call of `memcmp` takes longer.
#[inline]
fn are_equal(a: &[u32], b: &[u32]) -> bool {
    a.iter().zip(b).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}
