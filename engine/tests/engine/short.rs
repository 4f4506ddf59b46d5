//! Short solutions: valid on every kind of puzzle, reproducible, and of polynomial length.

use std::time::Duration;

use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Builder, Motion, Piece, PieceSet, Puzzle, State};
use orbitry_engine::search::{Goals, Optimal, SearchError, Short, Solution, SolveOptions};
use orbitry_engine::{Action, Control, Metric, Move};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

/// The first solutions of `count` random states, checked, with where each ends.
fn solve_random(puzzle: &Puzzle, wildcards: usize, count: usize) -> Vec<(Solution, State)> {
    let mut options = SolveOptions::default();
    let control = &Control::default();
    (options.effort, options.wildcards) = (Duration::ZERO, wildcards);
    let mut short = Short::new(puzzle, &options, control).unwrap();
    let reach = puzzle.reach(control).unwrap();
    let rng = &mut StdRng::seed_from_u64(1);
    let solve = |_| {
        let start = reach.random(rng);
        let solution = short.solve(&start, control).unwrap_or_else(|e| panic!("{e}: {puzzle:?}"));
        let end = puzzle.replay(&start, &solution.moves).unwrap();
        assert!(puzzle.misplaced(&end) <= wildcards);
        assert!(solution.moves.iter().all(|m| puzzle.moves().searched().contains(m)));
        (solution, end)
    };
    (0..count).map(solve).collect()
}

fn length(puzzle: Builder) -> usize {
    solve_random(&puzzle.build().unwrap(), 0, 1)[0].0.length
}

fn torus(side: usize) -> Builder {
    (0..side).fold(Puzzle::builder().slots(side * side), |torus, line| {
        let row = line * side..(line + 1) * side;
        let column = (line..side * side).step_by(side);
        let torus = torus.generator(format!("R{line}"), Cycles::new([row]).unwrap());
        torus.generator(format!("C{line}"), Cycles::new([column]).unwrap())
    })
}

#[test]
fn small_puzzles_get_the_naive_distance_and_a_proof() {
    let rng = &mut StdRng::seed_from_u64(2);
    let control = &Control::default();
    let mut options = SolveOptions::default();
    options.effort = Duration::MAX;
    for _ in 0..60 {
        let puzzle = random_puzzle(rng);
        let mut short = Short::new(&puzzle, &options, control).unwrap();
        let start = scrambled(&puzzle, rng);
        let found =
            short.solve(&start, control).map(|solution| (solution.length, solution.optimal));
        // Under rules, one-way moves may lead where there is no way back.
        match distances(&puzzle, start).get(&puzzle.goal()) {
            Some(&distance) => assert_eq!(found, Ok((distance, true)), "{puzzle:?}"),
            None => assert!(matches!(found, Err(SearchError::Unreachable(_))), "{puzzle:?}"),
        }
    }
}

#[test]
fn giants_are_solved_with_any_twists_likenesses_and_metric() {
    let rng = &mut StdRng::seed_from_u64(3);
    for metric in [Metric::Turn, Metric::Step, Metric::Directed].repeat(2) {
        let sets = [(12, *[1, 2, 3, 6].choose(rng).unwrap()), (11, 2), (4, 1)];
        let mut puzzle = Puzzle::builder().metric(metric);
        let mut goal = Vec::new();
        for (index, (size, twists)) in sets.into_iter().enumerate() {
            puzzle = puzzle.set(PieceSet::new(format!("set{index}"), size, twists));
            let kinds = *[4, size - 1, size].choose(rng).unwrap();
            let blurred = rng.random_bool(0.5);
            goal.extend((0..size).map(|slot| {
                let periods = (1..=twists).filter(|period| twists % period == 0);
                let period = periods.choose(rng).filter(|_| blurred).unwrap_or(twists);
                Piece::new(slot % kinds).modulo(period)
            }));
        }
        for name in 0..10 {
            let cycles = [0..12, 12..23, 23..27].map(|set| {
                let mut slots: Vec<usize> = set.collect();
                slots.shuffle(rng);
                slots[..4].to_vec()
            });
            let twists = [(cycles[0][0], rng.random_range(0..6)), (cycles[1][0], name % 2)];
            let motion = Motion::from(Cycles::new(cycles).unwrap()).twisting(twists);
            puzzle = puzzle.generator(format!("M{name}_"), motion);
        }
        solve_random(&puzzle.goal(goal).build().unwrap(), 0, 10);
    }
}

#[test]
fn a_torus_takes_a_few_moves_a_piece() {
    assert!(length(torus(12).metric(Metric::Turn)) < 3 * 144);
    assert!(length(torus(16)) < 16 * 256);
    assert!(length(torus(12).goal((0..144).map(|cell| Piece::new(cell / 36)))) < 3 * 144);
}

#[test]
fn long_rings_take_quadratically_many_moves() {
    let ring = |slots: Vec<usize>| Cycles::new([slots]).unwrap();
    let swap = Puzzle::builder().slots(40).generator("X", ring(vec![0, 1]));
    assert!(length(swap.generator("L", ring((0..40).collect()))) < 2 * 40 * 40);
    let crossed = Puzzle::builder().slots(38).generator("L", ring((0..20).collect()));
    let right = [0].into_iter().chain(20..25).chain([5]).chain(25..38);
    assert!(length(crossed.generator("R", ring(right.collect()))) < 2 * 38 * 38);
}

#[test]
fn the_first_solution_is_always_the_same() {
    let puzzle = torus(7).build().unwrap();
    assert_eq!(solve_random(&puzzle, 0, 3), solve_random(&puzzle, 0, 3));
}

#[test]
fn wildcards_are_used_and_save_moves() {
    let puzzle = torus(7).build().unwrap();
    let [exact, loose] = [0, 16].map(|wildcards| solve_random(&puzzle, wildcards, 1).remove(0));
    assert!(loose.0.length < exact.0.length && loose.1 != puzzle.goal());
}

#[test]
fn wildcards_solve_just_the_states_whose_orbit_comes_near_enough_to_the_goal() {
    let rng = &mut StdRng::seed_from_u64(4);
    let control = &Control::default();
    let mut options = SolveOptions::default();
    let mut spoilt = 0;
    options.effort = Duration::ZERO;
    for _ in 0..150 {
        let puzzle = random_puzzle(rng);
        if puzzle.has_rules() {
            continue;
        }
        let mut pieces = puzzle.pieces(&scrambled(&puzzle, rng));
        let first = &puzzle.sets()[0];
        pieces[..first.size()].shuffle(rng);
        pieces[0] = match rng.random_range(0..4) {
            0 => Piece::new("stranger"),
            1 => pieces[first.size() - 1].clone(),
            _ => pieces[0].clone().twisted(rng.random_range(0..first.twists())),
        };
        let start = puzzle.state(&pieces).unwrap();
        let orbit = distances(&puzzle, start.clone());
        let fewest = orbit.keys().map(|state| puzzle.misplaced(state)).min().unwrap();
        spoilt += usize::from(fewest > 0);
        for wildcards in fewest.saturating_sub(1)..=fewest + 1 {
            options.wildcards = wildcards;
            match Short::new(&puzzle, &options, control).unwrap().solve(&start, control) {
                Ok(found) => {
                    let end = puzzle.replay(&start, &found.moves).unwrap();
                    assert!(puzzle.misplaced(&end) <= wildcards);
                }
                Err(SearchError::Unreachable(_)) => assert!(wildcards < fewest, "{puzzle:?}"),
                Err(error) => panic!("{error}: {puzzle:?}"),
            }
        }
    }
    assert!(spoilt > 50);
}

#[test]
fn wildcards_that_are_too_hard_to_place_are_not_called_too_few() {
    let turn = Cycles::new([0..100, 100..200]).unwrap();
    let rings = Puzzle::builder().slots(200).generator("L", turn);
    let puzzle = rings.build().unwrap();
    let control = &Control::default();
    let mut pieces = puzzle.pieces(&puzzle.goal());
    pieces.reverse();
    let mut options = SolveOptions::default();
    options.wildcards = 20;
    let mut short = Short::new(&puzzle, &options, control).unwrap();
    let answer = short.solve(&puzzle.state(&pieces).unwrap(), control);
    assert!(matches!(answer, Err(SearchError::Unsupported(_))));
}

#[test]
fn an_odd_state_of_an_odd_torus_is_refused() {
    let puzzle = torus(7).build().unwrap();
    let control = &Control::default();
    let mut pieces = puzzle.pieces(&puzzle.goal());
    pieces.swap(0, 1);
    let mut short = Short::new(&puzzle, &SolveOptions::default(), control).unwrap();
    let answer = short.solve(&puzzle.state(&pieces).unwrap(), control);
    assert!(matches!(answer, Err(SearchError::Unreachable(_))));
}

#[test]
fn each_solver_refuses_just_the_options_that_it_cannot_honour() {
    let puzzles = [torus(3).build().unwrap()];
    let control = &Control::default();
    // Whether the optimal search and `Short` accept them.
    let accepted = |change: fn(&mut SolveOptions)| {
        let mut options = SolveOptions::default();
        change(&mut options);
        let errors = [
            Optimal::new(&Goals::new(&puzzles, &options).unwrap(), control).err(),
            Short::new(&puzzles[0], &options, control).err(),
        ];
        assert!(errors.iter().flatten().all(|error| matches!(error, SearchError::Unsupported(_))));
        errors.map(|error| error.is_none())
    };
    assert_eq!(accepted(|_| ()), [true; 2]);
    assert_eq!(accepted(|o| o.optimal = true), [true, false]);
    assert_eq!(accepted(|o| o.listing.max_depth = Some(3)), [true, false]);
    assert_eq!(accepted(|o| o.free = vec![Move::new(0, 1)]), [true, false]);
    assert_eq!(accepted(|o| o.rotations = vec![Move::new(0, 1)]), [true, false]);
    assert_eq!(accepted(|o| o.effort = Duration::ZERO), [false, true]);
    assert_eq!(accepted(|o| o.target = Some(5)), [false, true]);
    assert_eq!(accepted(|o| o.wildcards = 2), [false, true]);
}

#[test]
fn no_answer_is_longer_than_a_known_one_and_a_wrong_one_is_ignored() {
    let puzzle = torus(8).build().unwrap();
    let control = &Control::default();
    let scramble = puzzle.moves().parse("R0^3 C1 R2' C5^2 R7 C0' R3 C3^2 R4 C6' R1^2").unwrap();
    let start = puzzle.replay(&puzzle.goal(), &scramble).unwrap();
    let options = SolveOptions::default().with_effort(Duration::ZERO);
    let mut short = Short::new(&puzzle, &options, control).unwrap();
    let improved =
        short.improve(&start, &puzzle.moves().undo(&scramble).unwrap(), control).unwrap();
    assert_eq!(improved.length, 16);
    assert!(improved.moves.iter().all(|m| puzzle.moves().searched().contains(m)));
    assert_eq!(short.improve(&start, &scramble, control), short.solve(&start, control));
}
