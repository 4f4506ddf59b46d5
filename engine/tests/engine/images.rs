use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Cycles, Group, Images, Perm};
use orbitry_engine::puzzle::Piece;
use orbitry_engine::{Action, Control, Stop, Symmetry};
use rand::prelude::*;

use crate::common::{distances, random_puzzle, scrambled};
use crate::group::{elements, shuffled, wreaths};

fn group(degree: usize, generators: impl IntoIterator<Item = Perm>) -> Group {
    Group::new(degree, generators.into_iter().map(|g| g.cycles()).collect(), &Control::default())
        .unwrap()
}

/// A swap and a rotation, which generate the symmetric group.
fn symmetric(size: usize) -> [Perm; 2] {
    [0..2, 0..size].map(|cycle| Cycles::new([cycle]).unwrap().to_perm(size))
}

fn matrices(rows: usize, columns: usize) -> Group {
    let on_cells = |down: &Perm, across: &Perm| {
        let cells = (0..rows).cartesian_product(0..columns);
        Perm::new(cells.map(|(r, c)| down.image(r) * columns + across.image(c))).unwrap()
    };
    let still = Perm::identity(0);
    let (down, across) = (symmetric(rows), symmetric(columns));
    let generators = down.iter().map(|g| on_cells(g, &still));
    group(rows * columns, generators.chain(across.iter().map(|g| on_cells(&still, g))))
}

fn pairs(order: usize) -> Vec<(usize, usize)> {
    (0..order).tuple_combinations().collect()
}

fn graphs(order: usize) -> Group {
    let pairs = pairs(order);
    let slot = |a: usize, b: usize| pairs.binary_search(&(a.min(b), a.max(b))).unwrap();
    let on_pairs = |g: Perm| Perm::new(pairs.iter().map(|&(a, b)| slot(g.image(a), g.image(b))));
    group(pairs.len(), symmetric(order).map(|g| on_pairs(g).unwrap()))
}

/// The least image and the stabiliser's order, once both forms have been seen to be canonical.
fn checked(group: &Group, images: &Images, colours: &[u8], rng: &mut StdRng) -> (Vec<u8>, BigUint) {
    let control = &Control::default();
    let other = group.random(rng).permute(colours);
    let [least, _] = [Images::least::<u8>, Images::fast::<u8>].map(|form| {
        let element = form(images, colours, control).unwrap();
        assert!(group.contains(&element));
        assert_eq!(
            element.permute(colours),
            form(images, &other, control).unwrap().permute(&other)
        );
        element.permute(colours)
    });
    (least, images.stabiliser_order(colours, control).unwrap())
}

/// Often with few of all but one colour, which makes for ties and for automorphisms.
fn colouring(degree: usize, rng: &mut StdRng) -> Vec<u8> {
    let colours = rng.random_range(2..5);
    let share = rng.random();
    let usual = rng.random_range(0..2);
    let colour = |_| if rng.random_bool(share) { rng.random_range(0..colours) } else { usual };
    (0..degree).map(colour).collect()
}

fn agrees_with_listing(group: &Group, colourings: usize, rng: &mut StdRng) {
    let degree = group.degree();
    let images = group.images(&Control::default()).unwrap();
    let all = elements(degree, &group.generators().iter().map(|g| g.to_perm(degree)).collect_vec());
    for _ in 0..colourings {
        let colours = colouring(degree, rng);
        let least = all.iter().map(|g| g.permute(&colours)).min_set();
        let listed = (least[0].clone(), least.len().into());
        assert_eq!(checked(group, &images, &colours, rng), listed, "{colours:?}");
    }
}

#[test]
fn images_agree_with_listing_the_group() {
    let rng = &mut StdRng::seed_from_u64(1);
    for _ in 0..150 {
        agrees_with_listing(random_puzzle(rng).group(&Control::default()).unwrap(), 3, rng);
    }
    let mathieu = ["(1 2 3 4 5 6 7 8 9 10 11)", "(3 7 11 8)(4 10 5 6)"].map(|g| g.parse().unwrap());
    for group in [matrices(4, 6), matrices(2, 7), graphs(7), group(11, mathieu)] {
        agrees_with_listing(&group, 25, rng);
    }
}

/// The orbits are small when few points are out of the ordinary.
#[test]
fn giants_agree_with_listing_the_orbit() {
    let rng = &mut StdRng::seed_from_u64(2);
    let control = &Control::default();
    for _ in 0..40 {
        let (degree, generators) = wreaths(rng);
        let order = if rng.random() { shuffled(degree, rng) } else { Perm::identity(degree) };
        let renumbered = |g: &Cycles| order.inverse().then(&g.to_perm(degree)).then(&order);
        let generators = generators.iter().map(renumbered).collect_vec();
        let group = group(degree, generators.clone());
        let images = group.images(control).unwrap();

        let mut colours = vec![1; degree];
        (0..2).for_each(|_| colours[rng.random_range(0..degree)] = rng.random_range(0..3));
        let mut orbit = BTreeSet::new();
        let mut open = vec![colours.clone()];
        while let Some(image) = open.pop() {
            if orbit.insert(image.clone()) {
                open.extend(generators.iter().map(|g| g.permute(&image)));
            }
        }
        let listed = (orbit.first().unwrap().clone(), group.order() / orbit.len());
        assert_eq!(checked(&group, &images, &colours, rng), listed);

        // With many colours, parity and total twist show.
        let colours = (0..degree).map(|_| rng.random_range(0..40)).collect_vec();
        let order = checked(&group, &images, &colours, rng).1;
        assert_eq!(order, group.stabiliser(&colours, control).unwrap().order());
    }
}

#[test]
fn states_agree_with_listing_their_orbits() {
    let rng = &mut StdRng::seed_from_u64(3);
    let control = &Control::default();
    for puzzle in (0..60).map(|_| random_puzzle(rng)).filter(|puzzle| !puzzle.has_rules()) {
        let forms = puzzle.forms(control).unwrap();
        let orbit = distances(&puzzle, puzzle.goal());
        let least = orbit.keys().min_by_key(|state| key(&puzzle.pieces(state))).unwrap();
        let fast = forms.fast(least, control).unwrap().0;
        assert!(orbit.contains_key(&fast));
        for state in orbit.keys().take(4) {
            assert_eq!(&forms.least(state, control).unwrap().0, least, "{puzzle:?}");
            assert_eq!(forms.fast(state, control).unwrap().0, fast);
            let order = forms.stabiliser_order(state, control).unwrap() * orbit.len();
            assert_eq!(order, puzzle.group(control).unwrap().order());
        }
    }
}

fn key(pieces: &[Piece]) -> Vec<(u8, usize, usize)> {
    let key = |piece: &Piece| {
        (piece.label().parse().unwrap(), piece.period().unwrap_or(usize::MAX), piece.twist())
    };
    pieces.iter().map(key).collect()
}

#[test]
fn the_least_image_under_symmetries_is_the_least_of_the_orbit() {
    let rng = &mut StdRng::seed_from_u64(4);
    let control = &Control::default();
    for _ in 0..60 {
        let puzzle = random_puzzle(rng);
        let symmetries = puzzle.symmetries(control).unwrap();
        let state = scrambled(&puzzle, rng);
        let least = symmetries.least(&state, control).unwrap().unwrap();
        assert!(symmetries.transporter(&state, &least).is_some());
        assert!(key(&puzzle.pieces(&least)) <= key(&puzzle.pieces(&state)));
        for element in symmetries.generators() {
            assert_eq!(
                symmetries.least(&symmetries.act(&state, &element), control),
                Ok(Some(least.clone()))
            );
        }
        assert_eq!(symmetries.fast(&state, control), Ok(Some(symmetries.canonical(&state).0)));
        let fixing = symmetries.stabiliser_order(&state, control).unwrap().unwrap();
        assert_eq!(fixing * symmetries.orbit_size(&state), symmetries.order());
    }
}

fn factorial(number: usize) -> BigUint {
    (1..=number).product()
}

#[test]
fn symmetric_matrices_and_graphs_have_their_plain_forms() {
    let rng = &mut StdRng::seed_from_u64(5);
    let matrices = matrices(18, 18);
    let graphs = graphs(18);
    let control = &Control::default();
    let images = (matrices.images(control).unwrap(), graphs.images(control).unwrap());
    let matrix = |one: &dyn Fn(usize, usize) -> bool| {
        (0..18).cartesian_product(0..18).map(|(r, c)| u8::from(one(r, c))).collect_vec()
    };
    for size in [1, 2, 3, 6, 9, 18] {
        let blocks = 18 / size;
        let within = factorial(size).pow(18 / size as u32);
        let diagonal = matrix(&|r, c| r / size == c / size);
        let least = matrix(&|r, c| r / size == (17 - c) / size);
        let order = factorial(blocks) * &within;
        assert_eq!(checked(&matrices, &images.0, &diagonal, rng), (least, &order * &within));
        let cliques = pairs(18).iter().map(|(a, b)| u8::from(a / size == b / size)).collect_vec();
        assert_eq!(checked(&graphs, &images.1, &cliques, rng).1, order);
    }
    let striped = (matrix(&|_, c| c >= 9), factorial(18) * factorial(9).pow(2));
    assert_eq!(checked(&matrices, &images.0, &matrix(&|_, c| c % 2 == 0), rng), striped);
}

/// Refinement cannot tell the vertices of a regular graph apart.
#[test]
fn unions_of_cycles_are_told_apart() {
    let graphs = graphs(14);
    let rng = &mut StdRng::seed_from_u64(6);
    let images = graphs.images(&Control::default()).unwrap();
    for (lengths, order) in
        [(&[14][..], 28u32), (&[7, 7], 392), (&[3, 3, 4, 4], 9216), (&[3, 5, 6], 720)]
    {
        let mut vertices = 0..14;
        let cycles = lengths.iter().map(|&length| vertices.by_ref().take(length).collect_vec());
        let next = Cycles::new(cycles).unwrap().to_perm(14);
        let joined = |&(a, b): &(usize, usize)| u8::from(next.image(a) == b || next.image(b) == a);
        let edges = pairs(14).iter().map(joined).collect_vec();
        assert_eq!(checked(&graphs, &images, &edges, rng).1, order.into());
    }
}

/// If this fails, the fast form has changed, and needs a new version.
#[test]
fn the_fast_form_is_that_of_its_version() {
    let even = ["(1 2 3)", "(1 2 3 4 5 6 7 8 9)"].map(|g| g.parse().unwrap());
    let forms = [
        (matrices(5, 6), "011010110001000111101100210010"),
        (graphs(8), "1000001100000100001000100101"),
        (group(12, ["(1 2 3 4 5 6 7 8 9 10 11 12)".parse().unwrap()]), "001011100101"),
        (group(9, even), "213456789"),
    ];
    let forms = forms.map(|(group, colours)| {
        let colours = colours.as_bytes();
        let control = &Control::default();
        let element = group.images(control).unwrap().fast(colours, control).unwrap();
        String::from_utf8(element.permute(colours)).unwrap()
    });
    let stored = [
        "001110110020110100101001010011",
        "1010000100000000011000010110",
        "001010010111",
        "123456798",
    ];
    assert_eq!((Images::FAST_VERSION, forms), (1, stored.map(String::from)));
}

#[test]
fn the_time_limit_holds() {
    let images = matrices(3, 3).images(&Control::default()).unwrap();
    let late = &Control::default().with_time(Duration::ZERO);
    assert_eq!(images.least(b"100010001", late), Err(Stop::Time));
    assert_eq!(images.fast(b"100010001", late), Err(Stop::Time));
}
