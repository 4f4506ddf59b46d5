//! The commands: each file holds one's arguments and what it prints.

mod apply;
mod bfs;
mod contest;
mod convert;
mod info;
mod list;
mod scramble;
mod shorten;
mod solve;
mod tables;

pub(crate) use self::apply::Apply;
pub(crate) use self::bfs::Bfs;
pub(crate) use self::contest::{Check, Contest};
pub(crate) use self::convert::Convert;
pub(crate) use self::info::Info;
pub(crate) use self::list::List;
pub(crate) use self::scramble::Scramble;
pub(crate) use self::shorten::Shorten;
pub(crate) use self::solve::Solve;
pub(crate) use self::tables::Tables;
use crate::args::{Command, Common};
use crate::console::Console;
use crate::engine::{Cache, Control, Event, Moves};
use crate::limits;
use crate::plugins::{Registry, Result};
use crate::status::Status;

/// What a command has to work with.
pub(crate) struct Context<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) console: &'a Console,
    control: Control,
    cache: Option<Cache>,
}

pub(crate) fn run(
    command: &Command,
    common: &Common,
    registry: &Registry,
    console: &Console,
) -> Result<Status> {
    let (pool, watcher) = (limits::pool(common)?, console.clone());
    let control = limits::control(common, pool.current_num_threads());
    let control = control.with_observer(move |event| match event {
        Event::Progress { stage, done, total } => watcher.show_progress(stage, done, total),
        Event::Warning(message) => watcher.note(format_args!("orbitry: warning: {message}")),
        _ => {}
    });
    let context = &Context { registry, console, control, cache: tables::cache(common) };
    pool.install(|| match command {
        Command::List(job) => job.run(context),
        Command::Info(job) => job.run(context),
        Command::Bfs(job) => job.run(context),
        Command::Solve(job) => job.run(context),
        Command::Shorten(job) => job.run(context),
        Command::Apply(job) => job.run(context),
        Command::Scramble(job) => job.run(context),
        Command::Convert(job) => job.run(context),
        Command::Tables(job) => job.run(context),
        Command::Contest(job) => job.run(context),
        Command::Check(job) => job.run(context),
    })
}

/// The names of the moves whose powers are searched.
fn generators(moves: &Moves) -> Vec<String> {
    moves.basic().iter().map(|&m| moves.name(m)).collect()
}
