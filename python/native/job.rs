//! Runs a job on threads of its own, while the caller's thread waits without the GIL.
//!
//! Python hears signals only on its main thread, and libraries keep settings by thread. So the caller
//! does all that needs Python: it listens for Ctrl-C, shows progress, and runs what the job asks of it.
//! No thread outlives its job, which keeps a process safe to fork.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use orbitry_engine::{Control, Event, Stop};
use orbitry_plugins::{Error, Result, defaults, parse_bytes};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::raise;

/// How often the caller looks for a signal, and shows progress.
const TICK: Duration = Duration::from_millis(100);
const MAX_THREADS: usize = 4096;
/// Work on so few items is over before threads could be started for it.
const BRIEF_ITEMS: usize = 1 << 8;

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Limits {
    threads: Option<NonZeroUsize>,
    memory: Option<usize>,
    time: Option<Duration>,
    progress: bool,
}

pub(crate) fn seconds(seconds: f64, option: &'static str) -> PyResult<Duration> {
    let refusal =
        |_| raise(Error::input("expected a number of seconds, such as 10 or 0.5").of(option));
    Duration::try_from_secs_f64(seconds).map_err(refusal)
}

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (*, threads=None, memory=None, time=None, progress=false))]
    fn new(
        threads: Option<i64>,
        memory: Option<Bound<'_, PyAny>>,
        time: Option<f64>,
        progress: bool,
    ) -> PyResult<Self> {
        let count = |threads: i64| {
            let count = usize::try_from(threads).ok().filter(|&count| count <= MAX_THREADS);
            let refusal = || Error::input(format!("expected 1 to {MAX_THREADS}")).of("threads");
            count.and_then(NonZeroUsize::new).ok_or_else(refusal).map_err(raise)
        };
        let bytes = |size: Bound<'_, PyAny>| {
            parse_bytes(&size.to_string()).map_err(|e| raise(e.of("memory")))
        };
        Ok(Self {
            threads: threads.map(count).transpose()?,
            memory: memory.map(bytes).transpose()?,
            time: time.map(|time| seconds(time, "time")).transpose()?,
            progress,
        })
    }
}

type Call = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message {
    Call(Call),
    Ended,
}

/// The job's end of the line to its caller. Dropping it, even by a panic, says that the job has ended.
pub(crate) struct Caller(Sender<Message>);

impl Caller {
    /// Has the caller run `call`. If that raises, the job is cancelled, and the caller gets the exception.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = mpsc::channel();
        let call = move |py: Python<'_>| call(py).map(|value| drop(reply.send(value)));
        self.0.send(Message::Call(Box::new(call))).map_err(|_| Stop::Cancelled)?;
        Ok(replied.recv().map_err(|_| Stop::Cancelled)?)
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Ended);
    }
}

/// The caller's end. Dropping it cancels the job.
pub(crate) struct Watch {
    messages: Receiver<Message>,
    cancel: Arc<AtomicBool>,
    /// The latest progress that has not been shown.
    status: Arc<Mutex<Option<String>>>,
}

impl Watch {
    /// Waits for one message or for a tick, without the GIL. Returns whether the job goes on.
    pub(crate) fn serve(&self) -> PyResult<bool> {
        let message = self.messages.recv_timeout(TICK);
        Python::attach(|py| {
            py.check_signals()?;
            let status = self.status.lock().unwrap_or_else(PoisonError::into_inner).take();
            status.map_or(Ok(()), |status| show(py, &status, "\r"))?;
            match message {
                Ok(Message::Call(call)) => call(py).map(|()| true),
                Ok(Message::Ended) | Err(RecvTimeoutError::Disconnected) => Ok(false),
                Err(RecvTimeoutError::Timeout) => Ok(true),
            }
        })
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// Writes over the line of progress.
fn show(py: Python<'_>, line: &str, end: &str) -> PyResult<()> {
    let stderr = py.import("sys")?.getattr("stderr")?;
    stderr.call_method1("write", (format!("{line:40}{end}"),))?;
    stderr.call_method0("flush").map(drop)
}

fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("warnings")?
        .call_method1("warn", (message, py.get_type::<PyRuntimeWarning>()))
        .map(drop)
}

/// All that a job needs to start.
pub(crate) struct Job {
    pub(crate) pool: ThreadPool,
    pub(crate) control: Control,
    pub(crate) caller: Caller,
    pub(crate) watch: Watch,
}

impl Limits {
    /// Starts the clock.
    pub(crate) fn job(&self) -> PyResult<Job> {
        let pool =
            ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| raise(Error::input(error).of("threads")))?;
        let (sender, messages) = mpsc::channel();
        let watch = Watch { messages, cancel: Arc::default(), status: Arc::default() };
        let control = Control::default()
            .with_memory(self.memory.unwrap_or_else(defaults::memory))
            .with_time(self.time.unwrap_or(Duration::MAX))
            .with_cancel(watch.cancel.clone())
            .with_observer(self.observer(sender.clone(), watch.status.clone()));
        Ok(Job { pool, control, caller: Caller(sender), watch })
    }

    fn observer(
        &self,
        sender: Sender<Message>,
        status: Arc<Mutex<Option<String>>>,
    ) -> impl Fn(Event<'_>) + use<> {
        let shows_progress = self.progress;
        move |event| {
            let line = match event {
                Event::Warning(message) => {
                    let message = message.to_owned();
                    return drop(
                        sender.send(Message::Call(Box::new(move |py| warn(py, &message)))),
                    );
                }
                _ if !shows_progress => return,
                Event::Progress { stage, done, total } => {
                    let line =
                        format!("{stage}: {:.0}%", 100.0 * done as f64 / total.max(1) as f64);
                    *status.lock().unwrap_or_else(PoisonError::into_inner) = Some(line);
                    return;
                }
                Event::Layer { depth, states, .. } => format!("depth {depth}: {states} states"),
                Event::Plan(plan) => plan.to_owned(),
                _ => return,
            };
            drop(sender.send(Message::Call(Box::new(move |py| show(py, &line, "\n")))));
        }
    }

    /// Runs a job that may call back.
    pub(crate) fn converse<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Control, &Caller) -> Result<T> + Send,
    ) -> PyResult<T> {
        let Job { pool, control, caller, watch } = self.job()?;
        let mut outcome = Err(Stop::Cancelled.into());
        let result = &mut outcome;
        py.detach(move || {
            pool.in_place_scope(move |scope| {
                scope.spawn(move |_| *result = job(&control, &caller));
                // An exception drops the watch, so the job ends before the scope does.
                while watch.serve()? {}
                PyResult::Ok(())
            })
        })?;
        outcome.map_err(raise)
    }

    pub(crate) fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.converse(py, |control, _| job(control))
    }

    /// The same for a job whose time is about proportional to its `items`.
    pub(crate) fn run_on<T: Send>(
        &self,
        py: Python<'_>,
        items: usize,
        job: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        if items > BRIEF_ITEMS {
            self.run(py, job)
        } else {
            py.detach(|| job(&Control::default())).map_err(raise)
        }
    }
}
