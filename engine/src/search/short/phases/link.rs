//! One phase of a chain, with what carries a state into it and out of it.

use itertools::Itertools;

use super::abstraction::Abstraction;
use super::chain::Step;
use crate::group::Group;
use crate::packed::Field;
use crate::puzzle::Puzzle;
use crate::search::SearchError;
use crate::search::optimal::Phase;
use crate::{Action, Cache, Control, Move, Packed};

/// A state of the core: for each point, the point of the goal that has come there.
pub(super) type Origins = [u8; MAX_POINTS];
pub(super) const MAX_POINTS: usize = 256;
/// The most looks that the points which tell one slot's code may have together.
const MAX_LOOKS: usize = 1 << 16;

pub(super) struct Link {
    pub(super) phase: Phase,
    /// For each of the phase's moves, each point that it moves with its image, and the searched moves of
    /// the whole puzzle that do the same.
    arrows: Vec<Vec<[u8; 2]>>,
    pub(super) spellings: Vec<Vec<Move>>,
    readings: Vec<Reading>,
    partners: Origins,
    /// The next subgroup, if the phase's goal holds more than its states.
    pub(super) stricter: Option<Group>,
}

/// How one slot of the phase's key follows from a state.
struct Reading {
    field: Field,
    terms: Vec<Term>,
    /// By the sum of the terms.
    codes: Vec<u32>,
}

enum Term {
    /// A weight for each origin of a point.
    Point { at: u8, weights: Box<[u16; MAX_POINTS]> },
    /// One for two points that do not hold partners, and one for two that do.
    Pair { at: [u8; 2], weights: [u16; 2] },
}

impl Link {
    /// Gets the tables of one `step` down a chain of `core`, in about so many `nanos` at most.
    /// `spell` rewrites a move of that.
    pub(super) fn new(
        core: &Puzzle,
        Step { abstraction, next, is_exact, .. }: Step,
        spell: impl Fn(Move) -> Vec<Move>,
        nanos: f64,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Self>, SearchError> {
        let Some(readings) = readings(&abstraction, core.points()) else { return Ok(None) };
        let searched = abstraction.puzzle.moves().searched();
        let moves = searched.iter().map(|&m| abstraction.original(m)).collect_vec();
        let is_next = |m: &Move| {
            next.iter().any(|own| own.generator == m.generator && m.power % own.power == 0)
        };
        let fixing =
            searched.iter().zip(&moves).filter(|(_, m)| is_next(m)).map(|(&m, _)| m).collect_vec();
        let arrows = core.on_points(&moves).into_iter();
        let stricter =
            (!is_exact).then(|| Group::new(core.points(), core.on_points(&next), control));
        Ok(Some(Self {
            arrows: arrows
                .map(|own| own.arrows().map(|(from, to)| [from as u8, to as u8]).collect())
                .collect(),
            spellings: moves.into_iter().map(spell).collect(),
            readings,
            partners: std::array::from_fn(|point| {
                abstraction.partners.get(point).map_or(point, |&own| own) as u8
            }),
            stricter: stricter.transpose()?,
            phase: Phase::new(abstraction.puzzle, &fixing, nanos, cache, control)?,
        }))
    }

    /// The searched moves of the whole puzzle that one of the phase's takes, on average.
    pub(super) fn mean_cost(&self) -> f64 {
        self.spellings.iter().map(Vec::len).sum::<usize>() as f64
            / self.spellings.len().max(1) as f64
    }

    /// Makes the moves at some positions.
    pub(super) fn apply(&self, state: &mut Origins, word: &[usize]) {
        for &m in word {
            let before = *state;
            self.arrows[m]
                .iter()
                .for_each(|&[from, to]| state[usize::from(to)] = before[usize::from(from)]);
        }
    }

    /// Appends the key that the phase has for a state within its subgroup's reach.
    pub(super) fn push_key(&self, state: &Origins, keys: &mut Vec<u64>) {
        let start = keys.len();
        keys.resize(start + self.phase.puzzle.key_words(), 0);
        let origin = |point: u8| state[usize::from(point)];
        let weight = |term: &Term| match term {
            Term::Point { at, weights } => weights[usize::from(origin(*at))],
            Term::Pair { at: [a, b], weights } => {
                weights[usize::from(self.partners[usize::from(origin(*a))] == origin(*b))]
            }
        };
        for Reading { field, terms, codes } in &self.readings {
            field
                .put(&mut keys[start..], codes[usize::from(terms.iter().map(weight).sum::<u16>())]);
        }
    }
}

/// A reading for each slot of an abstraction of a puzzle on so many `points`.
fn readings(abstraction: &Abstraction, points: usize) -> Option<Vec<Reading>> {
    let Abstraction { puzzle, partners, pairs, .. } = abstraction;
    let colours = puzzle.goal_colours();
    let pair_colour = |paired: bool| {
        pairs.iter().position(|&[a, b]| (partners[a] == b) == paired).map(|at| colours[points + at])
    };
    let reading = |(slot, looks): (usize, Vec<(usize, Vec<usize>)>)| {
        let mut terms = Vec::new();
        let mut sums = vec![0; puzzle.core().part(slot).codes() as usize];
        let mut radix = 1;
        // Each point is taken if it tells more codes apart.
        for (point, by_code) in looks {
            if sums.iter().zip(&by_code).unique().count() == sums.iter().unique().count() {
                continue;
            }
            let shown = by_code.iter().copied().unique().collect_vec();
            let weight = |colour| {
                (shown.iter().position(|&own| Some(own) == colour).unwrap_or(0) * radix) as u16
            };
            Some(radix * shown.len()).filter(|&looks| looks <= MAX_LOOKS)?;
            sums.iter_mut().zip(&by_code).for_each(|(sum, &colour)| *sum += weight(Some(colour)));
            terms.push(match point.checked_sub(points) {
                None => Term::Point {
                    at: point as u8,
                    weights: Box::new(std::array::from_fn(|origin| {
                        weight(colours.get(origin).copied())
                    })),
                },
                Some(pair) => Term::Pair {
                    at: pairs[pair].map(|own| own as u8),
                    weights: [false, true].map(pair_colour).map(weight),
                },
            });
            radix *= shown.len();
        }
        let mut codes = vec![0; radix];
        sums.iter().zip(0..).for_each(|(&sum, code)| codes[usize::from(sum)] = code);
        Some(Reading { field: puzzle.layout().field(slot), terms, codes })
    };
    puzzle.looks().into_iter().enumerate().map(reading).collect()
}
