use crate::{counts, run};

/// Checks the first layers of each search.
#[track_caller]
fn grows(cases: &[(&str, &[u64])]) {
    for (puzzle, layers) in cases {
        let report = run(&format!("bfs {puzzle} --depth {} --json", layers.len() - 1)).object();
        assert_eq!(counts(&report["layers"]), *layers, "{puzzle}");
    }
}

/// The number of states and the diameter.
#[track_caller]
fn whole(puzzle: &str) -> (u64, usize) {
    let layers = counts(&run(&format!("bfs {puzzle} --json")).object()["layers"]);
    (layers.iter().sum(), layers.len() - 1)
}

#[test]
fn twisty_puzzles_grow_as_published() {
    grows(&[
        ("cube:2", &[1, 9, 54, 321, 1847, 9992]), // OEIS A079761
        ("cube:2 --metric directed", &[1, 3, 9, 27, 78, 216, 583, 1546]), // OEIS A152169
        ("cube:3", &[1, 18, 243, 3240, 43239]),   // OEIS A080601
        ("cube:3 --moves U2,D2,L2,R2,F2,B2", &[1, 6, 27, 120, 519, 1932, 6484]), // OEIS A080627
        ("pyraminx", &[1, 8, 48, 288, 1728, 9896, 51808]), // OEIS A079744
        ("skewb", &[1, 8, 48, 288, 1728, 10248, 59304]), // OEIS A079745
    ]);
}

/// Two moves give one state for each ordered pair of layers that cross, and for each unordered
/// pair that do not.
#[test]
fn big_twisty_puzzles_grow_as_their_commuting_layers_require() {
    grows(&[
        ("cube:4", &[1, 36, 9 * (12 * 8 + 12 * 3 / 2), 28812]),
        ("cube:5", &[1, 36, 9 * (12 * 8 + 12 * 3 / 2)]),
        ("megaminx", &[1, 48, 16 * (12 * 5 + 12 * 6 / 2)]),
    ]);
}

/// CayleyPy 0.2.0 growth tables.
#[test]
fn stacks_and_rings_grow_as_published() {
    grows(&[
        ("burnt-pancake:7", &[1, 7, 42, 252, 1386, 6230, 24024]),
        ("lrx:9", &[1, 3, 6, 12, 24, 46, 85, 156, 283, 492, 845]),
        ("topspin:9,4", &[1, 3, 6, 12, 24, 46, 88, 168, 322, 613]),
    ]);
}

/// From one peg the farthest state needs 2^n - 1 moves on three pegs, and on four as many as a
/// whole transfer (OEIS A007664) up to 14 discs (Korf, 2004).
#[test]
fn towers_have_their_published_depths() {
    assert_eq!(whole("hanoi:6,3"), (3u64.pow(6), 63));
    assert_eq!(whole("hanoi:7,4"), (4u64.pow(7), 25));
    assert_eq!(whole("hanoi:4,6").0, 6u64.pow(4));
}

/// Neighbouring swaps sort n things in at most n(n - 1)/2 moves.
#[test]
fn relabellings_form_symmetric_groups() {
    assert_eq!(whole("matrix:3x4"), (6 * 24, 3 + 6));
    assert_eq!(whole("graph:5"), (120, 10));
    assert_eq!(whole("graph:5 --goal 1001100101").0, 12); // The labelled pentagons.
    assert_eq!(whole("necklace:7"), (7, 3));
}

#[test]
fn moves_go_the_documented_way() {
    for (line, state) in [
        ("burnt-pancake:3 P2", "2+1 1+1 3"),
        ("lrx:4 'L X'", "3 2 4 1"),
        ("topspin:5,3 'R X'", "2 1 5 3 4"),
        ("rings:4,2 L", "4 1 2 3 5 6"),
        ("rings:4,2 R", "5 2 6 4 3 1"),
        ("globe:2x4 r2", "1 2 3 4 / 8 5 6 7"),
        ("globe:2x4 f4", "8 2 3 5 / 4 6 7 1"),
        ("matrix:2x3 'r1 c2'", "4 6 5 / 1 3 2"),
        ("graph:3 v1", "1 3 2"),
        ("hanoi:3,3 \"CA CB BA'\"", "B B C"),
        ("queens:4 M", "..Q./Q.../...Q/.Q.."),
    ] {
        assert_eq!(run(&format!("apply {line}")).text(), state, "{line}");
    }
}

#[test]
fn the_smallest_puzzles_work() {
    for (puzzle, states) in [
        ("burnt-pancake:1", 2),
        ("lrx:2", 2),
        ("necklace:1", 1),
        ("rings:2", 2),
        ("globe:1x2", 2),
        ("matrix:1", 1),
        ("graph:2", 1),
        ("hanoi:5,2", 2),
        ("queens:1", 1),
        ("queens:2", 4),
        ("queens:3", 8),
    ] {
        assert_eq!(whole(puzzle).0, states, "{puzzle}");
    }
}

#[test]
fn bad_arguments_are_refused_with_what_was_expected() {
    for (puzzle, message) in [
        ("cube:1", "from 2 to 105, found `1`"),
        ("cube", "found nothing"),
        ("skewb:3", "expected no arguments"),
        ("topspin:5,6", "for K, expected a number from 2 to 5"),
        ("rings:6,6", "for K, expected a number from 1 to 5"),
        ("globe:2x5", "must be even"),
        ("hanoi:5", "for PEGS"),
        ("hanoi:65,4", "for DISCS, expected a number from 1 to 64"),
    ] {
        run(&format!("bfs {puzzle}")).fails(2, message);
    }
    run("apply hanoi:3,3 'CA CA'").fails(2, "illegal");
}
