//! Runs a program, and notes when each line of its output came and how much memory it took.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub(crate) struct Line {
    pub(crate) text: String,
    /// Since the program was started.
    pub(crate) seconds: f64,
}

pub(crate) struct Output {
    pub(crate) lines: Vec<Line>,
    pub(crate) seconds: f64,
    /// The peak of resident memory that was seen, where the system tells it.
    pub(crate) megabytes: Option<u64>,
}

/// Runs `words` until it ends, or prints a line that is `enough`, or has had `patience` seconds.
/// Returns `None` if there is no such program.
pub(crate) fn run(
    words: &[String],
    patience: f64,
    enough: impl Fn(&Line) -> bool,
) -> Option<Output> {
    let began = Instant::now();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let (printed, (sender, receiver)) = (BufReader::new(child.stdout.take()?), mpsc::channel());
    std::thread::spawn(move || {
        let stamp = |text| Line { text, seconds: began.elapsed().as_secs_f64() };
        printed.lines().map_while(Result::ok).try_for_each(|text| sender.send(stamp(text)))
    });
    let mut lines = Vec::new();
    let mut megabytes = None;
    while began.elapsed().as_secs_f64() < patience && !lines.last().is_some_and(&enough) {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(line) => lines.push(line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        megabytes = megabytes.max(peak(child.id()));
    }
    let seconds = began.elapsed().as_secs_f64();
    child.kill().and_then(|()| child.wait()).expect("our own child can be ended");
    Some(Output { lines, seconds, megabytes })
}

fn peak(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? / 1024)
}
