//! The solvable state that is nearest to one that is not, by the slots in which they differ.
//!
//! Moves carry two states alike, and never change how many slots tell them apart. So a state can be
//! brought within k slots of the goal just if a solvable state lies within k slots of it. To find one
//! is to decode a code, which is hard in general: the changes are tried in turn, the smallest first.

use hashbrown::HashMap;
use itertools::{EitherOrBoth, Itertools};

use super::state::Cell;
use super::{Puzzle, Reach, State};
use crate::{Control, Stop};

/// How many slots may be looked at in all, which is about a second's work.
const WORK: usize = 1 << 24;

/// What lies within some slots of a state.
pub(crate) enum Nearest {
    /// This solvable state, which differs in this many, and none that differs in fewer.
    Found(State, usize),
    /// No solvable state.
    Beyond,
    /// There were too many changes to try them all.
    Undecided,
}

impl Reach<'_> {
    /// Looks within `most` slots of a `state` that cannot be solved. Of states that are equally near,
    /// it takes the one with the fewest slots wrong, as that is likely to be solved soonest.
    pub(crate) fn nearest(
        &self,
        state: &State,
        most: usize,
        control: &Control,
    ) -> Result<Nearest, Stop> {
        let puzzle = self.puzzle;
        let mut work = 0;
        if state.cells.len() != puzzle.size() {
            return Ok(Nearest::Beyond);
        }
        let changes = Changes::new(puzzle, state);
        for count in changes.surplus.len().max(1)..=most.min(puzzle.size()) {
            let mut best: Option<State> = None;
            for change in changes.of(count) {
                work += if change.is_some() { puzzle.size() } else { count };
                if work > WORK {
                    return Ok(best.map_or(Nearest::Undecided, |best| Nearest::Found(best, count)));
                }
                let Some(changed) = change else { continue };
                control.check()?;
                let better = |best: &State| puzzle.misplaced(&changed) < puzzle.misplaced(best);
                if best.as_ref().is_none_or(better) && self.solving(&changed, control)?.is_some() {
                    best = Some(changed);
                }
            }
            if let Some(best) = best {
                return Ok(Nearest::Found(best, count));
            }
        }
        Ok(Nearest::Beyond)
    }
}

/// A set, and an untwisted piece of it.
type Kind = (usize, Cell);

/// The ways to refill some slots of a state so that it holds the goal's pieces.
struct Changes<'a> {
    puzzle: &'a Puzzle,
    /// The state, in the goal's labels. Any other label is past their end.
    cells: Vec<Cell>,
    /// The pieces that the state has and the goal has not.
    surplus: Vec<Kind>,
    /// The pieces that the goal has and the state has not.
    lacking: Vec<Kind>,
}

impl<'a> Changes<'a> {
    fn new(puzzle: &'a Puzzle, state: &State) -> Self {
        let ranks: HashMap<&String, u32> = puzzle.goal.labels.iter().zip(0..).collect();
        let rank = |cell: &Cell| ranks.get(&state.labels[cell.label as usize]).copied();
        let relabelled = |cell: &Cell| Cell { label: rank(cell).unwrap_or(u32::MAX), ..*cell };
        let cells = state.cells.iter().map(relabelled).collect_vec();
        let kinds = |cells| (0..puzzle.size()).map(move |slot| kind(puzzle, cells, slot)).sorted();
        let (mut surplus, mut lacking) = (Vec::new(), Vec::new());
        for pair in kinds(&cells).merge_join_by(kinds(&puzzle.goal.cells), Ord::cmp) {
            match pair {
                EitherOrBoth::Left(kind) => surplus.push(kind),
                EitherOrBoth::Right(kind) => lacking.push(kind),
                EitherOrBoth::Both(..) => {}
            }
        }
        Self { puzzle, cells, surplus, lacking }
    }

    /// The states that differ in just `count` slots. Each dead end gives a `None`, so that the
    /// caller can count it as work.
    fn of(&self, count: usize) -> impl Iterator<Item = Option<State>> {
        let innocent = |&slot: &usize| {
            self.surplus.binary_search(&kind(self.puzzle, &self.cells, slot)).is_err()
        };
        let suspects_first = (0..self.cells.len()).sorted_by_key(innocent);
        suspects_first.combinations(count).flat_map(move |holes| {
            let pool = self.pool(&holes).into_iter();
            let fillings = pool.flat_map(move |pool| pool.into_iter().permutations(count));
            let twisted = fillings.flat_map(|kinds| {
                let twists =
                    |(set, cell): Kind| (0..cell.period).map(move |by| (set, cell.turned(by)));
                kinds.into_iter().map(twists).multi_cartesian_product()
            });
            twisted.map(move |pieces| self.filled(&holes, &pieces)).chain([None])
        })
    }

    /// The pieces that must go into `holes`, unless a surplus one lies elsewhere.
    fn pool(&self, holes: &[usize]) -> Option<Vec<Kind>> {
        let mut pool = holes.iter().map(|&slot| kind(self.puzzle, &self.cells, slot)).collect_vec();
        for surplus in &self.surplus {
            pool.swap_remove(pool.iter().position(|kind| kind == surplus)?);
        }
        pool.extend(&self.lacking);
        Some(pool)
    }

    /// The state with `pieces` in `holes`, if each is in its own set and changes its slot.
    fn filled(&self, holes: &[usize], pieces: &[(usize, Cell)]) -> Option<State> {
        let fits = |(&slot, &(set, cell)): (&usize, &(usize, Cell))| {
            self.puzzle.slots.set_of(slot) == set && self.cells[slot] != cell
        };
        holes.iter().zip(pieces).all(fits).then(|| {
            let mut cells = self.cells.clone();
            holes.iter().zip(pieces).for_each(|(&slot, &(_, cell))| cells[slot] = cell);
            State { cells, labels: self.puzzle.goal.labels.clone() }
        })
    }
}

fn kind(puzzle: &Puzzle, cells: &[Cell], slot: usize) -> Kind {
    (puzzle.slots.set_of(slot), Cell { twist: 0, ..cells[slot] })
}
