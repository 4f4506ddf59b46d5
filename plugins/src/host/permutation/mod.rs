//! The jobs of a permutation puzzle, whether it came from a plugin or from a file.

mod moved;
mod symmetric;
mod symmetries;
mod vectors;

use std::sync::Arc;

use itertools::Itertools;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Entry, Piece, Puzzle, Reach, State};
use orbitry_engine::search::{
    self, Abelian, BfsOptions, Goals, GraphOptions, Growth, Plan, SearchError, Short, SolveOptions,
    StateGraph,
};
use orbitry_engine::{Action, Cache, Control, Fingerprint, Move, Moves, Trivial};
use rand::Rng;

use self::moved::Moved;
use self::symmetric::Symmetric;
use self::symmetries::Found;
use self::vectors::AsVectors;
use crate::formats::Objection;
use crate::host::instance::sealed::Hosted;
use crate::host::play::play;
use crate::host::relabel::{check_rules_bind, coarsen, sets};
use crate::host::rotations::rotations;
use crate::jobs::bulk::bulk;
use crate::jobs::solver::{Shortest, Target};
use crate::jobs::symmetries::{Lent, Word};
use crate::picture::{self, Panel, Stage};
use crate::reports::Info;
use crate::{Bulk, Canon, CanonOptions, Error, Instance, Result, Solver, Under};

/// A set is drawn in even rows of at most this many slots, or as a square if that is wider.
const ROW: usize = 16;

#[derive(Clone)]
pub(crate) struct Permutation {
    pub(crate) definition: Arc<Puzzle>,
    /// One for each goal that a solution may end at. The other jobs take the first.
    pub(crate) goals: Arc<[Puzzle]>,
    pub(crate) restriction: Option<Objection>,
}

impl Permutation {
    pub(crate) fn first(&self) -> &Puzzle {
        &self.goals[0]
    }

    /// Of the pieces of a state of the definition, those in the sets that were kept.
    fn kept(&self, pieces: &[Piece]) -> Vec<Piece> {
        let is_kept = |name| self.first().sets().iter().any(|set| set.name() == name);
        let kept = sets(&self.definition).filter(|(set, _)| is_kept(set.name()));
        kept.flat_map(|(_, slots)| pieces[slots].to_vec()).collect()
    }

    /// Reads a state, which may list the sets that were dropped as well.
    pub(crate) fn read_state(&self, text: &str) -> Result<State> {
        let whole = Piece::read_all(text, self.definition.size());
        let state = match self.first().read_state(text) {
            Err(_) if whole.len() == self.definition.size() => {
                self.first().state(&self.kept(&whole))?
            }
            state => state?,
        };
        self.legal(state)
    }

    fn legal(&self, state: State) -> Result<State> {
        if !self.first().is_legal(&state) {
            return Err(Error::input("the state is illegal: a slot holds a forbidden piece"));
        }
        Ok(state)
    }

    /// The states that can be drawn uniformly.
    fn uniform(&self, control: &Control) -> Result<Reach<'_>> {
        if self.first().has_rules() {
            return Err(Error::input(
                "a state cannot be drawn uniformly: the rules make some of the group unreachable",
            ));
        }
        Ok(self.first().reach(control)?)
    }

    /// Checks that the rules will find their pieces in `state` while `word` is made.
    fn check_playable(&self, state: &State, word: &[Move]) -> Result<()> {
        if word.is_empty() { Ok(()) } else { check_rules_bind(self.first(), self.first(), state) }
    }

    /// Reads a state to be solved, which may tell apart pieces that the goal does not.
    fn read_start(&self, puzzle: &Puzzle, text: &str) -> Result<State> {
        let mut pieces = puzzle.pieces(&self.read_state(text)?);
        let goal = puzzle.pieces(&puzzle.goal());
        let defined = self.kept(&self.definition.pieces(&self.definition.goal()));
        for (set, slots) in sets(puzzle) {
            coarsen(
                &mut pieces[slots.clone()],
                &goal[slots.clone()],
                &defined[slots],
                set.twists(),
            );
        }
        self.legal(puzzle.state(&pieces)?)
    }

    /// Reads a state as each goal sees it. A piece that no goal has is a slip, not a proof that the
    /// state cannot be solved.
    fn read_starts(&self, text: &str) -> Result<Vec<State>> {
        let starts: Vec<_> =
            self.goals.iter().map(|own| self.read_start(own, text)).try_collect()?;
        let strangers = self.goals.iter().zip(&starts).map(|(own, start)| own.stranger(start));
        match strangers.collect::<Option<Vec<Piece>>>().as_deref() {
            Some([piece, ..]) => Err(Error::input(format!("the goal has no piece like `{piece}`"))),
            _ => Ok(starts),
        }
    }

    /// The definition's grid if it has one, and else a panel for each set.
    fn panels(&self, state: &State) -> Result<Vec<Panel>> {
        let puzzle = self.first();
        picture::check_size(puzzle.size())?;
        let pieces = puzzle.pieces(state);
        let cells = pieces.iter().map(|piece| (piece.label(), piece.to_string())).collect_vec();
        if let Some((_, columns)) = puzzle.grid() {
            return Ok(vec![Panel::labelled(columns, &cells)]);
        }
        let panels = sets(puzzle).map(|(set, slots)| {
            let rows = set.size().div_ceil(ROW.max(set.size().isqrt()));
            let panel = Panel::labelled(set.size().div_ceil(rows), &cells[slots]);
            if puzzle.sets().len() > 1 { panel.titled(set.name()) } else { panel }
        });
        Ok(panels.collect())
    }
}

/// Where a power of a generator with these cycles takes the piece of each slot that it moves.
fn carried(cycles: &Cycles, power: i32) -> Vec<(usize, usize)> {
    let pairs = cycles.iter().flat_map(|cycle| {
        let ahead = cycle.iter().cycle().skip(power.rem_euclid(cycle.len() as i32) as usize);
        cycle.iter().copied().zip(ahead.copied())
    });
    pairs.filter(|(from, to)| from != to).collect()
}

impl Hosted for Permutation {
    fn share(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn goals(&self) -> &[Puzzle] {
        &self.goals
    }

    fn definition(&self) -> Option<&Puzzle> {
        Some(&self.definition)
    }

    fn check_unrestricted(&self) -> Result<()> {
        self.restriction.as_ref().map_or(Ok(()), |restriction| Err(restriction.raise()))
    }

    fn lend_canon(&self, options: &CanonOptions, control: &Control) -> Result<Box<dyn Canon + '_>> {
        Ok(match options.under {
            Under::Moves => Box::new(Moved::new(self, options.form, control)?),
            Under::Symmetries => Box::new(Symmetric::new(self, options.form, control)?),
        })
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.first().fingerprint())
    }

    fn fill_cache(&self, cache: &Cache, control: &Control) -> Result<()> {
        Ok(search::build_tables(self.first(), cache, control)?)
    }

    fn lend_symmetries(&self, chosen: Option<&[Word]>, control: &Control) -> Result<Lent<'_>> {
        Ok(Lent(Box::new(Found::new(self, chosen, control)?)))
    }
}

impl Instance for Permutation {
    fn moves(&self) -> &Moves {
        self.first().moves()
    }

    fn puzzle(&self) -> Option<&Puzzle> {
        Some(self.first())
    }

    fn rotations(&self) -> Vec<Move> {
        rotations(self.definition.moves())
    }

    fn info(&self, control: &Control) -> Result<Info> {
        let puzzle = self.first();
        let group_order = puzzle.group(control)?.order();
        let reach = (!puzzle.has_rules()).then(|| puzzle.reach(control)).transpose()?;
        let symmetries = puzzle.symmetries(control)?;
        Ok(Info {
            group_order: Some(group_order),
            states: reach.map(|reach| reach.states()),
            symmetries: Some(symmetries.order()),
            inversion: Some(symmetries.allows_inversion()),
            ..Info::declared(puzzle.moves(), Some(puzzle))
        })
    }

    fn apply(&self, state: Option<&str>, word: &[Move], control: &Control) -> Result<String> {
        let state = state.map_or_else(|| Ok(self.first().goal()), |text| self.read_state(text))?;
        self.check_playable(&state, word)?;
        Ok(self.first().write_state(&play(self.first(), state, word, control)?))
    }

    fn draw(&self, state: &str) -> Result<Vec<Panel>> {
        self.panels(&self.read_state(state)?)
    }

    fn perform(&self, state: &str, word: &[Move], stage: &mut dyn Stage) -> Result<()> {
        let start = self.read_state(state)?;
        self.check_playable(&start, word)?;
        let motions = self.first().motions().collect_vec();
        let carried = |m: Move| carried(motions[m.generator as usize].cycles(), m.power);
        picture::perform(self.first(), start, word, |state| self.panels(state), carried, stage)
    }

    fn scramble(
        &self,
        count: usize,
        rng: &mut dyn Rng,
        control: &Control,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let reach = self.uniform(control)?;
        (0..count).try_for_each(|_| emit(&self.first().write_state(&reach.random(rng))))
    }

    fn vectors(&self) -> Result<Box<dyn Bulk<Entry>>> {
        Ok(bulk(AsVectors::new(self)?))
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        Ok(search::bfs(self.first(), options, control)?)
    }

    fn estimate(&self, options: &BfsOptions, control: &Control) -> Result<Plan> {
        Ok(search::estimate(self.first(), options, control)?)
    }

    fn graph(&self, options: &GraphOptions, control: &Control) -> Result<StateGraph<String>> {
        let puzzle = self.first();
        let write = |state: &State| puzzle.write_state(state);
        Ok(match options.classes {
            true => {
                search::state_graph(puzzle, &puzzle.symmetries(control)?, write, options, control)?
            }
            false => search::state_graph(puzzle, &Trivial, write, options, control)?,
        })
    }

    fn solver(&self, options: &SolveOptions, control: &Control) -> Result<Solver> {
        self.check_unrestricted()?;
        let reader = self.clone();
        let read = move |text: &str| reader.read_starts(text);
        Solver::new(self.share(), self.goals.to_vec(), read, options, control)
    }
}

impl Target for Puzzle {
    fn goals(targets: &[Self], options: &SolveOptions) -> Result<Goals<Self>, SearchError> {
        Goals::new(targets, options)
    }

    fn short(&self, options: &SolveOptions, control: &Control) -> Result<Short<'_>, SearchError> {
        Short::new(self, options, control)
    }

    fn algebra(&self, control: &Control) -> Result<Option<Box<Shortest<'_, State>>>, SearchError> {
        let algebra = Abelian::new(self, control)?.filter(Abelian::is_quick);
        Ok(algebra
            .map(|own| Box::new(move |start: &_, control: &_| own.shortest(start, control)) as _))
    }
}
