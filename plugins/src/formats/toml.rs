//! Our own format.

use std::collections::BTreeMap;

use itertools::Itertools;
use orbitry_engine::group::{Cycles, Gather, Perm};
use orbitry_engine::puzzle::{Motion, Piece, Puzzle, PuzzleError};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::{Error, Result, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: Option<String>,
    size: Option<Spanned<usize>>,
    goal: Option<Spanned<String>>,
    metric: Option<Spanned<String>>,
    moves: BTreeMap<Spanned<String>, Value>,
}

pub(super) fn read(source: &Source) -> Result<Puzzle> {
    let line = |span: std::ops::Range<usize>| source.line_at(span.start);
    let file: File = toml::from_str(source.text())
        .map_err(|error| source.error(error.span().map_or(1, line), error.message()))?;
    let mut puzzle = Puzzle::builder();
    let mut highest = 0;
    for (name, value) in file.moves.iter().sorted_by_key(|(name, _)| name.span().start) {
        let motion = motion(value).map_err(|e| e.at(source.name(), Some(line(name.span()))))?;
        highest = highest.max(motion.degree());
        puzzle = puzzle.generator(name.get_ref(), motion);
    }
    let size = file.size.as_ref().map(|size| *size.get_ref());
    let goal =
        file.goal.as_ref().map(|goal| Piece::read_all(goal.get_ref(), size.unwrap_or(highest)));
    puzzle = puzzle.slots(size.or(goal.as_ref().map(Vec::len)).unwrap_or(highest));
    if let Some(goal) = goal {
        puzzle = puzzle.goal(goal);
    }
    if let Some(name) = file.name {
        puzzle = puzzle.name(name);
    }
    if let Some(metric) = file.metric {
        let known = metric.get_ref().parse().map_err(|e| source.error(line(metric.span()), e))?;
        puzzle = puzzle.metric(known);
    }
    puzzle.build().map_err(|error| {
        let span = match &error {
            PuzzleError::NoSuchSlot { name, .. } => {
                file.moves.keys().find(|own| own.get_ref() == name).map(Spanned::span)
            }
            PuzzleError::TooManySlots => file.size.map(|size| size.span()),
            PuzzleError::Moves(_) | PuzzleError::TooLarge => None,
            _ => file.goal.map(|goal| goal.span()),
        };
        Error::from(error).at(source.name(), span.map(line))
    })
}

fn motion(value: &Value) -> Result<Motion> {
    let list = |value: &Value| {
        let slots = value.clone().try_into::<Vec<usize>>();
        slots.map_err(|_| Error::input("expected a list of slots, counted from 0"))
    };
    let only_entry = value.as_table().and_then(|table| table.iter().exactly_one().ok());
    match (value, only_entry.map(|(key, value)| (key.as_str(), value))) {
        (Value::String(text), _) => Ok(text.parse::<Cycles>()?.into()),
        (_, Some(("from", slots))) => Ok(Gather::new(list(slots)?)?.into()),
        (_, Some(("to", slots))) => Ok(Perm::new(list(slots)?)?.into()),
        _ => Err(Error::input("expected a move: \"(1 2 3)\", { from = [...] } or { to = [...] }")),
    }
}
