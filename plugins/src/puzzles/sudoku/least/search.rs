//! The search for a least image, a row at a time.
//!
//! After k rows the search holds every way of making the least first k rows, and extends each by
//! each line that may come next. Three things keep those ways few:
//!
//! - Labels are never searched for. In a least image the digits first appear in the order 1, 2, 3.
//! - Columns of a stack that agree on the rows so far stay *tied*, in no order, and the next row
//!   sorts them. The search branches only where tied columns bring different new digits.
//! - Equal lines of a band, and bands with the same lines, are taken in one order only.
//!
//! A line is one vector, so relabelling it and sorting its stacks takes a few byte shuffles and no
//! branch. The search does not assume that the clues obey the rules of Sudoku, but where they do it
//! is spared most of the ways to begin.

use std::array::from_fn;
use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x16};
use smallvec::SmallVec;

use super::lines::{COLUMNS, Lanes, LineSet, Lines, span};
use super::pairs::LeastPairs;
use super::stacks::Stacks;
use super::{Found, Least};
use crate::puzzles::sudoku::board::{Board, BoxShape, MAX_SIDE, members};
use crate::puzzles::sudoku::group::{Transform, identity};

// A cell is sorted as one byte: two bits for its column's rank in the stack by the rows so far,
// four for its label, and two for where in the stack it stood.
const RANK: u8 = 0b1100_0000;
const LABEL: u8 = 0b0011_1100;
const PLACE: u8 = 0b0000_0011;

/// The label 1. Labels are kept in their place in that byte.
const ONE: u8 = 0b0000_0100;

/// The label of a digit not met yet. It is above every other, as the label to come will be.
const UNMET: u8 = LABEL;

/// One way of making the first rows of the image.
#[derive(Clone, Copy)]
struct Candidate<S: Simd> {
    /// Where each column comes from.
    columns: u8x16<S>,
    /// The label of each digit.
    labels: u8x16<S>,
    /// Where each row so far comes from, in five bits each with the latest lowest.
    rows: u64,
    /// The lines that are left, and those of them that may come next.
    left: LineSet,
    next: LineSet,
}

/// Only boards with very many ties, such as nearly full or highly symmetric ones, need the heap.
type Candidates<S> = SmallVec<[Candidate<S>; 64]>;

struct Search<'a, S: Simd> {
    simd: S,
    shape: BoxShape,
    stacks: Stacks<S>,
    lines: &'a Lines<S>,
    /// The ranks of the columns and the next label. They follow from the rows of the image so far,
    /// and so are the same for all candidates.
    ranks: u8x16<S>,
    next_label: u8,
    /// The least next row yet seen, and its [`key`].
    row: u8x16<S>,
    least: u64,
    /// Labellings of one row that are yet to be completed, each with its next label.
    pending: SmallVec<[(u8x16<S>, u8); 32]>,
}

/// A number that orders rows of labels.
#[inline(always)]
fn key<S: Simd>(row: u8x16<S>) -> u64 {
    let bytes = u128::from_le_bytes(row.to_array());
    (bytes as u64).swap_bytes() << 2 | (bytes >> 66) as u64
}

impl<S: Simd> Search<'_, S> {
    #[inline(always)]
    fn load(&self, lanes: &Lanes) -> u8x16<S> {
        u8x16::load_array_ref(self.simd, lanes)
    }

    /// Nothing is decided but the `columns`, and that `line` comes first.
    #[inline(always)]
    fn start(&self, columns: u8x16<S>, line: usize) -> Candidate<S> {
        let labels = self.labelled(u8x16::splat(self.simd, UNMET), 0, 0);
        let left = self.lines.all & span(line & COLUMNS, COLUMNS);
        Candidate { columns, labels, rows: 0, left, next: left }
    }

    /// Makes `line` the next row. Its band must be finished before another is begun.
    #[inline(always)]
    fn place(&self, candidate: &mut Candidate<S>, line: usize) {
        candidate.rows = candidate.rows << 5 | line as u64;
        candidate.left &= !(1 << line);
        let rest = candidate.left & self.lines.bands[line % COLUMNS];
        candidate.next = select_unpredictable(rest == 0, candidate.left, rest);
    }

    /// The bytes for a row of `digits`, in ascending order within each stack.
    #[inline(always)]
    fn sorted(&self, digits: u8x16<S>, labels: u8x16<S>) -> u8x16<S> {
        self.stacks.sort(labels.swizzle_dyn(digits) | (self.ranks | self.stacks.place))
    }

    /// Arranges and labels `line` after `parent` in each way that may make the least row, and
    /// leaves in `children` those that tie with the least so far.
    #[inline(always)]
    fn extend(&mut self, parent: &Candidate<S>, line: usize, children: &mut Candidates<S>) {
        let unsorted = self.lines.cells[line].swizzle_dyn(parent.columns);
        let conflicts = self.lines.conflicting >> line & 1 != 0;
        let mut child = *parent;
        self.place(&mut child, line);
        let mut branch = Some((parent.labels, self.next_label));
        while let Some((mut labels, mut next_label)) = branch.take().or_else(|| self.pending.pop())
        {
            let sorted = self.sorted(unsorted, labels);
            // No new digit will have less than the next label.
            if key((sorted & LABEL).min(next_label)) > self.least {
                continue;
            }
            let order = (sorted & PLACE) + self.stacks.first;
            let digits = unsorted.swizzle_dyn(order);
            let tied = self.stacks.ties(sorted & (RANK | LABEL));
            let unmet = (sorted & LABEL).simd_eq(UNMET).to_bitmask() as u32;
            // A digit that may come again in the line is labelled alone, and the line sorted anew.
            let batch = if conflicts { unmet & unmet.wrapping_neg() } else { unmet };
            for position in members(batch) {
                // Any other digit that is tied with this one could take the label in its place.
                let mut rival = position;
                while tied >> rival & 1 != 0 {
                    rival += 1;
                    if digits[rival] != digits[position] && digits[rival] != digits[rival - 1] {
                        let labels = self.labelled(labels, digits[rival], next_label);
                        self.pending.push((labels, next_label + ONE));
                    }
                }
                labels = self.labelled(labels, digits[position], next_label);
                next_label += ONE;
            }
            if batch != unmet {
                branch = Some((labels, next_label));
                continue;
            }
            let row = labels.swizzle_dyn(digits);
            if key(row) < self.least {
                (self.row, self.least) = (row, key(row));
                children.clear();
            }
            if key(row) == self.least {
                children.push(Candidate {
                    columns: parent.columns.swizzle_dyn(order),
                    labels,
                    ..child
                });
            }
        }
    }

    /// `labels`, with `label` for `digit`.
    #[inline(always)]
    fn labelled(&self, labels: u8x16<S>, digit: u8, label: u8) -> u8x16<S> {
        self.load(&identity()).simd_eq(digit).select(u8x16::splat(self.simd, label), labels)
    }

    /// Takes the least row seen as the next of the image, and returns its cells.
    #[inline(always)]
    fn accept(&mut self) -> [u8; MAX_SIDE] {
        self.ranks = self.stacks.ranks(self.ranks | self.row) << 6;
        self.next_label = self.next_label.max(self.row.reduce_max() + ONE);
        self.least = u64::MAX;
        let cells = (self.row >> 2).to_array();
        from_fn(|i| cells[i])
    }

    /// Finds every way to make the least first row.
    #[inline(always)]
    fn open(&mut self, candidates: &mut Candidates<S>) {
        let lines = self.lines;
        let is_plain = self.shape == BoxShape::NINE && lines.conflicting == 0;
        if is_plain
            && lines.are_full()
            && let Some(pairs) = LeastPairs::new(self.simd, lines)
        {
            return self.open_full_grid(&pairs, candidates);
        }
        let firsts = if is_plain { lines.sparsest(self.simd) } else { [lines.all; 6] };
        // There are as many stacks as a band has rows.
        let orders = if self.shape.height() == 2 { 2 } else { 6 };
        for (order, firsts) in firsts.into_iter().enumerate().take(orders) {
            for line in members(firsts).filter(|&line| lines.waits_for[line] == 0) {
                self.extend(&self.start(self.stacks.columns(order), line), line, candidates);
            }
        }
    }

    /// Finds only those ways that lead to the least second row as well.
    #[inline(always)]
    fn open_full_grid(&mut self, least: &LeastPairs, candidates: &mut Candidates<S>) {
        self.row = self.load(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0, 0]) * ONE;
        for &(first, second, arrangement) in least.pairs() {
            for more in least.centraliser {
                let columns = self.load(arrangement).swizzle_dyn(self.load(more));
                let mut candidate = self.start(columns, first);
                let digits = self.lines.cells[first].swizzle_dyn(columns);
                for i in 0..MAX_SIDE {
                    candidate.labels = self.labelled(candidate.labels, digits[i], self.row[i]);
                }
                self.place(&mut candidate, first);
                candidates.push(Candidate { next: 1 << second, ..candidate });
            }
        }
    }

    /// Finds every way to make the least next row. Which line wins cannot be predicted, so they are
    /// first sifted with no branch on their keys.
    #[inline(always)]
    fn advance(&mut self, parents: &[Candidate<S>], children: &mut Candidates<S>) {
        let lines = self.lines;
        // Without conflicts a line's new digits all differ, so rows compare before labelling.
        let mask = if lines.conflicting == 0 { u64::MAX } else { 0 };
        let mut least = u64::MAX;
        children.clear();
        // At most six lines may come next, so the choices of a chunk fit the bits of a word.
        for parents in parents.chunks(5) {
            let mut choices = [(0, 0); 32];
            let mut count = 0;
            let mut best = 0;
            for (index, parent) in (0u8..).zip(parents) {
                for line in members(parent.next) {
                    if lines.waits_for[line] & parent.left != 0 {
                        continue;
                    }
                    let digits = lines.cells[line].swizzle_dyn(parent.columns);
                    let key = key(self.sorted(digits, parent.labels) & LABEL) & mask;
                    best = select_unpredictable(key < least, 0, best);
                    best |= u32::from(key <= least) << count;
                    least = least.min(key);
                    choices[count] = (index, line as u8);
                    count += 1;
                }
            }
            for (index, line) in members(best).map(|choice| choices[choice]) {
                self.extend(&parents[usize::from(index)], line.into(), children);
            }
        }
    }
}

/// What is kept of a [`Candidate`].
pub(super) struct Way {
    rows: u64,
    columns: Lanes,
    labels: Lanes,
}

impl Way {
    /// The element that goes this way, with the last labels for the digits that are absent.
    pub(super) fn transform(&self, shape: BoxShape) -> Transform {
        let mut rows: [u8; MAX_SIDE] = identity();
        for (age, row) in rows[..shape.side()].iter_mut().rev().enumerate() {
            *row = (self.rows >> (5 * age)) as u8 % COLUMNS as u8;
        }
        let mut last = self.labels[1..].iter().filter(|&&label| label != UNMET).count() as u8;
        let digits = from_fn(|digit| match self.labels[digit] {
            UNMET => {
                last += 1;
                last
            }
            label => label / ONE,
        });
        let transposes = self.rows & COLUMNS as u64 != 0;
        Transform { transposes, rows, columns: from_fn(|i| self.columns[i]), digits }
    }
}

/// All of it is inlined, so that it is compiled for the instructions of `simd`.
#[inline(always)]
pub(super) fn search<S: Simd>(simd: S, shape: BoxShape, board: &Board) -> Least {
    let lines = Lines::new(simd, shape, &board.grid);
    let stacks = Stacks::new(simd, shape);
    let zero = u8x16::splat(simd, 0);
    let mut search = Search {
        simd,
        shape,
        stacks,
        lines: &lines,
        ranks: zero,
        next_label: ONE,
        row: zero,
        least: u64::MAX,
        pending: SmallVec::new(),
    };
    let mut parents = &mut Candidates::new();
    let mut children = &mut Candidates::new();
    let mut image = shape.empty();
    search.open(parents);
    image.grid[0] = search.accept();
    for row in &mut image.grid[1..shape.side()] {
        search.advance(parents, children);
        *row = search.accept();
        std::mem::swap(&mut parents, &mut children);
    }
    // Some line can always come next, so a candidate is left.
    let Candidate { rows, columns, labels, .. } = parents[0];
    let way = Way { rows, columns: columns.to_array(), labels: labels.to_array() };
    Least { shape, image, found: Found::ByRows { way, ways: parents.len() as u64 } }
}
