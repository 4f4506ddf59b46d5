//! Least images by the engine's own search, for the boxes that are too wide for ours.

use std::sync::LazyLock;

use itertools::Itertools;
use orbitry_engine::Control;
use orbitry_engine::group::Swaps;

use crate::puzzles::sudoku::board::{Board, BoxShape};
use crate::puzzles::sudoku::group::Transform;

const SHAPE: BoxShape = BoxShape::EIGHT;
const UNLIMITED: &str = "no limit was set";

/// The blank keeps its name, and the digits exchange theirs.
static GROUP: LazyLock<Swaps> = LazyLock::new(|| {
    let runs = [1, SHAPE.side()];
    Swaps::new(SHAPE.cell_count(), &SHAPE.cell_generators(), &runs, &Control::default())
        .expect(UNLIMITED)
});

fn colours(board: &Board) -> Vec<u16> {
    board.cells().map_into().collect()
}

/// An element that takes a board to its least image.
pub(super) fn witness(board: &Board) -> Transform {
    let least = GROUP.least(&colours(board), &Control::default()).expect(UNLIMITED);
    let sources = least.points.inverse();
    let side = SHAPE.side();
    let mut element = Transform::identity();
    for line in 0..side {
        element.rows[line] = (sources.image(line * side) / side) as u8;
        element.columns[line] = (sources.image(line) % side) as u8;
        element.digits[line + 1] = least.colours.image(line + 1) as u8;
    }
    element
}

pub(super) fn stabiliser_order(board: &Board) -> u64 {
    let order = GROUP.stabiliser_order(&colours(board), &Control::default()).expect(UNLIMITED);
    order.try_into().expect("the whole group's order fits")
}
