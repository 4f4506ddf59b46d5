//! Canonical forms of states under a group that carries pieces from slot to slot.
//!
//! The first point of a slot shows its piece, and decides what the others show. So the least
//! colouring of the points is the least list of pieces.

use num_bigint::BigUint;

use super::slots::Slots;
use super::{Puzzle, State};
use crate::group::{Images, Perm};
use crate::{Control, Stop};

/// Picks one state of each orbit. A state may have any pieces, whatever the goal.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
///
/// let control = &Control::default();
/// let necklace = Puzzle::builder().slots(5).generator("L", Cycles::new([0..5])?).build()?;
/// let beads = necklace.read_state("red 10 red 9 10")?;
/// let (least, _) = necklace.forms(control)?.least(&beads, control)?;
/// assert_eq!(necklace.write_state(&least), "9 10 red 10 red");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// Its methods panic on a state of a puzzle with other slots.
#[derive(Clone, Debug)]
pub struct Forms<'a> {
    slots: &'a Slots,
    images: Images,
}

impl Puzzle {
    /// Sets up canonical forms under the [group](Self::group) of the searched moves. Rules are not
    /// looked at.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn forms(&self, control: &Control) -> Result<Forms<'_>, Stop> {
        Ok(Forms { slots: &self.slots, images: self.group(control)?.images(control)? })
    }
}

impl Forms<'_> {
    /// The least image of `state`, and an element that takes it there.
    ///
    /// Pieces compare by label: integers by value, and then other labels by their bytes. With one
    /// label, a shorter period comes first, and so a free twist; and then a smaller twist.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn least(&self, state: &State, control: &Control) -> Result<(State, Perm), Stop> {
        let element = self.images.least(&state.colours(self.slots), control)?;
        Ok((state.after(&element, self.slots), element))
    }

    /// The same for the image of [`Images::fast`].
    ///
    /// # Errors
    /// A limit was reached.
    pub fn fast(&self, state: &State, control: &Control) -> Result<(State, Perm), Stop> {
        let element = self.images.fast(&state.colours(self.slots), control)?;
        Ok((state.after(&element, self.slots), element))
    }

    /// The number of elements that leave `state` as it is.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn stabiliser_order(&self, state: &State, control: &Control) -> Result<BigUint, Stop> {
        self.images.stabiliser_order(&state.colours(self.slots), control)
    }
}
