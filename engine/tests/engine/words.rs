//! Short words and the shortener, against replay and breadth-first search.

use std::time::Duration;

use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Piece, Puzzle};
use orbitry_engine::search::{SolveOptions, Words, shorten};
use orbitry_engine::{Action, Control, Metric, Move, Stop};
use rand::prelude::*;

use crate::common::{distances, random_puzzle};

/// The same moves on the pairs of a slot and a twist, all distinct, so that a state is an effect.
fn on_points(puzzle: &Puzzle) -> Puzzle {
    let twists: Vec<usize> =
        puzzle.sets().iter().flat_map(|s| vec![s.twists(); s.size()]).collect();
    let first = |slot: usize| twists[..slot].iter().sum::<usize>();
    let mut plain = Puzzle::builder().slots(first(twists.len())).metric(puzzle.moves().metric());
    for (generator, motion) in puzzle.moves().generators().iter().zip(puzzle.motions()) {
        let slots = motion.cycles().to_perm(twists.len());
        let images = (0..twists.len()).flat_map(|slot| {
            let to = slots.image(slot);
            let count = twists[slot];
            let gain = motion.twists().find(|twist| twist.0 == to).map_or(0, |twist| twist.1);
            (0..count).map(move |twist| first(to) + (twist + gain) % count)
        });
        plain = plain.generator(generator.name(), Perm::new(images).unwrap());
    }
    plain.build().unwrap()
}

fn makes(plain: &Puzzle, word: &[Move], element: &Perm) -> bool {
    let pieces: Vec<Piece> = element.permute(&plain.pieces(&plain.goal()));
    word.iter().all(|m| plain.moves().searched().contains(m))
        && plain.replay(&plain.goal(), word).ok() == plain.state(&pieces).ok()
}

fn random_word(puzzle: &Puzzle, length: usize, rng: &mut StdRng) -> Vec<Move> {
    (0..length).filter_map(|_| puzzle.moves().searched().choose(rng).copied()).collect()
}

fn from_cycles(slots: usize, metric: Metric, moves: Vec<Vec<Vec<usize>>>) -> Puzzle {
    let mut puzzle = Puzzle::builder().slots(slots).metric(metric);
    for (index, cycles) in moves.into_iter().enumerate() {
        puzzle = puzzle.generator(format!("m{index}"), Cycles::new(cycles).unwrap());
    }
    puzzle.build().unwrap()
}

fn torus(side: usize, metric: Metric) -> Puzzle {
    let line = |start: usize, step: usize| vec![(0..side).map(|i| start + i * step).collect()];
    let lines = (0..side).flat_map(|i| [line(i * side, 1), line(i, side)]);
    from_cycles(side * side, metric, lines.collect())
}

/// The longest word of some random elements, each of which is checked.
fn longest_word(plain: &Puzzle) -> usize {
    let control = &Control::default();
    let rng = &mut StdRng::seed_from_u64(1);
    let words = Words::of(plain, control).unwrap();
    let group = plain.group(control).unwrap();
    let lengths = (0..10).map(|_| {
        let element = group.random(rng);
        let word = words.word(&element).unwrap();
        assert!(makes(plain, &word, &element));
        word.len()
    });
    lengths.max().unwrap()
}

#[test]
fn exactly_the_elements_of_the_group_get_words() {
    let control = &Control::default();
    let rng = &mut StdRng::seed_from_u64(2);
    for _ in 0..150 {
        let puzzle = random_puzzle(rng);
        let words = Words::of(&puzzle, control).unwrap();
        let group = puzzle.group(control).unwrap();
        let plain = on_points(&puzzle);
        let element = group.random(rng);
        assert!(makes(&plain, &words.word(&element).unwrap(), &element), "{puzzle:?}");
        let swap = Cycles::new([[0, rng.random_range(1..=group.degree())]]).unwrap().to_perm(0);
        let near = element.then(&swap);
        assert_eq!(words.word(&near).is_some(), group.contains(&near), "{puzzle:?}");
    }
}

#[test]
fn neighbour_swaps_take_no_more_than_a_bubble_sort() {
    let side = 12;
    let swaps = |at: usize, across: usize, along: usize| {
        (0..side).map(|i| vec![at * across + i * along, (at + 1) * across + i * along]).collect()
    };
    let moves = (0..side - 1).flat_map(|at| [swaps(at, side, 1), swaps(at, 1, side)]);
    let matrix = from_cycles(side * side, Metric::Step, moves.collect());
    assert!(longest_word(&matrix) <= side * (side - 1));
}

#[test]
fn words_stay_short_on_rings_and_tori() {
    let ring = |metric| from_cycles(30, metric, vec![vec![(0..30).collect()], vec![vec![0, 1]]]);
    assert!(longest_word(&ring(Metric::Step)) < 2 * 30 * 30);
    assert!(longest_word(&ring(Metric::Directed)) < 30 * 30 * 30);
    assert!(longest_word(&torus(6, Metric::Step)) < 500);
}

#[test]
fn words_obey_the_limits() {
    let stop = |control: Control| Words::of(&torus(8, Metric::Step), &control).err();
    assert_eq!(stop(Control::default().with_time(Duration::ZERO)), Some(Stop::Time));
    assert_eq!(stop(Control::default().with_memory(200_000)), Some(Stop::Memory));
}

#[test]
fn in_a_small_group_a_sequence_is_made_shortest() {
    let control = &Control::default();
    let rng = &mut StdRng::seed_from_u64(3);
    for _ in 0..60 {
        let puzzle = random_puzzle(rng);
        if puzzle.has_rules() || puzzle.group(control).unwrap().order() > 3000u32.into() {
            continue;
        }
        let plain = on_points(&puzzle);
        let count = puzzle.moves().generators().len();
        let any = |_| Move::new(rng.random_range(0..count), rng.random_range(-5..=5));
        let word: Vec<Move> = (0..30).map(any).collect();
        let short =
            shorten(&puzzle, &word, &SolveOptions::default().with_effort(Duration::MAX), control)
                .unwrap();
        let end = plain.replay(&plain.goal(), &word).unwrap();
        assert!(short.iter().all(|m| puzzle.moves().searched().contains(m)));
        assert_eq!(plain.replay(&plain.goal(), &short).as_ref(), Ok(&end));
        assert_eq!(short.len(), distances(&plain, plain.goal())[&end], "{puzzle:?}");
    }
}

#[test]
fn a_long_detour_is_cut_out() {
    let control = &Control::default();
    let rng = &mut StdRng::seed_from_u64(4);
    let puzzle = torus(12, Metric::Step);
    let kept = random_word(&puzzle, 20, rng);
    let away = random_word(&puzzle, 5000, rng);
    // A row and a column share one slot, so their commutator has order three.
    let idle = puzzle.moves().parse("[m0, m1]3").unwrap();
    let back = puzzle.moves().undo(&away).unwrap();
    let word = [&kept[..10], &away, &idle, &back, &kept[10..]].concat();
    let short =
        shorten(&puzzle, &word, &SolveOptions::default().with_effort(Duration::ZERO), control)
            .unwrap();
    assert!(short.len() <= kept.len());
    assert_eq!(puzzle.replay(&puzzle.goal(), &short), puzzle.replay(&puzzle.goal(), &kept));

    let late = &control.clone().with_time(Duration::ZERO);
    let hurried =
        shorten(&puzzle, &word, &SolveOptions::default().with_effort(Duration::ZERO), late)
            .unwrap();
    assert_eq!(puzzle.replay(&puzzle.goal(), &hurried), puzzle.replay(&puzzle.goal(), &kept));
}
