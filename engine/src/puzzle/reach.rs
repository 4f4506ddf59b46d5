//! What a puzzle's group says of its states: how many there are, and which can be solved.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigUint;
use rand::{Rng, RngExt};

use super::state::Cell;
use super::{Puzzle, Shapes, State};
use crate::group::{Feature, Group, Obstacle, Perm, Stabiliser};
use crate::{Control, Stop};

/// The states that the searched moves reach from the goal.
///
/// Rules are obeyed by searching the shapes that they allow. Where that cannot be done, the reach is
/// not [exact](Self::is_exact): the reachable states are some of these, so what is ruled out here is
/// ruled out for good, and the rest is left to search.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
///
/// let control = &Control::default();
/// let triples = Puzzle::builder()
///     .slots(4)
///     .generator("A", Cycles::new([0..3])?)
///     .generator("B", Cycles::new([1..4])?)
///     .build()?;
/// let reach = triples.reach(control)?;
/// assert_eq!(reach.states(), 12u8.into());
/// let why = reach.obstacle(&triples.read_state("2 1 3 4")?, control)?;
/// assert_eq!(why.unwrap(), "the moves cannot make this parity of pieces");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Reach<'a> {
    pub(super) puzzle: &'a Puzzle,
    shapes: Option<&'a Shapes>,
    /// That of the loops, if there are shapes.
    group: &'a Group,
    goal: Stabiliser<'a, Cell>,
}

impl Puzzle {
    /// The group that the searched moves generate. It acts on the pairs of a slot and a twist,
    /// numbered slot by slot, and is found once.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn group(&self, control: &Control) -> Result<&Group, Stop> {
        if let Some(group) = self.group.get() {
            return Ok(group);
        }
        control.check()?;
        let group = Group::new(self.slots.points(), self.on_points(self.moves.basic()), control)?;
        Ok(self.group.get_or_init(|| group))
    }

    /// The states that the moves reach from the goal.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn reach(&self, control: &Control) -> Result<Reach<'_>, Stop> {
        Reach::new(self, self.shapes(control)?, control)
    }

    /// The states that they would reach without the rules.
    pub(crate) fn free_reach(&self, control: &Control) -> Result<Reach<'_>, Stop> {
        Reach::new(self, None, control)
    }
}

impl<'a> Reach<'a> {
    fn new(
        puzzle: &'a Puzzle,
        shapes: Option<&'a Shapes>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let group = shapes.map_or_else(|| puzzle.group(control), |own| Ok(&own.group))?;
        let goal = group.stabiliser(&puzzle.goal.colours(&puzzle.slots), control)?;
        Ok(Self { puzzle, shapes, group, goal })
    }

    /// Whether legal moves reach all of these states. [`Puzzle::NO_SHAPES`] says why they may not.
    pub fn is_exact(&self) -> bool {
        self.shapes.is_some() || !self.puzzle.has_rules()
    }

    /// The number of states.
    pub fn states(&self) -> BigUint {
        self.group.order() / self.goal.order() * self.shapes.map_or(1, |own| own.graph.len())
    }

    /// A state, each as likely as any other.
    pub fn random(&self, rng: &mut (impl Rng + ?Sized)) -> State {
        let mut element = self.group.random(rng);
        if let Some(Shapes { ways, .. }) = self.shapes {
            element.append(&ways[rng.random_range(0..ways.len())]);
        }
        self.puzzle.goal.after(&element, &self.puzzle.slots)
    }

    /// Why the moves cannot take `state` to the goal, in the puzzle's terms, if they cannot.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn obstacle(&self, state: &State, control: &Control) -> Result<Option<String>, Stop> {
        if let Some(why) = self.foreign(state) {
            return Ok(Some(why));
        } else if self.shapes.is_some() {
            return self.obstacle_under_rules(state, control);
        }
        let obstacle = self.goal.obstacle(&state.colours(&self.puzzle.slots), control)?;
        Ok(obstacle.map(|obstacle| self.explain(state, obstacle)))
    }

    fn obstacle_under_rules(
        &self,
        state: &State,
        control: &Control,
    ) -> Result<Option<String>, Stop> {
        if self.making(state, control)?.is_some() {
            return Ok(None);
        }
        let why = match self.shapes.and_then(|own| own.graph.of(self.puzzle, state)) {
            Some(_) => "legal moves reach this shape, but not with the pieces placed like this",
            None => "no legal moves reach this shape",
        };
        let plainer = self.puzzle.free_reach(control)?.obstacle(state, control)?;
        Ok(Some(plainer.unwrap_or_else(|| why.to_owned())))
    }

    /// The shape of a state that has the goal's pieces, and what some legal moves that make it of the
    /// goal do to the points.
    pub(crate) fn making(
        &self,
        state: &State,
        control: &Control,
    ) -> Result<Option<(usize, Perm)>, Stop> {
        let colours = state.colours(&self.puzzle.slots);
        let Some(Shapes { graph, ways, .. }) = self.shapes else {
            return Ok(self.goal.transporter(&colours, control)?.map(|element| (0, element)));
        };
        let Some(shape) = graph.of(self.puzzle, state) else { return Ok(None) };
        let in_shape = ways[shape].inverse().permute(&colours);
        Ok(self.goal.transporter(&in_shape, control)?.map(|own| (shape, own.then(&ways[shape]))))
    }

    /// The elements that fix the goal.
    pub(super) fn stabiliser(&self) -> &Stabiliser<'a, Cell> {
        &self.goal
    }

    /// An element of the group that takes `state` to the goal, on the points of the core.
    pub(crate) fn solving(&self, state: &State, control: &Control) -> Result<Option<Perm>, Stop> {
        let making = self.making(state, control)?;
        Ok(making.map(|(_, element)| self.puzzle.core().restrict(&element).inverse()))
    }

    /// Generators of the elements that fix the goal, on the points of the core.
    pub(crate) fn unseen(&self) -> impl Iterator<Item = Perm> {
        self.goal.generators().map(|element| self.puzzle.core().restrict(&element))
    }

    /// For each part of the core, whether the group holds all its 3-cycles.
    pub(crate) fn giants(&self) -> impl Iterator<Item = bool> {
        self.puzzle.core().parts.iter().map(|part| self.group.is_giant(part.any_point()))
    }

    /// Finds a set that does not hold the goal's pieces.
    fn foreign(&self, state: &State) -> Option<String> {
        let Puzzle { slots, goal, .. } = self.puzzle;
        if state.cells.len() != slots.len() {
            return Some("the state belongs to another puzzle".to_owned());
        }
        let kind =
            |state, slot| (slots.set_of(slot), State::label(state, slot), state.cells[slot].period);
        let mut left = (0..slots.len()).counts_by(|slot| kind(goal, slot));
        let extra = (0..slots.len()).find(|&slot| {
            let count = left.entry(kind(state, slot)).or_default();
            count.checked_sub(1).map(|less| *count = less).is_none()
        })?;
        let piece = &state.pieces(slots)[extra];
        let place = self.place(extra);
        Some(format!("the goal has no piece to match the `{piece}` in {place}"))
    }

    fn explain(&self, state: &State, obstacle: Obstacle) -> String {
        let slots = &self.puzzle.slots;
        match obstacle {
            Obstacle::Fixed(point) => {
                format!("no move changes {}", self.place(slots.slot_at(point)))
            }
            Obstacle::Stranger(point) => {
                let slot = slots.slot_at(point);
                let piece = &state.pieces(slots)[slot];
                let place = self.place(slot);
                format!("the moves cannot bring a piece to lie as `{piece}` does in {place}")
            }
            Obstacle::Clash(features) => {
                let alike = |&(feature, point): &(Feature, usize)| {
                    (slots.set_of(slots.slot_at(point)), feature)
                };
                let groups = features.iter().copied().into_group_map_by(alike).into_iter().sorted();
                let named = groups.map(|(_, own)| self.feature(own[0], own.len()));
                let joint = if features.len() > 1 { "combination of " } else { "" };
                format!("the moves cannot make this {joint}{}", named.format(" and "))
            }
        }
    }

    /// Names a feature of some `orbits` of one set, of which the first holds `point`.
    fn feature(&self, (feature, point): (Feature, usize), orbits: usize) -> String {
        let slots = &self.puzzle.slots;
        let slot = slots.slot_at(point);
        let set = &slots.sets()[slots.set_of(slot)];
        let orbit = self.group.orbits().into_iter().find(|orbit| orbit.contains(&point));
        let size = orbit.into_iter().flatten().map(|point| slots.slot_at(point)).dedup().count();
        let feature = match feature {
            Feature::Parity => "parity",
            // Two pieces that swap are one piece with two twists, to the group.
            Feature::TotalTwist if size == 2 && set.twists() == 1 => "parity",
            Feature::TotalTwist => "total twist",
            Feature::Arrangement => "arrangement",
        };
        if size == set.size() {
            format!("{feature} of {}", set.name())
        } else if orbits > 1 {
            format!("{feature} in {orbits} orbits of {}", set.name())
        } else {
            format!("{feature} in the orbit of {}", self.place(slot))
        }
    }

    fn place(&self, slot: usize) -> String {
        let slots = &self.puzzle.slots;
        let set = &slots.sets()[slots.set_of(slot)];
        let within = slot - slots.of_set(slots.set_of(slot)).start;
        let name =
            set.slot_names().get(within).cloned().unwrap_or_else(|| (within + 1).to_string());
        match slots.sets() {
            [_] => format!("slot {name}"),
            _ => format!("slot {name} of {}", set.name()),
        }
    }
}

impl fmt::Debug for Reach<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reach").field("states", &self.states()).finish_non_exhaustive()
    }
}
