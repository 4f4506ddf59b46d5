use std::collections::HashSet;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Group, Perm};
use orbitry_engine::puzzle::Piece;
use orbitry_engine::{Action, Control, Stop};
use rand::prelude::*;

use crate::common::{distances, random_puzzle};

fn group(generators: &[&str]) -> Group {
    let generators = generators.iter().map(|text| text.parse().unwrap()).collect();
    Group::new(0, generators, &Control::default()).unwrap()
}

pub(crate) fn elements(degree: usize, generators: &[Perm]) -> HashSet<Perm> {
    let mut all = HashSet::new();
    let mut open = vec![Perm::identity(degree)];
    while let Some(element) = open.pop() {
        if all.insert(element.clone()) {
            open.extend(generators.iter().map(|generator| element.then(generator)));
        }
    }
    all
}

pub(crate) fn shuffled(degree: usize, rng: &mut StdRng) -> Perm {
    let mut images = (0..degree).collect_vec();
    images.shuffle(rng);
    Perm::new(images).unwrap()
}

#[test]
fn small_groups_agree_with_listing_their_elements() {
    let rng = &mut StdRng::seed_from_u64(5);
    let control = &Control::default();
    for _ in 0..120 {
        let puzzle = random_puzzle(rng);
        let group = puzzle.group(control).unwrap();
        let degree = group.degree();
        let all =
            elements(degree, &group.generators().iter().map(|g| g.to_perm(degree)).collect_vec());
        assert_eq!(group.order(), all.len().into(), "{puzzle:?}");
        assert!(all.contains(&group.random(rng)) && all.iter().take(9).all(|g| group.contains(g)));
        let any = shuffled(degree, rng);
        assert_eq!(group.contains(&any), all.contains(&any));

        let colours = (0..degree).map(|_| rng.random_range(0..2)).collect_vec();
        let stabiliser = group.stabiliser(&colours, control).unwrap();
        let fixing: HashSet<_> =
            all.iter().filter(|g| g.permute(&colours) == colours).cloned().collect();
        assert_eq!(stabiliser.order(), fixing.len().into());
        assert_eq!(elements(degree, &stabiliser.generators().collect_vec()), fixing);
        for target in [any.permute(&colours), group.random(rng).permute(&colours)] {
            let found = stabiliser.transporter(&target, control).unwrap();
            assert_eq!(found.is_some(), all.iter().any(|g| g.permute(&colours) == target));
            assert!(found.is_none_or(|g| all.contains(&g) && g.permute(&colours) == target));
        }
    }
}

/// Generators on two or three orbits of eight or nine twisted pieces, with ties between and within
/// the orbits that a careless test for giants would miss.
pub(crate) fn wreaths(rng: &mut StdRng) -> (usize, Vec<Cycles>) {
    let mut generators = vec![Vec::new(); rng.random_range(2..4)];
    let size = rng.random_range(8..10);
    let mut slots = Vec::new();
    for _ in 0..rng.random_range(1..4) {
        if slots.is_empty() || rng.random_bool(0.6) {
            slots = generators.iter().map(|_| shuffled(size, rng)).collect_vec();
        }
        let twists = *[1, 2, 3, 4, 6].choose(rng).unwrap();
        let stride = rng.random_range(1..=2);
        let uniform = rng.random_bool(0.2);
        for (images, slots) in generators.iter_mut().zip(&slots) {
            let first = images.len();
            let shared = rng.random_range(0..twists);
            for slot in 0..size {
                let gain = shared + if uniform { 0 } else { stride * rng.random_range(0..twists) };
                images.extend(
                    (0..twists).map(|t| first + slots.image(slot) * twists + (t + gain) % twists),
                );
            }
        }
    }
    (generators[0].len(), generators.into_iter().map(|g| Perm::new(g).unwrap().cycles()).collect())
}

/// The same group with its action on pairs of a few points added, which leaves no orbit a giant.
fn without_giants(degree: usize, group: &Group) -> Group {
    let orbits = group.orbits();
    let pairs = orbits.iter().filter(|orbit| orbit.len() > 1).flat_map(|orbit| {
        let blocks = orbit[1..].iter().map(|&other| group.blocks(orbit[0], other));
        let coarsest = blocks.filter(|blocks| !blocks.contains(orbit)).min_by_key(Vec::len);
        let blocks = coarsest.unwrap_or_else(|| orbit.iter().map(|&point| vec![point]).collect());
        let blocks = blocks.into_iter().filter(|block| orbit.contains(&block[0]));
        blocks
            .tuple_combinations()
            .map(|(a, b)| a.into_iter().chain(b).sorted().collect_vec())
            .collect_vec()
    });
    let pairs = pairs.collect_vec();
    let extended = group.generators().iter().map(|generator| {
        let perm = generator.to_perm(degree);
        let image = |pair: &Vec<usize>| pair.iter().map(|&p| perm.image(p)).sorted().collect_vec();
        let on_pairs =
            pairs.iter().map(image).map(|to| pairs.iter().position(|p| *p == to).unwrap());
        Perm::new((0..degree).map(|p| perm.image(p)).chain(on_pairs.map(|p| degree + p)))
            .unwrap()
            .cycles()
    });
    Group::new(0, extended.collect(), &Control::default()).unwrap()
}

#[test]
fn giants_agree_with_a_plain_stabiliser_chain() {
    let rng = &mut StdRng::seed_from_u64(6);
    let control = &Control::default();
    for _ in 0..40 {
        let (degree, generators) = wreaths(rng);
        let group = Group::new(degree, generators, control).unwrap();
        let plain = without_giants(degree, &group);
        assert_eq!(group.order(), plain.order(), "{:?}", group.generators());
        let element = plain.random(rng);
        assert!(group.contains(&Perm::new((0..degree).map(|p| element.image(p))).unwrap()));
    }
}

#[test]
fn colourings_of_giants_are_stabilised_and_transported() {
    let rng = &mut StdRng::seed_from_u64(7);
    let control = &Control::default();
    for _ in 0..40 {
        let (degree, generators) = wreaths(rng);
        let group = Group::new(degree, generators, control).unwrap();
        let shades = *[2, 3, 1000].choose(rng).unwrap();
        let colours = (0..degree).map(|_| rng.random_range(0..shades)).collect_vec();
        let stabiliser = group.stabiliser(&colours, control).unwrap();
        let fixing = stabiliser.generators().collect_vec();
        assert!(fixing.iter().all(|g| group.contains(g) && g.permute(&colours) == colours));
        let generated = Group::new(degree, fixing.iter().map(Perm::cycles).collect(), control);
        assert_eq!(generated.unwrap().order(), stabiliser.order());
        let target = group.random(rng).permute(&colours);
        let found = stabiliser.transporter(&target, control).unwrap().unwrap();
        assert!(group.contains(&found) && found.permute(&colours) == target);
    }
}

/// Groups on the cells of a grid or the edges of a graph, which are often not the whole of what keeps
/// the lines. The same group on the lines is the twin.
#[test]
fn groups_on_crossings_agree_with_their_lines() {
    let rng = &mut StdRng::seed_from_u64(10);
    let control = &Control::default();
    for round in 0..24 {
        let (rows, columns) = [(17, 0), (12, 12), (3, 50), (9, 16)][round % 4];
        let mut pairs = match columns {
            0 => (0..rows).tuple_combinations().collect_vec(),
            _ => (0..rows).cartesian_product(rows..rows + columns).collect(),
        };
        pairs.shuffle(rng);
        let draw = |rng: &mut StdRng| {
            let (down, across) = (shuffled(rows, rng), shuffled(columns, rng));
            let across = (0..columns).map(|column| rows + across.image(column));
            Perm::new((0..rows).map(|row| down.image(row)).chain(across)).unwrap()
        };
        let on_pairs = |g: &Perm| {
            let image = |&(a, b)| (g.image(a).min(g.image(b)), g.image(a).max(g.image(b)));
            let position = |pair| pairs.iter().position(|&own| own == pair).unwrap();
            Perm::new(pairs.iter().map(image).map(position)).unwrap()
        };
        let generators = [draw(rng), draw(rng)];
        let lines = Group::new(0, generators.iter().map(Perm::cycles).collect(), control).unwrap();
        let generators = generators.iter().map(|g| on_pairs(g).cycles()).collect();
        let points = Group::new(pairs.len(), generators, control).unwrap();
        assert_eq!(points.order(), lines.order());
        for element in (0..8).map(|_| draw(rng)) {
            assert_eq!(points.contains(&on_pairs(&element)), lines.contains(&element));
        }
    }
}

#[test]
fn a_group_obeys_limits_before_it_has_a_chain() {
    let ring = || vec![Cycles::new(std::iter::once(0..3000)).unwrap(), "(1 2)".parse().unwrap()];
    let late = Control::default().with_time(Duration::ZERO);
    assert_eq!(Group::new(0, ring(), &late).err(), Some(Stop::Time));
    // A giant needs no chain, and the ring alone needs 36 MB of one.
    let tight = Control::default().with_memory(1 << 20);
    assert!(Group::new(0, ring(), &tight).is_ok());
    assert_eq!(Group::new(0, ring()[..1].to_vec(), &tight).err(), Some(Stop::Memory));
}

#[test]
fn mathieu_groups_have_their_published_orders() {
    // ATLAS of Finite Groups. M24 is five-fold transitive, and still no giant.
    let ring = format!("({})", (1..=23).join(" "));
    let m23 = [&*ring, "(3 17 10 7 9)(4 13 14 19 5)(8 18 11 12 23)(15 20 22 21 16)"];
    let swap = "(1 24)(2 23)(3 12)(4 16)(5 18)(6 10)(7 20)(8 14)(9 21)(11 17)(13 22)(15 19)";
    assert_eq!(group(&m23).order(), 10_200_960u32.into());
    assert_eq!(group(&[m23[0], m23[1], swap]).order(), 244_823_040u32.into());
    assert_eq!(group(&[]).order(), BigUint::from(1u8));
}

#[test]
fn a_square_has_its_diagonals_as_blocks() {
    let square = group(&["(1 2 3 4)", "(2 4)", "(6)"]);
    assert_eq!(square.orbits(), [vec![0, 1, 2, 3], vec![4], vec![5]]);
    assert_eq!(square.blocks(0, 2)[..2], [[0, 2], [1, 3]]);
    assert_eq!(square.blocks(0, 1)[0], [0, 1, 2, 3]);
}

#[test]
fn reachable_states_are_those_that_search_finds() {
    let rng = &mut StdRng::seed_from_u64(8);
    let control = &Control::default();
    for _ in 0..150 {
        let puzzle = random_puzzle(rng);
        let reach = puzzle.reach(control).unwrap();
        let seen = distances(&puzzle, puzzle.goal());
        assert!(seen.keys().take(3).all(|state| reach.obstacle(state, control) == Ok(None)));
        if puzzle.has_rules() {
            continue;
        }
        assert_eq!(reach.states(), seen.len().into(), "{puzzle:?}");
        let mut pieces = puzzle.pieces(&reach.random(rng));
        assert!(seen.contains_key(&puzzle.state(&pieces).unwrap()));
        let first = &mut pieces[..puzzle.sets()[0].size()];
        first.shuffle(rng);
        first[0] = Piece::clone(&first[0]).twisted(rng.random_range(0..puzzle.sets()[0].twists()));
        let state = puzzle.state(&pieces).unwrap();
        assert_eq!(
            reach.obstacle(&state, control) == Ok(None),
            seen.contains_key(&state),
            "{puzzle:?}"
        );
    }
}

#[test]
fn random_elements_of_a_giant_are_uniform() {
    let alternating = group(&["(1 2 3)", "(1 2 3 4 5 6 7 8 9)"]);
    let rng = &mut StdRng::seed_from_u64(9);
    let pairs =
        (0..14_400).map(|_| alternating.random(rng)).counts_by(|g| (g.image(0), g.image(1)));
    // 72 outcomes of 200 each: the statistic has mean 71 and deviation 12.
    let chi_squared: f64 = pairs.values().map(|&n| (n as f64 - 200.0).powi(2) / 200.0).sum();
    assert!(pairs.len() == 72 && chi_squared < 120.0, "{chi_squared}");
}
