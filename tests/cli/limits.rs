//! The limits hold where no search is running, and faults in the output lose nothing.

use std::process::{Command, Stdio};

use crate::run;

fn orbitry(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orbitry"));
    command.args(shlex::split(line).unwrap()).stderr(Stdio::null());
    command
}

#[test]
fn the_memory_cap_covers_opening_a_puzzle_and_reading_a_sequence() {
    run("apply cube:105 R --memory 16M").fails(3, "memory limit");
    run("apply cube:3 '(R U F2 D L)1900000' --memory 16M").fails(3, "memory limit");
}

#[test]
fn the_time_limit_covers_waiting_for_input() {
    let mut child = orbitry("info - --time 0").stdin(Stdio::piped()).spawn().unwrap();
    let _still_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_closed_pipe_keeps_the_status() {
    for (line, status) in [("equiv necklace:4 aabb abab", 1), ("equiv necklace:4 aabb abba", 0)] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(orbitry(line).stdout(writer).status().unwrap().code(), Some(status), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_picture() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("old.svg");
    std::fs::write(&picture, "<svg/>").unwrap();
    let limited = r#"ulimit -f 1 && exec "$0" bfs pancake:5 --plot "$1""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", limited, env!("CARGO_BIN_EXE_orbitry")]).arg(&picture);
    assert_eq!(shell.output().unwrap().status.code(), Some(4));
    assert_eq!(std::fs::read_to_string(picture).unwrap(), "<svg/>");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
