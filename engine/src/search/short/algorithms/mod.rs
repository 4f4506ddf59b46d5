//! Algorithms, in the puzzler's sense: short sequences that move few pieces.
//!
//! A `ball` of all short sequences is grown. Two of them that differ in few pieces make an algorithm,
//! which finds every one up to twice the ball's radius. Longer ones are its powers and commutators, the
//! solver's own 3-cycles, and the conjugates of all these. The `catalogue` keeps the shortest for each
//! effect. The work is bounded, and the same on every run.

mod ball;
mod catalogue;
mod effects;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::{Itertools, chain};

use self::ball::Ball;
use self::catalogue::Catalogue;
use self::effects::Effects;
use super::commutators::CommutatorSearch;
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::{Control, Move, Stop, parallel, setters};

/// The work of the solver's search for 3-cycles, for all the orbits together.
const THREE_CYCLE_WORK: usize = 1 << 27;

/// Which algorithms are wanted. With neither a count nor a depth, those are the shortest of each *kind*:
/// the lengths of its cycles in each orbit, and which of them twist.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AlgorithmOptions {
    /// The most pieces that one may shift or twist.
    pub max_moved: usize,
    /// The most algorithms.
    pub count: Option<usize>,
    /// The most moves in one.
    pub max_depth: Option<usize>,
}

impl AlgorithmOptions {
    /// Those that move from 1 to `max_moved` pieces.
    pub fn new(max_moved: usize) -> Self {
        Self { max_moved, count: None, max_depth: None }
    }

    setters! {
        optional with_count(count: usize);
        optional with_max_depth(max_depth: usize);
    }
}

/// The algorithms that were found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Algorithms {
    /// One for each effect up to symmetry and inversion, the shortest first.
    pub words: Vec<Vec<Move>>,
    /// The limit that cut the search short, if one did.
    pub stop: Option<Stop>,
}

/// Finds short sequences that move few pieces, as [`Puzzle::describe`] counts them. Under rules they are
/// legal from the goal and lead back to its shape, and no symmetry is used.
///
/// ```
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
/// use orbitry_engine::search::{AlgorithmOptions, algorithms};
/// use orbitry_engine::{Action, Control};
///
/// let eight = Puzzle::builder()
///     .slots(9)
///     .generator("L", Cycles::new([0..5])?)
///     .generator("R", Cycles::new([4..9])?)
///     .build()?;
/// let found = algorithms(&eight, &AlgorithmOptions::new(3), &Control::default())?;
/// assert_eq!(eight.moves().bracketed(&found.words[0]), "[R, L]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The puzzle has rules and too many shapes, or a limit came before the search could start.
pub fn algorithms(
    puzzle: &Puzzle,
    options: &AlgorithmOptions,
    control: &Control,
) -> Result<Algorithms, SearchError> {
    let shapes = puzzle.shapes(control)?;
    if puzzle.has_rules() && shapes.is_none() {
        return Err(SearchError::Unsupported(Puzzle::NO_SHAPES));
    }
    let plain = puzzle.of_effects().map_err(|_| SearchError::Inconsistent)?;
    let effects = Effects::new(&plain, shapes.map(|own| &own.graph), control)?;
    let mut catalogue = Catalogue::new(&effects, options, control)?;
    let stop = search(&effects, options, &mut catalogue, control).err();
    Ok(Algorithms { words: catalogue.into_list(), stop })
}

fn search(
    effects: &Effects<'_>,
    options: &AlgorithmOptions,
    catalogue: &mut Catalogue<'_>,
    control: &Control,
) -> Result<(), Stop> {
    let mut ball = Ball::new(effects, options.max_moved, control);
    while let Some(is_whole) = ball.grow()? {
        if ball.offer_pairs(catalogue)? && is_whole && catalogue.needs_none_past(2 * ball.radius())
        {
            return Ok(());
        }
    }
    ball.offer_compounds(catalogue)?;
    drop(ball);
    if options.max_moved >= 3 {
        offer_three_cycles(effects, catalogue, control)?;
    }
    offer_conjugates(effects, catalogue)
}

fn offer_three_cycles(
    effects: &Effects<'_>,
    catalogue: &mut Catalogue<'_>,
    control: &Control,
) -> Result<(), Stop> {
    let alphabet = &effects.alphabet;
    let orbits = alphabet.orbits.len();
    let giants = effects.puzzle.reach(control)?.giants().positions(|giant| giant).collect_vec();
    let of_orbit = |&at: &usize| {
        let kept = &(0..orbits).map(|other| other != at).collect_vec();
        let work = THREE_CYCLE_WORK / giants.len();
        CommutatorSearch { alphabet, orbit: &alphabet.orbits[at], kept, work, control }
            .three_cycles()
    };
    for found in parallel::map(&giants, of_orbit) {
        catalogue.allow(giants.len());
        catalogue.offer_all(found?.into_iter().map(|(word, _)| word))?;
    }
    Ok(())
}

/// Sets each algorithm up by each move, the shortest first, and the new ones in their turn.
fn offer_conjugates(effects: &Effects<'_>, catalogue: &mut Catalogue<'_>) -> Result<(), Stop> {
    let alphabet = &effects.alphabet;
    let mut waiting: BinaryHeap<_> =
        catalogue.words().map(|word| Reverse((word.len(), word.to_vec()))).collect();
    catalogue.allow(1);
    while let Some(Reverse((_, word))) = waiting.pop().filter(|_| !catalogue.is_full()) {
        for letter in alphabet.all() {
            let set_up = chain!([letter], word.iter().copied(), [alphabet.inverse(letter)]);
            let conjugate = alphabet.reduced(set_up);
            if catalogue.offer(&conjugate)? {
                waiting.push(Reverse((conjugate.len(), conjugate)));
            }
        }
    }
    Ok(())
}
