//! Runs one search plain, by symmetry, and by symmetry and inversion, and shows what each saves.
//!
//! `cargo run --release --example symmetry_research -- [PUZZLE [DEPTH]]`

use std::error::Error;
use std::time::Instant;

use orbitry::engine::Control;
use orbitry::engine::search::{BfsOptions, Classes, Method, Reduction};
use orbitry::plugins::{Registry, Shape};

fn main() {
    if let Err(error) = compare(&std::env::args().skip(1).collect::<Vec<_>>()) {
        eprintln!("symmetry_research: {error}");
        std::process::exit(2);
    }
}

fn compare(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (name, depth) = match arguments {
        [] => ("cube:3", Some(6)),
        [name] => (name.as_str(), None),
        [name, depth] => (name.as_str(), Some(depth.parse()?)),
        _ => return Err("expected a puzzle and a depth".into()),
    };
    let puzzle = Registry::builtin().open(name, &Shape::default())?;
    let control = Control::default();
    let info = puzzle.info(&control)?;
    let symmetries = info.symmetries.map_or("the plugin's".to_owned(), |order| order.to_string());
    println!("{name}, with {symmetries} symmetries");
    println!("{:12} {:>16} {:>14} {:>9}", "", "states", "stored", "seconds");

    let mut runs = vec![("plain", None), ("symmetry", Some(Classes::Symmetry))];
    runs.extend((info.inversion == Some(true)).then_some(("inversion", Some(Classes::Inverse))));
    let mut plain = None;
    for (label, classes) in runs {
        // One method for all three, so that only the reduction differs.
        let mut options = BfsOptions::default();
        (options.depth, options.classes, options.method) = (depth, classes, Some(Method::Frontier));
        options.symmetry = classes.map_or(Reduction::Off, |_| Reduction::Auto);
        let began = Instant::now();
        let growth = puzzle.bfs(&options, &control)?;
        let stored = growth.stored.iter().sum::<u64>();
        let seconds = began.elapsed().as_secs_f64();
        println!("{label:12} {:>16} {stored:>14} {seconds:>9.3}", growth.total());
        assert_eq!(plain.get_or_insert_with(|| growth.layers.clone()), &growth.layers);
    }
    Ok(())
}
