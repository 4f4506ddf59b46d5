//! Stickers, nets, and puzzles that are held another way.

use serde_json::json;

use crate::{piped, run};

fn stickers(puzzle: &str, sequence: &str) -> String {
    run(&format!("apply {puzzle} \"{sequence}\" --stickers")).text().to_owned()
}

fn state(puzzle: &str, sequence: &str) -> String {
    run(&format!("apply {puzzle} \"{sequence}\"")).text().to_owned()
}

fn read(puzzle: &str, stickers: &str) -> String {
    run(&format!("apply {puzzle} '' --state '{stickers}'")).text().to_owned()
}

#[test]
fn a_cube_is_written_face_by_face_in_kociembas_order() {
    assert_eq!(stickers("cube:2", "U"), "UUUUBBRRRRFFDDDDFFLLLLBB");
    assert_eq!(stickers("cube:3", "R"), "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB");
    assert_eq!(stickers("cube:3", "F"), "UUUUUULLLURRURRURRFFFFFFFFFRRRDDDDDDLLDLLDLLDBBBBBBBBB");
    assert_eq!(stickers("cube:4", "2R")[..16], "UUFU".repeat(4));
}

#[test]
fn stickers_read_back_in_faces_and_in_colours() {
    for puzzle in ["cube:2", "cube:3", "cube:4", "cube:5", "cube:6", "skewb", "pyraminx:tips"] {
        let scramble = format!("scramble {puzzle} --seed 3");
        let written = run(&format!("{scramble} --stickers")).text().to_owned();
        assert_eq!(read(puzzle, &written.to_lowercase()), run(&scramble).text(), "{puzzle}");
    }
    let recoloured = |text: &str, to: &str| -> String {
        text.chars().map(|face| to.chars().nth("URFDLB".find(face).unwrap()).unwrap()).collect()
    };
    for (cube, symbols) in [("cube:2", "WRGYOB"), ("cube:3", "yogwrb"), ("cube:5", "123456")] {
        let seen = recoloured(&stickers(cube, "R U' F2"), symbols);
        assert_eq!(read(cube, &seen), state(cube, "R U' F2"), "{cube}");
    }
    assert_eq!(read("cube:3", &stickers("cube:3", "Rw y")), state("cube:3", "Rw y"));
    let goal = format!("apply cube:3 '' --goal {}", stickers("cube:3", "R"));
    assert_eq!(run(&goal).text(), state("cube:3", "R"));
}

#[test]
fn stickers_that_make_no_cube_are_refused_by_their_piece() {
    let solved = stickers("cube:3", "");
    let changed = |edits: &[(usize, char)]| {
        let mut text: Vec<char> = solved.chars().collect();
        edits.iter().for_each(|&(at, face)| text[at] = face);
        run(&format!("solve cube:3 --state {}", String::from_iter(text)))
    };
    changed(&[(8, 'D'), (26, 'U')]).fails(2, "no piece has the stickers `DRF` of UFR");
    changed(&[(10, 'F')]).fails(2, "too many pieces have the stickers `UF`: UF, UR");
    changed(&[(7, 'F'), (19, 'U')]).fails(1, "total twist of edges");
    run(&format!("solve cube:3 --state {}", &solved[1..]))
        .fails(2, "expected 54 stickers, found 53");
    run("apply cube:3 R --only edges --stickers").fails(2, "--stickers: stickers need every piece");
    run("apply pancake:3 P2 --stickers").fails(2, "no letters");
}

#[test]
fn a_state_is_solved_however_it_is_held() {
    for (puzzle, scramble, length) in [
        ("cube:2", "L", 1),
        ("cube:3", "x y", 0),
        ("cube:3", "M Fw", 3),
        ("cube:3 --same corners", "Rw U", 2),
        ("cube:3 --pieces DF,DR,centres", "x y", 0),
    ] {
        for mode in ["", "--optimal"] {
            let answer =
                run(&format!("solve {puzzle} --scramble '{scramble}' {mode} --json")).object();
            let moves: Vec<String> = serde_json::from_value(answer["moves"].clone()).unwrap();
            assert_eq!((&answer["length"], &answer["optimal"]), (&json!(length), &json!(true)));
            assert_eq!(
                state(puzzle, &format!("{scramble} {}", moves.join(" "))),
                state(puzzle, "")
            );
        }
    }
    assert_eq!(run("solve cube:4 --scramble 'x U' --any-rotation").text(), "U'");
}

#[test]
fn a_megaminx_scramble_is_named_as_the_puzzle_ends_up() {
    // Two fifths of a turn bring the face at the back left to the front.
    assert_eq!(state("megaminx", "BL D++"), state("megaminx", "F U2"));
    assert_eq!(state("megaminx", "R++ D-- U (R++ D-- U)'"), state("megaminx", ""));
    assert_eq!(state("megaminx", "U R++5"), state("megaminx", "U"));
    assert_eq!(state("megaminx", "R--"), state("megaminx", "L2'"));
    run("info megaminx --moves R++").fails(2, "one move");
}

const COINS: &str = r##"
stickers = [
  { slot = 1, colour = "red", polygon = [[0, 0], [1, 0], [0, 1]] },
  { slot = 1, colour = "#0000ff", polygon = [[1, 1], [1, 0], [0, 1]] },
  { slot = 2, colour = "white", polygon = [[2, 0], [3, 0], [2, 1]] },
  { slot = 2, colour = "black", polygon = [[3, 1], [3, 0], [2, 1]] },
]
[[sets]]
name = "coins"
size = 2
twists = 2
[moves]
X = "(1+1 2)"
"##;

#[test]
fn a_file_may_draw_itself() {
    let converted = piped(COINS, "convert -").text().to_owned();
    assert_eq!(piped(&*converted, "convert -").text(), converted);
    let page = crate::written(&converted, "solve - --scramble X --html");
    assert!(page.contains(r##""changes":[[0,"","#10131a"],[1,"","#ffffff"],[2,"","#d7141e"]"##));
    for (good, bad, message) in [
        ("\"red\"", "\"rouge\"", "line 3: expected a colour"),
        ("[3, 1], ", "", "line 6: a polygon needs an area"),
        ("[3, 1]", "[3, 1, 5]", "line 6: expected two numbers, found 3"),
        ("[3, 1]", "[3, nan]", "line 6: a polygon needs an area"),
        ("2, colour = \"white", "3, colour = \"white", "line 5: expected a slot of coins"),
        ("2, colour = \"white", "1, colour = \"white", "the slots of coins need equal numbers"),
        ("stickers", "goal = 'a a'\nstickers", "the pieces labelled `a` differ in colour"),
    ] {
        piped(COINS.replace(good, bad), "info -").fails(2, message);
    }
}

#[test]
fn the_nets_of_the_manual_are_what_the_library_draws() {
    let registry = orbitry::plugins::Registry::builtin();
    let cube = registry.open("cube:3", &Default::default()).unwrap();
    let picture = orbitry::plugins::picture::svg(&cube.draw(&state("cube:3", "R U F'")).unwrap());
    assert_eq!(picture, include_str!("../../docs/net.svg").replace('\r', ""));
}
