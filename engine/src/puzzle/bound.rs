//! A lower bound that a definition supplies, and what is left of it once the puzzle is reshaped.
//!
//! The bound is kept with the goal and the moves that it was written for, and is used only where it
//! follows from that. Fewer moves make no solution shorter. And if renaming the pieces turns the goal
//! in force into the defined one, then whatever solves a state solves the renamed state too.
//!
//! Say that a bound is written for the goal `1 2 3`, and the goal in force is `b c a`. The state
//! `a b c` is then shown to it as `3 1 2`. No renaming turns `a a b` into `1 2 3`, so for that goal
//! there is no bound.

use std::fmt;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::renaming::Recolouring;
use super::state::Cell;
use super::{Puzzle, PuzzleError, State};
use crate::laws::Glance;
use crate::packed::Field;
use crate::{Heuristic, KeyHeuristic, Move};

/// The keys that are read together, a slot at a time, so that its reader stays in registers.
const BATCH: usize = 64;

/// The piece in a slot, as a [bound](super::Builder::bound) sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placed {
    /// The rank of its label among those of the definition's goal, from 0. Integers go first, by
    /// value, so the piece `1` of a default goal has 0.
    pub label: u16,
    /// How far it is twisted.
    pub twist: u16,
}

/// A bound as it was given.
#[derive(Clone)]
pub(super) struct Formula(Arc<Estimate>);

type Estimate = dyn Fn(&[Placed]) -> u32 + Send + Sync;

impl Formula {
    pub(super) fn new(estimate: impl Fn(&[Placed]) -> u32 + Send + Sync + 'static) -> Self {
        Self(Arc::new(estimate))
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Formula")
    }
}

/// A bound, with what it was written for.
pub(super) struct Supplied {
    formula: Formula,
    goal: State,
    searched: HashSet<Move>,
}

impl Puzzle {
    /// The [bound](super::Builder::bound) of the definition, if it still holds.
    ///
    /// It does for any choice among the moves that the definition searches, and for any goal that
    /// becomes the definition's by renaming or twisting its pieces. It is dropped for other moves,
    /// for pieces that are no longer told apart, for fewer sets, and under rules for any other goal.
    pub fn bound(&self) -> Option<impl Heuristic<State> + use<>> {
        self.recoloured_bound()
    }

    /// The same bound, for keys.
    pub(crate) fn key_bound(&self) -> Option<impl KeyHeuristic + use<>> {
        KeyBound::new(self, self.recoloured_bound()?)
    }

    fn recoloured_bound(&self) -> Option<Bound> {
        let Supplied { formula, goal, searched } = self.bound.as_deref()?;
        let has_other_moves = self.moves.searched().iter().any(|m| !searched.contains(m));
        // Rules speak of pieces by name.
        if has_other_moves || (self.has_rules() && self.goal != *goal) {
            return None;
        }
        let recolouring = Recolouring::new(&self.slots, &self.goal, goal)?;
        Some(Bound { formula: formula.clone(), recolouring, goal: self.goal.clone() })
    }

    /// Ties `formula` to the present goal and moves, unless a glance shows that it overestimates.
    pub(super) fn bounded_by(mut self, formula: Formula) -> Result<Self, PuzzleError> {
        let searched = self.moves.searched().iter().copied().collect();
        self.bound = Some(Arc::new(Supplied { formula, goal: self.goal.clone(), searched }));
        // A state takes a word for each slot.
        let glance = Glance::at_words(&self, self.size());
        if let Some((glance, bound)) = glance.zip(self.bound()) {
            glance.bound(&self, &bound).map_err(PuzzleError::BadBound)?;
        }
        Ok(self)
    }
}

/// A supplied bound, for the goal in force.
struct Bound {
    formula: Formula,
    /// Turns `goal` into the one that the formula was written for.
    recolouring: Recolouring,
    goal: State,
}

impl Bound {
    fn placed(&self, slot: usize, cell: Cell) -> Option<Placed> {
        let Cell { label, twist, .. } = self.recolouring.of(slot, cell)?;
        Some(Placed { label: label as u16, twist })
    }

    /// What the formula is to see of `state`, if that is made of the goal's pieces.
    fn pieces(&self, state: &State) -> Option<Vec<Placed>> {
        if state.labels != self.goal.labels || state.cells.len() != self.goal.cells.len() {
            return None;
        }
        state.cells.iter().enumerate().map(|(slot, &cell)| self.placed(slot, cell)).collect()
    }
}

impl Heuristic<State> for Bound {
    fn estimate(&self, state: &State) -> u32 {
        self.pieces(state).map_or(0, |pieces| self.formula.0(&pieces))
    }
}

/// The same, with a table for each slot that reads its piece from a key.
struct KeyBound {
    formula: Formula,
    words: usize,
    /// One for each of the puzzle's slots.
    readers: Vec<Reader>,
    /// The tables. Slots that read alike share one.
    pieces: Vec<Placed>,
}

/// The field that decides a slot's piece, and where the table of its values starts.
struct Reader {
    field: Field,
    table: usize,
}

impl KeyBound {
    fn new(puzzle: &Puzzle, bound: Bound) -> Option<Self> {
        let core = puzzle.core();
        // A slot outside the core always holds the goal's piece, which an empty field reads.
        let mut pieces = bound.pieces(&bound.goal)?;
        let unmoved = |table| Reader { field: Field { word: 0, shift: 0, mask: 0 }, table };
        let mut readers = (0..puzzle.size()).map(unmoved).collect_vec();
        let mut starts = HashMap::new();
        for decider in 0..core.len() {
            let codes = 0..core.part(decider).codes();
            let shown = codes.flat_map(|code| core.cells(puzzle, decider, code));
            for (slot, cells) in shown.into_group_map() {
                let table = cells.into_iter().map(|cell| bound.placed(slot, cell));
                let table: Vec<Placed> = table.collect::<Option<_>>()?;
                let start = starts.entry(table).or_insert_with_key(|table| {
                    pieces.extend(table);
                    pieces.len() - table.len()
                });
                readers[slot] = Reader { field: puzzle.layout().field(decider), table: *start };
            }
        }
        Some(Self { formula: bound.formula, words: puzzle.layout().words(), readers, pieces })
    }
}

impl KeyHeuristic for KeyBound {
    fn estimate_keys(&self, keys: &[u64], estimates: &mut [u32]) {
        let slots = self.readers.len();
        let mut states = vec![Placed::default(); BATCH * slots];
        for (keys, estimates) in keys.chunks(BATCH * self.words).zip(estimates.chunks_mut(BATCH)) {
            for (slot, &Reader { field, table }) in self.readers.iter().enumerate() {
                let pieces = &self.pieces[table..];
                for at in 0..estimates.len() {
                    let word = keys[at * self.words + field.word as usize];
                    states[at * slots + slot] = pieces[(word >> field.shift & field.mask) as usize];
                }
            }
            for (at, estimate) in estimates.iter_mut().enumerate() {
                *estimate = self.formula.0(&states[at * slots..][..slots]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::action::key_of;
    use crate::group::Cycles;
    use crate::puzzle::{Builder, Motion, Piece, PieceSet};
    use crate::{Action, Metric, laws};

    /// A ring of five coins that `T` turns by one place, and a coin apart that `F` twists.
    fn dials() -> Builder {
        Puzzle::builder()
            .set(PieceSet::new("ring", 5, 1))
            .set(PieceSet::new("coin", 1, 3))
            .generator("T", Cycles::new([[0, 1, 2, 3, 4]]).unwrap())
            .generator("F", Motion::from(Cycles::default()).twisting([(5, 1)]))
    }

    /// The exact distance, in steps.
    fn steps(pieces: &[Placed]) -> u32 {
        u32::from(pieces[0].label.min(5 - pieces[0].label) + pieces[5].twist.min(1))
    }

    fn with_goal(puzzle: &Puzzle, goal: &str) -> Puzzle {
        puzzle.clone().with_goal(&Piece::read_all(goal, 6)).unwrap()
    }

    #[test]
    fn a_bound_follows_the_goal_and_fewer_moves_in_states_and_in_keys() {
        let defined = dials().bound(steps).build().unwrap();
        for goal in ["1 2 3 4 5 1", "c e a d b z+2"] {
            for (moves, word, steps) in [("T,F", "T2 F'", 3), ("T", "T'", 1), ("F", "F", 1)] {
                let basic = defined.moves().parse_list(moves).unwrap();
                let puzzle = with_goal(&defined, goal).with_moves(Some(&basic), Metric::Step);
                let puzzle = puzzle.unwrap();
                let word = puzzle.moves().parse(word).unwrap();
                let state = puzzle.replay(&puzzle.goal(), &word).unwrap();
                let mut by_key = [0];
                let key = key_of(&puzzle, &state).unwrap();
                puzzle.key_bound().unwrap().estimate_keys(&key, &mut by_key);
                assert_eq!([puzzle.bound().unwrap().estimate(&state), by_key[0]], [steps; 2]);
                laws::bound(&puzzle, &puzzle.bound().unwrap()).unwrap();
            }
        }
    }

    #[test]
    fn a_bound_is_dropped_wherever_it_might_overestimate() {
        let defined = dials().bound(steps).build().unwrap();
        let double = defined.moves().parse_list("T2").unwrap();
        let ruled = dials().forbid(0, 3).bound(steps).build().unwrap();
        assert!(ruled.bound().is_some());
        for reshaped in [
            defined.clone().with_moves(None, Metric::Turn).unwrap(),
            defined.clone().with_moves(Some(&double), Metric::Step).unwrap(),
            defined.clone().with_only(&[0]).unwrap(),
            with_goal(&defined, "1 2 3 4 4 1"),
            with_goal(&defined, "1 2 3 4 5 1+?"),
            with_goal(&ruled, "2 1 3 4 5 1"),
        ] {
            assert!(reshaped.bound().is_none() && reshaped.key_bound().is_none(), "{reshaped:?}");
        }
    }

    #[test]
    fn a_definition_whose_bound_overestimates_is_refused() {
        let refusal = dials().metric(Metric::Turn).bound(steps).build().unwrap_err();
        assert!(matches!(refusal, PuzzleError::BadBound(_)), "{refusal}");
    }
}
