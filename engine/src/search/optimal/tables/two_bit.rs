//! The distances of a product's abstract states, at two bits an entry.
//!
//! Nearly all states lie at a few distances, so an entry tells only these apart: the last distance
//! that was searched, the one before, anything nearer, and anything farther. A cache line holds 252
//! entries, and in its last byte the least distance among them, which stands for those that are
//! nearer. In a table of depth 10, and a line whose least distance is 7:
//!
//! | Distance | 7, 8 | 9 | 10 | 11 or more |
//! |---|---|---|---|---|
//! | Code | `10` | `11` | `01` | `00` |
//! | Bound | 7 | 9 | 10 | 11 |
//!
//! The same four codes drive the breadth-first search that fills the table in place: each round ages
//! the codes by one, and gives `01` to the neighbours of `11` that are still `00`.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::index::{Place, Product};
use crate::packed::{Buffer, prefetch};
use crate::search::optimal::children::retain;
use crate::{Control, Stop, Table};

/// Not counting the last byte of each line.
pub(super) const ENTRIES_A_BYTE: usize = 4;
const WORD_ENTRIES: usize = 32;
const LINE_WORDS: usize = 8;
const LINE_ENTRIES: usize = 252;
/// The last byte of a line is one more than its least distance, or zero.
const LEAST_SHIFT: u32 = 56;
const MAX_DEPTH: usize = u8::MAX as usize - 1;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

const FARTHER: u64 = 0b00;
const LAST: u64 = 0b01;
const BEFORE_LAST: u64 = 0b11;

/// The lines that are scanned together.
const CHUNK_LINES: usize = 64;
/// The parents that are expanded together, which keeps each move's writes to one row, and so in cache.
const BATCH_PARENTS: usize = 1 << 15;
/// The entries that are tested together, with a bit of a word for each.
const GROUP: usize = 64;
/// The search stops when it has seen this share of the entries, since a deeper one would prune little,
const ENOUGH_SEEN: f64 = 0.15;
/// or when a deeper one would leave this share with only their line's least distance.
const ENOUGH_NEARER: f64 = 0.02;

pub(super) struct Distances {
    /// The lines, row by row, and a last line that ends with the depth.
    pub(super) words: Table,
    /// The last distance that was searched.
    pub(super) depth: usize,
    row_lines: usize,
}

/// Where an entry is: the position of its low bit in the table.
#[derive(Clone, Copy)]
struct Address(u64);

impl Address {
    #[inline(always)]
    fn new(row_lines: usize, row: usize, column: usize) -> Self {
        let line = row * row_lines + column / LINE_ENTRIES;
        Self((line * LINE_WORDS * 64 + column % LINE_ENTRIES * 2) as u64)
    }

    #[inline(always)]
    fn word(self) -> usize {
        (self.0 / 64) as usize
    }

    #[inline(always)]
    fn shift(self) -> u64 {
        self.0 % 64
    }
}

impl Distances {
    /// The size of the table over `index`.
    pub(super) fn bytes(index: &Product) -> usize {
        let lines = index.rows().saturating_mul(row_lines(index));
        lines.saturating_add(1).saturating_mul(LINE_WORDS * 8)
    }

    /// From the words of a table that was filled over the same index.
    pub(super) fn new(index: &Product, words: Table) -> Self {
        let depth = words.last().map_or(0, |&depth| depth as usize);
        Self { words, depth, row_lines: row_lines(index) }
    }

    pub(super) fn fill(index: &Product, control: &Control) -> Result<Self, Stop> {
        let entries = (index.rows() * index.columns()) as f64;
        let mut buffer = Buffer::zeroed(Self::bytes(index) / 8)?;
        let end = buffer.len() - LINE_WORDS;
        buffer[0] = LAST;
        let mut depth = 0;
        let mut nearer = 0;
        loop {
            let last = mark(&mut buffer[..end], depth);
            let enough = (nearer + last) as f64 >= entries * ENOUGH_SEEN
                || nearer as f64 >= entries * ENOUGH_NEARER;
            if enough || last == 0 || depth == MAX_DEPTH {
                break;
            }
            nearer += last;
            depth += 1;
            age(&mut buffer[..end]);
            expand(index, &buffer.atomic()[..end], last, depth, control)?;
        }
        buffer[end + LINE_WORDS - 1] = depth as u64;
        Ok(Self::new(index, buffer.into()))
    }

    /// Keeps those of `alive` that `pass` with their lower bounds. Each has one of `places`.
    #[inline(always)]
    pub(super) fn retain(
        &self,
        alive: &mut Vec<u32>,
        addresses: &mut Vec<u64>,
        places: &[Place],
        mut passes: impl FnMut(u32, usize) -> bool,
    ) {
        let words = &self.words[..];
        addresses.clear();
        addresses.extend(
            places.iter().map(|own| Address::new(self.row_lines, own.row.into(), own.column).0),
        );
        let beyond = [self.depth + 1, self.depth, 0, self.depth.max(1) - 1];
        // A prefetch holds up the pipeline until its page is found, so only in a loop this short do
        // many of those waits overlap.
        addresses.iter().for_each(|&address| prefetch(&words[Address(address).word()]));
        retain(alive, |at, child| {
            let address = Address(addresses[at]);
            let least = (words[address.word() | (LINE_WORDS - 1)] >> LEAST_SHIFT).saturating_sub(1);
            let code = words[address.word()] >> address.shift() & 3;
            passes(child, beyond[code as usize].max(least as usize))
        });
    }
}

fn row_lines(index: &Product) -> usize {
    index.columns().div_ceil(LINE_ENTRIES)
}

/// The low bits of those entries of the word at `at` that have `code`.
#[inline(always)]
fn with_code(at: usize, word: u64, code: u64) -> u64 {
    let differs = word ^ (code * LOW_BITS);
    let entries = if at % LINE_WORDS == LINE_WORDS - 1 { (1 << LEAST_SHIFT) - 1 } else { !0 };
    !(differs | differs >> 1) & entries & LOW_BITS
}

/// Counts the entries at the last distance, and records it in the lines that had none nearer.
fn mark(table: &mut [u64], depth: usize) -> usize {
    let mark = |line: &mut [u64; LINE_WORDS]| {
        let last = std::array::from_fn::<_, LINE_WORDS, _>(|at| with_code(at, line[at], LAST));
        if last == [0; LINE_WORDS] {
            return 0;
        } else if line[LINE_WORDS - 1] >> LEAST_SHIFT == 0 {
            line[LINE_WORDS - 1] |= (depth as u64 + 1) << LEAST_SHIFT;
        }
        last.iter().map(|bits| bits.count_ones() as usize).sum()
    };
    table.as_chunks_mut().0.par_iter_mut().with_min_len(CHUNK_LINES).map(mark).sum()
}

/// Makes room for another distance: the last becomes the one before, and that becomes nearer.
fn age(table: &mut [u64]) {
    let lines = table.as_chunks_mut::<LINE_WORDS>().0.par_iter_mut().with_min_len(CHUNK_LINES);
    lines.filter(|line| line[LINE_WORDS - 1] != 0).for_each(|line| {
        for (at, word) in line.iter_mut().enumerate() {
            *word ^= with_code(at, *word, LAST) << 1 | with_code(at, *word, BEFORE_LAST);
        }
    });
}

/// Finds the entries at `depth` from the `parents` that lie one nearer.
fn expand(
    index: &Product,
    table: &[AtomicU64],
    parents: usize,
    depth: usize,
    control: &Control,
) -> Result<(), Stop> {
    let stage = format!("pruning table, depth {depth}");
    let done = AtomicUsize::new(0);
    let row_lines = row_lines(index);
    table.par_chunks(row_lines * LINE_WORDS).enumerate().try_for_each(|(row, words)| {
        let mut columns = Vec::new();
        let mut children = Vec::new();
        let mut chunks = words.chunks(CHUNK_LINES * LINE_WORDS).enumerate();
        while let Some((at, chunk)) = chunks.next() {
            push_parents(chunk, at * CHUNK_LINES, &mut columns);
            if columns.len() >= BATCH_PARENTS || (chunks.len() == 0 && !columns.is_empty()) {
                control.check()?;
                let values = index.split(row, &columns);
                for m in 0..index.moves() {
                    index.step(row, m, &values, &mut children, |row, to| {
                        discover(table, row_lines, row, to);
                    });
                }
                let done = done.fetch_add(columns.len(), Relaxed);
                control.progress(&stage, done as u64, parents as u64);
                columns.clear();
            }
        }
        Ok(())
    })
}

/// Appends the columns at the distance before the last, in a chunk that starts at a row's `first_line`.
fn push_parents(chunk: &[AtomicU64], first_line: usize, columns: &mut Vec<usize>) {
    for (at, word) in chunk.iter().enumerate() {
        let first = (first_line + at / LINE_WORDS) * LINE_ENTRIES + at % LINE_WORDS * WORD_ENTRIES;
        let mut bits = with_code(at, word.load(Relaxed), BEFORE_LAST);
        while bits != 0 {
            columns.push(first + bits.trailing_zeros() as usize / 2);
            bits &= bits - 1;
        }
    }
}

/// Gives the last distance to those of a row's `columns` that have none.
///
/// No branch could foresee which they are, so one loop tests a group of them, and another writes.
fn discover(table: &[AtomicU64], row_lines: usize, row: usize, columns: &[u64]) {
    let words = &table[row * row_lines * LINE_WORDS..][..row_lines * LINE_WORDS];
    let mut addresses = [Address(0); GROUP];
    for columns in columns.chunks(GROUP) {
        let mut new = 0u64;
        for (at, (address, &column)) in addresses.iter_mut().zip(columns).enumerate() {
            *address = Address::new(row_lines, 0, column as usize);
            let code = words[address.word()].load(Relaxed) >> address.shift() & 3;
            new |= u64::from(code == FARTHER) << at;
        }
        while new != 0 {
            let address = addresses[new.trailing_zeros() as usize];
            // If another thread has come first, the code is already this.
            words[address.word()].fetch_or(LAST << address.shift(), Relaxed);
            new &= new - 1;
        }
    }
}
