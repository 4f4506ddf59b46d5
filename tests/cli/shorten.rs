use crate::{piped, run};

fn shortened(puzzle: &str, sequence: &str) -> String {
    let short = run(&format!("shorten {puzzle} \"{sequence}\" --effort 0")).text().to_owned();
    let [before, after] = [sequence, &short].map(|word| run(&format!("apply {puzzle} \"{word}\"")));
    assert_eq!(before.text(), after.text());
    short
}

#[test]
fn powers_merge_across_moves_that_commute() {
    assert_eq!(shortened("cube:3", "R L R U D U' D'"), "R2 L");
    assert_eq!(shortened("cube:3 --metric step", "R L R R"), "R' L");
    assert_eq!(shortened("torus:40 --metric step", "R1^20 R2 R1^18"), "R1' R1' R2");
    let answer = piped("(R U R' U')5", "shorten cube:3 - --json").object();
    assert_eq!(answer, serde_json::json!({ "moves": ["U", "R", "U'", "R'"], "length": 4 }));
}

#[test]
fn moves_that_are_not_searched_are_rewritten() {
    assert_eq!(shortened("cube:3", "x U x'"), "F");
    assert_eq!(shortened("cube:3 --metric directed", "R'"), "R R R");
    assert_eq!(shortened("cube:3 --moves U,R2", "R R U"), "R2 U");
    assert!(!shortened("pancake:6 --moves P4,P5,P6", "P2").contains("P2"));
}

#[test]
fn what_cannot_be_shortened_is_refused_with_the_reason() {
    run("shorten cube:3 --moves U,R F").fails(2, "no sequence of the searched moves");
    run("shorten sliding:3x3 'U L'").fails(2, "states and moves of its own");
}
