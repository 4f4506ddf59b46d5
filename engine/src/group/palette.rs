//! Which colourings are counted, and what counting them gives.

use num_bigint::BigUint;

use crate::Stop;

/// The colours of a colouring, and perhaps how many points take each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    pub(super) colours: usize,
    pub(super) content: Option<Vec<usize>>,
    pub(super) swaps: bool,
}

impl Palette {
    /// Any of `colours` colours on each point.
    pub fn any(colours: u16) -> Self {
        Self { colours: colours.into(), content: None, swaps: false }
    }

    /// Each colour on exactly as many points as `content` says.
    pub fn exactly(content: Vec<usize>) -> Self {
        Self { colours: content.len(), content: Some(content), swaps: false }
    }

    /// Whether two colourings are in one class too if they differ by an exchange of colours. With a
    /// content, only colours of equal amounts can be exchanged.
    #[must_use]
    pub fn with_swaps(self, swaps: bool) -> Self {
        Self { swaps, ..self }
    }

    /// The number of colours.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// How many of the first colours it takes to meet every class on so many points.
    pub(super) fn usable(&self, points: usize) -> usize {
        if self.swaps && self.content.is_none() {
            self.colours.min(points.max(1))
        } else {
            self.colours
        }
    }

    pub(super) fn check(&self, points: usize) -> Result<(), CountError> {
        let painted = self.content.iter().flatten().fold(0, |sum, &n| n.saturating_add(sum));
        if !(1..=u16::MAX.into()).contains(&self.colours) {
            Err(CountError::Palette(format!("expected 1 to {} colours", u16::MAX)))
        } else if self.content.is_some() && painted != points {
            let cause = format!("the content adds up to {painted}, but there are {points} slots");
            Err(CountError::Palette(cause))
        } else {
            Ok(())
        }
    }
}

/// How many there are of something that a group acts on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// In all.
    pub total: BigUint,
    /// Up to the group.
    pub classes: BigUint,
}

impl Count {
    /// So many in all, in so many classes.
    pub fn new(total: impl Into<BigUint>, classes: impl Into<BigUint>) -> Self {
        Self { total: total.into(), classes: classes.into() }
    }
}

/// Why colourings were not counted or listed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The palette does not fit the points.
    #[error("{0}")]
    Palette(String),
    /// The work was estimated, and would take too long.
    #[error("{0}")]
    OutOfReach(String),
    /// A limit came first.
    #[error(transparent)]
    Stopped(#[from] Stop),
}
