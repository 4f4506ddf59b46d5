//! Our own format, which can say all that a [`Puzzle`] holds.

pub(super) mod matrices;
mod moves;
pub(super) mod problem;
pub(super) mod stickers;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::puzzle::{Bandaging, Piece, PieceSet, Puzzle, PuzzleError};
use orbitry_engine::{Action, Metric};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::{Spanned, Value};

use self::moves::{MoveReader, Written};
pub use self::write::to_toml;
use super::draft::{Body, Draft, Role};
use super::layout::{Layout, PLAIN_SET};
use super::{Definition, LineIndex, OnLine, expected, in_plain_words, state_text};
use crate::{Error, Result, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: Option<String>,
    size: Option<Spanned<usize>>,
    goal: Option<Spanned<String>>,
    metric: Option<Spanned<String>>,
    grid: Option<Spanned<Rectangle>>,
    bandaging: Option<Spanned<String>>,
    #[serde(default)]
    input_only: Vec<Spanned<String>>,
    search: Option<Spanned<Vec<Spanned<String>>>>,
    #[serde(default)]
    sets: Vec<Set>,
    moves: BTreeMap<Spanned<String>, Written>,
    #[serde(default)]
    illegal: Vec<Illegal>,
    #[serde(default)]
    bandages: Vec<BTreeMap<Spanned<String>, Spanned<String>>>,
    #[serde(default)]
    stickers: Vec<stickers::Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Set {
    name: Spanned<String>,
    size: Option<usize>,
    twists: Option<usize>,
    #[serde(default)]
    slots: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Illegal {
    set: Option<Spanned<String>>,
    slot: Spanned<Value>,
    labels: Spanned<String>,
}

/// Just two values. A tuple would drop a third in silence.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>")]
struct Pair<T>(T, T);

impl<T> TryFrom<Vec<T>> for Pair<T> {
    type Error = String;

    fn try_from(values: Vec<T>) -> std::result::Result<Self, String> {
        let found = values.len();
        let pair = values.into_iter().collect_tuple().map(|(a, b)| Self(a, b));
        pair.ok_or_else(|| format!("expected two numbers, found {found}"))
    }
}

/// A pair whose complaint says which of the two comes first.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected [rows, columns], such as [8, 8]")]
enum Rectangle {
    Of(Pair<usize>),
}

struct Reader<'a> {
    source: &'a Source,
    lines: LineIndex,
    file: File,
}

pub(super) fn read(source: &Source) -> Result<Definition> {
    let lines = LineIndex::new(source);
    let file = parse(source, &lines, with_hint)?;
    Reader { source, lines, file }.read()
}

/// Whether `source` is TOML with this key or table at its top. Only a text that has the word is parsed.
pub(super) fn has_key(source: &Source, key: &str) -> bool {
    let keys = || toml::from_str::<BTreeMap<String, IgnoredAny>>(source.text());
    source.text().contains(key) && keys().is_ok_and(|keys| keys.contains_key(key))
}

/// Parses `source`, and lets `explain` add to any complaint.
fn parse<T: DeserializeOwned>(
    source: &Source,
    lines: &LineIndex,
    explain: fn(&str) -> String,
) -> Result<T> {
    toml::from_str(source.text()).map_err(|error| {
        let line = error.span().map_or(1, |span| lines.line(span.start));
        source.error(line, explain(&in_plain_words(error.message())))
    })
}

/// The keys that belong to no table. Below a header, TOML gives them to its table.
const HEADING: [&str; 9] =
    ["name", "size", "goal", "metric", "grid", "bandaging", "input_only", "search", "stickers"];
const MISPLACED: &str = "goes above the first table";

/// Adds the likely slip to a complaint of serde's.
fn with_hint(message: &str) -> String {
    let unknown = |key: &&&str| message.starts_with(&format!("unknown field `{key}`"));
    match HEADING.iter().find(unknown) {
        Some(key) => format!("`{key}` {MISPLACED}"),
        None if message == "invalid type: map, expected a sequence" => {
            "expected a list, whose tables have headers in two brackets, as [[sets]]".to_owned()
        }
        None => message.to_owned(),
    }
}

impl Reader<'_> {
    fn line<T>(&self, value: &Spanned<T>) -> usize {
        self.lines.line(value.span().start)
    }

    fn pieces(&self, text: &Spanned<String>, at_least: usize) -> Result<Vec<Piece>> {
        Ok(Piece::read_all(state_text(text.get_ref()).on(self.source, self.line(text))?, at_least))
    }

    /// The labels of a rule, which holds for a piece however it is twisted.
    fn labels(&self, text: &Spanned<String>) -> Result<Vec<String>> {
        let label = |piece: Piece| match Piece::read_all(piece.label(), 0) {
            plain if plain == [piece.clone()] => Ok(piece.label().to_owned()),
            _ => Err(expected("a label without a twist", &piece.to_string())),
        };
        let labels: Result<_> = self.pieces(text, 0)?.into_iter().map(label).collect();
        labels.on(self.source, self.line(text))
    }

    fn read(&self) -> Result<Definition> {
        let file = &self.file;
        let source = self.source;
        let mut layout = self.sets()?;
        let moves = self.moves(&layout)?;

        // The size is that of the sets, or is given, or is the goal's, or the moves'.
        let highest = moves.iter().filter_map(|(name, body)| match body {
            Body::Motion(motion) => Some((motion.degree(), self.line(name))),
            Body::Sequence(_) => None,
        });
        let highest = highest.max();
        let given = file.size.as_ref().map(|size| (*size.get_ref(), self.line(size)));
        let at_least = layout.size().max(given.or(highest).map_or(0, |(size, _)| size));
        let goal =
            file.goal.as_ref().map(|g| self.pieces(g, at_least).map(|own| (own, self.line(g))));
        let goal = goal.transpose()?;
        let of_goal = goal.as_ref().map(|(pieces, line)| (pieces.len(), *line));
        if !file.sets.is_empty() {
            if let Some((size, line)) = given.filter(|given| given.0 != layout.size()) {
                let wanted = format!("{}, the size of the sets", layout.size());
                return Err(expected(wanted, &size.to_string())).on(source, line);
            }
        } else if let Some((size @ 1.., line)) = given.or(of_goal).or(highest) {
            layout.declare(PieceSet::new(PLAIN_SET, size, 1)).on(source, line)?;
        }

        let mut draft = Draft::new(source, &layout, self.metric()?);
        if let Some((pieces, line)) = goal {
            draft.goal(line, pieces)?;
        }
        let input_only = self.input_only()?;
        for (name, body) in moves {
            let searched = file.search.is_none() && !input_only.contains(name.get_ref().as_str());
            let role = if searched { Role::Searched } else { Role::InputOnly };
            draft.define(self.line(name), name.get_ref(), role, body)?;
        }
        self.describe(&layout, &mut draft)?;
        self.rules(&layout, &mut draft)?;
        let definition = draft.finish()?;
        let net = self.net(&layout, &definition.puzzle)?;
        Ok(Definition { puzzle: self.select(definition.puzzle)?, net, ..definition })
    }

    fn sets(&self) -> Result<Layout> {
        let mut layout = Layout::default();
        for Set { name, size, twists, slots } in &self.file.sets {
            let set =
                PieceSet::new(name.get_ref(), size.unwrap_or(slots.len()), twists.unwrap_or(1));
            layout.declare(set.named(slots)).on(self.source, self.line(name))?;
        }
        Ok(layout)
    }

    /// The moves, in the order of the file.
    fn moves(&self, layout: &Layout) -> Result<Vec<(&Spanned<String>, Body)>> {
        let reader = MoveReader::new(self.source, &self.lines, layout);
        let moves = self.file.moves.iter().sorted_by_key(|(name, _)| name.span().start);
        let bodies = moves.map(|(name, own)| {
            let body = reader.body(own).map_err(|error| match name.get_ref().as_str() {
                key if HEADING.contains(&key) => Error::input(format!("`{key}` {MISPLACED}")),
                _ => error,
            });
            Ok((name, body.on(self.source, self.line(name))?))
        });
        bodies.collect()
    }

    fn metric(&self) -> Result<Metric> {
        let Some(metric) = &self.file.metric else { return Ok(Metric::Step) };
        metric.get_ref().parse().on(self.source, self.line(metric))
    }

    fn input_only(&self) -> Result<HashSet<&str>> {
        let File { input_only, moves, .. } = &self.file;
        if let Some(name) = input_only.iter().find(|name| !moves.contains_key(*name)) {
            return Err(expected("the name of a move", name.get_ref()))
                .on(self.source, self.line(name));
        }
        Ok(input_only.iter().map(|name| name.get_ref().as_str()).collect())
    }

    fn describe(&self, layout: &Layout, draft: &mut Draft<'_>) -> Result<()> {
        if let Some(name) = &self.file.name {
            draft.edit(|builder| builder.name(name));
        }
        if let Some(grid) = &self.file.grid {
            let Rectangle::Of(Pair(rows, columns)) = *grid.get_ref();
            let slots = layout.size();
            if rows.checked_mul(columns) != Some(slots) {
                let fault = PuzzleError::BadGrid { rows, columns, slots };
                return Err(self.source.error(self.line(grid), fault));
            }
            draft.edit(|builder| builder.grid(rows, columns));
        }
        Ok(())
    }

    fn bandaging(&self) -> Result<Bandaging> {
        let Some(name) = &self.file.bandaging else { return Ok(Bandaging::default()) };
        match name.get_ref().as_str() {
            "rigid" => Ok(Bandaging::Rigid),
            "loose" => Ok(Bandaging::Loose),
            other => Err(expected("`rigid` or `loose`", other)).on(self.source, self.line(name)),
        }
    }

    /// The slot of the puzzle that is given by its number or its name, in a set or in the whole.
    fn slot(
        &self,
        reader: &MoveReader<'_>,
        layout: &Layout,
        set: Option<&Spanned<String>>,
        slot: &Spanned<Value>,
    ) -> Result<usize> {
        let set = set.map(|set| layout.find(set.get_ref()).on(self.source, self.line(set)));
        let set = set.transpose()?.or(layout.sets().iter().exactly_one().ok());
        let word = slot.get_ref().as_str().map_or_else(|| slot.get_ref().to_string(), Into::into);
        let place = reader.slot(&word, set).on(self.source, self.line(slot))?;
        let own = set.map_or(0, |set| set.slots.start) + place - 1;
        let found = layout.set_of(own).ok_or_else(|| expected("a slot of the puzzle", &word));
        found.map(|_| own).on(self.source, self.line(slot))
    }

    fn rules(&self, layout: &Layout, draft: &mut Draft<'_>) -> Result<()> {
        let reader = MoveReader::new(self.source, &self.lines, layout);
        let find =
            |set: &Spanned<String>| layout.find(set.get_ref()).on(self.source, self.line(set));
        let read = |draft: &mut Draft<'_>, set: usize, text: &Spanned<String>| -> Result<_> {
            let labels = self.labels(text)?;
            labels.iter().for_each(|label| draft.mention(self.line(text), set, label));
            Ok(labels)
        };
        for Illegal { set, slot, labels } in &self.file.illegal {
            let own = self.slot(&reader, layout, set.as_ref(), slot)?;
            let labels = read(draft, layout.set_of(own).map_or(0, |set| set.position), labels)?;
            draft.edit(|builder| labels.iter().fold(builder, |b, label| b.forbid(own, label)));
        }
        for bandage in &self.file.bandages {
            let mut pieces = Vec::new();
            for (set, text) in bandage {
                let position = find(set)?.position;
                pieces.extend(
                    read(draft, position, text)?.into_iter().map(|label| (position, label)),
                );
            }
            pieces.sort_by_key(|&(set, _)| set);
            draft.edit(|builder| builder.bandage(pieces));
        }
        let bandaging = self.bandaging()?;
        draft.edit(|builder| builder.bandaging(bandaging));
        Ok(())
    }

    fn select(&self, puzzle: Puzzle) -> Result<Puzzle> {
        let Some(search) = &self.file.search else { return Ok(puzzle) };
        if !self.file.input_only.is_empty() {
            let cause = Error::input("expected `search` or `input_only`, found both");
            return Err(cause).on(self.source, self.line(search));
        }
        let moves = puzzle.moves();
        let lists = search.get_ref().iter();
        let lists = lists.map(|m| moves.parse_list(m.get_ref()).on(self.source, self.line(m)));
        let (basic, metric): (Vec<_>, _) = (lists.flatten_ok().try_collect()?, moves.metric());
        puzzle.with_moves(Some(&basic), metric).on(self.source, self.line(search))
    }
}
