//! Carries out a plan, layer by layer, and keeps the score.

use num_bigint::BigUint;

use super::BfsOptions;
use super::plan::{Plan, rank};
use super::sweep::{Census, Sweep};
use crate::search::SearchError;
use crate::{Control, Event, Stop};

pub(super) struct Run<'a> {
    pub(super) options: &'a BfsOptions,
    pub(super) control: &'a Control,
    /// The number of reachable states, if it is known.
    pub(super) states: Option<BigUint>,
    pub(super) plan: Option<Plan>,
    pub(super) layers: Vec<Census>,
    pub(super) stop: Option<Stop>,
    /// Keys of the last layer, if the search ended as it was asked to.
    pub(super) farthest: Vec<Vec<u64>>,
}

impl<'a> Run<'a> {
    pub(super) fn new(options: &'a BfsOptions, control: &'a Control) -> Self {
        let (layers, farthest) = Default::default();
        Self { options, control, states: None, plan: None, layers, stop: None, farthest }
    }

    /// Tries the ways that apply, best first, until one does not run out of memory. The layers found
    /// are kept, so each is reported once.
    pub(super) fn try_each<W>(
        &mut self,
        ways: Vec<(Plan, W)>,
        mut attempt: impl FnMut(W, &mut Self) -> Result<(), Stop>,
    ) -> Result<(), SearchError> {
        if ways.is_empty() {
            return Err(SearchError::Unsupported("the method that was asked for does not apply"));
        }
        let mut failed: Option<Plan> = None;
        for (plan, way) in rank(ways, self.control.memory()) {
            if failed
                .as_ref()
                .is_some_and(|failed| failed.method == plan.method && failed.bytes <= plan.bytes)
            {
                continue;
            }
            self.control.report(Event::Plan(&plan));
            self.plan = Some(plan.clone());
            self.record(0, Census { keys: 1, states: 1u8.into() });
            self.stop = attempt(way, self).err();
            if self.stop != Some(Stop::Memory) {
                break;
            }
            failed = Some(plan);
        }
        if self.plan.is_some() { Ok(()) } else { Err(no_room()) }
    }

    /// Runs a search to its end. Reaching the depth limit with states left over is a [`Stop`].
    pub(super) fn sweep(&mut self, mut sweep: impl Sweep) -> Result<(), Stop> {
        let (mut total, mut depth) = (BigUint::from(1u8), 0);
        let ending = loop {
            if self.states.as_ref() == Some(&total) {
                break Ok(());
            } else if self.options.depth == Some(depth) {
                break Err(Stop::Depth);
            }
            depth += 1;
            let last = self.options.depth == Some(depth) && self.options.antipodes == 0;
            let census = sweep.advance(last, &format!("depth {depth}"), self.control)?;
            if census.keys == 0 {
                break Ok(());
            }
            total += &census.states;
            self.record(depth, census);
        };
        if self.options.antipodes > 0 {
            self.farthest = sweep.farthest(self.options.antipodes);
        }
        ending
    }

    fn record(&mut self, depth: usize, census: Census) {
        if let Some(known) = self.layers.get_mut(depth) {
            *known = census;
        } else {
            let classes = self.options.classes.map(|_| census.keys);
            self.control.report(Event::Layer { depth, states: &census.states, classes });
            self.layers.push(census);
        }
    }
}

/// What a search says when its method applies, and is too large.
pub(super) fn no_room() -> SearchError {
    SearchError::Unsupported("the method that was asked for does not fit in memory")
}
