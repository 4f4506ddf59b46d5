//! `orbitry info`

use clap::Args;
use itertools::Itertools;

use crate::args::PuzzleArgs;
use crate::context::Context;
use crate::engine::num_bigint::BigUint;
use crate::engine::puzzle::PieceSet;
use crate::engine::{Move, Moves};
use crate::plugins::Result;
use crate::plugins::picture::printable;
use crate::status::Status;

/// Show what the engine finds out about a puzzle: its group, states, pieces and moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  orbitry info megaminx
  orbitry info cube:3 --moves U,R --ignore-twist corners
  orbitry info 4x4x4.tws --json")]
pub(crate) struct Info {
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Info {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let instance = self.puzzle.open(context)?;
        let info = instance.info(&context.control())?;
        let moves = instance.moves();
        let sets = instance.puzzle().map_or(&[][..], |puzzle| puzzle.sets());
        let known = |count: &Option<BigUint>| match count {
            Some(count) => with_magnitude(count.to_string()),
            None => "not known".to_owned(),
        };
        let mut rows = info.name.iter().map(|name| ("name", printable(name))).collect_vec();
        rows.extend([("group order", known(&info.group_order)), ("states", known(&info.states))]);
        let inversion = if info.inversion == Some(true) { ", and inversion" } else { "" };
        rows.push(("symmetries", known(&info.symmetries) + inversion));
        rows.extend(sets.iter().map(|set| ("piece set", describe(set))));
        rows.push(("metric", format!("{}, with {} moves", moves.metric(), moves.searched().len())));
        rows.extend(by_order(moves).map(|row| ("generators", row)));
        rows.extend(unsearched(moves).map(|row| ("input only", row)));
        let text =
            rows.iter().format_with("\n", |(key, value), f| f(&format_args!("{key:12} {value}")));
        context.console.print(text, &info)?;
        Ok(Status::Done)
    }
}

/// Adds the size of a number that is too long to take in at a glance.
fn with_magnitude(digits: String) -> String {
    match digits.len() {
        ..=12 => digits,
        length => format!("{digits} ({}.{}e{})", &digits[..1], &digits[1..3], length - 1),
    }
}

fn describe(set: &PieceSet) -> String {
    let mut text = format!("{}: {}", set.name(), set.size());
    if set.twists() > 1 {
        text += &format!(" with {} twists", set.twists());
    }
    if !set.slot_names().is_empty() {
        text += &format!(" ({})", set.slot_names().join(" "));
    }
    text
}

fn by_order(moves: &Moves) -> impl Iterator<Item = String> {
    let groups = moves.basic().iter().into_group_map_by(|&&m| moves.order(m));
    groups.into_iter().sorted().map(|(order, group)| {
        let names = group.into_iter().map(|&m| moves.name(m)).join(" ");
        order.map_or(names.clone(), |order| format!("{names} (order {order})"))
    })
}

fn unsearched(moves: &Moves) -> Option<String> {
    let searched = moves.basic().iter().map(|m| m.generator as usize).sorted().collect_vec();
    let others = (0..moves.generators().len()).filter(|g| searched.binary_search(g).is_err());
    Some(others.map(|g| moves.name(Move::new(g, 1))).join(" ")).filter(|names| !names.is_empty())
}
