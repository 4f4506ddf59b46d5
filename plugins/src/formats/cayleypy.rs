//! CayleyPy's JSON, as in its contests: a central state, and generators that are "comes from" lists.

use orbitry_engine::Metric;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Piece, PieceSet};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::draft::{Body, Draft, Role};
use super::json::{Json, Object};
use super::layout::{Layout, PLAIN_SET};
use super::{Definition, OnLine};
use crate::{Result, Source};

#[derive(Deserialize)]
#[serde(expecting = "CayleyPy's `central_state` and `generators`")]
struct File {
    name: Option<String>,
    central_state: Vec<i64>,
    generators: Object<Vec<usize>>,
}

/// The line of the key `central_state` or `generators`, if `source` is JSON that has one and no `orbits`.
pub(super) fn line_of_goal(source: &Source) -> Option<usize> {
    let json = Json::new(source);
    let Object(keys) = json.parse::<Object<IgnoredAny>>().ok()?;
    let find = |wanted| keys.iter().map(|(key, _)| key).find(|key| key.text == wanted);
    let key = find("central_state").or(find("generators")).filter(|_| find("orbits").is_none())?;
    Some(json.line(key))
}

pub(super) fn read(source: &Source, line_of_goal: usize) -> Result<Definition> {
    let json = Json::new(source);
    let file: File = json.parse()?;
    let mut layout = Layout::default();
    let set = PieceSet::new(PLAIN_SET, file.central_state.len(), 1);
    layout.declare(set).on(source, line_of_goal)?;
    let mut draft = Draft::new(source, &layout, Metric::Step);
    if let Some(name) = file.name {
        draft.edit(|builder| builder.name(name));
    }
    draft.goal(line_of_goal, file.central_state.into_iter().map(Piece::new).collect())?;
    for (name, sources) in file.generators.0 {
        let line = json.line(&name);
        let cycles = Cycles::new(layout.sets()[0].cycles(&sources, 0).on(source, line)?)?;
        draft.define(line, &name.text, Role::Searched, Body::Motion(cycles.into()))?;
    }
    draft.finish()
}
