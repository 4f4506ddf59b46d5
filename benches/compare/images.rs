//! Canonical images of sets of cells, against GAP's packages GRAPE and images.
//!
//! Only the peer's calls are timed. Ours is a whole process on one thread, which reads the group
//! from a TOML file and the sets as text.

use itertools::Itertools;
use orbitry::engine::group::Perm;
use rand::prelude::*;

use crate::{Bench, Measure, whole};

/// A group on the cells of a square, and sets of them as rows of ones and zeros.
struct Sets {
    generators: Vec<Perm>,
    cells: Vec<Vec<u8>>,
}

pub(crate) fn compare(bench: &Bench) {
    let rng = &mut StdRng::seed_from_u64(0);
    let name = "least images of 500 sets of 40 Sudoku cells";
    let lines = ["(1 2)", "(1 2 3)", "(1 4)(2 5)(3 6)", "(1 4 7)(2 5 8)(3 6 9)"];
    let mut generators = lines.map(|rows| on_rows(&rows.parse().unwrap(), 9)).to_vec();
    generators.push(transposition(9));
    let sets = Sets::new(generators, 40, 500, rng);
    let peer = || sets.gap(bench, "grape", "SmallestImageSet(g, s)");
    bench.row(name, ("GRAPE", peer), |_| sets.ours(bench, "least"));

    for (side, count) in [(20, 20), (40, 4)] {
        let name = format!("canonical images of {count} half-full {side} × {side} matrices");
        let rotation = Perm::new((1..side).chain([0])).unwrap();
        let flip = transposition(side);
        let rows = ["(1 2)".parse().unwrap(), rotation].map(|rows| on_rows(&rows, side));
        let columns = rows.clone().map(|element| flip.then(&element).then(&flip));
        let sets = Sets::new([rows, columns].concat(), side * side / 2, count, rng);
        // The forms differ, so only the numbers of classes can agree.
        let peer = || sets.gap(bench, "images", "CanonicalImage(g, s, OnSets)").map(classes);
        bench.row(&name, ("GAP images", peer), |_| classes(sets.ours(bench, "fast")));
    }
}

fn on_rows(rows: &Perm, side: usize) -> Perm {
    Perm::new((0..side * side).map(|cell| rows.image(cell / side) * side + cell % side)).unwrap()
}

fn transposition(side: usize) -> Perm {
    Perm::new((0..side * side).map(|cell| cell % side * side + cell / side)).unwrap()
}

fn classes(Measure { answer, seconds, megabytes }: Measure<Vec<Vec<usize>>>) -> Measure<usize> {
    Measure { answer: answer.iter().unique().count(), seconds, megabytes }
}

/// The least set has its members first, so they are the zeros. They count from 1.
fn members(cells: impl Iterator<Item = u8>) -> Vec<usize> {
    cells.positions(|cell| cell == 0).map(|cell| cell + 1).collect()
}

impl Sets {
    /// Each set comes twice, the second time in disguise.
    fn new(generators: Vec<Perm>, size: usize, count: usize, rng: &mut StdRng) -> Self {
        let mut set = (0..generators[0].degree()).map(|cell| u8::from(cell >= size)).collect_vec();
        let mut cells = Vec::new();
        while cells.len() < count {
            set.shuffle(rng);
            let word = (0..1000).filter_map(|_| generators.choose(rng));
            cells.extend([set.clone(), word.fold(set.clone(), |set, g| g.permute(&set))]);
        }
        Self { generators, cells }
    }

    fn ours(&self, bench: &Bench, form: &str) -> Measure<Vec<Vec<usize>>> {
        let moves = self.generators.iter().zip('A'..).map(|(g, name)| format!("{name} = \"{g}\""));
        let definition =
            format!("size = {}\n[moves]\n{}\n", self.cells[0].len(), moves.format("\n"));
        let sets = self.cells.iter().map(|set| set.iter().join(" ")).join("\n");
        let files = [bench.write("cells.toml", &definition), bench.write("sets.txt", &sets)];
        bench.ours(&format!("canon {} --form {form} --threads 1", files.join(" ")), |objects| {
            let forms = objects.iter().filter_map(|object| object["canonical"].as_str());
            forms
                .map(|form| members(form.split(' ').filter_map(|cell| cell.parse().ok())))
                .collect()
        })
    }

    /// Evaluates `call` with the group as `g` and each set as `s`.
    fn gap(&self, bench: &Bench, package: &str, call: &str) -> Option<Measure<Vec<Vec<usize>>>> {
        let generators =
            self.generators.iter().map(|g| g.to_string().replace(' ', ",")).join(",\n");
        let sets = self.cells.iter().map(|set| members(set.iter().copied())).collect_vec();
        let script = format!(
            "SetPrintFormattingStatus(\"*stdout*\", false); LoadPackage(\"{package}\", false);;
             g := Group({generators});; Size(g);; sets := {sets:?};;
             t := Runtime();; forms := List(sets, s -> {call});; Print(Runtime() - t, \"\\n\");
             Print(forms, \"\\n\"); QUIT;"
        );
        let output = whole(&format!("gap -q --quitonbreak {}", bench.write("images.g", &script)))?;
        let [milliseconds, forms] = output.lines.last_chunk()?;
        let seconds = milliseconds.text.parse::<f64>().ok()? / 1e3;
        let answer = serde_json::from_str(&forms.text).ok()?;
        Some(Measure { answer, seconds, megabytes: output.megabytes })
    }
}
