//! Names that stand for several moves, and cost nothing until they are read.

use itertools::Itertools;

use super::{Move, MoveError, Moves};

/// A name for a sequence, such as `2-3Rw` for `2R 3R`.
///
/// ```
/// use orbitry_engine::{Generator, Metric, Moves, Shorthand};
///
/// let sides = Moves::new(["A", "B"].map(|name| Generator::cyclic(name, 4)), Metric::Turn)?;
/// let flip = Shorthand::new("flip", "").regripping([("A", "B"), ("B", "A")]);
/// let sides = sides.with_shorthands([Shorthand::new("both", "A B"), flip])?;
/// assert_eq!(sides.write(&sides.parse("both' flip A2")?), "A' B' A2");
/// # Ok::<(), orbitry_engine::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shorthand {
    name: String,
    sequence: String,
    regrip: Vec<(String, String)>,
}

impl Shorthand {
    /// A name for `sequence`, which is written in generators.
    pub fn new(name: impl Into<String>, sequence: impl Into<String>) -> Self {
        Self { name: name.into(), sequence: sequence.into(), regrip: Vec::new() }
    }

    /// Says that the puzzle is held otherwise afterwards: in each pair, what the first generator
    /// turned is now where the second turns. It is for a puzzle that has no slots to show how it is
    /// held. A sequence is read with its moves named as the puzzle is held at its end.
    #[must_use]
    pub fn regripping(
        mut self,
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.regrip = pairs.into_iter().map(|(from, to)| (from.into(), to.into())).collect();
        self
    }
}

/// A shorthand that has been read. Its number follows those of the generators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Expansion {
    pub(super) name: String,
    pub(super) word: Vec<Move>,
    /// The new name of each generator, or nothing if they keep theirs.
    pub(super) regrip: Vec<u32>,
}

impl Moves {
    /// The same moves, whose sequences may use these `shorthands`.
    ///
    /// # Errors
    /// A name is unusable or taken, a sequence cannot be read, or a regrip is no permutation.
    pub fn with_shorthands(
        mut self,
        shorthands: impl IntoIterator<Item = Shorthand>,
    ) -> Result<Self, MoveError> {
        let read: Vec<_> = shorthands.into_iter().map(|own| self.expansion(own)).try_collect()?;
        let numbers = (self.generators.len() + self.shorthands.len()) as u32..;
        for (Expansion { name, .. }, number) in read.iter().zip(numbers) {
            if self.by_name.insert(name.clone(), number).is_some() {
                return Err(MoveError::Duplicate(name.clone()));
            }
        }
        self.shorthands = self.shorthands.iter().cloned().chain(read).collect();
        Ok(self)
    }

    fn expansion(&self, shorthand: Shorthand) -> Result<Expansion, MoveError> {
        let Shorthand { name, sequence, regrip: pairs } = shorthand;
        Self::check_name(&name)?;
        let count = if pairs.is_empty() { 0 } else { self.generators.len() as u32 };
        let generator = |name: &String| {
            let number = self.by_name.get(name).copied().filter(|&number| number < count);
            number.ok_or_else(|| self.unknown(name))
        };
        let mut regrip = (0..count).collect_vec();
        for (from, to) in &pairs {
            regrip[generator(from)? as usize] = generator(to)?;
        }
        if !regrip.iter().all_unique() {
            return Err(MoveError::BadName(name));
        }
        Ok(Expansion { word: self.parse(&sequence)?, name, regrip })
    }

    /// The shorthand with this number, unless it is a generator's.
    pub(super) fn shorthand(&self, number: u32) -> Option<&Expansion> {
        self.shorthands.get((number as usize).checked_sub(self.generators.len())?)
    }

    /// Takes the regrips out of `word`, where each stands as a move with its shorthand's number.
    pub(super) fn settle_regrips(&self, word: &mut Vec<Move>) {
        if word.iter().all(|m| self.shorthand(m.generator).is_none()) {
            return;
        }
        // Going backwards: what each generator will be called at the end.
        let mut last_names = (0..self.generators.len() as u32).collect_vec();
        for m in word.iter_mut().rev() {
            let Some(Expansion { regrip, .. }) = self.shorthand(m.generator) else {
                m.generator = last_names[m.generator as usize];
                continue;
            };
            let later = last_names.clone();
            for (before, after) in regrip.iter().map(|&after| after as usize).enumerate() {
                let (before, after) = if m.power > 0 { (before, after) } else { (after, before) };
                last_names[before] = later[after];
            }
        }
        word.retain(|m| self.shorthand(m.generator).is_none());
    }
}
