//! Square matrices over the integers modulo any number, and the groups that they generate.
//!
//! A matrix acts on rows from the right, so `a.then(&b)` is the product `ab`.

mod conjugations;
mod factor;
mod group;
mod views;

use std::fmt;

use itertools::Itertools;
use num_integer::Integer;
use smallvec::SmallVec;

pub use self::conjugations::{Conjugation, Conjugations};
pub use self::factor::Factor;
pub use self::group::MatrixGroup;

/// A square matrix of residues. It prints by rows, as `0 1 / 6 1`.
///
/// ```
/// use orbitry_engine::matrix::Matrix;
///
/// let shear = Matrix::new(12, [1, 5, 0, 1])?;
/// assert_eq!(shear.then(&shear).to_string(), "1 10 / 0 1");
/// assert_eq!(shear.inverse(), Some(Matrix::new(12, [1, -5, 0, 1])?));
/// assert_eq!(Matrix::new(12, [2, 0, 0, 1])?.inverse(), None);
/// # Ok::<(), orbitry_engine::matrix::MatrixError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Matrix {
    /// By rows.
    entries: SmallVec<[u32; 10]>,
    size: u32,
    modulus: u32,
}

/// Why some numbers are not a matrix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatrixError {
    /// The modulus is out of range.
    #[error("expected a modulus from 2 to {}, found {}", Matrix::MAX_MODULUS, .0)]
    BadModulus(i64),
    /// So many entries make no square, or one that is too large.
    #[error("expected a square matrix of 1 to {} rows, found {} entries", Matrix::MAX_SIZE, .0)]
    NotSquare(usize),
}

impl Matrix {
    /// The largest modulus.
    pub const MAX_MODULUS: u32 = 1 << 31;
    /// The most rows.
    pub const MAX_SIZE: usize = 32;

    /// The matrix with these `entries`, row by row, each reduced modulo `modulus`.
    ///
    /// # Errors
    /// The modulus is out of range, or the entries make no square within the limit.
    pub fn new(modulus: i64, entries: impl IntoIterator<Item = i64>) -> Result<Self, MatrixError> {
        if !(2..=Self::MAX_MODULUS.into()).contains(&modulus) {
            return Err(MatrixError::BadModulus(modulus));
        }
        let entries: SmallVec<_> =
            entries.into_iter().map(|entry| entry.rem_euclid(modulus) as u32).collect();
        let size = entries.len().isqrt();
        if size * size != entries.len() || !(1..=Self::MAX_SIZE).contains(&size) {
            return Err(MatrixError::NotSquare(entries.len()));
        }
        Ok(Self { entries, size: size as u32, modulus: modulus as u32 })
    }

    /// The number of rows.
    #[inline]
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// The modulus.
    pub fn modulus(&self) -> u32 {
        self.modulus
    }

    /// The residues, row by row.
    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    /// The matrix of the same size and modulus that has these `residues`, row by row. Any that are
    /// missing are zero.
    #[must_use]
    pub fn with_entries(&self, residues: impl IntoIterator<Item = u32>) -> Self {
        let mut residues = residues.into_iter().map(|own| own.min(self.modulus - 1));
        self.tabulate(|_, _| residues.next().unwrap_or(0))
    }

    /// The identity of the same size and modulus.
    #[must_use]
    pub fn identity(&self) -> Self {
        self.tabulate(|row, column| (row == column).into())
    }

    #[inline]
    fn tabulate(&self, mut entry: impl FnMut(usize, usize) -> u32) -> Self {
        let mut entries = SmallVec::from_elem(0, self.entries.len());
        for (row, own) in entries.chunks_exact_mut(self.size()).enumerate() {
            own.iter_mut().enumerate().for_each(|(column, own)| *own = entry(row, column));
        }
        Self { entries, ..*self }
    }

    #[inline]
    fn row(&self, row: usize) -> &[u32] {
        &self.entries[row * self.size()..][..self.size()]
    }

    /// The product with `next` on the right, which must have the same size and modulus.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let size = self.size();
        let (left, right) = (&self.entries[..], &next.entries[..]);
        self.tabulate(|row, column| {
            let pairs = (0..size).map(|at| (left[row * size + at], right[at * size + column]));
            sum_of_products(pairs, self.modulus)
        })
    }

    /// A power, by squaring.
    #[must_use]
    pub fn power(&self, exponent: u32) -> Self {
        let Some(highest) = exponent.checked_ilog2() else { return self.identity() };
        (0..highest).rev().fold(self.clone(), |power, bit| {
            let square = power.then(&power);
            if exponent >> bit & 1 == 1 { square.then(self) } else { square }
        })
    }

    /// The least power that is the identity, unless it is above `most`.
    pub fn order(&self, most: usize) -> Option<usize> {
        let identity = self.identity();
        let powers = std::iter::successors(Some(self.clone()), |power| Some(power.then(self)));
        Some(powers.take(most).position(|power| power == identity)? + 1)
    }

    /// The inverse, if the determinant is a unit.
    ///
    /// Modulo a composite no entry of a column need be a unit, as in `2 3 / 3 2` modulo 6. So each
    /// column is cleared by Euclid's algorithm on whole rows, which leaves the gcd as the pivot.
    pub fn inverse(&self) -> Option<Self> {
        let size = self.size();
        let mut pair = [self.clone(), self.identity()];
        let at = |pair: &[Self; 2], row: usize, column: usize| pair[0].row(row)[column];
        for column in 0..size {
            for row in column + 1..size {
                while at(&pair, row, column) != 0 {
                    let quotient = at(&pair, column, column) / at(&pair, row, column);
                    pair.iter_mut().for_each(|own| own.subtract_row(column, quotient, row));
                    pair.iter_mut().for_each(|own| own.swap_rows(column, row));
                }
            }
            let scale = reciprocal(at(&pair, column, column), self.modulus)?;
            pair.iter_mut().for_each(|own| own.scale_row(column, scale));
            for row in 0..column {
                let times = at(&pair, row, column);
                pair.iter_mut().for_each(|own| own.subtract_row(row, times, column));
            }
        }
        let [_, inverse] = pair;
        Some(inverse)
    }

    fn subtract_row(&mut self, from: usize, times: u32, row: usize) {
        if times == 0 {
            return;
        }
        let size = self.size();
        for column in 0..size {
            let less = product(self.entries[row * size + column], times, self.modulus);
            let entry = &mut self.entries[from * size + column];
            *entry = (*entry + (self.modulus - less)) % self.modulus;
        }
    }

    fn swap_rows(&mut self, a: usize, b: usize) {
        let size = self.size();
        (0..size).for_each(|column| self.entries.swap(a * size + column, b * size + column));
    }

    fn scale_row(&mut self, row: usize, scale: u32) {
        let size = self.size();
        for entry in &mut self.entries[row * size..][..size] {
            *entry = product(*entry, scale, self.modulus);
        }
    }
}

fn product(a: u32, b: u32, modulus: u32) -> u32 {
    (u64::from(a) * u64::from(b) % u64::from(modulus)) as u32
}

#[inline]
fn sum_of_products(pairs: impl Iterator<Item = (u32, u32)>, modulus: u32) -> u32 {
    let modulus = u64::from(modulus);
    // A product is below 2^62, so a sum below 2^63 has room for one more.
    let add = |sum: u64, (a, b): (u32, u32)| {
        let sum = if sum >> 63 == 0 { sum } else { sum % modulus };
        sum + u64::from(a) * u64::from(b)
    };
    (pairs.fold(0, add) % modulus) as u32
}

/// The inverse of a residue, if it is a unit.
fn reciprocal(residue: u32, modulus: u32) -> Option<u32> {
    let bezout = i64::from(residue).extended_gcd(&modulus.into());
    (bezout.gcd == 1).then(|| bezout.x.rem_euclid(modulus.into()) as u32)
}

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.chunks(self.size()).map(|row| row.iter().format(" ")).format(" / ").fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_has_an_inverse_just_if_its_determinant_is_a_unit() {
        for entries in vec![0..6; 4].into_iter().multi_cartesian_product() {
            let determinant: i64 = entries[0] * entries[3] - entries[1] * entries[2];
            let matrix = Matrix::new(6, entries).unwrap();
            let product = matrix.inverse().map(|inverse| inverse.then(&matrix));
            assert_eq!(product, (determinant.gcd(&6) == 1).then(|| matrix.identity()), "{matrix}");
        }
    }

    #[test]
    fn the_largest_entries_do_not_overflow() {
        let modulus = i64::from(Matrix::MAX_MODULUS) - 1;
        let minus_ones = Matrix::new(modulus, [-1; 64]).unwrap();
        assert_eq!(minus_ones.power(3), Matrix::new(modulus, [-64; 64]).unwrap());
    }
}
