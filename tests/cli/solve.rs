use itertools::Itertools;

use crate::{piped, run};

#[test]
fn the_hardest_eight_puzzle_takes_31_moves() {
    // Reinefeld, "Complete solution of the eight-puzzle", 1993.
    let answer = run("solve sliding:3x3 --state 867/254/301 --optimal --json").object();
    assert_eq!((answer["length"].as_u64(), answer["optimal"].as_bool()), (Some(31), Some(true)));
}

#[test]
fn a_distant_state_gets_the_same_first_solution_on_every_run() {
    let state = "--state '0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1'";
    let [one, other] =
        [1, 2].map(|n| run(&format!("solve sliding:4x4 {state} --effort 0 --threads {n}")));
    assert_eq!(one.text(), other.text());
    let end = run(&format!("apply sliding:4x4 {state} \"{}\"", one.text()));
    assert_eq!(end.text(), "1 2 3 4 / 5 6 7 8 / 9 10 11 12 / 13 14 15 0");
}

#[test]
fn a_batch_answers_what_it_can_and_stays_aligned() {
    let states = "# three boards\n1 2 0 3\n\n2 1 3 0\n1 2 3\n1 0 3 2\n";
    let text = piped(states, "solve sliding:2x2 --states -");
    text.fails(2, "standard input: line 5: expected 4 tiles");
    assert_eq!(text.out, "R\n!\n!\nD\n");
    let objects = piped(states, "solve sliding:2x2 --states - --json").objects(2);
    assert_eq!(objects.iter().map(|o| o["line"].as_u64().unwrap()).collect_vec(), [2, 4, 5, 6]);
    assert!(objects[1]["error"].as_str().unwrap().contains("parity"));
}

#[test]
fn each_way_of_failing_has_its_status() {
    run("solve pancake:5 --moves P2 --scramble P5").fails(1, "cannot be reached");
    run("solve sliding:2x2 --scramble 'U U'").fails(2, "move 2 of the sequence, U, is illegal");
    run("solve pancake:5 --scramble P2 --optimal --effort 1").fails(2, "cannot be used with");
    run("solve pancake:9 --scramble 'P9 P4 P7' --optimal --time 0").fails(3, "time limit");
}

#[test]
fn wildcards_leave_slots_wrong_or_are_refused() {
    let answer = run("solve pancake:6 --scramble P2 --wildcards 2 --effort 0 --json").object();
    assert_eq!(answer["length"], 0);
    assert_eq!(run("solve pancake:6 --scramble P2 --wildcards 1 --effort 0").text(), "P2");
    let odd = "solve torus:3 --state 312546789 --effort 0 --wildcards";
    assert_eq!(run(&format!("{odd} 2")).text(), "R1'");
    run(&format!("{odd} 1")).fails(1, "the wildcards are too few");
    run("solve pancake:6 --scramble P2 --wildcards 2 --optimal").fails(2, "cannot be used with");
    run("solve sliding:3x3 --scramble U --wildcards 2").fails(2, "wildcards need");
}

#[test]
fn an_empty_batch_is_warned_of() {
    let empty = piped("# nothing yet\n", "solve pancake:5 --states -");
    assert_eq!(empty.text(), "");
    assert_eq!(empty.err, "orbitry: warning: standard input holds no records\n");
}

#[test]
fn a_middling_group_is_solved_in_phases_whose_tables_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let cache = format!("--cache-dir {:?} --memory 48M --threads 2 --json", folder.path());
    let state = run("scramble cube:3 --seed 1");
    let line = format!("solve cube:3 --state '{}' --effort 600 --target 24 {cache}", state.text());
    assert!(run(&line).object()["length"].as_u64().unwrap() <= 24);
    assert_eq!(run(&format!("tables --list {cache}")).objects(0).len(), 2);
}

#[test]
fn phases_serve_pairings_identical_pieces_and_every_metric() {
    for (puzzle, target) in [
        // Its last subgroups keep the halves of each edge together.
        ("cube:4 --moves U,D,R2,L2,F2,B2,Uw2,Rw2,Fw2", 34),
        ("cube:3 --metric step --same UF,UR,UB,UL --ignore-twist corners", 28),
        ("torus:4 --metric directed", 40),
    ] {
        let states = run(&format!("scramble {puzzle} -n 3 --seed 1"));
        let solve =
            format!("solve {puzzle} --states - --effort 600 --target {target} --memory 48M --json");
        let answers = piped(states.text(), &solve).objects(0);
        assert!(
            answers.iter().filter(|own| own["length"].as_u64().unwrap() <= target).count() == 3
        );
    }
}

#[test]
fn an_optimal_search_tells_its_nodes_and_lookups() {
    let told = run("solve cube:3 --optimal --stats --scramble \"R U2 F' L D B2 R' U F2 D' L2\"");
    assert!(
        told.err.lines().any(|line| line.starts_with("length 11: ") && line.ends_with("a node"))
    );
}

#[test]
fn no_answer_is_longer_than_its_scramble() {
    let eight = "R U' 2F L2 D 2R' B U2";
    for line in ["cube:5", "cube:5 --effort 0"].map(|how| format!("solve {how} --json")) {
        let single = run(&format!("{line} --scramble \"{eight}\"")).object();
        let listed = piped(eight, &format!("{line} --scrambles -")).object();
        assert!([single, listed].iter().all(|answer| answer["length"].as_u64().unwrap() <= 8));
    }
}

#[test]
fn models_that_no_search_could_solve_get_an_answer() {
    for puzzle in ["sliding:10x10", "sliding:2x30", "hanoi:24,4"] {
        let state = run(&format!("scramble {puzzle} --seed 1"));
        let state = format!("--state '{}'", state.text());
        let moves = run(&format!("solve {puzzle} {state} --effort 0"));
        let end = run(&format!("apply {puzzle} '{}' {state}", moves.text()));
        assert_eq!(end.text(), run(&format!("apply {puzzle} ''")).text());
    }
}

#[test]
fn a_big_cube_is_solved_by_bargains_and_in_little_memory() {
    let solved = |cube: &str, options: &str| {
        let state = run(&format!("scramble {cube} --seed 1"));
        piped(state.text(), &format!("solve {cube} --states - --effort 0 --json {options}"))
            .object()
    };
    // One orbit without a short commutator would add a thousand.
    assert!(solved("cube:13", "--metric step")["length"].as_u64().unwrap() < 1500);
    assert_eq!(solved("cube:7", "--memory 32M")["optimal"], false);
}
