//! Canonical forms under a puzzle's symmetries.
//!
//! A symmetry renames the goal's pieces as it moves them, so that the goal stays put. Other pieces
//! have no such names, and are only carried to other slots.

use hashbrown::HashSet;
use itertools::Itertools;
use num_bigint::BigUint;

use super::Symmetries;
use crate::group::{Cycles, Group, Images, Perm};
use crate::puzzle::State;
use crate::{Control, Stop};

/// How the symmetries act on one state.
enum Acting<'a> {
    /// They rename its pieces, which have these codes.
    Renaming(Vec<u32>),
    /// They only carry its pieces about.
    Carrying(&'a Images),
}

impl Symmetries<'_> {
    /// The least image of `state`, in the order of [`Forms::least`](crate::puzzle::Forms::least), or
    /// `None` if the symmetries do not act on it.
    ///
    /// They act on a state that has the goal's pieces, each in an orbit where the goal has it, and
    /// agrees with the goal where no move reaches. Its orbit is listed.
    ///
    /// They also act on a state with other labels than the goal's, which they carry from slot to slot
    /// and do not rename. For that they must say where each slot goes: no piece has a twist, and no
    /// slot moves that the goal does not tell apart or that copies another.
    ///
    /// ```
    /// use orbitry_engine::Control;
    /// use orbitry_engine::group::Cycles;
    /// use orbitry_engine::puzzle::Puzzle;
    ///
    /// let control = &Control::default();
    /// let necklace = Puzzle::builder().slots(4).generator("L", Cycles::new([0..4])?).build()?;
    /// let least = necklace.symmetries(control)?.least(&necklace.read_state("dcba")?, control)?;
    /// assert_eq!(least, Some(necklace.read_state("abcd")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A limit was reached.
    pub fn least(&self, state: &State, control: &Control) -> Result<Option<State>, Stop> {
        let slots = &self.puzzle.slots;
        let image = |acting| match acting {
            Acting::Renaming(codes) => self.least_in_orbit(&codes, control),
            Acting::Carrying(images) => {
                Ok(state.after(&images.least(&state.colours(slots), control)?, slots))
            }
        };
        self.acting(state, control)?.map(image).transpose()
    }

    /// The same for an image that is quick to find, and is the same all over an orbit.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn fast(&self, state: &State, control: &Control) -> Result<Option<State>, Stop> {
        let slots = &self.puzzle.slots;
        let image = |acting| match acting {
            Acting::Renaming(codes) => {
                Ok(self.core.decode(self.puzzle, &self.canonise(&codes, |_| (), control)?.0))
            }
            Acting::Carrying(images) => {
                Ok(state.after(&images.fast(&state.colours(slots), control)?, slots))
            }
        };
        self.acting(state, control)?.map(image).transpose()
    }

    /// The number of symmetries that fix `state`, if they [act](Self::least) on it. They are counted
    /// as by [`order`](Self::order), unless the state is unreachable and tells more of them apart.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn stabiliser_order(
        &self,
        state: &State,
        control: &Control,
    ) -> Result<Option<BigUint>, Stop> {
        let order = |acting| match acting {
            Acting::Renaming(codes) => {
                let fixes = |g| self.list(g).act(self.core, &codes).eq(codes.iter().copied());
                let unseen = self.idle.generators().iter().all(fixes);
                let order = if unseen { self.order() } else { self.order_on_diagram() };
                Ok(order / self.canonise(&codes, |_| (), control)?.1)
            }
            Acting::Carrying(images) => {
                images.stabiliser_order(&state.colours(&self.puzzle.slots), control)
            }
        };
        self.acting(state, control)?.map(order).transpose()
    }

    fn acting(&self, state: &State, control: &Control) -> Result<Option<Acting<'_>>, Stop> {
        control.check()?;
        let puzzle = self.puzzle;
        let slots = 0..self.puzzle.size();
        if let Some(codes) = self.core.encode(puzzle, state) {
            return Ok(Some(Acting::Renaming(codes)));
        }
        // With the goal's labels, a state might be carried onto one that is renamed.
        let labels =
            |state| slots.clone().map(|slot| State::label(state, slot)).sorted().collect_vec();
        if state.cells.len() != slots.len() || labels(state) == labels(&puzzle.goal) {
            return Ok(None);
        }
        if self.carrying.get().is_none() {
            let images = self.on_slots(control)?.map(|group| group.images(control)).transpose()?;
            self.carrying.get_or_init(|| images);
        }
        Ok(self.carrying.get().and_then(Option::as_ref).map(Acting::Carrying))
    }

    /// The group on the puzzle's own slots, if those that move are just the core's points.
    fn on_slots(&self, control: &Control) -> Result<Option<Group>, Stop> {
        let Self { puzzle, core, .. } = *self;
        let moves = puzzle.on_points(puzzle.moves.basic());
        let moved: HashSet<usize> =
            moves.iter().flat_map(Cycles::arrows).map(|arrow| arrow.0).collect();
        if puzzle.points() != puzzle.size() || moved.len() != core.points() {
            return Ok(None);
        }
        let under = |slot| core.part(slot).shown(slot, 0).map(|(point, _)| point);
        let slots = (0..core.len()).flat_map(under).collect_vec();
        let on_slots = |g: &Perm| {
            Cycles::from_arrows(
                (0..core.points()).map(|point| (slots[point], slots[g.image(point)])),
            )
        };
        let generators = self.on_diagram().iter().map(on_slots).collect();
        Group::new(puzzle.size(), generators, control).map(Some)
    }

    fn least_in_orbit(&self, codes: &[u32], control: &Control) -> Result<State, Stop> {
        let Self { puzzle, core, .. } = *self;
        let mut least = core.decode(puzzle, codes);
        for codes in self.orbit_of(codes, control)?.points() {
            control.check()?;
            let image = core.decode(puzzle, codes);
            least = std::cmp::min_by(least, image, |a, b| a.cells.cmp(&b.cells));
        }
        Ok(least)
    }
}
