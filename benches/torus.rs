//! The torus contest on seeded half-black boards. The judge sees every answer, outside the timing.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use orbitry_engine::Control;
use orbitry_plugins::{ContestOptions, Registry, Source};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

/// A side, the boards of that side, and the most moves that an answer may have.
const CASES: [(usize, u64, usize); 3] = [(4, 20, 6), (10, 20, 20), (100, 1, 7797)];

fn half_black(side: usize, seed: u64) -> Source {
    let black = side * side / 2;
    let mut cells: Vec<_> = (0..side * side).map(|at| if at < black { "x" } else { "o" }).collect();
    cells.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    let rows: Vec<String> = cells.chunks(side).map(<[_]>::concat).collect();
    Source::new("board", format!("{side}\n{}", rows.join("\n")))
}

fn main() {
    let registry = Registry::builtin();
    let contest = registry.contest("torus").unwrap();
    let options = ContestOptions::default();
    let control = Control::default();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("torus");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    for (side, count, most) in CASES {
        let mut boards = (0..count).map(|seed| half_black(side, seed)).cycle();
        let mut solve_next = || -> Duration {
            let board = boards.next().unwrap();
            let mut answer = Vec::new();
            let started = Instant::now();
            contest.solve(&board, &options, &control, &mut answer).unwrap();
            let time = started.elapsed();
            let answer = Source::new("answer", answer);
            contest.check(&board, &answer).unwrap();
            let moves = answer.lines().count() - 1;
            assert!(moves <= most, "{moves} moves for side {side}");
            time
        };
        group.bench_function(format!("{side}x{side}"), |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| solve_next()).sum());
        });
    }
    group.finish();
    criterion.final_summary();
}
