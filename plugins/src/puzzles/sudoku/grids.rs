//! The full grids, in all and up to the group.
//!
//! Their `bands` give the total. For the classes, the grids are taken up to the names of their digits, and
//! Burnside's lemma asks how many of those each permutation of the cells fixes: `templates` tell.
//!
//! To list the classes, only *reduced* grids are searched: the first row is in order, and down the first
//! column so are the rows of each band and the bands. Every least image is one of them.

use orbitry_engine::group::{Count, count_by_classes};
use orbitry_engine::{Control, Symmetry};

use super::orbit::factorial;
use super::templates::Templates;
use super::{Board, BoxShape, bands};
use crate::{Countable, Error, Result};

impl Countable for BoxShape {
    fn count(&self, control: &Control) -> Result<Count> {
        let total = bands::count(*self, control)?;
        let nameless = &total / factorial(self.side());
        let templates = Templates::new(*self);
        let generators = self.cell_generators();
        let count = count_by_classes(self.cell_count(), &generators, nameless, control, |class| {
            Ok::<_, Error>(templates.fixed(class, control)?.into())
        })?;
        Ok(Count::new(total, count.classes))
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
    if shape.side() > BoxShape::SIX.side() {
        let reason = "full grids are listed one by one, which only sudoku:2x2 and 2x3 allow";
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

#[cfg(test)]
mod tests {
    use super::*;

    /// OEIS A107739 and A109741, and for the boxes that are not square the pages of Russell and Jarvis.
    #[test]
    fn the_grids_have_their_published_counts() {
        for (shape, total, classes) in [
            (BoxShape::FOUR, 288u128, 2u64),
            (BoxShape::SIX, 28_200_960, 49),
            (BoxShape::EIGHT, 29_136_487_207_403_520, 1_673_187),
            (BoxShape::NINE, 6_670_903_752_021_072_936_960, 5_472_730_538),
        ] {
            assert_eq!(shape.count(&Control::default()).unwrap(), Count::new(total, classes));
        }
    }
}
