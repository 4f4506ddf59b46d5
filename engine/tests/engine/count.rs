//! Burnside's sums and both kinds of list, against walking every orbit and against known counts.

use std::collections::HashSet;
use std::sync::Mutex;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use orbitry_engine::Control;
use orbitry_engine::group::{CountError, Cycles, Palette, Perm, count, enumerate, enumerate_fast};
use rand::prelude::*;

fn shuffled(degree: usize, rng: &mut StdRng) -> Perm {
    let mut images = (0..degree).collect_vec();
    images.shuffle(rng);
    Perm::new(images).unwrap()
}

/// The same group with its points renamed.
fn disguised(degree: usize, generators: &[Perm], rng: &mut StdRng) -> Vec<Perm> {
    let names = shuffled(degree, rng);
    generators.iter().map(|g| names.inverse().then(g).then(&names)).collect()
}

/// A swap and a rotation, which generate every permutation.
fn symmetric(degree: usize) -> [Perm; 2] {
    let swap = Perm::new([1, 0].into_iter().chain(2..degree));
    [swap, Perm::new((1..degree).chain([0]))].map(Result::unwrap)
}

fn cycles(generators: &[Perm]) -> Vec<Cycles> {
    generators.iter().map(Perm::cycles).collect()
}

fn on_cells(rows: &Perm, columns: &Perm) -> Perm {
    let cells = iproduct!(0..rows.degree(), 0..columns.degree());
    Perm::new(cells.map(|(r, c)| rows.image(r) * columns.degree() + columns.image(c))).unwrap()
}

fn on_subsets(perm: &Perm, size: usize) -> Perm {
    let subsets = (0..perm.degree()).combinations(size).collect_vec();
    let image = |subset: &Vec<usize>| subset.iter().map(|&p| perm.image(p)).sorted().collect_vec();
    Perm::new(subsets.iter().map(|subset| subsets.binary_search(&image(subset)).unwrap())).unwrap()
}

fn beside(a: &Perm, b: &Perm) -> Perm {
    let later = (0..b.degree()).map(|point| a.degree() + b.image(point));
    Perm::new((0..a.degree()).map(|point| a.image(point)).chain(later)).unwrap()
}

/// Moves `blocks` blocks of `size` points, and the points within each.
fn on_blocks(blocks: usize, size: usize, rng: &mut StdRng) -> Perm {
    let order = shuffled(blocks, rng);
    let within = (0..blocks).map(|_| shuffled(size, rng));
    let within = within.collect_vec();
    let points = iproduct!(0..blocks, 0..size);
    Perm::new(points.map(|(b, p)| order.image(b) * size + within[b].image(p))).unwrap()
}

/// The least member of the orbit of `start`, all of which is added to `seen`. Each of `swaps` is a pair
/// of colours that may be exchanged.
fn walk(
    start: Vec<u16>,
    generators: &[Perm],
    swaps: &[(u16, u16)],
    seen: &mut HashSet<Vec<u16>>,
) -> Option<Vec<u16>> {
    let mut open = vec![start];
    let mut orbit = Vec::new();
    while let Some(colouring) = open.pop() {
        if seen.insert(colouring.clone()) {
            open.extend(generators.iter().map(|g| g.permute(&colouring)));
            for &(a, b) in swaps {
                let swapped = |&own: &u16| if own == a || own == b { a + b - own } else { own };
                open.push(colouring.iter().map(swapped).collect());
            }
            orbit.push(colouring);
        }
    }
    orbit.into_iter().min()
}

fn listed(degree: usize, generators: &[Perm], palette: &Palette) -> Vec<Vec<u16>> {
    let mut all = Vec::new();
    let keep = |colouring: &[u16]| {
        all.push(colouring.to_vec());
        Ok::<(), CountError>(())
    };
    enumerate(degree, &cycles(generators), palette, &Control::default(), keep).unwrap();
    all
}

fn listed_fast(degree: usize, generators: &[Perm], palette: &Palette) -> Vec<Vec<u16>> {
    let all = Mutex::new(Vec::new());
    let keep = |batch: &[u16]| {
        all.lock().unwrap().extend(batch.chunks(degree).map(<[u16]>::to_vec));
        Ok::<(), CountError>(())
    };
    enumerate_fast(degree, &cycles(generators), palette, &Control::default(), keep).unwrap();
    all.into_inner().unwrap()
}

fn classes(degree: usize, generators: &[Perm], palette: &Palette) -> BigUint {
    count(degree, &cycles(generators), palette, &Control::default()).unwrap().classes
}

#[test]
fn counts_and_lists_agree_with_walking_every_orbit() {
    let rng = &mut StdRng::seed_from_u64(7);
    for round in 0..64 {
        let (a, b) = (rng.random_range(1..=4), rng.random_range(2..=3));
        let mut draw = || match round % 8 {
            0 => shuffled(a + b, rng),
            1 => beside(&shuffled(8, rng), &shuffled(a, rng)),
            2 => on_cells(&shuffled(a, rng), &shuffled(b, rng)),
            3 => on_subsets(&shuffled(5, rng), 2),
            4 => on_blocks(a, b, rng),
            5 => beside(&on_blocks(2, b, rng), &shuffled(a + 2, rng)),
            6 => on_cells(&shuffled(a + 2, rng), &Perm::identity(2)),
            _ => beside(&shuffled(b + 3, rng), &shuffled(6, rng)),
        };
        let generators = (0..=round / 8 % 3).map(|_| draw()).collect_vec();
        let degree = generators[0].degree() + round / 32;
        let generators = disguised(degree, &generators, rng);
        let colours = if degree < 9 { 3 } else { 2 };

        let all = (0..degree).map(|_| 0..colours).multi_cartesian_product().collect_vec();
        let content = |colouring: &Vec<u16>| {
            (0..colours).map(|c| colouring.iter().filter(|&&own| own == c).count()).collect_vec()
        };
        for (wanted, swaps) in iproduct!([None, all.choose(rng).map(content)], [false, true]) {
            let amount = |colour: u16| wanted.as_ref().map(|own| own[usize::from(colour)]);
            let pairs =
                (0..colours).tuple_combinations().filter(|&(a, b)| swaps && amount(a) == amount(b));
            let pairs = pairs.collect_vec();
            let forms = |list: Vec<Vec<u16>>| {
                let mut seen = HashSet::new();
                list.into_iter().map(|own| walk(own, &generators, &pairs, &mut seen)).collect_vec()
            };
            let fitting =
                all.iter().filter(|own| wanted.as_ref().is_none_or(|w| content(own) == *w));
            let fitting = fitting.cloned().collect_vec();
            let total = fitting.len();
            let least = forms(fitting).into_iter().flatten().collect_vec();

            let palette =
                wanted.clone().map_or(Palette::any(colours), Palette::exactly).with_swaps(swaps);
            let case = format!("{generators:?} {palette:?}");
            let found = count(degree, &cycles(&generators), &palette, &Control::default()).unwrap();
            assert_eq!((found.total, found.classes), (total.into(), least.len().into()), "{case}");
            let orderly = listed(degree, &generators, &palette);
            assert!(wanted.is_some() || orderly == least, "{case}");
            for list in [orderly, listed_fast(degree, &generators, &palette)] {
                let list = forms(list).into_iter().map(|own| own.expect(&case));
                assert_eq!(list.sorted().collect_vec(), least, "{case}");
            }
        }
    }
}

/// The three share no more than the recognition of giants.
#[test]
fn counts_agree_with_lists_on_giants_grids_and_graphs() {
    let rng = &mut StdRng::seed_from_u64(8);
    for round in 0..32 {
        // Half of the groups are even, so that parities and twists are bound.
        let mut draw = || match round % 8 {
            0 => on_blocks(8, 2, rng),
            1 => beside(&shuffled(8, rng), &shuffled(9, rng)),
            2 => on_cells(&shuffled(8, rng), &shuffled(3, rng)),
            3 => on_cells(&shuffled(8, rng), &Perm::identity(3)),
            4 => on_cells(&shuffled(8, rng), &shuffled(9, rng)),
            5 => on_subsets(&shuffled(8, rng), 2),
            6 => beside(&on_blocks(3, 3, rng), &on_blocks(2, 4, rng)),
            _ => beside(&on_blocks(8, 2, rng), &shuffled(3, rng)),
        };
        let mut power = || {
            let element = draw();
            if round / 8 % 2 == 0 { element.then(&element) } else { element }
        };
        let generators = [power(), power(), power()];
        let degree = generators[0].degree() + round / 16;
        let generators = disguised(degree, &generators, rng);
        let mut palettes = vec![Palette::exactly(vec![2, degree - 4, 1, 1])];
        palettes.extend((degree < 21).then(|| Palette::any(2)));
        palettes.push(palettes[palettes.len() - 1].clone().with_swaps(true));
        for palette in palettes {
            let wanted = classes(degree, &generators, &palette);
            for list in [listed, listed_fast] {
                assert_eq!(wanted, list(degree, &generators, &palette).len().into(), "{round}");
            }
        }
    }
}

#[test]
fn parity_shows_when_every_piece_differs() {
    let even = ["(1 2 3)", "(1 2 3 4 5 6 7 8 9)"].map(|text| text.parse::<Perm>().unwrap());
    let distinct = Palette::exactly(vec![1; 9]);
    assert_eq!(classes(9, &even, &distinct), 2u8.into());
    assert_eq!(listed(9, &even, &distinct).len(), 2);
    // The multisets of 9 colours out of 9, and the one set again.
    assert_eq!(classes(9, &even, &Palette::any(9)), (24_310u32 + 1).into());
}

/// OEIS A000665: 3-uniform hypergraphs, for which no structure is looked for.
#[test]
fn a_group_with_no_known_structure_is_tallied() {
    for (points, wanted) in [(6, "2136"), (8, "1788782616656"), (9, "53304527811667897248")] {
        let generators = symmetric(points).map(|g| on_subsets(&g, 3));
        assert_eq!(classes(0, &generators, &Palette::any(2)).to_string(), wanted);
    }
}

/// OEIS A000088 and A002724.
#[test]
fn structure_is_found_whatever_the_points_are_called() {
    let rng = &mut StdRng::seed_from_u64(10);
    let graph = symmetric(16).map(|g| on_subsets(&g, 2));
    let found = classes(120, &disguised(120, &graph, rng), &Palette::any(2));
    assert_eq!(found.to_string(), "64001015704527557894928");
    let still = Perm::identity(10);
    let matrix = symmetric(10).map(|g| [on_cells(&g, &still), on_cells(&still, &g)]).concat();
    let found = classes(100, &disguised(100, &matrix, rng), &Palette::any(2));
    assert_eq!(found.to_string(), "105735224248507784");
}

#[test]
fn no_points_have_one_colouring() {
    assert_eq!(classes(0, &[], &Palette::any(3)), 1u8.into());
    assert_eq!(listed(0, &[], &Palette::exactly(vec![0, 0])), [[]]);
}
