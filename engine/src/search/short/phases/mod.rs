//! Solutions in phases, down a `chain` of subgroups, as in Thistlethwaite's and Kociemba's methods.
//!
//! A phase is an optimal search in a smaller puzzle: it has the moves of one subgroup, and a goal
//! that is an `abstraction`, standing for all states that the next subgroup can solve. A `link` carries
//! states from one phase to the next. Each thread runs a `pipeline` of them, on all the `variants` of
//! the state together.

mod abstraction;
mod chain;
mod kept;
mod link;
mod pipeline;
mod variants;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use num_traits::ToPrimitive;

use self::link::{Link, MAX_POINTS};
use self::pipeline::{Course, Pipeline, Spell};
use self::variants::Variants;
use super::method::{Method, Outcome, Task};
use crate::group::Perm;
use crate::puzzle::{Puzzle, Reach, State};
use crate::search::optimal::Share;
use crate::search::{SearchError, SolveOptions};
use crate::{Action, Cache, Control, Fingerprint, Metric, Move, Stop, parallel};

/// Fewer states are solved at once by meeting in the middle, and more would take too many phases.
const STATES: std::ops::Range<f64> = 1e10..1e80;
const MAX_GENERATORS: usize = 24;
/// A phase's table may take a byte for this many cosets, and at least so many. Up to so many cosets it
/// may take the first of these sizes, and beyond them the second.
const COSETS_A_BYTE: f64 = 30.0;
const LEAST_BYTES: f64 = 8e6;
const HARD_COSETS: f64 = 1e11;
const MOST_BYTES: [f64; 2] = [72e6, 320e6];
/// The nanoseconds that it may take to fill, with no effort and with a second or more.
const FILLING_NANOS: [f64; 2] = [0.5e9, 8e9];
/// The search for a chain may take this long, and this many times the effort on top.
const CHOOSING: Duration = Duration::from_secs(5);
const CHOOSING_EFFORTS: u32 = 5;
/// A chain that was chosen from fewer subgroups than this is not worth a file.
const KEEP_TRIED: usize = 100;
/// The children that each thread makes in a round, which takes some tens of milliseconds.
const ROUND_WORK: u64 = 1 << 19;
/// The most partial solutions that wait for a phase, and the bytes of memory that there are for each.
const WIDTH: usize = 1 << 13;
const BYTES_A_PARTIAL: usize = 4096;

pub(super) struct Phases<'a> {
    puzzle: &'a Puzzle,
    reach: Reach<'a>,
    /// The colour of each point of the core's goal.
    colours: Vec<usize>,
    links: Vec<Link>,
    variants: Variants,
    /// The length that a random state is expected to get.
    forecast: f64,
    /// One for each thread, for the state in hand.
    pipelines: Vec<Pipeline>,
}

/// The puzzle's core as a puzzle, with a generator for each basic move.
struct Essence<'a> {
    puzzle: &'a Puzzle,
    core: Puzzle,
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
    let Some(essence) = Essence::new(puzzle, control)? else { return Ok(Vec::new()) };
    let subgroups = match essence.subgroups(Some(cache), KEEP_TRIED, control) {
        // A chain that takes longer to choose would have been kept before any of its tables.
        Err(Stop::Depth) => Vec::new(),
        subgroups => subgroups?,
    };
    let steps = chain::steps(&essence.core, &subgroups, |m| essence.spell(m).len(), control)?;
    let puzzles = steps.iter().map(|step| &step.abstraction.puzzle).chain([&essence.core]);
    Ok(puzzles.map(Puzzle::fingerprint).collect())
}

impl<'a> Essence<'a> {
    /// That of a puzzle that is neither too small nor too large to have phases.
    fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Option<Self>, Stop> {
        let suited = !puzzle.has_rules()
            && puzzle.moves().basic().len() <= MAX_GENERATORS
            && puzzle.core().points() <= MAX_POINTS
            && STATES.contains(&puzzle.reach(control)?.states().to_f64().unwrap_or(f64::MAX));
        let core = suited.then(|| puzzle.of_core().ok()).flatten();
        Ok(core.map(|core| Self { puzzle, core }))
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
        let basic = moves.basic()[m.generator as usize];
        let step = if m.power < 0 { moves.inverse(basic).unwrap_or(basic) } else { basic };
        let steps = vec![step; m.power.unsigned_abs() as usize];
        match moves.metric() {
            Metric::Turn => steps
                .into_iter()
                .reduce(|a, b| moves.merge(a, b).unwrap_or(a))
                .into_iter()
                .collect(),
            _ => steps,
        }
    }

    /// What the moves of a subgroup, and their powers, do to the core's points.
    fn effects(&self, basic: &[Move]) -> Vec<Perm> {
        let perms =
            self.core.on_points(basic).into_iter().map(|own| own.to_perm(self.core.points()));
        let powers = |first: Perm| {
            let next = |own: &Perm| Some(own.then(&first)).filter(|next| !next.is_identity());
            std::iter::successors(Some(first.clone()), next).take(MAX_POINTS).collect_vec()
        };
        perms.flat_map(powers).collect()
    }
}

impl<'a> Phases<'a> {
    /// Picks a chain and gets its tables, unless the puzzle has none.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Option<Self>, SearchError> {
        let Some(essence) = Essence::new(puzzle, control)? else { return Ok(None) };
        let cache = options.cache.as_ref();
        let choosing = CHOOSING.saturating_add(options.effort.saturating_mul(CHOOSING_EFFORTS));
        let subgroups =
            essence.subgroups(cache, usize::MAX, &control.clone().with_time(choosing))?;
        let steps = chain::steps(&essence.core, &subgroups, |m| essence.spell(m).len(), control)?;
        if steps.is_empty() {
            return Ok(None);
        }
        let forecast = steps.iter().map(|step| step.length).sum();
        let room = control.memory() / 2 / steps.len();
        let nanos = (FILLING_NANOS[1] * options.effort.as_secs_f64())
            .clamp(FILLING_NANOS[0], FILLING_NANOS[1]);
        let link = |step: chain::Step| {
            let most = MOST_BYTES[usize::from(step.cosets > HARD_COSETS)];
            let bytes = (step.cosets / COSETS_A_BYTE).clamp(LEAST_BYTES, most) as usize;
            let control = control.clone().with_memory(bytes.min(room));
            Link::new(&essence.core, step, |m| essence.spell(m), nanos, cache, &control)
        };
        let Some(links) = steps.into_iter().map(link).collect::<Result<_, _>>()? else {
            return Ok(None);
        };
        let proper = subgroups[1..].iter().map(|basic| essence.effects(basic)).collect_vec();
        Ok(Some(Self {
            puzzle,
            reach: puzzle.reach(control)?,
            colours: essence.core.goal_colours(),
            variants: Variants::new(puzzle, &proper, control)?,
            links,
            forecast,
            pipelines: Vec::new(),
        }))
    }

    /// A chain of one phase is an optimal search, of one length in each round.
    fn deepen(
        &self,
        task: &Task<State>,
        length: usize,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let solving = self.reach.solving(&task.start, control)?.ok_or(SearchError::Inconsistent)?;
        let link = &self.links[0];
        let mut key = Vec::new();
        link.push_key(&self.variants.of(&solving)[0].1, &mut key);
        let word = link.phase.first(&key, length, &control.without_progress())?;
        let spelt =
            word.map(|word| word.into_iter().flat_map(|m| link.spellings[m].clone()).collect());
        Ok(spelt.map_or(Outcome::NotYet, Outcome::Shortest))
    }
}

impl Method<State> for Phases<'_> {
    fn forecast(&self) -> Option<usize> {
        Some(self.forecast as usize)
    }

    fn attempt(
        &mut self,
        task: &Task<State>,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        if self.links.len() == 1 {
            return self.deepen(task, round as usize, control);
        }
        let parts = rayon::current_num_threads();
        let course = &Course {
            links: &self.links,
            moves: self.puzzle.moves(),
            colours: &self.colours,
            width: (control.memory() / BYTES_A_PARTIAL / parts / self.links.len()).clamp(16, WIDTH),
            to_beat: to_beat.unwrap_or(usize::MAX).into(),
        };
        if round == 0 {
            let solving =
                self.reach.solving(&task.start, control)?.ok_or(SearchError::Inconsistent)?;
            let variants = self.variants.of(&solving);
            self.pipelines = (0..parts)
                .map(|part| Pipeline::new(course, &variants, Share { part, parts }))
                .collect();
        }
        let spells = parallel::map(&mut self.pipelines, |own| own.run(course, ROUND_WORK, control));
        let mut outcome = Outcome::Exhausted;
        for spell in spells {
            outcome = match (spell, outcome) {
                (Ok(Spell::Found(variant, word)), _)
                    if word.len() + variant.cost() == course.to_beat.load(Relaxed) =>
                {
                    let word = self.variants.restore(self.puzzle, variant, word);
                    return word.map(Outcome::Found).ok_or(SearchError::Inconsistent);
                }
                (Ok(Spell::Exhausted) | Err(_), outcome) => outcome,
                _ => Outcome::NotYet,
            };
        }
        Ok(outcome)
    }
}
