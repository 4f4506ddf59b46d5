//! An ordered partition of a graph's vertices, which can be refined and put back.
//!
//! A cell is a run of positions, and is known by the first. Every choice here depends on positions
//! alone, never on the number of a vertex, so isomorphic graphs are refined in step.

use std::collections::VecDeque;
use std::ops::Range;

use itertools::Itertools;

use super::Graph;
use crate::group::mix;

pub(super) struct Partition {
    /// The vertex at each position.
    order: Vec<u32>,
    /// By vertex.
    places: Vec<Place>,
    /// The end of each cell.
    ends: Vec<u32>,
    /// The cells that were split from the one before them, oldest first.
    trail: Vec<u32>,
    cells: usize,
    /// The cells whose edges may yet split others, and whether each cell is one.
    splitters: VecDeque<u32>,
    waiting: Vec<bool>,
    /// The vertices whose weight is not zero.
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    position: u32,
    cell: u32,
    /// A hash of the edges that the vertex shares with the current splitter.
    weight: u64,
}

impl Partition {
    /// A cell for each colour, the least first.
    pub(super) fn new(colours: &[u64]) -> Self {
        let size = colours.len();
        let order =
            (0..size as u32).sorted_by_key(|&vertex| colours[vertex as usize]).collect_vec();
        let mut places = vec![Place::default(); size];
        let mut ends = vec![0; size];
        let mut splitters = VecDeque::new();
        let mut waiting = vec![false; size];
        let mut cell = 0;
        for alike in order.chunk_by(|&a, &b| colours[a as usize] == colours[b as usize]) {
            for (&vertex, position) in alike.iter().zip(cell..) {
                places[vertex as usize] = Place { position, cell, weight: 0 };
            }
            splitters.push_back(cell);
            waiting[cell as usize] = true;
            ends[cell as usize] = cell + alike.len() as u32;
            cell += alike.len() as u32;
        }
        let cells = splitters.len();
        Self {
            order,
            places,
            ends,
            trail: Vec::new(),
            cells,
            splitters,
            waiting,
            touched: Vec::new(),
        }
    }

    pub(super) fn order(&self) -> &[u32] {
        &self.order
    }

    /// The positions of the cell that holds `vertex`.
    pub(super) fn cell_of(&self, vertex: u32) -> Range<usize> {
        let cell = self.places[vertex as usize].cell as usize;
        cell..self.ends[cell] as usize
    }

    /// The largest cell of several vertices within `positions`, which cut no cell.
    pub(super) fn largest(&self, positions: Range<usize>) -> Option<Range<usize>> {
        let mut largest = 0..0;
        let mut cell = positions.start;
        while cell < positions.end {
            let end = self.ends[cell] as usize;
            if end - cell > largest.len() {
                largest = cell..end;
            }
            cell = end;
        }
        (largest.len() > 1).then_some(largest)
    }

    /// The moment to give to [`undo`](Self::undo).
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Joins the cells that were split since `mark`.
    pub(super) fn undo(&mut self, mark: usize) {
        self.cells -= self.trail.len() - mark;
        for cell in self.trail.drain(mark..).rev().map(|cell| cell as usize) {
            let before = self.places[self.order[cell - 1] as usize].cell;
            let end = self.ends[cell];
            self.ends[before as usize] = end;
            for &vertex in &self.order[cell..end as usize] {
                self.places[vertex as usize].cell = before;
            }
        }
    }

    /// Gives `vertex` a cell of its own.
    pub(super) fn individualise(&mut self, vertex: u32) {
        self.split(&[vertex]);
    }

    /// Splits cells until their edges tell no more vertices apart. Each step reports a hash of what
    /// it found to `go_on`, which may give up. Returns whether it did not.
    pub(super) fn refine(&mut self, graph: &Graph, mut go_on: impl FnMut(u64) -> bool) -> bool {
        let mut going = true;
        while let Some(splitter) = self.splitters.pop_front() {
            self.waiting[splitter as usize] = false;
            if going && self.cells < self.order.len() {
                self.weigh(graph, splitter as usize);
                going = self.touched.is_empty() || go_on(self.split_touched());
            }
        }
        going
    }

    fn weigh(&mut self, graph: &Graph, splitter: usize) {
        let Self { order, places, ends, touched, .. } = self;
        for &vertex in &order[splitter..ends[splitter] as usize] {
            for (role, incidence) in (0..).zip(&graph.roles) {
                for &[a, b] in incidence.of(vertex) {
                    let (cell_a, cell_b) = (places[a as usize].cell, places[b as usize].cell);
                    for (side, own, cell, other) in [(0, a, cell_a, cell_b), (3, b, cell_b, cell_a)]
                    {
                        if ends[cell as usize] > cell + 1 {
                            let weight = &mut places[own as usize].weight;
                            if *weight == 0 {
                                touched.push(own);
                            }
                            let edge = mix(0, u64::from(other) << 3 | (role + side));
                            *weight = weight.saturating_add(edge >> 24 | 1);
                        }
                    }
                }
            }
        }
    }

    fn split_touched(&mut self) -> u64 {
        let mut touched = std::mem::take(&mut self.touched);
        let mut trace = 0;
        touched.sort_unstable_by_key(|&vertex| {
            let Place { cell, weight, .. } = self.places[vertex as usize];
            (cell, weight)
        });
        let mut rest = &touched[..];
        while let Some(&first) = rest.first() {
            let cell = self.places[first as usize].cell;
            let count = rest.iter().take_while(|&&v| self.places[v as usize].cell == cell).count();
            let (within, later) = rest.split_at(count);
            self.split(within);
            for &vertex in within {
                let place = &mut self.places[vertex as usize];
                trace = mix(trace, std::mem::take(&mut place.weight) ^ u64::from(place.cell) << 32);
            }
            rest = later;
        }
        touched.clear();
        self.touched = touched;
        trace
    }

    /// Moves some vertices of one cell to its end, where each run of equal weights becomes a cell.
    fn split(&mut self, vertices: &[u32]) {
        let whole = self.cell_of(vertices[0]);
        let mark = self.trail.len();
        let mut end = whole.end as u32;
        for (&vertex, to) in vertices.iter().rev().zip((0..end).rev()) {
            let from = std::mem::replace(&mut self.places[vertex as usize].position, to);
            self.order.swap(from as usize, to as usize);
            self.places[self.order[from as usize] as usize].position = from;
        }
        for position in (whole.end - vertices.len()..whole.end).rev() {
            let weight = |position: usize| self.places[self.order[position] as usize].weight;
            let starts_run =
                position + vertices.len() == whole.end || weight(position) != weight(position - 1);
            if starts_run && position > whole.start {
                for &vertex in &self.order[position..end as usize] {
                    self.places[vertex as usize].cell = position as u32;
                }
                self.ends[position] = std::mem::replace(&mut end, position as u32);
                self.trail.push(end);
            }
        }
        self.ends[whole.start] = end;
        self.cells += self.trail.len() - mark;

        // Once a cell has split the others, its largest part can add nothing to the other parts.
        let parts = self.trail[mark..].iter().copied().chain([whole.start as u32]);
        let size = |cell: u32| self.ends[cell as usize] - cell;
        let largest = parts.clone().max_by_key(|&cell| size(cell));
        let skipped = if self.waiting[whole.start] { Some(whole.start as u32) } else { largest };
        for cell in parts.filter(|&cell| Some(cell) != skipped) {
            self.waiting[cell as usize] = true;
            match size(cell) {
                1 => self.splitters.push_front(cell),
                _ => self.splitters.push_back(cell),
            }
        }
    }
}
