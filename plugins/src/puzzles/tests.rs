//! What every plugin is held to.

use hashbrown::{HashMap, HashSet};
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::{Action, Heuristic, Orbit, laws};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Model, Registry, Shape};

/// Lists what the moves reach from `goal`, and holds the model's count and draws against it.
pub(crate) fn check_orbit<M: Model>(model: &M, goal: &str) {
    let goal = model.read_state(goal).unwrap();
    let mut orbit = HashSet::from([goal.clone()]);
    let mut open = vec![goal.clone()];
    while let Some(state) = open.pop() {
        let near = model.moves().searched().iter().filter_map(|&m| model.apply(&state, m));
        open.extend(near.filter(|near| orbit.insert(near.clone())));
    }
    assert_eq!(model.states(&goal), Some(orbit.len().into()), "{goal:?}");

    const EXPECTED: usize = 60;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draws = HashMap::new();
    for _ in 0..EXPECTED * orbit.len() {
        *draws.entry(model.random_state(&goal, &mut rng).unwrap()).or_insert(0) += 1;
    }
    assert_eq!(draws.keys().cloned().collect::<HashSet<_>>(), orbit);
    // Five standard deviations either way.
    assert!(draws.values().all(|&count| EXPECTED.abs_diff(count) < 39), "{draws:?}");
}

/// Holds the bound of a puzzle whose moves undo themselves against every state's distance, and
/// returns the greatest of those.
pub(crate) fn check_bound(puzzle: &Puzzle) -> usize {
    let bound = puzzle.bound().unwrap();
    let moves = puzzle.moves().searched();
    let mut orbit = Orbit::new(puzzle.goal());
    while orbit.grow(|state| moves.iter().map(|&m| puzzle.apply(state, m)).collect::<Vec<_>>()) {}
    let checked = orbit.points().iter().enumerate().map(|(at, state)| {
        let distance = orbit.path(at).len();
        let least = distance.min(1);
        assert!((least..=distance).contains(&(bound.estimate(state) as usize)), "{state:?}");
        distance
    });
    checked.max().unwrap()
}

#[test]
fn every_permutation_puzzle_obeys_the_laws() {
    let puzzles = "cube:2 cube:3 cube:4 cube:7 pyraminx skewb megaminx burnt-pancake:1 \
            burnt-pancake:9 lrx:2 lrx:20 topspin:2,2 topspin:20,4 necklace:1 necklace:7 rings \
            rings:2 rings:9,4 globe:1x2 globe:3x6 globe:4x8 matrix:1 matrix:3x4 graph:2 graph:6";
    for name in puzzles.split(' ') {
        let opened = Registry::builtin().open(name, &Shape::default()).unwrap();
        assert_eq!(laws::packed(opened.puzzle().unwrap()), Ok(()), "{name}");
    }
}
