//! Solvers, and the solutions that one lists.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use orbitry_engine::search::{Listing, SolveOptions};
use orbitry_engine::{Control, Stop};
use orbitry_plugins::{self as library, Error, Instance, defaults, reports};
use pyo3::prelude::*;

use crate::error::raise;
use crate::job::{Job, Limits, Watch};

/// The fields of a solution, as a dictionary.
#[derive(IntoPyObject)]
pub(crate) struct Answer {
    moves: Vec<String>,
    length: usize,
    optimal: bool,
}

impl From<reports::Answer> for Answer {
    fn from(reports::Answer { moves, length, optimal, .. }: reports::Answer) -> Self {
        Self { moves, length, optimal }
    }
}

/// A panic has been raised in Python already, and leaves nothing here half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Solver {
    puzzle: Box<dyn Instance>,
    options: SolveOptions,
    /// Set up for the first state, under that call's limits.
    ready: Mutex<Option<library::Solver>>,
}

impl Solver {
    pub(crate) fn new(puzzle: Box<dyn Instance>, options: SolveOptions) -> Self {
        Self { puzzle, options, ready: Mutex::default() }
    }
}

#[pymethods]
impl Solver {
    fn solve(&self, py: Python<'_>, state: &str, limits: &Limits) -> PyResult<Answer> {
        limits.run(py, |control| {
            let solver = match &mut *lock(&self.ready) {
                Some(solver) => solver.solve(state, control),
                none => {
                    none.insert(self.puzzle.solver(&self.options, control)?).solve(state, control)
                }
            };
            solver.map(Answer::from)
        })
    }
}

/// An iterator over a search that waits at each solution until the next is asked for.
#[pyclass(frozen, module = "orbitry._native")]
pub(crate) struct Solutions {
    /// Until the search has ended.
    watch: Mutex<Option<Watch>>,
    /// What it has just handed over.
    next: Arc<Mutex<Option<library::Result<Answer>>>>,
}

impl Solutions {
    pub(crate) fn start(
        puzzle: Box<dyn Instance>,
        state: String,
        listing: Listing,
        limits: &Limits,
    ) -> PyResult<Self> {
        let Job { pool, control, caller, watch } = limits.job()?;
        let solutions = Self { watch: Mutex::new(Some(watch)), next: Arc::default() };
        let next = solutions.next.clone();
        let search = move || {
            let hand_over = |outcome| {
                let next = next.clone();
                caller.ask(move |_| {
                    *lock(&next) = Some(outcome);
                    Ok(())
                })
            };
            let emit = |answer: reports::Answer| hand_over(Ok(answer.into()));
            match list(&*puzzle, state, listing, &control, emit) {
                Ok(())
                | Err(Error::Stopped(Stop::Depth) | Error::Unfinished { stop: Stop::Depth, .. }) => {
                }
                Err(error) => drop(hand_over(Err(error))),
            }
        };
        std::thread::spawn(move || pool.install(search));
        Ok(solutions)
    }
}

fn list(
    puzzle: &dyn Instance,
    state: String,
    listing: Listing,
    control: &Control,
    emit: impl FnMut(reports::Answer) -> library::Result<()>,
) -> library::Result<()> {
    let options = defaults::solve_options().with_optimal(true).with_listing(listing);
    puzzle.solver(&options, control)?.list(&state.into(), control, emit)
}

#[pymethods]
impl Solutions {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Answer>> {
        py.detach(|| {
            let mut watched = lock(&self.watch);
            // An exception drops the watch, and so ends the search.
            let Some(watch) = watched.take() else { return Ok(None) };
            while watch.serve()? {
                if let Some(next) = lock(&self.next).take() {
                    *watched = Some(watch);
                    return next.map(Some).map_err(raise);
                }
            }
            Ok(None)
        })
    }
}
