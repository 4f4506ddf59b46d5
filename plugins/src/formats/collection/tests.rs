use std::io::Cursor;

use itertools::Itertools;

use super::*;
use crate::puzzles::sudoku::BoxShape;

const BOARD: &str = "3........4.....3";
const OTHER: &str = "....1.....2....1";
const GRID: &str = "1234341221434321";

/// Each record's line and state, or `!`. Where the batches end must make no difference.
#[track_caller]
fn read_as(text: &str, spelling: Spelling, field: Option<&str>) -> String {
    let read = |bytes| {
        let field = field.map(|field| field.parse().unwrap());
        let mut file = Collection::new("file", Cursor::new(text.to_owned()), spelling, field);
        let mut seen = Vec::new();
        loop {
            let batch = match file.batch(bytes) {
                Ok(Some(batch)) => batch,
                Ok(None) => return seen.join(" | "),
                Err(error) => return seen.into_iter().chain([error.to_string()]).join(" | "),
            };
            for entry in (0..batch.len()).map(|at| batch.get(at)) {
                let state = entry.state().and_then(|state| match spelling {
                    Spelling::Boards(shape) => Ok(shape.read(&state)?.to_string()),
                    _ => Ok(state.into_owned()),
                });
                seen.push(format!("{}: {}", entry.line, state.unwrap_or("!".to_owned())));
            }
        }
    };
    [1, 2, 7, 30, 1 << 16].map(read).into_iter().all_equal_value().unwrap()
}

#[track_caller]
fn boards(text: &str) -> String {
    let text = text.replace('A', BOARD).replace('B', OTHER).replace('G', GRID);
    let read = read_as(&text, Spelling::Boards(BoxShape::FOUR), None);
    read.replace(BOARD, "A").replace(OTHER, "B").replace(GRID, "G")
}

#[test]
fn json_gives_each_record_once_on_any_number_of_lines() {
    assert_eq!(boards(r#"["A", "B"]"#), "1: A | 1: B");
    assert_eq!(
        boards(r#"[{"solution": "G", "puzzle": "A"},{"id": 7}, ["x", "B"]]"#),
        "1: A | 1: ! | 1: B"
    );
    assert_eq!(
        boards("[\n  {\n    \"puzzle\": \"A\"\n  },\n  {\"puzzle\": \"B\"}\n]\n"),
        "2: A | 5: B"
    );
    assert_eq!(boards("{\"p\": \"A\"}\n{\"p\": \"B\"}"), "1: A | 2: B");
    let rows = "[[3,0,0,0],[0,0,0,0],[0,4,0,0],[0,0,null,3]]";
    assert_eq!(boards(rows), "1: A");
    assert_eq!(boards(&format!("[{rows},\n{rows}]")), "1: A | 2: A");
    assert_eq!(boards("[]"), "");
}

#[test]
fn lists_that_cannot_be_read_whole_are_refused() {
    for text in [r#"{"puzzles": ["A", "B"]}"#, "['A', 'B']", r#"[["A", "B"]]"#] {
        assert_eq!(boards(text), "1: !", "{text}");
    }
    assert!(boards("[\"A\",\n\"B\"").starts_with("1: A | 2: B | file: line 2: the list"));
    assert_eq!(boards("[\"A\",\n{p: 1}]"), "1: A | file: line 2: key must be a string");
}

#[test]
fn json_lists_hold_states_and_scrambles() {
    let labels = |text, field| read_as(text, Spelling::Labels(4), field);
    assert_eq!(labels("[[2,1,3,4],[1,2,4,3]]", None), "1: 2 1 3 4 | 1: 1 2 4 3");
    assert_eq!(labels("[[2,1],[3,4]]\n[\"a\",\"b\",\"c\",\"d\"]", None), "1: 2 1 3 4 | 2: a b c d");
    assert_eq!(labels(r#"[{"id": 1, "State": [2,1,3,4]}]"#, Some("state")), "1: 2 1 3 4");
    let moves = |text, field| read_as(text, Spelling::Moves, field);
    assert_eq!(moves(r#"["R U", "F"]"#, None), "1: R U | 1: F");
    assert_eq!(moves(r#"{"all": ["R U", "F"]}"#, Some("all")), "1: !");
    assert_eq!(moves("[[R, U], F]", None), "1: [[R, U], F]");
}

#[test]
fn quotes_join_lines_and_hide_separators() {
    assert_eq!(boards("id,note,puzzle\n1,\"like B,\n\"\"so\"\"\",A\n2,,B"), "2: A | 4: B");
    assert_eq!(boards("1,\"3...\n....\n.4..\n...3\"\n2,B"), "1: A | 5: B");
    let table = "id,moves\n1,\"[R, U]\n F'\"\n2,R U'\n3,R,U\n";
    assert_eq!(read_as(table, Spelling::Moves, Some("moves")), "2: [R, U]\n F' | 4: R U' | 5: !");
    assert_eq!(read_as("0,a;b;c\n", Spelling::Labels(3), Some("2")), "1: a;b;c");
    assert_eq!(read_as("\"1,2,3\"\n", Spelling::Labels(3), None), "1: 1,2,3");
}

#[test]
fn a_stray_quote_swallows_no_record() {
    assert_eq!(boards("id,note,p\n1,\"oops,A\n2,,B\n3,\"ok\",A"), "2: ! | 3: B | 4: A");
    assert_eq!(boards("id,note,p\n1,\"oops,A\n2,,B\n"), "2: ! | 3: B");
}

#[test]
fn a_record_is_never_taken_for_a_header() {
    assert_eq!(boards("easy,3........4.....\nhard,B"), "1: ! | 2: B");
    assert_eq!(boards("id,puzzle\n1,none so far\n2,B"), "2: ! | 3: B");
    let labels = |text| read_as(text, Spelling::Labels(5), Some("2"));
    assert_eq!(labels("id,state\n1,1 2 3 4 5"), "2: 1 2 3 4 5");
    assert_eq!(labels("first,ababa\nnext,aabba"), "1: ! | 2: aabba");
}

#[test]
fn a_solution_never_stands_in_for_its_puzzle() {
    assert_eq!(boards("G,3........4.....\nG 3--------4-----3\nG,7"), "1: ! | 2: A | 3: G");
}

#[test]
fn a_saved_game_is_one_record() {
    let game = "[Puzzle]\n3...\n....\n.4..\n...3\n[State]\n31..\n....\n.4..\n...3\n";
    assert_eq!(boards(&format!("{game}{game}B")), "2: A | 12: A | 21: B");
}

#[test]
fn a_spreadsheet_has_empty_rows_within_boards_and_between_them() {
    let (a, b) = ("3,,,\n,,,\n,4,,\n,,,3\n", ",,,\n1,,,\n,,2,\n,,,1\n");
    assert_eq!(boards(&format!("{a}{b}")), "1: A | 5: B");
    assert_eq!(boards(&format!("{a},,,\n{b}").replace(',', "\t")), "1: A | 6: B");
    assert_eq!(boards(&format!("first,,,\n{b}\n{a}")), "2: B | 7: A");
    assert_eq!(boards(&format!(",,,\n{a}")), "1: !");
    assert_eq!(boards("3,0,0,0\n0,0,0,0\n,,,\n0,4,0,0\n0,0,0,3\n,,,\n"), "1: A");
}
