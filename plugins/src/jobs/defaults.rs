//! The limits and the cache folder that suit this machine and this user.
//!
//! The engine's own defaults set no limit and keep no table.

use orbitry_engine::search::SolveOptions;
use orbitry_engine::{Cache, Control};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A control that keeps a job's tables within [`memory`], and sets no time limit.
pub fn control() -> Control {
    Control::default().with_memory(memory())
}

/// Options that keep tables in the user's [`cache`].
pub fn solve_options() -> SolveOptions {
    SolveOptions::default().with_cache(cache())
}

/// `orbitry` in the user's cache folder, if the platform has one.
pub fn cache() -> Option<Cache> {
    dirs::cache_dir().map(|folder| Cache::new(folder.join("orbitry")))
}

/// Three quarters of the bytes that the process can still get.
pub fn memory() -> usize {
    free_memory() / 4 * 3
}

/// The least of all that bounds the memory that the process can still get.
fn free_memory() -> usize {
    let bounds = System::new().into_iter().flat_map(system_bounds);
    #[cfg(unix)]
    let bounds = bounds.chain(physical_memory());
    // What cannot be found out is zero.
    let free = bounds.filter(|&bytes| bytes > 0).min();
    free.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// What is free on the machine, in any container, and in the process's own control group.
fn system_bounds(mut system: System) -> impl Iterator<Item = u64> {
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only = ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(only, false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let groups = [own, system.cgroup_limits()].into_iter().flatten();
    let free = groups.map(|group| group.total_memory.saturating_sub(group.rss));
    free.chain([system.available_memory()])
}

/// The machine's memory, which is known even without /proc.
#[cfg(unix)]
#[allow(unsafe_code)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` has no preconditions.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
}
