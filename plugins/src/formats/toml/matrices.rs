//! Definitions whose moves are matrices: those that have a `modulus`.

use std::collections::BTreeMap;

use itertools::Itertools;
use orbitry_engine::matrix::Matrix;
use orbitry_engine::{Generator, Metric, Moves};
use serde::Deserialize;
use toml::Spanned;

use super::parse;
use crate::formats::{LineIndex, OnLine, expected};
use crate::host::matrices::{Matrices, inverse};
use crate::{Error, Result, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    modulus: Spanned<i64>,
    metric: Option<Spanned<String>>,
    moves: Spanned<BTreeMap<Spanned<String>, Written>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a move such as { matrix = [[1, 1], [0, 1]] }")]
struct Written {
    matrix: Vec<Vec<i64>>,
}

pub(in crate::formats) fn read(source: &Source) -> Result<Matrices> {
    let lines = LineIndex::new(source);
    let File { modulus, metric, moves } = parse(source, &lines, str::to_owned)?;
    let line = |span: std::ops::Range<usize>| lines.line(span.start);
    let metric = metric.map(|own| own.get_ref().parse().on(source, line(own.span())));
    let metric = metric.transpose()?.unwrap_or(Metric::Step);
    Matrix::new(*modulus.get_ref(), [1]).map_err(Error::input).on(source, line(modulus.span()))?;

    let mut generators: Vec<(String, [Matrix; 2])> = Vec::new();
    for (name, written) in moves.get_ref().iter().sorted_by_key(|(name, _)| name.span().start) {
        let size = generators.first().map_or(written.matrix.len(), |(_, [first, _])| first.size());
        let pair = written.read(*modulus.get_ref(), size).on(source, line(name.span()))?;
        Moves::new([Generator::one_way(name.get_ref())], metric).on(source, line(name.span()))?;
        generators.push((name.get_ref().clone(), pair));
    }
    let first = generators.first().ok_or_else(|| expected("a move", ""));
    let identity = first.on(source, line(moves.span()))?.1[0].identity();
    Matrices::new(identity, generators, metric)
}

impl Written {
    /// The matrix and its inverse.
    fn read(&self, modulus: i64, size: usize) -> Result<[Matrix; 2]> {
        if self.matrix.len() != size {
            let found = self.matrix.len();
            return Err(Error::input(format!(
                "expected {size} rows, as the first move has, found {found}"
            )));
        } else if let Some(row) = self.matrix.iter().find(|row| row.len() != size) {
            let found = row.len();
            return Err(Error::input(format!(
                "expected {size} entries in each row, found {found}"
            )));
        }
        let matrix = Matrix::new(modulus, self.matrix.concat()).map_err(Error::input)?;
        inverse(&matrix).map(|inverse| [matrix, inverse])
    }
}
