//! KPuzzle JSON, as cubing.js and twips use it: definitions, and bare patterns.

use hashbrown::HashSet;
use itertools::izip;
use orbitry_engine::Metric;
use orbitry_engine::puzzle::{Motion, Piece, PieceSet};
use serde::Deserialize;

use super::draft::{Body, Draft, Role};
use super::json::{Json, Name, Object};
use super::layout::{Layout, Parts, Set};
use super::{Definition, OnLine, expected};
use crate::{Result, Source};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a KPuzzle definition")]
struct File {
    name: Option<String>,
    orbits: Vec<Orbit>,
    default_pattern: Pattern,
    moves: Object<Object<Transformation>>,
    #[serde(alias = "experimentalDerivedMoves", alias = "derived_moves", alias = "derivedmoves")]
    derived_moves: Option<Object<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an orbit's name and sizes")]
struct Orbit {
    orbit_name: Name,
    num_pieces: usize,
    num_orientations: usize,
}

type Pattern = Object<Pieces>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an orbit's `pieces` and `orientation`")]
struct Pieces {
    pieces: Vec<u32>,
    orientation: Option<Vec<usize>>,
    #[serde(alias = "orientation_mod", alias = "orientationmod")]
    orientation_mod: Option<Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an orbit's `permutation` and `orientationDelta`")]
struct Transformation {
    permutation: Vec<usize>,
    orientation_delta: Option<Vec<usize>>,
}

impl<T> Object<T> {
    /// Drops the orbits that `layout` leaves out, if they are known to be `spare` or if each of its
    /// own is here too. Otherwise such a name is more likely a slip, and stays to be refused.
    fn without_spares(mut self, layout: &Layout, spare: &HashSet<String>) -> Self {
        let is_declared = |name: &Name| layout.position(&name.text).is_some();
        let is_whole =
            self.0.iter().filter(|own| is_declared(&own.0)).count() == layout.sets().len();
        self.0.retain(|(name, _)| is_declared(name) || !(is_whole || spare.contains(&name.text)));
        self
    }
}

impl Json<'_> {
    /// Reads a pattern, over `pieces` for the orbits left out.
    fn pattern(
        &self,
        layout: &Layout,
        from: Pattern,
        mut pieces: Vec<Piece>,
    ) -> Result<Vec<Piece>> {
        for (name, own) in from.without_spares(layout, &HashSet::new()).0 {
            let set = layout.find(&name.text).on(self.source, self.line(&name))?;
            let own = own.read(set).on(self.source, self.line(&name))?;
            pieces[set.slots.clone()].clone_from_slice(&own);
        }
        Ok(pieces)
    }

    fn motion(&self, layout: &Layout, orbits: Object<Transformation>) -> Result<Motion> {
        let mut parts = Parts::default();
        for (name, own) in orbits.0 {
            let set = layout.find(&name.text);
            set.and_then(|set| own.add(set, &mut parts)).on(self.source, self.line(&name))?;
        }
        parts.motion()
    }
}

/// Unknown keys are passed over, so a list that may be misspelt is required wherever it matters.
fn twists(set: &Set, key: &str, list: Option<Vec<usize>>) -> Result<Vec<usize>> {
    let list = list.or_else(|| (set.pieces.twists() == 1).then(|| vec![0; set.slots.len()]));
    let list = list.ok_or_else(|| expected(format!("`{key}` for {}", set.pieces.name()), ""))?;
    set.fits(&format!("entries in `{key}`"), list.len())?;
    list.into_iter().map(|twist| set.twist(twist)).collect()
}

impl Pieces {
    fn read(self, set: &Set) -> Result<Vec<Piece>> {
        set.fits("pieces", self.pieces.len())?;
        let periods = self.orientation_mod.unwrap_or_else(|| vec![0; set.slots.len()]);
        set.fits("entries in `orientationMod`", periods.len())?;
        let full = set.pieces.twists();
        let piece = |(id, twist, period): (u32, usize, usize)| {
            let piece = Piece::new(u64::from(id) + 1).twisted(twist);
            match period {
                0 => Ok(piece),
                _ if full.is_multiple_of(period) => Ok(piece.modulo(period)),
                _ => Err(expected(
                    format_args!("an `orientationMod` that divides {full}"),
                    &period.to_string(),
                )),
            }
        };
        izip!(self.pieces, twists(set, "orientation", self.orientation)?, periods)
            .map(piece)
            .collect()
    }
}

impl Transformation {
    fn add(self, set: &Set, parts: &mut Parts) -> Result<()> {
        parts.cycles.extend(set.cycles(&self.permutation, 0)?);
        let twists = twists(set, "orientationDelta", self.orientation_delta)?;
        parts.twists.extend(set.slots.clone().zip(twists));
        Ok(())
    }
}

pub(super) fn read(source: &Source) -> Result<Definition> {
    let reader = Json::new(source);
    let file: File = reader.parse()?;
    let mut layout = Layout::default();
    for Orbit { orbit_name, num_pieces, num_orientations } in file.orbits {
        let set = PieceSet::new(&orbit_name.text, num_pieces, num_orientations);
        layout.declare(set).on(source, reader.line(&orbit_name))?;
    }
    let mut draft = Draft::new(source, &layout, Metric::Turn);
    if let Some(name) = file.name {
        draft.edit(|builder| builder.name(name));
    }
    let line = file.default_pattern.0.first().map_or(1, |(name, _)| reader.line(name));
    let patterned = file.default_pattern.0.iter().map(|(name, _)| name.text.clone()).collect();
    draft.goal(line, reader.pattern(&layout, file.default_pattern, layout.numbered())?)?;
    let mut given = HashSet::new();
    for (name, orbits) in file.moves.0 {
        let role = Role::Searched.unless_rotation(&name.text);
        let body =
            Body::Motion(reader.motion(&layout, orbits.without_spares(&layout, &patterned))?);
        draft.define(reader.line(&name), &name.text, role, body)?;
        given.insert(name.text);
    }
    for (name, sequence) in file.derived_moves.into_iter().flat_map(|derived| derived.0) {
        if !given.contains(&name.text) {
            let role = Role::SearchedIfNew.unless_rotation(&name.text);
            draft.define(reader.line(&name), &name.text, role, Body::Sequence(sequence))?;
        }
    }
    draft.finish()
}

/// Whether a file of states holds patterns. A brace alone might be a label.
pub(super) fn holds_patterns(source: &Source) -> bool {
    source.text().trim_start().strip_prefix('{').is_some_and(|s| s.trim_start().starts_with('"'))
}

/// The patterns that follow one another in a file, each with its line, read over `goal`. Broken
/// JSON ends them.
pub(super) fn patterns(
    source: &Source,
    layout: Layout,
    goal: Vec<Piece>,
) -> impl Iterator<Item = (usize, Result<Vec<Piece>>)> {
    let reader = Json::new(source);
    let text = source.text();
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Pattern>();
    std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        let pattern = stream.next()?.map_err(|error| reader.syntax(&error));
        let pieces = pattern.and_then(|pattern| reader.pattern(&layout, pattern, goal.clone()));
        Some((reader.lines.line(start), pieces))
    })
}
