//! The field as a board, whose isometries turn the diggers too.

use orbitry_engine::constraint::{CliqueCover, ConflictGraph, Fault};

use super::rules::{Digger, Facing, Field};
use crate::Result;
use crate::host::placement::{Board, Isometry, Placements};

impl Field {
    pub(super) fn model(self) -> Result<Placements<Self>> {
        Placements::new(self, self.witness())
    }
}

impl Board for Field {
    type Piece = Digger;

    const SYMBOLS: &str = Facing::SYMBOLS;

    fn sides(self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    fn piece(self, cell: usize, kind: usize) -> Digger {
        self.digger(cell, Facing::ALL[kind])
    }

    fn cell_and_kind(self, digger: Digger) -> (usize, usize) {
        (self.cell(digger), digger.facing as usize)
    }

    fn conflicts(self) -> Result<(ConflictGraph, CliqueCover), Fault> {
        Ok((self.conflict_graph()?, self.certificate()))
    }

    fn turned(kind: usize, isometry: Isometry) -> usize {
        use Facing::{Down, Left, Right, Up};
        let reflections = [
            (isometry.transposes, [Left, Down, Right, Up]),
            (isometry.reverses_rows, [Down, Right, Up, Left]),
            (isometry.reverses_columns, [Up, Left, Down, Right]),
        ];
        let made = reflections.iter().filter(|(made, _)| *made);
        made.fold(kind, |kind, (_, images)| images[kind] as usize)
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::{Action, laws};

    use super::*;
    use crate::Model;
    use crate::puzzles::tests::check_orbit;

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (rows, columns, goal) in [(2, 2, "^>/<v"), (2, 3, ">../..."), (3, 3, "^../.../...")] {
            check_orbit(&Field { rows, columns }.model().unwrap(), goal);
        }
    }

    #[test]
    fn fields_obey_the_laws() {
        for (rows, columns) in [(2, 2), (3, 3), (2, 5), (9, 4), (7, 7)] {
            laws::packed(&Field { rows, columns }.model().unwrap()).unwrap();
        }
    }

    #[test]
    fn the_diggers_turn_with_the_field() {
        for (rows, columns, before, word, after) in [
            (3, 3, ">../.../.v.", "T", "..v/<../..."),
            (3, 3, ">../.../.v.", "T'", ".../..>/^.."),
            (3, 3, ">../.../.v.", "M", "..</.../.v."),
            (2, 3, ">^./...", "T", ".../.v<"),
        ] {
            let model = Field { rows, columns }.model().unwrap();
            let state = model.read_state(before).unwrap();
            let word = model.moves().parse(word).unwrap();
            assert_eq!(model.write_state(&model.replay(&state, &word).unwrap()), after);
        }
    }
}
