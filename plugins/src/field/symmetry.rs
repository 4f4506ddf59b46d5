//! The rotations and reflections of a field, which turn the diggers too.

use itertools::{Itertools, iproduct};
use orbitry_engine::Symmetry;

use super::rules::{Digger, Facing, Field, Placement};

/// A transposition or none, and then reflections that reverse the order of the rows or the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Isometry {
    pub(super) transposes: bool,
    pub(super) reverses_rows: bool,
    pub(super) reverses_columns: bool,
}

impl Isometry {
    /// The same map seen in the transposed field, if `transposed`.
    fn conjugate(mut self, transposed: bool) -> Self {
        if transposed {
            std::mem::swap(&mut self.reverses_rows, &mut self.reverses_columns);
        }
        self
    }

    fn carry(self, field: Field, Digger { mut row, mut column, mut facing }: Digger) -> Digger {
        use Facing::{Down, Left, Right, Up};
        if self.transposes {
            (row, column, facing) = (column, row, [Left, Down, Right, Up][facing as usize]);
        }
        if self.reverses_rows {
            (row, facing) = (field.rows - 1 - row, [Down, Right, Up, Left][facing as usize]);
        }
        if self.reverses_columns {
            column = field.columns - 1 - column;
            facing = [Up, Left, Down, Right][facing as usize];
        }
        Digger { row, column, facing }
    }
}

/// The eight isometries of a square field, or the four of any other.
pub(super) struct Isometries(pub(super) Field);

impl Symmetry<Placement> for Isometries {
    type Element = Isometry;

    /// The whole group, since it is so small.
    fn generators(&self) -> Vec<Isometry> {
        let either = [false, true];
        iproduct!(either, either, either)
            .filter(|&(transposes, ..)| !transposes || self.0.rows == self.0.columns)
            .map(|(transposes, reverses_rows, reverses_columns)| Isometry {
                transposes,
                reverses_rows,
                reverses_columns,
            })
            .collect()
    }

    fn act(&self, placement: &Placement, element: &Isometry) -> Placement {
        placement.iter().map(|&digger| element.carry(self.0, digger)).sorted().collect()
    }

    fn then(&self, first: &Isometry, second: &Isometry) -> Isometry {
        let first = first.conjugate(second.transposes);
        Isometry {
            transposes: first.transposes != second.transposes,
            reverses_rows: first.reverses_rows != second.reverses_rows,
            reverses_columns: first.reverses_columns != second.reverses_columns,
        }
    }

    fn inverse(&self, element: &Isometry) -> Isometry {
        element.conjugate(element.transposes)
    }

    fn canonical(&self, placement: &Placement) -> (Placement, Isometry) {
        let images = self.generators().into_iter().map(|g| (self.act(placement, &g), g));
        images.min_by(|a, b| a.0.cmp(&b.0)).unwrap_or_default()
    }
}
