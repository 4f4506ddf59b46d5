//! The symmetries of a permutation puzzle, or a subgroup of them.

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::puzzle::{self, State, Symmetries};
use orbitry_engine::search::{self, BfsOptions, Growth};
use orbitry_engine::{Action, Control, Symmetry};

use super::Permutation;
use super::symmetric::no_action;
use crate::jobs::symmetries::{Group, Word, foreign, product, words};
use crate::{Automorphism, Result};

pub(super) struct Found<'a> {
    opened: &'a Permutation,
    symmetries: Symmetries<'a>,
    /// The generators of the whole group, and the words in them that make a subgroup.
    alphabet: Vec<puzzle::Automorphism>,
    chosen: Option<Vec<Word>>,
}

impl<'a> Found<'a> {
    pub(super) fn new(
        opened: &'a Permutation,
        chosen: Option<&[Word]>,
        control: &Control,
    ) -> Result<Self> {
        let mut symmetries = opened.first().symmetries(control)?;
        let alphabet = symmetries.generators();
        if let Some(chosen) = chosen {
            let generators = chosen.iter().map(|word| product(&symmetries, &alphabet, word));
            let generators: Vec<_> = generators.collect::<Option<_>>().ok_or_else(foreign)?;
            symmetries = symmetries.subgroup(&generators, control)?;
        }
        Ok(Self { opened, symmetries, alphabet, chosen: chosen.map(<[Word]>::to_vec) })
    }

    fn read(&self, text: &str) -> Result<State> {
        let state = self.opened.read_state(text)?;
        self.opened.first().has_goals_pieces(&state).then_some(state).ok_or_else(no_action)
    }
}

impl Group for Found<'_> {
    fn words(&self) -> Vec<Word> {
        words(self.chosen.as_deref(), self.alphabet.len())
    }

    fn describe(&self, word: Word) -> Option<Automorphism> {
        let element = product(&self.symmetries, &self.alphabet, &word)?;
        let moves = self.opened.first().moves();
        let images =
            moves.basic().iter().copied().zip(self.symmetries.moves(&element, moves.basic()));
        Some(Automorphism::new(word, self.symmetries.slots(&element), moves, images))
    }

    fn order(&self) -> Option<BigUint> {
        Some(self.symmetries.order())
    }

    fn images(&self, state: &str) -> Result<Vec<String>> {
        let state = self.read(state)?;
        let image = |own| self.opened.first().write_state(&self.symmetries.act(&state, own));
        Ok(self.symmetries.generators().iter().map(image).collect_vec())
    }

    fn canonical(&self, state: &str, control: &Control) -> Result<String> {
        let form = self.symmetries.fast(&self.opened.read_state(state)?, control)?;
        Ok(self.opened.first().write_state(&form.ok_or_else(no_action)?))
    }

    fn orbit_size(&self, state: &str) -> Result<BigUint> {
        Ok(self.symmetries.orbit_size(&self.read(state)?))
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        let subgroup = self.chosen.as_ref().map(|_| self.symmetries.generators());
        Ok(search::bfs(self.opened.first(), &options.clone().with_subgroup(subgroup), control)?)
    }
}
