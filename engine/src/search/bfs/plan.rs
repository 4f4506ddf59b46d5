//! The ways to run a breadth-first search, as the caller is told of them.

use std::fmt;

use num_bigint::BigUint;

use super::layout::Layout;

/// How states are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Two bits for each element of the group, in rows of cosets that moves permute whole.
    Rows,
    /// Three bits for each number of an index, with every child ranked.
    Ranks,
    /// The keys of the last layers.
    Frontier,
}

impl Method {
    pub(super) const ALL: [Self; 3] = [Self::Frontier, Self::Ranks, Self::Rows];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rows => "rows of cosets",
            Self::Ranks => "ranked states",
            Self::Frontier => "a frontier of keys",
        })
    }
}

/// How a breadth-first search is run, and why. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// How states are stored.
    pub method: Method,
    /// The order of the group that they are reduced by, where it is known.
    pub symmetries: Option<BigUint>,
    /// Whether they are reduced by inversion too.
    pub inversion: bool,
    /// The time that it is expected to take, roughly.
    pub seconds: f64,
    /// The memory that it is expected to take under its limit, roughly.
    pub bytes: f64,
    /// Why it was chosen.
    pub reason: &'static str,
}

impl Plan {
    /// A plan that is expected to take nothing.
    pub(super) fn new(layout: &Layout, reason: &'static str) -> Self {
        let Layout { method, inversion, .. } = *layout;
        let symmetries = layout.order.clone();
        Self { method, symmetries, inversion, seconds: 0.0, bytes: 0.0, reason }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.method)?;
        match &self.symmetries {
            None => write!(f, ", reduced by the plugin's symmetry")?,
            Some(order) if order.bits() > 1 => write!(f, ", reduced by {order} symmetries")?,
            Some(_) => {}
        }
        if self.inversion {
            write!(f, ", with inversion")?;
        }
        write!(f, ": {}", self.reason)?;
        match self.bytes / f64::from(1 << 20) {
            megabytes @ 1.0..1e9 => write!(f, " (about {megabytes:.0} MiB)"),
            _ => Ok(()),
        }
    }
}
