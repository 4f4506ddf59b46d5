use itertools::Itertools;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{Bandaging, Builder, Motion, Piece, PieceSet, Puzzle, PuzzleError};
use orbitry_engine::{Action, Fingerprint, Metric, Packed, laws};
use rand::prelude::*;

use crate::common::{random_puzzle, scrambled};

fn cycles(text: &str) -> Cycles {
    text.parse().unwrap()
}

#[test]
fn random_puzzles_obey_the_laws_and_their_states_read_back() {
    let rng = &mut StdRng::seed_from_u64(1);
    for _ in 0..200 {
        let mut puzzle = random_puzzle(rng);
        if puzzle.bandaging() == Bandaging::Loose {
            // A power may then be illegal though each of its steps is legal.
            puzzle = puzzle.with_moves(None, Metric::Step).unwrap();
        }
        assert_eq!(laws::packed(&puzzle), Ok(()), "{puzzle:?}");
        let state = scrambled(&puzzle, rng);
        assert_eq!(puzzle.read_state(&puzzle.write_state(&state)), Ok(state));
    }
}

#[test]
fn a_twist_goes_to_the_piece_that_arrives() {
    let turn = Motion::from(cycles("(1 2 3)")).twisting([(1, 1)]);
    let puzzle = Puzzle::builder().set(PieceSet::new("c", 3, 3)).generator("A", turn).build();
    let puzzle = puzzle.unwrap();
    let after = |state, word| {
        let state = puzzle.read_state(state).unwrap();
        let word = puzzle.moves().parse(word).unwrap();
        puzzle.write_state(&puzzle.replay(&state, &word).unwrap())
    };
    assert_eq!(after("abc", "A"), "c a+1 b");
    assert_eq!(after("a+?,b+2;c", "A3"), "a+? b c+1");
}

#[test]
fn stickers_pack_as_tightly_as_pieces() {
    // Twelve pieces of three stickers, and forty stickers that never move: 12 fields of 6 bits.
    let ring = Perm::new((0..36).map(|sticker| (sticker + 3) % 36)).unwrap();
    let puzzle = Puzzle::builder()
        .slots(76)
        .generator("R", ring)
        .generator("X", cycles("(1 5)(2 6)(3 4)"))
        .generator("T", cycles("(1 2 3)"));
    assert_eq!(puzzle.build().unwrap().key_words(), 2);
}

#[test]
fn equal_and_idle_moves_are_searched_once_or_not_at_all() {
    let ring = Puzzle::builder()
        .slots(4)
        .generator("L", cycles("(4 3 2 1)"))
        .generator("R", cycles("(1 2 3 4)"))
        .generator("I", cycles("()"));
    for (metric, searched) in [(Metric::Turn, "L L2 R"), (Metric::Directed, "L R")] {
        let ring = ring.clone().metric(metric).build().unwrap();
        assert_eq!(ring.moves().write(ring.moves().searched()), searched);
        assert!(ring.moves().is_undirected());
    }
}

#[test]
fn a_fingerprint_follows_the_rules_and_not_the_labels() {
    let variants = |labels: [&str; 4]| {
        let ring = |swap: Motion| {
            let ring = Puzzle::builder().slots(4).goal(labels.map(Piece::new));
            ring.generator("L", cycles("(1 2 3 4)")).generator("X", swap)
        };
        let swap = Motion::from(cycles("(1 2)"));
        let glued = |a, b| [a, b].map(|at: usize| (0, labels[at]));
        [
            ring(swap.clone()),
            ring(swap.clone()).forbid(0, labels[1]),
            ring(swap.clone()).forbid(0, labels[2]),
            ring(swap.clone()).forbid(3, labels[1]),
            ring(swap.clone()).bandage(glued(0, 1)),
            ring(swap.clone()).bandage(glued(0, 2)),
            ring(swap.gripping([2])).bandage(glued(0, 1)),
        ]
        .map(|ring| ring.build().unwrap().fingerprint())
    };
    let fingerprints = variants(["1", "2", "3", "4"]);
    assert!(fingerprints.iter().tuple_combinations().all(|(a, b)| a != b));
    assert_eq!(variants(["d", "b", "a", "c"]), fingerprints);

    // The encoding is part of the formats: to the core, the pair is one piece that flips.
    let pair = Puzzle::builder().slots(2).generator("X", cycles("(1 2)")).forbid(0, 2).build();
    let lists: [&[u64]; 5] = [&[1, 0, 0], &[0, 0, 1], &[1], &[0, 0, 1], &[0, 1]];
    let stated = lists.iter().flat_map(|list| list.iter().copied().chain([u64::MAX]));
    assert_eq!(pair.unwrap().fingerprint(), Fingerprint::of(stated));
}

#[test]
fn bad_definitions_are_refused() {
    let two_sets = || Puzzle::builder().slots(2).set(PieceSet::new("more", 2, 2));
    let fault = |builder: Builder| builder.build().unwrap_err();
    assert!(matches!(
        fault(two_sets().generator("A", cycles("(2 3)"))),
        PuzzleError::LeavesSet { .. }
    ));
    assert!(matches!(
        fault(two_sets().generator("A", cycles("(4 5)"))),
        PuzzleError::NoSuchSlot { .. }
    ));
    assert!(matches!(
        fault(two_sets().goal(Piece::read_all("a b c d+2", 4))),
        PuzzleError::BadTwist { .. }
    ));
    assert!(matches!(
        fault(two_sets().goal(["a b", "c", "d", "e"].map(Piece::new))),
        PuzzleError::BadLabel(_)
    ));
    assert_eq!(fault(two_sets().forbid(0, 1)), PuzzleError::IllegalGoal(0));
    assert_eq!(fault(Puzzle::builder().slots(65_536)), PuzzleError::TooManySlots);
}
