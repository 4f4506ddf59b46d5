use itertools::Itertools;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::Puzzle;
use rand::prelude::*;

use super::*;
use crate::{Instance, Registry, Shape};

fn open(name: &str) -> Box<dyn Instance> {
    Registry::builtin().open(name, &Shape::default()).unwrap()
}

fn canon(puzzle: &dyn Instance, form: Form, under: Under) -> Box<dyn Canon + '_> {
    puzzle
        .canon(&CanonOptions::default().with_form(form).with_under(under), &Control::default())
        .unwrap()
}

fn form(canon: &dyn Canon, state: &str) -> String {
    let mut out = Vec::new();
    canon.form(state, &mut out, &Control::default()).unwrap();
    String::from_utf8(out).unwrap()
}

fn bits(count: usize) -> impl Iterator<Item = String> {
    (0..1 << count).map(move |bits: u32| format!("{bits:0count$b}"))
}

/// OEIS A028657, A000088, A000031 and A000029.
#[test]
fn classes_are_as_many_as_published() {
    for (name, under, slots, classes) in [
        ("matrix:3x4", Under::Moves, 12, 87),
        ("graph:5", Under::Moves, 10, 34),
        ("necklace:10", Under::Moves, 10, 108),
        ("necklace:10", Under::Symmetries, 10, 78),
    ] {
        let puzzle = open(name);
        for kind in [Form::Least, Form::Fast] {
            let canon = canon(&*puzzle, kind, under);
            assert_eq!(bits(slots).map(|state| form(&*canon, &state)).unique().count(), classes);
        }
    }
}

#[test]
fn witnesses_and_transporters_replay() {
    let rng = &mut StdRng::seed_from_u64(3);
    let control = &Control::default();
    for name in ["cube:2", "pancake:90", "matrix:5x6", "burnt-pancake:6", "field:4", "queens:5"] {
        let puzzle = open(name);
        let mut states = Vec::new();
        let mut keep = |state: &str| {
            states.push(state.to_owned());
            Ok(())
        };
        puzzle.scramble(2, rng, control, &mut keep).unwrap();
        for kind in [Form::Least, Form::Fast] {
            let canon = canon(&*puzzle, kind, Under::Moves);
            let Witness { canonical, moves, .. } = canon.witness(&states[0], control).unwrap();
            assert_eq!(
                puzzle.apply(Some(&states[0]), &moves.unwrap(), &Control::default()).unwrap(),
                canonical
            );
            assert_eq!(form(&*canon, &states[1]), canonical, "{name}");
        }
        let canon = canon(&*puzzle, Form::Any, Under::Moves);
        let way = canon.transporter(&states[0], &states[1], control).unwrap().unwrap();
        assert_eq!(
            puzzle.apply(Some(&states[0]), &way.moves.unwrap(), &Control::default()).unwrap(),
            states[1]
        );
    }
}

#[test]
fn a_board_has_its_least_text_and_its_stabiliser() {
    let field = open("field:3");
    let control = &Control::default();
    let canon = canon(&*field, Form::Least, Under::Moves);
    let witness = canon.witness(".v./.../...", control).unwrap();
    assert_eq!((&witness.canonical[..], witness.stabiliser), (".../.../.^.", 2u8.into()));
    assert_eq!(canon.transporter(".v./.../...", ".^./.../...", control).unwrap(), None);
}

#[test]
fn symmetries_rename_the_goals_pieces() {
    let cube = open("cube:3");
    let control = &Control::default();
    let after =
        |word| cube.apply(None, &cube.moves().parse(word).unwrap(), &Control::default()).unwrap();
    for kind in [Form::Least, Form::Fast] {
        let canon = canon(&*cube, kind, Under::Symmetries);
        let turns = ["U", "R'", "F", "D2", "L2"].map(|word| form(&*canon, &after(word)));
        assert_eq!(turns.iter().dedup().count(), 2);
        assert_eq!(canon.witness(&after("U"), control).unwrap().stabiliser, 4u8.into());
        let mirror = canon.transporter(&after("R U"), &after("L' U'"), control).unwrap();
        assert_eq!(mirror.unwrap().moves, None);
    }
}

#[test]
fn what_has_no_group_is_refused_with_the_reason() {
    let refusal = |puzzle: &dyn Instance, under| {
        let options = CanonOptions::default().with_under(under);
        puzzle.canon(&options, &Control::default()).err().unwrap().to_string()
    };
    assert!(refusal(&*open("sliding:2x3"), Under::Moves).contains("no group"));
    assert!(refusal(&*open("queens:4"), Under::Symmetries).contains("no symmetries"));
    let ruled = Puzzle::builder().slots(3).generator("L", "(1 2 3)".parse::<Cycles>().unwrap());
    let ruled = Shape::default().permutation(ruled.forbid(0, "2").build().unwrap()).unwrap();
    assert!(refusal(&*ruled, Under::Moves).contains("no group"));
}

#[test]
fn a_limit_on_a_least_image_points_to_the_fast_form() {
    let graph = open("graph:30");
    let rng = &mut StdRng::seed_from_u64(4);
    let sparse = (0..435).map(|_| u8::from(rng.random_ratio(1, 8))).join(" ");
    let canon = canon(&*graph, Form::Least, Under::Moves);
    let tight = Control::default().with_memory(1 << 20);
    let error = canon.form(&sparse, &mut Vec::new(), &tight).unwrap_err().to_string();
    assert!(error.contains("memory limit") && error.contains("least image"), "{error}");
}
