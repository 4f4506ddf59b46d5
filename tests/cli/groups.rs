use serde_json::Value;

use crate::{piped, run};

fn info(puzzle: &str) -> Value {
    run(&format!("info {puzzle} --json")).object()
}

#[test]
fn orders_and_state_counts_are_as_published() {
    // OEIS A075152; on the 4x4x4 each state can be held in 24 ways.
    assert_eq!(info("cube:2")["states"], "3674160");
    assert_eq!(info("cube:3")["group_order"], "43252003274489856000");
    assert_eq!(info("cube:4")["states"], "177628724197557644876978255387965784064000000000");
    // OEIS A080629 sums to the corners' count.
    assert_eq!(info("cube:3 --only CORNERS")["group_order"], "88179840");
    assert_eq!(info("cube:3 --moves U,R")["states"], "73483200");
}

#[test]
fn reshaping_the_goal_divides_the_states_and_keeps_the_group() {
    let cross = info("cube:3 --only edges --same UF,UR,UB,ul,RF,FL,BR,edges:BL --ignore-twist UF");
    assert_eq!(
        (&cross["group_order"], &cross["states"]),
        (&"980995276800".into(), &"190080".into())
    );
    assert_eq!(info("cube:2 --ignore-twist corners")["states"], "5040");
    assert_eq!(info("pancake:5 --same 1,2 --same pieces:2,3")["states"], "20");
    run("info cube:3 --same UF,UFR").fails(2, "--same: identical pieces must be of one set");
    run("info cube:3 --only wings").fails(2, "--only: no piece set is called `wings`");
    run("info sliding:3 --only tiles").fails(2, "no piece sets");
}

#[test]
fn an_unreachable_state_is_refused_with_the_reason() {
    let solved = run("apply cube:3 ''").text().to_owned();
    let (corners, edges) = solved.split_once(" / ").unwrap();
    let refused = |corners: &str, edges: &str, why| {
        run(&format!("solve cube:3 --state '{corners} / {edges}'")).fails(1, why);
    };
    refused(&corners.replacen('1', "1+1", 1), edges, "this total twist of corners");
    refused(corners, &edges.replacen("1 2", "2 1", 1), "parity of corners and parity of edges");
    refused(corners, &edges.replacen("1 2", "2 2", 1), "no piece to match the `2` in slot");
    run("solve cube:3 --moves U,R --scramble L").fails(1, "no move changes slot");
    run("solve necklace:5 --state '1 3 5 2 4'").fails(1, "cannot be reached");
}

#[test]
fn a_fully_labelled_state_is_solved_against_identical_pieces() {
    let state = run("apply cube:3 \"F R U'\"").text().to_owned();
    let edges = format!("solve cube:3 --only edges --same edges --state '{state}' --optimal");
    assert_eq!(run(&edges).text().split(' ').count(), 3);
    assert_eq!(run("solve pancake:4 --goal aabb --state 3412 --optimal").text(), "P4");
}

#[test]
fn scrambles_are_reachable_and_follow_their_seed() {
    let states = run("scramble pyraminx -n 5 --seed 7");
    assert_eq!(states.text(), run("scramble pyraminx -n 5 --seed 7").text());
    assert_ne!(states.text(), run("scramble pyraminx -n 5 --seed 8").text());
    assert_eq!(
        piped(states.text(), "solve pyraminx --states - --optimal --json").objects(0).len(),
        5
    );
    run("scramble sliding:3 --moves U").fails(2, "uniformly");
}

#[test]
fn a_trivial_group_has_one_state() {
    let idle = "goal = \"a b\"\n[moves]\nI = \"()\"\n";
    assert_eq!(piped(idle, "info - --json").object()["states"], "1");
    assert_eq!(piped(idle, "bfs - --json").object()["diameter"], 0);
    assert_eq!(piped(idle, "scramble -").text(), "a b");
    piped(idle, "solve - --state ba").fails(1, "no move changes slot 1");
}
