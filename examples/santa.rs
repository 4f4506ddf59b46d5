//! Prints a submission for the Kaggle Santa 2023 puzzles, a line as soon as each is solved.
//!
//! `santa DIR [--ids 0-29,150] [--effort SECONDS]` reads `puzzle_info.csv` and `puzzles.csv` from
//! `DIR`. The effort is for each hundred slots of a puzzle. The engine is told nothing but the moves.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{Write, stdout};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use csv::{ReaderBuilder, Trim};
use encoding_rs_io::DecodeReaderBytes;
use itertools::Itertools;
use orbitry::engine::group::Gather;
use orbitry::engine::puzzle::{Piece, Puzzle};
use orbitry::engine::search::{Short, SolveOptions};
use orbitry::engine::{Action, Control, Move};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, from_value};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Solves the Santa 2023 puzzles
#[derive(Parser)]
struct Args {
    /// The folder of puzzle_info.csv and puzzles.csv
    dir: PathBuf,
    /// Solve only these puzzles, as in 0-29,150
    #[arg(long, value_delimiter = ',', value_parser = range)]
    ids: Vec<RangeInclusive<usize>>,
    /// Time spent improving an answer, for each hundred slots of its puzzle
    #[arg(long, value_name = "SECONDS", default_value = "0.7", value_parser = seconds)]
    effort: Duration,
}

fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Ok(first.parse()?..=last.parse()?)
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// All that a solver is set up for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Setting {
    kind: String,
    goal: String,
    wildcards: usize,
}

/// A row of `puzzle_info.csv`. The moves are a Python dictionary.
#[derive(Deserialize)]
struct KindRow {
    puzzle_type: String,
    allowed_moves: String,
}

/// A row of `puzzles.csv`.
#[derive(Deserialize)]
struct TaskRow {
    id: usize,
    puzzle_type: String,
    solution_state: String,
    initial_state: String,
    num_wildcards: usize,
}

/// Reads each row of a table with `read`.
fn rows<Row: DeserializeOwned, T>(path: &Path, read: impl Fn(Row) -> Result<T>) -> Result<Vec<T>> {
    let table = || -> Result<Vec<T>> {
        let text = DecodeReaderBytes::new(File::open(path)?);
        let mut table = ReaderBuilder::new().trim(Trim::All).flexible(true).from_reader(text);
        let names = table.headers()?.iter().map(str::to_lowercase).collect();
        let rows = table.records().filter_ok(|row| !row.as_slice().is_empty());
        rows.map(|row| read(row?.deserialize(Some(&names))?)).collect()
    };
    table().map_err(|cause| format!("{}: {cause}", path.display()).into())
}

/// A kind of puzzle and its moves.
fn read_moves(row: KindRow) -> Result<(String, Vec<(String, Gather)>)> {
    let moves = || -> Result<_> {
        let lists: Map<_, _> = serde_json::from_str(&row.allowed_moves.replace('\'', "\""))?;
        let gather = |(name, list)| Ok((name, Gather::new(from_value::<Vec<_>>(list)?)?));
        lists.into_iter().map(gather).collect()
    };
    let moves = moves().map_err(|cause| format!("the moves of {}: {cause}", row.puzzle_type))?;
    Ok((row.puzzle_type, moves))
}

/// A setting, with the id and the start of a puzzle.
fn read_task(row: TaskRow) -> Result<(Setting, (usize, String))> {
    let setting =
        Setting { kind: row.puzzle_type, goal: row.solution_state, wildcards: row.num_wildcards };
    Ok((setting, (row.id, row.initial_state)))
}

fn write(puzzle: &Puzzle, m: Move) -> String {
    let name = puzzle.moves().generators()[m.generator as usize].name();
    if m.power < 0 { format!("-{name}") } else { name.to_owned() }
}

fn run(args: &Args) -> Result<()> {
    let kinds = HashMap::<_, _>::from_iter(rows(&args.dir.join("puzzle_info.csv"), read_moves)?);
    let mut tasks = rows(&args.dir.join("puzzles.csv"), read_task)?;
    tasks.retain(|(_, (id, _))| args.ids.is_empty() || args.ids.iter().any(|ids| ids.contains(id)));
    if tasks.is_empty() {
        return Err("no puzzle has one of these ids".into());
    }
    let settings = tasks.into_iter().into_group_map().into_iter();
    let control = Control::default().with_memory(4 << 30);
    writeln!(stdout(), "id,moves")?;
    for (setting, tasks) in settings.sorted_by_key(|(_, tasks)| tasks[0].0) {
        let Setting { kind, goal, wildcards } = setting;
        let moves = kinds.get(&kind).ok_or(format!("puzzle_info.csv does not define {kind}"))?;
        let goal = Piece::read_all(&goal, 0);
        let mut puzzle = Puzzle::builder().slots(goal.len()).goal(goal);
        for (name, gather) in moves {
            puzzle = puzzle.generator(name, gather.clone());
        }
        let puzzle = puzzle.build()?;
        let mut options = SolveOptions::default();
        options.effort = args.effort.saturating_mul(puzzle.size() as u32) / 100;
        options.wildcards = wildcards;
        let mut short = Short::new(&puzzle, &options, &control)?;
        for (id, start) in tasks {
            let failed = |cause: &dyn Error| format!("puzzle {id}: {cause}");
            let start = puzzle.read_state(&start).map_err(|cause| failed(&cause))?;
            let solution = short.solve(&start, &control).map_err(|cause| failed(&cause))?;
            let moves = solution.moves.iter().map(|&m| write(&puzzle, m)).join(".");
            writeln!(stdout(), "{id},{moves}")?;
            eprintln!("{id} {kind}: {} moves", solution.length);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    run(&Args::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
