//! Placement problems: the definitions that have a `[problem]`.

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::{Pair, Rectangle, parse};
use crate::formats::{LineIndex, OnLine, expected};
use crate::placement::Problem;
use crate::{Instance, Result, Shape, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    problem: Written,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `board`")]
struct Written {
    board: Spanned<Rectangle>,
    #[serde(default)]
    steps: Vec<Offset>,
    #[serde(default)]
    rays: Vec<Offset>,
    #[serde(default)]
    wrap: bool,
    #[serde(default)]
    facing: bool,
    #[serde(default)]
    forbid: Vec<Spanned<Vec<usize>>>,
}

/// A pair with a complaint of its own, since `[1, 2]` for `[[1, 2]]` is an easy slip.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of offsets, each down and right, such as [[1, 2]]")]
enum Offset {
    Of(Pair<i32>),
}

pub(in crate::formats) fn open(source: &Source, shape: &Shape) -> Result<Box<dyn Instance>> {
    let lines = LineIndex::new(source);
    let line = |span: Range<usize>| lines.line(span.start);
    let File { problem: table } = parse(source, &lines, str::to_owned)?;
    let Rectangle::Of(Pair(rows, columns)) = *table.board.get_ref();
    Problem::check_size(rows, columns, table.wrap || !table.forbid.is_empty())
        .on(source, line(table.board.span()))?;

    let mut problem = Problem::new(rows, columns).wrap(table.wrap).facing(table.facing);
    for Offset::Of(Pair(down, right)) in table.steps {
        problem = problem.step(down, right);
    }
    for Offset::Of(Pair(down, right)) in table.rays {
        problem = problem.ray(down, right);
    }
    for set in &table.forbid {
        let cells = set.get_ref();
        let stray = cells.iter().find(|cell| !(1..=rows * columns).contains(cell));
        if stray.is_some() || cells.is_empty() {
            let found = stray.map(usize::to_string).unwrap_or_default();
            let wanted = format!("a cell from 1 to {}", rows * columns);
            return Err(expected(wanted, &found)).on(source, line(set.span()));
        }
        problem =
            problem.forbid(cells.iter().map(|cell| ((cell - 1) / columns, (cell - 1) % columns)));
    }
    shape.placement(problem)
}
