//! `orbitry graph`

use clap::Args;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::search::GraphOptions;
use crate::pictures::dot::Drawing;
use crate::plugins::Result;
use crate::status::Status;

/// Print the state graph as DOT, for Graphviz
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry graph hanoi:3,3 | neato -Elen=2 -Tsvg > hanoi.svg
  orbitry graph cube:3 --depth 2 --classes")]
pub(crate) struct Graph {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Leave out the states that are farther than this from the goal
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// Divide by the puzzle's symmetries, so that a node is a class of states
    #[arg(long)]
    classes: bool,
    /// Refuse a graph with more nodes
    #[arg(long, value_name = "N", default_value_t = GraphOptions::default().max_nodes)]
    max_nodes: usize,
}

impl Graph {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let puzzle = self.puzzle.open(context)?;
        let options = GraphOptions::default()
            .with_depth(self.depth)
            .with_classes(self.classes)
            .with_max_nodes(self.max_nodes);
        // Labelling a graph and writing it out take several times the memory of finding it.
        let control = context.control().with_memory(context.control().memory() / 6);
        let drawing = Drawing::new(&puzzle.graph(&options, &control)?, puzzle.moves());
        match context.console.is_json() {
            true => context.console.line(drawing.report())?,
            false => context.console.line(drawing.dot.trim_end())?,
        }
        Ok(Status::Done)
    }
}
