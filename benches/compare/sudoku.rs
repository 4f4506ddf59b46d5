//! Canonical forms of a million Sudoku boards on one thread, from a file to a file, against
//! patminlex. Its form is not ours, so the answer is the number of classes.

use std::collections::HashSet;
use std::fs::read_to_string;

use itertools::Itertools;
use orbitry::engine::Symmetry;
use orbitry::plugins::sudoku::{Board, BoxShape};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Bench, Measure, quoted, whole};

const SHAPE: BoxShape = BoxShape::NINE;
const LINES: usize = 1_000_000;
const GRIDS: usize = 10_000;

pub(crate) fn compare(bench: &Bench) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let ours = format!("{} canon sudoku --threads 1", quoted(env!("CARGO_BIN_EXE_orbitry").into()));
    let ours =
        |file: &str| classes(bench, &format!("{ours} {file}")).expect("the program was built");
    let peer = |file: &str| classes(bench, &format!("patminlex < {file}"));
    for (name, list, is_full) in [
        ("sudoku, 17 clues", "17-clue.txt", false),
        ("sudoku, top1465", "top1465.txt", false),
        ("sudoku, full grids; the peer gets 17 clues", "17-clue.txt", true),
    ] {
        if !bench.wants(name) {
            continue;
        }
        let Ok(text) = read_to_string(bench.folder.join(list)) else {
            println!("| {name} | the folder has no {list} | | | |");
            continue;
        };
        let boards = text.lines().filter_map(|line| SHAPE.read(line).ok()).collect_vec();
        let file = bench.write("boards.txt", &disguises(&boards, rng));
        if is_full {
            // The peer takes a seventh of a second for a full grid. Of over five billion classes,
            // the grids of this seed all fall into different ones.
            let grids = (0..GRIDS).map(|_| random_grid(rng)).collect_vec();
            let grids = bench.write("grids.txt", &disguises(&grids, rng));
            let theirs = peer(&file).map(|theirs| Measure { answer: GRIDS, ..theirs });
            bench.print(name, "patminlex", theirs, |_| ours(&grids));
        } else {
            bench.print(name, "patminlex", peer(&file), |_| ours(&file));
        }
    }
}

/// Runs `command`, and counts the different forms that it wrote. The peer writes a form before a
/// tab, and other boards on lines of their own.
fn classes(bench: &Bench, command: &str) -> Option<Measure<usize>> {
    // The end of a run is seen when its pipe closes, so that is kept open as another descriptor.
    let script = format!("exec {command} 3>&1 > {}", bench.write("forms.txt", ""));
    let output = whole(&format!("sh -c {}", shlex::try_quote(&script).ok()?))?;
    let text = read_to_string(bench.scratch.path().join("forms.txt")).ok()?;
    let forms = match text.contains('\t') {
        true => text.lines().filter_map(|line| Some(line.split_once('\t')?.0)).collect_vec(),
        false => text.lines().collect(),
    };
    let count = forms.len();
    let answer = HashSet::<_>::from_iter(forms).len();
    (count == LINES).then_some(Measure {
        answer,
        seconds: output.seconds,
        megabytes: output.megabytes,
    })
}

/// [`LINES`] lines that go round `boards`, each under the next element of a random walk.
fn disguises(boards: &[Board], rng: &mut impl Rng) -> String {
    let generators = SHAPE.generators();
    let mut element = generators[0];
    let mut lines = Vec::new();
    for board in boards.iter().cycle().take(LINES) {
        let steps = generators.choose_iter(rng).expect("the group has generators").take(100);
        element = steps.fold(element, |element, step| SHAPE.then(&element, step));
        lines.push(format!("{}\n", SHAPE.act(board, &element)));
    }
    lines.shuffle(rng);
    lines.concat()
}

fn random_grid(rng: &mut impl Rng) -> Board {
    let mut cells = Vec::new();
    assert!(complete(&mut cells, rng), "the empty board has solutions");
    SHAPE.read(&cells.iter().join("")).expect("81 digits")
}

/// Fills the rest of a grid by backtracking, trying the digits in a random order.
fn complete(cells: &mut Vec<u8>, rng: &mut impl Rng) -> bool {
    let units = |cell: usize| [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3];
    let here = units(cells.len());
    let sees = |cell: usize| units(cell).into_iter().zip(here).any(|(a, b)| a == b);
    let is_free = |digit: &u8| !cells.iter().positions(|other| other == digit).any(sees);
    let mut digits = (1..=9).filter(is_free).collect_vec();
    digits.shuffle(rng);
    cells.len() == 81
        || digits.into_iter().any(|digit| {
            cells.push(digit);
            let is_done = complete(cells, rng);
            cells.truncate(cells.len() - usize::from(!is_done));
            is_done
        })
}
