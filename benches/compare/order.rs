//! The order of a puzzle's group, against GAP.

use itertools::Itertools;
use orbitry::engine::Control;
use orbitry::plugins::{Registry, Shape};

use crate::{Bench, Measure, whole};

pub(crate) fn compare(bench: &Bench) {
    for puzzle in ["megaminx", "cube:5"] {
        bench.row(&format!("order of {puzzle}"), ("GAP", || gap(bench, puzzle)), |_| {
            bench.ours(&format!("info {puzzle}"), |info| {
                info[0]["group_order"].as_str().map(Into::into)
            })
        });
    }
}

/// Only the call is timed, and not GAP's start.
fn gap(bench: &Bench, puzzle: &str) -> Option<Measure<Option<String>>> {
    let opened = Registry::builtin().open(puzzle, &Shape::default()).ok()?;
    let group = opened.puzzle()?.group(&Control::default()).ok()?;
    let generators = group.generators().iter().map(|g| g.to_string().replace(' ', ",")).join(",\n");
    let script = format!(
        "SetPrintFormattingStatus(\"*stdout*\", false); g := Group({generators});;
         t := Runtime();; n := Size(g);; Print(Runtime() - t, \" \", n, \"\\n\"); QUIT;"
    );
    let output = whole(&format!("gap -q {}", bench.write("order.g", &script)))?;
    let (milliseconds, order) = output.lines.last()?.text.split_once(' ')?;
    let seconds = milliseconds.parse::<f64>().ok()? / 1e3;
    Some(Measure { answer: Some(order.to_owned()), seconds, megabytes: output.megabytes })
}
