//! The best answer that a board's size and the limits allow: a construction, then searches that
//! try to beat it.

use orbitry_engine::search::{BeamOptions, SearchError, beam, bidirectional};
use orbitry_engine::{Action, Control, Move, Stop};

use super::board::{BitTorus, Board};
use super::construction::construct;
use super::heuristic::ColumnScores;
use super::word::WordTorus;
use crate::{Error, Result};

/// The largest side for which the answer is a shortest one.
const OPTIMAL_SIDE: usize = 4;

/// The beams that are run in turn. The narrow one has an answer within milliseconds, in case a
/// limit stops the wide one.
pub(super) const WIDTHS: [usize; 2] = [100, 20_000];

/// Moves that solve `board`. A limit on time or memory only makes them more.
pub(super) fn solve(
    torus: &BitTorus,
    board: &Board,
    widths: &[usize],
    control: &Control,
) -> Result<Vec<Move>> {
    let mut best = construct(torus, board);
    match WordTorus::holding(torus, board) {
        Some((words, start)) if torus.side() <= OPTIMAL_SIDE => {
            best = found(bidirectional(&words, &start, control))?.unwrap_or(best);
        }
        Some((words, start)) => {
            let (scores, mut options) = (ColumnScores::new(&words), BeamOptions::default());
            for &width in widths {
                (options.width, options.max_depth) = (width, best.len().saturating_sub(1));
                best = found(beam(&words, &scores, &start, &options, control))?.unwrap_or(best);
            }
        }
        None => {}
    }
    if torus.replay(board, &best) != Ok(torus.goal()) {
        return Err(Error::Internal("the answer does not solve the board".into()));
    }
    Ok(best)
}

/// What a search found, where reaching a limit is no error.
fn found(result: Result<Vec<Move>, SearchError>) -> Result<Option<Vec<Move>>> {
    match result {
        Err(SearchError::Stopped(Stop::Time | Stop::Memory | Stop::Depth)) => Ok(None),
        result => Ok(Some(result?)),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use hashbrown::HashMap;
    use itertools::iproduct;

    use super::super::board::random;
    use super::*;

    /// The distance of every board from the goal, by a plain breadth-first search.
    fn distances(torus: &WordTorus) -> HashMap<u128, usize> {
        let (mut distances, mut layer) = (HashMap::new(), vec![torus.goal()]);
        for depth in 0..torus.side().pow(2) {
            layer.retain(|&board| distances.try_insert(board, depth).is_ok());
            let edges = iproduct!(&layer, torus.moves().searched());
            layer = edges.filter_map(|(board, &m)| torus.apply(board, m)).collect();
        }
        distances
    }

    #[test]
    fn small_boards_get_shortest_answers() {
        for (side, count) in [(2, 1), (2, 2), (3, 0), (3, 4), (3, 7), (4, 6), (4, 8), (4, 16)] {
            let (torus, board) = random(side, count, 0);
            let distances = distances(&WordTorus::holding(&torus, &board).unwrap().0);
            for seed in 0..10 {
                let board = random(side, count, seed).1;
                let word = solve(&torus, &board, &WIDTHS, &Control::default()).unwrap();
                assert_eq!(word.len(), distances[&WordTorus::holding(&torus, &board).unwrap().1]);
            }
        }
    }

    #[test]
    fn even_the_narrow_beam_averages_under_24_moves_on_half_black_boards() {
        let lengths = (0..20).map(|seed| {
            let (torus, board) = random(10, 50, seed);
            solve(&torus, &board, &WIDTHS[..1], &Control::default()).unwrap().len()
        });
        assert!(lengths.sum::<usize>() < 24 * 20);
    }

    #[test]
    fn the_construction_answers_when_time_or_memory_runs_out() {
        let (torus, board) = random(10, 47, 0);
        let none = Control::default;
        for control in [none().with_time(Duration::ZERO), none().with_memory(0)] {
            let word = solve(&torus, &board, &WIDTHS, &control).unwrap();
            assert_eq!(word, construct(&torus, &board));
        }
    }

    #[test]
    fn a_cancelled_job_gives_no_answer() {
        let (torus, board) = random(10, 47, 0);
        let control = Control::default().with_cancel(Arc::new(true.into()));
        let result = solve(&torus, &board, &WIDTHS, &control);
        assert!(matches!(result, Err(Error::Stopped(Stop::Cancelled))));
    }
}
