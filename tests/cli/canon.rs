use std::fs;

use itertools::Itertools;
use serde_json::json;

use crate::{piped, run};

/// A board, the same transposed and relabelled, and their least image.
const BOARD: &str = "3........4.....3";
const COPY: &str = "1.....2........1";
const LEAST: &str = ".......1..2..1..";
const EMPTY: &str = "................";

#[test]
fn every_layout_and_encoding_gives_the_same_form() {
    let layouts = [
        BOARD.replace('.', "0"),
        format!("# mine\n\n{BOARD} # 9.1"),
        format!("1234341221434321:{}:1", BOARD.replace('.', "X")),
        format!("id;puzzle\n7;\"{BOARD}\""),
        format!("sep=;\nMy puzzles 2\n;\nid;puzzle\n7;{BOARD}\n;"),
        "Grid 01\n3...\n....\n.4..\n...3".to_owned(),
        "*---------*\n| 3 . | . . |\n| . . | . . |\n|-----+-----|\n| . 4 | . . |\n| . . | . 3 |\n*---------*".to_owned(),
        "#A someone\n3. ..\n.. ..\n\n.4 ..\n.. .3\n".to_owned(),
        BOARD.chars().join(" "),
    ];
    for text in layouts {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
        for bytes in [text.replace('\n', "\r").into_bytes(), windows.into_bytes(), utf16] {
            assert_eq!(piped(bytes, "canon sudoku:2x2").text(), LEAST, "{text}");
        }
    }
}

#[test]
fn long_collections_keep_their_order_and_their_line_numbers() {
    let text = format!("Grid 1\n3...\n....\n.4..\n...3\n{EMPTY}\n").repeat(15_000);
    let forms = piped(text, "canon sudoku:2x2 --json").objects(0);
    assert_eq!(forms.len(), 30_000);
    for (pair, first) in forms.chunks(2).zip((0..).step_by(6)) {
        assert_eq!(pair[0], json!({ "line": first + 2, "name": "Grid 1", "canonical": LEAST }));
        assert_eq!(pair[1], json!({ "line": first + 6, "canonical": EMPTY }));
    }
}

#[test]
fn a_bad_record_keeps_the_output_aligned() {
    let answered = piped(
        format!("{BOARD}\n{}\n3...\n....\n.4..\n\nnonsense\n{COPY}\n", &BOARD[1..]),
        "canon sudoku:2x2",
    );
    answered.fails(2, "standard input: line 2: a board has 16 cells, not 15");
    assert_eq!(answered.out, format!("{LEAST}\n!\n!\n!\n{LEAST}\n"));
    assert!(answered.err.ends_with("5 read, 3 bad\n"));
}

#[test]
fn records_survive_as_they_were_written() {
    let csv = format!("id,a,b\n\"x, y\",{EMPTY},{BOARD}\n2,{EMPTY},{COPY}\n3,{BOARD},{EMPTY}\n");
    let unique = piped(csv.clone(), "canon sudoku:2x2 --unique --field B");
    assert_eq!(unique.text(), format!("id,a,b\n\"x, y\",{EMPTY},{BOARD}\n3,{BOARD},{EMPTY}"));
    assert_eq!(unique.err, "3 read, 2 distinct, 0 bad\n");
    let kept = piped(csv.clone(), "canon sudoku:2x2 --keep --unique --field 3");
    assert_eq!(kept.text().lines().nth(1).unwrap(), format!("\"x, y\",{EMPTY},{LEAST}"));
    piped(csv, "canon sudoku:2x2 --field c").fails(2, "line 1: the header has no column `c`");
    let drawn = piped("Mine 1\n3.|..\n..|..\n--+--\n.4|..\n..|.3\n", "canon sudoku:2x2 --keep");
    assert_eq!(drawn.text(), "Mine 1\n..|..\n..|.1\n--+--\n..|2.\n.1|..");
}

#[test]
fn duplicates_are_found_within_and_between_collections() {
    let groups = piped("1 2 2 1\n1 2 1 2\n2 2 1 1\n", "canon necklace:4 --groups --json");
    assert_eq!(groups.object(), json!({ "lines": [1, 3] }));
    let other = tempfile::NamedTempFile::new().unwrap();
    fs::write(&other, format!("# known\n{COPY}\n")).unwrap();
    let against = format!("canon sudoku:2x2 --against {:?}", other.path());
    assert_eq!(piped(format!("{EMPTY}\n\n{BOARD}"), &against).text(), "3 2");
    assert_eq!(piped(EMPTY, &against).status, 1);
}

#[test]
fn equivalent_states_come_with_moves_that_join_them() {
    let moves = run(&format!("equiv sudoku:2x2 {BOARD} {COPY}"));
    assert_eq!(run(&format!("apply sudoku:2x2 '{}' --state {BOARD}", moves.text())).text(), COPY);
    assert_eq!(run("equiv necklace:6 aabbab aababb --json").objects(1)[0]["equivalent"], false);
    let witness = piped("b a b a", "canon necklace:4 --witness --json").object();
    assert_eq!((&witness["canonical"], &witness["stabiliser"]), (&json!("a b a b"), &json!("2")));
}
