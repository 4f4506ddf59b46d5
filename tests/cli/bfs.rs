use serde_json::json;

use crate::{counts, piped, run};

const RING: &str = "goal = \"a a b b c c\"\n[moves]\nA = \"(1 2)\"\nB = \"(1 2 3 4 5 6)\"\n";

#[test]
fn growth_is_as_published_on_any_number_of_threads() {
    // CayleyPy 0.2.0 growth tables.
    let pancake = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804];
    for threads in [1, 3] {
        let report = run(&format!("bfs pancake:9 --json --threads {threads}")).object();
        assert_eq!(counts(&report["layers"]), pancake);
        assert_eq!((&report["total"], &report["diameter"]), (&json!("362880"), &json!(10)));
    }
    // OEIS A089473.
    let report = run("bfs sliding:3x3 --json").object();
    assert_eq!(counts(&report["layers"])[26..], [14560, 6274, 3910, 760, 221, 2]);
}

#[test]
fn a_depth_limit_is_success_and_a_memory_limit_is_status_3() {
    let report = run("bfs sliding:4x4 --depth 5 --json").object();
    assert_eq!(counts(&report["layers"]), [1, 2, 4, 10, 24, 54]); // OEIS A089484
    assert_eq!((&report["complete"], &report["diameter"]), (&json!(false), &json!(null)));
    let capped = run("bfs pancake:20 --memory 16M --json");
    capped.fails(3, "memory");
    assert_eq!(counts(&capped.objects(3)[0]["layers"])[..3], [1, 19, 342]);
}

#[test]
fn a_definition_reads_the_same_however_it_is_spelt() {
    let clean = piped(RING, "bfs - --json").object();
    assert_eq!(clean["total"], "90");
    let spellings = [
        format!("\u{feff}{}", RING.replace('\n', " \r\n")),
        RING.replace("a a b b c c", "aab/bcc").replace("(1 2)", "(1,2)"),
        RING.replace("\"(1 2 3 4 5 6)\"", "{ from = [5, 0, 1, 2, 3, 4] }"),
        RING.replace("\"(1 2 3 4 5 6)\"", "{ to = [1, 2, 3, 4, 5, 0] }"),
    ];
    for text in spellings {
        assert_eq!(piped(text.as_str(), "bfs - --json").object(), clean);
        assert_eq!(piped(text, "apply - B").text(), "c a a b b c");
    }
}

#[test]
fn a_bad_definition_is_refused_with_its_line() {
    let with = |from, to| piped(RING.replace(from, to), "bfs -");
    with("(1 2)", "(1 2").fails(2, "line 3: expected `)`");
    with("(1 2)", "(1 7)").fails(2, "line 3: `A` names slot 7");
    with("goal", "gaol").fails(2, "line 1: unknown field `gaol`");
    run("bfs pancake:x").fails(2, "pancake:x: expected a number");
    run("bfs nothing").fails(2, "no such file or plugin");
    run("bfs pancake:5 --moves P9").fails(2, "--moves: unknown move `P9`");
}

#[test]
fn reshaping_changes_the_graph() {
    let total = |options| run(&format!("bfs {options} --json")).object()["total"].clone();
    assert_eq!(total("pancake:6 --moves P2,P3"), "6");
    assert_eq!(total("pancake:6 --goal aaabbb"), "20");
    assert_eq!(total("sliding:3x3 --moves U,L --metric directed"), "19");
}

#[test]
fn the_corners_are_searched_in_rows_reduced_by_symmetry() {
    let report = run("bfs cube:3 --only corners --antipodes 2 --json").object();
    assert_eq!(counts(&report["layers"])[9..], [45391616, 15139616, 64736]); // OEIS A080629
    assert!(report["plan"].as_str().unwrap().starts_with("rows of cosets, reduced by"));
    for antipode in report["antipodes"].as_array().unwrap() {
        let moves: Vec<String> = serde_json::from_value(antipode["moves"].clone()).unwrap();
        let state = run(&format!("apply cube:3 --only corners \"{}\"", moves.join(" ")));
        assert_eq!((moves.len(), Some(state.text())), (11, antipode["state"].as_str()));
    }
}

#[test]
fn the_cubes_classes_are_as_published() {
    // OEIS A080601 and A080638.
    let table = run("bfs cube:3 --depth 4 --classes --csv");
    assert_eq!(
        table.text(),
        "depth,states,classes\n0,1,1\n1,18,2\n2,243,9\n3,3240,75\n4,43239,934"
    );
    let report = run("bfs cube:3 --depth 5 --classes=inverse --json").object();
    assert_eq!(counts(&report["classes"]), [1, 2, 8, 48, 509, 6198]);
    assert_eq!(counts(&report["layers"])[5], 574908);
    run("bfs cube:4 --depth 1 --classes=inverse").fails(2, "distinct pieces");
}

#[test]
fn a_plugins_ranks_give_the_layers_of_its_keys() {
    for puzzle in ["sliding:2x4", "sliding:3 --goal 112233440", "hanoi:5,5"] {
        let [ranks, keys] = ["ranks", "frontier"]
            .map(|method| run(&format!("bfs {puzzle} --method {method} --json")).object());
        assert_eq!(ranks["layers"], keys["layers"]);
    }
}

#[test]
fn a_method_is_refused_with_the_reason() {
    run("bfs sliding:3x3 --method rows").fails(2, "does not apply");
    run("bfs pancake:16 --method rows --memory 64M").fails(2, "does not fit in memory");
    run("bfs pancake:13 --method ranks --memory 64M").fails(2, "does not fit in memory");
}

#[test]
fn only_a_graph_that_looks_the_same_from_every_state_has_its_diameter_printed() {
    assert!(run("bfs pancake:5").text().ends_with("complete, diameter 5"));
    // From the middle of a path of three states, each end is one move away.
    let path = "goal = \"a b a\"\n[moves]\nA = \"(1 2)\"\nB = \"(2 3)\"\n";
    assert!(piped(path, "bfs -").text().ends_with("complete, the farthest state is at distance 1"));
    assert_eq!(piped(path, "bfs - --json").object()["diameter"], 1);
    assert!(!run("bfs sliding:2x3").text().contains("diameter"));
}

#[test]
fn antipodes_that_pass_the_memory_limit_leave_the_layers_and_some_of_themselves() {
    let capped = run("bfs pancake:9 --depth 8 --antipodes 200000 --memory 8M --json");
    capped.fails(3, "memory");
    let report = &capped.objects(3)[0];
    assert_eq!(counts(&report["layers"])[8], 132697);
    assert!((1..132697).contains(&report["antipodes"].as_array().unwrap().len()));
}
