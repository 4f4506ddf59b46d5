//! Permutations as disjoint cycles: their written form, and their sparse one.

use std::fmt;
use std::str::FromStr;

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::{Perm, PermError};

/// Disjoint cycles. Each sends a point to the next one in it.
///
/// Points count from 0 in code and from 1 in text, where spaces or commas separate them.
///
/// ```
/// use orbitry_engine::group::Cycles;
///
/// let cycles = Cycles::new([0..3, 3..5])?;
/// assert_eq!(cycles, "(1,2,3)(4,5)".parse()?);
/// assert_eq!(cycles.to_perm(5).permute(b"abcde"), b"cabed");
/// # Ok::<(), orbitry_engine::group::PermError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cycles(Vec<Vec<usize>>);

impl Cycles {
    /// The product of `cycles`.
    ///
    /// # Errors
    /// A point occurs twice, or is past [`Perm::MAX_DEGREE`].
    pub fn new(
        cycles: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    ) -> Result<Self, PermError> {
        Self::counted_from(0, cycles.into_iter().map(Vec::from_iter).collect())
    }

    fn counted_from(first: usize, mut cycles: Vec<Vec<usize>>) -> Result<Self, PermError> {
        let mut seen = HashSet::with_capacity(cycles.iter().map(Vec::len).sum());
        if let Some(&point) = cycles.iter().flatten().find(|&&point| !seen.insert(point)) {
            return Err(PermError::Repeated(point));
        }
        for point in cycles.iter_mut().flatten() {
            if !(first..first + Perm::MAX_DEGREE).contains(point) {
                return Err(out_of_range(point.to_string(), first));
            }
            *point -= first;
        }
        Ok(Self::trusted(cycles))
    }

    pub(super) fn trusted(cycles: impl IntoIterator<Item = Vec<usize>>) -> Self {
        Self(cycles.into_iter().filter(|cycle| !cycle.is_empty()).collect())
    }

    /// From each point that a permutation moves, with its image.
    pub(crate) fn from_arrows(arrows: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let arrows = arrows.into_iter().filter(|(point, image)| point != image).collect_vec();
        let mut left: HashMap<usize, usize> = arrows.iter().copied().collect();
        Self::trusted(arrows.into_iter().map(|(mut point, _)| {
            let walk = || left.remove(&point).map(|image| std::mem::replace(&mut point, image));
            std::iter::from_fn(walk).collect()
        }))
    }

    /// Each point that moves, with its image.
    pub(crate) fn arrows(&self) -> impl Iterator<Item = (usize, usize)> {
        let moving = self.iter().filter(|cycle| cycle.len() > 1);
        moving.flat_map(|cycle| cycle.iter().copied().circular_tuple_windows())
    }

    /// Whether the permutation is a product of an odd number of swaps.
    pub fn is_odd(&self) -> bool {
        self.iter().filter(|cycle| cycle.len() % 2 == 0).count() % 2 == 1
    }

    /// Each cycle in turn.
    pub fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// One more than the highest point named.
    pub fn degree(&self) -> usize {
        self.iter().flatten().max().map_or(0, |highest| highest + 1)
    }

    /// The same permutation as a list of at least `degree` points.
    pub fn to_perm(&self, degree: usize) -> Perm {
        let mut images = (0..degree.max(self.degree()) as u32).collect_vec();
        self.arrows().for_each(|(point, image)| images[point] = image as u32);
        Perm::trusted(images)
    }
}

fn out_of_range(found: String, first: usize) -> PermError {
    PermError::OutOfRange { found, first, last: first + Perm::MAX_DEGREE - 1 }
}

fn syntax(expected: &'static str, rest: &str) -> PermError {
    let found = match rest.split_whitespace().next() {
        Some(word) => format!("`{}`", word.chars().take(20).collect::<String>()),
        None => "the end".to_owned(),
    };
    PermError::Syntax { expected, found }
}

impl FromStr for Cycles {
    type Err = PermError;

    fn from_str(text: &str) -> Result<Self, PermError> {
        let point = |word: &str| match word.parse() {
            Ok(point) => Ok(point),
            _ if word.bytes().all(|b| b.is_ascii_digit()) => Err(out_of_range(word.into(), 1)),
            _ => Err(syntax("a number", word)),
        };
        let mut cycles = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let open = rest.strip_prefix('(').ok_or_else(|| syntax("`(`", rest))?;
            let (inside, after) = open.split_at(open.find(['(', ')']).unwrap_or(open.len()));
            let words = inside.split(|c: char| c == ',' || c.is_whitespace());
            cycles.push(words.filter(|word| !word.is_empty()).map(point).try_collect()?);
            rest = after.strip_prefix(')').ok_or_else(|| syntax("`)`", after))?.trim_start();
        }
        Self::counted_from(1, cycles)
    }
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("()");
        }
        self.iter().try_for_each(|cycle| write!(f, "({})", cycle.iter().map(|p| p + 1).format(" ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Cycles>().map_or_else(|error| error.to_string(), |cycles| cycles.to_string())
    }

    #[test]
    fn commas_spaces_and_line_breaks_separate_points() {
        assert_eq!(read(" (1,2, 3)\n( 5 4 )() "), "(1 2 3)(5 4)");
        assert_eq!(read(""), "()");
    }

    #[test]
    fn faults_are_given_as_they_were_written() {
        assert_eq!(read("(1 2)(3 1)"), "1 occurs twice in one permutation");
        assert!(read("(0 1)").starts_with("0 is out of range: expected 1 to"));
        assert!(read("(1 99999999999999999999999)").contains("out of range"));
        assert!(read("(1 2").starts_with("expected `)`"));
        assert!(read("(1 b)").ends_with("found `b`"));
    }
}
