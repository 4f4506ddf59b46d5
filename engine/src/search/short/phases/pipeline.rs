//! One thread's search through all the phases at once, which can rest and go on.
//!
//! Each phase has a *stage*, where partial solutions wait. A stage always searches those for which the
//! total length at the end of its phase would be least, and then puts them back for one move more. So
//! it is a beam, ranked by length plus the phase's bound. What it finds streams on to the next stage,
//! and the stages share the work equally.
//!
//! On a cube, the first stage soon lists its solutions of 12 moves. With 20 moves in hand, the second
//! has seven to spend on each, and its bound turns nearly all away at one lookup.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashSet;
use itertools::Itertools;

use super::link::{Link, Origins};
use super::variants::Variant;
use crate::group::Stabiliser;
use crate::packed::hash;
use crate::search::optimal::{Share, Stream};
use crate::{Control, Move, Moves, Stop};

/// The batches that a stage expands in a turn.
const TURN: usize = 16;
/// The children that the states which are searched together should make, and the most such states.
const GROUP_WORK: f64 = 20_000.0;
const MAX_GROUP: usize = 512;
/// What a tree is taken to grow by with each move, until it has been walked.
const UNKNOWN_GROWTH: f64 = 8.0;
/// The children that cost as much as passing on one solution, and as testing it for a subgroup.
const ARRIVAL_WORK: u64 = 16;
const TEST_WORK: u64 = 1500;
/// The share of their extra cost that the cheapest of a phase's dear moves are hoped to have.
const THRIFT: f64 = 0.6;

/// The moves so far, with what they make of a variant.
#[derive(Clone)]
struct Partial {
    variant: Variant,
    word: Vec<Move>,
    state: Origins,
    /// In the phase that it waits for.
    key: Vec<u64>,
}

/// Where partial solutions wait: by their expected total, their length, and the moves to be searched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    total: usize,
    length: usize,
    depth: usize,
}

#[derive(Default)]
struct Stage {
    waiting: BTreeMap<Rank, Vec<Partial>>,
    count: usize,
    /// Hashes of the states that have come.
    seen: HashSet<u64>,
    /// Those that are being searched.
    group: Option<(Rank, Vec<Partial>)>,
    stream: Stream,
    /// The children of one state, by the moves searched.
    costs: Vec<f64>,
    work: u64,
}

/// Solutions of one phase on their way to the next, as columns.
#[derive(Default)]
struct Arrivals {
    variants: Vec<Variant>,
    states: Vec<Origins>,
    /// Their words end to end, and where each ends.
    words: Vec<Move>,
    ends: Vec<usize>,
    keys: Vec<u64>,
}

/// What all the threads of a search share.
pub(super) struct Course<'a> {
    pub(super) links: &'a [Link],
    pub(super) moves: &'a Moves,
    /// The colour of each point of the goal.
    pub(super) colours: &'a [usize],
    /// The most partial solutions that wait in a stage.
    pub(super) width: usize,
    /// The length to beat. A search rests when another thread lowers it.
    pub(super) to_beat: AtomicUsize,
}

pub(super) struct Pipeline {
    stages: Vec<Stage>,
    share: Share,
    arrivals: Arrivals,
    /// For the bounds of arrivals.
    scratch: Stream,
}

/// How a spell of work ended.
pub(super) enum Spell {
    Found(Variant, Vec<Move>),
    Rested,
    Exhausted,
}

impl Arrivals {
    fn clear(&mut self) {
        self.variants.clear();
        self.states.clear();
        self.words.clear();
        self.ends.clear();
    }

    fn word(&self, at: usize) -> &[Move] {
        &self.words[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    fn length(&self, at: usize) -> usize {
        self.word(at).len() + self.variants[at].cost()
    }

    /// Adds what the phase's moves at some positions make of `partial`.
    fn push(&mut self, partial: &Partial, positions: &[usize], link: &Link, moves: &Moves) {
        self.variants.push(partial.variant);
        link.apply(self.states.push_mut(partial.state), positions);
        self.words.extend_from_slice(&partial.word);
        let mut more = positions.iter().flat_map(|&m| &link.spellings[m]).copied().peekable();
        // Where two phases meet, their moves may merge.
        let merged = partial.word.last().zip(more.peek()).and_then(|(&a, &b)| moves.merge(a, b));
        if let Some(merged) = merged.filter(|own| own.power == 0 || moves.searched().contains(own))
        {
            self.words.pop();
            more.next();
            self.words.extend((merged.power != 0).then_some(merged));
        }
        self.words.extend(more);
        self.ends.push(self.words.len());
    }
}

impl Stage {
    /// The rank of what is searched next.
    fn next(&self) -> Option<Rank> {
        self.group.as_ref().map(|(rank, _)| *rank).or_else(|| self.waiting.keys().next().copied())
    }

    fn longest(&self) -> Option<Rank> {
        self.waiting.keys().max_by_key(|rank| rank.length).copied()
    }

    /// Lets `partials` of one `length` wait to be searched to a `depth`.
    fn queue(
        &mut self,
        link: &Link,
        length: usize,
        depth: usize,
        partials: impl IntoIterator<Item = Partial>,
    ) {
        let total = length + (depth as f64 * link.mean_cost()).round() as usize;
        let waiting = self.waiting.entry(Rank { total, length, depth }).or_default();
        self.count -= waiting.len();
        waiting.extend(partials);
        self.count += waiting.len();
    }

    /// Drops the longest until no more than `width` wait.
    fn trim(&mut self, width: usize) {
        while let Some(rank) = self.longest().filter(|_| self.count > width) {
            self.take(rank, self.count - width);
        }
        if self.seen.len() > 16 * width {
            self.seen.clear();
        }
    }

    /// Removes up to `most` of one rank.
    fn take(&mut self, rank: Rank, most: usize) -> Vec<Partial> {
        let Some(waiting) = self.waiting.get_mut(&rank) else { return Vec::new() };
        let taken = waiting.split_off(waiting.len().saturating_sub(most));
        if waiting.is_empty() {
            self.waiting.remove(&rank);
        }
        self.count -= taken.len();
        taken
    }

    /// How many states are best searched together to a depth.
    fn group_size(&self, depth: usize) -> usize {
        let known = self.costs.iter().take(depth + 1).rposition(|&cost| cost > 0.0);
        let cost = known.map_or(GROUP_WORK / UNKNOWN_GROWTH, |at| {
            self.costs[at] * UNKNOWN_GROWTH.powi((depth - at) as i32)
        });
        ((GROUP_WORK / cost) as usize).clamp(1, MAX_GROUP)
    }
}

/// The most moves of a phase that may follow `length` others, in a solution shorter than `to_beat`.
fn allowance(link: &Link, length: usize, to_beat: usize) -> Option<usize> {
    let cost = 1.0 + (link.mean_cost() - 1.0) * THRIFT;
    Some((to_beat.checked_sub(length + 1)? as f64 / cost) as usize)
}

impl Pipeline {
    /// A search of a `share` of the first phase's solutions of `variants`.
    pub(super) fn new(course: &Course<'_>, variants: &[(Variant, Origins)], share: Share) -> Self {
        let stages = course.links.iter().map(|_| Stage::default()).collect();
        let mut pipeline =
            Self { stages, share, arrivals: Arrivals::default(), scratch: Stream::default() };
        let Arrivals { variants: own, states, ends, .. } = &mut pipeline.arrivals;
        (*own, *states) = variants.iter().copied().unzip();
        ends.resize(variants.len(), 0);
        pipeline
            .admit(course, 0, None, usize::MAX)
            .expect("only a test for a subgroup can be stopped");
        pipeline
    }

    /// Makes about so many children, or fewer if a better solution is found here or elsewhere.
    pub(super) fn run(
        &mut self,
        course: &Course<'_>,
        work: u64,
        control: &Control,
    ) -> Result<Spell, Stop> {
        let to_beat = course.to_beat.load(Relaxed);
        let done = |stages: &[Stage]| stages.iter().map(|stage| stage.work).sum::<u64>();
        let enough = done(&self.stages) + work;
        let mut tests = course.links.iter().map(|_| None).collect_vec();
        while done(&self.stages) < enough && course.to_beat.load(Relaxed) == to_beat {
            control.check()?;
            let Some(at) = self.choose(course) else { return Ok(Spell::Exhausted) };
            self.search(course, at, to_beat);
            if self.arrivals.ends.is_empty() {
                continue;
            } else if at + 1 < self.stages.len() {
                if let (Some(group), None) = (&course.links[at].stricter, &tests[at]) {
                    tests[at] = Some(group.stabiliser(course.colours, control)?);
                }
                self.admit(
                    course,
                    at + 1,
                    tests[at].as_ref().map(|test| (test, control)),
                    to_beat,
                )?;
                continue;
            }
            let Self { arrivals, .. } = self;
            let best =
                (0..arrivals.ends.len()).min_by_key(|&own| arrivals.length(own)).unwrap_or(0);
            if course.to_beat.fetch_min(arrivals.length(best), Relaxed) > arrivals.length(best) {
                return Ok(Spell::Found(arrivals.variants[best], arrivals.word(best).to_vec()));
            }
        }
        Ok(Spell::Rested)
    }

    /// The stage that has done the least, of those that have something to search which the next stage
    /// would find room for.
    fn choose(&self, course: &Course<'_>) -> Option<usize> {
        let is_useful = |&at: &usize| {
            let full = self.stages.get(at + 1).filter(|next| next.count >= course.width);
            let longest = full.and_then(Stage::longest).map_or(usize::MAX, |rank| rank.length);
            self.stages[at].next().is_some_and(|rank| rank.total < longest)
        };
        (0..self.stages.len()).filter(is_useful).min_by_key(|&at| self.stages[at].work)
    }

    /// Gives a stage one turn, and leaves its solutions as the arrivals.
    fn search(&mut self, course: &Course<'_>, at: usize, to_beat: usize) {
        let Self { stages, arrivals, share, .. } = self;
        let (stage, link) = (&mut stages[at], &course.links[at]);
        arrivals.clear();
        let Some(rank @ Rank { length, depth, .. }) = stage.next() else { return };
        if allowance(link, length, to_beat).is_none_or(|most| depth > most) {
            if stage.group.take().is_none() {
                stage.take(rank, usize::MAX);
            }
            return;
        }
        let (_, group) = stage.group.take().unwrap_or_else(|| {
            let group = stage.take(rank, stage.group_size(depth));
            let share = if at == 0 { *share } else { Share::WHOLE };
            link.phase.begin(&mut stage.stream, group.iter().map(|own| &own.key[..]), depth, share);
            (rank, group)
        });
        let before = stage.stream.work();
        let visit = &mut |root: usize, word: &[usize]| {
            arrivals.push(&group[root], word, link, course.moves);
        };
        let goes_on = link.phase.advance(&mut stage.stream, TURN, visit);
        let each = ARRIVAL_WORK + link.stricter.as_ref().map_or(0, |_| TEST_WORK);
        stage.work +=
            stage.stream.work() - before + arrivals.ends.len() as u64 * each + ARRIVAL_WORK;
        if goes_on {
            stage.group = Some((rank, group));
            return;
        }
        stage.costs.resize(stage.costs.len().max(depth + 1), 0.0);
        stage.costs[depth] = stage.stream.work() as f64 / group.len() as f64;
        stage.queue(link, length, depth + 1, group);
    }

    /// Queues at a stage those of the arrivals that may still beat the best, and pass any `test` for
    /// the stage's subgroup.
    fn admit(
        &mut self,
        course: &Course<'_>,
        at: usize,
        test: Option<(&Stabiliser<'_, usize>, &Control)>,
        to_beat: usize,
    ) -> Result<(), Stop> {
        let Self { stages, arrivals, scratch, .. } = self;
        let (stage, link) = (&mut stages[at], &course.links[at]);
        let colours = |state: &Origins| {
            state[..course.colours.len()]
                .iter()
                .map(|&own| course.colours[usize::from(own)])
                .collect_vec()
        };
        let mut inside = Vec::with_capacity(arrivals.states.len());
        arrivals.keys.clear();
        for (own, state) in arrivals.states.iter().enumerate() {
            let element = test.map(|(test, control)| test.transporter(&colours(state), control));
            if element.transpose()?.is_none_or(|element| element.is_some()) {
                link.push_key(state, &mut arrivals.keys);
                inside.push(own);
            }
        }
        let most = |own: usize| allowance(link, arrivals.length(own), to_beat);
        let shortest = inside.iter().copied().min_by_key(|&own| arrivals.length(own));
        let Some(deepest) = shortest.and_then(most) else { return Ok(()) };
        let bounds = link.phase.bounds(&arrivals.keys, deepest, scratch);
        let keys = arrivals.keys.chunks(arrivals.keys.len() / inside.len());
        for ((&own, key), bound) in inside.iter().zip(keys).zip(bounds) {
            let state = &arrivals.states[own];
            let name =
                || hash(&colours(state).into_iter().map(|colour| colour as u64).collect_vec());
            if bound <= deepest
                && most(own).is_some_and(|most| bound <= most)
                && stage.seen.insert(name())
            {
                let partial = Partial {
                    variant: arrivals.variants[own],
                    word: arrivals.word(own).to_vec(),
                    state: *state,
                    key: key.to_vec(),
                };
                stage.queue(link, arrivals.length(own), bound, [partial]);
            }
        }
        stage.trim(course.width);
        Ok(())
    }
}
