//! The limits on a long job, and how it reports back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::memory;

/// The nanoseconds of one thread's work past which a count is refused: half an hour.
pub(crate) const MAX_COUNT_NANOS: f64 = 1.8e12;

/// Why a job ended before its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out.
    #[error("the time limit was reached")]
    Time,
    /// The next step would pass the memory cap.
    #[error("the memory limit was reached")]
    Memory,
    /// Everything within the depth limit was searched.
    #[error("the depth limit was reached")]
    Depth,
    /// The caller raised the cancel flag.
    #[error("the job was cancelled")]
    Cancelled,
}

/// News from a running job.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// `done` of the `total` steps of a stage are finished.
    Progress {
        /// What is being done, such as `depth 7`.
        stage: &'a str,
        /// Steps finished.
        done: u64,
        /// Steps in the stage.
        total: u64,
    },
    /// A breadth-first search finished a layer.
    Layer {
        /// Its distance from the goal.
        depth: usize,
        /// The plain states in it.
        states: &'a BigUint,
        /// The classes in it, if they are being counted.
        classes: Option<u64>,
    },
    /// An optimal search finished with one length. Many nodes mean a weak table, and much time for
    /// each lookup a slow loop.
    Iteration {
        /// The length of the sequences that it tried.
        length: usize,
        /// The children that it judged.
        nodes: u64,
        /// The entries of its own pruning tables that it read for them.
        lookups: u64,
    },
    /// A breadth-first search starts in the way described, or starts again after running out of memory.
    Plan(&'a str),
    /// Something went wrong that the job could work round, such as a damaged table.
    Warning(&'a str),
}

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// Limits on time and memory, a cancel flag and an observer. The default sets none.
///
/// Jobs run on the current [rayon] pool, which decides the number of threads.
///
/// ```
/// use orbitry_engine::{Control, Stop};
/// use std::time::Duration;
///
/// let control = Control::default().with_memory(1 << 30).with_time(Duration::ZERO);
/// assert_eq!(control.check(), Err(Stop::Time));
/// ```
#[derive(Clone, Default)]
pub struct Control {
    memory: Option<usize>,
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    observer: Option<Arc<Observer>>,
}

impl Control {
    /// Caps the bytes that the job holds at one time.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Ends the job this long from now, unless an earlier limit is set already.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(time)).min();
        self
    }

    /// Lifts the time limit, for the little work that shows what a job has done.
    #[must_use]
    pub fn without_time(self) -> Self {
        Self { deadline: None, ..self }
    }

    /// Ends the job soon after `flag` is raised.
    #[must_use]
    pub fn with_cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `observer` with each [`Event`], from any of the job's threads.
    #[must_use]
    pub fn with_observer(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// The memory cap in bytes: `usize::MAX` when there is none.
    pub fn memory(&self) -> usize {
        self.memory.unwrap_or(usize::MAX)
    }

    /// Whether the job may go on. It reads the clock, so call it once a batch, not once a state.
    ///
    /// # Errors
    /// [`Stop::Cancelled`], [`Stop::Time`], or [`Stop::Memory`] while the process holds more than
    /// its [cap](memory::Cap) allows.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else if memory::is_short() {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }

    /// Tells the observer how far a stage has come.
    pub fn progress(&self, stage: &str, done: u64, total: u64) {
        self.report(Event::Progress { stage, done, total });
    }

    /// The same, for a stage of which about this `share` is finished.
    pub(crate) fn progress_share(&self, stage: &str, share: f64) {
        const STEPS: u32 = 1 << 20;
        self.progress(stage, (share.min(1.0) * f64::from(STEPS)) as u64, STEPS.into());
    }

    /// The same limits, for a job that starts now: it gets no more memory than the process's
    /// [cap](memory::Cap) has left.
    #[must_use]
    pub fn remaining(&self) -> Self {
        self.clone().with_memory(self.memory().min(memory::unspent()))
    }

    /// The same limits, with only a `share` of the time that is left.
    pub(crate) fn hastened(&self, share: f64) -> Self {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        left.map_or_else(|| self.clone(), |left| self.clone().with_time(left.mul_f64(share)))
    }

    /// The same limits, less the `bytes` of memory that something else holds.
    pub(crate) fn reserving(&self, bytes: usize) -> Self {
        self.clone().with_memory(self.memory().saturating_sub(bytes))
    }

    /// The same limits, with only progress reported.
    pub(crate) fn without_layers(&self) -> Self {
        let whole = self.clone();
        self.clone().with_observer(move |event| {
            if matches!(event, Event::Progress { .. }) {
                whole.report(event);
            }
        })
    }

    /// The same limits, with nothing reported.
    pub(crate) fn without_progress(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Tells the observer of a fault that was worked round.
    pub fn warn(&self, message: &str) {
        self.report(Event::Warning(message));
    }

    pub(crate) fn report(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }
}
