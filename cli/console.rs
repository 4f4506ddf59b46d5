//! Everything that the user sees: results on standard output, the rest on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::plugins::{Error, Result};
use crate::status::Status;

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Console {
    json: bool,
    progress: Option<Arc<Mutex<Progress>>>,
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
        Self { json, progress: (terminal || always_show_progress).then(progress) }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a result in the form that was asked for.
    pub(crate) fn print(&self, text: impl Display, json: &Value) -> Result<()> {
        if self.json { self.line(json) } else { self.line(text) }
    }

    pub(crate) fn line(&self, text: impl Display) -> Result<()> {
        self.clear_progress();
        Ok(writeln!(io::stdout().lock(), "{text}")?)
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
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Tells of a fault on one line, whatever the names that it quotes hold.
    pub(crate) fn complain(&self, text: impl Display) {
        let mut line = "orbitry: ".to_owned();
        for c in text.to_string().chars() {
            if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) }
        }
        self.note(line);
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.complain(format_args!("warning: {text}"));
    }

    /// Reports an error, and returns its status. A reader that has had enough is no error.
    pub(crate) fn fail(&self, error: &Error) -> Status {
        if matches!(error, Error::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe) {
            return Status::Done;
        }
        self.complain(error);
        error.into()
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
