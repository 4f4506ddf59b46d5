//! An orbit's commutators, sorted by the letters that they would cancel.

use std::cmp::Reverse;

use hashbrown::HashMap;
use itertools::{Itertools, chain};
use smallvec::SmallVec;

use super::ends::{Cycled, Ends};
use crate::search::short::alphabet::{Alphabet, Letter, Orbit};
use crate::search::short::commutators::{Triple, turnings};

/// The most commutators in a stock, and the most bargains in a word.
const MAX_STOCK: usize = 1 << 13;
const MAX_BARGAINS: usize = 1 << 13;
/// Bargains for one 3-cycle that are fewer letters apart than this are taken for the same.
const NEAR: usize = 12;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Commutator {
    /// The letter before it that it cancels, and then those after it.
    cancels: SmallVec<[Letter; 12]>,
    cycles: Cycled,
}

impl Commutator {
    pub(super) fn word(&self, alphabet: &Alphabet<'_>) -> impl Iterator<Item = Letter> {
        mirrored(alphabet, &self.cancels)
    }
}

/// Turns a commutator into the letters that it cancels, and those into the commutator.
fn mirrored(alphabet: &Alphabet<'_>, word: &[Letter]) -> impl Iterator<Item = Letter> {
    chain(alphabet.undo(&word[..1]), alphabet.undo(&word[1..]))
}

/// A commutator at a moment where it costs at most half of its letters.
#[derive(Clone, Copy)]
pub(super) struct Bargain<'a> {
    pub(super) at: usize,
    pub(super) cost: i32,
    pub(super) commutator: &'a Commutator,
    /// As the end of the word sees them.
    pub(super) cycles: Cycled,
}

/// A sorted list for each length, which serves as a trie. Every turning of a commutator is listed, so
/// one that cancels several letters before it is met as another, at an earlier moment.
pub(crate) struct Stock {
    by_length: Vec<Vec<Commutator>>,
    orbit: usize,
    /// A later orbit of which the shortest commutator cycles three pieces too.
    pub(crate) companion: Option<usize>,
}

impl Stock {
    /// The stock of the commutators that were `found`, the shortest first. An orbit with twists has none.
    pub(in super::super) fn new(
        alphabet: &Alphabet<'_>,
        orbit: usize,
        found: &[(Vec<Letter>, u32)],
        room: usize,
    ) -> Self {
        let own = &alphabet.orbits[orbit];
        let found = if own.twists == 1 { found } else { &[] };
        let companion = found.first().and_then(|(word, _)| {
            let mut others = alphabet.orbits_of(word[0]).iter().copied();
            others.find(|&other| {
                other != orbit && three_cycle(&alphabet.orbits[other], word).is_some()
            })
        });
        let turned = found.iter().flat_map(|(word, point)| turnings(alphabet, own, word, *point));
        let all = turned.unique().filter_map(|(word, own)| {
            let moved =
                companion.map(|at| &alphabet.orbits[at]).filter(|own| !own.is_kept_by(&word));
            let side = match moved {
                Some(orbit) => Some(three_cycle(orbit, &word)?),
                None => None,
            };
            Some(Commutator {
                cancels: mirrored(alphabet, &word).collect(),
                cycles: Cycled { own, side },
            })
        });
        let all = all.take(MAX_STOCK.min(room / size_of::<Commutator>())).sorted_unstable();
        let by_length =
            all.into_group_map_by(|own| own.cancels.len()).into_iter().sorted_unstable();
        Self { by_length: by_length.map(|(_, own)| own).collect(), orbit, companion }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_length.is_empty()
    }

    /// The cheapest bargains of `word`, from its end backwards.
    pub(super) fn bargains(&self, alphabet: &Alphabet<'_>, word: &[Letter]) -> Vec<Bargain<'_>> {
        let orbit = &alphabet.orbits[self.orbit];
        let companion = self.companion.map(|at| &alphabet.orbits[at]);
        let mut ends = Ends::new(orbit, companion);
        let mut list = List::default();
        for at in (1..=word.len()).rev() {
            let mut offer = |commutator, cost| {
                let &Commutator { cycles, .. } = commutator;
                list.add(Bargain { at, cost, commutator, cycles: ends.of(cycles) });
            };
            for (_, letter) in alphabet.front(word[..at].iter().rev(), 0) {
                for own in self.by_length.iter().filter(|_| !orbit.images(letter).is_empty()) {
                    descend(alphabet, narrowed(own, 0, letter), &word[at..], 0, &mut offer);
                }
            }
            let last = word[at - 1];
            ends.pass_letter([orbit.images(last), companion.map_or(&[], |own| own.images(last))]);
        }
        let mut all = list.all;
        all.sort_by_key(|own| own.cost);
        all.truncate(MAX_BARGAINS);
        all.sort_by_key(|own| Reverse(own.at));
        all
    }
}

/// What `word` does to an orbit without twists, if that is a 3-cycle.
fn three_cycle(orbit: &Orbit, word: &[Letter]) -> Option<Triple> {
    let images = orbit.effect(word);
    let [first, _, _] =
        (0..orbit.points()).filter(|&own| images[own as usize] != own).collect_array()?;
    let next = images[first as usize];
    (orbit.twists == 1).then_some([first, next, images[next as usize]])
}

/// Offers those of some `commutators` that cancel enough of the letters `after` them. They agree so far,
/// and have cancelled the one before and those that are `gone`.
fn descend<'a>(
    alphabet: &Alphabet<'_>,
    commutators: &'a [Commutator],
    after: &[Letter],
    gone: u32,
    offer: &mut impl FnMut(&'a Commutator, i32),
) {
    let Some(length) = commutators.first().map(|own| own.cancels.len()) else { return };
    let cancelled = 1 + gone.count_ones() as usize;
    if 4 * cancelled >= length {
        commutators.iter().for_each(|own| offer(own, length as i32 - 2 * cancelled as i32));
    }
    for (at, letter) in alphabet.front(after.iter(), gone).filter(|_| cancelled < length) {
        descend(alphabet, narrowed(commutators, cancelled, letter), after, gone | 1 << at, offer);
    }
}

/// Of some commutators that agree before a position, those that cancel `letter` there.
fn narrowed(commutators: &[Commutator], at: usize, letter: Letter) -> &[Commutator] {
    let later = &commutators[commutators.partition_point(|own| own.cancels[at] < letter)..];
    &later[..later.partition_point(|own| own.cancels[at] == letter)]
}

/// Bargains, of which each stands for those near it that do the same.
#[derive(Default)]
struct List<'a> {
    all: Vec<Bargain<'a>>,
    latest: HashMap<Cycled, usize>,
}

impl<'a> List<'a> {
    fn add(&mut self, new: Bargain<'a>) {
        let latest = self.latest.entry(new.cycles).or_insert(self.all.len());
        match self.all.get_mut(*latest).filter(|old| old.at < new.at + NEAR) {
            Some(old) if new.cost < old.cost => *old = new,
            Some(_) => {}
            None => {
                *latest = self.all.len();
                self.all.push(new);
            }
        }
    }
}
