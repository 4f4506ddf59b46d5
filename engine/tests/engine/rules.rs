//! Puzzles with rules as groups, against a plain search of their states.

use std::collections::HashSet;
use std::time::Duration;

use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Bandaging, Builder, Puzzle};
use orbitry_engine::search::{Short, SolveOptions};
use orbitry_engine::{Action, Control, Metric};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

/// The same pieces, moves and goal, without rules.
pub(crate) fn unruled(puzzle: &Puzzle) -> Builder {
    let builder = puzzle.sets().iter().cloned().fold(Puzzle::builder(), Builder::set);
    let moves = puzzle.moves().generators().iter().zip(puzzle.motions());
    let builder = moves.fold(builder, |own, (name, motion)| own.generator(name.name(), motion));
    builder.goal(puzzle.pieces(&puzzle.goal())).metric(puzzle.moves().metric())
}

/// A puzzle with a few rules of every kind, and the same without them.
pub(crate) fn ruled_puzzle(rng: &mut StdRng) -> [Puzzle; 2] {
    let metric = *[Metric::Turn, Metric::Step].choose(rng).unwrap();
    let free = unruled(&random_puzzle(rng)).metric(metric);
    let plain = free.clone().build().unwrap();
    let goal = plain.pieces(&plain.goal());
    let bandaging = *[Bandaging::Rigid, Bandaging::Loose].choose(rng).unwrap();
    let mut builder = free.bandaging(bandaging);
    for _ in 0..rng.random_range(1..=3) {
        let slot = rng.random_range(0..goal.len());
        let [a, b] = [(); 2].map(|()| goal.choose(rng).unwrap().label());
        builder = match rng.random_bool(0.5) && goal[slot].label() != a {
            true => builder.forbid(slot, a),
            false => builder.bandage([(0, a), (rng.random_range(0..plain.sets().len()), b)]),
        };
    }
    [builder.build().unwrap(), plain]
}

#[test]
fn the_reach_is_what_legal_moves_reach() {
    let control = &Control::default();
    for seed in 0..300 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let [puzzle, plain] = ruled_puzzle(rng);
        let states = distances(&puzzle, puzzle.goal());
        let reach = puzzle.reach(control).unwrap();
        assert!(reach.is_exact(), "{puzzle:?}");
        assert_eq!(reach.states(), states.len().into(), "{puzzle:?}");
        for _ in 0..10 {
            let state = scrambled(&plain, rng);
            let is_open = reach.obstacle(&state, control).unwrap().is_none();
            assert_eq!(is_open, states.contains_key(&state), "{puzzle:?} {state:?}");
        }
        let drawn: HashSet<_> = (0..1000).map(|_| reach.random(rng)).collect();
        assert!(drawn.iter().all(|state| states.contains_key(state)));
        assert!(states.len() > 50 || drawn.len() == states.len());
    }
}

#[test]
fn a_directed_puzzle_with_rules_has_only_a_bound() {
    let ring = Puzzle::builder().slots(4).generator("A", "(1 2 3 4)".parse::<Cycles>().unwrap());
    let ring = ring.forbid(2, 1).metric(Metric::Directed).build().unwrap();
    let reach = ring.reach(&Control::default()).unwrap();
    assert_eq!((reach.is_exact(), reach.states()), (false, 4u8.into()));
}

#[test]
fn far_states_are_solved_by_way_of_the_shapes() {
    let control = &Control::default();
    let cycle = |text: &str| text.parse::<Cycles>().unwrap();
    let rings = Puzzle::builder()
        .slots(19)
        .generator("A", cycle("(1 2 3 4 5 6 7)"))
        .generator("B", cycle("(6 7 8 9 10 11 12 13)"))
        .generator("C", cycle("(12 13 14 15 16 17 18 19)"));
    for ruled in [rings.clone().bandage([(0, 1), (0, 2)]), rings.forbid(9, 1).forbid(15, 2)] {
        let puzzle = ruled.build().unwrap();
        let options = SolveOptions::default().with_effort(Duration::ZERO);
        let mut solver = Short::new(&puzzle, &options, control).unwrap();
        let reach = puzzle.reach(control).unwrap();
        assert!(reach.states().bits() > 40);
        for seed in 0..5 {
            let state = reach.random(&mut StdRng::seed_from_u64(seed));
            let moves = solver.solve(&state, control).unwrap().moves;
            assert_eq!(puzzle.replay(&state, &moves), Ok(puzzle.goal()));
        }
    }
}
