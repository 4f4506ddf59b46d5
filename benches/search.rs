//! The searches, each checked against a published answer.

use criterion::Criterion;
use orbitry::engine::Control;
use orbitry::engine::search::BfsOptions;
use orbitry::plugins::{Registry, Shape};

/// A puzzle and its diameter: OEIS A058986, and A087725 for the sliding puzzle.
const DIAMETERS: [(&str, usize); 2] = [("pancake:10", 11), ("sliding:3x3", 31)];

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, diameter) in DIAMETERS {
        let puzzle = Registry::builtin().open(name, &Shape::default()).unwrap();
        criterion.bench_function(&format!("bfs {name}"), |bencher| {
            bencher.iter(|| {
                let growth = puzzle.bfs(&BfsOptions::default(), &Control::default()).unwrap();
                assert_eq!(growth.diameter(), Some(diameter));
            });
        });
    }
    criterion.final_summary();
}
