//! Puzzles that have states of their own, and the jobs that the engine does for them.

use std::convert::Infallible;
use std::sync::Arc;

use num_bigint::BigUint;
use orbitry_engine::search::{
    self, BfsOptions, Goals, GraphOptions, Growth, Guided, SearchError, SolveOptions, Solver,
    StateGraph,
};
use orbitry_engine::{
    Action, Cache, Control, Fingerprint, Heuristic, Move, Moves, Packed, Ranking, Stop, Symmetry,
    Trivial,
};
use rand::Rng;

use crate::canon::Listed;
use crate::picture::{self, Panel, Stage};
use crate::{Canon, CanonOptions, Classes, Error, Info, Instance, Result, Solve, Under, solving};

/// A packed action whose states can be written down, with whatever else it knows about itself.
///
/// The user may choose other moves and another goal, so the optional methods are told which are in
/// force.
pub trait Model: Packed + Send + 'static {
    /// Reads a state. Each one that is accepted must have a key.
    ///
    /// # Errors
    /// The text is not a state.
    fn read_state(&self, text: &str) -> Result<Self::State>;

    /// Writes a state on one line, which reads back as that state.
    fn write_state(&self, state: &Self::State) -> String;

    /// A picture of a state. The default lays out its text, with a row between slashes.
    fn draw(&self, state: &Self::State) -> Vec<Panel> {
        vec![Panel::of_text(&self.write_state(state))]
    }

    /// The cells of a picture that `m` takes pieces from and to, if that is the same in every
    /// state. Without them, an animation follows the pieces whose texts are distinct.
    fn carried(&self, _m: Move) -> Vec<(usize, usize)> {
        Vec::new()
    }

    /// A group that fixes `goal` and keeps `moves`, for searches to divide by. It may have no
    /// generators.
    fn symmetry(&self, _moves: &Moves, _goal: &Self::State) -> impl Symmetry<Self::State> {
        Trivial
    }

    /// A numbering of the states that the model's own moves reach from `goal`, if it is compact.
    fn ranking(&self, _goal: &Self::State) -> Option<impl Ranking<Self::State>> {
        None::<Infallible>
    }

    /// A guide towards `goal`, for states that are too far away to solve exactly.
    fn heuristic(&self, _goal: &Self::State) -> impl Heuristic<Self::State> {
        |_: &Self::State| 0
    }

    /// A lower bound on the `moves` from a state to `goal`, for optimal search. It must obey
    /// [`laws::bound`](orbitry_engine::laws::bound).
    ///
    /// It is asked for only when a state proves hard, so it may take time to build. Costly tables
    /// belong in `cache`, under the [`fingerprint`](Self::fingerprint).
    ///
    /// # Errors
    /// A limit was reached.
    fn bound(
        &self,
        _moves: &Moves,
        _goal: &Self::State,
        _cache: Option<&Cache>,
        _control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<Self::State>>>, Stop> {
        Ok(None)
    }

    /// What the tables of that bound are kept under, if it has any.
    fn fingerprint(&self, _moves: &Moves, _goal: &Self::State) -> Option<Fingerprint> {
        None
    }

    /// Canonical forms under the model's own moves, if it has a quicker way than listing an orbit.
    fn canon(&self) -> Option<Box<dyn Canon + '_>> {
        None
    }

    /// Why no moves at all take `state` to `goal`, where that is known without a search.
    fn obstacle(&self, _state: &Self::State, _goal: &Self::State) -> Option<String> {
        None
    }

    /// The solutions of the model's constraint, under its own moves, if it has one.
    fn solutions(&self) -> Option<&dyn Classes> {
        None
    }

    /// The order of the group that the model's own moves generate, if they form one.
    fn group_order(&self) -> Option<BigUint> {
        None
    }

    /// The number of states that the model's own moves reach from `goal`, if it is known.
    fn states(&self, _goal: &Self::State) -> Option<BigUint> {
        None
    }

    /// One of those states, each as likely as any other, if that can be done.
    fn random_state(&self, _goal: &Self::State, _rng: &mut dyn Rng) -> Option<Self::State> {
        None
    }
}

/// A model under the moves and the goal that the user chose.
pub(crate) struct Modelled<M: Model> {
    pub(crate) model: Arc<M>,
    pub(crate) moves: Moves,
    pub(crate) goal: M::State,
    /// The other goals that a solution may end at.
    pub(crate) others: Vec<M::State>,
}

impl<M: Model> Modelled<M> {
    /// The model, if what it knows of its own moves holds for the chosen ones.
    pub(crate) fn unchanged(&self) -> Option<&M> {
        let own = self.model.moves();
        let is_kept = |m: &Move| self.moves.searched().contains(m);
        let is_own = |m: &Move| own.basic().iter().any(|basic| basic.generator == m.generator);
        (own.basic().iter().all(is_kept) && self.moves.basic().iter().all(is_own))
            .then_some(&*self.model)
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

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        self.model.expand(keys, moves, out);
    }
}

impl<M: Model> Guided for Modelled<M> {
    fn with_goal(&self, goal: M::State) -> Self {
        Self { model: self.model.clone(), moves: self.moves.clone(), goal, others: Vec::new() }
    }

    fn obstacle(&self, state: &M::State) -> Option<String> {
        self.model.obstacle(state, &self.goal)
    }

    fn bound(
        &self,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<M::State>>>, Stop> {
        self.model.bound(&self.moves, &self.goal, cache, control)
    }
}

impl<M: Model> Instance for Modelled<M> {
    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn info(&self, _: &Control) -> Result<Info> {
        let group_order = self.unchanged().and_then(M::group_order);
        Ok(Info {
            group_order,
            symmetries: None,
            inversion: None,
            states: self.unchanged().and_then(|model| model.states(&self.goal)),
        })
    }

    fn scramble(
        &self,
        count: usize,
        rng: &mut dyn Rng,
        _: &Control,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let unknown =
            || Error::input("a state cannot be drawn uniformly with these moves and this goal");
        (0..count).try_for_each(|_| {
            let state = self.unchanged().and_then(|model| model.random_state(&self.goal, rng));
            emit(&self.model.write_state(&state.ok_or_else(unknown)?))
        })
    }

    fn apply(&self, state: Option<&str>, word: &[Move]) -> Result<String> {
        let state = state.map_or_else(|| Ok(self.goal()), |text| self.model.read_state(text))?;
        Ok(self.model.write_state(&play(self, &state, word)?))
    }

    fn draw(&self, state: &str) -> Result<Vec<Panel>> {
        self.panels(&self.model.read_state(state)?)
    }

    fn perform(&self, state: &str, word: &[Move], stage: &mut dyn Stage) -> Result<()> {
        let (play, carried) = ((self.model.read_state(state)?, word), |m| self.model.carried(m));
        picture::perform(self, play, |state| self.panels(state), carried, stage)
    }

    fn graph(&self, options: &GraphOptions, control: &Control) -> Result<StateGraph<String>> {
        let symmetry = self.model.symmetry(&self.moves, &self.goal);
        let write = |state: &M::State| self.model.write_state(state);
        Ok(search::state_graph(self, &symmetry, write, options, control)?)
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        let (symmetry, ranking) =
            (self.model.symmetry(&self.moves, &self.goal), self.model.ranking(&self.goal));
        Ok(search::bfs_with(self, &symmetry, ranking.as_ref(), options, control)?)
    }

    fn canon(&self, options: &CanonOptions, _: &Control) -> Result<Box<dyn Canon + '_>> {
        match self.unchanged().filter(|_| options.under == Under::Moves).and_then(M::canon) {
            Some(own) => Ok(own),
            None => Ok(Box::new(Listed::new(self, options.under)?)),
        }
    }

    fn solutions(&self) -> Result<&dyn Classes> {
        let none = "this puzzle has neither a constraint to solve nor slots to colour";
        let solutions = self.model.solutions().ok_or_else(|| Error::input(none))?;
        let fewer = || Error::input("solutions are classed only under all of the moves");
        self.unchanged().map(|_| solutions).ok_or_else(|| fewer().at("--moves", None))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.model.fingerprint(&self.moves, &self.goal)
    }

    fn build_tables(&self, cache: &Cache, control: &Control) -> Result<()> {
        Ok(self.bound(Some(cache), control).map(drop)?)
    }

    fn with_solver(
        &self,
        options: &SolveOptions,
        control: &Control,
        job: &mut dyn FnMut(&mut Solve<'_>) -> Result<()>,
    ) -> Result<()> {
        let Self { model, moves, goal, others } = self;
        let goals = [goal].into_iter().chain(others).map(|goal| self.with_goal(goal.clone()));
        let goals: Vec<Self> = goals.collect();
        let starts = |text: &str| Ok(vec![model.read_state(text)?; goals.len()]);
        if options.optimal {
            return solving::optimally(&Goals::guided(&goals, options)?, starts, control, job);
        }
        let options = &solving::shared(options, goals.len());
        let symmetries: Vec<_> = goals.iter().map(|own| model.symmetry(moves, &own.goal)).collect();
        let solvers = goals.iter().zip(&symmetries).map(|(own, symmetry)| {
            let mut solver =
                Solver::new(own, symmetry, model.heuristic(&own.goal), options.clone())?;
            Ok(move |state: &M::State, control: &Control| match own.obstacle(state) {
                Some(why) => Err(SearchError::Unreachable(why)),
                None => solver.solve(state, control),
            })
        });
        solving::by_best(solvers.collect::<Result<_>>()?, starts, job)
    }
}

/// Replays a sequence that the user wrote, in which an illegal move is bad input.
pub(crate) fn play<A: Action>(action: &A, state: &A::State, word: &[Move]) -> Result<A::State> {
    action.replay(state, word).map_err(|at| {
        let name = action.moves().name(word[at]);
        Error::input(format!("move {} of the sequence, {name}, is illegal there", at + 1))
    })
}
