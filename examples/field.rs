//! Places the most diggers on a field so that nobody can be hit.
//!
//! `cargo run --release --example field -- [FILE]`

mod contest;

fn main() -> std::process::ExitCode {
    contest::main("field")
}
