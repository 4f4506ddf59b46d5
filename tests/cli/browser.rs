//! Steps through pages in headless Chromium, which is `chromium` on PATH or else `$CHROMIUM`.

use std::fs;
use std::process::Command;

use itertools::Itertools;
use orbitry::plugins::Registry;
use serde_json::Value;

use crate::{AWKWARD, piped, written};

/// Presses Next to the end and Back once, and leaves what it saw at each step in the page.
const DRIVER: &str = r##"<script type="module">
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const look = () => ({
  title: all("h1")[0].textContent,
  status: all("output")[0].textContent,
  arrows: all(".arrow").length,
  stickers: Object.fromEntries(all(".sticker").map((own) => [own.parentNode.dataset.cell, own.style.fill])),
  sliding: document.getAnimations().length,
  panels: all("figure").map((figure) => all("[data-cell]", figure)
    .sort((a, b) => a.dataset.cell - b.dataset.cell)
    .map((cell) => cell.textContent || (cell.firstChild.style.fill === "rgb(16, 19, 26)" ? "x" : "."))
    .join(" ")),
});
const seen = [look()];
for (const [next] = all("#next"); !next.disabled; seen.push(look())) next.click();
dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
const codes = [...JSON.stringify([...seen, look()])].map((c) => c.codePointAt(0));
document.documentElement.textContent = `SEEN ${codes.join(" ")} SEEN`;
</script>"##;

/// What the page shows at each step of the scene that `address` names.
fn steps(page: &str, address: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    fs::write(&path, page.replace("</body>", DRIVER)).unwrap();
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-quic", "--disable-sync"]);
    // As root, Chromium does not start with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = chromium.arg(format!("file://{}{address}", path.display())).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let codes = dom.split("SEEN").nth(1).unwrap().split_whitespace();
    let seen: String = codes.map(|code| char::from_u32(code.parse().unwrap()).unwrap()).collect();
    let mut seen: Vec<Value> = serde_json::from_str(&seen).unwrap();
    let back = seen.pop().unwrap();
    assert_eq!(back["panels"], seen[seen.len().saturating_sub(2)]["panels"]);
    seen
}

fn contest(problem: &str, address: &str) -> Vec<Value> {
    let sample = Registry::builtin().contest(problem).unwrap().sample();
    steps(&written(sample, &format!("contest {problem} --html")), address)
}

#[test]
#[ignore = "needs Chromium"]
fn the_torus_slides_until_black_comes_first() {
    let seen = contest("torus", "");
    assert_eq!(seen[0]["panels"][0], "x . x . x . . . x");
    assert_eq!(seen.last().unwrap()["panels"][0], "x x x x . . . . .");
    // The three tiles of a line, and the double of the one that goes over the edge.
    assert!(seen[1..].iter().all(|step| step["sliding"] == 4), "{seen:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_sudoku_turns_into_its_copy() {
    let seen = contest("sudoku", "#3.0");
    let is_copy = |step: &Value| step["panels"][0] == step["panels"][1];
    assert!(!is_copy(&seen[0]) && is_copy(seen.last().unwrap()));
}

#[test]
#[ignore = "needs Chromium"]
fn the_field_shows_its_fire_and_its_cover() {
    let seen = contest("field", "");
    let arrows = seen.iter().map(|step| step["arrows"].as_u64().unwrap()).collect_vec();
    assert_eq!(seen[0]["panels"][0], "↑ ↑ ↑ ↑ ← . . → ← . . → ↓ ↓ ↓ ↓");
    // The 12 cliques share out the 4 ways to face on 16 cells.
    assert_eq!((arrows[1], arrows[2..14].iter().sum(), arrows[14]), (12, 64, 64));
}

#[test]
#[ignore = "needs Chromium"]
fn each_step_of_a_solution_is_the_state_that_apply_gives() {
    let stack = ("", "pancake:6", "P3 P6 P2");
    for (input, puzzle, scramble) in [stack, (AWKWARD, "-", "<script> \\\" \\\"")] {
        let solve = format!("solve {puzzle} --scramble \"{scramble}\" --optimal --html");
        let seen = steps(&written(input, &solve), "");
        let mut word = scramble.to_owned();
        assert_eq!(seen.len(), 4);
        for step in &seen[1..] {
            let name = step["status"].as_str().unwrap().split_once(": ").unwrap().1;
            word += &format!(" {}", name.replace('"', "\\\""));
            assert_eq!(
                step["panels"][0],
                piped(input, &format!("apply {puzzle} \"{word}\"")).text()
            );
        }
        let title = seen[0]["title"].as_str().unwrap();
        assert!(title == puzzle || title.starts_with("</script><script>"), "{title}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_net_ends_in_the_same_colours_from_any_start() {
    let [near, far] = ["R", "R U F2"].map(|scramble| {
        steps(&written("", &format!("solve cube:2 --scramble '{scramble}' --optimal --html")), "")
    });
    assert_eq!(near[1]["stickers"], far[3]["stickers"]);
    assert_ne!(near[0]["stickers"], far[0]["stickers"]);
}
