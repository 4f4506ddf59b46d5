//! Puzzles of many kinds, each of a size that takes the best method a fraction of a second.

use itertools::{Itertools, chain};
use orbitry_engine::Metric::{self, Directed, Step, Turn};
use orbitry_engine::group::Perm;
use orbitry_engine::puzzle::{Builder, Piece, Puzzle};

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) puzzle: Puzzle,
    pub(crate) depth: Option<usize>,
}

/// A move, as the slot that each of the first slots goes to.
type Images = Vec<usize>;

pub(crate) fn all() -> Vec<Case> {
    let case = |name, puzzle: Builder| Case { name, puzzle: puzzle.build().unwrap(), depth: None };
    let to_depth = |depth, name, puzzle| Case { depth: Some(depth), ..case(name, puzzle) };
    vec![
        case("LRX 11", group(Step, ring(11, 2))),
        case("TopSpin 10", group(Step, ring(10, 4))),
        case("pancakes 11", group(Step, pancakes(11))),
        case("burnt pancakes 8", group(Step, (1..=8).map(|end| signed_reversal(8, 0, end)))),
        case("reversals 10", group(Step, segments(10).map(|(a, b)| reversal(a, b + 1)))),
        case("signed reversals 7", group(Step, segments(8).map(|(a, b)| signed_reversal(7, a, b)))),
        case("Coxeter 11", group(Step, (0..10).map(|at| cycle([at, at + 1])))),
        case("cyclic Coxeter 11", group(Step, (0..11).map(|at| cycle([at, (at + 1) % 11])))),
        case("transposons 9", group(Step, transposons(9))),
        case("Rapaport M1 10", group(Step, (2..=10).map(|end| pair_swaps(end % 2, end)))),
        case("Rapaport M2 10", group(Step, [cycle([0, 1]), pair_swaps(0, 10), pair_swaps(1, 9)])),
        case("two long cycles 10", group(Step, [cycle(0..10), cycle(1..10)])),
        case("Hungarian rings 11", group(Step, rings(6, 7))),
        case("torus 3 x 3", group(Step, torus(3, 3))),
        case("M24", group(Step, mathieu_24())),
        case("PSL(2, 251)", group(Step, projective_line(251))),
        case("dihedral 500", group(Step, [cycle(0..500), reversal(0, 500)])),
        // Huge symmetry groups.
        case("star 11", group(Step, (1..11).map(|at| cycle([0, at])))),
        case("transpositions 10", group(Step, transpositions(10))),
        case("transpositions 12", group(Step, transpositions(12))),
        case("3-cycles 9", group(Turn, (0..9).combinations(3).map(cycle))),
        case("hypercube 22", group(Step, (0..22).map(|at| cycle([2 * at, 2 * at + 1])))),
        case("transpositions 20, two colours", coloured(group(Step, transpositions(20)), &[10; 2])),
        // Directed.
        case("LX 11, directed", group(Directed, ring(11, 2))),
        case("LARX 10, directed", group(Directed, [cycle([0, 1]), cycle(1..10)])),
        case("prefix cycles 10, directed", group(Directed, (2..=10).map(|end| cycle(0..end)))),
        case("4-cycles 10, directed", group(Directed, (0..7).map(|at| cycle(at..at + 4)))),
        case("one move of order 30030, directed", group(Directed, [dials(&[2, 3, 5, 7, 11, 13])])),
        case("three dials, directed", group(Directed, each_dial(&[61, 67, 71]))),
        case("LX 22, two colours, directed", coloured(group(Directed, ring(22, 2)), &[11; 2])),
        // Identical pieces.
        case("LRX 22, two colours", coloured(group(Step, ring(22, 2)), &[11; 2])),
        case("TopSpin 24, two colours", coloured(group(Step, ring(24, 4)), &[12; 2])),
        case("pancakes 14, three colours", coloured(group(Step, pancakes(14)), &[5, 5, 4])),
        case("Hungarian rings 14, three colours", coloured(group(Step, rings(8, 8)), &[5, 5, 4])),
        case("torus 4 x 5, two colours", coloured(group(Turn, torus(4, 5)), &[10; 2])),
        case("torus 3 x 4, four colours", coloured(group(Step, torus(3, 4)), &[3; 4])),
        case("M24, three colours", coloured(group(Turn, mathieu_24()), &[2, 3, 19])),
        // Rules, under which the group's order only bounds the states.
        case("torus 3 x 4, bandaged", bandaged(group(Step, torus(3, 4)), &[[0, 1], [6, 10]])),
        case("pancakes 10, bandaged", bandaged(group(Step, pancakes(10)), &[[3, 4]])),
        // Only the first layers.
        to_depth(6, "pancakes 12 to depth 6", group(Step, pancakes(12))),
        to_depth(9, "pancakes 11 to depth 9", group(Step, pancakes(11))),
        to_depth(26, "LRX 12 to depth 26", group(Step, ring(12, 2))),
        to_depth(7, "torus 4 x 4 to depth 7", group(Step, torus(4, 4))),
        to_depth(6, "Coxeter 30 to depth 6", group(Step, (0..29).map(|at| cycle([at, at + 1])))),
    ]
}

fn group(metric: Metric, moves: impl IntoIterator<Item = Images>) -> Builder {
    let moves = moves.into_iter().collect_vec();
    let slots = moves.iter().map(Vec::len).max().unwrap();
    let puzzle = Puzzle::builder().slots(slots).metric(metric);
    moves.into_iter().enumerate().fold(puzzle, |puzzle, (number, images)| {
        puzzle.generator(format!("M{number}x"), Perm::new(images).unwrap())
    })
}

/// With so many pieces of each colour.
fn coloured(puzzle: Builder, counts: &[usize]) -> Builder {
    let pieces = |(colour, &count)| std::iter::repeat_n(Piece::new(colour), count);
    puzzle.goal(counts.iter().enumerate().flat_map(pieces))
}

fn bandaged(puzzle: Builder, pairs: &[[usize; 2]]) -> Builder {
    pairs.iter().fold(puzzle, |puzzle, pair| puzzle.bandage(pair.map(|slot| (0, slot + 1))))
}

fn product(cycles: impl IntoIterator<Item = Vec<usize>>) -> Images {
    let cycles = cycles.into_iter().collect_vec();
    let mut images = (0..=*cycles.iter().flatten().max().unwrap()).collect_vec();
    for (&from, &to) in cycles.iter().flat_map(|own| own.iter().circular_tuple_windows()) {
        images[from] = to;
    }
    images
}

fn cycle(slots: impl IntoIterator<Item = usize>) -> Images {
    product([slots.into_iter().collect()])
}

fn reversal(start: usize, end: usize) -> Images {
    chain(0..start, (start..end).rev()).collect()
}

/// Each piece has two slots, one for each side.
fn signed_reversal(size: usize, start: usize, end: usize) -> Images {
    chain(reversal(2 * start, 2 * end), 2 * end..2 * size).collect()
}

fn segments(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).tuple_combinations()
}

fn pancakes(height: usize) -> impl Iterator<Item = Images> {
    (2..=height).map(|end| reversal(0, end))
}

/// A ring that turns, with a window that is reversed.
fn ring(size: usize, window: usize) -> [Images; 2] {
    [cycle(0..size), reversal(0, window)]
}

/// Two rings that share two slots.
fn rings(left: usize, right: usize) -> [Images; 2] {
    [cycle(0..left), cycle(chain([0, left, 2], left + 1..left + right - 2))]
}

fn transpositions(size: usize) -> impl Iterator<Item = Images> {
    segments(size).map(|(a, b)| cycle([a, b]))
}

/// The exchanges of two neighbouring blocks.
fn transposons(size: usize) -> impl Iterator<Item = Images> {
    (0..=size).tuple_combinations().map(|(a, b, c)| chain!(0..a, b..c, a..b).collect())
}

fn pair_swaps(start: usize, end: usize) -> Images {
    product((start..end).tuples().map(|(a, b)| vec![a, b]))
}

fn torus(rows: usize, columns: usize) -> impl Iterator<Item = Images> {
    let along = (0..rows).map(move |row| cycle(row * columns..(row + 1) * columns));
    along.chain((0..columns).map(move |first| cycle((first..rows * columns).step_by(columns))))
}

/// Cycles of these lengths side by side, each a move.
fn each_dial(lengths: &[usize]) -> impl Iterator<Item = Images> {
    dial_slots(lengths).map(cycle)
}

/// The same as one move.
fn dials(lengths: &[usize]) -> Images {
    product(dial_slots(lengths))
}

fn dial_slots(lengths: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    lengths.iter().scan(0, |end, length| {
        *end += length;
        Some((*end - length..*end).collect())
    })
}

/// `x + 1` and `-1 / x`, modulo a prime. The last slot is infinity.
fn projective_line(prime: usize) -> [Images; 2] {
    let opposite = |x: usize| (1..prime).find(|y| x * y % prime == prime - 1).unwrap();
    [cycle(0..prime), chain!([prime], (1..prime).map(opposite), [0]).collect()]
}

/// PSL(2, 23), and Conway's element that takes a square `x` to `x³ / 9` and any other to `9 x³`.
fn mathieu_24() -> impl Iterator<Item = Images> {
    const NINTH: usize = 18;
    let is_square = |x: usize| (0..23).any(|root| root * root % 23 == x);
    let image = |x: usize| x.pow(3) * if is_square(x) { NINTH } else { 9 } % 23;
    chain(projective_line(23), [(0..23).map(image).collect()])
}
