//! `orbitry contest` and `orbitry check`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;

use crate::args::read_once;
use crate::console::Console;
use crate::context::Context;
use crate::engine::Stop;
use crate::pictures::Page;
use crate::plugins::{ContestOptions, Error, Language, Result, Source};
use crate::status::Status;

/// Answer a contest problem in its exact format
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry contest torus board.txt --html answer.html
  orbitry contest sudoku --lang en < boards.txt
  echo 5 | orbitry contest field --explain")]
pub(crate) struct Contest {
    /// torus, sudoku or field
    problem: String,
    /// The input, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The language of the answer's words [default: the statement's]
    #[arg(long)]
    lang: Option<Lang>,
    /// Add the proof of the answer, on standard error (field)
    #[arg(long)]
    explain: bool,
    /// Also write a web page that steps through the answer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Lang {
    Az,
    En,
}

impl Contest {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let contest = context.registry.contest(&self.problem)?;
        if let Some(number) = self.file.to_str().filter(|word| word.parse::<u32>().is_ok())
            && !self.file.exists()
        {
            let hint = format!("echo {number} | orbitry contest {}", self.problem);
            return Err(Error::input(format!("no such file: to type the input, use `{hint}`"))
                .at(number, None));
        }
        let page =
            self.html.as_ref().map(|path| Page::new(path, &self.problem, &context.control()));
        let mut page = page.transpose()?;
        let input = Source::open(&self.file)?;
        let control = Page::leaves(page.as_ref(), &context.control());
        let mut options = ContestOptions::default();
        options.explain = self.explain;
        if self.lang == Some(Lang::En) {
            options.language = Language::English;
        }
        let answer = |out: &mut dyn Write| contest.solve(&input, &options, &control, out);
        let (proof, printed) = if context.console.is_json() || page.is_some() {
            // The answer is copied once as text and twice for JSON.
            let mut held = Held { text: Vec::new(), room: control.memory() / 4 };
            let proof = answer(&mut held).map_err(|error| match error {
                Error::Write(_) => Stop::Memory.into(),
                other => other,
            })?;
            let answer = Source::new("the answer", held.text);
            let printed = match context.console.is_json() {
                true => context.console.line(json!({ "answer": answer.text() })),
                false => context.console.line(answer.text().trim_end()),
            };
            if let Some(page) = &mut page {
                page.record(|stage| contest.perform(&input, &answer, stage));
            }
            (proof, printed)
        } else {
            let mut out = BufWriter::new(io::stdout());
            let proof = answer(&mut out)?;
            context.console.clear_progress();
            (proof, out.flush().map_err(Error::from))
        };
        proof.inspect(|proof| context.console.note(proof.trim_end()));
        // The page is written even if the reader of the answer has had enough.
        page.map(Page::finish).transpose()?;
        printed.map(|()| Status::Done)
    }
}

/// An answer that is kept whole, up to so many bytes.
struct Held {
    text: Vec<u8>,
    room: usize,
}

impl Write for Held {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room = self.room.checked_sub(bytes.len()).ok_or(io::ErrorKind::OutOfMemory)?;
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Judge an answer to a contest problem, naming its first fault
#[derive(Args)]
#[command(after_help = "\
Example:
  orbitry contest torus board.txt | orbitry check torus board.txt -")]
pub(crate) struct Check {
    /// torus, sudoku or field
    problem: String,
    /// The problem's input
    input: PathBuf,
    /// The answer to judge, or - for standard input
    #[arg(default_value = "-")]
    answer: PathBuf,
}

impl Check {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let contest = context.registry.contest(&self.problem)?;
        read_once([&*self.input, &self.answer])?;
        let input = Source::open(&self.input)?;
        let answer = Source::open(&self.answer)?;
        print_verdict(contest.check(&input, &answer), context.console)
    }
}

/// Prints the summary of what was right, or its first fault.
pub(super) fn print_verdict(checked: Result<String>, console: &Console) -> Result<Status> {
    let (correct, detail) = match checked {
        Ok(summary) => (true, summary),
        Err(Error::No(fault)) => (false, fault),
        Err(error) => return Err(error),
    };
    let (verdict, status) = if correct { ("right", Status::Done) } else { ("wrong", Status::No) };
    let object = json!({ "correct": correct, "detail": detail });
    console.meet(status);
    console.print(format_args!("{verdict}: {detail}"), &object)?;
    Ok(status)
}
