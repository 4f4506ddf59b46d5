//! How much a group of symmetries saves, judged by the orbits of a few random states.
//!
//! The order of the group is a poor guide: with identical pieces, or near the goal, most states are
//! fixed by much of it. A state whose orbit has `n` members is `1 / n` of a class, so the states to a
//! class are the harmonic mean of the orbits' sizes.

use std::time::Instant;

use itertools::Itertools;
use rand::seq::IndexedRandom;

use crate::group::random;
use crate::puzzle::{Listed, Puzzle, Symmetries};
use crate::search::bfs::planner::as_float;
use crate::{Action, Control, Packed, Stop};

/// The states that are drawn, and those of them that are labelled, which takes far longer.
const SAMPLES: usize = 12;
const LABELLED_SAMPLES: usize = 3;
/// The moves in a walk, unless the search ends sooner.
const WALK: usize = 100;

/// What a reduction saves, and at what price.
#[derive(Clone, Copy)]
pub(super) struct Saving {
    /// The states to a class.
    pub(super) orbit: f64,
    /// The nanoseconds that labelling one took, if any was labelled.
    pub(super) labelling: f64,
}

impl Saving {
    pub(super) fn of(orbit: f64) -> Self {
        Self { orbit: orbit.min(f64::MAX), labelling: 0.0 }
    }
}

/// The codes of the states at the ends of random walks from the goal.
pub(super) struct Samples<'a> {
    puzzle: &'a Puzzle,
    states: Vec<Vec<u32>>,
}

impl<'a> Samples<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, goal: &[u64], depth: Option<usize>) -> Self {
        let mut rng = random::seeded();
        let walk = |_| {
            let mut key = goal.to_vec();
            let mut child = Vec::new();
            let moves = (0..depth.unwrap_or(WALK).min(WALK))
                .filter_map(|_| puzzle.moves().searched().choose(&mut rng));
            for &m in moves {
                puzzle.expand(&key, &[m], &mut child);
                // An illegal move has no child.
                if !child.is_empty() {
                    key = std::mem::take(&mut child);
                }
            }
            puzzle.layout().unpack(&key).collect_vec()
        };
        Self { puzzle, states: (0..SAMPLES).map(walk).collect() }
    }

    /// The states to a class of a listed `group`.
    pub(super) fn orbit_under(&self, group: &[Listed]) -> Saving {
        let fixes = |&(codes, symmetry): &(&Vec<u32>, &Listed)| {
            codes.iter().enumerate().all(|(slot, &code)| {
                let (slot, code) = symmetry.image(self.puzzle.core(), slot, code);
                codes[slot] == code
            })
        };
        let fixing = self.states.iter().cartesian_product(group).filter(fixes).count();
        Saving::of((SAMPLES * group.len()) as f64 / fixing as f64)
    }

    /// The states to a class of the whole group, found by canonical labelling.
    pub(super) fn whole_orbit(
        &self,
        symmetries: &Symmetries<'_>,
        control: &Control,
    ) -> Result<Saving, Stop> {
        let mut classes = 0.0;
        let mut times = Vec::new();
        for codes in &self.states[..LABELLED_SAMPLES] {
            let began = Instant::now();
            let (_, size) = symmetries.canonical_codes(codes, control)?;
            times.push(began.elapsed());
            classes += as_float(&size).recip();
        }
        // The median leaves out what the first pays for all, and a sample that lost its core.
        times.sort_unstable();
        let labelling = times[LABELLED_SAMPLES / 2].as_nanos() as f64;
        Ok(Saving { labelling, ..Saving::of(LABELLED_SAMPLES as f64 / classes) })
    }
}
