//! A lower bound from additive pattern tables (Korf and Felner, 2002).
//!
//! The tiles are split into groups. A step moves one tile, so the steps that the groups need add
//! up. The board's mirror image is as far from the goal as the board, and gives a second sum.
//!
//! Whatever moves are in force, each is a run of steps. So the same tables serve them all: a state
//! needs at least its steps, divided by the longest run.

use itertools::Itertools;
use orbitry_engine::{Cache, Control, Heuristic, Moves, Stop};

use super::pattern::{self, MAX_CELLS, Pattern};
use super::sums::Sums;
use super::{BLANK, Board, Tiles, blank, homes};

/// The most entries in all the tables that a search builds for itself, in seconds. It allows groups
/// of six on the 15-puzzle, and of five on the 24-puzzle.
const QUICK_ENTRIES: usize = 48 << 20;
/// The most that are built ahead of time, in minutes. It allows groups of seven and of six.
const MAX_ENTRIES: usize = 1 << 30;

/// The tiles of each table, the largest group first.
type Groups = Vec<Vec<u16>>;

/// Whether the bound for this goal uses tables, given the memory.
pub(super) fn has_tables(goal: &Tiles) -> bool {
    goal.len() <= MAX_CELLS && homes(goal).is_some()
}

/// The best bound that fits in memory, and is cached or quick to build, unless some tiles are
/// identical.
pub(super) fn bound(
    board: &Board,
    moves: &Moves,
    goal: &Tiles,
    cache: Option<&Cache>,
    control: &Control,
) -> Result<Option<Box<dyn Heuristic<Tiles>>>, Stop> {
    let Some(homes) = homes(goal) else { return Ok(None) };
    let run = moves.searched().iter().map(|m| m.power.unsigned_abs()).max().unwrap_or(1);
    if let Some(patterns) = patterns(board, goal, cache, control)? {
        return Ok(Some(Box::new(Sums::new(board, goal, patterns, run))));
    }
    let board = board.clone();
    Ok(Some(Box::new(move |tiles: &Tiles| board.manhattan(tiles, &homes).div_ceil(run))))
}

/// Makes sure that `cache` holds the largest tables that can be built in the memory.
pub(super) fn fill_cache(
    board: &Board,
    goal: &Tiles,
    cache: &Cache,
    control: &Control,
) -> Result<(), Stop> {
    let best = partitions(board, goal).find(|own| bytes_to_build(board, own) <= control.memory());
    let build = |tiles: &Vec<u16>| Pattern::new(board, goal, tiles, Some(cache), control).map(drop);
    best.iter().flatten().try_for_each(build)
}

/// The largest tables that fit, and are cached or quick to build.
fn patterns(
    board: &Board,
    goal: &Tiles,
    cache: Option<&Cache>,
    control: &Control,
) -> Result<Option<Vec<Pattern>>, Stop> {
    let memory = control.memory();
    for groups in partitions(board, goal).filter(|groups| entries(board, groups) <= memory) {
        let may_build = is_quick(board, &groups, memory);
        let pattern = |tiles: &Vec<u16>| {
            if may_build || !pattern::is_worth_keeping(board, tiles) {
                Some(Pattern::new(board, goal, tiles, cache, control))
            } else {
                Pattern::load(board, goal, tiles, cache?, control).map(Ok)
            }
        };
        let may_be_cached = pattern::is_worth_keeping(board, &groups[0]);
        if (may_build || may_be_cached)
            && let Some(patterns) = groups.iter().map(pattern).collect::<Option<Result<_, _>>>()
        {
            return patterns.map(Some);
        }
    }
    Ok(None)
}

/// Whether a search may build these tables for itself.
fn is_quick(board: &Board, groups: &Groups, memory: usize) -> bool {
    entries(board, groups) <= QUICK_ENTRIES && bytes_to_build(board, groups) <= memory
}

/// The ways to split the tiles into groups of more than one, those with the largest tables first.
fn partitions(board: &Board, goal: &Tiles) -> impl Iterator<Item = Groups> {
    // A group of more than half the tiles would cost more than the searches that it shortens.
    let largest = if has_tables(goal) { board.cells() / 2 } else { 0 };
    let all = (2..=largest).rev().map(|size| blocks(board, goal, size));
    all.filter(|groups| entries(board, groups) <= MAX_ENTRIES)
}

/// The entries in all the tables, which is also their bytes.
fn entries(board: &Board, groups: &Groups) -> usize {
    groups.iter().map(|tiles| pattern::entries(board, tiles.len())).fold(0, usize::saturating_add)
}

fn bytes_to_build(board: &Board, groups: &Groups) -> usize {
    entries(board, groups) + pattern::scratch(board, groups[0].len())
}

/// Groups of `size` tiles with homes close together, since those get in each other's way the most.
///
/// They are cut from a path that snakes through bands of rows, and ends on the blank's side.
fn blocks(board: &Board, goal: &Tiles, size: usize) -> Groups {
    let upwards = blank(goal) / board.columns < board.rows / 2;
    let along_path = |&cell: &usize| {
        let (row, column) = (cell / board.columns, cell % board.columns);
        let row = if upwards { board.rows - 1 - row } else { row };
        let band = row / (size / 2);
        (band, if band.is_multiple_of(2) { column } else { board.columns - 1 - column }, row)
    };
    let path = (0..board.cells()).sorted_by_key(along_path).map(|cell| goal[cell]);
    path.filter(|&tile| tile != BLANK).collect_vec().chunks(size).map(Vec::from).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};
    use std::time::Duration;

    use hashbrown::HashSet;
    use itertools::iproduct;
    use orbitry_engine::search::Guided;
    use orbitry_engine::{Action, Event, Metric, laws};

    use super::*;
    use crate::Model;
    use crate::host::model::Modelled;

    const METRICS: [Metric; 3] = [Metric::Step, Metric::Turn, Metric::Directed];

    /// A board in `metric`, whose goal has the blank `shift` cells on from the last.
    fn puzzle(rows: usize, columns: usize, shift: usize, metric: Metric) -> Modelled<Board> {
        let model = Board::new(rows, columns).unwrap();
        let moves = model.moves().select(None, metric).unwrap();
        let mut goal = model.goal();
        goal.rotate_right(shift % model.cells());
        Modelled {
            model: model.into(),
            moves: moves.into(),
            goal,
            others: Vec::new(),
            any_rotation: false,
        }
    }

    fn bound_of(puzzle: &Modelled<Board>, memory: usize) -> Box<dyn Heuristic<Tiles>> {
        let control = Control::default().with_memory(memory);
        puzzle.model.bound(&puzzle.moves, &puzzle.goal, None, &control).unwrap().unwrap()
    }

    #[test]
    fn no_state_of_a_small_board_is_nearer_than_its_bound() {
        let boards = [(3, 3, 0), (3, 3, 5), (2, 4, 0), (2, 4, 2)];
        for ((rows, columns, shift), metric) in iproduct!(boards, [Metric::Step, Metric::Turn]) {
            let puzzle = puzzle(rows, columns, shift, metric);
            let tables = bound_of(&puzzle, usize::MAX);
            let manhattan = bound_of(&puzzle, 0);
            let mut seen = HashSet::new();
            let mut layer = vec![puzzle.goal()];
            let mut depth = 0;
            while !layer.is_empty() {
                layer.retain(|tiles| seen.insert(tiles.clone()));
                for tiles in &layer {
                    let range = manhattan.estimate(tiles)..=depth;
                    assert!(range.contains(&tables.estimate(tiles)), "{tiles:?} in {metric}");
                }
                let edges = iproduct!(&layer, puzzle.moves.searched());
                layer = edges.filter_map(|(tiles, &m)| puzzle.apply(tiles, m)).collect();
                depth += 1;
            }
            assert_eq!(puzzle.model.states(&puzzle.goal), Some(seen.len().into()));
        }
    }

    #[test]
    fn bounds_obey_the_law_on_any_board_in_any_metric() {
        let boards = [(1, 1), (1, 6), (6, 1), (2, 2), (4, 4), (5, 3), (5, 5), (8, 8), (9, 9)];
        for ((rows, columns), shift, metric) in iproduct!(boards, [0, 2], METRICS) {
            let puzzle = puzzle(rows, columns, shift, metric);
            let bound = bound_of(&puzzle, 1 << 19);
            laws::bound(&puzzle, &*bound).unwrap();
            laws::keyed(&puzzle, &*bound).unwrap();
            laws::packed(&puzzle).unwrap();
            laws::parity(&puzzle, |tiles| puzzle.parity(tiles)).unwrap();
        }
    }

    #[test]
    fn the_law_refuses_a_count_of_steps_in_the_turn_metric() {
        let [steps, turns, _] = METRICS.map(|metric| puzzle(3, 3, 0, metric));
        assert!(laws::bound(&turns, &*bound_of(&steps, 0)).is_err());
        assert!(laws::bound(&steps, &|_: &Tiles| 1).is_err());
        assert!(laws::parity(&turns, |tiles| steps.parity(tiles)).is_err());
    }

    #[test]
    fn groups_are_sized_to_the_board_and_the_memory() {
        let sizes = |side, memory| {
            let board = Board::new(side, side).unwrap();
            let quick = partitions(&board, &board.goal()).find(|own| is_quick(&board, own, memory));
            quick.iter().flatten().map(Vec::len).join("-")
        };
        assert_eq!(
            [3, 4, 5, 9].map(|side| sizes(side, 1 << 30)),
            ["4-4", "6-6-3", "5-5-5-5-4", ""]
        );
        assert_eq!([64 << 20, 1 << 20, 0].map(|bytes| sizes(4, bytes)), ["5-5-5", "4-4-4-3", ""]);
    }

    #[test]
    fn large_tables_are_kept_and_a_failure_to_keep_them_is_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        let warnings = Arc::new(Mutex::new(0));
        let heard = warnings.clone();
        let puzzle = puzzle(3, 4, 0, Metric::Step);
        let control = Control::default().with_observer(move |event| {
            *heard.lock().unwrap() += usize::from(matches!(event, Event::Warning(_)));
        });
        let Modelled { model, moves, goal, .. } = &puzzle;
        let estimates = |cache: &Cache| {
            let bound = model.bound(moves, goal, Some(cache), &control).unwrap().unwrap();
            laws::samples(&puzzle).iter().map(|tiles| bound.estimate(tiles)).collect_vec()
        };
        let cache = Cache::new(folder.path());
        assert_eq!(estimates(&cache), estimates(&cache));
        let kept = cache.entries(model.fingerprint(moves, goal)).unwrap();
        assert_eq!((kept.len(), *warnings.lock().unwrap()), (1, 0));
        estimates(&Cache::new(&kept[0].path));
        assert_eq!(*warnings.lock().unwrap(), 1);
    }

    #[test]
    fn tables_that_a_search_may_not_build_are_used_once_they_are_cached() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path());
        let board = Board::new(3, 4).unwrap();
        let goal = board.goal();
        let tables = |memory| {
            let control = Control::default().with_memory(memory);
            patterns(&board, &goal, Some(&cache), &control).unwrap().unwrap().len()
        };
        // Groups of 6-5 take 3.2 MB, and far more to build. Those of 5-5-1 are built in 1.9 MB.
        assert_eq!(tables(4 << 20), 3);
        fill_cache(&board, &goal, &cache, &Control::default()).unwrap();
        assert_eq!([tables(4 << 20), tables(2 << 20)], [2, 3]);
    }

    #[test]
    fn building_stops_when_time_is_up() {
        let Modelled { model, moves, goal, .. } = puzzle(3, 3, 0, Metric::Step);
        let control = Control::default().with_time(Duration::ZERO);
        assert_eq!(model.bound(&moves, &goal, None, &control).err(), Some(Stop::Time));
    }
}
