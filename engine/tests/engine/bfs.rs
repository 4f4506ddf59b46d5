use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Gather};
use orbitry_engine::puzzle::{Motion, Piece, PieceSet, Puzzle};
use orbitry_engine::search::{
    BfsOptions, Classes, Growth, Method, Reduction, SearchError, bfs, estimate,
};
use orbitry_engine::{Action, Control, Event, Metric, Stop, Symmetry};
use rand::prelude::*;

use crate::common::{distances, layers, random_puzzle, scrambled};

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
    let cycle = (0..size).sample(rng, length);
    let twist = rng.random_range(0..twists);
    for (shift, sign) in (0..size).cartesian_product([1, size - 1]) {
        let slots = cycle.iter().map(|slot| (slot * sign + shift) % size).collect_vec();
        let gain = [(slots[0], if sign == 1 { twist } else { twists - twist })];
        let motion = Motion::from(Cycles::new([slots]).unwrap()).twisting(gain);
        puzzle = puzzle.generator(format!("M{shift}_{sign}_"), motion);
    }
    let colours = *[size, size, 2, 3].choose(rng).unwrap();
    puzzle.goal((0..size).map(|slot| Piece::new(slot % colours))).build().unwrap()
}

/// One move, turned one way, with a cycle of each length.
pub(crate) fn dials(lengths: &[usize]) -> Puzzle {
    let starts = (0..lengths.len()).map(|dial| lengths[..dial].iter().sum::<usize>());
    let turn = Cycles::new(starts.zip(lengths).map(|(start, length)| start..start + length));
    let slots = Puzzle::builder().slots(lengths.iter().sum()).metric(Metric::Directed);
    slots.generator("T", turn.unwrap()).build().unwrap()
}

/// A ring that turns, and a swap of two neighbours.
pub(crate) fn lrx(size: usize, metric: Metric) -> Puzzle {
    let ring = Puzzle::builder().slots(size).metric(metric);
    let ring = ring.generator("L", Cycles::new([(0..size).collect_vec()]).unwrap());
    ring.generator("X", Cycles::new([[0, 1]]).unwrap()).build().unwrap()
}

/// A control that notes the plans, the warnings and the depths of the layers that it is told of.
pub(crate) fn listening() -> (Control, Arc<Mutex<Vec<String>>>) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let notes = heard.clone();
    let control = Control::default().with_observer(move |event| match event {
        Event::Plan(text) | Event::Warning(text) => notes.lock().unwrap().push(text.to_owned()),
        Event::Layer { depth, .. } => notes.lock().unwrap().push(depth.to_string()),
        _ => {}
    });
    (control, heard)
}

fn search(puzzle: &Puzzle, choose: impl FnOnce(&mut BfsOptions)) -> Result<Growth, SearchError> {
    let mut options = BfsOptions::default();
    choose(&mut options);
    bfs(puzzle, &options, &Control::default())
}

#[test]
fn every_method_and_reduction_gives_the_naive_layers_and_true_antipodes() {
    let rng = &mut StdRng::seed_from_u64(10);
    let mut used = HashSet::new();
    for make in [random_puzzle, symmetric_puzzle].repeat(50) {
        let puzzle = make(rng);
        let wanted = layers(&puzzle);
        let distances = distances(&puzzle, puzzle.goal());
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

/// Shifts of the rows and columns of a torus, by single steps.
pub(crate) fn torus(height: usize, width: usize, goal: &str) -> Puzzle {
    let rows = (0..height).map(|row| (0..width).map(|at| row * width + at).collect_vec());
    let columns = (0..width).map(|column| (0..height).map(|at| at * width + column).collect_vec());
    let board = Puzzle::builder().slots(height * width).metric(Metric::Step);
    let board = rows.chain(columns).enumerate().fold(board, |board, (name, line)| {
        board.generator(format!("L{name}_"), Cycles::new([line]).unwrap())
    });
    board.goal(goal.chars().map(Piece::new)).build().unwrap()
}

#[test]
fn rows_are_reduced_by_symmetries_that_keep_no_stabiliser_of_points() {
    let control = Control::default().with_memory(12 << 30);
    let plan =
        estimate(&torus(4, 4, "abcdefghijklmnop"), &BfsOptions::default(), &control).unwrap();
    assert_eq!(
        (plan.method, plan.symmetries, plan.fits),
        (Method::Rows, Some(128u8.into()), false)
    );
    // One bit for each state.
    let bits = plan.bytes * 8.0 * 128.0 / 20_922_789_888_000.0;
    assert!((1.0..1.2).contains(&bits), "{bits}");
}

#[test]
fn rows_serve_identical_pieces() {
    let options = BfsOptions::default().with_method(Method::Rows);
    let growth = bfs(&torus(4, 4, "12345678xxxxxxxx"), &options, &Control::default()).unwrap();
    // speedsolving.com, thread 75180.
    assert_eq!(growth.layers[10..], [258_379_100u32, 78_645_932, 768_545, 284].map(BigUint::from));
    assert_eq!(growth.plan.symmetries, Some(16u8.into()));
}

#[test]
fn every_index_of_identical_pieces_agrees_with_the_frontier() {
    let goals = [
        (4, 4, "xxxxxxxxoooooooo"),
        (3, 4, "aaaabbbbcccc"),
        (2, 5, "aabbccddee"),
        (3, 6, "aabaaaaabaaaaacaaa"),
        (5, 8, &format!("{:o<40}", "xxx")),
    ];
    for (height, width, goal) in goals {
        let puzzle = torus(height, width, goal);
        let plain =
            search(&puzzle, |o| (o.method, o.symmetry) = (Some(Method::Frontier), Reduction::Off));
        for method in [Method::Ranks, Method::Rows] {
            let growth = search(&puzzle, |o| (o.method, o.antipodes) = (Some(method), 2)).unwrap();
            assert_eq!(growth.layers, plain.as_ref().unwrap().layers, "{goal}: {}", growth.plan);
            assert!(growth.antipodes.iter().all(|word| Some(word.len()) == growth.diameter()));
        }
    }
}

#[test]
fn a_search_that_cannot_finish_says_at_its_start_what_would_let_it() {
    let (control, heard) = listening();
    let growth = bfs(&pancake(12), &BfsOptions::default(), &control.with_memory(8 << 20)).unwrap();
    assert_eq!(growth.stop, Some(Stop::Memory));
    let first = &heard.lock().unwrap()[0];
    assert!(first.contains("MiB of memory, or a work folder with about"), "{first}");
}

#[test]
fn classes_are_the_orbits_of_the_whole_group() {
    let rng = &mut StdRng::seed_from_u64(11);
    let control = &Control::default();
    let small = |puzzle: &Puzzle| puzzle.reach(control).unwrap().states() < 800u32.into();
    for puzzle in std::iter::repeat_with(|| symmetric_puzzle(rng)).filter(small).take(20) {
        let group = puzzle.symmetries(control).unwrap();
        let wanted = layers(&puzzle);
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
        let mut options = BfsOptions::default();
        let control = Control::default().with_memory(bytes);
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

#[test]
fn slow_growth_is_searched_in_rows() {
    let growth = search(&lrx(9, Metric::Step), |_| ()).unwrap();
    // OEIS A186783.
    assert_eq!((growth.plan.method, growth.diameter()), (Method::Rows, Some(36)));
}

#[test]
fn a_deep_directed_search_finds_each_state_once() {
    for method in [Method::Frontier, Method::Ranks] {
        let puzzle = lrx(7, Metric::Directed);
        assert_eq!(search(&puzzle, |o| o.method = Some(method)).unwrap().layers, layers(&puzzle));
    }
    // At the square of its depth, this would take many minutes.
    let growth = search(&dials(&[3, 4, 5, 7, 11, 13]), |o| o.antipodes = 1).unwrap();
    assert_eq!((growth.diameter(), growth.antipodes[0].len()), (Some(60_059), 60_059));
}

#[test]
fn another_way_takes_over_when_the_forecast_proves_wrong() {
    // A rule leaves the number of states open, so the first forecast is of a far smaller search.
    let flip = |top: usize| Gather::new((0..top).rev()).unwrap();
    let stack = Puzzle::builder().slots(10).forbid(9, "1");
    let stack = (2..=10).fold(stack, |s, top| s.generator(format!("P{top}"), flip(top)));
    let (control, heard) = listening();
    let growth =
        bfs(&stack.build().unwrap(), &BfsOptions::default(), &control.with_memory(12 << 20));
    let growth = growth.unwrap();
    assert_eq!(growth.total(), (9u32 * 362_880).into());
    assert!(growth.plan.reason.contains("the layers so far"), "{heard:?}");
    let heard = heard.lock().unwrap();
    let depths = heard.iter().filter_map(|line| line.parse::<usize>().ok());
    assert!(depths.eq(0..growth.layers.len()));
}

#[test]
fn only_the_graph_of_a_group_is_said_to_look_the_same_from_every_state() {
    let rng = &mut StdRng::seed_from_u64(12);
    let mut verdicts = HashSet::new();
    for _ in 0..60 {
        let puzzle = random_puzzle(rng);
        let growth = search(&puzzle, |_| ()).unwrap();
        verdicts.insert(growth.vertex_transitive);
        if growth.vertex_transitive {
            let farthest = distances(&puzzle, scrambled(&puzzle, rng)).into_values().max();
            assert_eq!(farthest, growth.diameter(), "{puzzle:?}");
        }
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn antipodes_keep_to_the_memory_limit() {
    let mut options = BfsOptions::default();
    options.depth = Some(7);
    options.antipodes = usize::MAX;
    let growth = bfs(&pancake(8), &options, &Control::default().with_memory(1 << 20)).unwrap();
    assert_eq!((&growth.layers[..], growth.stop), (&pancake_8()[..8], Some(Stop::Memory)));
    assert!((1..15_011).contains(&growth.antipodes.len()));
}
