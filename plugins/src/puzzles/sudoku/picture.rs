//! Boards as pictures, and the cells that an operation carries.

use itertools::iproduct;

use super::operation::Operation;
use super::{Board, BoxShape};
use crate::picture::{Cell, Panel, Tint};

impl BoxShape {
    pub(super) fn draw(self, board: &Board) -> Panel {
        let cell = |digit: u8| match digit.checked_sub(1) {
            Some(rank) => Cell::new(digit, Tint::spread(rank.into(), self.side())),
            None => Cell::default(),
        };
        let boxes = Some((self.height(), self.width()));
        Panel { boxes, ..Panel::new(self.side(), board.cells().map(cell)) }
    }

    /// The cells, numbered by rows, that `operation` takes digits from and to.
    pub(super) fn carried(self, operation: Operation) -> Vec<(usize, usize)> {
        let side = self.side();
        let element = operation.transform(self);
        let pairs = iproduct!(0..side, 0..side).map(|(row, column)| {
            let (a, b) = (usize::from(element.rows[row]), usize::from(element.columns[column]));
            (if element.transposes { b * side + a } else { a * side + b }, row * side + column)
        });
        pairs.filter(|(from, to)| from != to).collect()
    }
}
