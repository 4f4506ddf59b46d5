//! Finds which Sudoku boards are disguised copies of each other, and how.
//!
//! `cargo run --release --example sudoku -- [FILE]`

mod contest;

fn main() -> std::process::ExitCode {
    contest::main("sudoku")
}
