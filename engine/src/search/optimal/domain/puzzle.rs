//! A permutation puzzle, whose group and symmetries the engine knows.
//!
//! Its keys are moved in batches without being unpacked, and only by the moves that some child still
//! needs. It is pruned by a pattern database and then by a perimeter, both reduced by symmetry.

use std::sync::Arc;

use super::Domain;
use crate::action::key_of;
use crate::index::StateSpace;
use crate::puzzle::{Folding, Parity, Puzzle, Reach, State, facts};
use crate::search::SearchError;
use crate::search::bfs::classes::Folded;
use crate::search::bfs::graph::Quotient;
use crate::search::optimal::automaton::Automaton;
use crate::search::optimal::children::{Children, Expander, Origin};
use crate::search::optimal::ends::Ends;
use crate::search::optimal::planner::{Planner, cost};
use crate::search::optimal::tables::{
    Builder, CachedTables, DatabaseBuilder, PerimeterBuilder, PruningTable, formula_builders,
};
use crate::{Action, Cache, Control, Move, Packed, Stop, Trivial};

// A cached table is found only by a run that uses the same symmetries, so these are part of its name.
/// The most symmetries that are used.
const MAX_SYMMETRIES: usize = 256;
/// The most entries in the tables that apply them, and the bytes of the memory limit for each.
const MAX_FOLDING_ENTRIES: usize = 1 << 21;
const BYTES_A_FOLDING_ENTRY: usize = 64;

/// Moving one key by itself costs as much as moving so many in a full batch.
const LANES_A_KEY: usize = 4;
/// In a phase, keys with more slots than this cost more to fold than their symmetries save.
const MAX_FOLDED_SLOTS: usize = 100;

pub(crate) struct PuzzleDomain<'a> {
    puzzle: &'a Puzzle,
    reach: Reach<'a>,
    /// Found for the first state that is searched by IDA*.
    parity: Option<Option<Parity<'a>>>,
}

impl<'a> PuzzleDomain<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Self, Stop> {
        Ok(Self { puzzle, reach: puzzle.reach(control)?, parity: None })
    }
}

impl<'a> Domain<'a, Puzzle> for PuzzleDomain<'a> {
    fn obstacle(&self, state: &State, control: &Control) -> Result<Option<String>, Stop> {
        self.reach.obstacle(state, control)
    }

    fn parity(&mut self, state: &State, control: &Control) -> Result<Option<usize>, Stop> {
        let parity = match &mut self.parity {
            Some(known) => known,
            none => none.insert(self.puzzle.parity(control)?),
        };
        parity.as_ref().map_or(Ok(None), |parity| parity.of(state, control))
    }

    fn automaton(&self, free: &[Move], every: bool) -> Automaton {
        Automaton::of_puzzle(self.puzzle, free, every)
    }

    fn planner(
        &self,
        cache: Option<&'a Cache>,
        control: &Control,
    ) -> Result<Planner<'a, State>, SearchError> {
        let formulas = formula_builders(self.puzzle);
        match puzzle_planner(self.puzzle, cache, control) {
            // The tables need room for the symmetries, and the formulas do not.
            Err(SearchError::Stopped(Stop::Memory)) => Ok(Planner::new(formulas, None)),
            planner => Ok(planner?.led_by(formulas)),
        }
    }

    fn expander<'t>(&'t self, tables: Vec<&'t dyn PruningTable<State>>) -> impl Expander {
        PuzzleExpander { puzzle: self.puzzle, tables }
    }

    fn child_nanos(&self) -> f64 {
        cost::child_nanos(self.puzzle.core().len())
    }
}

/// Finds the symmetries of `puzzle`, and lists the kinds of table that it may have.
pub(crate) fn puzzle_planner<'a>(
    puzzle: &'a Puzzle,
    cache: Option<&Cache>,
    control: &Control,
) -> Result<Planner<'a, State>, SearchError> {
    planner(puzzle, MAX_SYMMETRIES, cache, control)
}

/// The same for one phase of a longer solution.
pub(crate) fn phase_planner<'a>(
    puzzle: &'a Puzzle,
    cache: Option<&Cache>,
    control: &Control,
) -> Result<Planner<'a, State>, SearchError> {
    let symmetries = if puzzle.core().len() > MAX_FOLDED_SLOTS { 1 } else { MAX_SYMMETRIES };
    planner(puzzle, symmetries, cache, control)
}

fn planner<'a>(
    puzzle: &'a Puzzle,
    symmetries: usize,
    cache: Option<&Cache>,
    control: &Control,
) -> Result<Planner<'a, State>, SearchError> {
    let entries = MAX_FOLDING_ENTRIES.min(control.memory() / BYTES_A_FOLDING_ENTRY);
    let fitting = entries / facts(puzzle.core()).max(1);
    if fitting < 2 {
        return Err(Stop::Memory.into());
    }
    let limit = symmetries.min(fitting);
    let symmetries = puzzle.symmetries(control)?;
    let group = symmetries.listed(limit);
    let invert = symmetries.allows_inversion() && limit > 1;
    let goal = key_of(puzzle, &puzzle.goal()).ok_or(SearchError::Inconsistent)?;

    let mut builders: Vec<Box<dyn Builder<State>>> = Vec::new();
    if let Some(space) = StateSpace::new(puzzle, &group, invert) {
        builders.push(Box::new(DatabaseBuilder::new(space, goal.clone())));
    }
    let moves = puzzle.moves().undo(puzzle.moves().searched()).unwrap_or_default();
    builders.push(match Quotient::new(puzzle, &Trivial).reversed().filter(|_| limit == 1) {
        Some(plain) => Box::new(PerimeterBuilder::new(
            plain,
            None,
            goal,
            cost::plain_key_nanos(puzzle.key_words()),
        )),
        None => {
            let folding = Arc::new(Folding::new(puzzle, &group, invert));
            let graph = Folded { puzzle, moves, folding: folding.clone() };
            let key_nanos = cost::folded_key_nanos(puzzle.core().len(), folding.order());
            Box::new(PerimeterBuilder::new(graph, Some(folding), goal, key_nanos))
        }
    });

    let cached = cache.map(|cache| CachedTables::new(puzzle, &group, cache, control));
    Ok(Planner::new(builders, cached))
}

pub(crate) struct PuzzleExpander<'a> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) tables: Vec<&'a dyn PruningTable<State>>,
}

impl Expander for PuzzleExpander<'_> {
    fn expand(&self, parents: &[u64], depth: usize, children: &mut Children) {
        self.tables.iter().for_each(|table| table.prune_moves(parents, children, depth));
        self.make_keys(parents, children);
        if self.puzzle.has_rules() {
            self.drop_illegal(parents, children);
        }
        self.tables.iter().for_each(|table| table.prune_keys(children, depth));
    }

    fn ends(&self) -> Option<&Ends> {
        self.tables.iter().find_map(|table| table.ends())
    }

    fn fold(&self, keys: &mut [u64]) {
        self.tables.iter().find_map(|table| table.folding()).inspect(|folding| folding.fold(keys));
    }
}

impl PuzzleExpander<'_> {
    fn make_keys(&self, parents: &[u64], children: &mut Children) {
        let Children { words, positions, ref mut keys, ref alive, .. } = *children;
        let moves = self.puzzle.moves().searched().len();
        if alive.len() * LANES_A_KEY >= moves * Puzzle::BATCH {
            let mut wanted = vec![false; moves];
            alive.iter().for_each(|&child| wanted[positions.origin(child).m] = true);
            return self.puzzle.shift(parents, |m| wanted[m], keys);
        }
        keys.resize(keys.len().max(positions.count(moves) * words), 0);
        let shuffle = self.puzzle.shuffles();
        for &child in alive {
            let Origin { m, parent } = positions.origin(child);
            shuffle(m).run_one(
                &parents[parent * words..][..words],
                &mut keys[child as usize * words..][..words],
            );
        }
    }

    fn drop_illegal(&self, parents: &[u64], children: &mut Children) {
        let Children { words, positions, ref keys, ref mut alive, .. } = *children;
        let moves = self.puzzle.moves().searched();
        alive.retain(|&child| {
            let Origin { m, parent } = positions.origin(child);
            let key = &keys[child as usize * words..][..words];
            self.puzzle.allows(&parents[parent * words..][..words], moves[m], key)
        });
    }
}
