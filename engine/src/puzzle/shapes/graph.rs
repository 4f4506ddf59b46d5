//! The shapes of a puzzle with rules, and the legal moves between them.
//!
//! A *shape* is a state with all that the rules cannot see forgotten: twists, the names of the pieces
//! that no rule speaks of, and which bandage is which. It decides which moves are legal.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::puzzle::{Bandaging, Puzzle, State};
use crate::{Control, Orbit, Stop};

/// The most shapes, times the moves, times the points. That takes a second or two.
const MAX_WORK: usize = 1 << 27;
const ILLEGAL: u32 = u32::MAX;

/// What the rules see of a piece. In each field, 0 is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Role {
    /// Pieces that are banned from the same slots have the same number.
    bans: u16,
    /// These two are numbered in the order of the slots. Only loose bandages look at labels.
    bandage: u16,
    label: u16,
}

type Shape = Vec<Role>;

/// A searched move, as the rules see it.
struct Shift {
    arrows: Vec<(usize, usize)>,
    /// Whether it carries the piece in each slot.
    carries: Vec<bool>,
}

/// The rules, in terms of roles.
struct Judge {
    /// The slots that each number of [`Role::bans`] stands for.
    bans: Vec<Vec<usize>>,
    /// That number, by set and label.
    numbers: HashMap<(usize, String), u16>,
    /// The most that a bandage or a label is numbered.
    ties: usize,
}

/// The shapes that legal moves make of the goal's, which is number 0.
pub(crate) struct ShapeGraph {
    judge: Judge,
    orbit: Orbit<Shape>,
    /// For each shape, the one that each searched move makes of it.
    edges: Vec<u32>,
    degree: usize,
}

impl Judge {
    fn new(puzzle: &Puzzle) -> Self {
        let by_piece = puzzle
            .forbidden()
            .map(|(slot, label)| ((puzzle.slots.set_of(slot), label.to_owned()), slot));
        let mut bans = vec![Vec::new()];
        let mut numbers = HashMap::new();
        for (piece, slots) in by_piece.into_group_map().into_iter().sorted() {
            let slots = slots.into_iter().sorted().dedup().collect_vec();
            let number = bans.iter().position(|own| *own == slots).unwrap_or_else(|| {
                bans.push(slots);
                bans.len() - 1
            });
            numbers.insert(piece, number as u16);
        }
        Self { bans, numbers, ties: puzzle.ties(&puzzle.goal).count() }
    }

    fn shape(&self, puzzle: &Puzzle, state: &State) -> Shape {
        let role = |slot: usize| {
            let piece = (puzzle.slots.set_of(slot), state.label(slot).to_owned());
            Role { bans: self.numbers.get(&piece).copied().unwrap_or(0), ..Role::default() }
        };
        let mut shape = (0..puzzle.size()).map(role).collect_vec();
        for (slot, tie) in puzzle.ties(state) {
            shape[slot].bandage = tie.bandage as u16 + 1;
            if puzzle.bandaging() == Bandaging::Loose {
                shape[slot].label = tie.label as u16 + 1;
            }
        }
        self.renumbered(shape)
    }

    fn renumbered(&self, mut shape: Shape) -> Shape {
        if self.ties > 0 {
            self.renumber(shape.iter_mut().map(|role| &mut role.bandage));
            self.renumber(shape.iter_mut().map(|role| &mut role.label));
        }
        shape
    }

    fn renumber<'a>(&self, numbers: impl Iterator<Item = &'a mut u16>) {
        let mut new = vec![0; self.ties + 1];
        let mut used = 0;
        for number in numbers.filter(|number| **number > 0) {
            if new[usize::from(*number)] == 0 {
                used += 1;
                new[usize::from(*number)] = used;
            }
            *number = new[usize::from(*number)];
        }
    }

    fn tears(&self, shape: &[Role], shift: &Shift) -> bool {
        if self.ties == 0 {
            return false;
        }
        let bound = || shape.iter().zip(&shift.carries).filter(|(role, _)| role.bandage > 0);
        // Whether the bandage with each number is carried, and whether the label is.
        let mut moving = vec![[false; 2]; self.ties + 1];
        for (role, _) in bound().filter(|(_, carried)| **carried) {
            moving[usize::from(role.bandage)][0] = true;
            moving[usize::from(role.label)][1] = role.label > 0;
        }
        bound().any(|(role, carried)| {
            !carried && moving[usize::from(role.bandage)][0] && !moving[usize::from(role.label)][1]
        })
    }

    fn after(&self, shape: &[Role], shift: &Shift) -> Option<Shape> {
        let is_banned =
            |&(from, to): &(usize, usize)| self.bans[usize::from(shape[from].bans)].contains(&to);
        if shift.arrows.iter().any(is_banned) || self.tears(shape, shift) {
            return None;
        }
        let mut next = shape.to_vec();
        shift.arrows.iter().for_each(|&(from, to)| next[to] = shape[from]);
        Some(self.renumbered(next))
    }
}

impl ShapeGraph {
    /// Searches the shapes, unless they are too many.
    pub(super) fn new(puzzle: &Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        let degree = puzzle.moves.searched().len();
        let most = MAX_WORK / (degree * puzzle.points()).max(1);
        if most == 0 {
            return Ok(None);
        }
        let judge = Judge::new(puzzle);
        let shifts = puzzle.moves.searched().iter().map(|&m| {
            let arrows = puzzle.effects[m.generator as usize].transform.power(m.power);
            let mut carries = vec![false; puzzle.size()];
            puzzle.grip(m).iter().for_each(|&slot| carries[slot as usize] = true);
            Shift { arrows: arrows.map(|a| (a.from as usize, a.to as usize)).collect(), carries }
        });
        let shifts = shifts.collect_vec();
        let children = |shape: &Shape| shifts.iter().map(|by| judge.after(shape, by)).collect_vec();

        // Each shape comes to hold its roles, its edges and a permutation.
        let bytes = size_of::<Role>() * puzzle.size() + 4 * (degree + puzzle.points()) + 128;
        let mut orbit = Orbit::new(judge.shape(puzzle, &puzzle.goal));
        while orbit.grow(children) {
            control.check()?;
            if orbit.len() > most {
                return Ok(None);
            } else if orbit.len() * bytes > control.memory() / 2 {
                return Err(Stop::Memory);
            }
        }
        let number = |child: Option<Shape>| Some(orbit.position(&child?)? as u32);
        let edges = orbit.points().iter().flat_map(children);
        let edges = edges.map(|child| number(child).unwrap_or(ILLEGAL)).collect();
        Ok(Some(Self { judge, orbit, edges, degree }))
    }

    /// The number of shapes.
    pub(crate) fn len(&self) -> usize {
        self.orbit.len()
    }

    /// The shape that the searched move at position `m` makes of `shape`, if it is legal there.
    pub(crate) fn after(&self, shape: usize, m: usize) -> Option<usize> {
        Some(self.edges[shape * self.degree + m]).filter(|&to| to != ILLEGAL).map(|to| to as usize)
    }

    /// The shape of a state that has the goal's pieces, if legal moves reach it.
    pub(crate) fn of(&self, puzzle: &Puzzle, state: &State) -> Option<usize> {
        self.orbit.position(&self.judge.shape(puzzle, state))
    }

    /// The Schreier tree, whose generators are positions among the searched moves.
    pub(super) fn tree(&self) -> &Orbit<impl Eq + std::hash::Hash + use<>> {
        &self.orbit
    }
}
