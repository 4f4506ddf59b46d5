//! Unchecked definitions, and the one place where they become puzzles.

use itertools::Itertools;

use super::bound::{Formula, Placed};
use super::rules::{Bandaging, Rules};
use super::slots::Slots;
use super::{Effect, Motion, Piece, PieceSet, Puzzle, PuzzleError, State};
use crate::{Generator, Metric, Moves, Shorthand};

/// A [`Puzzle`] being defined. Nothing is checked until [`build`](Self::build).
///
/// ```
/// use orbitry_engine::Action;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::{Motion, PieceSet, Puzzle};
///
/// // Three coins in a ring, of which the one that comes to the front is turned over.
/// let turn = Motion::from(Cycles::new([0..3])?).twisting([(0, 1)]);
/// let coins = Puzzle::builder().set(PieceSet::new("coins", 3, 2)).generator("T", turn).build()?;
/// let after = coins.replay(&coins.goal(), &coins.moves().parse("T")?).unwrap();
/// assert_eq!(coins.write_state(&after), "3+1 1 2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    name: Option<String>,
    sets: Vec<PieceSet>,
    grid: Option<(usize, usize)>,
    goal: Option<Vec<Piece>>,
    metric: Metric,
    generators: Vec<Definition>,
    shorthands: Vec<Shorthand>,
    rules: Rules,
    bound: Option<Formula>,
}

#[derive(Clone, Debug)]
struct Definition {
    name: String,
    motion: Motion,
    input_only: bool,
}

impl Builder {
    /// Names the puzzle.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Adds `count` slots without twists, as a set called `pieces`.
    pub fn slots(self, count: usize) -> Self {
        if count == 0 { self } else { self.set(PieceSet::new("pieces", count, 1)) }
    }

    /// Adds a piece set, whose slots follow those of the sets before it.
    pub fn set(mut self, set: PieceSet) -> Self {
        self.sets.push(set);
        self
    }

    /// Lays the slots out in rows, for states and pictures.
    pub fn grid(mut self, rows: usize, columns: usize) -> Self {
        self.grid = Some((rows, columns));
        self
    }

    /// Sets the solved state. The default labels the pieces of each set 1, 2, 3 and so on.
    pub fn goal(mut self, pieces: impl IntoIterator<Item = Piece>) -> Self {
        self.goal = Some(pieces.into_iter().collect());
        self
    }

    /// Sets the metric. The default is [`Metric::Step`].
    pub fn metric(mut self, metric: Metric) -> Self {
        self.metric = metric;
        self
    }

    /// Adds a generator.
    pub fn generator(self, name: impl Into<String>, motion: impl Into<Motion>) -> Self {
        self.define(Definition { name: name.into(), motion: motion.into(), input_only: false })
    }

    /// Adds a generator that sequences may use, but searches only when it is selected: a rotation
    /// of the whole puzzle, or another name for a move.
    pub fn input_only(self, name: impl Into<String>, motion: impl Into<Motion>) -> Self {
        self.define(Definition { name: name.into(), motion: motion.into(), input_only: true })
    }

    /// Adds a name that sequences may use for several moves.
    pub fn shorthand(mut self, shorthand: Shorthand) -> Self {
        self.shorthands.push(shorthand);
        self
    }

    fn define(mut self, definition: Definition) -> Self {
        self.generators.push(definition);
        self
    }

    /// Makes a move illegal if it would end with a piece labelled `label` in `slot`.
    pub fn forbid(mut self, slot: usize, label: impl ToString) -> Self {
        self.rules.forbidden.push((slot, label.to_string()));
        self
    }

    /// Makes a move illegal unless it carries all of these pieces or none. Each is the position of
    /// its set and its label.
    pub fn bandage(mut self, pieces: impl IntoIterator<Item = (usize, impl ToString)>) -> Self {
        let pieces = pieces.into_iter().map(|(set, label)| (set, label.to_string()));
        self.rules.bandages.push(pieces.collect());
        self
    }

    /// Sets how the bandages hold. The default is [`Bandaging::Rigid`].
    pub fn bandaging(mut self, bandaging: Bandaging) -> Self {
        self.rules.bandaging = bandaging;
        self
    }

    /// Supplies a lower bound on the moves that solve a state, given the piece in each slot. It
    /// prunes optimal searches and guides the others.
    ///
    /// It need hold only for the goal, the moves and the metric of this definition. See
    /// [`Puzzle::bound`] for what becomes of it under others.
    pub fn bound(mut self, bound: impl Fn(&[Placed]) -> u32 + Send + Sync + 'static) -> Self {
        self.bound = Some(Formula::new(bound));
        self
    }

    /// Checks the definition, and the bound on a sample of states.
    ///
    /// # Errors
    /// The first fault found.
    pub fn build(self) -> Result<Puzzle, PuzzleError> {
        let Self { name, sets, grid, goal, metric, generators, shorthands, rules, bound: formula } =
            self;
        let slots = Slots::new(sets)?;
        if let Some((rows, columns)) = grid.filter(|(r, c)| r.checked_mul(*c) != Some(slots.len()))
        {
            return Err(PuzzleError::BadGrid { rows, columns, slots: slots.len() });
        }
        if let Some(&(slot, _)) = rules.forbidden.iter().find(|rule| rule.0 >= slots.len()) {
            let name = "illegal".to_owned();
            let slot = slot.min(usize::MAX - 1);
            return Err(PuzzleError::NoSuchSlot { name, slot, slots: slots.len() });
        }
        let numbered = || slots.sets().iter().flat_map(|set| 1..=set.size()).map(Piece::new);
        let goal = State::new(&slots, &goal.unwrap_or_else(|| numbered().collect()))?;
        let effects: Vec<Effect> =
            generators.iter().map(|g| g.motion.effect(&g.name, &slots)).try_collect()?;
        let declared = generators.into_iter().zip(&effects).map(|(definition, effect)| {
            // An order past 64 bits is past every power that can be written, so it reduces none.
            let generator = match u64::try_from(effect.transform.order()) {
                Ok(order) => Generator::cyclic(definition.name, order),
                Err(_) => Generator::bounded(definition.name, u32::MAX),
            };
            if definition.input_only { generator.input_only() } else { generator }
        });
        let moves = Moves::new(declared, metric)?.with_shorthands(shorthands)?;
        let (book, bound, kernel, group, shapes) = Default::default();
        let puzzle = Puzzle {
            name,
            slots,
            grid,
            goal,
            moves,
            effects,
            rules,
            book,
            bound,
            kernel,
            group,
            shapes,
        };
        match formula {
            Some(formula) => puzzle.checked()?.bounded_by(formula),
            None => puzzle.checked(),
        }
    }
}
