//! Ends a run that goes past a limit in code which does not look at the limits, such as reading a
//! file. A job that does look stops sooner, and prints what it has.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::engine::Stop;
use crate::status::Status;

/// How long a job has, after its time is up, to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// Ends the run soon after its time is up, unless it is dropped first.
pub(crate) struct Watchdog {
    _alive: mpsc::Sender<()>,
}

impl Watchdog {
    pub(crate) fn start(time: Duration) -> io::Result<Self> {
        let (alive, dropped) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            if dropped.recv_timeout(time.saturating_add(GRACE)) == Err(RecvTimeoutError::Timeout) {
                halt(Stop::Time);
            }
        })?;
        Ok(Self { _alive: alive })
    }
}

/// What the allocator calls at the hard limit.
pub(crate) fn out_of_memory() {
    static ENDING: AtomicBool = AtomicBool::new(false);
    // A thread that comes second goes on, since it may hold a lock that the first one needs.
    if !ENDING.swap(true, Ordering::Relaxed) {
        halt(Stop::Memory);
    }
}

/// Exits between two lines of output. It allocates nothing.
fn halt(stop: Stop) -> ! {
    let _between_lines = io::stdout().lock();
    // If standard error is closed, nobody is left to tell.
    let _ = writeln!(io::stderr(), "orbitry: {stop}");
    std::process::exit(Status::Limit as i32)
}
