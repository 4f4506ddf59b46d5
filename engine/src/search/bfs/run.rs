//! Carries out a plan, layer by layer, and keeps the score and the checkpoints.

use itertools::Itertools;
use num_bigint::BigUint;

use super::BfsOptions;
use super::census::Census;
use super::disk::{self, DiskSweep};
use super::folder::Folder;
use super::frontier::KeySweep;
use super::graph::KeyGraph;
use super::manifest::Manifest;
use super::plan::{Method, Plan, rank};
use super::step::frugal_bytes;
use super::sweep::Sweep;
use super::team::Team;
use crate::packed::hash;
use crate::search::SearchError;
use crate::{Control, Event, Stop};

/// How much longer a frontier takes with its layers on disk.
const DISK_COST: f64 = 1.5;

pub(super) struct Run<'a> {
    pub(super) options: &'a BfsOptions,
    pub(super) control: &'a Control,
    pub(super) team: &'a Team,
    folder: Option<&'a Folder>,
    /// What the folder holds, or will.
    manifest: Manifest,
    /// The number of reachable states, if it is known.
    pub(super) states: Option<BigUint>,
    pub(super) outcome: Outcome,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) plan: Option<Plan>,
    pub(super) layers: Vec<Census>,
    pub(super) stop: Option<Stop>,
    /// Keys of the last layer, if the search ended as it was asked to.
    pub(super) farthest: Vec<Vec<u64>>,
}

/// Plans a search and carries it out.
pub(super) type Search<'a> = dyn Fn(&mut Run<'_>) -> Result<(), SearchError> + 'a;

/// Runs `search`, in the options' folder if they have one. `puzzle` stands for what is searched.
pub(super) fn run(
    search: &Search<'_>,
    puzzle: &dyn Fn() -> u128,
    options: &BfsOptions,
    team: &Team,
    control: &Control,
) -> Result<Outcome, SearchError> {
    let path = options.work_dir.as_deref();
    let puzzle = if path.is_some() { puzzle() } else { 0 };
    let (folder, manifest) = path.map(|path| Folder::open(path, puzzle, team)).transpose()?.unzip();
    let fresh = Manifest { puzzle, memory: team.min(control.memory())?, ..Manifest::default() };
    let (folder, manifest) = (folder.as_ref(), manifest.flatten().unwrap_or(fresh));
    let mut run =
        Run { options, control, team, folder, manifest, states: None, outcome: Outcome::default() };
    search(&mut run).map(|()| run.outcome)
}

impl Run<'_> {
    /// Whether another run or another process must be able to come to the same plan.
    pub(super) fn is_shared(&self) -> bool {
        self.folder.is_some() || self.team.ranks() > 1
    }

    /// The limits to plan under, which stay as they were when the search began.
    pub(super) fn planning(&self) -> Control {
        self.control.clone().with_memory(self.manifest.memory)
    }

    /// Whether ways of this kind are worth costing.
    pub(super) fn allows(&self, method: Method) -> bool {
        self.options.method.is_none_or(|own| own == method)
            && (self.team.ranks() == 1 || method == Method::Frontier)
    }

    /// Tries the ways that apply, best first, until one does not run out of memory. The layers found
    /// are kept, so each is reported once.
    pub(super) fn try_each<W>(
        &mut self,
        ways: Vec<(Plan, W)>,
        mut attempt: impl FnMut(W, &mut Self) -> Result<(), SearchError>,
    ) -> Result<(), SearchError> {
        let mut failed: Option<Plan> = None;
        for (plan, way) in self.order(ways)? {
            if failed
                .as_ref()
                .is_some_and(|failed| failed.method == plan.method && failed.bytes <= plan.bytes)
            {
                continue;
            }
            let chosen = Plan { bytes: self.expected_bytes(&plan), ..plan.clone() };
            self.control.report(Event::Plan(&chosen.to_string()));
            self.outcome.plan = Some(chosen);
            self.record(0, Census { keys: 1, states: 1u8.into() });
            let ended = attempt(way, self);
            // What an unfinished layer left may have filled the disk.
            let refused = matches!(ended, Err(SearchError::Folder(_)));
            self.folder.iter().filter(|_| !refused).for_each(|folder| folder.tidy(&self.manifest));
            self.outcome.stop = match ended {
                Ok(()) => None,
                Err(SearchError::Stopped(stop)) => Some(stop),
                Err(error) => return Err(error),
            };
            if self.outcome.stop != Some(Stop::Memory) || self.manifest.commits > 0 {
                break;
            }
            failed = Some(plan);
        }
        if self.outcome.plan.is_some() { Ok(()) } else { Err(no_room()) }
    }

    /// The memory that a plan will take. A frontier fills what is spare with children.
    fn expected_bytes(&self, plan: &Plan) -> f64 {
        let (memory, ranks) = (self.control.memory() as f64, self.team.ranks());
        let mut arena = plan.children / ranks as f64;
        if plan.method == Method::Frontier && self.folder.is_some() {
            return arena.min(disk::ARENA_WORDS as f64 * 8.0).min(memory);
        } else if plan.is_plain() {
            arena = arena.min(frugal_bytes((arena / 8.0) as usize, ranks) as f64);
        }
        (plan.bytes + arena).min(memory).max(plan.bytes)
    }

    /// The ways that are allowed, in the order in which to try them.
    fn order<W>(&self, mut ways: Vec<(Plan, W)>) -> Result<Vec<(Plan, W)>, SearchError> {
        let (memory, ranks) = (self.control.memory() as f64, self.team.ranks() as f64);
        ways.retain(|way| self.allows(way.0.method));
        for (plan, _) in ways.iter_mut().filter(|way| way.0.method == Method::Frontier) {
            (plan.seconds, plan.bytes) = (plan.seconds / ranks, plan.bytes / ranks);
            if self.folder.is_some() {
                (plan.seconds, plan.bytes) = (plan.seconds * DISK_COST, plan.bytes.min(memory));
            }
        }
        if let Some(folder) = self.folder.filter(|_| self.manifest.commits > 0) {
            let begun = ways.into_iter().find(|way| way.0.name() == self.manifest.way);
            let (plan, way) = begun.ok_or_else(|| {
                folder.refusal(&format!(
                    "it holds a search by {}, which these options rule out",
                    self.manifest.way
                ))
            })?;
            return Ok(vec![(Plan { reason: "the folder's search was begun so", ..plan }, way)]);
        } else if ways.is_empty() {
            return Err(SearchError::Unsupported(match self.team.ranks() {
                1 => "the method that was asked for does not apply",
                _ => "a cluster searches only by the frontier",
            }));
        }
        if self.team.ranks() > 1 {
            // The first rank's choice holds, whatever the threads and the memory of the others.
            let tag = |plan: &Plan| hash(&plan.name().bytes().map_into().collect_vec());
            let plans = ways.iter().map(|way| (way.0.clone(), ())).collect();
            let own = rank(plans, self.control.memory()).first().map_or(0, |way| tag(&way.0));
            let chosen = self.team.gather(&[own])?[0][0];
            ways.retain(|way| tag(&way.0) == chosen);
        }
        Ok(rank(ways, self.control.memory()))
    }

    /// Runs a frontier search, in memory or in the folder. The graph takes `reserved` bytes.
    pub(super) fn frontier(
        &mut self,
        graph: &dyn KeyGraph,
        goal: &[u64],
        reserved: usize,
    ) -> Result<(), SearchError> {
        let (team, room) = (self.team, &self.control.reserving(reserved));
        let plain = self.outcome.plan.as_ref().is_some_and(Plan::is_plain);
        match self.folder {
            Some(folder) => self.sweep(&mut DiskSweep::new(graph, goal, folder, team), room),
            None => self.sweep(&mut KeySweep::new(graph, goal, team, plain), room),
        }
    }

    /// Runs a search to its end. Reaching the depth limit with states left over is a [`Stop`].
    pub(super) fn sweep(
        &mut self,
        sweep: &mut dyn Sweep,
        control: &Control,
    ) -> Result<(), SearchError> {
        let &BfsOptions { depth: limit, antipodes, .. } = self.options;
        let mut depth = self.resume(sweep)?;
        let mut total: BigUint =
            self.outcome.layers[..=depth].iter().map(|layer| &layer.states).sum();
        let ending = loop {
            let known = self.manifest.complete && depth + 1 == self.manifest.layers.len();
            if self.states.as_ref() == Some(&total) || known {
                break Ok(());
            } else if limit == Some(depth) {
                break Err(Stop::Depth.into());
            }
            depth += 1;
            let last = limit == Some(depth) && antipodes == 0;
            let census = sweep.advance(last, &format!("depth {depth}"), control)?;
            if census.keys == 0 {
                self.manifest.complete = true;
                self.checkpoint(None, depth - 1)?;
                break Ok(());
            }
            total += &census.states;
            self.record(depth, census);
            self.checkpoint(Some(sweep), depth)?;
        };
        if antipodes > 0 {
            let own = self.team.settle(sweep.farthest(antipodes))?;
            let words = self.team.max(own.first().map_or(1, Vec::len))?;
            let all = self.team.gather(&own.concat())?.concat();
            self.outcome.farthest = all.chunks(words).take(antipodes).map_into().collect();
        }
        ending
    }

    /// Takes over what the folder holds, or begins it. Returns the depth to go on from.
    fn resume(&mut self, sweep: &mut dyn Sweep) -> Result<usize, SearchError> {
        let Some(folder) = self.folder else { return Ok(0) };
        let (&BfsOptions { depth: limit, antipodes, .. }, saved) =
            (self.options, self.manifest.clone());
        if saved.commits == 0 {
            self.manifest.way = self.outcome.plan.as_ref().map(Plan::name).unwrap_or_default();
            self.manifest.layout = sweep.layout();
            return self.checkpoint(Some(sweep), 0).map(|()| 0);
        } else if saved.layout != sweep.layout() {
            return Err(folder.refusal("its search lays states out in a way that this one cannot"));
        } else if antipodes > 0 && limit.is_some_and(|limit| limit < saved.depth) {
            return Err(folder
                .refusal("its search has gone on, and no longer has the states at this depth"));
        }
        let answered = limit.filter(|&limit| limit < saved.layers.len() && antipodes == 0);
        let depth = answered.unwrap_or(saved.depth);
        for (at, layer) in saved.layers.into_iter().enumerate().take(depth + 1) {
            self.record(at, layer);
        }
        if answered.is_none() {
            sweep.load(folder, depth, &saved.files).map_err(|error| folder.failure(&error))?;
        }
        Ok(depth)
    }

    /// Records the layers up to `depth` in the folder, with the state of `sweep` if it has changed.
    fn checkpoint(
        &mut self,
        sweep: Option<&mut dyn Sweep>,
        depth: usize,
    ) -> Result<(), SearchError> {
        let Some(folder) = self.folder else { return Ok(()) };
        let mut next =
            Manifest { layers: self.outcome.layers[..=depth].to_vec(), ..self.manifest.clone() };
        if let Some(sweep) = sweep {
            (next.depth, next.files) =
                sweep.save(folder).map_err(|error| folder.failure(&error))?;
        }
        // If a commit fails halfway, either manifest may stand, so the files of both are kept.
        self.manifest.files.extend(next.files.iter().cloned());
        folder.commit(&mut next)?;
        self.manifest = next;
        Ok(())
    }

    fn record(&mut self, depth: usize, census: Census) {
        if let Some(known) = self.outcome.layers.get_mut(depth) {
            *known = census;
        } else {
            let classes = self.options.classes.map(|_| census.keys);
            self.control.report(Event::Layer { depth, states: &census.states, classes });
            self.outcome.layers.push(census);
        }
    }
}

/// What a search says when its method applies, and is too large.
pub(super) fn no_room() -> SearchError {
    SearchError::Unsupported("the method that was asked for does not fit in memory")
}
