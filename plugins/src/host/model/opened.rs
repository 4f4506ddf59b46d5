//! The jobs that the engine does for a model.

use std::sync::Arc;

use itertools::Itertools;
use orbitry_engine::laws::{Glance, Violation};
use orbitry_engine::search::{
    self, BfsOptions, Goals, GraphOptions, Growth, Guided, Plan, SearchError, SolveOptions,
    StateGraph,
};
use orbitry_engine::{
    Action, Cache, Control, Fingerprint, Heuristic, Move, Moves, Packed, Ranking, Stop, Symmetry,
};
use rand::Rng;

use super::Model;
use super::listed::Listed;
use super::symmetries::Given;
use crate::formats::rotations::rotations;
use crate::host::instance::nothing_to_maximise;
use crate::host::instance::sealed::Hosted;
use crate::host::play::{play, walk};
use crate::jobs::bulk::bulk;
use crate::jobs::solver::{Target, with_rotations};
use crate::jobs::symmetries::{Lent, Word};
use crate::picture::{self, Panel, Stage};
use crate::placement::Maximiser;
use crate::reports::{Info, Scramble};
use crate::{Bulk, Canon, CanonOptions, Countable, Error, Instance, Result, Solver, Under};

/// A search of at most so many sequences of moves is over in a moment by any method.
const SHALLOW_WORDS: f64 = 1e6;

/// A model under the moves and the goal that the user chose.
pub(crate) struct Modelled<M: Model> {
    pub(crate) model: Arc<M>,
    pub(crate) moves: Arc<Moves>,
    pub(crate) goal: M::State,
    /// The other goals that a solution may end at.
    pub(crate) others: Vec<M::State>,
    /// Whether the rotations of them all are goals too.
    pub(crate) any_rotation: bool,
}

impl<M: Model> Modelled<M> {
    /// The model, if what it knows of its own moves holds for the chosen ones.
    pub(crate) fn unchanged(&self) -> Option<&M> {
        let own = self.model.moves();
        let is_kept = |m: &Move| self.moves.searched().contains(m) || own.order(*m) == Some(1);
        (own.basic().iter().all(is_kept) && self.moves_are_own()).then_some(&*self.model)
    }

    /// Whether the chosen moves are all powers of those that the model searches.
    fn moves_are_own(&self) -> bool {
        let own = self.model.moves().basic();
        self.moves.basic().iter().all(|m| own.iter().any(|basic| basic.generator == m.generator))
    }

    /// The model's ranking, unless the chosen moves may lead outside it.
    pub(super) fn ranking(&self) -> Option<impl Ranking<M::State>> {
        self.model.ranking(&self.goal).filter(|_| self.moves_are_own())
    }

    /// The same, unless a search is too shallow to wait for it, which may take seconds.
    fn ranking_for(&self, options: &BfsOptions) -> Option<impl Ranking<M::State>> {
        let words = |depth: usize| (self.moves.searched().len() as f64).powf(depth as f64);
        let is_shallow = options.depth.is_some_and(|depth| words(depth) <= SHALLOW_WORDS);
        let is_wanted = !is_shallow || options.method.is_some() || options.work_dir.is_some();
        is_wanted.then(|| self.ranking())?
    }

    pub(super) fn random_state(&self, rng: &mut dyn Rng) -> Result<M::State> {
        let state = self.unchanged().and_then(|model| model.random_state(&self.goal, rng));
        let cause = "a state cannot be drawn uniformly with these moves, this goal and this memory, \
                     so take a random walk";
        state.ok_or_else(|| Error::input(cause))
    }

    pub(super) fn bfs_under(
        &self,
        symmetry: &impl Symmetry<M::State>,
        options: &BfsOptions,
        control: &Control,
    ) -> Result<Growth> {
        let ranking = self.ranking_for(options);
        let mut growth = search::bfs_with(self, symmetry, ranking.as_ref(), options, control)?;
        // The group acts regularly if it has as many elements as there are states.
        let order = self.unchanged().filter(|_| growth.complete).and_then(M::group_order);
        growth.vertex_transitive = order.is_some() && order == self.model.states(&self.goal);
        Ok(growth)
    }

    /// The model with each goal that was given.
    fn targets(&self) -> Vec<Self> {
        [&self.goal]
            .into_iter()
            .chain(&self.others)
            .map(|goal| self.with_goal(goal.clone()))
            .collect()
    }

    /// The model with each goal that distances are measured to, if there are several.
    fn several_goals(&self) -> Result<Option<Vec<Self>>> {
        let rotations = if self.any_rotation { self.rotations() } else { Vec::new() };
        let goals = self.targets().into_iter().map(|own| search::rotated_goals(&own, &rotations));
        let goals: Vec<M::State> = goals.flatten_ok().try_collect()?;
        let all = goals.into_iter().unique().map(|goal| self.with_goal(goal)).collect_vec();
        Ok(Some(all).filter(|all| all.len() > 1))
    }

    /// Glances at the laws that the searches rely on, under the chosen moves and goal.
    pub(crate) fn check_laws(&self) -> Result<(), Violation> {
        let Some(glance) = Glance::at(self) else { return Ok(()) };
        glance.packed(self)?;
        glance.parity(self, |state| self.parity(state))?;
        glance.quotient(self, &self.model.symmetry(&self.moves, &self.goal))?;
        self.ranking().map_or(Ok(()), |ranking| glance.ranking(self, &ranking))
    }

    fn panels(&self, state: &M::State) -> Result<Vec<Panel>> {
        let panels = self.model.draw(state);
        picture::check_size(panels.iter().map(|panel| panel.cells.len()).sum()).map(|()| panels)
    }
}

impl<M: Model> Action for Modelled<M> {
    type State = M::State;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> M::State {
        self.goal.clone()
    }

    fn apply(&self, state: &M::State, m: Move) -> Option<M::State> {
        self.model.apply(state, m)
    }

    fn replay(&self, state: &M::State, word: &[Move]) -> Result<M::State, usize> {
        self.model.replay(state, word)
    }
}

impl<M: Model> Packed for Modelled<M> {
    fn key_words(&self) -> usize {
        self.model.key_words()
    }

    fn pack(&self, state: &M::State, key: &mut [u64]) -> bool {
        self.model.pack(state, key)
    }

    fn unpack(&self, key: &[u64]) -> M::State {
        self.model.unpack(key)
    }

    #[inline]
    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        self.model.expand(keys, moves, out);
    }

    fn identity(&self) -> Option<Fingerprint> {
        self.model.identity()
    }
}

impl<M: Model> Guided for Modelled<M> {
    fn with_goal(&self, goal: M::State) -> Self {
        Self {
            model: self.model.clone(),
            moves: self.moves.clone(),
            goal,
            others: Vec::new(),
            any_rotation: false,
        }
    }

    fn obstacle(&self, state: &M::State) -> Option<String> {
        self.model.obstacle(state, &self.goal)
    }

    fn parity(&self, state: &M::State) -> Option<usize> {
        self.model.parity(state, &self.moves, &self.goal)
    }

    fn symmetry(&self) -> impl Symmetry<M::State> {
        self.model.symmetry(&self.moves, &self.goal)
    }

    fn heuristic(&self) -> impl Heuristic<M::State> {
        self.model.heuristic(&self.goal)
    }

    /// Canonical forms are a construction too: they lead from any state to any other of its class.
    fn construct(&self, state: &M::State, control: &Control) -> Result<Option<Vec<Move>>, Stop> {
        let by_forms = || {
            let [from, to] = [state, &self.goal].map(|state| self.model.write_state(state));
            self.model.canon()?.transporter(&from, &to, control).ok()??.moves
        };
        Ok(self.model.construct(state, &self.goal, control)?.or_else(by_forms))
    }

    fn bound(
        &self,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<M::State>>>, Stop> {
        let Some(bound) = self.model.bound(&self.moves, &self.goal, cache, control)? else {
            return Ok(None);
        };
        // It is too costly to build on opening. A search without it is slower, and right.
        let check = |glance: Glance| glance.bound(self, &*bound).and(glance.keyed(self, &*bound));
        if let Some(Err(law)) = Glance::at(self).map(check) {
            control.warn(&format!("the model's bound is not used, since it breaks a law: {law}"));
            return Ok(None);
        }
        Ok(Some(bound))
    }
}

impl<M: Model> Hosted for Modelled<M> {
    fn share(&self) -> Box<dyn Instance> {
        Box::new(Self {
            others: self.others.clone(),
            any_rotation: self.any_rotation,
            ..self.with_goal(self.goal())
        })
    }

    fn lend_canon(&self, options: &CanonOptions, _: &Control) -> Result<Box<dyn Canon + '_>> {
        match self.unchanged().filter(|_| options.under == Under::Moves).and_then(M::canon) {
            Some(own) => Ok(own),
            None => Ok(Box::new(Listed::new(self, options.under)?)),
        }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.model.fingerprint(&self.moves, &self.goal)
    }

    fn fill_cache(&self, cache: &Cache, control: &Control) -> Result<()> {
        Ok(self.model.fill_cache(&self.moves, &self.goal, cache, control)?)
    }

    fn lend_symmetries(&self, chosen: Option<&[Word]>, _: &Control) -> Result<Lent<'_>> {
        let chosen = chosen.map(<[Word]>::to_vec);
        Ok(Lent(Box::new(Given { opened: self, whole: self.symmetry(), chosen })))
    }
}

impl<M: Model> Instance for Modelled<M> {
    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn rotations(&self) -> Vec<Move> {
        rotations(self.model.moves())
    }

    fn info(&self, _: &Control) -> Result<Info> {
        let symmetry = self.symmetry();
        Ok(Info {
            symmetries: symmetry.known_order(),
            inversion: symmetry.invert(&self.goal).map(|_| true),
            group_order: self.unchanged().and_then(M::group_order),
            states: self.unchanged().and_then(|model| model.states(&self.goal)),
            ..Info::declared(&self.moves, None)
        })
    }

    fn scramble(
        &self,
        count: usize,
        rng: &mut dyn Rng,
        _: &Control,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        (0..count).try_for_each(|_| emit(&self.model.write_state(&self.random_state(rng)?)))
    }

    fn walk(&self, length: usize, rng: &mut dyn Rng, control: &Control) -> Result<Scramble> {
        walk(self, |state| self.model.write_state(state), length, rng, control)
    }

    fn texts(&self) -> Result<Box<dyn Bulk<String>>> {
        Ok(bulk(self.with_goal(self.goal())))
    }

    fn apply(&self, state: Option<&str>, word: &[Move], control: &Control) -> Result<String> {
        let state = state.map_or_else(|| Ok(self.goal()), |text| self.model.read_state(text))?;
        Ok(self.model.write_state(&play(self, state, word, control)?))
    }

    fn draw(&self, state: &str) -> Result<Vec<Panel>> {
        self.panels(&self.model.read_state(state)?)
    }

    fn perform(&self, state: &str, word: &[Move], stage: &mut dyn Stage) -> Result<()> {
        let start = self.model.read_state(state)?;
        let carried = |m| self.model.carried(m);
        picture::perform(self, start, word, |state| self.panels(state), carried, stage)
    }

    fn graph(&self, options: &GraphOptions, control: &Control) -> Result<StateGraph<String>> {
        let symmetry = self.model.symmetry(&self.moves, &self.goal);
        let write = |state: &M::State| self.model.write_state(state);
        Ok(search::state_graph(self, &symmetry, write, options, control)?)
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        match self.several_goals()? {
            Some(models) => Ok(search::bfs_from(&models, options, control)?),
            None => self.bfs_under(&self.symmetry(), options, control),
        }
    }

    fn estimate(&self, options: &BfsOptions, control: &Control) -> Result<Plan> {
        if let Some(models) = self.several_goals()? {
            return Ok(search::estimate_from(&models, options, control)?);
        }
        let symmetry = self.model.symmetry(&self.moves, &self.goal);
        let ranking = self.ranking_for(options);
        Ok(search::estimate_with(self, &symmetry, ranking.as_ref(), options, control)?)
    }

    fn solutions(&self) -> Result<&dyn Countable> {
        let none = "this puzzle has neither a constraint to solve nor slots to colour";
        let solutions = self.model.solutions().ok_or_else(|| Error::input(none))?;
        let fewer = || Error::input("solutions are classed only under all of the moves");
        self.unchanged().map(|_| solutions).ok_or_else(|| fewer().of("moves"))
    }

    fn maximiser(&self) -> Result<&dyn Maximiser> {
        self.model.maximiser().ok_or_else(nothing_to_maximise)
    }

    fn solver(&self, options: &SolveOptions, control: &Control) -> Result<Solver> {
        let model = self.model.clone();
        let read = move |text: &str, _: &Control| Ok(vec![model.read_state(text)?]);
        let options = with_rotations(options, self.rotations(), self.any_rotation);
        Solver::new(self.share(), self.targets(), read, &options, control)
    }
}

impl<M: Model> Target for Modelled<M> {
    fn goals(targets: &[Self], options: &SolveOptions) -> Result<Goals<Self>, SearchError> {
        Goals::guided(targets, options)
    }
}
