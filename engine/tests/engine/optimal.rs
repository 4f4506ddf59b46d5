//! Optimal solutions and their listings, against plain searches.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Puzzle, State};
use orbitry_engine::search::{
    Goals, Guided, Optimal, SearchError, Solution, SolveOptions, bidirectional,
};
use orbitry_engine::{Action, Cache, Control, Heuristic, Metric, Move, Moves, Packed, Stop};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

fn list(
    puzzles: &[Puzzle],
    start: &State,
    options: &SolveOptions,
) -> Result<Vec<Solution>, SearchError> {
    let goals = Goals::new(puzzles, options)?;
    let control = Control::default();
    let mut all = Vec::new();
    Optimal::new(&goals, &control)?.solve(
        std::slice::from_ref(start),
        &control,
        &mut |solution| {
            all.push(solution);
            ControlFlow::Continue(())
        },
    )?;
    Ok(all)
}

fn with_slack(slack: usize) -> SolveOptions {
    let mut options = SolveOptions::default();
    options.listing.count = None;
    options.listing.slack = Some(slack);
    options
}

fn torus(side: usize, metric: Metric) -> Puzzle {
    let lines = (0..side).flat_map(|line| [("R", line, side, 1), ("C", line, 1, side)]);
    let torus =
        lines.fold(Puzzle::builder().slots(side * side), |torus, (name, line, across, along)| {
            let slots = (0..side).map(|at| line * across + at * along).collect_vec();
            torus.generator(format!("{name}{line}"), Cycles::new([slots]).unwrap())
        });
    torus.metric(metric).build().unwrap()
}

fn pancakes(size: usize) -> Puzzle {
    let flips = (2..=size).fold(Puzzle::builder().slots(size), |stack, top| {
        stack.generator(format!("P{top}"), Gather::new((0..top).rev()).unwrap())
    });
    flips.build().unwrap()
}

#[test]
fn listings_start_at_the_distance_and_repeat_nothing() {
    let rng = &mut StdRng::seed_from_u64(50);
    for _ in 0..150 {
        let puzzles = [random_puzzle(rng)];
        let start = scrambled(&puzzles[0], rng);
        let Some(&distance) = distances(&puzzles[0], start.clone()).get(&puzzles[0].goal()) else {
            continue;
        };
        let mut options = with_slack(1);
        options.listing.count = Some(30);
        let all = list(&puzzles, &start, &options).unwrap();
        assert_eq!(all[0].length, distance, "{puzzles:?} {start:?}");
        assert!(all.iter().map(|solution| &solution.moves).all_unique());
        assert!(all.iter().all(|solution| solution.optimal == (solution.length == distance)));
    }
}

#[test]
fn every_optimal_sequence_is_listed_in_one_order_of_commuting_moves() {
    let rng = &mut StdRng::seed_from_u64(51);
    for metric in [Metric::Turn, Metric::Step, Metric::Directed] {
        let puzzles = [torus(4, metric)];
        let torus = &puzzles[0];
        let moves = torus.moves().searched();
        let sorted = |word: &[Move]| {
            let parallel = word.chunk_by(|a, b| a.generator % 2 == b.generator % 2);
            parallel.flat_map(|run| run.iter().copied().sorted()).collect_vec()
        };
        for _ in 0..4 {
            let scramble = (0..3).map(|_| *moves[..6].choose(rng).unwrap()).collect_vec();
            let start =
                torus.replay(&torus.goal(), &torus.moves().undo(&scramble).unwrap()).unwrap();
            let listed = list(&puzzles, &start, &with_slack(0)).unwrap();
            let words =
                (0..listed[0].length).map(|_| moves.iter().copied()).multi_cartesian_product();
            let solving = words.filter(|word| torus.replay(&start, word) == Ok(torus.goal()));
            let wanted: HashSet<_> = solving.map(|word| sorted(&word)).collect();
            assert_eq!(listed.len(), wanted.len());
            assert!(listed.iter().all(|solution| wanted.contains(&sorted(&solution.moves))));
        }
    }
}

#[test]
fn deep_states_get_the_length_that_meeting_in_the_middle_finds() {
    let rng = &mut StdRng::seed_from_u64(52);
    let control = &Control::default();
    for (metric, length) in [(Metric::Turn, 8), (Metric::Step, 10), (Metric::Directed, 13)] {
        let puzzles = [torus(4, metric)];
        let torus = &puzzles[0];
        let goals = Goals::new(&puzzles, &SolveOptions::default()).unwrap();
        let mut optimal = Optimal::new(&goals, control).unwrap();
        for _ in 0..5 {
            let word = (0..length).map(|_| *torus.moves().searched().choose(rng).unwrap());
            let scramble = torus.moves().undo(&word.collect_vec()).unwrap();
            let start = torus.replay(&torus.goal(), &scramble).unwrap();
            let shortest = bidirectional(torus, &start, control).unwrap();
            assert_eq!(optimal.shortest(&start, control).unwrap().length, shortest.len());
        }
    }
}

#[test]
fn free_moves_and_other_goals_give_the_least_of_the_distances() {
    let rng = &mut StdRng::seed_from_u64(53);
    for _ in 0..100 {
        let puzzle = random_puzzle(rng);
        let start = scrambled(&puzzle, rng);
        let other = scrambled(&puzzle, rng);
        let mut options = SolveOptions::default();
        options.free = vec![Move::new(0, 1)];
        let turns = |state: &State| {
            let turned = (1..24).filter_map(|power| puzzle.apply(state, Move::new(0, power)));
            turned.chain([state.clone()]).collect::<HashSet<_>>()
        };
        let ends: HashSet<State> = turns(&puzzle.goal()).into_iter().chain(turns(&other)).collect();
        let all = turns(&start).into_iter().flat_map(|start| distances(&puzzle, start));
        let least =
            all.filter(|(state, _)| ends.contains(state)).map(|(_, distance)| distance).min();
        let goals = [puzzle.clone(), puzzle.clone().with_goal(&puzzle.pieces(&other)).unwrap()];
        let found = list(&goals, &start, &options).ok().map(|all| all[0].length);
        assert_eq!(found, least, "{puzzle:?} {start:?} {other:?}");
    }
}

#[test]
fn goals_and_searches_move_between_threads() {
    let control = &Control::default();
    let torus = torus(3, Metric::Turn);
    let start = scrambled(&torus, &mut StdRng::seed_from_u64(55));
    let distance = bidirectional(&torus, &start, control).unwrap().len();
    let goals = thread::spawn(|| Goals::new(&[torus], &SolveOptions::default()).unwrap());
    let goals = goals.join().unwrap();
    let mut optimal = Optimal::new(&goals, control).unwrap();
    let solve = move || optimal.shortest(&start, control).unwrap();
    assert_eq!(thread::scope(|scope| scope.spawn(solve).join().unwrap()).length, distance);
}

/// A stack of pancakes as a model, which may offer the gap bound, and counts the times it is asked.
#[derive(Clone)]
struct Stack {
    puzzle: Puzzle,
    has_bound: bool,
    asked: Arc<AtomicUsize>,
}

impl Stack {
    const SIZE: u8 = 12;
}

impl Action for Stack {
    type State = [u8; Self::SIZE as usize];

    fn moves(&self) -> &Moves {
        self.puzzle.moves()
    }

    fn goal(&self) -> Self::State {
        std::array::from_fn(|at| at as u8)
    }

    fn apply(&self, state: &Self::State, m: Move) -> Option<Self::State> {
        let mut flipped = *state;
        if m.power % 2 != 0 {
            flipped[..m.generator as usize + 2].reverse();
        }
        Some(flipped)
    }
}

impl Packed for Stack {
    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, state: &Self::State, key: &mut [u64]) -> bool {
        key[0] = state.iter().rev().fold(0, |key, &cake| key << 4 | u64::from(cake));
        true
    }

    fn unpack(&self, key: &[u64]) -> Self::State {
        std::array::from_fn(|at| (key[0] >> (4 * at)) as u8 % 16)
    }
}

impl Guided for Stack {
    fn with_goal(&self, _: Self::State) -> Self {
        self.clone()
    }

    fn bound(
        &self,
        _: Option<&Cache>,
        _: &Control,
    ) -> Result<Option<Box<dyn Heuristic<Self::State>>>, Stop> {
        self.asked.fetch_add(1, Relaxed);
        let gaps = |state: &Self::State| {
            let neighbours = state.iter().chain(&[Self::SIZE]).tuple_windows();
            neighbours.filter(|(a, b)| a.abs_diff(**b) != 1).count() as u32
        };
        Ok(self.has_bound.then(|| Box::new(gaps) as _))
    }
}

#[test]
fn a_model_is_asked_once_for_its_bound_and_gets_the_same_lengths_without_one() {
    let rng = &mut StdRng::seed_from_u64(56);
    let control = &Control::default();
    let puzzle = pancakes(Stack::SIZE.into());
    for has_bound in [true, false] {
        let stack = Stack { puzzle: puzzle.clone(), has_bound, asked: Arc::default() };
        let goals = Goals::guided(std::slice::from_ref(&stack), &SolveOptions::default()).unwrap();
        let mut optimal = Optimal::new(&goals, control).unwrap();
        for _ in 0..4 {
            let mut start = stack.goal();
            start.shuffle(rng);
            let shortest = bidirectional(&stack, &start, control).unwrap();
            assert_eq!(optimal.shortest(&start, control).unwrap().length, shortest.len());
        }
        assert_eq!(stack.asked.load(Relaxed), 1);
    }
}

#[test]
fn a_limit_reports_the_bound_that_was_proved() {
    let puzzles = [pancakes(30)];
    let start = scrambled(&puzzles[0], &mut StdRng::seed_from_u64(54));
    let mut options = SolveOptions::default();
    options.listing.max_depth = Some(6);
    let stopped = SearchError::Unfinished { stop: Stop::Depth, at_least: 7 };
    assert_eq!(list(&puzzles, &start, &options), Err(stopped));

    let goals = Goals::new(&puzzles, &SolveOptions::default()).unwrap();
    let mut optimal = Optimal::new(&goals, &Control::default()).unwrap();
    let brief = Control::default().with_time(Duration::from_millis(200));
    let error = optimal.shortest(&start, &brief).unwrap_err();
    assert!(matches!(error, SearchError::Unfinished { stop: Stop::Time, at_least: 1.. }));
}
