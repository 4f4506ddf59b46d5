//! A sweep that writes down each layer as it is found.

use std::sync::Arc;

use super::{DepthPlanes, Keyed, Table};
use crate::search::SearchError;
use crate::search::bfs::census::Census;
use crate::search::bfs::cost::Work;
use crate::search::bfs::frontier::KeySweep;
use crate::search::bfs::graph::{KeyGraph, Keys};
use crate::search::bfs::marks;
use crate::search::bfs::ranks::RankSweep;
use crate::search::bfs::rows::RowSweep;
use crate::search::bfs::space::Built;
use crate::search::bfs::sweep::Sweep;
use crate::search::bfs::team::Team;
use crate::{Control, Stop};

pub(in super::super) enum Tabulating<'a> {
    Rows(Box<RowSweep<'a>>, DepthPlanes),
    Ranks(RankSweep<'a>, DepthPlanes),
    Keys(KeySweep<'a>, Keyed),
}

impl<'a> Tabulating<'a> {
    /// Starts at the goal. A graph that was `built` is put in `held`, to outlive the sweep.
    pub(in super::super) fn new<'g: 'a>(
        built: Built<'g>,
        held: &'a mut Option<Arc<dyn KeyGraph + 'g>>,
        work: &Work,
        goal: &'a [u64],
        team: &'a Team,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let depths =
            |places, beside| DepthPlanes::new(places, control.memory().saturating_sub(beside));
        let mut sweep = match built {
            Built::Rows(puzzle, rows) => {
                let planes = rows.places() as usize / 4 / rows.sides();
                let depths = depths(rows.places(), planes + rows.bytes());
                Self::Rows(RowSweep::new(puzzle, *rows, 0, None, team, control)?.into(), depths)
            }
            Built::Ranks(graph, index) => {
                let sweep = RankSweep::new(&**held.insert(graph), index, work, goal, control)?;
                Self::Ranks(sweep, depths(index.size(), marks::bytes(index.size() as f64) as usize))
            }
            Built::Frontier(graph) => {
                let sweep = KeySweep::new(&**held.insert(graph), goal, team, true);
                Self::Keys(sweep, Keyed::new(goal.len()))
            }
            Built::Cosets(..) => return Err(SearchError::Inconsistent),
        };
        sweep.record(control)?;
        Ok(sweep)
    }

    fn record(&mut self, control: &Control) -> Result<(), Stop> {
        match self {
            Self::Rows(sweep, depths) => sweep.record(depths),
            Self::Ranks(sweep, depths) => sweep.record(depths),
            Self::Keys(sweep, keyed) => {
                let room = control.memory().saturating_sub(sweep.bytes());
                keyed.add(sweep.last(), room)
            }
        }
    }

    pub(in super::super) fn into_table(self) -> Table {
        match self {
            Self::Rows(sweep, depths) => Table::Rows(sweep.into_index().into(), depths.finish()),
            Self::Ranks(_, depths) => Table::Ranks(depths.finish()),
            Self::Keys(_, keyed) => Table::Keys(keyed),
        }
    }
}

impl Sweep for Tabulating<'_> {
    /// The last layer is kept like any other.
    fn advance(&mut self, _: bool, stage: &str, control: &Control) -> Result<Census, SearchError> {
        let census = match self {
            Self::Rows(sweep, _) => sweep.advance(false, stage, control),
            Self::Ranks(sweep, _) => sweep.advance(false, stage, control),
            Self::Keys(sweep, keyed) => {
                sweep.advance(false, stage, &control.reserving(keyed.bytes()))
            }
        }?;
        if census.keys > 0 {
            self.record(control)?;
        }
        Ok(census)
    }

    fn farthest(&self, wanted: usize) -> Result<Keys<'_>, SearchError> {
        match self {
            Self::Rows(sweep, _) => sweep.farthest(wanted),
            Self::Ranks(sweep, _) => sweep.farthest(wanted),
            Self::Keys(sweep, _) => sweep.farthest(wanted),
        }
    }
}
