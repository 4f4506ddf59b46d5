//! The space of a permutation puzzle, whose group, symmetries and indices the engine derives.

use std::cell::OnceCell;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;

use super::classes::{Folded, Labelled};
use super::cost::{self, Reducer, Sizes, Work};
use super::graph::{KeyGraph, Quotient};
use super::layout::Layout;
use super::manifest::Manifest;
use super::orbits::{Samples, Saving};
use super::plan::Method;
use super::planner::{Planner, Way, as_float, no_room};
use super::rows::RowSweep;
use super::space::{Built, Identity, Size, Space};
use super::{BfsOptions, Classes, Reduction};
use crate::group::{Perm, random};
use crate::index::{CosetRows, Cutter, KeyIndex, MultisetIndex};
use crate::puzzle::{Folding, Puzzle, Symmetries, facts};
use crate::search::SearchError;
use crate::{Action, Control, Stop, Trivial};

/// The most symmetries that are listed, and the most entries in their table. The table also keeps
/// to one entry for so many bytes of memory. Checkpoints of version 1 were listed by these.
const MAX_LISTED: usize = 1024;
const MAX_TABLE: usize = 1 << 23;
const MEMORY_AN_ENTRY: usize = 64;
/// The most bases that are drawn in looking for a cut.
const MAX_DRAWS: usize = 200;
/// No machine holds marks for more states.
const MAX_INDEXED: f64 = 1e14;

pub(super) struct Derived<'a> {
    puzzle: &'a Puzzle,
    plain: Quotient<'a, Puzzle, Trivial>,
    goal: Vec<u64>,
    size: Size,
    /// Whether the states are the elements of a group, so that the graph is its Cayley graph.
    pub(super) is_cayley: bool,
    /// Each is found when it is first needed.
    symmetries: OnceCell<Symmetries<'a>>,
    index: OnceCell<Option<MultisetIndex<'a>>>,
    cutter: OnceCell<Option<Cutter<'a>>>,
}

impl<'a> Derived<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Self, SearchError> {
        let plain = Quotient::new(puzzle, &Trivial);
        // A group that is past the limits leaves the frontier, which needs none.
        let size = match puzzle.reach(control) {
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
            symmetries: OnceCell::new(),
            index: OnceCell::new(),
            cutter: OnceCell::new(),
        })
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

    fn cutter(&self, control: &Control) -> Result<Option<&Cutter<'a>>, Stop> {
        let cutter = || if self.is_cayley { Cutter::new(self.puzzle, control) } else { Ok(None) };
        get_or_try_init(&self.cutter, cutter).map(Option::as_ref)
    }

    /// As large a subgroup as is worth listing in so much `memory`, without its identity.
    fn listed(&self, symmetries: &Symmetries<'_>, memory: usize) -> Vec<Perm> {
        let entries = MAX_TABLE.min(memory / MEMORY_AN_ENTRY);
        let limit = (entries / facts(self.puzzle.core()).max(1)).clamp(1, MAX_LISTED);
        symmetries.listed(limit).iter().skip(1).map(|own| own.points().clone()).collect()
    }

    /// A layout of keys or of ranks as a way, unless the states cannot be ranked.
    fn keyed(&self, layout: Layout, Saving { orbit, labelling }: Saving) -> Option<Way> {
        let inversion = layout.inversion;
        let reducer = if layout.labelled {
            Reducer::Labelling { orbit, measured: labelling, inversion }
        } else if layout.is_plain() {
            Reducer::None
        } else {
            Reducer::Folding { order: layout.symmetries.len() + 1, orbit, inversion }
        };
        let work = match layout.method {
            Method::Ranks => Work::Ranks(reducer, self.index()?.size()),
            _ => Work::Frontier(reducer),
        };
        Some(Way { layout, work })
    }

    /// The ways that keep keys or ranks, reduced as `layout` is, with inversion too if it `may_invert`.
    fn keyed_ways(
        &self,
        layout: &Layout,
        saving: Saving,
        may_invert: bool,
        planner: &Planner<'_>,
    ) -> Vec<Way> {
        let methods = [Method::Frontier, Method::Ranks].into_iter();
        let inversions = [false, true].into_iter().filter(|&inversion| may_invert || !inversion);
        let kinds = methods.filter(|&method| planner.allows(method)).cartesian_product(inversions);
        let layouts =
            kinds.map(|(method, inversion)| Layout { method, inversion, ..layout.clone() });
        layouts.filter_map(|layout| self.keyed(layout, saving)).collect()
    }

    /// Those ways under a `listed` subgroup, and what it saves.
    fn folded_ways(
        &self,
        symmetries: &Symmetries<'_>,
        listed: &[Perm],
        planner: &Planner<'_>,
    ) -> Result<(Vec<Way>, Saving), SearchError> {
        let subgroup = symmetries.relisted(listed).ok_or(SearchError::Inconsistent)?;
        let saving = self.samples(planner).orbit_under(&subgroup);
        let layout = Layout::listed(Method::Frontier, listed.to_vec());
        let mut ways = self.keyed_ways(&layout, saving, symmetries.allows_inversion(), planner);
        ways.retain(|Way { layout, .. }| {
            let images = subgroup.len() << usize::from(layout.inversion);
            let table = Folding::bytes(facts(self.puzzle.core()), images);
            !layout.is_plain() && table < MAX_TABLE * MEMORY_AN_ENTRY
        });
        Ok((ways, saving))
    }

    /// Those ways under the whole group, which saves at least as much as a `subgroup`. It is tried
    /// out only if it has a chance to beat a search of `to_beat` nanoseconds, and only briefly.
    fn labelled_ways(
        &self,
        symmetries: &Symmetries<'_>,
        subgroup: Saving,
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Vec<Way> {
        let order = symmetries.order();
        let at_best = Saving::of(as_float(&order));
        let layout =
            Layout { order: Some(order), labelled: true, ..Layout::plain(Method::Frontier) };
        let ways =
            |saving| self.keyed_ways(&layout, saving, symmetries.allows_inversion(), planner);
        if planner.time_to_beat(&ways(at_best)) >= to_beat && to_beat.is_finite() {
            return ways(at_best);
        }
        let brief = within(&planner.control, to_beat * cost::TRIAL_SHARE);
        ways(self.samples(planner).whole_orbit(symmetries, &brief).unwrap_or(subgroup))
    }

    fn samples(&self, planner: &Planner<'_>) -> Samples<'a> {
        Samples::new(self.puzzle, &self.goal, planner.options.depth)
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

    /// The quickest rows that fit, under some of the `listed` symmetries, among so many `draws`. They
    /// are looked for only as long as is worth it beside a search of `to_beat` nanoseconds.
    fn rows(
        &self,
        listed: &[Perm],
        draws: usize,
        to_beat: f64,
        planner: &Planner<'_>,
    ) -> Result<Option<Way>, Stop> {
        let Size::Exactly(states) = &self.size else { return Ok(None) };
        let Planner { control, model, .. } = planner;
        let least_bytes = as_float(states) / (listed.len() + 1) as f64 / 4.0;
        if !self.is_cayley || !planner.allows(Method::Rows) || to_beat < cost::BRIEF {
            return Ok(None);
        } else if least_bytes > model.memory as f64 {
            return Err(Stop::Memory);
        }
        let Some(cutter) = self.cutter(control)? else { return Err(Stop::Memory) };
        let conjugators = cutter.conjugators(listed);
        let draw = model.draw(cutter.chain_entries(), conjugators.len());
        let mut rng = random::seeded();
        let mut best = None;
        let mut best_time = f64::INFINITY;
        for turn in 0..draws {
            for candidate in cutter.draw(&conjugators, turn, &mut rng, control)? {
                let work = Work::Rows(candidate.shape);
                let time = planner.time(&work);
                if time < best_time && planner.fits(&work) && model.is_cached(&candidate.shape) {
                    best = Some(candidate);
                    best_time = time;
                }
            }
            if (turn + 1) as f64 * draw > best_time.min(to_beat) * cost::TRIAL_SHARE {
                break;
            }
        }
        let best = best.ok_or(Stop::Memory)?;
        let kept = best.kept[1..].iter().map(|&at| listed[at - 1].clone()).collect();
        let layout = Layout { cut: Some(best.cut), ..Layout::listed(Method::Rows, kept) };
        Ok(Some(Way { layout, work: Work::Rows(best.shape) }))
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

    fn graph<'s>(
        &'s self,
        layout: &Layout,
        control: &'s Control,
    ) -> Result<Box<dyn KeyGraph + 's>, SearchError> {
        let puzzle = self.puzzle;
        if layout.is_plain() && !layout.labelled {
            return Ok(Box::new(self.plain.clone()));
        }
        let symmetries = self.symmetries(control)?;
        if layout.labelled {
            let invert = layout.inversion;
            return Ok(Box::new(Labelled { puzzle, symmetries, invert, control }));
        }
        let listed = symmetries.relisted(&layout.symmetries).ok_or(SearchError::Inconsistent)?;
        let folding = Folding::new(puzzle, &listed, layout.inversion).into();
        Ok(Box::new(Folded { puzzle, moves: puzzle.moves().searched().to_vec(), folding }))
    }
}

impl Space for Derived<'_> {
    fn fingerprint(&self) -> u128 {
        self.puzzle.fingerprint().0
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
        let Planner { options, control, .. } = planner;
        let honoured = |ways: Vec<Way>| -> Result<Vec<Way>, SearchError> {
            let one = |way: Way| Ok(self.honours(&way.layout, options, control)?.then_some(way));
            ways.into_iter().map(one).flatten_ok().collect()
        };
        // The cheap ways come first, since they tell how long it is worth looking for others.
        let plain = Layout::plain(Method::Frontier);
        let mut ways = self.keyed_ways(&plain, Saving::of(1.0), false, planner);
        ways.extend(self.rows(&[], 1, planner.time_to_beat(&ways), planner).unwrap_or_default());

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
        // A row that is its own image holds whole classes, so only plain rows can count them.
        if options.classes.is_none() || listed.is_empty() {
            match self.rows(&listed, MAX_DRAWS, planner.time_to_beat(&ways), planner) {
                Err(Stop::Memory) if ways.is_empty() => return Err(no_room()),
                Err(stop) if ways.is_empty() => return Err(stop.into()),
                // Rows that cannot be had are no fault as long as there is another way.
                rows => ways.extend(rows.unwrap_or_default()),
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
            && (layout.method != Method::Rows || layout.is_plain()))
    }

    fn recorded(&self, manifest: &Manifest, control: &Control) -> Result<Option<Way>, SearchError> {
        let mut layout = manifest.layout.clone();
        let folds = layout.method != Method::Rows && !layout.labelled && !layout.is_plain();
        if let Some(memory) = manifest.planned_memory.filter(|_| folds) {
            layout.symmetries = self.listed(self.symmetries(control)?, memory);
        }
        if !self.has_symmetries_of(&layout, control)? {
            return Ok(None);
        } else if layout.method != Method::Rows {
            let saving = Saving::of(layout.order.as_ref().map_or(1.0, as_float));
            return Ok(self.keyed(layout, saving));
        }
        let Some(cut) = layout.cut.as_ref().filter(|_| !layout.labelled) else { return Ok(None) };
        let Some(cutter) = self.cutter(control)? else { return Ok(None) };
        let conjugators = cutter.conjugators(&layout.symmetries);
        let shape = cutter.shape(cut, &conjugators, &mut random::seeded(), control)?;
        Ok(shape.map(|shape| Way { layout, work: Work::Rows(shape) }))
    }

    fn build<'s>(
        &'s self,
        layout: &Layout,
        control: &'s Control,
    ) -> Result<Built<'s>, SearchError> {
        let unfit = SearchError::Inconsistent;
        Ok(match layout.method {
            Method::Rows => {
                let (cutter, cut) = self.cutter(control)?.zip(layout.cut.as_ref()).ok_or(unfit)?;
                let conjugators = cutter.conjugators(&layout.symmetries);
                let rows = CosetRows::new(cutter, cut, conjugators, control)?;
                Built::Rows(Box::new(RowSweep::new(self.puzzle, rows, control)?))
            }
            Method::Ranks => Built::Ranks(self.graph(layout, control)?, self.index().ok_or(unfit)?),
            Method::Frontier => Built::Frontier(self.graph(layout, control)?),
        })
    }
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
