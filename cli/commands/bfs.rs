//! `orbitry bfs`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{HumanBytes, HumanDuration};
use itertools::Itertools;

use crate::args::PuzzleArgs;
use crate::console::Console;
use crate::context::Context;
use crate::engine::search::{BfsOptions, Classes, Cluster, Growth, Method, Reduction};
use crate::engine::{Control, Event, Stop};
use crate::pictures::OutputFile;
use crate::plugins::picture::plot;
use crate::plugins::reports::{self, Antipode, Estimate};
use crate::plugins::{Error, Instance, Result};
use crate::status::Status;

/// Count the states at each distance from the goal
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry bfs pancake:10
  orbitry bfs cube:3 --depth 7 --classes --plot cube.svg
  orbitry bfs cube:3 --moves U,R --antipodes 3
  orbitry bfs cube:3 --pieces DF,DR,DB,DL
  orbitry bfs cube:3 --depth 8 --memory 1G --work-dir cube.work
  orbitry bfs cube:3 --only edges --estimate
  orbitry bfs ring.toml --csv")]
pub(crate) struct Bfs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Stop after this distance
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// Measure to the nearest rotation of the goal
    #[arg(long)]
    any_rotation: bool,
    /// What the search may divide the states by; the counts are the same
    #[arg(long, default_value = "auto")]
    symmetry: Symmetry,
    /// Count the classes too, up to the whole symmetry group, or with =inverse up to inversion too
    #[arg(long, value_name = "UP_TO", num_args = 0..=1, require_equals = true, default_missing_value = "symmetry")]
    classes: Option<UpTo>,
    /// Print this many of the farthest states, each with a scramble that reaches it
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    antipodes: usize,
    /// Print the layers as CSV
    #[arg(long, conflicts_with = "antipodes")]
    csv: bool,
    /// Draw the layers as an SVG chart
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Store the states in this way, whatever the planner expects
    #[arg(long)]
    method: Option<Storage>,
    /// Keep checkpoints and spill here; the same search goes on from what it finds
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    /// Print the plan, with its memory, disk and time, and search nothing
    #[arg(long, conflicts_with_all = ["csv", "plot"])]
    estimate: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Symmetry {
    Auto,
    NoInverse,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
enum UpTo {
    Symmetry,
    Inverse,
}

#[derive(Clone, Copy, ValueEnum)]
enum Storage {
    Rows,
    Ranks,
    Frontier,
}

impl Bfs {
    pub(super) fn run(
        &self,
        context: &Context<'_>,
        cluster: Option<Arc<dyn Cluster>>,
    ) -> Result<Status> {
        let puzzle = self.puzzle.open_with_goals(self.any_rotation, context)?;
        let console = context.console;
        if console.is_json() && self.csv {
            return Err(Error::input("--csv cannot be used with --json"));
        }
        let options = self.options().with_cluster(cluster);
        // Every rank comes to the same result, and the first speaks for all.
        let speaks = options.cluster.as_ref().is_none_or(|cluster| cluster.rank() == 0);
        if self.estimate {
            let plan = puzzle.estimate(&options, &context.control())?;
            speaks.then(|| print_estimate(&Estimate::from(&plan), console)).transpose()?;
            return Ok(Status::Done);
        } else if !speaks {
            let silent = context.control().with_observer(|_| ());
            return puzzle.bfs(&options, &silent).map(|_| Status::Done);
        }
        let chart = self.plot.as_ref().map(|path| OutputFile::claim(path, "svg")).transpose()?;
        let growth = match console.is_json() {
            true => puzzle.bfs(&options, &context.control())?,
            false => puzzle.bfs(&options, &self.printing_layers(&*puzzle, context))?,
        };
        // Neither output is lost when the other cannot be written.
        let printed = match console.is_json() {
            true => console.stream(&reports::Growth::new(&*puzzle, &options, &growth)),
            false => self.print(&growth, &*puzzle, console),
        };
        if let Some(chart) = chart {
            let name = self.puzzle.title(&*puzzle);
            let metric = puzzle.moves().metric();
            chart.write(&[&plot::growth(&format!("{name}, {metric} metric"), &growth)?])?;
        }
        printed?;
        match growth.stop {
            None | Some(Stop::Depth) => Ok(Status::Done),
            Some(Stop::Cancelled) => console.line("").map(|()| Status::Fault),
            Some(stop) => {
                if stop == Stop::Memory
                    && self.work_dir.is_none()
                    && growth.antipodes.is_empty()
                    && !growth.complete
                {
                    console.note("With --work-dir DIR the search would go on, using the disk. More --memory may do too.");
                }
                Err(stop.into())
            }
        }
    }

    fn options(&self) -> BfsOptions {
        let mut options = BfsOptions::default();
        options.depth = self.depth;
        options.antipodes = self.antipodes;
        options.work_dir.clone_from(&self.work_dir);
        options.symmetry = match self.symmetry {
            Symmetry::Auto => Reduction::Auto,
            Symmetry::NoInverse => Reduction::NoInverse,
            Symmetry::Off => Reduction::Off,
        };
        options.classes = self.classes.map(|up_to| match up_to {
            UpTo::Symmetry => Classes::Symmetry,
            UpTo::Inverse => Classes::Inverse,
        });
        options.method = self.method.map(|storage| match storage {
            Storage::Rows => Method::Rows,
            Storage::Ranks => Method::Ranks,
            Storage::Frontier => Method::Frontier,
        });
        options
    }

    /// A control that prints each layer as it is finished, and gives up if it cannot.
    fn printing_layers(&self, puzzle: &dyn Instance, context: &Context<'_>) -> Control {
        let console = context.console.clone();
        let unread = Arc::new(AtomicBool::new(false));
        let csv = self.csv;
        let moves = puzzle.moves();
        let title =
            format!("{} metric, generators {}\n", moves.metric(), moves.write(moves.basic()));
        let row = move |depth: String, states: String, classes: Option<String>| match csv {
            true => [depth, states].into_iter().chain(classes).join(","),
            false => format!(
                "{depth:>5} {states:>16}{}",
                classes.map_or(String::new(), |n| format!(" {n:>16}"))
            ),
        };
        context.control().with_cancel(unread.clone()).with_observer(move |event| match event {
            Event::Layer { depth, states, classes } => {
                let mut text =
                    row(depth.to_string(), states.to_string(), classes.map(|n| n.to_string()));
                if depth == 0 {
                    let header =
                        row("depth".into(), "states".into(), classes.map(|_| "classes".into()));
                    text = format!("{}{header}\n{text}", if csv { "" } else { &title });
                }
                unread.fetch_or(console.line(text).is_err(), Ordering::Relaxed);
            }
            Event::Plan(plan) => console.note(format_args!("Searching {plan}")),
            other => console.observe(other),
        })
    }

    /// Prints what follows the layers.
    fn print(&self, growth: &Growth, puzzle: &dyn Instance, console: &Console) -> Result<()> {
        if self.csv {
            return Ok(());
        }
        console.line(summary(growth))?;
        if growth.diameter() == Some(0) {
            console.note("No move changes the goal. Another can be given with --goal.");
        }
        growth.antipodes.iter().try_for_each(|word| {
            let Antipode { state, moves, .. } = Antipode::new(puzzle, word)?;
            console.line(format_args!("{state}\n    {}", moves.join(" ")))?;
            console.board(puzzle, &state)
        })
    }
}

fn print_estimate(estimate: &Estimate, console: &Console) -> Result<()> {
    if console.is_json() {
        return console.stream(estimate);
    }
    let bytes = |bytes: u128| {
        u64::try_from(bytes)
            .map_or(format!("{:.1e} B", bytes as f64), |own| HumanBytes(own).to_string())
    };
    let time = match estimate.seconds {
        ..1.0 => "under a second".to_owned(),
        seconds @ ..1e12 => HumanDuration(Duration::from_secs_f64(seconds)).to_string(),
        seconds => format!("{seconds:.1e} seconds"),
    };
    console.line(format_args!(
        "plan    {}\nmemory  {}\ndisk    {}\ntime    {time}\nfits    {}",
        estimate.plan,
        bytes(estimate.memory),
        bytes(estimate.disk),
        if estimate.fits { "yes" } else { "no" }
    ))
}

fn summary(growth: &Growth) -> String {
    let classes =
        growth.classes.iter().map(|classes| format!(" {:>16}", classes.iter().sum::<u64>()));
    let total = format!("total {:>16}{}", growth.total(), classes.format(""));
    let complete = if growth.complete { "complete, " } else { "" };
    format!("{total}\n{complete}{}", plot::extent(growth))
}
