//! `orbitry maximise`

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::contest::print_verdict;
use crate::args::{PuzzleArgs, read_once};
use crate::context::Context;
use crate::engine::constraint::Proof;
use crate::pictures::{OutputFile, Page};
use crate::plugins::{Error, Result};
use crate::status::Status;

/// Place the most pieces that a problem allows, and prove that no more fit
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry maximise knights.toml --proof proof.txt
  orbitry maximise knights.toml --verify proof.txt
  orbitry maximise queens:8 --html queens.html")]
pub(crate) struct Maximise {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Also write the proof
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Check this proof, and search nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["proof", "html"])]
    verify: Option<PathBuf>,
    /// Also write a web page that shows the placement, and its cover if the proof is one
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Maximise {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        match &self.verify {
            Some(proof) => self.verify(proof, context),
            None => self.search(context),
        }
    }

    fn verify(&self, proof: &Path, context: &Context<'_>) -> Result<Status> {
        read_once(self.puzzle.files().chain([proof]))?;
        let most = self.puzzle.open(context)?.maximiser()?.verify_file(proof, &context.control());
        print_verdict(most.map(|most| format!("the most is {most}")), context.console)
    }

    fn search(&self, context: &Context<'_>) -> Result<Status> {
        let Context { console, .. } = context;
        let file = self.proof.as_ref().map(|path| OutputFile::claim_for(path, Proof::OPENING));
        let file = file.transpose()?;
        if file.as_ref().zip(self.html.as_ref()).is_some_and(|(file, page)| file.is_at(page)) {
            return Err(Error::input("the proof needs a file of its own").at("--html", None));
        }
        let puzzle = self.puzzle.open(context)?;
        let maximiser = puzzle.maximiser()?;
        let title = self.puzzle.title(&*puzzle);
        // The best placement so far is drawn even when the time is up.
        let untimed = context.control().without_time();
        let page = self.html.as_ref().map(|path| Page::new(path, &title, &untimed));
        let page = page.transpose()?;
        let best = maximiser.maximise(&Page::leaves(page.as_ref(), &context.control()))?;

        let status = console.meet(if best.optimal { Status::Done } else { Status::Limit });
        let rows = best.state.replace('/', "\n");
        let text = format_args!("value  {}\nbound  {}\n{rows}", best.value, best.bound);
        let printed = console.print(text, &best);
        best.stop.inspect(|stop| console.complain(format_args!("{stop} before the two met")));
        // The files are written even if the reader of the answer has had enough.
        file.map(|file| file.write(&best.proof.blocks().collect_vec())).transpose()?;
        if let Some(mut page) = page {
            page.record(|stage| maximiser.perform(&best, stage));
            page.finish()?;
        }
        printed.map(|()| status)
    }
}
