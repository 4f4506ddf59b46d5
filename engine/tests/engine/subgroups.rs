//! Symmetries that are seen and chosen, against listing their orbits.

use std::collections::HashSet;

use itertools::Itertools;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{BfsOptions, Classes, SearchError, bfs};
use orbitry_engine::{Action, Control, Orbit, Symmetry, laws};
use rand::prelude::*;

use crate::common::{distances, layers, random_puzzle, scrambled};

/// Swaps of the first slot with each of the others.
fn star(slots: usize) -> Puzzle {
    let swap = |slot| Cycles::new([[0, slot]]).unwrap();
    let puzzle = Puzzle::builder().slots(slots);
    (1..slots)
        .fold(puzzle, |own, slot| own.generator(format!("S{slot}"), swap(slot)))
        .build()
        .unwrap()
}

#[test]
fn a_symmetry_takes_each_move_to_its_image() {
    let rng = &mut StdRng::seed_from_u64(1);
    for puzzle in (0..300).map(|_| random_puzzle(rng)).collect_vec() {
        let symmetries = puzzle.symmetries(&Control::default()).unwrap();
        let state = scrambled(&puzzle, rng);
        let moves = puzzle.moves().searched();
        for symmetry in symmetries.generators().iter().filter(|_| !puzzle.has_rules()) {
            for (&m, image) in moves.iter().zip(symmetries.moves(symmetry, moves)) {
                let child = symmetries.act(&puzzle.apply(&state, m).unwrap(), symmetry);
                assert_eq!(puzzle.apply(&symmetries.act(&state, symmetry), image), Some(child));
            }
        }
    }
}

#[test]
fn slots_are_given_only_where_a_permutation_of_them_makes_the_symmetry() {
    let exchange = |first: &str| {
        let puzzle = Puzzle::builder().slots(6).generator("A", first.parse::<Cycles>().unwrap());
        let puzzle = puzzle.generator("B", "(5 6)".parse::<Cycles>().unwrap()).build().unwrap();
        let symmetries = puzzle.symmetries(&Control::default()).unwrap();
        let moves = puzzle.moves().basic();
        let mut generators = symmetries.generators().into_iter();
        symmetries.slots(&generators.find(|own| symmetries.moves(own, moves) != moves).unwrap())
    };
    let slots = exchange("(1 2)").unwrap();
    assert!(slots.image(0) >= 4 && slots.image(5) < 2 && slots.image(2) == 2);
    assert_eq!(exchange("(1 2)(3 4)"), None);
}

#[test]
fn a_search_under_any_subgroup_counts_its_orbits() {
    let rng = &mut StdRng::seed_from_u64(2);
    let control = &Control::default();
    let mut puzzles = (0..40).map(|_| random_puzzle(rng)).collect_vec();
    puzzles.extend(vec![star(6); 12]);
    for puzzle in &puzzles {
        let all = puzzle.symmetries(control).unwrap();
        let alphabet = all.generators();
        let count = rng.random_range(0..3);
        let product = |_| {
            let factors = (0..rng.random_range(1..8)).filter_map(|_| alphabet.choose(rng).cloned());
            factors.reduce(|first, second| all.then(&first, &second))
        };
        let generators = (0..count).filter_map(product).collect_vec();
        let subgroup = all.subgroup(&generators, control).unwrap();
        laws::quotient(puzzle, &subgroup).unwrap();

        let mut seen = HashSet::new();
        let mut classes = vec![0; layers(puzzle).len()];
        for (state, distance) in distances(puzzle, puzzle.goal()) {
            if !seen.contains(&state) {
                let mut orbit = Orbit::new(state);
                while orbit.grow(|own| generators.iter().map(|g| all.act(own, g)).collect_vec()) {}
                seen.extend(orbit.points().iter().cloned());
                classes[distance] += 1;
            }
        }
        let options =
            BfsOptions::default().with_classes(Classes::Symmetry).with_subgroup(generators);
        let growth = bfs(puzzle, &options, control).unwrap();
        assert_eq!((growth.layers, growth.classes), (layers(puzzle), Some(classes)), "{puzzle:?}");
    }
}

#[test]
fn a_subgroup_too_large_to_list_still_has_canonical_forms() {
    let control = &Control::default();
    let puzzle = star(10);
    let all = puzzle.symmetries(control).unwrap();
    let moves = puzzle.moves().basic();
    // The generators climb a stabiliser chain, so all but the last fix some move.
    let mut generators = all.generators();
    generators.pop();
    let subgroup = all.subgroup(&generators, control).unwrap();
    assert_eq!(subgroup.order(), 40_320u32.into());
    let sizes =
        moves.iter().map(|&m| subgroup.orbit_size(&puzzle.apply(&puzzle.goal(), m).unwrap()));
    assert_eq!(sizes.sorted().dedup().collect_vec(), [1u8, 8].map(Into::into));
    laws::symmetry(&subgroup, &[puzzle.replay(&puzzle.goal(), &moves[..3]).unwrap()]).unwrap();
    assert!(matches!(
        subgroup.subgroup(&all.generators(), control),
        Err(SearchError::Unsupported(_))
    ));
}
