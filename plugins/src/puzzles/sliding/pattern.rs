//! A pattern table: for each placement of a few tiles, the fewest steps of those tiles that take
//! them home.
//!
//! The other tiles move for nothing, so the blank roams freely in its region: the cells that it
//! reaches without moving one of the pattern. A breadth-first search visits each pair of a
//! placement and a region once, and holds sets of cells as the bits of a word.

use std::iter::{repeat_with, successors};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use orbitry_engine::{Cache, Control, Fingerprint, Stop, Table};
use rayon::prelude::*;

use super::{BLANK, Board, Tiles};

/// The most cells on a board that has tables.
pub(super) const MAX_CELLS: usize = u64::BITS as usize;
/// A table with fewer entries is built in a few milliseconds, and is not worth a file.
const CACHED_ENTRIES: usize = 1 << 20;
/// Two allowances for the layers of a search, of which the lesser is enough.
const LAYER_BYTES_AN_ENTRY: usize = 4;
const LAYER_BYTES_A_PLACEMENT: usize = 12;
/// The nodes that a thread expands between looks at the clock.
const BATCH: usize = 1 << 12;

/// The table of some tiles, at a byte an entry.
///
/// The cells of the tiles are the digits of the index. That wastes the entries in which two tiles
/// share a cell, but spares every look-up a ranking.
pub(super) struct Pattern {
    /// Each tile, and the place value of its digit.
    digits: Vec<(u8, u32)>,
    steps: Table,
}

impl Pattern {
    /// The table of `tiles`, from the cache if it is there.
    pub(super) fn new(
        board: &Board,
        goal: &Tiles,
        tiles: &[u16],
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let cache = cache.filter(|_| is_worth_keeping(board, tiles));
        if let Some(own) = cache.and_then(|cache| Self::load(board, goal, tiles, cache, control)) {
            return Ok(own);
        }
        let digits = digits(board, tiles);
        let names = tiles.iter().join(" ");
        let title = format!("sliding:{}x{}, tiles {names}", board.rows, board.columns);
        let steps = Search::new(board, &digits).run(goal, &title, control)?;
        let store =
            |cache: &Cache| cache.store(fingerprint(board, goal), &recipe(tiles), &title, &steps);
        if let Some(Err(error)) = cache.map(store) {
            control.warn(&format!("the table could not be kept: {error}"));
        }
        Ok(Self { digits, steps: steps.into() })
    }

    /// The same, only if it is there.
    pub(super) fn load(
        board: &Board,
        goal: &Tiles,
        tiles: &[u16],
        cache: &Cache,
        control: &Control,
    ) -> Option<Self> {
        let steps = cache.load(fingerprint(board, goal), &recipe(tiles), control)?;
        Some(Self { digits: digits(board, tiles), steps })
    }

    /// What `tile` adds to the index when it is in `cell`.
    pub(super) fn term(&self, cell: usize, tile: u16) -> u32 {
        let digit = self.digits.iter().find(|&&(own, _)| u16::from(own) == tile);
        digit.map_or(0, |&(_, place)| cell as u32 * place)
    }

    /// Reads the entry at the sum of the [terms](Self::term) of all the cells.
    #[inline]
    pub(super) fn steps(&self) -> impl Fn(u32) -> u32 {
        let words: &[u64] = &self.steps;
        move |index| (words[index as usize / 8] >> (index % 8 * 8) & 0xff) as u32
    }
}

/// Whether the table of `tiles` is large enough to have a file.
pub(super) fn is_worth_keeping(board: &Board, tiles: &[u16]) -> bool {
    entries(board, tiles.len()) >= CACHED_ENTRIES
}

fn digits(board: &Board, tiles: &[u16]) -> Vec<(u8, u32)> {
    let places = successors(Some(1), |place| Some(place * board.cells() as u32));
    tiles.iter().map(|&tile| tile as u8).zip(places).collect()
}

fn recipe(tiles: &[u16]) -> Vec<u64> {
    tiles.iter().map(|&tile| tile.into()).collect()
}

/// Stands for all that a table depends on, its tiles apart. The moves in force are not among it.
pub(super) fn fingerprint(board: &Board, goal: &Tiles) -> Fingerprint {
    let sides = [board.rows, board.columns].map(|side| side as u64);
    Fingerprint::named("sliding", sides.into_iter().chain(goal.iter().map(|&tile| tile.into())))
}

/// The length of a table of this many tiles.
pub(super) fn entries(board: &Board, tiles: usize) -> usize {
    board.cells().saturating_pow(tiles as u32)
}

/// The bytes that building such a table takes besides the table: a set of cells for each entry,
/// and an allowance for two layers of nodes.
pub(super) fn scratch(board: &Board, tiles: usize) -> usize {
    let entries = entries(board, tiles);
    let seen = entries.saturating_mul(board.cells().next_power_of_two().div_ceil(8));
    let layers = entries.saturating_mul(LAYER_BYTES_AN_ENTRY);
    let sparse_layers = placements(board, tiles).saturating_mul(LAYER_BYTES_A_PLACEMENT);
    seen.saturating_add(layers.min(sparse_layers))
}

/// The entries in which no two tiles share a cell.
fn placements(board: &Board, tiles: usize) -> usize {
    (0..tiles).map(|placed| board.cells() - placed).fold(1, usize::saturating_mul)
}

/// A placement, and the region of the blank.
#[derive(Clone, Copy)]
struct Node {
    index: u32,
    region: u64,
}

struct Search<'a> {
    board: &'a Board,
    digits: &'a [(u8, u32)],
    /// Every cell, and those that are not in the last column.
    all: u64,
    inner: u64,
    /// The cells next to each cell.
    neighbours: Vec<u64>,
    /// For each placement, in `width` bits, the cells where the blank has been.
    seen: Vec<AtomicU64>,
    width: usize,
    steps: Vec<AtomicU64>,
}

impl<'a> Search<'a> {
    fn new(board: &'a Board, digits: &'a [(u8, u32)]) -> Self {
        let cells = 0..board.cells();
        let set = |has: &dyn Fn(usize) -> bool| {
            cells.clone().filter(|&cell| has(cell)).map(|cell| 1u64 << cell).sum()
        };
        let zeros = |width: usize| {
            let words = (entries(board, digits.len()) * width).div_ceil(64);
            repeat_with(AtomicU64::default).take(words).collect()
        };
        let width = board.cells().next_power_of_two();
        Self {
            board,
            digits,
            all: set(&|_| true),
            inner: set(&|cell| (cell + 1) % board.columns != 0),
            neighbours: cells.clone().map(|a| set(&|b| board.distance(a, b) == 1)).collect(),
            seen: zeros(width),
            width,
            steps: zeros(8),
        }
    }

    fn run(self, goal: &Tiles, stage: &str, control: &Control) -> Result<Vec<u64>, Stop> {
        let home = |tile: u16| goal.iter().take_while(|&&other| other != tile).count() as u32;
        let index = self.digits.iter().map(|&(tile, place)| home(tile.into()) * place).sum();
        let free = self.digits.iter().fold(self.all, |free, d| free ^ 1 << home(d.0.into()));
        let mut layer = vec![Vec::from_iter(self.visit(index, home(BLANK), free, 0))];

        let total = placements(self.board, self.digits.len()) as u64;
        let mut depth = 0u8;
        let mut done = 0;
        while !layer.is_empty() {
            // Entries that would pass a byte stay at its top, which is still a lower bound.
            depth = depth.saturating_add(1);
            // A placement with several regions counts several times, so this runs a little ahead.
            done += layer.iter().map(|nodes| nodes.len() as u64).sum::<u64>();
            let batches = layer.par_iter().flat_map(|nodes| nodes.par_chunks(BATCH));
            let expand = |nodes| control.check().map(|()| self.expand(nodes, depth));
            layer = batches.map(expand).collect::<Result<_, Stop>>()?;
            layer.retain(|nodes| !nodes.is_empty());
            control.progress(stage, if layer.is_empty() { total } else { done.min(total) }, total);
        }
        Ok(self.steps.into_iter().map(AtomicU64::into_inner).collect())
    }

    /// The new nodes that one step of a tile makes of `nodes`.
    fn expand(&self, nodes: &[Node], depth: u8) -> Vec<Node> {
        let mut children = Vec::new();
        let base = self.board.cells() as u32;
        let cells = &mut [0; MAX_CELLS][..self.digits.len()];
        for &Node { index, region } in nodes {
            let mut rest = index;
            let mut free = self.all;
            for cell in &mut *cells {
                (*cell, rest) = (rest % base, rest / base);
                free ^= 1 << *cell;
            }
            for (&from, &(_, place)) in cells.iter().zip(self.digits) {
                let mut targets = self.neighbours[from as usize] & region;
                while targets != 0 {
                    let to = targets.trailing_zeros();
                    targets &= targets - 1;
                    let child = index - from * place + to * place;
                    children.extend(self.visit(child, from, free ^ 1 << from ^ 1 << to, depth));
                }
            }
        }
        children.shrink_to_fit();
        children
    }

    /// Marks a node, and gives it back unless some thread has marked it before.
    #[inline]
    fn visit(&self, index: u32, blank: u32, free: u64, depth: u8) -> Option<Node> {
        let entry = index as usize;
        let bit = index as usize * self.width;
        let seen = &self.seen[bit / 64];
        let shift = bit % 64;
        if seen.load(Relaxed) >> shift & 1 << blank != 0 {
            return None;
        }
        let region = self.region(blank, free);
        let before = seen.fetch_or(region << shift, Relaxed) >> shift & self.all;
        if before == 0 {
            self.steps[entry / 8].fetch_or(u64::from(depth) << (entry % 8 * 8), Relaxed);
        }
        (before & region == 0).then_some(Node { index, region })
    }

    /// The `free` cells that are connected to the blank.
    #[inline]
    fn region(&self, blank: u32, free: u64) -> u64 {
        let mut region = 1u64 << blank;
        let row = self.board.columns as u32;
        loop {
            let across = (region & self.inner) << 1 | region >> 1 & self.inner;
            let along = region.unbounded_shl(row) | region.unbounded_shr(row);
            let grown = region | (across | along) & free;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use hashbrown::HashSet;
    use orbitry_engine::Action;

    use super::super::blank;
    use super::*;

    /// The twin moves the blank one cell at a time, on a board whose other tiles are all alike.
    #[test]
    fn tables_agree_with_a_plain_search() {
        const OTHER: u16 = u16::MAX;
        let cases: [(_, _, &[u16]); 5] = [
            (3, 3, &[1, 2, 4, 5]),
            (2, 5, &[9, 3, 1]),
            (5, 4, &[2, 7]),
            (8, 8, &[63]),
            (1, 64, &[5, 6]),
        ];
        for (rows, columns, tiles) in cases {
            let board = Board::new(rows, columns).unwrap();
            let goal = board.goal();
            let pattern = Pattern::new(&board, &goal, tiles, None, &Control::default()).unwrap();
            let coarsen =
                |&tile: &u16| if tile == BLANK || tiles.contains(&tile) { tile } else { OTHER };
            let mut queue = VecDeque::from([(goal.iter().map(coarsen).collect::<Tiles>(), 0)]);
            let mut states = HashSet::new();
            let mut placements = HashSet::new();
            while let Some((state, steps)) = queue.pop_front() {
                if !states.insert(state.clone()) {
                    continue;
                }
                let index = state.iter().enumerate().map(|(cell, &t)| pattern.term(cell, t)).sum();
                assert!(!placements.insert(index) || pattern.steps()(index) == steps, "{state:?}");
                for next in board.moves().searched().iter().filter_map(|&m| board.apply(&state, m))
                {
                    match next[blank(&state)] {
                        OTHER => queue.push_front((next, steps)),
                        _ => queue.push_back((next, steps + 1)),
                    }
                }
            }
        }
    }
}
