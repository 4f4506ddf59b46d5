//! The command `symmetries`.

use serde_json::json;

use crate::run;

#[test]
fn a_ring_has_its_mirror() {
    let mirror = json!({"slots": [2, 1, 5, 4, 3], "moves": {"L": "R", "R": "L", "X": "X"}});
    assert_eq!(run("symmetries lrx:5 --json").object(), mirror);
    assert_eq!(run("symmetries lrx:5").text(), "(1 2)(3 5): L -> R, R -> L");
    assert_eq!(run("symmetries pancake:5").text(), "");
}

#[test]
fn a_cube_with_two_faces_keeps_or_exchanges_them() {
    let generators = run("symmetries cube:3 --moves U,R --json").objects(0);
    let images = generators.iter().map(|own| own["moves"]["U"].as_str().unwrap());
    assert!(images.clone().all(|image| ["U", "U'", "R", "R'"].contains(&image)));
    assert!(images.clone().any(|image| image.starts_with('R')));
}

#[test]
fn a_plugin_with_states_of_its_own_has_moves_and_no_slots() {
    let mirror = run("symmetries sliding:3x3 --json").object();
    assert_eq!((mirror["slots"].is_null(), &mirror["moves"]["U"]), (true, &"L".into()));
}
