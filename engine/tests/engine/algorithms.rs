//! Descriptions, algorithms and random scrambles, against plain replays.

use std::collections::HashMap;

use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle};
use orbitry_engine::search::{AlgorithmOptions, algorithms, bidirectional, random_moves};
use orbitry_engine::{Action, Control, Metric, Symmetry};
use rand::prelude::*;

use crate::common::{distances, random_puzzle};
use crate::rules::{ruled_puzzle, unruled};

fn distinct_puzzle(rng: &mut StdRng) -> Puzzle {
    let puzzle = random_puzzle(rng);
    let metric = *[Metric::Turn, Metric::Step].choose(rng).unwrap();
    unruled(&puzzle).goal((0..puzzle.size()).map(Piece::new)).metric(metric).build().unwrap()
}

#[test]
fn a_description_agrees_with_a_replay() {
    for seed in 0..200 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let puzzle = distinct_puzzle(rng);
        let word = random_moves(&puzzle, rng).take(7).collect_vec();
        let again = |state: &_| puzzle.replay(state, &word).ok();
        let states = std::iter::successors(again(&puzzle.goal()), again);
        let states = states.take_while_inclusive(|state| *state != puzzle.goal()).collect_vec();
        let description = puzzle.describe(&word);
        assert_eq!(description.order, states.len().into());
        assert_eq!(description.moved(), puzzle.misplaced(&states[0]));
        let pieces = puzzle.pieces(&states[0]);
        for cycle in &description.cycles {
            for (&(from, _), &(to, twist)) in cycle.iter().circular_tuple_windows() {
                assert_eq!(pieces[to], Piece::new(from).twisted(twist));
            }
        }
        assert_eq!(puzzle.moves().parse(&puzzle.moves().bracketed(&word)), Ok(word));
    }
}

#[test]
fn each_class_of_a_small_group_has_its_shortest_algorithm() {
    let control = &Control::default();
    for seed in 0..60 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let puzzle = distinct_puzzle(rng);
        let most = rng.random_range(1..=4);
        let symmetries = puzzle.symmetries(control).unwrap();
        let class = |state: &_| {
            let solution = bidirectional(&puzzle, state, control).unwrap();
            let inverse = puzzle.replay(&puzzle.goal(), &solution).unwrap();
            let forms = [state, &inverse].map(|own| symmetries.canonical(own).0);
            forms.iter().map(|form| puzzle.write_state(form)).min().unwrap()
        };
        let states = distances(&puzzle, puzzle.goal());
        let few = states.iter().filter(|(state, _)| (1..=most).contains(&puzzle.misplaced(state)));
        let wanted: HashMap<_, _> = few.map(|(state, &length)| (class(state), length)).collect();

        let options = AlgorithmOptions::new(most).with_count(wanted.len().max(1));
        let words = algorithms(&puzzle, &options, control).unwrap().words;
        assert!(words.is_sorted_by_key(Vec::len));
        let made =
            |word: &Vec<_>| (class(&puzzle.replay(&puzzle.goal(), word).unwrap()), word.len());
        assert_eq!(words.iter().map(made).collect::<HashMap<_, _>>(), wanted, "{seed}");
    }
}

#[test]
fn algorithms_under_rules_can_be_repeated() {
    let mut found = 0;
    for seed in 0..40 {
        let [puzzle, _] = ruled_puzzle(&mut StdRng::seed_from_u64(seed));
        for word in
            algorithms(&puzzle, &AlgorithmOptions::new(3), &Control::default()).unwrap().words
        {
            assert!(puzzle.replay(&puzzle.goal(), &word.repeat(3)).is_ok(), "{seed}");
            assert!((1..=3).contains(&puzzle.describe(&word).moved()));
            found += 1;
        }
    }
    assert!(found > 20);
}

#[test]
fn a_random_scramble_goes_back_only_from_a_dead_end() {
    for seed in 0..200 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let puzzle = random_puzzle(rng);
        let moves = puzzle.moves();
        let (mut before, mut state) = (None, puzzle.goal());
        for m in random_moves(&puzzle, rng).take(30) {
            let next = puzzle.apply(&state, m).unwrap();
            if let Some((last, earlier)) = &before {
                let undoes = |m, next: &_| {
                    moves.inverse(*last) == Some(m) || (next == earlier && *next != state)
                };
                let mut legal =
                    moves.searched().iter().filter_map(|&m| Some((m, puzzle.apply(&state, m)?)));
                assert!(!undoes(m, &next) || legal.all(|(m, next)| undoes(m, &next)), "{seed}");
            }
            before = Some((m, std::mem::replace(&mut state, next)));
        }
    }
}
