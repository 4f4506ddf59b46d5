//! GAP scripts that define a permutation group, such as PuzzleGeometry writes.

mod choice;
mod expression;
mod library;
mod script;
mod survey;
mod tokens;
mod transcript;
mod value;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use orbitry_engine::Metric;
use orbitry_engine::puzzle::{Motion, Piece, PieceSet};

use self::script::Script;
use self::value::Value;
use super::draft::{Body, Budget, Draft, Role};
use super::layout::{Layout, PLAIN_SET};
use super::{Definition, OnLine};
use crate::{Result, Source};

pub(super) fn read(source: &Source) -> Result<Definition> {
    let input = transcript::input(source.text());
    let script = Script::run(source, &input)?;
    let generators = script.generators()?;
    let motions: Vec<&Motion> =
        generators.iter().map(|value| value.perm(source).map(|perm| &**perm)).try_collect()?;
    let ip = script.variables.get("ip");
    let classes = ip.map(|ip| classes(source, ip)).transpose()?.unwrap_or_default();
    let degrees = motions.iter().map(|motion| motion.degree());
    let size = degrees.chain(classes.keys().map(|point| point + 1)).max().unwrap_or(0);
    let mut layout = Layout::default();
    if size > 0 {
        layout.declare(PieceSet::new(PLAIN_SET, size, 1))?;
    }
    let mut draft = Draft::new(source, &layout, Metric::Step);
    // A list can name one large permutation many times over.
    let mut budget = Budget::new();
    for ((value, name), motion) in generators.iter().zip(names(&generators)).zip(&motions) {
        let line = value.token.line;
        budget.spend_on(motion).on(source, line)?;
        draft.define(line, &name, Role::Searched, Body::Motion((*motion).clone()))?;
    }
    if let Some(ip) = ip {
        draft.goal(ip.token.line, colouring(&classes, &motions, size))?;
    }
    draft.finish()
}

/// Each generator's variable, or `g1`, `g2` and so on by its position.
fn names(generators: &[Value<'_>]) -> Vec<String> {
    let variables: HashSet<&str> = generators.iter().filter_map(|value| value.name).collect();
    let mut taken = HashSet::new();
    let name = |(value, position): (&Value<'_>, usize)| {
        let own = value.name.map(str::to_owned).filter(|name| taken.insert(name.clone()));
        own.unwrap_or_else(|| {
            let mut name = format!("g{position}");
            while variables.contains(name.as_str()) {
                name.push('_');
            }
            name
        })
    };
    generators.iter().zip(1..).map(name).collect()
}

/// For each point that `ip` lists, the least point that looks like it.
fn classes(source: &Source, ip: &Value<'_>) -> Result<HashMap<usize, usize>> {
    let mut classes = HashMap::new();
    for class in ip.list(source)? {
        let points: Vec<usize> =
            class.list(source)?.iter().map(|p| p.point(source)).try_collect()?;
        let least = points.iter().copied().min().unwrap_or_default();
        if let Some(point) = points.iter().find(|&&point| classes.insert(point, least).is_some()) {
            return Err(
                source.error(class.token.line, format!("{} occurs twice in `ip`", point + 1))
            );
        }
    }
    Ok(classes)
}

/// A colouring whose stabiliser is that of the classes, taken as a tuple of sets.
///
/// Each listed point starts a piece, whose other stickers are the points up to the next. If every
/// generator commutes with stepping round the pieces, then whatever keeps the first stickers'
/// colours keeps those of the rest. If not, the unlisted points are left blank, all alike.
fn colouring(classes: &HashMap<usize, usize>, motions: &[&Motion], size: usize) -> Vec<Piece> {
    let mut start = 0;
    let starts = (0..size).map(|point| {
        start = if classes.contains_key(&point) { point } else { start };
        start
    });
    let starts = starts.collect_vec();
    let next = |p: usize| if starts.get(p + 1) == Some(&starts[p]) { p + 1 } else { starts[p] };
    let commutes = |motion: &&Motion| {
        let arrows =
            motion.cycles().iter().flat_map(|c| c.iter().copied().circular_tuple_windows());
        let images: HashMap<usize, usize> = arrows.collect();
        images
            .iter()
            .all(|(&from, &to)| *images.get(&next(from)).unwrap_or(&next(from)) == next(to))
    };
    let in_pieces = classes.contains_key(&0) && motions.iter().all(commutes);
    let blank = (0..size).find(|point| !classes.contains_key(point)).unwrap_or_default();
    let length = |start: usize| starts[start..].partition_point(|&own| own == start);
    let colour = |point: usize| match (classes.get(&point), starts[point]) {
        (Some(&least), _) => least,
        (None, start) if in_pieces && length(start) == length(classes[&start]) => {
            classes[&start] + point - start
        }
        (None, _) => blank,
    };
    (0..size).map(|point| Piece::new(colour(point) + 1)).collect()
}
