//! How a search lays its states out: the planner's choice, as a value that a checkpoint records.
//!
//! A layout holds all that was chosen. With the puzzle, it decides where each state is stored,
//! whatever the threads, the memory and the cost model. It is written as lines of a manifest, each
//! a key and its values, so that a new kind of layout needs only new keys.

use std::fmt::{self, Display};

use itertools::Itertools;
use num_bigint::BigUint;

use crate::group::Perm;
use crate::index::Cut;

/// How states are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// One or two bits for each state, in rows of cosets that moves permute whole.
    Rows,
    /// Two bits for each number of an index, with every child ranked.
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
    pub(super) index: Index,
}

/// What tells states apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Index {
    /// Their keys, or the ranks of those.
    Keys,
    Rows(Cut),
    /// A word, with the slots of its high half.
    Halves(Vec<usize>),
    /// A product, with the class of each code in each of its coordinates.
    Coordinates(Vec<Vec<usize>>),
}

impl Layout {
    /// Every state by itself.
    pub(super) fn plain(method: Method) -> Self {
        Self::listed(method, Vec::new())
    }

    /// Reduced by the identity and `symmetries`.
    pub(super) fn listed(method: Method, symmetries: Vec<Perm>) -> Self {
        let order = Some((symmetries.len() + 1).into());
        Self { method, order, inversion: false, labelled: false, symmetries, index: Index::Keys }
    }

    /// An index of cosets, reduced by the identity and `symmetries`.
    pub(super) fn indexed(index: Index, symmetries: Vec<Perm>) -> Self {
        let method = if matches!(index, Index::Rows(_)) { Method::Rows } else { Method::Ranks };
        Self { index, ..Self::listed(method, symmetries) }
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
        let method = Method::ALL.into_iter().find(|own| own.to_string() == method)?;
        let lists = |key| -> Option<Vec<Vec<usize>>> {
            let numbers =
                |line: &str| line.split_whitespace().map(|own| own.parse().ok()).collect();
            lines(key).into_iter().map(numbers).collect()
        };
        let perms = |key| -> Option<Vec<Perm>> {
            lists(key)?.into_iter().map(|images| Perm::new(images).ok()).collect()
        };
        let index = match (lists("split")?.pop(), lists("coordinate")?) {
            _ if method == Method::Rows => {
                Index::Rows(Cut { row: perms("row")?, block: perms("block")? })
            }
            (Some(slots), _) => Index::Halves(slots),
            (None, coordinates) if coordinates.is_empty() => Index::Keys,
            (None, coordinates) => Index::Coordinates(coordinates),
        };
        Some(Self {
            method,
            order: if order == "the plugin's" { None } else { Some(order.parse().ok()?) },
            inversion: marks.contains(", inverted"),
            labelled: marks.contains(", labelled"),
            symmetries: perms("symmetry")?,
            index,
        })
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "way {}", self.name())?;
        match &self.index {
            Index::Keys => {}
            Index::Rows(Cut { row, block }) => {
                write_lists(f, "row", row.iter().map(Perm::images))?;
                write_lists(f, "block", block.iter().map(Perm::images))?;
            }
            Index::Halves(slots) => write_lists(f, "split", [&slots[..]])?,
            Index::Coordinates(all) => write_lists(f, "coordinate", all.iter().map(Vec::as_slice))?,
        }
        write_lists(f, "symmetry", self.symmetries.iter().map(Perm::images))
    }
}

/// Writes each of `lists` as a line that starts with `key`.
fn write_lists<'a, T: Display + 'a>(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    lists: impl IntoIterator<Item = &'a [T]>,
) -> fmt::Result {
    lists.into_iter().try_for_each(|list| writeln!(f, "{key} {}", list.iter().format(" ")))
}
