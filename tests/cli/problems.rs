//! Placement problems in files, and their proofs.

use std::fs;

use crate::{piped, quoted, run};

const KNIGHTS: &str = "[problem]\nboard = [5, 5]\nsteps = [[1, 2]]\n";
const TORUS: &str = "[problem]\nboard = [8, 8]\nrays = [[0, 1], [1, 1]]\nwrap = true\n";

#[test]
fn a_proof_holds_for_its_own_problem_and_no_looser_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let proof = quoted(&path);
    for (problem, most) in [(KNIGHTS, 13), (TORUS, 6)] {
        let best = piped(problem, &format!("maximise - --proof {proof} --json")).object();
        assert_eq!([&best["value"], &best["bound"]], [most; 2]);
        assert_eq!(best["state"].as_str().unwrap().matches('x').count(), most);
        let verify = format!("maximise - --verify {proof} --json");
        assert_eq!(piped(problem, &verify).object()["correct"], true);
        let wrong = piped("[problem]\nboard = [8, 8]", &verify).objects(1);
        assert!(wrong[0]["detail"].as_str().unwrap().contains("proof: line "), "{wrong:?}");
    }
    let whole = fs::read_to_string(&path).unwrap();
    fs::write(&path, whole.lines().take(40).collect::<Vec<_>>().join("\n")).unwrap();
    assert!(piped(TORUS, &format!("maximise - --verify {proof}")).out.contains("ends before"));
}

#[test]
fn the_stored_proof_still_holds() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/torus-queens.proof");
    let verdict = piped(TORUS, &format!("maximise - --verify {}", quoted(stored.as_ref())));
    assert_eq!(verdict.text(), "right: the most is 6");
}

#[test]
fn a_limit_gives_the_best_so_far_and_a_proof_of_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let proof = quoted(&folder.path().join("proof"));
    let best = piped(TORUS, &format!("maximise - --proof {proof} --time 0 --json")).objects(3);
    assert_eq!(best[0]["optimal"], false);
    let verdict = piped(TORUS, &format!("maximise - --verify {proof}"));
    assert!(verdict.status == 1 && verdict.out.contains("proves only"), "{}", verdict.out);
}

#[test]
fn a_proof_does_not_replace_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("knights.toml");
    fs::write(&path, KNIGHTS).unwrap();
    run(&format!("maximise queens:4 --proof {}", quoted(&path))).fails(2, "expected a new file");
    assert_eq!(fs::read_to_string(path).unwrap(), KNIGHTS);
}

#[test]
fn the_plugins_prove_their_constructions_past_the_size_of_a_search() {
    assert_eq!(run("maximise field:70x90 --json").object()["bound"], 316);
    let field = "[problem]\nboard = [70, 90]\nrays = [[-1, 0]]\nfacing = true";
    piped(field, "maximise -").fails(3, "out of reach");
    run("maximise cube:2").fails(2, "not a placement problem");
}

#[test]
fn placements_have_forms_under_the_isometries_that_keep_the_rules() {
    let corner = "[problem]\nboard = [2, 2]\nforbid = [[1]]";
    assert_eq!(piped(corner, "equiv - .x/.. ../x.").text(), "F");
    piped(corner, "equiv - .x/.. ../.x").fails(1, "");
}

#[test]
fn bad_problems_are_refused_on_their_line() {
    for (keys, message) in [
        ("board = [8]", "line 2: expected [rows, columns]"),
        ("board = [0, 8]", "line 2: a board has from 1 to 1000 rows"),
        ("board = [8, 8]\nsteps = [1, 2]", "line 3: expected a list of offsets"),
        ("board = [8, 8]\nrays = [[1, 2, 3]]", "line 3: expected a list of offsets"),
        (
            "board = [8, 8]\nforbid = [[1],\n[65]]",
            "line 4: expected a cell from 1 to 64, found `65`",
        ),
        ("board = [8, 8]\nforbid = [[]]", "line 3: expected a cell"),
        ("board = [8, 8]\nstep = [[1, 2]]", "line 3: unknown field `step`"),
        ("wrap = true", "missing field `board`"),
    ] {
        piped(format!("[problem]\n{keys}"), "maximise -").fails(2, message);
    }
}

#[test]
fn rows_of_another_length_are_refused() {
    let board = "[problem]\nboard = [2, 3]";
    assert_eq!(piped(board, "apply - '' --state xxx...").text(), "xxx/...");
    piped(board, "apply - '' --state xx/x./..").fails(2, "expected rows of 3, found one of 2");
}

#[test]
fn a_page_shows_the_best_placement_when_the_time_is_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("best.html");
    let page = quoted(&path);
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    for proof in [&page, &quoted(&folder.path().join("inner/../best.html"))] {
        let both = format!("maximise - --proof {proof} --html {page}");
        piped(TORUS, &both).fails(2, "file of its own");
    }
    assert_eq!(piped(TORUS, &format!("maximise - --time 0 --html {page}")).status, 3);
    assert!(path.exists());
}
