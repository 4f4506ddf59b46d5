//! Random puzzles that use every feature: written and read back, and multiplied out.

use itertools::Itertools;
use orbitry_engine::group::Perm;
use orbitry_engine::puzzle::{Bandaging, Builder, Motion, Piece, PieceSet, Puzzle};
use orbitry_engine::{Action, Metric, Move};
use rand::prelude::*;

use super::to_toml;
use crate::formats::layout::Layout;
use crate::{Source, formats};

const NAMES: [&str; 8] = ["pieces", "from", "U", "R2", "U'", "a.b", "\"\\#", "å"];

fn random_sets(rng: &mut StdRng) -> Vec<PieceSet> {
    let count = rng.random_range(0..4);
    let names = NAMES.sample(rng, count).collect_vec();
    let set = |name: &&str| {
        let set = PieceSet::new(*name, rng.random_range(1..6), rng.random_range(1..5));
        let named = if rng.random() { set.size() } else { 0 };
        set.named(NAMES.sample(rng, named).copied())
    };
    names.into_iter().map(set).collect()
}

fn random_motion(sets: &[PieceSet], rng: &mut StdRng) -> Motion {
    let mut images = Vec::new();
    for set in sets {
        let start = images.len();
        images.extend(start..start + set.size());
        images[start..].shuffle(rng);
    }
    let slots = 0..images.len();
    let twists = slots.clone().map(|slot| (slot, rng.random_range(0..3))).collect_vec();
    let grips = slots.filter(|_| rng.random_bool(0.2));
    Motion::from(Perm::new(images).unwrap()).twisting(twists).gripping(grips)
}

fn with_sets(sets: &[PieceSet]) -> Builder {
    sets.iter().cloned().fold(Puzzle::builder(), Builder::set)
}

fn random_puzzle(rng: &mut StdRng) -> Puzzle {
    let sets = random_sets(rng);
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut builder = with_sets(&sets).metric(metric).name("two\nlines\u{a0}'''");
    let mut goal = Vec::new();
    for twists in sets.iter().flat_map(|set| vec![set.twists(); set.size()]) {
        let piece = Piece::new(NAMES.choose(rng).unwrap()).twisted(rng.random_range(0..twists));
        let period = (1..=twists).filter(|period| twists % period == 0).choose(rng).unwrap();
        goal.push(piece.modulo(period));
    }
    for (slot, piece) in goal.iter().enumerate() {
        let label = *NAMES.choose(rng).unwrap();
        if label != piece.label() && rng.random_bool(0.2) {
            builder = builder.forbid(slot, label);
        }
    }
    if rng.random() {
        builder = builder.grid(1, goal.len());
    }
    if rng.random() {
        builder = builder.bandage((0..sets.len()).map(|set| (set, NAMES.choose(rng).unwrap())));
        builder = builder.bandaging(*[Bandaging::Rigid, Bandaging::Loose].choose(rng).unwrap());
    }
    let count = rng.random_range(0..5);
    for name in NAMES.sample(rng, count).copied().collect_vec() {
        let define = if rng.random_bool(0.3) { Builder::input_only } else { Builder::generator };
        builder = define(builder, name, random_motion(&sets, rng));
    }
    let puzzle = builder.goal(goal).build().unwrap();
    if rng.random() {
        return puzzle;
    }
    let names =
        (0..count).rev().map(|g| puzzle.moves().name(Move::new(g, rng.random_range(-2..3))));
    let basic = names.flat_map(|name| puzzle.moves().parse_list(&name).unwrap()).collect_vec();
    puzzle.with_moves(Some(&basic), metric).unwrap()
}

#[test]
fn a_puzzle_reads_back_from_its_toml_with_nothing_lost() {
    let rng = &mut StdRng::seed_from_u64(3);
    for _ in 0..500 {
        let puzzle = random_puzzle(rng);
        let text = to_toml(&puzzle);
        let read = formats::read_for_another_goal(&Source::new("-", &*text)).expect(&text).puzzle;
        let whole = |p: &Puzzle| {
            let state = p.pieces(&p.goal());
            (format!("{p:?}"), state, p.grid(), p.moves().basic().to_vec(), p.moves().metric())
        };
        assert_eq!(whole(&read), whole(&puzzle), "{text}");
        assert_eq!(to_toml(&read), text);
    }
}

#[test]
fn a_product_of_motions_does_what_its_factors_do_in_turn() {
    let rng = &mut StdRng::seed_from_u64(4);
    for _ in 0..200 {
        let sets = random_sets(rng);
        let layout = Layout::of(&with_sets(&sets).build().unwrap());
        let motions = [random_motion(&sets, rng), random_motion(&sets, rng)];
        let word = (0..5).map(|_| Move::new(rng.random_range(0..2), rng.random_range(-9..9)));
        let word = word.collect_vec();
        let factors = word.iter().map(|m| (&motions[m.generator as usize], m.power));
        let product = Motion::product(factors, |slot| layout.twists(slot));
        let [a, b] = motions;
        let builder = with_sets(&sets).generator("A", a).generator("B", b);
        let puzzle = builder.generator("P", product).build().unwrap();
        let goal = puzzle.goal();
        assert_eq!(puzzle.apply(&goal, Move::new(2, 1)), puzzle.replay(&goal, &word).ok());
    }
}
