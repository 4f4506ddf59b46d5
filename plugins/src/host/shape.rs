//! The options that reshape any puzzle as it is opened.

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle, Until};
use orbitry_engine::{Action, Control, Metric, Move, Moves, setters};

use crate::formats::rotations::rotations;
use crate::formats::{self, Definition};
use crate::host::instance::sealed::Hosted;
use crate::host::model::Modelled;
use crate::host::permutation::{Permutation, Whole};
use crate::host::relabel::{Goal, check_rules_bind, find_set, sets};
use crate::host::step::Step;
use crate::picture::Net;
use crate::{Error, Instance, Model, Result, Source};

/// Changes to a puzzle's moves, metric and goal. The default changes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shape {
    /// The moves to search, such as `U,R2`.
    pub moves: Option<String>,
    /// The metric to search in.
    pub metric: Option<Metric>,
    /// Other solved states. A solution may end at any, a breadth-first search starts from them all,
    /// and the other jobs take the first.
    pub goals: Vec<Source>,
    /// Whether each [rotation](Instance::rotations) of a goal is one too, for those two jobs.
    pub any_rotation: bool,
    /// The piece sets to keep, in any letter case. If there are none, all are kept.
    pub only: Vec<String>,
    /// Groups of pieces to make identical. A piece is its slot's name, or `SET:n` for the one that
    /// the goal has in the n-th slot of a set; a set's name stands for all of its pieces.
    pub same: Vec<Vec<String>>,
    /// Pieces whose twist is not to matter, named in the same way.
    pub ignore_twist: Vec<String>,
    /// The only pieces that matter, if there are any: the others of each set are alike, with any twist.
    pub pieces: Vec<String>,
    /// Moves such as `U,R2`. The goal is then every state that they can solve.
    pub until: Option<String>,
}

impl Shape {
    setters! {
        optional with_moves(moves: String);
        optional with_metric(metric: Metric);
        with_goals(goals: Vec<Source>);
        with_any_rotation(any_rotation: bool);
        with_only(only: Vec<String>);
        with_same(same: Vec<Vec<String>>);
        with_ignore_twist(ignore_twist: Vec<String>);
        with_pieces(pieces: Vec<String>);
        optional with_until(until: String);
    }

    /// Reshapes a permutation puzzle, and gives it every job.
    ///
    /// # Errors
    /// An option does not fit the puzzle.
    pub fn permutation(&self, puzzle: Puzzle) -> Result<Box<dyn Instance>> {
        self.definition(puzzle.into())
    }

    /// The same for a puzzle that is drawn as a `net`.
    ///
    /// # Errors
    /// An option does not fit the puzzle, or the net is another's.
    pub fn pictured(&self, puzzle: Puzzle, net: Net) -> Result<Box<dyn Instance>> {
        if !net.fits(&puzzle) {
            return Err(Error::input("the net was made for another puzzle"));
        }
        self.step(self.reshaped(puzzle, Some(net))?)
    }

    pub(crate) fn definition(&self, read: Definition) -> Result<Box<dyn Instance>> {
        let Definition { puzzle, restriction, net, .. } = read;
        let states_net = net.is_some();
        self.step(Permutation { restriction, states_net, ..self.reshaped(puzzle, net)? })
    }

    fn reshaped(&self, definition: Puzzle, net: Option<Net>) -> Result<Permutation> {
        self.check_rotations(definition.moves())?;
        let given = self.goals.iter().map(Some).pad_using(1, |_| None);
        let goals = given.map(|goal| self.reshape(&definition, net.as_ref(), goal));
        let (goals, given): (Vec<_>, Vec<_>) = goals.collect::<Result<_>>()?;
        Ok(Permutation {
            goals: goals.into(),
            given: given.into(),
            definition: definition.into(),
            any_rotation: self.any_rotation,
            whole: None,
            net: net.map(Into::into),
            states_net: false,
            restriction: None,
        })
    }

    fn check_rotations(&self, moves: &Moves) -> Result<()> {
        if self.any_rotation && rotations(moves).is_empty() {
            let cause = "the puzzle has no rotations: input-only moves named x, y, z, or like Uv";
            return Err(Error::input(cause).of("any_rotation"));
        }
        Ok(())
    }

    /// The step of a method that `until` makes of the whole puzzle, or else that itself.
    fn step(&self, opened: Permutation) -> Result<Box<dyn Instance>> {
        let Some(list) = &self.until else { return Ok(Box::new(opened)) };
        let step = || {
            let puzzle = opened.first();
            if opened.goals.len() > 1 {
                return Err(Error::input("a step has only one goal"));
            }
            let moves = puzzle.moves().parse_list(list)?;
            let rotations = if self.any_rotation { opened.rotations() } else { Vec::new() };
            match puzzle.until(&moves, &rotations, &Control::default())? {
                Until::Coloured(coloured) => {
                    let whole = Some(Whole::new(puzzle, moves, opened.rotations())?.into());
                    let goals = [*coloured].into();
                    Ok(Box::new(Permutation { goals, whole, ..opened.clone() })
                        as Box<dyn Instance>)
                }
                Until::Cosets(cosets) => {
                    opened.check_unrestricted()?;
                    let plain = Self::default().with_any_rotation(self.any_rotation);
                    Ok(Box::new(plain.modelled(Step { whole: opened.clone(), cosets: *cosets })?))
                }
            }
        };
        step().map_err(|error| error.of("until"))
    }

    /// The puzzle with one goal, and the pieces of that before any were made alike.
    fn reshape(
        &self,
        definition: &Puzzle,
        net: Option<&Net>,
        goal: Option<&Source>,
    ) -> Result<(Puzzle, Vec<Piece>)> {
        let mut puzzle = definition.clone();
        // A goal may list every set, or only those that are kept.
        let mut early = false;
        if let Some(goal) = goal {
            let pieces = read_goal(goal, definition, net)?;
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
        let given = by_set(&puzzle);
        if self.relabels() {
            let pieces = self.relabelled(&puzzle)?;
            puzzle = puzzle.with_goal(&pieces)?;
        }
        if !early && !self.only.is_empty() {
            puzzle = self.only(puzzle)?;
        }
        if self.moves.is_some() || self.metric.is_some() {
            let (basic, metric) = self.selection(puzzle.moves())?;
            puzzle = puzzle.with_moves(basic.as_deref(), metric)?;
        }
        let given = puzzle.sets().iter().flat_map(|set| given[set.name()].clone()).collect();
        Ok((puzzle, given))
    }

    fn relabels(&self) -> bool {
        !self.same.is_empty() || !self.ignore_twist.is_empty() || !self.pieces.is_empty()
    }

    fn relabelled(&self, puzzle: &Puzzle) -> Result<Vec<Piece>> {
        let mut goal = Goal::of(puzzle);
        self.same.iter().try_for_each(|names| goal.make_same(names)).map_err(|e| e.of("same"))?;
        let freed = self.ignore_twist.iter().try_for_each(|name| goal.ignore_twist(name));
        freed.map_err(|e| e.of("ignore_twist"))?;
        if !self.pieces.is_empty() {
            goal.keep_only(&self.pieces).map_err(|e| e.of("pieces"))?;
        }
        Ok(goal.into_pieces())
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
        if !self.only.is_empty() || self.relabels() {
            return Err(Error::input("this puzzle has no piece sets to keep, merge or untwist"));
        } else if self.until.is_some() {
            return Err(Error::input("only a permutation puzzle has steps").of("until"));
        }
        self.check_rotations(model.moves())?;
        let read =
            |goal: &Source| model.read_state(goal.text()).map_err(|e| e.at(goal.name(), None));
        let mut others = self.goals.iter().map(read).collect::<Result<Vec<_>>>()?;
        let goal = if others.is_empty() { model.goal() } else { others.remove(0) };
        let (basic, metric) = self.selection(model.moves())?;
        let moves = model.moves().select(basic.as_deref(), metric)?;
        Ok(Modelled {
            model: model.into(),
            moves: moves.into(),
            goal,
            others,
            any_rotation: self.any_rotation,
        })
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

/// The pieces of a puzzle's goal, by the name of their set.
fn by_set(puzzle: &Puzzle) -> HashMap<String, Vec<Piece>> {
    let pieces = puzzle.pieces(&puzzle.goal());
    sets(puzzle).map(|(set, slots)| (set.name().to_owned(), pieces[slots].to_vec())).collect()
}

/// Reads a goal in any form of file, or as stickers.
fn read_goal(goal: &Source, definition: &Puzzle, net: Option<&Net>) -> Result<Vec<Piece>> {
    let pieces = formats::read_state(goal, definition)?;
    let net = net.filter(|_| pieces.len() != definition.size());
    let stickers = net.and_then(|net| net.read(goal.text(), definition));
    stickers.unwrap_or(Ok(pieces)).map_err(|error| error.at(goal.name(), None))
}
