use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand::prelude::*;
use tempfile::TempDir;

use crate::{counts, piped, quoted, run};

const BINARY: &str = env!("CARGO_BIN_EXE_orbitry");
/// CayleyPy 0.2.0 growth tables.
const PANCAKE_7: [u64; 9] = [1, 6, 30, 149, 543, 1357, 1903, 1016, 35];
const PANCAKE_9: [u64; 11] = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804];

fn search(method: &str, folder: &TempDir) -> String {
    let limits = "--symmetry off --memory 12M --threads 2 --json";
    format!("bfs pancake:9 --method {method} {limits} --work-dir {:?}", folder.path())
}

fn kill_at_random(launcher: &str, methods: &[&str], searches: usize) {
    let rng = &mut StdRng::seed_from_u64(8);
    for method in methods.iter().cycle().take(searches) {
        let command = |folder: &TempDir| {
            let words =
                shlex::split(&format!("{launcher} {BINARY:?} {}", search(method, folder))).unwrap();
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).stdin(Stdio::null());
            command
        };
        let layers = |folder| {
            let output = command(folder).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            counts(&serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["layers"])
        };
        let ([whole, killed], began) = ([(); 2].map(|()| TempDir::new().unwrap()), Instant::now());
        assert_eq!(layers(&whole), PANCAKE_9);
        let took = began.elapsed();
        for _ in 0..5 {
            let mut child =
                command(&killed).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(took.mul_f64(rng.random_range(0.05..0.5)));
            kill(&mut child, &killed);
        }
        assert_eq!(layers(&killed), PANCAKE_9);
    }
}

/// Kills a search, and waits until every process of it has let go of its folder.
fn kill(child: &mut std::process::Child, folder: &TempDir) {
    child.kill().and_then(|()| child.wait()).unwrap();
    for rank in fs::read_dir(folder).unwrap() {
        fs::File::open(rank.unwrap().path().join("lock"))
            .iter()
            .for_each(|lock| lock.lock().unwrap());
    }
}

#[test]
fn a_killed_search_goes_on() {
    kill_at_random("", &["frontier", "ranks", "rows"], 3);
}

#[test]
#[ignore = "kills 150 times"]
fn a_search_that_is_killed_many_times_goes_on() {
    kill_at_random("", &["frontier", "ranks", "rows"], 30);
}

#[test]
#[cfg(feature = "mpi")]
fn mpi_ranks_share_a_search_and_go_on_after_a_kill() {
    for ranks in [2, 3] {
        let launcher = format!("mpirun -hosts 127.0.0.1 -n {ranks}");
        kill_at_random(&launcher, &["frontier", "rows"], 2);
        let line =
            format!("{launcher} {BINARY:?} bfs cube:3 --depth 5 --classes --threads 1 --csv");
        let output = Command::new("sh").args(["-c", &line]).output().unwrap();
        // OEIS A080601 and A005452.
        assert!(
            String::from_utf8(output.stdout).unwrap().ends_with("4,43239,934\n5,574908,12077\n")
        );
    }
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
#[cfg(unix)]
fn a_full_disk_loses_only_the_layer_in_hand() {
    let folder = TempDir::new().unwrap();
    let line =
        format!("trap '' XFSZ; ulimit -f 64; exec {BINARY:?} {}", search("frontier", &folder));
    let full = Command::new("sh").args(["-c", &line]).output().unwrap();
    assert_eq!(full.status.code(), Some(4));
    assert!(
        fs::read_to_string(folder.path().join("manifest")).unwrap().contains("layer 2278 2278")
    );
    assert_eq!(counts(&run(&search("frontier", &folder)).object()["layers"]), PANCAKE_9);
}

#[test]
#[cfg(unix)]
fn rows_on_disk_go_on_after_a_failed_write() {
    let folder = TempDir::new().unwrap();
    let search = format!(
        "bfs pancake:11 --method rows --memory 16M --threads 2 --json --work-dir {:?}",
        folder.path()
    );
    run(&format!("{search} --depth 8")).object();
    let line = format!("trap '' XFSZ; ulimit -f 64; exec {BINARY:?} {search}");
    assert_eq!(Command::new("sh").args(["-c", &line]).output().unwrap().status.code(), Some(4));
    // CayleyPy 0.2.0 growth tables.
    assert_eq!(counts(&run(&search).object()["layers"])[11..], [9_123_648, 956_354, 6]);
}

#[test]
fn an_estimate_tells_what_a_search_needs_and_touches_no_folder() {
    let folder = TempDir::new().unwrap().path().join("new");
    let estimate =
        |options: &str| run(&format!("bfs pancake:12 --estimate --json {options}")).object();
    let bytes = |value: &serde_json::Value| value.as_str().unwrap().parse::<u64>().unwrap();
    let tight = estimate("--memory 40M");
    assert!(tight["fits"] == false && bytes(&tight["memory"]) > 479_001_600 / 4);
    let spilled = estimate(&format!("--memory 40M --work-dir {folder:?}"));
    assert!(spilled["fits"] == true && bytes(&spilled["memory"]) <= 40 << 20);
    assert!(bytes(&spilled["disk"]) > 479_001_600 / 4 && !folder.exists());
}

#[test]
fn a_search_that_cannot_fit_says_what_would_help() {
    run("bfs cube:3 --memory 16M").fails(3, "With --work-dir DIR");
}

/// Goes on from a copy of a stored checkpoint. Returns the layers, the new manifest, and whether the
/// stored states were found again.
fn resume_stored(name: &str, puzzle: &str) -> (Vec<u64>, String, bool) {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(Path::new("tests/stored").join(name)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let mut command = Command::new(BINARY);
    let output =
        command.args(["bfs", puzzle, "--json", "--work-dir"]).arg(folder.path()).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let manifest = fs::read_to_string(folder.path().join("manifest")).unwrap();
    (counts(&report["layers"]), manifest, warnings.contains("taken again"))
}

#[test]
fn checkpoints_of_the_first_format_go_on_in_the_second() {
    for (name, puzzle) in [
        ("frontier", "pancake:7"),
        ("ranks", "pancake:7"),
        ("rows", "pancake:7"),
        ("folded", "torus:3"),
    ] {
        let (layers, manifest, found_again) = resume_stored(name, puzzle);
        assert_eq!(layers, counts(&run(&format!("bfs {puzzle} --json")).object()["layers"]));
        assert!(puzzle != "pancake:7" || layers == PANCAKE_7);
        assert!(manifest.starts_with("orbitry search 2\n"));
        assert_eq!(found_again, name == "rows", "{name}");
    }
}

#[test]
fn rows_of_the_second_format_go_on_from_their_planes() {
    let (layers, _, found_again) = resume_stored("rows-2", "lrx:8");
    assert_eq!(layers, counts(&run("bfs lrx:8 --method frontier --json").object()["layers"]));
    assert!(!found_again);
}

#[test]
fn a_puzzle_with_states_of_its_own_goes_on_from_its_files() {
    let shears =
        "modulus = 7\nmoves.A.matrix = [[1, 1], [0, 1]]\nmoves.B.matrix = [[1, 0], [1, 1]]";
    for puzzle in ["sliding:2x3", "hanoi:5,4", "cube:2 --until U2,R2,F2 --moves U,R,F", "-"] {
        let folder = TempDir::new().unwrap();
        let search = format!("bfs {puzzle} --json --work-dir {}", quoted(folder.path()));
        piped(shears, &format!("{search} --depth 2")).text();
        let resumed = piped(shears, &format!("{search} --depth 5"));
        assert!(!resumed.err.contains("taken again"), "{puzzle}: {}", resumed.err);
        let afresh = piped(shears, &format!("bfs {puzzle} --json --depth 5"));
        assert_eq!(resumed.object()["layers"], afresh.object()["layers"]);
    }
}

#[test]
fn a_file_that_only_looks_like_a_layer_is_never_removed() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("1.layer");
    fs::write(&file, "mine").unwrap();
    for _ in 0..2 {
        run(&format!("bfs lrx:5 --work-dir {}", quoted(folder.path()))).fails(2, "holds 1.layer");
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}
