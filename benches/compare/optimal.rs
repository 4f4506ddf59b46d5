//! Optimal solutions, against twsearch, with a gigabyte each.

use itertools::Itertools;
use orbitry::engine::{Action, Move};
use orbitry::plugins::{Registry, Shape};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use crate::{Bench, Measure, quoted, whole};

/// The length of each solution.
type Lengths = Vec<u64>;

/// Samples, each with the length and the number of scrambles that take twsearch 10 to 60 s.
const SAMPLES: [(&str, usize, usize); 5] =
    [("megaminx", 9, 60), ("FTO", 13, 6), ("4x4x4", 9, 120), ("lo55", 10, 10), ("topspin", 22, 24)];

pub(crate) fn compare(bench: &Bench) {
    let plain = bench.sample("3x3x3.tws");
    let rotations = bench.sample("3x3x3-rotations.tws");
    let Some(cubes) = scrambles(bench, "3x3x3", 15, 5) else { return };
    let at_depth = |depth| format!("--startprunedepth {depth} --fillpref 0 {rotations} {cubes}");
    let name = "optimal: five 15-move cubes from a cold start";
    let theirs = || Some(twsearch(&at_depth(8))?.1);
    bench.row(name, ("twsearch, depth-8 table", theirs), |_| ours(bench, &plain, &cubes, "cold"));

    let [building, solving] =
        ["optimal: building the cube's table", "optimal: five 15-move cubes with it"];
    if bench.wants(building) || bench.wants(solving) {
        let peer = "twsearch, depth-9 table";
        let run = twsearch(&at_depth(9));
        let built = run.as_ref().map(|(seconds, all)| Measure {
            answer: (),
            seconds: *seconds,
            megabytes: all.megabytes,
        });
        let arguments = format!("tables {plain} {}", limits(bench, "warm"));
        bench.print(building, peer, built, |()| bench.ours(&arguments, |_| ()));
        let solved = run.map(|(table, all)| Measure { seconds: all.seconds - table, ..all });
        bench.print(solving, peer, solved, |_| ours(bench, &plain, &cubes, "warm"));
    }

    for (sample, length, count) in SAMPLES {
        let Some(scrambles) = scrambles(bench, sample, length, count) else { continue };
        let file = bench.sample(&format!("{sample}.tws"));
        let name = format!("optimal: {count} scrambles of {sample}, {length} moves");
        let theirs = || Some(twsearch(&format!("{file} {scrambles}"))?.1);
        bench.row(&name, ("twsearch", theirs), |_| ours(bench, &file, &scrambles, sample));
    }
}

/// A file of seeded scrambles, in which each move fails to commute with the one before.
fn scrambles(bench: &Bench, sample: &str, length: usize, count: usize) -> Option<String> {
    let path = bench.folder.join(format!("{sample}.tws"));
    let opened = Registry::builtin().open(path.to_str()?, &Shape::default()).ok()?;
    let puzzle = opened.puzzle()?;
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let after = |word: [Move; 2]| puzzle.replay(&puzzle.goal(), &word);
    let scramble = |n| {
        let moves = std::iter::repeat_with(|| puzzle.moves().searched().choose(rng).copied());
        let word = moves.flatten().dedup_by(|&a, &b| after([a, b]) == after([b, a])).take(length);
        format!("ScrambleAlg s{n}\n{}\nEnd\n", puzzle.moves().write(&word.collect_vec()))
    };
    Some(bench.write(&format!("{sample}.scr"), &(0..count).map(scramble).join("")))
}

fn limits(bench: &Bench, cache: &str) -> String {
    format!("--memory 1G --cache-dir {}", quoted(bench.scratch.path().join(cache)))
}

fn ours(bench: &Bench, file: &str, scrambles: &str, cache: &str) -> Measure<Lengths> {
    let arguments =
        format!("solve {file} --scrambles {scrambles} --optimal {}", limits(bench, cache));
    bench.ours(&arguments, |answers| answers.iter().filter_map(|a| a["length"].as_u64()).collect())
}

/// The seconds before its first search, and the whole run.
fn twsearch(arguments: &str) -> Option<(f64, Measure<Lengths>)> {
    let output = whole(&format!("twsearch -t 2 -M 1024 --nowrite {arguments}"))?;
    let ready = output.lines.iter().find(|line| line.text.contains("Solving"))?.seconds;
    let lengths = output.lines.iter().filter_map(|line| {
        let found = line.text.split_once("Found ")?.1;
        found.split(' ').skip_while(|word| *word != "depth").nth(1)?.parse().ok()
    });
    Some((
        ready,
        Measure { answer: lengths.collect(), seconds: output.seconds, megabytes: output.megabytes },
    ))
}
