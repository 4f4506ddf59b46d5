//! Packs a vector into its key without making a state of it.
//!
//! A slot of the core may lie over several of the puzzle's, as a corner does over three stickers. Its
//! code is found by walking a trie with their entries, which for most puzzles is one table a slot.

use itertools::Itertools;

use super::{Entry, Vectors};
use crate::packed::Field;

/// The most branches in the tries: enough for two thousand distinct pieces.
const MAX_BRANCHES: usize = 1 << 22;
const ABSENT: u32 = u32::MAX;

/// The reading of one of the puzzle's slots.
struct Step {
    slot: usize,
    /// For the last under a slot of the core: where its code goes, and the root of the next trie.
    last: Option<(Field, u32)>,
}

pub(super) struct Encoder {
    steps: Vec<Step>,
    /// A node is the position of its branches, one for each entry. The last in a path holds a code.
    branches: Vec<u32>,
    /// The slots that have the goal's entry in every state.
    fixed: Vec<usize>,
}

impl Encoder {
    /// The encoder, unless its tries are too large, or the core's pieces cut across the puzzle's.
    pub(super) fn new(vectors: &Vectors) -> Option<Self> {
        let puzzle = &vectors.puzzle;
        let mut encoder = Self { steps: Vec::new(), branches: Vec::new(), fixed: Vec::new() };
        let mut is_fixed = vec![true; puzzle.size()];
        for slot in 0..puzzle.core().len() {
            let under = puzzle.core().cells(puzzle, slot, 0).map(|(own, _)| own).collect_vec();
            let root = encoder.node(vectors, *under.first()?)?;
            for code in 0..puzzle.core().part(slot).codes() {
                encoder.insert(vectors, root, slot, code)?;
            }
            under.iter().for_each(|&own| is_fixed[own] = false);
            encoder.steps.extend(under.into_iter().map(|slot| Step { slot, last: None }));
            let last = (puzzle.layout().field(slot), encoder.branches.len() as u32);
            encoder.steps.last_mut()?.last = Some(last);
        }
        encoder.fixed.extend(is_fixed.into_iter().positions(|own| own));
        Some(encoder)
    }

    /// A new node for the entries of one of the puzzle's slots.
    fn node(&mut self, vectors: &Vectors, slot: usize) -> Option<u32> {
        let node = self.branches.len();
        self.branches.resize(node + vectors.cells[vectors.puzzle.slots.set_of(slot)].len(), ABSENT);
        (self.branches.len() <= MAX_BRANCHES).then_some(node as u32)
    }

    /// Adds the path of `code` in a slot of the core, unless another code has the same.
    fn insert(&mut self, vectors: &Vectors, root: u32, slot: usize, code: u32) -> Option<()> {
        let mut cells = vectors.puzzle.core().cells(&vectors.puzzle, slot, code).peekable();
        let mut node = root;
        while let Some((own, cell)) = cells.next() {
            let branch = node as usize + vectors.entry(own, cell)? as usize;
            node = match (self.branches[branch], cells.peek()) {
                (ABSENT, Some(&(next, _))) => self.node(vectors, next)?,
                (ABSENT, None) => code,
                (known, Some(_)) => known,
                (_, None) => return None,
            };
            self.branches[branch] = node;
        }
        Some(())
    }

    /// Writes into a zeroed `key`, unless the vector has none.
    #[inline]
    pub(super) fn pack(&self, goal: &[Entry], vector: &[Entry], key: &mut [u64]) -> bool {
        let mut node = 0;
        for &Step { slot, last } in &self.steps {
            node = self.branches[node as usize + vector[slot] as usize];
            if node == ABSENT {
                return false;
            } else if let Some((field, root)) = last {
                field.put(key, std::mem::replace(&mut node, root));
            }
        }
        self.fixed.iter().all(|&slot| vector[slot] == goal[slot])
    }
}
