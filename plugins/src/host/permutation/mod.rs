//! The jobs of a permutation puzzle, whether it came from a plugin or from a file.

mod drawing;
mod moved;
mod reading;
mod symmetric;
mod symmetries;
mod vectors;
mod whole;

use std::sync::Arc;

use orbitry_engine::puzzle::{Entry, Piece, Puzzle, Reach, State};
use orbitry_engine::search::{
    self, Abelian, BfsOptions, Goals, GraphOptions, Growth, Plan, SearchError, SolveOptions,
    StateGraph,
};
use orbitry_engine::{Action, Cache, Control, Fingerprint, Move, Moves, Trivial};
use rand::Rng;

use self::moved::Moved;
pub(crate) use self::reading::check_pieces;
use self::symmetric::Symmetric;
use self::symmetries::Found;
use self::vectors::AsVectors;
pub(crate) use self::whole::Whole;
use crate::formats::rotations::rotations;
use crate::formats::{self, Objection};
use crate::host::instance::sealed::Hosted;
use crate::host::play::{play, walk};
use crate::host::relabel::check_rules_bind;
use crate::jobs::bulk::bulk;
use crate::jobs::solver::{Shortest, Target, with_rotations};
use crate::jobs::symmetries::{Lent, Word};
use crate::picture::{Net, Panel, Stage};
use crate::reports::{Info, Scramble};
use crate::{Bulk, Canon, CanonOptions, Error, Instance, Result, Solver, Under};

#[derive(Clone)]
pub(crate) struct Permutation {
    pub(crate) definition: Arc<Puzzle>,
    /// One for each goal that a solution may end at. The other jobs take the first.
    pub(crate) goals: Arc<[Puzzle]>,
    /// The pieces of each as it was given, before any were made alike.
    pub(crate) given: Arc<[Vec<Piece>]>,
    /// Whether their rotations are goals too.
    pub(crate) any_rotation: bool,
    /// If it is a step of a method, the puzzle before that coarsened its goal.
    pub(crate) whole: Option<Arc<Whole>>,
    /// The picture of the definition, and whether that was a file which stated it.
    pub(crate) net: Option<Arc<Net>>,
    pub(crate) states_net: bool,
    pub(crate) restriction: Option<Objection>,
}

impl Permutation {
    pub(crate) fn first(&self) -> &Puzzle {
        &self.goals[0]
    }

    /// The states that can be drawn uniformly.
    fn uniform(&self, control: &Control) -> Result<Reach<'_>> {
        let reach = Some(self.first().reach(control)?).filter(Reach::is_exact);
        let cause = || format!("a state cannot be drawn uniformly: {}", Puzzle::NO_SHAPES);
        reach.ok_or_else(|| Error::input(cause()))
    }

    /// The puzzle with each goal that distances are measured to, if there are several.
    fn several_goals(&self) -> Result<Option<Vec<Puzzle>>> {
        let rotations = if self.any_rotation { self.rotations() } else { Vec::new() };
        let mut all = Vec::<Puzzle>::new();
        for puzzle in self.goals.iter() {
            for goal in search::rotated_goals(puzzle, &rotations)? {
                if all.iter().all(|known| known.goal() != goal) {
                    all.push(puzzle.clone().with_goal(&puzzle.pieces(&goal))?);
                }
            }
        }
        Ok(Some(all).filter(|all| all.len() > 1))
    }

    /// Checks that the rules will find their pieces in `state` while `word` is made.
    fn check_playable(&self, state: &State, word: &[Move]) -> Result<()> {
        if word.is_empty() { Ok(()) } else { check_rules_bind(self.first(), self.first(), state) }
    }
}

impl Hosted for Permutation {
    fn share(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn goals(&self) -> &[Puzzle] {
        &self.goals
    }

    fn given_goal(&self) -> Option<&[Piece]> {
        Some(&self.given[0][..]).filter(|&given| given != self.first().pieces(&self.first().goal()))
    }

    fn takes_any_rotation(&self) -> bool {
        self.any_rotation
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
        let reach = Some(puzzle.reach(control)?).filter(Reach::is_exact);
        if reach.is_none() {
            control.warn(&format!("the states are not counted: {}", Puzzle::NO_SHAPES));
        }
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
        self.show(start, word, stage)
    }

    fn stickers(&self, state: &str) -> Result<String> {
        self.write_stickers(&self.read_state(state)?)
    }

    fn to_toml(&self) -> Result<String> {
        self.check_unrestricted()?;
        let is_as_drawn = self.states_net && self.first().goal() == self.definition.goal();
        let net = self.net.as_deref().filter(|_| is_as_drawn);
        Ok(formats::to_toml(self.first()) + &net.map(formats::net_to_toml).unwrap_or_default())
    }

    fn walk(&self, length: usize, rng: &mut dyn Rng, control: &Control) -> Result<Scramble> {
        walk(self.first(), |state| self.first().write_state(state), length, rng, control)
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
        Ok(match self.several_goals()? {
            Some(puzzles) => search::bfs_from(&puzzles, options, control)?,
            None => search::bfs(self.first(), options, control)?,
        })
    }

    fn estimate(&self, options: &BfsOptions, control: &Control) -> Result<Plan> {
        Ok(match self.several_goals()? {
            Some(puzzles) => search::estimate_from(&puzzles, options, control)?,
            None => search::estimate(self.first(), options, control)?,
        })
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
        let mut reader = self.clone();
        if let Some(whole) = self.whole.as_ref().filter(|_| !options.free.is_empty()) {
            reader.whole = Some(whole.freeing(&options.free, control)?.into());
        }
        let read = move |text: &str, control: &Control| reader.read_starts(text, control);
        let options = with_rotations(options, self.rotations(), self.any_rotation);
        Solver::new(self.share(), self.goals.to_vec(), read, &options, control)
    }
}

impl Target for Puzzle {
    fn goals(targets: &[Self], options: &SolveOptions) -> Result<Goals<Self>, SearchError> {
        Goals::new(targets, options)
    }

    fn algebra(&self, control: &Control) -> Result<Option<Box<Shortest<'_, State>>>, SearchError> {
        let algebra = Abelian::new(self, control)?.filter(Abelian::is_quick);
        Ok(algebra
            .map(|own| Box::new(move |start: &_, control: &_| own.shortest(start, control)) as _))
    }
}
