//! `orbitry count`

use clap::{Args, value_parser};

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::group::Palette;
use crate::plugins::{Countable, Error, Instance, Result, reports};
use crate::status::Status;

/// Count colourings or solutions, in all and up to the moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry count graph:12 --colours 2
  orbitry count necklace:8 --colours 2 --content 3,5
  orbitry count queens:12
  orbitry count sudoku")]
pub(crate) struct Count {
    #[command(flatten)]
    subject: Subject,
}

impl Count {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let count =
            self.subject.with(context, false, |_, classes| classes.count(&context.control()))?;
        let count = reports::Count::from(count);
        let text = format_args!("total    {}\nclasses  {}", count.total, count.classes);
        context.console.print(text, &count)?;
        Ok(Status::Done)
    }
}

/// What is counted or listed.
#[derive(Args)]
pub(super) struct Subject {
    /// Colour the slots with 1 to K [default: take a constraint's solutions]
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(1..))]
    colours: Option<u16>,
    /// How many slots take each colour, such as 3,5
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "colours")]
    content: Vec<usize>,
    /// Let the colours be exchanged too
    #[arg(long, requires = "colours")]
    swap_colours: bool,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Subject {
    pub(super) fn with<T>(
        &self,
        context: &Context<'_>,
        as_graph6: bool,
        job: impl FnOnce(&dyn Instance, &dyn Countable) -> Result<T>,
    ) -> Result<T> {
        let puzzle = self.puzzle.open(context)?;
        let Some(colours) = self.colours else { return job(&*puzzle, puzzle.solutions()?) };
        let palette = match self.content.len() {
            0 => Palette::any(colours),
            found if found == usize::from(colours) => Palette::exactly(self.content.clone()),
            found => {
                let cause = format!("expected a number for each of {colours} colours, not {found}");
                return Err(Error::input(cause).at("--content", None));
            }
        };
        let palette = palette.with_swaps(self.swap_colours);
        let colourings =
            if as_graph6 { puzzle.graphs(palette) } else { puzzle.colourings(palette) };
        let colourings = colourings.map_err(|e| e.at("--colours", None))?;
        job(&*puzzle, &*colourings).map_err(|error| error.at("--content", None))
    }
}
