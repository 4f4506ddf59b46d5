//! Linear algebra on puzzles whose moves commute, against a naive search.

use itertools::Itertools;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Motion, Piece, PieceSet, Puzzle};
use orbitry_engine::search::{Abelian, SearchError};
use orbitry_engine::{Action, Control, Metric};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

/// Each move turns two rings and three dials by some steps.
fn random_abelian(rng: &mut StdRng) -> Puzzle {
    let rings = [rng.random_range(2..7), rng.random_range(2..7)];
    let slots = rings[0] + rings[1];
    let twists = rng.random_range(2..5);
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut puzzle =
        Puzzle::builder().metric(metric).slots(slots).set(PieceSet::new("dials", 3, twists));
    let ring = |slots| Motion::from(Cycles::new([slots]).unwrap());
    let mut parts = vec![ring(0..rings[0]), ring(rings[0]..slots)];
    parts.extend((slots..slots + 3).map(|slot| Motion::default().twisting([(slot, 1)])));
    for name in 0..rng.random_range(1..7) {
        let factors = parts.iter().map(|part| (part, rng.random_range(0..4))).collect_vec();
        let motion = Motion::product(factors, |slot| if slot < slots { 1 } else { twists });
        puzzle = puzzle.generator(format!("M{name}"), motion);
    }
    let period = *[2, 3, 99].choose(rng).unwrap();
    puzzle.goal((0..slots + 3).map(|slot| Piece::new(slot % period))).build().unwrap()
}

#[test]
fn orders_and_lengths_are_those_of_a_naive_search() {
    let rng = &mut StdRng::seed_from_u64(1);
    let control = &Control::default();
    for _ in 0..150 {
        let puzzle = random_abelian(rng);
        let algebra = Abelian::new(&puzzle, control).unwrap().unwrap();
        let start = scrambled(&puzzle, rng);
        let naive = distances(&puzzle, start.clone());
        assert_eq!(puzzle.reach(control).unwrap().states(), naive.len().into());
        let solution = algebra.shortest(&start, control).unwrap();
        assert_eq!(
            (solution.length, solution.optimal),
            (naive[&puzzle.goal()], true),
            "{puzzle:?}"
        );

        let mut pieces = puzzle.pieces(&start);
        pieces.swap(0, 1);
        let swapped = puzzle.state(&pieces).unwrap();
        let is_refused =
            matches!(algebra.shortest(&swapped, control), Err(SearchError::Unreachable(_)));
        assert_eq!(is_refused, !naive.contains_key(&swapped));
    }
}

#[test]
fn it_takes_no_puzzle_with_rules_or_with_moves_that_do_not_commute() {
    let rng = &mut StdRng::seed_from_u64(2);
    for _ in 0..100 {
        let puzzle = random_puzzle(rng);
        let after = |word: [_; 2]| puzzle.replay(&puzzle.goal(), &word);
        let mut pairs = puzzle.moves().searched().iter().tuple_combinations();
        if puzzle.has_rules() || pairs.any(|(&a, &b)| after([a, b]) != after([b, a])) {
            assert!(Abelian::new(&puzzle, &Control::default()).unwrap().is_none());
        }
    }
}
