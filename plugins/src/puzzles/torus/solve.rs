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
const OPTIMAL_SIDE: usize = 5;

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
            let scores = ColumnScores::new(&words);
            let mut options = BeamOptions::default();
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

    use bitvec::prelude::*;
    use itertools::iproduct;

    use super::super::board::random;
    use super::*;

    /// The boards at each distance from the goal, by a plain breadth-first search.
    fn layers(torus: &WordTorus) -> Vec<Vec<u128>> {
        let mut seen = vec![false; 1 << torus.side().pow(2)];
        let mut is_new = |board: &u128| !std::mem::replace(&mut seen[*board as usize], true);
        let mut layers = Vec::new();
        let mut layer = vec![torus.goal()];
        layer.retain(&mut is_new);
        while !layer.is_empty() {
            let edges = iproduct!(&layer, torus.moves().searched());
            let next = edges.filter_map(|(board, &m)| torus.apply(board, m));
            let next = next.filter(&mut is_new).collect();
            layers.push(std::mem::replace(&mut layer, next));
        }
        layers
    }

    #[test]
    fn small_boards_get_shortest_answers_at_every_distance() {
        let smaller = [(2, 1), (2, 2), (3, 0), (3, 4), (3, 7), (4, 6), (4, 8), (4, 16)];
        for (side, count) in smaller.into_iter().chain([(5, 3), (5, 9), (5, 19)]) {
            let (torus, mut board) = random(side, count, 0);
            let layers = layers(&WordTorus::holding(&torus, &board).unwrap().0);
            for (distance, layer) in layers.iter().enumerate() {
                for &bits in layer.iter().step_by(layer.len().div_ceil(4)) {
                    board.store_le(bits);
                    let word = solve(&torus, &board, &WIDTHS, &Control::default()).unwrap();
                    assert_eq!(word.len(), distance);
                }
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
