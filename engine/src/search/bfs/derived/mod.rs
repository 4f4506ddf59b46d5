//! The space of a permutation puzzle, whose group, symmetries and indices the engine derives.

mod cosets;
mod distances;
mod keyed;
mod orbits;
mod rows;

use std::cell::OnceCell;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;

use self::orbits::Saving;
use super::cost::{self, Sizes};
use super::graph::{KeyGraph, Quotient};
use super::layout::{Index, Layout, Method};
use super::manifest::Manifest;
use super::options::Product;
use super::planner::{Planner, Way, as_float, no_room};
use super::space::{Built, Identity, Size, Space};
use super::{BfsOptions, Classes, Reduction};
use crate::group::Perm;
use crate::index::{MultisetIndex, Recolourings};
use crate::puzzle::{Automorphism, Listed, Puzzle, Symmetries, facts};
use crate::search::SearchError;
use crate::{Action, Control, Fingerprint, Stop, Symmetry, Trivial};

/// The most symmetries that are listed, and the most entries in their table. The table also keeps
/// to one entry for so many bytes of memory. Checkpoints of version 1 were listed by these.
const MAX_LISTED: usize = 1024;
const MAX_TABLE: usize = 1 << 23;
const MEMORY_AN_ENTRY: usize = 64;
/// No machine holds marks for more states.
const MAX_INDEXED: f64 = 1e14;
/// The share of a time limit that may go into looking for an index.
const TIME_SHARE: f64 = 0.25;

pub(super) struct Derived<'a> {
    puzzle: &'a Puzzle,
    plain: Quotient<'a, Puzzle, Trivial>,
    goal: Vec<u64>,
    size: Size,
    /// Whether the states are the elements of a group, so that the graph is its Cayley graph.
    pub(super) is_cayley: bool,
    /// Whether `symmetries` is a subgroup that was chosen.
    has_subgroup: bool,
    /// Each is found when it is first needed.
    symmetries: OnceCell<Symmetries<'a>>,
    index: OnceCell<Option<MultisetIndex<'a>>>,
    recolourings: OnceCell<Recolourings>,
}

impl<'a> Derived<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Self, SearchError> {
        let plain = Quotient::new(puzzle, &Trivial);
        // A group that is past the limits leaves the frontier, which needs none.
        let size = match puzzle.free_reach(control) {
            Ok(orbit) if puzzle.has_rules() => Size::AtMost(orbit.states()),
            Ok(orbit) => Size::Exactly(orbit.states()),
            Err(_) => Size::Unknown,
        };
        let mut parts = puzzle.core().parts.iter();
        let distinct = parts.all(|part| part.codes() as usize == part.points.len());
        let is_cayley = match &size {
            Size::Exactly(states) => distinct || puzzle.group(control)?.order() == *states,
            _ => distinct && !puzzle.has_rules(),
        };
        Ok(Self {
            puzzle,
            goal: plain.key(&puzzle.goal()).ok_or(SearchError::Inconsistent)?,
            plain,
            size,
            is_cayley,
            has_subgroup: false,
            symmetries: OnceCell::new(),
            index: OnceCell::new(),
            recolourings: OnceCell::new(),
        })
    }

    /// The space under the subgroup of `options`, if they have one.
    pub(super) fn under(
        puzzle: &'a Puzzle,
        options: &BfsOptions,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let space = Self::new(puzzle, control)?;
        let Some(generators) = &options.subgroup else { return Ok(space) };
        let subgroup = puzzle.symmetries(control)?.subgroup(generators, control)?;
        Ok(Self { has_subgroup: true, symmetries: subgroup.into(), ..space })
    }

    fn symmetries(&self, control: &Control) -> Result<&Symmetries<'a>, Stop> {
        get_or_try_init(&self.symmetries, || self.puzzle.symmetries(control))
    }

    fn index(&self) -> Option<&MultisetIndex<'a>> {
        let index = self.index.get_or_init(|| match &self.size {
            Size::Exactly(states) | Size::AtMost(states) if as_float(states) < MAX_INDEXED => {
                MultisetIndex::new(self.puzzle)
            }
            _ => None,
        });
        index.as_ref()
    }

    /// The number of states, if it is known and the puzzle has no rules.
    fn states(&self) -> Option<f64> {
        if let Size::Exactly(states) = &self.size { Some(as_float(states)) } else { None }
    }

    /// The identity, and then the symmetries that do `others` to the core's points.
    fn relisted(&self, others: &[Perm], control: &Control) -> Result<Vec<Listed>, SearchError> {
        if others.is_empty() {
            return Ok(vec![Listed::identity(self.puzzle)]);
        }
        self.symmetries(control)?.relisted(others).ok_or(SearchError::Inconsistent)
    }

    /// As large a subgroup as is worth listing in so much `memory`, without its identity.
    fn listed(&self, symmetries: &Symmetries<'_>, memory: usize) -> Vec<Perm> {
        let entries = MAX_TABLE.min(memory / MEMORY_AN_ENTRY);
        let limit = (entries / facts(self.puzzle.core()).max(1)).clamp(1, MAX_LISTED);
        symmetries.listed(limit).iter().skip(1).map(|own| own.points().clone()).collect()
    }

    /// The symmetries, if they are needed, or are found in a fair share of the `time` that a search
    /// would take without them.
    fn symmetries_for(
        &self,
        planner: &Planner<'_>,
        time: f64,
    ) -> Result<Option<&Symmetries<'a>>, Stop> {
        let BfsOptions { classes, symmetry, method, .. } = *planner.options;
        // The ranks of a cluster must agree, so the clock cannot decide for them.
        if classes.is_some() || (symmetry != Reduction::Off && planner.team.ranks() > 1) {
            return self.symmetries(&planner.control).map(Some);
        } else if symmetry == Reduction::Off || (time < cost::BRIEF && method.is_none()) {
            return Ok(None);
        }
        let patience = (time * cost::SYMMETRY_SHARE).max(cost::SYMMETRY_PATIENCE);
        Ok(self.symmetries(&within(&planner.control, patience)).ok())
    }

    /// Whether the symmetries that `layout` speaks of are the puzzle's.
    fn has_symmetries_of(&self, layout: &Layout, control: &Control) -> Result<bool, Stop> {
        if layout.is_plain() && !layout.labelled {
            return Ok(layout.symmetries.is_empty());
        }
        let symmetries = self.symmetries(control)?;
        let order = match layout.labelled {
            true => Some(symmetries.order()),
            false => symmetries.relisted(&layout.symmetries).map(|all| BigUint::from(all.len())),
        };
        let may_invert = symmetries.allows_inversion();
        Ok(order.is_some() && order == layout.order && (may_invert || !layout.inversion))
    }
}

impl Space for Derived<'_> {
    /// A labelled layout records only the order of its group, so a subgroup is told here.
    fn fingerprint(&self) -> u128 {
        let own = self.puzzle.fingerprint();
        let Some(subgroup) = self.symmetries.get().filter(|_| self.has_subgroup) else {
            return own.0;
        };
        let generators = subgroup.generators();
        let points = generators.iter().flat_map(|Automorphism(points)| points.images());
        Fingerprint::of(points.map(|&point| point.into()).chain(own.words())).0
    }

    fn identity(&self) -> Identity {
        Identity::InFingerprint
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
        let core = self.puzzle.core();
        Sizes {
            words: self.plain.words(),
            moves: self.plain.degree(),
            undirected: self.plain.is_undirected(),
            slots: core.len(),
            points: core.points(),
            facts: facts(core),
        }
    }

    fn ways(&self, planner: &Planner<'_>) -> Result<Vec<Way>, SearchError> {
        if planner.model.product == Product::Distances {
            return self.ways_to_distances(planner);
        }
        let Planner { options, control, .. } = planner;
        let honoured = |ways: Vec<Way>| -> Result<Vec<Way>, SearchError> {
            let one = |way: Way| Ok(self.honours(&way.layout, options, control)?.then_some(way));
            ways.into_iter().map(one).flatten_ok().collect()
        };
        // The cheap ways come first, since they tell how long it is worth looking for others.
        let plain = Layout::plain(Method::Frontier);
        let mut ways = self.keyed_ways(&plain, Saving::of(1.0), false, planner);
        ways.extend(self.rows(&[], 1, planner.time_to_beat(&ways), planner)?);

        let symmetries = self.symmetries_for(planner, planner.time_to_beat(&ways))?;
        let mut listed = Vec::new();
        let mut saving = Saving::of(1.0);
        if let Some(symmetries) = symmetries {
            if options.classes == Some(Classes::Inverse) && !symmetries.allows_inversion() {
                return Err(super::no_inversion());
            }
            listed = self.listed(symmetries, planner.model.memory);
            let folded;
            (folded, saving) = self.folded_ways(symmetries, &listed, planner)?;
            ways.extend(folded);
        }
        // A row that is its own image holds whole classes, so only a plain index can count them.
        if options.classes.is_none() || listed.is_empty() {
            ways.extend(self.halves(&listed, planner.time_to_beat(&ways), planner)?);
            ways.extend(self.rows(&listed, usize::MAX, planner.time_to_beat(&ways), planner)?);
            ways.extend(self.coordinates(&listed, planner.time_to_beat(&ways), planner)?);
            if ways.is_empty() && options.method == Some(Method::Rows) && self.states().is_some() {
                return Err(control.check().err().map_or_else(no_room, SearchError::from));
            }
        }
        let mut ways = honoured(ways)?;
        if let Some(symmetries) = symmetries {
            let to_beat = planner.time_to_beat(&ways);
            ways.extend(honoured(self.labelled_ways(symmetries, saving, to_beat, planner))?);
        }
        Ok(ways)
    }

    fn counts_classes(
        &self,
        layout: &Layout,
        options: &BfsOptions,
        control: &Control,
    ) -> Result<bool, SearchError> {
        Ok(layout.order == Some(self.symmetries(control)?.order())
            && layout.inversion == (options.classes == Some(Classes::Inverse))
            && (layout.index == Index::Keys || layout.is_plain()))
    }

    fn recorded(&self, manifest: &Manifest, control: &Control) -> Result<Option<Way>, SearchError> {
        let mut layout = manifest.layout.clone();
        let folds = layout.index == Index::Keys && !layout.labelled && !layout.is_plain();
        if let Some(memory) = manifest.planned_memory.filter(|_| folds) {
            layout.symmetries = self.listed(self.symmetries(control)?, memory);
        }
        if !self.has_symmetries_of(&layout, control)? {
            return Ok(None);
        }
        let work = match &layout.index {
            Index::Keys => {
                let saving = Saving::of(layout.order.as_ref().map_or(1.0, as_float));
                return Ok(self.keyed(layout, saving));
            }
            // Version 1 did not record its rows.
            _ if manifest.planned_memory.is_some() || layout.labelled || layout.inversion => None,
            Index::Rows(cut) => self.rows_work(cut, &layout.symmetries, control)?,
            Index::Halves(slots) => self.halves_work(slots, &layout.symmetries, control)?,
            Index::Coordinates(words) => {
                self.coordinates_work(words, &layout.symmetries, control)?
            }
        };
        Ok(work.map(|work| Way { layout, work }))
    }

    fn build<'s>(
        &'s self,
        layout: &Layout,
        control: &'s Control,
    ) -> Result<Built<'s>, SearchError> {
        let symmetries = &layout.symmetries;
        match &layout.index {
            Index::Rows(cut) => self.build_rows(cut, symmetries, control),
            Index::Halves(slots) => self.build_halves(slots, symmetries, control),
            Index::Coordinates(words) => self.build_coordinates(words, symmetries, control),
            Index::Keys if layout.method == Method::Ranks => {
                let index = self.index().ok_or(SearchError::Inconsistent)?;
                Ok(Built::Ranks(self.graph(layout, control)?, index))
            }
            Index::Keys => Ok(Built::Frontier(self.graph(layout, control)?)),
        }
    }
}

/// Those of `listed` that are at the positions `kept` of a list that starts with the identity.
fn kept_of(listed: &[Perm], kept: &[usize]) -> Vec<Perm> {
    kept[1..].iter().map(|&at| listed[at - 1].clone()).collect()
}

/// The limits of `control`, and no more than so many nanoseconds from now.
fn within(control: &Control, nanoseconds: f64) -> Control {
    control.clone().with_time(Duration::from_nanos(nanoseconds as u64))
}

fn get_or_try_init<T>(
    cell: &OnceCell<T>,
    find: impl FnOnce() -> Result<T, Stop>,
) -> Result<&T, Stop> {
    match cell.get() {
        Some(known) => Ok(known),
        None => find().map(|found| cell.get_or_init(|| found)),
    }
}
