//! What the three contest examples share: find the input, answer it, and judge the answer.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use orbitry::engine::Control;
use orbitry::plugins::{ContestOptions, Error, Registry, Result, Source};

/// Answers the file named on the command line, or standard input, or else the statement's sample.
pub(crate) fn main(problem: &str) -> ExitCode {
    let Err(error) = answer(problem) else { return ExitCode::SUCCESS };
    eprintln!("{problem}: {error}");
    ExitCode::from(if matches!(error, Error::Input { .. }) { 2 } else { 4 })
}

fn answer(problem: &str) -> Result<()> {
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
    let mut answer = Vec::new();
    contest.solve(&input, &ContestOptions::default(), &Control::default(), &mut answer)?;
    io::stdout().write_all(&answer)?;
    eprintln!("Checked: {}", contest.check(&input, &Source::new("the answer", answer))?);
    Ok(())
}
