//! Puzzles that have states of their own.

mod listed;
mod opened;
mod symmetries;
#[cfg(test)]
mod tests;
mod texts;

use std::convert::Infallible;

use num_bigint::BigUint;
use orbitry_engine::{
    Cache, Control, Fingerprint, Heuristic, Move, Moves, Packed, Ranking, Stop, Symmetry, Trivial,
};
use rand::Rng;

pub(crate) use self::opened::Modelled;
use crate::picture::Panel;
use crate::placement::Maximiser;
use crate::{Canon, Countable, Error, Result};

/// A packed action whose states can be written down, with whatever else it knows about itself.
///
/// The user may choose other moves and another goal, so the optional methods are told which are in
/// force.
pub trait Model: Packed + Send + 'static {
    /// Reads a state. Each one that is accepted must have a key.
    ///
    /// # Errors
    /// The text is not a state.
    fn read_state(&self, text: &str) -> Result<Self::State>;

    /// Writes a state on one line, which reads back as that state.
    fn write_state(&self, state: &Self::State) -> String;

    /// A picture of a state. The default lays out its text, with a row between slashes.
    fn draw(&self, state: &Self::State) -> Vec<Panel> {
        vec![Panel::of_text(&self.write_state(state))]
    }

    /// The cells of a picture that `m` takes pieces from and to, if that is the same in every
    /// state. Without them, an animation follows the pieces whose texts are distinct.
    fn carried(&self, _m: Move) -> Vec<(usize, usize)> {
        Vec::new()
    }

    /// A group that fixes `goal` and keeps `moves`, for searches to divide by. It may have no
    /// generators.
    fn symmetry(&self, _moves: &Moves, _goal: &Self::State) -> impl Symmetry<Self::State> {
        Trivial
    }

    /// A numbering of the states that the model's own moves reach from `goal`, if it is compact.
    fn ranking(&self, _goal: &Self::State) -> Option<impl Ranking<Self::State>> {
        None::<Infallible>
    }

    /// A guide towards `goal`, for states that are too far away to solve exactly.
    fn heuristic(&self, _goal: &Self::State) -> impl Heuristic<Self::State> {
        |_: &Self::State| 0
    }

    /// A lower bound on the `moves` from a state to `goal`, for both kinds of `solve`. It must obey
    /// [`laws::bound`](orbitry_engine::laws::bound).
    ///
    /// It is asked for only when a state proves hard, so it may take time to build. Costly tables
    /// belong in `cache`, under the [`fingerprint`](Self::fingerprint).
    ///
    /// # Errors
    /// A limit was reached.
    fn bound(
        &self,
        _moves: &Moves,
        _goal: &Self::State,
        _cache: Option<&Cache>,
        _control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<Self::State>>>, Stop> {
        Ok(None)
    }

    /// Builds the tables of that bound ahead of time, for `tables`. The default asks for the bound.
    /// Override it to build better ones than a search should wait for.
    ///
    /// # Errors
    /// A limit was reached.
    fn fill_cache(
        &self,
        moves: &Moves,
        goal: &Self::State,
        cache: &Cache,
        control: &Control,
    ) -> Result<(), Stop> {
        self.bound(moves, goal, Some(cache), control).map(drop)
    }

    /// What the tables of that bound are kept under, if it has any.
    fn fingerprint(&self, _moves: &Moves, _goal: &Self::State) -> Option<Fingerprint> {
        None
    }

    /// The model's own moves from `state` to `goal`, however many, by a method that needs no search.
    /// With it, plain `solve` always answers. It is asked only where there is no
    /// [`obstacle`](Self::obstacle).
    ///
    /// # Errors
    /// A limit was reached.
    fn construct(
        &self,
        _state: &Self::State,
        _goal: &Self::State,
        _control: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        Ok(None)
    }

    /// Canonical forms under the model's own moves, if it has a quicker way than listing an orbit.
    fn canon(&self) -> Option<Box<dyn Canon + '_>> {
        None
    }

    /// Why no moves at all take `state` to `goal`, where that is known without a search.
    fn obstacle(&self, _state: &Self::State, _goal: &Self::State) -> Option<String> {
        None
    }

    /// The length modulo 2 of every sequence of `moves` from `state` to `goal`, if that is known. An
    /// optimal search then skips the other lengths.
    fn parity(&self, _state: &Self::State, _moves: &Moves, _goal: &Self::State) -> Option<usize> {
        None
    }

    /// The solutions of the model's constraint, under its own moves, if it has one.
    fn solutions(&self) -> Option<&dyn Countable> {
        None
    }

    /// The search for a best state, if the model is a problem that asks for one.
    fn maximiser(&self) -> Option<&dyn Maximiser> {
        None
    }

    /// The order of the group that the model's own moves generate, if they form one.
    fn group_order(&self) -> Option<BigUint> {
        None
    }

    /// The number of states that the model's own moves reach from `goal`, if it is known.
    fn states(&self, _goal: &Self::State) -> Option<BigUint> {
        None
    }

    /// One of those states, each as likely as any other, if that can be done.
    fn random_state(&self, _goal: &Self::State, _rng: &mut dyn Rng) -> Option<Self::State> {
        None
    }
}

/// Checks that where a state has slashes, they part rows of one `width`.
pub(super) fn check_rows(text: &str, width: usize, count: impl Fn(&str) -> usize) -> Result<()> {
    let rows = text.split('/').map(count).filter(|&found| found > 0).collect::<Vec<_>>();
    match rows.iter().find(|&&found| found != width && rows.len() > 1) {
        Some(found) => Err(Error::input(format!("expected rows of {width}, found one of {found}"))),
        None => Ok(()),
    }
}
