//! Everything that the user sees: results on standard output, the rest on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};
use terminal_size::terminal_size_of;

use crate::engine::Event;
use crate::pictures::terminal;
use crate::plugins::picture::printable;
use crate::plugins::{Error, Instance, Result};
use crate::status::{Status, explain};

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Console {
    json: bool,
    /// The columns and lines of standard output, if it is a terminal that takes colour.
    room: Option<(usize, usize)>,
    progress: Option<Arc<Mutex<Progress>>>,
    /// The highest status that the run has met.
    met: Arc<Mutex<Status>>,
}

struct Progress {
    /// A terminal gets a bar, and a log gets a line now and then.
    terminal: bool,
    bar: Option<ProgressBar>,
    due: Instant,
}

impl Console {
    pub(crate) fn new(json: bool, always_show_progress: bool) -> Self {
        let terminal = io::stderr().is_terminal();
        let due = Instant::now() + if terminal { PATIENCE } else { Duration::ZERO };
        let progress = || Arc::new(Mutex::new(Progress { terminal, bar: None, due }));
        let room = room().filter(|_| !json);
        let progress = (terminal || always_show_progress).then(progress);
        Self { json, room, progress, met: Arc::default() }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Whether a state is printed as its text and nothing else.
    pub(crate) fn is_plain(&self) -> bool {
        !self.json && self.room.is_none()
    }

    /// Prints a result in the form that was asked for.
    pub(crate) fn print(&self, text: impl Display, report: &impl Serialize) -> Result<()> {
        if self.json { self.line(json!(report)) } else { self.line(text) }
    }

    /// Prints a report that may be too large to hold as text.
    pub(crate) fn stream(&self, report: &impl Serialize) -> Result<()> {
        self.clear_progress();
        let mut out = io::BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, report).map_err(io::Error::from)?;
        Ok(writeln!(out).and_then(|()| out.flush())?)
    }

    /// Prints a state as a result, with its board.
    pub(crate) fn state(&self, puzzle: &dyn Instance, state: &str) -> Result<()> {
        self.print(state, &json!({ "state": state }))?;
        self.board(puzzle, state)
    }

    /// Shows a state in colour, on a terminal that has room for it.
    pub(crate) fn board(&self, puzzle: &dyn Instance, state: &str) -> Result<()> {
        let board = self.room.and_then(|room| terminal::paint(&puzzle.draw(state).ok()?, room));
        board.map_or(Ok(()), |board| self.line(board))
    }

    pub(crate) fn line(&self, text: impl Display) -> Result<()> {
        // Nothing is allocated under the lock, so a limit cannot end the run within a line.
        self.lines(format!("{text}\n").as_bytes())
    }

    /// Prints many lines at once.
    pub(crate) fn lines(&self, bytes: &[u8]) -> Result<()> {
        self.clear_progress();
        Ok(io::stdout().lock().write_all(bytes)?)
    }

    /// Tells the user something that is not a result.
    pub(crate) fn note(&self, text: impl Display) {
        self.clear_progress();
        // If standard error is closed too, nobody is left to tell.
        let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
    }

    /// Tells of a fault on one line, whatever the names that it quotes hold.
    pub(crate) fn complain(&self, text: impl Display) {
        self.note(format_args!("orbitry: {}", printable(&text.to_string())));
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.complain(format_args!("warning: {text}"));
    }

    /// Records a status ahead of the line that tells of it, so that it outlives a closed pipe.
    /// Returns the highest so far.
    pub(crate) fn meet(&self, status: Status) -> Status {
        let mut met = self.met.lock().unwrap_or_else(PoisonError::into_inner);
        *met = status.max(*met);
        *met
    }

    /// Reports an error, and returns its status. A reader that has had enough is no error.
    pub(crate) fn fail(&self, error: &Error) -> Status {
        if matches!(error, Error::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe) {
            return self.meet(Status::Done);
        }
        self.complain(explain(error));
        error.into()
    }

    /// Passes on the news that any job may have.
    pub(crate) fn observe(&self, event: Event<'_>) {
        match event {
            Event::Progress { stage, done, total } => self.show_progress(stage, done, total),
            Event::Warning(message) => self.warn(message),
            _ => {}
        }
    }

    pub(crate) fn show_progress(&self, stage: &str, done: u64, total: u64) {
        let Some(mut progress) = self.progress().filter(|p| p.due <= Instant::now()) else {
            return;
        };
        progress.due = Instant::now() + if progress.terminal { BAR_INTERVAL } else { LOG_INTERVAL };
        if !progress.terminal {
            let percent = 100.0 * done as f64 / total.max(1) as f64;
            let _ = writeln!(io::stderr(), "{stage}: {percent:.0}%");
            return;
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
        let new = || ProgressBar::new(total).with_style(style.expect("the template is valid"));
        let bar = progress.bar.get_or_insert_with(new);
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(stage.to_owned());
    }

    pub(crate) fn clear_progress(&self) {
        if let Some(bar) = self.progress().and_then(|mut progress| progress.bar.take()) {
            bar.finish_and_clear();
        }
    }

    fn progress(&self) -> Option<MutexGuard<'_, Progress>> {
        self.progress
            .as_ref()
            .map(|progress| progress.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Adds the keys of `report` to an object.
pub(crate) fn merge(object: &mut Value, report: &impl Serialize) {
    if let (Value::Object(object), Value::Object(keys)) = (object, json!(report)) {
        object.extend(keys);
    }
}

fn room() -> Option<(usize, usize)> {
    let out = io::stdout();
    let size = terminal_size_of(&out).map_or((80, 24), |(width, height)| (width.0, height.0));
    let takes_colour = out.is_terminal() && AutoStream::choice(&out) != ColorChoice::Never;
    takes_colour.then_some((size.0.into(), size.1.into()))
}
