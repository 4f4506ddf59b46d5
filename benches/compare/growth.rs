//! Breadth-first search, against twsearch and CayleyPy.

use itertools::Itertools;
use orbitry::engine::Action;
use orbitry::engine::puzzle::Puzzle;
use orbitry::plugins::{Registry, Shape};

use crate::process::{self, Line};
use crate::{Bench, Measure, PATIENCE, whole, words};

type Layers = Vec<u64>;

const CAYLEYPY: &str = "import time, torch
from cayleypy import CayleyGraph, PermutationGroups
torch.set_num_threads(1)
graph = CayleyGraph(PermutationGroups.pancake(10), device='cpu')
began = time.time()
layers = graph.bfs().layer_sizes
print(time.time() - began, *layers)";

pub(crate) fn compare(bench: &Bench) {
    let cube = bench.sample("3x3x3.tws");
    let rotations = bench.sample("3x3x3-rotations.tws");
    let against = |name: &str, theirs: &str, depth: usize, options: &str| {
        let peer = || twsearch(theirs, PATIENCE, |_, reached| reached == depth);
        bench.row(name, ("twsearch", peer), |_| ours(bench, &format!("{cube} {options}")));
    };
    let corners = format!("--noedges {cube}");
    against("bfs of the 3x3x3's corners", &corners, 11, "--only corner");
    against("bfs of the corners, no symmetry", &corners, 11, "--only corner --symmetry off");
    let stock = Registry::builtin().open(&words(&cube)[0], &Shape::default());
    if let Some(stock) = stock.iter().find_map(|opened| opened.puzzle()) {
        let cut = bench.write("ur.tws", &cut_down(stock, &["U", "R"]));
        against("bfs of ⟨U,R⟩; the peer gets only the moving pieces", &cut, 20, "--moves U,R");
    }
    against(
        "bfs of the 3x3x3 to depth 7; the peer is given rotations",
        &format!("-F {rotations}"),
        7,
        "--depth 7",
    );
    against(
        "bfs of the 3x3x3 to depth 7, no symmetry",
        &format!("-F {cube}"),
        7,
        "--depth 7 --symmetry off",
    );
    bench.row("bfs of pancake:10, one thread", ("CayleyPy", || cayleypy(bench)), |_| {
        ours(bench, "pancake:10 --threads 1")
    });

    let files = std::fs::read_dir(&bench.folder).expect("the folder can be read").flatten();
    let files = files.map(|entry| entry.file_name().to_string_lossy().into_owned());
    for file in files.filter(|file| file.ends_with(".tws")).sorted() {
        // The first depth that takes the peer a second, or the last that it finishes in ten.
        let peer =
            || twsearch(&bench.sample(&file), 10.0, |line, depth| depth > 1 && line.seconds >= 1.0);
        bench.row(&format!("sample {file}"), ("twsearch", peer), |layers| {
            ours(bench, &format!("{} --depth {}", bench.sample(&file), layers.len() - 1))
        });
    }
}

fn ours(bench: &Bench, arguments: &str) -> Measure<Layers> {
    bench.ours(&format!("bfs {arguments}"), |report| {
        let layers = report[0]["layers"].as_array().into_iter().flatten();
        layers.filter_map(|count| count.as_str()?.parse().ok()).collect()
    })
}

/// The depth and the plain states that a line of twsearch reports.
fn layer(line: &Line) -> Option<(usize, u64)> {
    let after = |key| line.text.split(' ').skip_while(|word| *word != key).nth(1);
    let states = after("scnt").or(after("cnt"))?.parse().ok().filter(|&states| states > 0)?;
    Some((after("Dist")?.parse().ok()?, states))
}

/// It has no depth limit, so it is stopped at the line of the last layer that is wanted.
fn twsearch(
    arguments: &str,
    patience: f64,
    last: impl Fn(&Line, usize) -> bool,
) -> Option<Measure<Layers>> {
    let command = words(&format!("twsearch -g -t 2 --nowrite -M 4000 {arguments}"));
    let output =
        process::run(&command, patience, |line| layer(line).is_some_and(|l| last(line, l.0)))?;
    let seconds = output.lines.iter().rfind(|line| layer(line).is_some())?.seconds;
    let answer = output.lines.iter().filter_map(layer).map(|(_, states)| states).collect();
    Some(Measure { answer, seconds, megabytes: output.megabytes })
}

/// Only the call is timed, and not Python's start.
fn cayleypy(bench: &Bench) -> Option<Measure<Layers>> {
    let output = whole(&format!("python3 {}", bench.write("pancake.py", CAYLEYPY)))?;
    let mut numbers = output.lines.last()?.text.split(' ');
    let seconds = numbers.next()?.parse().ok()?;
    let answer = numbers.map(|count| count.parse().ok()).collect::<Option<_>>()?;
    Some(Measure { answer, seconds, megabytes: output.megabytes })
}

/// A definition for twsearch of some moves, with only the pieces that they move.
fn cut_down(puzzle: &Puzzle, names: &[&str]) -> String {
    let moves = puzzle.moves().generators().iter().map(|g| g.name()).zip(puzzle.motions());
    let moves = moves.filter(|(name, _)| names.contains(name)).collect_vec();
    let moved = moves
        .iter()
        .flat_map(|(_, m)| m.cycles().iter().flatten().copied())
        .sorted()
        .dedup()
        .collect_vec();
    let mut sets = String::new();
    let mut blocks = vec![String::new(); moves.len()];
    let mut first = 0;
    for set in puzzle.sets() {
        let slots = moved
            .iter()
            .copied()
            .filter(|slot| (first..first + set.size()).contains(slot))
            .collect_vec();
        // Twists that stay zero are left out too.
        let twisted = moves.iter().any(|(_, m)| m.twists().any(|(slot, _)| slots.contains(&slot)));
        sets += &format!(
            "Set {} {} {}\n",
            set.name(),
            slots.len(),
            if twisted { set.twists() } else { 1 }
        );
        for ((_, motion), block) in moves.iter().zip(&mut blocks) {
            let back = motion.cycles().to_perm(0).inverse();
            let sources =
                slots.iter().filter_map(|&slot| slots.binary_search(&back.image(slot)).ok());
            let gains =
                slots.iter().map(|&slot| motion.twists().find(|t| t.0 == slot).map_or(0, |t| t.1));
            *block += &format!("{}\n{}\n{}\n", set.name(), sources.format(" "), gains.format(" "));
        }
        first += set.size();
    }
    let blocks = moves
        .iter()
        .zip(blocks)
        .map(|((name, _), block)| format!("MoveTransformation {name}\n{block}End\n"));
    format!("Name cut\n{sets}Solved\nEnd\n{}", blocks.format(""))
}
