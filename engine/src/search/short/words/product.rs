//! Elements that know a word for themselves, and products of them that are not multiplied out.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::group::Perm;
use crate::{Move, Moves};

/// A move, by its position in the [`Alphabet`].
type Letter = u32;

/// A permutation, its inverse, and a word that makes it.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub(super) perm: Perm,
    pub(super) inverse: Perm,
    pub(super) word: Vec<Letter>,
}

/// The moves that words are made of.
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    pub(super) letters: Vec<Element>,
    /// Whether every letter has an inverse among the letters.
    pub(super) undirected: bool,
    inverses: Vec<Option<Letter>>,
    names: Vec<Move>,
    by_name: HashMap<Move, Letter>,
    moves: Moves,
}

impl Alphabet {
    pub(super) fn new(degree: usize, generators: &[(Move, Perm)], moves: &Moves) -> Self {
        let identity = Perm::identity(degree);
        let moving = generators.iter().filter(|(_, perm)| !perm.is_identity());
        let (names, letters): (Vec<Move>, Vec<Element>) = (moving.zip(0..))
            .map(|((m, perm), letter)| {
                let perm = identity.then(perm);
                (*m, Element { inverse: perm.inverse(), perm, word: vec![letter] })
            })
            .unzip();
        let by_perm: HashMap<&Perm, Letter> = letters.iter().map(|l| &l.perm).zip(0..).collect();
        let inverses = letters.iter().map(|l| by_perm.get(&l.inverse).copied()).collect_vec();
        let by_name = names.iter().copied().zip(0..).collect();
        let undirected = inverses.iter().all(Option::is_some);
        drop(by_perm);
        Self { letters, undirected, inverses, names, by_name, moves: moves.clone() }
    }

    pub(super) fn names(&self, word: &[Letter]) -> Vec<Move> {
        word.iter().map(|&letter| self.names[letter as usize]).collect()
    }

    /// Appends `letter`, cancelling or merging it with the last.
    fn push(&self, word: &mut Vec<Letter>, letter: Letter) {
        let Some(last) = word.last_mut() else { return word.push(letter) };
        let [a, b] = [*last, letter].map(|letter| self.names[letter as usize]);
        let merged = || self.by_name.get(&self.moves.merge(a, b)?);
        if self.inverses[*last as usize] == Some(letter) {
            word.pop();
        } else if let Some(&merged) = (a.generator == b.generator).then(merged).flatten() {
            *last = merged;
        } else {
            word.push(letter);
        }
    }
}

/// An element or, if the alphabet is undirected, its inverse.
#[derive(Clone, Copy)]
pub(super) struct Factor<'a> {
    pub(super) element: &'a Element,
    pub(super) inverted: bool,
}

impl<'a> Factor<'a> {
    pub(super) fn of(element: &'a Element) -> Self {
        Self { element, inverted: false }
    }

    pub(super) fn inverse(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    fn perm(self) -> &'a Perm {
        if self.inverted { &self.element.inverse } else { &self.element.perm }
    }

    fn letters(self, alphabet: &Alphabet) -> impl DoubleEndedIterator<Item = Letter> {
        let word = &self.element.word;
        let undone = |letter: Letter| alphabet.inverses[letter as usize].expect("it is undirected");
        (0..word.len())
            .map(move |at| if self.inverted { undone(word[word.len() - 1 - at]) } else { word[at] })
    }
}

/// Factors in turn. Following one point through them is far cheaper than multiplying them.
pub(super) struct Product<'a> {
    alphabet: &'a Alphabet,
    factors: smallvec::SmallVec<[Factor<'a>; 16]>,
    /// An estimate, which allows for what cancels between neighbouring factors.
    pub(super) length: usize,
}

impl<'a> Product<'a> {
    pub(super) fn new(
        alphabet: &'a Alphabet,
        factors: impl IntoIterator<Item = Factor<'a>>,
    ) -> Self {
        let mut product = Self { alphabet, factors: Default::default(), length: 0 };
        factors.into_iter().for_each(|factor| product.push(factor));
        product
    }

    pub(super) fn push(&mut self, factor: Factor<'a>) {
        let alphabet = self.alphabet;
        let cancelled = self.factors.last().map_or(0, |last| {
            let pairs = last.letters(alphabet).rev().zip(factor.letters(alphabet));
            pairs.take_while(|&(a, b)| alphabet.inverses[a as usize] == Some(b)).count()
        });
        self.length = (self.length + factor.element.word.len()).saturating_sub(2 * cancelled);
        self.factors.push(factor);
    }

    pub(super) fn image(&self, point: usize) -> usize {
        self.factors.iter().fold(point, |point, factor| factor.perm().image(point))
    }

    pub(super) fn preimage(&self, point: usize) -> usize {
        self.factors.iter().rfold(point, |point, factor| factor.inverse().perm().image(point))
    }

    /// The product, which must have a factor.
    pub(super) fn multiplied(&self) -> Element {
        let mut perm = self.factors[0].perm().clone();
        let mut word = Vec::new();
        self.factors[1..].iter().for_each(|factor| perm.append(factor.perm()));
        let letters = self.factors.iter().flat_map(|factor| factor.letters(self.alphabet));
        letters.for_each(|letter| self.alphabet.push(&mut word, letter));
        Element { inverse: perm.inverse(), perm, word }
    }
}
