//! Files of scrambles and states, as people keep them.

use itertools::Itertools;
use serde_json::json;

use crate::{Run, piped, quoted, run};

/// The three swaps of three pieces, and a turn of four that twists two.
const SWAPS: &str =
    "Set P 3 1\nMove A\nP\n2 1 3\nEnd\nMove B\nP\n1 3 2\nEnd\nMove C\nP\n3 2 1\nEnd\n";
const RING: &str = "Set P 4 2\nMove T\nP\n2 3 4 1\nEnd\nMove S\nP\n1 2 4 3\n0 0 1 0\nEnd\n";

fn solve(definition: &str, scrambles: &str, options: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzle.def");
    std::fs::write(&path, definition).unwrap();
    piped(scrambles, &format!("solve {} --scrambles - {options}", quoted(&path)))
}

#[test]
fn numbers_and_comments_in_a_list_are_not_moves() {
    let list = "scramble\n// best\n1. (9.50) P2 P3 (2f)\n/* not\nP4\n*/\n2) P3 /* P4 */ # note\n";
    let answers = piped(list, "solve pancake:4 --optimal --scrambles - --json").objects(0);
    let answers = answers.iter().map(|answer| [&answer["line"], &answer["moves"]]).collect_vec();
    assert_eq!(json!(answers), json!([[3, ["P3", "P2"]], [7, ["P3"]]]));
    piped("/* P2\nP3\n", "solve pancake:4 --scrambles -").fails(2, "line 1: expected `*/`");
}

#[test]
fn a_field_is_picked_by_its_name_or_its_position() {
    let timer = "No.;Time;Comment;Scramble\n1;9,50;\"so;\nclose\";P2 P3'\n";
    for field in ["scramble", "4"] {
        let line = format!("solve pancake:4 --optimal --scrambles - --field {field}");
        assert_eq!(piped(timer, &line).text(), "P3 P2");
    }
    let line = "solve pancake:4 --optimal --states - --field stack";
    assert_eq!(piped("id,stack\n0,\"[2, 1, 3, 4]\"\n1,4;3;2;1\n", line).text(), "P2\nP4");
    assert_eq!(piped(r#"[{"stack": [2,1,3,4]}, {"stack": "4321"}]"#, line).text(), "P2\nP4");
    piped("id,pile\n", line).fails(2, "line 1: the header has no column `stack`");
    run("solve pancake:4 --state 2134 --field 1").fails(2, "cannot be used with");
}

#[test]
fn what_the_goal_lacks_is_bad_input_and_not_a_proof() {
    run("solve torus:3 --state BCADEFGHI").fails(2, "the goal has no piece like `B`");
    run("solve pancake:4 --state 0234 --optimal").fails(2, "the goal has no piece like `0`");
    run("solve burnt-pancake:2 --state '1+? 2'").fails(2, "the goal has no piece like `1+?`");
    assert_eq!(run("solve pancake:3 --goal abc --goal xyz --state yxz --optimal").text(), "P2");
    assert_eq!(piped("# 1 2 3\n2 1 3 4", "solve pancake:4 --optimal --states -").text(), "P2");
}

#[test]
fn a_file_in_another_encoding_is_answered_up_to_its_fault() {
    let answered = piped(&b"P2\nP3\x92\nP4\n"[..], "solve pancake:4 --optimal --scrambles -");
    answered.fails(2, "line 2: this is not UTF-8");
    assert_eq!(answered.out, "P2\n");
}

#[test]
fn a_scramble_file_sets_the_depth_and_the_slack() {
    let cycle = "Scramble s\nP\n2 3 1\nEnd\n";
    for options in ["", "--optimal", "--optimal --max-depth 5"] {
        let answered = solve(SWAPS, &format!("MaxDepth 1\n{cycle}MaxDepth 2\n{cycle}"), options);
        assert_eq!(answered.status, 3);
        assert_eq!(answered.out.lines().map(str::len).collect_vec(), [1, 3]);
    }
    let listed = solve(SWAPS, &format!("Slack 2\n{cycle}"), "");
    assert_eq!(listed.text(), solve(SWAPS, &format!("\n{cycle}"), "--optimal --slack 2").text());
    assert!(listed.text().lines().count() > 3);
    solve(SWAPS, &format!("MaxDepth 2\n{cycle}"), "--wildcards 1").fails(2, "line 2: ");
}

#[test]
fn a_setting_that_cannot_be_obeyed_refuses_the_records_after_it() {
    let swap = "StartState s\nP\n2 1 0\nEnd\n";
    for setting in ["MoveLimits\nC 0\nEnd", "MaxDepth few"] {
        let answered = solve(SWAPS, &format!("{swap}{setting}\n{swap}"), "--optimal");
        answered.fails(2, "of line 5 cannot be obeyed");
        assert_eq!(answered.out, "C\n!\n");
    }
}

#[test]
fn open_pieces_are_solved_as_identical_ones() {
    let rows = ["?2 ?3 1 ?4", "? ? 1 ?", "2 1 3 4\n0 0 ? ?", "2 1 3 4"];
    let file = rows.map(|row| format!("Scramble s\nP\n{row}\nEnd\n")).concat();
    let by_hand = ["--same 2,3,4", "--same 2,3,4", "--ignore-twist 3,4", ""];
    let by_hand =
        ["2 3 1 4", "2 3 1 4", "2 1 3 4", "2 1 3 4"].iter().zip(by_hand).map(|(row, shape)| {
            solve(RING, &format!("Scramble s\nP\n{row}\nEnd"), &format!("--optimal {shape}")).out
        });
    let answered = solve(RING, &file, "--optimal");
    assert!(answered.text().starts_with("T2\nT2\n"));
    assert_eq!(answered.out, by_hand.collect::<String>());
}

#[test]
fn open_pieces_never_weaken_a_rule_or_a_twist() {
    let bandaged = format!("{SWAPS}Block\nP\n1 2\nEnd\n");
    let answered =
        solve(&bandaged, "Scramble\nP\n1 ?2 ?3\nEnd\nScramble\nP\n2 1 3\nEnd", "--optimal");
    answered.fails(2, "line 1: cannot leave these pieces open");
    assert_eq!(answered.out, "!\nA\n");
    solve(RING, "Scramble\nP\n?2 ?1 3 4\n? 0 0 0\nEnd", "").fails(2, "must be left open alike");
}

#[test]
fn a_batch_stops_at_the_time_limit() {
    let stopped = piped("2 1 3 4\n".repeat(1000), "solve pancake:4 --optimal --states - --time 0");
    stopped.fails(3, "time limit");
    assert_eq!(stopped.out, "");
}

#[test]
fn records_keep_their_layout_with_another_state() {
    let board = "3........4.....3";
    let least = ".......1..2..1..";
    let kept = |text: String| piped(text, "canon sudoku:2x2 --keep").text().to_owned();
    let table = |board| format!("id,note,puzzle\n1,\"two\n\"\"lines\"\"\",{board}");
    assert_eq!(kept(table(board)), table(least));
    let object = |board| format!("{{\"id\": 1, \"puzzle\": \"{board}\"}}");
    assert_eq!(kept(format!("[{0}, {0}]", object(board))), format!("{0}\n{0}", object(least)));
    assert_eq!(kept("3,,,\n,,,\n,4,,\n,,,3".to_owned()), ",,,\n,,,1\n,,2,\n,1,,");
}

#[test]
fn a_length_after_a_cubes_scramble_is_no_wide_move() {
    assert_eq!(
        piped("R U (2f)\nR /* (2f) */ U", "solve cube:3 --scrambles -").text(),
        "U' R'\nU' R'"
    );
}

#[test]
fn only_a_definitions_comment_may_be_in_another_encoding() {
    piped(b"# by K\xe5re\r\n[moves]\nA = '(1 2)'".to_vec(), "info -").text();
    piped(b"# fine\nname = 'K\xe5re'".to_vec(), "info -").fails(2, "line 2: this is not UTF-8");
}

#[test]
fn a_record_with_open_pieces_may_end_at_any_rotation() {
    let turning = "Set A 4 1\nSet B 2 1\nMove U\nA\n2 1 3 4\nEnd\nMove F\nA\n1 3 4 2\nEnd\n\
                   Move x\nA\n2 3 4 1\nEnd\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzle.tws");
    std::fs::write(&path, turning).unwrap();
    let line = format!("solve {} --states - --any-rotation --optimal --json", quoted(&path));
    assert_eq!(piped("Scramble open\nA\n2 3 4 1\nB\n?1 ?2\nEnd\n", &line).object()["length"], 0);
}
