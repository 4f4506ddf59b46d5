//! Each command works, or refuses with a reason, on each plugin.

use orbitry::plugins::Registry;

use crate::{piped, quoted, run};

const PUZZLES: &str = "torus:2x3 sudoku:2x2 field:3 queens:5 cube:2 pyraminx skewb megaminx \
    pancake:5 burnt-pancake:3 lrx:5 topspin:6,3 rings:4,2 globe:2x4 sliding:2x3 hanoi:3,3 \
    matrix:2x3 graph:4 necklace:6";

#[test]
fn the_list_here_has_every_plugin() {
    let names = PUZZLES.split(' ').filter_map(|puzzle| puzzle.split(':').next());
    assert!(names.eq(Registry::builtin().plugins().map(|plugin| plugin.about().name)));
}

#[test]
fn every_command_works_or_refuses_on_every_plugin() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, html] = ["a.svg", "a.html"].map(|name| quoted(&folder.path().join(name)));
    for puzzle in PUZZLES.split(' ') {
        let report = run(&format!("bfs {puzzle} --depth 2 --antipodes 1 --json")).object();
        let far = &report["antipodes"][0];
        let goal = run(&format!("apply {puzzle} ''"));
        let state = far["state"].as_str().unwrap();
        let goal = goal.text();
        let names = far["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let word = names.collect::<Vec<_>>().join(" ");
        for line in [
            format!("info {puzzle}"),
            format!("symmetries {puzzle}"),
            format!("bfs {puzzle} --depth 2 --classes --plot {svg}"),
            format!("graph {puzzle} --depth 1 --classes"),
            format!("solve {puzzle} --state '{state}' --effort 0 --html {html}"),
            format!("solve {puzzle} --scramble \"{word}\" --optimal --all"),
            format!("scramble {puzzle}"),
        ] {
            assert_eq!(run(&line).status, 0, "{line}");
        }
        for line in [
            format!("shorten {puzzle} \"{word}\" --effort 0"),
            format!("canon {puzzle} --witness"),
            format!("canon {puzzle} --under symmetries"),
            format!("equiv {puzzle} '{state}' '{goal}'"),
            format!("count {puzzle}"),
            format!("count {puzzle} --colours 2 --swap-colours"),
            format!("enumerate {puzzle} --colours 1"),
            format!("enumerate {puzzle} --colours 1 --form fast"),
            format!("canon {puzzle} --swap-colours --form fast"),
            format!("maximise {puzzle} --html {html}"),
            format!("convert {puzzle}"),
            format!("tables {puzzle} --memory 4M"),
        ] {
            let ran = piped(state, &line);
            let refused = [2, 3].contains(&ran.status) && ran.err.starts_with("orbitry: ");
            assert!(ran.status == 0 || refused, "{line}: {}", ran.err);
        }
    }
}
