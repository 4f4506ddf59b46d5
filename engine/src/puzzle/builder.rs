//! Unchecked definitions, and the one place where they become puzzles.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::rules::{Bandage, Rules};
use super::slots::Slots;
use super::transform::{Arrow, Transform};
use super::{Effect, Piece, PieceSet, Puzzle, PuzzleError, State};
use crate::group::{Cycles, Gather, Perm};
use crate::{Generator, Metric, Moves};

/// What a generator does: a permutation of the slots, and the twists that pieces gain.
///
/// It is made from [`Cycles`], a [`Perm`] or a [`Gather`], over the slots of all the sets in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Motion {
    cycles: Cycles,
    twists: BTreeMap<usize, usize>,
    grips: Vec<usize>,
    /// The slots that the permutation was given on, fixed ones included.
    degree: usize,
}

impl Motion {
    /// Gives each `(slot, twist)` to the piece that *arrives* in that slot.
    #[must_use]
    pub fn twisting(mut self, twists: impl IntoIterator<Item = (usize, usize)>) -> Self {
        self.twists.extend(twists.into_iter().filter(|&(_, twist)| twist != 0));
        self
    }

    /// Counts the pieces in `slots` as carried along, for [bandages](Builder::bandage), though
    /// they show no change: the centre of a turning face.
    #[must_use]
    pub fn gripping(mut self, slots: impl IntoIterator<Item = usize>) -> Self {
        self.grips.extend(slots);
        self
    }

    /// One more than the highest slot named.
    pub fn degree(&self) -> usize {
        let others = self.twists.keys().chain(&self.grips).map(|slot| slot.saturating_add(1));
        others.fold(self.degree, usize::max)
    }

    fn effect(&self, name: &str, slots: &Slots) -> Result<Effect, PuzzleError> {
        if self.degree() > slots.len() {
            let (name, slot) = (name.to_owned(), self.degree() - 1);
            return Err(PuzzleError::NoSuchSlot { name, slot, slots: slots.len() });
        }
        let moved = self.cycles.iter().flat_map(|c| c.iter().copied().circular_tuple_windows());
        let turned = self.twists.keys().map(|&slot| (slot, slot));
        let arrow = |(from, to): (usize, usize)| {
            if slots.set_of(from) != slots.set_of(to) {
                return Err(PuzzleError::LeavesSet { name: name.to_owned(), slot: from });
            }
            let twists = slots.twists(to);
            let twist = self.twists.get(&to).map_or(0, |twist| twist % usize::from(twists)) as u16;
            Ok(Arrow { from: from as u32, to: to as u32, twist, twists })
        };
        let arrows: Vec<Arrow> = moved.chain(turned).unique_by(|a| a.0).map(arrow).try_collect()?;
        let transform = Transform::new(arrows);
        let grips = self.grips.iter().map(|&slot| slot as u32);
        let grip = transform.arrows().iter().map(|arrow| arrow.from).chain(grips);
        Ok(Effect { grip: grip.sorted_unstable().dedup().collect(), transform })
    }
}

impl From<Cycles> for Motion {
    fn from(cycles: Cycles) -> Self {
        Self { degree: cycles.degree(), cycles, ..Self::default() }
    }
}

impl From<Perm> for Motion {
    fn from(perm: Perm) -> Self {
        Self { degree: perm.degree(), ..perm.cycles().into() }
    }
}

impl From<Gather> for Motion {
    fn from(gather: Gather) -> Self {
        Perm::from(gather).into()
    }
}

/// A [`Puzzle`] being defined. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    name: Option<String>,
    sets: Vec<PieceSet>,
    grid: Option<(usize, usize)>,
    goal: Option<Vec<Piece>>,
    metric: Metric,
    generators: Vec<Definition>,
    rules: Rules,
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
        self.rules.bandages.push(Bandage(pieces.collect()));
        self
    }

    /// Checks the definition.
    ///
    /// # Errors
    /// The first fault found.
    pub fn build(self) -> Result<Puzzle, PuzzleError> {
        let Self { name, sets, grid, goal, metric, generators, rules } = self;
        let slots = Slots::new(sets)?;
        if let Some((rows, columns)) = grid.filter(|(r, c)| r.checked_mul(*c) != Some(slots.len()))
        {
            return Err(PuzzleError::BadGrid { rows, columns, slots: slots.len() });
        }
        if let Some(&(slot, _)) = rules.forbidden.iter().find(|rule| rule.0 >= slots.len()) {
            let (name, slot) = ("illegal".to_owned(), slot.min(usize::MAX - 1));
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
        let moves = Moves::new(declared, metric)?;
        let (kernel, group) = Default::default();
        Puzzle { name, slots, grid, goal, moves, effects, rules, kernel, group }.checked()
    }
}
