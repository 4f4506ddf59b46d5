//! Quotients of a puzzle in which some pieces, or some twists, are no longer told apart.
//!
//! An *abstraction* merges the codes of each part into classes, in a way that commutes with
//! twisting. Moves then act on the abstract states, which are the cosets of the abstract goal's
//! stabiliser. An abstract state is never farther from the goal than the state itself.
//!
//! A cube's corners have 24 codes, for 8 pieces in 3 twists. Merging those of equal twist leaves 3
//! classes, and 2,187 abstract states.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use itertools::{Itertools, izip};

use crate::Move;
use crate::puzzle::{Core, Listed, Puzzle};

/// The class of each code, part by part. A part's classes are numbered as they first appear.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Abstraction(Vec<Vec<u8>>);

/// Abstract states, numbered in the order of a breadth-first search from the goal.
pub(super) struct Explored {
    pub(super) slots: Vec<usize>,
    /// The class in each of those slots, state after state.
    pub(super) states: Vec<u8>,
    /// The number within each distance that was finished.
    pub(super) within: Vec<usize>,
    pub(super) found: usize,
    /// The states whose neighbours are known.
    pub(super) expanded: usize,
    /// Those neighbours, by move.
    pub(super) edges: Vec<Vec<u32>>,
}

/// A move's effect on one slot of an abstract state.
struct Shift {
    from: usize,
    to: usize,
    /// What becomes of each class on the way.
    turn: [u8; Abstraction::MAX_CODES as usize],
}

impl Abstraction {
    /// A part with more codes than this is always merged into one class.
    pub(super) const MAX_CODES: u32 = 256;

    /// Merges the codes of a part on which `label` agrees. It takes the part's position and a code.
    pub(super) fn new<L: Hash + Eq>(core: &Core, mut label: impl FnMut(usize, u32) -> L) -> Self {
        let classes = |(part, codes): (usize, u32)| {
            let mut numbers = HashMap::new();
            let mut number = |code| {
                let next = numbers.len() as u8;
                *numbers.entry(label(part, code)).or_insert(next)
            };
            (0..codes).map(|code| if codes > Self::MAX_CODES { 0 } else { number(code) }).collect()
        };
        Self(core.parts.iter().map(|part| part.codes()).enumerate().map(classes).collect())
    }

    /// The abstraction that merges nothing, unless a part has too many codes for that.
    pub(super) fn faithful(core: &Core) -> Option<Self> {
        let fits = core.parts.iter().all(|part| part.codes() <= Self::MAX_CODES);
        fits.then(|| Self::new(core, |_, code| code))
    }

    /// The abstraction that tells apart whatever one of `all` does.
    pub(super) fn meet(core: &Core, all: &[Self]) -> Self {
        Self::new(core, |part, code| all.iter().map(|own| own.0[part][code as usize]).collect_vec())
    }

    /// The classes of all codes, from which [`read`](Self::read) makes the abstraction again.
    pub(crate) fn words(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flatten().map(|&class| class.into())
    }

    pub(crate) fn read(core: &Core, words: &[u64]) -> Self {
        let first = |part| core.parts[..part].iter().map(|p| p.codes() as usize).sum::<usize>();
        Self::new(core, |part, code| words.get(first(part) + code as usize))
    }

    pub(super) fn class(&self, core: &Core, slot: usize, code: u32) -> u8 {
        self.0[core.part_index(slot)][code as usize]
    }

    /// Whether a symmetry takes codes of one class to codes of one class.
    pub(super) fn is_kept_by(&self, core: &Core, symmetry: &Listed) -> bool {
        self.before(core, symmetry) == *self
    }

    /// The abstraction that tells of a state what this one tells of its image under a symmetry.
    pub(super) fn before(&self, core: &Core, symmetry: &Listed) -> Self {
        Self::new(core, |part, code| {
            let (slot, code) = symmetry.image(core, core.parts[part].slots.start, code);
            self.class(core, slot, code)
        })
    }

    /// Whether it tells apart only what one of two others does.
    pub(super) fn follows_from(&self, [one, other]: [&Self; 2]) -> bool {
        let mut parts = izip!(&self.0, &one.0, &other.0).filter(|(own, ..)| is_shown(own));
        parts.all(|(own, one, other)| {
            let mut pairs = (0..own.len()).tuple_combinations();
            pairs.all(|(a, b)| own[a] == own[b] || one[a] != one[b] || other[a] != other[b])
        })
    }

    /// The slots of the parts that have more than one class.
    pub(super) fn slots(&self, core: &Core) -> Vec<usize> {
        let parts = core.parts.iter().zip(&self.0);
        let shown = parts.filter(|(_, classes)| is_shown(classes));
        shown.flat_map(|(part, _)| part.slots.clone()).collect()
    }

    /// The abstract colour of each of the core's points, in a state with these codes.
    pub(super) fn colours(&self, core: &Core, codes: &[u32]) -> Vec<u8> {
        let of_slot = |(slot, &code): (usize, &u32)| {
            let part = core.part(slot);
            (0..part.twists)
                .map(move |t| self.class(core, slot, part.turned(code, part.twists - t)))
        };
        codes.iter().enumerate().flat_map(of_slot).collect()
    }

    /// The number of abstract states, if the group could place and twist the pieces in every way.
    pub(super) fn max_states(&self, core: &Core, goal: &[u32]) -> f64 {
        let mut states = 1.0;
        for (part, classes) in core.parts.iter().zip(&self.0) {
            let mut placed = [0.0; Self::MAX_CODES as usize];
            for (earlier, &code) in goal[part.slots.clone()].iter().enumerate() {
                let looks = (0..part.twists).map(|t| classes[part.turned(code, t) as usize]);
                let period = looks.clone().skip(1).take_while(|&c| c != classes[code as usize]);
                let alike = &mut placed[usize::from(looks.min().unwrap_or(0))];
                *alike += 1.0;
                states *= ((earlier + 1) * (period.count() + 1)) as f64 / *alike;
            }
        }
        states
    }

    /// Searches the abstract states from the goal, until all or more than `limit` are found.
    pub(super) fn explore(&self, puzzle: &Puzzle, moves: &[Move], limit: usize) -> Explored {
        let core = puzzle.core();
        let goal = puzzle.goal_codes();
        let slots = self.slots(core);
        let shifts = moves.iter().map(|&m| self.shifts(puzzle, &slots, m)).collect_vec();
        let mut child = slots.iter().map(|&slot| self.class(core, slot, goal[slot])).collect_vec();
        let mut parent = child.clone();
        let mut found = Numbering::default();
        found.number(&child);

        let mut within = vec![1];
        let mut edges = vec![Vec::new(); moves.len()];
        let mut expanded = 0;
        while expanded < found.len() && found.len() <= limit {
            parent.copy_from_slice(&found.states[expanded * slots.len()..][..slots.len()]);
            for (shifts, edges) in shifts.iter().zip(&mut edges) {
                child.copy_from_slice(&parent);
                for Shift { from, to, turn } in shifts {
                    child[*to] = turn[usize::from(parent[*from])];
                }
                edges.push(found.number(&child));
            }
            expanded += 1;
            if within.last() == Some(&expanded) && expanded < found.len() {
                within.push(found.len());
            }
        }
        Explored { slots, found: found.len(), states: found.states, within, expanded, edges }
    }

    /// What a move does to an abstract state that is held in `slots`.
    fn shifts(&self, puzzle: &Puzzle, slots: &[usize], m: Move) -> Vec<Shift> {
        let core = puzzle.core();
        let position = |slot: u32| slots.binary_search(&(slot as usize)).ok();
        let shifts = core.arrows(puzzle, m).into_iter().filter_map(|arrow| {
            let (from, to) = (position(arrow.from)?, position(arrow.to)?);
            let part = core.part(slots[from]);
            let class = |code| self.class(core, slots[from], code);
            let mut turn = [0; Self::MAX_CODES as usize];
            for code in 0..part.codes() {
                turn[usize::from(class(code))] = class(part.turned(code, arrow.twist.into()));
            }
            Some(Shift { from, to, turn })
        });
        shifts.collect()
    }
}

fn is_shown(classes: &[u8]) -> bool {
    classes.iter().any(|&class| class > 0)
}

/// States of one width, stored end to end and numbered as they are first seen.
#[derive(Default)]
struct Numbering {
    states: Vec<u8>,
    /// The hash and the number of each.
    numbers: HashTable<(u64, u32)>,
    hasher: DefaultHashBuilder,
}

impl Numbering {
    fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    fn number(&mut self, state: &[u8]) -> u32 {
        let Self { states, numbers, hasher } = self;
        let hash = hasher.hash_one(state);
        let next = numbers.len() as u32;
        let is_same = |&(_, number): &(u64, u32)| {
            states[number as usize * state.len()..][..state.len()] == *state
        };
        let entry = numbers.entry(hash, is_same, |&(hash, _)| hash);
        let (_, number) = *entry.or_insert((hash, next)).get();
        if number == next {
            states.extend_from_slice(state);
        }
        number
    }
}
