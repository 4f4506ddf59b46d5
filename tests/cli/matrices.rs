//! Definitions whose moves are matrices.

use itertools::Itertools;

use crate::{counts, piped};

fn shears(modulus: u32) -> String {
    let moves = "A = { matrix = [[1, 1], [0, 1]] }\nB = { matrix = [[1, 0], [1, 1]] }";
    format!("modulus = {modulus}\n[moves]\n{moves}\n")
}

const HEISENBERG: &str = "modulus = 37\n[moves]\n\
    X = { matrix = [[1, 1, 0], [0, 1, 0], [0, 0, 1]] }\n\
    Y = { matrix = [[1, 0, 0], [0, 1, 1], [0, 0, 1]] }\n";

#[test]
fn info_has_the_order_and_the_symmetries() {
    let info = piped(shears(1009), "info - --json").object();
    assert_eq!(info["group_order"], (1009u64.pow(3) - 1009).to_string());
    assert_eq!((&info["symmetries"], &info["inversion"]), (&"4".into(), &true.into()));
    let directed = piped(shears(1009), "info - --json --metric directed").object();
    assert_eq!((&directed["symmetries"], directed["inversion"].is_null()), (&"2".into(), true));
}

#[test]
fn every_way_of_searching_gives_the_layers_of_the_plain_frontier() {
    for (definition, order) in [(&*shears(37), 50_616), (&shears(24), 9216), (HEISENBERG, 50_653)] {
        for shape in ["", "--metric directed"] {
            let layers = |options: &str| {
                counts(
                    &piped(definition, &format!("bfs - --json {shape} {options}")).object()["layers"],
                )
            };
            let plain = layers("--method frontier --symmetry off");
            assert_eq!(plain.iter().sum::<u64>(), order);
            for options in ["", "--method ranks --symmetry off", "--method ranks --classes"] {
                assert_eq!(layers(options), plain, "{options}");
            }
        }
    }
}

#[test]
fn classes_may_hold_inverses() {
    let growth = piped(shears(101), "bfs - --json --depth 3 --classes=inverse").object();
    // Of the twelve products of two shears, the classes are those of AA, AB and AB'.
    assert_eq!(counts(&growth["layers"])[..3], [1, 4, 12]);
    assert_eq!(counts(&growth["classes"])[..3], [1, 1, 3]);
    assert_eq!(growth["layers"], piped(shears(101), "bfs - --json --depth 3").object()["layers"]);
    piped(shears(101), "bfs - --classes=inverse --metric directed").fails(2, "inverses");
}

#[test]
fn a_scramble_is_solved_and_a_stranger_refused() {
    let state = piped(shears(101), "scramble - --seed 1").text().to_owned();
    let answer =
        piped(shears(101), &format!("solve - --optimal --json --state '{state}'")).object();
    let moves = answer["moves"].as_array().unwrap().iter().map(|m| m.as_str().unwrap()).join(" ");
    assert_eq!(
        piped(shears(101), &format!("apply - \"{moves}\" --state '{state}'")).text(),
        "1 0 / 0 1"
    );
    assert_eq!(piped(shears(7), "apply - \"A B'\"").text(), "0 1 / 6 1");
    assert_eq!(piped(shears(7), "solve - --state '2 0 / 0 1'").status, 1);
    piped(shears(7), "solve - --state '1 1 / 1 1'").fails(2, "no inverse");
}

#[test]
fn a_fault_is_placed_on_its_line() {
    let faults = [
        ("1", "[[1]]", "line 1: expected a modulus from 2"),
        ("6", "[[2, 0], [0, 1]]", "line 4: the matrix has no inverse"),
        ("6", "[[1, 0], [0]]", "line 4: expected 2 entries in each row, found 1"),
        ("6", "[[1]]", "line 4: expected 2 rows, as the first move has, found 1"),
        ("6", "[[1.5, 0], [0, 1]]", "line 4: invalid type"),
    ];
    for (modulus, matrix, message) in faults {
        let moves = format!("A = {{ matrix = [[1, 1], [0, 1]] }}\nB = {{ matrix = {matrix} }}");
        piped(format!("modulus = {modulus}\n[moves]\n{moves}"), "info -").fails(2, message);
    }
}
