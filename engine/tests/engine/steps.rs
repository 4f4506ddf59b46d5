//! Steps and several goals, against plain searches.

use std::collections::HashMap;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::puzzle::{Puzzle, State, Until};
use orbitry_engine::search::{BfsOptions, bfs_from};
use orbitry_engine::{Action, Control, Metric};
use rand::prelude::*;

use crate::common::{distances, layers, random_puzzle, scrambled};
use crate::rules::unruled;

/// The number of states at each distance from the nearest of some `goals`.
fn layers_round(puzzle: &Puzzle, goals: impl IntoIterator<Item = State>) -> Vec<BigUint> {
    let mut nearest = HashMap::new();
    let mut layer = goals.into_iter().unique().collect_vec();
    let mut layers = Vec::new();
    while !layer.is_empty() {
        layers.push(layer.len().into());
        nearest.extend(layer.iter().map(|state| (state.clone(), layers.len())));
        let pairs = layer.iter().cartesian_product(puzzle.moves().searched());
        let children = pairs.filter_map(|(state, &m)| puzzle.apply(state, m));
        layer = children.filter(|child| !nearest.contains_key(child)).unique().collect();
    }
    layers
}

#[test]
fn a_step_counts_the_cosets_of_what_its_moves_solve() {
    let mut outcomes = [0; 3];
    for seed in 0..400 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let puzzle = unruled(&random_puzzle(rng)).build().unwrap();
        let moves = puzzle.moves().searched().sample(rng, 1 + seed as usize % 2).copied();
        let moves = moves.collect_vec();
        let next = puzzle.clone().with_moves(Some(&moves), Metric::Step).unwrap();
        let solved = distances(&next, next.goal()).into_keys().collect_vec();
        let (outcome, cosets) = match puzzle.until(&moves, &[], &Control::default()) {
            Ok(Until::Coloured(step)) => (0, layers(&*step)),
            Ok(Until::Cosets(step)) => (1, layers(&*step)),
            Err(_) => (2, Vec::new()),
        };
        outcomes[outcome] += 1;
        if outcome == 2 {
            let reach = puzzle.reach(&Control::default()).unwrap().states();
            assert!(reach < puzzle.group(&Control::default()).unwrap().order(), "{puzzle:?}");
            continue;
        }
        let states = cosets.into_iter().map(|cosets| cosets * solved.len()).collect_vec();
        assert_eq!(states, layers_round(&puzzle, solved), "{puzzle:?} {moves:?}");
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn distances_are_to_the_nearest_goal() {
    for seed in 0..150 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let puzzle = random_puzzle(rng);
        // A shuffled goal may differ in what no move changes.
        let mut pieces = puzzle.pieces(&puzzle.goal());
        pieces[..puzzle.sets()[0].size()].shuffle(rng);
        let goals =
            [puzzle.pieces(&puzzle.goal()), puzzle.pieces(&scrambled(&puzzle, rng)), pieces];
        let puzzles =
            goals.iter().filter_map(|goal| puzzle.clone().with_goal(goal).ok()).collect_vec();
        let folder = tempfile::tempdir().unwrap();
        let work_dir = (seed % 10 == 0).then(|| folder.path().to_owned());
        let options = BfsOptions::default().with_work_dir(work_dir);
        let growth = bfs_from(&puzzles, &options, &Control::default()).unwrap();
        assert_eq!(
            growth.layers,
            layers_round(&puzzle, puzzles.iter().map(Puzzle::goal)),
            "{seed}"
        );
    }
}
