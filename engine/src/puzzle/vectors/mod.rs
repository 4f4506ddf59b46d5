//! States as vectors of small numbers, which is how arrays and learned models hold them.

mod encoder;

use std::sync::OnceLock;

use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use self::encoder::Encoder;
use super::state::Cell;
use super::{Piece, Puzzle, PuzzleError, State};
use crate::{Action, Fingerprint, Move, Moves, Packed};

/// What lies in a slot: `piece * twists + twist`, where `piece` is the place of its label among the
/// sorted labels that the goal has in that set, from 0. It is signed, so that differences are safe.
pub type Entry = i16;

/// An entry for each slot.
pub type Vector = SmallVec<[Entry; 32]>;

/// A puzzle that acts on [`Vector`]s. Its keys are the puzzle's own.
///
/// Only a vector that it has made or [checked](Self::check) may be given to it.
///
/// ```
/// use orbitry_engine::Action;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::{Motion, PieceSet, Puzzle, Vectors};
///
/// let turn = Motion::from(Cycles::new([0..3])?).twisting([(0, 1)]);
/// let coins = Puzzle::builder().set(PieceSet::new("coins", 3, 2)).generator("T", turn).build()?;
/// let vectors = Vectors::new(coins.clone())?;
/// let after = vectors.replay(&vectors.goal(), &coins.moves().parse("T")?).unwrap();
/// assert_eq!(after[..], [5, 0, 2]);
/// assert_eq!(coins.write_state(&vectors.state(&after)), "3+1 1 2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Vectors {
    puzzle: Puzzle,
    /// By set, the piece that each entry stands for.
    cells: Vec<Vec<Cell>>,
    goal: Vector,
    /// For the searched moves, each compiled when it is first made.
    compiled: HashMap<Move, OnceLock<Compiled>>,
    encoder: OnceLock<Option<Encoder>>,
}

/// What a move does to a vector.
struct Compiled {
    /// A slot, and the one that its piece comes from.
    shifts: Vec<[u16; 2]>,
    /// A slot, and the twist that its new piece gains.
    twists: Vec<[u16; 2]>,
}

impl Vectors {
    /// Numbers the pieces of `puzzle`. Pieces of one label whose twists count differently are numbered
    /// apart, the freest first.
    ///
    /// # Errors
    /// A set has more pairs of a piece and a twist than an [`Entry`] can number.
    pub fn new(puzzle: Puzzle) -> Result<Self, PuzzleError> {
        let mut cells = Vec::new();
        for (position, set) in puzzle.sets().iter().enumerate() {
            let pieces = puzzle.goal.cells[puzzle.slots.of_set(position)].iter();
            let pieces =
                pieces.map(|&cell| Cell { twist: 0, ..cell }).sorted().dedup().collect_vec();
            if pieces.len() * set.twists() - 1 > Entry::MAX as usize {
                let fault =
                    "has more than 32768 pairs of a piece and a twist, too many for vectors";
                return Err(PuzzleError::BadSet { name: set.name().to_owned(), fault });
            }
            let entries = pieces.into_iter().cartesian_product(0..set.twists() as u16);
            cells.push(entries.map(|(piece, twist)| piece.turned(twist)).collect());
        }
        let compiled = puzzle.moves.searched().iter().map(|&m| (m, OnceLock::new())).collect();
        let mut vectors =
            Self { puzzle, cells, goal: Vector::new(), compiled, encoder: OnceLock::new() };
        vectors.goal = vectors.vector(&vectors.puzzle.goal).expect("the pieces are the goal's");
        Ok(vectors)
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    #[inline]
    fn cell(&self, slot: usize, entry: Entry) -> Cell {
        self.cells[self.puzzle.slots.set_of(slot)][entry as usize]
    }

    fn entry(&self, slot: usize, cell: Cell) -> Option<Entry> {
        let cells = &self.cells[self.puzzle.slots.set_of(slot)];
        let first =
            cells.partition_point(|own| (own.label, own.period) < (cell.label, cell.period));
        let entry = first + usize::from(cell.twist);
        (cells.get(entry) == Some(&cell)).then_some(entry as Entry)
    }

    /// The vector with these `entries`, less any twist that does not count.
    ///
    /// # Errors
    /// There is not one for each slot, or one stands for no piece.
    pub fn check(&self, entries: &[Entry]) -> Result<Vector, PuzzleError> {
        if entries.len() != self.puzzle.size() {
            let (expected, found) = (self.puzzle.size(), entries.len());
            return Err(PuzzleError::WrongLength { expected, found });
        }
        let mut vector = Vector::from_slice(entries);
        let mut slots = vector.iter_mut().enumerate();
        for (set, cells) in self.puzzle.sets().iter().zip(&self.cells) {
            for (slot, entry) in slots.by_ref().take(set.size()) {
                let Some(cell) = cells.get(*entry as usize) else {
                    return Err(PuzzleError::BadEntry {
                        entry: *entry,
                        slot,
                        entries: cells.len(),
                    });
                };
                if usize::from(cell.period) < set.twists() {
                    *entry += cell.twist as Entry - (*entry as usize % set.twists()) as Entry;
                }
            }
        }
        Ok(vector)
    }

    /// The vector of `state`.
    ///
    /// # Errors
    /// The first of its pieces that is like none of the goal's in the same set.
    pub fn vector(&self, state: &State) -> Result<Vector, Piece> {
        let labels = &self.puzzle.goal.labels;
        let renamed: Option<HashMap<&String, u32>> =
            (state.labels != *labels).then(|| labels.iter().zip(0..).collect());
        let entry = |slot: usize, cell: Cell| {
            let label = match &renamed {
                Some(renamed) => *renamed.get(&state.labels[cell.label as usize])?,
                None => cell.label,
            };
            self.entry(slot, Cell { label, ..cell })
        };
        let cells = state.cells.iter().take(self.puzzle.size()).enumerate();
        let stranger = |slot| self.puzzle.pieces(state).swap_remove(slot);
        cells.map(|(slot, &cell)| entry(slot, cell).ok_or_else(|| stranger(slot))).collect()
    }

    /// The state of `vector`.
    pub fn state(&self, vector: &[Entry]) -> State {
        let cells =
            vector.iter().enumerate().map(|(slot, &entry)| self.cell(slot, entry)).collect();
        let state = State { cells, labels: self.puzzle.goal.labels.clone() };
        let mut occurs = vec![false; state.labels.len()];
        state.cells.iter().for_each(|cell| occurs[cell.label as usize] = true);
        if occurs.contains(&false) {
            // A state lists only the labels that it has.
            return self
                .puzzle
                .state(&self.puzzle.pieces(&state))
                .expect("the pieces are the goal's");
        }
        state
    }

    fn compile(&self, m: Move) -> Option<Compiled> {
        let transform = &self.puzzle.effects.get(m.generator as usize)?.transform;
        let arrows = transform.power(m.power).collect_vec();
        let twisting = arrows.iter().filter(|arrow| arrow.twist != 0);
        Some(Compiled {
            shifts: arrows.iter().map(|arrow| [arrow.to as u16, arrow.from as u16]).collect(),
            twists: twisting.map(|arrow| [arrow.to as u16, arrow.twist]).collect(),
        })
    }

    #[inline]
    fn after(&self, vector: &[Entry], Compiled { shifts, twists }: &Compiled) -> Vector {
        let mut child = Vector::from_slice(vector);
        let entries = &mut child[..];
        for &[to, from] in shifts {
            entries[usize::from(to)] = vector[usize::from(from)];
        }
        for &[slot, by] in twists {
            let entry = &mut entries[usize::from(slot)];
            let cell = self.cell(slot.into(), *entry);
            *entry += cell.turned(by).twist as Entry - cell.twist as Entry;
        }
        child
    }
}

impl Action for Vectors {
    type State = Vector;

    fn moves(&self) -> &Moves {
        &self.puzzle.moves
    }

    fn goal(&self) -> Vector {
        self.goal.clone()
    }

    #[inline]
    fn apply(&self, vector: &Vector, m: Move) -> Option<Vector> {
        if self.puzzle.has_rules() {
            return self.vector(&self.puzzle.apply(&self.state(vector), m)?).ok();
        }
        let searched = || self.compile(m).expect("a searched move has a generator");
        Some(match self.compiled.get(&m) {
            Some(compiled) => self.after(vector, compiled.get_or_init(searched)),
            None => self.after(vector, &self.compile(m)?),
        })
    }
}

impl Packed for Vectors {
    fn key_words(&self) -> usize {
        self.puzzle.key_words()
    }

    fn pack(&self, vector: &Vector, key: &mut [u64]) -> bool {
        match self.encoder.get_or_init(|| Encoder::new(self)) {
            Some(encoder) => encoder.pack(&self.goal, vector, key),
            None => self.puzzle.pack(&self.state(vector), key),
        }
    }

    fn unpack(&self, key: &[u64]) -> Vector {
        self.vector(&self.puzzle.unpack(key)).expect("a key has the goal's pieces")
    }

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        self.puzzle.expand(keys, moves, out);
    }

    fn identity(&self) -> Option<Fingerprint> {
        self.puzzle.identity()
    }
}
