//! A group that acts on states, with a canonical form for each orbit.

use std::fmt::Debug;
use std::hash::Hash;

use num_bigint::BigUint;

use crate::Orbit;

/// A group acting on states from the right, and a chosen member of each orbit.
///
/// It is a value apart from the puzzle, since one puzzle has several useful groups. Test an
/// implementation with [`laws::symmetry`](crate::laws::symmetry).
///
/// ```
/// use orbitry_engine::{Symmetry, laws};
///
/// /// Turns a necklace of eight beads, which are the bits of a byte.
/// struct Turns;
///
/// impl Symmetry<u8> for Turns {
///     type Element = u32;
///
///     fn generators(&self) -> Vec<u32> { vec![1] }
///     fn act(&self, beads: &u8, turn: &u32) -> u8 { beads.rotate_left(*turn) }
///     fn then(&self, first: &u32, second: &u32) -> u32 { (first + second) % 8 }
///     fn inverse(&self, turn: &u32) -> u32 { (8 - turn) % 8 }
///     fn canonical(&self, beads: &u8) -> (u8, u32) {
///         (0..8).map(|turn| (self.act(beads, &turn), turn)).min().unwrap()
///     }
/// }
///
/// laws::symmetry(&Turns, &[0b1101_0000, 0b0101_0101])?;
/// assert_eq!(Turns.transporter(&0b0000_0011, &0b0001_1000), Some(3));
/// assert_eq!(Turns.orbit_size(&0b0101_0101), 2u8.into());
/// # Ok::<(), laws::Violation>(())
/// ```
pub trait Symmetry<State: Clone + Eq + Hash>: Send + Sync {
    /// An element of the group.
    type Element: Clone + Debug;

    /// Elements that generate the group.
    fn generators(&self) -> Vec<Self::Element>;

    /// The number of elements that differ on the states, if it is known.
    fn known_order(&self) -> Option<BigUint> {
        None
    }

    /// The image of `state` under `element`.
    fn act(&self, state: &State, element: &Self::Element) -> State;

    /// The element that acts as `first` and then `second`.
    fn then(&self, first: &Self::Element, second: &Self::Element) -> Self::Element;

    /// The element that undoes `element`.
    fn inverse(&self, element: &Self::Element) -> Self::Element;

    /// The chosen member of the orbit of `state`, and an element that takes `state` to it.
    fn canonical(&self, state: &State) -> (State, Self::Element);

    /// An element that takes `from` to `to`, if they share an orbit.
    fn transporter(&self, from: &State, to: &State) -> Option<Self::Element> {
        let ((form, there), (other, back)) = (self.canonical(from), self.canonical(to));
        (form == other).then(|| self.then(&there, &self.inverse(&back)))
    }

    /// The number of states in the orbit of `state`. The default lists them.
    fn orbit_size(&self, state: &State) -> BigUint {
        orbit(self, vec![state.clone()]).count().into()
    }

    /// The inverse of `state`, if the states are the elements of a group, the goal is its identity,
    /// and the moves are closed under inverse. It must take each orbit to an orbit.
    fn invert(&self, _state: &State) -> Option<State> {
        None
    }
}

/// The states in the orbits of `seeds`, each once.
pub(crate) fn orbit<'a, State: Clone + Eq + Hash + 'a, S: Symmetry<State> + ?Sized>(
    symmetry: &'a S,
    seeds: Vec<State>,
) -> impl Iterator<Item = State> {
    let generators = symmetry.generators();
    closure(
        seeds,
        Box::new(move |state| generators.iter().map(|g| symmetry.act(state, g)).collect()),
    )
}

type Images<'a, State> = Box<dyn Fn(&State) -> Vec<State> + 'a>;

/// All that `images` makes of `seeds`, as it is found. One copy serves every symmetry of a kind of state.
fn closure<State: Clone + Eq + Hash>(
    seeds: Vec<State>,
    images: Images<'_, State>,
) -> impl Iterator<Item = State> {
    let mut orbit = Orbit::of_all(seeds);
    (0..).map_while(move |at: usize| orbit.grow(&images).then(|| orbit.points()[at].clone()))
}

/// The group with one element, under which every state is its own canonical form.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trivial;

impl<State: Clone + Eq + Hash> Symmetry<State> for Trivial {
    type Element = ();

    fn generators(&self) -> Vec<()> {
        Vec::new()
    }

    fn act(&self, state: &State, (): &()) -> State {
        state.clone()
    }

    fn then(&self, (): &(), (): &()) {}

    fn inverse(&self, (): &()) {}

    fn canonical(&self, state: &State) -> (State, ()) {
        (state.clone(), ())
    }
}
