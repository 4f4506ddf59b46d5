//! Forecasts and builds ever deeper perimeters.
//!
//! The one in hand has counted its layers, and each further layer is taken to grow as its last did.
//! If that proves too hopeful for the memory, a shallower one is built, and is the last.

use std::sync::Arc;

use super::perimeter::{CROWDING, FilterSizes, KEYS_A_WORD, Perimeter};
use super::{Budget, Builder, Offer, PruningTable, Recipe, Workload};
use crate::puzzle::Folding;
use crate::search::SearchError;
use crate::search::bfs::graph::KeyGraph;
use crate::search::optimal::planner::cost;
use crate::{Control, Stop, Table};

const MAX_DEPTH: usize = 250;
/// A perimeter that does not fit is tried again with its depth less this part of it.
const RETREAT: usize = 8;

pub(crate) struct PerimeterBuilder<'a> {
    /// Its edges lead away from the goal.
    graph: Box<dyn KeyGraph + Send + 'a>,
    folding: Option<Arc<Folding>>,
    /// The goal's key in the graph.
    goal: Vec<u64>,
    /// The time to make a key of the graph and hash it.
    key_nanos: f64,
    perimeter: Option<Perimeter>,
    offered: Option<Offered>,
}

enum Offered {
    Depth(usize),
    Cached(FilterSizes),
}

/// What it would take to go to some depth.
#[derive(Clone, Copy, Default)]
struct Forecast {
    depth: usize,
    nanos: f64,
    bytes: f64,
}

impl<'a> PerimeterBuilder<'a> {
    /// `folding` takes the action's keys, such as `goal`, to those of `graph`, if they differ.
    pub(crate) fn new(
        graph: impl KeyGraph + Send + 'a,
        folding: Option<Arc<Folding>>,
        mut goal: Vec<u64>,
        key_nanos: f64,
    ) -> Self {
        if let Some(folding) = &folding {
            folding.fold(&mut goal);
        }
        Self { graph: Box::new(graph), folding, goal, key_nanos, perimeter: None, offered: None }
    }

    /// The deepest perimeter that `budget` buys and that fits. The first is the goal alone.
    fn affordable(&self, budget: &Budget, control: &Control) -> Option<Forecast> {
        let Some(Perimeter { sizes, .. }) = &self.perimeter else {
            return Some(Forecast::default());
        };
        let room = control.memory() as f64;
        let within = |nanos| {
            self.forecasts(sizes).take_while(move |next| next.nanos <= nanos && next.bytes <= room)
        };
        within(budget.nanos).last().or_else(|| within(budget.max_nanos).next())
    }

    /// Forecasts for each depth beyond `sizes`, unless it can go no deeper.
    fn forecasts(&self, sizes: &FilterSizes) -> impl Iterator<Item = Forecast> {
        let FilterSizes { mut last, mut within, growth, .. } = *sizes;
        // The keys in all the filters, each of which holds the nearer layers too.
        let mut hashed = within;
        let depths = sizes.depth() + 1..=if last > 0.0 { MAX_DEPTH } else { 0 };
        depths.map(move |depth| {
            let frontier_bytes = within * self.graph.words() as f64 * 8.0 * cost::FRONTIER_OVERHEAD;
            let keys = within * self.graph.degree() as f64 + hashed;
            last *= growth;
            within += last;
            let filter_bytes = (hashed + within / CROWDING as f64) * 8.0 / KEYS_A_WORD as f64;
            hashed += within;
            Forecast { depth, nanos: keys * self.key_nanos, bytes: frontier_bytes + filter_bytes }
        })
    }

    /// Goes to `wanted` moves, or as near to it as the memory limit allows.
    pub(super) fn fill(
        &self,
        wanted: usize,
        control: &Control,
    ) -> Result<Option<Perimeter>, SearchError> {
        let mut depth = wanted;
        loop {
            match Perimeter::fill(&*self.graph, &self.goal, depth, self.folding.clone(), control) {
                Ok(mut perimeter) => {
                    if depth < wanted {
                        perimeter.sizes.last = 0.0;
                    }
                    return Ok(Some(perimeter));
                }
                Err(SearchError::Stopped(Stop::Memory)) if depth == 0 => return Ok(None),
                Err(SearchError::Stopped(Stop::Memory)) => depth -= depth.div_ceil(RETREAT),
                Err(error) => return Err(error),
            }
        }
    }
}

impl<State> Builder<State> for PerimeterBuilder<'_> {
    fn table(&self) -> Option<&dyn PruningTable<State>> {
        self.perimeter.as_ref().map(|perimeter| perimeter as _)
    }

    fn take<'t>(&mut self) -> Option<Box<dyn PruningTable<State> + 't>>
    where
        State: 't,
    {
        self.perimeter.take().map(|perimeter| Box::new(perimeter) as _)
    }

    fn offer(&mut self, budget: &Budget, control: &Control) -> Result<Option<Offer>, Stop> {
        let Some(Forecast { depth, nanos, bytes }) = self.affordable(budget, control) else {
            return Ok(None);
        };
        self.offered = Some(Offered::Depth(depth));
        Ok(Some(Offer { horizon: depth as f64, nanos, bytes: bytes as usize, recipe: None }))
    }

    fn offer_cached(&mut self, recipe: &Recipe, control: &Control) -> Option<Offer> {
        let Recipe::Perimeter(sizes) = recipe else { return None };
        let deeper = self.perimeter.iter().all(|own| own.sizes.depth() < sizes.depth());
        (deeper && sizes.bytes() <= control.memory()).then(|| {
            self.offered = Some(Offered::Cached(sizes.clone()));
            // A recipe does not tell what its perimeter took to fill.
            Offer::of(recipe, 0.0)
        })
    }

    fn build(
        &mut self,
        cached: Option<Table>,
        _: &Workload<'_>,
        control: &Control,
    ) -> Result<(), SearchError> {
        self.perimeter = match (self.offered.take(), cached) {
            (Some(Offered::Cached(sizes)), Some(filters)) => {
                Some(Perimeter { filters, sizes, folding: self.folding.clone() })
            }
            (Some(Offered::Cached(sizes)), None) => self.fill(sizes.depth(), control)?,
            (Some(Offered::Depth(depth)), _) => self.fill(depth, control)?,
            (None, _) => None,
        };
        Ok(())
    }

    fn child_nanos(&self) -> Option<f64> {
        Some(self.key_nanos)
    }
}
