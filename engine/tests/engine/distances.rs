//! Tables of distances, against a naive search.

use std::collections::HashSet;

use itertools::Itertools;
use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Piece, Puzzle, State};
use orbitry_engine::search::{DistanceOptions, Method, SearchError, distances};
use orbitry_engine::{Action, Control, Packed, Stop};
use rand::prelude::*;

use crate::common;

/// The goal's pieces shuffled and twisted within their sets, with one perhaps repeated.
fn arbitrary(puzzle: &Puzzle, rng: &mut StdRng) -> State {
    let mut pieces = puzzle.pieces(&puzzle.goal());
    let mut rest = &mut pieces[..];
    for set in puzzle.sets() {
        let own = rest.split_off_mut(..set.size()).unwrap();
        own.shuffle(rng);
        own[0] = own[0].clone().twisted(rng.random_range(0..set.twists()));
        if rng.random_bool(0.2) {
            own[0] = own.choose(rng).unwrap().clone();
        }
    }
    puzzle.state(&pieces).unwrap()
}

/// Checks the table that `method` makes, and tells whether it applies.
fn check(puzzle: &Puzzle, method: Method, depth: Option<usize>, rng: &mut StdRng) -> bool {
    let control = &Control::default();
    let options = DistanceOptions::default().with_method(method).with_depth(depth);
    let table = match distances(puzzle, &options, control) {
        Err(SearchError::Unsupported(_)) => return false,
        table => table.unwrap(),
    };
    let mut naive = common::distances(puzzle, puzzle.goal());
    let others = (0..30).map(|_| arbitrary(puzzle, rng));
    let states = naive.keys().cloned().chain(others).collect_vec();
    naive.retain(|_, distance| depth.is_none_or(|depth| *distance <= depth));
    for state in &states {
        assert_eq!(
            table.get(state),
            naive.get(state).copied(),
            "{method}: {state:?} of {puzzle:?}"
        );
    }
    let layers = naive.iter().map(|(state, &distance)| (distance, state)).into_group_map();
    assert_eq!(table.layers().len(), layers.len());
    for (distance, wanted) in layers {
        let keys = table.layer(distance, control).unwrap();
        let listed = keys.chunks(puzzle.key_words()).map(|key| puzzle.unpack(key)).collect_vec();
        assert_eq!([listed.len(), table.layers()[distance] as usize], [wanted.len(); 2]);
        assert_eq!(listed.iter().collect::<HashSet<_>>(), wanted.into_iter().collect());
    }
    true
}

#[test]
fn every_method_gives_the_naive_distances_and_layers() {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut applied = [0; 3];
    for _ in 0..80 {
        let puzzle = common::random_puzzle(rng);
        let depth = rng.random_bool(0.3).then(|| rng.random_range(0..4));
        for (method, count) in
            [Method::Rows, Method::Ranks, Method::Frontier].iter().zip(&mut applied)
        {
            *count += usize::from(check(&puzzle, *method, depth, rng));
        }
    }
    assert!(applied.iter().all(|&count| count >= 30), "{applied:?}");
}

#[test]
fn rows_that_symmetries_reduce_list_each_state_once() {
    let control = &Control::default();
    for goal in ["0123456789", "00112345678"] {
        let slots = goal.len();
        let swaps = (0..slots).tuple_combinations().map(|(a, b)| Cycles::new([[a, b]]).unwrap());
        let puzzle =
            swaps.enumerate().fold(Puzzle::builder().slots(slots), |puzzle, (at, swap)| {
                puzzle.generator(format!("T{at}"), swap)
            });
        let puzzle = puzzle.goal(Piece::read_all(goal, slots)).build().unwrap();
        let tight = &Control::default().with_memory(4 << 20);
        let table = distances(&puzzle, &DistanceOptions::default(), tight).unwrap();
        assert!(table.plan().symmetries > Some(2u8.into()), "{}", table.plan());
        let mut layer = table.layer(0, control).unwrap();
        for depth in 1..=4 {
            let mut children = Vec::new();
            puzzle.expand(&layer, puzzle.moves().searched(), &mut children);
            let found = table.of_keys(&children);
            assert!(found.iter().all(|own| own.is_some_and(|own| own.abs_diff(depth - 1) <= 1)));
            let new = children.into_iter().zip(found).filter(|&(_, own)| own == Some(depth));
            layer = table.layer(depth, control).unwrap();
            assert_eq!(layer.len() as u64, table.layers()[depth]);
            assert!(new.map(|(key, _)| key).sorted().dedup().eq(layer.iter().copied().sorted()));
        }
    }
}

fn pancakes(count: usize) -> Puzzle {
    let flip = |top: usize| Gather::new((0..top).rev()).unwrap();
    let flips = (2..=count).map(|top| (format!("P{top}"), flip(top)));
    flips
        .fold(Puzzle::builder().slots(count), |own, (name, flip)| own.generator(name, flip))
        .build()
        .unwrap()
}

#[test]
fn ten_pancakes_fit_in_a_byte_each() {
    let control = &Control::default().with_memory(4 << 20);
    let stacks = pancakes(10);
    let table = distances(&stacks, &DistanceOptions::default(), control).unwrap();
    // OEIS A058986 and A067607: 73,232 stacks need 11 flips.
    assert_eq!((table.stop(), &table.layers()[11..]), (None, &[73_232][..]));
    let farthest = table.layer(11, control).unwrap();
    assert_eq!(table.of_keys(&farthest), vec![Some(11); 73_232]);
}

#[test]
fn a_limit_leaves_the_layers_that_were_finished() {
    let stacks = pancakes(20);
    let control = &Control::default().with_memory(4 << 20);
    let table = distances(&stacks, &DistanceOptions::default(), control).unwrap();
    assert_eq!((table.stop(), &table.layers()[..3]), (Some(Stop::Memory), &[1, 19, 342][..]));
    let last = table.layers().len() - 1;
    assert_eq!(table.of_keys(&table.layer(last, &Control::default()).unwrap())[0], Some(last));
}
