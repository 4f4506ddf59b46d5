//! Canonical forms under a puzzle's symmetries.
//!
//! A symmetry renames the goal's pieces as it moves them, so that the goal stays put. Other pieces
//! have no such names, and are only carried to other slots.

use hashbrown::HashSet;
use itertools::Itertools;
use num_bigint::BigUint;

use super::Symmetries;
use crate::group::{Cycles, Group};
use crate::puzzle::{Forms, State};
use crate::{Control, Stop};

impl<'a> Symmetries<'a> {
    /// Whether the symmetries act on `state`: it has the goal's pieces, each in an orbit where the
    /// goal has it, and agrees with the goal where no move reaches.
    pub fn act_on(&self, state: &State) -> bool {
        self.core.encode(self.puzzle, state).is_some()
    }

    /// The least image of `state`, in the order of [`Forms::least`]. It lists the orbit.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn least(&self, state: &State, control: &Control) -> Result<State, Stop> {
        let Self { puzzle, core, .. } = *self;
        let Some(codes) = core.encode(puzzle, state) else { return Ok(state.clone()) };
        let generators = self.group.generators().iter();
        let generators = generators.map(|g| self.list(self.on_points(g))).collect_vec();
        let (mut seen, mut least) = (HashSet::<_>::from_iter([codes.clone()]), state.clone());
        let mut open = vec![codes];
        while let Some(codes) = open.pop() {
            control.check()?;
            if (seen.len() + open.len()) * (size_of_val(&codes[..]) + 64) > control.memory() / 2 {
                return Err(Stop::Memory);
            }
            least =
                std::cmp::min_by(least, core.decode(puzzle, &codes), |a, b| a.cells.cmp(&b.cells));
            let images = generators.iter().map(|g| g.act(core, &codes).collect_vec());
            open.extend(images.filter(|image| seen.insert(image.clone())));
        }
        Ok(least)
    }

    /// The number of symmetries that fix `state`. They are counted as by [`order`](Self::order),
    /// unless the state is out of reach and tells more of them apart.
    pub fn stabiliser_order(&self, state: &State) -> BigUint {
        let Some(codes) = self.core.encode(self.puzzle, state) else { return self.order() };
        let mut idle = self.idle.generators().iter().map(|g| self.list(self.on_points(g)));
        let unseen = idle.all(|element| element.act(self.core, &codes).eq(codes.iter().copied()));
        (if unseen { self.order() } else { self.group.order() }) / self.canonical_codes(&codes).1
    }

    /// Canonical forms of any colouring, which the symmetries carry from slot to slot and do not
    /// rename. `None` if they do not say where each slot goes: when pieces have twists, or slots move
    /// that the goal does not tell apart or that copy others.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn on_slots(&self, control: &Control) -> Result<Option<Forms<'a>>, Stop> {
        let Self { puzzle, core, .. } = *self;
        let under = |slot| core.part(slot).shown(slot, 0).map(|(point, _)| point);
        let slots = (0..core.len()).flat_map(under).collect_vec();
        let moves = puzzle.on_points(puzzle.moves.basic());
        let moved = moves.iter().flat_map(Cycles::arrows).unique_by(|arrow| arrow.0).count();
        if puzzle.points() != puzzle.size() || moved != core.points() {
            return Ok(None);
        }
        let generators = self.group.generators().iter().map(|g| {
            Cycles::from_arrows((0..moved).map(|point| (slots[point], slots[g.image(point)])))
        });
        let group = Group::new(puzzle.size(), generators.collect(), control)?;
        Forms::new(puzzle, &group, control).map(Some)
    }
}
