//! Turns `--threads`, `--memory`, `--time` and `--cache-dir` into what the engine takes.

use std::path::PathBuf;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::System;

use crate::args::Common;
use crate::engine::{Cache, Control};
use crate::plugins::{Error, Result};

const MAX_THREADS: usize = 4096;
/// What the program holds beside the engine's tables: code, stacks and small buffers.
const OVERHEAD: usize = 6 << 20;
const OVERHEAD_A_THREAD: usize = 1 << 20;

pub(crate) fn pool(common: &Common) -> Result<ThreadPool> {
    let threads = common.threads.map_or(0, usize::from);
    let refuse = |cause: String| Error::input(cause).at("--threads", None);
    if threads > MAX_THREADS {
        return Err(refuse(format!("expected at most {MAX_THREADS}")));
    }
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| refuse(error.to_string()))
}

pub(crate) fn control(common: &Common, threads: usize) -> Control {
    let cap = common.memory.unwrap_or_else(|| free_memory() / 4 * 3);
    let overhead = (OVERHEAD + threads * OVERHEAD_A_THREAD).min(cap / 2);
    let control = Control::default().with_memory(cap - overhead);
    control.with_time(common.time.unwrap_or(Duration::MAX))
}

/// What the system, and any container that we run in, can still give.
fn free_memory() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map(|l| l.total_memory.saturating_sub(l.rss));
    let known = [Some(system.available_memory()), container].into_iter().flatten();
    let free = known.filter(|&bytes| bytes > 0).min();
    free.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
}

/// The cache that `--cache-dir` names, or the user's own if the platform has one.
pub(crate) fn cache(common: &Common) -> Option<Cache> {
    let variable =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let within_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let shared = || {
        let named = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
        named.or_else(|| Some(std::env::home_dir()?.join(within_home)))
    };
    common.cache_dir.clone().or_else(|| Some(shared()?.join("orbitry"))).map(Cache::new)
}
