//! A crate outside the workspace, whose only dependency is `orbitry`, adds a puzzle.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

#[test]
#[ignore = "compiles the workspace again"]
fn another_crate_gets_the_whole_command_line_for_its_puzzle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!(
        "[package]\nname = 'cards'\nedition = '2024'\n\n\
         [dependencies]\norbitry.path = '{}'\n\n\
         [profile.dev]\ndebug = false\nincremental = false\n\n\
         [workspace]\n",
        root.display()
    );
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::create_dir(folder.path().join("src")).unwrap();
    for (from, to) in [("Cargo.lock", "Cargo.lock"), ("examples/new_puzzle.rs", "src/main.rs")] {
        fs::copy(root.join(from), folder.path().join(to)).unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outsider"));
    cargo.args(["run", "--offline", "--", "bfs", "shuffle:7", "--json"]);
    let output = cargo.current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // On an odd deck of n cards these moves make n times the order of 2 modulo n arrangements
    // (Golomb, "Permutations by cutting and shuffling", 1961).
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["total"], "21");
}
