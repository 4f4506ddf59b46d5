//! Orbitry counts, solves and canonicalises puzzles by searching their group actions.
//!
//! This crate is the command line. It re-exports the [`engine`], which searches, and the
//! [`plugins`], which are the puzzles, so it is the only dependency that a program needs.
//!
//! ```
//! use orbitry::engine::{Control, search::BfsOptions};
//! use orbitry::plugins::{Registry, Shape};
//!
//! let stack = Registry::builtin().open("pancake:7", &Shape::default())?;
//! let growth = stack.bfs(&BfsOptions::default(), &Control::default())?;
//! assert_eq!((growth.total(), growth.diameter()), (5040u32.into(), Some(8)));
//! # Ok::<(), orbitry::plugins::Error>(())
//! ```

mod args;
mod backstop;
mod cluster;
mod commands;
mod console;
mod context;
mod limits;
mod pictures;
mod status;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::Parser;
pub use orbitry_engine as engine;
pub use orbitry_plugins as plugins;

use crate::args::Common;
use crate::commands::Command;
use crate::console::Console;
use crate::plugins::Registry;
use crate::status::Status;

#[cfg(feature = "allocator")]
#[global_allocator]
static ALLOCATOR: engine::memory::Counting = engine::memory::Counting;

/// The manual's Rust code is tested with this crate's.
#[cfg(doctest)]
#[doc = include_str!("../docs/adding-a-puzzle.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/problems.md")]
#[doc = include_str!("../docs/symmetry.md")]
struct Manual;

const EXAMPLES: &str = "\
Examples:
  orbitry bfs pancake:10
  orbitry solve sliding:3x3 --state '8 6 7 / 2 5 4 / 3 0 1' --optimal
  orbitry apply torus:3 \"R1 S2'\"
  orbitry contest torus board.txt

Exit status:
  0  done
  1  the answer is no
  2  bad input or usage
  3  a limit came before the answer
  4  could not write, or an internal fault";

/// Counts, solves and canonicalises puzzles by searching their group actions
#[derive(Parser)]
#[command(name = "orbitry", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

/// Runs the whole command line on the process's arguments, with the puzzles of `registry`.
///
/// ```no_run
/// use orbitry::plugins::Registry;
///
/// fn main() -> std::process::ExitCode {
///     orbitry::run(Registry::builtin()) // .with(YourPlugin)
/// }
/// ```
#[must_use]
pub fn run(registry: Registry) -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common.json, common.progress);
    let job = || commands::run(&command, &common, &registry, &console);
    let status = match catch_unwind(AssertUnwindSafe(job)) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => console.fail(&error),
        Err(_) => Status::Fault,
    };
    console.clear_progress();
    ExitCode::from(status as u8)
}
