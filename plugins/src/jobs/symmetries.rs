//! A puzzle's symmetries, acting on states that are given as text.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::Perm;
use orbitry_engine::search::{BfsOptions, Growth};
use orbitry_engine::{Control, Move, Moves};
use self_cell::self_cell;
use serde::{Serialize, Serializer};

use crate::{Error, Instance, Result};

/// The rotations, mirrors and recolourings that keep a puzzle's moves, rules and goal, and so keep
/// each state's distance; or a subgroup of them.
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

    /// Some that generate them all.
    fn generators(&self) -> Vec<Automorphism>;

    /// The symmetry that acts as `first` and then `second`.
    ///
    /// # Errors
    /// One of them belongs to another puzzle.
    fn then(&self, first: &Automorphism, second: &Automorphism) -> Result<Automorphism>;

    /// The group that some of the puzzle's symmetries generate.
    ///
    /// # Errors
    /// One of them belongs to another puzzle, or a limit was reached.
    fn subgroup(
        &self,
        generators: &[Automorphism],
        control: &Control,
    ) -> Result<Box<dyn Symmetries>>;

    /// The image of `state` under each of some symmetries that generate them all.
    ///
    /// # Errors
    /// The state cannot be read, or the symmetries do not act on it.
    fn images(&self, state: &str) -> Result<Vec<String>>;

    /// The image that stands for all those of `state`. It serves to compare states within one release.
    ///
    /// # Errors
    /// As for [`images`](Self::images), or a limit was reached.
    fn canonical(&self, state: &str, control: &Control) -> Result<String>;

    /// The number of states that are images of `state`.
    ///
    /// # Errors
    /// As for [`images`](Self::images).
    fn orbit_size(&self, state: &str) -> Result<BigUint>;

    /// The puzzle's [`bfs`](Instance::bfs), with these symmetries standing in for all that it has.
    ///
    /// # Errors
    /// As for that search.
    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth>;
}

/// A product of the generators of all a puzzle's symmetries, by their positions. It is never empty.
pub(crate) type Word = Vec<usize>;

/// One of a puzzle's [`Symmetries`]. Two are equal if they do the same to the slots and to the moves.
///
/// It prints on a line, and serialises to the JSON of the command `symmetries`.
#[derive(Clone, Debug, Serialize)]
pub struct Automorphism {
    /// Where each slot goes. A plugin with states of its own has no slots, and a few symmetries
    /// [are no permutation of them](orbitry_engine::puzzle::Symmetries::slots).
    #[serde(serialize_with = "from_one")]
    pub slots: Option<Perm>,
    /// Each move whose powers are searched, with its image, by name.
    #[serde(serialize_with = "as_map")]
    pub moves: Vec<(String, String)>,
    #[serde(skip)]
    pub(crate) word: Word,
}

fn from_one<S: Serializer>(slots: &Option<Perm>, serializer: S) -> Result<S::Ok, S::Error> {
    let images = |own: &Perm| (0..own.degree()).map(|slot| own.image(slot) + 1).collect_vec();
    slots.as_ref().map(images).serialize(serializer)
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl Automorphism {
    pub(crate) fn new(
        word: Word,
        slots: Option<Perm>,
        moves: &Moves,
        images: impl IntoIterator<Item = (Move, Move)>,
    ) -> Self {
        let names = images.into_iter().map(|(m, image)| (moves.name(m), moves.name(image)));
        Self { slots, moves: names.collect(), word }
    }

    /// The moves that it changes, with their images.
    fn changed(&self) -> impl Iterator<Item = &(String, String)> {
        self.moves.iter().filter(|(name, image)| name != image)
    }

    /// Whether it is known to do nothing.
    fn is_identity(&self) -> bool {
        self.slots.as_ref().is_some_and(Perm::is_identity) && self.changed().next().is_none()
    }
}

impl PartialEq for Automorphism {
    fn eq(&self, other: &Self) -> bool {
        self.slots == other.slots && self.moves == other.moves
    }
}

impl Eq for Automorphism {}

impl Hash for Automorphism {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.slots, &self.moves).hash(hasher);
    }
}

impl Display for Automorphism {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slots.iter().try_for_each(|slots| write!(f, "{}: ", slots.cycles()))?;
        match self.changed().map(|(name, image)| format!("{name} -> {image}")).join(", ") {
            none if none.is_empty() => f.write_str("keeps each move"),
            changes => f.write_str(&changes),
        }
    }
}

/// What a host says of a puzzle's symmetries, from which the rest follows.
pub(crate) trait Group: Send + Sync {
    /// The words that generate it.
    fn words(&self) -> Vec<Word>;

    /// The product of `word`, unless that names a generator which the puzzle lacks.
    fn describe(&self, word: Word) -> Option<Automorphism>;

    // These are as in `Symmetries`.
    fn order(&self) -> Option<BigUint>;
    fn images(&self, state: &str) -> Result<Vec<String>>;
    fn canonical(&self, state: &str, control: &Control) -> Result<String>;
    fn orbit_size(&self, state: &str) -> Result<BigUint>;
    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth>;
}

/// The product of `word` in the `generators` of `symmetry`, if it has them.
pub(crate) fn product<State: Clone + Eq + Hash, S: orbitry_engine::Symmetry<State>>(
    symmetry: &S,
    generators: &[S::Element],
    word: &[usize],
) -> Option<S::Element> {
    let factors = word.iter().map(|&at| generators.get(at).cloned());
    factors.reduce(|first, second| Some(symmetry.then(&first?, &second?)))?
}

/// The words of a subgroup if one is `chosen`, and else one for each of so many `generators`.
pub(crate) fn words(chosen: Option<&[Word]>, generators: usize) -> Vec<Word> {
    chosen.map_or_else(|| (0..generators).map(|at| vec![at]).collect(), <[Word]>::to_vec)
}

/// A group that borrows from an opened puzzle.
pub struct Lent<'a>(pub(crate) Box<dyn Group + 'a>);

self_cell! {
    /// Symmetries, with the handle that they borrow from.
    struct Owned {
        owner: Box<dyn Instance>,
        #[covariant]
        dependent: Lent,
    }
}

/// The symmetries of `puzzle`, or the subgroup that some `chosen` words generate.
pub(crate) fn owned(
    puzzle: Box<dyn Instance>,
    chosen: Option<&[Word]>,
    control: &Control,
) -> Result<Box<dyn Symmetries>> {
    Ok(Box::new(Owned::try_new(puzzle, |puzzle| puzzle.lend_symmetries(chosen, control))?))
}

impl Owned {
    fn group(&self) -> &dyn Group {
        &*self.borrow_dependent().0
    }

    /// The word of `symmetry`, if that means the same here.
    fn word(&self, symmetry: &Automorphism) -> Result<Word> {
        let here = self.group().describe(symmetry.word.clone()).filter(|own| own == symmetry);
        here.map(|own| own.word).ok_or_else(foreign)
    }
}

pub(crate) fn foreign() -> Error {
    Error::input("the symmetry belongs to another puzzle")
}

impl Symmetries for Owned {
    fn order(&self) -> Option<BigUint> {
        self.group().order()
    }

    fn generators(&self) -> Vec<Automorphism> {
        let all = self.group().words().into_iter().filter_map(|word| self.group().describe(word));
        all.filter(|own| !own.is_identity()).collect()
    }

    fn then(&self, first: &Automorphism, second: &Automorphism) -> Result<Automorphism> {
        self.group().describe([self.word(first)?, self.word(second)?].concat()).ok_or_else(foreign)
    }

    fn subgroup(
        &self,
        generators: &[Automorphism],
        control: &Control,
    ) -> Result<Box<dyn Symmetries>> {
        let words: Vec<Word> = generators.iter().map(|own| self.word(own)).try_collect()?;
        owned(self.borrow_owner().clone(), Some(&words), control)
    }

    fn images(&self, state: &str) -> Result<Vec<String>> {
        self.group().images(state)
    }

    fn canonical(&self, state: &str, control: &Control) -> Result<String> {
        self.group().canonical(state, control)
    }

    fn orbit_size(&self, state: &str) -> Result<BigUint> {
        self.group().orbit_size(state)
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        self.group().bfs(options, control)
    }
}
