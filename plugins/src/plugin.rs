//! The one dynamic boundary: a plugin opens a puzzle, and the opened puzzle does whole jobs.

use std::ops::RangeInclusive;

use hashbrown::HashSet;
use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::Palette;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{
    self, BfsOptions, Emit, GraphOptions, Growth, SolveOptions, StateGraph,
};
use orbitry_engine::{Cache, Control, Fingerprint, Move, Moves};
use rand::Rng;

use crate::counting::Colourings;
use crate::picture::{Panel, Stage};
use crate::{Canon, CanonOptions, Contest, Countable, Error, Result, Shape};

/// A family of puzzles, named on the command line as `name` or `name:arguments`.
pub trait Plugin: Send + Sync {
    /// The name, and what `list` says about it.
    fn about(&self) -> About;

    /// Makes the puzzle that `arguments` picks, and hands it to [`Shape::permutation`] or
    /// [`Shape::model`].
    ///
    /// # Errors
    /// The arguments or the shape do not fit this plugin.
    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>>;

    /// The contest problem that goes by this plugin's name.
    fn contest(&self) -> Option<&dyn Contest> {
        None
    }
}

/// A plugin's line in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    /// The name, such as `torus`.
    pub name: &'static str,
    /// The forms of what follows the colon, such as `N or RxC`. Empty if nothing does.
    pub arguments: &'static str,
    /// The puzzle and its moves, in a line.
    pub summary: &'static str,
}

impl About {
    /// A line of the catalogue.
    pub const fn new(name: &'static str, arguments: &'static str, summary: &'static str) -> Self {
        Self { name, arguments, summary }
    }
}

/// What follows the colon in a plugin's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arguments<'a>(&'a str);

impl<'a> Arguments<'a> {
    /// Arguments as they were typed.
    pub fn new(text: &'a str) -> Self {
        Self(text.trim())
    }

    /// The text, empty if there was none.
    pub fn text(self) -> &'a str {
        self.0
    }

    /// Reads `N`.
    ///
    /// # Errors
    /// The text is not a number in `range`.
    pub fn number(self, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self.0.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            let found = if self.0.is_empty() { "nothing".into() } else { format!("`{}`", self.0) };
            let (least, most) = range.into_inner();
            Error::input(format!("expected a number from {least} to {most}, found {found}"))
        })
    }

    /// Reads `RxC`, or `N` for a square.
    ///
    /// # Errors
    /// A side is not a number in `range`.
    pub fn sides(self, range: RangeInclusive<usize>) -> Result<(usize, usize)> {
        let (rows, columns) = self.0.split_once(['x', 'X', '×']).unwrap_or((self.0, self.0));
        Ok((Self::new(rows).number(range.clone())?, Self::new(columns).number(range)?))
    }
}

/// What is known of a puzzle's size. What is not known is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The order of the group that the searched moves generate.
    pub group_order: Option<BigUint>,
    /// The number of states that they reach from the goal.
    pub states: Option<BigUint>,
    /// The order of the group of symmetries, as it acts on those states, without inversion.
    pub symmetries: Option<BigUint>,
    /// Whether each state has an inverse at the same distance.
    pub inversion: Option<bool>,
}

/// Whether a move's name is that of a rotation of the whole puzzle: `x`, `y`, `z`, or like `UFv`,
/// perhaps with a power.
pub(crate) fn is_rotation(name: &str) -> bool {
    let name =
        name.strip_suffix('\'').unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    let axis = name.strip_suffix('v').filter(|axis| !axis.is_empty());
    let named = axis.is_some_and(|axis| axis.bytes().all(|b| b.is_ascii_uppercase() || b == b'_'));
    named || ["x", "y", "z"].contains(&name)
}

/// The rotations among the moves of a definition.
pub(crate) fn rotations(moves: &Moves) -> Vec<Move> {
    let searched: HashSet<u32> = moves.basic().iter().map(|m| m.generator).collect();
    let named = moves.generators().iter().positions(|generator| is_rotation(generator.name()));
    named.map(|at| Move::new(at, 1)).filter(|m| !searched.contains(&m.generator)).collect()
}

/// Solves one state after another, each given as text, and passes on each solution.
pub type Solve<'a> = dyn FnMut(&str, &Control, &mut Emit<'_>) -> Result<()> + 'a;

pub(crate) mod sealed {
    /// Cannot be named outside this crate.
    pub trait Shaped {}
}

/// An opened puzzle. Each method is a whole job, below which everything is monomorphised, and
/// states cross the boundary as text.
///
/// Only a [`Shape`] makes one, so that jobs can be added without breaking any plugin.
pub trait Instance: Sync + sealed::Shaped {
    /// The generators, and the moves that are searched.
    fn moves(&self) -> &Moves;

    /// The permutation puzzle that is searched, if it is one.
    fn puzzle(&self) -> Option<&Puzzle> {
        None
    }

    /// The same with each goal that a solution may end at.
    fn goals(&self) -> &[Puzzle] {
        &[]
    }

    /// The same before it was reshaped: files of states follow its sets and labels.
    fn definition(&self) -> Option<&Puzzle> {
        None
    }

    /// The moves that turn the whole puzzle: those that its definition does not search, and names
    /// `x`, `y`, `z`, or like `UFv`.
    fn rotations(&self) -> Vec<Move>;

    /// Checks that the puzzle is all that its definition says of which sequences are solutions.
    ///
    /// # Errors
    /// The definition forbids some moves to follow each other, or limits their number.
    fn check_unrestricted(&self) -> Result<()> {
        Ok(())
    }

    /// The puzzle's size.
    ///
    /// # Errors
    /// A limit was reached.
    fn info(&self, control: &Control) -> Result<Info>;

    /// The state after `word` is made on `state`, or on the goal.
    ///
    /// # Errors
    /// The state cannot be read, a move is illegal, or a limit was reached.
    fn apply(&self, state: Option<&str>, word: &[Move], control: &Control) -> Result<String>;

    /// A picture of a state.
    ///
    /// # Errors
    /// The state cannot be read, or is too large to draw.
    fn draw(&self, state: &str) -> Result<Vec<Panel>>;

    /// Shows `state` on `stage`, and then the state after each move of `word`.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw), or a move is illegal, or the stage fails.
    fn perform(&self, state: &str, word: &[Move], stage: &mut dyn Stage) -> Result<()>;

    /// A short sequence of searched moves with the effect of `word`, improved for the effort of `options`.
    ///
    /// # Errors
    /// What a move does, or whether it is legal, depends on the state; the searched moves cannot
    /// make the effect; or a limit came before they had.
    fn shorten(
        &self,
        word: &[Move],
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Vec<Move>> {
        let cause =
            "cannot shorten: this plugin has states and moves of its own; use `solve --scramble`";
        let puzzle = self.puzzle().ok_or_else(|| Error::input(cause))?;
        self.check_unrestricted()?;
        Ok(search::shorten(puzzle, word, options, control)?)
    }

    /// Passes `emit` some reachable states, each as likely as any other.
    ///
    /// # Errors
    /// They cannot be drawn uniformly, or `emit` fails.
    fn scramble(
        &self,
        count: usize,
        rng: &mut dyn Rng,
        control: &Control,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()>;

    /// Counts the states at each distance from the goal.
    ///
    /// # Errors
    /// An option cannot be honoured. A limit is not an error: it is told in the result.
    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth>;

    /// The graph of the states that the searched moves reach from the goal.
    ///
    /// # Errors
    /// It has too many nodes, or a limit was reached.
    fn graph(&self, options: &GraphOptions, control: &Control) -> Result<StateGraph<String>>;

    /// Sets up canonical forms.
    ///
    /// # Errors
    /// The moves form no group, an option does not apply, or a limit was reached.
    fn canon(&self, _options: &CanonOptions, _control: &Control) -> Result<Box<dyn Canon + '_>> {
        Err(Error::input("this puzzle has no canonical forms"))
    }

    /// The colourings of the slots, under what the searched moves do to the slots.
    ///
    /// # Errors
    /// The moves are not a group of permutations of slots.
    fn colourings(&self, palette: Palette) -> Result<Box<dyn Countable + '_>> {
        Ok(Box::new(Colourings::new(self.puzzle(), palette)?))
    }

    /// The solutions of the puzzle's constraint, under its moves.
    ///
    /// # Errors
    /// It has no constraint, or only some of its moves are searched.
    fn solutions(&self) -> Result<&dyn Countable> {
        Err(Error::input("this puzzle has no constraint to solve: give --colours"))
    }

    /// What the puzzle's pruning tables are kept under, if it can have any.
    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }

    /// Makes sure that `cache` holds the best pruning tables that fit the memory limit.
    ///
    /// # Errors
    /// The puzzle has no tables, a limit was reached, or they cannot be written.
    fn build_tables(&self, _cache: &Cache, _control: &Control) -> Result<()> {
        Err(Error::input("this puzzle has no pruning tables"))
    }

    /// Sets up a solver and lends it to `job`, so that a batch pays for the set-up once.
    ///
    /// # Errors
    /// The set-up fails, or `job` does.
    fn with_solver(
        &self,
        options: &SolveOptions,
        control: &Control,
        job: &mut dyn FnMut(&mut Solve<'_>) -> Result<()>,
    ) -> Result<()>;
}
