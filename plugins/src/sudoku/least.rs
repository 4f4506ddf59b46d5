//! The least image of a board, built a row at a time.
//!
//! After k rows the search holds every way of making the least first k rows, and extends each by
//! each row that may come next. Four things keep those ways few:
//!
//! - Labels are never searched for. In a least image the digits first appear in the order 1, 2, 3.
//! - Columns of a stack that agree on the rows so far stay *tied*, in no order. The next row sorts
//!   them.
//! - Different new digits read the same in any order, so their columns stay tied too. Each digit is
//!   *anchored* to its column, and its label follows wherever that column ends up. The search
//!   branches only when such a digit comes again: a full first row is one case, not 6 · 6 · 6.
//! - Equal rows of a band, and bands with the same rows, are taken in one order only.
//!
//! Nothing here assumes that the clues obey the rules of Sudoku.

use itertools::Itertools;

use super::board::{BoxShape, Grid, MAX_SIDE, transposed};
use super::group::{Transform, identity};

type Row = [u8; MAX_SIDE];

/// A set of rows or of columns, a bit each.
type Lines = u16;

/// The label of a digit not met yet. It is above every other, as the label to come will be.
const UNMET: u8 = u8::MAX;

/// A column past the board that never moves: the anchor of a digit whose label is fixed.
const FIXED: usize = MAX_SIDE;

/// `count` lines from `first` on.
fn span(first: usize, count: usize) -> Lines {
    ((1 << count) - 1) << first
}

fn members(mut lines: Lines) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (lines != 0).then(|| lines.trailing_zeros() as usize)?;
        lines &= lines - 1;
        Some(first)
    })
}

/// The board, or its transpose.
struct View {
    grid: Grid,
    /// For each row, the columns in which it has a clue.
    clues: [Lines; MAX_SIDE],
    /// For each row, the rows that must be placed before it, since they would do just as well.
    waits_for: [Lines; MAX_SIDE],
}

impl View {
    fn new(shape: BoxShape, grid: Grid) -> Self {
        let (height, mut waits_for, mut sorted) = (shape.height(), [0; MAX_SIDE], grid);
        for top in (0..shape.side()).step_by(height) {
            sorted[top..top + height].sort_unstable();
            let band = |top: usize| &sorted[top..top + height];
            let twin = (0..top).step_by(height).rfind(|&other| band(other) == band(top));
            for row in top..top + height {
                let equal = (top..row).rfind(|&other| grid[other] == grid[row]);
                waits_for[row] = twin.map_or(0, |top| span(top, height))
                    | equal.map_or(0, |other| span(other, 1));
            }
        }
        let clues =
            grid.map(|row| row.iter().rfold(0, |set, &cell| set << 1 | Lines::from(cell != 0)));
        Self { grid, clues, waits_for }
    }
}

/// One way of making the first rows of the image.
#[derive(Clone, Copy)]
struct Candidate {
    transposes: bool,
    /// Where each row so far comes from.
    rows: [u8; MAX_SIDE],
    placed: Lines,
    /// At the first position of each run of tied columns, the columns in it; elsewhere none.
    runs: [Lines; MAX_SIDE + 1],
    /// For each column, the first position of its run.
    starts: [u8; MAX_SIDE + 1],
    /// A digit's label is the position of its anchor plus its offset, modulo 256.
    anchors: [u8; MAX_SIDE + 1],
    offsets: [u8; MAX_SIDE + 1],
    next_label: u8,
}

impl Candidate {
    /// Nothing decided but the transposition and the order of the stacks.
    fn new(shape: BoxShape, transposes: bool, stacks: &[u8]) -> Self {
        let mut candidate = Self {
            transposes,
            rows: identity(),
            placed: 0,
            runs: [0; _],
            starts: identity(),
            anchors: [FIXED as u8; _],
            offsets: [UNMET - FIXED as u8; _],
            next_label: 0,
        };
        let width = shape.width();
        for (position, &stack) in stacks.iter().enumerate() {
            candidate.tie(position * width, span(usize::from(stack) * width, width));
        }
        candidate.tie(FIXED, span(FIXED, 1));
        // The blank takes the label 0.
        candidate.fix(0);
        candidate
    }

    /// The rows that may come at `depth`: the rest of a band that is begun, or else any.
    fn next_rows(&self, shape: BoxShape, depth: usize) -> Lines {
        let height = shape.height();
        let allowed = match depth % height {
            0 => span(0, shape.side()),
            _ => span(usize::from(self.rows[depth - 1]) / height * height, height),
        };
        allowed & !self.placed
    }

    /// The most blanks that a row with these `clues` can open with.
    fn leading_blanks(&self, clues: Lines) -> usize {
        let clued = self.runs.iter().position(|run| run & clues != 0);
        clued.map_or(MAX_SIDE, |start| start + members(self.runs[start] & !clues).count())
    }

    fn start(&self, column: usize) -> usize {
        self.starts[column].into()
    }

    fn tie(&mut self, position: usize, columns: Lines) {
        self.runs[position] = columns;
        members(columns).for_each(|column| self.starts[column] = position as u8);
    }

    /// Makes `first`, which is `count` columns of the run at `position`, a run before the rest.
    fn split(&mut self, position: usize, first: Lines, count: usize) {
        let rest = self.runs[position] & !first;
        if rest != 0 {
            self.runs[position] = first;
            self.tie(position + count, rest);
        }
    }

    /// Puts `column` alone at the front of its run.
    fn promote(&mut self, column: usize) {
        self.split(self.start(column), 1 << column, 1);
    }

    fn anchor(&self, digit: u8) -> usize {
        self.anchors[usize::from(digit)].into()
    }

    /// The label of `digit` if its anchor comes first in its run: the least that it can have.
    fn label(&self, digit: u8) -> u8 {
        self.starts[self.anchor(digit)].wrapping_add(self.offsets[usize::from(digit)])
    }

    /// Anchors `digit` to `column`, so that the label starts out as the next one.
    fn moor(&mut self, digit: u8, column: usize) {
        self.anchors[usize::from(digit)] = column as u8;
        self.offsets[usize::from(digit)] = self.next_label.wrapping_sub(self.starts[column]);
    }

    /// Gives `digit` the next label for good.
    fn fix(&mut self, digit: u8) {
        self.moor(digit, FIXED);
        self.next_label += 1;
    }

    /// The least label that `row` can show at the front of `run`, and the columns that show it.
    fn front(&self, row: &Row, run: Lines) -> (u8, Lines) {
        let (mut least, mut columns) = (UNMET, 0);
        for column in members(run) {
            // With this column in front, an anchor elsewhere in the run is second at best.
            let displaced = run & !(1 << column) & 1 << self.anchor(row[column]) != 0;
            let label = self.label(row[column]) + u8::from(displaced);
            if label < least {
                (least, columns) = (label, 0);
            }
            columns |= Lines::from(label == least) << column;
        }
        (least, columns)
    }

    /// The columns of which one must be promoted before a column of `front` has its least label.
    fn pivots(&self, row: &Row, run: Lines, front: Lines) -> Lines {
        members(front).fold(0, |pivots, column| match self.anchor(row[column]) {
            anchor if self.runs[self.start(anchor)] == 1 << anchor => pivots,
            anchor if run & 1 << anchor != 0 => pivots | 1 << column,
            anchor => pivots | 1 << anchor,
        })
    }

    /// Settles what the board left open: the order of tied columns, and absent digits' labels.
    fn finish(mut self, shape: BoxShape) -> Transform {
        let mut columns = identity();
        for (position, column) in columns.iter_mut().enumerate().take(shape.side()) {
            *column = self.runs[position].trailing_zeros() as u8;
            self.promote(usize::from(*column));
        }
        let digits = identity().map(|digit| {
            if self.label(digit) == UNMET {
                self.fix(digit);
            }
            self.label(digit)
        });
        Transform { transposes: self.transposes, rows: self.rows, columns, digits }
    }
}

/// A digit that two columns of `run` share. A run has at most three, so there is at most one.
fn repeated(row: &Row, run: Lines) -> Option<u8> {
    let mut seen: u16 = 0;
    members(run).map(|column| row[column]).find(|&digit| {
        let again = seen & 1 << digit != 0;
        seen |= 1 << digit;
        again
    })
}

/// The least next row so far, and the candidates that make it.
struct Level {
    side: usize,
    /// Four bits a cell, the first cell highest, so that rows compare as numbers.
    least: u64,
    candidates: Vec<Candidate>,
}

impl Level {
    /// Arranges `row` from `position` on, after the cells in `prefix`, in each way that may be least.
    fn extend(
        &mut self,
        candidate: &mut Candidate,
        row: &Row,
        mut position: usize,
        mut prefix: u64,
    ) {
        while position < self.side {
            let run = candidate.runs[position];
            let (label, front) = candidate.front(row, run);
            let shown = label.min(candidate.next_label);
            if self.is_beaten(prefix << 4 | u64::from(shown), position + 1) {
                return;
            }
            if label == UNMET {
                if let Some(digit) = repeated(row, run) {
                    candidate.fix(digit);
                    continue;
                }
                members(run).for_each(|column| candidate.moor(row[column], column));
                for _ in members(run) {
                    prefix = prefix << 4 | u64::from(candidate.next_label);
                    candidate.next_label += 1;
                    position += 1;
                }
                continue;
            }
            let pivots = candidate.pivots(row, run, front);
            if pivots != 0 {
                for pivot in members(pivots) {
                    let mut branch = *candidate;
                    branch.promote(pivot);
                    self.extend(&mut branch, row, position, prefix);
                }
                return;
            }
            let start = position;
            for _ in members(front) {
                prefix = prefix << 4 | u64::from(label);
                position += 1;
            }
            candidate.split(start, front, position - start);
        }
        if prefix < self.least {
            self.least = prefix;
            self.candidates.clear();
        }
        if prefix == self.least {
            self.candidates.push(*candidate);
        }
    }

    /// Whether a row whose first `length` cells are `prefix` is above the least.
    fn is_beaten(&self, prefix: u64, length: usize) -> bool {
        prefix > self.least >> (4 * (self.side - length))
    }
}

/// An element that takes `grid` to its least image.
pub(super) fn least_transform(shape: BoxShape, grid: &Grid) -> Transform {
    const ORDERS_OF_TWO: &[&[u8]] = &[&[0, 1], &[1, 0]];
    const ORDERS_OF_THREE: &[&[u8]] =
        &[&[0, 1, 2], &[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0]];
    // There are as many stacks as a band has rows.
    let stack_orders = if shape.height() == 2 { ORDERS_OF_TWO } else { ORDERS_OF_THREE };
    let flips: &[bool] = if shape.is_square() { &[false, true] } else { &[false] };
    let views = [*grid, transposed(grid)].map(|grid| View::new(shape, grid));

    let starts = flips.iter().cartesian_product(stack_orders);
    let mut parents = starts.map(|(&flip, order)| Candidate::new(shape, flip, order)).collect_vec();
    let mut level = Level { side: shape.side(), least: 0, candidates: Vec::with_capacity(64) };
    let mut shortlist = Vec::with_capacity(64);
    for depth in 0..shape.side() {
        // The least row opens with the most blanks, which is far cheaper to find than its labels.
        let mut most = 0;
        for (index, parent) in parents.iter().enumerate() {
            let view = &views[usize::from(parent.transposes)];
            let rows = members(parent.next_rows(shape, depth));
            for row in rows.filter(|&row| view.waits_for[row] & !parent.placed == 0) {
                let blanks = parent.leading_blanks(view.clues[row]);
                if blanks > most {
                    most = blanks;
                    shortlist.clear();
                }
                if blanks == most {
                    shortlist.push((index, row));
                }
            }
        }
        level.least = u64::MAX;
        level.candidates.clear();
        for (index, row) in shortlist.drain(..) {
            let mut child = parents[index];
            child.placed |= 1 << row;
            child.rows[depth] = row as u8;
            let cells = &views[usize::from(child.transposes)].grid[row];
            level.extend(&mut child, cells, 0, 0);
        }
        std::mem::swap(&mut parents, &mut level.candidates);
    }
    // Some row can always come next, so a candidate is left; all of them give the same image.
    parents[0].finish(shape)
}
