//! Problems against published counts, and against their rules stated again plainly.

use std::io::Cursor;

use itertools::{Itertools, iproduct};
use orbitry_engine::group::Count;
use orbitry_engine::{Control, laws};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::puzzles::tests::check_orbit;
use crate::{Countable, Model};

fn kings(side: usize) -> Problem {
    Problem::new(side, side).step(0, 1).step(1, 1)
}

fn no_three_in_line(side: usize) -> Problem {
    let triples = iproduct!(0..side as i32, 0..side as i32).array_combinations();
    let is_line =
        |[a, b, c]: &[(i32, i32); 3]| (b.0 - a.0) * (c.1 - a.1) == (b.1 - a.1) * (c.0 - a.0);
    triples.filter(is_line).fold(Problem::new(side, side), |problem, cells| {
        problem.forbid(cells.map(|(row, column)| (row as usize, column as usize)))
    })
}

/// The optimum, once its proof has been read back.
fn proved(placements: &Placements) -> usize {
    let control = &Control::default();
    let best = placements.maximise(control).unwrap();
    let text = Box::new(Cursor::new(best.proof.to_string()));
    assert_eq!(placements.verify("proof", text, control).unwrap(), best.value);
    best.value
}

#[test]
fn problems_have_their_published_optima_and_counts() {
    let queens = |side| Problem::new(side, side).ray(0, 1).ray(1, 1);
    for (problem, most, total, classes) in [
        // OEIS A018807, and A005418 for the classes of the bishops.
        (kings(6), 9, 3600u32, None),
        (kings(8), 16, 281_571, None),
        (Problem::new(8, 8).ray(1, 1), 14, 256, Some(36u32)),
        // OEIS A000903.
        (Problem::new(7, 7).ray(0, 1), 7, 5040, Some(694)),
        // OEIS A007705 and A053994.
        (queens(13).wrap(true), 13, 4524, Some(11)),
        // OEIS A000755 and A000769.
        (no_three_in_line(6), 12, 50, Some(11)),
    ] {
        let placements = Placements::new(problem).unwrap();
        assert_eq!(proved(&placements), most);
        let count = placements.count(&Control::default()).unwrap();
        assert_eq!(count.total, total.into());
        assert!(classes.is_none_or(|classes| count.classes == classes.into()), "{count:?}");
    }
    // OEIS A085801 and A189889.
    assert_eq!(proved(&Placements::new(queens(9).wrap(true)).unwrap()), 7);
    assert_eq!(proved(&Placements::new(kings(7).wrap(true)).unwrap()), 10);
}

fn random_problem(rng: &mut impl Rng) -> Problem {
    let faces = rng.random_bool(0.4);
    let (rows, columns) =
        *[(1, 4), (2, 2), (2, 3), (3, 3), (4, 3)][..if faces { 3 } else { 5 }].choose(rng).unwrap();
    let mut problem = Problem::new(rows, columns).facing(faces).wrap(rng.random());
    for _ in 0..rng.random_range(0..3) {
        let attack = if rng.random() { Problem::step } else { Problem::ray };
        problem = attack(problem, rng.random_range(-2..=2), rng.random_range(-2..=2));
    }
    for _ in 0..rng.random_range(0..3) {
        let size = rng.random_range(1..=4);
        problem = problem.forbid(iproduct!(0..rows, 0..columns).sample(rng, size));
    }
    problem
}

fn attacks(problem: &Problem, piece: Piece, other: Piece) -> bool {
    let (rows, columns) = (problem.rows as i64, problem.columns as i64);
    let reaches =
        iproduct!(&problem.steps, 1..2).chain(iproduct!(&problem.rays, 1..rows * columns));
    iproduct!(reaches, Facing::ALL, [1, -1]).any(|((&(down, right), times), facing, side)| {
        let (down, right) = facing.turn((times * i64::from(down), times * side * i64::from(right)));
        let down = piece.row as i64 + down - other.row as i64;
        let right = piece.column as i64 + right - other.column as i64;
        let misses = if problem.wraps { (down % rows, right % columns) } else { (down, right) };
        misses == (0, 0) && (!problem.faces || (facing, side) == (piece.facing, 1))
    })
}

fn is_legal(problem: &Problem, pieces: &[Piece]) -> bool {
    let is_filled = |&cell: &(usize, usize)| pieces.iter().any(|own| (own.row, own.column) == cell);
    let is_safe = |(&a, &b)| !attacks(problem, a, b) && !attacks(problem, b, a);
    pieces.iter().tuple_combinations().all(is_safe)
        && !problem.forbidden.iter().any(|set| set.iter().all(is_filled))
}

#[test]
fn random_problems_agree_with_trying_every_placement() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let control = &Control::default();
    for _ in 0..100 {
        let problem = random_problem(rng);
        let placements = Placements::new(problem.clone()).unwrap();
        let Placements { board, group, .. } = &placements;
        let mut legal = vec![Vec::new()];
        for cell in 0..board.cells() {
            let more = iproduct!(&legal, board.choices_on(cell))
                .map(|(own, next)| [&own[..], &[next]].concat());
            let pieces =
                |own: &[usize]| own.iter().map(|&choice| board.piece(choice)).collect_vec();
            legal.extend(more.filter(|own| is_legal(&problem, &pieces(own))).collect_vec());
        }
        let best = legal.into_iter().max_set_by_key(Vec::len);
        let least =
            |own: &Vec<usize>| group.elements.iter().map(|g| g.act(board, own)).min().unwrap();
        let classes = best.iter().map(least).unique().map(|own| placements.write_state(&own));
        let classes = classes.sorted().collect_vec();

        assert_eq!(proved(&placements), best[0].len());
        assert_eq!(placements.count(control).unwrap(), Count::new(best.len(), classes.len()));
        let mut listed = Vec::new();
        let mut list = |state: &str| {
            listed.push(state.to_owned());
            Ok(())
        };
        placements.enumerate(control, &mut list).unwrap();
        assert_eq!(listed.into_iter().sorted().collect_vec(), classes);
        laws::packed(&placements).unwrap();
    }
}

#[test]
fn the_moves_are_the_isometries_that_keep_the_rules() {
    let square = || Problem::new(4, 4);
    for (problem, moves, order) in [
        (square().step(1, 2), "T M", 8u32),
        (Problem::new(3, 4).step(1, 2).wrap(true), "T M S0_1 S1_0", 48),
        (square().step(-2, 1).facing(true), "T", 4),
        (square().forbid([(0, 0)]), "F", 2),
        (square().forbid([(0, 0)]).wrap(true), "F T0_1", 8),
        (square().forbid([(0, 1)]), "", 1),
        // The attacks say as much as this set does.
        (square().ray(0, 1).forbid([(0, 1), (0, 2), (3, 3)]), "T M", 8),
    ] {
        let placements = Placements::new(problem).unwrap();
        let own = orbitry_engine::Action::moves(&placements);
        assert_eq!(
            (&*own.write(own.basic()), placements.group_order()),
            (moves, Some(order.into()))
        );
    }
    check_orbit(&Placements::new(kings(3).wrap(true)).unwrap(), "xx./.../...");
}

#[test]
fn bad_boards_and_constructions_are_refused() {
    let piece = |row| Piece { row, column: 0, facing: Facing::Up };
    for problem in [
        Problem::new(0, 3),
        Problem::new(1001, 3),
        Problem::new(200, 200).wrap(true),
        kings(3).forbid([(3, 0)]),
        kings(3).forbid([]),
        kings(3).symbol('/'),
        kings(3).construction(vec![piece(3)], |_| 0),
        kings(3).construction(vec![piece(0); 2], |_| 0),
    ] {
        assert!(Placements::new(problem).is_err());
    }
    let by_rows = kings(3).construction(vec![piece(0), piece(2)], |own| own.row / 2);
    assert!(Placements::new(by_rows).unwrap().maximise(&Control::default()).is_err());
}
