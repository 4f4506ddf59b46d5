//! The command line, run as a user runs it.

mod abelian;
mod bfs;
mod browser;
mod canon;
mod catalogue;
mod cayleypy;
mod contest;
mod count;
mod everywhere;
mod formats;
mod gap;
mod groups;
mod limits;
#[cfg(unix)]
mod manual;
mod matrices;
mod optimal;
mod outsider;
mod pictures;
mod problems;
mod records;
mod resume;
mod rules;
mod shorten;
mod solve;
mod stickers;
mod symmetries;
mod workbench;

use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// What a run left behind.
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    /// The JSON objects of a run that ended with `status`.
    #[track_caller]
    fn objects(&self, status: i32) -> Vec<Value> {
        assert_eq!(self.status, status, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only JSON object of a run that succeeded.
    #[track_caller]
    fn object(&self) -> Value {
        let [only] = self.objects(0).try_into().unwrap();
        only
    }

    /// The output of a run that succeeded.
    #[track_caller]
    fn text(&self) -> &str {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out.trim_end()
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert_eq!(self.status, status, "{}", self.err);
        assert!(self.err.contains(message), "{message:?} is not in {:?}", self.err);
    }
}

/// Runs a command line, split as a shell would, with `input` on standard input.
fn piped(input: impl Into<Vec<u8>>, line: &str) -> Run {
    let words = shlex::split(line).unwrap();
    let output = {
        let mut command = cargo_bin_cmd!("orbitry");
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.args(words).write_stdin(input).output().unwrap()
    };
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn run(line: &str) -> Run {
    piped("", line)
}

/// A path as one word of a command line.
fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// Runs a command line that ends with an option which takes a file, and returns what that holds.
#[track_caller]
fn written(input: &str, line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture");
    piped(input, &format!("{line} {}", quoted(&path))).text();
    std::fs::read_to_string(path).unwrap()
}

/// A puzzle whose names are markup, quotes and escapes.
const AWKWARD: &str = r#"
name = "</script><script>document.body.remove()</script> & \" \u0001"
goal = '<script> " &lt \N'
[moves]
'<script>' = "(1 2)"
'"' = "(1 2 3 4)"
"#;

/// A list of counts, which JSON holds as strings.
fn counts(list: &Value) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|count| count.as_str().unwrap().parse().unwrap()).collect()
}
