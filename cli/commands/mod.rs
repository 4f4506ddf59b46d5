//! The commands: each file holds one's arguments and what it prints.

mod algs;
mod apply;
mod bfs;
mod canon;
mod contest;
mod convert;
mod count;
mod describe;
mod enumerate;
mod equiv;
mod graph;
mod info;
mod list;
mod manual;
mod maximise;
mod scramble;
mod shorten;
mod solve;
mod symmetries;
mod tables;

use clap::Subcommand;

use self::algs::Algs;
use self::apply::Apply;
use self::bfs::Bfs;
use self::canon::Canon;
use self::contest::{Check, Contest};
use self::convert::Convert;
use self::count::Count;
use self::describe::Describe;
use self::enumerate::Enumerate;
use self::equiv::Equiv;
use self::graph::Graph;
use self::info::Info;
use self::list::List;
use self::manual::{Completions, Manual};
use self::maximise::Maximise;
use self::scramble::Scramble;
use self::shorten::Shorten;
use self::solve::Solve;
use self::symmetries::Symmetries;
use self::tables::Tables;
use crate::args::Common;
use crate::backstop::Watchdog;
use crate::console::Console;
use crate::context::Context;
use crate::plugins::{Registry, Result};
use crate::status::Status;
use crate::{cluster, limits};

#[derive(Subcommand)]
pub(crate) enum Command {
    List(List),
    Info(Info),
    Symmetries(Symmetries),
    Bfs(Bfs),
    Solve(Box<Solve>),
    Shorten(Shorten),
    Apply(Apply),
    Describe(Describe),
    Algs(Algs),
    Scramble(Scramble),
    Count(Count),
    Enumerate(Enumerate),
    Maximise(Maximise),
    Canon(Canon),
    Equiv(Equiv),
    Convert(Convert),
    Graph(Graph),
    Tables(Tables),
    Contest(Contest),
    Check(Check),
    Completions(Completions),
    Man(Manual),
}

pub(crate) fn run(
    command: &Command,
    common: &Common,
    registry: &Registry,
    console: &Console,
) -> Result<Status> {
    let (pool, control) = limits::impose(common)?;
    let _watchdog = common.time.map(Watchdog::start).transpose()?;
    let watcher = console.clone();
    let limits = control.with_observer(move |event| watcher.observe(event));
    let context = &Context { registry, console, limits, cache: limits::cache(common) };
    pool.install(|| match command {
        Command::List(job) => job.run(context),
        Command::Info(job) => job.run(context),
        Command::Symmetries(job) => job.run(context),
        Command::Bfs(job) => cluster::share(console, |cluster| job.run(context, cluster)),
        Command::Solve(job) => job.run(context),
        Command::Shorten(job) => job.run(context),
        Command::Apply(job) => job.run(context),
        Command::Describe(job) => job.run(context),
        Command::Algs(job) => job.run(context),
        Command::Scramble(job) => job.run(context),
        Command::Count(job) => job.run(context),
        Command::Enumerate(job) => job.run(context),
        Command::Maximise(job) => job.run(context),
        Command::Canon(job) => job.run(context),
        Command::Equiv(job) => job.run(context),
        Command::Convert(job) => job.run(context),
        Command::Graph(job) => job.run(context),
        Command::Tables(job) => job.run(context),
        Command::Contest(job) => job.run(context),
        Command::Check(job) => job.run(context),
        Command::Completions(job) => job.run(context),
        Command::Man(job) => job.run(context),
    })
}
