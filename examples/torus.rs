//! Rotates rows and columns until the black cells come first.
//!
//! `cargo run --release --example torus -- [FILE]`

mod contest;

fn main() -> std::process::ExitCode {
    contest::main("torus")
}
