//! Lists of tasks, done on all threads.
//!
//! Rayon compiles its scheduler anew for each chain of iterators, and again for each puzzle that the
//! chain is generic in. Here it is compiled once. A task costs a lock and a call, so a loop whose steps
//! are tiny, or that cannot list them, takes a chain of its own.

use std::convert::Infallible;
use std::sync::Mutex;

use rayon::prelude::*;

enum Slot<T, U> {
    Waiting(T),
    Running,
    Done(U),
}

/// What `work` makes of each of `tasks`, in order.
pub(crate) fn map<T: Send, U: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let Ok(done) = try_map(tasks, |task| Ok::<_, Infallible>(work(task)));
    done
}

/// The same, unless one fails. No more are then begun.
pub(crate) fn try_map<T: Send, U: Send, E: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    const SOUND: &str = "a task's panic ends them all";
    let mut slots = Vec::new();
    for task in tasks {
        slots.push(Mutex::new(Slot::Waiting(task)));
    }
    all(slots.len(), &|at| {
        let mut slot = slots[at].lock().expect(SOUND);
        if let Slot::Waiting(task) = std::mem::replace(&mut *slot, Slot::Running) {
            *slot = Slot::Done(work(task));
        }
        matches!(*slot, Slot::Done(Ok(_)))
    });
    let mut done = Vec::with_capacity(slots.len());
    for slot in slots {
        if let Slot::Done(outcome) = slot.into_inner().expect(SOUND) {
            done.push(outcome?);
        }
    }
    Ok(done)
}

/// Does the tasks below `count` until one does not succeed.
fn all(count: usize, succeeds: &(dyn Fn(usize) -> bool + Sync)) {
    (0..count).into_par_iter().all(succeeds);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_a_failure_is_never_lost() {
        assert_eq!(map(0..1000, |task| 2 * task), Vec::from_iter((0..2000).step_by(2)));
        for bad in [0, 499, 500, 999] {
            let work = |task| if task == bad { Err(task) } else { Ok(task) };
            assert_eq!(try_map(0..1000, work), Err(bad));
        }
    }
}
