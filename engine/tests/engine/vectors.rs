//! Vectors against the plain puzzle, and the walks and the batch beam that run on them.

use std::collections::HashSet;

use itertools::Itertools;
use orbitry_engine::puzzle::{PuzzleError, Vector, Vectors};
use orbitry_engine::search::{BeamOptions, SearchError, batch_beam, beam, walk};
use orbitry_engine::{Action, Control, Move, Packed};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

fn key<A: Packed>(action: &A, state: &A::State) -> Option<Vec<u64>> {
    let mut key = vec![0; action.key_words()];
    action.pack(state, &mut key).then_some(key)
}

#[test]
fn vectors_move_and_pack_as_their_states_do() {
    let rng = &mut StdRng::seed_from_u64(1);
    for _ in 0..300 {
        let puzzle = random_puzzle(rng);
        let vectors = Vectors::new(puzzle.clone()).unwrap();
        let state = scrambled(&puzzle, rng);
        let vector = vectors.vector(&state).unwrap();
        assert_eq!(vectors.unpack(&key(&vectors, &vector).unwrap()), vector);
        for &m in puzzle.moves().searched().iter().chain([&Move::new(0, 3)]) {
            let child = vectors.apply(&vector, m).map(|child| vectors.state(&child));
            assert_eq!(child, puzzle.apply(&state, m), "{puzzle:?}");
        }
        let mut changed = vector.clone();
        *changed.choose_mut(rng).unwrap() = rng.random_range(-1..12);
        match vectors.check(&changed) {
            Ok(vector) => {
                let state = vectors.state(&vector);
                assert_eq!(vectors.vector(&state).as_ref(), Ok(&vector));
                match key(&vectors, &vector) {
                    Some(key) => assert_eq!(vectors.unpack(&key), vector, "{puzzle:?}"),
                    None => assert_eq!(key(&puzzle, &state), None, "{state:?} of {puzzle:?}"),
                }
            }
            Err(error) => assert!(matches!(error, PuzzleError::BadEntry { .. })),
        }
    }
}

#[test]
fn a_walk_takes_every_legal_move_and_no_other() {
    let rng = &mut StdRng::seed_from_u64(2);
    for _ in 0..50 {
        let puzzle = random_puzzle(rng);
        let children = |state| -> HashSet<_> {
            let legal = puzzle.moves().searched().iter().filter_map(|&m| puzzle.apply(&state, m));
            legal.collect_vec().into_iter().pad_using(1, |_| state.clone()).collect()
        };
        for (state, next) in walk(&puzzle, rng).take(20).tuple_windows() {
            assert!(children(state).contains(&next));
        }
        let seconds = (0..600).filter_map(|_| walk(&puzzle, rng).nth(1));
        assert_eq!(seconds.collect::<HashSet<_>>(), children(puzzle.goal()));
    }
}

#[test]
fn a_batch_beam_finds_what_the_plain_beam_does_with_one_call_a_layer() {
    let rng = &mut StdRng::seed_from_u64(3);
    let control = &Control::default();
    for _ in 0..100 {
        let puzzle = random_puzzle(rng);
        let start = scrambled(&puzzle, rng);
        let vectors = Vectors::new(puzzle).unwrap();
        let (start, goal) = (vectors.vector(&start).unwrap(), vectors.goal());
        let wrong = |own: &Vector| own.iter().zip(&goal).filter(|(a, b)| a != b).count() as u32;
        let options = &BeamOptions::default().with_width(rng.random_range(1..30));
        let mut calls = 0;
        let score = |batch: &[Vector]| {
            calls += 1;
            assert!(batch.iter().all_unique());
            Ok(batch.iter().map(|own| wrong(own) as f32 - 3.0).collect())
        };
        let word = batch_beam(&vectors, score, &start, options, control);
        let length = |word: Result<Vec<Move>, SearchError>| word.map(|word| word.len());
        assert_eq!(length(word.clone()), length(beam(&vectors, &wrong, &start, options, control)));
        if let Ok(word) = word {
            assert_eq!(calls, word.len().saturating_sub(1));
            assert!(word.len() >= distances(&vectors, start)[&goal]);
        }
    }
}
