//! A matrix that many others are multiplied by.
//!
//! Generators are mostly sparse, and near the identity. A product then differs from its left factor in
//! few columns, each a sum of few terms: by a shear of 32 rows it takes 64 products of residues, where
//! two full matrices take 32,768.

use itertools::Itertools;

use super::{Matrix, sum_of_products};

/// A right factor, as the columns in which it differs from the identity.
///
/// ```
/// use orbitry_engine::matrix::{Factor, Matrix};
///
/// let shear = Matrix::new(7, [1, 1, 0, 1])?;
/// let state = Matrix::new(7, [2, 3, 4, 5])?;
/// assert_eq!(Factor::new(&shear).after(&state), state.then(&shear));
/// assert!(Factor::new(&shear).changes(&state).eq([(1, 5), (3, 2)]));
/// # Ok::<(), orbitry_engine::matrix::MatrixError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Factor(Vec<Column>);

#[derive(Clone, Debug)]
struct Column {
    position: usize,
    /// The entries that are not zero, each after its row.
    terms: Vec<(usize, u32)>,
}

impl Factor {
    /// The factor that multiplies by `matrix`.
    pub fn new(matrix: &Matrix) -> Self {
        let column = |position| {
            let entries = (0..matrix.size()).map(|row| (row, matrix.row(row)[position]));
            Column { position, terms: entries.filter(|&(_, entry)| entry != 0).collect_vec() }
        };
        let columns = (0..matrix.size()).map(column);
        Self(columns.filter(|own| own.terms != [(own.position, 1)]).collect())
    }

    /// The entries of the product that may differ from those of `left`, each after its position among
    /// the [entries](Matrix::entries). `left` must have the factor's size and modulus.
    #[inline]
    pub fn changes(&self, left: &Matrix) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().flat_map(move |Column { position, terms }| {
            (0..left.size()).map(move |row| {
                let entries = left.row(row);
                let pairs = terms.iter().map(|&(at, entry)| (entries[at], entry));
                (row * left.size() + position, sum_of_products(pairs, left.modulus))
            })
        })
    }

    /// The whole product.
    pub fn after(&self, left: &Matrix) -> Matrix {
        let mut product = left.clone();
        self.changes(left).for_each(|(position, entry)| product.entries[position] = entry);
        product
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::group::random;

    #[test]
    fn a_factor_multiplies_as_its_matrix_does() {
        let rng = &mut random::seeded();
        for (modulus, size) in
            [2, 6, i64::from(Matrix::MAX_MODULUS)].into_iter().cartesian_product(1..7)
        {
            for density in [0.0, 0.1, 0.5, 1.0] {
                let mut draw = |density| {
                    let entry = |at: usize| match rng.random_bool(density) {
                        true => rng.random_range(0..modulus),
                        false => at.is_multiple_of(size + 1).into(),
                    };
                    Matrix::new(modulus, (0..size * size).map(entry)).unwrap()
                };
                let (left, right) = (draw(1.0), draw(density));
                assert_eq!(Factor::new(&right).after(&left), left.then(&right));
            }
        }
    }
}
