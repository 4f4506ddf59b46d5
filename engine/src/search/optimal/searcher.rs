//! The search towards one goal: which method runs next, for one state at one length.
//!
//! Meeting in the middle needs no set-up, never walks a state twice, and can prove that no solution
//! exists, so it goes first and returns whenever it looks cheaper than the next iteration. That is
//! so for easy states, and for puzzles that grow slowly. Otherwise an iteration of IDA* runs, after
//! the planner has had the chance to grow its tables.

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::domain::Domain;
use super::listing::Found;
use super::planner::{Planner, cost};
use super::tables::Workload;
use super::tree::{Tree, Wanted};
use super::walk::Walked;
use crate::action::key_of;
use crate::search::bidirectional::Bidirectional;
use crate::search::{SearchError, SolveOptions};
use crate::{Control, Event, Move, Packed, Stop, Trivial};

/// What has been learnt of one start.
pub(in crate::search) struct Progress<State> {
    start: State,
    key: Vec<u64>,
    /// No solution is shorter.
    pub(super) at_least: usize,
    /// The solution that meeting in the middle found.
    shortest: Option<Vec<Move>>,
    /// The step at which meeting in the middle gave up, while it may still be of use.
    refused: Option<Step>,
    /// The last iteration.
    walked: Option<Step>,
    /// What that met.
    last: Walked,
    /// The ratio of one level of the tree to the one before.
    growth: f64,
    /// The parity of every solution if there is one, once that has been asked.
    parity: Option<Option<usize>>,
}

/// A step of either method: the length that it covers, and its size in words or in children.
#[derive(Clone, Copy)]
struct Step {
    length: usize,
    size: f64,
}

/// A [`Searcher`] with its domain's type erased.
pub(in crate::search) trait Search<State>: Send {
    /// Takes on a start, and meets in the middle until a step would make over so many `words`.
    fn begin(
        &mut self,
        start: State,
        words: usize,
        control: &Control,
    ) -> Result<Progress<State>, SearchError>;

    /// Passes on up to `wanted` solutions of this length, and tells whether longer sequences exist.
    fn iterate(
        &mut self,
        progress: &mut Progress<State>,
        length: usize,
        wanted: usize,
        found: &mut Found<'_>,
        control: &Control,
    ) -> Result<bool, SearchError>;
}

/// Serves any number of starts, and keeps its tables from one to the next.
pub(super) struct Searcher<'a, A: Packed, D> {
    action: &'a A,
    domain: D,
    goal: Vec<u64>,
    options: &'a SolveOptions,
    meeting: Bidirectional<'a, A, Trivial>,
    /// These two are made for the first iteration, which an easy state never needs.
    automaton: Option<Automaton>,
    planner: Option<Planner<'a, A::State>>,
    /// The nanoseconds of the iterations since the horizon last grew.
    spent: f64,
    /// The starts so far, with the one in hand.
    begun: usize,
}

impl<'a, A: Packed, D: Domain<'a, A>> Search<A::State> for Searcher<'a, A, D> {
    fn begin(
        &mut self,
        start: A::State,
        words: usize,
        control: &Control,
    ) -> Result<Progress<A::State>, SearchError> {
        if let Some(why) = self.domain.obstacle(&start, control)? {
            return Err(SearchError::Unreachable(why));
        }
        let mut progress = Progress {
            key: key_of(self.action, &start).ok_or_else(SearchError::separate)?,
            start,
            at_least: 0,
            shortest: None,
            refused: None,
            walked: None,
            last: Walked::default(),
            growth: cost::UNKNOWN_GROWTH,
            parity: None,
        };
        self.begun += 1;
        let walkable = self.action.moves().searched().len() <= Automaton::MAX_MOVES;
        if !walkable && !self.options.listing.is_single() {
            return Err(SearchError::Unsupported("there are too many moves to list solutions"));
        }
        let words = if walkable { words } else { usize::MAX };
        self.meet(&mut progress, words, control)?;
        if !walkable && progress.shortest.is_none() {
            let stop = control.check().err().unwrap_or(Stop::Memory);
            return Err(SearchError::Unfinished { stop, at_least: progress.at_least });
        }
        Ok(progress)
    }

    fn iterate(
        &mut self,
        progress: &mut Progress<A::State>,
        length: usize,
        wanted: usize,
        found: &mut Found<'_>,
        control: &Control,
    ) -> Result<bool, SearchError> {
        let single = self.options.listing.is_single();
        if length < progress.at_least {
            return Ok(true);
        } else if let Some(word) = progress.shortest.take_if(|_| single) {
            return Ok(found(word).is_continue());
        }
        control.check()?;
        if !self.has_right_parity(progress, length, control)? {
            return Ok(true);
        }
        if progress.walked.is_none() {
            // Short walks cost nothing, and show what this one would cost with the tables in hand.
            for shorter in 0..length {
                self.prepare(progress, shorter, control)?;
                self.walk(progress, shorter, 1, &mut |_| ControlFlow::Break(()), control)?;
            }
        }
        let nanos = self.prepare(progress, length, control)?;
        if progress.meeting_nanos(length).is_some_and(|own| cost::MEETING_MARGIN * own <= nanos) {
            self.meet(progress, (nanos / cost::MEETING_WORD_NANOS) as usize, control)?;
            if progress.at_least > length || (single && progress.shortest.is_some()) {
                return self.iterate(progress, length, wanted, found, control);
            }
        }
        Ok(self.walk(progress, length, wanted, found, control)?)
    }
}

impl<'a, A: Packed, D: Domain<'a, A>> Searcher<'a, A, D> {
    pub(super) fn new(
        action: &'a A,
        domain: D,
        options: &'a SolveOptions,
    ) -> Result<Self, SearchError> {
        Ok(Self {
            action,
            domain,
            goal: key_of(action, &action.goal()).ok_or(SearchError::Inconsistent)?,
            options,
            meeting: Bidirectional::new(action, &Trivial)?,
            automaton: None,
            planner: None,
            spent: 0.0,
            begun: 0,
        })
    }

    fn has_right_parity(
        &mut self,
        progress: &mut Progress<A::State>,
        length: usize,
        control: &Control,
    ) -> Result<bool, Stop> {
        if progress.parity.is_none() {
            progress.parity = Some(self.domain.parity(&progress.start, control)?);
        }
        Ok(progress.parity.flatten().is_none_or(|parity| parity == length % 2))
    }

    /// Meets in the middle until a step would make more than so many `words` of children.
    fn meet(
        &mut self,
        progress: &mut Progress<A::State>,
        words: usize,
        control: &Control,
    ) -> Result<(), SearchError> {
        progress.refused = None;
        let room = control.reserving(self.planner.as_ref().map_or(0, Planner::bytes));
        match self.meeting.solve(&progress.start, words, &room) {
            Ok(word) => {
                progress.at_least = word.len();
                progress.shortest = Some(word);
            }
            Err(SearchError::Stopped(stop)) => {
                let last = self.meeting.reached();
                progress.at_least = progress.at_least.max(last.length);
                progress.growth = last.growth.max(cost::MIN_GROWTH);
                let step = Step { length: last.length, size: last.words as f64 };
                progress.refused = (stop == Stop::Depth).then_some(step);
            }
            Err(error) => return Err(error),
        }
        // What a long meeting kept near the goal would crowd out the tables.
        let crowding = self.meeting.bytes() > control.memory() / cost::MEETINGS_IN_MEMORY;
        if crowding && progress.shortest.is_none() {
            self.meeting = Bidirectional::new(self.action, &Trivial)?;
        }
        Ok(())
    }

    /// Lets the tables grow, and forecasts the time of the iteration.
    fn prepare(
        &mut self,
        progress: &Progress<A::State>,
        length: usize,
        control: &Control,
    ) -> Result<f64, SearchError> {
        let nanos = progress.children(length) * self.child_nanos();
        let later = cost::later_states_nanos(self.options.batch, self.begun, self.spent);
        let growth = progress.growth;
        let workload =
            Workload { nanos: nanos + later, growth, length, start: Some(&progress.key) };
        let before = self.planner.as_ref().map_or(0.0, Planner::horizon);
        match self.plan(&workload, &control.reserving(self.meeting.bytes())) {
            // The search needs no table, only more time without one.
            Ok(()) | Err(SearchError::Stopped(Stop::Memory)) => {}
            Err(error) => return Err(error),
        }
        let gain = self.planner.as_ref().map_or(0.0, |planner| planner.gain_since(before));
        if gain > 0.0 {
            self.spent = 0.0;
        }
        Ok(nanos / growth.powf(gain))
    }

    fn plan(&mut self, workload: &Workload<'_>, control: &Control) -> Result<(), SearchError> {
        let planner = match &mut self.planner {
            Some(planner) => planner,
            none => none.insert(self.domain.planner(self.options.cache.as_ref(), control)?),
        };
        planner.plan(workload, control)
    }

    fn child_nanos(&self) -> f64 {
        self.planner.as_ref().and_then(Planner::child_nanos).unwrap_or(self.domain.child_nanos())
    }

    /// Walks the tree of one length, and tells whether longer sequences exist.
    fn walk(
        &mut self,
        progress: &mut Progress<A::State>,
        length: usize,
        wanted: usize,
        found: &mut Found<'_>,
        control: &Control,
    ) -> Result<bool, Stop> {
        let child_nanos = self.child_nanos();
        let Self { action, domain, goal, options, automaton, planner, spent, .. } = self;
        let every = !options.listing.is_single();
        let automaton = automaton.get_or_insert_with(|| domain.automaton(&options.free, every));
        let expander = domain.expander(planner.iter().flat_map(Planner::tables).collect());
        let moves = action.moves().searched();
        let pass = &mut |word: &[usize]| found(word.iter().map(|&m| moves[m]).collect());
        let tree = Tree::new(
            &expander,
            automaton,
            goal,
            length,
            if every { Wanted::Every } else { Wanted::One },
        );
        progress.last = tree.walk(&progress.key, wanted, &progress.last, control, pass)?;
        let tally = progress.last.tally;
        control.report(Event::Iteration { length, nodes: tally.children, lookups: tally.lookups });
        *spent += tally.children as f64 * child_nanos;
        progress.walked = Some(Step { length, size: tally.children as f64 });
        Ok(tally.open)
    }
}

impl<State> Progress<State> {
    /// The children that the iteration of this length is forecast to make.
    fn children(&self, length: usize) -> f64 {
        match self.walked {
            Some(last) => last.size * self.growth.powi((length - last.length) as i32),
            None => cost::FIRST_MEETING_WORDS as f64,
        }
    }

    /// The forecast for the last step of a meeting that passes this length, if one may be tried.
    /// Each of its two sides grows by half of the moves.
    fn meeting_nanos(&self, length: usize) -> Option<f64> {
        let refused = self.refused?;
        let moves = (length + 1).saturating_sub(refused.length) as f64;
        Some(refused.size * self.growth.powf(moves / 2.0) * cost::MEETING_WORD_NANOS)
    }
}
