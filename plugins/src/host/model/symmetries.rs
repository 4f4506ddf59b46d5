//! The symmetries that a model gives, or a subgroup of them.

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::search::{BfsOptions, Growth};
use orbitry_engine::{Action, Control, Move, Orbit, Packed, Symmetry, laws};

use super::{Model, Modelled};
use crate::jobs::symmetries::{Group, Word, product, words};
use crate::{Automorphism, Error, Result};

pub(super) struct Given<'a, M: Model, S> {
    pub(super) opened: &'a Modelled<M>,
    pub(super) whole: S,
    /// The words in its generators that make a subgroup.
    pub(super) chosen: Option<Vec<Word>>,
}

impl<M: Model, S: Symmetry<M::State>> Given<'_, M, S> {
    /// The states of an orbit of the subgroup, by the positions of its generators.
    fn orbit(&self, state: &M::State, generators: &[S::Element]) -> Orbit<M::State> {
        let mut orbit = Orbit::new(state.clone());
        while orbit.grow(|own| generators.iter().map(|g| self.whole.act(own, g)).collect_vec()) {}
        orbit
    }

    /// The searched move that `element` makes of `m`, if it is the same one on all `samples`.
    fn image(&self, m: Move, element: &S::Element, samples: &[M::State]) -> Option<Move> {
        let act = |state: &M::State| self.whole.act(state, element);
        let steps =
            samples.iter().filter_map(|own| Some((act(own), act(&self.opened.apply(own, m)?))));
        let steps = steps.collect_vec();
        let makes_all = |image: &Move| {
            steps.iter().all(|(from, to)| self.opened.apply(from, *image).as_ref() == Some(to))
        };
        let searched = self.opened.moves.searched().iter().copied();
        [m].into_iter().chain(searched).find(makes_all).filter(|_| !steps.is_empty())
    }
}

impl<M: Model, S: Symmetry<M::State>> Symmetry<M::State> for Given<'_, M, S> {
    type Element = S::Element;

    fn generators(&self) -> Vec<S::Element> {
        let alphabet = self.whole.generators();
        self.words().iter().filter_map(|word| product(&self.whole, &alphabet, word)).collect()
    }

    fn act(&self, state: &M::State, element: &S::Element) -> M::State {
        self.whole.act(state, element)
    }

    fn then(&self, first: &S::Element, second: &S::Element) -> S::Element {
        self.whole.then(first, second)
    }

    fn inverse(&self, element: &S::Element) -> S::Element {
        self.whole.inverse(element)
    }

    /// Under a subgroup, it is the state with the least key.
    fn canonical(&self, state: &M::State) -> (M::State, S::Element) {
        let (form, element) = self.whole.canonical(state);
        if self.chosen.is_none() {
            return (form, element);
        }
        let generators = self.generators();
        let orbit = self.orbit(state, &generators);
        let key = |state: &&M::State| {
            let mut key = vec![0; self.opened.key_words()];
            self.opened.pack(state, &mut key).then_some(key)
        };
        let least = orbit.points().iter().position_min_by_key(key).unwrap_or(0);
        let identity = self.then(&element, &self.inverse(&element));
        let path = orbit.path(least).into_iter();
        (
            orbit.points()[least].clone(),
            path.fold(identity, |way, g| self.then(&way, &generators[g])),
        )
    }

    fn orbit_size(&self, state: &M::State) -> BigUint {
        match self.chosen {
            Some(_) => self.orbit(state, &self.generators()).points().len().into(),
            None => self.whole.orbit_size(state),
        }
    }

    fn invert(&self, state: &M::State) -> Option<M::State> {
        self.whole.invert(state)
    }
}

impl<M: Model, S: Symmetry<M::State>> Group for Given<'_, M, S> {
    fn words(&self) -> Vec<Word> {
        words(self.chosen.as_deref(), self.whole.generators().len())
    }

    /// A model does not say what a symmetry does to the moves, so that is read off a sample of states.
    fn describe(&self, word: Word) -> Option<Automorphism> {
        let element = product(&self.whole, &self.whole.generators(), &word)?;
        let samples = laws::samples(self.opened);
        let moves = &self.opened.moves;
        let images =
            moves.basic().iter().filter_map(|&m| Some((m, self.image(m, &element, &samples)?)));
        Some(Automorphism::new(word, None, moves, images))
    }

    fn order(&self) -> Option<BigUint> {
        self.whole.known_order().filter(|_| self.chosen.is_none())
    }

    fn images(&self, state: &str) -> Result<Vec<String>> {
        let model = &self.opened.model;
        let state = model.read_state(state)?;
        Ok(self.generators().iter().map(|own| model.write_state(&self.act(&state, own))).collect())
    }

    fn canonical(&self, state: &str, control: &Control) -> Result<String> {
        control.check()?;
        let model = &self.opened.model;
        Ok(model.write_state(&Symmetry::canonical(self, &model.read_state(state)?).0))
    }

    fn orbit_size(&self, state: &str) -> Result<BigUint> {
        Ok(Symmetry::orbit_size(self, &self.opened.model.read_state(state)?))
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        // A checkpoint does not say which of a plugin's symmetries it was reduced by.
        if self.chosen.is_some() && options.work_dir.is_some() {
            let cause =
                "a search under a subgroup of a plugin's own symmetries keeps no checkpoint";
            return Err(Error::input(cause).of("work_dir"));
        }
        self.opened.bfs_under(self, options, control)
    }
}
