//! Definition, scramble and pattern files, and `convert`.
//!
//! Most samples are one small puzzle: four pieces with three twists each, a move A that cycles
//! three of them, and a move B that swaps them in pairs.

use itertools::Itertools;
use serde_json::json;

use crate::{Run, counts, piped, run};

const TOML: &str = r#"metric = "turn"
[[sets]]
name = "P"
slots = ["n", "e", "s", "w"]
twists = 3
[moves]
A = "(n e+1 s+2)"
B = { P = "(1 2)(3+1 4+2)" }
"#;

const TWS: &str = "Name small one
Set P 4 3
Solved
End
Move A
P
3 1 2 4
1 2 0 0
End
MoveTransformation B
P
1 0 3 2
0 0 1 2
End
";

const KPUZZLE: &str = r#"{
"orbits": [{ "orbitName": "P", "numPieces": 4, "numOrientations": 3 }],
"defaultPattern": { "P": { "pieces": [0, 1, 2, 3], "orientation": [0, 0, 0, 0] } },
"moves": {
"A": { "P": { "permutation": [2, 0, 1, 3], "orientationDelta": [0, 1, 2, 0] } },
"B": { "P": { "permutation": [1, 0, 3, 2], "orientationDelta": [0, 0, 1, 2] } }
}
}"#;

const GAP: &str = "A := (1,5,7)(2,6,8)
(3,4,9);;
B := (1,4)(2,5)(3,6)(7,12)(8,10)(9,11); # two swaps
Gen := [A, B];
";

/// Runs a command line in which `{}` stands for a file called `name` that holds `bytes`.
fn on_file(name: &str, bytes: impl AsRef<[u8]>, line: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    run(&line.replace("{}", &shlex::try_quote(path.to_str().unwrap()).unwrap()))
}

/// The same, with the small puzzle as `-`.
fn with_file(text: &str, line: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    piped(TWS, &line.replace("{}", &shlex::try_quote(file.path().to_str().unwrap()).unwrap()))
}

fn layers(definition: &str, options: &str) -> Vec<u64> {
    counts(&piped(definition, &format!("bfs - --json {options}")).object()["layers"])
}

fn total(definition: &str) -> u64 {
    layers(definition, "").iter().sum()
}

fn applied(definition: &str, sequence: &str) -> String {
    piped(definition, &format!("apply - \"{sequence}\"")).text().to_owned()
}

#[track_caller]
fn refused(definition: &str, message: &str) {
    piped(definition, "apply - ''").fails(2, message);
}

fn with_derived(moves: &str) -> String {
    KPUZZLE.replace("\n}\n}", &format!("\n}},\n\"derivedMoves\": {{\n{moves}\n}}\n}}"))
}

#[test]
fn every_format_gives_the_same_counts_however_it_is_saved() {
    let wanted = layers(TOML, "");
    // Every even arrangement, and every twist whose sum is zero.
    assert_eq!(wanted.iter().sum::<u64>(), 12 * 27);
    for (name, text) in [("a.toml", TOML), ("a.DEF", TWS), ("a.json", KPUZZLE), ("a.g", GAP)] {
        let loose = text.replace(' ', " \t").replace('\n', " \r\n\r\n\t");
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let comment: &[u8] = if text == KPUZZLE { b"" } else { "# Kåre\n".as_bytes() };
        let saved = [
            (name, format!("\u{feff}{}", loose.trim_end()).into_bytes()),
            (name, utf16),
            ("a.txt", [comment, text.as_bytes()].concat()),
        ];
        for (name, bytes) in saved {
            let found = on_file(name, bytes, "bfs {} --json --metric turn").object();
            assert_eq!(counts(&found["layers"]), wanted, "{name}: {text}");
        }
    }
}

#[test]
fn each_format_indexes_twists_in_its_own_way() {
    for text in [TOML, TWS, KPUZZLE] {
        assert_eq!(applied(text, "A"), "3 1+1 2+2 4");
        assert_eq!(applied(text, "A B"), "1+1 3 4+1 2+1");
    }
}

#[test]
fn twsearch_takes_any_case_any_order_and_free_twists() {
    let text =
        "move A\nQ\n2 1\nP 2 3\n1\nEND\nSTARTSTATE\nP\n0 0 4\n? ? 1\nend\nset P 3 2\nSet Q 2 1";
    assert_eq!(applied(text, "A"), "1+? 5+1 1+? / 2 1");
}

#[test]
fn rotations_and_aliases_are_read_but_not_searched() {
    let text =
        format!("MoveAlias C D'\nMoveSequence x A B\nMoveSequence UF_v [A, B]\n{TWS}MoveAlias D x");
    assert_eq!(layers(&text, ""), layers(TWS, ""));
    assert_eq!(applied(&text, "C"), applied(TWS, "B A'"));
    assert_eq!(layers(&format!("{TWS}MoveSequence S [A: B]"), "--depth 1"), [1, 4]);
}

#[test]
fn derived_moves_come_in_any_order_and_yield_to_given_ones() {
    let text = with_derived(r#""C": "[x: B]", "x": "A", "A": "_", "Bw": "B""#);
    assert_eq!(applied(&text, "C"), applied(KPUZZLE, "A B A'"));
    assert!(piped(text, "convert -").text().contains(r#"input_only = ["x", "Bw"]"#));
}

#[test]
fn a_long_chain_of_doublings_is_never_expanded() {
    let chain = (0..20_000).map(|i| format!("MoveAlias M{i}_ M{0}_ M{0}_\n", i + 1)).join("");
    // An even power of two is 1 modulo A's order, 3.
    assert_eq!(applied(&format!("{TWS}{chain}MoveAlias M20000_ A"), "M0_"), applied(TWS, "A"));
}

#[test]
fn an_orientation_mod_coarsens_a_twist() {
    let with = |list| {
        KPUZZLE
            .replace("0] } },\n\"moves", &format!("0], \"orientationMod\": {list} }} }},\n\"moves"))
    };
    assert_eq!(total(&with("[1, 1, 0, 0]")), 12 * 9);
    refused(&with("[2, 0, 0, 0]"), "line 3: expected an `orientationMod` that divides 3");
}

#[test]
fn rules_make_moves_partial_and_survive_conversion() {
    let illegal = format!("{TWS}Illegal P 4 3 2");
    let bandaged = "Set P 3 1\nSet C 1 1\nMove U\nP\n2 1 3\nC\n1\n1\nEnd\nMove R\nP\n1 3 2\nEnd\n\
        Block\nC\n1\nP\n1\nEnd\nIgnore\nP\n0 1 1\nEnd";
    for text in [&illegal, piped(&*illegal, "convert -").text()] {
        piped(text, "apply - B").fails(2, "illegal");
        assert_eq!(applied(text, "A' B"), applied(TWS, "A' B"));
    }
    let converted = piped(bandaged, "convert -");
    for text in [bandaged, converted.text()] {
        assert_eq!(applied(text, "R U"), "3 1 2 / 1");
        piped(text, "apply - 'U R'").fails(2, "illegal");
    }
}

#[test]
fn only_twsearch_has_rotations() {
    let with = |name: &str| format!("Set P 3 1\nMove A\nP\n2 1 3\nEnd\nMove {name}\nP\n1 3 2\nEnd");
    let total = |file, name| on_file(file, with(name), "bfs {} --json").object()["total"].clone();
    for name in ["x", "y2", "z'", "UFv", "Uv2'"] {
        assert_eq!((total("a.tws", name), total("a.def", name)), (json!("2"), json!("6")));
    }
    refused(&with("x"), "line 6: `x` is a rotation to twsearch and a move to ksolve");
    on_file("a.def", with("x"), "solve {} --scramble A --optimal --any-rotation")
        .fails(2, "has no rotations");
}

#[test]
fn commas_part_the_moves_of_a_sequence() {
    assert_eq!(applied(&format!("{TWS}MoveSequence C A,B, [A,B]"), "C"), applied(TWS, "A B [A,B]"));
}

#[test]
fn a_spare_orbit_is_skipped_and_a_misspelt_one_is_not() {
    let spare = KPUZZLE.replace(r#""A": {"#, r#""A": { "Q": { "permutation": [0] },"#);
    assert_eq!(layers(&spare, ""), layers(KPUZZLE, ""));
    refused(&KPUZZLE.replace(r#""A": { "P""#, r#""A": { "p""#), "line 5: expected the name of a");
}

#[test]
fn identical_pieces_share_all_their_stickers() {
    let paired = format!("{GAP}ip := [[1, 4], [7, 10]];");
    assert_eq!(applied(&paired, ""), "1 2 3 1 2 3 7 8 9 7 8 9");
    assert_eq!(total(&paired), 12 * 27 / 2);
    assert_eq!(applied("Gen := [(1,2,3,4,5)]; ip := [[2..3]];", ""), "1 2 2 1 1");
}

#[test]
fn an_error_shows_the_line_and_what_was_expected() {
    for (text, from, to, message) in [
        (TWS, "3 1 2 4", "3 1 2", "line 7: expected 4 pieces for P, found 3"),
        (TWS, "3 1 2 4", "3 1 3 4", "line 7: expected each piece of P once, found 3 twice"),
        (TWS, "1 0 3 2", "1 2 4 3", "line 12: expected a piece of P from 0 to 3, found `4`"),
        (TWS, "1 2 0 0", "1 5 0 0", "line 8: expected a twist of P from 0 to 2"),
        (TWS, "A\nP", "A\nQ", "line 6: expected the name of a piece set (P), found `Q`"),
        (TWS, "Solved\nEnd", "Solved", "line 4: expected `End` to close the block of line 3"),
        (TWS, "Move A", "Mvoe A", "line 5: expected a keyword"),
        (TWS, "Move A", "Move B", "line 10: the move `B` is defined twice"),
        (KPUZZLE, "[1, 0, 3, 2]", "[0, 1, 3]", "line 6: expected 4 pieces"),
        (KPUZZLE, "Delta\": [0, 1", "delta\": [0, 1", "line 5: expected `orientationDelta`"),
        (KPUZZLE, "\"B\":", "\"B\"", "line 6: expected `:`"),
        (KPUZZLE, "[1, 0, 3, 2]", "[1, 0, -3, 2]", "`-3`, expected a whole number"),
        (KPUZZLE, "\n}\n}", "\n}\n", "line 7: EOF while parsing"),
        (GAP, "(3,4,9);;", "(3,4,9)", "line 3: expected `;`, found `B`"),
        (GAP, "(3,4,9)", "(3,0,9)", "line 2: expected a point counted from 1"),
        (GAP, "[A, B]", "[A, C]", "line 4: expected a permutation, found `C`"),
        (GAP, "B];", "B];\nAdd(Gen, (1,2));", "line 5: `Add` is not run"),
        (TOML, "twists = 3", "twists = 3.0", "`3.0`, expected a whole number"),
        (TOML, "e+1", "e+3", "line 7: expected a twist from 0 to 2"),
        (TOML, "A =", "'A^2' =", "line 7: \"A^2\" cannot name a move"),
        (TOML, "[moves]", "[[bandages]]\nP = '1 2+1'\n[moves]", "line 7: expected a label without"),
        (TOML, "4+2", "5", "line 8: expected a slot of P from 1 to 4"),
        (
            TOML,
            "B = { P = \"(1 2)(3+1 4+2)\" }",
            "[moves.B]\n\nQ = \"\"",
            "line 10: expected the name",
        ),
        (TOML, "[[sets]]", "grid = [2, 3]\n[[sets]]", "line 2: a grid of 2 by 3"),
        (TOML, "[[sets]]", "goal = \"a b\"\n[[sets]]", "line 2: expected 4 labels"),
        (TOML, "[[sets]]", "search = [\"C\"]\n[[sets]]", "line 2: unknown move `C`"),
    ] {
        assert!(text.contains(from), "{from}");
        refused(&text.replace(from, to), message);
    }
}

#[test]
fn cyclic_definitions_are_refused() {
    refused(&format!("{TWS}MoveAlias C C"), "line 15: the move `C` is defined in terms of itself");
    let text = with_derived("\"C\": \"D\",\n\"D\": \"E A\",\n\"E\": \"[D, B]\"");
    refused(&text, "line 10: the move `D` is defined in terms of itself");
}

#[test]
fn definitions_past_a_limit_are_refused() {
    refused("Set A 65535 1\nSet B 1 1", "line 2: a puzzle has at most 65535 slots");
    refused("Set A 9 65535\nSet B 9 65535", "line 2: a puzzle has at most 1048576 pairs");
    refused(&KPUZZLE.replace(": 4,", ": 4000000000000,"), "line 2: a puzzle has at most 65535");
    refused("a := (1,65536);", "line 1: a puzzle has at most 65535 slots");
    refused("size = 65536\n[moves]", "line 1: a puzzle has at most 65535 slots");
    refused(&format!("a := {}", "[".repeat(200)), "nested more than 100 deep");
    refused(&format!("a := [];{}", "a := [a];".repeat(200)), "nested more than 100 deep");
    refused(&format!("{TWS}MoveAlias C ((A B)9999)9999"), "line 15: the sequence expands");
    refused(
        &format!("{TWS}MoveAlias C (A B)2000000"),
        "line 15: making the moves shifts more than",
    );
    refused(&format!("{TWS}MoveAlias {} A", "C".repeat(65)), "line 15: \"CCC");
    refused(&format!("Set P 1 1\n{}", "Move A\nEnd\n".repeat(131_073)), "more than 131072 moves");
    refused(&format!("Gen := {}();", "()*".repeat(131_072)), "more than 131072 items");
    let cycle = (1..=60_000).join(",");
    refused(&format!("a := ({cycle});{}", "Group(a);".repeat(300)), "shifts more than");
    let state = "a ".repeat(2 << 20) + "a";
    refused(&format!("goal = '{state}'\n[moves]"), "line 1: a state is longer than the limit");
    for line in ["bfs - --goal-file {}", "solve - --states {}"] {
        with_file(&state, line).fails(2, "longer than the limit of 4 MiB");
    }
    on_file("long", state, "canon necklace:2 {}")
        .fails(2, "line 1: longer than the limit of 4 MiB");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.tws");
    std::fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    run(&format!("bfs '{}'", path.display())).fails(2, "longer than the limit of 256 MiB");
}

#[test]
fn a_scramble_file_is_answered_record_by_record() {
    let text = "Slack 0\nScramble first one\nP\n3 1 2 4\n0 1 2 0\nEnd\nScrambleState zero\nP\n\
        1 0 3 2\n0 0 1 2\nEnd\nScrambleAlg alg\nA\nB # two\nEnd\nScramble open\nP\n?1 2 3 4\nEnd\n\
        Scramble free\nP\n1 2 3 4\n? 0 0 0\nEnd\nRandomScramble any\nEnd\nQTM\nScramble late\nEnd";
    for option in ["--scrambles", "--states"] {
        let solved = with_file(text, &format!("solve - {option} {{}} --optimal --json"));
        let answers = solved.objects(2);
        let names = answers.iter().map(|answer| answer["name"].as_str().unwrap()).join(",");
        assert_eq!(names, "first one,zero,alg,open,free,any,late");
        let moves = answers[..3].iter().map(|answer| &answer["moves"]).collect_vec();
        assert_eq!(json!(moves), json!([["A'"], ["B"], ["B", "A'"]]));
        assert_eq!(answers[3]["line"], 16);
        for message in [
            "line 25: `RandomScramble`",
            "line 28: line 27 asks for the step metric, which is not in force",
        ] {
            solved.fails(2, message);
        }
    }
}

#[test]
fn patterns_and_blocks_are_states_and_goals() {
    let pattern = r#"{"$schema": "", "P": {"pieces": [2, 0, 1, 3], "orientation": [0, 1, 2, 0]}}"#;
    let solved = with_file(&format!("{pattern}\n\n{pattern}"), "solve - --states {} --json");
    let answers = solved.objects(0);
    assert_eq!((&answers[1]["line"], &answers[1]["moves"]), (&json!(3), &json!(["A'"])));
    for goal in [pattern, "Solved\nP\n3 1 2 4\n0 1 2 0\nEnd", "ScrambleAlg a\nA\nEnd"] {
        assert_eq!(with_file(goal, "apply - '' --goal-file {}").text(), "3 1+1 2+2 4");
        with_file(&format!("{goal}\n{goal}"), "bfs - --goal-file {}").fails(2, "only one state");
    }
}

#[test]
fn conversion_keeps_a_reshaped_puzzle() {
    let options = "--moves R1^2,S2 --metric directed --goal aaaabbbbccccdddd";
    let converted = run(&format!("convert torus:4 {options}"));
    let wanted = run(&format!("bfs torus:4 --json {options}")).object();
    assert_eq!(layers(converted.text(), ""), counts(&wanted["layers"]));
    assert_eq!(applied(converted.text(), "S4"), run(&format!("apply torus:4 S4 {options}")).text());
    run("convert sliding:3x3").fails(2, "states and moves of its own");
}

#[test]
fn a_line_break_in_a_name_is_escaped_in_messages() {
    run("info cube:3 --only 'a\nb'").fails(2, r"no piece set is called `a\nb`");
}

#[test]
fn a_message_quotes_only_the_ends_of_a_long_word() {
    let refusal = piped(format!("metric = '{}'\n[moves]", "å".repeat(9999)), "apply - ''");
    refusal.fails(2, "å ... å");
    assert!(refusal.err.len() < 2000 && refusal.err.ends_with("step or directed\n"));
}

#[test]
fn states_are_read_as_a_spreadsheet_saves_them() {
    let saved = "sep=,\n\"2\",\"1\",\"3\",\"4\"\n,,,\n3,2,1,4\n";
    assert_eq!(piped(saved, "solve pancake:4 --optimal --states -").text(), "P2\nP3");
    assert_eq!(piped(saved, "canon necklace:4").text(), "1 3 4 2\n1 4 3 2");
}

#[test]
fn a_comment_inside_a_drawn_board_is_no_part_of_it() {
    let plain = "12..\n.4..\n2...\n...1\n";
    let noted = "12..\n.4..\n# band 2\n2...\n...1\n";
    let kept = |text: &str| piped(text, "canon sudoku:2x2 --keep").text().to_owned();
    assert_eq!(kept(noted).replace("# band 2\n", ""), kept(plain));
}

#[test]
fn slips_in_a_typed_definition_are_named() {
    let sets = "[[sets]]\nname = 'rim'\nslots = ['N', 'E', 'S']\n";
    for (rest, message) in [
        (
            "[moves]\nA = '(N W)'",
            "line 5: expected a slot of rim from 1 to 3, or its name (N, E, S)",
        ),
        ("[moves]\nA = '(0 1)'", "from 1 to 3"),
        ("[moves]\nA = '(N+1 E)'", "line 5: a twist needs a piece set with `twists = N`"),
        ("[moves]\nA = '(N E)'\nB = 'A A'", "{ sequence = \"A B\" }"),
        ("[moves]\nA = { from = [2, 3, 1] }", "lists count from 0"),
        ("[moves]\nA = '(N E)'\ngoal = 'r r g'", "line 6: `goal` goes above the first table"),
        ("metric = 'turn'\n[moves]", "line 4: `metric` goes above the first table"),
    ] {
        piped(format!("{sets}{rest}"), "info -").fails(2, message);
    }
    piped("[[sets]]\nname = 'a'\nslots = ['0', '1']\n[moves]", "info -").fails(2, "not its place");
    piped("goal = \"\\u001b b\"\n[moves]", "info -").fails(2, "control character");
    piped("[sets]\nname = 'rim'\n[moves]", "info -").fails(2, "[[sets]]");
    piped(format!("size = [{}]", "1,".repeat(1 << 23)), "info -").fails(2, "lines and items");
}

#[test]
fn a_move_may_be_a_sequence_of_others() {
    let text = "[moves]\nC = { sequence = '[A: B]' }\nA = '(1 2)'\nB = '(2 3)'";
    assert_eq!(piped(text, "apply - C").text(), "3 2 1");
}
