//! The contest's operations, which generate the group, and any element as a word in them.

use std::fmt::{self, Display};
use std::ops::Range;

use itertools::Itertools;

use super::board::{BoxShape, MAX_SIDE};
use super::group::{Transform, identity, invert};
use crate::{Error, Result};

/// What a swap exchanges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Digit,
    Band,
    Row,
    Stack,
    Column,
}

impl Part {
    const ALL: [Self; 5] = [Self::Digit, Self::Band, Self::Row, Self::Stack, Self::Column];

    fn letter(self) -> &'static str {
        ["D", "R", "r", "C", "c"][self as usize]
    }

    fn count(self, shape: BoxShape) -> usize {
        match self {
            Self::Band => shape.width(),
            Self::Stack => shape.height(),
            Self::Digit | Self::Row | Self::Column => shape.side(),
        }
    }

    /// Whether `a` and `b` lie in one band or stack, where they have to.
    fn may_swap(self, shape: BoxShape, a: usize, b: usize) -> bool {
        match self {
            Self::Row => a / shape.height() == b / shape.height(),
            Self::Column => a / shape.width() == b / shape.width(),
            Self::Digit | Self::Band | Self::Stack => true,
        }
    }
}

/// One operation, which is its own inverse. Parts count from 0, digits too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Swap(Part, usize, usize),
    Transpose,
}

impl Operation {
    /// Every operation that does something, once.
    pub(super) fn all(shape: BoxShape) -> Vec<Self> {
        let swaps = Part::ALL.into_iter().flat_map(|part| {
            let pairs = (0..part.count(shape)).tuple_combinations();
            let pairs = pairs.filter(move |&(a, b)| part.may_swap(shape, a, b));
            pairs.map(move |(a, b)| Self::Swap(part, a, b))
        });
        swaps.chain(shape.is_square().then_some(Self::Transpose)).collect()
    }

    /// Reads a line such as `r 4 6`.
    pub(super) fn read(shape: BoxShape, line: &str) -> Result<Self> {
        let unknown = || Error::input("expected `F`, or one of `D R r C c` and two numbers");
        if line == "F" && shape.is_square() {
            return Ok(Self::Transpose);
        }
        let (letter, a, b) = line.split_whitespace().collect_tuple().ok_or_else(unknown)?;
        let part =
            Part::ALL.into_iter().find(|part| part.letter() == letter).ok_or_else(unknown)?;
        let count = part.count(shape);
        let index = |word: &str| match word.parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
            _ => Err(Error::input(format!("`{letter}` takes numbers from 1 to {count}"))),
        };
        let (a, b) = (index(a)?, index(b)?);
        if !part.may_swap(shape, a, b) {
            let block = if part == Part::Row { "band" } else { "stack" };
            let swap = Self::Swap(part, a, b);
            return Err(Error::input(format!("`{swap}` does not stay within one {block}")));
        }
        Ok(Self::Swap(part, a, b))
    }

    /// The name as a move, such as `r4_6`.
    pub(super) fn name(self) -> String {
        self.to_string().replacen(' ', "", 1).replace(' ', "_")
    }

    pub(super) fn transform(self, shape: BoxShape) -> Transform {
        let mut element = Transform::identity();
        match self {
            Self::Transpose => element.transposes = true,
            Self::Swap(Part::Digit, a, b) => element.digits.swap(a + 1, b + 1),
            Self::Swap(Part::Band, a, b) => swap_blocks(&mut element.rows, shape.height(), a, b),
            Self::Swap(Part::Row, a, b) => element.rows.swap(a, b),
            Self::Swap(Part::Stack, a, b) => swap_blocks(&mut element.columns, shape.width(), a, b),
            Self::Swap(Part::Column, a, b) => element.columns.swap(a, b),
        }
        element
    }

    /// Operations whose product is `element`: at most 25, since each swap settles one part.
    pub(super) fn factorise(shape: BoxShape, element: &Transform) -> Vec<Self> {
        let mut word = Vec::from_iter(element.transposes.then_some(Self::Transpose));
        // Relabelling moves the digits' sets of cells about, as the other swaps move lines.
        let digits = invert(element.digits);
        let digits = std::array::from_fn(|label| digits[label + 1] - 1);
        for (wanted, steps) in [
            (element.rows, &[(Part::Band, shape.height()), (Part::Row, 1)][..]),
            (element.columns, &[(Part::Stack, shape.width()), (Part::Column, 1)]),
            (digits, &[(Part::Digit, 1)]),
        ] {
            let mut lines: [u8; MAX_SIDE] = identity();
            for &(part, size) in steps {
                let count = part.count(shape);
                for a in 0..count {
                    let holds = |&b: &usize| lines[block(size, b)].contains(&wanted[a * size]);
                    if let Some(b) = (a + 1..count).find(holds) {
                        swap_blocks(&mut lines, size, a, b);
                        word.push(Self::Swap(part, a, b));
                    }
                }
            }
        }
        word
    }
}

fn block(size: usize, index: usize) -> Range<usize> {
    index * size..(index + 1) * size
}

fn swap_blocks(lines: &mut [u8], size: usize, a: usize, b: usize) {
    block(size, a).zip(block(size, b)).for_each(|(i, j)| lines.swap(i, j));
}

impl Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap(part, a, b) => write!(f, "{} {} {}", part.letter(), a + 1, b + 1),
            Self::Transpose => f.write_str("F"),
        }
    }
}
