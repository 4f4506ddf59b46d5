//! Runs what the README and the manual show, each page in a folder of its own.
//!
//! | Block | Test |
//! |---|---|
//! | `sh` | the commands succeed |
//! | `console` | each `$ ` command prints the lines below it; `$ cat FILE` makes a file that is missing |
//! | `toml` | it is a definition, and is saved under the name in its first comment |
//! | `rust` | it is a doctest of the library |
//! | `pycon` | it is a doctest of the Python package |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The programs of this build stand in for the release ones. Tests, benches and installs are not
/// nested in a test.
const PRELUDE: &str = r#"
orbitry() { "$ORBITRY" "$@"; }
pip() { [ "$*" = 'install ./python' ]; }
cargo() {
  case "$*" in
    'run --release -- '*) shift 3; orbitry "$@" ;;
    'run --release --example '*) shift 2; "$CARGO" run -q --manifest-path "$ROOT/Cargo.toml" "$@" ;;
    test | 'install --path .'* | 'bench --bench '*) ;;
    *) return 127 ;;
  esac
}
"#;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|e| e.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let paths = paths.chain([Path::new(ROOT).join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[track_caller]
fn shell(folder: &Path, script: &str) -> String {
    let mut sh = Command::new("sh");
    sh.args(["-ec", &format!("{PRELUDE}{script}")]).current_dir(folder).stdin(Stdio::null());
    sh.envs([("ORBITRY", env!("CARGO_BIN_EXE_orbitry")), ("CARGO", env!("CARGO")), ("ROOT", ROOT)]);
    let output = sh.env("XDG_CACHE_HOME", folder).env("XDG_DATA_HOME", folder).output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn check_block(folder: &Path, language: &str, block: &str) {
    match language {
        "sh" => drop(shell(folder, block)),
        "console" => {
            for exchange in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let file = command.strip_prefix("cat ").map(|name| folder.join(name));
                if let Some(file) = file.filter(|file| !file.exists()) {
                    fs::write(file, shown).unwrap();
                }
                assert_eq!(shell(folder, command).trim_end(), shown.trim_end(), "{command}");
            }
        }
        "toml" => {
            let name = block.lines().next().and_then(|line| line.strip_prefix("# "));
            let name = name.filter(|name| name.ends_with(".toml")).unwrap_or("puzzle.toml");
            fs::write(folder.join(name), block).unwrap();
            shell(folder, &format!("orbitry info {name}"));
        }
        _ => assert!(
            ["rust", "pycon", "text"].contains(&language),
            "no test for a block of `{language}`"
        ),
    }
}

#[test]
fn every_command_does_what_its_page_says() {
    for (_, text) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for fenced in text.split("\n```").skip(1).step_by(2) {
            let (language, block) = fenced.split_once('\n').unwrap();
            check_block(folder.path(), language, block);
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim().chars().filter(|&c| c.is_alphanumeric() || " -".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        for link in text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let headings = text.lines().filter(|line| line.starts_with('#'));
                let mut anchors = headings.map(|line| anchor(line.trim_start_matches('#')));
                assert!(anchors.contains(&heading.to_owned()), "{}: {link}", page.display());
            }
        }
    }
}

#[test]
fn every_command_is_in_the_manual_the_man_pages_and_the_completions() {
    let folder = tempfile::tempdir().unwrap();
    let [help, completions] = ["orbitry man pages; orbitry --help", "orbitry completions bash"]
        .map(|script| shell(folder.path(), script));
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/commands.md")).unwrap();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let listed =
        listed.take_while(|line| !line.contains(" help ")).filter(|line| !line.starts_with("   "));
    let commands = listed.filter_map(|line| line.split_whitespace().next()).collect_vec();
    assert!(commands.contains(&"bfs") && commands.contains(&"man"), "{help}");
    assert!(completions.contains("torus sudoku field"));
    for command in commands {
        assert!(manual.contains(&format!("\n| `{command}")), "{command}");
        assert!(completions.contains(&format!("orbitry,{command})")), "{command}");
        assert!(folder.path().join(format!("pages/orbitry-{command}.1")).exists(), "{command}");
    }
}
