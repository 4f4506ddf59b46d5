//! Random puzzles, and the naive search that the clever ones are held against.

use std::collections::HashMap;

use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Bandaging, Motion, Piece, PieceSet, Puzzle};
use orbitry_engine::{Action, Metric};
use rand::prelude::*;

/// The distance of each state from `start`.
pub(crate) fn distances<A: Action>(action: &A, start: A::State) -> HashMap<A::State, usize> {
    let mut distances = HashMap::from([(start.clone(), 0)]);
    let mut queue = std::collections::VecDeque::from([(start, 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        for child in action.moves().searched().iter().filter_map(|&m| action.apply(&state, m)) {
            distances.entry(child).or_insert_with_key(|child| {
                queue.push_back((child.clone(), distance + 1));
                distance + 1
            });
        }
    }
    distances
}

/// The number of states at each distance from the goal.
pub(crate) fn layers<A: Action>(action: &A) -> Vec<BigUint> {
    let mut layers = Vec::new();
    for distance in distances(action, action.goal()).into_values() {
        layers.resize(layers.len().max(distance + 1), BigUint::ZERO);
        layers[distance] += 1u8;
    }
    layers
}

/// A state some way from the goal.
pub(crate) fn scrambled<A: Action>(action: &A, rng: &mut StdRng) -> A::State {
    let moves: Vec<_> = (0..60).filter_map(|_| action.moves().searched().choose(rng)).collect();
    moves.into_iter().fold(action.goal(), |state, &m| action.apply(&state, m).unwrap_or(state))
}

/// A puzzle of at most some thousands of states, with a little of everything that goes wrong:
/// several orbits, twists, free twists, identical pieces, idle and repeated moves, and rules.
pub(crate) fn random_puzzle(rng: &mut StdRng) -> Puzzle {
    let shapes: [&[(usize, usize)]; 8] = [
        &[(1, 1)],
        &[(6, 1)],
        &[(7, 1)],
        &[(4, 3)],
        &[(3, 4)],
        &[(3, 2), (4, 1)],
        &[(2, 6), (3, 1)],
        &[(3, 1), (3, 1), (2, 2)],
    ];
    let sets = *shapes.choose(rng).unwrap();
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut puzzle = Puzzle::builder().metric(metric);
    let mut goal = Vec::new();
    let distinct = rng.random_bool(0.5);
    for (index, &(size, twists)) in sets.iter().enumerate() {
        puzzle = puzzle.set(PieceSet::new(format!("set{index}"), size, twists));
        for slot in 0..size {
            let piece = Piece::new(if distinct { slot } else { rng.random_range(0..3) });
            let period = (1..=twists).filter(|period| twists % period == 0).choose(rng).unwrap();
            let period = if distinct || rng.random_bool(0.7) { twists } else { period };
            goal.push(piece.twisted(rng.random_range(0..twists)).modulo(period));
        }
    }
    let mut motion = Motion::from(Perm::identity(0));
    for name in ["A", "B", "C", "D"].into_iter().take(rng.random_range(1..=4)) {
        if rng.random_bool(0.9) {
            motion = random_motion(sets, rng);
        }
        puzzle = puzzle.generator(name, motion.clone());
    }
    let slot = rng.random_range(0..goal.len());
    let other = goal.choose(rng).unwrap().label();
    puzzle = match rng.random_range(0..8) {
        0 if goal[slot].label() != other => puzzle.forbid(slot, other),
        1 => puzzle.bandage([(0, 0), (sets.len() - 1, 1)]),
        2 => puzzle.bandage([(0, 0), (sets.len() - 1, 1)]).bandaging(Bandaging::Loose),
        _ => puzzle,
    };
    puzzle.goal(goal).build().unwrap()
}

fn random_motion(sets: &[(usize, usize)], rng: &mut StdRng) -> Motion {
    let mut cycles = Vec::new();
    let mut twists = Vec::new();
    let mut first = 0;
    for &(size, modulus) in sets {
        let mut slots: Vec<usize> = (first..first + size).collect();
        slots.shuffle(rng);
        slots.truncate(rng.random_range(1..=size));
        twists.extend(slots.iter().map(|&slot| (slot, rng.random_range(0..modulus))));
        cycles.push(slots.split_off(rng.random_range(0..=slots.len())));
        cycles.push(slots);
        first += size;
    }
    Motion::from(Cycles::new(cycles).unwrap()).twisting(twists)
}
