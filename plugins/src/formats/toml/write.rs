//! Writes a puzzle in our own format, using no more of it than the puzzle needs.

use std::collections::BTreeMap;

use itertools::Itertools;
use orbitry_engine::puzzle::{Bandaging, Motion, PieceSet, Puzzle};
use orbitry_engine::{Action, Moves};

use crate::formats::layout::{Layout, PLAIN_SET};

/// The TOML that [`read`](crate::formats::read) turns back into `puzzle`.
pub fn to_toml(puzzle: &Puzzle) -> String {
    let layout = Layout::of(puzzle);
    let mut tables = vec![heading(puzzle)];
    if puzzle.sets() != [PieceSet::new(PLAIN_SET, puzzle.size(), 1)] {
        tables.extend(puzzle.sets().iter().map(set));
    }
    tables.extend(moves(puzzle, &layout));
    tables.extend(rules(puzzle, &layout));
    tables.iter().map(|lines| lines.join("\n")).join("\n\n") + "\n"
}

/// The lines of one table.
type Table = Vec<String>;

fn heading(puzzle: &Puzzle) -> Table {
    let mut lines = Vec::from_iter(puzzle.name().map(|name| format!("name = {}", quoted(name))));
    lines.push(format!("metric = \"{}\"", puzzle.moves().metric()));
    lines.extend(puzzle.grid().map(|(rows, columns)| format!("grid = [{rows}, {columns}]")));
    let is_loose = puzzle.bandaging() == Bandaging::Loose;
    lines.extend(is_loose.then(|| "bandaging = \"loose\"".to_owned()));
    lines.extend(selection(puzzle.moves()));
    let goal = escaped(&puzzle.write_state(&puzzle.goal()));
    lines.push(if goal.contains(" / ") {
        format!("goal = \"\"\"\n{}\n\"\"\"", goal.replace(" / ", "\n"))
    } else {
        format!("goal = \"{goal}\"")
    });
    lines
}

/// Says which moves are searched, unless they all are.
fn selection(moves: &Moves) -> Option<String> {
    let basic = moves.basic();
    if !basic.is_sorted() || basic.iter().any(|m| m.power != 1) {
        return Some(format!("search = {}", list(basic.iter().map(|&m| moves.name(m)))));
    }
    let unused = moves.generators().iter().zip(0..);
    let unused = unused.filter(|(_, at)| basic.binary_search_by_key(at, |m| m.generator).is_err());
    let names = unused.map(|(generator, _)| generator.name()).collect_vec();
    (!names.is_empty()).then(|| format!("input_only = {}", list(names)))
}

fn set(set: &PieceSet) -> Table {
    let mut lines = vec!["[[sets]]".to_owned(), format!("name = {}", quoted(set.name()))];
    lines.push(format!("size = {}", set.size()));
    lines.extend((set.twists() > 1).then(|| format!("twists = {}", set.twists())));
    let names = set.slot_names();
    lines.extend((!names.is_empty()).then(|| format!("slots = {}", list(names))));
    lines
}

fn moves(puzzle: &Puzzle, layout: &Layout) -> Vec<Table> {
    let mut tables = Vec::new();
    if layout.sets().len() <= 1 || puzzle.moves().generators().is_empty() {
        tables.push(vec!["[moves]".to_owned()]);
    }
    for (generator, motion) in puzzle.moves().generators().iter().zip(puzzle.motions()) {
        let name = key(generator.name());
        let by_set = cycles(&motion, layout);
        if layout.sets().len() <= 1 {
            let cycles = by_set.values().next().map_or("()", String::as_str);
            tables[0].push(format!("{name} = \"{cycles}\""));
        } else {
            tables.push(table_by_set(format!("[moves.{name}]"), by_set, layout));
        }
    }
    tables
}

/// The cycles of a move, with its twists and grips, by the position of their set.
fn cycles(motion: &Motion, layout: &Layout) -> BTreeMap<usize, String> {
    let grips = motion.grips().iter().map(|&slot| (slot, 0));
    let mut marks: BTreeMap<usize, usize> = motion.twists().chain(grips).collect();
    let mut marked = |slot: &usize| (*slot, marks.remove(slot));
    let mut cycles =
        motion.cycles().iter().map(|c| c.iter().map(&mut marked).collect_vec()).collect_vec();
    cycles.extend(marks.into_iter().map(|(slot, twist)| vec![(slot, Some(twist))]));
    let mut by_set = BTreeMap::<usize, String>::new();
    for cycle in cycles {
        let set = layout.set_of(cycle[0].0).expect("a puzzle's moves keep to its slots");
        let word = |(slot, twist): (usize, Option<usize>)| {
            let slot = slot - set.slots.start + 1;
            twist.map_or_else(|| slot.to_string(), |twist| format!("{slot}+{twist}"))
        };
        *by_set.entry(set.position).or_default() +=
            &format!("({})", cycle.into_iter().map(word).join(" "));
    }
    by_set
}

fn rules(puzzle: &Puzzle, layout: &Layout) -> Vec<Table> {
    let mut tables = Vec::new();
    for (slot, labels) in &puzzle.forbidden().chunk_by(|&(slot, _)| slot) {
        let set = layout.set_of(slot).expect("a puzzle's rules keep to its slots");
        tables.push(vec![
            "[[illegal]]".to_owned(),
            format!("set = {}", quoted(set.pieces.name())),
            format!("slot = {}", slot - set.slots.start + 1),
            format!("labels = {}", quoted(&labels.map(|(_, label)| label).join(" "))),
        ]);
    }
    for bandage in puzzle.bandages() {
        let by_set = bandage.into_group_map().into_iter().map(|(set, own)| (set, own.join(" ")));
        tables.push(table_by_set("[[bandages]]".to_owned(), by_set.collect(), layout));
    }
    tables
}

fn table_by_set(header: String, by_set: BTreeMap<usize, String>, layout: &Layout) -> Table {
    let lines = by_set.into_iter().filter_map(|(set, text)| {
        Some(format!("{} = {}", key(layout.sets().get(set)?.pieces.name()), quoted(&text)))
    });
    [header].into_iter().chain(lines).collect()
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("[{}]", items.into_iter().map(|item| quoted(item.as_ref())).join(", "))
}

fn key(name: &str) -> String {
    let bare = name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-');
    if bare { name.to_owned() } else { quoted(name) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

/// Escapes what TOML must, and what [`Source`](crate::Source) would tidy away.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            _ if c.is_control() || "\u{a0}\u{feff}".contains(c) => {
                escaped += &format!("\\u{:04X}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
