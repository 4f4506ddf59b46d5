//! Solutions in phases, down a chain of subgroups, as in Thistlethwaite's and Kociemba's methods.
//!
//! A phase is an optimal search in a smaller puzzle: it has the moves of one subgroup, and a goal
//! that is an abstraction, standing for all states that the next subgroup can solve. Each phase keeps
//! many solutions, shortest first, so that the next can pick the one that suits it.

mod chain;
mod kept;

use hashbrown::HashSet;
use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::method::{Method, Outcome, Task};
use crate::action::key_of;
use crate::puzzle::{Puzzle, State};
use crate::search::SearchError;
use crate::search::optimal::Phase;
use crate::{Action, Cache, Control, Fingerprint, Metric, Move, Stop};

/// Fewer states are solved at once by meeting in the middle, and more would take too many phases.
const STATES: std::ops::Range<f64> = 1e10..1e80;
const MAX_GENERATORS: usize = 24;
const MAX_POINTS: usize = 256;
/// A phase's table has a byte for this many cosets, within these sizes.
const COSETS_A_BYTE: f64 = 500.0;
const TABLE_BYTES: [usize; 2] = [8 << 20, 48 << 20];
/// The last round. Each doubles the solutions that a phase keeps.
const LAST_ROUND: u32 = 20;
/// A chain that was chosen from fewer subgroups than this is not worth a file.
const KEEP_TRIED: usize = 100;

pub(super) struct Phases<'a> {
    puzzle: &'a Puzzle,
    /// The puzzle's core as a puzzle, with a generator for each basic move.
    core: Puzzle,
    phases: Vec<Phase>,
}

/// The moves so far, on the core, with the number of searched moves that they take.
struct Partial {
    state: State,
    word: Vec<Move>,
    length: usize,
}

/// What the tables that [`Short`](super::Short) keeps for `puzzle` are found under in `cache`.
///
/// # Errors
/// A limit was reached.
pub fn phase_fingerprints(
    puzzle: &Puzzle,
    cache: &Cache,
    control: &Control,
) -> Result<Vec<Fingerprint>, Stop> {
    let Some(empty) = Phases::empty(puzzle, control)? else { return Ok(Vec::new()) };
    let subgroups = match empty.subgroups(Some(cache), KEEP_TRIED, control) {
        // A chain that takes longer to choose would have been kept before any of its tables.
        Err(Stop::Depth) => Vec::new(),
        subgroups => subgroups?,
    };
    let links = chain::links(&empty.core, &subgroups, control)?;
    let puzzles = links.iter().map(|link| &link.puzzle).chain([&empty.core]);
    Ok(puzzles.map(Puzzle::fingerprint).collect())
}

impl<'a> Phases<'a> {
    /// Picks a chain and gets its tables, unless the puzzle has none.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Self>, SearchError> {
        let Some(mut all) = Self::empty(puzzle, control)? else { return Ok(None) };
        let links = chain::links(&all.core, &all.subgroups(cache, usize::MAX, control)?, control)?;
        let room = control.memory() / 2 / links.len().max(1);
        for link in links {
            let wanted = (link.cosets / COSETS_A_BYTE) as usize;
            let bytes = wanted.clamp(TABLE_BYTES[0], TABLE_BYTES[1]).min(room);
            let control = control.clone().with_memory(bytes);
            all.phases.push(Phase::new(link.puzzle, &link.next, cache, &control)?);
        }
        Ok(Some(all).filter(|all| !all.phases.is_empty()))
    }

    /// No phases yet, for a puzzle that is neither too small nor too large to have some.
    fn empty(puzzle: &'a Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        let suited = !puzzle.has_rules()
            && puzzle.moves().basic().len() <= MAX_GENERATORS
            && puzzle.core().points() <= MAX_POINTS
            && STATES.contains(&puzzle.reach(control)?.states().to_f64().unwrap_or(f64::MAX));
        let core = suited.then(|| puzzle.of_core().ok()).flatten();
        Ok(core.map(|core| Self { puzzle, core, phases: Vec::new() }))
    }

    /// The chain, from the cache or else chosen now among fewer than `most` subgroups.
    fn subgroups(
        &self,
        cache: Option<&Cache>,
        most: usize,
        control: &Control,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        if let Some(subgroups) = cache.and_then(|cache| kept::load(&self.core, cache, control)) {
            return Ok(subgroups);
        }
        let choice = chain::choose(&self.core, |m| self.spell(m).len(), most, control)?;
        if let Some(cache) = cache.filter(|_| choice.tried >= KEEP_TRIED) {
            kept::store(&self.core, &choice.subgroups, cache, control);
        }
        Ok(choice.subgroups)
    }

    /// A move of the core, in the puzzle's searched moves.
    fn spell(&self, m: Move) -> Vec<Move> {
        let moves = self.puzzle.moves();
        let times = m.power.unsigned_abs() as usize;
        let basic = moves.basic()[m.generator as usize];
        let step = if m.power < 0 { moves.inverse(basic).unwrap_or(basic) } else { basic };
        match moves.metric() {
            Metric::Turn => vec![step; times]
                .into_iter()
                .reduce(|a, b| moves.merge(a, b).unwrap_or(a))
                .into_iter()
                .collect(),
            _ => vec![step; times],
        }
    }

    /// Extends `partials` through a phase, to at least `width` of the shortest that stay below `limit`.
    fn extend(
        &self,
        phase: &Phase,
        partials: &[Partial],
        width: usize,
        limit: usize,
        control: &Control,
    ) -> Result<Vec<Partial>, SearchError> {
        let recolour =
            phase.puzzle.recolouring(&self.core.goal()).ok_or(SearchError::Inconsistent)?;
        let key = |partial: &Partial| key_of(&phase.puzzle, &recolour(&partial.state)?);
        let keys: Vec<_> =
            partials.par_iter().map(key).collect::<Option<_>>().ok_or(SearchError::Inconsistent)?;
        let mut extended = Vec::new();
        let mut seen = HashSet::new();
        for total in partials.first().map_or(limit, |shortest| shortest.length)..limit {
            let finish = |(partial, key): (&Partial, &Vec<u64>)| {
                let words = phase.solutions(key, total - partial.length, control)?;
                let follow = |word: Vec<Move>| {
                    let length =
                        partial.length + word.iter().map(|&m| self.spell(m).len()).sum::<usize>();
                    let state = self.core.replay(&partial.state, &word).ok()?;
                    Some(Partial { state, word: [&partial.word[..], &word].concat(), length })
                };
                Ok(words
                    .into_iter()
                    .filter_map(follow)
                    .filter(|own| own.length < limit)
                    .take(width)
                    .collect())
            };
            let begun = partials.partition_point(|partial| partial.length <= total);
            for (partials, keys) in partials[..begun].chunks(32).zip(keys.chunks(32)) {
                let found: Vec<Vec<Partial>> =
                    partials.par_iter().zip(keys).map(finish).collect::<Result<_, Stop>>()?;
                extended.extend(
                    found.into_iter().flatten().filter(|own| seen.insert(own.state.clone())),
                );
                if extended.len() >= width {
                    break;
                }
            }
            // A phase that holds few solutions would only grow dearer.
            if extended.len() >= width
                || extended.first().is_some_and(|first| total >= first.length + 4)
            {
                break;
            }
        }
        extended.sort_by_key(|partial| partial.length);
        extended.truncate(width);
        Ok(extended)
    }
}

impl Method<State> for Phases<'_> {
    fn attempt(
        &mut self,
        task: &Task<State>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        if round > LAST_ROUND {
            return Ok(Outcome::Exhausted);
        }
        let state =
            self.puzzle.in_core(&self.core, &task.start).ok_or(SearchError::Inconsistent)?;
        let mut partials = vec![Partial { state, word: Vec::new(), length: 0 }];
        // A single phase is an optimal search, so even a tie is news.
        let single = self.phases.len() == 1;
        let limit = to_beat.map_or(usize::MAX, |length| length + usize::from(single));
        for (phase, later) in self.phases.iter().zip((0..self.phases.len()).rev()) {
            let width = if later == 0 { 1 } else { 1 << round };
            partials = self.extend(phase, &partials, width, limit, &control.without_progress())?;
        }
        let word = partials.first().map(|best| best.word.iter().flat_map(|&m| self.spell(m)));
        Ok(match word.map(Itertools::collect_vec) {
            Some(word) if single => Outcome::Shortest(word),
            Some(word) => Outcome::Found(word),
            None if single => Outcome::Exhausted,
            None => Outcome::NotYet,
        })
    }
}
