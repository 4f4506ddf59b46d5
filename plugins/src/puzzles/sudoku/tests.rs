//! The least image against brute force, and the group against its laws.

use fearless_simd::Level;
use itertools::{Itertools, iproduct};
use orbitry_engine::{Action, Packed, Symmetry, laws};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::board::transposed;
use super::least::Least;
use super::model::Boards;
use super::operation::Operation;
use super::{Board, BoxShape};

const SHAPES: [BoxShape; 3] = [BoxShape::FOUR, BoxShape::SIX, BoxShape::NINE];

/// Every order of `blocks` blocks of `size` lines that keeps each block together.
fn line_orders(blocks: usize, size: usize) -> Vec<Vec<usize>> {
    let within = |block: usize| (block * size..(block + 1) * size).permutations(size);
    let orders = (0..blocks).permutations(blocks);
    let orders = orders.flat_map(|order| order.into_iter().map(within).multi_cartesian_product());
    orders.map(|blocks| blocks.concat()).collect()
}

/// Tries every permutation of the cells, labelling digits as they appear. Returns the least image
/// and the number of elements that reach it.
fn brute_force(shape: BoxShape, board: &Board) -> (Board, u64) {
    let side = shape.side();
    let height = shape.height();
    let width = shape.width();
    let grids = [board.grid, transposed(&board.grid)];
    let mut row_orders = line_orders(width, height);
    row_orders.sort();
    let mut least = vec![u8::MAX];
    let mut image = Vec::new();
    let mut ways = 0;
    let grids = &grids[..=usize::from(shape.is_square())];
    for (grid, columns) in iproduct!(grids, &line_orders(height, width)) {
        let mut untried = &row_orders[..];
        while let Some(rows) = untried.first() {
            let mut labels = [0; 10];
            let mut last = 0;
            image.clear();
            let beaten_at = rows.iter().position(|&row| {
                for digit in columns.iter().map(|&column| usize::from(grid[row][column])) {
                    if digit != 0 && labels[digit] == 0 {
                        last += 1;
                        labels[digit] = last;
                    }
                    image.push(labels[digit]);
                }
                image > least
            });
            if image < least {
                (least, ways) = (image.clone(), 0);
            }
            ways += u64::from(image == least);
            // The orders that begin with the same losing rows are skipped.
            let tried = &rows[..beaten_at.map_or(side, |depth| depth + 1)];
            untried = &untried[untried.partition_point(|rows| rows.starts_with(tried))..];
        }
    }
    let used = board.cells().filter(|&digit| digit != 0).unique().count();
    (shape.board(&least).unwrap(), ways * (1..=(side - used) as u64).product::<u64>())
}

fn check_against_brute_force(shape: BoxShape, boards: &[Board]) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for board in boards {
        let wanted = brute_force(shape, board);
        for level in [Level::new(), Level::baseline()] {
            let board = shape.act(board, &shape.random_element(&mut rng));
            let least = Least::at(level, shape, &board);
            assert_eq!((least.image, least.stabiliser_order()), wanted, "{board}");
            assert_eq!(shape.act(&board, &least.witness()), least.image, "{board}");
        }
    }
}

/// A full grid that obeys the rules. A row is drawn again at a dead end, and in the end all are.
fn random_grid(rng: &mut impl Rng) -> Board {
    let mut board = BoxShape::NINE.empty();
    let mut row = 0;
    let mut failures = 0;
    while row < 9 {
        let grid = &mut board.grid;
        grid[row..].fill([0; 9]);
        let filled = (0..9).try_for_each(|column| {
            let in_box = |i: usize| grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3];
            let seen = |i: usize| [grid[row][i], grid[i][column], in_box(i)];
            let free = (1..=9).filter(|digit| !(0..9).any(|i| seen(i).contains(digit)));
            free.choose(rng).map(|digit| grid[row][column] = digit)
        });
        (row, failures) = match filled {
            Some(()) => (row + 1, 0),
            None if failures < 100 => (row, failures + 1),
            None => (0, 0),
        };
    }
    board
}

/// Boards from nearly empty to full, with few digits or many, most of them conflicting.
fn random_boards(shape: BoxShape, count: usize) -> Vec<Board> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let boards = [0.3, 1.0, 0.05, 0.7, 0.15].into_iter().cycle().map(|share| {
        let digits = rng.random_range(1..=shape.side() as u8);
        shape.fill(|_| if rng.random_bool(share) { rng.random_range(1..=digits) } else { 0 })
    });
    boards.take(count).collect()
}

/// Boards with large stabilisers: empty, constant, stripes, boxes, diagonals, a valid grid,
/// and a Latin square whose boxes conflict.
fn symmetric_boards(shape: BoxShape) -> Vec<Board> {
    let side = shape.side();
    let height = shape.height();
    let width = shape.width();
    let patterns: [&dyn Fn(usize, usize) -> usize; 9] = [
        &|_, _| 0,
        &|_, _| 1,
        &|_, c| c + 1,
        &|r, c| r / height * height + c / width + 1,
        &|r, c| usize::from(r == c),
        &|r, c| if r == c { r + 1 } else { 0 },
        &|r, c| if r % height == 0 { c + 1 } else { 0 },
        &|r, c| (r * width + r / height + c) % side + 1,
        &|r, c| (r + c) % side + 1,
    ];
    patterns.map(|digit| shape.fill(|cell| digit(cell / side, cell % side) as u8)).to_vec()
}

#[test]
fn least_images_and_stabilisers_are_those_of_brute_force() {
    for (shape, count) in SHAPES.into_iter().zip([1000, 200, 15]) {
        check_against_brute_force(shape, &random_boards(shape, count));
    }
}

#[test]
fn symmetric_boards_agree_with_brute_force() {
    for shape in SHAPES {
        // Every permutation of 81 cells ties on the first two, which takes long.
        let skipped = if shape == BoxShape::NINE { 2 } else { 0 };
        check_against_brute_force(shape, &symmetric_boards(shape)[skipped..]);
    }
}

#[test]
fn boards_that_obey_the_rules_agree_with_brute_force() {
    let shape = BoxShape::NINE;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let shares = [1.0, 0.1, 0.2, 1.0, 0.3, 0.5, 1.0, 0.8, 0.97].into_iter().cycle().take(90);
    let boards = shares.map(|share| {
        let grid = random_grid(&mut rng).grid;
        shape.fill(|cell| grid[cell / 9][cell % 9] * u8::from(rng.random_bool(share)))
    });
    check_against_brute_force(shape, &boards.collect_vec());
}

#[test]
fn the_engine_finds_the_least_images_of_the_wide_boxes() {
    let shape = BoxShape::EIGHT;
    for board in random_boards(shape, 5) {
        let least = Least::new(shape, &board);
        assert_eq!((least.image, least.stabiliser_order()), brute_force(shape, &board), "{board}");
    }
}

#[test]
fn the_group_obeys_its_laws() {
    for shape in SHAPES {
        let boards = [random_boards(shape, 15), symmetric_boards(shape)].concat();
        laws::symmetry(&shape, &boards).unwrap();
    }
}

#[test]
fn every_element_is_the_product_of_its_operations() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for shape in SHAPES {
        let generators = shape.generators();
        let identity = super::Transform::identity();
        let mut element = identity;
        for _ in 0..500 {
            element = shape.then(&element, generators.choose(&mut rng).unwrap());
            let word = Operation::factorise(shape, &element);
            assert!(word.len() <= 25);
            let read = word.iter().map(|step| Operation::read(shape, &step.to_string()).unwrap());
            let product = read.fold(identity, |all, step| shape.then(&all, &step.transform(shape)));
            assert_eq!(product, element);
        }
    }
}

/// The 288 grids of 4 × 4 (OEIS A107739) fall into two classes (A109741).
#[test]
fn the_two_small_grids_have_all_the_others_as_images() {
    let grids = ["1234 3412 2143 4321", "1234 3412 2341 4123"];
    let sizes = grids.map(|grid| BoxShape::FOUR.orbit_size(&BoxShape::FOUR.read(grid).unwrap()));
    let sizes = sizes.map(|size| u64::try_from(size).unwrap());
    assert_eq!(sizes, [96, 192]);
}

#[test]
fn boards_obey_the_laws_of_a_puzzle() {
    for shape in SHAPES {
        let model = Boards::new(shape).unwrap();
        laws::packed(&model).unwrap();
        // The laws walk from the goal, which is empty, so keys are tried on other boards here.
        for board in random_boards(shape, 20) {
            let mut key = vec![0; model.key_words()];
            assert!(model.pack(&board, &mut key));
            assert_eq!(model.unpack(&key), board);
        }
    }
}

#[test]
fn moves_are_named_after_the_operations() {
    let shape = BoxShape::SIX;
    let model = Boards::new(BoxShape::SIX).unwrap();
    let board = shape.read(&format!("12{}", ".".repeat(34))).unwrap();
    let word = model.moves().parse("D1_6 R1_3 r5_6 C1_2 c4_6").unwrap();
    assert_eq!(model.replay(&board, &word).unwrap().to_string(), format!("{}26", ".".repeat(34)));
    assert!(model.moves().parse("F").is_err());
}
