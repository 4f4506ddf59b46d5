//! Gathers the powers of a generator across the moves that commute with it.

use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::effect::{Effect, Letter, Letters, Shift, Way};
use crate::puzzle::Puzzle;
use crate::{Action, Control, Move, Moves};

/// The most runs that a move is carried back past, which keeps the time linear.
const MAX_LOOKBACK: usize = 1024;

/// The letters, sorted by the generator that each is a power of. Two generators that undo each
/// other share an axis.
pub(super) struct Axes {
    axes: Vec<Axis>,
    /// The axis of each generator that has one, and the power of the axis that it is.
    of_generator: HashMap<u32, (usize, i128)>,
}

struct Axis {
    shift: Shift,
    order: i128,
    /// Each with its power.
    letters: Vec<(Letter, i128)>,
}

/// Letters of one axis that have been brought together.
struct Run {
    axis: usize,
    power: i128,
    letters: SmallVec<[Letter; 4]>,
}

impl Axes {
    pub(super) fn new(puzzle: &Puzzle, letters: &Letters) -> Self {
        let mut axes = Vec::new();
        let mut of_generator = HashMap::new();
        let identity = letters.identity();
        let mut by_hash = HashMap::new();
        for (m, letter) in letters.names.iter().zip(0..) {
            let (axis, sign) = *of_generator.entry(m.generator).or_insert_with(|| {
                let shift = Shift::new(puzzle, Move { power: 1, ..*m });
                let [hash, undone] =
                    [Way::Forwards, Way::Backwards].map(|w| identity.peek(&shift, w));
                if let Some(&known) = by_hash.get(&hash) {
                    return known;
                }
                by_hash.extend([(undone, (axes.len(), -1)), (hash, (axes.len(), 1))]);
                let order = puzzle.moves().generators()[m.generator as usize].order();
                // An order past 64 bits is past every sum of powers.
                let order = order.map_or(1 << 100, i128::from);
                axes.push(Axis { shift, order, letters: Vec::new() });
                (axes.len() - 1, 1)
            });
            axes[axis].letters.push((letter, sign * i128::from(m.power)));
        }
        Self { axes, of_generator }
    }

    fn place(&self, m: Move) -> Option<(usize, i128)> {
        self.of_generator.get(&m.generator).map(|&(axis, sign)| (axis, sign * i128::from(m.power)))
    }

    /// Any power of a generator as repeats of one letter, if it is that.
    pub(super) fn spell(&self, m: Move) -> Option<Vec<Letter>> {
        let (axis, power) = self.place(m)?;
        let axis = &self.axes[axis];
        axis.spell(power, axis.order.min((Moves::MAX_LENGTH / axis.letters.len()) as i128) as usize)
    }

    /// The same effect, with each move joined to the last of its axis that it can be carried back to.
    pub(super) fn cancel(
        &self,
        letters: &Letters,
        word: &[Letter],
        control: &Control,
    ) -> Vec<Letter> {
        let mut runs = Vec::<Run>::new();
        let mut known = HashMap::new();
        let mut effect = letters.identity();
        let mut lookback = MAX_LOOKBACK;
        for (at, &letter) in word.iter().enumerate() {
            if at % 1024 == 1023 && control.check().is_err() {
                lookback = 0;
            }
            let (axis, power) = self.place(letters.names[letter as usize]).expect("it is searched");
            let mut passes = |other| {
                let test = || self.commute(axis, other, &mut effect);
                other != axis && *known.entry((axis, other)).or_insert_with(test)
            };
            let stop = (0..runs.len()).rev().take(lookback).find(|&at| !passes(runs[at].axis));
            let Some(at) = stop.filter(|&at| runs[at].axis == axis) else {
                runs.push(Run { axis, power, letters: smallvec![letter] });
                continue;
            };
            runs[at].power += power;
            runs[at].letters.push(letter);
            if runs[at].power % self.axes[axis].order == 0 {
                runs.remove(at);
            }
        }
        let spelt = runs.into_iter().flat_map(|Run { axis, power, letters }| {
            self.axes[axis].spell(power, letters.len() - 1).map_or(letters, SmallVec::from_vec)
        });
        spelt.collect()
    }

    fn commute(&self, a: usize, b: usize, effect: &mut Effect<'_>) -> bool {
        let mut hash = |first: usize, second: usize| {
            effect.apply(&self.axes[first].shift, Way::Forwards);
            let hash = effect.peek(&self.axes[second].shift, Way::Forwards);
            effect.apply(&self.axes[first].shift, Way::Backwards);
            hash
        };
        hash(a, b) == hash(b, a)
    }
}

impl Axis {
    /// The fewest repeats of a letter, up to `most`, that make `power`.
    fn spell(&self, power: i128, most: usize) -> Option<Vec<Letter>> {
        let mut tries = (1..=most).cartesian_product(&self.letters);
        let makes = |&(count, (_, own)): &(usize, &(Letter, i128))| {
            (count as i128 * own - power) % self.order == 0
        };
        tries.find(makes).map(|(count, &(letter, _))| vec![letter; count])
    }
}
