//! CayleyPy's JSON, and its paths.

use crate::{counts, piped};

const RING: &str = r#"{"central_state": [0, 1, 2, 3], "generators": {
    "l": [1, 2, 3, 0],
    "-l": [3, 0, 1, 2],
    "x": [1, 0, 2, 3]}}"#;

#[test]
fn it_is_searched_with_each_move_once() {
    assert_eq!(counts(&piped(RING, "bfs - --json").object()["layers"]), [1, 3, 5, 6, 5, 3, 1]);
    assert_eq!(piped(RING, "solve - --state 1,2,3,0").text(), "-l");
}

#[test]
fn a_path_is_names_joined_by_dots() {
    assert_eq!(piped(RING, "apply - l.x.-l").text(), "0 2 1 3");
    assert_eq!(piped(RING, "apply - -l.x --json").object()["state"], "0 3 1 2");
    assert_eq!(piped(RING, "solve - --scramble -l.-l.-l").text(), "-l");
}

#[test]
fn a_fault_is_placed_on_its_line() {
    let faults = [
        ("[1, 0, 2, 3]", "[1, 0, 2]", "line 4: expected 4 pieces"),
        (
            "[3, 0, 1, 2]",
            "[3, 0, 1, 1]",
            "line 3: expected each piece of pieces once, found 1 twice",
        ),
        ("\"x\"", "\"l\"", "line 4: `l` is defined twice"),
        ("central_state", "centre", "missing field `central_state`"),
    ];
    for (right, wrong, message) in faults {
        piped(RING.replace(right, wrong), "info -").fails(2, message);
    }
}
