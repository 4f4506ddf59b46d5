//! Solutions of cubes, against the programs that were written for one size of cube.
//!
//! The Java peers are found by CLASSPATH. vcube is run in FOLDER, where it must have made its table.

use itertools::Itertools;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::{Bench, Measure, quoted, whole};

const FACES: [&str; 6] = ["U", "R", "F", "D", "L", "B"];
const WIDE: [&str; 9] = ["U", "R", "F", "D", "L", "B", "Uw", "Rw", "Fw"];
/// The random moves that make a state pass for random.
const MIXING: usize = 200;

pub(crate) fn compare(bench: &Bench) {
    optimal(bench);
    two_phase(bench);
    random_state_scrambles(bench);
    reduction(bench);
}

fn optimal(bench: &Bench) {
    let name = "specialist: optimal cubes of 17 and 18 moves, one thread";
    let read = |file| std::fs::read_to_string(bench.folder.join(file)).unwrap_or_default();
    let [seventeen, eighteen] = ["cube-scrambles-17.txt", "cube-scrambles-18.txt"].map(read);
    let scrambles =
        bench.write("deep.txt", &seventeen.lines().chain(eighteen.lines().take(8)).join("\n"));
    let vcube = || {
        // It finds its table beside the path that it was called by.
        let script = format!("\"$(command -v vc-optimal)\" -c 112 -w 1 --ordered < {scrambles}");
        let output = whole(&format!("sh -c {}", quoted(script.into())))?;
        let lengths =
            output.lines.iter().filter_map(|line| line.text.split(' ').nth(2)?.parse().ok());
        let answer: Vec<u64> = lengths.collect();
        (!answer.is_empty()).then_some(Measure { answer, seconds: output.seconds, megabytes: None })
    };
    bench.row(name, ("vcube", vcube), |_| {
        let puzzle = format!("{} --memory 2700M {}", bench.sample("3x3x3.tws"), cache(bench));
        bench.ours(&format!("tables {puzzle}"), |_| ());
        bench
            .ours(&format!("solve {puzzle} --scrambles {scrambles} --optimal --threads 1"), lengths)
    });
}

fn two_phase(bench: &Bench) {
    let name = "specialist: 3,000 random cubes in at most 20 moves, one thread";
    let scrambles = scrambles(bench, &FACES, 3000);
    bench.row(name, ("min2phase", || min2phase(bench, &scrambles, 20)), |_| {
        let solve = format!(
            "solve {} --scrambles {scrambles} --target 20 {}",
            bench.sample("3x3x3.tws"),
            cache(bench)
        );
        bench.ours(&solve, |_| ());
        bench.ours(&format!("{solve} --threads 1"), |answers| within(20, &lengths(answers)))
    });
}

fn random_state_scrambles(bench: &Bench) {
    let name = "specialist: 1,000 random-state scrambles of at most 21 moves, one thread";
    bench.row(
        name,
        ("min2phase", || min2phase(bench, &scrambles(bench, &FACES, 1000), 21)),
        |_| {
            let scramble = format!("scramble cube:3 --as-moves -n 1000 {}", cache(bench));
            bench.ours(&scramble, |_| ());
            bench.ours(&format!("{scramble} --threads 1"), |answers| within(21, &lengths(answers)))
        },
    );
}

/// How many of some scrambles min2phase solves in at `most` so many moves.
fn min2phase(bench: &Bench, scrambles: &str, most: u64) -> Option<Measure<usize>> {
    let state = "cs.min2phase.Tools.fromScramble(line)";
    let call = format!("new cs.min2phase.Search().solution({state}, {most}, 100000000, 0, 0)");
    let Measure { answer, seconds, megabytes } = java(bench, &call, scrambles)?;
    Some(Measure { answer: within(most, &answer), seconds, megabytes })
}

fn within(most: u64, lengths: &[u64]) -> usize {
    lengths.iter().filter(|&&length| length <= most).count()
}

/// Here the lengths are compared, and the times are only told.
fn reduction(bench: &Bench) {
    let name = "specialist: 20 random 4x4x4s, in outer and wide turns";
    if !bench.wants(name) {
        return;
    }
    let scrambles = scrambles(bench, &WIDE, 20);
    let call = "new cs.threephase.Search() {{ with_rotation = false; }}.solve(line)";
    let Some(theirs) = java(bench, call, &scrambles) else {
        return println!("| {name} | TPR is missing, or gave no answer in time | | | |");
    };
    let solve =
        format!("solve cube:4 --moves {} --scrambles {scrambles} {}", WIDE.join(","), cache(bench));
    bench.ours(&format!("{solve} --target 100"), |_| ());
    let ours = bench.ours(&solve, lengths);
    let mean =
        |own: &Measure<Vec<u64>>| own.answer.iter().sum::<u64>() as f64 / own.answer.len() as f64;
    let cost = |own| format!("{:.1} moves, {:.1} s", mean(own), own.seconds);
    println!(
        "| {name} | TPR | {} | {} | {:.2}× |",
        cost(&theirs),
        cost(&ours),
        mean(&theirs) / mean(&ours)
    );
}

fn cache(bench: &Bench) -> String {
    format!("--cache-dir {}", quoted(bench.scratch.path().join("specialists")))
}

fn lengths(answers: &[Value]) -> Vec<u64> {
    answers.iter().filter_map(|answer| Some(answer["moves"].as_array()?.len() as u64)).collect()
}

/// A file of seeded scrambles.
fn scrambles(bench: &Bench, generators: &[&str], count: usize) -> String {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let moves = generators
        .iter()
        .cartesian_product(["", "2", "'"])
        .map(|(face, power)| format!("{face}{power}"));
    let moves = moves.collect_vec();
    let scramble = |_| (0..MIXING).filter_map(|_| moves.choose(rng)).join(" ");
    bench.write(&format!("random-{}.txt", generators.len()), &(0..count).map(scramble).join("\n"))
}

/// The lengths of the solutions that a Java `call` gives for each `line` of a file. Only the calls are
/// timed, after some to warm up.
fn java(bench: &Bench, call: &str, scrambles: &str) -> Option<Measure<Vec<u64>>> {
    let program = format!(
        "class Timing {{
            static int length(String line) {{ return {call}.trim().split(\" +\").length; }}
            public static void main(String[] files) throws Exception {{
                var lines = java.nio.file.Files.readAllLines(java.nio.file.Path.of(files[0]));
                lines.subList(0, lines.size() / 5).forEach(Timing::length);
                long began = System.nanoTime();
                lines.stream().map(Timing::length).toList().forEach(System.out::println);
                System.out.println(System.nanoTime() - began);
            }}
        }}"
    );
    let output = whole(&format!("java {} {scrambles}", bench.write("Timing.java", &program)))?;
    let mut answer: Vec<u64> =
        output.lines.iter().filter_map(|line| line.text.parse().ok()).collect();
    let seconds = answer.pop()? as f64 * 1e-9;
    Some(Measure { answer, seconds, megabytes: output.megabytes })
}
