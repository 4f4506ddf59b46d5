//! The full grids of the small boards, in all and up to the group.
//!
//! Only *reduced* grids are searched: the first row is in order, and down the first column so are
//! the rows of each band and the bands. Each stands for equally many grids, and every least image
//! is one of them.

use orbitry_engine::group::Count;
use orbitry_engine::{Control, Symmetry};

use super::orbit::factorial;
use super::{Board, BoxShape};
use crate::{Countable, Error, Result};

impl Countable for BoxShape {
    fn count(&self, control: &Control) -> Result<Count> {
        let mut reduced = 0;
        let mut classes = 0u64;
        for_each_reduced(*self, control, &mut |grid| {
            reduced += 1;
            classes += u64::from(self.canonical(grid).0 == *grid);
            Ok(())
        })?;
        let height = self.height();
        let others = self.width() - 1;
        let rows = factorial(height - 1) * factorial(height).pow(others as u32) * factorial(others);
        Ok(Count::new(reduced * rows * factorial(self.side()), classes))
    }

    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        for_each_reduced(*self, control, &mut |grid| {
            if self.canonical(grid).0 == *grid { emit(&grid.to_string()) } else { Ok(()) }
        })
    }
}

fn for_each_reduced(
    shape: BoxShape,
    control: &Control,
    visit: &mut dyn FnMut(&Board) -> Result<()>,
) -> Result<()> {
    if shape == BoxShape::NINE {
        let reason = "full grids are searched one by one, which only sudoku:2x2 and 2x3 allow";
        return Err(Error::OutOfReach(reason.to_owned()));
    }
    extend(shape, &mut (1..=shape.side() as u8).collect(), &mut |cells| {
        control.check()?;
        visit(&shape.fill(|cell| cells[cell]))
    })
}

/// Visits each reduced grid that starts with `cells`.
fn extend(
    shape: BoxShape,
    cells: &mut Vec<u8>,
    visit: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let side = shape.side();
    let height = shape.height();
    let width = shape.width();
    let (row, column) = (cells.len() / side, cells.len() % side);
    if row == side {
        return visit(cells);
    }
    let sees = |r: usize, c: usize| {
        r == row || c == column || (r / height, c / width) == (row / height, column / width)
    };
    let seen = cells.iter().enumerate().filter(|(cell, _)| sees(cell / side, cell % side));
    let taken = seen.fold(0u16, |taken, (_, digit)| taken | 1 << digit);
    let above = row - if row % height == 0 { height } else { 1 };
    let least = if column == 0 { cells[above * side] + 1 } else { 1 };
    for digit in (least..=side as u8).filter(|digit| taken >> digit & 1 == 0) {
        cells.push(digit);
        extend(shape, cells, visit)?;
        cells.pop();
    }
    Ok(())
}
