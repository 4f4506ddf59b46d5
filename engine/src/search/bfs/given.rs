//! The space of a plugin's own action, with the symmetry and the ranking that its author gives.

use std::sync::Arc;

use itertools::Itertools;

use super::cost::{self, Reducer, Sizes, Work};
use super::graph::{KeyGraph, Quotient};
use super::inverted::Inverted;
use super::layout::{Layout, Method};
use super::manifest::Manifest;
use super::planner::{Planner, Way};
use super::space::{Built, Identity, Size, Space};
use super::trial::Trial;
use super::{BfsOptions, Classes, Reduction, fibres};
use crate::index::KeyIndex;
use crate::search::SearchError;
use crate::{Control, Fingerprint, Moves, Packed, Stop, Symmetry};

/// The slots that a word of a plugin's key is taken to hold, for the cost of ranking it.
const SLOTS_A_WORD: usize = 12;

pub(super) struct Given<'a> {
    moves: &'a Moves,
    identity: Option<Fingerprint>,
    plain: Arc<dyn KeyGraph + 'a>,
    /// On classes under the symmetry, unless that is trivial, and under inversion too.
    reduced: Option<Arc<dyn KeyGraph + 'a>>,
    inverted: Arc<dyn KeyGraph + 'a>,
    index: Option<&'a dyn KeyIndex>,
    goal: Vec<u64>,
    size: Size,
}

impl<'a> Given<'a> {
    pub(super) fn new<A: Packed>(
        action: &'a A,
        symmetry: &'a impl Symmetry<A::State>,
        index: Option<&'a dyn KeyIndex>,
    ) -> Result<Self, SearchError> {
        let reduced = Quotient::new(action, symmetry);
        Ok(Self {
            moves: action.moves(),
            identity: action.identity(),
            goal: reduced.key(&action.goal()).ok_or(SearchError::Inconsistent)?,
            plain: Arc::new(reduced.unreduced()),
            reduced: if reduced.is_reduced() { Some(Arc::new(reduced)) } else { None },
            inverted: Arc::new(Inverted { action, symmetry }),
            index,
            size: size(action.moves(), index),
        })
    }

    /// The same space around the keys of other `goals`, if it has no symmetry and no index.
    pub(super) fn around(self, goals: Vec<Vec<u64>>) -> Self {
        Self { goal: goals.into_iter().unique().flatten().collect(), ..self }
    }

    /// It is reduced only if there is a symmetry to `reduce` by.
    fn layout(&self, method: Method, reduce: bool, inversion: bool) -> Layout {
        let order = (!(reduce && self.reduced.is_some())).then(|| 1u8.into());
        Layout { order, inversion, ..Layout::plain(method) }
    }

    /// The layouts that `options` allow by one `method`, with and without the symmetry.
    fn layouts(&self, method: Method, options: &BfsOptions) -> impl Iterator<Item = Layout> {
        let choices: &[bool] = match options.symmetry {
            _ if options.classes.is_some() => &[true],
            Reduction::Off => &[false],
            _ => &[true, false],
        };
        let inversion = options.classes == Some(Classes::Inverse);
        choices.iter().map(move |&reduce| self.layout(method, reduce, inversion)).dedup()
    }

    /// Fibres save more than a symmetry does, and the two do not combine.
    fn way(&self, layout: Layout) -> Option<Way> {
        let work = match (layout.method, self.index) {
            (Method::Frontier, _) => Work::Frontier(Reducer::None),
            (Method::Ranks, Some(index)) if layout.is_plain() && self.has_fibres() => {
                Work::Fibres(index.size(), index.fibre())
            }
            (Method::Ranks, Some(index)) => Work::Ranks(Reducer::None, index.size()),
            _ => return None,
        };
        Some(Way { layout, work })
    }

    fn graph(&self, layout: &Layout) -> &Arc<dyn KeyGraph + 'a> {
        match &self.reduced {
            _ if layout.inversion => &self.inverted,
            Some(reduced) if !layout.is_plain() => reduced,
            _ => &self.plain,
        }
    }

    /// Gives `ways` the times that their graphs are seen to take.
    fn try_out(&self, ways: &mut [Way], planner: &Planner<'_>) -> Result<(), Stop> {
        let trial = Trial::new(&*self.plain, &self.goal, planner.forecast.layers() as usize)?;
        for Way { layout, work } in ways {
            match work {
                Work::Frontier(reducer) => *reducer = trial.of(&**self.graph(layout), None)?,
                Work::Ranks(reducer, _) => {
                    *reducer = trial.of(&**self.graph(layout), self.index)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn has_fibres(&self) -> bool {
        self.index.is_some_and(|index| fibres::pay(index.fibre(), self.plain.degree()))
    }
}

/// Fibres number a whole group, whose elements are all reached if each generator is a move.
fn size(moves: &Moves, index: Option<&dyn KeyIndex>) -> Size {
    let has_each =
        moves.basic().iter().filter(|m| m.power == 1).count() == moves.generators().len();
    match index {
        Some(index) if index.fibre() > 1 && has_each => Size::Exactly(index.size().into()),
        Some(index) => Size::AtMost(index.size().into()),
        None => Size::Unknown,
    }
}

impl Space for Given<'_> {
    /// It is known by the names of its moves, and by where they lead on a long walk from its goal.
    fn fingerprint(&self) -> u128 {
        let moves = self.moves;
        let walk = self.plain.sample(&self.goal).expect("a plain graph has no limits");
        Fingerprint::of(walk.into_iter().chain(moves.write(moves.searched()).bytes().map_into())).0
    }

    fn identity(&self) -> Identity {
        self.identity.map_or(Identity::Unknown, |own| Identity::Declared(own.0))
    }

    fn plain(&self) -> &dyn KeyGraph {
        &*self.plain
    }

    fn goal(&self) -> &[u64] {
        &self.goal
    }

    fn size(&self) -> &Size {
        &self.size
    }

    fn sizes(&self) -> Sizes {
        Sizes {
            words: self.plain.words(),
            moves: self.plain.degree(),
            undirected: self.plain.is_undirected(),
            slots: self.plain.words() * SLOTS_A_WORD,
            points: 0,
            facts: 0,
        }
    }

    fn ways(&self, planner: &Planner<'_>) -> Result<Vec<Way>, SearchError> {
        let methods = Method::ALL.into_iter().filter(|&method| planner.allows(method));
        let layouts = methods.flat_map(|method| self.layouts(method, planner.options));
        let mut ways = layouts.filter_map(|layout| self.way(layout)).collect_vec();
        if planner.time_to_beat(&ways) > cost::BRIEF {
            self.try_out(&mut ways, planner)?;
        }
        Ok(ways)
    }

    fn counts_classes(
        &self,
        layout: &Layout,
        options: &BfsOptions,
        _: &Control,
    ) -> Result<bool, SearchError> {
        Ok(layout.order.is_none() == self.reduced.is_some()
            && layout.inversion == (options.classes == Some(Classes::Inverse)))
    }

    fn recorded(&self, manifest: &Manifest, _: &Control) -> Result<Option<Way>, SearchError> {
        let layout = &manifest.layout;
        let way = self.way(self.layout(layout.method, layout.order.is_none(), layout.inversion));
        Ok(way.filter(|way| way.layout == *layout))
    }

    fn build<'a>(&'a self, layout: &Layout, _: &'a Control) -> Result<Built<'a>, SearchError> {
        let graph = self.graph(layout).clone();
        Ok(match self.index.filter(|_| layout.method == Method::Ranks) {
            Some(index) => Built::Ranks(graph, index),
            None => Built::Frontier(graph),
        })
    }
}
