use std::collections::HashSet;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Motion, Piece, PieceSet, Puzzle};
use orbitry_engine::search::{BfsOptions, Classes, Growth, Method, Reduction, SearchError, bfs};
use orbitry_engine::{Action, Control, Metric, Stop, Symmetry};
use rand::prelude::*;

use crate::common::{distances, layers, random_puzzle};

pub(crate) fn pancake(height: usize) -> Puzzle {
    let flip = |top: usize| Gather::new((0..top).rev()).unwrap();
    let stack = Puzzle::builder().slots(height);
    (2..=height).fold(stack, |s, top| s.generator(format!("P{top}"), flip(top))).build().unwrap()
}

/// CayleyPy 0.2.0 growth tables.
pub(crate) fn pancake_8() -> [BigUint; 10] {
    [1u32, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455].map(Into::into)
}

/// One twisting cycle in every place that a dihedral group puts it, with a goal that keeps all of
/// that symmetry, or some.
fn symmetric_puzzle(rng: &mut StdRng) -> Puzzle {
    let (size, twists) = *[(4, 3), (5, 2), (6, 1), (7, 1), (3, 4)].choose(rng).unwrap();
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut puzzle = Puzzle::builder().set(PieceSet::new("ring", size, twists)).metric(metric);
    let length = rng.random_range(2..=3);
    let (cycle, twist) = ((0..size).sample(rng, length), rng.random_range(0..twists));
    for (shift, sign) in (0..size).cartesian_product([1, size - 1]) {
        let slots = cycle.iter().map(|slot| (slot * sign + shift) % size).collect_vec();
        let gain = [(slots[0], if sign == 1 { twist } else { twists - twist })];
        let motion = Motion::from(Cycles::new([slots]).unwrap()).twisting(gain);
        puzzle = puzzle.generator(format!("M{shift}_{sign}_"), motion);
    }
    let colours = *[size, size, 2, 3].choose(rng).unwrap();
    puzzle.goal((0..size).map(|slot| Piece::new(slot % colours))).build().unwrap()
}

fn search(puzzle: &Puzzle, choose: impl FnOnce(&mut BfsOptions)) -> Result<Growth, SearchError> {
    let mut options = BfsOptions::default();
    choose(&mut options);
    bfs(puzzle, &options, &Control::default())
}

#[test]
fn every_method_and_reduction_gives_the_naive_layers_and_true_antipodes() {
    let (rng, mut used) = (&mut StdRng::seed_from_u64(10), HashSet::new());
    for make in [random_puzzle, symmetric_puzzle].repeat(50) {
        let puzzle = make(rng);
        let (wanted, distances) = (layers(&puzzle), distances(&puzzle, puzzle.goal()));
        let methods = [None, Some(Method::Rows), Some(Method::Ranks), Some(Method::Frontier)];
        for (method, symmetry) in
            methods.into_iter().cartesian_product([Reduction::Auto, Reduction::Off])
        {
            let growth =
                search(&puzzle, |o| (o.method, o.symmetry, o.antipodes) = (method, symmetry, 3));
            let Ok(growth) = growth else {
                assert_eq!(method, Some(Method::Rows), "{puzzle:?}");
                continue;
            };
            assert_eq!(
                (&growth.layers, growth.complete),
                (&wanted, true),
                "{} {puzzle:?}",
                growth.plan
            );
            let ends =
                growth.antipodes.iter().map(|word| puzzle.replay(&puzzle.goal(), word).unwrap());
            let farthest =
                ends.unique().filter(|end| Some(distances[end]) == growth.diameter()).count();
            assert_eq!(BigUint::from(farthest), wanted.last().unwrap().clone().min(3u8.into()));
            used.insert((
                growth.plan.method.to_string(),
                growth.plan.symmetries > Some(1u8.into()),
            ));
        }
    }
    assert!(used.len() >= 3, "{used:?}");
}

#[test]
fn long_rows_agree_with_the_frontier() {
    // Three-cycles of neighbours, twisting, round a ring.
    for (size, twists, metric) in
        [(6, 3, Metric::Turn), (7, 2, Metric::Directed), (9, 1, Metric::Step)]
    {
        let mut ring = Puzzle::builder().set(PieceSet::new("ring", size, twists)).metric(metric);
        for at in 0..size {
            let cycle = Cycles::new([[at, (at + 1) % size, (at + 2) % size]]).unwrap();
            ring = ring.generator(format!("C{at}"), Motion::from(cycle).twisting([(at, 1)]));
        }
        let ring = ring.build().unwrap();
        let rows = search(&ring, |o| o.method = Some(Method::Rows)).unwrap();
        let plain =
            search(&ring, |o| (o.method, o.symmetry) = (Some(Method::Frontier), Reduction::Off));
        assert_eq!(rows.layers, plain.unwrap().layers);
    }
}

#[test]
fn classes_are_the_orbits_of_the_whole_group() {
    let (rng, control) = (&mut StdRng::seed_from_u64(11), &Control::default());
    let small = |puzzle: &Puzzle| puzzle.reach(control).unwrap().states() < 800u32.into();
    for puzzle in std::iter::repeat_with(|| symmetric_puzzle(rng)).filter(small).take(20) {
        let (group, wanted) = (puzzle.symmetries(control).unwrap(), layers(&puzzle));
        let forms =
            distances(&puzzle, puzzle.goal()).into_iter().map(|(s, d)| (d, group.canonical(&s).0));
        let counts = forms.unique().counts_by(|(distance, _)| distance);
        let classes = (0..wanted.len()).map(|distance| counts[&distance] as u64).collect_vec();
        for (method, symmetry) in [(Some(Method::Ranks), Reduction::Auto), (None, Reduction::Off)] {
            let choose = |o: &mut BfsOptions| {
                (o.classes, o.method, o.symmetry) = (Some(Classes::Symmetry), method, symmetry);
            };
            let growth = search(&puzzle, choose).unwrap();
            assert_eq!(
                (&growth.layers, growth.classes.as_ref()),
                (&wanted, Some(&classes)),
                "{puzzle:?}"
            );
        }
        match search(&puzzle, |o| o.classes = Some(Classes::Inverse)) {
            Ok(growth) => assert_eq!(growth.layers, wanted, "{puzzle:?}"),
            Err(_) => assert!(!group.allows_inversion()),
        }
    }
}

#[test]
fn all_transpositions_have_a_class_for_each_partition() {
    let swaps = (0..8).tuple_combinations().fold(Puzzle::builder().slots(8), |builder, (a, b)| {
        builder.generator(format!("T{a}_{b}"), Cycles::new([[a, b]]).unwrap())
    });
    let swaps = swaps.build().unwrap();
    for classes in [Classes::Symmetry, Classes::Inverse] {
        let growth = search(&swaps, |o| o.classes = Some(classes)).unwrap();
        // OEIS A008284, partitions by their parts, and A094638, Stirling numbers.
        assert_eq!(growth.classes.unwrap(), [1, 1, 2, 3, 5, 5, 4, 1]);
        assert_eq!(growth.layers[..4], [1u32, 28, 322, 1960].map(BigUint::from));
    }
}

#[test]
fn a_tight_cap_costs_passes_and_a_tighter_one_ends_the_search() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let under = |bytes, method| {
        let (mut options, control) = (BfsOptions::default(), Control::default().with_memory(bytes));
        options.method = method;
        pool.install(|| bfs(&pancake(8), &options, &control).unwrap())
    };
    assert_eq!(under(600_000, Some(Method::Frontier)).layers, pancake_8());
    let cut = under(100_000, Some(Method::Frontier));
    assert_eq!((cut.stop, cut.diameter()), (Some(Stop::Memory), None));
    assert!(cut.layers.len() > 3 && pancake_8().starts_with(&cut.layers));
    let indexed = under(100_000, None);
    assert!(indexed.layers == pancake_8() && indexed.plan.method != Method::Frontier);
}

#[test]
fn a_frontier_expects_to_hold_children_as_far_as_its_cap_allows() {
    let expected = |cap| {
        let mut options = BfsOptions::default();
        (options.method, options.symmetry) = (Some(Method::Frontier), Reduction::Off);
        bfs(&pancake(8), &options, &Control::default().with_memory(cap)).unwrap().plan.bytes
    };
    // The widest layer has 15,011 keys of one word, with seven children each.
    assert!(expected(usize::MAX) > 15_011.0 * 8.0 * 7.0);
    assert!(expected(600_000) <= 600_000.0);
}

#[test]
fn depth_and_time_limits_keep_the_finished_layers() {
    let shallow = search(&pancake(8), |o| o.depth = Some(3)).unwrap();
    assert_eq!((&shallow.layers[..], shallow.stop), (&pancake_8()[..4], Some(Stop::Depth)));
    assert_eq!(search(&pancake(8), |o| o.depth = Some(9)).unwrap().diameter(), Some(9));
    let late =
        bfs(&pancake(8), &BfsOptions::default(), &Control::default().with_time(Duration::ZERO));
    assert_eq!(late.unwrap().stop, Some(Stop::Time));
}
