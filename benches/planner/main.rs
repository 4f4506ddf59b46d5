//! Compares the planner's choice with every forced method and reduction, and calibrates its model.
//!
//! `cargo bench --bench planner -- [--cpu] [--each] [WORD...]`
//!
//! Words pick puzzles by name. `--cpu` reads the process's CPU time, for a machine that is busy.
//! `--each` lets the forced choices run longer, and prints each time beside the cost model's.

mod puzzles;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use cpu_time::ProcessTime;
use itertools::Itertools;
use orbitry_engine::search::{BfsOptions, Growth, Method, Reduction, bfs};
use orbitry_engine::{Control, Stop};

use self::puzzles::Case;

/// The default may take so many times as long as the best forced choice, and so many seconds more.
const FACTOR: f64 = 1.5;
const GRACE: f64 = 0.05;
/// The seconds that each forced choice gets with `--each`.
const PATIENCE: f64 = 1.0;
/// Several forced choices come to the same plan and the quickest counts, so the default gets as many.
const ROUNDS: usize = 3;
const MEMORY: usize = 2 << 30;

const METHODS: [Option<Method>; 4] =
    [None, Some(Method::Rows), Some(Method::Ranks), Some(Method::Frontier)];
const REDUCTIONS: [Reduction; 3] = [Reduction::Auto, Reduction::NoInverse, Reduction::Off];

struct Bench {
    by_cpu: bool,
    each: bool,
}

/// A search that finished.
struct Timed {
    growth: Growth,
    seconds: f64,
}

fn main() -> ExitCode {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    let bench = Bench { by_cpu: has("--cpu"), each: has("--each") };
    let picked = |case: &&Case| words.is_empty() || words.iter().any(|w| case.name.contains(w));

    println!("| Puzzle | States | Default | Seconds | Best forced | Seconds | Ratio |");
    println!("|---|---|---|---|---|---|---|");
    let ratios = puzzles::all().iter().filter(picked).map(|case| bench.compare(case)).collect_vec();
    let missed = ratios.iter().filter(|&&ratio| ratio > FACTOR).count();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!("\n{} puzzles, {missed} past {FACTOR}; the worst ratio is {worst:.2}", ratios.len());
    if missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Bench {
    /// Prints a row. Returns the default's time, less the grace, over that of the best choice.
    fn compare(&self, case: &Case) -> f64 {
        let rounds =
            (0..ROUNDS).filter_map(|_| self.time(case, None, Reduction::Auto, f64::INFINITY));
        let default = rounds.min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let default = default.expect("the default finishes");
        let mut best: Option<Timed> = None;
        for (method, reduction) in METHODS.into_iter().cartesian_product(REDUCTIONS).skip(1) {
            let to_beat = best.as_ref().unwrap_or(&default).seconds.min(default.seconds);
            let patience = if self.each { PATIENCE } else { to_beat };
            let Some(forced) = self.time(case, method, reduction, patience) else { continue };
            assert_eq!(forced.growth.layers, default.growth.layers, "{}", case.name);
            if best.as_ref().is_none_or(|best| forced.seconds < best.seconds) {
                best = Some(forced);
            }
        }
        let best = best.as_ref().filter(|best| best.seconds < default.seconds).unwrap_or(&default);
        let ratio = (default.seconds - GRACE).max(0.0) / best.seconds;
        let [default_cells, best_cells] =
            [&default, best].map(|own| format!("{} | {:.3}", way(&own.growth), own.seconds));
        let states = default.growth.total();
        println!("| {} | {states} | {default_cells} | {best_cells} | {ratio:.2} |", case.name);
        ratio
    }

    /// Searches, unless the choice does not apply or takes more than `patience` seconds.
    fn time(
        &self,
        case: &Case,
        method: Option<Method>,
        reduction: Reduction,
        patience: f64,
    ) -> Option<Timed> {
        let mut options = BfsOptions::default();
        options.method = method;
        options.symmetry = reduction;
        options.depth = case.depth;
        // A puzzle remembers its group, so each search gets one that does not.
        let puzzle = case.puzzle.clone();
        let clock = self.start_clock();
        let late = Arc::new(AtomicBool::new(false));
        let control = Control::default().with_memory(MEMORY).with_cancel(late.clone());
        let control = control.with_observer(move |_| late.store(clock() > patience, Relaxed));
        let growth = bfs(&puzzle, &options, &control).ok()?;
        let seconds = clock();
        matches!(growth.stop, None | Some(Stop::Depth)).then(|| {
            if self.each {
                let way = way(&growth);
                let expected = growth.plan.seconds;
                println!("    {method:?} {reduction:?}: {way}, {seconds:.3} for {expected:.3}");
            }
            Timed { growth, seconds }
        })
    }

    /// A clock that gives the seconds since now.
    fn start_clock(&self) -> impl Fn() -> f64 + Copy + use<> {
        let by_cpu = self.by_cpu;
        let wall = Instant::now();
        let cpu = ProcessTime::now();
        move || if by_cpu { cpu.elapsed() } else { wall.elapsed() }.as_secs_f64()
    }
}

/// The method, and the order of the group that it was reduced by.
fn way(growth: &Growth) -> String {
    let order = growth.plan.symmetries.clone().unwrap_or_default();
    let inversion = if growth.plan.inversion { " × 2" } else { "" };
    format!("{:?} / {order}{inversion}", growth.plan.method).to_lowercase()
}
