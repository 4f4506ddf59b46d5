//! A group of matrices as a model: a state is a matrix, and a move multiplies it on the right.

use std::borrow::Cow;
use std::sync::OnceLock;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::matrix::{Conjugations, Factor, Matrix, MatrixGroup};
use orbitry_engine::packed::Layout;
use orbitry_engine::{
    Action, Control, Fingerprint, Generator, Metric, Move, Moves, Packed, Ranking, Symmetry,
};
use rand::Rng;

use super::model::check_rows;
use crate::{Error, Model, Result};

/// The most products of residues that go into finding the orders of the generators.
const ORDER_WORK: usize = 1 << 25;
/// The most bytes of a stabiliser chain.
const CHAIN_BYTES: usize = 512 << 20;

pub(crate) struct Matrices {
    moves: Moves,
    identity: Matrix,
    /// Each with its inverse.
    generators: Vec<[Matrix; 2]>,
    factors: Vec<[Factor; 2]>,
    layout: Layout,
    /// Found when it is first needed, unless it is too large.
    group: OnceLock<Option<MatrixGroup>>,
}

impl Matrices {
    /// Each of `generators` is a name, a matrix like `identity`, and its inverse.
    pub(crate) fn new(
        identity: Matrix,
        generators: Vec<(String, [Matrix; 2])>,
        metric: Metric,
    ) -> Result<Self> {
        let most = ORDER_WORK / (identity.size().max(2).pow(3) * generators.len().max(1));
        let declared =
            generators.iter().map(|(name, [matrix, _])| match matrix.order(most.max(2)) {
                Some(order) => Generator::cyclic(name, order as u64),
                None => Generator::bounded(name, u32::MAX),
            });
        Ok(Self {
            moves: Moves::new(declared, metric)?,
            factors: generators.iter().map(|(_, pair)| pair.each_ref().map(Factor::new)).collect(),
            generators: generators.into_iter().map(|(_, pair)| pair).collect(),
            layout: Layout::new(identity.entries().iter().map(|_| identity.modulus())),
            group: OnceLock::new(),
            identity,
        })
    }

    fn factor(&self, m: Move) -> Option<Cow<'_, Factor>> {
        let (generator, side) = (m.generator as usize, usize::from(m.power < 0));
        Some(match m.power.unsigned_abs() {
            1 => Cow::Borrowed(&self.factors.get(generator)?[side]),
            times => Cow::Owned(Factor::new(&self.generators.get(generator)?[side].power(times))),
        })
    }

    fn group(&self) -> Option<&MatrixGroup> {
        let find = || {
            let generators = self.generators.iter().map(|[own, _]| own.clone()).collect_vec();
            let control = Control::default().remaining();
            let control = control.clone().with_memory(CHAIN_BYTES.min(control.memory() / 2));
            MatrixGroup::new(&self.identity, &generators, &control).ok()
        };
        self.group.get_or_init(find).as_ref()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;/[]".contains(c)).filter(|word| !word.is_empty())
}

/// The inverse of `matrix`, or the reason that it is neither a move nor a state.
pub(crate) fn inverse(matrix: &Matrix) -> Result<Matrix> {
    let modulus = matrix.modulus();
    let cause =
        || format!("the matrix has no inverse: its determinant is no unit modulo {modulus}");
    matrix.inverse().ok_or_else(|| Error::input(cause()))
}

impl Action for Matrices {
    type State = Matrix;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Matrix {
        self.identity.clone()
    }

    fn apply(&self, state: &Matrix, m: Move) -> Option<Matrix> {
        Some(self.factor(m)?.after(state))
    }
}

impl Packed for Matrices {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, state: &Matrix, key: &mut [u64]) -> bool {
        self.layout.pack(state.entries().iter().copied(), key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Matrix {
        self.identity.with_entries(self.layout.unpack(key))
    }

    /// A child's key is its parent's, with the entries rewritten that the move changes.
    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        let factors = moves.iter().filter_map(|&m| self.factor(m)).collect_vec();
        for key in keys.chunks_exact(self.key_words()) {
            let parent = self.unpack(key);
            for factor in &factors {
                let start = out.len();
                out.extend_from_slice(key);
                let child = &mut out[start..];
                factor.changes(&parent).for_each(|(at, entry)| self.layout.set(child, at, entry));
            }
        }
    }

    fn identity(&self) -> Option<Fingerprint> {
        let sizes = [self.identity.modulus(), self.identity.size() as u32];
        let entries = self.generators.iter().flat_map(|[own, _]| own.entries());
        Some(Fingerprint::named("matrices", sizes.iter().chain(entries).map(|&own| own.into())))
    }
}

impl Model for Matrices {
    fn read_state(&self, text: &str) -> Result<Matrix> {
        let entry = |word: &str| {
            word.parse()
                .map_err(|_| Error::input(format!("expected a whole number, found `{word}`")))
        };
        let entries: Vec<i64> = words(text).map(entry).try_collect()?;
        let (size, found) = (self.identity.size(), entries.len());
        if found != size * size {
            let cause = format!("expected {size} rows of {size} entries, found {found} entries");
            return Err(Error::input(cause));
        }
        check_rows(text, size, |row| words(row).count())?;
        let matrix = Matrix::new(self.identity.modulus().into(), entries).map_err(Error::input)?;
        inverse(&matrix).map(|_| matrix)
    }

    fn write_state(&self, state: &Matrix) -> String {
        state.to_string()
    }

    fn symmetry(&self, moves: &Moves, goal: &Matrix) -> impl Symmetry<Matrix> {
        let matrices = moves.searched().iter().filter_map(|&m| self.apply(&self.identity, m));
        Conjugations::new(&matrices.collect_vec(), goal)
    }

    fn ranking(&self, goal: &Matrix) -> Option<impl Ranking<Matrix>> {
        self.group()?.ranking(goal)
    }

    fn obstacle(&self, state: &Matrix, goal: &Matrix) -> Option<String> {
        let is_outside = !self.group()?.contains(&state.inverse()?.then(goal));
        is_outside.then(|| "the group has no matrix that takes this one there".to_owned())
    }

    fn group_order(&self) -> Option<BigUint> {
        self.group().map(MatrixGroup::order)
    }

    fn states(&self, _: &Matrix) -> Option<BigUint> {
        self.group_order()
    }

    fn random_state(&self, goal: &Matrix, rng: &mut dyn Rng) -> Option<Matrix> {
        Some(goal.then(&self.group()?.random(rng)))
    }
}
