//! Rotates rows and columns until the black cells come first.
//!
//! The rotations generate a group of permutations of the cells, and the boards with so many black
//! cells are one orbit of it. So the problem asks for a path in that orbit, and we need only say
//! what the generators and the goal are.
//!
//! `cargo run --release --example torus -- [FILE]`

mod contest;

use orbitry::engine::group::Cycles;
use orbitry::engine::puzzle::{Piece, Puzzle};
use orbitry::engine::search::{Short, SolveOptions};
use orbitry::engine::{Action, Control, Metric};
use orbitry::plugins::Result;

/// The torus whose goal has `black` black cells first. Cells with the same label are identical.
fn torus(side: usize, black: usize) -> Result<Puzzle> {
    let cells = side * side;
    let goal = (0..cells).map(|cell| Piece::new(if cell < black { "x" } else { "o" }));
    // In the turn metric, a rotation by any number of cells is one move.
    let mut torus = Puzzle::builder().slots(cells).goal(goal).metric(Metric::Turn);
    for line in 0..side {
        let row = line * side..(line + 1) * side;
        let column = (line..cells).step_by(side);
        torus = torus.generator(format!("R{}", line + 1), Cycles::new([row])?);
        torus = torus.generator(format!("S{}", line + 1), Cycles::new([column])?);
    }
    Ok(torus.build()?)
}

fn answer(boards: &[contest::Board]) -> Result<String> {
    let rows = &boards[0];
    let cells = rows.concat();
    let torus = torus(rows.len(), cells.matches('x').count())?;

    // The engine finds the group and picks its methods. On a small board it proves the length.
    let control = Control::default();
    let mut solver = Short::new(&torus, &SolveOptions::default(), &control)?;
    let solution = solver.solve(&torus.read_state(&cells)?, &control)?;

    // A move is a power of a generator: the square of `R3` is written `R 3 2`.
    let lines = solution.moves.iter().map(|m| {
        let (kind, line) = torus.moves().generators()[m.generator as usize].name().split_at(1);
        format!("{kind} {line} {}\n", m.power)
    });
    Ok(lines.chain(["K\n".to_owned()]).collect())
}

fn main() -> std::process::ExitCode {
    contest::main("torus", answer)
}
