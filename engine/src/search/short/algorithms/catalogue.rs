//! The shortest word that has been offered for each effect, up to symmetry and inversion.

use std::iter::zip;

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::AlgorithmOptions;
use super::effects::{Effect, Effects};
use crate::puzzle::Symmetries;
use crate::search::short::alphabet::Letter;
use crate::{Action, Control, Move, Stop, Symmetry};

/// The new effects that one source may bring, since each must be brought to its canonical form. That
/// is much slower past [`FEW_SYMMETRIES`].
const QUOTAS: [usize; 2] = [1 << 15, 1 << 11];
const FEW_SYMMETRIES: u32 = 1 << 12;
/// All the quotas come to no more than this many of one.
const SOURCES: usize = 16;

/// The canonical form of a state of the core.
type Class = Vec<u32>;

struct Best {
    word: Vec<Letter>,
    moves: Vec<Move>,
    /// Among words as short, one that can be written in fewer signs is easier to learn.
    signs: usize,
}

pub(super) struct Catalogue<'a> {
    effects: &'a Effects<'a>,
    options: &'a AlgorithmOptions,
    control: &'a Control,
    symmetries: Option<Symmetries<'a>>,
    goal: Vec<u32>,
    /// In the order in which their classes were met.
    best: Vec<Best>,
    by_class: HashMap<Class, usize>,
    by_effect: HashMap<Effect, usize>,
    pub(super) quota: usize,
    /// What the source in hand has left of it.
    left: usize,
}

impl<'a> Catalogue<'a> {
    pub(super) fn new(
        effects: &'a Effects<'a>,
        options: &'a AlgorithmOptions,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let puzzle = effects.puzzle;
        let symmetries =
            effects.shapes.is_none().then(|| puzzle.symmetries(control)).transpose()?;
        let are_many = symmetries.as_ref().is_some_and(|own| own.order() > FEW_SYMMETRIES.into());
        let room = control.memory() / SOURCES / (8 * effects.identity.len() + 256);
        let quota = QUOTAS[usize::from(are_many)].max(options.count.unwrap_or(0)).min(room);
        let (best, by_class, by_effect) = Default::default();
        let goal = puzzle.goal_codes();
        let left = quota;
        Ok(Self {
            effects,
            options,
            control,
            symmetries,
            goal,
            best,
            by_class,
            by_effect,
            quota,
            left,
        })
    }

    /// Gives the next source one of so many `parts` of a quota.
    pub(super) fn allow(&mut self, parts: usize) {
        self.left = self.quota / parts;
    }

    pub(super) fn is_full(&self) -> bool {
        self.left == 0
    }

    /// The class of an effect under the symmetries alone.
    pub(super) fn class(&self, effect: &[u32]) -> Result<Class, Stop> {
        let core = self.effects.puzzle.core();
        let mut codes = self.goal.clone();
        for (&image, &code) in effect.iter().zip(&self.goal) {
            let (slot, twist) = self.effects.place(image);
            codes[slot] = core.part(slot).turned(code, twist);
        }
        match &self.symmetries {
            Some(symmetries) => Ok(symmetries.canonical_codes(&codes, self.control)?.0),
            None => Ok(codes),
        }
    }

    /// Keeps `word` if it is wanted, and tells whether it is the first or the shortest of its class.
    pub(super) fn offer(&mut self, word: &[Letter]) -> Result<bool, Stop> {
        self.control.check()?;
        let effects = self.effects;
        let effect = effects.of(word);
        let moved = effects.distance(&effect, &effects.identity, self.options.max_moved);
        let most = self.options.max_depth.unwrap_or(usize::MAX);
        if moved.unwrap_or(0) == 0 || word.len() > most || !effects.is_loop(word) {
            return Ok(false);
        }
        let known = self.by_effect.get(&effect).copied();
        if known.map_or(self.is_full(), |at| self.best[at].moves.len() < word.len()) {
            return Ok(false);
        }
        let Some(moves) = effects.alphabet.spell(word).filter(|own| own.len() <= most) else {
            return Ok(false);
        };
        let at = known.map_or_else(|| self.file(effect, word), Ok)?;
        let length = self.best.get(at).map_or(usize::MAX, |best| best.moves.len());
        if moves.len() > length {
            return Ok(false);
        }
        let signs = effects.puzzle.moves().bracketed(&moves).split(' ').count();
        let new = Best { word: word.to_vec(), moves, signs };
        let is_shorter = new.moves.len() < length;
        match self.best.get_mut(at) {
            Some(best) if is_shorter || signs < best.signs => *best = new,
            Some(_) => {}
            None => self.best.push(new),
        }
        Ok(is_shorter)
    }

    /// The position of a new effect's class, which is the next one if that is new too.
    fn file(&mut self, effect: Effect, word: &[Letter]) -> Result<usize, Stop> {
        let inverse = self.effects.of(&self.effects.alphabet.undo(word).collect_vec());
        let class = self.class(&effect)?.min(self.class(&inverse)?);
        let at = match self.by_class.entry(class) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(self.best.len()),
        };
        self.by_effect.insert(effect, at);
        self.left -= 1;
        Ok(at)
    }

    /// Offers words until the quota is used up.
    pub(super) fn offer_all(
        &mut self,
        words: impl IntoIterator<Item = Vec<Letter>>,
    ) -> Result<(), Stop> {
        let mut words = words.into_iter();
        while let Some(word) = words.next().filter(|_| !self.is_full()) {
            self.offer(&word)?;
        }
        Ok(())
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &[Letter]> {
        self.best.iter().map(|best| &best.word[..])
    }

    /// Whether the list is settled, given that every word up to this length has been offered.
    pub(super) fn needs_none_past(&self, length: usize) -> bool {
        let short = self.best.iter().filter(|best| best.moves.len() <= length).count();
        self.options.max_depth.is_some_and(|most| most <= length)
            || self.options.count.is_some_and(|count| count <= short)
    }

    /// What the options ask for, the shortest first.
    pub(super) fn into_list(self) -> Vec<Vec<Move>> {
        let Self { effects, options, best, symmetries, .. } = self;
        let sorted = best.into_iter().sorted_by_key(|best| (best.moves.len(), best.signs));
        let sorted = sorted.map(|own| own.moves);
        match options.count.or(options.max_depth) {
            Some(_) => sorted.take(options.count.unwrap_or(usize::MAX)).collect(),
            None => first_of_each_kind(effects, symmetries.as_ref(), sorted),
        }
    }
}

/// A word that keeps to one orbit is also carried to each orbit that a symmetry exchanges with that.
fn first_of_each_kind(
    effects: &Effects<'_>,
    symmetries: Option<&Symmetries<'_>>,
    words: impl Iterator<Item = Vec<Move>>,
) -> Vec<Vec<Move>> {
    let searched = effects.puzzle.moves().searched();
    let conjugations = symmetries.into_iter().flat_map(|group| {
        let images = group.generators().into_iter().map(|own| group.moves(&own, searched));
        images.map(|images| zip(searched.iter().copied(), images).collect::<HashMap<_, _>>())
    });
    let conjugations = conjugations.collect_vec();
    let mut kinds = HashSet::new();
    let mut list = Vec::new();
    for word in words {
        let mut waiting = vec![word];
        while let Some(word) = waiting.pop() {
            let letters = word.iter().filter_map(|&m| effects.alphabet.letter(m)).collect_vec();
            let kind = effects.cycles(&effects.of(&letters));
            let is_local = kind.iter().map(|cycle| cycle.orbit).all_equal();
            if kinds.insert(kind) {
                let image = |images: &HashMap<_, _>| word.iter().map(|m| images[m]).collect();
                waiting.extend(conjugations.iter().filter(|_| is_local).map(image));
                list.push(word);
            }
        }
    }
    list
}
