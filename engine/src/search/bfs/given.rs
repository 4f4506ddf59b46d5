//! The space of a plugin's own action, with the symmetry and the ranking that its author gives.

use itertools::Itertools;

use super::cost::{Reducer, Sizes, Work};
use super::graph::{KeyGraph, Quotient};
use super::inverted::Inverted;
use super::layout::Layout;
use super::manifest::Manifest;
use super::plan::Method;
use super::planner::{Planner, Way};
use super::space::{Built, Identity, Size, Space};
use super::{BfsOptions, Classes, Reduction, fibres};
use crate::index::KeyIndex;
use crate::search::SearchError;
use crate::{Control, Fingerprint, Packed, Symmetry};

/// The slots that a word of a plugin's key is taken to hold, for the cost of ranking it.
const SLOTS_A_WORD: usize = 12;

pub(super) struct Given<'a, A, S> {
    plain: Quotient<'a, A, S>,
    reduced: Quotient<'a, A, S>,
    symmetry: &'a S,
    index: Option<&'a dyn KeyIndex>,
    goal: Vec<u64>,
    size: Size,
}

impl<'a, A: Packed, S: Symmetry<A::State>> Given<'a, A, S> {
    pub(super) fn new(
        action: &'a A,
        symmetry: &'a S,
        index: Option<&'a dyn KeyIndex>,
    ) -> Result<Self, SearchError> {
        let reduced = Quotient::new(action, symmetry);
        let moves = action.moves();
        let has_each =
            moves.basic().iter().filter(|m| m.power == 1).count() == moves.generators().len();
        Ok(Self {
            plain: reduced.clone().unreduced(),
            goal: reduced.key(&action.goal()).ok_or(SearchError::Inconsistent)?,
            reduced,
            symmetry,
            index,
            size: match index {
                Some(index) if index.fibre() > 1 && has_each => Size::Exactly(index.size().into()),
                Some(index) => Size::AtMost(index.size().into()),
                None => Size::Unknown,
            },
        })
    }

    /// The same space with other `goals`, if it has no symmetry and no index.
    pub(super) fn around(self, goals: impl Iterator<Item = A::State>) -> Option<Self> {
        let keys: Option<Vec<_>> = goals.unique().map(|goal| self.plain.key(&goal)).collect();
        Some(Self { goal: keys?.concat(), ..self })
    }

    fn way(&self, method: Method, reduce: bool, inversion: bool) -> Option<Way> {
        let order = (!(reduce && self.reduced.is_reduced())).then(|| 1u8.into());
        let layout = Layout { order, inversion, ..Layout::plain(method) };
        let work = match (method, self.index) {
            (Method::Frontier, _) => Work::Frontier(Reducer::None),
            (Method::Ranks, Some(index)) if layout.is_plain() && self.has_fibres() => {
                Work::Fibres(index.size(), index.fibre())
            }
            (Method::Ranks, Some(index)) => Work::Ranks(Reducer::None, index.size()),
            _ => return None,
        };
        Some(Way { layout, work })
    }

    fn has_fibres(&self) -> bool {
        self.index.is_some_and(|index| fibres::pay(index.fibre(), self.plain.degree()))
    }
}

impl<A: Packed, S: Symmetry<A::State>> Space for Given<'_, A, S> {
    /// It is known by the names of its moves, and by where they lead on a long walk from its goal.
    fn fingerprint(&self) -> u128 {
        let moves = self.plain.action().moves();
        let walk = self.plain.sample(&self.goal).expect("a plain graph has no limits");
        Fingerprint::of(walk.into_iter().chain(moves.write(moves.searched()).bytes().map_into())).0
    }

    fn identity(&self) -> Identity {
        self.plain.action().identity().map_or(Identity::Unknown, |own| Identity::Declared(own.0))
    }

    fn plain(&self) -> &dyn KeyGraph {
        &self.plain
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
        let options = planner.options;
        let reduce = options.classes.is_some() || options.symmetry != Reduction::Off;
        let methods = Method::ALL.into_iter().filter(|&method| planner.allows(method));
        let inversion = options.classes == Some(Classes::Inverse);
        let mut ways =
            methods.filter_map(|method| self.way(method, reduce, inversion)).collect_vec();
        // Fibres save more than a symmetry does, and the two do not combine.
        let may_be_plain = options.classes.is_none() && planner.allows(Method::Ranks);
        if may_be_plain && self.has_fibres() && reduce && self.reduced.is_reduced() {
            ways.extend(self.way(Method::Ranks, false, false));
        }
        Ok(ways)
    }

    fn counts_classes(
        &self,
        layout: &Layout,
        options: &BfsOptions,
        _: &Control,
    ) -> Result<bool, SearchError> {
        Ok(layout.order.is_none() == self.reduced.is_reduced()
            && layout.inversion == (options.classes == Some(Classes::Inverse)))
    }

    fn recorded(&self, manifest: &Manifest, _: &Control) -> Result<Option<Way>, SearchError> {
        let layout = &manifest.layout;
        let way = self.way(layout.method, layout.order.is_none(), layout.inversion);
        Ok(way.filter(|way| way.layout == *layout))
    }

    fn build<'a>(&'a self, layout: &Layout, _: &'a Control) -> Result<Built<'a>, SearchError> {
        let graph: Box<dyn KeyGraph> = if layout.inversion {
            Box::new(Inverted { action: self.plain.action(), symmetry: self.symmetry })
        } else {
            Box::new(if layout.is_plain() { &self.plain } else { &self.reduced }.clone())
        };
        Ok(match self.index.filter(|_| layout.method == Method::Ranks) {
            Some(index) => Built::Ranks(graph, index),
            None => Built::Frontier(graph),
        })
    }
}
