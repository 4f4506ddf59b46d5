//! Finds which Sudoku boards are disguised copies of each other, and the operations between them.
//!
//! Take a point for each digit in each cell, 729 in all. A board is a set of those points, and every
//! operation permutes them, even one that swaps two digits. So two boards are copies when they lie in
//! one orbit of the group that the operations generate: when they have the same canonical form.
//!
//! `cargo run --release --example sudoku -- [FILE]`

mod contest;

use itertools::{Itertools, iproduct};
use orbitry::engine::Control;
use orbitry::engine::group::Perm;
use orbitry::engine::puzzle::Puzzle;
use orbitry::plugins::{CanonOptions, Form, Result, Shape};

/// The coordinates of a point.
const ROW: usize = 0;
const COLUMN: usize = 1;
const DIGIT: usize = 2;

fn points() -> impl Iterator<Item = [usize; 3]> {
    iproduct!(0..9, 0..9, 0..9).map(Into::into)
}

fn permutation(image: impl Fn([usize; 3]) -> [usize; 3]) -> Result<Perm> {
    Ok(Perm::new(points().map(image).map(|[row, column, digit]| 81 * row + 9 * column + digit))?)
}

/// Swaps the runs `a` and `b` along one coordinate, where a run is `length` of its values.
fn swap(coordinate: usize, length: usize, a: usize, b: usize) -> Result<Perm> {
    permutation(|mut point| {
        let (run, within) = (point[coordinate] / length, point[coordinate] % length);
        if run == a || run == b {
            point[coordinate] = (a + b - run) * length + within;
        }
        point
    })
}

/// The operations, each named like `r4_6`.
fn operations() -> Result<Puzzle> {
    let transpose = permutation(|[row, column, digit]| [column, row, digit])?;
    let mut operations = Puzzle::builder().slots(729).generator("F", transpose);
    let kinds = [("D", DIGIT, 1), ("R", ROW, 3), ("r", ROW, 1), ("C", COLUMN, 3), ("c", COLUMN, 1)];
    for (letter, coordinate, length) in kinds {
        // A row stays in its band, and a column in its stack.
        let pairs = (0..9 / length).tuple_combinations();
        for (a, b) in pairs.filter(|(a, b)| coordinate == DIGIT || a / 3 == b / 3) {
            let name = format!("{letter}{}_{}", a + 1, b + 1);
            operations = operations.generator(name, swap(coordinate, length, a, b)?);
        }
    }
    Ok(operations.build()?)
}

/// A board as a state: 1 for each of its points, and 0 for the others.
fn state(board: &contest::Board) -> String {
    let holds =
        |[row, column, digit]: [usize; 3]| board[row].as_bytes()[column] == b'1' + digit as u8;
    points().map(|point| u8::from(holds(point))).join(" ")
}

fn answer(boards: &[contest::Board]) -> Result<String> {
    let control = Control::default();
    let sudoku = Shape::default().permutation(operations()?)?;
    let canon = sudoku.canon(&CanonOptions::default().with_form(Form::Any), &control)?;
    let mut lines = Vec::new();
    for (from, to) in boards.iter().map(state).collect_vec().iter().tuple_combinations() {
        // One element takes `from` to its form, and the inverse of another goes on to `to`.
        match canon.transporter(from, to, &control)?.and_then(|way| way.moves) {
            None => lines.push("Xeyr".to_owned()),
            Some(word) => {
                lines.extend(["Bəli".to_owned(), word.len().to_string()]);
                let names = word.iter().map(|&m| sudoku.moves().name(m));
                lines.extend(names.map(|name| name.chars().filter(|&c| c != '_').join(" ")));
            }
        }
    }
    Ok(lines.iter().map(|line| format!("{line}\n")).collect())
}

fn main() -> std::process::ExitCode {
    contest::main("sudoku", answer)
}
