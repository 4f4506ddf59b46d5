//! Solves a puzzle with rules in two phases, by way of its shapes.
//!
//! The short loops at the goal's shape are the moves of an ordinary puzzle, which has a portfolio of its
//! own. The first phase gets into their subgroup, by a table of all its cosets. On Square-1 that is
//! "make a cube, with the right parity", and on a cube with a bandaged pair it is "solve the block".
//! Each round takes another way there.

use itertools::Itertools;
use rand::prelude::*;

use super::Short;
use super::alphabet::Alphabet;
use super::method::{Method, Outcome, Task};
use crate::group::Perm;
use crate::group::chain::Chain;
use crate::puzzle::{Puzzle, Reach, Shapes, State};
use crate::search::{SearchError, SolveOptions};
use crate::{Action, Control, Move, Orbit, Stop};

/// The second phase of a round has one of this many parts of the effort.
const ROUNDS: u32 = 32;
/// The most random moves that a later round starts with.
const DETOUR: usize = 3;

pub(super) struct Loops<'a> {
    puzzle: &'a Puzzle,
    shapes: &'a Shapes,
    reach: Reach<'a>,
    alphabet: Alphabet<'a>,
    cosets: Cosets<'a>,
    inner: Short<'a>,
}

/// A coset of the short loops: its shape, and its least element unless the shape says it all.
type Coset = (usize, Option<Perm>);

/// The distance of every coset from the subgroup.
struct Cosets<'a> {
    shapes: &'a Shapes,
    subgroup: Option<Chain>,
    orbit: Orbit<Coset>,
    distances: Vec<usize>,
}

impl<'a> Cosets<'a> {
    fn new(shapes: &'a Shapes, control: &Control) -> Result<Self, Stop> {
        let points = shapes.inner.points();
        let generators = shapes.inner.on_points(shapes.inner.moves().basic());
        let subgroup = (!shapes.are_all_short()).then(|| Chain::new(points, &generators, control));
        let orbit = Orbit::of_all([]);
        let mut cosets = Self { shapes, subgroup: subgroup.transpose()?, orbit, distances: vec![] };
        let mut orbit = Orbit::new(cosets.of(0, Perm::identity(points)));
        while orbit.grow(|coset| cosets.children(coset)) {
            control.check()?;
            if orbit.len() * (4 * points + 128) > control.memory() / 2 {
                return Err(Stop::Memory);
            }
        }
        cosets.distances = orbit.distances();
        Ok(Self { orbit, ..cosets })
    }

    fn of(&self, shape: usize, element: Perm) -> Coset {
        (shape, self.subgroup.as_ref().map(|subgroup| subgroup.least_in_coset(element)))
    }

    fn children(&self, (shape, element): &Coset) -> Vec<Option<Coset>> {
        let child = |(m, perm): (usize, &Perm)| {
            let shape = self.shapes.graph.after(*shape, m)?;
            Some(element.as_ref().map_or((shape, None), |own| self.of(shape, own.then(perm))))
        };
        self.shapes.perms.iter().enumerate().map(child).collect()
    }

    fn distance(&self, coset: &Coset) -> Option<usize> {
        self.orbit.position(coset).map(|at| self.distances[at])
    }

    /// Random moves for a `detour`, and then any shortest way into the subgroup.
    fn way_in(&self, mut coset: Coset, detour: usize, rng: &mut SmallRng) -> Option<Vec<usize>> {
        let mut word = Vec::new();
        loop {
            let distance = self.distance(&coset)?;
            let is_astray = word.len() < detour;
            if distance == 0 && !is_astray {
                return Some(word);
            }
            let children = self.children(&coset).into_iter().enumerate();
            let legal = children.filter_map(|(m, child)| Some((m, child?)));
            let wanted = legal.filter(|(_, own)| is_astray || self.distance(own) < Some(distance));
            let (m, child) = wanted.choose(rng)?;
            word.push(m);
            coset = child;
        }
    }
}

impl<'a> Loops<'a> {
    /// Sets up the first phase, unless the puzzle's shapes are not known.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Option<Self>, SearchError> {
        let Some(shapes) = puzzle.shapes(control)? else { return Ok(None) };
        let mut inner = Short::new(&shapes.inner, &options.clone().with_target(None), control)?;
        inner.set_effort(options.effort / ROUNDS);
        Ok(Some(Self {
            puzzle,
            shapes,
            reach: puzzle.reach(control)?,
            alphabet: Alphabet::new(puzzle, control)?,
            cosets: Cosets::new(shapes, control)?,
            inner,
        }))
    }

    /// A power of a short loop, as positions of searched moves.
    fn expand(&self, m: Move) -> impl Iterator<Item = usize> {
        let mut word = self.shapes.short_loops[m.generator as usize].clone();
        if m.power < 0 {
            word = word.into_iter().rev().map(|step| self.shapes.inverses[step]).collect();
        }
        std::iter::repeat_n(word, m.power.unsigned_abs() as usize).flatten()
    }

    fn named(&self, positions: impl IntoIterator<Item = usize>) -> Vec<Move> {
        positions.into_iter().map(|m| self.puzzle.moves().searched()[m]).collect()
    }

    /// `word` after the cancellations between its loops, if the rules allow them.
    fn cancelled(&self, start: &State, word: &[Move]) -> Option<Vec<Move>> {
        let letters: Option<Vec<_>> = word.iter().map(|&m| self.alphabet.letter(m)).collect();
        let shorter = self.alphabet.spell(&self.alphabet.reduced(letters?))?;
        (self.puzzle.replay(start, &shorter) == Ok(self.puzzle.goal())).then_some(shorter)
    }
}

impl Method<State> for Loops<'_> {
    fn attempt(
        &mut self,
        Task { start, .. }: &Task<State>,
        round: u32,
        _: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let (shape, element) =
            self.reach.making(start, control)?.ok_or(SearchError::Inconsistent)?;
        let rng = &mut SmallRng::seed_from_u64(round.into());
        let detour = if round == 0 { 0 } else { rng.random_range(0..=DETOUR) };
        let way_in = self.cosets.way_in(self.cosets.of(shape, element), detour, rng);
        let mut word = self.named(way_in.ok_or(SearchError::Inconsistent)?);

        let within = self.puzzle.replay(start, &word).map_err(|_| SearchError::Inconsistent)?;
        let loops = self.inner.solve(&within, control)?.moves;
        word.extend(self.named(loops.into_iter().flat_map(|m| self.expand(m)).collect_vec()));
        Ok(Outcome::Found(self.cancelled(start, &word).unwrap_or(word)))
    }
}
