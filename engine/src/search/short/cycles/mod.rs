//! Solves a puzzle of any size, one orbit of pieces after another, by 3-cycles.
//!
//! A short word first settles the `quotient`, which is all that 3-cycles cannot. Then each giant
//! orbit in turn is solved by `insertion` of 3-cycles into that word, until its `residue` is gone.
//! They are `commutators` and their conjugates, priced in a table of `triples`. They must leave
//! the earlier orbits alone, but may do as they like to the later ones, which makes them shorter.
//! While many pieces are wrong, `sweeps` of more than three are inserted too. A long word
//! first takes the `bargains` that it offers.
//!
//! With no giant at all the quotient is the whole puzzle, so this method always ends.

mod bargains;
mod insertion;
mod quotient;
mod residue;
mod sweeps;
mod triples;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rand::prelude::*;

use self::bargains::{Haul, Hunt, Stock};
use self::insertion::{Draft, Insertion};
use self::quotient::{Quotient, Traces};
use self::residue::Target;
use self::sweeps::Sweeps;
use self::triples::Triples;
use super::alphabet::{Alphabet, Letter};
use super::commutators::{CommutatorSearch, ORBIT_WORK};
use super::method::{Method, Outcome, Task};
use crate::group::Perm;
use crate::puzzle::{Puzzle, Reach, State};
use crate::search::SearchError;
use crate::{Control, Stop, parallel};

/// The work of looking for commutators, for all the orbits together.
const COMMUTATOR_WORK: usize = 1 << 28;
/// The work of looking for one insertion in the first round.
const INSERTION_WORK: usize = 1 << 14;
/// The rounds in which that doubles. After them the beam's width does.
const DOUBLINGS: u32 = 3;
/// The widest beam. Later rounds are fresh tries.
const WIDTH: usize = 1 << 10;

/// An orbit that is solved by 3-cycles.
struct Stage {
    orbit: usize,
    triples: Triples,
    sweeps: Sweeps,
    stock: Stock,
}

pub(super) struct ThreeCycles<'a> {
    puzzle: &'a Puzzle,
    reach: Reach<'a>,
    alphabet: Alphabet<'a>,
    quotient: Quotient,
    stages: Vec<Stage>,
}

impl<'a> ThreeCycles<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        reach: Reach<'a>,
        control: &Control,
    ) -> Result<Self, Stop> {
        let alphabet = Alphabet::new(puzzle, control)?;
        let mut cycled = reach.giants().collect_vec();
        // An orbit with no commutator joins the quotient, and so must be kept by all the others.
        let stages = loop {
            let (stages, without_commutator): (Vec<_>, Vec<_>) =
                stages(puzzle, &alphabet, &cycled, control)?.into_iter().partition_result();
            if without_commutator.is_empty() {
                break stages;
            }
            without_commutator.into_iter().for_each(|orbit| cycled[orbit] = false);
        };
        let quotient = Quotient::new(puzzle, &alphabet, Traces::new(puzzle, &cycled), control)?;
        Ok(Self { puzzle, reach, alphabet, quotient, stages })
    }

    /// A word that settles the quotient as `solving` does, after `detour` random letters.
    fn opening(&self, solving: &Perm, detour: usize, rng: &mut SmallRng) -> Option<Vec<Letter>> {
        let Self { alphabet, .. } = self;
        let detour = (0..detour).filter_map(|_| alphabet.all().choose(rng)).collect_vec();
        let back = alphabet.undo(&detour).collect_vec();
        let rest = self.quotient.word(alphabet, |orbit, point| {
            let first = self.puzzle.core().parts[orbit].points.start;
            let point = alphabet.orbits[orbit].follow(&back, point);
            (solving.image(first + point as usize) - first) as u32
        })?;
        Some(alphabet.reduced([detour, rest].concat()))
    }
}

impl Method<State> for ThreeCycles<'_> {
    fn attempt(
        &mut self,
        &Task { ref start, wildcards, .. }: &Task<State>,
        round: u32,
        _: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Self { puzzle, ref alphabet, .. } = *self;
        let core = puzzle.core();
        let codes = &core.encode(puzzle, start).ok_or(SearchError::Inconsistent)?;
        let solving = self.reach.solving(start, control)?.ok_or(SearchError::Inconsistent)?;
        let goal = puzzle.goal_codes();
        let target_of =
            |orbit: usize| Target::new(&alphabet.orbits[orbit], &core.parts[orbit], &goal);
        let rng = &mut SmallRng::seed_from_u64(round.into());
        let work = INSERTION_WORK << round.min(DOUBLINGS);
        let width = 2usize.saturating_pow(round.saturating_sub(DOUBLINGS)).min(WIDTH);
        let openings = (0..width.max(round as usize)).map(|n| {
            Some(Draft { word: self.opening(&solving, n.min(3), rng)?, spare: wildcards })
        });
        let mut drafts = openings.collect::<Option<Vec<_>>>().ok_or(SearchError::Inconsistent)?;
        for (done, Stage { orbit, triples, sweeps, stock }) in self.stages.iter().enumerate() {
            control.progress("orbits", done as u64, self.stages.len() as u64);
            let part = &core.parts[*orbit];
            let target = &target_of(*orbit);
            // The last pieces of an orbit are the dearest, so each has a share of the wildcards.
            let cells = |slot| core.cells(puzzle, slot, goal[slot]).count();
            let size = part.slots.clone().map(cells).max().unwrap_or(0).max(1);
            let left = self.stages.len() - done;
            let allowed = |draft: &Draft| (draft.spare / left / size).min(part.slots.len()) as u32;
            let insertion = Insertion { alphabet, target, triples, sweeps, width, work, control };
            let companion = stock.companion.map(target_of);
            let hunt = Hunt { alphabet, target, companion: companion.as_ref(), stock, codes };
            let Draft { word, spare } = &drafts[0];
            let Haul { words, is_most } =
                hunt.bargains(word, allowed(&drafts[0]), round, control)?;
            let found = words.into_iter().map(|word| Draft { word, spare: *spare }).collect_vec();
            let open = found.into_iter().chain(drafts.into_iter().filter(|_| !is_most));
            let solved = insertion.solve(open, codes, allowed, rng)?;
            let spend = |(draft, wrong): (Draft, u32)| Draft {
                spare: draft.spare - size * wrong as usize,
                ..draft
            };
            drafts = solved.into_iter().map(spend).collect();
        }
        let best = drafts.iter().min_by_key(|draft| draft.word.len());
        Ok(alphabet
            .spell(&best.ok_or(SearchError::Inconsistent)?.word)
            .map_or(Outcome::Exhausted, Outcome::Found))
    }
}

/// A stage for each orbit that is to be `cycled`, or the orbit if it has no commutator.
///
/// Orbits that few letters move come first: they are the hardest to move without the others. Among
/// equals, so do those of which the letters move fewest pieces, since two may then meet in just one.
fn stages(
    puzzle: &Puzzle,
    alphabet: &Alphabet<'_>,
    cycled: &[bool],
    control: &Control,
) -> Result<Vec<Result<Stage, usize>>, Stop> {
    let order = cycled.iter().positions(|&cycled| cycled);
    let order = order.sorted_by_cached_key(|&orbit| {
        let orbit = &alphabet.orbits[orbit];
        let moved = |&letter: &Letter| {
            orbit.firsts().filter(|&own| orbit.image(letter, own) != own).count()
        };
        (orbit.letters.len(), orbit.letters.iter().map(moved).sum::<usize>())
    });
    let order = order.collect_vec();
    let traces = Traces::new(puzzle, cycled);
    let begun = AtomicU64::new(0);
    let stage = |(done, &index): (usize, &usize)| {
        control.progress("commutators", begun.fetch_add(1, Relaxed), order.len() as u64);
        let orbit = &alphabet.orbits[index];
        let mut kept = vec![true; cycled.len()];
        order[done..].iter().for_each(|&later| kept[later] = false);
        let work = (COMMUTATOR_WORK / order.len()).min(ORBIT_WORK);
        let found =
            CommutatorSearch { alphabet, orbit, kept: &kept, work, control }.three_cycles()?;
        if found.is_empty() {
            return Ok(Err(index));
        }
        let room = control.memory() / 2 / order.len();
        let triples = Triples::new(alphabet, orbit, &found, room, control)?;
        let stock = Stock::new(alphabet, index, &found, room / 4);
        // A word is a letter or a commutator, so it moves only the orbits of its first letter.
        let harmless = |word: &[Letter]| {
            let mut at_risk = alphabet.orbits_of(word[0]).iter().filter(|&&other| kept[other]);
            at_risk.all(|&other| alphabet.orbits[other].is_kept_by(word))
                && (word.len() > 1 || traces.of_letter(alphabet, word[0]).is_identity())
        };
        Ok(Ok(Stage {
            orbit: index,
            triples,
            sweeps: Sweeps::new(alphabet, orbit, harmless),
            stock,
        }))
    };
    let stages: Result<_, Stop> = parallel::try_map(order.iter().enumerate(), stage);
    Ok(stages?.into_iter().collect())
}
