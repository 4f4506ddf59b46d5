//! Least images of Sudoku boards. Each input is a disguise of a board whose least image is known.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use orbitry_engine::Symmetry;
use orbitry_plugins::sudoku::{Board, BoxShape};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

const SHAPE: BoxShape = BoxShape::NINE;
/// Too many for the CPU to learn their branches.
const DISGUISES: usize = 1024;

/// Least images, each confirmed by trying every permutation of the cells.
const BOARDS: [(&str, &str); 5] = [
    (
        "17 clues",
        "........1.......2......3.......4.5....6...3....781.....1..2...4.3.....7.95.......",
    ),
    (
        "30 clues",
        "........1.....2.34156...27......8.......51..232974......16..9....34..7..28.91.45.",
    ),
    (
        "full grid",
        "123456789457189263698273514271895346539764128864312957345928671786531492912647835",
    ),
    (
        "most symmetric grid",
        "123456789456789123789123456231564897564897231897231564312645978645978312978312645",
    ),
    ("empty", "................................................................................."),
];

fn disguise(board: Board, rng: &mut impl Rng) -> Board {
    let generators = SHAPE.generators();
    let word = generators.choose_iter(rng).expect("the group has generators").take(500);
    word.fold(board, |board, generator| SHAPE.act(&board, generator))
}

fn least_images(criterion: &mut Criterion) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("sudoku least image");
    group.throughput(Throughput::Elements(DISGUISES as u64));
    for (name, least) in BOARDS {
        let least = SHAPE.read(least).expect("a board");
        let boards: Vec<Board> = (0..DISGUISES).map(|_| disguise(least, &mut rng)).collect();
        for board in &boards {
            let (form, witness) = SHAPE.canonical(board);
            assert_eq!((form, SHAPE.act(board, &witness)), (least, least), "{name}");
        }
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for board in &boards {
                    black_box(SHAPE.canonical(black_box(board)));
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, least_images);
criterion_main!(benches);
