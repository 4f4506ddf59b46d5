//! Runs Orbitry and its peers in turn, compares their answers, and prints the ratios of their times.
//!
//! `cargo bench --bench compare -- FOLDER [WORD...]`
//!
//! FOLDER holds twsearch's sample definitions, the Sudoku lists `17-clue.txt` and `top1465.txt`, and
//! `cube-scrambles-17.txt` and `-18.txt`. With WORDs, only the rows whose names hold one are run. The
//! peers are looked for on PATH: `twsearch`, `gap`, `patminlex`, `vc-optimal`, `nauty-geng`, a `python3`
//! that has CayleyPy and OR-Tools, and a `java` with min2phase and TPR on its CLASSPATH.

mod growth;
mod images;
mod optimal;
mod order;
mod problems;
mod process;
mod specialists;
mod sudoku;

use std::fmt::Debug;
use std::path::PathBuf;

use serde_json::Value;

use crate::process::Output;

/// No run is waited for longer than this.
const PATIENCE: f64 = 600.0;

struct Bench {
    folder: PathBuf,
    filters: Vec<String>,
    scratch: tempfile::TempDir,
}

/// What one program answered, and at what cost.
struct Measure<T> {
    answer: T,
    seconds: f64,
    megabytes: Option<u64>,
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|word| name.contains(word))
    }

    /// The path of a sample, quoted for a command line.
    fn sample(&self, file: &str) -> String {
        quoted(self.folder.join(file))
    }

    /// The same for a file that is written now.
    fn write(&self, file: &str, text: &str) -> String {
        let path = self.scratch.path().join(file);
        std::fs::write(&path, text).expect("the scratch folder can be written");
        quoted(path)
    }

    /// Runs one of our commands on two threads, unless it says otherwise.
    fn ours<T>(&self, arguments: &str, answer: impl Fn(&[Value]) -> T) -> Measure<T> {
        let threads = if arguments.contains("--threads") { "" } else { "--threads 2" };
        let line = format!(
            "{} {arguments} {threads} --json",
            quoted(env!("CARGO_BIN_EXE_orbitry").into())
        );
        let Output { lines, seconds, megabytes } = whole(&line).expect("the program was built");
        let objects: Vec<Value> = lines.iter().filter_map(|l| l.text.parse().ok()).collect();
        assert!(!objects.is_empty(), "no answer from {line}");
        Measure { answer: answer(&objects), seconds, megabytes }
    }

    /// Prints a row of the table, if it is wanted. `ours` is told what the peer answered.
    fn row<T: PartialEq + Debug>(
        &self,
        name: &str,
        (peer, theirs): (&str, impl FnOnce() -> Option<Measure<T>>),
        ours: impl FnOnce(&T) -> Measure<T>,
    ) {
        if self.wants(name) {
            self.print(name, peer, theirs(), ours);
        }
    }

    fn print<T: PartialEq + Debug>(
        &self,
        name: &str,
        peer: &str,
        theirs: Option<Measure<T>>,
        ours: impl FnOnce(&T) -> Measure<T>,
    ) {
        let Some(theirs) = theirs else {
            return println!("| {name} | {peer} is missing, or gave no answer in time | | | |");
        };
        let ours = ours(&theirs.answer);
        assert_eq!(ours.answer, theirs.answer, "{name}: the answers differ");
        let cost = |Measure { seconds, megabytes, .. }: &Measure<T>| {
            let memory = megabytes.map_or(String::new(), |size| format!(", {size} MiB"));
            format!("{seconds:.*} s{memory}", if *seconds < 1.0 { 3 } else { 1 })
        };
        let ratio = theirs.seconds / ours.seconds;
        println!("| {name} | {peer} | {} | {} | {ratio:.1}× |", cost(&theirs), cost(&ours));
    }
}

fn quoted(path: PathBuf) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path has no zero byte").into_owned()
}

fn words(line: &str) -> Vec<String> {
    shlex::split(line).expect("the command line is well quoted")
}

/// Runs a command line to its end.
fn whole(line: &str) -> Option<Output> {
    process::run(&words(line), PATIENCE, |_| false)
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|word| !word.starts_with("--"));
    let Some(folder) = arguments.next() else {
        return println!("Give the folder of twsearch's sample definitions.");
    };
    let scratch = tempfile::tempdir().expect("a scratch folder can be made");
    let bench = Bench { folder: folder.into(), filters: arguments.collect(), scratch };
    println!("| Work | Peer | Peer's cost | Ours | Ratio |\n|---|---|---|---|---|");
    order::compare(&bench);
    growth::compare(&bench);
    optimal::compare(&bench);
    specialists::compare(&bench);
    sudoku::compare(&bench);
    images::compare(&bench);
    problems::compare(&bench);
}
