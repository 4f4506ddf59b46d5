//! Carries out a plan, layer by layer, and keeps the score.
//!
//! One way may take over from another: when that runs out of memory, when the planner changes its
//! mind, or when a checkpoint's layout cannot be built again. The new way starts from the goal. The
//! layers that are known stay, and each is checked as it is found again.

use num_bigint::BigUint;

use super::BfsOptions;
use super::antipodes::Farthest;
use super::census::Census;
use super::checkpoint::{Checkpoints, Progress};
use super::cosets::CosetSweep;
use super::cost::Work;
use super::disk::DiskSweep;
use super::distances::{Table, Tabulating};
use super::folder::{ANOTHER_PUZZLE, Folder};
use super::frontier::KeySweep;
use super::manifest::Manifest;
use super::options::Product;
use super::plan::Plan;
use super::planner::{Choice, Planner, Way, no_room};
use super::ranks::RankSweep;
use super::rows::RowSweep;
use super::space::{Built, Identity, Size, Space};
use super::sweep::Sweep;
use super::team::Team;
use crate::search::SearchError;
use crate::{Control, Event, Stop};

const RESUMED: &str = "the folder's search was begun so";

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) plan: Option<Plan>,
    pub(super) layers: Vec<Census>,
    /// What ended the search before it had seen every state.
    pub(super) stop: Option<Stop>,
    /// States of the last layer, if the search ended as it was asked to.
    pub(super) farthest: Farthest,
    /// The distances that the last way found, if they were asked for.
    pub(super) table: Option<Table>,
}

/// How a sweep ends, if no limit on time or memory ends it.
enum Ending {
    Complete,
    AtDepth,
    /// Another way is to take over.
    Overtaken(Box<Choice>),
    /// The layout does not put states where the checkpoint has them.
    Misfit,
    /// The checkpoint has too few of the farthest states.
    Forgetful,
}

/// Where a sweep starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Goal,
    Checkpoint,
}

struct Run<'a> {
    space: &'a dyn Space,
    options: &'a BfsOptions,
    control: &'a Control,
    team: &'a Team,
    planner: Planner<'a>,
    checkpoints: Option<Checkpoints<'a>>,
    /// The last depth that has states, once that is known.
    last_depth: Option<usize>,
    /// A checkpoint that may be another action's. Its layers count only as they are found again.
    unproved: Option<Manifest>,
    outcome: Outcome,
}

/// Searches `space`, in the options' folder if they have one.
pub(super) fn run(
    space: &dyn Space,
    options: &BfsOptions,
    product: Product,
    team: &Team,
    control: &Control,
) -> Result<Outcome, SearchError> {
    let path = options.work_dir.as_deref();
    let puzzle = path.map_or(0, |_| space.fingerprint());
    let (folder, manifest) = path.map(|path| Folder::open(path, puzzle, team)).transpose()?.unzip();
    let identity = path.and_then(|_| space.identity().declared());
    let checkpoints = |folder| Checkpoints::new(folder, manifest.flatten(), puzzle, identity, team);
    let mut run = Run {
        space,
        options,
        control,
        team,
        planner: Planner::new(space, options, product, team, control)?,
        checkpoints: folder.as_ref().map(checkpoints),
        last_depth: None,
        unproved: None,
        outcome: Outcome::default(),
    };
    run.outcome.stop = match run.search() {
        Ok(Ending::AtDepth) => Some(Stop::Depth),
        Ok(_) => None,
        Err(SearchError::Stopped(stop)) if run.outcome.plan.is_some() => Some(stop),
        Err(error) => return Err(error),
    };
    Ok(run.outcome)
}

/// The plan that would finish the search, or else the one that comes nearest to fitting.
pub(super) fn estimate(
    space: &dyn Space,
    options: &BfsOptions,
    team: &Team,
    control: &Control,
) -> Result<Plan, SearchError> {
    let mut planner = Planner::new(space, options, Product::Counts, team, control)?;
    let choice = team.settle(planner.choose())?;
    let plan = planner.nearest_plan().or_else(|| Some(planner.plan(&choice?)));
    plan.ok_or_else(no_room)
}

impl Run<'_> {
    /// Takes up what the folder holds, and then tries one way after another until one ends.
    fn search(&mut self) -> Result<Ending, SearchError> {
        let mut next = None;
        if let Some(saved) = self.checkpoints.as_ref().and_then(|own| own.manifest.clone()) {
            match self.resume(&saved)? {
                Ending::Overtaken(choice) => next = Some(*choice),
                Ending::Misfit | Ending::Forgetful => {}
                ending => return Ok(ending),
            }
        }
        loop {
            let choice = match next.take() {
                Some(choice) => choice,
                None => self.choose()?,
            };
            match self.attempt(&choice, Start::Goal) {
                Ok(Ending::Overtaken(choice)) => next = Some(*choice),
                Err(SearchError::Stopped(Stop::Memory)) if self.team.ranks() == 1 => {
                    self.planner.rule_out(choice.way);
                }
                ending => return ending,
            }
        }
    }

    fn choose(&mut self) -> Result<Choice, SearchError> {
        self.planner.learn(&self.outcome.layers);
        let choice = self.team.settle(self.planner.choose())?;
        if let Some(remedy) = self.planner.remedy().filter(|_| self.outcome.plan.is_none()) {
            self.control.warn(&remedy);
        }
        match choice {
            Some(choice) => Ok(choice),
            None if self.outcome.plan.is_some() => Err(Stop::Memory.into()),
            None => Err(no_room()),
        }
    }

    /// Answers from a checkpoint's layers, or goes on from its files if they can be used.
    fn resume(&mut self, saved: &Manifest) -> Result<Ending, SearchError> {
        let BfsOptions { depth: limit, antipodes, .. } = *self.options;
        if !self.team.settle(self.space.honours(&saved.layout, self.options, self.control))? {
            let name = saved.layout.name();
            return Err(
                self.refusal(&format!("it holds a search by {name}, which these options rule out"))
            );
        }
        match (self.space.identity(), saved.identity) {
            (Identity::InFingerprint, _) => {}
            (Identity::Declared(ours), Some(theirs)) if ours == theirs => {}
            (Identity::Declared(_), Some(_)) => return Err(self.refusal(ANOTHER_PUZZLE)),
            _ => {
                self.control.warn(
                    "the checkpoint does not say which puzzle it is of, so its steps are taken \
                     again, and checked before its files are replaced",
                );
                self.unproved = Some(saved.clone());
                return Ok(Ending::Misfit);
            }
        }
        self.outcome.plan = Some(Plan::new(&saved.layout, RESUMED));
        self.last_depth = saved.complete.then(|| saved.layers.len() - 1);
        let depth = limit.unwrap_or(usize::MAX).min(saved.layers.len() - 1);
        for (depth, census) in saved.layers[..=depth].iter().enumerate() {
            self.record(depth, census.clone())?;
        }
        if let Some(ending) = self.ending(depth, &self.found(depth)).filter(|_| antipodes == 0) {
            return Ok(ending);
        } else if depth < saved.depth {
            // The files have gone past the states that are wanted.
            return Ok(Ending::Misfit);
        }

        self.planner.learn(&self.outcome.layers);
        self.planner.inherit();
        let way = self.team.settle(self.space.recorded(saved, self.control))?;
        let cause = match way {
            _ if self.team.max(usize::from(way.is_none()))? > 0 => "cannot be built again",
            Some(way) => {
                let choice = Choice { way, reason: RESUMED };
                match self.attempt(&choice, Start::Checkpoint) {
                    Ok(Ending::Misfit) => "cannot be built again",
                    Err(SearchError::Stopped(Stop::Memory)) if self.team.ranks() == 1 => {
                        self.planner.rule_out(choice.way);
                        "does not fit in memory"
                    }
                    ending => return ending,
                }
            }
            None => "cannot be built again",
        };
        let choice = self.choose()?;
        self.control.warn(&format!(
            "the checkpoint's layout {cause}, so its {depth} steps are taken again, \
             and checked before its files are replaced"
        ));
        Ok(Ending::Overtaken(choice.into()))
    }

    /// Searches in one way. All ranks end alike.
    fn attempt(&mut self, choice: &Choice, start: Start) -> Result<Ending, SearchError> {
        let plan = self.planner.plan(choice);
        self.control.report(Event::Plan(&plan.to_string()));
        self.outcome.plan = Some(plan);
        if self.outcome.layers.is_empty() {
            let keys = (self.space.goal().len() / self.space.plain().words()) as u64;
            self.record(0, Census { keys, states: keys.into() })?;
        }
        self.checkpoints.iter_mut().for_each(Checkpoints::end_sweep);
        let ending = self.build_and_sweep(&choice.way, start);
        self.checkpoints.iter_mut().for_each(Checkpoints::end_sweep);
        self.team.settle(ending)
    }

    fn build_and_sweep(&mut self, way: &Way, start: Start) -> Result<Ending, SearchError> {
        let Self { space, team, control, .. } = *self;
        let reserved = match way.work {
            Work::Frontier(reducer) => self.planner.model.table_bytes(reducer) as usize,
            _ => 0,
        };
        self.outcome.table = None;
        let built = space.build(&way.layout, control)?;
        let room = &control.reserving(reserved).remaining();
        let folder = self.checkpoints.as_ref().map(|checkpoints| checkpoints.folder);
        let goal = space.goal();
        match (built, folder) {
            (built, _) if self.planner.model.product == Product::Distances => {
                let mut graph = None;
                let mut sweep = Tabulating::new(built, &mut graph, &way.work, goal, team, room)?;
                let ending = self.sweep(&mut sweep, way, Start::Goal, room);
                self.outcome.table = Some(sweep.into_table());
                ending
            }
            (Built::Rows(puzzle, rows), _) => {
                let antipodes = self.options.antipodes;
                let mut sweep = RowSweep::new(puzzle, *rows, antipodes, folder, team, control)?;
                self.sweep(&mut sweep, way, start, control)
            }
            (Built::Cosets(puzzle, index, symmetries), _) => {
                self.sweep(&mut CosetSweep::new(puzzle, index, symmetries, room)?, way, start, room)
            }
            (Built::Ranks(graph, index), _) => {
                let mut sweep = RankSweep::new(&*graph, index, &way.work, goal, room)?;
                self.sweep(&mut sweep, way, start, room)
            }
            (Built::Frontier(graph), Some(folder)) => {
                self.sweep(&mut DiskSweep::new(&*graph, goal, folder, team), way, start, room)
            }
            (Built::Frontier(graph), None) => {
                let frugal = way.layout.is_plain();
                self.sweep(&mut KeySweep::new(&*graph, goal, team, frugal), way, start, room)
            }
        }
    }

    fn sweep(
        &mut self,
        sweep: &mut dyn Sweep,
        way: &Way,
        start: Start,
        control: &Control,
    ) -> Result<Ending, SearchError> {
        let BfsOptions { depth: limit, antipodes, .. } = *self.options;
        let sample = if self.checkpoints.is_some() { sweep.sample()? } else { 0 };
        let mut depth = 0;
        if let Some(checkpoints) = self.checkpoints.as_mut().filter(|_| start == Start::Checkpoint)
        {
            let differs = checkpoints.manifest.as_ref().is_none_or(|saved| saved.sample != sample);
            if self.team.max(differs.into())? > 0 {
                return Ok(Ending::Misfit);
            }
            depth = checkpoints.load(sweep)?;
            let is_end = self.ending(depth, &self.found(depth)).is_some();
            if self.team.max(usize::from(is_end && !sweep.knows_farthest(antipodes)))? > 0 {
                return Ok(Ending::Forgetful);
            }
        }
        let mut found = self.found(depth);
        self.planner.begin(depth);
        let ending = loop {
            let ending = self.ending(depth, &found);
            let layers = &self.outcome.layers[..=depth];
            if let Some(checkpoints) = &mut self.checkpoints {
                let complete = matches!(ending, Some(Ending::Complete));
                let is_final = ending.is_some();
                let progress = Progress { layout: &way.layout, sample, layers, complete, is_final };
                checkpoints.offer(sweep, &progress)?;
            }
            if let Some(ending) = ending {
                break ending;
            } else if let Some(better) = self.planner.review(way, layers, &found)? {
                return Ok(Ending::Overtaken(better.into()));
            }
            let last = limit == Some(depth + 1) && antipodes == 0;
            let census = sweep.advance(last, &format!("depth {}", depth + 1), control)?;
            if census.keys == 0 && depth + 1 == self.outcome.layers.len() {
                self.last_depth = Some(depth);
            } else {
                depth += 1;
                found += &census.states;
                self.record(depth, census)?;
            }
        };
        let has_more = self.unproved.as_ref().is_some_and(|saved| saved.layers.len() > depth + 1);
        if has_more && matches!(ending, Ending::Complete) {
            return Err(self.refusal(ANOTHER_PUZZLE));
        }
        if antipodes > 0 {
            self.outcome.farthest = Farthest::of(sweep, antipodes, depth, self.team, control)?;
        }
        Ok(ending)
    }

    /// The states within `depth`.
    fn found(&self, depth: usize) -> BigUint {
        self.outcome.layers[..=depth].iter().map(|layer| &layer.states).sum()
    }

    /// How the search ends at `depth`, with so many states `found`, if it does.
    fn ending(&self, depth: usize, found: &BigUint) -> Option<Ending> {
        let has_all = matches!(self.space.size(), Size::Exactly(states) if states == found);
        if has_all || self.last_depth == Some(depth) {
            Some(Ending::Complete)
        } else {
            (self.options.depth == Some(depth)).then_some(Ending::AtDepth)
        }
    }

    /// Reports a new layer, or checks one that is found again.
    fn record(&mut self, depth: usize, census: Census) -> Result<(), SearchError> {
        let contradicts = |saved: &Manifest| {
            saved.layers.get(depth).map_or(saved.complete, |layer| layer.states != census.states)
        };
        if self.unproved.as_ref().is_some_and(contradicts) {
            return Err(self.refusal(ANOTHER_PUZZLE));
        }
        match self.outcome.layers.get_mut(depth) {
            Some(known) if known.states == census.states => *known = census,
            Some(known) => {
                let (before, now) = (&known.states, &census.states);
                let cause = format!("it has {before} states at depth {depth}, and {now} are found");
                return Err(self.refusal(&cause));
            }
            None => {
                let classes = self.options.classes.map(|_| census.keys);
                self.control.report(Event::Layer { depth, states: &census.states, classes });
                self.outcome.layers.push(census);
            }
        }
        Ok(())
    }

    /// Refuses the folder. Without one, it is the puzzle that has given two answers.
    fn refusal(&self, cause: &str) -> SearchError {
        self.checkpoints.as_ref().map_or(SearchError::Inconsistent, |own| own.folder.refusal(cause))
    }
}
