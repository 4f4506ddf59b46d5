//! What the three contest examples share: find the input, and judge the answer.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use orbitry::plugins::{Error, Registry, Result, Source};

/// A board of the input, as rows of cells.
pub(crate) type Board = Vec<String>;

/// Prints the `answer` to the file named on the command line, or to standard input, or else to the
/// statement's sample.
pub(crate) fn main(problem: &str, answer: fn(&[Board]) -> Result<String>) -> ExitCode {
    let Err(error) = run(problem, answer) else { return ExitCode::SUCCESS };
    eprintln!("{problem}: {error}");
    ExitCode::from(if matches!(error, Error::Input { .. }) { 2 } else { 4 })
}

fn run(problem: &str, answer: fn(&[Board]) -> Result<String>) -> Result<()> {
    let registry = Registry::builtin();
    let contest = registry.contest(problem)?;
    let given = match std::env::args_os().nth(1) {
        Some(path) => Some(Source::open(path)?),
        None if io::stdin().is_terminal() => None,
        None => Some(Source::open("-")?).filter(|input| !input.text().is_empty()),
    };
    let input = given.unwrap_or_else(|| {
        eprintln!("No input was given, so this is the statement's sample:\n\n{}", contest.sample());
        Source::new("the sample", contest.sample())
    });
    let answer = answer(&contest.boards(&input)?)?;
    io::stdout().write_all(answer.as_bytes())?;
    eprintln!("Checked: {}", contest.check(&input, &Source::new("the answer", answer))?);
    Ok(())
}
