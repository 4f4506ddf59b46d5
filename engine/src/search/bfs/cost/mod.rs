//! The cost model: what each way of searching is expected to take.
//!
//! Every time here is in nanoseconds of one thread, and was set with `benches/planner` on the machine
//! of docs/performance.md. They need only put the ways in order: the counts are the same whichever
//! is taken, and a checkpoint does not depend on them.

mod rows;

pub(super) use self::rows::cut_share;
use super::forecast::{Band, Forecast};
use super::options::Product;
use super::step::frugal_bytes;
use super::{checkpoint, cosets, disk, marks};
use crate::index::{Extent, Recolourings, RowSizes};
use crate::puzzle::Folding;

/// A search this short is not worth looking for symmetries or cuts.
pub(super) const BRIEF: f64 = 2e6;
/// The least time that symmetries are looked for, and the most as a share of a search without them.
pub(super) const SYMMETRY_PATIENCE: f64 = 50e6;
pub(super) const SYMMETRY_SHARE: f64 = 0.5;
/// The share of the best search so far that may go into looking for a better cut, or into trying
/// out canonical labelling.
pub(super) const TRIAL_SHARE: f64 = 0.1;
/// The share that may go into looking for a better index, the most time, and the most if no index
/// can fit, so that one is wanted only to say what it would need.
pub(super) const INDEX_SHARE: f64 = 0.05;
pub(super) const INDEX_PATIENCE: f64 = 3e9;
pub(super) const HOPELESS_PATIENCE: f64 = 0.2e9;
/// Drawing a series for a cut, for each entry of its chain, and for each point of each symmetry
/// at each level.
const DRAW: f64 = 60e3;
const DRAW_CHAIN_ENTRY: f64 = 15.0;
const DRAW_SYMMETRY_POINT: f64 = 40.0;
/// One try at refining it, for each point.
const TRIAL_POINT: f64 = 1500.0;
/// Drawing a split of a word, for each symmetry and for each move.
const SPLIT: f64 = 3e3;
/// A search this short is not worth a survey of coordinates.
pub(super) const SURVEYED: f64 = 2e9;
/// A forecast has proved wrong when the rest of the search is to take this many times as long as it
/// said. Another way takes over if it is so many times quicker, from the goal, than that rest.
pub(super) const OVERRUN: f64 = 1.3;
/// A way that has run over so many times as fast as the model says is expected to keep that excess.
pub(super) const SURPRISE: f64 = 4.0;
/// The rest of a search that is taken up from a checkpoint is expected to be this long.
pub(super) const RESUMED: f64 = 1e9;

/// A step of any method, however small.
const STEP: f64 = 4e3;
/// What a step of a frontier adds.
const FRONTIER_STEP: f64 = 2e3;
/// Making a child, for each word of its key.
const CHILD_WORD: f64 = 3.0;
/// Dealing and sieving a child, and each word of its key.
const SIEVE: f64 = 8.0;
const SIEVE_WORD: f64 = 3.0;
/// Keeping a state of a frontier, and what that adds if old layers cannot be dropped.
const KEEP: f64 = 10.0;
const KEEP_DIRECTED: f64 = 120.0;
/// How much longer a frontier takes with its layers on disk, and saving a byte of marks.
const DISK_FACTOR: f64 = 1.5;
const SAVED_BYTE: f64 = 1.0;
/// Making and syncing a file, which a frontier on disk does for each layer, however deep.
const SYNCED_FILE: f64 = 1e6;

/// Ranking and marking a child, and each slot that it has; unranking each slot of a parent.
const RANK: f64 = 10.0;
const RANK_SLOT: f64 = 4.5;
const UNRANK_SLOT: f64 = 6.0;
/// Zeroing a byte of fresh memory, and reading a byte of marks.
const FRESH_BYTE: f64 = 0.8;
const SCANNED_BYTE: f64 = 0.2;

/// Folding a child: each of its slots, each image of each, and each slot of an image that ties with
/// the least. Then making a byte of the tables.
const FOLD: f64 = 10.0;
const FOLD_SLOT: f64 = 2.5;
const FOLD_SLOT_IMAGE: f64 = 0.03;
const FOLD_SLOT_TIE: f64 = 2.0;
const FOLD_TABLE_BYTE: f64 = 2.0;
/// Labelling a state's graph, for each point and for each move. Some graphs take far longer.
const LABEL_POINT: f64 = 500.0;
const LABEL_MOVE: f64 = 1500.0;
/// Samples miss the many small orbits of a huge group, which make its classes so many times more.
const UNSAMPLED_CLASSES: f64 = 1.3;

/// In an index of cosets: each table that is read for a neighbour, reading its mark, and what that
/// adds where the marks are not in cache; unranking and marking a state; making a word of the tables.
const LOOKUP: f64 = 0.5;
const TEST: f64 = 1.5;
const DISTANT_TEST: f64 = 2.0;
const COSET: f64 = 14.0;
const COSET_ENTRY: f64 = 10.0;
/// The marks of so many ranks are in cache.
const CACHED_RANKS: f64 = 4e6;
/// The parents that a state has tried when it finds one, as a share of the moves.
const TRIED: f64 = 0.4;

/// Moving the states of one cell of marks along an edge between fibres, and finding such an edge.
const FIBRE_CELL: f64 = 8.0;
const FIBRE_EDGE: f64 = 200.0;

/// Putting a key in a table of distances, and the bytes that it takes there beside itself.
const TABULATE: f64 = 60.0;
const TABULATED_BYTES: f64 = 16.0;

/// The layers' worth of the widest that an undirected frontier holds at once.
const HELD_LAYERS: f64 = 2.5;
/// The bytes beside its key that a state takes in the set of those visited.
const VISITED_BYTES: f64 = 8.0;
/// Children are dealt in passes, but more than this many cost more than they save.
const MAX_PASSES: f64 = 64.0;
/// The least that a frontier needs, as a multiple of its keys.
const FRONTIER_SLACK: f64 = 1.2;

/// How the children of a search by keys or by ranks are brought to their canonical forms.
///
/// `orbit` is the number of plain states that a class has, on average and without inversion.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reducer {
    None,
    Folding {
        order: usize,
        orbit: f64,
        inversion: bool,
    },
    /// With the time that labelling a state was seen to take, if it was tried.
    Labelling {
        orbit: f64,
        measured: f64,
        inversion: bool,
    },
    /// A plugin's own, if it has any, with the times that making a child and ranking it were seen to take.
    Tried {
        orbit: f64,
        child: f64,
        rank: f64,
    },
}

/// All that the cost of a layout depends on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Frontier(Reducer),
    /// With the size of the index.
    Ranks(Reducer, u64),
    /// With the size of the index, and that of a fibre.
    Fibres(u64, u64),
    Cosets(Extent),
    Rows(RowSizes),
}

/// The sizes of what is searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    pub(super) words: usize,
    pub(super) moves: usize,
    pub(super) undirected: bool,
    /// Those of a puzzle's core. A plugin's state counts as some slots for each word.
    pub(super) slots: usize,
    pub(super) points: usize,
    pub(super) facts: usize,
}

/// A search and the machines that it runs on.
#[derive(Clone, Copy)]
pub(super) struct CostModel {
    pub(super) sizes: Sizes,
    pub(super) product: Product,
    pub(super) threads: usize,
    pub(super) ranks: usize,
    pub(super) memory: usize,
    /// The bytes that the folder may take, if there is one.
    pub(super) disk: Option<f64>,
}

impl Reducer {
    /// How many plain states a stored one stands for, without inversion.
    fn saving(self) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Folding { orbit, .. } | Self::Tried { orbit, .. } => orbit,
            Self::Labelling { orbit, .. } => (orbit / UNSAMPLED_CLASSES).max(1.0),
        }
    }

    /// Inversion halves the states that are stored, and doubles the children of each.
    fn sides(self) -> f64 {
        match self {
            Self::Folding { inversion: true, .. } | Self::Labelling { inversion: true, .. } => 2.0,
            _ => 1.0,
        }
    }

    /// The states that are stored of a layer of so many.
    fn stored(self, states: f64) -> f64 {
        (states / self.saving() / self.sides()).max(1.0)
    }
}

impl CostModel {
    /// The time of a whole search.
    pub(super) fn time(&self, work: &Work, forecast: &Forecast) -> f64 {
        self.set_up(work) + self.time_from(work, forecast, 0)
    }

    /// The time of the steps that start at `depth` or later.
    pub(super) fn time_from(&self, work: &Work, forecast: &Forecast, depth: usize) -> f64 {
        let step = |band: &Band| match *work {
            Work::Frontier(reducer) => self.frontier_step(reducer, band),
            Work::Ranks(reducer, size) => self.ranks_step(reducer, size, band),
            Work::Fibres(size, _) => self.fibres_step(size, band),
            Work::Cosets(extent) => self.cosets_step(&extent, band, forecast.states),
            Work::Rows(sizes) => self.rows_step(&sizes, band, forecast.states),
        };
        let saving = |band: &Band| match work {
            _ if self.disk.is_none() => 0.0,
            Work::Frontier(_) => SYNCED_FILE,
            _ if band.depth > checkpoint::SHALLOW as f64 => 0.0,
            Work::Rows(sizes) => 2.0 * SYNCED_FILE + self.saved_bytes(sizes, band) * SAVED_BYTE,
            _ => SYNCED_FILE + self.marks(work) * SAVED_BYTE,
        };
        let workers = (self.threads * self.ranks) as f64;
        let bands = forecast.bands_from(depth);
        bands.map(|band| band.layers * (STEP + step(&band) / workers + saving(&band))).sum()
    }

    /// The same search without a folder.
    pub(super) fn in_memory(&self) -> Self {
        Self { disk: None, ..*self }
    }

    /// The time of one draw of cuts, with so many `trials`.
    pub(super) fn draw(&self, of: &Recolourings, symmetries: usize, trials: usize) -> f64 {
        let points = self.sizes.points as f64;
        DRAW + of.chain_entries() as f64 * DRAW_CHAIN_ENTRY
            + points
                * ((symmetries * of.levels()) as f64 * DRAW_SYMMETRY_POINT
                    + trials as f64 * TRIAL_POINT)
    }

    /// The time of one draw of a word's split.
    pub(super) fn split(&self, symmetries: usize) -> f64 {
        DRAW + (symmetries + self.sizes.moves) as f64 * SPLIT
    }

    pub(super) fn fits(&self, work: &Work, forecast: &Forecast) -> bool {
        self.least_bytes(work, forecast) <= self.memory as f64
            && self.disk.is_none_or(|free| self.disk_bytes(work, forecast) <= free)
    }

    /// The most bytes that a search has in its folder, on each rank. The files of the last layer stay
    /// until those of the next are finished.
    pub(super) fn disk_bytes(&self, work: &Work, forecast: &Forecast) -> f64 {
        match work {
            _ if self.disk.is_none() => 0.0,
            Work::Frontier(reducer) => {
                let keys =
                    self.held(*reducer, forecast) + self.children(*reducer, forecast.widest());
                keys * self.sizes.words as f64 * 8.0 / self.ranks as f64
            }
            Work::Rows(sizes) => self.plane(sizes) * (sizes.sides + 1.0),
            _ => 2.0 * self.marks(work),
        }
    }

    /// The most keys that a frontier holds at once.
    fn held(&self, reducer: Reducer, forecast: &Forecast) -> f64 {
        reducer.stored(match self.sizes.undirected {
            true => forecast.parents().min(HELD_LAYERS * forecast.widest()),
            false => forecast.parents(),
        })
    }

    /// The least bytes that a search can make do with, on each rank.
    pub(super) fn least_bytes(&self, work: &Work, forecast: &Forecast) -> f64 {
        let searching = match *work {
            Work::Frontier(reducer) => {
                let key = self.sizes.words as f64 * 8.0;
                let each = if self.sizes.undirected { key } else { key + VISITED_BYTES };
                let slack = (1.0 + self.sizes.moves as f64 / MAX_PASSES).max(FRONTIER_SLACK);
                let keys = self.held(reducer, forecast) * each * slack / self.ranks as f64;
                let bytes = keys + self.table_bytes(reducer);
                if self.disk.is_some() { bytes.min(self.memory as f64) } else { bytes }
            }
            Work::Ranks(reducer, _) => self.marks(work) + self.table_bytes(reducer),
            Work::Fibres(size, fibre) => self.marks(work) + self.fibre_edges(size, fibre) * 8.0,
            Work::Cosets(extent) => self.marks(work) + extent.entries * 8.0,
            Work::Rows(sizes) => self.rows_least_bytes(&sizes),
        };
        searching + self.distances_bytes(work, forecast)
    }

    /// The bytes of the table of distances, if one is made.
    fn distances_bytes(&self, work: &Work, forecast: &Forecast) -> f64 {
        let bits = (forecast.layers() + 1.0).log2().ceil();
        match work {
            _ if self.product == Product::Counts => 0.0,
            Work::Frontier(_) => {
                forecast.found() * (self.sizes.words as f64 * 8.0 + TABULATED_BYTES)
            }
            Work::Rows(sizes) => self.plane(sizes) * sizes.sides * bits,
            _ => self.marks(work) / 2.0 * bits,
        }
    }

    fn fibre_edges(&self, size: u64, fibre: u64) -> f64 {
        (size / fibre) as f64 * self.sizes.moves as f64
    }

    /// The bytes that it will take. A frontier fills what is spare with children.
    pub(super) fn expected_bytes(&self, work: &Work, forecast: &Forecast) -> f64 {
        let least = self.least_bytes(work, forecast);
        let Work::Frontier(reducer) = *work else {
            return self.in_memory().least_bytes(work, forecast).min(self.memory as f64).max(least);
        };
        let children = self.children(reducer, forecast.widest()) / self.ranks as f64;
        let mut arena = children * self.sizes.words as f64 * 8.0;
        if self.disk.is_some() {
            return arena.min(disk::ARENA_WORDS as f64 * 8.0).min(self.memory as f64);
        } else if matches!(reducer, Reducer::None | Reducer::Tried { orbit: 1.0, .. }) {
            arena = arena.min(frugal_bytes((arena / 8.0) as usize, self.ranks) as f64);
        }
        (least + arena).min(self.memory as f64).max(least)
    }

    /// How a way that is not expected to fit compares with others: the leanest goes farthest, and is
    /// taken unless another is nearly as lean and far quicker.
    pub(super) fn burden(&self, work: &Work, forecast: &Forecast) -> f64 {
        self.least_bytes(work, forecast).ln() + self.time(work, forecast).ln() / 4.0
    }

    /// The bytes of the tables that fold keys.
    pub(super) fn table_bytes(&self, reducer: Reducer) -> f64 {
        let Reducer::Folding { order, inversion, .. } = reducer else { return 0.0 };
        Folding::bytes(self.sizes.facts, order << usize::from(inversion)) as f64
    }

    /// The bytes that a search keeps for all the states, found or not.
    fn marks(&self, work: &Work) -> f64 {
        match work {
            Work::Frontier(_) => 0.0,
            Work::Ranks(_, size) | Work::Fibres(size, _) => marks::bytes(*size as f64),
            Work::Cosets(extent) => marks::bytes(extent.size),
            Work::Rows(sizes) => self.planes_in_memory(sizes).min(self.memory as f64),
        }
    }

    fn set_up(&self, work: &Work) -> f64 {
        let threads = self.threads as f64;
        let tables = match *work {
            Work::Frontier(reducer) | Work::Ranks(reducer, _) => {
                self.table_bytes(reducer) * FOLD_TABLE_BYTE
            }
            Work::Fibres(size, fibre) => self.fibre_edges(size, fibre) * FIBRE_EDGE / threads,
            Work::Cosets(extent) => extent.entries * COSET_ENTRY,
            Work::Rows(sizes) => self.rows_set_up(&sizes),
        };
        tables + self.marks(work) * FRESH_BYTE / threads
    }

    /// The children of the stored states of a layer of so many.
    fn children(&self, reducer: Reducer, states: f64) -> f64 {
        reducer.stored(states) * reducer.sides() * self.sizes.moves as f64
    }

    /// Making a child in its canonical form.
    fn child(&self, reducer: Reducer) -> f64 {
        let Sizes { words, moves, slots, points, .. } = self.sizes;
        let reducing = match reducer {
            Reducer::None => 0.0,
            Reducer::Tried { child, .. } => return child,
            Reducer::Folding { order, orbit, .. } => {
                let images = order as f64 * reducer.sides();
                let ties = order as f64 / orbit - 1.0;
                FOLD + slots as f64 * (FOLD_SLOT + FOLD_SLOT_IMAGE * images + FOLD_SLOT_TIE * ties)
            }
            Reducer::Labelling { measured, .. } => {
                let usual = points as f64 * LABEL_POINT + moves as f64 * LABEL_MOVE;
                usual.max(measured) * reducer.sides()
            }
        };
        words as f64 * CHILD_WORD + reducing
    }

    fn frontier_step(&self, reducer: Reducer, band: &Band) -> f64 {
        let child = self.child(reducer) + SIEVE + self.sizes.words as f64 * SIEVE_WORD;
        let keep = if self.sizes.undirected { KEEP } else { KEEP + KEEP_DIRECTED };
        let keep = if self.product == Product::Distances { keep + TABULATE } else { keep };
        let time = FRONTIER_STEP
            + self.children(reducer, band.states) * child
            + reducer.stored(band.states) * keep;
        if self.disk.is_some() { time * DISK_FACTOR } else { time }
    }

    fn ranks_step(&self, reducer: Reducer, size: u64, band: &Band) -> f64 {
        let slots = match reducer {
            Reducer::Tried { rank, .. } => rank / RANK_SLOT,
            _ => self.sizes.slots as f64,
        };
        let parents = reducer.stored(band.states);
        let child = self.child(reducer) + RANK + slots * RANK_SLOT;
        self.children(reducer, band.states) * child
            + parents * slots * UNRANK_SLOT
            + 2.0 * marks::scanned_bytes(size as f64, parents) * SCANNED_BYTE
    }

    fn fibres_step(&self, size: u64, band: &Band) -> f64 {
        let cells = band.states.min(size as f64 / marks::CELL as f64);
        cells * self.sizes.moves as f64 * FIBRE_CELL
            + 2.0 * marks::scanned_bytes(size as f64, band.states) * SCANNED_BYTE
    }

    fn cosets_step(&self, extent: &Extent, band: &Band, states: f64) -> f64 {
        let moves = self.sizes.moves as f64;
        let layer = band.states * extent.stored / states;
        let unseen = (extent.size - (band.before + band.states) * extent.stored / states).max(0.0);
        let distant = if extent.spread > CACHED_RANKS { DISTANT_TEST } else { 0.0 };
        let neighbour = extent.lookups * LOOKUP + TEST + distant;
        let neighbours = match unseen <= layer * cosets::turning_point(self.sizes.moves) {
            true => unseen * moves * TRIED,
            false => layer * (moves + extent.twins),
        };
        neighbours * neighbour
            + layer * COSET
            + marks::scanned_bytes(extent.size, layer) * SCANNED_BYTE
    }
}
