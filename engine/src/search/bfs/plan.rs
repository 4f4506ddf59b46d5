//! The ways to run a breadth-first search, as the caller is told of them.

use std::fmt;

use bytesize::ByteSize;
use num_bigint::BigUint;

use super::layout::{Layout, Method};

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
    /// The most that it is expected to hold in its folder, roughly.
    pub disk: f64,
    /// Whether it is expected to finish within the memory limit and the folder's free space.
    pub fits: bool,
    /// Why it was chosen.
    pub reason: &'static str,
}

impl Plan {
    /// A plan that is expected to take nothing.
    pub(super) fn new(layout: &Layout, reason: &'static str) -> Self {
        let Layout { method, inversion, .. } = *layout;
        let symmetries = layout.order.clone();
        Self {
            method,
            symmetries,
            inversion,
            seconds: 0.0,
            bytes: 0.0,
            disk: 0.0,
            fits: true,
            reason,
        }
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
        let mebibyte = f64::from(1 << 20);
        match [self.bytes, self.disk].map(|bytes| (bytes >= mebibyte).then(|| amount(bytes))) {
            [_, Some(disk)] => write!(f, " ({}, and {disk} of disk)", amount(self.bytes)),
            [Some(memory), None] => write!(f, " ({memory})"),
            [None, None] => Ok(()),
        }
    }
}

/// A rough number of bytes, in words.
pub(super) fn amount(bytes: f64) -> String {
    let hedge = if bytes < u64::MAX as f64 { "about" } else { "more than" };
    format!("{hedge} {}", ByteSize(bytes as u64))
}
