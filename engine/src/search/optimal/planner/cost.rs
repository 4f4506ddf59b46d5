//! The cost model of the optimal search: every tuned number that a choice depends on.
//!
//! The unit is a nanosecond of one thread. Times are worked out from counts and never read from a
//! clock, so the same input gets the same tables on every run and machine.
//!
//! Each number names the bench by which to set it. Those in quotes are `optimal` rows of
//! `cargo bench --bench compare`; the others are commands.

// What the work takes.

/// Making a child of a puzzle and judging it by a pattern database. Bench: "cubes with it".
pub(crate) fn child_nanos(slots: usize) -> f64 {
    const BASE_NANOS: f64 = 20.0;
    const SLOT_NANOS: f64 = 1.5;
    BASE_NANOS + SLOT_NANOS * slots as f64
}

/// Making a key of a puzzle, folding it by its symmetries and hashing it. Bench: "megaminx".
pub(crate) fn folded_key_nanos(slots: usize, symmetries: usize) -> f64 {
    const BASE_NANOS: f64 = 15.0;
    const SLOT_NANOS: f64 = 1.5;
    const IMAGE_NANOS: f64 = 0.012;
    BASE_NANOS + slots as f64 * (SLOT_NANOS + IMAGE_NANOS * symmetries as f64)
}

/// Making a key of a puzzle and hashing it as it is. Bench: `solve cube:4` in wide turns.
pub(crate) fn plain_key_nanos(words: usize) -> f64 {
    const BASE_NANOS: f64 = 15.0;
    const WORD_NANOS: f64 = 8.0;
    BASE_NANOS + WORD_NANOS * words as f64
}

/// Filling an entry of a pattern database. Bench: "building the cube's table".
pub(crate) fn entry_nanos(moves: usize) -> f64 {
    const BASE_NANOS: f64 = 1.0;
    const MOVE_NANOS: f64 = 0.35;
    BASE_NANOS + MOVE_NANOS * moves as f64
}

/// Surveying the abstractions, and numbering one. Bench: "cold start".
pub(crate) const SURVEY_NANOS: f64 = 1e8;
/// A word of children, when meeting in the middle. Bench: "topspin".
pub(crate) const MEETING_WORD_NANOS: f64 = 25.0;
/// Making and judging a child of a model. Bench: `solve sliding:4x4 --optimal`.
pub(crate) const MODEL_CHILD_NANOS: f64 = 60.0;
/// What a plugin's bound is taken to cost, since it cannot be forecast. Bench: the same.
pub(crate) const BOUND_NANOS: f64 = 1e7;
/// A child that a formula prunes. Bench: `solve torus:4 --optimal`.
pub(crate) const FORMULA_CHILD_NANOS: f64 = 12.0;
/// Setting up a formula, for each pair of a slot and a piece. Bench: `solve pancake:30 --optimal`.
pub(crate) const FORMULA_FACT_NANOS: f64 = 100.0;

/// Sorting the moves into classes, and choosing their cuts. Bench: `solve torus:5 --optimal`.
pub(crate) fn additive_nanos(moves: usize, slots: usize) -> f64 {
    const BASE_NANOS: f64 = 1e6;
    BASE_NANOS + (moves * moves * slots) as f64 + FORMULA_FACT_NANOS * (slots * slots) as f64
}

// When a table pays.

/// The moves by which a formula may trail the farthest horizon, and still prune enough of what the
/// tables let pass. Bench: `solve torus:4 --optimal`.
pub(crate) const FORMULA_LAG: f64 = 1.0;
/// The share of the forecast search that a table may cost. Bench: "cold start".
pub(crate) const TABLE_SHARE: f64 = 0.5;
/// The ratio of a budget to the one that is best for the next iteration alone. Bench: "cold start".
const OVERSPEND: f64 = 3.0;
/// The share of a survey's time that a small table is worth behind another. Bench: "cubes with it".
const BACKUP_SHARE: f64 = 1.0 / 32.0;
/// The least budget for a pattern database. Bench: "FTO".
pub(crate) const MIN_DATABASE_NANOS: f64 = 2.0 * SURVEY_NANOS;
/// The least ratio of its entries to those last considered. Bench: "cold start".
pub(crate) const MIN_SIZE_RATIO: f64 = 3.0;
/// The least ratio by which it must promise to shrink the search. Bench: "lo55".
pub(crate) const MIN_SPEED_UP: f64 = 2.0;
/// The search, for each of a cached table's bytes, that has it read. Bench: "cubes with it".
pub(crate) const SEARCH_NANOS_A_CACHED_BYTE: f64 = 0.002;
/// A table that takes less time than this is not worth a file. Bench: "cold start".
pub(crate) const KEEP_NANOS: f64 = 2e9;
/// The states so far are a fair sample of at most this many times as many. Bench: "4x4x4".
const MAX_STATES_AHEAD: f64 = 8.0;

/// What to spend on a table before a search of `nanos`, if the dearest so far took `invested`.
///
/// A table that costs c leaves a search of `nanos × invested / c`, so their sum is least at the
/// geometric mean. More is spent, since longer iterations are likely to follow.
pub(crate) fn table_budget(nanos: f64, invested: f64) -> f64 {
    (TABLE_SHARE * nanos).min(OVERSPEND * (nanos * invested.max(SURVEY_NANOS)).sqrt())
}

/// What to spend on a table without weighing it against the others. One that is `behind` another
/// has little left to prune.
pub(crate) fn small_table_budget(nanos: f64, behind: bool) -> f64 {
    TABLE_SHARE * nanos.min(SURVEY_NANOS * if behind { BACKUP_SHARE } else { 1.0 })
}

/// What the rest of a `batch` adds to a forecast, when the states `begun` have taken `spent`.
///
/// The states to come are taken to cost what those so far did, and to be at least as many. They pay
/// for a table that costs no more than they would.
pub(crate) fn later_states_nanos(batch: usize, begun: usize, spent: f64) -> f64 {
    let ahead = (batch as f64 / begun as f64 - 1.0).clamp(1.0, MAX_STATES_AHEAD);
    ahead * spent / TABLE_SHARE
}

// When to meet in the middle. Bench: "topspin".

/// The words of children in a step of a state's first meeting.
pub(crate) const FIRST_MEETING_WORDS: usize = 1 << 14;

/// The same where free moves or goals make so many `routes` of a state. Past a few, they share them.
pub(crate) fn first_meeting_words(routes: usize) -> usize {
    const UNSHARED_ROUTES: usize = 16;
    FIRST_MEETING_WORDS * UNSHARED_ROUTES / routes.max(UNSHARED_ROUTES)
}

/// The ratio of a walk's time to a meeting's last step at which the meeting goes first.
pub(crate) const MEETING_MARGIN: f64 = 4.0;
/// A meeting that fails keeps the goal's side if that takes at most the memory divided by this.
pub(crate) const MEETINGS_IN_MEMORY: usize = 64;
/// The ratio of one level of the tree to the one before: until it is measured, and at the least.
pub(crate) const UNKNOWN_GROWTH: f64 = 2.0;
pub(crate) const MIN_GROWTH: f64 = 1.2;

// What fits. Bench: "building the cube's table".

/// The ratio of a frontier's bytes to those of its keys.
pub(crate) const FRONTIER_OVERHEAD: f64 = 1.2;
/// The entries that are asked for with each byte of memory. A byte holds just under four.
pub(crate) const ENTRIES_A_BYTE: f64 = 3.9;
/// The most entries that a pattern database may have, as a ratio to those asked for.
pub(crate) const MAX_OVERSHOOT: f64 = 2.0;

/// The bytes for a pattern database, after those for its index and for a small perimeter.
pub(crate) fn database_bytes(memory: usize) -> usize {
    const MAX_RESERVED_BYTES: usize = 64 << 20;
    memory - (memory / 4).min(MAX_RESERVED_BYTES)
}

/// A phase makes do with a cached table that has this share of the bytes that it could use.
pub(crate) const ADEQUATE_SHARE: f64 = 0.2;

// How a horizon is measured. Bench: "building the cube's table".

/// The random sequences on which a pattern database is tried.
pub(crate) const SAMPLE_WALKS: usize = 1024;
/// The moves by which they pass its forecast horizon, at the least.
pub(crate) const SAMPLE_EXTRA_MOVES: usize = 3;
/// The moves by which the states of a trial lie beyond the horizon to beat.
pub(crate) const TRIAL_EXTRA_MOVES: usize = 5;
/// The states of one random walk on which a formula is tried.
pub(crate) const FORMULA_SAMPLES: usize = 512;
/// The random moves that make a state pass for random.
pub(crate) const MIXING_MOVES: usize = 1000;

/// The entries of the pattern database that is tried before a large one is chosen ahead of time.
pub(crate) fn trial_entries(memory: usize) -> f64 {
    const MAX_ENTRIES: f64 = 2e7;
    MAX_ENTRIES.min(memory as f64 / 4.0)
}
