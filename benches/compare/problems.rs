//! Placement problems against OR-Tools CP-SAT, and lists of graphs against nauty's geng.

use itertools::Itertools;
use serde_json::json;

use crate::{Bench, Measure, quoted, whole};

/// Maximises under the quotas of a JSON file, and prints the optimum and the seconds of that call. With
/// its default workers, the peer does not prove the knights in minutes.
const CP_SAT: &str = "
import json, sys
from ortools.sat.python import cp_model
cells, quotas = json.load(open(sys.argv[1]))
model = cp_model.CpModel()
filled = [model.new_bool_var('') for _ in range(cells)]
for most, members in quotas:
    model.add(sum(filled[cell] for cell in members) <= most)
model.maximize(sum(filled))
solver = cp_model.CpSolver()
solver.parameters.num_workers = 2
solver.parameters.subsolvers.append('max_lp')
assert solver.solve(model) == cp_model.OPTIMAL
print(solver.objective_value, solver.wall_time, sep='\\n')
";

type Cell = (i32, i32);

/// A square board. Orbitry gets the `rules`, and the peer the groups of cells that hold at `most` so many.
struct Problem {
    name: &'static str,
    side: i32,
    rules: String,
    most: usize,
    groups: Vec<Vec<i32>>,
}

pub(crate) fn compare(bench: &Bench) {
    for problem in [knights(20), kings(20), torus_queens(10), no_three_in_line(10)] {
        let Problem { name, side, rules, .. } = &problem;
        let file = format!("[problem]\nboard = [{side}, {side}]\n{rules}\n");
        let name = format!("problem: {name} on {side} × {side}");
        bench.row(&name, ("CP-SAT", || cp_sat(bench, &problem)), |_| {
            let maximise = format!("maximise {}", bench.write("problem.toml", &file));
            bench.ours(&maximise, |best| best[0]["value"].as_f64())
        });
    }
    for vertices in [9, 10] {
        let name = format!("the graphs on {vertices} vertices, one thread");
        let orbitry = quoted(env!("CARGO_BIN_EXE_orbitry").into());
        let ours = format!("enumerate graph:{vertices} --colours 2 --form fast --graph6");
        bench.row(&name, ("geng", || lines(&format!("nauty-geng -q {vertices}"))), |_| {
            lines(&format!("{orbitry} {ours} --threads 1")).expect("there are graphs")
        });
    }
}

/// How many lines a command prints, if any.
fn lines(command: &str) -> Option<Measure<u64>> {
    let output = whole(&format!("sh -c {}", quoted(format!("{command} | wc -l").into())))?;
    let answer = output.lines.first()?.text.trim().parse().ok().filter(|&count| count > 0)?;
    Some(Measure { answer, seconds: output.seconds, megabytes: None })
}

fn cp_sat(bench: &Bench, problem: &Problem) -> Option<Measure<Option<f64>>> {
    let quotas = problem.groups.iter().map(|cells| (problem.most, cells)).collect_vec();
    let file = bench.write("quotas.json", &json!([problem.side.pow(2), quotas]).to_string());
    let output = whole(&format!("python3 {} {file}", bench.write("cp_sat.py", CP_SAT)))?;
    let numbers = output.lines.iter().filter_map(|line| line.text.parse().ok());
    let (optimum, seconds) = numbers.collect_tuple()?;
    Some(Measure { answer: Some(optimum), seconds, megabytes: output.megabytes })
}

fn cells(side: i32) -> impl Iterator<Item = Cell> + Clone {
    (0..side).cartesian_product(0..side)
}

/// The numbers of the cells that belong.
fn group(side: i32, belongs: impl Fn(Cell) -> bool) -> Vec<i32> {
    cells(side).filter(|&cell| belongs(cell)).map(|(row, column)| row * side + column).collect()
}

fn knights(side: i32) -> Problem {
    let pairs = cells(side).tuple_combinations::<(_, _)>();
    let leaps = pairs.filter(|(a, b)| ((a.0 - b.0) * (a.1 - b.1)).abs() == 2);
    let groups = leaps.map(|(a, b)| group(side, |cell| cell == a || cell == b)).collect();
    Problem { name: "knights", side, rules: "steps = [[1, 2]]".into(), most: 1, groups }
}

fn kings(side: i32) -> Problem {
    let square = |(top, left): Cell| {
        group(side, |(row, column)| [row - top, column - left].iter().all(|by| (0..2).contains(by)))
    };
    let groups = cells(side - 1).map(square).collect();
    Problem { name: "kings", side, rules: "steps = [[0, 1], [1, 1]]".into(), most: 1, groups }
}

fn torus_queens(side: i32) -> Problem {
    let lines = [(1, 0), (0, 1), (1, 1), (1, side - 1)].into_iter().cartesian_product(0..side);
    let line = |((a, b), sum)| group(side, |(row, column)| (a * row + b * column) % side == sum);
    let rules = "rays = [[0, 1], [1, 1]]\nwrap = true".into();
    Problem { name: "queens on a torus", side, rules, most: 1, groups: lines.map(line).collect() }
}

fn no_three_in_line(side: i32) -> Problem {
    let line = |(a, b): (Cell, Cell)| {
        group(side, |c| (b.0 - a.0) * (c.1 - a.1) == (b.1 - a.1) * (c.0 - a.0))
    };
    let lines = cells(side).tuple_combinations().map(line).filter(|line| line.len() > 2);
    let groups = lines.unique().collect_vec();
    let triples = groups.iter().flat_map(|line| line.iter().map(|cell| cell + 1).combinations(3));
    let rules = format!("forbid = {}", json!(triples.collect_vec()));
    Problem { name: "no three in a line", side, rules, most: 2, groups }
}
