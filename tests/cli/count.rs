//! `count` and `enumerate`, against published counts.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::{piped, run};

fn count(arguments: &str) -> [String; 2] {
    let object = run(&format!("count {arguments} --json")).object();
    ["total", "classes"].map(|key| object[key].as_str().unwrap().to_owned())
}

#[test]
fn colourings_have_their_published_counts() {
    for (arguments, classes) in [
        // OEIS A000088, A008406 and A004102.
        ("graph:7 --colours 2", "1044"),
        ("graph:12 --colours 2", "165091172592"),
        ("graph:8 --colours 2 --content 14,14", "1646"),
        ("graph:5 --colours 3", "792"),
        // OEIS A002724 and A028657.
        ("matrix:5x5 --colours 2", "5624"),
        ("matrix:10x10 --colours 2", "105735224248507784"),
        ("matrix:3x8 --colours 2", "1324"),
        // OEIS A000031 and A003239.
        ("necklace:20 --colours 2", "52488"),
        ("necklace:20 --colours 2 --content 10,10", "9252"),
        // OEIS A007869, A000013 and A002076.
        ("graph:8 --colours 2 --swap-colours", "6178"),
        ("necklace:12 --colours 2 --swap-colours", "180"),
        ("necklace:8 --colours 3 --swap-colours", "146"),
        // A multiset of colours on each orbit: 9 on the corners, and 13 on the edges.
        ("cube:3 --only corners,edges --colours 2", "117"),
        ("torus:30 --colours 3 --content 300,300,300", "1"),
    ] {
        assert_eq!(count(arguments)[1], classes, "{arguments}");
    }
    assert_eq!(run("count necklace:8 --colours 2 --content 3,5").text(), "total    56\nclasses  7");
}

#[test]
fn slots_that_nothing_moves_count_too() {
    assert_eq!(count("pancake:5 --moves P2 --colours 2"), ["32", "24"]);
    assert_eq!(count("burnt-pancake:3 --moves P1 --colours 2"), ["8", "8"]);
}

/// Queens are OEIS A000170 and A002562. The grids are from Russell and Jarvis, "Mathematics of
/// Sudoku II". The field's come from a separate program.
#[test]
fn solutions_have_their_published_counts_and_are_listed() {
    for (puzzle, total, classes) in [
        ("queens:3", "0", 0),
        ("queens:8", "92", 12),
        ("queens:10", "724", 92),
        ("field:3x4", "288", 86),
        ("sudoku:2x2", "288", 2),
        ("sudoku:2x3", "28200960", 49),
    ] {
        assert_eq!(count(puzzle), [total, &classes.to_string()], "{puzzle}");
        let list = run(&format!("enumerate {puzzle}"));
        assert_eq!(
            (list.text().lines().count(), list.text().lines().unique().count()),
            (classes, classes)
        );
    }
}

/// Its search meets dead ends nearly everywhere, so a poor estimate of the work would choose it.
#[test]
fn a_wide_tree_is_swept_and_not_searched() {
    assert_eq!(count("field:6 --time 60"), ["95488048", "11938799"]);
    assert_eq!(count("field:8 --time 60"), ["67637730636688", "8454718342139"]);
}

#[test]
fn lists_are_as_long_as_the_counts_and_read_back() {
    for arguments in [
        "graph:7 --colours 2",
        "matrix:4x5 --colours 2",
        "matrix:12x12 --colours 2 --content 140,4",
        "necklace:9 --colours 3",
        "necklace:7 --colours 9 --swap-colours",
        "cube:2 --colours 11 --content 0,0,0,0,0,0,0,0,2,3,3",
        "megaminx --colours 2",
    ] {
        let list = run(&format!("enumerate {arguments} --json")).objects(0);
        assert_eq!(list.len().to_string(), count(arguments)[1], "{arguments}");
        let fast = run(&format!("enumerate {arguments} --form fast"));
        assert_eq!(fast.text().lines().unique().count(), list.len(), "{arguments}");
        let puzzle = arguments.split(' ').next().unwrap();
        let state = &list[list.len() / 2]["state"];
        assert_eq!(
            run(&format!("apply {puzzle} '' --state {state} --json")).object()["state"],
            *state
        );
    }
    assert_eq!(run("enumerate matrix:2 --colours 2 --content 1,3").text(), "1 2 / 2 2");
}

#[test]
fn graphs_are_listed_and_read_as_graph6() {
    let graphs = run("enumerate graph:7 --colours 2 --form fast --graph6").out;
    let least = run("enumerate graph:7 --colours 2 --graph6").out;
    assert!(
        piped(&*graphs, "canon graph:7 --graph6")
            .text()
            .lines()
            .sorted()
            .eq(least.lines().sorted())
    );
    assert_eq!(piped(graphs, "canon graph:7 --swap-colours --unique").text().lines().count(), 522);
    assert_eq!(piped(">>graph6<<Ch\n0 0 1 1 0 1", "canon graph:4 --graph6").text(), "CL\nCL");
    run("equiv graph:4 Ch Cs").fails(1, "");
    piped("DQc", "canon graph:4").fails(2, "line 1: the graph6 of 4 vertices");
    piped("1 2 3", "canon graph:3 --graph6").fails(2, "only the labels");
    run("enumerate graph:4 --colours 3 --graph6").fails(2, "--graph6: a graph has two colours");
    run("canon necklace:6 --graph6").fails(2, "--graph6: only the states of `graph:N`");
}

#[test]
fn colours_are_exchanged_in_forms_and_witnesses() {
    let witness = piped("bcab", "canon necklace:4 --swap-colours --witness --json").object();
    assert_eq!((&witness["canonical"], &witness["stabiliser"]), (&"1 1 2 3".into(), &"1".into()));
    let moves = run("equiv necklace:5 aabab xyyxy --swap-colours");
    assert_eq!(
        run(&format!("apply necklace:5 \"{}\" --state aabab", moves.text())).text(),
        "b a a b a"
    );
    run("equiv necklace:5 aabab xxxyy --swap-colours").fails(1, "");
    run("canon cube:2 --swap-colours").fails(2, "--swap-colours: a piece that twists");
}

#[test]
fn a_definition_file_is_counted_as_its_plugin_is() {
    let definition = run("convert graph:20").out;
    let object = piped(definition, "count - --colours 2 --json").object();
    assert_eq!(object["classes"], "645490122795799841856164638490742749440");
}

#[test]
fn what_is_out_of_reach_is_refused() {
    for arguments in
        ["graph:150 --colours 2", "matrix:90 --colours 2", "field:40", "queens:30", "field:200"]
    {
        run(&format!("count {arguments}")).fails(3, "out of reach");
    }
    run("count field:4x1000 --memory 30M").fails(3, "memory limit");
    run("enumerate sudoku").fails(3, "out of reach");
    run("count graph:60 --colours 2 --time 0").fails(3, "time limit");
    run("enumerate graph:12 --colours 2 --time 0.1").fails(3, "time limit");
}

#[test]
fn questions_that_do_not_apply_are_errors() {
    for (arguments, message) in [
        ("cube:3", "--colours: this puzzle has no constraint"),
        ("hanoi:3,3", "neither a constraint"),
        ("sudoku --colours 2", "cannot colour"),
        ("queens:8 --moves T", "all of the moves"),
        ("graph:4 --colours 0", "--colours"),
        ("graph:4 --content 3,3", "--colours"),
        ("queens:4 --swap-colours", "--colours"),
        ("graph:4 --colours 3 --content 3,3", "each of 3 colours"),
        ("graph:4 --colours 2 --content 3,4", "adds up to 7, but there are 6 slots"),
    ] {
        run(&format!("count {arguments}")).fails(2, message);
        run(&format!("enumerate {arguments}")).fails(2, message);
    }
}

#[test]
fn a_closed_pipe_ends_a_list_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orbitry"));
    command.args(["enumerate", "necklace:60", "--colours", "2"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, ["1"; 60].join(" "));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
