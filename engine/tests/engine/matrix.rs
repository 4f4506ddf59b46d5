//! Matrix groups, against listing their elements.

use itertools::Itertools;
use orbitry_engine::matrix::{Conjugations, Matrix, MatrixGroup};
use orbitry_engine::{Control, Orbit, Ranking, Symmetry, laws};
use rand::prelude::*;

fn random_unit(modulus: i64, size: usize, rng: &mut StdRng) -> Matrix {
    random_triangular(modulus, &vec![0; size], rng)
}

/// A unit that keeps a flag: it has zeros wherever a row's height is above its column's.
fn random_triangular(modulus: i64, heights: &[u8], rng: &mut StdRng) -> Matrix {
    let any = || {
        let places = heights.iter().cartesian_product(heights);
        let entry = |(row, column)| if row > column { 0 } else { rng.random_range(0..modulus) };
        Matrix::new(modulus, places.map(entry)).unwrap()
    };
    std::iter::repeat_with(any).find(|matrix| matrix.inverse().is_some()).unwrap()
}

#[test]
fn a_triangular_group_has_the_order_of_its_listed_elements() {
    let rng = &mut StdRng::seed_from_u64(3);
    for _ in 0..60 {
        let &(modulus, size) = [(2, 4), (3, 3), (4, 2), (6, 2)].choose(rng).unwrap();
        let heights = (0..size).map(|_| rng.random_range(0..4)).collect_vec();
        let generators = [(); 2].map(|()| random_triangular(modulus, &heights, rng));
        let identity = generators[0].identity();
        let mut listed = Orbit::new(identity.clone());
        while listed.grow(|own| generators.iter().map(|g| own.then(g)).collect_vec()) {}

        let group = MatrixGroup::new(&identity, &generators, &Control::default()).unwrap();
        assert_eq!(group.order(), listed.points().len().into());
        let ranking = group.ranking(&identity).unwrap();
        assert!(listed.points().iter().all(|own| ranking.unrank(ranking.rank(own)) == *own));
        let other = random_unit(modulus, size, rng);
        assert_eq!(group.contains(&other), listed.points().contains(&other));
    }
}

#[test]
fn the_fibres_of_a_heisenberg_group_are_the_cosets_of_its_centre() {
    let shears = [[1, 0, 0, 1, 1, 0, 0, 0, 1], [1, 0, 0, 0, 1, 0, 0, 1, 1]];
    let shears = shears.map(|entries| Matrix::new(5003, entries).unwrap());
    let identity = shears[0].identity();
    let group = MatrixGroup::new(&identity, &shears, &Control::default()).unwrap();
    assert_eq!(group.order(), 5003u64.pow(3).into());
    let ranking = group.ranking(&identity).unwrap();
    assert_eq!(ranking.fibre(), 5003);
    let next = ranking.unrank(1);
    assert!(shears.iter().all(|shear| shear.then(&next) == next.then(shear)));
}

#[test]
fn a_chain_numbers_just_the_elements_and_moves_rotate_its_fibres() {
    let rng = &mut StdRng::seed_from_u64(1);
    for _ in 0..60 {
        let cases = [(2, 3), (3, 3), (4, 2), (6, 2), (7, 2), (8, 2), (9, 2), (12, 2), (360, 1)];
        let &(modulus, size) = cases.choose(rng).unwrap();
        let generators =
            (0..rng.random_range(0..3)).map(|_| random_unit(modulus, size, rng)).collect_vec();
        let first = random_unit(modulus, size, rng);
        let mut coset = Orbit::new(first.clone());
        while coset.grow(|own| generators.iter().map(|g| own.then(g)).collect_vec()) {}
        let coset = coset.points();

        let group = MatrixGroup::new(&first.identity(), &generators, &Control::default()).unwrap();
        assert_eq!(group.order(), coset.len().into());
        assert!(coset.contains(&first.then(&group.random(rng))));
        let ranking = group.ranking(&first).unwrap();
        assert!(coset.iter().all(|own| ranking.unrank(ranking.rank(own)) == *own));
        assert_eq!(coset.iter().map(|own| ranking.rank(own) + 1).max(), Some(ranking.size()));
        let other = random_unit(modulus, size, rng);
        assert_eq!(ranking.find(&other).is_some(), coset.contains(&other));

        let next = |rank: u64| rank - rank % ranking.fibre() + (rank + 1) % ranking.fibre();
        for (rank, generator) in (0..ranking.size()).step_by(17).cartesian_product(&generators) {
            let child = |rank| ranking.rank(&ranking.unrank(rank).then(generator));
            assert_eq!(child(next(rank)), next(child(rank)));
        }
    }
}

/// Adding one row to another, and taking it away.
fn transvections(modulus: i64, size: usize) -> Vec<Matrix> {
    let places = (0..size * size).filter(|at| at % (size + 1) != 0);
    let entry = |at: usize, place, sign| {
        if at == place { sign } else { i64::from(at.is_multiple_of(size + 1)) }
    };
    let matrix =
        |(place, sign)| Matrix::new(modulus, (0..size * size).map(|at| entry(at, place, sign)));
    places.cartesian_product([1, -1]).map(matrix).try_collect().unwrap()
}

#[test]
fn transvections_generate_the_special_linear_group() {
    // OEIS A000056, A011785 and A002884.
    for (modulus, size, order) in [(100, 2, 720_000u64), (4, 3, 43_008), (2, 6, 20_158_709_760)] {
        let moves = transvections(modulus, size);
        let group = MatrixGroup::new(&moves[0].identity(), &moves, &Control::default()).unwrap();
        assert_eq!(group.order(), order.into());
    }
}

#[test]
fn conjugations_form_a_group_that_permutes_the_moves() {
    let rng = &mut StdRng::seed_from_u64(2);
    let moves = transvections(5, 3);
    let symmetries = Conjugations::new(&moves, &moves[0].identity());
    // Six orders of the basis, four choices of signs, and the inverse transpose.
    assert_eq!(symmetries.known_order(), Some(48u8.into()));
    let states = (0..20).map(|_| random_unit(5, 3, rng)).chain(moves.clone()).collect_vec();
    laws::symmetry(&symmetries, &states).unwrap();
    for (symmetry, (a, b)) in
        symmetries.generators().iter().cartesian_product(states.iter().zip(&moves))
    {
        let image = |own: &Matrix| symmetries.act(own, symmetry);
        assert!(moves.contains(&image(b)));
        assert_eq!(image(&a.then(b)), image(a).then(&image(b)));
    }
}
