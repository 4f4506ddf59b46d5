//! The least image against brute force, and the group against its laws.

use itertools::{Itertools, iproduct};
use orbitry_engine::{Action, Packed, Symmetry, laws};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::model::Boards;
use super::operation::Operation;
use super::{Board, BoxShape};

const SHAPES: [BoxShape; 3] = [BoxShape::FOUR, BoxShape::SIX, BoxShape::NINE];

/// Every order of `side` lines that keeps blocks of `size` together.
fn line_orders(side: usize, size: usize) -> Vec<Vec<usize>> {
    let together = |run: &[usize]| run.iter().map(|line| line / size).all_equal();
    (0..side).permutations(side).filter(|order| order.chunks(size).all(together)).collect()
}

/// Tries every permutation of the cells, labelling digits as they appear.
fn brute_force(shape: BoxShape, boards: &[Board]) -> Vec<Board> {
    let side = shape.side();
    let (rows, columns) = (line_orders(side, shape.height()), line_orders(side, shape.width()));
    let least = |board: &Board| {
        let mut least = vec![u8::MAX; side * side];
        for (flip, rows, columns) in iproduct!(0..=u8::from(shape.is_square()), &rows, &columns) {
            let image = || {
                let (mut labels, mut last) = ([0; 10], 0);
                iproduct!(rows, columns).map(move |(&r, &c)| {
                    let digit =
                        usize::from(if flip == 1 { board.grid[c][r] } else { board.grid[r][c] });
                    if digit != 0 && labels[digit] == 0 {
                        last += 1;
                        labels[digit] = last;
                    }
                    labels[digit]
                })
            };
            if image().lt(least.iter().copied()) {
                least = image().collect();
            }
        }
        shape.board(&least).unwrap()
    };
    boards.iter().map(least).collect()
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

/// Boards with large stabilisers: empty, constant, stripes, boxes, diagonals and a valid grid.
fn symmetric_boards(shape: BoxShape) -> Vec<Board> {
    let (side, height, width) = (shape.side(), shape.height(), shape.width());
    let patterns: [&dyn Fn(usize, usize) -> usize; 8] = [
        &|_, _| 0,
        &|_, _| 1,
        &|_, c| c + 1,
        &|r, c| r / height * height + c / width + 1,
        &|r, c| usize::from(r == c),
        &|r, c| if r == c { r + 1 } else { 0 },
        &|r, c| if r % height == 0 { c + 1 } else { 0 },
        &|r, c| (r * width + r / height + c) % side + 1,
    ];
    patterns.map(|digit| shape.fill(|cell| digit(cell / side, cell % side) as u8)).to_vec()
}

#[test]
fn the_least_image_is_that_of_brute_force() {
    for (shape, boards) in [
        (
            BoxShape::FOUR,
            [random_boards(BoxShape::FOUR, 1000), symmetric_boards(BoxShape::FOUR)].concat(),
        ),
        (
            BoxShape::SIX,
            [random_boards(BoxShape::SIX, 200), symmetric_boards(BoxShape::SIX)].concat(),
        ),
        (BoxShape::NINE, random_boards(BoxShape::NINE, 2)),
    ] {
        for (board, least) in boards.iter().zip(brute_force(shape, &boards)) {
            assert_eq!(shape.canonical(board).0, least, "{board}");
        }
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
        let (generators, identity) = (shape.generators(), super::Transform::identity());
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
    let (shape, model) = (BoxShape::SIX, Boards::new(BoxShape::SIX).unwrap());
    let board = shape.read(&format!("12{}", ".".repeat(34))).unwrap();
    let word = model.moves().parse("D1_6 R1_3 r5_6 C1_2 c4_6").unwrap();
    assert_eq!(model.replay(&board, &word).unwrap().to_string(), format!("{}26", ".".repeat(34)));
    assert!(model.moves().parse("F").is_err());
}
