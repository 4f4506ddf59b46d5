//! Turns `--threads`, `--memory`, `--time` and `--cache-dir` into what the engine takes.

use std::ops::RangeInclusive;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::args::Common;
use crate::backstop;
use crate::engine::memory::Cap;
use crate::engine::{Cache, Control};
use crate::plugins::{Error, Result, defaults};

const MAX_THREADS: usize = 4096;
/// A cap gets a thread for each of these at most, or two in all: each has a stack and a heap.
const BYTES_A_THREAD: usize = 8 << 20;
/// What the allocator does not count: the code, and each thread's stack and free blocks.
const UNCOUNTED: usize = 13 << 20;
const UNCOUNTED_A_THREAD: usize = 512 << 10;
/// What planners leave for the small buffers that their estimates miss, beside a 32nd of the cap.
const SLACK: RangeInclusive<usize> = 2 << 20..=32 << 20;
/// What everyday jobs need beside their tables.
const LEAST_HARD_LIMIT: usize = 12 << 20;

/// Holds the process to its limits, and returns them as the engine takes them.
pub(crate) fn impose(common: &Common) -> Result<(ThreadPool, Control)> {
    let control = Control::default().with_time(common.time.unwrap_or(Duration::MAX));
    let bytes = common.memory.unwrap_or_else(defaults::memory);
    let refuse = |cause: String| Error::input(cause).at("--threads", None);
    let asked = common.threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    if asked > MAX_THREADS {
        return Err(refuse(format!("expected at most {MAX_THREADS}")));
    }
    let threads = asked.min((bytes / BYTES_A_THREAD).max(2));
    #[cfg(unix)]
    unix::survive_the_file_size_limit();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unix::keep_no_free_blocks(bytes / threads);
    let cap = cap(bytes, threads);
    cap.impose();
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    Ok((pool.map_err(|error| refuse(error.to_string()))?, control.with_memory(cap.budget)))
}

/// Divides the `bytes` of the whole process. In a few mebibytes it cannot run at all, so there
/// they bound only its tables.
fn cap(bytes: usize, threads: usize) -> Cap {
    let uncounted = UNCOUNTED + threads * UNCOUNTED_A_THREAD;
    let slack = (bytes / 32 + SLACK.start()).min(*SLACK.end()) + threads * UNCOUNTED_A_THREAD;
    let budget = bytes - (uncounted + slack).min(bytes / 8 * 5);
    let hard = (budget + slack).max(LEAST_HARD_LIMIT);
    Cap { budget, soft: hard - slack / 4, hard, on_breach: backstop::out_of_memory }
}

/// The cache that `--cache-dir` names, or the user's own if the platform has one.
pub(crate) fn cache(common: &Common) -> Option<Cache> {
    common.cache_dir.clone().map(Cache::new).or_else(defaults::cache)
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    /// A write past `ulimit -f` then fails like any other, instead of killing the process.
    pub(super) fn survive_the_file_size_limit() {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }

    /// Left to itself, glibc keeps freed blocks of up to 32 MiB, in a heap for each thread. That would
    /// break a cap that gives each thread only a small `share` of bytes.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub(super) fn keep_no_free_blocks(share: usize) {
        let given_back = (share / 256).max(64 << 10);
        let settings = [
            (given_back < 32 << 20).then_some((libc::M_MMAP_THRESHOLD, given_back as i32)),
            (share <= 64 << 20).then_some((libc::M_ARENA_MAX, 1)),
        ];
        for (setting, value) in settings.into_iter().flatten() {
            // SAFETY: this only tunes the allocator, and no other thread has started.
            unsafe { libc::mallopt(setting, value) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_in_order_and_within_any_cap_that_can_hold() {
        for (mebibytes, threads) in itertools::iproduct!([1, 8, 16, 32, 1 << 20], [1, 2, 4]) {
            let Cap { budget, soft, hard, .. } = cap(mebibytes << 20, threads);
            assert!(0 < budget && budget < soft && soft < hard);
            assert!(mebibytes < 32 || hard + UNCOUNTED <= mebibytes << 20);
        }
    }
}
