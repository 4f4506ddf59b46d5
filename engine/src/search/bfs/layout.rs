//! How a search lays its states out: the planner's choice, as a value that a checkpoint records.
//!
//! A layout holds all that was chosen. With the puzzle, it decides where each state is stored,
//! whatever the threads, the memory and the cost model. It is written as lines of a manifest, each
//! a key and its values, so that a new kind of layout needs only new keys.

use std::fmt::{self, Display};

use itertools::Itertools;
use num_bigint::BigUint;

use super::plan::Method;
use crate::group::Perm;
use crate::index::Cut;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub(super) method: Method,
    /// The order of the group that states are reduced by, unless it is a plugin's own.
    pub(super) order: Option<BigUint>,
    /// Whether they are reduced by inversion too.
    pub(super) inversion: bool,
    /// Whether classes are told apart by canonical labelling, rather than by trying each symmetry.
    pub(super) labelled: bool,
    /// The symmetries that are tried, on the core's points, without the identity.
    pub(super) symmetries: Vec<Perm>,
    /// The subgroups of rows.
    pub(super) cut: Option<Cut>,
}

impl Layout {
    /// Every state by itself.
    pub(super) fn plain(method: Method) -> Self {
        Self::listed(method, Vec::new())
    }

    /// Reduced by the identity and `symmetries`.
    pub(super) fn listed(method: Method, symmetries: Vec<Perm>) -> Self {
        let order = Some((symmetries.len() + 1).into());
        Self { method, order, inversion: false, labelled: false, symmetries, cut: None }
    }

    pub(super) fn is_plain(&self) -> bool {
        !self.inversion && self.order == Some(1u8.into())
    }

    /// Its method and its reduction, in words.
    pub(super) fn name(&self) -> String {
        let order = self.order.as_ref().map_or("the plugin's".to_owned(), BigUint::to_string);
        let inverted = if self.inversion { ", inverted" } else { "" };
        let labelled = if self.labelled { ", labelled" } else { "" };
        format!("{} under {order} symmetries{inverted}{labelled}", self.method)
    }

    /// Reads what was written, given the values of the lines that have each key.
    pub(super) fn parse<'a>(lines: impl Fn(&'static str) -> Vec<&'a str>) -> Option<Self> {
        let (method, rest) = lines("way").first()?.split_once(" under ")?;
        let (order, marks) = rest.split_once(" symmetries")?;
        let numbers = |line: &str| -> Option<Vec<usize>> {
            line.split(' ').map(|number| number.parse().ok()).collect()
        };
        let symmetry = |line| Perm::new(numbers(line)?).ok();
        let cut = |line| match &numbers(line)?[..] {
            &[row_level, block_level, ref base @ ..] => {
                Some(Cut { base: base.to_vec(), row_level, block_level })
            }
            _ => None,
        };
        Some(Self {
            method: Method::ALL.into_iter().find(|own| own.to_string() == method)?,
            order: if order == "the plugin's" { None } else { Some(order.parse().ok()?) },
            inversion: marks.contains(", inverted"),
            labelled: marks.contains(", labelled"),
            symmetries: lines("symmetry").into_iter().map(symmetry).collect::<Option<_>>()?,
            cut: lines("stabilisers").first().copied().and_then(cut),
        })
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "way {}", self.name())?;
        if let Some(Cut { base, row_level, block_level }) = &self.cut {
            let numbers = [row_level, block_level].into_iter().chain(base);
            writeln!(f, "stabilisers {}", numbers.format(" "))?;
        }
        self.symmetries.iter().try_for_each(|symmetry| {
            let images = (0..symmetry.degree()).map(|point| symmetry.image(point));
            writeln!(f, "symmetry {}", images.format(" "))
        })
    }
}
