//! The base of a matrix group's chain: views that each show a little more, which keeps the orbits short.
//!
//! A row is seen modulo a prime up to scalars, then as it is, then modulo each higher power of the prime.
//! SL(2, p) has orbits of `p + 1`, `p − 1` and `p` points, where its first row alone has `p² − 1`.
//!
//! Where the generators are triangular in blocks, in any order of the basis, the entries nearest the
//! diagonal are seen first. The Heisenberg group has three orbits of `p` points, and the last is its centre:
//!
//! ```text
//! 1 a c      first (1 a), then (1 b), then (1 a c)
//! 0 1 b
//! 0 0 1
//! ```

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Matrix, product, reciprocal};

/// With more views than this, whole rows are seen. Each level of a chain is a level of recursion.
const MAX_VIEWS: usize = 1 << 10;

pub(super) type Point = SmallVec<[u32; 4]>;

/// What a level sees of a matrix: part of one row modulo a divisor, perhaps only up to scalars.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    row: usize,
    /// A bit for each. In a product, these entries of the row depend on no other of the left factor.
    columns: u32,
    modulus: u32,
    projective: bool,
}

impl View {
    pub(super) fn of(self, matrix: &Matrix) -> Point {
        let entries = matrix.row(self.row).iter().zip(0..);
        let seen = entries.filter(|&(_, column)| self.columns >> column & 1 == 1);
        let mut point: Point = seen.map(|(own, _)| own % self.modulus).collect();
        let lead = point.iter().find(|&&own| own != 0).filter(|&&own| self.projective && own != 1);
        if let Some(scale) = lead.and_then(|&lead| reciprocal(lead, self.modulus)) {
            point.iter_mut().for_each(|own| *own = product(*own, scale, self.modulus));
        }
        point
    }
}

/// Views that together tell any element of the group of `generators` from its `identity`.
pub(super) fn views(
    identity: &Matrix,
    generators: &[Matrix],
) -> impl Iterator<Item = View> + use<> {
    let size = identity.size();
    let divisors = divisors(identity.modulus());
    let mut parts = parts(&supports(size, generators));
    if parts.len() * divisors.len() > MAX_VIEWS {
        parts = (0..size).map(|row| (row, u32::MAX)).collect();
    }
    let view = |((row, columns), (modulus, projective))| View { row, columns, modulus, projective };
    parts.into_iter().cartesian_product(divisors).map(view)
}

/// Each row with the columns that lie on a way from it to some column, the fewest first.
fn parts(supports: &[u32]) -> Vec<(usize, u32)> {
    let all = 0..supports.len();
    let leading_to = |column: usize| -> u32 {
        all.clone().filter(|&via| supports[via] >> column & 1 == 1).map(|via| 1 << via).sum()
    };
    let pairs = all.clone().cartesian_product(all.clone());
    let parts = pairs.map(|(row, column)| (row, supports[row] & leading_to(column)));
    let parts = parts.filter(|&(_, columns)| columns != 0).unique();
    parts.sorted_by_key(|&(_, columns)| columns.count_ones()).collect()
}

/// For each row, a bit for each column in which a product of `generators` may be other than zero.
fn supports(size: usize, generators: &[Matrix]) -> Vec<u32> {
    let own = |row: usize| {
        let columns = generators.iter().flat_map(|own| own.row(row).iter().positions(|&x| x != 0));
        columns.fold(1 << row, |support, column| support | 1 << column)
    };
    let mut supports: Vec<u32> = (0..size).map(own).collect();
    // Warshall's transitive closure.
    for (via, row) in (0..size).cartesian_product(0..size) {
        if supports[row] >> via & 1 == 1 {
            supports[row] |= supports[via];
        }
    }
    supports
}

/// The divisors that a row is seen modulo, in turn, each with whether that is up to scalars.
fn divisors(mut modulus: u32) -> Vec<(u32, bool)> {
    let mut divisors = Vec::new();
    while modulus > 1 {
        let prime =
            (2..=modulus.isqrt()).find(|&own| modulus.is_multiple_of(own)).unwrap_or(modulus);
        divisors.push((prime, true));
        let mut power = 1;
        while modulus.is_multiple_of(prime) {
            modulus /= prime;
            power *= prime;
            divisors.push((power, false));
        }
    }
    divisors
}
