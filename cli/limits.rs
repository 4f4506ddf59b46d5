//! Turns `--threads`, `--memory` and `--time` into what the engine takes.

use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::System;

use crate::args::Common;
use crate::engine::Control;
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

/// Reads `512M`, `1.5G`, `2GiB` or a number of bytes. The units are powers of 1024.
pub(crate) fn parse_bytes(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(n, p)| n * 1024f64.powi(p as i32));
    match bytes {
        Some(bytes) if bytes >= f64::from(1 << 20) => Ok(bytes as usize),
        _ => Err("expected a size of at least 1M, such as 512M or 4G".to_owned()),
    }
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["1.5G", "1536m", "1536 MB", "1.5GiB", "1610612736"] {
            assert_eq!(parse_bytes(text), Ok(3 << 29), "{text}");
        }
        for text in ["", "512", "-1G", "1X", "G", "nanG"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
