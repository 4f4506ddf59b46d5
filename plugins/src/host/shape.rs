//! The options that reshape any puzzle as it is opened.

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::{Action, Metric, Move, Moves, setters};

use crate::formats::{self, Definition};
use crate::host::model::Modelled;
use crate::host::permutation::Permutation;
use crate::host::relabel::{Goal, check_rules_bind, find_set};
use crate::{Error, Instance, Model, Result, Source};

/// Changes to a puzzle's moves, metric and goal. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shape {
    /// The moves to search, such as `U,R2`.
    pub moves: Option<String>,
    /// The metric to search in.
    pub metric: Option<Metric>,
    /// Other solved states. A solution may end at any, and the other jobs take the first.
    pub goals: Vec<Source>,
    /// The piece sets to keep, in any letter case. If there are none, all are kept.
    pub only: Vec<String>,
    /// Groups of pieces to make identical. A piece is its slot's name, or `SET:n` for the one that
    /// the goal has in the n-th slot of a set; a set's name stands for all of its pieces.
    pub same: Vec<Vec<String>>,
    /// Pieces whose twist is not to matter, named in the same way.
    pub ignore_twist: Vec<String>,
}

impl Shape {
    setters! {
        optional with_moves(moves: String);
        optional with_metric(metric: Metric);
        with_goals(goals: Vec<Source>);
        with_only(only: Vec<String>);
        with_same(same: Vec<Vec<String>>);
        with_ignore_twist(ignore_twist: Vec<String>);
    }

    /// Reshapes a permutation puzzle, and gives it every job.
    ///
    /// # Errors
    /// An option does not fit the puzzle.
    pub fn permutation(&self, puzzle: Puzzle) -> Result<Box<dyn Instance>> {
        self.definition(puzzle.into())
    }

    pub(crate) fn definition(&self, read: Definition) -> Result<Box<dyn Instance>> {
        let Definition { puzzle: definition, restriction, .. } = read;
        let given = self.goals.iter().map(Some).pad_using(1, |_| None);
        let goals = given.map(|goal| self.reshape(&definition, goal)).collect::<Result<_>>()?;
        Ok(Box::new(Permutation { definition: definition.into(), goals, restriction }))
    }

    fn reshape(&self, definition: &Puzzle, goal: Option<&Source>) -> Result<Puzzle> {
        let mut puzzle = definition.clone();
        // A goal may list every set, or only those that are kept.
        let mut early = false;
        if let Some(goal) = goal {
            let pieces = formats::read_state(goal, definition)?;
            early = pieces.len() != definition.size() && !self.only.is_empty();
            if early {
                puzzle = self.only(puzzle)?;
            }
            let pieces = if early { formats::read_state(goal, &puzzle)? } else { pieces };
            puzzle = puzzle.with_goal(&pieces).map_err(|e| Error::from(e).at(goal.name(), None))?;
        }
        check_rules_bind(&puzzle, definition, &puzzle.goal()).map_err(|error| match goal {
            Some(goal) => error.at(goal.name(), None),
            None => error,
        })?;
        if !self.same.is_empty() || !self.ignore_twist.is_empty() {
            let mut goal = Goal::of(&puzzle);
            self.same
                .iter()
                .try_for_each(|names| goal.make_same(names))
                .map_err(|e| e.of("same"))?;
            let freed = self.ignore_twist.iter().try_for_each(|name| goal.ignore_twist(name));
            freed.map_err(|e| e.of("ignore_twist"))?;
            let pieces = goal.into_pieces();
            puzzle = puzzle.with_goal(&pieces)?;
        }
        if !early && !self.only.is_empty() {
            puzzle = self.only(puzzle)?;
        }
        if self.moves.is_some() || self.metric.is_some() {
            let (basic, metric) = self.selection(puzzle.moves())?;
            puzzle = puzzle.with_moves(basic.as_deref(), metric)?;
        }
        Ok(puzzle)
    }

    /// Reshapes a puzzle that has its own states, and gives it every job that its traits allow.
    ///
    /// # Errors
    /// An option does not fit the puzzle, or a glance shows that it breaks one of the
    /// [laws](orbitry_engine::laws).
    pub fn model<M: Model>(&self, model: M) -> Result<Box<dyn Instance>> {
        let opened = self.modelled(model)?;
        opened
            .check_laws()
            .map_err(|law| Error::input(format!("the model breaks a law: {law}")))?;
        Ok(Box::new(opened))
    }

    /// The same without the glance, which would ask for a ranking that may take seconds to set up.
    pub(crate) fn modelled<M: Model>(&self, model: M) -> Result<Modelled<M>> {
        if !self.only.is_empty() || !self.same.is_empty() || !self.ignore_twist.is_empty() {
            return Err(Error::input("this puzzle has no piece sets to keep, merge or untwist"));
        }
        let read =
            |goal: &Source| model.read_state(goal.text()).map_err(|e| e.at(goal.name(), None));
        let mut others = self.goals.iter().map(read).collect::<Result<Vec<_>>>()?;
        let goal = if others.is_empty() { model.goal() } else { others.remove(0) };
        let (basic, metric) = self.selection(model.moves())?;
        let moves = model.moves().select(basic.as_deref(), metric)?;
        Ok(Modelled { model: model.into(), moves: moves.into(), goal, others })
    }

    fn only(&self, puzzle: Puzzle) -> Result<Puzzle> {
        let sets: Result<Vec<usize>> =
            self.only.iter().map(|name| find_set(&puzzle, name)).collect();
        sets.and_then(|sets| Ok(puzzle.with_only(&sets)?)).map_err(|e| e.of("only"))
    }

    fn selection(&self, moves: &Moves) -> Result<(Option<Vec<Move>>, Metric)> {
        let basic = self.moves.as_ref().map(|list| moves.parse_list(list)).transpose();
        let basic = basic.map_err(|error| Error::from(error).of("moves"))?;
        Ok((basic, self.metric.unwrap_or(moves.metric())))
    }
}
