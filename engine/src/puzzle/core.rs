//! The core of a puzzle: the pieces that move and can be told apart, with small codes for them.
//!
//! A state of the core is one code a slot. A code stands for a kind of piece and its twist, and
//! the codes of an orbit are dense, so a slot needs no more bits than an expert would give it.

use std::ops::Range;

use hashbrown::HashMap;
use itertools::Itertools;
use num_integer::Integer;

use super::Puzzle;
use super::state::{Cell, State};
use super::transform::Arrow;
use crate::Move;
use crate::group::Perm;
use crate::group::pieces::{self, Orbit};

/// Pieces that look alike. They have the codes `first..first + period`, one for each twist.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) first: u32,
    pub(crate) period: u32,
    /// What an untwisted one shows, by twist and then by copy of the orbit, for one period.
    colours: Vec<Cell>,
}

/// An orbit of pieces that do not all look alike.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) slots: Range<usize>,
    /// The core's points in those slots, `twists` to each.
    pub(crate) points: Range<usize>,
    /// The twists that some piece shows: the least common multiple of the periods.
    pub(crate) twists: u32,
    pub(crate) kinds: Vec<Kind>,
    /// The position in `kinds` of each code.
    kind_of: Vec<u32>,
    by_colours: HashMap<Vec<Cell>, u32>,
    orbit: Orbit,
}

impl Part {
    fn new(orbit: Orbit, first_slot: usize, first_point: usize, goal: &[Cell]) -> Self {
        let mut kinds = Vec::new();
        let mut kind_of = Vec::new();
        let mut by_colours = HashMap::new();
        for slot in 0..orbit.size() {
            by_colours.entry(orbit.look(slot, goal).0).or_insert_with_key(|colours| {
                let first = kind_of.len() as u32;
                let period = colours.len() / orbit.copies.len();
                kind_of.resize(kind_of.len() + period, kinds.len() as u32);
                kinds.push(Kind { first, period: period as u32, colours: colours.clone() });
                first
            });
        }
        let twists = kinds.iter().fold(1, |twists, kind| twists.lcm(&kind.period));
        let slots = first_slot..first_slot + orbit.size();
        let points = first_point..first_point + slots.len() * twists as usize;
        Self { slots, points, twists, kinds, kind_of, by_colours, orbit }
    }

    /// The number of codes.
    pub(crate) fn codes(&self) -> u32 {
        self.kind_of.len() as u32
    }

    /// One of the puzzle's points that lies under the part.
    pub(super) fn any_point(&self) -> usize {
        self.orbit.copies[0][0] as usize
    }

    /// The position of a code's kind in `kinds`.
    pub(crate) fn kind_index(&self, code: u32) -> usize {
        self.kind_of[code as usize] as usize
    }

    pub(crate) fn kind(&self, code: u32) -> &Kind {
        &self.kinds[self.kind_index(code)]
    }

    /// The code of the same piece after `twist` more twists.
    pub(crate) fn turned(&self, code: u32, twist: u32) -> u32 {
        let Kind { first, period, .. } = self.kind(code);
        first + (code - first + twist) % period
    }

    /// The puzzle's points under a slot of the core, each with the colour that `code` gives it.
    pub(crate) fn shown(&self, slot: usize, code: u32) -> impl Iterator<Item = (usize, Cell)> {
        let Kind { first, period, colours } = self.kind(code);
        let skipped = (first + period - code) as usize * self.orbit.copies.len();
        self.orbit
            .points(slot - self.slots.start)
            .zip(colours.iter().copied().cycle().skip(skipped))
    }

    /// The number of the puzzle's orbits that move alike under the part.
    pub(super) fn copies(&self) -> usize {
        self.orbit.copies.len()
    }

    /// The colour that `code` gives the untwisted point of one copy.
    pub(super) fn colour(&self, code: u32, copy: usize) -> Cell {
        let Kind { first, period, colours } = self.kind(code);
        colours[((first + period - code) % period) as usize * self.copies() + copy]
    }

    fn encode(&self, colours: &[Cell]) -> impl Iterator<Item = Option<u32>> {
        (0..self.slots.len()).map(|slot| {
            let (colours, twist) = self.orbit.look(slot, colours);
            Some(self.by_colours.get(&colours)? + twist)
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Core {
    pub(crate) parts: Vec<Part>,
    /// The position in `parts` of each slot.
    part_of: Vec<u32>,
    /// The slot and twist at each of the puzzle's points that lies in the first copy of a part.
    places: Vec<Option<(u32, u16)>>,
}

impl Core {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let goal = puzzle.goal.colours(&puzzle.slots);
        let mut core =
            Self { parts: Vec::new(), part_of: Vec::new(), places: vec![None; goal.len()] };
        for orbit in pieces::orbits(goal.len(), &puzzle.on_points(puzzle.moves.basic())) {
            let part = Part::new(orbit, core.len(), core.points(), &goal);
            if part.codes() > 1 {
                let places = part.slots.clone().cartesian_product(0..part.orbit.twists);
                for (&point, (slot, twist)) in part.orbit.copies[0].iter().zip(places) {
                    core.places[point as usize] = Some((slot as u32, twist as u16));
                }
                core.part_of.resize(part.slots.end, core.parts.len() as u32);
                core.parts.push(part);
            }
        }
        core
    }

    /// The number of slots.
    pub(crate) fn len(&self) -> usize {
        self.part_of.len()
    }

    pub(crate) fn part(&self, slot: usize) -> &Part {
        &self.parts[self.part_index(slot)]
    }

    /// The position of a slot's part in `parts`.
    pub(crate) fn part_index(&self, slot: usize) -> usize {
        self.part_of[slot] as usize
    }

    /// Each slot with each code that it may hold.
    pub(crate) fn facts(&self) -> impl Iterator<Item = (usize, u32)> {
        (0..self.len()).flat_map(|slot| (0..self.part(slot).codes()).map(move |code| (slot, code)))
    }

    /// The number of points: a point is a slot with one of its part's twists.
    pub(crate) fn points(&self) -> usize {
        self.parts.last().map_or(0, |part| part.points.end)
    }

    /// The point of `slot` with no twist. Those with the other twists follow it.
    pub(crate) fn first_point(&self, slot: usize) -> usize {
        let part = self.part(slot);
        part.points.start + (slot - part.slots.start) * part.twists as usize
    }

    /// Each point that `arrow` moves, with its image.
    pub(crate) fn on_points(&self, arrow: Arrow) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [from, to] = [arrow.from, arrow.to].map(|slot| self.first_point(slot as usize));
        let twist = usize::from(arrow.twist);
        let twists = usize::from(arrow.twists);
        (from..from + twists).zip((to + twist..to + twists).chain(to..))
    }

    /// What a move of the searched group does to the core's points.
    pub(crate) fn perm(&self, puzzle: &Puzzle, m: Move) -> Perm {
        let mut images = (0..self.points() as u32).collect_vec();
        let moved = self.arrows(puzzle, m).into_iter().flat_map(|arrow| self.on_points(arrow));
        moved.for_each(|(point, image)| images[point] = image as u32);
        Perm::trusted(images)
    }

    /// What an element of the searched group does to the core's points.
    pub(super) fn restrict(&self, element: &Perm) -> Perm {
        let own = self.parts.iter().flat_map(|Part { orbit, twists, .. }| {
            orbit.copies[0].chunks(orbit.twists).flat_map(|slot| &slot[..*twists as usize])
        });
        Perm::trusted(own.map(|&point| {
            let place = self.places[element.image(point as usize)];
            let (slot, twist) = place.expect("the group keeps each part");
            self.first_point(slot as usize) as u32
                + u32::from(twist) % self.part(slot as usize).twists
        }))
    }

    /// What a move of the searched group does to the core.
    pub(crate) fn arrows(&self, puzzle: &Puzzle, m: Move) -> Vec<Arrow> {
        let transform = &puzzle.effects[m.generator as usize].transform;
        let arrow = |(point, image): (usize, usize)| {
            let ((from, 0), (to, twist)) = (self.places[point]?, self.places[image]?) else {
                return None;
            };
            let twists = self.part(from as usize).twists as u16;
            Some(Arrow { from, to, twist: twist % twists, twists })
        };
        let arrows = transform.on_points(m.power, &puzzle.slots).filter_map(arrow);
        arrows.filter(Arrow::changes_something).collect()
    }

    /// The codes of `state`, unless it differs from the goal in what the core leaves out, or has a
    /// piece that the goal does not have in that orbit.
    pub(crate) fn encode(&self, puzzle: &Puzzle, state: &State) -> Option<Vec<u32>> {
        if state.cells.len() != puzzle.size() {
            return None;
        }
        let colours = state.colours(&puzzle.slots);
        let codes = self.parts.iter().flat_map(|part| part.encode(&colours));
        codes.collect::<Option<Vec<u32>>>().filter(|codes| self.decode(puzzle, codes) == *state)
    }

    pub(crate) fn decode(&self, puzzle: &Puzzle, codes: &[u32]) -> State {
        let mut state = puzzle.goal.clone();
        for (slot, &code) in codes.iter().enumerate() {
            for (slot, cell) in self.cells(puzzle, slot, code) {
                state.cells[slot] = cell;
            }
        }
        state
    }

    /// The puzzle's slots that a slot of the core decides, with what `code` puts in each.
    pub(crate) fn cells(
        &self,
        puzzle: &Puzzle,
        slot: usize,
        code: u32,
    ) -> impl Iterator<Item = (usize, Cell)> {
        let shown = self.part(slot).shown(slot, code);
        shown.filter_map(|(point, colour)| {
            let slot = puzzle.slots.slot_at(point);
            (puzzle.slots.points_of(slot).start == point).then_some((slot, colour))
        })
    }
}
