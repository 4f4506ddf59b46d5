//! The least image of a board, with an element that reaches it and the number of those that do.

mod general;
mod lines;
mod pairs;
mod search;
mod stacks;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use orbitry_engine::Symmetry;

use self::lines::contents;
use self::search::{Way, search};
use super::board::{Board, BoxShape, transposed};
use super::group::Transform;

/// A board's least image, and what the search learnt on the way.
pub(super) struct Least {
    shape: BoxShape,
    pub(super) image: Board,
    found: Found,
}

enum Found {
    /// One of the ways to it that our search told apart, and their number.
    ByRows {
        way: Way,
        ways: u64,
    },
    ByEngine(Transform),
}

impl Least {
    /// Searches on the best vectors of this CPU.
    pub(super) fn new(shape: BoxShape, board: &Board) -> Self {
        if shape != BoxShape::EIGHT {
            return Self::at(Level::new(), shape, board);
        }
        let element = general::witness(board);
        Self { shape, image: shape.act(board, &element), found: Found::ByEngine(element) }
    }

    pub(super) fn at(level: Level, shape: BoxShape, board: &Board) -> Self {
        dispatch!(level, simd => search(simd, shape, board))
    }

    /// An element that takes the board to its image.
    pub(super) fn witness(&self) -> Transform {
        match &self.found {
            Found::ByRows { way, .. } => way.transform(self.shape),
            Found::ByEngine(element) => *element,
        }
    }

    /// The number of elements that fix the board, which is the number that take it to its image.
    /// A way stands for every order of equal lines, of twin bands and of absent digits.
    pub(super) fn stabiliser_order(&self) -> u64 {
        let Found::ByRows { ways, .. } = self.found else {
            return general::stabiliser_order(&self.image);
        };
        let side = self.shape.side();
        let height = self.shape.height();
        let width = self.shape.width();
        let (rows, columns) = (self.image.grid, transposed(&self.image.grid));
        let bands = rows[..side].chunks(height);
        let stacks = columns[..side].chunks(width);
        let twins = bands.clone().map(|band| contents(height, |i| band[i])).collect_vec();
        let lines: u64 = bands.chain(stacks).map(rearrangements).product();
        let used = self.image.cells().max().unwrap_or(0);
        let absent: u64 = (1..=side as u64 - u64::from(used)).product();
        ways * lines * rearrangements(&twins) * absent
    }
}

/// The number of permutations of `items` that change nothing.
fn rearrangements<T: PartialEq>(items: &[T]) -> u64 {
    let copies = |last| items[..=last].iter().filter(|&item| *item == items[last]).count() as u64;
    (0..items.len()).map(copies).product()
}
