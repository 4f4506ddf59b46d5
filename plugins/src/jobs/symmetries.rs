//! A puzzle's symmetries, acting on states that are given as text.

use num_bigint::BigUint;
use orbitry_engine::{Control, Symmetry};
use self_cell::self_cell;

use crate::{Instance, Result};

/// The rotations, mirrors and recolourings that keep a puzzle's moves, rules and goal, and so keep
/// each state's distance.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::{Registry, Shape};
///
/// let ring = Registry::builtin().open("lrx:5", &Shape::default())?;
/// let symmetries = ring.symmetries(&Control::default())?;
/// // The mirror turns the state after `L` into the state after `R`.
/// assert!(symmetries.images("2 3 4 5 1")?.contains(&"5 1 2 3 4".to_owned()));
/// assert_eq!(symmetries.orbit_size("2 3 4 5 1")?, 2u8.into());
/// assert!(symmetries.images("a b c d e").is_err());
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub trait Symmetries: Send + Sync {
    /// How many there are, without inversion, if that is known.
    fn order(&self) -> Option<BigUint>;

    /// The image of `state` under each of some symmetries that generate them all.
    ///
    /// # Errors
    /// The state cannot be read, or the symmetries do not act on it.
    fn images(&self, state: &str) -> Result<Vec<String>>;

    /// The number of states that are images of `state`.
    ///
    /// # Errors
    /// As for [`images`](Self::images).
    fn orbit_size(&self, state: &str) -> Result<BigUint>;
}

/// A [`Symmetry`], with the means to read and write the states that it acts on.
pub(crate) struct OnText<S, Read, Write> {
    pub(crate) symmetry: S,
    pub(crate) order: Option<BigUint>,
    pub(crate) read: Read,
    pub(crate) write: Write,
}

impl<State, S, Read, Write> Symmetries for OnText<S, Read, Write>
where
    State: Clone + Eq + std::hash::Hash,
    S: Symmetry<State>,
    Read: Fn(&str) -> Result<State> + Send + Sync,
    Write: Fn(&State) -> String + Send + Sync,
{
    fn order(&self) -> Option<BigUint> {
        self.order.clone()
    }

    fn images(&self, state: &str) -> Result<Vec<String>> {
        let state = (self.read)(state)?;
        let image = |generator| (self.write)(&self.symmetry.act(&state, generator));
        Ok(self.symmetry.generators().iter().map(image).collect())
    }

    fn orbit_size(&self, state: &str) -> Result<BigUint> {
        Ok(self.symmetry.orbit_size(&(self.read)(state)?))
    }
}

type Lent<'a> = Box<dyn Symmetries + 'a>;

self_cell! {
    /// Symmetries, with the handle that they borrow from.
    struct Owned {
        owner: Box<dyn Instance>,
        #[covariant]
        dependent: Lent,
    }
}

pub(crate) fn owned(puzzle: Box<dyn Instance>, control: &Control) -> Result<Box<dyn Symmetries>> {
    Ok(Box::new(Owned::try_new(puzzle, |puzzle| puzzle.lend_symmetries(control))?))
}

impl Symmetries for Owned {
    fn order(&self) -> Option<BigUint> {
        self.borrow_dependent().order()
    }

    fn images(&self, state: &str) -> Result<Vec<String>> {
        self.borrow_dependent().images(state)
    }

    fn orbit_size(&self, state: &str) -> Result<BigUint> {
        self.borrow_dependent().orbit_size(state)
    }
}
