use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Perm};
use orbitry_engine::puzzle::{
    Bandaging, Builder, Motion, Piece, PieceSet, Puzzle, State, Symmetries,
};
use orbitry_engine::{Action, Control, Metric, Stop, Symmetry, laws};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};

fn symmetries(puzzle: &Puzzle) -> Symmetries<'_> {
    puzzle.symmetries(&Control::default()).unwrap()
}

fn order(puzzle: Builder) -> BigUint {
    let puzzle = puzzle.build().unwrap();
    let symmetries = symmetries(&puzzle);
    assert_eq!(laws::quotient(&puzzle, &symmetries), Ok(()), "{puzzle:?}");
    symmetries.order()
}

/// A generator for each list of cycles.
fn puzzle(slots: usize, moves: impl IntoIterator<Item = Vec<Vec<usize>>>) -> Builder {
    moves.into_iter().enumerate().fold(Puzzle::builder().slots(slots), |puzzle, (index, cycles)| {
        puzzle.generator(format!("M{index}"), Cycles::new(cycles).unwrap())
    })
}

fn transpositions(size: usize) -> Builder {
    puzzle(size, (0..size).combinations(2).map(|pair| vec![pair]))
}

fn torus(side: usize) -> Builder {
    let line = |first: usize, step: usize| vec![(0..side).map(|i| first + i * step).collect()];
    puzzle(side * side, (0..side).flat_map(|i| [line(i * side, 1), line(i, side)]))
}

fn lrx(size: usize) -> Builder {
    puzzle(size, [vec![(0..size).collect()], vec![vec![0, 1]]])
}

/// The face turns of a cube of 54 stickers, shuffled among the slots, with a colour to a face.
fn cube(rng: &mut StdRng) -> Builder {
    let places = (0..3).map(|_| [-3i8, -2, 0, 2, 3]).multi_cartesian_product();
    let mut stickers =
        places.filter(|p| p.iter().filter(|c| c.abs() == 3).count() == 1).collect_vec();
    stickers.shuffle(rng);
    let face = |p: &Vec<i8>| (0..3).find(|&axis| p[axis].abs() == 3).map(|a| 10 * a as i8 + p[a]);
    let mut cube =
        Puzzle::builder().slots(54).goal(stickers.iter().filter_map(face).map(Piece::new));
    for (axis, side) in (0..3).cartesian_product([-1, 1]) {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        let turned = stickers.iter().cloned().map(|mut p| {
            if p[axis] * side > 0 {
                (p[a], p[b]) = (p[b], -p[a]);
            }
            stickers.iter().position(|other| *other == p).unwrap()
        });
        cube = cube.generator(format!("F{axis}_{}", side + 1), Perm::new(turned).unwrap());
    }
    cube
}

#[test]
fn classic_puzzles_have_their_geometric_symmetries() {
    let flips = (2..=8).map(|n| (0..n / 2).map(|i| vec![i, n - 1 - i]).collect());
    assert_eq!(order(puzzle(8, flips)), 1u8.into());
    assert_eq!(order(lrx(8)), 2u8.into());
    assert_eq!(order(lrx(8).metric(Metric::Directed)), 1u8.into());
    assert_eq!(order(torus(4)), 128u8.into());
    // With every power as a move, rows and columns may each be multiplied by any unit.
    assert_eq!(order(torus(5).metric(Metric::Turn)), (2u32 * 20 * 20).into());
    assert_eq!(order(transpositions(12)), 479_001_600u32.into());
}

#[test]
fn a_cube_has_48_symmetries_however_its_stickers_are_numbered() {
    let rng = &mut StdRng::seed_from_u64(1);
    for (metric, wanted) in [(Metric::Turn, 48u8), (Metric::Step, 48), (Metric::Directed, 3 * 2)] {
        // Directed, opposite faces here turn the same way round their axis.
        assert_eq!(order(cube(rng).metric(metric)), wanted.into());
    }
}

#[test]
fn rules_keep_only_the_symmetries_that_they_share() {
    assert_eq!(order(lrx(7).bandage([(0, 4), (0, 6)])), 2u8.into());
    assert_eq!(order(lrx(7).bandage([(0, 4), (0, 5)])), 1u8.into());
    assert_eq!(order(lrx(7).forbid(0, 5).forbid(1, 5)), 2u8.into());
    assert_eq!(order(lrx(7).forbid(0, 5)), 1u8.into());
    // Bandages that share a piece are one, and a piece that never moves still holds others back.
    assert_eq!(
        order(transpositions(5).bandage([(0, 1), (0, 2)]).bandage([(0, 2), (0, 3)])),
        12u8.into()
    );
    let swap = |a, b| Motion::from(Cycles::new([[a, b]]).unwrap());
    let pinned = Puzzle::builder()
        .slots(4)
        .bandage([(0, 2), (0, 4)])
        .generator("A", swap(0, 1).gripping([3]));
    assert_eq!(order(pinned.clone().generator("B", swap(1, 2).gripping([3]))), 2u8.into());
    assert_eq!(order(pinned.generator("B", swap(1, 2))), 1u8.into());
}

#[test]
fn inversion_needs_distinct_pieces_undirected_moves_and_no_rule() {
    let allows = |puzzle: Builder| symmetries(&puzzle.build().unwrap()).allows_inversion();
    assert!(allows(lrx(5)));
    assert!(allows(cube(&mut StdRng::seed_from_u64(2))));
    assert!(!allows(lrx(5).metric(Metric::Directed)));
    assert!(!allows(lrx(5).goal(Piece::read_all("aabcd", 5))));
    assert!(!allows(lrx(5).forbid(0, 3)));
}

#[test]
fn the_search_stops_when_told_to() {
    let puzzle = torus(6).build().unwrap();
    let stop = |control| puzzle.symmetries(&control).unwrap_err();
    assert_eq!(stop(Control::default().with_time(std::time::Duration::ZERO)), Stop::Time);
    assert_eq!(stop(Control::default().with_memory(100)), Stop::Memory);
}

/// The orbit of `state`, by applying generators.
fn orbit(symmetries: &Symmetries<'_>, state: &State) -> HashSet<State> {
    let mut orbit = HashSet::from([state.clone()]);
    let mut open = vec![state.clone()];
    let generators = symmetries.generators();
    while let Some(member) = open.pop() {
        let images = generators.iter().map(|g| symmetries.act(&member, g));
        open.extend(images.filter(|image| orbit.insert(image.clone())));
    }
    orbit
}

#[test]
fn random_puzzles_obey_the_laws_and_orbits_have_the_size_given() {
    let rng = &mut StdRng::seed_from_u64(3);
    for _ in 0..300 {
        let puzzle = random_puzzle(rng);
        let symmetries = symmetries(&puzzle);
        assert_eq!(laws::quotient(&puzzle, &symmetries), Ok(()), "{puzzle:?}");
        let mut pieces = puzzle.pieces(&scrambled(&puzzle, rng));
        for _ in 0..2 {
            let state = puzzle.state(&pieces).unwrap();
            if !puzzle.has_goals_pieces(&state) {
                break;
            }
            assert_eq!(
                symmetries.orbit_size(&state).to_string(),
                orbit(&symmetries, &state).len().to_string()
            );
            assert_eq!(laws::symmetry(&symmetries, &[state]), Ok(()), "{puzzle:?}");
            pieces[..puzzle.sets()[0].size()].shuffle(rng);
        }
    }
}

#[test]
#[should_panic = "the goal's pieces"]
fn a_state_with_other_pieces_is_never_passed_off_as_its_own_image() {
    let puzzle = transpositions(3).build().unwrap();
    let symmetries = symmetries(&puzzle);
    symmetries.act(&puzzle.read_state("a b c").unwrap(), &symmetries.generators()[0]);
}

#[test]
fn the_classes_of_all_transpositions_are_the_cycle_types() {
    let puzzle = transpositions(10).build().unwrap();
    let symmetries = symmetries(&puzzle);
    let mut forms = HashSet::from([puzzle.goal()]);
    let mut open = vec![puzzle.goal()];
    while let Some(state) = open.pop() {
        let children = puzzle.moves().searched().iter().filter_map(|&m| puzzle.apply(&state, m));
        let children = children.map(|child| symmetries.canonical(&child).0);
        open.extend(children.filter(|form| forms.insert(form.clone())));
    }
    // The partitions of 10 (OEIS A000041).
    assert_eq!(forms.len(), 42);
    let states: BigUint = forms.iter().map(|form| symmetries.orbit_size(form)).sum();
    assert_eq!(states, 3_628_800u32.into());
}

/// A puzzle on at most six points whose moves are closed under a random relabelling of them.
fn tiny_puzzle(rng: &mut StdRng) -> Puzzle {
    let (size, twists) = *[(4, 1), (5, 1), (6, 1), (3, 2), (2, 3)].choose(rng).unwrap();
    let metric = *[Metric::Turn, Metric::Step, Metric::Directed].choose(rng).unwrap();
    let mut puzzle = Puzzle::builder().set(PieceSet::new("set", size, twists)).metric(metric);
    let shuffled = |rng: &mut StdRng| {
        let mut slots = (0..size).collect_vec();
        slots.shuffle(rng);
        slots
    };
    let relabel = shuffled(rng);
    for seed in 0..rng.random_range(1..=2) {
        let mut cycle = shuffled(rng).split_off(rng.random_range(0..size - 1));
        let gains = cycle.iter().map(|_| rng.random_range(0..twists)).collect_vec();
        for copy in 0..6 {
            let motion = Motion::from(Cycles::new([cycle.clone()]).unwrap());
            let motion = motion.twisting(cycle.iter().copied().zip(gains.iter().copied()));
            puzzle = puzzle.generator(format!("M{seed}_{copy}"), motion);
            cycle.iter_mut().for_each(|slot| *slot = relabel[*slot]);
        }
    }
    let colours = rng.random_range(2..=size);
    puzzle = match rng.random_range(0..6) {
        0 => puzzle.forbid(0, 1),
        1 => puzzle.bandage([(0, 0), (0, 1)]),
        2 => puzzle.bandage([(0, 0), (0, 1)]).bandaging(Bandaging::Loose),
        _ => puzzle,
    };
    puzzle.goal((0..size).map(|slot| Piece::new(slot % colours))).build().unwrap()
}

/// A state as the label and twist that each point shows.
type Colouring = Vec<(String, usize)>;

fn colouring(puzzle: &Puzzle, state: &State) -> Colouring {
    let twists = puzzle.sets()[0].twists();
    let shown = puzzle.pieces(state).into_iter().cartesian_product(0..twists);
    shown
        .map(|(piece, t)| (piece.label().to_owned(), (piece.twist() + twists - t) % twists))
        .collect()
}

/// What each permutation of the points does to the reachable states, if it keeps the moves, the
/// goal up to a recolouring, and which moves are legal in each of them.
fn by_brute_force(puzzle: &Puzzle, states: &[State]) -> BTreeSet<Vec<usize>> {
    let group = puzzle.group(&Control::default()).unwrap();
    let points = group.degree();
    let twists = puzzle.sets()[0].twists();
    let generators: HashMap<u32, Perm> = puzzle
        .moves()
        .basic()
        .iter()
        .zip(group.generators())
        .map(|(m, g)| (m.generator, g.to_perm(points)))
        .collect();
    let searched = puzzle.moves().searched();
    let moves = searched.iter().map(|m| {
        let times = i64::from(m.power).rem_euclid(60);
        (0..times).fold(Perm::identity(points), |power, _| power.then(&generators[&m.generator]))
    });
    let moves = moves.collect_vec();
    let colourings = states.iter().map(|state| colouring(puzzle, state)).collect_vec();
    let index: HashMap<&Colouring, usize> = colourings.iter().zip(0..).collect();
    let goal = colouring(puzzle, &puzzle.goal());
    let action = |perm: Perm| {
        let conjugate =
            |m| moves.iter().position(|other| *other == perm.inverse().then(m).then(&perm));
        let conjugates: Vec<usize> = moves.iter().map(conjugate).collect::<Option<_>>()?;
        let recolour: HashMap<_, _> =
            (0..points).map(|p| (&goal[p], &goal[perm.image(p)])).collect();
        let image = |colouring: &Colouring| {
            perm.permute(&colouring.iter().map(|colour| recolour[colour].clone()).collect_vec())
        };
        let keeps_slots =
            (0..points).all(|p| perm.image(p) / twists == perm.image(p - p % twists) / twists);
        (keeps_slots && image(&goal) == goal).then_some(())?;
        let images: Vec<usize> =
            colourings.iter().map(|c| index.get(&image(c)).copied()).collect::<Option<_>>()?;
        let legal = |state: usize, m: usize| puzzle.apply(&states[state], searched[m]).is_some();
        let mut edges = (0..states.len()).cartesian_product(0..moves.len());
        (!puzzle.has_rules() || edges.all(|(s, m)| legal(s, m) == legal(images[s], conjugates[m])))
            .then_some(images)
    };
    (0..points).permutations(points).filter_map(|list| action(Perm::new(list).unwrap())).collect()
}

#[test]
fn the_group_on_states_is_the_one_that_brute_force_finds() {
    let rng = &mut StdRng::seed_from_u64(4);
    let mut compared = 0;
    for _ in 0..200 {
        let puzzle = tiny_puzzle(rng);
        let symmetries = symmetries(&puzzle);
        let group = puzzle.group(&Control::default()).unwrap();
        assert_eq!(laws::quotient(&puzzle, &symmetries), Ok(()), "{puzzle:?}");
        // With several orbits, the engine also finds what only the pieces that matter have.
        if group.orbits().len() > 1 {
            continue;
        }
        let states = distances(&puzzle, puzzle.goal()).into_keys().collect_vec();
        let index: HashMap<&State, usize> = states.iter().zip(0..).collect();
        let wanted = by_brute_force(&puzzle, &states);
        for element in symmetries.generators() {
            let images = states.iter().map(|state| index[&symmetries.act(state, &element)]);
            assert!(wanted.contains(&images.collect_vec()), "{puzzle:?}");
        }
        // Rules may keep the reachable states from showing all of the group.
        let unruled = crate::rules::unruled(&puzzle).build().unwrap();
        let reach = unruled.reach(&Control::default()).unwrap();
        // Gluing two pieces of four may come to the same as gluing the others, which no rule says.
        let is_mirrored = puzzle.size() == 4 && puzzle.bandages().next().is_some();
        if !puzzle.has_rules() || (reach.states() == states.len().into() && !is_mirrored) {
            assert_eq!(symmetries.order(), wanted.len().into(), "{puzzle:?}");
            compared += 1;
        }
    }
    assert!(compared > 50);
}
