//! Permutation puzzles: slots, twists, generators and a goal, with no code of their own.
//!
//! A [`Puzzle`] keeps the definition as it was given, and applies moves to it plainly. Searches
//! run on a tighter form derived from it: `core` takes the pieces and twists that its group finds
//! and drops what the goal does not show, and `kernel` packs the rest into `keys`.

mod bound;
mod builder;
mod core;
mod cosets;
mod description;
mod error;
mod essence;
mod fingerprint;
mod folding;
mod forms;
mod inversion;
mod kernel;
mod keys;
mod legend;
mod motion;
mod nearest;
mod parity;
mod reach;
mod referee;
mod renaming;
mod reshape;
mod rules;
mod shapes;
mod sights;
mod slots;
mod state;
pub(crate) mod symmetries;
mod transform;
mod until;
mod vectors;

use std::fmt;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

pub use self::bound::Placed;
use self::bound::Supplied;
pub use self::builder::Builder;
pub(crate) use self::core::{Core, Part};
pub use self::cosets::Cosets;
pub use self::description::Description;
pub use self::error::PuzzleError;
pub(crate) use self::folding::{Folding, facts};
pub use self::forms::Forms;
pub(crate) use self::inversion::Inverter;
use self::kernel::Kernel;
pub(crate) use self::legend::Legend;
pub use self::motion::Motion;
pub(crate) use self::nearest::Nearest;
pub(crate) use self::parity::Parity;
pub use self::reach::Reach;
pub use self::rules::Bandaging;
use self::rules::{Rulebook, Rules};
pub(crate) use self::shapes::{ShapeGraph, Shapes};
pub use self::slots::PieceSet;
use self::slots::Slots;
pub use self::state::{Piece, State};
pub(crate) use self::symmetries::Listed;
pub use self::symmetries::{Automorphism, Symmetries};
use self::transform::{Arrow, Transform};
pub use self::until::Until;
pub use self::vectors::{Entry, Vector, Vectors};
use crate::group::{Cycles, Group};
use crate::{Action, Move, Moves};

/// A validated permutation puzzle.
///
/// ```
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::{Piece, Puzzle};
/// use orbitry_engine::Action;
///
/// let ring = Puzzle::builder()
///     .slots(6)
///     .goal(Piece::read_all("a a b b c c", 6))
///     .generator("A", "(1 2)".parse::<Cycles>()?)
///     .generator("B", "(1 2 3 4 5 6)".parse::<Cycles>()?)
///     .build()?;
/// let scrambled = ring.replay(&ring.goal(), &ring.moves().parse("B A")?).unwrap();
/// assert_eq!(ring.write_state(&scrambled), "a c a b b c");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Puzzle {
    name: Option<String>,
    slots: Slots,
    grid: Option<(usize, usize)>,
    goal: State,
    moves: Moves,
    /// One for each generator.
    effects: Vec<Effect>,
    rules: Rules,
    book: Rulebook,
    bound: Option<Arc<Supplied>>,
    kernel: OnceLock<Arc<Kernel>>,
    group: OnceLock<Group>,
    shapes: OnceLock<Option<Arc<Shapes>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Effect {
    transform: Transform,
    /// The slots whose pieces the generator carries, in order.
    grip: Vec<u32>,
}

impl Puzzle {
    /// The most slots.
    pub const MAX_SLOTS: usize = u16::MAX as usize;
    /// The most pieces shifted, summed over the searched moves.
    pub const MAX_SHIFTED: usize = 1 << 26;
    /// Why the [`Reach`] of a puzzle with rules may not be exact.
    pub const NO_SHAPES: &str = "the rules make too many shapes to search, or a move has no \
                                 inverse among the searched moves";

    /// Starts a definition.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Every way of making a puzzle, or of changing its moves, ends here.
    fn checked(mut self) -> Result<Self, PuzzleError> {
        self.bind_rules()?;
        let effect = |m: Move| &self.effects[m.generator as usize];
        let shifted = self.moves.searched().iter().map(|&m| effect(m).grip.len());
        if shifted.sum::<usize>() > Self::MAX_SHIFTED {
            return Err(PuzzleError::TooLarge);
        }
        let bandaging = self.rules.bandaging;
        let bandaged = !self.rules.bandages.is_empty();
        self.moves.drop_repeats(|m| {
            let arrows = effect(m).transform.power(m.power).map(Arrow::word);
            let arrows = arrows.sorted_unstable().collect_vec();
            (!arrows.is_empty())
                .then(|| (arrows, bandaged.then(|| effect(m).carried(m.power, bandaging))))
        });
        self.kernel.take();
        self.group.take();
        Ok(self)
    }

    /// Ties the rules to the goal's pieces, and checks that it obeys them.
    fn bind_rules(&mut self) -> Result<(), PuzzleError> {
        self.shapes.take();
        self.book = Rulebook::new(&self.rules, &self.slots, &self.goal);
        self.book.offence(&self.goal).map_or(Ok(()), |slot| Err(PuzzleError::IllegalGoal(slot)))
    }

    /// The name that the definition gave.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its name, or else its sets and its first moves, for a person to know it by.
    pub(crate) fn title(&self) -> String {
        let sets = self.sets().iter().map(|set| format!("{} {}", set.size(), set.name()));
        let moves = self.moves.basic().iter().take(12).map(|&m| self.moves.name(m));
        let described = || format!("{} under {}", sets.take(4).format(", "), moves.format(" "));
        self.name.clone().unwrap_or_else(described)
    }

    /// The piece sets, in the order of their slots.
    pub fn sets(&self) -> &[PieceSet] {
        self.slots.sets()
    }

    /// The number of slots.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// The rows and columns that the slots are laid out in, if they are.
    pub fn grid(&self) -> Option<(usize, usize)> {
        self.grid
    }

    /// Whether a rule makes some moves illegal in some states.
    pub fn has_rules(&self) -> bool {
        !self.rules.forbidden.is_empty() || !self.rules.bandages.is_empty()
    }

    /// Whether no slot holds a piece that is [forbidden](Builder::forbid) there.
    pub fn is_legal(&self, state: &State) -> bool {
        state.cells.len() == self.size() && self.book.offence(state).is_none()
    }

    /// The state with these pieces, which need not be the goal's.
    ///
    /// # Errors
    /// There is not one piece for each slot, or a label or a twist is bad.
    pub fn state(&self, pieces: &[Piece]) -> Result<State, PuzzleError> {
        State::new(&self.slots, pieces)
    }

    /// The piece in each slot.
    pub fn pieces(&self, state: &State) -> Vec<Piece> {
        state.pieces(&self.slots)
    }

    /// Reads a state, as by [`Piece::read_all`].
    ///
    /// # Errors
    /// As for [`state`](Self::state).
    pub fn read_state(&self, text: &str) -> Result<State, PuzzleError> {
        self.state(&Piece::read_all(text, self.size()))
    }

    /// Writes a state, with a slash between rows or sets.
    pub fn write_state(&self, state: &State) -> String {
        let part = |slot| self.grid.map_or(self.slots.set_of(slot), |(_, columns)| slot / columns);
        let parts = self.pieces(state).into_iter().enumerate().chunk_by(|(slot, _)| part(*slot));
        let mut parts = parts.into_iter().map(|(_, part)| part.map(|(_, piece)| piece).join(" "));
        state::unlike_list(parts.join(" / "), self.size())
    }

    /// The number of slots in which `state` differs from the goal.
    pub fn misplaced(&self, state: &State) -> usize {
        let goal = &self.goal;
        let pairs = state.cells.iter().zip(&self.goal.cells);
        if state.labels == goal.labels {
            return pairs.filter(|(own, wanted)| own != wanted).count();
        }
        self.pieces(state)
            .iter()
            .zip(self.pieces(goal))
            .filter(|(own, wanted)| *own != wanted)
            .count()
    }

    /// What the generators of the searched moves do to the slots, whatever they do to twists.
    pub fn slot_generators(&self) -> Vec<Cycles> {
        let on_slots = |m: &Move| {
            let arrows = self.effects[m.generator as usize].transform.power(m.power);
            Cycles::from_arrows(arrows.map(|arrow| (arrow.from as usize, arrow.to as usize)))
        };
        self.moves.basic().iter().map(on_slots).collect()
    }

    /// The number of pairs of a slot and a twist.
    pub(crate) fn points(&self) -> usize {
        self.slots.points()
    }

    /// What each of `moves` does to the points.
    pub(crate) fn on_points(&self, moves: &[Move]) -> Vec<Cycles> {
        let arrows =
            |m: &Move| self.effects[m.generator as usize].transform.on_points(m.power, &self.slots);
        moves.iter().map(arrows).map(Cycles::from_arrows).collect()
    }
}

impl Action for Puzzle {
    type State = State;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> State {
        self.goal.clone()
    }

    fn apply(&self, state: &State, m: Move) -> Option<State> {
        self.replay(state, &[m]).ok()
    }

    /// Works in place, so a move costs only the pieces that it shifts.
    fn replay(&self, state: &State, word: &[Move]) -> Result<State, usize> {
        let mut state = state.clone();
        let mut lifted = Vec::new();
        for (at, m) in word.iter().enumerate() {
            let effect = self.effects.get(m.generator as usize).ok_or(at)?;
            if state.cells.len() != self.size() || self.tears(&state, *m) {
                return Err(at);
            }
            effect.transform.apply(m.power, &mut state.cells, &mut lifted);
            if self.book.offence(&state).is_some() {
                return Err(at);
            }
        }
        Ok(state)
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, goal, effects, rules, .. } = self;
        f.debug_struct("Puzzle")
            .field("name", name)
            .field("sets", &self.sets())
            .field("goal", goal)
            .field("effects", effects)
            .field("searched", &self.moves.write(self.moves.searched()))
            .field("rules", rules)
            .finish()
    }
}
