//! Chooses among the ways to search, and chooses again when the layers prove its forecast wrong.

use std::borrow::Borrow;
use std::time::Instant;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use xxhash_rust::xxh3::xxh3_64;

use super::BfsOptions;
use super::census::Census;
use super::cost::{self, CostModel, Work};
use super::folder;
use super::forecast::Forecast;
use super::frontier::{Frontier, Keep};
use super::layout::{Layout, Method};
use super::options::Product;
use super::plan::{Plan, amount};
use super::space::{Size, Space};
use super::team::Team;
use crate::search::SearchError;
use crate::{Control, Stop};

/// The most words of children, and the most layers, that are made for the first forecast.
const PROBE_WORDS: usize = 1 << 14;
const PROBE_DEPTH: usize = 200;
/// A forecast is checked whenever the depth or the states found have grown by these factors.
const REVIEW_DEPTH: f64 = 1.5;
const REVIEW_STATES: f64 = 4.0;
/// Where only a bound on the states is known, they may be far fewer. So a forecast looks no farther
/// than this many times the states found.
const HORIZON: f64 = 256.0;

/// A layout that applies, and what its cost depends on.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) layout: Layout,
    pub(super) work: Work,
}

/// A way that is taken, and why.
pub(super) struct Choice {
    pub(super) way: Way,
    pub(super) reason: &'static str,
}

pub(super) struct Planner<'a> {
    space: &'a dyn Space,
    pub(super) options: &'a BfsOptions,
    pub(super) team: &'a Team,
    /// The limits, with the least memory that any rank has.
    pub(super) control: Control,
    pub(super) model: CostModel,
    pub(super) forecast: Forecast,
    /// The plain states at each depth that is known, and whether those are all.
    known: Vec<f64>,
    exhausted: bool,
    /// The depth and the states found at which the forecast is next checked.
    review_at: (f64, f64),
    /// The depth at which it was last checked or the sweep began, and when.
    reviewed: (usize, Instant),
    /// The share of the model's time that the way in hand is expected to take.
    pace: f64,
    /// Whether the way in hand was found in a checkpoint, and not chosen by this forecast.
    inherited: bool,
    /// The ways that ran out of memory.
    failed: Vec<Way>,
    /// The leanest way, if none was expected to fit when the last was chosen.
    nearest: Option<Way>,
}

impl<'a> Planner<'a> {
    /// Searches a little way, for a first forecast.
    pub(super) fn new(
        space: &'a dyn Space,
        options: &'a BfsOptions,
        product: Product,
        team: &'a Team,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let capacity = options.work_dir.as_deref().map(|path| folder::capacity(path, team));
        let disk = team.settle(capacity.transpose())?.map(|bytes| team.min(bytes as usize));
        let model = CostModel {
            sizes: space.sizes(),
            product,
            threads: team.min(rayon::current_num_threads())?,
            ranks: team.ranks(),
            memory: team.min(control.memory())?,
            disk: disk.transpose()?.map(|bytes| bytes as f64),
        };
        let (known, exhausted) = probe(space, options.depth, &control.without_progress());
        let mut planner = Self {
            space,
            options,
            team,
            control: control.clone().with_memory(model.memory),
            model,
            forecast: Forecast::new(&known, 0.0, 0.0, Some(0)),
            known,
            exhausted,
            review_at: (0.0, 0.0),
            reviewed: (0, Instant::now()),
            pace: 1.0,
            inherited: false,
            failed: Vec::new(),
            nearest: None,
        };
        planner.learn(&[]);
        Ok(planner)
    }

    /// Forecasts again, from `layers` if they go farther than those known.
    pub(super) fn learn(&mut self, layers: &[Census]) {
        let new = layers.iter().skip(self.known.len());
        self.known.extend(new.map(|layer| as_float(&layer.states)));
        let found: f64 = self.known.iter().sum();
        let states = match self.space.size() {
            _ if self.exhausted => found,
            Size::Exactly(states) => as_float(states),
            // A cluster does not choose again.
            Size::AtMost(states) if self.team.ranks() > 1 => as_float(states),
            Size::AtMost(states) => as_float(states).min(found * HORIZON),
            Size::Unknown => f64::INFINITY,
        };
        self.forecast = self.forecast_up_to(states);
        self.review_at = (self.known.len() as f64 * REVIEW_DEPTH, found * REVIEW_STATES);
    }

    fn forecast_up_to(&self, states: f64) -> Forecast {
        Forecast::new(&self.known, self.model.sizes.moves as f64, states, self.options.depth)
    }

    /// Notes that the search goes on from a checkpoint, whose way may have been meant for less.
    pub(super) fn inherit(&mut self) {
        self.inherited = true;
        self.review_at = (0.0, 0.0);
    }

    /// Notes that a sweep is about to take its first step, from `depth`.
    pub(super) fn begin(&mut self, depth: usize) {
        self.reviewed = (depth, Instant::now());
        self.pace = 1.0;
    }

    /// Whether ways of this kind are worth costing.
    pub(super) fn allows(&self, method: Method) -> bool {
        self.options.method.is_none_or(|own| own == method)
            && (self.team.ranks() == 1 || method != Method::Ranks)
    }

    pub(super) fn time(&self, work: &Work) -> f64 {
        self.model.time(work, &self.forecast)
    }

    pub(super) fn fits(&self, work: &Work) -> bool {
        self.model.fits(work, &self.forecast)
    }

    /// What ways are compared by, the least being the best: any that fits beats any that does not.
    pub(super) fn price(&self, work: &Work) -> (bool, f64) {
        match self.fits(work) {
            true => (false, self.time(work)),
            false => (true, self.model.in_memory().burden(work, &self.forecast)),
        }
    }

    /// The one of `ways` that has the least price.
    pub(super) fn cheapest<W: Borrow<Way>>(&self, ways: impl IntoIterator<Item = W>) -> Option<W> {
        let priced = ways.into_iter().map(|way| (self.price(&way.borrow().work), way));
        priced.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, way)| way)
    }

    /// The time of the quickest of `ways` that fits.
    pub(super) fn time_to_beat<'w>(&self, ways: impl IntoIterator<Item = &'w Way>) -> f64 {
        let fitting = ways.into_iter().filter(|way| self.fits(&way.work));
        fitting.map(|way| self.time(&way.work)).fold(f64::INFINITY, f64::min)
    }

    /// What the user is told of a choice. That looks past the horizon, as far as memory would last.
    pub(super) fn plan(&self, Choice { way, reason }: &Choice) -> Plan {
        let whole = match self.space.size() {
            Size::AtMost(states) if !self.exhausted => &self.forecast_up_to(as_float(states)),
            _ => &self.forecast,
        };
        let bytes = |forecast| self.model.expected_bytes(&way.work, forecast);
        Plan {
            seconds: self.model.time(&way.work, whole) * 1e-9,
            bytes: bytes(whole).min(self.model.memory as f64).max(bytes(&self.forecast)),
            disk: self.model.disk_bytes(&way.work, whole),
            fits: self.fits(&way.work),
            ..Plan::new(&way.layout, reason)
        }
    }

    /// The plan that comes nearest to fitting, if none fits.
    pub(super) fn nearest_plan(&self) -> Option<Plan> {
        let way = self.nearest.clone()?;
        Some(
            self.plan(&Choice {
                way,
                reason: "nothing is expected to fit, and this needs the least",
            }),
        )
    }

    /// What would let the search finish, if it is known how large it is and nothing fits.
    pub(super) fn remedy(&self) -> Option<String> {
        let is_bounded =
            matches!(self.space.size(), Size::Exactly(_)) || self.options.depth.is_some();
        let Way { work, .. } = self.nearest.as_ref().filter(|_| is_bounded)?;
        let memory = self.model.in_memory().least_bytes(work, &self.forecast);
        let mut remedies = vec![format!("{} of memory", amount(memory))];
        let spilling = CostModel { disk: Some(f64::INFINITY), ..self.model };
        let least = spilling.least_bytes(work, &self.forecast);
        let folder = format!(
            "a work folder with {} free",
            amount(spilling.disk_bytes(work, &self.forecast))
        );
        let may_spill = self.model.product == Product::Counts;
        if may_spill && least <= self.model.memory as f64 {
            remedies.push(folder);
        } else if may_spill && least < memory {
            remedies.push(format!("{} of memory and {folder}", amount(least)));
        }
        if memory <= self.model.memory as f64 {
            remedies[0] = "no work folder".to_owned();
        }
        let each = if self.team.ranks() > 1 { " on each rank" } else { "" };
        Some(format!(
            "this search is not expected to finish: it needs{each} {}, or a smaller depth",
            remedies.join(", or ")
        ))
    }

    /// Notes that `way` ran out of memory.
    pub(super) fn rule_out(&mut self, way: Way) {
        self.failed.push(way);
    }

    /// The best way that has not failed, if there is one.
    pub(super) fn choose(&mut self) -> Result<Option<Choice>, SearchError> {
        self.inherited = false;
        let mut ways = self.space.ways(self)?;
        if ways.is_empty() {
            return Err(SearchError::Unsupported(match self.team.ranks() {
                1 => "the method that was asked for does not apply",
                _ => "a cluster searches only by rows or by the frontier",
            }));
        }
        self.nearest = self.cheapest(&ways).filter(|way| !self.fits(&way.work)).cloned();
        let own = self.best(&ways);
        // The first rank's choice holds, whatever the clocks of the others have told them.
        let chosen = self.team.gather(&[own.map_or(u64::MAX, |(at, _)| at as u64)])?[0][0] as usize;
        let way = (chosen < ways.len()).then(|| ways.swap_remove(chosen));
        let name = way.as_ref().map_or(0, |way| xxh3_64(way.layout.to_string().as_bytes()));
        if !self.team.gather(&[name])?.iter().all_equal() {
            self.control.check()?;
            return Err(SearchError::Unsupported(
                "the ranks of the cluster came to different plans",
            ));
        }
        Ok(way.map(|way| Choice { way, reason: own.map_or("", |(_, reason)| reason) }))
    }

    /// The position of the quickest way that fits, or else of the frontier that gets farthest before
    /// memory runs out, with the reason.
    fn best(&self, ways: &[Way]) -> Option<(usize, &'static str)> {
        let least = |positions: &mut dyn Iterator<Item = usize>, cost: &dyn Fn(&Work) -> f64| {
            positions.min_by(|&a, &b| cost(&ways[a].work).total_cmp(&cost(&ways[b].work)))
        };
        let time = |work: &Work| self.time(work);
        let hopeful = |&at: &usize| !self.is_ruled_out(&ways[at]);
        let mut fitting = (0..ways.len()).filter(hopeful).filter(|&at| self.fits(&ways[at].work));
        if let Some(chosen) = least(&mut fitting, &time) {
            let reason = match least(&mut (0..ways.len()), &time) {
                _ if ways.len() == 1 => "no other way applies",
                Some(quickest) if quickest == chosen => "expected to be the quickest",
                _ => "the quicker ways need more memory",
            };
            return Some((chosen, reason));
        }
        let mut frontiers =
            (0..ways.len()).filter(|&at| ways[at].layout.method == Method::Frontier);
        let leanest = least(&mut frontiers, &|work| self.model.burden(work, &self.forecast));
        Some((leanest.filter(hopeful)?, "nothing is expected to fit, and this goes farthest"))
    }

    /// Whether the same method has run out of memory where it needed no more.
    fn is_ruled_out(&self, way: &Way) -> bool {
        let bytes = |way: &Way| self.model.least_bytes(&way.work, &self.forecast);
        let alike = |failed: &&Way| failed.layout.method == way.layout.method;
        self.failed.iter().filter(alike).any(|failed| bytes(failed) <= bytes(way))
    }

    /// Checks the forecast now and then, as `way` finds `layers` with so many states in all. If it
    /// was so wrong that starting again in another way is better than going on, gives that way.
    pub(super) fn review(
        &mut self,
        way: &Way,
        layers: &[Census],
        found: &BigUint,
    ) -> Result<Option<Choice>, SearchError> {
        let depth = layers.len() - 1;
        let is_due = depth as f64 >= self.review_at.0 || as_float(found) >= self.review_at.1;
        if !is_due || self.team.ranks() > 1 {
            return Ok(None);
        }
        let expected = match std::mem::take(&mut self.inherited) {
            true => cost::RESUMED,
            false => self.model.time_from(&way.work, &self.forecast, depth) * self.pace,
        };
        let fitted = self.fits(&way.work);
        self.learn(layers);
        self.clock(&way.work, depth);
        let rest = self.model.time_from(&way.work, &self.forecast, depth) * self.pace;
        let fits = self.fits(&way.work);
        if rest <= expected.max(cost::BRIEF) * cost::OVERRUN && fits >= fitted {
            return Ok(None);
        }
        let mut ways = match self.space.ways(self) {
            // The way in hand holds memory that planning may lack.
            Err(SearchError::Stopped(Stop::Memory) | SearchError::Unsupported(_)) => Vec::new(),
            ways => ways?,
        };
        let better = self.best(&ways).map(|(at, _)| ways.swap_remove(at)).filter(|other| {
            let is_quicker = self.time(&other.work) * cost::OVERRUN < rest;
            let is_better = match (fits, self.fits(&other.work)) {
                (true, true) => is_quicker,
                (false, false) => is_quicker && !self.is_larger(&other.work, &way.work),
                (_, other_fits) => other_fits,
            };
            other.layout != way.layout && is_better
        });
        Ok(better.map(|way| Choice { way, reason: "the layers so far show it to be better" }))
    }

    /// Sets the pace by the steps up to `depth`. The model takes a layer to be scattered over the
    /// index, and one that lies together can be a hundred times as quick.
    fn clock(&mut self, work: &Work, depth: usize) {
        let (since, began) = std::mem::replace(&mut self.reviewed, (depth, Instant::now()));
        let time_from = |depth| self.model.time_from(work, &self.forecast, depth);
        let modelled = time_from(since) - time_from(depth);
        if modelled > 0.0 {
            self.pace = (began.elapsed().as_nanos() as f64 / modelled * cost::SURPRISE).min(1.0);
        }
    }

    fn is_larger(&self, work: &Work, other: &Work) -> bool {
        self.model.least_bytes(work, &self.forecast) > self.model.least_bytes(other, &self.forecast)
    }
}

/// The sizes of the first layers, and whether they are all.
fn probe(space: &dyn Space, limit: Option<usize>, control: &Control) -> (Vec<f64>, bool) {
    let graph = space.plain();
    let mut frontier = Frontier::shared(space.goal(), graph.words(), Team::default(), false);
    let mut sizes = vec![frontier.last().len() as f64];
    let mut words = 0;
    while sizes.len() <= limit.unwrap_or(usize::MAX).min(PROBE_DEPTH) {
        words += frontier.last().len() * graph.degree() * graph.words();
        if words > PROBE_WORDS {
            break;
        }
        match frontier.advance(graph, Keep::Needed, "", control) {
            Ok(census) if census.keys == 0 => return (sizes, true),
            Ok(census) => sizes.push(census.keys as f64),
            // The search itself will meet the limit, and report it with its layers.
            Err(_) => break,
        }
    }
    (sizes, false)
}

pub(super) fn as_float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// What a search says when its method applies, and is too large.
pub(super) fn no_room() -> SearchError {
    SearchError::Unsupported("the method that was asked for does not fit in memory, or on the disk")
}
