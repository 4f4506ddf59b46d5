//! The symmetries of a matrix group's Cayley graph that show in the basis as it is written.

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Matrix;
use crate::{Orbit, Symmetry};

/// Every order of the basis is tried up to the first size, and every choice of signs up to the second.
const PERMUTED_SIZE: usize = 5;
const SIGNED_SIZE: usize = 10;

/// Conjugation by a signed permutation matrix, perhaps with the inverse transpose. The two commute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conjugation {
    /// For each vector of the basis, the one that takes its place, and whether that is negated.
    sources: SmallVec<[(u8, bool); 8]>,
    dual: bool,
}

impl Conjugation {
    /// The image of `matrix`, whose inverse is asked for only if it is needed.
    fn of<'a>(&self, matrix: &'a Matrix, inverse: impl FnOnce() -> &'a Matrix) -> Matrix {
        let source = if self.dual { inverse() } else { matrix };
        matrix.tabulate(|row, column| {
            let [(row, minus), (column, other_minus)] = [self.sources[row], self.sources[column]];
            let (row, column) = if self.dual { (column, row) } else { (row, column) };
            match source.row(row.into())[usize::from(column)] {
                entry @ 1.. if minus != other_minus => matrix.modulus - entry,
                entry => entry,
            }
        })
    }
}

/// The [`Conjugation`]s that fix a goal and permute some moves. Those that permute them alike count as
/// one. A group may have more automorphisms than these.
///
/// They act only on matrices that have an inverse, and may panic on any other.
///
/// ```
/// use orbitry_engine::Symmetry;
/// use orbitry_engine::matrix::{Conjugations, Matrix};
///
/// let shears = [[1, 1, 0, 1], [1, -1, 0, 1], [1, 0, 1, 1], [1, 0, -1, 1]];
/// let shears = shears.map(|entries| Matrix::new(7, entries).unwrap());
/// let symmetries = Conjugations::new(&shears, &shears[0].identity());
/// assert_eq!(symmetries.orbit_size(&shears[0]), 4u8.into());
/// ```
#[derive(Clone, Debug)]
pub struct Conjugations {
    /// The identity first.
    elements: Vec<Conjugation>,
    generators: Vec<Conjugation>,
    inverts: bool,
}

impl Conjugations {
    /// Finds those that keep `moves` and `goal`.
    pub fn new(moves: &[Matrix], goal: &Matrix) -> Self {
        let with_inverse = |matrix: &Matrix| [matrix.clone(), inverse(matrix)];
        let moves = moves.iter().unique().map(with_inverse).collect_vec();
        let positions: HashMap<&Matrix, usize> = moves.iter().map(|own| &own[0]).zip(0..).collect();
        let [goal, back] = &with_inverse(goal);
        let on_moves = |own: &Conjugation| -> Option<Vec<usize>> {
            let image = |[m, back]: &[Matrix; 2]| positions.get(&own.of(m, || back)).copied();
            moves.iter().map(image).collect()
        };
        let fixing = candidates(goal.size()).filter(|own| own.of(goal, || back) == *goal);
        let found = fixing.filter_map(|own| Some((on_moves(&own)?, own)));
        let found = found.unique_by(|(images, _)| images.clone()).collect_vec();
        let is_closed = moves.iter().all(|[_, back]| positions.contains_key(back));
        Self {
            generators: generators(&found),
            elements: found.into_iter().map(|(_, own)| own).collect(),
            inverts: is_closed && *goal == goal.identity(),
        }
    }

    /// The image of `state` under each element.
    fn images(&self, state: &Matrix) -> impl Iterator<Item = Matrix> {
        let back = std::cell::OnceCell::new();
        self.elements.iter().map(move |own| own.of(state, || back.get_or_init(|| inverse(state))))
    }
}

fn inverse(matrix: &Matrix) -> Matrix {
    matrix.inverse().expect("conjugations act only on matrices that have an inverse")
}

/// A group of conjugations, the identity first and the dual ones last, since those are slower.
fn candidates(size: usize) -> impl Iterator<Item = Conjugation> {
    let basis = 0..size as u8;
    let orders = match size {
        ..=PERMUTED_SIZE => basis.permutations(size).collect(),
        _ => vec![basis.clone().collect_vec(), basis.rev().collect()],
    };
    // Negating every vector changes nothing, so the last keeps its sign.
    let signs = 0..if size <= SIGNED_SIZE { 1u32 << (size - 1) } else { 1 };
    iproduct!([false, true], orders, signs).map(|(dual, order, signs)| {
        let sources = order.into_iter().zip(0..).map(|(source, at)| (source, signs >> at & 1 == 1));
        Conjugation { sources: sources.collect(), dual }
    })
}

/// Each of the `elements` that those before it do not generate, told by what they do to the moves.
fn generators(elements: &[(Vec<usize>, Conjugation)]) -> Vec<Conjugation> {
    let identity = || Orbit::new(elements[0].0.clone());
    let mut taken = Vec::new();
    let mut made = identity();
    for element in elements {
        if made.position(&element.0).is_none() {
            taken.push(element);
            made = identity().whole(|first| {
                let then = |next: &[usize]| first.iter().map(|&m| next[m]).collect_vec();
                taken.iter().map(|(next, _)| then(next)).collect_vec()
            });
        }
    }
    taken.into_iter().map(|(_, own)| own.clone()).collect()
}

impl Symmetry<Matrix> for Conjugations {
    type Element = Conjugation;

    fn generators(&self) -> Vec<Conjugation> {
        self.generators.clone()
    }

    fn known_order(&self) -> Option<BigUint> {
        Some(self.elements.len().into())
    }

    fn act(&self, state: &Matrix, element: &Conjugation) -> Matrix {
        let back = std::cell::OnceCell::new();
        element.of(state, || back.get_or_init(|| inverse(state)))
    }

    fn then(&self, first: &Conjugation, second: &Conjugation) -> Conjugation {
        let source = |&(between, minus): &(u8, bool)| {
            let (source, other_minus) = first.sources[usize::from(between)];
            (source, minus != other_minus)
        };
        let sources = second.sources.iter().map(source).collect();
        Conjugation { sources, dual: first.dual != second.dual }
    }

    fn inverse(&self, element: &Conjugation) -> Conjugation {
        let mut inverse = element.clone();
        for (&(source, minus), at) in element.sources.iter().zip(0..) {
            inverse.sources[usize::from(source)] = (at, minus);
        }
        inverse
    }

    fn canonical(&self, state: &Matrix) -> (Matrix, Conjugation) {
        let least = self.images(state).zip(0..).min();
        let (form, at) = least.expect("the identity is an element");
        (form, self.elements[at].clone())
    }

    fn orbit_size(&self, state: &Matrix) -> BigUint {
        (self.elements.len() / self.images(state).filter(|image| image == state).count()).into()
    }

    fn invert(&self, state: &Matrix) -> Option<Matrix> {
        self.inverts.then(|| inverse(state))
    }
}
