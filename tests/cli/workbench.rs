//! Steps, algorithms and scrambles.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{counts, piped, run};

fn moves(object: &Value) -> String {
    object["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).join(" ")
}

/// The numbers are those of Jaap Scherphuis's page on Thistlethwaite's algorithm.
#[test]
fn thistlethwaites_steps_have_their_sizes_and_depths() {
    let chain = ["U,D,R,L,F,B", "U,D,R,L,F2,B2", "U,D,R2,L2,F2,B2", "U2,D2,R2,L2,F2,B2"];
    let steps = [("2048", 7), ("1082565", 10), ("29400", 13)];
    for ((moves, until), (states, depth)) in chain.iter().tuple_windows().zip(steps) {
        let step = format!("cube:3 --moves {moves} --until {until} --json");
        let growth = run(&format!("bfs {step}")).object();
        assert_eq!((&growth["total"], &growth["diameter"]), (&json!(states), &json!(depth)));
        assert_eq!(run(&format!("info {step}")).object()["states"], states);
    }
}

#[test]
fn a_step_ends_where_the_next_can_begin() {
    let halves = "U2,D2,R2,L2,F2,B2";
    let scramble = "U R2 D' F2 U L2 U' B2 D R2 U";
    let step = format!("solve cube:3 --moves U,D,R2,L2,F2,B2 --until {halves} --json");
    let answer = moves(&run(&format!("{step} --scramble \"{scramble}\"")).object());
    let rest =
        format!("solve cube:3 --moves {halves} --scramble \"{scramble} {answer}\" --optimal");
    assert!(run(&rest).text().split(' ').all(|name| name.ends_with('2')));

    let swapped = "2 1 3 4 5 6 7 8 / 1 2 3 4 5 6 7 8 9 10 11 12 / U R F D L B";
    run(&format!("solve cube:3 --until U,D,R2,L2,F2,B2 --state '{swapped}'")).fails(1, "parity");
    run("bfs lrx:4 --goal aabc --until L").fails(2, "--until: with these identical pieces");
    run("bfs hanoi:3,3 --until AB").fails(2, "--until: only a permutation puzzle");
}

#[test]
fn a_step_reads_a_state_in_the_labels_and_twists_of_its_goal() {
    let solve = |line: String| run(&format!("solve {line} --optimal")).text().to_owned();
    for step in ["--pieces pieces:1", "--same pieces:1,pieces:2", "--until P2"] {
        assert_eq!(solve(format!("pancake:4 --goal 4321 {step} --state 4321")), "", "{step}");
        assert_eq!(solve(format!("pancake:4 --goal 4321 {step} --state 1234")), "P4", "{step}");
        assert_eq!(solve(format!("pancake:4 --goal abcd {step} --state dcba")), "P4", "{step}");
    }
    let burnt = "burnt-pancake:3 --goal '1+1 2+1 3+1' --until P1 --state";
    assert_eq!(solve(format!("{burnt} '1 2+1 3+1'")), "");
    assert_eq!(solve(format!("{burnt} '3 2 1'")), "P3");
}

#[test]
fn a_step_of_cosets_is_solved_however_it_is_held() {
    let halves = "--until U2,D2,R2,L2,F2,B2";
    for how in ["--optimal", "--effort 0"] {
        let length =
            |line: &str| run(&format!("solve {line} {how} --json")).object()["length"].clone();
        assert_eq!(length("cube:3 --until U,R --any-rotation --scramble y"), 0);
        assert_eq!(length("cube:2 --until U2,R2,F2 --any-rotation --scramble L"), 1);
        let answer =
            run(&format!("solve cube:3 {halves} --scramble \"Rw U\" {how} --json")).object();
        assert_eq!(answer["length"], 2);
        let whole = format!("Rw U {}", moves(&answer));
        run(&format!("solve cube:3 --moves U2,D2,R2,L2,F2,B2 --scramble \"{whole}\" --optimal"))
            .text();
    }
    let turned = "cube:3 --only corners,edges --scramble \"y R\" --optimal --json";
    assert_eq!(run(&format!("solve {turned} {halves}")).object()["length"], 1);
}

#[test]
fn a_step_refuses_a_scramble_that_leaves_the_searched_group() {
    let swap = "R U R' U' R' F R2 U' R' U' R U R' F'";
    for cube in ["cube:2", "cube:3"] {
        for (scramble, how) in [swap.to_owned(), format!("{swap} x")].iter().zip(["--optimal", ""])
        {
            run(&format!("solve {cube} --moves R,U --until U --scramble \"{scramble}\" {how}"))
                .fails(1, "cannot be reached");
        }
    }
    let turned = "solve cube:3 --only corners,edges --until U,D,R2,L2,F2,B2 --scramble y --optimal";
    run(turned).fails(2, "held another way");
    assert_eq!(run(&format!("{turned} --any-rotation")).text(), "");
}

#[test]
fn a_step_may_start_with_a_free_move_that_is_not_searched() {
    let line = "solve lrx:5 --moves X --until X --free L --scramble L --optimal";
    assert_eq!(run(line).text(), "L'");
}

#[test]
fn each_goal_sees_a_scramble_with_its_own_pieces_merged() {
    let line =
        "solve lrx:4 --goal 1234 --goal 2134 --same pieces:1,pieces:3 --scramble X --optimal";
    assert_eq!(run(line).text(), "");
}

#[test]
fn the_cross_takes_at_most_eight_moves() {
    let layers = counts(&run("bfs cube:3 --pieces DF,DR,DB,DL --json").object()["layers"]);
    assert_eq!(layers, [1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]);
}

#[test]
fn a_search_may_start_from_several_goals() {
    let layers = |line: &str| counts(&run(&format!("bfs {line} --json")).object()["layers"]);
    assert_eq!(layers("cube:3 --any-rotation --depth 2"), [24, 24 * 18, 24 * 243]);
    assert_eq!(layers("hanoi:1,3 --goal A --goal B"), [2, 1]);
    run("bfs lrx:3 --goal 123 --goal 321 --classes").fails(2, "a single goal");
    run("bfs lrx:3 --any-rotation").fails(2, "--any-rotation: the puzzle has no rotations");
}

#[test]
fn a_sequence_is_described_in_the_puzzles_own_names() {
    let described = run("describe cube:3 \"[R U R', D]\" --json").object();
    assert_eq!((&described["order"], &described["moved"]), (&json!("3"), &json!(3)));
    assert!(described["cycles"].as_str().unwrap().starts_with("corners (UFR"));
    assert_eq!(run("describe lrx:3 'L X' --json").object()["cycles"], "(1 3)");
    assert_eq!(run("describe cube:3 \"R U2 D' B D'\" --json").object()["order"], "1260");
    run("describe hanoi:3,3 AB").fails(2, "no fixed permutations");
}

#[test]
fn the_cube_has_three_cycles_of_six_and_eight_moves() {
    let found = run("algs cube:3 --max-moved 3 --max-depth 8 --json").objects(0);
    let shortest =
        |set: &str| found.iter().find(|own| own["cycles"].as_str().unwrap().starts_with(set));
    assert_eq!(["edges", "corners"].map(|set| &shortest(set).unwrap()["length"]), [6, 8]);
    let text = run("algs torus:5 --max-moved 3 -n 1").text().to_owned();
    assert!(text.starts_with('['), "{text}");
    assert_eq!(run(&format!("describe torus:5 \"{text}\" --json")).object()["moved"], 3);
}

#[test]
fn a_scramble_makes_its_state() {
    for (puzzle, how, least) in [
        ("cube:2", "--as-moves --min-length 10", 10),
        ("sliding:2x3", "--as-moves --min-length 18", 18),
        ("hanoi:4,3", "--walk 25", 25),
    ] {
        for own in run(&format!("scramble {puzzle} {how} -n 4 --seed 1 --json")).objects(0) {
            assert_eq!(run(&format!("apply {puzzle} \"{}\"", moves(&own))).text(), own["state"]);
            assert!(own["moves"].as_array().unwrap().len() >= least);
        }
    }
    run("scramble pancake:3 --as-moves --min-length 4").fails(2, "--min-length: none of");
}

#[test]
fn a_scramble_runs_the_way_that_the_moves_do() {
    let ring = "metric = 'directed'\n[moves]\nA = '(1 2 3 4 5)'\nB = '(1 2 3)'";
    for own in piped(ring, "scramble - --as-moves -n 10 --seed 1 --json").objects(0) {
        assert!(moves(&own).split_whitespace().all(|name| name == "A" || name == "B"), "{own}");
        assert_eq!(piped(ring, &format!("apply - \"{}\"", moves(&own))).text(), own["state"]);
    }
    let shear = "metric = 'directed'\nmodulus = 5\nmoves.A.matrix = [[1, 1], [0, 1]]";
    piped(shear, "scramble - --as-moves").fails(2, "take a random walk");
}

#[test]
fn a_listing_has_each_sequence_once_and_names_its_record() {
    let line = "solve cube:3 --moves M,U --scrambles - --optimal --free U --all";
    let listed = piped("\nM2 U M2 U2 M2 U M2\n", line).text().to_owned();
    let cores = listed.lines().map(|line| {
        let moves = line.strip_suffix("  # line 2").unwrap();
        moves[moves.find('M').unwrap()..moves.rfind('M').unwrap()].to_owned()
    });
    assert!(cores.collect_vec().iter().all_unique(), "{listed}");
}

/// A corner and an edge are one block, which has 24 places and leaves the rest nearly free.
#[test]
fn a_bandaged_cube_is_counted_scrambled_and_solved() {
    let cube =
        format!("{}\n[[bandages]]\ncorners = '1'\nedges = '1'", run("convert cube:3").text());
    let states = piped(&*cube, "info - --json").object()["states"].clone();
    assert_eq!(states, (43_252_003_274_489_856_000u128 / 24).to_string());
    let state = piped(&*cube, "scramble - --seed 1").text().to_owned();
    let answer = piped(&*cube, &format!("solve - --state '{state}' --effort 0")).text().to_owned();
    let end = piped(&*cube, &format!("apply - \"{answer}\" --state '{state}'"));
    assert_eq!(end.text(), run("apply cube:3 ''").text());
    let torn = run("apply cube:3 R").text().to_owned();
    piped(&*cube, &format!("solve - --state '{torn}'")).fails(1, "no legal moves reach this shape");
}

#[test]
fn each_of_two_symmetric_orbits_gets_its_algorithm() {
    let twins = "size = 10\n[moves]\nA = '(1 2 3)'\nB = '(3 4 5)'\nC = '(6 7 8)'\nD = '(8 9 10)'\n";
    let listed = |options: &str| {
        let found = piped(twins, &format!("algs - --max-moved 3 --json {options}")).objects(0);
        found.iter().filter(|one| one["length"] == 1).count()
    };
    assert_eq!([listed(""), listed("-n 10")], [2, 1]);
}

#[test]
fn a_walk_merges_no_moves_across_one_that_commutes() {
    let walk = run("scramble cube:3 --walk 2000 --seed 1");
    let faces = walk.text().split(' ').map(|m| "UDRLFB".find(&m[..1]).unwrap());
    assert!(faces.tuple_windows().all(|(a, b, c)| a != b && (a != c || a / 2 != b / 2)));
}
